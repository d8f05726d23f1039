"""Weighted networks in which nearly all pairs are linked.

Links, motifs and graphlets ignore weights, so to them all nodes of such a network look alike until it is thresholded.
"""

from functools import lru_cache

from walkscope.arrays import Sparse
from walkscope.errors import InputError
from walkscope.network import Network

NEARLY_COMPLETE = 0.7
"""The share of linked pairs, which is that of the densest network that Märtens et al. (2017) analyse."""
_FEWEST_PAIRS = 10


def nearly_all_pairs(n_nodes: int) -> float:
    """The number of linked pairs from which a network is nearly complete."""
    return max(NEARLY_COMPLETE * n_nodes * (n_nodes - 1) / 2, _FEWEST_PAIRS)


def is_nearly_complete(weights: Sparse) -> bool:
    """Whether nearly all pairs are linked, either way, by weights that differ."""
    enough = nearly_all_pairs(weights.shape[0])
    if weights.nnz < enough or weights.data.min() == weights.data.max():
        return False
    return weights.nnz >= 2 * enough or (weights + weights.T).nnz >= 2 * enough


def check_threshold(threshold: float) -> None:
    if not threshold >= 0:
        raise InputError(f"A threshold must be 0 or more, not {threshold}.")


def thresholded(network: Network, threshold: float) -> Network:
    """The network with only the edges whose weight exceeds the threshold. One without weights stays whole."""
    check_threshold(threshold)
    return _stronger_part(network, threshold) if threshold and network.weights is not None else network


@lru_cache(maxsize=2)  # a network keeps the matrices that are derived from it
def _stronger_part(network: Network, threshold: float) -> Network:
    return network.with_segments(network.segments.strengths(network.directed) > threshold)
