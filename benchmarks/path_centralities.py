"""Walkscope's whole default step (betweenness, closeness and remoteness) against NetworKit's betweenness alone, each on
all threads. NetworKit's `EstimateBetweenness` is timed on 64 sources, and scaled to the sources that give the same
error. Where Walkscope is exact, that is every node. Otherwise each side's error is the median relative difference
between two of its runs, and NetworKit's is taken to fall with the square root of its sources, which flatters it."""

from dataclasses import replace

import networkit
import networkx as nx
import numpy as np
from scipy.sparse import triu

from benchmarks.harness import Measurement, speed_up, timed
from benchmarks.shapes import SHAPES
from walkscope.arrays import Array
from walkscope.centrality.paths.measures import path_centralities
from walkscope.centrality.result import Centrality
from walkscope.generators.building import numbered_network
from walkscope.generators.voronoi import conduit
from walkscope.network import Network
from walkscope.settings import settings

PEER_SOURCES = 64


def run() -> list[Measurement]:
    networkit.setNumberOfThreads(settings().threads)
    lollipop = numbered_network(3_000, np.array(nx.lollipop_graph(400, 2_600).edges))
    for compiling in conduit(3_000), _with_lengths(conduit(3_000)), lollipop:
        _ours(compiling, 0)
    shapes = SHAPES | {"a mesh of 30,000 nodes with lengths": lambda: _with_lengths(conduit(30_000))}
    return [_compared(title, make()) for title, make in shapes.items()]


def _compared(title: str, network: Network) -> Measurement:
    edges = triu(network.adjacency if network.lengths is None else network.length_matrix, format="coo")
    ends = tuple(each.astype(np.uint64) for each in edges.coords)
    graph = networkit.GraphFromCoo((edges.data, ends), network.n_nodes, weighted=network.lengths is not None)
    ours, found = timed(lambda: _ours(network, 0))
    theirs, scores = timed(lambda: _theirs(graph, 0))
    sources, error = network.n_nodes, "exact"
    if found.accuracy:
        our_error = _median_error(found.values, _ours(network, 1).values)
        sources = min(sources, round(PEER_SOURCES * (_median_error(scores, _theirs(graph, 1)) / our_error) ** 2))
        error = f"median error {our_error:.1%}"
    peer = f"NetworKit from {sources:,} sources"
    return speed_up(f"Path centralities of {title}, {error}", ours, peer, theirs * sources / PEER_SOURCES, at_least=1)


def _ours(network: Network, seed: int) -> Centrality:
    return path_centralities(network.adjacency, lengths=network.length_matrix, seed=seed)["betweenness"]


def _theirs(graph: networkit.Graph, seed: int) -> Array:
    networkit.setSeed(seed, True)
    return np.array(networkit.centrality.EstimateBetweenness(graph, PEER_SOURCES, False, True).run().scores())


def _median_error(one: Array, other: Array) -> float:
    is_used = one + other > 0
    return float(np.median(np.abs(one - other)[is_used] / (one + other)[is_used]) * 2**0.5)


def _with_lengths(network: Network) -> Network:
    assert network.positions is not None
    return replace(network, lengths=np.linalg.norm(np.subtract(*network.positions[network.edges.T]), axis=1))
