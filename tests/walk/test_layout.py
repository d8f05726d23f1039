import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from walkscope.generators import voronoi
from walkscope.layout.forces import compute_layout


def edge_lengths(adjacency, positions):
    entries = adjacency.tocoo()
    return np.linalg.norm(positions[entries.row] - positions[entries.col], axis=1)


@pytest.mark.parametrize("size", [1_500, 20_000])
def test_a_mesh_gets_its_shape_back(size):
    network = voronoi.conduit(size)
    sample = np.random.default_rng(0).choice(network.n_nodes, 300, replace=False)
    positions = compute_layout(network.adjacency)
    assert np.corrcoef(pdist(positions[sample]), pdist(network.positions[sample]))[0, 1] > 0.8


@pytest.mark.parametrize(
    "graph",
    [
        nx.karate_club_graph(),
        nx.barabasi_albert_graph(800, 2, seed=0),
        nx.random_regular_graph(3, 800, seed=0),
        nx.balanced_tree(3, 5),
        nx.path_graph(200),
    ],
)
def test_neighbours_are_near_and_no_two_nodes_coincide(matrix, graph):
    adjacency = matrix(graph)
    positions = compute_layout(adjacency)
    lengths = edge_lengths(adjacency, positions)
    assert lengths.mean() < 0.6 * pdist(positions).mean()
    assert KDTree(positions).query(positions, 2)[0][:, 1].min() > 0.01 * lengths.mean()


def test_weights_shape_a_complete_network():
    groups = np.arange(60) // 20
    weights = np.where(groups[:, None] == groups, 1, 0.01) - np.eye(60)
    distances = pdist(compute_layout(csr_array(weights)))
    together = pdist(groups[:, None]) == 0
    assert distances[together].mean() < distances[~together].mean() / 2


def test_pieces_do_not_overlap(matrix):
    pieces = [nx.star_graph(50), nx.complete_graph(40), nx.cycle_graph(8), *[nx.path_graph(2)] * 90]
    pieces += [nx.empty_graph(1)] * 40
    positions = compute_layout(matrix(nx.disjoint_union_all(pieces)))
    parts = np.split(positions, np.cumsum([len(piece) for piece in pieces])[:-1])
    centres = np.array([part.mean(axis=0) for part in parts])
    radii = np.array([np.linalg.norm(part - part.mean(axis=0), axis=1).max() for part in parts])
    first, second = np.triu_indices(len(parts), 1)
    assert (pdist(centres) > radii[first] + radii[second]).all()


def test_the_seed_decides(matrix):
    adjacency = matrix(nx.karate_club_graph(), 30)
    np.testing.assert_array_equal(compute_layout(adjacency, seed=1), compute_layout(adjacency, seed=1))
    assert not np.allclose(compute_layout(adjacency, seed=1), compute_layout(adjacency, seed=2))
    assert np.isfinite(compute_layout(adjacency)).all()
