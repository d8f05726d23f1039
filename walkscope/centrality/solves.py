"""Z = (I − S)⁺ by conjugate gradients, for networks too tangled to eliminate.

With the slow modes as the columns of W, Z = W Wᵀ + R. Only the rest R needs solves, and those are quick, since the
slow modes are deflated (Nicolaides 1987).
"""

import math
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from walkscope.arrays import Array, Sparse
from walkscope.centrality.slow_modes import rough_modes
from walkscope.centrality.solve_kernels import descend
from walkscope.errors import ConvergenceError
from walkscope.parallel import spread
from walkscope.progress import Progress, silent
from walkscope.walk.kernels import LANES, recur, zero_panels
from walkscope.walk.operator import Operator, walk_operator

EXACT_ERROR = 1e-12
"""The squared error of an exact solve in the norm of I − S, which bounds the error of Zₓₓ."""
UNSOLVED = "The solves for GMFPT did not converge. Drop the weakest edges, or turn weights off."


@dataclass(frozen=True, eq=False)
class Equations:
    """In the operator's order of rows, and in the precision of the modes."""

    operator: Operator
    modes: Array
    """W."""
    pushed: Array
    """(I − S) W."""
    gap: float

    @cached_property
    def root_pi(self) -> Array:
        return self.operator.roots / np.linalg.norm(self.operator.roots)

    def in_float32(self) -> "Equations":
        return Equations(self.operator, self.modes.astype(np.float32), self.pushed.astype(np.float32), self.gap)

    def iterations(self, error: float) -> float:
        """A forecast for `solve_rest`."""
        return min(math.log(4 * self.operator.size / (error * self.gap)) / math.sqrt(8 * self.gap), self.operator.size)

    def work(self, error: float) -> float:
        return self.iterations(error) * iteration_work(self.operator.matrix, self.modes.shape[1])

    def panel(self) -> Array:
        return zero_panels(1, self.operator.size, self.modes.dtype)[0]

    def step(self, source: Array, target: Array, a: float = 1.0, b: float = 0.0) -> None:
        """target = a · S @ source + b · target."""
        walk = self.operator.single if source.dtype == np.float32 else self.operator.double
        recur(walk, np.array([0, len(source)]), np.array([a]), np.array([b]), source, target)

    def solve_rest(self, sources: Array, error: float) -> Array:
        """R @ sources, for a panel that is orthogonal to √π, to about this squared error in the norm of I − S."""
        solution, residual, direction, product = zero_panels(4, len(sources), self.modes.dtype)
        residual[:] = direction[:] = product[:] = sources - self.pushed @ (self.modes.T @ sources)
        norms, goal = np.einsum("ij,ij->j", residual, residual, dtype=np.float64), max(error * self.gap, 1e-26)
        for _ in range(10 * len(sources)):
            if not (norms > goal).any():
                break
            self.step(direction, product, -1.0, 1.0)
            if self.modes.size:
                product -= self.pushed @ (self.pushed.T @ direction)
            descend(solution, residual, direction, product, norms, goal)
        if not (norms <= goal).all():
            raise ConvergenceError(UNSOLVED)
        solution -= self.modes @ (self.pushed.T @ solution)
        solution -= np.outer(self.root_pi, self.root_pi @ solution)
        return solution

    def potential(self, currents: Array) -> Array:
        """An x with L x = currents, which sum to zero. Both are in the order of the nodes."""
        sources, roots = self.panel(), self.operator.roots
        sources[:, 0] = currents[self.operator.nodes] / roots
        size = float(np.linalg.norm(sources)) or 1
        solution = size * self.solve_rest(sources / size, EXACT_ERROR**1.5) + self.modes @ (self.modes.T @ sources)
        return (solution[:, 0] / roots)[self.operator.rows]


def iteration_work(adjacency: Sparse, modes: int = 0) -> float:
    """One step on a panel, as the operations of a dense elimination that take as long."""
    return 100.0 * adjacency.nnz + (1_000.0 + 50 * modes) * adjacency.shape[0]


def equations_of(adjacency: Sparse, progress: Progress = silent) -> Equations:
    operator = walk_operator(adjacency, np.arange(adjacency.shape[0]))
    rough = rough_modes(operator, progress)
    return Equations(operator, rough.vectors, rough.vectors - operator.matrix @ rough.vectors, rough.gap)


def solved_diagonal(equations: Equations, progress: Progress = silent) -> Array:
    """diag(Z), by one solve per node."""
    nodes = equations.operator.size
    batches = np.array_split(np.arange(nodes), min(2_000, -(-nodes // (4 * LANES))))
    rest = np.concatenate(list(spread(partial(_solve_nodes, equations), batches, progress)))
    return (rest + (equations.modes**2).sum(axis=1))[equations.operator.rows]


def _solve_nodes(equations: Equations, rows: Array) -> Array:
    values = []
    for group in np.resize(rows, (-(-len(rows) // LANES), LANES)):
        sources = -np.outer(equations.root_pi, equations.root_pi[group])
        sources[group, np.arange(LANES)] += 1
        values.append(equations.solve_rest(sources, EXACT_ERROR)[group, np.arange(LANES)])
    return np.concatenate(values)[: len(rows)]
