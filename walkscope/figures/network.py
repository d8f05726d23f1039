"""A scene as a Plotly 3D figure, for notebooks and for reports that stand alone."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.figures.framing import bounds, is_flat
from walkscope.figures.palette import GREY, group_colour
from walkscope.figures.scene import ColouredEdges, Groups, Scene, Values, has_place
from walkscope.figures.theme import plain
from walkscope.network import Network
from walkscope.settings import settings

_LEGEND_GROUPS = 12
_NAMED_MARKS = 30
_EDGES_PER_NODE = 3


def scene_figure(network: Network, positions: Array, scene: Scene, *, seed: int = 0) -> go.Figure:
    """Above `plotly_max_nodes` nodes the figure shows a random sample, and says so."""
    colouring = scene.colouring
    if colouring is not None:
        shape = np.shape(colouring.values if isinstance(colouring, Values) else colouring.labels)
        if shape != (network.n_nodes,):
            raise InputError(f"Give one value for each of the {network.n_nodes:,} nodes; these have the shape {shape}.")

    limit, random = settings().plotly_max_nodes, np.random.default_rng(seed)
    drawing = _Drawing(network, positions, min(network.n_nodes, limit))
    in_focus = np.ones(network.n_nodes, dtype=bool) if scene.focus is None else np.asarray(scene.focus, dtype=bool)
    drawn = np.zeros(network.n_nodes, dtype=bool)
    drawn[np.argsort(random.random(network.n_nodes) - in_focus / 2)[:limit]] = True  # the focus is favoured
    notes = [] if drawn.all() else [f"{limit:,} of {network.n_nodes:,} nodes"]

    def bounded(pairs: Array, what: str) -> Array:
        most = _EDGES_PER_NODE * limit
        if len(pairs) <= most:
            return pairs
        notes.append(f"{most:,} of {len(pairs):,} {what}")
        return random.choice(pairs, most, replace=False)

    if scene.edges:
        drawing.coloured_lines(scene.edges, bounded(np.arange(len(scene.edges.pairs)), "edges"))
    elif scene.show_edges:
        drawing.lines(bounded(network.edges[drawn[network.edges].all(axis=1)], "edges"), GREY, width=1.5, opacity=0.45)
    drawing.points(np.flatnonzero(drawn & ~in_focus), {"color": GREY}, size=0.6, opacity=0.2)
    nodes = np.flatnonzero(drawn & in_focus)
    if isinstance(colouring, Values):
        drawing.values(nodes, colouring)
    elif isinstance(colouring, Groups):
        drawing.groups(nodes, colouring)
    elif scene.edges:
        drawing.points(nodes, {"color": GREY}, size=0.4)
    else:
        drawing.points(nodes, {"color": group_colour(0)})

    colours = iter(scene.overlay_colours())
    for links in scene.links:
        pairs, colour = bounded(np.reshape(links.pairs, (-1, 2)).astype(int), plain(links.title)), next(colours)
        drawing.lines(pairs, colour, width=4, legend=links.title)
        if links.arrows:
            drawing.arrow_heads(pairs, colour)
    for marks in scene.marks:
        drawing.rings(np.asarray(marks.nodes, dtype=int), next(colours), marks.title)

    figure = go.Figure(drawing.traces, _layout(positions))
    if isinstance(colouring, Groups):
        figure.update_layout(legend_title_text=plain(colouring.title))
    if notes:
        text = f"A random sample: {', '.join(notes)}"
        figure.add_annotation(text=text, x=0, y=0, xref="paper", yref="paper", showarrow=False)
    return figure


class _Drawing:
    def __init__(self, network: Network, positions: Array, n_drawn: int) -> None:
        self.names = network.display_names
        self.positions = positions
        self.size = float(np.clip(22 * n_drawn**-0.22, 2, 10))
        self.traces: list[go.Scatter3d] = []

    def points(
        self,
        nodes: Array,
        marker: dict[str, Any],
        *,
        size: float = 1,
        legend: str = "",
        details: list[str] | None = None,
        **options: Any,
    ) -> None:
        if not len(nodes):
            return
        text = [plain(name) for name in self.names[nodes]]
        if details:
            text = [f"{name}<br>{plain(detail)}" for name, detail in zip(text, details, strict=True)]
        options = {"mode": "markers", "hoverinfo": "text", "text": text, **options}
        self._add(self.positions[nodes], legend, marker={"size": size * self.size, **marker}, **options)

    def values(self, nodes: Array, colouring: Values) -> None:
        values = np.asarray(colouring.values, dtype=np.float64)[nodes]
        placed = has_place(values, log=colouring.log)
        self.points(nodes[~placed], {"color": GREY}, size=0.7, legend=colouring.missing_title)
        if marker := _on_bar(colouring, values[placed]):
            self.points(nodes[placed], marker, details=[f"{colouring.title}: {value:.4g}" for value in values[placed]])

    def coloured_lines(self, edges: ColouredEdges, rows: Array) -> None:
        colouring, pairs = edges.colouring, np.asarray(edges.pairs)[rows]
        if colouring is None:
            self.lines(pairs, GREY, width=2)
        elif isinstance(colouring, Groups):
            labels = np.asarray(colouring.labels)[rows]
            for place, label in enumerate(np.unique(labels).tolist()):
                legend = colouring.name_of(label) if place < _LEGEND_GROUPS else ""
                self.lines(pairs[labels == label], group_colour(label), width=4, legend=legend)
        else:
            values = np.asarray(colouring.values, dtype=np.float64)[rows]
            placed = has_place(values, log=colouring.log)
            self.lines(pairs[~placed], GREY, width=2, legend="" if placed.all() else colouring.missing_title)
            if line := _on_bar(colouring, np.repeat(values[placed], 3)):
                self._add(self._path(pairs[placed]), "", mode="lines", line={"width": 4, **line}, hoverinfo="skip")
        if len(pointing := pairs[np.broadcast_to(edges.arrows, len(edges.pairs))[rows]]):
            self.arrow_heads(pointing, GREY)

    def groups(self, nodes: Array, colouring: Groups) -> None:
        """A trace for each group in the legend, and one for all the rest, since every trace slows Plotly down."""
        labels = np.asarray(colouring.labels, dtype=int)[nodes]
        present = np.unique(labels[labels >= 0])
        parts = [(labels == label, colouring.name_of(label)) for label in present[:_LEGEND_GROUPS]]
        rest = present[_LEGEND_GROUPS:]
        parts += [(np.isin(labels, rest), f"{len(rest):,} more"), (labels < 0, colouring.ungrouped)]
        for members, name in parts:
            colours = [group_colour(label) for label in labels[members]]
            details = [f"{colouring.title}: {colouring.name_of(label)}" for label in labels[members]]
            marker = {"color": colours[0] if len(set(colours)) == 1 else colours}
            self.points(nodes[members], marker, legend=name, details=details)

    def rings(self, nodes: Array, colour: str, title: str) -> None:
        mode = "markers+text" if len(nodes) <= _NAMED_MARKS else "markers"
        self.points(nodes, {"color": colour, "symbol": "circle-open"}, size=2, legend=title, mode=mode)

    def lines(self, pairs: Array, colour: str, *, width: float, opacity: float = 1, legend: str = "") -> None:
        line = {"color": colour, "width": width}
        self._add(self._path(pairs), legend, mode="lines", line=line, opacity=opacity, hoverinfo="skip")

    def _path(self, pairs: Array) -> Array:
        path = np.full((len(pairs), 3, 3), np.nan)  # NaN lifts the pen between two edges
        path[:, :2] = self.positions[pairs]
        return path.reshape(-1, 3)

    def arrow_heads(self, pairs: Array, colour: str) -> None:
        """Plotly's 3D lines have no heads, so a diamond sits near each target."""
        near_target = 0.15 * self.positions[pairs[:, 0]] + 0.85 * self.positions[pairs[:, 1]]
        marker = {"color": colour, "symbol": "diamond", "size": 0.4 * self.size}
        self._add(near_target, "", mode="markers", marker=marker, hoverinfo="skip")

    def _add(self, points: Array, legend: str, **options: Any) -> None:
        x, y, z = points.astype(np.float32).T
        self.traces.append(go.Scatter3d(x=x, y=y, z=z, name=plain(legend), showlegend=bool(legend), **options))


