"""The global mean first passage time (Song et al., equation 8, summed to infinity)."""

import numpy as np

from walkscope.arrays import Array, Sparse
from walkscope.centrality.result import Centrality, sampled
from walkscope.centrality.solves import probed_diagonal, solved_diagonal
from walkscope.progress import Progress, silent
from walkscope.settings import settings
from walkscope.walk.elimination import grounded_inverse
from walkscope.walk.elimination_order import order_elimination, single_block
from walkscope.walk.solver import Laplacian

_DENSE_FROM = 1 / 300
"""The share of linked pairs from which one dense inverse beats both sparse elimination and a solve per node."""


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
    at any size at which elimination fits in the memory that the settings allow, as it does for meshes and trees.
    Other networks take one solve per node, or an estimate when they are large and `exact` is not set.

    For a walk in real time, the matrix holds its conductances. The `capacities` then give π and stand for vol.
    """
    nodes, limits, scale = adjacency.shape[0], settings(), adjacency.max()
    small = nodes <= limits.exact_centrality_nodes
    adjacency = adjacency / scale
    strengths = adjacency.sum(axis=1)
    masses = strengths if capacities is None else capacities / scale
    volume, pi = masses.sum(), masses / masses.sum()
    dense = small and adjacency.nnz > _DENSE_FROM * nodes**2 and 8 * nodes**2 <= limits.gmfpt_max_bytes
    plan = single_block(nodes) if dense else order_elimination(adjacency, limits.gmfpt_max_bytes)
    if plan is not None:
        diagonal, potential = grounded_inverse(adjacency, plan, pi, progress)
        return Centrality(volume * (diagonal - 2 * potential + pi @ potential))
    shift = 0 if capacities is None else _change_of_start(adjacency, strengths, pi)
    if exact or small:
        return Centrality(volume * (solved_diagonal(adjacency, progress) / strengths + shift))
    diagonal, errors, probes = probed_diagonal(adjacency, seed=seed, progress=progress)
    return sampled(
        volume * (diagonal / strengths + shift), volume * errors / strengths, f"from {probes:,} random probes"
    )


def _change_of_start(adjacency: Sparse, strengths: Array, pi: Array) -> Array:
    """What (e_x − π)ᵀ L⁺ (e_x − π) gains when π takes the place of the stationary field of steps."""
    of_steps, ground = strengths / strengths.sum(), strengths * (np.arange(len(pi)) == strengths.argmax())
    potential = Laplacian(adjacency).solver(ground)(of_steps - pi)
    return 2 * (potential - of_steps @ potential) + (of_steps - pi) @ potential
