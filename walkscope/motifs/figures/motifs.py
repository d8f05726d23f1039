"""Pictures of motifs: the motifs themselves, their z-scores, apex ratios and clusters."""

from urllib.parse import quote

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from walkscope.arrays import Array
from walkscope.figures.palette import EMPHASIS, GREY, group_colour
from walkscope.figures.scene import Groups, Links, Marks, Scene, Values
from walkscope.figures.theme import MUTED, plain
from walkscope.motifs.apex import Apex
from walkscope.motifs.clustering import MotifClusters
from walkscope.motifs.instances import Whereabouts
from walkscope.motifs.shapes import Motif

STRONG, CALM = EMPHASIS[0], group_colour(0)
MOST_BARS, MOST_POINTS, MOST_NAMED = 100, 2_000, 12
_CORNERS = {3: np.array([[32, 8], [7, 50], [57, 50]]), 4: np.array([[11, 8], [53, 8], [11, 50], [53, 50]])}


def glyph(motif: Motif, *, directed: bool = True) -> str:
    """The motif, drawn as an SVG image in a data address."""
    corners, parts = _CORNERS[motif.size], []
    for start, end in corners[motif.arcs]:
        along = (end - start) / np.linalg.norm(end - start)
        tip, side = end - 7 * along, 3.8 * along[::-1] * [1, -1]
        parts.append(f'<polyline points="{_points(start + 12 * along, end - 12 * along)}" stroke-width="1.8"/>')
        head = (
            _points(tip, tip - 8 * along + side, tip - 8 * along - side) if directed else _points(tip, tip - 6 * along)
        )
        parts.append(f'<polygon points="{head}" stroke-width="{0 if directed else 1.8}"/>')
    parts += [f'<circle cx="{x}" cy="{y}" r="5" fill="{EMPHASIS[1]}" stroke="none"/>' for x, y in corners]
    frame = f'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 58" stroke="{MUTED}" fill="{MUTED}"'
    return "data:image/svg+xml," + quote(f"<svg {frame}>{''.join(parts)}</svg>")


def _points(*points: Array) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def instances_scene(found: Whereabouts, motif: Motif, *, directed: bool, example: int | None = None) -> Scene:
    counts = np.where(found.participation > 0, found.participation, np.nan)
    is_wide = bool(np.nanmax(counts) > 100 * np.nanmin(counts))
    colouring = Values(counts, f"Instances of motif {motif.id}", log=is_wide, missing="In none")
    if example is None:
        is_whole = len(found.arcs) == found.n_arcs
        drawn = Links(found.arcs, "Their links" if is_whole else "Most used links", arrows=directed)
        return Scene(colouring, links=[drawn] if len(found.arcs) else [], show_edges=not is_whole)
    nodes = found.examples[example]
    links = Links(nodes[motif.arcs], f"Instance {example + 1}", arrows=directed)
    return Scene(colouring, links=[links], marks=[Marks(nodes, "Its nodes", STRONG)], show_edges=False)


def z_bars(table: pd.DataFrame, chosen: int | None = None) -> go.Figure:
    figure = go.Figure()
    for name, colour, rows in _by_verdict(table):
        outline = {"width": np.where(rows["motif"] == chosen, 2.5, 0), "color": EMPHASIS[1]}
        figure.add_bar(
            x=rows["motif"].astype(str),
            y=rows["z"],
            name=name,
            marker={"color": colour, "line": outline},
            customdata=rows[["motif", "name"]].to_numpy().tolist(),
            hovertemplate="Motif %{x}, %{customdata[1]}<br>z = %{y:.2f}<extra></extra>",
        )
    for motif in table["motif"][table["z"].isna()]:
        place = table["motif"].tolist().index(motif)
        figure.add_annotation(x=place, y=0, text="undefined", textangle=-90, yanchor="bottom", showarrow=False)
    figure.update_xaxes(title="Motif", type="category", categoryarray=table["motif"].astype(str).tolist())
    figure.update_yaxes(title="z-score", zeroline=True, zerolinecolor=MUTED)
    return figure.update_layout(barmode="overlay", showlegend=True)


def bubble_chart(table: pd.DataFrame) -> go.Figure:
    """A circle, whose area follows z, wherever a motif is overexpressed."""
    figure = go.Figure()
    for name, colour, rows in _by_verdict(table):
        is_over, z = colour == STRONG, rows["z"].to_numpy()
        sizes = np.maximum(36 * np.sqrt(np.nan_to_num(z / np.nanmax(z, initial=1e-9))), 8) if is_over else 4
        figure.add_scatter(
            x=rows["threshold"],
            y=rows["motif"].astype(str),
            name=name,
            mode="markers+text" if is_over else "markers",
            text=["undefined" if np.isnan(each) else f"{each:.1f}".replace("-", "−") for each in z],
            textfont={"size": 11},
            marker={"size": sizes, "color": colour, "opacity": 0.45 if is_over else 0.6, "line": {"width": 0}},
            customdata=rows[["threshold", "count"]].to_numpy().tolist(),
            hovertemplate="Motif %{y} at threshold %{x:.4g}<br>z = %{text}, count %{customdata[1]:,}<extra></extra>",
        )
    order = [str(motif) for motif in table["motif"].unique()]
    figure.update_yaxes(title="Motif", type="category", categoryarray=order, range=[-0.8, len(order) - 0.2])
    return figure.update_layout(xaxis_title="Threshold", legend_itemsizing="constant")


