"""The local-community paradigm, in a network and in random networks."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from walkscope.analysis import Analysis, Context, Figures, Result, Seed
from walkscope.arrays import Array
from walkscope.links.analyses.prediction import LinkAnalysis, LinkResult, Repeats
from walkscope.links.lcp import Decomposition, decompose
from walkscope.links.random_maps import MAX_NODES, REPEATS, RandomMaps, erdos_renyi_maps


@dataclass(frozen=True)
class Paradigm:
    decomposition: Decomposition
    """With the largest local communities first."""
    correlation: float
    why_undefined: str | None
    points: Array
    """The distinct pairs of common neighbours and LCL, rising."""
    counts: Array
    point_of_link: Array
    largest: Array
    """For each node, the most common neighbours that any of its links has."""


class LocalCommunities(LinkAnalysis[Paradigm]):
    name = "lcp"
    title = "Local communities"

    def is_quick(self, context: Context) -> bool:
        return self.ranks_quickly(context, ["CAR"])

    def run(self, context: Context) -> Paradigm:
        found = decompose(self.network(context).binary)
        order = np.lexsort((-found.lcl, -found.common))
        found = Decomposition(found.links[order], found.common[order], found.lcl[order])
        values = np.column_stack((found.common, found.lcl))
        points, point_of_link, counts = np.unique(values, axis=0, return_inverse=True, return_counts=True)
        largest = np.zeros(context.network.n_nodes, dtype=np.int32)
        np.maximum.at(largest, found.links, found.common[:, None])
        return Paradigm(found, found.correlation, found.why_undefined(), points, counts, point_of_link.ravel(), largest)


class LocalCommunitiesResult(LinkResult[Paradigm]):
    analysis: LocalCommunities
    table_name = "lcp"

    def table(self) -> pd.DataFrame:
        found, names = self.value.decomposition, self.network.names
        ends = {"source": names[found.links[:, 0]], "target": names[found.links[:, 1]]}
        return self.with_threshold(pd.DataFrame({**ends, "common_neighbours": found.common, "lcl": found.lcl}))

    def figures(self) -> Figures:
        from walkscope.links.figures.local_communities import decomposition_plot

        return (
            {}
            if self.value.why_undefined
            else {"LCP decomposition": decomposition_plot(self.value.points, self.value.counts)}
        )

    def methods(self) -> str:
        outcome = "is undefined" if self.value.why_undefined else f"is {self.value.correlation:.3f}"
        return (
            f"In {self.what_was_read()}, the LCP-correlation, Pearson's r between a link's common neighbours and the "
            f"links among them over the {len(self.value.point_of_link):,} links that have a common neighbour, "
            f"{outcome}."
        )


class ErdosRenyiMaps(Analysis[RandomMaps]):
    name = "lcp-maps"
    title = "LCP-correlation of random networks"
    uses_network = False

    max_nodes: Annotated[int, Field(ge=20, le=2_000)] = MAX_NODES
    repeats: Repeats = REPEATS
    seed: Seed = 0

    def run(self, context: Context) -> RandomMaps:
        return erdos_renyi_maps(**self.model_dump(), progress=context.progress)


class ErdosRenyiMapsResult(Result[RandomMaps]):
    analysis: ErdosRenyiMaps
    table_name = "lcp-maps"

    def table(self) -> pd.DataFrame:
        return self.value.table()
