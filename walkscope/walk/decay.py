"""exp(−tH) v for a stiff H, by Lanczos on (I + γH)⁻¹ (shift-and-invert).

A polynomial in H needs about √(μ_max t) terms, and one short segment makes μ_max huge. This needs a few dozen solves
whatever μ_max is. One γ serves times within a factor of some hundreds, so time is divided into rungs, each with its
own factors, and the field climbs through them.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.linalg import eigh_tridiagonal

from walkscope.arrays import Array
from walkscope.errors import ConvergenceError
from walkscope.progress import Progress, portion, silent
from walkscope.walk.medium import Medium
from walkscope.walk.solver import Factors, Laplacian, Solve

# Rung 0 ends after so many hops, each rung is so many times longer than the last, and γ is this share of its end.
FIRST_RUNG_HOPS, RUNG_RATIO, SHIFT_SHARE = 400, 600, 1 / 60
FEWEST_SOLVES, MOST_SOLVES, FRAME_BATCH, MOST_KEPT = 8, 200, 16, 6
# A large network's solves are bound by memory, so its factors are float32, and it stops at a larger error.
LARGE_EDGES, ERROR, ERROR_IF_LARGE = 20_000, 1e-8, 3e-5


class Decay:
    """Of a medium whose nodes may also leak, through these conductances. `known` has the factors of rung 0 onwards."""

    def __init__(self, medium: Medium, leaks: Array, hop_time: float, known: Sequence[Factors] = ()) -> None:
        self._capacities, self._leaks, self._roots = medium.capacities, leaks, np.sqrt(medium.capacities)
        self._pieces = medium.pieces
        is_closed = np.bincount(self._pieces, leaks) == 0
        self._shares = medium.capacities * (is_closed / np.bincount(self._pieces, medium.capacities))[self._pieces]
        self._laplacian = Laplacian(medium.conductances)
        self._first_end = FIRST_RUNG_HOPS * hop_time
        self._is_large = medium.conductances.nnz > 2 * LARGE_EDGES
        self._error, self._check_every = (ERROR_IF_LARGE, 2) if self._is_large else (ERROR, 5)
        self._solvers: dict[int, Solve] = dict(enumerate(known))

    def factors_until(self, last: float, progress: Progress = silent) -> list[Factors]:
        """Those worth storing for times up to `last`: none for a small network, which factorises at once."""
        count = max(0, self._rung_of(last)) + 1 if self._is_large else 0
        solvers = [self._solver(rung, portion(progress, rung / count, (rung + 1) / count)) for rung in range(count)]
        return [solver for solver in solvers if isinstance(solver, Factors)]

    def limit(self, field: Array) -> Array:
        """Each piece that does not leak keeps its walkers, in proportion to the capacities."""
        return np.bincount(self._pieces, field)[self._pieces] * self._shares

    def __call__(self, field: Array, times: Array) -> Iterator[Array]:
        """What is left at each rising time of a field's difference from its `limit`."""
        now, deviation = 0.0, field - self.limit(field)
        while len(times):
            if times[0] == now or np.abs(deviation).sum() < self._error / 10:
                yield deviation * (times[0] == now)
                times = times[1:]
                continue
            rung = min(self._rung_of(times[0]), self._rung_of(now) + 1 if now else 0)
            # Rung 0 reaches further down than the others, whose start has been smoothed by the rung before.
            rung = 0 if rung < 0 and times[0] > self._first_end / RUNG_RATIO / 20 else rung
            end = min(self._end_of(rung), times[-1])
            due, times = times[times <= end], times[times > end]
            stage = self._stage(deviation, np.r_[due, end] - now, rung)
            for _ in due:
                yield next(stage)
            deviation, now = next(stage), end
            deviation = deviation - self.limit(deviation)  # rounding along the limit would never fade

    def _rung_of(self, t: float) -> int:
        return math.ceil(math.log(t / self._first_end) / math.log(RUNG_RATIO) - 1e-12)

    def _end_of(self, rung: int) -> float:
        return self._first_end * float(RUNG_RATIO) ** rung * (1 + 1e-12 * math.log(RUNG_RATIO))

    def _solver(self, rung: int, progress: Progress = silent) -> Solve:
        if (solver := self._solvers.get(rung)) is None:
            ground = self._leaks + self._capacities / (SHIFT_SHARE * self._end_of(rung))
            solver = self._laplacian.solver(ground, single=self._is_large, progress=progress)
            if len(self._solvers) < MOST_KEPT:
                self._solvers[rung] = solver
        return solver

    def _stage(self, deviation: Array, times: Array, rung: int) -> Iterator[Array]:
        """The basis is kept as fields, so that its L1 norms bound what a change in the weights does to the result."""
        solve, shift = self._solver(rung), SHIFT_SHARE * self._end_of(rung)
        inverse_capacities, scale = 1 / self._capacities, self._capacities / shift
        length = float(np.linalg.norm(deviation / self._roots))
        basis = np.empty((MOST_SOLVES + 1, len(deviation)))  # only the rows that are used take memory
        basis[0] = deviation / length
        diagonal, beside, sizes, earlier = [], [0.0], [], np.zeros((len(times), 0))
        for count in range(1, MOST_SOLVES + 1):
            current = basis[count - 1]
            sizes.append(np.abs(current).sum())
            solved = solve(current)
            diagonal.append(current @ solved / shift)
            product = np.multiply(solved, scale, out=basis[count])
            product -= np.dot([beside[-1], diagonal[-1]][-count:], basis[max(0, count - 2) : count])
            beside.append(math.sqrt(product @ (product * inverse_capacities)))

            is_exhausted = beside[-1] < 1e-13 * max(diagonal)
            if is_exhausted or count % self._check_every == 0:
                values, vectors = eigh_tridiagonal(diagonal, beside[1:-1])
                rates = np.maximum(1 / np.maximum(values, 1e-200) - 1, 0) / shift
                weights = length * (np.exp(-np.outer(times, rates)) * vectors[0]) @ vectors.T
                change, earlier = np.abs(weights - np.pad(earlier, ((0, 0), (0, count - earlier.shape[1])))), weights
                if is_exhausted or (count > FEWEST_SOLVES and (change @ sizes).max() < self._error):
                    for first in range(0, len(times), FRAME_BATCH):
                        yield from weights[first : first + FRAME_BATCH] @ basis[:count]
                    return
            product /= beside[-1]
        raise ConvergenceError("The walk did not converge: the segments' sizes span too many orders of magnitude.")
