"""The two charts beside the picture. The browser has the frames, so it adds the curves to these axes."""

from typing import Any

import plotly.graph_objects as go
from dash import html

from pages.kit.charts import chart
from pages.kit.page import Children
from pages.kit.parts import card, note
from pages.kit.visit import Visit
from pages.walk.page import PAGE, SHOW
from pages.walk.plan import Plan
from walkscope.figures.palette import EMPHASIS, group_colour
from walkscope.figures.theme import MUTED


@PAGE.panel
def progress_chart(visit: Visit) -> Children:
    plan = Plan(visit)
    if not plan.outlets:
        axis = {"title": "distance", "rangemode": "tozero"}
        return _axes(plan, "measure", "Distance to the stationary field", axis)
    visit.value(plan.outlet_times)
    if SHOW(visit) == "time":
        text = "How long a walker from each node takes, on average, to reach an outlet. Grey nodes reach none."
        return card("Time to an outlet", note(text))
    return _axes(plan, "measure", "Share arrived at an outlet", {"range": [-0.02, 1.04], "tickformat": ".0%"})


@PAGE.panel
def history_chart(visit: Visit) -> Children:
    plan = Plan(visit)
    if plan.outlets and (SHOW(visit) == "time" or visit.stored(plan.outlet_times) is None):
        return None
    name = plan.network.display_names[plan.first_followed if visit.node is None else visit.node]
    return _axes(plan, "history", f"Probability at node {name}", {"title": "p", "rangemode": "tozero"})


def _axes(plan: Plan, curve: str, title: str, y_axis: dict[str, Any]) -> Children:
    line = {"color": group_colour(0), "width": 2}
    figure = go.Figure(go.Scatter(mode="lines", line=line, hovertemplate="t = %{x:,}<br>%{y:.3~g}<extra></extra>"))
    upright = {"type": "line", "yref": "paper", "y0": 0, "y1": 1}
    figure.add_shape(upright, x0=1, x1=1, visible=False, line={"color": EMPHASIS[0], "width": 1.5})  # the time shown
    tau = plan.spectrum.relaxation_time
    label = {"text": "τ", "textposition": "end", "textangle": 0, "yanchor": "bottom", "padding": 0}
    figure.add_shape(upright, x0=tau, x1=tau, line={"color": MUTED, "width": 1, "dash": "dot"}, label=label)
    x_axis = {
        "type": "log",
        "title": {"text": "t (steps)", "standoff": 7},
        "dtick": 1,
        "tickformat": "~s",
        "range": [0, 3],
    }
    figure.update_layout(xaxis=x_axis, yaxis=y_axis, hovermode="x", dragmode=False, font_size=11, uirevision=None)
    figure.update_layout(modebar_remove=["zoom", "pan", "resetScale"], margin={"t": 16, "b": 0, "l": 0, "r": 4})
    attributes: dict[str, Any] = {"data-walk-chart": curve}
    return html.Div(chart(plan.visit, title, figure, select="t", height=150), **attributes)
