"""Diffusion communities of a crawling cell or a diffusing molecule, and their entry and exit probabilities."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, Self

from pydantic import PositiveFloat

from walkscope.analysis import Analysis, Caution, Context, Seed
from walkscope.arrays import Array
from walkscope.communities.analyses.diffusion import QUICK_DISTANCES, Diffusion, DiffusionResult
from walkscope.communities.analyses.measures import EntryAndExitResult, OfPartition
from walkscope.communities.analyses.partition import PartitionField, Partitioning, as_partition
from walkscope.communities.diffusion import DiffusionCommunities, checked_k
from walkscope.communities.diffusion_space import MOST_MISSED
from walkscope.communities.timed import TimedCrossing, most_missed, timed_communities, timed_crossing
from walkscope.errors import InputError
from walkscope.walk.analyses.walks import QUICK_TIMED_EDGES, TimedPreparation
from walkscope.walk.medium import Modes, Motion, medium_of, slowest_modes
from walkscope.walk.timed import TimedWalk
from walkscope.walk.walker import Walker, size_cautions

MODES = 48
QUICK_PROJECTED_EDGES, QUICK_CROSSING = 1_000, 50_000


class TimedModes(Analysis[Modes]):
    name = "timed-modes"
    title = "Slow modes of the walk in real time"
    uses_node_table = True

    motion: Motion = "crawl"

    def is_quick(self, context: Context) -> bool:
        return context.dataset.manifest.edges <= QUICK_TIMED_EDGES // 2

    def run(self, context: Context) -> Modes:
        return slowest_modes(medium_of(context.network, self.motion), MODES, progress=context.progress)


class TimedDiffusion(Walker, Partitioning[DiffusionCommunities]):
    name = "timed-communities"
    title = "Diffusion communities in real time"

    model: Literal["crawl", "diffusion"] = "crawl"
    k: int | None = None
    t: PositiveFloat | None = None
    seed: Seed = 0

    def resolved(self, context: Context) -> Self:
        settled, modes = self.settled(context.network), context.get(TimedModes(motion=self.model))
        t = self.t or float(f"{modes.relaxation_time / settled.rate:.6g}")
        return settled.model_copy(update={"k": checked_k(len(modes.nodes), self.k), "t": t})

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        return [TimedModes(motion=self.model), TimedPreparation(motion=self.model)]

    def is_quick(self, context: Context) -> bool:
        manifest, modes = context.dataset.manifest, context.get(TimedModes(motion=self.model))
        is_stored = most_missed(modes, (self.t or 0) * self.rate) <= MOST_MISSED
        return manifest.nodes * (self.k or 0) <= QUICK_DISTANCES and (
            is_stored or manifest.edges <= QUICK_PROJECTED_EDGES
        )

    def run(self, context: Context) -> DiffusionCommunities:
        (modes, prepared), network, t = map(context.get, self.needs(context)), context.network, self.t or 0
        walk = TimedWalk(self.medium(network), prepared=prepared)
        found = timed_communities(
            walk, modes, self.k, t * self.rate, names=network.names, seed=self.seed, progress=context.progress
        )
        return replace(found, t=t)

    def label(self) -> str:
        given = [
            f"k = {self.k:,}" if self.k else "",
            f"t = {self.duration(self.t)}" if self.t else "",
            f"seed {self.seed}" if self.seed else "",
        ]
        return ", ".join(filter(None, [self.summary().capitalize(), *given]))


class TimedDiffusionResult(DiffusionResult):
    analysis: TimedDiffusion  # type: ignore[assignment]
    table_name = "timed-communities"

    @property
    def walk_alternates(self) -> bool:
        return False

    def cautions(self) -> list[Caution]:
        """There is no lazy walk in real time."""
        usual = [
            replace(each, remedy="other-method") if each.remedy == "lazy-walk" else each for each in super().cautions()
        ]
        return [*usual, *size_cautions(self.dataset, self.analysis.model)]

    def node_columns(self) -> dict[str, Array]:
        return {f"{self.analysis.model}_time_community": as_partition(self.value).shown_for()}

    def methods(self) -> str:
        walker, found = self.analysis, self.value
        source = "a random projection of the exact walk" if found.projected else "its slowest modes"
        return (
            f"{walker.description(self.network)} The largest component was divided into diffusion communities by "
            f"k-means (k = {found.k}, seed {walker.seed}) on the diffusion coordinates of this walk at "
            f"t = {walker.duration(found.t)}, taken from {source}."
        )


class TimedEntryAndExit(OfPartition[TimedCrossing]):
    """By the walk that found the communities."""

    name = "timed-entry-exit"
    title = "Entry and exit probabilities in real time"

    partition: PartitionField = TimedDiffusion()

    @property
    def walker(self) -> Walker:
        if not isinstance(self.partition, TimedDiffusion):
            raise InputError("Entry and exit in real time are measured on communities that were found in real time.")
        return self.partition.walker

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        return [*super().needs(context), TimedPreparation(motion=self.walker.motion)]

    def is_quick(self, context: Context) -> bool:
        return max(2_000, context.dataset.manifest.edges) * self.communities(context).count <= QUICK_CROSSING

    def run(self, context: Context) -> TimedCrossing:
        prepared = context.get(TimedPreparation(motion=self.walker.motion))
        walk = TimedWalk(self.walker.medium(context.network), prepared=prepared).at_rate(self.walker.rate)
        return timed_crossing(walk, self.communities(context).labels, progress=context.progress)


class TimedEntryAndExitResult(EntryAndExitResult):
    analysis: TimedEntryAndExit  # type: ignore[assignment]
    table_name = "timed-entry-exit"

    @property
    def walker(self) -> Walker:
        return self.analysis.walker

    def methods(self) -> str:
        return (
            f"Each community's mean entry and exit probabilities under {self.walker.summary()} were computed "
            "within the largest component, by one walk from each community."
        )


def diffusion_of(walker: Walker, *, k: int | None, t: float | None, seed: int) -> Partitioning[DiffusionCommunities]:
    """Steps give the paper's communities, which know no arrows and no turning."""
    if walker.is_timed:
        return walker.asking(TimedDiffusion, k=k, t=t, seed=seed)
    steps: Any = t  # the analysis checks that it is whole
    return Diffusion(k=k, t=steps, seed=seed)
