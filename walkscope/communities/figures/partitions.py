"""Charts of WalkTrap's hierarchy, and of partitions beside each other."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from walkscope.arrays import Array, Sparse
from walkscope.communities.dendrogram import dendrogram
from walkscope.communities.figures.measures import log_axis
from walkscope.communities.measures import community_sizes
from walkscope.communities.partition import Partition
from walkscope.communities.walktrap import Hierarchy
from walkscope.figures.palette import EMPHASIS, GREY, group_colour
from walkscope.figures.theme import MUTED, plain

CURVE_POINTS = 600
OVERLAP_SIDE = 25
NAMED_LEAVES = 40


def modularity_curve(hierarchy: Hierarchy, count: int) -> go.Figure:
    """A click gives the number of communities."""
    most, fewest = hierarchy.counts[[0, -1]]
    counts = np.union1d(_log_spaced(fewest, most), [count, hierarchy.best_count])
    figure = go.Figure()
    for x, style in (
        (counts, {"mode": "lines", "showlegend": False}),
        (
            np.array([hierarchy.best_count]),
            {"name": "Maximum", "marker": {"size": 12, "symbol": "circle-open", "color": MUTED}},
        ),
        (np.array([count]), {"name": "Cut", "marker": {"size": 8, "color": EMPHASIS[0]}}),
    ):
        hover = "%{x:,} communities: %{y:.4f}<extra></extra>"
        trace = {"mode": "markers", "customdata": x.tolist(), "hovertemplate": hover} | style
        figure.add_scatter(x=x, y=hierarchy.modularity[most - x], **trace)
    x_axis = log_axis("Communities left, as the merges go on", most) | {"autorange": "reversed"}
    return figure.update_layout(xaxis=x_axis, yaxis_title="Modularity", hovermode="x")


def dendrogram_figure(hierarchy: Hierarchy, count: int, community: int | None) -> go.Figure:
    """A click on a leaf gives its community."""
    tree, sizes = dendrogram(hierarchy, count), community_sizes(hierarchy.labels(count))
    x, y = (np.column_stack([corners, np.full(len(corners), np.nan)]).ravel() for corners in (tree.x, tree.y))
    figure = go.Figure(go.Scatter(x=x, y=y, mode="lines", line={"color": MUTED, "width": 1}, hoverinfo="skip"))
    figure.add_scatter(
        x=np.arange(count),
        y=np.full(count, count),
        mode="markers",
        marker={
            "color": [group_colour(label) if community in (None, label) else GREY for label in tree.leaves],
            "size": 3 + 19 * np.sqrt(sizes[tree.leaves] / sizes.max()),
            "line": {"width": 0},
        },
        text=[f"Community {label + 1}: {sizes[label]:,} nodes" for label in tree.leaves],
        hoverinfo="text",
        customdata=tree.leaves.tolist(),
    )
    named = np.flatnonzero(tree.leaves < (count if count <= NAMED_LEAVES else 0))
    x_axis = {"tickvals": named.tolist(), "ticktext": (tree.leaves[named] + 1).tolist(), "showgrid": False}
    return figure.update_layout(
        xaxis={"title": "Communities at the cut", **x_axis},
        yaxis={
            "title": "Communities left",
            "autorange": "reversed",
            "showgrid": False,
            "tickformat": ",d",
            "nticks": min(count, 6),
        },
        showlegend=False,
    )


def size_ranks(partitions: Mapping[str, Array]) -> go.Figure:
    figure = go.Figure()
    for name, labels in partitions.items():
        sizes = community_sizes(labels)
        ranks = _log_spaced(1, len(sizes))
        mode = "lines+markers" if len(sizes) < 30 else "lines"
        hover = "Community %{x:,}: %{y:,} nodes"
        figure.add_scatter(x=ranks, y=sizes[ranks - 1], name=plain(name), mode=mode, hovertemplate=hover)
    count, largest = (max(max(trace[axis]) for trace in figure.data) for axis in "xy")
    return figure.update_layout(xaxis=log_axis("Community, from the largest", count), yaxis=log_axis("Nodes", largest))


def overlap_figure(shared: Sparse, partitions: tuple[Partition, Partition], titles: tuple[str, str]) -> go.Figure:
    """The largest communities of each, with the rest pooled. Columns follow their best row, to give a diagonal."""
    cells = shared.tocoo()
    counts = np.zeros(np.minimum(shared.shape, OVERLAP_SIDE + 1), dtype=np.int64)
    np.add.at(counts, (np.minimum(cells.row, OVERLAP_SIDE), np.minimum(cells.col, OVERLAP_SIDE)), cells.data)
    order = np.lexsort((counts.argmax(axis=0), np.arange(counts.shape[1]) == OVERLAP_SIDE))
    rows, columns = (
        np.array([*map(plain, each.shown()[:OVERLAP_SIDE]), "others"][:size])
        for each, size in zip(partitions, counts.shape, strict=True)
    )
    counts = counts[:, order]
    heatmap = go.Heatmap(
        z=np.where(counts > 0, counts / np.maximum(counts.sum(axis=1, keepdims=True), 1), np.nan),
        x=columns[order],
        y=rows,
        text=counts,
        zmin=0,
        zmax=1,
        xgap=1,
        ygap=1,
        colorscale=["rgba(0,114,178,0.12)", "rgba(0,114,178,1)"],
        colorbar={
            "title": {"text": "Share of the row", "side": "right"},
            "tickformat": ".0%",
            "thickness": 12,
            "outlinewidth": 0,
        },
        hovertemplate="%{y} and %{x} share %{text:,} nodes<extra></extra>",
        hoverongaps=False,
    )
    axis = {"type": "category", "showgrid": False, "dtick": 1, "tickfont": {"size": 10}}
    return go.Figure(heatmap).update_layout(
        xaxis={"title": plain(titles[1]), **axis}, yaxis={"title": plain(titles[0]), "autorange": "reversed", **axis}
    )


def search_scores(table: pd.DataFrame) -> go.Figure:
    """node2vec's scores by rank, told apart by whether the walk tends to step back."""
    figure = go.Figure()
    for walk, colour in {"no return": group_colour(0), "with return": group_colour(1), "neither": GREY}.items():
        rows = table[table["walk"] == walk]
        text = [
            f"p {row.p:g}, q {row.q:g}, length {row.walk_length}, dimension {row.dimension}"
            for row in rows.itertuples()
        ]
        figure.add_scatter(x=rows.index + 1, y=rows["score"], mode="markers", name=walk, marker_color=colour, text=text)
    return figure.update_layout(xaxis_title="Rank", yaxis_title="Score (lower is better)")


def _log_spaced(first: int, last: int) -> Array:
    return np.unique(np.geomspace(first, last, CURVE_POINTS).round().astype(np.int64))
