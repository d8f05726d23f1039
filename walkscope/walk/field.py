"""p(·, t | start): where a random walker is after t steps (Song et al.), to an L1 error under 1e-4 at every t.

The field advances in stages by Chebyshev series: in S, or in an inverse where that is forecast to be less work. Once
the stationary field and the stored eigenpairs are seen to explain it, they give all later times: the walk never
enlarges an L1 difference.
"""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, diags_array

from walkscope.arrays import Array, Sparse
from walkscope.network import by_falling_size
from walkscope.settings import settings
from walkscope.walk.model import Start, WalkModel, relaxations_to_mix, start_field, start_nodes
from walkscope.walk.operator import Operator, parity_classes, strengths, walk_operator
from walkscope.walk.rational import WIDEST_RATIO, favours_rational, rational_powers
from walkscope.walk.series import power_coefficients, sum_series
from walkscope.walk.spectrum import SlowModes, Spectrum, compute_spectrum
from walkscope.walk.thin import Forecast

# Leaps are long and few, so each may err more.
STAGE_ERROR, LEAP_ERROR = 1e-8, 3e-7
HANDOVER_ERROR = 2e-5
# Eigenpairs that just fail to explain the field are tried again at twice the time, up to this multiple of the first.
LAST_RETRY = 4
FIRST_STAGE, STAGE_GROWTH = 64, 16
STAGE_VALUES = 2**23
# With no spectrum to say when the walk has mixed, it is forecast to go on for this long, or for one more stage.
UNMIXED_STEPS = 16_384
MODE_FRAMES = 16
FLICKERS_BELOW = -0.8


def log_times(last: float, count: int, *, even: bool = False) -> Array:
    """0 and then rising whole times up to `last`, `count` at most, as near to evenly spaced in log t as they can be."""
    unit = 2 if even else 1
    end = max(1, math.ceil(last / unit))
    times = [0, 1]
    while times[-1] < end and len(times) < count:
        ratio = (end / times[-1]) ** (1 / (count - len(times)))
        times.append(max(times[-1] + 1, round(times[-1] * ratio)))
    return unit * np.array(times, dtype=np.int64)


def mixing_steps(relaxation_time: float, n_nodes: int) -> float:
    """Steps after which a walk from any node looks stationary."""
    return min(max(10, relaxation_time * relaxations_to_mix(n_nodes)), settings().max_walk_steps - 2)


class Spread(WalkModel):
    """Steps on a network whose edges run both ways."""

    def __init__(self, adjacency: Sparse) -> None:
        self.n_nodes = adjacency.shape[0]
        # A loop lets an isolated node keep its walkers with no special case.
        self._adjacency = csr_array(adjacency + diags_array((strengths(adjacency) == 0).astype(np.float64)))
        self._strengths = strengths(self._adjacency)
        self._even, self._odd = parity_classes(self._adjacency)
        self._pieces = by_falling_size(np.minimum(self._even, self._odd))
        self._shares = self._strengths / np.bincount(self._even, self._strengths)[self._even]
        self._parts: list[Part] = []

    def limits(self, start: Start) -> Array:
        return self._limits(start_field(start, self.n_nodes))

    def _limits(self, initial: Array) -> Array:
        masses = np.bincount(self._even, initial, minlength=self._odd.max() + 1)
        return masses[[self._even, self._odd]] * self._shares

    def evolve(self, initial: Array, times: Array) -> Iterator[Array]:
        limits = self._limits(initial)
        streams = [
            (part.nodes, part.evolve(initial[part.nodes], limits[:, part.nodes], times))
            for part in self._parts
            if initial[part.nodes].any()
        ]
        for _ in times:
            field = np.zeros(self.n_nodes)
            for nodes, stream in streams:
                field[nodes if len(nodes) < self.n_nodes else slice(None)] = next(stream)
            yield np.maximum(field, 0, out=field)


class Walk(Spread):
    """The walk on a network. Each walker stays in its own piece. A stored spectrum only makes late times quicker."""

    def __init__(self, adjacency: Sparse, spectrum: Spectrum | None = None) -> None:
        super().__init__(adjacency)
        self._spectrum = spectrum
        self._parts = [
            Part(self._adjacency, np.flatnonzero(self._pieces == 0), spectrum),
            Part(self._adjacency, np.flatnonzero(self._pieces > 0)),
        ]

    @property
    def mean_times(self) -> Array:
        return np.full(self.n_nodes, np.inf)

    def frame_times(self, start: Start, count: int = 60) -> Array:
        """Times for an animation, until the largest piece with a start has mixed. Even, if odd ones would flicker."""
        nodes = start_nodes(start, self.n_nodes)
        piece = self._pieces[nodes].min()
        members = np.flatnonzero(self._pieces == piece)
        if len(members) == 1:
            return log_times(1, count)
        spectrum = self._spectrum
        if piece > 0 or spectrum is None:
            spectrum = compute_spectrum(self._adjacency[members][:, members], 1)
        flickers = spectrum.lambda_min < FLICKERS_BELOW or (self._even[nodes] != self._odd[nodes]).any()
        # A nearly bipartite piece can take longer than τ to forget the side on which a walker started.
        parity_time = 1 / (1 + spectrum.lambda_min) if spectrum.lambda_min > -1 else 0
        last = mixing_steps(max(spectrum.relaxation_time, parity_time), len(members))
        return log_times(last, count, even=bool(flickers))


