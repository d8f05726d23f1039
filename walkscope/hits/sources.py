"""Which hits a node's score comes from, and by which paths."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from walkscope.arrays import Array
from walkscope.hits.spreading import Spreading


@dataclass(frozen=True, eq=False)
class Sources:
    """The hits that reach a node, the most giving first."""

    hits: Array
    shares: Array
    """Of the node's score. They sum to 1."""
    paths: list[list[int]]
    """The likeliest way from each hit to the node, both included."""

    def table(self, names: Array) -> pd.DataFrame:
        paths = [" → ".join(names[path]) for path in self.paths]
        return pd.DataFrame({"hit": names[self.hits], "share": self.shares, "path": paths}, index=self.hits)


def sources_of(spreading: Spreading, hits: Array, weights: Array, node: int) -> Sources:
    given = weights * spreading.origins((np.arange(spreading.network.n_nodes) == node).astype(float))[hits]
    order = np.argsort(-given, kind="stable")[: np.count_nonzero(given)]
    back = csr_array(spreading.steps.T, copy=True)
    # A walker must also go on at each step, which makes every cost positive.
    going_on = 1 - spreading.restart if spreading.heat is None else spreading.heat / (1 + spreading.heat)
    back.data = -np.log(back.data * going_on)
    onward = dijkstra(back, indices=node, return_predecessors=True)[1]
    paths = [[int(hit)] for hit in hits[order]]
    for path in paths:
        while path[-1] != node:
            path.append(int(onward[path[-1]]))
    return Sources(hits[order], given[order] / given.sum() if len(order) else given[order], paths)
