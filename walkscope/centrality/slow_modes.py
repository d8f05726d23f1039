"""Rough slow modes of the walk, by subspace iteration with a Chebyshev filter.

They only speed up solves and steady an estimate, which are right whatever the vectors. So a few digits are enough, and
those cost about one solve each.
"""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import eye_array

from walkscope.arrays import Array
from walkscope.parallel import spread
from walkscope.progress import Progress
from walkscope.walk.kernels import LANES, Triple, recur, triple, zero_panels
from walkscope.walk.operator import Operator

QUICK_RATE, WIDE_GAP = 0.1, 0.02
"""Modes that decay faster than the first need no help. More are sought until the gap reaches the second."""
SMALL_SHARE = 0.02
"""Of a node's value, which slow modes may leave to the probes."""
MOST_MODES, MOST_ENTRIES = 256, 30_000_000
GAIN, MOST_DEGREE, MOST_ROUNDS = 100, 400, 8
UNSETTLED_MARGIN = 1e-3


@dataclass(frozen=True, eq=False)
class RoughModes:
    vectors: Array
    """Columns w, orthogonal to √π, with wᵀ (I − S) w = I."""
    gap: float
    """About the lowest rate 1 − λ among the other modes."""


def rough_modes(operator: Operator, progress: Progress) -> RoughModes:
    random, nodes = np.random.default_rng(0), operator.size
    if nodes < 4 * LANES:
        return RoughModes(np.empty((nodes, 0)), 1 - np.linalg.eigvalsh(operator.matrix.toarray())[-2])
    most, rounds = min(MOST_MODES, MOST_ENTRIES // nodes, nodes // 4), 0
    wide_gap = np.clip(LANES / (SMALL_SHARE * nodes), WIDE_GAP, QUICK_RATE)
    vectors, gap = random.standard_normal((nodes, LANES), np.float32), 1.0
    while True:
        for done in range(MOST_ROUNDS):
            vectors, rates, residuals = _rayleigh_ritz(operator, _filtered(operator, vectors, min(gap, 1)))
            is_steady, gap, rounds = done >= 2 and rates[-1] > 0.7 * gap, float(rates[-1]), rounds + 1
            progress(1 - 0.85**rounds)
            # A mode adds about 1 / (nodes · rate) to a node's value. Its residual bounds the share that is missed.
            missed = np.clip(SMALL_SHARE * nodes * rates, 0.001, 0.5)
            is_settled = is_steady and bool(np.all(residuals <= missed * rates * gap))
            needs_more = gap < wide_gap and 2 * len(rates) <= most
            if is_settled or needs_more:
                break
        if not needs_more:
            break
        vectors = np.hstack([vectors, random.standard_normal(vectors.shape, np.float32) / math.sqrt(nodes)])
        gap = 2 * QUICK_RATE
    if rates[0] > QUICK_RATE:
        return RoughModes(np.empty((nodes, 0)), float(rates[0]))
    return RoughModes(vectors / np.sqrt(rates), gap if is_settled else gap * UNSETTLED_MARGIN)


def _filtered(operator: Operator, vectors: Array, gap: float) -> Array:
    """With the modes whose rate is well below the gap raised about GAIN times over those above it."""
    half_width = 1 - gap / 2
    degree = min(math.ceil(math.acosh(GAIN) / math.acosh((1 + gap / 2) / half_width)), MOST_DEGREE)
    indptr, indices, data = triple((operator.matrix + gap / 2 * eye_array(operator.size)).tocsr())
    matrix = indptr, indices, (data / half_width).astype(np.float32)
    return np.hstack(list(spread(partial(_chebyshev, matrix, degree), np.hsplit(vectors, vectors.shape[1] // LANES))))


def _chebyshev(matrix: Triple, degree: int, vectors: Array) -> Array:
    panels = zero_panels(2, len(vectors), np.float32)
    panels[0] = vectors
    a, b = np.r_[1.0, np.full(degree - 1, 2.0)], np.r_[0.0, np.full(degree - 1, -1.0)]
    recur(matrix, np.array([0, len(vectors)]), a, b, *panels)
    return panels[degree % 2]


def _rayleigh_ritz(operator: Operator, vectors: Array) -> tuple[Array, Array, Array]:
    """The best modes among these vectors, their rising rates, and their squared residuals."""
    root_pi = operator.roots / np.linalg.norm(operator.roots)
    vectors = vectors - np.outer(root_pi, root_pi @ vectors)
    products = vectors - operator.matrix @ vectors
    rates, turn = eigh(vectors.T @ products, vectors.T @ vectors)
    residuals = np.einsum("ij,ij->j", turn, (products.T @ products) @ turn) - rates**2
    return vectors @ turn, np.maximum(rates, 1e-16), residuals
