"""3D Voronoi meshes: HVor and PVor of Song et al., and a synthetic stand-in for a lymph node's conduits."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import scipy
from scipy.sparse.csgraph import breadth_first_order

from walkscope.arrays import Array
from walkscope.edge_lists import edge_matrix, edges_among, largest_piece
from walkscope.generators.building import check_size, numbered_network
from walkscope.generators.degree import with_edge_count
from walkscope.network import Network

HVOR_CELLS, PVOR_CELLS, PVOR_WIDE_CELLS = 28_991, 28_752, 10_000
CONDUIT_NODES, CONDUIT_DEGREE = 192_386, 2.8
VERTICES_PER_CELL = 6.75

Mesh = tuple[Array, Array]
"""Positions and edges."""


def hvor(nodes: int | None = None, *, mean_degree: float | None = None, seed: int = 0) -> Network:
    """The homogeneous Voronoi mesh, whose cells surround a ball of grid points with Gaussian noise of SD 0.1.

    Without `nodes` it has the paper's 28,991 cells. Nearly every node has degree 4, unless `mean_degree` is given.
    """
    return _network(lambda cells: voronoi_mesh(_noisy_ball(cells, 0.1, seed)), HVOR_CELLS, nodes, mean_degree, seed)


def pvor(nodes: int | None = None, *, mean_degree: float | None = None, seed: int = 0) -> Network:
    """The polar Voronoi mesh, whose cells surround two Gaussian clouds: SD 5 at (0, 0, 0) and SD 3 at (5, 5, 5).

    Without `nodes` the clouds have the paper's 10,000 and 18,752 points.
    """

    def mesh(cells: int) -> Mesh:
        random = np.random.default_rng(seed)
        wide = round(cells * PVOR_WIDE_CELLS / PVOR_CELLS)
        return voronoi_mesh(np.vstack([random.normal(0, 5, (wide, 3)), random.normal(5, 3, (cells - wide, 3))]))

    return _network(mesh, PVOR_CELLS, nodes, mean_degree, seed)


def conduit(nodes: int | None = None, *, seed: int = 0) -> Network:
    """A bean-shaped Voronoi mesh thinned to mean degree 2.8, by default with as many nodes as the lymph node.

    It is synthetic. Edges are about 10 µm long, as the conduits are.
    """

    def mesh(cells: int) -> Mesh:
        radius = (3 * cells / (4 * np.pi)) ** (1 / 3)
        # The rind of extra cells is cut away, and with it the far vertices of the hull.
        positions, edges = voronoi_mesh(_noisy_ball(round(4 / 3 * np.pi * (radius + 1.5) ** 3), 0.35, seed))
        inside = np.linalg.norm(positions, axis=1) < radius
        positions, edges = positions[inside], edges_among(inside, edges)
        joined = largest_piece(len(positions), edges)
        positions, edges = positions[joined], edges_among(joined, edges)
        return 26 * radius * _bean(_relaxed(positions, edges) / radius), edges

    return replace(_network(mesh, 0, CONDUIT_NODES if nodes is None else nodes, CONDUIT_DEGREE, seed), unit="µm")


def _network(
    mesh: Callable[[int], Mesh], paper_cells: int, nodes: int | None, mean_degree: float | None, seed: int
) -> Network:
    if nodes is None:
        positions, edges = mesh(paper_cells)
    else:
        check_size(nodes, mean_degree or 4)
        positions, edges = _of_size(mesh, int(nodes))
    if mean_degree is not None:
        edges = with_edge_count(positions, edges, round(mean_degree * len(positions) / 2), seed=seed)
    return numbered_network(len(positions), edges, positions)


def _of_size(mesh: Callable[[int], Mesh], nodes: int) -> Mesh:
    """A slightly larger mesh, less the nodes that are most hops from its middle, which leaves it connected."""
    cells = round(nodes / VERTICES_PER_CELL + np.sqrt(nodes) / 2) + 4
    positions, edges = mesh(cells)
    while len(positions) < nodes:
        cells = int(cells * nodes / len(positions)) + 2
        positions, edges = mesh(cells)
    middle = np.argmin(np.linalg.norm(positions - np.median(positions, axis=0), axis=1))
    outwards = breadth_first_order(edge_matrix(len(positions), edges), middle, directed=False)[0]
    kept = np.zeros(len(positions), dtype=bool)
    kept[outwards[:nodes]] = True
    return positions[kept], edges_among(kept, edges)


def _noisy_ball(count: int, noise: float, seed: int) -> Array:
    """The `count` grid points nearest the origin, each moved by Gaussian noise."""
    reach = int((3 * count / (4 * np.pi)) ** (1 / 3)) + 2
    grid = np.indices((2 * reach + 1,) * 3).reshape(3, -1).T - reach
    nearest = grid[np.argsort((grid**2).sum(axis=1), kind="stable")[:count]]
    return nearest + np.random.default_rng(seed).normal(0, noise, nearest.shape)


def voronoi_mesh(points: Array) -> Mesh:
    """The finite Voronoi vertices and edges: the centres of the Delaunay tetrahedra, joined across shared faces."""
    delaunay = scipy.spatial.Delaunay(points)
    corners = points[delaunay.simplices]
    sides = corners[:, 1:] - corners[:, :1]
    centres = corners[:, 0] + np.linalg.solve(sides, (sides**2).sum(axis=2, keepdims=True) / 2)[..., 0]
    pairs = np.column_stack([np.repeat(np.arange(len(centres)), points.shape[1] + 1), delaunay.neighbors.ravel()])
    return centres, pairs[pairs[:, 0] < pairs[:, 1]]


def _relaxed(positions: Array, edges: Array) -> Array:
    """Each node moved halfway to the mean of its neighbours, three times, which evens out the edges' lengths."""
    links = edge_matrix(len(positions), np.vstack([edges, edges[:, ::-1]]))
    for _ in range(3):
        positions = (positions + links @ positions / links.sum(axis=1).clip(1)[:, None]) / 2
    return positions


def _bean(ball: Array) -> Array:
    """The unit ball stretched, bent and dented on one side."""
    x, y, z = ball.T
    dent = 0.22 * np.exp(-4 * (x**2 + z**2)) * (1 - y) / 2
    return np.column_stack([1.3 * x, 0.9 * y - 0.33 * x**2 + dent, 0.85 * z])
