"""Charts of several networks' profiles, and the map of uneven regions."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from walkscope.arrays import Array
from walkscope.compare.findings import Named
from walkscope.compare.heterogeneity import Evenness
from walkscope.figures.palette import group_colour
from walkscope.figures.scene import Groups, Scene
from walkscope.figures.theme import MUTED, plain
from walkscope.monte_carlo import span_text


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


def regions_scene(evenness: Evenness) -> Scene:
    names = [f"{number}: {region}" for number, region in enumerate(evenness.regions, start=1)]
    return Scene(Groups(evenness.labels, "Regions that differ", names, "Not found to differ"))


def _spread_bars(profiles: Named, runs: Sequence[Array], side: str) -> go.Figure:
    return _bars(profiles, runs, f"n · max SD of ⟨p<sub>{side}</sub>⟩")


def _bars(profiles: Named, runs: Sequence[Array], title: str) -> go.Figure:
    """The mean as a bar, with a dot for each seed. Whiskers would be taken for variation between specimens."""
    places, names = list(range(len(runs))), [plain(name) for name, _ in profiles]
    means = [values.mean() for values in runs]
    figure = go.Figure()
    figure.add_bar(
        x=places,
        y=means,
        width=0.6,
        marker={"color": group_colour(0), "opacity": 0.55},
        hovertext=[
            f"{name}<br>{each.mean():.3g} ({span_text(each, '.3g')})" for name, each in zip(names, runs, strict=True)
        ],
        hoverinfo="text",
        showlegend=False,
    )
    figure.add_scatter(
        x=np.concatenate([place + np.linspace(-0.15, 0.15, len(values)) for place, values in enumerate(runs)]),
        y=np.concatenate(runs),
        mode="markers",
        marker={"color": MUTED, "size": 5},
        name="One seed, not a specimen",
        hoverinfo="skip",
        showlegend=True,
    )
    for place, values in enumerate(runs):
        text = f"{values.mean():.2g}"
        figure.add_annotation(x=place, y=values.max(), text=text, showarrow=False, yanchor="bottom", yshift=4)
    return figure.update_layout(xaxis={"tickvals": places, "ticktext": names}, yaxis={"title": title})
