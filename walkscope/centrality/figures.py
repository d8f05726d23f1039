"""Charts of per-node measures. A point's `customdata` is its node."""

import numpy as np
import plotly.graph_objects as go

from walkscope.arrays import Array
from walkscope.centrality.measures import is_uniform
from walkscope.figures.palette import EMPHASIS, group_colour
from walkscope.figures.theme import plain

BINS = 50
SAMPLED_POINTS, EXTREME_POINTS = 2_500, 25


def histogram(values: Array, title: str, *, node: int | None = None) -> go.Figure:
    known = values[np.isfinite(values)]
    if is_uniform(known):
        edges = known[0] + np.array([-0.5, 0.5])
    elif not (known % 1).any():  # Whole numbers need whole bins, or some bins would hold more of them than others.
        width = np.ceil((np.ptp(known) + 1) / BINS)
        edges = np.arange(known.min() - 0.5, known.max() + width, width)
    else:
        edges = np.histogram_bin_edges(known, BINS)
    counts = np.histogram(known, edges)[0]
    bars = go.Bar(x=(edges[1:] + edges[:-1]) / 2, y=counts, hovertemplate="%{y:,} nodes near %{x:.4g}<extra></extra>")
    is_skewed = counts.max() > 100 * np.median(counts[counts > 0])
    count_axis = {"title": "Nodes (log scale)", "type": "log", "dtick": 1} if is_skewed else {"title": "Nodes"}
    figure = go.Figure(bars).update_layout(xaxis={"title": title}, yaxis=count_axis, bargap=0.06)
    if node is not None and np.isfinite(values[node]):
        figure.add_vline(float(values[node]), line={"color": EMPHASIS[0], "width": 2})
    return figure


def plotted_nodes(x: Array, y: Array) -> Array:
    """All nodes that have both values, or a sample of them together with each measure's extremes."""
    known = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if len(known) <= 2 * SAMPLED_POINTS:
        return known
    extremes = [known[np.argpartition(side[known], EXTREME_POINTS)[:EXTREME_POINTS]] for side in (x, -x, y, -y)]
    return np.unique(np.concatenate([np.random.default_rng(0).choice(known, SAMPLED_POINTS, replace=False), *extremes]))


def scatter(x: Array, y: Array, titles: tuple[str, str], names: Array, *, node: int | None = None) -> go.Figure:
    def points(nodes: Array, **marker: object) -> go.Scatter:
        return go.Scatter(
            x=x[nodes],
            y=y[nodes],
            mode="markers",
            marker=marker,
            customdata=nodes.tolist(),
            text=[plain(name) for name in names[nodes]],
            hovertemplate=f"%{{text}}<br>{titles[0]}: %{{x:.4g}}<br>{titles[1]}: %{{y:.4g}}<extra></extra>",
        )

    nodes = plotted_nodes(x, y)
    is_crowded = len(nodes) > 500
    figure = go.Figure(
        points(nodes, size=4 if is_crowded else 7, opacity=0.6 if is_crowded else 0.9, color=group_colour(0))
    )
    if node is not None:
        figure.add_trace(points(np.array([node]), size=12, color=EMPHASIS[0], symbol="diamond"))
    return figure.update_layout(xaxis={"title": titles[0]}, yaxis={"title": titles[1]}, showlegend=False)
