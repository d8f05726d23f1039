"""A chart of dots and lines as an SVG file with real text, drawn without a browser."""

import html
from pathlib import Path
from typing import Any

import plotly.graph_objects as go

from walkscope.figures.paper import Paper, printable, typesetting

ROW_INCHES = 0.15
MOST_TICKS_IN_A_COLUMN = 5


def save_chart(figure: go.Figure, path: Path) -> None:
    """It follows the scatter traces, and the axes' titles, ticks, ranges and scales."""
    from matplotlib.figure import Figure

    layout = figure.layout
    rows, columns = (len(axis.tickvals or ()) for axis in (layout.yaxis, layout.xaxis))
    paper = Paper.of("svg", "two-columns" if rows or columns > MOST_TICKS_IN_A_COLUMN else "one-column")
    size = paper.points / 72, max(2.6, 1 + ROW_INCHES * rows)
    with typesetting():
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
                listed.append((line, _text(trace.name)))
        _follow(axes, "x", layout.xaxis)
        _follow(axes, "y", layout.yaxis)
        axes.spines[["top", "right"]].set_visible(False)
        if listed:
            axes.figure.legend(*zip(*listed, strict=True), loc="outside upper center", ncols=4, frameon=False)
        path.write_bytes(paper.print(axes.figure))  # type: ignore[arg-type]


def _follow(axes: Any, name: str, axis: Any) -> None:
    from matplotlib.ticker import FormatStrFormatter, NullFormatter

    own = getattr(axes, f"{name}axis")
    own.set_label_text(_text(axis.title.text or ""))
    if axis.type == "log":
        axes.set(**{f"{name}scale": "log"})
        own.set(major_formatter=FormatStrFormatter("%g"), minor_formatter=NullFormatter())
    if axis.tickvals is not None:
        own.set_ticks(axis.tickvals, [_text(text) for text in axis.ticktext])
    if axis.range:
        axes.set(**{f"{name}lim": axis.range})


def _text(escaped: str) -> str:
    return printable(html.unescape(escaped))
