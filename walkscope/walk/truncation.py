"""How far the stored eigenpairs are from the whole walk: ‖Tᵗ − T̂ᵗ‖ / ‖Tᵗ‖ in the spectral norm (Song et al.)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigvalsh_tridiagonal

from walkscope.arrays import Array, Sparse
from walkscope.parallel import spread
from walkscope.progress import Progress, portion, silent
from walkscope.walk.field import log_times, mixing_steps
from walkscope.walk.operator import walk_operator
from walkscope.walk.rational import quickest_power
from walkscope.walk.series import checked_times
from walkscope.walk.spectrum import Spectrum
from walkscope.walk.thin import Forecast

POINTS = 12
SMALLEST_SHOWN = 1e-4
SERIES_ERROR = 1e-7
FEWEST_ITERATIONS, MOST_ITERATIONS, SETTLED = 10, 40, 2e-3
# An estimate can rest below the norm for a while, so a small network goes on until it has used this many entries.
FREE_ENTRIES = 2_000_000


def truncation_error(
    adjacency: Sparse, spectrum: Spectrum, times: ArrayLike | None = None, *, seed: int = 0, progress: Progress = silent
) -> tuple[Array, Array]:
    """Times, by default until the error nears 1e-4, and the relative error at each. Both norms by power iteration."""
    if times is None:
        mixed = mixing_steps(spectrum.relaxation_time, len(spectrum.nodes))
        times = log_times(min(max(10, spectrum.steps_until_omitted(SMALLEST_SHOWN)), 10 * mixed), POINTS + 1)[1:]
    steps = checked_times(times)
    if len(spectrum.values) == len(spectrum.nodes):
        return steps, np.zeros(len(steps))
    operator = walk_operator(adjacency, spectrum.nodes)
    forecast = Forecast(operator)
    # The vectors that the matrix stretches most lie on the strongest nodes.
    noise = np.random.default_rng(seed).standard_normal(operator.size) * operator.roots[operator.rows]
    # A norm is at least the largest eigenvalue. That settles near-regular networks, where iterating is slowest.
    errors = _norms(forecast, spectrum.vectors, steps, noise, spectrum.omitted**steps, portion(progress, 0, 0.5))
    wholes = _norms(forecast, None, steps, noise / noise.max() + 1, np.ones(len(steps)), portion(progress, 0.5, 1))
    return steps, errors / wholes


def _norms(
    forecast: Forecast, removed: Array | None, times: Array, start: Array, floors: Array, progress: Progress
) -> Array:
    """‖D^-½ Sᵗ (I − VVᵀ) D^½‖ at each time, with V the `removed` vectors. All times share each pass over V.

    This is power iteration in Golub and Kahan's form: it takes the best combination of the iterates, not the last.
    """
    operator = forecast.operator
    roots = operator.roots[operator.rows]
    powers = [quickest_power(forecast, int(t), SERIES_ERROR) for t in times]
    vectors = np.tile(start / np.linalg.norm(start), (len(times), 1))
    previous = np.zeros_like(vectors)
    lengths = np.zeros((len(times), MOST_ITERATIONS))
    norms, active = np.zeros((MOST_ITERATIONS, len(times))), np.arange(len(times))
    for iteration in range(MOST_ITERATIONS):
        # The matrix and its transpose take turns.
        scale = 1 / roots if iteration % 2 else roots
        scaled = vectors[active] * scale
        if removed is not None:
            scaled -= (scaled.astype(np.float32) @ removed) @ removed.T
        walks = [(powers[place], vector) for vector, place in zip(scaled, active, strict=True)]
        for place, walked in zip(active, spread(_walk, walks), strict=True):
            image = walked / scale - previous[place]
            length = lengths[place, iteration] = np.linalg.norm(image)
            previous[place], vectors[place] = length * vectors[place], image / max(length, 1e-300)
            norms[iteration, place] = eigvalsh_tridiagonal(np.zeros(iteration + 2), lengths[place, : iteration + 1])[-1]
        if iteration >= max(FEWEST_ITERATIONS, FREE_ENTRIES / operator.matrix.nnz):
            active = active[norms[iteration, active] > norms[iteration - 2, active] * (1 + SETTLED)]
        progress((iteration + 1) / MOST_ITERATIONS)
        if not len(active):
            break
    return np.maximum(norms.max(axis=0), floors)


def _walk(walk: tuple[Callable[[Array], Array], Array]) -> Array:
    power, vector = walk
    return power(vector)
