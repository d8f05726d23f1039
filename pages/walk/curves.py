"""The charts of a walk over time. The browser has the frames, so it adds the curves to these axes."""

from contextlib import suppress
from typing import Any

import plotly.graph_objects as go
from dash import html

from pages.kit.charts import chart
from pages.kit.page import Children
from pages.kit.visit import Awaited, Visit
from pages.walk.asked import AskedWalk
from pages.walk.asked_flow import asked_for
from pages.walk.frames import film_key
from pages.walk.page import PAGE
from walkscope.errors import InputError
from walkscope.figures.palette import EMPHASIS, group_colour
from walkscope.figures.theme import MUTED

DISPLACEMENT = (
    "The mean square of the straight distance from a walker's start, as cell trackers measure it. It levels off as "
    "the walkers fill the network. Start from every node to average over the whole."
)


def _animated(visit: Visit) -> AskedWalk | None:
    """None where there is no animation. Other panels say why."""
    with suppress(InputError, Awaited):
        asked = asked_for(visit)
        asked.prepared()
        asked.marks()
        return asked if asked.is_animated else None
    return None


@PAGE.cached_panel
def progress_chart(visit: Visit) -> Children:
    if (asked := _animated(visit)) is None:
        return None
    if asked.drains:
        return _axes(asked, "measure", "Share arrived at an outlet", {"range": [-0.02, 1.04], "tickformat": ".0%"})
    if not asked.prepared().has_limits:
        return None
    return _axes(asked, "measure", "Distance to the stationary field", {"title": "distance", "rangemode": "tozero"})


@PAGE.cached_panel
def history_chart(visit: Visit) -> Children:
    if (asked := _animated(visit)) is None:
        return None
    name = asked.network.display_names[asked.followed if visit.node is None else visit.node]
    return _axes(asked, "history", f"Probability at node {name}", {"title": "p", "rangemode": "tozero"}, height=150)


@PAGE.cached_panel
def displacement_chart(visit: Visit) -> Children:
    if (asked := _animated(visit)) is None or asked.displaced_from is None:
        return None
    axis = {"title": "µm²", "type": "log", "dtick": 1, "exponentformat": "power"}
    return _axes(asked, "displacement", "Mean squared displacement", axis, explanation=DISPLACEMENT)


def _axes(
    asked: AskedWalk,
    curve: str,
    title: str,
    y_axis: dict[str, Any],
    *,
    explanation: str | None = None,
    height: int = 220,
) -> Children:
    figure = go.Figure()
    # Where walkers alternate between two sets of nodes, a node's odd steps have a curve of their own.
    for place, name in enumerate(["even steps", "odd steps"] if curve == "history" else [""]):
        line = {"color": group_colour(place), "width": 2}
        figure.add_scatter(mode="lines", name=name, line=line, hovertemplate="t = %{text}<br>%{y:.3~g}<extra></extra>")
    upright = {"type": "line", "yref": "paper", "y0": 0, "y1": 1}
    figure.add_shape(upright, x0=1, x1=1, visible=False, line={"color": EMPHASIS[0], "width": 1.5})  # the time shown
    if tau := asked.relaxation_time:
        label = {"text": "τ", "textposition": "end", "textangle": 0, "yanchor": "bottom", "padding": 0}
        figure.add_shape(upright, x0=tau, x1=tau, line={"color": MUTED, "width": 1, "dash": "dot"}, label=label)
    x_title = {"text": "t (steps)" if asked.in_steps else "t", "standoff": 7}
    x_axis = {"type": "log", "title": x_title, "dtick": 1, "tickformat": "~s", "range": [0, 3]}
    figure.update_layout(xaxis=x_axis, yaxis=y_axis, hovermode="x", dragmode=False, font_size=11, uirevision=None)
    figure.update_layout(modebar_remove=["zoom", "pan", "resetScale"], margin={"t": 16, "b": 0, "l": 0, "r": 4})
    figure.update_layout(showlegend=False, legend={"x": 1, "xanchor": "right", "y": 1, "yanchor": "top"})
    attributes: dict[str, Any] = {"data-walk-chart": curve, "data-film": film_key(asked)}
    return html.Div(chart(asked.visit, title, figure, explanation=explanation, select="t", height=height), **attributes)
