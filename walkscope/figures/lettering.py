"""What is written on a panel: names, the clock, the axes and the scale bar. It is real text in every format."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from walkscope.arrays import Array
from walkscope.figures.painting import number_text
from walkscope.figures.panel import Panel
from walkscope.figures.paper import INK, SOFT_INK, TYPE_POINTS, printable, text_width
from walkscope.figures.view import MOST_NAMED_MARKS
from walkscope.layout.flat import short_name

FOOT_HEIGHT = 20
_BACKING = {"boxstyle": "round,pad=0.06,rounding_size=0.2", "facecolor": "white", "alpha": 0.72, "linewidth": 0}


def write(axes: Axes, x: float, y: float, text: str, *, size: float = TYPE_POINTS, **look: Any) -> None:
    """`y` is the middle of the line."""
    look.setdefault("color", INK)
    axes.text(x, y + 0.35 * size, printable(text), size=size, zorder=3, **look)


def draw_names(axes: Axes, panel: Panel) -> None:
    """In a diagram a name stands beneath its node. Elsewhere it takes the first free place around it, if any."""
    shot, size = panel.shot, panel.type_points
    nodes = shot.named[panel.holds(panel.spots[shot.named])]
    is_ringed = np.isin(nodes, shot.ringed)
    radii = panel.radii[nodes] + 0.25 * size * is_ringed
    taken = np.column_stack([panel.spots[nodes], 0.8 * radii, 0.8 * radii])
    for node, radius, ringed in zip(nodes, radii, is_ringed, strict=True):
        text, spot = short_name(shot.network.display_names[node]), panel.spots[node]
        weight = "bold" if ringed and not shot.is_diagram else "normal"
        if shot.is_diagram:
            middle: Array | None = np.add(spot, [0, radius + 0.62 * size])
        else:
            half = np.array([text_width(text, size, weight) / 2 + 0.5, 0.55 * size])
            middle = _free_place(panel, spot, radius, half, taken, is_needed=ringed or len(nodes) <= MOST_NAMED_MARKS)
            if middle is not None:
                taken = np.vstack([taken, [*middle, *half]])
                _lead(axes, spot, radius, np.clip(spot, middle - half, middle + half))
        if middle is not None:
            write(axes, middle[0], middle[1], text, size=size, ha="center", weight=weight, bbox=_BACKING)


def _free_place(
    panel: Panel, spot: Array, radius: float, half: Array, taken: Array, *, is_needed: bool
) -> Array | None:
    """A name that is needed may stand off, at the end of a line."""
    sides = np.array([[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [-1, -1], [1, 1], [-1, 1]])
    gaps = (1, 7, 14, 22, 32) if is_needed else (1,)
    places = np.vstack([spot + sides[: 8 if gap > 1 else 4] * (radius + gap + half) for gap in gaps])
    places = places[panel.holds(places, -half[:, None])]
    is_free = (np.abs(places[:, None] - taken[:, :2]) >= half + taken[:, 2:]).any(axis=2).all(axis=1)
    return places[is_free.argmax()] if is_free.any() else None


def _lead(axes: Axes, spot: Array, radius: float, end: Array) -> None:
    if (distance := np.linalg.norm(end - spot)) > radius + 3:
        axes.plot(*np.transpose([spot + (end - spot) * radius / distance, end]), color=INK, linewidth=0.35)


def draw_caption(axes: Axes, panel: Panel) -> None:
    """Above the panel."""
    (left, top), lines = panel.corner, panel.shot.caption
    for number, line in enumerate(lines):
        look: dict[str, Any] = {"color": SOFT_INK} if number else {"weight": "bold"}
        write(axes, left + 4, top - 1.25 * TYPE_POINTS * (len(lines) - number - 0.5), line, **look)


def draw_scale_bar(axes: Axes, panel: Panel) -> None:
    """Beneath the panel."""
    shot, (right, bottom) = panel.shot, panel.corner + panel.size
    points_per_unit = panel.scale / shot.placement.radius / (shot.view.micrometres or 1)
    unit = "µm" if shot.view.micrometres else shot.network.unit or "units"
    length = round_length(0.22 * panel.size[0] / points_per_unit)
    ends = np.array([right - 6 - length * points_per_unit, right - 6])
    axes.plot(ends, [bottom + 4] * 2, color=INK, linewidth=1.6, solid_capstyle="butt", gid="scale-bar")
    write(axes, ends.mean(), bottom + 11, f"{number_text(length)} {unit}", ha="center")


def draw_directions(axes: Axes, panel: Panel) -> None:
    """Beneath the panel: where the axes of a volume point."""
    shot, origin = panel.shot, panel.corner + np.array([18, panel.size[1] + 6])
    for name, direction in zip("xyz", shot.axes[:2].T * [1, -1], strict=True):
        if (reach := np.linalg.norm(direction)) > 0.2:
            axes.plot(*np.transpose([origin, origin + 8 * direction]), color=SOFT_INK, linewidth=0.5)
            x, y = origin + direction * (8 + 3.5 / reach)
            write(axes, x, y, name, size=6, color=SOFT_INK, ha="center")


def round_length(most: float) -> float:
    decade = 10 ** np.floor(np.log10(most))
    return float(max(factor for factor in (1, 2, 5) if factor * decade <= most * (1 + 1e-9)) * decade)
