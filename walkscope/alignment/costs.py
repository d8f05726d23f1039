"""What it costs to match a node of G with a node of H (Nelson, Aghdam and Solís-Lemus 2024)."""

import numpy as np

from walkscope.alignment.graphlets import N_ORBITS
from walkscope.arrays import Array
from walkscope.compiling import compiled
from walkscope.network import Network

# How many orbits affect each orbit (Milenković and Pržulj 2008). The more there are, the less it says of its own.
DEPENDENCIES = np.array([
    1, 2, 2, 2, 3, 4, 3, 3, 4, 3, 4, 4, 4, 4, 3, 4, 6, 5, 4, 5, 6, 6, 4, 4, 4, 5, 7, 4, 6, 6, 7, 4, 6, 6, 6, 5, 6,
    7, 7, 5, 7, 6, 7, 6, 5, 5, 6, 8, 7, 6, 6, 8, 6, 9, 5, 6, 4, 6, 6, 7, 8, 6, 6, 8, 7, 6, 7, 7, 8, 5, 6, 6, 4,
])  # fmt: skip
ORBIT_WEIGHTS = 1 - np.log(DEPENDENCIES) / np.log(N_ORBITS)
EDGE_REWARD = 0.25
"""The topological cost that one conserved edge makes up for."""


def topological_costs(orbits_g: Array, orbits_h: Array, *, alpha: float = 1.0) -> Array:
    """T = αd + (1 − α)N as float32, and 1 where either node is isolated.

    For signatures u and v, d = Σ w_i |ln(u_i + 1) − ln(v_i + 1)| / ln(max(u_i, v_i) + 2) / Σ w_i, and for degrees,
    N = |k_u − k_v| / max(k_u, k_v).
    """
    costs = np.empty((len(orbits_g), len(orbits_h)), dtype=np.float32)
    _fill_distances(_terms(orbits_g, alpha), _terms(orbits_h, alpha), costs)
    costs[orbits_g[:, 0] == 0] = 1
    costs[:, orbits_h[:, 0] == 0] = 1
    return costs


def _terms(orbits: Array, alpha: float) -> Array:
    """Values x and scales s, so that a cost is Σ |x − x'| min(s, s') over the orbits and the degree."""
    degrees = orbits[:, :1]
    values = np.hstack([np.log1p(orbits), degrees])
    weights = alpha * ORBIT_WEIGHTS / ORBIT_WEIGHTS.sum()
    scales = np.hstack([weights / np.log(orbits + 2), (1 - alpha) / np.maximum(degrees, 1)])
    return np.ascontiguousarray(np.stack([values, scales], axis=1))


@compiled(fastmath=True)
def _fill_distances(g: Array, h: Array, costs: Array) -> None:
    for block in range(0, len(h), 256):  # a block of H stays in the cache
        for u in range(len(g)):
            for v in range(block, min(block + 256, len(h))):
                total = 0.0
                for i in range(g.shape[2]):
                    total += abs(g[u, 0, i] - h[v, 0, i]) * min(g[u, 1, i], h[v, 1, i])
                costs[u, v] = total


def biological_costs(values: Array, *, is_similarity: bool = False) -> Array:
    """B, from 0 to 1: shifted up if its minimum is negative, divided by its maximum, 1 − B if a similarity."""
    costs = values - min(float(values.min()), 0.0)
    costs /= costs.max() or 1.0
    return (1 - costs if is_similarity else costs).astype(np.float32)


def overall_costs(topological: Array, biological: Array | None, *, beta: float) -> Array:
    """O = βT + (1 − β)B."""
    return topological if biological is None else np.float32(beta) * topological + np.float32(1 - beta) * biological


def edge_reward(g: Network, h: Network, *, beta: float) -> float:
    """The overall cost that one conserved edge makes up for: βR / (1 + (1 − β)e), with e edges per node.

    Without the divisor, the edges that dense networks conserve by chance would outvote the biological matrix.
    """
    edges_per_node = (g.n_edges + h.n_edges) / (g.n_nodes + h.n_nodes)
    return beta * EDGE_REWARD / (1 + (1 - beta) * edges_per_node)
