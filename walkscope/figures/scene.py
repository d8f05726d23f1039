"""What a picture of a network shows. The browser's viewer and Plotly both draw this description."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from walkscope.arrays import Array
from walkscope.figures.palette import EMPHASIS


def _differ(low: float, high: float) -> bool:
    """By enough for a colour bar between them."""
    return high - low > 1e-6 * abs(high)


@dataclass(frozen=True)
class Values:
    """One number per node, or per edge, on a colour bar. NaN is grey."""

    values: Array
    title: str
    log: bool = False
    diverging: bool = False
    limits: tuple[float, float] | None = None
    missing: str = "No value"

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
        shown = values[np.isfinite(values) & (values > 0 if log else True)]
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
class ColouredEdges:
    """Takes the place of the network's plain edges. The pairs are usually `network.segments.ends`."""

    pairs: Array
    colouring: Values | Groups
    """A value or a label for each pair."""
    arrows: Array | bool = False
    """Whether each pair, or every one, points from its first node to its second."""
    widths: Array | None = None
    """Positive numbers, such as radii, by which lines are thicker and thinner."""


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

    def overlay_colours(self) -> list[str]:
        """The colour of each of `links`, then of each of `marks`."""
        overlays: list[Links | Marks] = [*self.links, *self.marks]
        return [overlay.colour or EMPHASIS[place % len(EMPHASIS)] for place, overlay in enumerate(overlays)]
