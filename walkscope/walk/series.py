"""Powers of S as Chebyshev series, which need about √t products where stepping needs t."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from walkscope.arrays import Array
from walkscope.errors import InputError, LimitError
from walkscope.settings import settings
from walkscope.walk.kernels import add_terms, chebyshev_terms
from walkscope.walk.operator import Operator

TERM_BUFFER_VALUES = 2**21


def checked_times(times: ArrayLike) -> Array:
    """Numbers of steps, as int64."""
    try:
        steps = np.atleast_1d(np.asarray(times, dtype=np.float64))
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"The time t must be a whole number of steps, not {times!r}.") from None
    wrong = ~(steps >= 0) | (steps != np.floor(steps))
    if wrong.any():
        raise InputError(f"The time t must be a whole number of steps, 0 or more, not {steps[wrong][0]:g}.")
    if (steps > settings().max_walk_steps).any():
        raise LimitError(f"The time t can be at most {settings().max_walk_steps:,} steps.")
    return steps.astype(np.int64)


def power_degree(t: int, error: float) -> int:
    return min(t, math.ceil(math.sqrt(2 * t * math.log(4 / error))))


def power_coefficients(t: int, error: float) -> Array:
    """c with |xᵗ − Σ c_m T_m(x)| ≤ error on [−1, 1], cut at degree √(2t ln(4/error)).

    c_m = 2^(1−t) C(t, (t−m)/2) for m ≡ t (mod 2), with c₀ halved. The ratio of neighbours cannot overflow, and
    scaling the sum to 1 keeps the walk's mass exactly.
    """
    degree = power_degree(t, error)
    orders = np.arange(t % 2, degree + 1, 2)
    coefficients = np.zeros(degree + 1)
    coefficients[orders] = np.cumprod(np.r_[1.0, (t - orders[:-1]) / (t + orders[:-1] + 2)])
    coefficients[0] /= 2
    return coefficients / coefficients.sum()


def sum_series(operator: Operator, vector: Array, series: Sequence[Array]) -> Iterator[Array]:
    """Yield Σ c_m T_m(S) @ vector for each c, as soon as it is whole. One recurrence serves all; shortest first."""
    return sum_terms(partial(chebyshev_terms, operator.double), vector, series)


def sum_terms(recur: Callable[[Array, int, int], None], vector: Array, series: Sequence[Array]) -> Iterator[Array]:
    """The same for any matrix, whose terms `recur` makes as `chebyshev_terms` does."""
    length = len(series[-1])
    batch = max(12, TERM_BUFFER_VALUES // len(vector))
    terms = np.empty((min(batch, length), len(vector)))
    terms[0] = vector
    sums = np.zeros((len(series), len(vector)))
    done = 0
    for first in range(0, length, batch):
        stop = min(first + batch, length)
        recur(terms, max(first, 1), stop)
        weights = np.zeros((len(series) - done, stop - first))
        for row, coefficients in zip(weights, series[done:], strict=True):
            part = coefficients[first:stop]
            row[: len(part)] = part
        add_terms(weights, terms, sums[done:])
        while done < len(series) and len(series[done]) <= stop:
            yield sums[done]
            done += 1
