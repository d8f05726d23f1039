"""Positions for the nodes that a file gives none."""

import numpy as np
from scipy.sparse.csgraph import dijkstra

from walkscope.arrays import Array
from walkscope.edge_lists import edge_matrix


def place_missing(positions: Array, edges: Array) -> tuple[Array, int]:
    """Finite positions, and how many were missing.

    A node goes to the mean of its placed neighbours, or else to the placed node that is the fewest hops away, and is
    nudged so that it hides nothing. Pieces without any placed node go around the centre.
    """
    missing = ~np.isfinite(positions.sum(axis=1))
    if not missing.any():
        return positions, 0
    count, known = len(positions), np.where(missing[:, None], 0, positions)
    links = edge_matrix(count, edges)
    links = links + links.T
    nearest = dijkstra(links, indices=np.flatnonzero(~missing), min_only=True, return_predecessors=True)[2]
    guesses = np.where(nearest[:, None] >= 0, known[np.maximum(nearest, 0)], known[~missing].mean(axis=0))
    neighbours = links @ (~missing).astype(np.float64)
    guesses[neighbours > 0] = (links @ known)[neighbours > 0] / neighbours[neighbours > 0, None]

    extent = np.ptp(known[~missing], axis=0)
    placed_edges = edges[~missing[edges].any(axis=1)]
    spans = np.linalg.norm(known[placed_edges[:, 0]] - known[placed_edges[:, 1]], axis=1)
    step = np.median(spans) if spans.any() else extent.max() / 10
    nudges = np.random.default_rng(0).uniform(-0.15, 0.15, positions.shape) * step * [1, 1, extent[2] > 0]
    return np.where(missing[:, None], guesses + nudges, known), int(missing.sum())
