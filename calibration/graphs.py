"""Simulated networks without coordinates."""

import networkx as nx
import numpy as np

from walkscope.generators.building import numbered_network
from walkscope.network import Network


def network_of(graph: nx.Graph) -> Network:
    return numbered_network(len(graph), np.array(nx.convert_node_labels_to_integers(graph).edges).reshape(-1, 2))


def random_graph(seed: int) -> nx.Graph:
    """With nothing but its degrees: even ones, hubs, or two sides."""
    nodes = (50, 70, 100)[seed // 3 % 3]
    if seed % 3 == 0:
        return nx.gnm_random_graph(nodes, 5 * nodes, seed=seed)
    if seed % 9 == 1:
        return nx.bipartite.gnmk_random_graph(nodes // 3, nodes - nodes // 3, 3 * nodes, seed=seed)
    return with_swaps(nx.barabasi_albert_graph(nodes, 4, seed=seed), seed)


def modular_graph(seed: int) -> nx.Graph:
    """Dense modules of 8 to 12 nodes, numbered in order, among random links."""
    size, modules = (8, 10, 12)[seed % 3], (6, 9)[seed // 3 % 2]
    return nx.planted_partition_graph(modules, size, 0.7, 5 / (size * modules), seed=seed)


def with_swaps(graph: nx.Graph, seed: int) -> nx.Graph:
    """Rewired by networkx, and so not by the code that is being tried."""
    return nx.double_edge_swap(graph.copy(), 5 * len(graph.edges), 100 * len(graph.edges), seed=seed)
