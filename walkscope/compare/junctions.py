"""The nodes of a spatial network that stand for its texture, and how near the surface each one lies."""

from dataclasses import dataclass

import numpy as np
import scipy

from walkscope.arrays import Array
from walkscope.edge_lists import edges_among, piece_labels
from walkscope.generators.outline import own_axes
from walkscope.network import Network
from walkscope.segments import MOSTLY_CHAINS

_NEIGHBOURS = 24
_STRAY = 1.7
"""A node is a stray when its nearest nodes are this much farther off than those of one of them are."""
PATCH_NODES, _PATCH_DEGREES = 24, 5


@dataclass(frozen=True, eq=False)
class Junctions:
    """The nodes with an edge, less strays and, in a tracing, the points along its chains."""

    nodes: Array
    points: Array
    degrees: Array
    exposure: Array
    """From 0 to 1: how far the node's nearest nodes lie to one side of it, as they do at the surface."""
    links: Array
    """Pairs of places in `nodes`."""
    weights: Array | None

    @classmethod
    def of(cls, network: Network) -> "Junctions | None":
        """None where there are too few to tell a texture."""
        assert network.positions is not None
        degrees, pairs = network.degrees, network.adjacency.tocoo()
        once = pairs.row < pairs.col
        links, weights, measured = np.column_stack(pairs.coords)[once], pairs.data[once], degrees > 0
        if is_mostly_chains(np.bincount(degrees)):
            measured &= degrees != 2
            links, weights = _between_junctions(measured, links, weights)
        nodes = np.flatnonzero(measured)
        if len(nodes) <= 2 * _NEIGHBOURS:
            return None
        points = own_axes(network.positions[nodes])
        distances, nearest = scipy.spatial.KDTree(points).query(points, _NEIGHBOURS + 1)
        offsets = np.column_stack([axis[nearest[:, 1:]].mean(axis=1) - axis for axis in points.T])
        exposure = (np.linalg.norm(offsets, axis=1) / np.maximum(distances[:, 1:].mean(axis=1), 1e-300)).round(6)
        kept = distances[:, -1] <= _STRAY * distances[nearest, -1].min(axis=1)
        measured[nodes] = kept
        weights = None if network.weights is None else weights[measured[links].all(axis=1)]
        return cls(nodes[kept], points[kept], degrees[measured], exposure[kept], edges_among(measured, links), weights)

    @property
    def mean_degree(self) -> float:
        return float(self.degrees.mean())

    @property
    def lengths(self) -> Array:
        return np.linalg.norm(self.points[self.links[:, 0]] - self.points[self.links[:, 1]], axis=1)

    @property
    def patch_nodes(self) -> int:
        """A patch must be wider than an edge is long, or neighbouring patches would be alike in any mesh."""
        return max(PATCH_NODES, round(_PATCH_DEGREES * self.mean_degree))

    @property
    def is_mesh(self) -> bool:
        """Whether most edges are shorter than a patch is wide."""
        sample = self.points[:: 1 + len(self.points) // 2_000]
        reach = np.median(scipy.spatial.KDTree(self.points).query(sample, [self.patch_nodes])[0])
        return bool(len(self.links) and 0 < np.median(self.lengths) <= 2 * reach)

    def mean_over_links(self, values: Array) -> Array:
        ends, size = self.links.ravel(), len(self.nodes)
        return np.bincount(ends, np.repeat(values, 2), size) / np.maximum(np.bincount(ends, minlength=size), 1)


def is_mostly_chains(degree_counts: Array) -> bool:
    return bool(degree_counts[2:3].sum() > MOSTLY_CHAINS * degree_counts.sum())


def _between_junctions(is_junction: Array, links: Array, weights: Array) -> tuple[Array, Array]:
    """Each chain as one link, with the mean weight of its two outer edges."""
    ends = is_junction[links].sum(axis=1)
    chains = piece_labels(len(is_junction), links[ends == 0])
    outer = links[ends == 1]
    order = np.argsort(chains[outer[~is_junction[outer]]], kind="stable")
    joined, means = outer[is_junction[outer]][order].reshape(-1, 2), weights[ends == 1][order].reshape(-1, 2).mean(1)
    return np.vstack([links[ends == 2], joined]), np.concatenate([weights[ends == 2], means])
