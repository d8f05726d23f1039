"""One network as every analysis sees it, and the matrices derived from it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from walkscope.arrays import Array, Sparse
from walkscope.errors import InputError
from walkscope.segments import Segments


@dataclass(frozen=True, eq=False)
class Network:
    """A simple graph, with no loops and no edge twice, and the table of segments that it is derived from.

    Treat its arrays and matrices as read-only. `with_segments` and `subnetwork` keep the two consistent.
    """

    names: Array
    """Distinct texts, as an object array. Every per-node array is in this order."""
    edges: Array
    """(m, 2) int32 node numbers: each arc when directed, else each pair once."""
    directed: bool = False
    weights: Array | None = None
    """Positive strengths, one per edge."""
    lengths: Array | None = None
    """Positive lengths for shortest paths, one per edge; without them paths count hops."""
    signs: Array | None = None
    """int8, −1 where the file's weight was negative and its absolute value was taken, else 1."""
    positions: Array | None = None
    """(n, 3) finite coordinates; z is 0 in a flat network."""
    labels: Array | None = None
    """Display names, which need not be distinct."""
    attributes: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Further node columns, one row per node: float64 with NaN, or text with "", for a missing value."""
    table: Segments | None = None
    """The file's rows, where they say more than the edges do. Read it as `segments`."""
    unit: str | None = None
    """Of lengths, radii and coordinates, such as "µm"."""

    @classmethod
    def of_segments(cls, names: Array, segments: Segments, directed: bool = False, **fields: Any) -> "Network":
        """The network of a table of segments. `fields` are positions, labels, attributes and unit."""
        simple = segments.merged(directed)
        is_plain = segments.columns.empty and segments.radii is None and segments.centre_lines is None
        table = None if is_plain and np.array_equal(simple.ends, segments.ends) else segments
        return cls(names, simple.ends, directed, simple.weights, simple.lengths, simple.signs, table=table, **fields)

    @cached_property
    def segments(self) -> Segments:
        """A row for each kept row of the file, parallel ones included; or else for each edge."""
        if self.table is not None:
            return self.table
        return Segments(self.edges, weights=self.weights, lengths=self.lengths, signs=self.signs)

    def with_segments(self, rows: Array) -> "Network":
        """The same nodes, with only the segments that a mask marks."""
        kept = self.segments.take(rows)
        simple = kept if self.table is None else kept.merged(self.directed)
        values = {name: getattr(simple, name) for name in ("weights", "lengths", "signs")}
        values = {name: each for name, each in values.items() if getattr(self, name) is not None}
        return replace(self, edges=simple.ends, table=None if self.table is None else kept, **values)

    @property
    def n_nodes(self) -> int:
        return len(self.names)

    @property
    def n_edges(self) -> int:
        return len(self.edges)

    @property
    def display_names(self) -> Array:
        return self.names if self.labels is None else self.labels

    @cached_property
    def arcs(self) -> Sparse:
        """Strengths with the source as the row. An undirected edge is two arcs."""
        return self._one_way(self.weights) if self.directed else self.adjacency

    @cached_property
    def adjacency(self) -> Sparse:
        """The symmetric strengths that the walk uses. Of two opposite arcs, the stronger counts."""
        one_way = self._one_way(self.weights)
        return one_way.maximum(one_way.T).tocsr()

    @cached_property
    def binary(self) -> Sparse:
        """The symmetric matrix with a 1 for every link."""
        return self._like_adjacency(np.ones(self.adjacency.nnz))

    @cached_property
    def length_matrix(self) -> Sparse | None:
        """Symmetric edge lengths. Of two opposite arcs, the shorter counts."""
        if self.lengths is None:
            return None
        ranks = np.argsort(-self.lengths, kind="stable")
        shortness = self._one_way(np.argsort(ranks) + 1.0)
        shortest = shortness.maximum(shortness.T).tocsr().data.astype(np.int64) - 1
        return self._like_adjacency(self.lengths[ranks[shortest]])

    @cached_property
    def degrees(self) -> Array:
        """The number of neighbours, whatever the weights and the direction."""
        return np.diff(self.adjacency.indptr)

    @cached_property
    def components(self) -> Array:
        return component_labels(self.adjacency)

    def index_of(self, names: Iterable[str]) -> Array:
        """Node numbers for exact names."""
        wanted = [str(name) for name in names]
        found = self._name_index.get_indexer(pd.Index(wanted, dtype=object))
        if (found < 0).any():
            examples = ", ".join(repr(name) for name in self.names[:3])
            raise InputError(f"No node is named {wanted[int(np.argmin(found))]!r}. Names look like {examples}.")
        return found

    @cached_property
    def _name_index(self) -> pd.Index:
        return pd.Index(self.names, dtype=object)

    def _one_way(self, values: Array | None) -> Sparse:
        data = np.ones(self.n_edges) if values is None else np.array(values, dtype=np.float64)
        return csr_array((data, (self.edges[:, 0], self.edges[:, 1])), shape=(self.n_nodes, self.n_nodes))

    def _like_adjacency(self, data: Array) -> Sparse:
        return csr_array((data, self.adjacency.indices, self.adjacency.indptr), shape=self.adjacency.shape)


def subnetwork(network: Network, nodes: Array, neighbours: int = 0) -> Network:
    """The part on these node numbers and on all within `neighbours` steps of them, whatever the direction.

    Nodes keep their order, and the segments among them keep their columns.
    """
    if neighbours < 0:
        raise InputError(f"The number of steps to neighbours must be 0 or more, not {neighbours}.")
    inside = np.zeros(network.n_nodes, dtype=bool)
    inside[nodes] = True
    if not inside.any():
        raise InputError("A part of a network needs at least one node.")
    if neighbours:
        steps = dijkstra(network.binary, indices=np.flatnonzero(inside), limit=neighbours, min_only=True)
        inside = np.isfinite(steps)
    part = network.with_segments(inside[network.segments.ends].min(axis=1))
    numbers = (np.cumsum(inside) - 1).astype(np.int32)
    table = None if part.table is None else replace(part.table, ends=numbers[part.table.ends], recovered=False)
    per_node = {name: getattr(network, name) for name in ("names", "positions", "labels")}
    per_node = {name: values[inside] for name, values in per_node.items() if values is not None}
    if len(network.attributes):
        per_node["attributes"] = network.attributes[inside].reset_index(drop=True)
    return replace(part, edges=numbers[part.edges], table=table, **per_node)


def numbered_names(count: int) -> Array:
    """The names "0", "1", … for nodes that have none."""
    return np.array([str(number) for number in range(count)], dtype=object)


def by_falling_size(labels: Array) -> Array:
    """Renumber groups so that 0 is the largest; of equals, the one with the first node. Label −1 stays."""
    grouped = labels >= 0
    _, first, inverse, sizes = np.unique(labels[grouped], return_index=True, return_inverse=True, return_counts=True)
    renumbered = np.full(len(labels), -1, dtype=np.int32)
    renumbered[grouped] = np.argsort(np.lexsort((first, -sizes)))[inverse]
    return renumbered


def component_labels(adjacency: Sparse) -> Array:
    """Each node's connected component, numbered by falling size, so that 0 is the largest."""
    return by_falling_size(connected_components(adjacency, directed=False)[1])
