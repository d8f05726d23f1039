"""Charts of a walk."""

import numpy as np
import plotly.graph_objects as go

from walkscope.figures.palette import EMPHASIS
from walkscope.walk.tracer import Transit
from walkscope.walk.units import Units

BINS = 40


def transit_histogram(transit: Transit, units: Units) -> go.Figure:
    """On a log axis, since a few slow paths take many times the mean. Whiskers show the standard error of sampling."""
    logs = np.log10(np.maximum(transit.samples, 1e-6 * transit.mean))
    counts, edges = np.histogram(logs, BINS, (logs.min() - 0.05, logs.max() + 0.05))
    shares, bounds = counts / len(logs), 10**edges
    bars = go.Bar(
        x=np.sqrt(bounds[1:] * bounds[:-1]),
        y=shares,
        width=0.94 * np.diff(bounds),
        error_y={"array": np.sqrt(shares * (1 - shares) / len(logs)), "thickness": 1, "width": 0},
        hovertemplate="%{y:.1%} near %{x:.3~g}<extra></extra>",
    )
    figure = go.Figure(bars).add_vline(transit.mean, line={"color": EMPHASIS[0], "width": 2})
    figure.add_annotation(x=np.log10(transit.mean), y=1, yref="paper", text="mean", showarrow=False, xanchor="left")
    times = {"title": units.titled("Transit time", "s"), "type": "log", "tickformat": ",~r", "dtick": "D2"}
    return figure.update_layout(xaxis=times, yaxis={"title": "Share of the tracer", "tickformat": ".0%"})
