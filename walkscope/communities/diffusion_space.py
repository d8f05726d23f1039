"""Points for the nodes of the largest component, whose distances are proportional to diffusion distances at time t."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from walkscope.arrays import Array, Sparse
from walkscope.parallel import spread
from walkscope.progress import Progress, silent
from walkscope.walk.operator import Operator, strengths, walk_operator
from walkscope.walk.rational import quickest_power
from walkscope.walk.spectrum import Spectrum
from walkscope.walk.thin import Forecast

# Shares of the squared diffusion distance: what the stored pairs may miss, and what is not worth clustering.
MOST_MISSED = 0.1
NEGLIGIBLE = 1e-4
PROBES, PROJECTIONS = 8, 128
SERIES_ERROR = 1e-9
# A series is exact only beside its input, so a walk that fades is taken in legs that each lose this much at most.
LEG_FADE, MOST_LEGS = 1e-4, 20


@dataclass(frozen=True, eq=False)
class DiffusionSpace:
    points: Array
    projected: bool
    missed: float

    def widest_axes(self) -> Array:
        """The first three principal components, scaled together to fit ±1."""
        centred = self.points - self.points.mean(axis=0)
        with threadpool_limits(1, user_api="blas"):
            directions = np.linalg.eigh((centred.T @ centred).astype(np.float64))[1][:, :-4:-1]
        axes = np.zeros((len(centred), 3), np.float32)
        axes[:, : directions.shape[1]] = centred @ directions.astype(np.float32)
        return axes / (np.abs(axes).max() or 1)


def diffusion_space(
    adjacency: Sparse, spectrum: Spectrum, t: int, *, lazy: bool, seed: int = 0, progress: Progress = silent
) -> DiffusionSpace:
    """ΨΛᵗ from the stored pairs, or D^-½ Sᵗ R with R random where they miss too much. Lazy: ((1 + λ)/2)^2t for λᵗ."""
    squares, slowest, missed = _mode_weights(spectrum, t, lazy)
    if missed > MOST_MISSED:
        operator = walk_operator(adjacency, spectrum.nodes)
        walk = partial(_walk_noise, operator, _legs(Forecast(operator), t, slowest, lazy))
        seeds = np.random.SeedSequence(seed).spawn(PROJECTIONS)
        probes = np.array(list(spread(walk, seeds[:PROBES])))
        scale = np.abs(probes).max() or 1
        probes = (probes / scale).astype(np.float32)
        total = float(np.square(probes, dtype=np.float64).sum())
        inside = float(np.square(probes @ spectrum.vectors, dtype=np.float64).sum())
        missed = max(0.0, 1 - inside / total) if total else 0.0
        if missed > MOST_MISSED:
            others = ((vector / scale).astype(np.float32) for vector in spread(walk, seeds[PROBES:], progress))
            points = np.column_stack([*probes, *others])
            points /= (operator.roots[operator.rows] / operator.roots.mean())[:, None]
            return DiffusionSpace(normalised(points), True, missed)

    order = np.argsort(squares)
    modes = 1 + np.sort(order[np.cumsum(squares[order]) >= NEGLIGIBLE * squares.sum()])
    points = _right_eigenvectors(adjacency, spectrum, modes) * np.sqrt(squares[modes - 1])
    return DiffusionSpace(normalised(points), False, float(missed))


def projection_products(spectrum: Spectrum, t: int, lazy: bool) -> float:
    """About how many products with S the space can take; none where the stored pairs surely suffice."""
    if _mode_weights(spectrum, t, lazy)[2] <= MOST_MISSED:
        return 0
    steps = 4 * t if lazy else t
    return PROJECTIONS * min(steps, math.sqrt(2 * steps * math.log(4 / SERIES_ERROR)))


def _mode_weights(spectrum: Spectrum, t: int, lazy: bool) -> tuple[Array, float, float]:
    """The stored modes' squared weights, the slowest one's factor per step, and the most that the others can hold."""
    values = np.r_[spectrum.values[1:], spectrum.omitted]
    factors = ((1 + values) / 2) ** 2 if lazy else np.abs(values)
    unseen = len(spectrum.nodes) - len(spectrum.values)
    if not unseen:
        factors[-1] = 0
    slowest = max(factors.max(), 1e-8)
    squares = (factors / slowest) ** (2 * t)
    at_most = unseen * squares[-1]
    return squares[:-1], slowest, at_most / max(squares[:-1].sum() + at_most, 1e-300)


def normalised(points: Array) -> Array:
    if points.shape[1] == 0:
        return np.zeros((len(points), 1), np.float32)
    return np.ascontiguousarray(points / (np.abs(points).max() or 1), dtype=np.float32)


def _right_eigenvectors(adjacency: Sparse, spectrum: Spectrum, modes: Array) -> Array:
    """Ψ = D^-½ V. That magnifies V's errors at very weakly linked nodes, so there ψ = Tψ / λ is used."""
    degrees = strengths(adjacency)[spectrum.nodes]
    right = spectrum.vectors[:, modes] / np.sqrt(degrees / degrees.mean())[:, None]
    weak = np.flatnonzero(degrees < 1e-4 * degrees.mean())
    steady = np.flatnonzero(np.abs(spectrum.values[modes]) > 0.1)
    if len(weak):
        stepped = adjacency[spectrum.nodes[weak]][:, spectrum.nodes] @ right[:, steady] / degrees[weak, None]
        right[np.ix_(weak, steady)] = stepped / spectrum.values[modes[steady]]
    return right


def _legs(forecast: Forecast, t: int, slowest: float, lazy: bool) -> list[Callable[[Array], Array]]:
    """Powers of the walk that together take t steps, or enough that only the slowest modes are left."""
    longest = t if slowest >= 1 else max(1, int(math.log(LEG_FADE) / math.log(slowest)))
    steps = [min(longest, t - done) for done in range(0, t, longest)[:MOST_LEGS]]
    powers = {each: quickest_power(forecast, each, SERIES_ERROR, lazy=lazy) for each in set(steps)}
    return [powers[each] for each in steps]


def _walk_noise(operator: Operator, legs: list[Callable[[Array], Array]], seed: np.random.SeedSequence) -> Array:
    """What the walk leaves of a random vector beside the stationary mode, in node order."""
    stationary = operator.roots[operator.rows] / np.linalg.norm(operator.roots)
    vector = np.random.default_rng(seed).standard_normal(operator.size)[operator.rows]
    vector -= (stationary @ vector) * stationary
    for leg in legs:
        vector = leg(vector)
        vector -= (stationary @ vector) * stationary
    return vector
