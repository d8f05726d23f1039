"""The columns and results of a dataset that a style can draw on."""

import re
from functools import cached_property

import numpy as np
import pandas as pd

from walkscope.analysis import Engine
from walkscope.annotations.analyses import annotated_network
from walkscope.arrays import Array, is_numeric
from walkscope.errors import InputError
from walkscope.figures.scene import Groups, Values
from walkscope.figures.style import column_colouring
from walkscope.network import Network
from walkscope.store.access import Store
from walkscope.store.dataset import Dataset
from walkscope.writers.exports import node_table
from walkscope.writers.gathering import gather, without_trials
from walkscope.writers.networks import segment_frame

_NUMBERED_GROUPS = re.compile(r"(\w*_community|uneven_region|component)( \(.*)?")
"""Results that count groups from 1."""
MOST_LISTED = 40


class DatasetColumns:
    """The nodes' are those of the node table. Nothing is read until it is asked for."""

    def __init__(self, store: Store, dataset: Dataset) -> None:
        self.store, self.dataset = store, dataset

    @cached_property
    def network(self) -> Network:
        return annotated_network(self.store, self.dataset)

    @cached_property
    def nodes(self) -> dict[str, Array]:
        return _arrays(node_table(self.store, self.dataset).drop(columns=["id", "label"]))

    @cached_property
    def edges(self) -> dict[str, Array]:
        """Of several results with one title, the latest."""
        own = _arrays(segment_frame(self.network).drop(columns=["source", "target"]))
        if "sign" in own and "weight" in own:
            own["weight"] = own["weight"] * own["sign"]
        for result in without_trials(gather(Engine(self.store), self.dataset)):
            own |= result.edge_columns()
        return own

    def of_nodes(self, name: str) -> Values | Groups:
        column = _column(self.nodes, name, "nodes")
        if self._numbers_groups(name, column):
            return Groups(np.nan_to_num(column).astype(int) - 1, name)
        return column_colouring(name, column)

    def of_edges(self, name: str) -> Values | Groups:
        title = f"{name} ({self.network.unit})" if name in ("length", "radius") and self.network.unit else name
        return column_colouring(title, _column(self.edges, name, "edges"))

    def offered(self) -> dict[str, list[tuple[str, bool]]]:
        """Each name, and whether its column holds amounts."""
        return {
            "nodes": [
                (name, is_numeric(own) and not self._numbers_groups(name, own)) for name, own in self.nodes.items()
            ],
            "edges": [(name, is_numeric(own)) for name, own in self.edges.items()],
        }

    def _numbers_groups(self, name: str, column: Array) -> bool:
        return is_numeric(column) and bool(_NUMBERED_GROUPS.fullmatch(name)) and name not in self.network.attributes


def _arrays(frame: pd.DataFrame) -> dict[str, Array]:
    return {str(name): column.to_numpy() for name, column in frame.items()}


def _column(columns: dict[str, Array], name: str, owners: str) -> Array:
    if name not in columns:
        known = ", ".join(list(columns)[:MOST_LISTED]) or "none"
        raise InputError(f"The {owners} have no column “{name}”. They have: {known}.")
    return columns[name]
