"""A chart of dots and lines as an SVG file with real text, drawn without a browser."""

import html
from pathlib import Path
from typing import Any

import plotly.graph_objects as go

COLUMN_INCHES, ROW_INCHES = 3.5, 0.16
STYLE = {"svg.fonttype": "none", "svg.hashsalt": "walkscope", "font.size": 8, "text.parse_math": False}


def save_chart(figure: go.Figure, path: Path) -> None:
    """It follows the scatter traces, and the axes' titles, ticks, ranges and scales."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    layout = figure.layout
    rows, columns = (len(axis.tickvals or ()) for axis in (layout.yaxis, layout.xaxis))
    size = max(COLUMN_INCHES * (1.5 if rows else 1), 0.8 * columns), max(2.8, 1 + ROW_INCHES * rows)
    with rc_context(STYLE):  # type: ignore[arg-type]
        axes = Figure(size, layout="constrained").subplots()
        listed = []
        for trace in figure.data:
            look = {"color": trace.line.color, "linewidth": 0.7 * (trace.line.width or 2)}
            if trace.mode == "markers":
                look = {
                    "color": trace.marker.color,
                    "markersize": 0.6 * trace.marker.size,
                    "marker": "o",
                    "linestyle": "",
                }
            (line,) = axes.plot(
                trace.x, trace.y, alpha=trace.opacity or trace.marker.opacity, markeredgewidth=0, **look
            )
            if trace.showlegend is not False:
                listed.append((line, html.unescape(trace.name)))
        _follow(axes, "x", layout.xaxis)
        _follow(axes, "y", layout.yaxis)
        axes.spines[["top", "right"]].set_visible(False)
        if listed:
            axes.figure.legend(*zip(*listed, strict=True), loc="outside upper center", ncols=4, frameon=False)
        axes.figure.savefig(path, metadata={"Date": None})  # type: ignore[union-attr]


def _follow(axes: Any, name: str, axis: Any) -> None:
    from matplotlib.ticker import FormatStrFormatter, NullFormatter

    own = getattr(axes, f"{name}axis")
    own.set_label_text(html.unescape(axis.title.text or ""))
    if axis.type == "log":
        axes.set(**{f"{name}scale": "log"})
        own.set(major_formatter=FormatStrFormatter("%g"), minor_formatter=NullFormatter())
    if axis.tickvals is not None:
        own.set_ticks(axis.tickvals, [html.unescape(text) for text in axis.ticktext])
    if axis.range:
        axes.set(**{f"{name}lim": axis.range})
