"""Chebyshev-filtered subspace iteration.

Each round filters a block of vectors, somewhat wider than the number wanted, and rotates it by Rayleigh-Ritz. A block
finds every copy of a repeated eigenvalue, which a single Krylov sequence does not.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from walkscope.arrays import Array
from walkscope.errors import ConvergenceError
from walkscope.progress import Progress, portion
from walkscope.walk.basis import Basis, Ritz, Stage
from walkscope.walk.filters import Filter, InverseFilter, PolynomialFilter
from walkscope.walk.kernels import LANES
from walkscope.walk.operator import Operator
from walkscope.walk.thin import Factoriser

MOST_ROUNDS = 40
MOST_DEGREE = 4_000
HOPELESS_DEGREE = 50_000
LARGEST_RESIDUAL = 5e-6
# Residuals that float32 and float64 vectors can be relied on to reach.
SINGLE_FLOOR, DOUBLE_FLOOR = 2e-6, 1e-13
# Logarithms of how far one vector may outgrow another before the lesser loses digits that it needs.
SPREAD_WHEN_ROUGH, SPREAD_WHEN_EXACT, SPREAD_OF_OUTLIERS = math.log(1e5), math.log(1e7), math.log(1e5)
# Filters aim this far below the tolerance, since another round would cost more than a few more degrees.
OVERSHOOT = 6
# The share of the progress still to be made that a round stands for, and the filter's part in a round.
ROUND_SHARE, FILTER_SHARE = 0.45, 0.7


def plain_degree(cutoff: float) -> float:
    """About the degree that polynomials need in all, on a mesh."""
    return 15 / math.sqrt(1 - cutoff + 1e-16)


def not_converged(reason: str) -> ConvergenceError:
    return ConvergenceError(
        f"The eigenpairs did not converge: {reason}. This happens when many parts of a network hang together by very "
        "weak edges. Turn the weights off, or remove the weakest edges."
    )


class Iteration(ABC):
    """What is known of the block's vectors, and the choice of the next filter that follows from it."""

    relative_error = 1e-5
    """Of each 1 − |λ|."""

    def __init__(self, basis: Basis, wanted: int, known: int, survey: Array) -> None:
        """`survey` guesses the falling magnitudes after the known ones, down to the first cutoff."""
        self._basis, self._wanted, self._known = basis, wanted, known
        unknown = basis.width - known
        self._values = self._magnitudes = np.r_[np.ones(known), survey[:unknown]]
        self._residuals = np.r_[np.zeros(known), np.ones(unknown)]
        self._cutoff = float(survey[-1])

    def run(self, progress: Progress) -> Ritz:
        best, stalls, reached = math.inf, 0, 0.0
        separation = self._least - self._magnitudes[-1]
        for number in range(MOST_ROUNDS):
            this_round = portion(progress, 1 - (1 - ROUND_SHARE) ** number, 1 - (1 - ROUND_SHARE) ** (number + 1))
            if 1 - self._cutoff < DOUBLE_FLOOR:
                raise not_converged("the slowest modes cannot be told apart")
            if stalls >= 2 or self._needs_double():
                self._basis.make_precise()
            self._filter(number, portion(this_round, 0, FILTER_SHARE))
            if stalls >= 2:
                self._basis.choose_ends(np.copysign(self._magnitudes, self._values))
            ritz = self._basis.rayleigh_ritz(self._wanted, portion(this_round, FILTER_SHARE, 1))
            self._values, self._magnitudes, self._residuals = ritz.values, ritz.magnitudes, ritz.residuals
            # The block's last vectors lag behind and would put the cutoff too low, above all in the first round.
            reached = max(reached, self._magnitudes[self._ranked[(self._wanted + 4 * self._basis.width) // 5]])
            self._cutoff = min(max(reached, self._least - separation if number == 0 else 0), self._least)

            shortfall = float(self._excess[self._ranked[: self._wanted]].max())
            if shortfall <= 1 and not self._needs_double():
                return ritz
            stalls = stalls + 1 if shortfall > best / 2 else 0
            best = min(best, shortfall)
        raise not_converged(f"the worst residual is still {shortfall:.2g} times its tolerance")

    @abstractmethod
    def _filters(self, number: int) -> list[tuple[Filter, float]]:
        """This round's filters, each with the greatest degree that is of use."""

    @property
    def _ranked(self) -> Array:
        return np.argsort(-self._magnitudes, kind="stable")

    @property
    def _least(self) -> float:
        """The least magnitude that is wanted."""
        return float(self._magnitudes[self._ranked[self._wanted - 1]])

    @property
    def _slowest_gap(self) -> float:
        return float(1 - self._magnitudes[self._ranked[self._known]])

    @property
    def _excess(self) -> Array:
        """Residuals r over those at which λ's error, r² / separation, is under 3e-8 and the relative error."""
        gaps = np.maximum(1 - self._magnitudes, self._slowest_gap)
        separations = np.maximum(self._magnitudes - self._cutoff, gaps / 100)
        tolerances = np.sqrt(separations * np.minimum(3e-8, self.relative_error * gaps))
        floor = DOUBLE_FLOOR if self._basis.precise else SINGLE_FLOOR
        return self._residuals / np.clip(tolerances, floor, LARGEST_RESIDUAL)

    def _needs_double(self) -> bool:
        """Whether float32's residuals could cost τ more than a part in 10⁴."""
        return not self._basis.precise and 1e-4 * self._slowest_gap * (1 - self._cutoff) < SINGLE_FLOOR**2

    def _filter(self, number: int, progress: Progress) -> None:
        """Filter until the wanted vectors should converge, or until one that has not would swamp the others."""
        excess, wanted = self._excess, self._ranked[: self._wanted]
        pending = excess > 1
        needed = np.log(OVERSHOOT * np.maximum(excess[wanted], 1))
        # The better a vector is, the less of it the others hold, and the more it may grow.
        errors = np.clip(self._residuals / np.maximum(self._magnitudes - self._cutoff, 1e-16), 1e-4, 1)
        room = np.array([SPREAD_WHEN_ROUGH - np.log(errors), np.full(len(errors), SPREAD_WHEN_EXACT)])
        stages = []
        for growth, most in self._filters(number):
            rates = growth.rates(self._magnitudes)
            leads = np.maximum(rates - growth.rates(np.array([[self._cutoff], [self._least]])), 1e-9)
            useful = np.full(len(rates), np.inf)
            useful[wanted] = needed / np.maximum(rates[wanted], 1e-9)
            degree = max(1, math.ceil(min(most, useful[wanted].max(), (room / leads)[:, pending].min(initial=most))))
            room -= degree * leads
            # The first panels converge soonest. Until a round has sorted the vectors, though, all are alike.
            enough = np.ceil(useful.reshape(-1, LANES).max(axis=1)) if number else np.full(len(rates) // LANES, np.inf)
            safe_steps = np.maximum(SPREAD_OF_OUTLIERS // np.maximum(rates, 1e-9), 1)
            stages.append(Stage(growth, np.minimum(enough, degree), safe_steps))
        outliers = self._ranked[(~pending & (room < 0).any(axis=0))[self._ranked]]
        self._basis.filter(stages, pending, outliers, progress)


class Crowded(Exception):
    """The wanted eigenvalues lie so close to ±1 that factors are less work than polynomials."""


class ByPolynomials(Iteration):
    """Both ends of the spectrum at once. Raises `Crowded` as soon as `is_crowded` says so of the cutoff."""

    def __init__(
        self,
        operator: Operator,
        is_crowded: Callable[[float], bool],
        basis: Basis,
        wanted: int,
        known: int,
        survey: Array,
    ) -> None:
        super().__init__(basis, wanted, known, survey)
        self._operator, self._is_crowded = operator, is_crowded

    def _filters(self, number: int) -> list[tuple[Filter, float]]:
        least, cutoff = self._least, self._cutoff
        if self._is_crowded(cutoff):
            raise Crowded
        if plain_degree(cutoff) > HOPELESS_DEGREE:
            raise not_converged("the slowest modes lie too close together")

        most = min(MOST_DEGREE, max(200 * 1.5**number, plain_degree(cutoff)))
        # When a repeated eigenvalue fills the rest of the block, the cutoff has to go below it.
        lowered = max(min(cutoff, least / math.cosh(3 / most)), 1e-6)
        filters: list[tuple[Filter, float]] = [(PolynomialFilter(self._operator, lowered), most)]
        # Most of a random vector lies far inside the cutoff, where a lower cutoff removes it in far fewer steps.
        rate = 3.5 * max(math.acosh(max(least / lowered, 1)), 3 / most)
        while (number == 0 or lowered < cutoff) and rate < 1.2:
            filters.insert(0, (PolynomialFilter(self._operator, lowered / math.cosh(rate)), 3.5 / rate))
            rate *= 3
        return filters


class ByInverses(Iteration):
    """The upper end of the spectrum alone, in float64."""

    relative_error = 1e-6

    def __init__(self, factoriser: Factoriser, basis: Basis, wanted: int, known: int, survey: Array) -> None:
        super().__init__(basis, wanted, known, survey)
        self._factoriser = factoriser

    def _filters(self, number: int) -> list[tuple[Filter, float]]:
        cutoff = min(self._cutoff, 1 - max(1.2 * (1 - self._least), DOUBLE_FLOOR))
        return [(InverseFilter(self._factoriser, cutoff, rough=number == 0), 6 * 1.5**number)]
