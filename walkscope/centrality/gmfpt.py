"""The global mean first passage time (Song et al., equation 8, summed to infinity)."""

from walkscope.arrays import Sparse
from walkscope.centrality.result import Centrality, sampled
from walkscope.centrality.solves import probed_diagonal, solved_diagonal
from walkscope.progress import Progress, silent
from walkscope.settings import settings
from walkscope.walk.elimination import grounded_inverse
from walkscope.walk.elimination_order import order_elimination, single_block

_DENSE_FROM = 1 / 300
"""The share of linked pairs from which one dense inverse beats both sparse elimination and a solve per node."""


def gmfpt(adjacency: Sparse, *, exact: bool = False, seed: int = 0, progress: Progress = silent) -> Centrality:
    """The mean number of steps to first reach each node of a connected network, from the stationary field π.

    GMFPT(x) = (1/π_x) Σ_{k≥1} v_k(x)² / (1 − λ_k), over all modes, which is vol · (e_x − π)ᵀ L⁺ (e_x − π). It is exact
    at any size at which elimination fits in the memory that the settings allow, as it does for meshes and trees.
    Other networks take one solve per node, or an estimate when they are large and `exact` is not set.
    """
    nodes, limits = adjacency.shape[0], settings()
    small = nodes <= limits.exact_centrality_nodes
    adjacency = adjacency / adjacency.max()
    strengths = adjacency.sum(axis=1)
    pi = strengths / strengths.sum()
    dense = small and adjacency.nnz > _DENSE_FROM * nodes**2 and 8 * nodes**2 <= limits.gmfpt_max_bytes
    plan = single_block(nodes) if dense else order_elimination(adjacency, limits.gmfpt_max_bytes)
    if plan is not None:
        diagonal, potential = grounded_inverse(adjacency, plan, pi, progress)
        return Centrality(strengths.sum() * (diagonal - 2 * potential + pi @ potential))
    if exact or small:
        return Centrality(solved_diagonal(adjacency, progress) / pi)
    diagonal, errors, probes = probed_diagonal(adjacency, seed=seed, progress=progress)
    return sampled(diagonal / pi, errors / pi, f"from {probes:,} random probes")
