"""A Plotly figure as a card that exports, follows the theme, and can select."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import plotly.graph_objects as go
from dash import dcc
from dash.development.base_component import Component

from pages.kit.page import Children, text_button
from pages.kit.parts import card, note
from pages.kit.visit import Visit
from walkscope.figures.theme import PLOTLY_CONFIG, template


def chart(
    visit: Visit,
    title: str,
    figure: go.Figure,
    *,
    explanation: Children = None,
    select: str | None = None,
    also: Mapping[str, str] | None = None,
    height: int = 300,
) -> Component:
    """A click puts the point's `customdata` (its first item, if it is a list) in the state key `select`.

    It makes the changes in `also` too. Two charts on one page need different titles.
    """
    drawn = figure.to_dict()
    drawn["layout"] = {"uirevision": visit.get("dataset") or "default", **drawn["layout"]}
    drawn["layout"]["template"] = template(dark=visit.is_dark)
    name = re.sub(r"\W+", "-", title.lower()).strip("-")
    config: Any = PLOTLY_CONFIG
    graph = dcc.Graph(
        id={"chart": name, "select": select or "", "also": urlencode(also or {})},
        figure=drawn,
        config=config,
        style={"height": height},
        className="chart",
    )
    save = text_button("Save", {"data-export": name, "aria-label": f"Save “{title}”"})
    return card(title, graph, note(explanation) if explanation else None, tools=[save])