def _by_verdict(table: pd.DataFrame) -> list[tuple[str, str, pd.DataFrame]]:
    over = table["overexpressed"].to_numpy(dtype=bool)
    return [("Overexpressed", STRONG, table[over]), ("Not overexpressed", GREY, table[~over])]


def apex_scene(apex: Apex, *, show_edges: bool = True) -> Scene:
    hubs = np.flatnonzero(apex.hubs)
    largest = hubs[np.argsort(-apex.degrees[hubs], kind="stable")[:MOST_NAMED]]
    marks = [Marks(largest, "Hubs" if len(largest) == len(hubs) else "The largest hubs")] if len(hubs) else []
    return Scene(Values(apex.ratios, "Apex ratio"), marks=marks, show_edges=show_edges)


def apex_bars(apex: Apex, names: Array, selected: int | None = None) -> go.Figure:
    order = np.argsort(-apex.ratios, kind="stable")[: min(MOST_BARS, np.count_nonzero(apex.ratios >= 0))]
    figure = go.Figure()
    for name, colour, chosen in _by_hub(apex, order):
        nodes = order[chosen]
        figure.add_bar(
            x=np.flatnonzero(chosen),
            y=apex.ratios[nodes],
            name=name,
            marker={"color": colour, "line": {"width": np.where(nodes == selected, 3, 0), "color": EMPHASIS[2]}},
            customdata=[[int(node), plain(names[node])] for node in nodes],
            hovertemplate="%{customdata[1]}: %{y:.3f}<extra></extra>",
        )
    ticks = [plain(name[:16]) for name in names[order]]
    figure.update_xaxes(tickvals=list(range(len(order))), ticktext=ticks, tickangle=-90, tickfont_size=9)
    return figure.update_layout(barmode="overlay", yaxis_title="Apex ratio", showlegend=True)


def apex_against_degree(apex: Apex, names: Array, selected: int | None = None) -> go.Figure:
    shown = np.flatnonzero(apex.ratios >= 0)
    if len(shown) > MOST_POINTS:
        shown = np.random.default_rng(0).choice(shown, MOST_POINTS, replace=False)
    figure = go.Figure()
    for name, colour, chosen in _by_hub(apex, shown):
        nodes = shown[chosen]
        figure.add_scatter(
            x=apex.degrees[nodes],
            y=apex.ratios[nodes],
            name=name,
            mode="markers",
            marker={"color": colour, "size": np.where(nodes == selected, 16, 7), "line": {"width": 0}},
            customdata=[[int(node), plain(names[node])] for node in nodes],
            hovertemplate="%{customdata[1]}: degree %{x:.4g}, ratio %{y:.3f}<extra></extra>",
        )
    return figure.update_layout(xaxis_title="Degree", yaxis_title="Apex ratio", showlegend=True)


def _by_hub(apex: Apex, nodes: Array) -> list[tuple[str, str, Array]]:
    return [("Hubs", STRONG, apex.hubs[nodes]), ("Other nodes", CALM, ~apex.hubs[nodes])]


def group_names(clusters: MotifClusters) -> list[str]:
    """The clusters, and then one group for all the smaller components of W."""
    pieces = int(clusters.labels.max()) + 1 - clusters.k
    apart = ["A separate piece" if pieces == 1 else f"{pieces:,} separate pieces"] if pieces else []
    return [*(f"Cluster {label + 1}" for label in range(clusters.k)), *apart]


def clusters_scene(clusters: MotifClusters, title: str, *, show_edges: bool = True) -> Scene:
    groups = Groups(np.minimum(clusters.labels, clusters.k), title, group_names(clusters), "In no instance")
    return Scene(groups, show_edges=show_edges)


def sweep_curves(sweeps: dict[str, MotifClusters]) -> go.Figure:
    figure = go.Figure()
    for colour, (name, clusters) in zip(EMPHASIS[1:], sweeps.items(), strict=False):
        best = int(clusters.sweep.argmin())
        places = np.union1d(np.linspace(0, len(clusters.sweep) - 1, MOST_POINTS).astype(int), [best])
        figure.add_scatter(
            x=places + 1,
            y=clusters.sweep[places],
            name=plain(name),
            mode="lines+markers",
            line={"color": colour},
            marker={"size": np.where(places == best, 11, 0), "opacity": 1},
            customdata=clusters.order[places].tolist(),
            hovertemplate="First %{x:,} nodes: conductance %{y:.4f}<extra></extra>",
        )
    figure.update_yaxes(title="Motif conductance", rangemode="tozero")
    return figure.update_layout(xaxis_title="Nodes on the first side of the cut", showlegend=len(sweeps) > 1)
