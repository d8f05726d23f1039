"""Bring a connected spatial mesh to a given number of edges."""

import numpy as np
import scipy
from scipy.sparse.csgraph import minimum_spanning_tree

from walkscope.arrays import Array
from walkscope.edge_lists import edge_matrix
from walkscope.errors import InputError


def with_edge_count(positions: Array, edges: Array, count: int, *, seed: int = 0) -> Array:
    """Exactly `count` edges, still connected: the mesh thinned, or with links to the nearest nodes added."""
    nodes = len(positions)
    if not nodes - 1 <= count <= nodes * (nodes - 1) // 2:
        raise InputError(
            f"A connected network of {nodes:,} nodes has a mean degree between {2 - 2 / nodes:.3g} and {nodes - 1:,}, "
            f"not {2 * count / nodes:.3g}."
        )
    random = np.random.default_rng(seed)
    return _thinned(nodes, edges, count, random) if count <= len(edges) else _thickened(positions, edges, count, random)


def _thinned(nodes: int, edges: Array, count: int, random: np.random.Generator) -> Array:
    """Spare a random spanning tree, and cut between the best-linked nodes first, so that degrees stay alike."""
    edges = random.permutation(edges)
    tree = minimum_spanning_tree(edge_matrix(nodes, edges, np.arange(1.0, len(edges) + 1)))
    spare = np.delete(np.arange(len(edges)), tree.data.astype(np.int64) - 1)
    candidates = list(zip(spare.tolist(), *edges[spare].T.tolist(), strict=True))
    degrees = np.bincount(edges.ravel(), minlength=nodes).tolist()
    kept, excess = np.ones(len(edges), dtype=bool), len(edges) - count
    for least in range(2 * max(degrees), 0, -1):
        for edge, first, second in candidates:
            if not excess:
                return edges[kept]
            if degrees[first] + degrees[second] >= least and kept[edge]:
                kept[edge] = False
                degrees[first] -= 1
                degrees[second] -= 1
                excess -= 1
    return edges[kept]


def _thickened(positions: Array, edges: Array, count: int, random: np.random.Generator) -> Array:
    """Add each node's nearest neighbour, then each one's second nearest, and so on."""
    nodes = len(positions)
    order = random.permutation(nodes)
    nearest = scipy.spatial.KDTree(positions).query(positions[order], k=min(nodes, 2 * count // nodes + 2))[1]
    added = np.column_stack([np.tile(order, nearest.shape[1]), nearest.T.ravel()])
    pairs = np.sort(np.vstack([edges, added[added[:, 0] != added[:, 1]]]), axis=1)
    first_seen = np.unique(pairs[:, 0] * nodes + pairs[:, 1], return_index=True)[1]
    return pairs[np.sort(first_seen)[:count]]