class Part:
    """Nodes that advance together. Fields are in the order of `nodes`, which rise."""

    def __init__(self, adjacency: Sparse, nodes: Array, spectrum: SlowModes | None = None) -> None:
        self.nodes, self._adjacency, self._spectrum = nodes, adjacency, spectrum
        self._handover = math.inf
        if spectrum is not None:
            self._handover = max(FIRST_STAGE, spectrum.steps_until_omitted(HANDOVER_ERROR / 64))

    @cached_property
    def operator(self) -> Operator:
        return walk_operator(self._adjacency, self.nodes)

    @cached_property
    def _forecast(self) -> Forecast:
        return Forecast(self.operator)

    @cached_property
    def _roots(self) -> Array:
        return self.operator.roots[self.operator.rows]

    def evolve(self, field: Array, limits: Array, times: Array) -> Iterator[Array]:
        """The field at each of the rising times, given the fields that even and odd times approach."""
        now = 0
        while len(times):
            deviation = field - limits[now % 2]
            if np.abs(deviation).sum() < HANDOVER_ERROR and now > 0:
                yield from (limits[t % 2] for t in times)
                return
            if self._spectrum is not None and now >= self._handover:
                amplitudes = (deviation / self._roots).astype(np.float32) @ self._spectrum.vectors
                if np.abs(deviation - self._roots * (self._spectrum.vectors @ amplitudes)).sum() < HANDOVER_ERROR:
                    yield from self._from_modes(self._spectrum, amplitudes, limits, now, times)
                    return

            end = self._stage_end(now, times, now + WIDEST_RATIO * max(1, int(times[0]) - now))
            if not (leaps := self._favours_leap(now, end)):
                end = self._stage_end(now, times, max(FIRST_STAGE, STAGE_GROWTH * now))
            due, times = times[times <= end], times[times > end]
            steps = due if len(due) and due[-1] == end else np.r_[due, end]
            stage = self._leap(deviation, limits, now, steps) if leaps else self._advance(field, steps - now)
            for place, field in enumerate(stage):
                if place < len(due):
                    yield field
            now = end

    def _stage_end(self, now: int, times: Array, latest: int) -> int:
        most_frames = max(8, STAGE_VALUES // len(self.nodes))
        end = min(latest, int(times[:most_frames][-1]))
        if now < LAST_RETRY * self._handover:
            return int(min(end, self._handover if now < self._handover else 2 * now))
        return end

    def _favours_leap(self, now: int, end: int) -> bool:
        if not now < self._handover < math.inf:
            end = min(end, max(UNMIXED_STEPS, STAGE_GROWTH * now))
        return favours_rational(self._forecast, end - now, STAGE_ERROR)

    def _magnification(self, vector: Array) -> float:
        """By Cauchy-Schwarz, an error ε in the polynomial is at most ε ‖p/√d‖ ‖√d‖ in L1."""
        return max(1.0, float(np.linalg.norm(vector) * np.linalg.norm(self._roots)))

    def _advance(self, field: Array, steps: Array) -> Iterator[Array]:
        vector = (field / self._roots)[self.operator.places]
        error = STAGE_ERROR / self._magnification(vector)
        for result in sum_series(self.operator, vector, [power_coefficients(int(t), error) for t in steps]):
            yield result[self.operator.rows] * self._roots

    def _leap(self, deviation: Array, limits: Array, now: int, times: Array) -> Iterator[Array]:
        """Only the deviation from the limits is solved for, since rounding would not keep the walk's mass."""
        factoriser = self._forecast.factoriser
        vector = (deviation / self._roots)[factoriser.operator.places]
        results = rational_powers(factoriser, vector, times - now, LEAP_ERROR / self._magnification(vector))
        reachable = _reachable(limits)
        for t, result in zip(times, results, strict=True):
            yield (limits[t % 2] + result[factoriser.operator.rows] * self._roots) * reachable[t % 2]

    def _from_modes(
        self, spectrum: SlowModes, amplitudes: Array, limits: Array, now: int, times: Array
    ) -> Iterator[Array]:
        negligible = STAGE_ERROR / np.linalg.norm(self._roots)
        reachable = _reachable(limits)
        for first in range(0, len(times), MODE_FRAMES):
            batch = times[first : first + MODE_FRAMES]
            weights = amplitudes * spectrum.values ** (batch[:, None] - now)
            # The limits hold the modes that never fade.
            weights[(np.abs(weights) < negligible) | (np.abs(spectrum.values) == 1)] = 0
            alive = np.flatnonzero(weights.any(axis=0)).max(initial=0) + 1
            deviations = weights[:, :alive].astype(np.float32) @ spectrum.vectors[:, :alive].T
            for t, deviation in zip(batch, deviations, strict=True):
                yield (limits[t % 2] + deviation * self._roots) * reachable[t % 2]


def _reachable(limits: Array) -> Array:
    """Where walkers can be at even and at odd times. Those who all drain away have no limit to go by."""
    return (limits > 0) | ~limits.any()
