"""What a picture of a network shows. The browser's viewer, matplotlib and Plotly all draw this description."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from walkscope.arrays import Array
from walkscope.figures.palette import DIVERGING, EMPHASIS, SCALES, SEQUENTIAL


def _differ(low: float, high: float) -> bool:
    """By enough for a colour bar between them."""
    return high - low > 1e-6 * abs(high)


def has_place(values: Array, *, log: bool) -> Array:
    """Which values a colour bar can show."""
    return np.isfinite(values) & (values > 0 if log else True)


@dataclass(frozen=True)
class Values:
    """One number per node, or per edge, on a colour bar. NaN is grey."""

    values: Array
    title: str
    log: bool = False
    diverging: bool = False
    limits: tuple[float, float] | None = None
    missing: str = "No value"
    scale: str | None = None
    """One of `palette.SCALES`."""
    faint_below: bool = False
    """Whether what falls under the bar is drawn only as an outline."""

    @property
    def stops(self) -> Sequence[str]:
        return SCALES[self.scale] if self.scale else DIVERGING if self.diverging else SEQUENTIAL

    @property
    def missing_title(self) -> str:
        """For the legend's line on the values that have no place on the bar."""
        return "0 or no value" if self.log and (np.asarray(self.values) <= 0).any() else self.missing

    def plainest(self) -> "Values | Groups":
        """One swatch in place of a colour bar, when all values are equal."""
        known = np.isfinite(self.values)
        shown = self.values[known]
        if self.limits or not len(shown) or _differ(shown.min(), shown.max()):
            return self
        return Groups(known.astype(int) - 1, self.title, [f"{shown[0]:,.6g}"], self.missing)

    def span(self, *, log: bool) -> tuple[float, float] | None:
        """The two ends of the colour bar, never equal; None if no value has a place on such a scale."""
        values = np.asarray(self.values, dtype=np.float64)
        shown = values[has_place(values, log=log)]
        if not len(shown):
            return None
        low, high = float(shown.min()), float(shown.max())
        if self.limits and not (log and self.limits[0] <= 0):
            low, high = map(float, self.limits)
        elif self.diverging and not log:
            low, high = -max(-low, high), max(-low, high)
        if _differ(low, high):
            return low, high
        return (low / 2, low * 2) if low > 0 else (low - 1, low + 1)


@dataclass(frozen=True)
class Groups:
    """One label per node, or per edge, in a legend. Label −1 is grey."""

    labels: Array
    title: str
    names: Sequence[str] | None = None
    """By default the group with label i is named i + 1."""
    ungrouped: str = "None"

    def name_of(self, label: int) -> str:
        if label < 0:
            return self.ungrouped
        return str(label + 1 if self.names is None else self.names[label])


@dataclass(frozen=True)
class Sizes:
    """One number per node, or per edge, shown by size. Signs are ignored, and NaN is smallest."""

    values: Array
    title: str

    def levels(self, values: Array | None = None) -> Array:
        """From 0 to 1, by the square root, so that a node's area follows its value. Equal values lie at 0.4."""
        low, high = self._ends()
        sizes = np.abs(np.asarray(self.values if values is None else values, dtype=np.float64))
        if not _differ(low, high):
            return np.where(np.isfinite(sizes), 0.4, 0)
        return np.sqrt(np.nan_to_num((sizes - low) / (high - low)).clip(0, 1))

    def key(self) -> list[tuple[float, float]]:
        """The smallest, a middling and the largest value, each with its level. Empty if all are equal."""
        low, high = self._ends()
        if not _differ(low, high):
            return []
        middle = float(f"{low + (high - low) / 4:.2g}")
        middle = round(middle) if not (self.values > np.floor(self.values)).any() else middle
        values = [low, middle, high] if low < middle < high else [low, high]
        return list(zip(values, self.levels(np.array(values)).tolist(), strict=True))

    def _ends(self) -> tuple[float, float]:
        sizes = np.abs(self.values[np.isfinite(self.values)])
        return (float(sizes.min()), float(sizes.max())) if len(sizes) else (0, 0)


def radius_factor(levels: Array) -> Array:
    """A node's radius at these levels of `Sizes`, in typical radii."""
    return 0.45 + 1.35 * levels


def width_factor(levels: Array) -> Array:
    """A line's width, which follows the value itself."""
    return 0.35 + 2.4 * levels**2


@dataclass(frozen=True)
class ColouredEdges:
    """Takes the place of the network's plain edges. The pairs are usually `network.segments.ends`."""

    pairs: Array
    colouring: Values | Groups | None
    """A value or a label for each pair. With None they are grey."""
    arrows: Array | bool = False
    """Whether each pair, or every one, points from its first node to its second."""
    widths: Sizes | None = None
    negative: Array | bool = False
    """Such a pair is dashed, and ends in a bar where another has an arrow."""


@dataclass(frozen=True)
class Links:
    """Node pairs drawn boldly over the network, with a line in the legend."""

    pairs: Array
    title: str
    colour: str | None = None
    arrows: bool = False


@dataclass(frozen=True)
class Marks:
    """Nodes ringed and named, with a line in the legend."""

    nodes: Array
    title: str
    colour: str | None = None


@dataclass(frozen=True)
class Scene:
    colouring: Values | Groups | None = None
    focus: Array | None = None
    """A boolean per node. The nodes outside it fade to a faint outline of the network."""
    links: Sequence[Links] = ()
    marks: Sequence[Marks] = ()
    show_edges: bool = True
    """False where `links` take the place of the network's own edges."""
    edges: ColouredEdges | None = None
    sizes: Sizes | None = None
    """Without them, nodes that are higher on a colour bar are larger."""

    def overlay_colours(self) -> list[str]:
        """The colour of each of `links`, then of each of `marks`."""
        overlays: list[Links | Marks] = [*self.links, *self.marks]
        return [overlay.colour or EMPHASIS[place % len(EMPHASIS)] for place, overlay in enumerate(overlays)]
