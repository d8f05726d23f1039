"""Measures of any partition, and checks of the diffusion communities."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Self

import numpy as np
import pandas as pd

from walkscope.analysis import Analysis, Context, Figures, Result, Seed, Value
from walkscope.arrays import Array
from walkscope.communities.analyses.diffusion import Diffusion
from walkscope.communities.analyses.partition import PartitionField, as_partition
from walkscope.communities.crossing import Crossing, Heterogeneity, compute_crossing
from walkscope.communities.diffusion import cheeger_against_k, labels_over_seeds, resolve
from walkscope.communities.figures.measures import crossing_curves
from walkscope.communities.measures import Stability, stability
from walkscope.communities.partition import Partition, Summary, summarise
from walkscope.errors import InputError
from walkscope.progress import portion
from walkscope.walk.analyses.spectrum import SONG, Eigenpairs
from walkscope.walk.truncation import truncation_error
from walkscope.walk.walker import Walker

OTHER_SEEDS = 4
QUICK_CROSSING = 3e7
QUICK_NODES, QUICK_EDGES = 1_000, 10_000
QUICK_NODES_FOR_EVERY_K = 600
QUICK_SUMMARY_EDGES = 2_000_000
ENTRY, EXIT = "⟨p_in⟩", "⟨p_out⟩"


class OfPartition(Analysis[Value], Generic[Value]):
    """Its datasets are the network, and then its annotation files if it or the partition reads them."""

    partition: PartitionField = Diffusion()

    def resolved(self, context: Context) -> Self:
        return self.model_copy(update={"partition": self.partition.resolved(context)})

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        return [self.partition.placed(context)]

    def communities(self, context: Context) -> Partition:
        return as_partition(context.get(self.partition.placed(context)))


class CommunitySummary(OfPartition[Summary]):
    name = "community-summary"
    title = "Community measures"

    def is_quick(self, context: Context) -> bool:
        return context.dataset.manifest.edges <= QUICK_SUMMARY_EDGES

    def run(self, context: Context) -> Summary:
        return summarise(self.partition.matrix(context.network), self.communities(context).labels)


class EntryAndExit(OfPartition[Crossing]):
    name = "entry-exit"
    title = "Entry and exit probabilities"

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        return [*super().needs(context), Eigenpairs()]

    def is_quick(self, context: Context) -> bool:
        return crossing_work(context, self.communities(context).count) <= QUICK_CROSSING

    def run(self, context: Context) -> Crossing:
        labels = self.communities(context).labels
        return compute_crossing(context.network.adjacency, context.get(Eigenpairs()), labels, progress=context.progress)


class EntryAndExitResult(Result[Crossing]):
    analysis: EntryAndExit
    table_name = "entry-exit"
    cites = (SONG,)

    @property
    def walker(self) -> Walker:
        return Walker()

    @property
    def usual_time(self) -> float:
        """τ, as a time at which the walk can be."""
        tau = self.value.relaxation_time
        return tau if self.walker.is_timed else max(1, round(tau))

    def table(self) -> pd.DataFrame:
        t = self.usual_time
        (entering,), (leaving,) = self.value.at([t])
        return pd.DataFrame(
            {
                "community": self.analysis.communities(self.context).shown(),
                self.walker.time_column("t"): t,
                "p_in": entering,
                "p_out": leaving,
            }
        )

    def figures(self) -> Figures:
        times, marks = self.value.times(), {"τ": self.value.relaxation_time}
        curves = crossing_curves(
            times,
            self.value.at(times)[0],
            self.analysis.communities(self.context),
            title=ENTRY,
            marks=marks,
            time_title=self.walker.time_title("Time t"),
        )
        return {f"Mean entry probability of each community ({self.analysis.partition.label()})": curves}

    def methods(self) -> str:
        between = "" if self.value.poles is None else ", by a contour integral of its resolvent at middle ones,"
        return (
            "Each community's mean entry and exit probabilities were computed within the largest component, by a "
            f"Chebyshev expansion of the walk at early times{between} and from the eigenpairs at later ones."
        )


def crossing_work(context: Context, communities: int) -> float:
    """Edges visited: one pass for each 16 communities and each term of the expansion."""
    steps = max(64, context.get(Eigenpairs()).steps_until_omitted(1e-7))
    return context.network.adjacency.nnz * (communities / 16 + 2) * math.sqrt(30 * steps)


@dataclass(frozen=True, eq=False)
class Reruns:
    labels: Array
    """One row for each further seed."""
    stability: Stability


class OtherSeeds(OfPartition[Reruns]):
    name = "community-stability"
    title = "Communities from four more seeds"

    def reruns(self) -> list[Any]:
        if not is_seeded(self.partition):
            raise InputError("This method draws no random numbers, so every run gives the same communities.")
        seeds = (self.partition.seed + np.arange(1, OTHER_SEEDS + 1)) % 2**31
        return [self.partition.model_copy(update={"seed": int(seed)}) for seed in seeds]

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        return [*super().needs(context), *self.reruns()[0].needs(context)]

    def is_quick(self, context: Context) -> bool:
        return self.partition.is_quick(context) and context.dataset.manifest.nodes <= QUICK_NODES

    def run(self, context: Context) -> Reruns:
        reruns = self.reruns()
        if isinstance(analysis := self.partition, Diffusion):  # the runs share one diffusion space
            network, spectrum = context.network, context.get(Eigenpairs())
            options: dict[str, Any] = analysis.model_dump(exclude={"seed"}) | {"seeds": [each.seed for each in reruns]}
            labels = labels_over_seeds(
                network.adjacency, spectrum, **options, names=network.names, progress=context.progress
            )
        else:
            labels = np.array(
                [each.run(_part(context, place, len(reruns))).labels for place, each in enumerate(reruns)]
            )
        return Reruns(labels, stability(self.communities(context).labels, labels))


class OtherSeedsResult(Result[Reruns]):
    analysis: OtherSeeds

    def methods(self) -> str:
        return (
            f"With {OTHER_SEEDS} more seeds, the communities ({self.analysis.partition.label()}) came back with a mean "
            f"adjusted Rand index of {self.value.stability.rand_indices.mean():.2f}."
        )


def is_seeded(analysis: Analysis[Any]) -> bool:
    return "seed" in type(analysis).model_fields


def _part(context: Context, place: int, count: int) -> Context:
    return replace(context, progress=portion(context.progress, place / count, (place + 1) / count))


class HeterogeneityOverSeeds(OfPartition[list[Heterogeneity]]):
    name = "heterogeneity-seeds"
    title = "Heterogeneity over five seeds"

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        return [EntryAndExit(partition=self.partition), OtherSeeds(partition=self.partition), Eigenpairs()]

    def is_quick(self, context: Context) -> bool:
        return OTHER_SEEDS * crossing_work(context, self.communities(context).count) <= QUICK_CROSSING

    def run(self, context: Context) -> list[Heterogeneity]:
        own, reruns, spectrum = map(context.get, self.needs(context))
        others = [
            compute_crossing(
                context.network.adjacency, spectrum, labels, progress=_part(context, place, OTHER_SEEDS).progress
            )
            for place, labels in enumerate(reruns.labels)
        ]
        return [crossing.heterogeneity() for crossing in (own, *others)]


class HeterogeneityOverSeedsResult(Result[list[Heterogeneity]]):
    analysis: HeterogeneityOverSeeds

    def methods(self) -> str:
        entry = [run.scaled_in for run in self.value]
        return (
            f"Over {len(self.value)} seeds ({self.analysis.partition.label()}), the greatest standard deviation of the "
            f"entry probabilities across communities, times the number of nodes, was {np.mean(entry):.2g} "
            f"({min(entry):.2g} to {max(entry):.2g})."
        )


class CheegerAgainstK(Analysis[tuple[Array, Array]]):
    name = "cheeger-against-k"
    title = "Cheeger mixing against k"

    t: int | None = None
    lazy: bool | None = None
    seed: Seed = 0

    def resolved(self, context: Context) -> Self:
        _, t, lazy = resolve(context.get(Eigenpairs()), None, self.t, self.lazy)
        return self.model_copy(update={"t": t, "lazy": lazy})

    def needs(self, context: Context) -> Sequence[Eigenpairs]:
        return [Eigenpairs()]

    def is_quick(self, context: Context) -> bool:
        is_small = context.dataset.manifest.nodes <= QUICK_NODES_FOR_EVERY_K
        return is_small and Diffusion(t=self.t, lazy=self.lazy).is_quick(context)

    def run(self, context: Context) -> tuple[Array, Array]:
        network, spectrum = context.network, context.get(Eigenpairs())
        return cheeger_against_k(
            network.adjacency, spectrum, **self.model_dump(), names=network.names, progress=context.progress
        )


class TruncationError(Analysis[tuple[Array, Array]]):
    name = "truncation-error"
    title = "Truncation error"

    def needs(self, context: Context) -> Sequence[Eigenpairs]:
        return [Eigenpairs()]

    def is_quick(self, context: Context) -> bool:
        return context.dataset.manifest.nodes <= QUICK_NODES and context.dataset.manifest.edges <= QUICK_EDGES

    def run(self, context: Context) -> tuple[Array, Array]:
        return truncation_error(context.network.adjacency, context.get(Eigenpairs()), progress=context.progress)
