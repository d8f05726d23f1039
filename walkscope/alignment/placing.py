"""Coordinates at which to draw two aligned networks."""

import numpy as np

from walkscope.alignment.result import Alignment
from walkscope.arrays import Array
from walkscope.figures.framing import bounds
from walkscope.generators.building import numbered_network
from walkscope.layout.forces import compute_layout


def joint_layout(alignment: Alignment) -> tuple[Array, Array]:
    """Positions for G and for H, from one layout of all their edges, in which partners share a place."""
    g, h, matches = alignment.g, alignment.h, alignment.matches
    places = np.full(h.n_nodes, -1)
    places[matches[:, 1]] = matches[:, 0]
    places[places < 0] = g.n_nodes + np.arange(h.n_nodes - len(matches))
    edges = np.unique(np.sort(np.vstack([g.edges, places[h.edges]]), axis=1), axis=0)
    positions = compute_layout(numbered_network(g.n_nodes + h.n_nodes - len(matches), edges).binary)
    return positions[: g.n_nodes], positions[places]


def standardised(positions: Array) -> Array:
    """A network's own coordinates about 0, with its longest side 1, since the other's may be in other units."""
    low, high = bounds(positions)
    return (positions - (low + high) / 2) / ((high - low).max() or 1)
