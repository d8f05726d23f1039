import networkx as nx
import numpy as np

from walkscope.hits.random_lists import RandomLists
from walkscope.hits.spreading import Spreading
from walkscope.readers.read import from_networkx


def network_of(graph):
    return from_networkx(graph).network


def random_lists(network, nodes, weights=None, background=None, **spreading):
    weights = np.ones(len(nodes)) if weights is None else np.array(weights, dtype=float)
    return RandomLists(Spreading(network, **spreading), np.array(nodes), weights / weights.sum(), background)


def weighted(graph, seed=0):
    rng = np.random.default_rng(seed)
    nx.set_edge_attributes(graph, {edge: rng.uniform(0.2, 3) for edge in graph.edges}, "weight")
    return graph


def modules(count=20, size=30, seed=0):
    """Node i is in module i // size."""
    return nx.planted_partition_graph(count, size, 7 / size, 2 / (count * size), seed=seed)
