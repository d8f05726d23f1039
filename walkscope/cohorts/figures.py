"""Charts of an experiment. A specimen is one dot or one curve, and a group has one colour in all of them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from walkscope.arrays import Array
from walkscope.figures.palette import GREY, group_colour
from walkscope.figures.theme import MUTED, plain
from walkscope.monte_carlo import LEVEL

LARGEST_EFFECT_DRAWN = 6.0
MANY_SPECIMENS = 40
FOUND = "#d55e00"
STANDINGS = ((f"q ≤ {LEVEL}", FOUND, 9), (f"only p ≤ {LEVEL}", "#7b6f96", 8), (f"p > {LEVEL}", GREY, 6))


def dots(table: pd.DataFrame, groups: Sequence[str], shown: Sequence[str], title: str, *, paired: bool) -> go.Figure:
    """`table` has specimen, group, pair, region and value. `groups` sets the colours, and `shown` the places."""
    table = table[table["group"].isin(shown) & table["value"].notna()]
    regions = list(dict.fromkeys(table["region"]))
    slots = pd.Index(regions).get_indexer(table["region"]) * (len(shown) + 1) + pd.Index(shown).get_indexer(
        table["group"]
    )
    table = table.assign(slot=slots)
    # The golden ratio spreads dots of neighbouring values evenly to both sides.
    ranks = table.groupby("slot")["pair" if paired else "value"].rank(method="dense" if paired else "first")
    table = table.assign(x=table["slot"] + (0.2 if paired else 0.4) * ((0.5 + 0.618 * (ranks - 1)) % 1 - 0.5))
    traces = []
    if paired:
        lines = [pair.sort_values("slot") for _, pair in table[table["pair"] != ""].groupby(["region", "pair"])]
        traces.append(_lines([(each["x"], each["value"]) for each in lines], GREY, 0.8, hoverinfo="skip"))
    for group, own in sorted(table.groupby("group"), key=lambda item: shown.index(str(item[0]))):
        colour, means = group_colour(groups.index(str(group))), own.groupby("slot")["value"].mean()
        traces.append(_lines([([x - 0.3, x + 0.3], [y, y]) for x, y in means.items()], colour, 2.5, hoverinfo="y"))
        marker = {"color": colour, "size": 6 if len(table) > MANY_SPECIMENS else 9, "opacity": 0.85}
        hover = {"hovertext": list(map(plain, own["specimen"])), "hoverinfo": "text+y"}
        listed = {"name": plain(group), "showlegend": regions != [""]}
        traces.append(go.Scatter(x=own["x"], y=own["value"], mode="markers", marker=marker, **hover, **listed))
    if regions == [""]:
        places, ticks = (
            np.arange(len(shown), dtype=float),
            [f"{plain(name)} (n = {(table['group'] == name).sum()})" for name in shown],
        )
    else:
        places, ticks = np.arange(len(regions)) * (len(shown) + 1) + (len(shown) - 1) / 2, list(map(plain, regions))
    reach = [-0.6, len(regions) * (len(shown) + 1) - 1.4]
    xaxis = {"tickvals": list(places), "ticktext": ticks, "range": reach, "showgrid": False}
    return go.Figure(traces, {"xaxis": xaxis, "yaxis": {"title": plain(title)}})


def effects(tests: pd.DataFrame, titles: Sequence[str], axis: str) -> go.Figure:
    """A row for each measure, and in it a dot for each region. A click gives the measure."""
    rows = list(dict.fromkeys(titles))
    tests = tests.assign(row=pd.Index(rows).get_indexer(pd.Index(titles))).dropna(subset="q")
    traces = [_lines([([0, 0], [-0.6, len(rows) - 0.4])], MUTED, 1, hoverinfo="skip")]
    for standing, own in tests.groupby((tests["q"] > LEVEL).astype(int) + (tests["p"] > LEVEL)):
        name, colour, size = STANDINGS[int(str(standing))]
        places = own["region"] if "region" in own else [""] * len(own)
        texts = [
            f"{plain(place)} {effect:.3g}, q = {q:.2g}"
            for place, effect, q in zip(places, own["effect"], own["q"], strict=True)
        ]
        traces.append(
            go.Scatter(
                x=own["effect"].clip(-LARGEST_EFFECT_DRAWN, LARGEST_EFFECT_DRAWN),
                y=own["row"],
                customdata=own["measure"],
                mode="markers",
                name=name,
                marker={"color": colour, "size": size},
                hovertext=texts,
                hoverinfo="text",
            )
        )
    cut = f", drawn up to ±{LARGEST_EFFECT_DRAWN:g}" if (tests["effect"].abs() > LARGEST_EFFECT_DRAWN).any() else ""
    yaxis = {"tickvals": list(range(len(rows))), "ticktext": rows, "range": [len(rows) - 0.4, -0.6]}
    return go.Figure(traces, {"xaxis": {"title": plain(axis) + cut}, "yaxis": yaxis})


def distributions(
    quantiles: Array, shares: Array, table: pd.DataFrame, groups: Sequence[str], shown: Sequence[str], title: str
) -> go.Figure:
    """Each specimen's cumulative distribution. `quantiles` has a row for each row of `table`."""
    traces, is_crowded = [], len(table) > MANY_SPECIMENS
    for group in shown:
        curves = [(row, shares) for row in quantiles[(table["group"] == group).to_numpy()]]
        style = {
            "name": plain(group),
            "showlegend": True,
            "opacity": 0.35 if is_crowded else 0.8,
            "hoverinfo": "name+x+y",
        }
        traces.append(_lines(curves, group_colour(groups.index(group)), 1 if is_crowded else 1.5, **style))
    is_wide = np.nanmin(quantiles) > 0 and np.nanmax(quantiles) > 8 * np.nanmedian(quantiles)
    xaxis = {"title": plain(title), "type": "log" if is_wide else "linear"}
    return go.Figure(traces, {"xaxis": xaxis, "yaxis": {"title": "Share at or below", "range": [0, 1.02]}})


def chance_sets(largest: Array, observed: int) -> go.Figure:
    """How often a relabelling gives a connected set of each size."""
    sizes = np.unique(np.r_[largest, observed])
    shares = 1 - np.searchsorted(np.sort(largest), sizes) / len(largest)
    curve = go.Scatter(x=sizes, y=shares, mode="lines", name="Relabelled groups", line={"color": MUTED})
    marker = {"color": FOUND, "size": 10}
    own = go.Scatter(x=[observed], y=shares[sizes == observed], mode="markers", name="The true groups", marker=marker)
    axes = {
        "xaxis": {"title": "Edges in the largest set"},
        "yaxis": {"title": "Share with as many", "type": "log", "dtick": 1},
    }
    return go.Figure([curve, own], axes)


def _lines(curves: Sequence[tuple], colour: str, width: float, **style: object) -> go.Scatter:
    """Many curves as one trace, which draws as quickly as one."""
    x, y = (np.concatenate([[], *(np.append(curve[axis], np.nan) for curve in curves)]) for axis in (0, 1))
    return go.Scatter(x=x, y=y, mode="lines", line={"color": colour, "width": width}, **{"showlegend": False} | style)
