"""Tests that rank what was observed among draws from a null."""

from collections.abc import Callable

import numpy as np

from walkscope.arrays import Array
from walkscope.parallel import spread
from walkscope.progress import Progress, portion, silent

LEVEL = 0.05
"""A verdict says yes when p is at most this."""
DRAWS = 39
_BATCH, _ENOUGH_MATCHES = 4, 4


def draw_seeds(seed: int, count: int) -> list[int]:
    """Seeds for null draws. They differ from `seed` itself, which may have made the data."""
    return (np.random.SeedSequence([seed, count]).generate_state(count) >> 1).tolist()


def p_value(observed: float, nulls: Array) -> float:
    """(1 + the draws that reach the observed value) / (1 + all draws)."""
    return (1 + _matches(observed, nulls)) / (1 + len(nulls))


def p_below(observed: float, nulls: Array, *, least_sd: float) -> float:
    """The chance that one more draw is as low, by Student's prediction interval. It serves where draws are dear."""
    from scipy.special import stdtr

    error = max(nulls.std(ddof=1), least_sd) * np.sqrt(1 + 1 / len(nulls))
    return float(stdtr(len(nulls) - 1, (observed - nulls.mean()) / error))


def familywise_p(observed: Array, nulls: Array, *, least_sd: float) -> Array:
    """p for each of several statistics: its z against the greatest z of each draw (Westfall and Young 1993).

    `nulls` has a first axis for the draws. `least_sd` keeps a statistic that hardly varies from drowning the others.
    """
    both = np.vstack([observed.ravel(), nulls.reshape(len(nulls), -1)])
    z = (both - both.mean(axis=0)) / np.maximum(both.std(axis=0), least_sd)
    return np.reshape([p_value(each, z[1:].max(axis=1)) for each in z[0]], observed.shape)


def draw_until_clear(
    draw: Callable[[int], float], observed: float, *, most: int = DRAWS, seed: int = 0, progress: Progress = silent
) -> Array:
    """`draw(seed)` up to `most` times. Once four draws reach `observed`, more cannot make it a yes (Besag and
    Clifford 1991)."""
    seeds, found = draw_seeds(seed, most), np.empty(0)
    while len(found) < most and _matches(observed, found) < _ENOUGH_MATCHES:
        batch = seeds[len(found) : len(found) + _BATCH]
        stage = portion(progress, len(found) / most, (len(found) + len(batch)) / most)
        found = np.append(found, list(spread(draw, batch, stage)))
    return found


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"


def span_text(values: Array, style: str = ".2g") -> str:
    """The least and the most of some draws."""
    return " to ".join(dict.fromkeys(format(value, style) for value in (values.min(), values.max())))


def _matches(observed: float, nulls: Array) -> int:
    return int(np.count_nonzero(nulls >= observed - 1e-9 * max(abs(observed), 1e-3)))
