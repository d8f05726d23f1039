"""The links of a network as the kernels read them, and the unlinked pairs that lie within a few hops."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from walkscope.arrays import Array, Sparse
from walkscope.compiling import compiled, filled

PAIRS_PER_BLOCK = 2**18


class Graph:
    """Neighbour lists, sorted and of fixed types so that each kernel compiles once. Weights are ignored."""

    def __init__(self, binary: Sparse) -> None:
        ordered = binary if binary.has_sorted_indices else binary.sorted_indices()
        self.indptr = np.array(ordered.indptr, dtype=np.int64)
        self.indices = np.array(ordered.indices, dtype=np.int32)
        self.n_nodes = len(self.indptr) - 1
        self.n_links = len(self.indices) // 2
        self.n_unlinked = self.n_nodes * (self.n_nodes - 1) // 2 - self.n_links
        self.degrees = np.diff(self.indptr).astype(np.float64)
        self.rows = np.repeat(np.arange(self.n_nodes, dtype=np.int32), np.diff(self.indptr))
        self._walks = {1: self.degrees}
        self.leaves = self._summed_over_neighbours(self.degrees == 1)
        # A pair is scored from its end of lower degree, so that no hub's neighbourhood is searched for each pair.
        self.seniority = self.degrees * self.n_nodes + np.arange(self.n_nodes)

    def matrix(self) -> Sparse:
        return csr_array((np.ones(len(self.indices)), self.indices, self.indptr), shape=(self.n_nodes, self.n_nodes))

    def neighbours(self, node: int) -> Array:
        return self.indices[self.indptr[node] : self.indptr[node + 1]]

    def links(self) -> tuple[Array, Array]:
        """Each link once, grouped by its junior end."""
        once = self.seniority[self.rows] < self.seniority[self.indices]
        return self.rows[once], self.indices[once]

    def walks(self, steps: int) -> Array:
        """The number of walks of this many steps from each node."""
        if steps not in self._walks:
            self._walks[steps] = self._summed_over_neighbours(self.walks(steps - 1))
        return self._walks[steps]

    def reach(self, hops: int | None) -> Array:
        """For each node, an upper bound on the nodes from 2 to `hops` steps away; None stands for any distance."""
        return np.full(self.n_nodes, self.n_nodes) if hops is None else np.minimum(self.walks(hops), self.n_nodes)

    def blocks(self, hops: int | None) -> list[tuple[int, int, int]]:
        """Runs of nodes (start, stop, room) whose pairs fit in little memory; `room` bounds their number."""
        total = np.concatenate(([0], np.cumsum(self.reach(hops)))).astype(np.int64)
        size = max(PAIRS_PER_BLOCK, self.n_nodes // 4)  # each block also pays for scratch arrays of length n
        bounds = sorted({*np.searchsorted(total, np.arange(0, total[-1], size)).tolist(), 0, self.n_nodes})
        return [(start, stop, int(total[stop] - total[start])) for start, stop in pairwise(bounds)]

    def unlinked_pairs(self, block: tuple[int, int, int], hops: int | None) -> tuple[Array, Array]:
        """The unlinked pairs within `hops` steps whose junior end is in the block, grouped by that end."""
        start, stop, room = block
        if hops is not None:
            return _pairs_within(self.indptr, self.indices, self.seniority, start, stop, hops, room)
        wanted = self.seniority[start:stop, None] < self.seniority
        entries = slice(self.indptr[start], self.indptr[stop])
        wanted[self.rows[entries] - start, self.indices[entries]] = False
        x, y = np.nonzero(wanted)
        return (x + start).astype(np.int32), y.astype(np.int32)

    def grouped(self, pairs: Array) -> tuple[Array, Array, Array]:
        """Pairs turned and sorted as the kernels like them: x, y and the row that each came from."""
        first, second = np.asarray(pairs, dtype=np.int32).reshape(-1, 2).T
        junior = self.seniority[first] < self.seniority[second]
        x, y = np.where(junior, first, second), np.where(junior, second, first)
        order = np.argsort(x, kind="stable")
        return x[order], y[order], order

    def _summed_over_neighbours(self, values: Array) -> Array:
        return self.matrix() @ values


@compiled
def _pairs_within(
    indptr: Array, indices: Array, seniority: Array, start: int, stop: int, hops: int, room: int
) -> tuple[Array, Array]:
    seen_from = filled(np.empty(len(seniority), np.int32), -1)
    queue = np.empty(len(seniority), np.int32)
    xs, ys = np.empty(room, np.int32), np.empty(room, np.int32)
    found = 0
    for x in range(start, stop):
        seen_from[x], queue[0] = x, x
        head, tail = 0, 1
        for distance in range(1, hops + 1):
            level_end = tail
            for position in range(head, level_end):
                node = queue[position]
                for entry in range(indptr[node], indptr[node + 1]):
                    y = indices[entry]
                    if seen_from[y] != x:
                        seen_from[y], queue[tail] = x, y
                        tail += 1
                        if distance > 1 and seniority[y] > seniority[x]:
                            xs[found], ys[found] = x, y
                            found += 1
            head = level_end
    return xs[:found], ys[:found]
