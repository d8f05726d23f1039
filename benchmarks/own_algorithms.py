"""Walkscope's own k-means and layout are kept only while they beat the libraries', on simulated networks. k-means makes
100 groups in the diffusion space of a mesh of 100,000 nodes, and inertia is its summed squared distance. A layout's
fidelity is the rank correlation of its distances with the hop distances, from 100 nodes to all others.
"""

from functools import partial

import igraph
import networkx as nx
import numpy as np
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr
from sklearn.cluster import KMeans, MiniBatchKMeans

from benchmarks.harness import Measurement, timed
from walkscope.arrays import Array
from walkscope.communities.kmeans import k_means
from walkscope.generators.voronoi import hvor
from walkscope.layout.forces import compute_layout
from walkscope.network import Network
from walkscope.readers.read import from_networkx
from walkscope.walk.spectrum import compute_spectrum

GROUPS, SOURCES, LAYOUT_NODES = 100, 100, 1_500


def inertia(points: Array, labels: Array) -> float:
    return sum(points[labels == label].var(axis=0).sum() * (labels == label).sum() for label in np.unique(labels))


def k_means_against_scikit_learn() -> list[Measurement]:
    spectrum = compute_spectrum(hvor(100_000).adjacency, 100)
    points = spectrum.vectors[:, 1:] / spectrum.vectors[:, :1] * spectrum.values[1:] ** round(spectrum.relaxation_time)
    points = np.ascontiguousarray(points, dtype=np.float32)
    k_means(points[:25_000], (2, 0))
    ours, labels = timed(lambda: k_means(points, (GROUPS, 0)))
    measurements = []
    for kind in (KMeans, MiniBatchKMeans):
        theirs, their_labels = timed(partial(kind(GROUPS, random_state=0).fit_predict, points))
        share = inertia(points, labels) / inertia(points, their_labels)
        measured = f"{ours:.2g} s against {theirs:.2g} s, at {share:.3f}× the inertia"
        wins = share < 0.99 or (ours < theirs and share < 1.01)
        measurements.append(Measurement(f"k-means against `{kind.__name__}`", measured, "faster, or tighter", wins))
    return measurements


def fidelity(network: Network, positions: Array) -> float:
    hops = shortest_path(network.binary, unweighted=True, indices=np.arange(SOURCES) * (network.n_nodes // SOURCES))
    drawn = cdist(positions[np.arange(SOURCES) * (network.n_nodes // SOURCES)], positions)
    return float(spearmanr(hops.ravel(), drawn.ravel()).statistic)


def layout_against_igraph(name: str, network: Network) -> list[Measurement]:
    ours, positions = timed(lambda: compute_layout(network.adjacency), repeats=2)
    graph, own, measurements = igraph.Graph(n=network.n_nodes, edges=network.edges), fidelity(network, positions), []
    for method in ("fr_3d", "kk_3d"):
        theirs, layout = timed(partial(graph.layout, method))
        other = fidelity(network, np.array(layout.coords))
        measured = f"{ours:.2g} s against {theirs:.2g} s, fidelity {own:.2f} against {other:.2f}"
        wins = ours < theirs and own > other - 0.05
        measurements.append(
            Measurement(f"Layout of {name} against igraph's `{method}`", measured, "faster, and as faithful", wins)
        )
    return measurements


def run() -> list[Measurement]:
    hubs = from_networkx(nx.powerlaw_cluster_graph(LAYOUT_NODES, 3, 0.5, seed=0)).network
    return [
        *k_means_against_scikit_learn(),
        *layout_against_igraph("a mesh of 1,500 nodes", hvor(LAYOUT_NODES)),
        *layout_against_igraph("1,500 nodes with hubs", hubs),
    ]
