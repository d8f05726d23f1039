"""The motif adjacency matrix W, whose entry (i, j) counts the instances that hold both nodes (Benson et al. 2016)."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations

import numpy as np
from scipy.sparse import csr_array, diags_array, tril

from walkscope.arrays import Array, Sparse
from walkscope.motifs.census import CODES, LinkLists, decode, tally_triangles, triad_places
from walkscope.motifs.shapes import TRIADS, Motif, reverse

_REVERSED = np.array([reverse(kind) for kind in range(4)])


@dataclass(frozen=True)
class MotifMatrix:
    """W = near + firstᵀ second + secondᵀ first.

    The d neighbours of a hub make d² pairs of unlinked ends. They stay in the two factors, which have a row per hub,
    so that W takes memory in proportion to the links and not to the instances.
    """

    motif: Motif
    links: Sparse
    """Symmetric counts of the instances that use each link. Its components are those of W."""
    near: Sparse
    first: Sparse
    second: Sparse

    @classmethod
    def explicit(cls, motif: Motif, matrix: Sparse) -> "MotifMatrix":
        nothing = csr_array((0, matrix.shape[0]))
        return cls(motif, matrix, matrix, nothing, nothing)

    def __matmul__(self, vectors: Array) -> Array:
        return self.near @ vectors + self.first.T @ (self.second @ vectors) + self.second.T @ (self.first @ vectors)

    @cached_property
    def degrees(self) -> Array:
        return self @ np.ones(self.near.shape[0])

    @property
    def participation(self) -> Array:
        """The number of instances that hold each node."""
        return self.degrees / (self.motif.size - 1)

    @property
    def instances(self) -> int:
        return round(self.participation.sum() / self.motif.size)

    def toarray(self) -> Array:
        product = (self.first.T @ self.second).toarray()
        return self.near.toarray() + product + product.T

    def among(self, nodes: Array) -> "MotifMatrix":
        """The rows and columns of these nodes, in this order."""
        square = np.ix_(nodes, nodes)
        first, second = self.first[:, nodes].sorted_indices(), self.second[:, nodes].sorted_indices()
        return MotifMatrix(self.motif, self.links[square], self.near[square], first, second)

    def to_earlier(self) -> Array:
        """Σ_{j<i} W[i, j] for each node i."""
        factors = _to_earlier(self.first, self.second) + _to_earlier(self.second, self.first)
        return tril(self.near, k=-1).sum(axis=1) + factors


def _to_earlier(left: Sparse, right: Sparse) -> Array:
    """Σ_{j<i} (leftᵀ right)[i, j], from running sums along the sorted rows of `right`."""
    n_nodes = left.shape[1]
    own, other = left.tocoo(), right.sorted_indices().tocoo()
    sums = np.concatenate([[0], np.cumsum(other.data)])
    places = np.searchsorted(
        other.row.astype(np.int64) * n_nodes + other.col, own.row.astype(np.int64) * n_nodes + own.col
    )
    return np.bincount(own.col, own.data * (sums[places] - sums[right.indptr[own.row]]), minlength=n_nodes)


def on_links(links: LinkLists, forward: Array, backward: Array) -> Sparse:
    """A matrix with one value from each link's tail to its head, and one back."""
    n_nodes, tails = len(links.degrees), links.tails
    values = np.concatenate([forward, backward])
    rows, columns = np.concatenate([tails, links.heads]), np.concatenate([links.heads, tails])
    kept = values != 0
    return csr_array((values[kept].astype(np.float64), (rows[kept], columns[kept])), shape=(n_nodes, n_nodes))


def closed_matrix(links: LinkLists, motif: Motif) -> MotifMatrix:
    credit = np.zeros((CODES, 3, 1), dtype=np.int64)
    credit[triad_places() == TRIADS.index(motif)] = 1
    counts = tally_triangles(links, credit)[1][:, 0]
    return MotifMatrix.explicit(motif, on_links(links, counts, counts))


def open_matrix(links: LinkLists, motif: Motif) -> MotifMatrix:
    from_apex, closed = spokes(links, motif)
    first, second = (on_links(links, links.kinds == kind, links.kinds == reverse(kind)) for kind in motif.kinds[:2])
    if motif.kinds[0] == motif.kinds[1]:
        closed = closed + diags_array(first.sum(axis=0))  # firstᵀ first also pairs each end with itself
        second = second / 2
    used = (from_apex + from_apex.T).tocsr()
    return MotifMatrix(motif, used, (used - closed).tocsr(), first, second)


def spokes(links: LinkLists, motif: Motif) -> tuple[Sparse, Sparse]:
    """For an open motif: the instances by apex (row) and end (column), and the paths that each link closes."""
    one, other = motif.kinds[:2]
    closed = tally_triangles(links, _closing_credit(one, other))[1]

    def paths(apexes: Array, kinds: Array) -> Array:
        if one == other:
            return (kinds == one) * (links.degrees[apexes, one] - 1)
        return (kinds == one) * links.degrees[apexes, other] + (kinds == other) * links.degrees[apexes, one]

    forward = paths(links.tails, links.kinds) - closed[:, 0]
    backward = paths(links.heads, _REVERSED[links.kinds]) - closed[:, 1]
    return on_links(links, forward, backward), on_links(links, closed[:, 2], closed[:, 2])


def _closing_credit(one: int, other: int) -> Array:
    """Per triangle and link: the paths of these two kinds with their apex at its tail, at its head, and opposite it."""
    credit = np.zeros((CODES, 3, 3), dtype=np.int64)
    pairs = [set(pair) for pair in combinations(range(3), 2)]
    for code in range(CODES):
        kinds = decode(code)
        for apex, first, second in permutations(range(3)):
            if (kinds[apex, first], kinds[apex, second]) == (one, other) and (one != other or first < second):
                credit[code, pairs.index({first, second}), 2] += 1
                for end in (first, second):
                    credit[code, pairs.index({apex, end}), int(apex > end)] += 1
    return credit
