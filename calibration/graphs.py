"""Simulated networks without coordinates."""

import networkx as nx
import numpy as np

from walkscope.generators.building import numbered_network
from walkscope.network import Network


def network_of(graph: nx.Graph) -> Network:
    return numbered_network(len(graph), np.array(nx.convert_node_labels_to_integers(graph).edges))
