"""A panel's marks as matplotlib collections, gathered in any order and added from the back to the front."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import Collection, LineCollection, PathCollection, PolyCollection
from matplotlib.patches import Rectangle
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform

from walkscope.arrays import Array
from walkscope.figures.panel import Panel

MOST_VECTOR_MARKS = 12_000


class Layers:
    def __init__(self, axes: Axes, panel: Panel) -> None:
        self.axes, self.panel = axes, panel
        self.layers: list[tuple[float, Collection]] = []
        self.count = 0

    def lay_down(self) -> None:
        """Many marks become one image, under the text."""
        first, last = self.panel.frame
        frame = Rectangle(tuple(first), *(last - first), transform=self.axes.transData)
        for _, collection in sorted(self.layers, key=lambda layer: layer[0]):
            self.axes.add_collection(collection, autolim=False)  # first, since it clips to the whole page
            collection.set(clip_path=frame, rasterized=self.count > MOST_VECTOR_MARKS, zorder=1)

    def heads(self, order: float, corners: Any, **look: Any) -> None:
        self._add(order, PolyCollection(corners, gid="heads", **look), len(corners))

    def discs(self, order: float, nodes: Array, radii: Array, **look: Any) -> None:
        placed = {"offsets": self.panel.spots[nodes], "offset_transform": self.axes.transData}
        discs = PathCollection([Path.unit_circle()], radii**2, transform=IdentityTransform(), **placed, **look)
        self._add(order, discs, len(nodes))

    def strokes(self, order: float, ends: Any, colours: Any, widths: Any, **look: Any) -> None:
        if len(ends):
            self._add(order, LineCollection(ends, colors=colours, linewidths=widths, **look), len(ends))

    def _add(self, order: float, collection: Collection, count: int) -> None:
        if count:
            if name := collection.get_gid():
                collection.set_gid(f"{name}-{len(self.axes.collections) + len(self.layers)}")
            self.layers.append((order, collection))
            self.count += count
