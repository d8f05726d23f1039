"""Positions and pictures."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from walkscope.api.base import Base, warn
from walkscope.arrays import Array, is_numeric
from walkscope.communities.comparison import labels_from_column
from walkscope.errors import InputError
from walkscope.figures.columns import DatasetColumns
from walkscope.figures.paper import DEFAULT_DPI, DEFAULT_WIDTH
from walkscope.figures.saving import dataset_figure
from walkscope.figures.scene import Groups, Scene, Values
from walkscope.figures.style import column_colouring
from walkscope.figures.view import View
from walkscope.layout.analyses import Layout, positions_of
from walkscope.writers.exports import node_table

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Drawing(Base):
    @property
    def positions(self) -> Array | None:
        """n × 3: the file's coordinates, or else the layout if it has been computed. Otherwise None.

        Examples
        --------
        >>> GraphObject.from_scipy([[0, 1], [1, 0]], positions=[[0, 0], [3, 4]]).positions[1].tolist()
        [3.0, 4.0, 0.0]
        """
        if self.network.positions is None and self._engine.has(self._placed(Layout())):
            return self.layout()
        return self.network.positions

    def layout(self, *, seed: int = 0) -> Array:
        """n × 3 positions in which linked nodes lie near each other. They enter no measure.

        Parameters
        ----------
        seed : int

        Examples
        --------
        >>> first, middle, last = GraphObject.from_networkx(nx.path_graph(3)).layout()
        >>> bool(np.linalg.norm(last - first) > np.linalg.norm(middle - first))
        True
        """
        return self._value(Layout(seed=seed)).copy()

    def plot(self, values: Any = None, *, title: str = "", log: bool = False, groups: bool = False) -> "Figure":
        """A Plotly 3D figure of the network. Above 20,000 nodes it shows a sample, and says so.

        Parameters
        ----------
        values : array, Series, dict or str, optional
            A number or a text for each node; or those of some nodes, by name; or the name of a column of `nodes`.
        title : str
            The legend's title.
        log : bool
            Colour on a logarithmic scale.
        groups : bool
            Whether numbers are labels, such as communities. Texts always are.

        Examples
        --------
        >>> sorted(trace.name for trace in karate.plot("club").data if trace.mode == "markers")
        ['Mr. Hi', 'Officer']
        """
        from walkscope.figures.network import scene_figure

        positions = positions_of(self._engine, self._dataset)
        return scene_figure(self.network, positions, Scene(self._colouring(values, title, log=log, groups=groups)))

    def save_figure(
        self,
        path: Path | str,
        values: Any = None,
        *,
        title: str = "",
        groups: bool = False,
        size: Any = None,
        edge_colour: Any = None,
        edge_width: Any = None,
        nodes: Iterable[object] | None = None,
        width: float | str = DEFAULT_WIDTH,
        dpi: float = DEFAULT_DPI,
        scale: str | None = None,
        low: float | None = None,
        high: float | None = None,
        log: bool | None = None,
        edge_scale: str | None = None,
        edge_low: float | None = None,
        edge_high: float | None = None,
        edge_log: bool | None = None,
        names: bool | int | list[str] | None = None,
        layout: str | None = None,
        along: str | None = None,
        edges: bool | None = None,
        tubes: bool | None = None,
        scale_bar: bool | None = None,
        node_size: float = View.node_size,
        depth: float = View.depth,
        hide: float = View.hide,
        peaks: bool = View.peaks,
    ) -> None:
        """Save the network as a figure for a paper, as the viewer's Export does, with no browser.

        Parameters
        ----------
        path : path
            It ends in .svg, .pdf, .png or .tiff; or in .cx2, which takes the layout and the style to Cytoscape.
        values : array, Series, dict, str or Scene, optional
            What colours the nodes, as in `plot`; or a whole scene, such as one of a result's ``figures()``.
        title : str
            The legend's title.
        groups : bool
            Whether numbers are labels, such as communities. Texts always are.
        size : array, Series, dict or str, optional
            What sizes the nodes, or "same".
        edge_colour, edge_width : array or str, optional
            A value for each row of `edges`, or the name of one of its columns.
        nodes : names, optional
            Show these alone. Up to 200 become a flat diagram.
        width : float or str
            In millimetres, or "one-column" (89) or "two-columns" (183).
        dpi : float
            The resolution of PNG and TIFF, and of a large network's marks in SVG and PDF.
        scale, edge_scale : str, optional
            "viridis", "plasma", "blues", "reds", or "blue-red" with zero in the middle.
        low, high, edge_low, edge_high : float, optional
            The ends of the nodes' colour bar, and of the edges'.
        log, edge_log : bool, optional
            Whether that bar is logarithmic.
        names : bool, int or list, optional
            Whether nodes are named, or how many of the highest, or which.
        layout : {"flat", "3d"}, optional
        along : {"x", "y", "z"}, optional
            The axis to look along.
        edges, tubes, scale_bar : bool, optional
            Whether each is drawn. By default as in the viewer.
        node_size, depth : float
            Factors for the size of all nodes, and for how much far parts pale.
        hide : float
            The share of the colour bar, from its low end, whose nodes are faint.
        peaks : bool
            Whether high values are drawn in front.

        Examples
        --------
        >>> karate.save_figure("club.svg", "club", size="degree", width="one-column")
        >>> ">Officer</text>" in Path("club.svg").read_text(encoding="utf-8")
        True
        """
        options: dict[str, Any] = {"scale": scale, "low": low, "high": high, "log": log, "names": names}
        options |= {"edge_scale": edge_scale, "edge_low": edge_low, "edge_high": edge_high, "edge_log": edge_log}
        options |= {"layout": layout, "along": along, "edges": edges, "tubes": tubes, "scale_bar": scale_bar}
        options |= {"node_size": node_size, "depth": depth, "hide": hide, "peaks": peaks}
        columns = DatasetColumns(self._store, self._dataset)
        if size is not None and not isinstance(size, str):
            size = _added(columns.nodes, self._per_node(size), "Size")
        for key, given in (("edge_colour", edge_colour), ("edge_width", edge_width)):
            is_values = given is not None and not isinstance(given, str)
            options[key] = _added(columns.edges, self._per_edge(given), key.replace("_", " ")) if is_values else given
        scene = values if isinstance(values, Scene) else Scene(self._colouring(values, title, log=False, groups=groups))
        options |= {"size": size, "nodes": None if nodes is None else list(map(str, nodes)), "width": width, "dpi": dpi}
        printed = dataset_figure(columns, scene, Path(path).suffix.lower().lstrip("."), options, engine=self._engine)
        Path(path).write_bytes(printed.content)
        for caution in printed.cautions:
            warn(caution)

    def _per_edge(self, values: Any) -> pd.Series:
        if np.shape(values) != (len(self.network.segments),):
            raise InputError(f"Give one value for each of the {len(self.network.segments):,} rows of the edge table.")
        return pd.Series(values)

    def _colouring(self, values: Any, title: str, *, log: bool, groups: bool) -> Values | Groups | None:
        if values is None:
            return None
        if isinstance(values, str) and not groups and values not in ("id", "label"):
            own = DatasetColumns(self._store, self._dataset).of_nodes(values)
            own = replace(own, title=title or own.title)
            return replace(own, log=True, diverging=False) if log and isinstance(own, Values) else own
        column = self._per_node(values)
        title = title or str(column.name or "")
        if groups and column.dtype.kind in "iu" and column.name is None:
            return Groups(column.to_numpy(), title)
        if groups or not is_numeric(column):
            labels, names = labels_from_column(column.astype(str) if column.dtype.kind == "b" else column)
            return Groups(labels, title, names)
        return Values(column.to_numpy(), title, log=True) if log else column_colouring(title, column.to_numpy())

    def _per_node(self, values: Any) -> pd.Series:
        if isinstance(values, str):
            columns = node_table(self._store, self._dataset)
            if values not in columns:
                raise InputError(f"The nodes have no column “{values}”. They have: {', '.join(columns)}.")
            return columns[values]
        if isinstance(values, dict) or (isinstance(values, pd.Series) and values.index.dtype.kind not in "iu"):
            by_name = pd.Series(values)
            return by_name.set_axis(self._index_of(by_name.index)).reindex(range(self.n_nodes))
        if np.shape(values) != (self.n_nodes,):
            raise InputError(f"A colouring needs one value for each of the {self.n_nodes:,} nodes.")
        return pd.Series(values)


def _added(columns: dict[str, Array], values: pd.Series, title: str) -> str:
    """Makes a column of some values, and returns its name."""
    name = str(values.name or title.capitalize())
    columns[name] = (
        values.to_numpy() if values.dtype.kind in "fiub" else values.astype("str").fillna("").to_numpy(object)
    )
    return name
