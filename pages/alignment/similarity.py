"""The similarity heatmap. assets/alignment.js puts a zoom in the state, and the server sends that part in detail."""

import re

from dash import html

from pages.alignment.choices import aligned, aligned_if_ready, chosen_pair, page, pair
from pages.alignment.controls import unanswered
from pages.kit.charts import chart
from pages.kit.controls import Choice
from pages.kit.page import Children
from pages.kit.parts import card, row, sets
from pages.kit.visit import Visit
from walkscope.alignment.figures.similarity import ORDERS, sides, similarity_figure
from walkscope.alignment.result import Alignment

ORDER = Choice("order", "Sort by", ORDERS)


def kind_choice(alignment: Alignment) -> Choice:
    kinds = ["topological"] if alignment.biological_costs is None else ["overall", "topological", "biological"]
    return Choice("similarity", "Similarity", {kind: kind.capitalize() for kind in kinds})


@page.panel
def heatmap_controls(visit: Visit) -> Children:
    if (alignment := aligned_if_ready(visit)) is None:
        return None
    return card("Heatmap", row(kind_choice(alignment).control(visit), ORDER.control(visit), fill=True))


@page.cached_panel
def heatmap(visit: Visit) -> Children:
    if waiting := unanswered(visit):
        return waiting
    alignment, both = aligned(visit), pair(visit)
    zoom = re.fullmatch(",".join([r"(\d{1,9})"] * 4), visit.get("window") or "")
    rows, columns = sides(alignment, ORDER(visit), zoom and tuple(map(int, zoom.groups())))
    kind = kind_choice(alignment)(visit)
    figure = similarity_figure(alignment, kind, rows, columns, both.names, chosen=chosen_pair(visit, alignment))
    cells = {"y": [rows.start, rows.step], "x": [columns.start, columns.step]}
    figure.update_layout(meta={"cells": cells}, uirevision=f"{cells} {len(rows.nodes)} {len(columns.nodes)}")

    explanation: list[Children] = [
        f"The {kind} similarity of {len(rows.nodes):,} nodes of G to {len(columns.nodes):,} of H. ",
        f"Each cell is the mean of {rows.step} × {columns.step} pairs. " if rows.step * columns.step > 1 else "",
        "Drag over a part to zoom in. ",
        sets("Show all", window=None) if zoom else None,
    ]
    return chart(visit, "Similarity", figure, explanation=html.Span(explanation), select="pair")
