"""Charts of several networks' profiles. A network has one colour in all of them."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from walkscope.arrays import Array
from walkscope.compare.findings import Named
from walkscope.figures.palette import group_colour
from walkscope.figures.theme import MUTED, plain


def cheeger_bars(profiles: Named) -> go.Figure:
    """With room above the bars, so that networks which are all coherent look so."""
    figure = _bars(profiles, [each.runs.cheeger for _, each in profiles], "Mean Cheeger mixing")
    return figure.update_yaxes(range=[0, min(1.08, 3 * max(each.runs.cheeger.max() for _, each in profiles))])


def entry_bars(profiles: Named) -> go.Figure:
    return _spread_bars(profiles, [each.runs.entry for _, each in profiles], "in")


def exit_bars(profiles: Named) -> go.Figure:
    return _spread_bars(profiles, [each.runs.exit for _, each in profiles], "out")


def spread_curves(profiles: Named) -> go.Figure:
    figure = go.Figure()
    for place, (name, each) in enumerate(profiles):
        figure.add_scatter(
            x=each.times / each.runs.relaxation_time.mean(),
            y=each.entry_spread,
            customdata=each.times,
            name=plain(name),
            mode="lines",
            line={"color": group_colour(place)},
            hovertemplate="%{y:.3g} at t = %{customdata:,}",
        )
    figure.add_vline(1, line={"dash": "dot", "width": 1})
    return figure.update_layout(
        xaxis={"title": "t / τ", "type": "log", "dtick": 1},
        yaxis={"title": "n · SD of ⟨p<sub>in</sub>⟩", "rangemode": "tozero"},
    )


def _spread_bars(profiles: Named, runs: Sequence[Array], side: str) -> go.Figure:
    """An elongated network says so under its bar, since an exported figure has no notice beside it."""
    names = [
        plain(name) + f"<br>elongated {each.runs.elongation.mean():.1f}:1" * each.is_elongated
        for name, each in profiles
    ]
    return _bars(profiles, runs, f"n · max SD of ⟨p<sub>{side}</sub>⟩").update_xaxes(ticktext=names)


def _bars(profiles: Named, runs: Sequence[Array], title: str) -> go.Figure:
    """The mean as a bar, and the range over the seeds as a whisker."""
    means, lows, highs = (np.array([reduce(values) for values in runs]) for reduce in (np.mean, np.min, np.max))
    places, names = list(range(len(runs))), [plain(name) for name, _ in profiles]
    bars = go.Bar(
        x=places,
        y=means,
        width=0.6,
        marker={"color": [group_colour(place) for place in places]},
        error_y={"array": highs - means, "arrayminus": means - lows, "color": MUTED, "thickness": 1.5},
        hovertext=[
            f"{n}<br>{m:.3g} ({a:.3g} to {b:.3g})" for n, m, a, b in zip(names, means, lows, highs, strict=True)
        ],
        hoverinfo="text",
    )
    figure = go.Figure(bars)
    for place, mean, high in zip(places, means, highs, strict=True):
        figure.add_annotation(x=place, y=high, text=f"{mean:.2g}", showarrow=False, yanchor="bottom", yshift=2)
    return figure.update_layout(xaxis={"tickvals": places, "ticktext": names}, yaxis={"title": title})
