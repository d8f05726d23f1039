"""Boundary values for a flow that the user has not set: those of the file, or a suggestion."""

from dataclasses import dataclass

import numpy as np

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.network import Network

INLET_PRESSURE, OUTLET_PRESSURE, VISCOSITY = 60.0, 15.0, 3.0
"""In mmHg and cP: an arteriole, a venule, and blood."""
MOST_SUGGESTED = 6


@dataclass(frozen=True)
class Boundary:
    """By node number."""

    pressures: dict[int, float]
    inflows: dict[int, float]
    inlets: Array
    outlets: Array


def file_boundary(network: Network) -> Boundary | None:
    """From a file with a pressure at each point of its segments, as simulations of blood flow write.

    With flows too, each open end gets its flow, and the busiest outlet its pressure. Otherwise each gets its pressure.
    They are taken to be in mmHg and nl/min.
    """
    lines, ends = network.segments.centre_lines, network.segments.ends
    columns = {name.lower(): values for name, values in lines.columns.items()} if lines else {}
    if lines is None or "pressure" not in columns:
        return None
    points = np.column_stack([lines.offsets[:-1], lines.offsets[1:] - 1])
    rows, sides = _open_ends(ends)
    nodes, own, other = ends[rows, sides], points[rows, sides], points[rows, 1 - sides]
    pressures, drops = columns["pressure"][own], columns["pressure"][own] - columns["pressure"][other]
    drops[np.abs(drops) < 1e-9 * np.abs(pressures)] = 0  # a blind end
    if not (np.isfinite(drops).all() and (drops > 0).any() and (drops < 0).any()):
        return None
    is_set, inflows = np.ones(len(nodes), dtype=bool), np.zeros(len(nodes))
    if "flow" in columns and np.isfinite(columns["flow"][own]).all():
        inflows = np.sign(drops) * np.abs(columns["flow"][own])
        rising = np.argsort(inflows, kind="stable")
        is_set = np.isin(
            np.arange(len(nodes)), rising[np.unique(network.components[nodes[rising]], return_index=True)[1]]
        )
    return Boundary(
        _by_node(nodes[is_set], pressures[is_set]),
        _by_node(nodes[~is_set & (inflows != 0)], inflows[~is_set & (inflows != 0)]),
        nodes[drops > 0],
        nodes[drops < 0],
    )


def border_ends(network: Network) -> Array:
    """The open ends of the largest piece at which the border of an image cuts a vessel."""
    if "border" not in network.attributes:
        return np.empty(0, dtype=np.intp)
    is_end = np.bincount(network.segments.ends.ravel(), minlength=network.n_nodes) == 1
    return np.flatnonzero(is_end & (network.attributes["border"].to_numpy() == "yes") & (network.components == 0))


def suggested_ends(network: Network) -> tuple[Array, Array]:
    """Inlets and outlets among the widest open ends of the largest piece: the widest, and the next few.

    Ends on the border of an image come first, since the others are likely to be blind.
    """
    segments = network.segments
    rows, sides = _open_ends(segments.ends)
    nodes = segments.ends[rows, sides]
    widths = np.ones(len(nodes)) if segments.radii is None else segments.radii[rows]
    usable = network.components[nodes] == 0
    if len(cut := border_ends(network)) > 1:
        usable = np.isin(nodes, cut)
    if usable.sum() < 2:
        raise InputError(
            "Flow needs inlets and outlets, and this network has no two open ends to suggest. Choose some."
        )
    widest = nodes[usable][np.argsort(-widths[usable], kind="stable")[:MOST_SUGGESTED]]
    return widest[:1], np.sort(widest[1:])


def _open_ends(ends: Array) -> tuple[Array, ...]:
    """The row and the side of each segment's end that meets no other."""
    return np.nonzero(np.bincount(ends.ravel())[ends] == 1)


def _by_node(nodes: Array, values: Array) -> dict[int, float]:
    return dict(zip(nodes.tolist(), values.tolist(), strict=True))
