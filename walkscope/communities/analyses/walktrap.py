"""WalkTrap, and Louvain and Leiden to compare it with."""

from collections.abc import Sequence
from typing import Annotated, Self

import numpy as np
import pandas as pd
from pydantic import Field

from walkscope.analysis import Analysis, Context, Figures, Result, Seed
from walkscope.communities.analyses.partition import WeightedPartitioning, WeightedPartitionResult
from walkscope.communities.figures.partitions import modularity_curve
from walkscope.communities.measures import community_sizes
from walkscope.communities.modularity import leiden, louvain
from walkscope.communities.partition import Partition
from walkscope.communities.walktrap import DEFAULT_STEPS, USUAL_STEPS, Hierarchy, walktrap, walktrap_cost

PONS = "Pons P, Latapy M. Computing communities in large networks using random walks. ISCIS 2005, 284–293."
BLONDEL = (
    "Blondel VD, Guillaume J-L, Lambiotte R, Lefebvre E. Fast unfolding of community hierarchies in large networks. "
    "J Stat Mech 2008, P10008."
)
TRAAG = (
    "Traag VA, Waltman L, van Eck NJ. From Louvain to Leiden: guaranteeing well-connected communities. "
    "Scientific Reports 2019, 9, 5233."
)
RESOLUTION = 1.0
QUICK_SECONDS, QUICK_NODES, QUICK_EDGES = 0.4, 20_000, 50_000


class Merges(Analysis[Hierarchy]):
    name = "walktrap-merges"
    title = "WalkTrap's merges"

    steps: int = DEFAULT_STEPS
    weighted: bool = True

    def resolved(self, context: Context) -> Self:
        return self.model_copy(update={"weighted": self.weighted and context.dataset.manifest.weighted})

    def is_quick(self, context: Context) -> bool:
        return walktrap_cost(context.network.adjacency, steps=self.steps).seconds < QUICK_SECONDS

    def run(self, context: Context) -> Hierarchy:
        network = context.network
        return walktrap(network.adjacency if self.weighted else network.binary, steps=self.steps, names=network.names)


class Walktrap(WeightedPartitioning):
    name = "walktrap"
    title = "WalkTrap communities"

    steps: int = DEFAULT_STEPS
    cut: int | None = None
    """The number of communities; by default that of the highest modularity."""

    def merges(self) -> Merges:
        return Merges(steps=self.steps, weighted=self.weighted)

    def needs(self, context: Context) -> Sequence[Merges]:
        return [self.merges()]

    def is_quick(self, context: Context) -> bool:
        return True

    def run(self, context: Context) -> Partition:
        return Partition(context.get(self.merges()).labels(self.cut))

    def label(self) -> str:
        return (
            f"WalkTrap, {self.steps} steps"
            + (f", cut at {self.cut:,}" if self.cut else "")
            + (", weighted" if self.weighted else "")
        )


class WalktrapResult(WeightedPartitionResult):
    analysis: Walktrap
    table_name = "walktrap"
    cites = (PONS,)

    def figures(self) -> Figures:
        curve = modularity_curve(self.context.get(self.analysis.merges()), self.value.count)
        return super().figures() | {f"Modularity along the merges of {self.analysis.label()}": curve}

    def methods(self) -> str:
        hierarchy = self.context.get(self.analysis.merges())
        where = "at the highest modularity" if self.value.count == hierarchy.best_count else "by choice"
        return (
            f"WalkTrap was run in igraph {self.on_which_network()} with walks of {self.analysis.steps} steps, and its "
            f"hierarchy was cut {where}, at {self.value.counted()} (modularity "
            f"{hierarchy.modularity[hierarchy.merges_before(self.value.count)]:.4f})."
        )


class WalkLengths(Analysis[list[Partition]]):
    name = "walktrap-lengths"
    title = "WalkTrap at lengths 3 to 8"

    weighted: bool = True

    def needs(self, context: Context) -> Sequence[Merges]:
        return [Merges(steps=steps, weighted=self.weighted) for steps in USUAL_STEPS]

    def is_quick(self, context: Context) -> bool:
        return True

    def run(self, context: Context) -> list[Partition]:
        return [Partition(context.get(merges).labels()) for merges in self.needs(context)]


class WalkLengthsResult(Result[list[Partition]]):
    analysis: WalkLengths
    table_name = "walktrap-lengths"

    def table(self) -> pd.DataFrame:
        sizes = [community_sizes(partition.labels) for partition in self.value]
        columns = {
            "length": USUAL_STEPS,
            "modularity": [self.context.get(merges).modularity.max() for merges in self.analysis.needs(self.context)],
            "count": [len(each) for each in sizes],
            "largest": [each[0] for each in sizes],
            "median": [np.median(each) for each in sizes],
        }
        return pd.DataFrame(columns)


class ModularityMethod(WeightedPartitioning):
    resolution: Annotated[float, Field(gt=0, le=10_000)] = RESOLUTION
    seed: Seed = 0

    def is_quick(self, context: Context) -> bool:
        return context.dataset.manifest.edges <= QUICK_EDGES and context.dataset.manifest.nodes <= QUICK_NODES

    def label(self) -> str:
        resolution = "" if self.resolution == RESOLUTION else f", resolution {self.resolution:g}"
        return f"{self.name.capitalize()}{resolution}, seed {self.seed}{', weighted' if self.weighted else ''}"


class ModularityResult(WeightedPartitionResult):
    analysis: ModularityMethod

    def methods(self) -> str:
        return (
            f"The {self.analysis.name.capitalize()} method, run in igraph {self.on_which_network()} with resolution "
            f"{self.analysis.resolution:g} and seed {self.analysis.seed}, gave {self.value.counted()}."
        )


class Louvain(ModularityMethod):
    name = "louvain"
    title = "Louvain communities"

    def run(self, context: Context) -> Partition:
        network = context.network
        return Partition(louvain(self.matrix(network), resolution=self.resolution, seed=self.seed, names=network.names))


class LouvainResult(ModularityResult):
    analysis: Louvain
    table_name = "louvain"
    cites = (BLONDEL,)


class Leiden(ModularityMethod):
    name = "leiden"
    title = "Leiden communities"

    def run(self, context: Context) -> Partition:
        network = context.network
        return Partition(
            leiden(
                self.matrix(network),
                resolution=self.resolution,
                seed=self.seed,
                names=network.names,
                progress=context.progress,
            )
        )


class LeidenResult(ModularityResult):
    analysis: Leiden
    table_name = "leiden"
    cites = (TRAAG,)
