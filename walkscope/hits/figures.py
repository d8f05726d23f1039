"""The hits and their best candidates alone, each with room for its name."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import plotly.graph_objects as go
import scipy
from scipy.sparse import triu

from walkscope.annotations.validation import SIGNIFICANT
from walkscope.arrays import Array
from walkscope.figures.palette import EMPHASIS, GREY, group_colour
from walkscope.figures.theme import MUTED, plain
from walkscope.hits.spreading import Spreading
from walkscope.layout.flat import flat_layout
from walkscope.network import Network

SHOWN_CANDIDATES, SHOWN_HITS, SHOWN_PATHS = 20, 40, 5
LONGEST_NAME, BOLD_LINKS, ROWS, COLUMNS = 14, 2, 15, 9


def shown_hits(spreading: Spreading, hits: Array, weights: Array, candidates: Array) -> Array:
    """Of a long list, those that give the candidates most."""
    if len(hits) <= SHOWN_HITS:
        return hits
    given = weights * spreading.origins(np.bincount(candidates, minlength=spreading.network.n_nodes))[hits]
    return hits[np.sort(np.argsort(-given, kind="stable")[:SHOWN_HITS])]


def candidates_figure(
    network: Network, hits: Array, candidates: Array, scores: Array, q: Array, paths: Sequence[list[int]] = ()
) -> go.Figure:
    """`paths` are drawn boldly, with any further nodes on them. They do not move the others."""
    nodes = np.r_[hits, candidates]
    further = np.setdiff1d([node for path in paths for node in path], nodes).astype(np.int64)
    points = dict(zip(np.r_[nodes, further].tolist(), _places(network, nodes, further), strict=True))
    figure = go.Figure(_links(network, nodes, points))
    if steps := [step for path in paths for step in pairwise(path)]:
        figure.add_trace(
            _lines(steps, points, EMPHASIS[2], 2.5, arrows=True).update(name="Likeliest paths", showlegend=True)
        )
    passes, largest = q[candidates] < SIGNIFICANT, scores[candidates].max(initial=1e-300)
    further_hits = np.intersect1d(further, [path[0] for path in paths]).astype(np.int64)
    kinds = [
        ("Hits", np.r_[hits, further_hits], "diamond", group_colour(0)),
        (f"Candidates, q < {SIGNIFICANT}", candidates[passes], "circle", group_colour(1)),
        ("Other candidates", candidates[~passes], "circle", GREY),
        ("On the paths", np.setdiff1d(further, further_hits), "circle-open", MUTED),
    ]
    for title, members, symbol, colour in kinds:
        if not len(members):
            continue
        (x, y), names = np.transpose([points[node] for node in members]), network.display_names[members]
        sizes = 13 if title == "Hits" else 9 + 13 * np.sqrt(np.minimum(scores[members] / largest, 1))
        figure.add_scatter(
            x=x,
            y=y,
            name=title,
            mode="markers+text",
            marker={"symbol": symbol, "color": colour, "size": sizes, "opacity": 1},
            text=[plain(_brief(name)) for name in names],
            textposition="top center",
            textfont={"size": 11, "shadow": "auto"},
            cliponaxis=False,
            customdata=members.tolist(),
            hovertext=[
                f"{plain(name)}<br>score {scores[node]:.3g}, q = {q[node]:.2g}"
                for name, node in zip(names, members, strict=True)
            ],
            hoverinfo="text",
        )
    if paths:
        (x, y), ring = points[paths[0][-1]], {"symbol": "circle-open", "size": 28, "color": EMPHASIS[2]}
        figure.add_scatter(x=[x], y=[y], mode="markers", marker=ring, hoverinfo="skip", showlegend=False)
    x_axis, y_axis = ({"visible": False, "range": [-0.07, end]} for end in (1.07, 1.13))
    return figure.update_layout(xaxis=x_axis, yaxis=y_axis, showlegend=True, legend_itemclick=False)


def _links(network: Network, nodes: Array, points: dict[int, Array]) -> list[go.Scatter]:
    """Each node's strongest links stand out, so that a dense module does not become a blot."""
    inside = network.arcs[nodes][:, nodes]
    links = inside.tocoo() if network.directed else triu(inside, format="coo")
    either_way = network.adjacency[nodes][:, nodes].toarray()
    apart = scipy.spatial.distance.cdist(*[[points[node] for node in nodes]] * 2)
    ranks = np.argsort(np.lexsort((apart, -either_way)), axis=1)
    is_bold = np.minimum(ranks, ranks.T)[links.row, links.col] < BOLD_LINKS
    pairs = np.column_stack([nodes[links.row], nodes[links.col]])
    faint = float(np.clip(len(nodes) / max(len(pairs), 1) / 2, 0.08, 0.55))
    return [
        _lines(pairs[chosen].tolist(), points, MUTED, 1, arrows=network.directed).update(opacity=opacity)
        for chosen, opacity in ((~is_bold, faint), (is_bold, 0.55))
    ]


def _lines(
    pairs: Sequence[Sequence[int]], points: dict[int, Array], colour: str, width: float, *, arrows: bool
) -> go.Scatter:
    ends = np.array([[points[one], points[other]] for one, other in pairs]).reshape(-1, 2, 2)
    first, last = ends[:, 0], ends[:, 1]
    x, y = np.stack([first, 0.35 * first + 0.65 * last, last, first * np.nan], axis=1).reshape(-1, 2).T
    heads = {"symbol": "arrow", "angleref": "previous", "size": [0, 6 + 2 * width, 0, 0] * len(ends), "line_width": 0}
    return go.Scatter(
        x=x,
        y=y,
        mode="lines+markers" if arrows else "lines",
        line={"color": colour, "width": width},
        marker=heads | {"opacity": 1} if arrows else None,
        hoverinfo="skip",
        showlegend=False,
    )


def _places(network: Network, nodes: Array, further: Array) -> Array:
    """The flat layout of `nodes` in the unit square, with the `further` ones beside their neighbours.

    A chart's type does not shrink with its layout, so each node moves to a cell of a grid that holds a name.
    """
    points = flat_layout(network.binary[nodes][:, nodes], [_brief(name) for name in network.display_names[nodes]])
    row, column = np.divmod(np.arange(max(ROWS * COLUMNS, len(nodes) + len(further))), COLUMNS)
    uneven = np.random.default_rng(0).uniform(-0.04, 0.04, (len(row), 2))  # so that no link runs through a third node
    grid = (np.column_stack([column + row % 2 / 2, row]) + uneven) / [COLUMNS - 0.5, ROWS - 1]
    taken = _nearest_places(0.5 + points / np.maximum(np.ptp(points, axis=0), 1), grid)
    free, beside = np.delete(grid, taken, axis=0), network.binary[further][:, nodes].toarray() + 1e-9
    wanted = beside @ grid[taken] / beside.sum(axis=1, keepdims=True)
    return np.vstack([grid[taken], free[_nearest_places(wanted, free)]])


def _nearest_places(wanted: Array, places: Array) -> Array:
    """A place of its own for each point, as near as can be."""
    return scipy.optimize.linear_sum_assignment(scipy.spatial.distance.cdist(wanted, places, "sqeuclidean"))[1]


def _brief(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"
