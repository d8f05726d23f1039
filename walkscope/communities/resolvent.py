"""Staying and arriving on a thin network, such as a tracing, where the walk takes millions of steps to mix.

Sᵗ = ∮ zᵗ (z − S)⁻¹ dz / 2πi. Along a hyperbola in log z round each end of the spectrum, the trapezoid rule makes that
a sum over about 100 poles z (Weideman and Trefethen, 2007), each of which costs one factorisation. A community's two
sums then need only the forward sweep, over its own nodes and their ancestors in the elimination tree.
"""

import math
from functools import partial

import numpy as np

from walkscope.arrays import Array
from walkscope.compiling import compiled
from walkscope.parallel import spread
from walkscope.progress import Progress
from walkscope.walk.kernels import Triple
from walkscope.walk.operator import Operator
from walkscope.walk.thin import Factoriser, Forecast

# With these, each xᵗ on [−1, 1] is within 1e-7.
ANGLE, SPACING, REACH = 0.8, 0.28, 17
LATEST = 1e10
"""Later times need poles so near ±1 that rounding would show."""


def contour(first: float, last: float) -> tuple[Array, Array]:
    """Poles z and weights w with xᵗ ≈ Re Σ w zᵗ / (z − x), for times from `first`, at least 64, to `last`."""
    scale = 3 / last
    count = math.ceil(math.acosh((1 + REACH / (first * scale)) / math.sin(ANGLE)) / SPACING)
    along = 1j * SPACING * (np.arange(count) + 0.5) - ANGLE
    poles = np.exp(scale * (1 + np.sin(along)))
    weights = SPACING / math.pi * scale * np.cos(along) * poles
    return np.r_[poles, -poles], np.r_[weights, -weights]


def cheaper_factoriser(operator: Operator, work: float, first: float, last: float) -> Factoriser | None:
    """One for the operator, if the poles for these times would cost less than this work."""
    if last > LATEST:
        return None
    forecast, poles = Forecast(operator), len(contour(first, last)[0])
    # Complex numbers double each pole's factorisation and its two sweeps.
    return forecast.factoriser if forecast.favours_factors(work, solves=4 * poles, factorisations=2 * poles) else None


def resolvent_sums(factoriser: Factoriser, labels: Array, count: int, poles: Array, progress: Progress) -> Array:
    """(2, poles, count): staying and arriving with (z − T)⁻¹ in place of Tᵗ. `labels` follow the operator's rows."""
    upper = factoriser.factors(poles[0], 1).upper
    parents, has_parent = np.full(len(labels), -1), np.diff(upper.indptr) > 0
    parents[has_parent] = upper.indices[upper.indptr[:-1][has_parent]]
    reaches = [np.flatnonzero(_with_ancestors(parents, labels == label)) for label in range(count)]
    bounds = np.cumsum([0, *map(len, reaches)])
    at_pole = partial(_at_pole, factoriser, labels, np.concatenate(reaches), bounds)
    return np.stack(list(spread(at_pole, poles.tolist(), progress)), axis=1)


def _at_pole(factoriser: Factoriser, labels: Array, reach: Array, bounds: Array, pole: complex) -> Array:
    factors, sums = factoriser.factors(pole, 1), np.zeros((2, len(bounds) - 1), complex)
    upper = factors.upper.indptr, factors.upper.indices, factors.upper.data
    work = np.zeros((len(labels), 4), complex)
    work[:, 2], work[:, 3] = 1 / factoriser.operator.roots, 1 / factors.pivots
    _sweep(upper, factoriser.operator.roots, labels, reach, bounds, work, sums)
    return sums


@compiled
def _with_ancestors(parents: Array, marked: Array) -> Array:
    for node in range(len(parents)):
        if marked[node] and parents[node] >= 0:
            marked[parents[node]] = True
    return marked


@compiled(error_model="numpy")
def _sweep(upper: Triple, roots: Array, labels: Array, reach: Array, bounds: Array, work: Array, sums: Array) -> None:
    """A row of `work` is a cache line: U⁻ᵀ of 1_C / √d, of 1_C √d and of 1 / √d, and then 1 / pivot."""
    indptr, indices, data = upper
    for row in range(len(roots)):
        for entry in range(indptr[row], indptr[row + 1]):
            work[indices[entry], 2] -= data[entry] * work[row, 2]
    for label in range(len(bounds) - 1):
        for row in reach[bounds[label] : bounds[label + 1]]:
            left, right = work[row, 0], work[row, 1]
            work[row, 0] = work[row, 1] = 0
            if labels[row] == label:
                left, right = left + 1 / roots[row], right + roots[row]
            sums[0, label] += left * right * work[row, 3]
            sums[1, label] += work[row, 2] * right * work[row, 3]
            for entry in range(indptr[row], indptr[row + 1]):
                work[indices[entry], 0] -= data[entry] * left
                work[indices[entry], 1] -= data[entry] * right
