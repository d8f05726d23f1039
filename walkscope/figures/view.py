"""A scene as seen from one side, with the display options that the viewer has too."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.figures.painting import Painted, paint
from walkscope.figures.palette import PLAIN, VESSEL
from walkscope.figures.placement import Placement
from walkscope.figures.scene import ColouredEdges, Scene, Values
from walkscope.figures.tubes import has_tubes
from walkscope.network import Network

NAMES_BY_DEFAULT, EDGES_BY_DEFAULT, MOST_NAMED_MARKS, MOST_NAMES = 130, 150_000, 30, 500
AXIS_VIEWS = {"x": [[0, 1, 0], [0, 0, 1], [1, 0, 0]], "y": [[1, 0, 0], [0, 0, 1], [0, -1, 0]], "z": np.eye(3)}

NodeSize = Annotated[float, Field(gt=0, le=10)]
Depth = Annotated[float, Field(ge=0, le=2)]
HiddenShare = Annotated[float, Field(ge=0, lt=1)]


@dataclass(frozen=True, eq=False)
class View:
    """None stands for the viewer's default."""

    axes: Array | None = None
    """The picture's right, its up, and the direction towards the eye."""
    window: Sequence[float] | None = None
    """Left, bottom, right and top, in the placement's measure. By default the whole network."""
    zoom: float = 1
    slab: Sequence[float] = (0, 0, 0, 0)
    """Its product with (x, y, z, 1) is within ±1 for what is shown."""
    named: Array | None = None
    """The nodes to name, the most important first."""
    edges: bool | None = None
    tubes: bool | None = None
    scale_bar: bool | None = None
    micrometres: float | None = None
    """In one unit of the coordinates, where the network does not say."""
    node_size: float = 1
    depth: float = 1
    hide: float = 0
    peaks: bool = False


@dataclass(frozen=True, eq=False)
class Shot:
    """All that one panel of a figure shows."""

    network: Network
    placement: Placement
    scene: Scene
    view: View
    caption: Sequence[str] = ()

    @cached_property
    def axes(self) -> Array:
        return self.placement.home_axes if self.view.axes is None else np.asarray(self.view.axes, dtype=np.float64)

    @cached_property
    def seen(self) -> Array:
        """Each node's place to the right, upwards, and towards the eye."""
        return self.placement.points @ self.axes.T

    def in_slab(self, points: Array) -> Array:
        return np.abs(points @ self.view.slab[:3] + self.view.slab[3]) <= 1

    @cached_property
    def present(self) -> Array:
        """Whether each node is drawn at all."""
        if self.placement.nodes is None:
            return self.in_slab(self.placement.points)
        return np.isin(np.arange(self.network.n_nodes), self.placement.nodes)

    @cached_property
    def in_focus(self) -> Array:
        return np.ones(self.network.n_nodes, dtype=bool) if self.scene.focus is None else np.asarray(self.scene.focus)

    @property
    def is_diagram(self) -> bool:
        return self.placement.em is not None

    @property
    def shows_edges(self) -> bool:
        is_few = self.is_diagram or self.network.n_edges <= EDGES_BY_DEFAULT or has_tubes(self.network, self.placement)
        is_default = self.scene.edges is not None or (self.scene.show_edges and is_few)
        return is_default if self.view.edges is None else self.view.edges

    @property
    def shows_tubes(self) -> bool:
        return self.shows_edges and has_tubes(self.network, self.placement) and self.view.tubes is not False

    @property
    def shows_scale_bar(self) -> bool:
        is_wanted = bool(self.network.unit) if self.view.scale_bar is None else self.view.scale_bar
        return self.placement.is_anatomy and is_wanted

    @property
    def edges(self) -> ColouredEdges | None:
        return self.scene.edges if self.shows_edges else None

    @property
    def is_of_edges(self) -> bool:
        """Where only the edges have colours, the nodes step back."""
        return self.edges is not None and self.edges.colouring is not None and self.scene.colouring is None

    @cached_property
    def painted(self) -> Painted:
        plain = VESSEL if self.shows_tubes and not self.is_of_edges else PLAIN
        return paint(self.scene.colouring, self.in_focus, hide=self.view.hide, plain=plain)

    @cached_property
    def painted_edges(self) -> Painted | None:
        if self.edges is None or self.edges.colouring is None:
            return None
        every = np.ones(len(self.edges.pairs), dtype=bool)
        return paint(self.edges.colouring, every, hide=self.view.hide * self.is_of_edges)

    @cached_property
    def ringed(self) -> Array:
        """The nodes that are always named."""
        few = [each.nodes for each in self.scene.marks if len(each.nodes) <= MOST_NAMED_MARKS]
        return np.concatenate([[], *few]).astype(int)

    @cached_property
    def named(self) -> Array:
        named = self.view.named
        if named is None:
            named = best_connected(self.network, self.in_focus & self.present)
            are_few = len(named) <= NAMES_BY_DEFAULT and not has_tubes(self.network, self.placement)
            named = named if are_few or self.is_diagram else named[:0]
        wanted = np.array(list(dict.fromkeys([*self.ringed, *named[:MOST_NAMES]])), dtype=int)
        return wanted[self.present[wanted]]


def best_connected(network: Network, among: Array) -> Array:
    nodes = np.flatnonzero(among)
    return nodes[np.argsort(-network.degrees[nodes], kind="stable")]


def highest(network: Network, scene: Scene, count: int) -> Array:
    """The nodes that are highest on the colour bar, or farthest from its middle; without one, the best connected."""
    if not isinstance(bar := scene.colouring, Values):
        return best_connected(network, np.ones(network.n_nodes, dtype=bool))[:count]
    values = np.abs(bar.values) if bar.diverging else np.asarray(bar.values)
    return np.argsort(-values.astype(np.float64), kind="stable")[: min(count, np.isfinite(values).sum())]


def axes_along(axis: str | None) -> Array | None:
    if axis is not None and axis not in AXIS_VIEWS:
        raise InputError(f"A network is viewed along x, y or z, not along “{axis}”.")
    return None if axis is None else np.array(AXIS_VIEWS[axis], dtype=np.float64)
