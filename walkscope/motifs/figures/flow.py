"""Pictures of recordings, and of weights and their thresholds."""

import numpy as np
import plotly.graph_objects as go

from walkscope.arrays import Array
from walkscope.figures.palette import DIVERGING, EMPHASIS, SEQUENTIAL, group_colour
from walkscope.figures.scene import Links, Scene, Values
from walkscope.figures.theme import MUTED, plain
from walkscope.motifs.thresholds import Interval, Profile
from walkscope.network import Network

MOST_LINKS = 300


def traces(signals: Array, times: Array, channels: list[str], used: Array) -> go.Figure:
    """Each channel on a line of its own, scaled to its spread."""
    figure = go.Figure()
    for place, signal in enumerate(np.ma.masked_invalid(signals)):
        scaled = np.ma.filled((signal - signal.mean()) / (6 * signal.std() or 1), np.nan)
        line = {"width": 1, "color": group_colour(0 if used[place] else -1)}
        figure.add_scatter(x=times, y=(scaled - place).astype(np.float32), mode="lines", line=line, hoverinfo="skip")
    ticks = [plain(name[:20]) for name in channels]
    figure.update_yaxes(tickvals=-np.arange(len(ticks)), ticktext=ticks, tickfont_size=10, showgrid=False)
    return figure.update_layout(xaxis_title="Seconds", yaxis_range=[-len(ticks), 1], showlegend=False)


def strongest_links_scene(network: Network, threshold: float, colouring: Values) -> Scene:
    weights = np.ones(network.n_edges) if network.weights is None else network.weights
    kept = np.flatnonzero(weights > threshold)
    shown = kept[np.argsort(-weights[kept], kind="stable")[:MOST_LINKS]]
    title = "Links above the threshold" if len(shown) == len(kept) else f"Strongest {len(shown)} links"
    return Scene(colouring, links=[Links(network.edges[shown], title, MUTED, network.directed)], show_edges=False)


def matrix_map(matrix: Array, names: Array, title: str, *, block: int = 1, middle: float | None = None) -> go.Figure:
    """Without a `middle`, cells of 0 are links that do not exist, and stay empty."""
    ticks = [plain(name[:16]) for name in names[::block]]
    # Plotly would merge rows whose names are alike.
    ticks = ticks if len(set(ticks)) == len(ticks) else [f"{tick} ({place + 1})" for place, tick in enumerate(ticks)]
    heatmap = go.Heatmap(
        z=(np.where(matrix > 0, matrix, np.nan) if middle is None else matrix).astype(np.float32),
        x=ticks,
        y=ticks,
        zmid=middle,
        colorscale=list(SEQUENTIAL if middle is None else DIVERGING),
        colorbar={"title": title, "thickness": 12, "outlinewidth": 0},
        hoverongaps=False,
        hovertemplate="%{y} → %{x}: %{z:.4g}<extra></extra>",
    )
    axis = {"type": "category", "showgrid": False, "tickfont_size": 9, "constrain": "domain"}
    figure = go.Figure(heatmap).update_xaxes(title="Target", tickangle=-90, **axis)
    return figure.update_yaxes(title="Source", autorange="reversed", scaleanchor="x", **axis)


def weight_histogram(profile: Profile, interval: Interval, title: str, noise_floor: float | None = None) -> go.Figure:
    centres = (profile.bin_edges[:-1] + profile.bin_edges[1:]) / 2
    bars = go.Bar(x=centres, y=profile.histogram, hovertemplate="%{y:,} near %{x:.4g}<extra></extra>")
    figure = go.Figure(bars).update_layout(xaxis_title=title, yaxis_title="Links", bargap=0)
    if noise_floor is not None:
        figure.add_vline(noise_floor, line={"color": EMPHASIS[0], "dash": "dot", "width": 1.5})
        figure.add_annotation(
            x=noise_floor, y=0.85, yref="paper", text=" highest surrogate", xanchor="left", showarrow=False
        )
    return _shaded(figure, interval)


def threshold_chart(profile: Profile, interval: Interval) -> go.Figure:
    figure = go.Figure()
    curves = {"Links": (profile.arcs, "y", group_colour(0)), "Isolated nodes": (profile.isolated, "y2", EMPHASIS[0])}
    for name, (counts, axis, colour) in curves.items():
        figure.add_scatter(
            x=profile.bin_edges,
            y=counts,
            name=name,
            yaxis=axis,
            mode="lines",
            line={"color": colour},
            customdata=[float(f"{each:.6g}") for each in profile.bin_edges],
            hovertemplate=f"{name} at threshold %{{x:.4g}}: %{{y:,}}<extra></extra>",
        )
    right = {"title": "Isolated nodes", "overlaying": "y", "side": "right", "showgrid": False, "tickmode": "auto"}
    figure.update_layout(xaxis_title="Threshold", yaxis_title="Links", yaxis2=right)
    return _shaded(figure.update_yaxes(rangemode="tozero"), interval)


def _shaded(figure: go.Figure, interval: Interval) -> go.Figure:
    return figure.add_vrect(interval.low, interval.high, fillcolor=MUTED, opacity=0.2, line_width=1, layer="below")
