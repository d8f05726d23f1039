"""A walk by any walker, with or without outlets: what is stored to make it quick, and the walk built on that."""

from collections.abc import Sequence
from typing import Any, Generic, Self

import numpy as np
import pandas as pd

from walkscope.analysis import Analysis, Caution, Context, Figures, Result, Value
from walkscope.annotations.analyses import annotation_files, named_network
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.figures.scene import Marks, Scene, Values
from walkscope.layout.analyses import Layout
from walkscope.selection import SelectionText, selected_nodes, terms_of
from walkscope.walk.analyses.spectrum import SONG, Eigenpairs
from walkscope.walk.drainage import Drainage
from walkscope.walk.field import Walk
from walkscope.walk.medium import Motion, medium_of
from walkscope.walk.model import WalkModel
from walkscope.walk.spectrum import SlowModes
from walkscope.walk.steered import DENSE_STATES, SteeredWalk
from walkscope.walk.timed import Prepared, TimedWalk
from walkscope.walk.walker import Walker, direction_cautions, size_cautions

QUICK_EDGES, QUICK_TIMED_EDGES, QUICK_STEERED_EDGES = 50_000, 20_000, 6_000


class OfWalker(Walker, Analysis[Value], Generic[Value]):
    uses_node_table = True

    def resolved(self, context: Context) -> Self:
        return self.settled(context.network)


class WalkerResult(Result[Value]):
    analysis: OfWalker[Value]
    cites = (SONG,)

    def cautions(self) -> list[Caution]:
        sizes = size_cautions(self.dataset, self.analysis.model)
        return [*sizes, *direction_cautions(self.network)] if self.analysis.is_timed else []


def selection_needs(context: Context, selection: str) -> list[Analysis[Any]]:
    """A box is drawn on the layout. Any further datasets are annotation files, whose columns a selection may name."""
    needs: list[Analysis[Any]] = [annotation_files(context)] if context.datasets[1:] else []
    is_laid_out = not context.dataset.manifest.has_positions and ("box:" in selection or context.has(Layout()))
    return [Layout().on(context.dataset), *needs] if is_laid_out else needs


def nodes_of(context: Context, selection: str) -> Array:
    network = context.network
    positions = context.get(Layout()) if network.positions is None and "box:" in selection else network.positions
    if context.datasets[1:]:
        network = named_network(context)
    return selected_nodes(selection, network, np.empty((0, 3)) if positions is None else positions)


def in_order(selection: str) -> str:
    return ",".join(sorted(terms_of(selection)))


class TimedPreparation(Analysis[Prepared]):
    """One result serves every speed and diffusivity."""

    name = "timed-walk"
    title = "The walk in real time"
    uses_node_table = True

    motion: Motion = "crawl"
    outlets: SelectionText = ""

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        return selection_needs(context, self.outlets) if self.outlets else []

    def is_quick(self, context: Context) -> bool:
        return context.dataset.manifest.edges <= QUICK_TIMED_EDGES

    def run(self, context: Context) -> Prepared:
        outlets = nodes_of(context, self.outlets) if self.outlets else None
        return TimedWalk(medium_of(context.network, self.motion), outlets).prepare(context.progress)


class RelaxationTime(OfWalker[float]):
    name = "relaxation-time"
    title = "Relaxation time"

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        return [] if self.is_steered else [TimedPreparation(motion=self.motion) if self.is_timed else Eigenpairs()]

    def is_quick(self, context: Context) -> bool:
        manifest = context.dataset.manifest
        return (
            not self.is_steered
            or manifest.edges <= QUICK_STEERED_EDGES
            or (manifest.nodes <= DENSE_STATES and not self.turning)
        )

    def run(self, context: Context) -> float:
        if self.is_steered:
            return SteeredWalk(self.chain(context.network)).relaxation_time()
        return context.get(self.needs(context)[0]).relaxation_time / self.rate


class RelaxationTimeResult(WalkerResult[float]):
    analysis: RelaxationTime

    def methods(self) -> str:
        walker = self.analysis
        if not (walker.is_timed or walker.is_steered):
            return ""  # the eigenpairs give it
        formula = "1/μ₁, for the slowest rate μ₁" if walker.is_timed else "1/(1 − Re λ₁)"
        return (
            f"{walker.description(self.network)} On the largest component the relaxation time of this walk, "
            f"τ = {formula}, is {walker.duration(self.value)}."
        )


