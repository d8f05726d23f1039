"""Edges as an (m, 2) array of node numbers, where a whole `Network` is not needed."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from walkscope.arrays import Array, Sparse


def edge_matrix(nodes: int, edges: Array, values: Array | None = None) -> Sparse:
    """Each edge once, for the routines of scipy.sparse.csgraph with `directed=False`. Repeats add up."""
    return csr_array((np.ones(len(edges)) if values is None else values, tuple(edges.T)), shape=(nodes, nodes))


def piece_labels(nodes: int, edges: Array) -> Array:
    """Each node's connected component, numbered in the order of their first nodes."""
    return connected_components(edge_matrix(nodes, edges, np.ones(len(edges), dtype=bool)), directed=False)[1]


def largest_piece(nodes: int, edges: Array) -> Array:
    """A mask of the largest connected component; of equals, the one with the first node."""
    labels = piece_labels(nodes, edges)
    return labels == np.bincount(labels).argmax()


def edges_among(kept: Array, edges: Array) -> Array:
    """The edges between the nodes of a mask, renumbered."""
    return (np.cumsum(kept) - 1)[edges[kept[edges].all(axis=1)]]
