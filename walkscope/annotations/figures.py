"""The chart of enriched terms."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from walkscope.annotations.validation import SIGNIFICANT
from walkscope.figures.palette import group_colour
from walkscope.figures.theme import plain
from walkscope.wording import shortened

BARS, LONGEST_NAME = 15, 42


def enriched_terms(terms: pd.DataFrame) -> go.Figure:
    """Bars of −log₁₀ q, for the first terms that are more common than chance, against the line of significance."""
    rows = terms[terms["fold"] > 1].head(BARS)
    bars = go.Bar(
        x=-np.log10(np.maximum(rows["q_value"], 1e-300)),
        y=np.arange(len(rows)),
        orientation="h",
        marker_color=group_colour(0),
        hovertext=[
            f"{plain(row.name)}<br>{row.with_term:,} of {row.annotated:,} nodes, "
            f"{row.fold:.3g}-fold, q = {row.q_value:.2g}"
            for row in rows.itertuples()
        ],
        hoverinfo="text",
    )
    names = [plain(shortened(name, LONGEST_NAME)) for name in rows["name"]]
    y_axis = {"tickvals": list(range(len(rows))), "ticktext": names, "autorange": "reversed", "showgrid": False}
    figure = go.Figure(bars).add_vline(-np.log10(SIGNIFICANT), line={"dash": "dash", "width": 1})
    return figure.update_layout(xaxis_title="−log₁₀ q", yaxis=y_axis)