class OutletTimes(OfWalker[Array]):
    name = "outlets"
    title = "Drainage to the outlets"

    outlets: SelectionText
    """A selection, as walkscope.selection reads it."""

    def resolved(self, context: Context) -> Self:
        return self.settled(context.network).model_copy(update={"outlets": in_order(self.outlets)})

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        if self.is_timed:
            return [TimedPreparation(motion=self.motion, outlets=self.outlets).on(*context.datasets)]
        return selection_needs(context, self.outlets)

    def is_quick(self, context: Context) -> bool:
        return self.is_timed or context.dataset.manifest.edges <= (QUICK_STEERED_EDGES if self.turning else QUICK_EDGES)

    def run(self, context: Context) -> Array:
        if not self.outlets:
            raise InputError("Choose at least one outlet.")
        if self.is_timed:
            return context.get(self.needs(context)[0]).mean_times / self.rate
        network, outlets = context.network, nodes_of(context, self.outlets)
        walk = SteeredWalk(self.chain(network), outlets) if self.is_steered else Drainage(network.adjacency, outlets)
        return walk.mean_times


class OutletTimesResult(WalkerResult[Array]):
    analysis: OutletTimes
    table_name = "outlets"

    @property
    def title(self) -> str:
        return self.analysis.time_title("Mean time to an outlet")

    def node_columns(self) -> dict[str, Array]:
        walker = self.analysis
        return {walker.time_column("mean_time_to_outlet") if walker.is_timed else "mean_steps_to_outlet": self.value}

    def table(self) -> pd.DataFrame:
        return pd.DataFrame({"name": self.network.names, **self.node_columns()})

    def figures(self) -> Figures:
        outlets = Marks(np.flatnonzero(self.value == 0), "Outlets")
        return {self.title: Scene(Values(self.value, self.title), marks=[outlets])}

    def methods(self) -> str:
        walker = self.analysis
        equation = "Lh = m, for the conductances' Laplacian L and the capacities m" if walker.is_timed else "h = 1 + Th"
        return (
            f"{walker.description(self.network)} With {np.count_nonzero(self.value == 0):,} of the nodes as absorbing "
            f"outlets, each node's mean time to reach one was found by solving {equation}, with h = 0 at the outlets."
        )


class DrainageModes(Analysis[SlowModes | None]):
    name = "outlet-modes"
    title = "Drainage to the outlets"

    outlets: SelectionText

    def needs(self, context: Context) -> Sequence[Analysis[Array]]:
        return [OutletTimes(outlets=self.outlets, direction="ignore").on(*context.datasets)]

    def is_quick(self, context: Context) -> bool:
        return context.dataset.manifest.edges <= QUICK_EDGES and not self._drainage(context).needs_modes

    def run(self, context: Context) -> SlowModes | None:
        return self._drainage(context).slow_modes(context.progress)

    def _drainage(self, context: Context) -> Drainage:
        mean_times = context.get(self.needs(context)[0])
        return Drainage(context.network.adjacency, np.flatnonzero(mean_times == 0), mean_times)


def preparation(walker: Walker, outlets: str = "") -> Analysis[Any] | None:
    """What makes this walk quick. Without it the walk is the same."""
    outlets = in_order(outlets)
    if walker.is_timed:
        return TimedPreparation(motion=walker.motion, outlets=outlets)
    if walker.is_steered:
        return None
    return DrainageModes(outlets=outlets) if outlets else Eigenpairs()


def built_walk(context: Context, walker: Walker, outlets: str = "") -> WalkModel:
    """The walk of a settled walker, with its `preparation` if that has been computed."""
    network, nodes = context.network, nodes_of(context, outlets) if outlets else None

    def known(analysis: Analysis[Any] | None) -> Any:
        placed = analysis and analysis.on(*(context.datasets if outlets else context.datasets[:1]))
        return context.get(placed) if placed and context.has(placed) else None

    prepared = known(preparation(walker, outlets))
    if walker.is_timed:
        return TimedWalk(walker.medium(network), nodes, prepared).at_rate(walker.rate)
    mean_times = known(walker.asking(OutletTimes, outlets=outlets)) if outlets else None
    if walker.is_steered:
        return SteeredWalk(walker.chain(network), nodes, mean_times)
    return Drainage(network.adjacency, nodes, mean_times, prepared) if outlets else Walk(network.adjacency, prepared)
