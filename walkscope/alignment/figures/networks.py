"""Two aligned networks, the signatures of a pair, and the experiment's grid."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from walkscope.alignment.experiment import RATES, Cell
from walkscope.alignment.graphlets import N_ORBITS, orbit_patterns
from walkscope.alignment.quality import Fate
from walkscope.alignment.result import Alignment
from walkscope.arrays import Array
from walkscope.figures.framing import bounds
from walkscope.figures.palette import EMPHASIS, GREY, SEQUENTIAL, group_colour
from walkscope.figures.theme import MUTED, plain
from walkscope.settings import settings

EDGE_STYLES = {
    Fate.CONSERVED: ("Conserved", MUTED, 2),
    Fate.LOST: ("Lost (only in G)", EMPHASIS[0], 4),
    Fate.GAINED: ("Gained (only in H)", EMPHASIS[1], 4),
    Fate.SIGN_FLIPPED: ("Sign flipped", EMPHASIS[2], 5),
    Fate.UNMATCHED: ("To an unmatched node", GREY, 1),
}
SIMILARITY_AXIS = {"colorscale": list(SEQUENTIAL), "colorbar": {"title": {"text": "Similarity", "side": "right"}}}
BOX, APART = np.array([1.3, 1.66, 1.3]), 0.75  # each network's box, and its distance from the middle
MOST_TIES = 300
GRID_PIXELS = 125


def pair_figure(
    alignment: Alignment, positions: Sequence[Array], titles: Sequence[str], *, chosen: int | None = None
) -> go.Figure:
    """G beside H. `chosen` is a row of the matches; a point's customdata is its pair's node in G."""
    n_g, matches = alignment.g.n_nodes, alignment.matches
    pairs = matches + np.array([0, n_g])
    drawn = np.concatenate([alignment.g.degrees, alignment.h.degrees]) > 0
    drawn[pairs] = drawn[pairs].any(axis=1, keepdims=True)
    points = _side_by_side(np.vstack(positions), n_g, drawn)
    is_drawn = drawn[pairs[:, 0]]
    edges = np.vstack([alignment.g.edges, alignment.h.edges + n_g])
    fates = np.concatenate([alignment.fates_g, alignment.fates_h])

    figure = go.Figure()
    for fate, (title, colour, width) in EDGE_STYLES.items():
        if (fates == fate).any():
            thinned = width if len(edges) < 3_000 else width / 2
            figure.add_trace(_lines(points, edges[fates == fate], title, colour, thinned, settings().plotly_max_nodes))
    figure.add_trace(_lines(points, pairs[is_drawn], "Matches", GREY, 1, MOST_TIES).update(opacity=0.25))

    names = np.array([plain(name) for name in (*alignment.g.names, *alignment.h.names)], dtype=object)
    size = float(np.clip(26 * max(drawn.sum(), 1) ** -0.27, 2, 9))
    alone = np.setdiff1d(np.flatnonzero(drawn), pairs)
    texts = [f"{name}<br>No partner" for name in names[alone]]
    figure.add_trace(_points(points[alone], texts, {"color": GREY, "size": 0.6 * size}))
    similarities, notes = alignment.similarities[is_drawn], np.where(alignment.arbitrary[is_drawn], ", arbitrary", "")
    texts = [
        f"{source} ↔ {target}<br>Similarity {similarity:.3f}{note}"
        for (source, target), similarity, note in zip(names[pairs[is_drawn]], similarities, notes, strict=True)
    ]
    marker = {"color": np.tile(similarities, 2), "coloraxis": "coloraxis", "size": size}
    matched = _points(points[pairs[is_drawn].T.ravel()], texts * 2, marker)
    figure.add_trace(matched.update(customdata=matches[is_drawn, 0].tolist() * 2))
    if chosen is not None and is_drawn[chosen]:
        ring = {"color": EMPHASIS[3], "size": 2.4 * size, "symbol": "circle-open"}
        tie = _points(points[pairs[chosen]], list(names[pairs[chosen]]), ring)
        figure.add_trace(
            tie.update(mode="markers+lines+text", line={"color": EMPHASIS[3], "width": 4}, hoverinfo="skip")
        )

    if not drawn.all():
        text = f"Not drawn: {(~drawn).sum():,} nodes without an edge on either side"
        figure.add_annotation(text=text, x=0, y=0, xref="paper", yref="paper", showarrow=False, font_color=MUTED)
    figure.update_layout(scene=_scene(titles), coloraxis=SIMILARITY_AXIS, margin={"l": 0, "r": 0, "t": 8, "b": 0})
    return figure.update_coloraxes(colorbar_len=0.6)


def _side_by_side(positions: Array, n_g: int, drawn: Array) -> Array:
    """Both networks at one scale, with their longest side upright, each in a box of its own."""
    low, high = bounds(positions[drawn] if drawn.any() else positions)
    axes = np.argsort(low - high, kind="stable")[[1, 0, 2]]
    extents = (high - low)[axes]
    points = (positions - (low + high) / 2)[:, axes] / ((extents / BOX).max() or 1)
    points[:, 0] += np.where(np.arange(len(points)) < n_g, -APART, APART)
    return points


def _scene(titles: Sequence[str]) -> dict[str, object]:
    """Without perspective, so that what is alike in the two networks looks alike."""
    reach = BOX / 2 + np.array([APART, 0, 0]) + 0.1
    axes = {f"{axis}axis": {"visible": False, "range": [-far, far]} for axis, far in zip("xyz", reach, strict=True)}
    labels = [
        {"x": x, "y": reach[1] - 0.01, "z": 0, "text": f"<b>{letter}</b> {plain(title)}", "showarrow": False}
        for x, letter, title in zip((-APART, APART), "GH", titles, strict=True)
    ]
    eye, up = {"x": 0, "y": -0.2, "z": 2.5}, {"x": 0, "y": 1, "z": 0}
    camera = {"eye": eye, "up": up, "projection": {"type": "orthographic"}}
    shape = {"aspectmode": "manual", "aspectratio": dict(zip("xyz", 2 * reach, strict=True))}
    return axes | shape | {"camera": camera, "dragmode": "orbit", "annotations": labels}


def _points(points: Array, texts: list[str], marker: dict[str, object]) -> go.Scatter3d:
    x, y, z = points.astype(np.float32).T
    return go.Scatter3d(x=x, y=y, z=z, mode="markers", marker=marker, text=texts, hoverinfo="text", showlegend=False)


def _lines(points: Array, ends: Array, title: str, colour: str, width: float, most: int) -> go.Scatter3d:
    if len(ends) > most:
        title += f" ({most:,} of {len(ends):,} lines)"
        ends = np.random.default_rng(0).choice(ends, most, replace=False)
    path = np.full((len(ends), 3, 3), np.nan, dtype=np.float32)  # NaN lifts the pen
    path[:, :2] = points[ends]
    x, y, z = path.reshape(-1, 3).T
    line = {"color": colour, "width": width}
    return go.Scatter3d(x=x, y=y, z=z, mode="lines", line=line, name=title, hoverinfo="skip", showlegend=True)


def signature_figure(alignment: Alignment, chosen: int) -> go.Figure:
    """The two nodes' orbit counts, on the scale that the cost uses: the logarithm of 1 + count."""
    source, target = alignment.matches[chosen]
    signatures = {
        f"G: {plain(alignment.g.names[source])}": alignment.orbits_g[source],
        f"H: {plain(alignment.h.names[target])}": alignment.orbits_h[target],
    }
    shapes = [f"{pattern.size} nodes, {len(pattern.edges)} edges" for pattern in orbit_patterns()]
    figure = go.Figure()
    for number, (name, counts) in enumerate(signatures.items()):
        texts = [f"Orbit {orbit} ({shapes[orbit]}): {count:,}" for orbit, count in enumerate(counts)]
        heights = np.log10(1 + counts)
        figure.add_bar(y=heights, name=name, marker_color=group_colour(number), hovertext=texts, hoverinfo="text")
    digits = len(str(max(counts.max() for counts in signatures.values())))
    ticks = [0, *(10**power for power in range(digits + 1))]
    labels = {"tickvals": np.log10(1 + np.array(ticks, dtype=float)), "ticktext": [f"{tick:,}" for tick in ticks]}
    figure.update_yaxes(title="Count", rangemode="nonnegative", **labels)
    figure.update_xaxes(title="Orbit", range=[-0.7, N_ORBITS - 0.3])
    return figure.update_layout(bargap=0.2, hovermode="x")


