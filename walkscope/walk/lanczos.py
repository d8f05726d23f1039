"""A quick survey of the whole spectrum from one random vector: where it ends, and how its eigenvalues are spread."""

import numpy as np
from scipy.linalg import eigh_tridiagonal, eigvalsh_tridiagonal

from walkscope.arrays import Array
from walkscope.walk.kernels import chebyshev_terms
from walkscope.walk.operator import Operator

FIRST_STEPS, MOST_SURVEY_STEPS, MOST_STEPS = 96, 1_000, 6_000
# The survey goes on until this many Ritz values lie among the eigenvalues asked for.
FEWEST_NODES = 6
END_TOLERANCE = 1e-9


class Lanczos:
    """The Lanczos recurrence on S without the `known` eigenvectors (rows).

    It keeps no basis. Lost orthogonality only repeats Ritz values, which harms neither the ends nor the density.
    """

    def __init__(self, operator: Operator, known: Array, rng: np.random.Generator) -> None:
        self._operator, self._known = operator, known
        self._diagonal: list[float] = []
        self._beside: list[float] = []
        self._previous = np.zeros(operator.size)
        self._pair = rng.standard_normal((2, operator.size))
        self._pair[0] -= (known @ self._pair[0]) @ known
        self._pair[0] /= np.linalg.norm(self._pair[0])
        self._extend(FIRST_STEPS)

    def largest(self, count: int) -> Array:
        """Rough estimates of the `count` largest magnitudes, falling."""
        while True:
            counts, magnitudes = self._counts()
            if np.searchsorted(counts, count) >= FEWEST_NODES or self._exhausted or len(counts) >= MOST_SURVEY_STEPS:
                return np.interp(np.arange(count), counts, magnitudes)
            self._extend(len(counts) // 2)

    def glimpse(self, count: int) -> float:
        """The `count`-th largest magnitude without any more steps. It is too low where eigenvalues crowd near ±1."""
        return float(np.interp(count, *self._counts()))

    def end(self, sign: int) -> float:
        """The highest eigenvalue for sign 1, and the lowest for −1."""
        while True:
            steps = len(self._diagonal)
            value = self.end_so_far(sign)
            settled = abs(value - self._end_after(max(1, steps * 3 // 4), sign)) < END_TOLERANCE
            if settled or self._exhausted or steps >= MOST_STEPS:
                return value
            self._extend(steps // 4)

    def end_so_far(self, sign: int) -> float:
        return self._end_after(len(self._diagonal), sign)

    @property
    def _exhausted(self) -> bool:
        return bool(self._beside) and self._beside[-1] < 1e-12

    def _counts(self) -> tuple[Array, Array]:
        """Falling magnitudes, and before them about how many eigenvalues exceed each.

        The Ritz values are a Gauss quadrature of the start vector's spectrum, which on average is the whole spectrum.
        """
        values, vectors = eigh_tridiagonal(self._diagonal, self._beside[:-1])
        order = np.argsort(-np.abs(values))
        weights = vectors[0, order] ** 2 * self._operator.size
        return np.cumsum(weights) - weights / 2, np.minimum(np.abs(values[order]), 1)

    def _end_after(self, steps: int, sign: int) -> float:
        place = steps - 1 if sign > 0 else 0
        diagonal, beside = self._diagonal[:steps], self._beside[: steps - 1]
        return float(eigvalsh_tridiagonal(diagonal, beside, select="i", select_range=(place, place))[0])

    def _extend(self, steps: int) -> None:
        current, product = self._pair
        for _ in range(steps):
            chebyshev_terms(self._operator.double, self._pair, 1, 2)
            self._diagonal.append(float(current @ product))
            product -= self._diagonal[-1] * current
            product -= self._previous
            for vector in self._known:
                product -= (vector @ product) * vector
            self._beside.append(float(np.linalg.norm(product)))
            if self._exhausted:
                return
            np.multiply(current, self._beside[-1], out=self._previous)
            np.multiply(product, 1 / self._beside[-1], out=current)
