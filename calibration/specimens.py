"""Simulated spatial networks: even meshes of several kinds, cut to several shapes."""

from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree

from walkscope.arrays import Array
from walkscope.edge_lists import edges_among, largest_piece
from walkscope.generators.building import numbered_network
from walkscope.generators.voronoi import voronoi_mesh
from walkscope.network import Network


def _arms(points: Array, count: int) -> Array:
    angles = 2 * np.pi * np.arange(count) / count
    along = points[:, :2] @ [np.cos(angles), np.sin(angles)]
    return ((along > 0) & ((points**2).sum(axis=1, keepdims=True) - along**2 < 0.3**2)).any(axis=1)


SHAPES: dict[str, Callable[[Array], Array]] = {
    "ball": lambda points: (points**2).sum(axis=1) < 1,
    "cross": lambda points: _arms(points, 4),
    "Y": lambda points: _arms(points, 3),
    "disc": lambda points: (points[:, :2] ** 2).sum(axis=1) + (4 * points[:, 2]) ** 4 < 1,
    "rod": lambda points: (points[:, 1:] ** 2).sum(axis=1) < 0.25**2,
    "ring": lambda points: (np.hypot(points[:, 0], points[:, 1]) - 0.7) ** 2 + points[:, 2] ** 2 < 0.3**2,
}
"""Each tells which points of the cube from −1 to 1 it holds."""
KINDS = ("Voronoi", "regular Voronoi", "thinned Voronoi", "flat Voronoi", "lattice", "nearest", "geometric")


def specimen(kind: str, shape: str, nodes: int, random: np.random.Generator) -> Network:
    """The largest piece of an even mesh cut to the shape, with about this many nodes."""
    dimensions = 2 if kind.startswith("flat") else 3

    def inside(points: Array) -> Array:
        return SHAPES[shape](np.pad(points, [(0, 0), (0, 3 - dimensions)])) & (np.abs(points) < 1).all(axis=1)

    volume = 2**dimensions * inside(random.uniform(-1, 1, (20_000, dimensions))).mean()
    per_point = {2: 2, 3: 6.75}[dimensions] if "Voronoi" in kind else 1
    step = (volume * per_point / nodes) ** (1 / dimensions)
    reach = int(1 / step) + 3
    points = step * (
        np.indices((2 * reach,) * dimensions).reshape(dimensions, -1).T - reach + random.random(dimensions)
    )
    if kind == "regular Voronoi":
        points += random.normal(0, 0.15 * step, points.shape)
    elif kind != "lattice":
        points = random.uniform(-reach * step, reach * step, points.shape)

    if "Voronoi" in kind:
        points, edges = voronoi_mesh(points)
        kept = inside(points)
        points, edges = points[kept], edges_among(kept, edges)
    else:
        points = points[inside(points)]
        if kind == "nearest":
            edges = np.column_stack(
                [np.arange(len(points)).repeat(5), KDTree(points).query(points, 6)[1][:, 1:].ravel()]
            )
        else:
            edges = KDTree(points).query_pairs(step * (1.01 if kind == "lattice" else 1.25), output_type="ndarray")
    edges = np.unique(np.sort(edges, axis=1), axis=0)
    return _joined(points, edges[random.random(len(edges)) >= 0.2] if kind.startswith("thinned") else edges)


def with_edges_cut(network: Network, random: np.random.Generator, *, share: float = 0.35) -> Network:
    """With a share of the edges cut in a quarter of the nodes: a slice at one side, or those nearest to one node."""
    within = quarter(network, random)[network.edges].all(axis=1)
    assert network.positions is not None
    return _joined(network.positions, network.edges[~within | (random.random(network.n_edges) >= share)])


def quarter(network: Network, random: np.random.Generator) -> Array:
    assert network.positions is not None
    if random.random() < 0.5:
        far = network.positions @ random.normal(size=3)
    else:
        far = np.linalg.norm(network.positions - random.choice(network.positions), axis=1)
    return far <= np.quantile(far, 0.25)


def _joined(points: Array, edges: Array) -> Network:
    kept = largest_piece(len(points), edges)
    return numbered_network(int(kept.sum()), edges_among(kept, edges), points[kept])
