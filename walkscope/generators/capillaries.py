"""A simulated bed of microvessels, flat like a mesentery, with the pressures and flows that such a file holds."""

from dataclasses import replace

import numpy as np
import scipy
from scipy.sparse.csgraph import dijkstra

from walkscope.arrays import Array
from walkscope.edge_lists import edges_among, largest_piece
from walkscope.network import Network, numbered_names
from walkscope.segments import CentreLines, Segments
from walkscope.walk.boundary import INLET_PRESSURE, OUTLET_PRESSURE, VISCOSITY
from walkscope.walk.flow import solve_flow
from walkscope.walk.units import Units
from walkscope.walk.vessels import summed_matrix

COLUMNS, ROWS, SPACING, CAPILLARY_RADIUS = 22, 15, 220.0, 3.0


def capillary_bed(*, seed: int = 0) -> Network:
    """An arteriole branches into one half of a mesh, and a venule drains the other. Radii follow Murray's law."""
    random = np.random.default_rng(seed)
    grid = np.indices((COLUMNS, ROWS)).reshape(2, -1).T - (np.array([COLUMNS, ROWS]) - 1) / 2
    mesh = scipy.spatial.Voronoi(grid + random.normal(0, 0.3, grid.shape))
    edges = np.array([pair for pair in mesh.ridge_vertices if -1 not in pair])
    inside = np.linalg.norm(mesh.vertices / [COLUMNS / 2 - 1, ROWS / 2 - 1], axis=1) < 1
    flat, edges = mesh.vertices[inside], edges_among(inside, edges)
    joined = largest_piece(len(flat), edges)
    flat, edges = flat[joined], edges_among(joined, edges)

    sides, roots = [flat[:, 0].argmin(), flat[:, 0].argmax()], [len(flat), len(flat) + 1]
    flat = np.vstack([flat, flat[sides] + [[-1.5, 0], [1.5, 0]]])
    ends = np.vstack([edges, np.column_stack([roots, sides])]).astype(np.int32)
    positions = SPACING * np.pad(flat, ((0, 0), (0, 1)))
    lengths = np.linalg.norm(positions[ends[:, 0]] - positions[ends[:, 1]], axis=1)
    radii = CAPILLARY_RADIUS * np.cbrt(_served(ends, lengths, roots)) * random.lognormal(0, 0.1, len(ends))
    segments = Segments(ends, lengths=lengths, radii=radii)
    network = Network.of_segments(numbered_names(len(flat)), segments, False, positions=positions, unit="µm")

    units = Units(1.0)
    flow = solve_flow(network, {roots[0]: INLET_PRESSURE, roots[1]: OUTLET_PRESSURE}, {}, VISCOSITY / units.viscosity)
    values = {"Pressure": flow.pressures[ends.ravel()], "Flow": np.repeat(np.abs(flow.flows) * units.flow, 2)}
    lines = CentreLines(positions[ends.ravel()], 2 * np.arange(len(ends) + 1), values)
    return Network.of_segments(
        network.names, replace(segments, centre_lines=lines), False, positions=positions, unit="µm"
    )


def _served(ends: Array, lengths: Array, roots: list[int]) -> Array:
    """For each segment, the nodes whose shortest way to the nearer root takes it; at least 1."""
    matrix = summed_matrix(ends, lengths, int(ends.max()) + 1)
    distances, parents, _ = dijkstra(matrix, indices=roots, min_only=True, return_predecessors=True)
    below = np.ones(len(parents))
    for node in np.argsort(-distances)[: -len(roots)]:
        below[parents[node]] += below[node]
    first, second = ends.T
    return np.where(parents[first] == second, below[first], np.where(parents[second] == first, below[second], 1))
