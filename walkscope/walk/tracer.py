"""A tracer carried by a flow. It leaves a node along each outflow in proportion to Q, and takes πr²ℓ/Q to cross.

Flow has no cycles, so in order of falling pressure every system here is triangular. Transit times treat the tracer as
plugs. The field gives each node the right mean waiting time, which is a tracer that mixes within every segment: its
mean times are the same, and their spread is wider.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import spsolve_triangular

from walkscope.arrays import Array, Sparse
from walkscope.errors import InputError
from walkscope.walk.flow import Flow
from walkscope.walk.model import Nodes, Start, WalkModel, checked_nodes, log_durations, start_field
from walkscope.walk.sweeps import rational_step

STEP_ERROR, PADE_DEGREE = 1e-7, 6
PARTICLES = 20_000
# The animation ends when all but this share has left.
LAST_SHARE = 0.01


@dataclass(frozen=True, eq=False)
class Transit:
    """The time from entering the network to leaving it."""

    mean: float
    sd: float
    """Exact, as the mean is."""
    samples: Array
    """The times of simulated particles, rising."""


class Tracer(WalkModel):
    """A field counts the tracer in a segment at the node that it last passed. A start of None is the inflow."""

    in_steps = False

    def __init__(self, ends: Array, flow: Flow) -> None:
        self.n_nodes, self.flow = len(flow.pressures), flow
        self.outlets = np.flatnonzero(flow.inflows < 0)
        self._order = np.argsort(-flow.pressures, kind="stable")
        self._place = np.argsort(self._order)
        perfused = np.flatnonzero(flow.flows)
        pairs = np.sort(self._place[ends[perfused]], axis=1)
        by_source = np.argsort(pairs[:, 0], kind="stable")
        (self._from, self._to), perfused = pairs[by_source].T, perfused[by_source]
        carried, volumes = np.abs(flow.flows[perfused]), flow.volumes[perfused]
        through = np.bincount(self._from, carried, self.n_nodes) + np.maximum(-flow.inflows, 0)[self._order]
        self._shares, self._crossings = carried / through[self._from], volumes / carried
        self._is_still = (through == 0) & (np.bincount(self._to, minlength=self.n_nodes) == 0)

        held = np.bincount(self._from, volumes, self.n_nodes)
        self._holds = (held > 0) | self._is_still
        self._rates = np.divide(through, held, out=np.zeros(self.n_nodes), where=held > 0)
        self._arrivals = self._matrix(self._shares * self._rates[self._from] * self._holds[self._to]).T.tocsr()

    @property
    def inflow(self) -> dict[int, float]:
        """The start of a tracer that enters with the flow."""
        if not self.flow.total:
            raise InputError("Nothing flows: the blocked segments cut every path from an inlet to an outlet.")
        return {int(node): float(self.flow.inflows[node]) for node in np.flatnonzero(self.flow.inflows > 0)}

    @property
    def relaxation_time(self) -> float:
        """The generator is triangular, so its slowest rate is that of one node."""
        return float(1 / self._rates[self._rates > 0].min(initial=math.inf))

    def frames(self, start: Start, times: ArrayLike) -> Iterator[Array]:
        return super().frames(self.inflow if start is None else start, times)

    def limits(self, start: Start) -> Array:
        return np.tile((self._initial(start) * self._is_still)[self._place], (2, 1))

    @cached_property
    def mean_times(self) -> Array:
        """Until the tracer leaves the network; inf at a node without flow."""
        return np.where(self._is_still, np.inf, self._means)[self._place]

    def mean_times_to(self, outlets: Nodes) -> Array:
        """For the tracer that does pass one of these nodes; inf where none does."""
        arrived = np.zeros(self.n_nodes)
        arrived[self._place[checked_nodes(outlets, self.n_nodes, "outlet")]] = 1
        shares = self._shares * (1 - arrived[self._from])
        chances = self._upstream(shares, arrived)
        timed = self._upstream(shares, self._at_sources(shares * self._crossings * chances[self._to]))
        return np.divide(timed, chances, out=np.full(self.n_nodes, np.inf), where=chances > 0)[self._place]

    def transit(self, start: Start = None, *, seed: int = 0) -> Transit:
        initial = self._moving(start)
        later = self._means[self._to]
        squares = self._upstream(
            self._shares, self._at_sources(self._shares * self._crossings * (self._crossings + 2 * later))
        )
        mean = float(initial @ self._means)
        return Transit(mean, math.sqrt(max(0, initial @ squares - mean**2)), np.sort(self._particles(initial, seed)))

    def check_arrivals(self, start: Start) -> None:
        if not self._moving(start)[self._holds].any():
            raise InputError("The tracer starts at an outlet, so it leaves at once. Choose another start.")

    def frame_times(self, start: Start, count: int = 60) -> Array:
        self.check_arrivals(start)
        initial = self._moving(start) * self._holds
        times = self._particles(initial / initial.sum(), 0, 1_000)
        times = times[times > 0] if times.any() else 1 / self._rates[initial > 0]
        return log_durations(np.quantile(times, 0.05) / 50, 3 * np.quantile(times, 1 - LAST_SHARE), count)

    def evolve(self, initial: Array, times: Array) -> Iterator[Array]:
        """By Padé steps, each checked against two of half its length. The walk never enlarges an L1 difference."""
        field, now, step = initial[self._order] * self._holds, 0.0, math.inf
        for t in times.tolist():
            while now < t and np.abs(field[~self._is_still]).sum() > STEP_ERROR / 100:
                length = min(step, t - now)
                halves = self._step(self._step(field, length / 2), length / 2)
                error = np.abs(halves - self._step(field, length)).sum()
                if error > STEP_ERROR:
                    step = length / 3
                else:
                    field, now = halves, t if length == t - now else now + length
                    step = max(step, 2 * length) if error < STEP_ERROR / 100 else step
            yield np.maximum(field, 0)[self._place]

    def _step(self, field: Array, length: float) -> Array:
        poles, residues = _pade_fractions()
        matrix = self._arrivals
        stepped = rational_step(
            matrix.indptr, matrix.indices, length * matrix.data, length * self._rates, poles, residues, field
        )
        return np.where(self._is_still, field, stepped)

    def _initial(self, start: Start) -> Array:
        return start_field(self.inflow if start is None else start, self.n_nodes)[self._order]

    def _moving(self, start: Start) -> Array:
        if not (initial := self._initial(start) * ~self._is_still).any():
            raise InputError("Nothing flows past this start, so a tracer stays there. Choose a node with flow.")
        return initial / initial.sum()

    @cached_property
    def _means(self) -> Array:
        return self._upstream(self._shares, self._at_sources(self._shares * self._crossings))

    def _matrix(self, values: Array) -> Sparse:
        return csr_array((values, (self._from, self._to)), shape=(self.n_nodes, self.n_nodes))

    def _at_sources(self, values: Array) -> Array:
        return np.bincount(self._from, values, self.n_nodes)

    def _upstream(self, shares: Array, own: Array) -> Array:
        """x = own + Σ share · x downstream."""
        return spsolve_triangular((eye_array(self.n_nodes) - self._matrix(shares)).tocsr(), own, lower=False)

    def _particles(self, initial: Array, seed: int, count: int = PARTICLES) -> Array:
        random = np.random.default_rng(seed)
        firsts, cumulative = np.searchsorted(self._from, np.arange(self.n_nodes + 1)), np.r_[0, np.cumsum(self._shares)]
        moving, nodes, times = np.arange(count), random.choice(self.n_nodes, count, p=initial), np.zeros(count)
        while len(moving):
            taken = np.searchsorted(cumulative, cumulative[firsts[nodes]] + random.random(len(nodes)), "right") - 1
            goes_on = taken < firsts[nodes + 1]
            moving, taken = moving[goes_on], taken[goes_on]
            times[moving] += self._crossings[taken]
            nodes = self._to[taken]
        return times


@cache
def _pade_fractions() -> tuple[Array, Array]:
    """eᶻ ≈ Re Σ residue / (pole − z), by the Padé approximant that falls to 0 for a very fast node."""

    def polynomial(degree: int, sign: int) -> np.polynomial.Polynomial:
        terms = [sign**j * math.comb(degree, j) / math.perm(2 * PADE_DEGREE - 1, j) for j in range(degree + 1)]
        return np.polynomial.Polynomial(terms)

    above, below = polynomial(PADE_DEGREE - 1, 1), polynomial(PADE_DEGREE, -1)
    poles = below.roots()[below.roots().imag > 0]
    return poles, -2 * above(poles) / below.deriv()(poles)
