"""Chebyshev filters, which keep eigenvalues within ±cutoff small while those beyond grow exponentially."""

from typing import Protocol

import numpy as np

from walkscope.arrays import Array
from walkscope.walk.kernels import recur, triple, zero_panels
from walkscope.walk.operator import Operator
from walkscope.walk.thin import Factoriser
from walkscope.walk.thin_kernels import inverse_step


class Filter(Protocol):
    def rates(self, magnitudes: Array) -> Array:
        """The logarithm of the growth per degree, for eigenvalues of these magnitudes."""

    def advance(self, current: Array, previous: Array, done: int, steps: int) -> tuple[Array, Array]:
        """From the panel's terms of degree `done` and `done` − 1 to those `steps` later, overwriting both."""


class PolynomialFilter:
    """T_m(S / cutoff), which serves both ends of the spectrum at once."""

    def __init__(self, operator: Operator, cutoff: float) -> None:
        self._operator, self._cutoff = operator, cutoff

    def rates(self, magnitudes: Array) -> Array:
        return np.arccosh(np.maximum(magnitudes / self._cutoff, 1))

    def advance(self, current: Array, previous: Array, done: int, steps: int) -> tuple[Array, Array]:
        operator = self._operator
        matrix = operator.single if current.dtype == np.float32 else operator.double
        a, b = np.full(steps, 2 / self._cutoff), np.full(steps, -1.0)
        if done == 0:
            a[0], b[0] = 1 / self._cutoff, 0
        depth = operator.depth(current)
        for first in range(0, steps, depth):
            recur(matrix, operator.tiles, a[first : first + depth], b[first : first + depth], current, previous)
        return (previous, current) if steps % 2 else (current, previous)


class InverseFilter:
    """Shift-invert at the upper end: T_m(2 (σ − cutoff) (σ − S)⁻¹ − 1), with σ as far above 1 as the cutoff is below.

    Its rates do not fall as the cutoff nears 1, so it suits long thin networks, whose factors are also small.
    """

    def __init__(self, factoriser: Factoriser, cutoff: float, *, rough: bool) -> None:
        self._shift = 2 - cutoff
        self._scale = 2 * (self._shift - cutoff)
        # The polynomial only bounds the eigenvalues far inside the cutoff. Plain inverses remove them.
        self._plain_inverses = 2 if rough else 1
        factors = factoriser.factors(self._shift, 1)
        self._sweeps = triple(factors.upper.T.tocsr()), triple(factors.upper[::-1]), self._scale / factors.pivots

    def rates(self, magnitudes: Array) -> Array:
        return np.arccosh(np.maximum(self._scale / (self._shift - magnitudes) - 1, 1))

    def advance(self, current: Array, previous: Array, done: int, steps: int) -> tuple[Array, Array]:
        work = zero_panels(1, len(current), np.float64)[0]
        for _ in range(0 if done else self._plain_inverses):
            inverse_step(*self._sweeps, 0.5, 0.0, 0.0, (current, current, work))
        for degree in range(done, done + steps):
            inverse_step(*self._sweeps, *((2.0, -2.0, -1.0) if degree else (1.0, -1.0, 0.0)), (current, previous, work))
            current, previous = previous, current
        return current, previous
