"""Linear systems of a network: a Laplacian with some nodes tied to ground, and the visits of walkers who leave."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeAlias

import numpy as np
from scipy.sparse import diags_array, eye_array
from scipy.sparse.linalg import cg, lgmres

from walkscope.arrays import Array, Sparse
from walkscope.errors import ConvergenceError
from walkscope.progress import Progress, silent
from walkscope.settings import settings
from walkscope.walk.elimination import eliminate
from walkscope.walk.elimination_order import EliminationOrder, order_elimination
from walkscope.walk.operator import factor_operations, factorise, strengths
from walkscope.walk.sweeps import solve_blocks

Solve: TypeAlias = Callable[[Array], Array]

MOST_ITERATIONS = 50_000
CHEAP_FACTOR_OPERATIONS, MOST_FACTOR_OPERATIONS = 3e10, 2e12
# The factors of a mesh stay within these. Larger ones are those of a network on which gradients are quicker.
FREE_BYTES, MOST_BYTES_PER_ENTRY = 50_000_000, 2_400
FREE_WORK, MOST_WORK_PER_ENTRY = 1e11, 1e6
UNSOLVED = "The network's equations did not converge. Its edges' strengths may span too many orders of magnitude."


@dataclass(frozen=True, eq=False)
class Factors:
    """Call it with b for the x with (L + diag(ground)) x = b. No entry is negative, so rounding them does no harm."""

    order: Array
    sizes: Array
    widths: Array
    borders: Array
    entries: Array

    def __call__(self, right: Array) -> Array:
        vector, solution = right[self.order].astype(np.float64, copy=False), np.empty(len(right))
        solve_blocks(self.sizes, self.widths, self.borders, self.entries, vector)
        solution[self.order] = vector
        return solution


class Laplacian:
    """Of symmetric conductances. One elimination order serves every ground."""

    def __init__(self, conductances: Sparse) -> None:
        self.conductances = conductances

    @cached_property
    def _order(self) -> EliminationOrder | None:
        worthwhile = FREE_BYTES + MOST_BYTES_PER_ENTRY * self.conductances.nnz
        plan = order_elimination(self.conductances, min(worthwhile, settings().gmfpt_max_bytes))
        return plan if plan and plan.work.sum() <= FREE_WORK + MOST_WORK_PER_ENTRY * self.conductances.nnz else None

    def solver(self, ground: Array, *, single: bool = False, progress: Progress = silent) -> Solve:
        """For L + diag(ground), with some ground in every piece. `single` keeps the factors as float32.

        A network that is too tangled to factorise gets conjugate gradients, which are quick on just those.
        """
        if self._order is None:
            diagonal = strengths(self.conductances) + ground
            return partial(_by_gradients, (diags_array(diagonal) - self.conductances).tocsr(), diagonal)
        plan, entries = self._order, eliminate(self.conductances, self._order, ground, progress)
        kept = entries.astype(np.float32) if single else entries
        return Factors(plan.order, plan.sizes, plan.widths, plan.borders, kept)


def _by_gradients(matrix: Sparse, diagonal: Array, right: Array) -> Array:
    solution, failed = cg(matrix, right, rtol=1e-12, maxiter=MOST_ITERATIONS, M=diags_array(1 / diagonal))
    if failed:
        raise ConvergenceError(UNSOLVED)
    return solution


def summed_powers(matrix: Sparse, right: Array, *, symmetric: bool = False) -> Array:
    """Σₜ matrixᵗ @ right, which solves (I − matrix) x = right, for the steps of walkers who all leave in the end."""
    if not len(right):
        return right
    operations = factor_operations(matrix if symmetric else (matrix + matrix.T).tocsr())
    if operations > CHEAP_FACTOR_OPERATIONS:
        method, most = (cg, MOST_ITERATIONS) if symmetric else (lgmres, MOST_ITERATIONS // 30)
        solution, failed = method(eye_array(len(right), format="csr") - matrix, right, rtol=1e-9, maxiter=most)
        if not failed:
            return solution
    if operations > MOST_FACTOR_OPERATIONS:
        raise ConvergenceError(UNSOLVED)
    return factorise(matrix, 1.0).solve(right)
