"""Charts of communities and their measures. A point's `customdata` is its node or its community."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from walkscope.arrays import Array
from walkscope.communities.partition import Partition, Summary
from walkscope.figures.palette import EMPHASIS, GREY, group_colour
from walkscope.figures.theme import MUTED, plain

MOST_POINTS = 6_000
MOST_CURVES = 100
MOST_BARS = 500


def log_axis(title: str, most: float) -> dict[str, object]:
    """For counts from 1 to `most`. Plotly would write 20 as a small 2."""
    ticks = {"dtick": "D2", "minorloglabels": "complete", "exponentformat": "none"} if most <= 1_000 else {"dtick": 1}
    return {"title": title, "type": "log", **ticks}


def diffusion_space(
    coordinates: Array, labels: Array, names: Array, *, community: int | None = None, node: int | None = None
) -> go.Figure:
    """A random sample, in which no small community is missed. With a `community`, the others fade."""
    placed = np.flatnonzero(labels >= 0)
    shuffled = np.random.default_rng(0).permutation(placed)
    drawn = np.union1d(shuffled[:MOST_POINTS], shuffled[np.unique(labels[shuffled], return_index=True)[1]])
    is_bright = np.ones(len(drawn), dtype=bool) if community is None else labels[drawn] == community

    def points(nodes: Array, **marker: object) -> go.Scatter3d:
        x, y, z = coordinates[nodes].T
        text = np.array(
            [
                f"{plain(name)}<br>Community {label + 1}"
                for name, label in zip(names[nodes], labels[nodes].tolist(), strict=True)
            ]
        )
        return go.Scatter3d(
            x=x, y=y, z=z, mode="markers", marker=marker, text=text, hoverinfo="text", customdata=nodes.tolist()
        )

    size, bright = 2.5 if len(drawn) > 1_000 else 5, drawn[is_bright]
    # Plotly checks colours one by one, so each point gets a number, and each number a stop of the scale.
    shown, places = np.unique(labels[bright], return_inverse=True)
    scale = [group_colour(label) for label in (*shown, 0)]
    figure = go.Figure(points(bright, size=size, color=places, colorscale=scale, cmin=0, cmax=len(shown)))
    if not is_bright.all():
        figure.add_trace(points(drawn[~is_bright], size=size * 0.7, color=GREY, opacity=0.25))
    if node is not None and labels[node] >= 0:
        figure.add_trace(points(np.array([node]), size=9, color=EMPHASIS[0], symbol="diamond"))
    axes = {
        f"{axis}axis": {"title": f"Axis {number}", "showticklabels": False, "showspikes": False, "range": [-1.05, 1.05]}
        for number, axis in enumerate("xyz", start=1)
    }
    scene = axes | {"aspectmode": "cube", "camera": {"eye": {"x": 1.0, "y": 1.4, "z": 1.7}}}
    return figure.update_layout(scene=scene, showlegend=False, margin={"l": 0, "r": 0, "t": 0, "b": 0})


def crossing_curves(
    times: Array,
    values: Array,
    partition: Partition,
    *,
    title: str,
    marks: dict[str, float],
    time_title: str = "Time t (steps)",
    bright: Sequence[int] = (),
) -> go.Figure:
    """One curve for each of the largest communities and each `bright` one; with any of those, the others fade."""
    figure = go.Figure()
    others = np.setdiff1d(np.arange(min(partition.count, MOST_CURVES)), bright)
    for label in (*others.tolist(), *bright):
        faded = len(bright) > 0 and label not in bright
        figure.add_scatter(
            x=times,
            y=values[:, label],
            mode="lines",
            line={
                "color": GREY if faded else group_colour(label),
                "width": 2 if partition.count < 12 or label in bright else 1,
            },
            opacity=0.35 if faded else 1,
            customdata=[label] * len(times),
            name=plain(partition.name_of(label)),
            hovertemplate="%{y:.3e} at t = %{x:,.6~r}",
        )
    for place, (text, t) in enumerate(marks.items()):
        figure.add_vline(t, line={"dash": "dot" if place else "dash", "width": 1})
        figure.add_annotation(
            x=np.log10(t), y=1 - 0.08 * place, yref="paper", text=text, showarrow=False, xanchor="left"
        )
    return figure.update_layout(
        xaxis=log_axis(time_title, times[-1] / min(1, times[0])), yaxis_title=title, showlegend=False
    )


def ranked(values: Array, partition: Partition, *, title: str, bright: Sequence[int]) -> go.Figure:
    """The largest communities and the `bright` ones, from the lowest value to the highest."""
    labels = np.union1d(np.arange(min(partition.count, MOST_BARS)), bright).astype(int)
    labels = labels[np.isfinite(values[labels])]
    labels = labels[np.argsort(values[labels], kind="stable")]
    colours = [group_colour(label) if label in bright or not len(bright) else GREY for label in labels]
    points = go.Scatter(
        x=np.arange(1, len(labels) + 1),
        y=values[labels],
        mode="markers",
        marker={"color": colours, "size": 10 if len(labels) < 30 else 6},
        customdata=labels.tolist(),
        text=[plain(partition.name_of(label)) for label in labels],
        hovertemplate="%{text}: %{y:.4g}<extra></extra>",
    )
    ticks = {"dtick": 1} if len(labels) < 12 else {}
    return go.Figure(points).update_layout(xaxis={"title": "Rank, from the lowest", **ticks}, yaxis_title=title)


def degrees_against_draws(summary: Summary) -> go.Figure:
    samples = {"Communities": summary.mean_degrees, f"Random sets of {summary.draws.size:,} nodes": summary.draws.means}
    edges = np.histogram_bin_edges(np.concatenate(list(samples.values())), bins=40)
    figure = go.Figure()
    for (name, values), colour in zip(samples.items(), (group_colour(0), GREY), strict=True):
        shares = np.histogram(values, edges)[0] / len(values)
        figure.add_bar(x=(edges[1:] + edges[:-1]) / 2, y=shares, name=name, marker_color=colour, opacity=0.75)
    return figure.update_layout(
        barmode="overlay", bargap=0.05, xaxis_title="Mean degree", yaxis={"title": "Share", "tickformat": ".0%"}
    )


def curve(
    x: Array, y: Array, *, x_title: str, y_title: str, log_y: bool = False, mark: float | None = None
) -> go.Figure:
    """Points on a logarithmic x axis; a click gives x."""
    points = go.Scatter(
        x=x, y=y, mode="lines+markers", customdata=x.tolist(), hovertemplate="%{y:.3g} at %{x:,}<extra></extra>"
    )
    figure = go.Figure(points)
    if mark is not None:
        figure.add_vline(mark, line={"dash": "dash", "width": 1, "color": MUTED})
    y_axis = {"type": "log", "dtick": 1} if log_y else {"rangemode": "tozero"}
    return figure.update_layout(xaxis=log_axis(x_title, x[-1]), yaxis={"title": y_title, **y_axis})
