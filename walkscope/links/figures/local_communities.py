"""Pictures of one pair's local community, of the LCP decomposition, and of the LCP-correlation."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from walkscope.arrays import Array
from walkscope.figures.palette import EMPHASIS, GREY, SEQUENTIAL, group_colour
from walkscope.figures.scene import Groups, Links, Marks, Scene
from walkscope.figures.theme import MUTED, plain
from walkscope.links.explanation import Explanation
from walkscope.links.lcp import LCP_ABOVE, NON_LCP_BELOW
from walkscope.links.random_maps import RandomMaps

PAIR, COMMUNITY = EMPHASIS[0], EMPHASIS[1]
MAX_DRAWN_NODES = 16
MAX_POINTS = 3_000


def pair_scene(n_nodes: int, x: int, y: int, why: Explanation, *, title: str, three_steps: bool = False) -> Scene:
    """A pair with its common neighbours and the links among those, or with its paths of three steps."""
    of_x, of_y, inner = _paths(why, three_steps)
    labels = np.full(n_nodes, -1, dtype=np.int32)
    labels[of_x] = labels[of_y] = 0
    focus = labels >= 0
    focus[[x, y]] = True
    spokes = np.concatenate([np.column_stack((np.full(len(ends), end), ends)) for end, ends in ((x, of_x), (y, of_y))])
    between = "Nodes on the paths" if three_steps else "Common neighbours"
    return Scene(
        Groups(labels, "Local community", [between], "Other nodes"),
        focus=focus,
        links=[
            Links(spokes, "Links to the pair", GREY),
            Links(inner, "Middle steps" if three_steps else "Links among them", COMMUNITY),
            Links(np.array([[x, y]]), title, PAIR),
        ],
        marks=[Marks(np.array([x, y]), "The pair", PAIR)],
    )


def pair_diagram(names: Array, x: int, y: int, why: Explanation, *, three_steps: bool = False) -> go.Figure:
    """The same, laid out flat: the pair at the two sides, and what joins it on a ring between them."""
    of_x, of_y, inner = _paths(why, three_steps)
    between, counts = np.unique(np.concatenate((of_x, of_y, inner.ravel())), return_counts=True)
    shown = between[np.argsort(-counts, kind="stable")[:MAX_DRAWN_NODES]]
    side = np.isin(shown, of_y).astype(int) - np.isin(shown, of_x)
    shown = shown[np.argsort(side, kind="stable")]
    turns = (np.arange(len(shown)) + 0.5) / max(len(shown), 1)
    # The ring fills from its left to its right, above and below in turn.
    place = {x: (-1.0, 0.0), y: (1.0, 0.0)} | {
        node: (1.5 * (turn - 0.5), (-1) ** number * (0.25 + 0.75 * np.sin(np.pi * turn)))
        for number, (node, turn) in enumerate(zip(shown.tolist(), turns, strict=True))
    }
    figure = go.Figure(layout={"showlegend": False, "dragmode": False})
    spokes = [(x, node) for node in of_x.tolist()] + [(y, node) for node in of_y.tolist()]
    drawn_inner = inner[np.isin(inner, shown).all(axis=1)].tolist()
    for links, line in (
        (spokes, {"color": GREY, "width": 1}),
        (drawn_inner, {"color": COMMUNITY, "width": 2 if len(drawn_inner) < 40 else 0.6}),
        ([(x, y)], {"color": PAIR, "width": 3, "dash": "dash"}),
    ):
        points = [point for a, b in links if b in place for point in (place[a], place[b], (np.nan, np.nan))]
        across, up = np.reshape(points, (-1, 2)).T
        figure.add_scatter(x=across, y=up, mode="lines", line=line, hoverinfo="skip")
    across, up = np.transpose(list(place.values()))
    texts = [plain(names[node]) for node in place]
    figure.add_scatter(
        x=across,
        y=up,
        mode="markers+text",
        text=[plain(names[node][:14]) for node in place],
        hovertext=texts,
        hoverinfo="text",
        customdata=list(place),
        textposition=["top center" if height >= 0 else "bottom center" for height in up],
        textfont_size=[12, 12, *[11 if len(shown) < 12 else 9] * len(shown)],
        marker={
            "size": [16, 16, *[10] * len(shown)],
            "color": [PAIR, PAIR, *[group_colour(0)] * len(shown)],
            "opacity": 1,
        },
    )
    return figure.update_xaxes(visible=False, range=[-1.25, 1.25]).update_yaxes(visible=False, range=[-1.25, 1.25])


def _paths(why: Explanation, three_steps: bool) -> tuple[Array, Array, Array]:
    if three_steps:
        return np.unique(why.bridges[:, 0]), np.unique(why.bridges[:, 1]), why.bridges
    return why.common, why.common, why.community_links


def decomposition_plot(points: Array, counts: Array, marked: Array | None = None) -> go.Figure:
    """`points` holds the distinct (common neighbours, LCL) and `counts` their links. `marked` points get a ring."""
    rows = np.unique(np.linspace(0, len(points) - 1, min(len(points), MAX_POINTS)).round().astype(int))
    layout = {"xaxis_title": "Common neighbours", "yaxis_title": "√ links among them", "showlegend": False}
    figure = go.Figure(layout=layout).update_xaxes(rangemode="tozero", dtick=1 if points[:, 0].max() < 12 else None)
    largest = 20 if len(points) < 100 else 12
    figure.add_scatter(
        x=points[rows, 0],
        y=np.sqrt(points[rows, 1]),
        customdata=np.column_stack((rows, points[rows, 1], counts[rows])).tolist(),
        mode="markers",
        marker={"size": 5 + (largest - 5) * np.sqrt(counts[rows] / counts.max()), "opacity": 0.7, "line_width": 0},
        hovertemplate="Common neighbours: %{x}<br>Links among them: %{customdata[1]:,}<br>"
        "Links like this: %{customdata[2]:,}<extra></extra>",
    )
    if marked is not None:
        ring = {"symbol": "circle-open", "size": largest + 2, "color": PAIR, "line_width": 2}
        figure.add_scatter(x=marked[:, 0], y=np.sqrt(marked[:, 1]), mode="markers", marker=ring, hoverinfo="skip")
    return figure


def correlation_bars(correlations: Mapping[str, float], own: str) -> go.Figure:
    names = sorted(correlations, key=correlations.__getitem__)
    bars = go.Bar(
        x=[correlations[name] for name in names],
        y=[plain(name) for name in names],
        orientation="h",
        marker_color=[PAIR if name == own else GREY for name in names],
        texttemplate="%{x:.2f}",
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    lowest = min(0, *correlations.values())
    figure = go.Figure(bars, layout={"xaxis": {"title": "LCP-correlation", "range": [lowest, 1.08]}})
    for level in (NON_LCP_BELOW, LCP_ABOVE):
        figure.add_vline(level, line={"color": MUTED, "dash": "dot", "width": 1})
    for middle, text in ((0.2, "non-LCP"), (0.6, "intermediate"), (0.9, "LCP")):
        figure.add_annotation(
            x=middle, y=1, yref="paper", yanchor="bottom", text=text, showarrow=False, font_color=MUTED
        )
    return figure.update_yaxes(type="category").update_layout(margin_t=24)


def random_map(maps: RandomMaps, values: Array, title: str, own: tuple[int, float] | None = None) -> go.Figure:
    """`own` is a network's size and density, marked if the map covers it."""
    heat = go.Heatmap(x=maps.nodes, y=maps.probabilities, z=values, colorscale=list(SEQUENTIAL), zmin=0)
    heat.update(colorbar={"title": title, "title_side": "right", "thickness": 12, "outlinewidth": 0})
    heat.update(hovertemplate="n = %{x}, p = %{y}: %{z:.3f}<extra></extra>")
    figure = go.Figure(heat, layout={"xaxis_title": "Nodes n", "yaxis_title": "Link probability p"})
    threshold = {"color": PAIR, "width": 2, "dash": "dash"}
    figure.add_scatter(
        x=maps.nodes, y=np.log(maps.nodes) / maps.nodes, mode="lines", line=threshold, name="p = ln n / n"
    )
    if own and maps.nodes[0] <= own[0] <= maps.nodes[-1]:
        marker = {"symbol": "diamond", "size": 11, "color": "white", "line": {"color": "black", "width": 1.5}}
        figure.add_scatter(x=[own[0]], y=[own[1]], mode="markers", marker=marker, name="This network's n and density")
    return figure.update_layout(showlegend=True)
