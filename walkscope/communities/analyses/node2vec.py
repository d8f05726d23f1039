"""node2vec communities, and the search for its parameters."""

from typing import Self

import pandas as pd

from walkscope.analysis import Context, Result, Seed
from walkscope.communities.analyses.diffusion import Diffusion
from walkscope.communities.analyses.measures import OfPartition
from walkscope.communities.analyses.partition import Partitioning, PartitionResult
from walkscope.communities.node2vec import WALKS_PER_NODE, Node2vecOptions
from walkscope.communities.node2vec_search import GRID, node2vec_communities, search
from walkscope.communities.partition import Partition
from walkscope.walk.analyses.spectrum import SONG

GROVER = "Grover A, Leskovec J. node2vec: Scalable feature learning for networks. KDD 2016, 855–864."


class Node2vec(Partitioning[Partition]):
    name = "node2vec"
    title = "node2vec communities"

    k: int | None = None
    p: float = Node2vecOptions.p
    q: float = Node2vecOptions.q
    walk_length: int = Node2vecOptions.walk_length
    dimension: int = Node2vecOptions.dimension
    seed: Seed = 0

    def options(self) -> Node2vecOptions:
        return Node2vecOptions(self.p, self.q, self.walk_length, self.dimension)

    def resolved(self, context: Context) -> Self:
        """As many communities as the diffusion communities that it is compared with."""
        return self.model_copy(update={"k": Diffusion(k=self.k).resolved(context).k})

    def run(self, context: Context) -> Partition:
        assert self.k is not None
        adjacency, names = context.network.adjacency, context.network.names
        return Partition(
            node2vec_communities(
                adjacency, self.k, self.options(), seed=self.seed, names=names, progress=context.progress
            )
        )

    def label(self) -> str:
        return f"node2vec, p = {self.p:g}, q = {self.q:g}"


class Node2vecResult(PartitionResult[Partition]):
    analysis: Node2vec
    table_name = "node2vec"
    cites = (GROVER,)

    def methods(self) -> str:
        return (
            f"The largest component was embedded in {self.analysis.dimension} dimensions by node2vec (p = "
            f"{self.analysis.p:g}, q = {self.analysis.q:g}, {WALKS_PER_NODE} walks of {self.analysis.walk_length} "
            f"nodes from each node, gensim's skip-gram, seed {self.analysis.seed}), and divided by k-means with k = "
            f"{self.analysis.k}."
        )


class Node2vecSearch(OfPartition[pd.DataFrame]):
    name = "node2vec-search"
    title = "node2vec parameter search"

    trials: int = len(GRID)
    seed: Seed = 0

    def run(self, context: Context) -> pd.DataFrame:
        adjacency, names, labels = context.network.adjacency, context.network.names, self.communities(context).labels
        return search(adjacency, labels, trials=self.trials, seed=self.seed, names=names, progress=context.progress)


class Node2vecSearchResult(Result[pd.DataFrame]):
    analysis: Node2vecSearch
    table_name = "node2vec-search"
    cites = (SONG, GROVER)

    def table(self) -> pd.DataFrame:
        return self.value

    def methods(self) -> str:
        return (
            f"Of {len(GRID):,} combinations of node2vec's p, q, walk length and dimension, {self.analysis.trials:,} "
            f"were scored (seed {self.analysis.seed}) by the mean of their Cheeger mixing and their Jaccard distance "
            f"to the communities ({self.analysis.partition.label()})."
        )
