"""A walk in real time: a crawling cell, or a diffusing molecule."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from walkscope.arrays import Array
from walkscope.progress import Progress, portion, silent
from walkscope.walk.decay import Decay
from walkscope.walk.medium import Medium, slowest_modes
from walkscope.walk.model import (
    MEAN_TIMES_SHOWN,
    Nodes,
    Start,
    WalkModel,
    checked_outlets,
    log_durations,
    relaxations_to_mix,
    start_field,
    start_nodes,
)
from walkscope.walk.solver import Factors, Laplacian

FIRST_FRAME_HOPS = 0.25


@dataclass(frozen=True, eq=False)
class Prepared:
    """What takes a timed walk long to find, for a speed or a diffusivity of 1."""

    relaxation_time: float | None
    """Of the largest component, for a walk without outlets."""
    mean_times: Array | None
    """For a walk with outlets."""
    factors: list[Factors]


class TimedWalk(WalkModel):
    """The field has an L1 error under 1e-4 at every t. Time is that of a speed or a diffusivity of 1; see `at_rate`."""

    in_steps = False

    def __init__(self, medium: Medium, outlets: Nodes = None, prepared: Prepared | None = None) -> None:
        self.n_nodes, self.medium, self._rate = len(medium.capacities), medium, 1.0
        self.outlets = None if outlets is None else checked_outlets(outlets, self.n_nodes)
        leaving = np.zeros(self.n_nodes, dtype=bool)
        leaving[[] if self.outlets is None else self.outlets] = True
        self._free, self._drained = np.flatnonzero(~leaving), np.isin(medium.pieces, medium.pieces[leaving])
        self._leaks = medium.conductances @ leaving.astype(np.float64)
        factors: Sequence[Factors] = prepared.factors if prepared else ()
        self._decay = Decay(medium.among(self._free), self._leaks[self._free], medium.hop_time, factors)
        self._relaxation_times = {0: prepared.relaxation_time} if prepared and prepared.relaxation_time else {}
        if prepared and prepared.mean_times is not None:
            self._unit_mean_times = prepared.mean_times

    def at_rate(self, rate: float) -> Self:
        """The same walk at this speed or diffusivity. The two share their factors."""
        faster = copy(self)
        faster._rate = rate
        return faster

    def prepare(self, progress: Progress = silent) -> Prepared:
        if self.outlets is None:
            tau = slowest_modes(self.medium, 1, progress=portion(progress, 0, 0.4)).relaxation_time
            last = tau * relaxations_to_mix(self.n_nodes)
            return Prepared(tau, None, self._decay.factors_until(last, portion(progress, 0.4, 1)))
        last = max(MEAN_TIMES_SHOWN * self._unit_mean_times[self._drained].max(), self.medium.hop_time)
        return Prepared(None, self._unit_mean_times, self._decay.factors_until(last, progress))

    @property
    def hop_time(self) -> float:
        return self.medium.hop_time / self._rate

    def relaxation_time(self, piece: int = 0) -> float:
        """τ = 1/μ₁, by default of the largest piece."""
        if piece not in self._relaxation_times:
            self._relaxation_times[piece] = slowest_modes(self.medium, 1, piece=piece).relaxation_time
        return self._relaxation_times[piece] / self._rate

    @property
    def mean_times(self) -> Array:
        return self._unit_mean_times / self._rate

    @cached_property
    def _unit_mean_times(self) -> Array:
        """L h = m, with h = 0 at the outlets."""
        times = np.where(self._drained, 0, np.inf)
        if len(nodes := self._free[self._drained[self._free]]):
            part = self.medium.among(nodes)
            times[nodes] = Laplacian(part.conductances).solver(self._leaks[nodes])(part.capacities)
        return times

    def limits(self, start: Start) -> Array:
        return np.tile(self._limit(start_field(start, self.n_nodes)), (2, 1))

    def _limit(self, initial: Array) -> Array:
        limit = np.zeros(self.n_nodes)
        limit[self._free] = self._decay.limit(initial[self._free])
        return limit

    def evolve(self, initial: Array, times: Array) -> Iterator[Array]:
        limit = self._limit(initial)
        free = slice(None) if self.outlets is None else self._free
        with np.errstate(over="ignore"):
            unit_times = np.minimum(times * self._rate, 1e200)
        for deviation in self._decay(initial[free], unit_times):
            field = limit.copy()
            field[free] += deviation
            np.maximum(field, 0, out=field)
            yield field if self.outlets is not None else np.divide(field, field.sum(), out=field)

    def fade(self, deviation: Array, t: float) -> Array:
        """What is left at time t of a difference between two fields, on a network without outlets."""
        return next(self._decay(deviation, np.array([t * self._rate])))

    def frame_times(self, start: Start, count: int = 60) -> Array:
        pieces, first = self.medium.pieces, FIRST_FRAME_HOPS * self.hop_time
        started = pieces[start_nodes(start, self.n_nodes)]
        if self.outlets is None:
            size = int(np.count_nonzero(pieces == started.min()))
            last = self.relaxation_time(int(started.min())) * relaxations_to_mix(size) if size > 1 else first
        else:
            self.check_arrivals(start)
            last = MEAN_TIMES_SHOWN * self.mean_times[np.isin(pieces, started) & self._drained].max() or first
        return log_durations(first, last, count)
