"""One-to-one matchings of the rows of a cost matrix with its columns."""

from dataclasses import dataclass

import numpy as np
import scipy
from scipy.sparse import triu

from walkscope.alignment.expected_edges import ExpectedEdges
from walkscope.arrays import Array, Sparse
from walkscope.compiling import compiled
from walkscope.progress import Progress, portion, silent

STEPS = 30
ROUNDS = 20
SHARPNESS = (3.0, 10.0)  # inverse temperatures, per conserved edge
EARLY_TRUST = 4.0  # how much more the costs count in the first step than in the last
REOPENED = (0.1, 0.7)  # the range of the share of pairs that a round reopens
FEWEST_REOPENED = 30
NOISE = (0.15, 2.0)  # the range of its SD, in conserved edges
BALANCING_PASSES = 10


def assign(costs: Array) -> Array:
    """Each row's column in a matching of least total cost. There are no more rows than columns."""
    return scipy.optimize.linear_sum_assignment(costs)[1]


def assign_with_edges(
    g: Sparse, h: Sparse, costs: Array, *, reward: float, random: np.random.Generator, progress: Progress = silent
) -> Array:
    """Each row's column in a matching that seeks the least Σ costs − reward × conserved edges.

    That problem is NP-hard. Graduated assignment (Gold and Rangarajan 1996) sharpens a soft matching step by step.
    It can freeze with a cluster on the wrong partner, so each later round reopens the pairs whose surroundings agree
    least, matches them afresh with a little noise, and keeps the outcome if it is better.
    """
    problem = _Problem(g.astype(np.float32), h.astype(np.float32), costs / np.float32(reward))
    partners = problem.anneal(np.float32(0), 1.0, NOISE[0] / 5, random, portion(progress, 0, 0.2))
    best = problem.score(partners)
    for done in range(1, ROUNDS + 1):
        disagreement = problem.disagreement(partners)
        if not disagreement.any():
            break
        count = max(FEWEST_REOPENED, round(random.uniform(*REOPENED) * len(partners)))
        worst = np.lexsort((random.random(len(partners)), -disagreement))[:count]
        candidate = problem.rematch(partners, np.sort(worst), random)
        if (score := problem.score(candidate)) > best:
            partners, best = candidate, score
        progress(0.2 + 0.8 * done / ROUNDS)
    else:
        exact = _isomorphism(g, h)
        if exact is not None and problem.score(exact) > best:
            return exact
    return partners


def _isomorphism(g: Sparse, h: Sparse) -> Array | None:
    """A matching that conserves every edge. Annealing misses it on rings and grids, whose parts fit in many ways."""
    if not np.array_equal(np.sort(np.diff(g.indptr)), np.sort(np.diff(h.indptr))):
        return None
    import igraph

    first, second = (igraph.Graph(g.shape[0], np.column_stack(triu(each).coords).tolist()) for each in (g, h))
    is_isomorphic, partners, _ = first.isomorphic_bliss(second, return_mapping_12=True)
    return np.array(partners) if is_isomorphic else None


@dataclass(frozen=True)
class _Problem:
    g: Sparse
    h: Sparse
    costs: Array
    """In conserved edges."""

    def score(self, partners: Array) -> float:
        conserved = (self.g * self.h[partners][:, partners]).nnz / 2
        return conserved - float(self.costs[np.arange(len(partners)), partners].sum(dtype=np.float64))

    def disagreement(self, partners: Array) -> Array:
        """The share of the edges at and around each pair that only one network has."""
        either = self.g + self.h[partners][:, partners]
        conserved, every = 2 * (either == 2).sum(axis=1), either.sum(axis=1)
        return (every - conserved + either @ (every - conserved) / 2) / np.maximum(every + either @ every / 2, 1)

    def rematch(self, partners: Array, rows: Array, random: np.random.Generator) -> Array:
        settled = np.setdiff1d(np.arange(len(partners)), rows)
        columns = np.setdiff1d(np.arange(self.h.shape[0]), partners[settled])
        support = (self.g[rows][:, settled] @ self.h[partners[settled]][:, columns]).toarray()
        part = _Problem(self.g[rows][:, rows], self.h[columns][:, columns], self.costs[np.ix_(rows, columns)])
        trust, noise = random.uniform(0.25, 2), np.exp(random.uniform(*np.log(NOISE)))
        changed = partners.copy()
        changed[rows] = columns[part.anneal(support, trust, noise, random, silent)]
        return changed

    def anneal(
        self, support: Array | np.float32, trust: float, noise: float, random: np.random.Generator, progress: Progress
    ) -> Array:
        """`support` counts the edges to settled pairs that each match would conserve."""
        soft = np.full(self.costs.shape, 1 / self.costs.shape[1], dtype=np.float32)
        prices = np.zeros(self.costs.shape[1], dtype=np.float32)
        jitter = random.standard_normal(self.costs.shape, dtype=np.float32)
        expected_edges = ExpectedEdges(self.g, self.h)
        schedule = np.geomspace([SHARPNESS[0], trust * EARLY_TRUST], [SHARPNESS[1], 1], STEPS, dtype=np.float32)
        for step, (sharpness, weight) in enumerate(schedule):
            gains = expected_edges(soft)
            gains += support
            fading = np.float32(noise * max(0, 1 - 2 * step / STEPS))
            _to_exponents(gains, self.costs, weight, jitter, fading, prices, sharpness)
            scales = _balance_and_blend(np.exp(gains, out=gains), np.exp(sharpness * prices), soft)
            prices += np.log(scales) / sharpness
            prices -= prices.max()
            progress((step + 1) / STEPS)
        del jitter
        # A little of the soft matching itself keeps the choices that it made between equals.
        return assign(self.costs - support - expected_edges(soft) - soft / 4)


@compiled(fastmath=True)
def _to_exponents(
    gains: Array, costs: Array, weight: float, jitter: Array, noise: np.float32, prices: Array, sharpness: float
) -> None:
    """In place, with each row's best at 0, and a floor that keeps the exponentials ordinary float32 numbers."""
    for u in range(gains.shape[0]):
        best = np.float32(-1e30)
        for v in range(gains.shape[1]):
            gains[u, v] += prices[v] + noise * jitter[u, v] - weight * costs[u, v]
            best = max(best, gains[u, v])
        for v in range(gains.shape[1]):
            gains[u, v] = max(sharpness * (gains[u, v] - best), np.float32(-40))


@compiled(fastmath=True)
def _balance_and_blend(odds: Array, spare_odds: Array, soft: Array) -> Array:
    """Scale `odds` towards unit row and column sums (Sinkhorn), move `soft` halfway there, and give the column scales.

    One more row, `spare_odds`, takes up the columns that are left over.
    """
    rows, columns = odds.shape
    row_scales, scales = np.ones(rows, np.float32), np.ones(columns, np.float32)
    sums = np.zeros(columns, np.float32)
    for _ in range(BALANCING_PASSES):
        spare = np.float32(0)
        for v in range(columns):
            spare += spare_odds[v] * scales[v]
        for v in range(columns):
            sums[v] = spare_odds[v] * (columns - rows) / spare
        for u in range(rows):
            total = np.float32(0)
            for v in range(columns):
                total += odds[u, v] * scales[v]
            scale = row_scales[u] = np.float32(1) / total
            for v in range(columns):
                sums[v] += scale * odds[u, v]
        for v in range(columns):
            scales[v] = 1 / sums[v]
    for u in range(rows):
        for v in range(columns):
            soft[u, v] = np.float32(0.5) * (soft[u, v] + row_scales[u] * odds[u, v] * scales[v])
    return scales
