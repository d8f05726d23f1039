"""Positions and pictures."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from walkscope.api.base import Base
from walkscope.arrays import Array
from walkscope.communities.comparison import labels_from_column
from walkscope.errors import InputError
from walkscope.figures.scene import Groups, Scene, Values
from walkscope.layout.analyses import Layout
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

        positions = self.layout() if self.network.positions is None else self.network.positions
        return scene_figure(self.network, positions, Scene(self._colouring(values, title, log=log, groups=groups)))

    def _colouring(self, values: Any, title: str, *, log: bool, groups: bool) -> Values | Groups | None:
        if values is None:
            return None
        column = self._per_node(values)
        title = title or str(column.name or "")
        if groups and column.dtype.kind in "iu" and column.name is None:
            return Groups(column.to_numpy(), title)
        if groups or column.dtype.kind not in "iuf":
            labels, names = labels_from_column(column.astype(str) if column.dtype.kind == "b" else column)
            return Groups(labels, title, names)
        return Values(column.to_numpy(), title, log=log)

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
