"""Factors of shift · I − S for a thin network: a tree, a tracing with loops, a narrow band.

Their fill is so small that dense blocks would be mostly zeros, so entries are eliminated one by one. A factorisation
then costs little more than a product, and the caller can afford a new one for each shift.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, triu
from scipy.sparse.csgraph import connected_components

from walkscope.arrays import Array, Sparse
from walkscope.settings import settings
from walkscope.walk.elimination_order import elimination_tree, minimum_degree_order, wide_pattern, widest_cut
from walkscope.walk.operator import Operator
from walkscope.walk.thin_kernels import factorise_rows, peel_leaves

BYTES_PER_ENTRY = 64
# A solve's passes over its vectors cost as much as this many entries for each node.
ENTRIES_PER_NODE = 4
# Beside this much work for each entry of the matrix, the search for an order is cheap even if it comes to nothing.
WORTH_A_SEARCH = 20_000


@dataclass(frozen=True, eq=False)
class Factors:
    """Uᵀ diag(pivots) U, where U is the identity plus `upper`."""

    upper: Sparse
    pivots: Array


@dataclass(frozen=True, eq=False)
class Factoriser:
    operator: Operator
    """With its rows in the order of elimination."""
    fill: Array
    """The entries in each row of the factors."""

    def factors(self, shift: complex, sign: int) -> Factors:
        """Of shift · I − sign · S."""
        starts = np.r_[0, np.cumsum(self.fill)].astype(np.int32)
        columns, entries, pivots = factorise_rows(self.operator.double, starts, shift, float(sign))
        return Factors(csr_array((entries, columns, starts), shape=self.operator.matrix.shape), pivots)

    def count_beyond(self, level: float, sign: int) -> int:
        """How many eigenvalues of sign · S lie above the level: as many as there are negative pivots (Sylvester)."""
        return int(np.count_nonzero(self.factors(level, sign).pivots < 0))


class Forecast:
    """Whether factors would be less work than products. Work is counted in entries of a matrix times one vector."""

    def __init__(self, operator: Operator) -> None:
        self.operator = operator

    def favours_factors(self, work: float, *, solves: float, factorisations: int) -> bool:
        def is_less(entries: float, squares: float) -> bool:
            solve = 2 * entries + ENTRIES_PER_NODE * self.operator.size
            return solves * solve + factorisations * (squares / 2 + 2 * solve) < work

        if not is_less(0, 0):
            return False
        # The widest cut spares a tangled network the search, but overstates the fill of one with hubs.
        is_hopeful = work > WORTH_A_SEARCH * self.operator.matrix.nnz or is_less(self._cut**2 / 2, self._cut**3 / 3)
        if not is_hopeful or self._planned is None:
            return False
        fill = self._planned.fill.astype(np.float64)
        return is_less(fill.sum(), float(fill @ fill))

    @property
    def factoriser(self) -> Factoriser:
        """Only after factors were favoured."""
        assert self._planned is not None
        return self._planned

    @cached_property
    def _reduced(self) -> tuple[Array, Array, Sparse]:
        """The nodes of hanging trees and then of chains, which go first; the junctions; and how those end up linked."""
        matrix = self.operator.matrix
        hanging, degrees = peel_leaves(self.operator.double)
        chained, junctions = np.flatnonzero(degrees == 2), np.flatnonzero(degrees > 2)
        count, chains = connected_components(matrix[chained][:, chained], directed=False)
        members = csr_array((np.ones(len(chained)), (chained, chains)), shape=(len(degrees), count))
        rows = matrix[junctions]
        touching = rows @ members
        links = triu(rows[:, junctions] + touching @ touching.T, 1)
        return np.r_[hanging, chained], junctions, csr_array(links + links.T)

    @cached_property
    def _cut(self) -> int:
        _, junctions, links = self._reduced
        return widest_cut(links) if len(junctions) else 0

    @cached_property
    def _planned(self) -> Factoriser | None:
        first, junctions, links = self._reduced
        ordered = self.operator.reordered(np.r_[first, junctions[minimum_degree_order(links)]])
        most = min(settings().max_spectrum_bytes // BYTES_PER_ENTRY, 2**31 - 1)
        _, fill = elimination_tree(*wide_pattern(ordered.matrix), most)
        return Factoriser(ordered, fill) if fill.sum() <= most else None
