"""Aligning two datasets, comparing the result with chance, and MiNAA's experiment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Self

import pandas as pd
from pydantic import Field

from walkscope.alignment import chance, experiment
from walkscope.alignment.align import align
from walkscope.alignment.files import read_biological
from walkscope.alignment.inputs import Method, Options, check_pair, check_size
from walkscope.alignment.orbits import orbit_counts
from walkscope.alignment.placing import joint_layout, standardised
from walkscope.alignment.result import Alignment
from walkscope.alignment.wording import PAPERS, cautions, methods_text
from walkscope.analysis import Analysis, Caution, Context, Result, Seed
from walkscope.arrays import Array
from walkscope.dense import thresholded
from walkscope.errors import InputError
from walkscope.motifs.analyses.thresholds import AtThreshold
from walkscope.progress import portion
from walkscope.store.dataset import Dataset
from walkscope.store.memory import MemoryTable
from walkscope.verdict import Verdict
from walkscope.walk.walker import direction_cautions

Share = Annotated[float, Field(ge=0, le=1)]
QUICK_NODES, QUICK_EDGES, QUICK_BYTES = 300, 6_000, 2_000_000


def biological_role(partner: str) -> str:
    """A biological matrix is attached to one network of its pair. This names the other, by catalogue name or id."""
    return f"biological:{partner}"


WAITING_MATRIX = biological_role("")
"""The role of a matrix that has no pair yet."""


def role_for(partner: Dataset) -> str:
    return biological_role(partner.manifest.catalogue or partner.id)


def is_biological(file: Dataset) -> bool:
    return (file.manifest.role or "").startswith(WAITING_MATRIX)


def _biological_matrix(g: Dataset, h: Dataset, matrix: Dataset) -> pd.DataFrame | Array:
    if isinstance(matrix, MemoryTable):
        return matrix.table
    values = read_biological(matrix.file(), g.network, h.network)
    # A matrix is attached to the network of its columns. Where both have the same names, only that can tell.
    parent, role = matrix.manifest.parent, matrix.manifest.role
    return values.T if parent != h.id and (parent == g.id or role == role_for(h)) else values


@dataclass(frozen=True)
class Placed:
    alignment: Alignment
    positions: tuple[Array, Array]


class Align(Analysis[Placed]):
    """It is on G, H and, if there is one, the file of a biological matrix."""

    name = "align"
    title = "Alignment"
    uses_node_table = True

    method: Method = Options.method
    alpha: Share = Options.alpha
    beta: Share | None = None
    is_similarity: bool | None = False
    threshold: Share = Options.threshold
    min_weight: Annotated[float, Field(ge=0)] | None = None
    density: Share | None = None
    seed: Seed = 0

    @property
    def options(self) -> Options:
        return Options(**self.model_dump())

    def resolved(self, context: Context) -> Self:
        if len(context.datasets) not in (2, 3):
            raise InputError("An alignment needs two networks. Say which to align this one with.")
        check_size(*(each.manifest.nodes for each in context.datasets))
        check_pair(context.datasets[0].network, context.datasets[1].network, self.options)
        has_biology = len(context.datasets) == 3
        meant = {"beta": self.options.topology_share(has_biology), "is_similarity": has_biology and self.is_similarity}
        return self.model_copy(update=meant)

    def is_quick(self, context: Context) -> bool:
        def is_small(dataset: Dataset) -> bool:
            if dataset.manifest.kind == "file":
                return dataset.file().stat().st_size <= QUICK_BYTES and dataset.file().suffix in (".csv", ".tsv")
            return dataset.manifest.nodes <= QUICK_NODES and dataset.manifest.edges <= QUICK_EDGES

        return all(map(is_small, context.datasets))

    def run(self, context: Context) -> Placed:
        g, h = (each.network for each in context.datasets[:2])
        biological = _biological_matrix(*context.datasets) if len(context.datasets) == 3 else None
        alignment = align(g, h, self.options, biological=biological, progress=portion(context.progress, 0, 0.9))
        if g.positions is None or h.positions is None:
            return Placed(alignment, joint_layout(alignment))
        return Placed(alignment, (standardised(g.positions), standardised(h.positions)))


class AlignResult(Result[Placed]):
    analysis: Align
    table_name = "alignment"
    cites = PAPERS

    def cautions(self) -> list[Caution]:
        g, h = (each.network for each in self.context.datasets[:2])
        return [*map(Caution, cautions(self.value.alignment)), *(direction_cautions(g) or direction_cautions(h))]

    def table(self) -> pd.DataFrame:
        return self.value.alignment.details

    def methods(self) -> str:
        return methods_text(self.value.alignment)


class AlignedEdges(Analysis[pd.DataFrame]):
    """It is on the datasets of its alignment."""

    name = "alignment-edges"
    title = "Edges under the alignment"

    alignment: Align = Align()

    def resolved(self, context: Context) -> Self:
        return self.model_copy(update={"alignment": self.alignment.resolved(context)})

    def needs(self, context: Context) -> Sequence[Align]:
        return [self.alignment.on(*context.datasets)]

    def run(self, context: Context) -> pd.DataFrame:
        return context.get(self.needs(context)[0]).alignment.edges


class AlignedEdgesResult(Result[pd.DataFrame]):
    analysis: AlignedEdges
    table_name = "alignment-edges"

    def table(self) -> pd.DataFrame:
        return self.value


class AlignRewired(Analysis[pd.DataFrame]):
    """It is on the datasets of its alignment."""

    name = "align-rewired"
    title = "Comparison with rewired networks"
    version = 2

    alignment: Align = Align()
    copies: int = chance.COPIES

    def resolved(self, context: Context) -> Self:
        chance.check_repeats(self.copies, "rewired copies")
        return self.model_copy(update={"alignment": self.alignment.resolved(context)})

    def needs(self, context: Context) -> Sequence[Analysis[Placed]]:
        return [self.alignment.on(*context.datasets)]

    def run(self, context: Context) -> pd.DataFrame:
        alignment = context.get(self.needs(context)[0]).alignment
        return chance.compare_with_rewired(alignment, copies=self.copies, progress=context.progress)


class AlignRewiredResult(Result[pd.DataFrame]):
    analysis: AlignRewired
    table_name = "align-rewired"
    cites = PAPERS

    def verdicts(self) -> list[Verdict]:
        return [chance.verdict_of(self.value, self.analysis.copies)]

    def table(self) -> pd.DataFrame:
        return self.value

    def methods(self) -> str:
        return (
            f"The first network was aligned in the same way with {self.analysis.copies} {chance.NULL}. Modules were "
            f"found by the Leiden method. The conserved edges had to exceed the copies' by {chance.MARGIN:.0%}, by "
            "Student's prediction interval."
        )


class Orbits(AtThreshold[Array]):
    name = "orbits"
    title = "Graphlet signatures"

    def run(self, context: Context) -> Array:
        return orbit_counts(thresholded(context.network, self.threshold or 0.0).binary)


class OrbitsResult(Result[Array]):
    analysis: Orbits
    table_name = "orbits"
    cites = PAPERS

    def table(self) -> pd.DataFrame:
        return pd.DataFrame({"name": self.network.names} | {f"orbit_{n}": each for n, each in enumerate(self.value.T)})


class AlignmentExperiment(Analysis[list[experiment.Cell]]):
    name = "align-experiment"
    title = "Alignment experiment"
    uses_network = False

    sizes: tuple[int, ...] = experiment.SIZES
    change: experiment.Change = "rewire"
    repeats: int = experiment.REPEATS
    mean_degree: float = experiment.MEAN_DEGREE
    seed: Seed = 0

    def resolved(self, context: Context) -> Self:
        experiment.check_experiment(self.sizes, self.change, self.repeats, self.mean_degree)
        return self.model_copy(update={"sizes": tuple(sorted(set(self.sizes)))})

    def run(self, context: Context) -> list[experiment.Cell]:
        return experiment.run_experiment(**self.model_dump(), progress=context.progress)


class AlignmentExperimentResult(Result[list[experiment.Cell]]):
    analysis: AlignmentExperiment
    table_name = "alignment-experiment"

    def table(self) -> pd.DataFrame:
        return experiment.accuracy_table(self.value)
