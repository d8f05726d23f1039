"""The global mean first passage time (Song et al., equation 8, summed to infinity), and the choice of its method.

Work is forecast from counts alone, as the operations of a dense elimination that would take as long. So the choice is
the same on every machine.
"""

import numpy as np
from scipy.sparse.csgraph import dijkstra
from threadpoolctl import threadpool_limits

from walkscope.arrays import Array, Sparse
from walkscope.centrality.probes import SOLVE_ERROR, probed_diagonal
from walkscope.centrality.result import Centrality, sampled
from walkscope.centrality.solves import EXACT_ERROR, Equations, equations_of, iteration_work, solved_diagonal
from walkscope.progress import Progress, portion, silent
from walkscope.settings import settings
from walkscope.walk.elimination import dense_grounded_inverse, grounded_inverse
from walkscope.walk.elimination_order import order_elimination, widest_cut
from walkscope.walk.kernels import LANES

SURELY_EXACT_NODES = 8_000
QUICK_WORK = float(SURELY_EXACT_NODES) ** 3
"""Exact values that take no more than this are never passed over."""
ESTIMATE_PANELS = 32
"""Beyond that, an estimate must be the quicker even with this many panels of probes. It usually takes fewer."""
DENSE_NODES, DENSE_FROM, TINY_NODES = 4_000, 1 / 300, 1_000
"""Up to so many nodes, one dense inverse is quickest if this share of pairs is linked, or if the network is tiny."""


def is_narrow(adjacency: Sparse) -> bool:
    """Whether exact values promise to be quick at any size, as on a tracing. This forecast needs no order."""
    return 3.0 * adjacency.shape[0] * widest_cut(adjacency) ** 2 <= QUICK_WORK


def gmfpt(
    adjacency: Sparse,
    capacities: Array | None = None,
    *,
    exact: bool = False,
    seed: int = 0,
    progress: Progress = silent,
) -> Centrality:
    """The mean number of steps to first reach each node of a connected network, from the stationary field π.

    GMFPT(x) = (1/π_x) Σ_{k≥1} v_k(x)² / (1 − λ_k), over all modes, which is vol · (e_x − π)ᵀ L⁺ (e_x − π). It is exact
    where elimination fits in the memory that the settings allow, and is quick or no slower than an estimate, as it is
    for meshes and trees. Other networks get an estimate, or with `exact` elimination or a solve per node.

    For a walk in real time, the matrix holds its conductances. The `capacities` then give π and stand for vol.
    """
    nodes, max_bytes, scale = adjacency.shape[0], settings().gmfpt_max_bytes, adjacency.data.max(initial=0) or 1
    by_size, adjacency = settings().exact_by_size(nodes), adjacency / scale
    exact = exact or (nodes <= SURELY_EXACT_NODES if by_size is None else by_size)
    strengths = adjacency.sum(axis=1)
    masses = strengths if capacities is None else capacities / scale
    volume, pi = masses.sum(), masses / masses.sum()

    def from_inverse(diagonal: Array, potential: Array) -> Centrality:
        progress(1)
        return Centrality(volume * (diagonal - 2 * potential + pi @ potential))

    is_dense = nodes <= TINY_NODES or adjacency.nnz >= DENSE_FROM * nodes**2
    if is_dense and nodes <= DENSE_NODES and 8 * nodes**2 <= max_bytes:
        return from_inverse(*dense_grounded_inverse(adjacency, pi))
    plan = order_elimination(adjacency, max_bytes, portion(progress, 0, 0.1))
    work, panels = np.inf if plan is None else plan.work.sum(), 2 * nodes / LANES if exact else ESTIMATE_PANELS
    if plan is not None and (work <= QUICK_WORK or work <= panels * _least_solve_work(adjacency)):
        return from_inverse(*grounded_inverse(adjacency, plan, pi, portion(progress, 0.1, 1)))

    # The panels have threads of their own, and BLAS's rounding must not depend on how many there are.
    with threadpool_limits(1, user_api="blas"):
        equations, rest = equations_of(adjacency, portion(progress, 0.1, 0.3)), portion(progress, 0.3, 1)
        if plan is None or work > panels * equations.work(EXACT_ERROR if exact else SOLVE_ERROR):
            shift = 0 if capacities is None else _change_of_start(equations, strengths / strengths.sum(), pi)
            if exact:
                return Centrality(volume * (solved_diagonal(equations, rest) / strengths + shift))
            diagonal, errors, probes = probed_diagonal(equations, seed=seed, progress=rest)
            values = volume * (diagonal / strengths + shift)
            return sampled(values, volume * errors / strengths, f"from {probes:,} random probes")
    return from_inverse(*grounded_inverse(adjacency, plan, pi, rest))


def _least_solve_work(adjacency: Sparse) -> float:
    """A solve takes a step for every hop across the network."""
    return float(dijkstra(adjacency, indices=0, unweighted=True).max()) * iteration_work(adjacency)


def _change_of_start(equations: Equations, of_steps: Array, pi: Array) -> Array:
    """What (e_x − π)ᵀ L⁺ (e_x − π) gains when π takes the place of the stationary field of steps."""
    currents = of_steps - pi
    potential = equations.potential(currents - of_steps * currents.sum())
    return 2 * (potential - of_steps @ potential) + currents @ potential
