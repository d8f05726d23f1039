"""High powers of S on a thin network, as Chebyshev series in (σ² − S²)⁻¹.

They take a few dozen solves however large t is, where a series in S takes 7√t products.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import scipy
from scipy.sparse import eye_array

from walkscope.arrays import Array
from walkscope.walk.kernels import triple
from walkscope.walk.operator import Operator
from walkscope.walk.series import power_coefficients, power_degree, sum_series, sum_terms
from walkscope.walk.thin import Factoriser, Forecast
from walkscope.walk.thin_kernels import two_ended_terms

# One shift serves times within this ratio, with about this many terms. They are fewest at t (σ² − 1) = BEST_SHIFT.
WIDEST_RATIO, USUAL_TERMS, BEST_SHIFT = 1_000, 50, 24
SAMPLES, SMALLEST_ERROR = 1_024, 1e-13
# Factors are not thought of for fewer products, or less work in all, than it takes to plan and to compile them.
PLANNING_PRODUCTS, PLANNING_WORK = 200, 2e8


def quickest_power(forecast: Forecast, t: int, error: float, *, lazy: bool = False) -> Callable[[Array], Array]:
    """Multiplies a vector in node order by Sᵗ, or if `lazy` by ((I + S)/2)^2t, in the way that is less work."""
    if not favours_rational(forecast, t, error):
        # With x = cos θ, ((1 + x)/2)^2t is cos(θ/2)^4t, and T_2m(cos(θ/2)) is T_m(x).
        series = power_coefficients(4 * t, error)[::2] if lazy else power_coefficients(t, error)
        return partial(_by_series, forecast.operator, series)
    factoriser, operator = forecast.factoriser, forecast.factoriser.operator
    if lazy:
        resting = replace(operator, matrix=(operator.matrix + eye_array(operator.size, format="csr")) / 2)
        factoriser, t = replace(factoriser, operator=resting), 2 * t
    return partial(_by_factors, factoriser, t, error)


def _by_series(operator: Operator, series: Array, vector: Array) -> Array:
    (result,) = sum_series(operator, vector[operator.places], [series])
    return result[operator.rows]


def _by_factors(factoriser: Factoriser, t: int, error: float, vector: Array) -> Array:
    (result,) = rational_powers(factoriser, vector[factoriser.operator.places], np.array([t]), error)
    return result[factoriser.operator.rows]


def favours_rational(forecast: Forecast, t: int, error: float) -> bool:
    """Whether t steps are forecast to be less work this way than by a series in S."""
    products = power_degree(t, error)
    work = products * (forecast.operator.matrix.nnz + forecast.operator.size)
    return (
        products > PLANNING_PRODUCTS
        and work > PLANNING_WORK
        and forecast.favours_factors(work, solves=USUAL_TERMS, factorisations=2)
    )


def rational_powers(factoriser: Factoriser, vector: Array, steps: Array, error: float) -> Iterator[Array]:
    """Sᵗ @ vector for each of the rising steps, with each xᵗ within the error on [−1, 1]."""
    shift = math.sqrt(1 + BEST_SHIFT / math.sqrt(float(steps[steps > 0][0]) * float(steps[-1])))
    excess = (shift - 1) * (shift + 1)
    # y = (σ² − 1) / (σ² − x²) runs from `lowest` to 1, and is a sum of one fraction for each end of the spectrum.
    lowest = excess / (1 + excess)
    above, below = factoriser.factors(shift, 1), factoriser.factors(shift, -1)
    weights = excess / (shift * (1 - lowest)) / np.array([above.pivots, below.pivots])
    recur = partial(two_ended_terms, triple(above.upper), below.upper.data, weights, (1 + lowest) / (1 - lowest))

    y = lowest + (1 - lowest) * np.cos(np.pi * (np.arange(SAMPLES) + 0.5) / SAMPLES / 2) ** 2
    series = scipy.fft.dct(np.exp(np.outer(steps // 2, np.log1p(-excess * (1 - y) / y)))) / SAMPLES
    series[:, 0] /= 2
    series[np.cumsum(np.abs(series[:, ::-1]), axis=1)[:, ::-1] <= max(error, SMALLEST_ERROR)] = 0
    length = np.flatnonzero(series.any(axis=0)).max(initial=0) + 1
    for t, result in zip(steps, sum_terms(recur, vector, list(series[:, :length])), strict=True):
        yield factoriser.operator.matrix @ result if t % 2 else result
