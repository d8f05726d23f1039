"""Where a picture puts the nodes: at their coordinates, in the 3D layout, or in a flat diagram."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from walkscope.arrays import Array
from walkscope.edge_lists import edge_matrix
from walkscope.errors import InputError
from walkscope.figures.framing import bounds, is_flat
from walkscope.layout.flat import flat_layout, name_boxes
from walkscope.network import Network

FLAT_BY_DEFAULT, MOST_FLAT = 200, 500
TYPE_PIXELS, PIXELS_PER_NODE = 14, 30
PLAUSIBLE_WINDING = (0.8, 3)


@dataclass(frozen=True, eq=False)
class Placement:
    points: Array
    """(n, 3), centred, and scaled so that all but far outliers lie within ±1."""
    centre: Array
    radius: float
    """The length that became 1."""
    half_sides: Array
    reach: float
    """Whatever lies farther from the centre is an outlier, and is drawn small and pale."""
    is_flat: bool
    is_anatomy: bool = False
    """Whether these are the network's own coordinates, in the unit of its lengths and radii."""
    nodes: Array | None = None
    """In a diagram, the nodes that it holds."""
    em: float | None = None
    """In a diagram, the largest type in which no names overlap."""

    @classmethod
    def at(cls, network: Network, positions: Array) -> "Placement":
        low, high = bounds(positions)
        centre, radius = (low + high) / 2, float((high - low).max() / 2) or 1.0
        points = np.clip((positions - centre) / radius, -1e4, 1e4)
        distances = np.linalg.norm(points, axis=1)
        has_outliers = (positions < low).any() or (positions > high).any()
        reach = float(min(1.08 * np.quantile(distances, 0.94), 3**0.5) if has_outliers else distances.max()) + 1e-3
        return cls(points, centre, radius, (high - low) / 2 / radius, reach, is_flat(positions), _is_anatomy(network))

    @classmethod
    def diagram(cls, network: Network, nodes: Array) -> "Placement":
        links = network.binary[nodes][:, nodes].nonzero()
        names = tuple(network.display_names[nodes])
        flat = _remembered_layout(np.array(links, dtype=np.int64).tobytes(), names)
        half_sides = np.r_[(np.abs(flat) + name_boxes(names) / 2).max(axis=0), 0]
        radius, points = float(half_sides.max()), np.zeros((network.n_nodes, 3))
        points[nodes, :2] = flat / radius
        return cls(points, np.zeros(3), radius, half_sides / radius, 1e3, True, nodes=nodes, em=1 / radius)

    def moved(self, places: Mapping[int, tuple[float, float]]) -> "Placement":
        """With the nodes that were dragged."""
        points = self.points.copy()
        for node in set(places).intersection([] if self.nodes is None else self.nodes.tolist()):
            points[node, :2] = places[node]
        return replace(self, points=points)

    @property
    def pixels(self) -> float:
        """What turns its measures into the pixels of Cytoscape and Gephi."""
        return TYPE_PIXELS / self.em if self.em else PIXELS_PER_NODE * len(self.points) ** 0.5

    @property
    def home_axes(self) -> Array:
        """The rows are the picture's right, its up, and the direction towards the eye, as the viewer opens."""
        if self.is_flat:
            return np.eye(3)
        sides = self.half_sides
        shift = (1 if sides[0] < sides[1] else 2) if sides[2] > 1.2 * max(sides[:2]) else 0
        x, y, z = np.roll(sides, -shift)
        is_slab = z < 0.6 * min(x, y)
        yaw, pitch = (0.25 if x >= y else 1.3, 1.0) if is_slab else (1.15 if x < 0.8 * y else 0.42, 0.35)
        right, back = np.array([np.cos(yaw), np.sin(yaw), 0]), np.array([-np.sin(yaw), np.cos(yaw), 0])
        up = np.sin(pitch) * back + [0, 0, np.cos(pitch)]
        return np.roll([right, up, np.cross(right, up)], shift, axis=1)


def placement(
    network: Network, positions: Callable[[], Array], layout: str | None = None, alone: Array | None = None
) -> Placement:
    """`positions` gives coordinates or the 3D layout, and `alone` the nodes of a selection that is shown alone."""
    nodes = diagram_nodes(network, layout, alone)
    return Placement.at(network, positions()) if nodes is None else Placement.diagram(network, nodes)


def diagram_nodes(network: Network, layout: str | None = None, alone: Array | None = None) -> Array | None:
    """None where the picture is not a flat diagram."""
    nodes = np.arange(network.n_nodes) if alone is None else alone
    if layout == "flat" and len(nodes) > MOST_FLAT:
        raise InputError(f"A flat diagram holds up to {MOST_FLAT} nodes, not {len(nodes):,}. Show a selection alone.")
    is_default = len(nodes) <= FLAT_BY_DEFAULT and (alone is not None or network.positions is None)
    return nodes if layout == "flat" or (layout is None and is_default) else None


@lru_cache(maxsize=32)
def _remembered_layout(links: bytes, names: tuple[str, ...]) -> Array:
    ends = np.frombuffer(links, dtype=np.int64).reshape(2, -1)
    return flat_layout(edge_matrix(len(names), ends.T), names)


def _is_anatomy(network: Network) -> bool:
    """A file may have lengths in µm and coordinates in voxels, or from a drawing program. A scale bar would lie."""
    segments = network.segments
    if network.positions is None or segments.lengths is None or not len(segments):
        return network.positions is not None
    rows = slice(None, None, 1 + len(segments) // 10_000)
    chords = np.linalg.norm(np.subtract(*network.positions[segments.ends[rows].T]), axis=1)
    least, most = PLAUSIBLE_WINDING
    return bool(1 / most <= np.median(chords / segments.lengths[rows]) <= 1 / least)
