"""Eigenvector centrality, and how few nodes hold it."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import numpy as np
from scipy.linalg import blas, eigh_tridiagonal
from scipy.sparse.csgraph import reverse_cuthill_mckee
from threadpoolctl import threadpool_limits

from walkscope.arrays import Array, Sparse
from walkscope.errors import ConvergenceError
from walkscope.progress import Progress, portion, silent
from walkscope.walk.operator import factor_operations, factorise, permuted

HELD_SHARE = 0.9
TOLERANCE = 1e-10
"""Of the residual, relative to the eigenvalue."""
DENSE_NODES = 100
THIN_STEPS, MOST_STEPS, INVERSE_STEPS, MOST_SHIFTS = 250, 20_000, 20, 30
THIN_OPERATIONS_PER_ENTRY, SPARSE_DEGREE = 2_000, 16


def leading_eigenvector(adjacency: Sparse, progress: Progress = silent) -> Array:
    """The positive x of unit length with Ax = λx and the largest λ, on a connected network."""
    if adjacency.shape[0] <= DENSE_NODES:
        return _dense(adjacency)
    adjacency, vector = adjacency / adjacency.data.max(), np.empty(adjacency.shape[0])
    order: Array | slice = slice(None)
    if adjacency.nnz < SPARSE_DEGREE * len(vector):  # It takes many products, which this layout makes twice as quick.
        order = nearby = reverse_cuthill_mckee(adjacency, symmetric_mode=True)
        adjacency = permuted(adjacency, nearby)
        adjacency.indices, adjacency.indptr = adjacency.indices.astype(np.int32), adjacency.indptr.astype(np.int32)
    with threadpool_limits(1, user_api="blas"):
        vector[order] = np.abs(_by_lanczos(adjacency, progress))
    return vector


def nodes_holding_most(eigenvector: Array) -> int:
    """The fewest nodes that hold 90% of the squared mass."""
    mass = np.cumsum(np.sort(eigenvector[~np.isnan(eigenvector)] ** 2)[::-1])
    return int(np.searchsorted(mass, HELD_SHARE * mass[-1])) + 1


def _dense(adjacency: Sparse) -> Array:
    """Rounding cannot part the eigenvalues of two like clusters far apart. Both then get their share, as by Lanczos."""
    values, vectors = np.linalg.eigh(adjacency.toarray())
    leading = vectors[:, values >= values[-1] * (1 - TOLERANCE)]
    vector = np.abs(leading @ (np.sqrt(adjacency.sum(axis=1)) @ leading))
    return vector / np.linalg.norm(vector)


class _Lanczos:
    """For the largest eigenvalue alone, which converges before the basis loses its orthogonality (Paige 1972).

    The basis is made a second time for the eigenvector, which is no slower than keeping it.
    """

    def __init__(self, multiply: Callable[[Array], Array], start: Array, progress: Progress = silent) -> None:
        self._basis = partial(_basis, multiply, start / np.linalg.norm(start))
        self._steps, self._progress, self._size = self._basis(), progress, len(start)
        self._diagonal: list[float] = []
        self._beside: list[float] = []
        self.value, self.residual, self._weights, self._done = 0.0, math.inf, np.ones(1), 0.0

    def converges(self, most_steps: int) -> bool:
        for _, alpha, beta in islice(self._steps, most_steps - len(self._diagonal)):
            self._diagonal.append(alpha)
            self._beside.append(beta)
            steps = len(self._diagonal)
            if steps < 50 or steps % 10 == 0 or beta <= TOLERANCE * self.value:
                last = (steps - 1, steps - 1)
                values, weights = eigh_tridiagonal(self._diagonal, self._beside[:-1], select="i", select_range=last)
                self.value, self.residual, self._weights = values[0], beta * abs(weights[-1, 0]), weights[:, 0]
                if self.residual <= TOLERANCE * self.value:
                    return True
                self._done = max(self._done, math.log(self.residual / self.value, TOLERANCE))
                self._progress(self._done)
        return False

    def vector(self, progress: Progress = silent) -> Array:
        total = np.zeros(self._size)
        for done, (weight, (vector, _, _)) in enumerate(zip(self._weights, self._basis(), strict=False), start=1):
            total = blas.daxpy(vector, total, a=weight)
            progress(done / len(self._weights))
        return total / np.linalg.norm(total)


def _basis(multiply: Callable[[Array], Array], current: Array) -> Iterator[tuple[Array, float, float]]:
    """Each vector, with its two entries of the tridiagonal matrix."""
    previous, beta = np.zeros(len(current)), 0.0
    while True:
        following = blas.daxpy(previous, multiply(current), a=-beta)
        alpha = float(current @ following)
        following = blas.daxpy(current, following, a=-alpha)
        beta = math.sqrt(following @ following)
        yield current, alpha, beta
        previous, current = current, blas.dscal(1 / beta, following)


def _by_lanczos(adjacency: Sparse, progress: Progress) -> Array:
    lanczos = _Lanczos(adjacency.dot, np.sqrt(adjacency.sum(axis=1)), portion(progress, 0, 0.5))
    if not lanczos.converges(THIN_STEPS):
        is_thin = factor_operations(adjacency) < THIN_OPERATIONS_PER_ENTRY * adjacency.nnz
        if is_thin or not lanczos.converges(MOST_STEPS):
            return _by_shift_invert(adjacency, lanczos, portion(progress, 0.5, 1))
    return lanczos.vector(portion(progress, 0.5, 1))


def _by_shift_invert(adjacency: Sparse, rough: _Lanczos, progress: Progress) -> Array:
    """A long, thin network has eigenvalues too close for Lanczos, and is cheap to factorise.

    Lanczos on (shift − A)⁻¹ tells them apart, as the shift closes in on the largest from above.
    """
    above = adjacency.sum(axis=1).max() * (1 + 1e-12)
    vector, shift = rough.vector(), min(rough.value + rough.residual, above)
    for tried in range(MOST_SHIFTS):
        progress(1 - 0.5**tried)
        factors = factorise(adjacency, shift)
        if factors.U.diagonal().min() <= 0:  # An eigenvalue lies above the shift.
            shift += (above - shift) * min(1, 0.1 * (tried + 1))
            continue
        inverse = _Lanczos(factors.solve, vector)
        if inverse.converges(INVERSE_STEPS):
            return inverse.vector()
        vector, above = inverse.vector(), shift
        shift = min(above, above - 1 / (inverse.value + inverse.residual) + 1e-14 * above)
    raise ConvergenceError(
        "Eigenvector centrality is not well defined here: the two largest eigenvalues cannot be told apart."
    )
