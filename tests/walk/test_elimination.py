import networkx as nx
import numpy as np
import pytest
from scipy.sparse import block_diag, csr_array

from walkscope.generators.random_graphs import regular
from walkscope.generators.voronoi import hvor
from walkscope.progress import silent
from walkscope.walk import dissection, elimination_order
from walkscope.walk.elimination import eliminate, grounded_inverse
from walkscope.walk.elimination_order import elimination_tree, minimum_degree_order, order_elimination
from walkscope.walk.solver import Laplacian

MEMORY = 10**9


def matrix(graph):
    return csr_array(nx.to_scipy_sparse_array(graph, dtype=float))


def random_network(random):
    nodes, seed = int(random.integers(10, 200)), int(random.integers(1_000))
    graph = [
        lambda: nx.connected_watts_strogatz_graph(nodes, 4, 0.05, seed=seed),
        lambda: nx.barabasi_albert_graph(nodes, 3, seed=seed),
        lambda: nx.random_labeled_tree(nodes, seed=seed),
        lambda: nx.grid_graph([3, 4, nodes // 10]),
        lambda: nx.wheel_graph(nodes),
        lambda: nx.ring_of_cliques(nodes // 5, 5),
    ][seed % 6]()
    weights = matrix(graph)
    weights.data = random.lognormal(size=weights.nnz)
    shuffled = random.permutation(len(graph))
    return (weights + weights.T)[shuffled][:, shuffled]


def laplacian(adjacency):
    return np.diag(adjacency.sum(axis=1)) - adjacency.toarray()


@pytest.fixture
def small_parts(monkeypatch):
    """So that small networks are dissected, and their blocks cut up."""
    monkeypatch.setattr(elimination_order, "DISSECTED_CUT", 0)
    monkeypatch.setattr(elimination_order, "LARGEST_BLOCK", 7)
    for name, value in {"SMALLEST_PIECE": 20, "FEWEST_HOPS": 3, "LARGEST_CUT": 0.3}.items():
        monkeypatch.setattr(dissection, name, value)


def assert_matches_the_pseudoinverse(adjacency):
    even = np.full(adjacency.shape[0], 1 / adjacency.shape[0])
    diagonal, potential = grounded_inverse(adjacency, order_elimination(adjacency, MEMORY), even)
    expected = np.linalg.inv(laplacian(adjacency) + even).diagonal() - even
    np.testing.assert_allclose(diagonal - 2 * potential + even @ potential, expected, rtol=1e-8)


def test_selected_inversion_matches_a_dense_inverse(small_parts):
    random = np.random.default_rng(0)
    for _ in range(30):
        assert_matches_the_pseudoinverse(random_network(random))


def test_borders_of_several_strips():
    adjacency = matrix(nx.random_regular_graph(30, 1_150, seed=0))
    assert order_elimination(adjacency, MEMORY).widths.max() > 512
    assert_matches_the_pseudoinverse(adjacency)


def test_solves_on_several_pieces_match_dense_ones(small_parts):
    random = np.random.default_rng(1)
    for _ in range(10):
        pieces = [random_network(random), csr_array((1, 1)), random_network(random)]
        adjacency = csr_array(block_diag(pieces))
        ground, right = np.zeros(adjacency.shape[0]), random.random(adjacency.shape[0])
        ground[[0, pieces[0].shape[0], -1]] = random.random(3)
        expected = np.linalg.solve(laplacian(adjacency) + np.diag(ground), right)
        np.testing.assert_allclose(Laplacian(adjacency).solver(ground)(right), expected, rtol=1e-8)


def fill(adjacency, order):
    ordered = adjacency[order][:, order]
    return elimination_tree(ordered.indptr.astype(np.int64), ordered.indices.astype(np.int64), MEMORY)[1]


@pytest.mark.parametrize("graph", [nx.random_labeled_tree(500, seed=0), nx.windmill_graph(20, 6)])
def test_the_order_adds_no_link_where_none_is_needed(graph):
    assert fill(matrix(graph), minimum_degree_order(matrix(graph))).sum() == graph.number_of_edges()


def test_a_cut_is_the_narrowest_place_near_the_middle():
    graph = nx.grid_2d_graph(9, 81)
    graph.remove_nodes_from((row, 41) for row in range(2, 9))
    depths = dissection.cut_depths(matrix(graph), MEMORY, silent)
    cut = [node for node, depth in zip(graph, depths, strict=True) if depth]
    assert len(cut) == 2
    assert not nx.is_connected(nx.restricted_view(graph, cut, []))


@pytest.mark.slow
def test_dissection_spares_a_mesh_most_of_its_work():
    adjacency = hvor(50_000).adjacency
    by_degree = fill(adjacency, minimum_degree_order(adjacency)).astype(float)
    assert order_elimination(adjacency, MEMORY).work.sum() < 0.5 * 3 * by_degree @ by_degree


def test_elimination_keeps_to_its_memory_or_is_refused():
    adjacency = regular(4000).adjacency
    plan = order_elimination(adjacency, MEMORY)
    needed = eliminate(adjacency, plan, np.ones(4000), silent).nbytes
    assert order_elimination(adjacency, needed - 8) is None
    assert order_elimination(adjacency, 3 * needed) is not None
    assert order_elimination(matrix(nx.balanced_tree(2, 11)), 3 * 10**6) is not None
