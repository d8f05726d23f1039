"""The whole WalkTrap step, with its cost forecast, its cut and its writes to the store, against igraph's
`community_walktrap` on a graph that is already built. Both networks are simulated, and each time is the least of three.
"""

import os
import tempfile
from functools import partial
from unittest.mock import patch

import igraph
import networkx as nx

from benchmarks.harness import Measurement, slow_down, timed
from walkscope.analysis import Engine
from walkscope.communities.analyses.walktrap import Walktrap
from walkscope.communities.walktrap import walktrap_cost
from walkscope.generators.voronoi import hvor
from walkscope.network import Network
from walkscope.readers.read import from_networkx
from walkscope.store.access import WHOLE_STORE

REPEATS = 3


def step_seconds(network: Network) -> float:
    dataset = WHOLE_STORE.create("benchmark", network=network)
    return timed(partial(Engine(WHOLE_STORE).result, Walktrap().on(dataset)))[0]


def run() -> list[Measurement]:
    networks = {
        "4,400 simulated nodes with hubs": from_networkx(nx.powerlaw_cluster_graph(4_400, 10, 0.5, seed=0)).network,
        "a mesh of 20,000 nodes": hvor(20_000),
    }
    measurements = []
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, WALKSCOPE_DATA=folder):
        for name, network in networks.items():
            graph = igraph.Graph(n=network.n_nodes, edges=network.edges)
            theirs = timed(graph.community_walktrap, repeats=REPEATS)[0]
            ours = min(step_seconds(network) for _ in range(REPEATS))
            measurements.append(slow_down(f"WalkTrap step on {name}", ours, "igraph's call", theirs, at_most=1.2))
            forecast = f"{walktrap_cost(network.adjacency).seconds:.3g} s forecast, {theirs:.3g} s taken"
            measurements.append(Measurement(f"WalkTrap's forecast on {name}", forecast, "", None))
    return measurements
