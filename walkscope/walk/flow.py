"""Steady flow through a network of tubes, by Poiseuille's law: a segment's conductance is πr⁴/(8ηℓ)."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.network import Network, component_labels
from walkscope.progress import Progress, silent
from walkscope.walk.model import checked_nodes, checked_positive
from walkscope.walk.solver import Laplacian
from walkscope.walk.vessels import segment_lengths, segment_radii, segment_volumes, summed_matrix

# A smaller share of the range of pressures is rounding, as across the middle of a balanced bridge.
LEAST_DROP = 1e-13


@dataclass(frozen=True, eq=False)
class Flow:
    """Values of segments follow the network's table of them."""

    pressures: Array
    """At each node; NaN in a piece that has no set pressure."""
    flows: Array
    """Through each segment, from its source to its target. Exactly 0 where it is not perfused."""
    inflows: Array
    """What enters at each node from outside; negative where it leaves."""
    volumes: Array
    speeds: Array
    """The mean over each segment's cross-section."""
    stranded: Array
    """Nodes with a boundary value that no path joins to any other with a different one, so that nothing flows there."""

    @property
    def total(self) -> float:
        return float(self.inflows[self.inflows > 0].sum())

    @property
    def perfused_volume(self) -> float:
        return float(self.volumes[self.flows != 0].sum())


def solve_flow(
    network: Network,
    pressures: Mapping[int, float],
    inflows: Mapping[int, float],
    viscosity: float,
    *,
    radius: float | None = None,
    blocked: Sequence[int] | Array = (),
    progress: Progress = silent,
) -> Flow:
    """Boundary values are by node number; an outflow is a negative inflow. `blocked` are rows of the segments.

    Blocking leaves the boundary values as they are, but an inflow that it cuts off from every set pressure stops.
    """
    ends, n_nodes = network.segments.ends, network.n_nodes
    lengths, radii = segment_lengths(network), segment_radii(network, radius)
    conductances = math.pi * radii**4 / (8 * checked_positive(viscosity, "viscosity") * lengths)
    set_pressures, set_inflows = _boundary(network, pressures, inflows)
    is_set, is_boundary = np.isfinite(set_pressures), np.isfinite(set_pressures) | (set_inflows != 0)
    is_open = np.ones(len(ends), dtype=bool)
    is_open[_checked_rows(blocked, len(ends))] = False

    matrix = summed_matrix(ends[is_open], conductances[is_open], n_nodes)
    pieces = component_labels(matrix)
    is_determined = np.isin(pieces, pieces[is_set])
    # Each piece is solved above its own lowest pressure, so one whose set pressures are equal has exactly no flow.
    floors = np.full(pieces.max() + 1, np.inf)
    np.minimum.at(floors, pieces[is_set], set_pressures[is_set])
    heads = np.where(is_set, set_pressures - floors[pieces], 0)
    is_live = is_open & is_determined[ends[:, 0]] & _between_boundaries(ends, is_open, is_boundary)
    if len(free := np.flatnonzero(is_determined & ~is_set)):
        solve = Laplacian(matrix[free][:, free]).solver((matrix @ (1.0 * is_set))[free], progress=progress)
        for _ in range(2):  # the second round corrects the rounding of the first
            leaving = _leaving(ends, is_open * conductances * (heads[ends[:, 0]] - heads[ends[:, 1]]), n_nodes)
            heads[free] += solve((set_inflows - leaving)[free])

    drops = heads[ends[:, 0]] - heads[ends[:, 1]]
    flows = np.where(is_live & (np.abs(drops) > LEAST_DROP * np.abs(heads[ends]).max(axis=1)), conductances * drops, 0)
    if not flows.any() and is_open.all():
        raise InputError(_why_nothing_flows(network, np.flatnonzero(is_boundary)))
    entering = np.where(is_set, _leaving(ends, flows, n_nodes), set_inflows * is_determined)
    stranded = np.flatnonzero(is_boundary & ~np.isin(pieces, pieces[ends[flows != 0, 0]]))
    volumes = segment_volumes(network, radius)
    solved = np.where(is_determined, heads + floors[pieces], np.nan)
    return Flow(solved, flows, entering, volumes, np.abs(flows) * lengths / volumes, stranded)


def _boundary(network: Network, pressures: Mapping[int, float], inflows: Mapping[int, float]) -> tuple[Array, Array]:
    """Each node's set pressure or NaN, and its set inflow or 0."""
    set_pressures, set_inflows = np.full(network.n_nodes, np.nan), np.zeros(network.n_nodes)
    for given, values, what in ((pressures, set_pressures, "pressure"), (inflows, set_inflows, "inflow")):
        if given:
            checked_nodes(list(given), network.n_nodes, f"node with a set {what}")
        for node, value in given.items():
            if not isinstance(value, int | float | np.integer | np.floating) or not math.isfinite(value):
                raise InputError(f"The {what} at {network.names[node]} must be a number, not {value!r}.")
            values[node] = value
    if both := sorted(set(pressures) & set(inflows)):
        raise InputError(f"{network.names[both[0]]} has both a pressure and an inflow. Give it only one of them.")
    if not pressures and not inflows:
        raise InputError("Flow needs inlets and outlets: nodes with a pressure or an inflow.")
    pieces = network.components
    if len(loose := np.flatnonzero((set_inflows != 0) & ~np.isin(pieces, pieces[np.isfinite(set_pressures)]))):
        raise InputError(
            f"The pressure is undetermined: the piece of the network that holds {network.names[loose[0]]} has inflows "
            "but no set pressure. Give a pressure at one of its ends."
        )
    return set_pressures, set_inflows


def _checked_rows(blocked: Sequence[int] | Array, count: int) -> Array:
    rows = np.ravel(blocked)
    if len(rows) and (rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= count):
        raise InputError(f"Each blocked segment must be a row of the table of edges, numbered 0 to {count - 1}.")
    return rows.astype(np.intp)


def _leaving(ends: Array, flows: Array, n_nodes: int) -> Array:
    return np.bincount(ends[:, 0], flows, n_nodes) - np.bincount(ends[:, 1], flows, n_nodes)


def _between_boundaries(ends: Array, is_open: Array, is_boundary: Array) -> Array:
    """The segments on some path between two boundary nodes: those on a cycle through a node that joins them all."""
    import igraph

    outside, boundary = len(is_boundary), np.flatnonzero(is_boundary)
    links = np.vstack([ends[is_open], np.column_stack([boundary, np.full(len(boundary), outside)])])
    on_cycle = np.zeros(outside + 1, dtype=bool)
    # The base class gives each block as the edges of a spanning tree, which is far quicker than a cover of its nodes.
    for tree in igraph.GraphBase.biconnected_components(igraph.Graph(outside + 1, links), False):
        if len(tree) > 1 and (nodes := links[tree]).max() == outside:
            on_cycle[nodes] = True
    return on_cycle[ends[:, 0]] & on_cycle[ends[:, 1]]


def _why_nothing_flows(network: Network, boundary: Array) -> str:
    names, pieces = network.names[boundary], network.components[boundary]
    if len(boundary) == 1:
        return f"Nothing flows: only {names[0]} has a boundary value. Flow needs both an inlet and an outlet."
    if (pieces != pieces[0]).any():
        return (
            f"Nothing flows: no inlet reaches an outlet, as {names[0]} and {names[(pieces != pieces[0]).argmax()]} "
            "lie in different pieces of the network."
        )
    return "Nothing flows: all the set pressures are equal, and there is no inflow."
