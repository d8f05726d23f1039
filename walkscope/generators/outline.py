"""The space that a specimen fills, which need not be convex, and even meshes inside it."""

from dataclasses import dataclass

import numpy as np
import scipy
from scipy.sparse.csgraph import minimum_spanning_tree

from walkscope.arrays import Array
from walkscope.edge_lists import edge_matrix, edges_among
from walkscope.generators.building import numbered_network
from walkscope.generators.degree import with_edge_count
from walkscope.generators.voronoi import VERTICES_PER_CELL, voronoi_mesh
from walkscope.network import Network

_GAP_NEIGHBOURS = 32
"""A gap belongs to the specimen unless a ball that would hold this many of its nodes fits in."""
_VOXELS_PER_GAP, _MOST_VOXELS = 4, 4_000_000
_RIND = 1.5
_FLAT = 1e-3


def own_axes(positions: Array) -> Array:
    """Coordinates along the principal axes: two for points in a plane, however it is tilted, and else three."""
    centred = positions - np.median(positions, axis=0)
    variances, axes = np.linalg.eigh(np.cov(centred.T))
    return centred @ (axes[:, 1:] if variances[0] <= _FLAT**2 * variances[1] else axes)


@dataclass(frozen=True, eq=False)
class Outline:
    """Voxels, or pixels, of side 1."""

    inside: Array
    around: Array
    """The coordinates of the voxels in and near the specimen. Cells seeded there leave no trace of their own hull."""

    @classmethod
    def of(cls, points: Array) -> "Outline":
        """The morphological closing of the points: all that a ball rolled around them cannot reach."""
        sample = points[:: 1 + len(points) // 20_000]
        gap = float(np.median(scipy.spatial.KDTree(points).query(sample, [_GAP_NEIGHBOURS])[0]))
        box = np.prod(np.ptp(points, axis=0) + 2 * _RIND * gap)
        side = max(gap / _VOXELS_PER_GAP, (box / _MOST_VOXELS) ** (1 / points.shape[1]))
        radius = max(gap / side, 1)
        border = int(_RIND * radius) + 2
        voxels = ((points - points.min(axis=0)) / side).astype(np.int64) + border
        empty = np.ones(voxels.max(axis=0) + border + 1, dtype=bool)
        empty[tuple(voxels.T)] = False
        away = scipy.ndimage.distance_transform_edt(empty)
        return cls(scipy.ndimage.distance_transform_edt(away <= radius) > radius, np.argwhere(away <= _RIND * radius))

    def holds(self, points: Array) -> Array:
        voxels = np.clip(points, 0, np.array(self.inside.shape) - 1).astype(np.int64)
        return self.inside[tuple(voxels.T)]

    def even_mesh(self, nodes: int, mean_degree: float, *, seed: int = 0) -> Network:
        """The Voronoi mesh of uniformly random cells, cut to the outline, with about this many nodes.

        It is thinned at random, sparing a spanning tree for as long as it can, or thickened with links between
        nearest nodes.
        """
        random, dimensions = np.random.default_rng(seed), self.inside.ndim
        cells = nodes / (VERTICES_PER_CELL if dimensions == 3 else 2) * len(self.around) / self.inside.sum()
        corners = random.choice(self.around, round(min(cells, 20 * nodes)))
        positions, edges = voronoi_mesh(corners + random.random(corners.shape))
        kept = self.holds(positions)
        positions, edges = positions[kept], random.permutation(edges_among(kept, edges))
        count = round(min(mean_degree, len(positions) - 1) * len(positions) / 2)
        if count > max(len(edges), len(positions)):
            return numbered_network(len(positions), with_edge_count(positions, edges, count, seed=seed), positions)
        turns = np.arange(1.0, len(edges) + 1)
        spared = np.isin(turns, minimum_spanning_tree(edge_matrix(len(positions), edges, turns)).data)
        return numbered_network(len(positions), edges[np.argsort(~spared, kind="stable")[:count]], positions)
