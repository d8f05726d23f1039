"""How walkers spread from seeds: a sum Σ c_j (Tᵀ)ʲ s over the number of steps j that a walker takes.

With restart probability α, c_j = α(1 − α)ʲ. For heat at time t, c_j is Poisson with mean t. No term is negative, so
even single precision keeps the relative accuracy of small scores.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy
from scipy.sparse import csr_array, diags_array

from walkscope.arrays import Array, Sparse
from walkscope.network import Network
from walkscope.walk.kernels import Triple, recur, triple, zero_panels
from walkscope.walk.walker import Direction

DEFAULT_RESTART, DEFAULT_HEAT = 0.5, 2.0
LEAST_RESTART, MOST_RESTART, MOST_HEAT = 0.01, 0.99, 200.0
BALANCE_AT_START, BALANCE_AT_END = 0.5, -0.25
"""Powers of a node's strength. Of those tried, they best recover the halves of yeast's GO processes."""
SCORE_TOLERANCE = 1e-14
TEST_TOLERANCE = 1e-3
"""The share of walkers whose long walks a test leaves out, for the hits and for the random lists alike."""


def step_shares(restart: float, heat: float | None, tolerance: float) -> Array:
    """c_j, until less than `tolerance` of the walkers take more steps. Walkers always get their first steps."""
    if heat is None:
        return restart * (1 - restart) ** np.arange(max(3, math.ceil(math.log(tolerance) / math.log(1 - restart))))
    steps = np.arange(math.ceil(heat + 12 * math.sqrt(heat) + 20))
    shares = np.exp(steps * math.log(heat) - heat - scipy.special.gammaln(steps + 1))
    return shares[: max(3, int((shares[::-1].cumsum() >= tolerance).sum()))]


@dataclass(frozen=True, eq=False)
class Spreading:
    """A random walk with restart, or heat diffusion if `heat` gives its time."""

    network: Network
    restart: float = DEFAULT_RESTART
    heat: float | None = None
    direction: Direction = "along"
    balanced: bool = False
    """Whether well-linked seeds send more walkers, and well-linked nodes count theirs for less."""

    @cached_property
    def links(self) -> Sparse:
        """Strengths, with the node that a walker leaves as the row."""
        if self.direction == "ignore" or not self.network.directed:
            return self.network.adjacency
        return self.network.arcs if self.direction == "along" else csr_array(self.network.arcs.T)

    @cached_property
    def steps(self) -> Sparse:
        """T. Heat stays at a dead end. A restarting walker leaves the network there, and `scores` sends it back."""
        strengths = self.links.sum(axis=1)
        steps = diags_array(1 / np.where(strengths > 0, strengths, 1)) @ self.links
        return csr_array(steps if self.heat is None else steps + diags_array((strengths == 0).astype(float)))

    def scores(self, nodes: Array, weights: Array) -> Array:
        """The share of the walkers at each node. With restart this is the personalised PageRank."""
        arrivals = self.arrivals(np.bincount(nodes, weights, self.network.n_nodes))
        return arrivals / arrivals.sum()

    def arrivals(self, seeds: Array) -> Array:
        """Σ c_j (Tᵀ)ʲ seeds."""
        return self._at_end * self._sum(self.steps.T, self._at_start * seeds)

    def origins(self, ends: Array) -> Array:
        """Σ c_j Tʲ ends: for each node, the mean of `ends` where its walkers are found."""
        return self._at_start * self._sum(self.steps, self._at_end * ends)

    def arrivals_of(self, lists: Array, weights: Array) -> Array:
        """For a test: (n, 16) arrivals from up to 16 lists of distinct nodes, whose places have these weights."""
        panel = self._panel(self._forwards, lists, weights * self._at_start[lists])
        return panel * self._at_end[:, None] if self.balanced else panel

    def origins_of(self, nodes: Array) -> Array:
        """For a test: (n, 16) shares of each node's walkers that arrive at each of up to 16 nodes."""
        panel = self._panel(self._backwards, nodes[:, None], self._at_end[nodes, None])
        return panel * self._at_start[:, None] if self.balanced else panel

    @cached_property
    def test_shares(self) -> Array:
        return step_shares(self.restart, self.heat, TEST_TOLERANCE)

    @cached_property
    def strengths(self) -> Array:
        """Whatever the direction, in units of their mean. An isolated node has 1."""
        strengths = self.network.adjacency.sum(axis=1)
        return np.divide(strengths, strengths.mean(), out=np.ones(len(strengths)), where=strengths > 0)

    @cached_property
    def _at_start(self) -> Array:
        return (self.strengths ** (BALANCE_AT_START if self.balanced else 0)).astype(np.float32)

    @cached_property
    def _at_end(self) -> Array:
        return (self.strengths ** (BALANCE_AT_END if self.balanced else 0)).astype(np.float32)

    @cached_property
    def _forwards(self) -> Triple:
        return _single(csr_array(self.steps.T))

    @cached_property
    def _backwards(self) -> Triple:
        return _single(self.steps)

    def _sum(self, matrix: Sparse, vector: Array) -> Array:
        total = np.zeros(len(vector))
        for share in step_shares(self.restart, self.heat, SCORE_TOLERANCE)[::-1]:
            total = matrix @ total + share * vector
        return total

    def _panel(self, matrix: Triple, lists: Array, weights: Array) -> Array:
        n = self.network.n_nodes
        total, spare = zero_panels(2, n, np.float32)
        seeds, rows = (lists, np.arange(len(lists))[:, None]), np.array([0, n])
        total[seeds] = self.test_shares[-1] * weights
        for share in self.test_shares[-2::-1]:
            recur(matrix, rows, np.ones(1, np.float32), np.zeros(1, np.float32), total, spare)
            total, spare = spare, total
            total[seeds] += share * weights
        return total


def _single(matrix: Sparse) -> Triple:
    indptr, indices, data = triple(matrix)
    return indptr, indices, data.astype(np.float32)