def experiment_figure(cells: Sequence[Cell], method: str) -> go.Figure:
    """One heatmap for each size and rate. Larger ones show the highest value in each block of nodes."""
    shown = {(cell.rate, cell.nodes): cell for cell in cells if cell.method == method}
    sizes = sorted({nodes for _, nodes in shown})
    titles = [f"{nodes} nodes: {shown[rate, nodes].correct.mean():.0%}" for rate in RATES for nodes in sizes]
    figure = make_subplots(
        len(RATES), len(sizes), subplot_titles=titles, horizontal_spacing=0.01, vertical_spacing=0.06
    )
    for place, ((rate, nodes), cell) in enumerate(sorted(shown.items())):
        starts = np.arange(0, nodes, step := -(-nodes // GRID_PIXELS))
        values = np.maximum.reduceat(np.maximum.reduceat(cell.mean_matrix, starts, axis=0), starts, axis=1)
        at = {"row": place // len(sizes) + 1, "col": place % len(sizes) + 1}
        hover = "Node %{y} with node %{x}: %{z:.2f}<extra></extra>"
        figure.add_heatmap(z=values, x0=1, dx=step, y0=1, dy=step, coloraxis="coloraxis", hovertemplate=hover, **at)
        title = f"{rate:.0%} changed" if nodes == sizes[0] else None
        figure.update_yaxes(title=title, scaleanchor=figure.data[-1].xaxis, **at)
    bare = {"showticklabels": False, "ticks": "", "showline": False, "showgrid": False, "constrain": "domain"}
    figure.update_xaxes(**bare).update_yaxes(autorange="reversed", **bare).update_annotations(font_size=11)
    figure.update_layout(coloraxis=SIMILARITY_AXIS, margin_t=24)
    return figure.update_coloraxes(cmin=0, cmax=1, colorbar_title_text="Mean similarity as a pair")
