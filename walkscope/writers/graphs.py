"""A network as a networkx or an igraph graph, with all its columns. Each reads back as the same network."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from walkscope.arrays import Array
from walkscope.network import Network
from walkscope.writers.networks import edge_values, node_frame

if TYPE_CHECKING:
    import igraph
    import networkx as nx


def to_networkx(network: Network) -> "nx.Graph":
    """A multigraph if there are parallel segments. Coordinates are the node attribute `pos`."""
    import networkx as nx

    kinds = (nx.MultiGraph, nx.MultiDiGraph) if len(network.segments) > network.n_edges else (nx.Graph, nx.DiGraph)
    graph, nodes = kinds[bool(network.directed)](), _node_values(network)
    if network.positions is not None:
        nodes["pos"] = list(zip(*(nodes.pop(axis) for axis in "xyz"), strict=True))
    graph.add_nodes_from(zip(network.names, _records(nodes, network.n_nodes), strict=True))
    records = _records(_lists(edge_values(network)), len(network.segments))
    graph.add_edges_from(zip(*network.names[network.segments.ends.T], records, strict=True))
    return graph


def to_igraph(network: Network) -> "igraph.Graph":
    import igraph

    nodes = {"name": network.names.tolist()} | _node_values(network)
    ends, values = network.segments.ends.tolist(), _lists(edge_values(network))
    return igraph.Graph(network.n_nodes, ends, bool(network.directed), vertex_attrs=nodes, edge_attrs=values)


def _node_values(network: Network) -> dict[str, list[Any]]:
    return _lists(node_frame(network).drop(columns=["id"] if network.labels is not None else ["id", "label"]))


def _lists(columns: dict[str, Array] | pd.DataFrame) -> dict[str, list[Any]]:
    return {str(name): values.tolist() for name, values in columns.items()}


def _records(columns: dict[str, list[Any]], count: int) -> list[dict[str, Any]]:
    return [{name: values[row] for name, values in columns.items()} for row in range(count)]
