"""Each node's mean time to reach an outlet."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from pydantic import Field

from walkscope.analysis import Analysis, Context, Result
from walkscope.annotations.analyses import ReadAnnotations, annotated
from walkscope.arrays import Array
from walkscope.figures.scene import Marks, Scene, Values
from walkscope.layout.analyses import Layout
from walkscope.selection import selected_nodes, terms_of
from walkscope.walk.analyses.spectrum import SONG
from walkscope.walk.drainage import Drainage

TITLE = "Mean steps to an outlet"


class OutletTimes(Analysis[Array]):
    """Any further datasets are annotation files, whose columns the selection may name."""

    name = "outlets"
    title = "Drainage to the outlets"
    uses_node_table = True

    outlets: str = Field(max_length=10_000)
    """A selection, as walkscope.selection reads it."""

    def resolved(self, context: Context) -> Self:
        return self.model_copy(update={"outlets": ",".join(sorted(terms_of(self.outlets)))})

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        layout: list[Analysis[Any]] = [] if context.dataset.manifest.has_positions else [Layout().on(context.dataset)]
        return [*layout, ReadAnnotations().on(*context.datasets)] if context.datasets[1:] else layout

    def is_quick(self, context: Context) -> bool:
        return context.dataset.manifest.edges <= 50_000

    def run(self, context: Context) -> Array:
        network = context.network
        positions = context.get(Layout()) if network.positions is None else network.positions
        if context.datasets[1:]:
            network = annotated(network, context.get(ReadAnnotations().on(*context.datasets)))
        return Drainage(context.network.adjacency, selected_nodes(self.outlets, network, positions)).mean_times


class OutletTimesResult(Result[Array]):
    analysis: OutletTimes
    cites = (SONG,)

    def node_columns(self) -> dict[str, Array]:
        return {"mean_steps_to_outlet": self.value}

    def figures(self) -> dict[str, Scene]:
        return {TITLE: Scene(Values(self.value, TITLE), marks=[Marks(np.flatnonzero(self.value == 0), "Outlets")])}

    def methods(self) -> str:
        return (
            f"With {np.count_nonzero(self.value == 0):,} of the nodes as absorbing outlets, each node's mean number of "
            "steps to reach one was found by solving h = 1 + Th, with h = 0 at the outlets."
        )
