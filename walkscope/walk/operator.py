"""The symmetrised walk S = D^-½ A D^-½, with its nodes in an order that suits the processor."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import block_array, csr_array, diags_array
from scipy.sparse.csgraph import breadth_first_order, connected_components, reverse_cuthill_mckee
from scipy.sparse.linalg import SuperLU, splu

from walkscope.arrays import Array, Sparse
from walkscope.walk.kernels import Triple, triple

# Rows are sorted by length within runs of this many, so that the processor predicts where each row ends.
SORTED_RUN = 256
SMALLEST_TILE = 512
# The share of the last-level cache that one thread can count on.
CACHE_BYTES = 6_000_000


@dataclass(frozen=True, eq=False)
class Operator:
    nodes: Array
    """The network's node number for each row."""
    matrix: Sparse
    roots: Array
    """√strength for each row. A field p is p / roots to S."""

    @property
    def size(self) -> int:
        return len(self.nodes)

    @cached_property
    def rows(self) -> Array:
        """vector[rows] puts a vector of rows into rising node order."""
        return np.argsort(self.nodes)

    @cached_property
    def places(self) -> Array:
        """vector[places] does the reverse."""
        places = np.empty(self.size, np.int64)
        places[self.rows] = np.arange(self.size)
        return places

    @cached_property
    def double(self) -> Triple:
        return triple(self.matrix)

    @cached_property
    def single(self) -> Triple:
        indptr, indices, data = self.double
        return indptr, indices, data.astype(np.float32)

    @cached_property
    def tiles(self) -> Array:
        """Bounds of runs of rows, each of which refers only to itself and the runs on either side."""
        reach = np.maximum.accumulate(np.maximum.reduceat(self.matrix.indices, self.matrix.indptr[:-1])) + 1
        bounds = [0, min(SMALLEST_TILE, self.size)]
        while bounds[-1] < self.size:
            bounds.append(min(max(int(reach[bounds[-1] - 1]), bounds[-1] + SMALLEST_TILE), self.size))
        return np.array(bounds)

    def reordered(self, order: Array) -> "Operator":
        return Operator(self.nodes[order], permuted(self.matrix, order), self.roots[order])

    def depth(self, panel: Array) -> int:
        """An even number of steps that can follow one another through the tiles, within the cache."""
        tile_bytes = (2 * panel.nbytes + (4 + panel.itemsize) * self.matrix.nnz) / (len(self.tiles) - 1)
        return 2 * max(1, int(CACHE_BYTES / tile_bytes / 2))


def strengths(adjacency: Sparse) -> Array:
    return np.asarray(adjacency.sum(axis=1), dtype=np.float64)


def walk_operator(adjacency: Sparse, nodes: Array) -> Operator:
    """The rows and columns of S for `nodes`, none of them isolated. A step to any other node is lost."""
    is_whole = np.array_equal(nodes, np.arange(adjacency.shape[0]))
    links = csr_array(adjacency if is_whole else adjacency[nodes][:, nodes], dtype=np.float64)
    order = reverse_cuthill_mckee(links, symmetric_mode=True)
    order = order[np.lexsort((np.diff(links.indptr)[order], np.arange(len(nodes)) // SORTED_RUN))]
    matrix = permuted(links, order)
    roots = np.sqrt(strengths(adjacency)[nodes[order]])
    matrix.data /= np.repeat(roots, np.diff(matrix.indptr)) * roots[matrix.indices]
    return Operator(nodes[order], matrix, roots)


def permuted(matrix: Sparse, order: Array) -> Sparse:
    """matrix[order][:, order], in one pass."""
    rows, places = matrix[order], np.empty(len(order), matrix.indices.dtype)
    places[order] = np.arange(len(order))
    return csr_array((rows.data, places[rows.indices], rows.indptr), shape=matrix.shape)


def two_sides(adjacency: Sparse) -> Array | None:
    """Of a connected network: 1 on the first node's side and −1 on the other, or None if it is not bipartite."""
    above = np.maximum(breadth_first_order(adjacency, 0)[1], 0)
    is_odd = np.arange(len(above)) > 0
    while above.any():  # Each pass looks twice as far up the tree of the search.
        is_odd, above = is_odd ^ is_odd[above], above[above]
    within_sides = np.repeat(is_odd, np.diff(adjacency.indptr)) == is_odd[adjacency.indices]
    return None if within_sides.any() else np.where(is_odd, -1, 1)


def parity_classes(adjacency: Sparse) -> tuple[Array, Array]:
    """For each node, a label for where its walker can be after an even number of steps, and after an odd number.

    The two differ only in a bipartite component. They are the components of the bipartite double cover.
    """
    cover = block_array([[None, adjacency], [adjacency, None]], format="csr")
    even, odd = connected_components(cover, connection="strong")[1].reshape(2, -1)
    return even, odd


def factor_operations(matrix: Sparse) -> float:
    """A generous estimate of the work to factorise a symmetric matrix. It is small near a tree or a narrow band."""
    size = matrix.shape[0]
    entries = matrix.tocoo()
    # Eliminating leaves and chains costs nothing, and what remains is about as large as the number of cycles.
    cycles = max(0, np.count_nonzero(entries.row < entries.col) - size)
    place = np.argsort(reverse_cuthill_mckee(matrix.copy(), symmetric_mode=True))
    widths = np.zeros(size)
    np.maximum.at(widths, entries.row, (place[entries.row] - place[entries.col]).astype(np.float64))
    return min(float(widths @ widths), float(cycles) ** 3 / 4)


def factorise(matrix: Sparse, shift: float) -> SuperLU:
    """Factors of shift · I − matrix, which must be positive definite. Rows and columns share one permutation."""
    shifted = (diags_array(np.full(matrix.shape[0], shift)) - matrix).tocsc()
    return splu(shifted, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
