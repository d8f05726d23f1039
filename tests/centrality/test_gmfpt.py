from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import diags_array
from scipy.sparse.linalg import cg

from walkscope.centrality.gmfpt import gmfpt
from walkscope.generators.building import numbered_network
from walkscope.generators.classics import karate
from walkscope.generators.random_graphs import erdos_renyi, regular
from walkscope.generators.voronoi import conduit, hvor
from walkscope.walk.elimination_order import order_elimination


def weighted(graph, seed=0):
    edges = np.array(nx.convert_node_labels_to_integers(graph).edges)
    weights = np.random.default_rng(seed).lognormal(size=len(edges))
    return replace(numbered_network(len(graph), edges), weights=weights).adjacency


def by_fundamental_matrix(adjacency):
    """Kemeny and Snell: the mean time from π to x is (Z_xx − π_x)/π_x, with Z = (I − T + 1πᵀ)⁻¹."""
    strengths = adjacency.sum(axis=1)
    pi = strengths / strengths.sum()
    fundamental = np.linalg.inv(np.eye(len(pi)) - adjacency.toarray() / strengths[:, None] + pi)
    return (fundamental.diagonal() - pi) / pi


GRAPHS = {
    "mesh": nx.Graph(hvor(500).edges.tolist()),
    "grid": nx.grid_2d_graph(18, 20),
    "tree": nx.random_labeled_tree(300, seed=0),
    "wheel": nx.wheel_graph(200),
    "hubs": nx.barabasi_albert_graph(300, 2, seed=0),
    "barbell": nx.barbell_graph(20, 30),
    "complete": nx.complete_graph(110),
}


def test_karate_reference_values():
    assert gmfpt(karate().adjacency).values[[0, 11, 33]] == pytest.approx([14.0443, 168.0443, 12.4273], abs=1e-4)


@pytest.mark.parametrize("name", GRAPHS)
@pytest.mark.parametrize(
    "limits",
    [{}, {"EXACT_CENTRALITY_NODES": "1"}, {"EXACT_CENTRALITY_NODES": "1", "GMFPT_MAX_BYTES": "8"}],
    ids=["dense", "elimination", "solves"],
)
def test_each_exact_method_matches_the_fundamental_matrix(monkeypatch, name, limits):
    for setting, value in limits.items():
        monkeypatch.setenv(f"WALKSCOPE_{setting}", value)
    adjacency = weighted(GRAPHS[name])
    found = gmfpt(adjacency, exact=True)
    assert found.accuracy is None
    np.testing.assert_allclose(found.values, by_fundamental_matrix(adjacency), rtol=1e-7)


def test_a_long_chain_has_the_closed_form():
    nodes = 30_000
    chain = numbered_network(nodes, np.column_stack([np.arange(nodes - 1), np.arange(1, nodes)]))
    left, right = np.arange(nodes, dtype=float), np.arange(nodes, dtype=float)[::-1]
    # From i < x the walk takes x² − i² steps, and π is half as large at the ends.
    expected = (left * (4 * left**2 - 1) + right * (4 * right**2 - 1)) / (6 * (nodes - 1))
    np.testing.assert_allclose(gmfpt(chain.adjacency).values, expected, rtol=1e-7)


@pytest.mark.slow
def test_a_mesh_of_the_lymph_nodes_size_matches_conjugate_gradients():
    adjacency = conduit().adjacency
    found = gmfpt(adjacency)
    degrees = adjacency.sum(axis=1)
    for node in 5, 150_000:
        source = (np.arange(len(degrees)) == node) - degrees / degrees.sum()
        potential = cg(diags_array(degrees) - adjacency, source, rtol=1e-4)[0]
        assert found.values[node] == pytest.approx(degrees.sum() * source @ potential, rel=1e-4)


@pytest.mark.parametrize("adjacency", [regular(800).adjacency, erdos_renyi(500).adjacency, weighted(GRAPHS["mesh"])])
def test_the_estimate_is_within_two_percent_and_knows_its_error(monkeypatch, adjacency):
    monkeypatch.setenv("WALKSCOPE_EXACT_CENTRALITY_NODES", "100")
    monkeypatch.setenv("WALKSCOPE_GMFPT_MAX_BYTES", "8")
    found, truth = gmfpt(adjacency), by_fundamental_matrix(adjacency)
    error = np.median(np.abs(found.values / truth - 1))
    assert error < 0.02
    assert found.accuracy.median == pytest.approx(error, rel=0.25)
    assert np.std((found.values - truth) / found.standard_errors) == pytest.approx(1, abs=0.2)


def test_elimination_is_refused_past_its_memory():
    assert order_elimination(regular(4000).adjacency, 3 * 10**6) is None
    assert order_elimination(weighted(nx.balanced_tree(2, 11)), 3 * 10**6) is not None
