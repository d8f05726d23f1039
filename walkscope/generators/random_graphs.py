"""The geometric, Erdős-Rényi and regular random networks of Song et al."""

import numpy as np
import scipy

from walkscope.edge_lists import edges_among, largest_piece
from walkscope.generators.building import check_size, numbered_network
from walkscope.network import Network

SMALL_NODES, LARGE_NODES = 2_050, 192_386
GEOMETRIC_DEGREE, ER_DEGREE = 500, 41


def geometric(nodes: int | None = None, *, seed: int = 0) -> Network:
    """Gaussian points of SD 2 in the plane, linked when closer than 2.1. Stray points are left out.

    Above the paper's size the distance shrinks, which keeps the mean degree near 500.
    """
    nodes = SMALL_NODES if nodes is None else nodes
    check_size(nodes, GEOMETRIC_DEGREE)
    points = np.random.default_rng(seed).normal(0, 2, (nodes, 2))
    edges = scipy.spatial.KDTree(points).query_pairs(2.1 * min(1, np.sqrt(SMALL_NODES / nodes)), output_type="ndarray")
    joined = largest_piece(nodes, edges)
    return numbered_network(int(joined.sum()), edges_among(joined, edges), points[joined])


def erdos_renyi(nodes: int | None = None, *, seed: int = 0) -> Network:
    """Each pair linked with one probability, for a mean degree of 41: p = 0.02 at the paper's size, at most 0.8."""
    nodes = SMALL_NODES if nodes is None else nodes
    check_size(nodes, ER_DEGREE)
    random = np.random.default_rng(seed)
    pairs = nodes * (nodes - 1) // 2
    chosen = random.choice(pairs, random.binomial(pairs, min(0.8, ER_DEGREE / nodes)), replace=False)
    row_starts = np.cumsum(np.arange(nodes))
    rows = np.searchsorted(row_starts, chosen, side="right")
    return numbered_network(nodes, np.column_stack([chosen - row_starts[rows - 1], rows]))


def regular(nodes: int | None = None, *, seed: int = 0) -> Network:
    """A uniform draw among the connected networks of degree 3. An odd size is rounded down, as none exists."""
    nodes = SMALL_NODES if nodes is None else nodes
    check_size(nodes, 3)
    nodes -= nodes % 2
    random = np.random.default_rng(seed)
    while True:  # About one pairing of edge ends in e² has no loop and no double edge.
        edges = np.sort(random.permutation(3 * nodes).reshape(-1, 2) // 3, axis=1)
        if (edges[:, 0] == edges[:, 1]).any() or not np.diff(np.sort(edges[:, 0] * nodes + edges[:, 1])).all():
            continue
        if largest_piece(nodes, edges).all():
            return numbered_network(nodes, edges)
