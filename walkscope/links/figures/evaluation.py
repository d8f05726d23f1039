"""Charts of how well the link indices do."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from walkscope.arrays import Array
from walkscope.figures.palette import GREY, group_colour
from walkscope.figures.theme import MUTED, plain
from walkscope.links.evaluation import Evaluation
from walkscope.links.indices import CAR_BASED, CLASSICAL, INDICES, MAIN_INDICES
from walkscope.links.validation import Validation

FAMILIES = list(dict.fromkeys(index.family for index in INDICES.values()))
REMOVED = "Links removed (%)"
POWER = "Prediction power (dB)"


def index_curves(
    indices: Sequence[str], x: Array, y: Array, errors: Array | None, *, x_title: str, y_title: str, best: str | None
) -> go.Figure:
    """One line per column of `y`. The ten main indices and the best show at first; the legend turns on the rest."""
    figure = go.Figure(layout={"xaxis_title": x_title, "yaxis_title": y_title, "legend_itemwidth": 34})
    for column, name in enumerate(indices):
        figure.add_scatter(
            x=x,
            y=_finite(y[:, column]),
            error_y=None if errors is None else _error_bars(errors[:, column]),
            name=name,
            mode="lines" if errors is None else "lines+markers",
            line=_line(name) | {"width": 3 if name == best else 1.5},
            marker_size=4,
            visible=True if name in (*MAIN_INDICES, best) else "legendonly",
            hovertemplate="%{y:.3g}",
        )
    return figure.update_layout(legend={"orientation": "v", "x": 1.01, "y": 1, "yanchor": "top", "font_size": 11})


def index_bars(indices: Sequence[str], values: Array, errors: Array | None, *, title: str) -> go.Figure:
    """One bar per index, the highest first, coloured by family. An index without a finite value has no bar."""
    table = pd.DataFrame({"value": _finite(values), "error": np.nan if errors is None else errors}, index=list(indices))
    table = table.sort_values("value", ascending=False, kind="stable")
    figure = go.Figure(layout={"yaxis_title": title, "barmode": "overlay"})
    for number, family in enumerate(FAMILIES):
        if len(rows := table[[INDICES[name].family == family for name in table.index]]):
            figure.add_bar(
                x=rows.index,
                y=rows["value"],
                error_y=None if errors is None else _error_bars(rows["error"].to_numpy()),
                name=family,
                marker_color=group_colour(number),
                hovertemplate="%{x}: %{y:.3g}<extra></extra>",
            )
    return figure.update_xaxes(categoryorder="array", categoryarray=table.index, tickangle=-50, tickfont_size=11)


def with_chance(figure: go.Figure, level: float) -> go.Figure:
    line = {"color": MUTED, "dash": "dot", "width": 1.5}
    return figure.add_hline(level, line=line, showlegend=True, name="Chance", opacity=1)


def power_bars(evaluation: Evaluation) -> go.Figure:
    return with_chance(index_bars(evaluation.indices, evaluation.power[0], evaluation.power_error[0], title=POWER), 0)


def power_curves(evaluation: Evaluation) -> go.Figure:
    percent, power, errors = 100 * evaluation.levels, evaluation.power, evaluation.power_error
    figure = index_curves(
        evaluation.indices, percent, power, errors, x_title=REMOVED, y_title=POWER, best=evaluation.best()
    )
    return with_chance(figure, 0)


def lcp_along_removal(evaluation: Evaluation) -> go.Figure:
    curve = go.Scatter(x=100 * evaluation.levels, y=evaluation.lcp, error_y=_error_bars(evaluation.lcp_error))
    curve.update(mode="lines+markers", hovertemplate="%{y:.3f}<extra></extra>")
    layout = {"xaxis_title": REMOVED, "yaxis_title": "LCP-correlation", "yaxis_rangemode": "tozero"}
    return go.Figure(curve, layout=layout)


def precision_curves(validation: Validation) -> go.Figure:
    indices, listed = validation.indices, np.arange(1, validation.curves.shape[1] + 1)
    best = indices[int(validation.aup.argmax())]
    figure = index_curves(
        indices, listed, validation.curves.T, None, x_title="Predictions", y_title="Precision", best=best
    )
    return with_chance(figure.update_yaxes(range=[0, 1.03]), validation.chance)


def worst_case_bars(worst: pd.DataFrame, by_network: dict[str, dict[str, float]], *, title: str) -> go.Figure:
    """The worst case as a bar, under a dot for each network."""
    names = worst["index"].tolist()
    figure = go.Figure(layout={"yaxis_title": title, "xaxis_tickangle": -50})
    figure.add_bar(x=names, y=_finite(worst["worst"].to_numpy()), name="Worst case", marker_color=GREY, opacity=0.6)
    for number, (network, values) in enumerate(by_network.items()):
        marker = {"color": group_colour(number), "size": 8, "symbol": number % 5}
        heights = _finite(np.array([values[name] for name in names]))
        figure.add_scatter(x=names, y=heights, name=plain(network), mode="markers", marker=marker)
    return figure


def _line(name: str) -> dict[str, Any]:
    """A classical index is dashed, in the colour of its CAR-based version."""
    place, pairs = list(INDICES).index(name), len(MAIN_INDICES) // 2
    dash = {CLASSICAL: "dash", CAR_BASED: "solid"}.get(INDICES[name].family, "dot")
    return {"color": group_colour(place % pairs if name in MAIN_INDICES else place - pairs), "dash": dash}


def _error_bars(errors: Array) -> dict[str, Any]:
    return {"array": np.nan_to_num(errors), "thickness": 1, "width": 2, "color": MUTED}


def _finite(values: Array) -> Array:
    return np.where(np.isfinite(values), values, np.nan)
