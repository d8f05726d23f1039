"""The similarity of every node of G to every node of H, as a heatmap of bounded size."""

from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go
from scipy.sparse import csr_array

from walkscope.alignment.figures.networks import SIMILARITY_AXIS
from walkscope.alignment.result import Alignment
from walkscope.arrays import Array, Sparse
from walkscope.figures.palette import EMPHASIS
from walkscope.figures.theme import plain
from walkscope.network import Network

ORDERS = {"match": "Pairs, best first", "degree": "Degree", "name": "Name", "file": "As in the files"}
MOST_CELLS = 300
MOST_TICKS = 30
LONGEST_TICK = 20


@dataclass(frozen=True)
class Side:
    """The nodes in view along one axis, in order. Where there are many, each cell stands for `step` of them."""

    network: Network
    nodes: Array
    start: int

    @property
    def step(self) -> int:
        return -(-len(self.nodes) // MOST_CELLS)

    def cells(self) -> Array:
        """Each node's cell, or −1 out of view."""
        cells = np.full(self.network.n_nodes, -1)
        cells[self.nodes] = np.arange(len(self.nodes)) // self.step
        return cells

    def averager(self) -> Sparse:
        cells = self.cells()[self.nodes]
        shares = (1 / np.bincount(cells)[cells]).astype(np.float32)
        return csr_array((shares, (cells, self.nodes)), shape=(cells[-1] + 1, self.network.n_nodes))

    def labels(self) -> Array:
        names = self.network.names[self.nodes]
        blocks = (names[first : first + self.step] for first in range(0, len(names), self.step))
        return np.array([plain(each[0]) + (f" and {len(each) - 1} more" if len(each) > 1 else "") for each in blocks])

    def axis(self, title: str) -> dict[str, object]:
        labels = self.labels()
        every = -(-len(labels) // MOST_TICKS)
        names = self.network.names[self.nodes[::every]]
        texts = [plain(name if len(name) <= LONGEST_TICK else "…" + name[1 - LONGEST_TICK :]) for name in names]
        ticks = {"tickvals": labels[::every], "ticktext": texts, "tickfont": {"size": 10}}
        ticks = ticks if self.step == 1 else {"showticklabels": False, "ticks": ""}
        return {"type": "category", "title": plain(title), "showgrid": False, "showline": False, **ticks}


def sides(alignment: Alignment, order: str, window: tuple[int, ...] | None = None) -> tuple[Side, Side]:
    """`window` holds the first row, the row past the last, and the same for the columns. It is cut to fit."""

    def side(network: Network, matched: Array, start: int = 0, stop: int | None = None) -> Side:
        nodes = {
            "match": np.concatenate([matched, np.setdiff1d(np.arange(network.n_nodes), matched)]),
            "degree": np.argsort(-network.degrees, kind="stable"),
            "name": np.argsort(network.names),
            "file": np.arange(network.n_nodes),
        }[order]
        start = min(start, network.n_nodes - 1)
        return Side(network, nodes[start : None if stop is None else max(stop, start + 1)], start)

    limits = window or ()
    return side(alignment.g, alignment.matches[:, 0], *limits[:2]), side(
        alignment.h, alignment.matches[:, 1], *limits[2:]
    )


def similarity_figure(
    alignment: Alignment, kind: str, rows: Side, columns: Side, titles: tuple[str, str], *, chosen: int | None = None
) -> go.Figure:
    """`kind` is "topological", "biological" or "overall". A mark's customdata is its pair's node in G."""
    beta = {"topological": 1.0, "biological": 0.0, "overall": alignment.beta}[kind]
    parts = (beta, alignment.topological_costs), (1 - beta, alignment.biological_costs)
    costs = sum(share * (rows.averager() @ matrix @ columns.averager().T) for share, matrix in parts if share)
    x, y = columns.labels(), rows.labels()
    hover = "%{y}<br>%{x}<br>Similarity %{z:.3f}<extra></extra>"
    values = np.asarray(1 - costs, dtype=np.float32)
    figure = go.Figure(go.Heatmap(z=values, x=x, y=y, coloraxis="coloraxis", hovertemplate=hover))

    cells = np.column_stack([rows.cells()[alignment.matches[:, 0]], columns.cells()[alignment.matches[:, 1]]])
    in_view = np.flatnonzero((cells >= 0).all(axis=1))
    size = float(np.clip(260 / max(len(x), len(y)), 4, 12))

    def mark(pairs: Array, name: str, marker: dict[str, object]) -> None:
        sources, targets = alignment.matches[pairs].T
        texts = [
            f"{plain(source)} ↔ {plain(target)}<br>Overall similarity {similarity:.3f}"
            for source, target, similarity in zip(
                alignment.g.names[sources], alignment.h.names[targets], alignment.similarities[pairs], strict=True
            )
        ]
        where = {"x": x[cells[pairs, 1]], "y": y[cells[pairs, 0]], "customdata": sources.tolist()}
        figure.add_scatter(
            **where, mode="markers", name=name, marker=marker, text=texts, hoverinfo="text", showlegend=True
        )

    one_per_cell = in_view[np.unique(cells[in_view], axis=0, return_index=True)[1]]
    mark(one_per_cell, "Matched pair", {"color": "black", "size": size, "line": {"color": "white", "width": 0.7}})
    ring = {"color": EMPHASIS[2], "size": size + 10, "symbol": "circle-open", "line": {"width": 2.5}}
    mark(in_view[in_view == chosen], "Chosen pair", ring)
    return figure.update_layout(
        xaxis=columns.axis(f"H: {titles[1]}") | {"range": [-0.5, len(x) - 0.5]},
        yaxis=rows.axis(f"G: {titles[0]}") | {"range": [len(y) - 0.5, -0.5]},
        coloraxis=SIMILARITY_AXIS | {"cmin": 0, "cmax": 1},
        hoverdistance=4,
    )
