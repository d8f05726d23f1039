"""G · soft · H: the edges that each match would conserve, were the other nodes matched as `soft` says.

SciPy multiplies only from the left, and would spend most of its time turning the dense matrix over.
"""

import numpy as np

from walkscope.arrays import Array, Sparse
from walkscope.compiling import compiled


class ExpectedEdges:
    """For two binary, undirected networks. Each call overwrites the array that the last one gave."""

    def __init__(self, g: Sparse, h: Sparse) -> None:
        self._g, self._h = ((each.indptr.astype(np.uint32), each.indices.astype(np.uint32)) for each in (g, h.tocsc()))
        self._halfway, self._product = np.empty((2, g.shape[0], h.shape[0]), np.float32)

    def __call__(self, soft: Array) -> Array:
        _sum_columns(*self._h, soft, self._halfway)
        _sum_rows(*self._g, self._halfway, self._product)
        return self._product


@compiled
def _sum_columns(starts: Array, neighbours: Array, values: Array, sums: Array) -> None:
    """Four rows at a time, which share the walk through the lists of neighbours."""
    last = len(values) - 1
    for first in range(0, len(values), 4):
        a, b = np.uint64(first), np.uint64(min(first + 1, last))
        c, d = np.uint64(min(first + 2, last)), np.uint64(min(first + 3, last))
        for v in range(np.uint64(len(starts) - 1)):
            of_a = of_b = of_c = of_d = np.float32(0)
            for entry in range(np.uint64(starts[v]), np.uint64(starts[v + np.uint64(1)])):
                column = neighbours[entry]
                of_a, of_b = of_a + values[a, column], of_b + values[b, column]
                of_c, of_d = of_c + values[c, column], of_d + values[d, column]
            sums[a, v], sums[b, v], sums[c, v], sums[d, v] = of_a, of_b, of_c, of_d


@compiled
def _sum_rows(starts: Array, neighbours: Array, values: Array, sums: Array) -> None:
    for u in range(len(sums)):
        total = sums[u]
        for v in range(len(total)):
            total[v] = 0
        for entry in range(starts[u], starts[u + 1]):
            row = values[neighbours[entry]]
            for v in range(len(total)):
                total[v] += row[v]