def _on_bar(colouring: Values, values: Array) -> dict[str, Any] | None:
    """The colours of markers or of a line, with their bar."""
    span = colouring.span(log=colouring.log)
    if span is None:
        return None
    scaled = np.log10 if colouring.log else np.asarray
    low, high = scaled(span)
    bar: dict[str, Any] = {"title": {"text": plain(colouring.title), "side": "right"}, "thickness": 12, "len": 0.6}
    if colouring.log:
        ticks = np.linspace(low, high, 5)
        bar |= {"tickvals": ticks, "ticktext": [f"{10**tick:.3g}" for tick in ticks]}
    return {"color": scaled(values), "colorscale": list(colouring.stops), "cmin": low, "cmax": high, "colorbar": bar}


def _layout(positions: Array) -> go.Layout:
    low, high = bounds(positions)
    margin = 0.04 * ((high - low).max() or 1)
    low, high = low - margin, high + margin
    sides = 1.6 * (high - low) / (high - low).max()
    view: dict[str, Any] = {
        f"{axis}axis": {"visible": False, "range": [low[i], high[i]]} for i, axis in enumerate("xyz")
    }
    view |= {"aspectmode": "manual", "aspectratio": dict(zip("xyz", sides, strict=True))}
    if is_flat(positions):
        view |= {"dragmode": "pan", "camera": {"eye": {"x": 0, "y": 0, "z": 2.1}, "up": {"x": 0, "y": 1, "z": 0}}}
    legend = {"x": 0, "y": 1, "itemsizing": "constant"}
    return go.Layout(scene=view, template="plotly_white", legend=legend, margin={"l": 0, "r": 0, "t": 8, "b": 8})
