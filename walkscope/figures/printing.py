"""A figure for a paper, drawn with matplotlib: one shot of a network, or a strip of several, over one legend."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from walkscope.errors import InputError
from walkscope.figures.legend import blocks_of, draw_legend
from walkscope.figures.lettering import FOOT_HEIGHT, draw_caption, draw_directions, draw_names, draw_scale_bar
from walkscope.figures.marks import Marks
from walkscope.figures.panel import Panel
from walkscope.figures.paper import SMALLEST_POINTS, TYPE_POINTS, Paper, Printed, lacks_letters, typesetting
from walkscope.figures.view import Shot

TALLEST = 0.9
"""A panel's height, as a share of its width."""
NARROWEST_PANEL, MOST_COLUMNS = 120, 4
MOST_MARKS = 5_000_000


def print_figure(shots: Sequence[Shot], paper: Paper) -> Printed:
    marks = sum(shot.network.n_nodes + shot.shows_edges * shot.network.n_edges for shot in shots)
    if marks > MOST_MARKS:
        raise InputError(f"A figure holds up to {MOST_MARKS:,} nodes and edges, not {marks:,}. Leave out the edges.")
    with typesetting():
        axes = _blank()
        most_columns = int(np.clip(paper.points // NARROWEST_PANEL, 1, MOST_COLUMNS))
        columns = math.ceil(len(shots) / math.ceil(len(shots) / most_columns))
        width, bottom = paper.points / columns, 0.0
        heading = 1.25 * TYPE_POINTS * max(len(shot.caption) for shot in shots)
        panels: list[Panel] = []
        for place, shot in enumerate(shots):
            top = panels[-1].corner[1] if place % columns else bottom + heading + 3 * bool(heading)
            panels.append(
                panel := Panel.fitted(shot, np.array([width * (place % columns), top]), width, TALLEST * width)
            )
            bottom = top + panel.size[1]
            Marks(axes, panel).draw()
            draw_names(axes, panel)
            draw_caption(axes, panel)
        if is_volume := shot.placement.is_anatomy and not shot.placement.is_flat:
            draw_directions(axes, panel)
        if shot.shows_scale_bar:
            draw_scale_bar(axes, panel)
        bottom += FOOT_HEIGHT * (is_volume or shot.shows_scale_bar)
        fullest = max(panels, key=lambda each: len(each.shot.painted.entries))
        bottom = draw_legend(axes, blocks_of(fullest), bottom, paper.points) + 3
        return Printed(paper.print(_cut(axes, paper.points, bottom)), _cautions(axes, panel, paper))


def print_marks(shot: Shot, paper: Paper, height: float) -> bytes:
    """The network alone, on a clear background of this height in points."""
    with typesetting():
        axes, panel = _blank(), Panel.fitted(shot, np.zeros(2), paper.points, height)
        panel.corner[1] = (height - panel.size[1]) / 2
        Marks(axes, panel).draw()
        return paper.print(_cut(axes, paper.points, height), clear=True)


def _blank() -> Axes:
    axes = Figure().add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    axes.set_autoscale_on(False)
    return axes


def _cut(axes: Axes, width: float, height: float) -> Figure:
    """One unit of the axes is one point, from the top left corner."""
    figure = axes.get_figure(root=True)
    assert figure is not None
    figure.set_size_inches(width / 72, height / 72)
    axes.set(xlim=(0, width), ylim=(height, 0))
    return figure


def _cautions(axes: Axes, panel: Panel, paper: Paper) -> list[str]:
    cautions = []
    if len(panel.shot.named) and panel.type_points < SMALLEST_POINTS:
        cautions.append(
            f"To keep clear of each other the names are {panel.type_points:.1f} pt high, and journals ask for "
            f"{SMALLEST_POINTS} pt or more. A wider figure or fewer nodes would give that."
        )
    if paper.format != "svg" and any(lacks_letters(text.get_text()) for text in axes.texts):
        cautions.append("The figure's type lacks some letters of these names. An SVG file keeps them all.")
    return cautions
