from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from walkscope.centrality.eigenvector import nodes_holding_most
from walkscope.centrality.measures import MEASURES, centrality, min_max
from walkscope.centrality.paths import path_centralities
from walkscope.errors import InputError
from walkscope.generators.building import numbered_network
from walkscope.generators.classics import karate, les_miserables
from walkscope.generators.voronoi import conduit, hvor


def network_of(graph):
    return numbered_network(len(graph), np.array(nx.convert_node_labels_to_integers(graph).edges))


def test_a_path_of_three_nodes_by_hand():
    expected = {
        "degree": [1, 2, 1],
        "in-degree": [1, 2, 1],
        "out-degree": [1, 2, 1],
        "pagerank": [19 / 74, 36 / 74, 19 / 74],
        "betweenness": [0, 1, 0],
        "closeness": [2 / 3, 1, 2 / 3],
        "remoteness": [2, 1, 2],
        "eigenvector": [0.5, 0.5**0.5, 0.5],
        "gmfpt": [2.5, 0.5, 2.5],
    }
    for name in MEASURES:
        found = centrality(network_of(nx.path_graph(3)), name)
        assert found.values == pytest.approx(expected[name]), name
        assert found.accuracy is None


def test_two_nodes_are_alike():
    values = [centrality(network_of(nx.path_graph(2)), name).values for name in MEASURES]
    assert np.array(values) == pytest.approx(np.repeat(np.c_[[1, 1, 1, 0, 1, 1, 0.5**0.5, 0.5, 0.5]], 2, axis=1))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("with_lengths", [False, True])
def test_path_measures_match_networkx_on_networks_in_pieces(seed, with_lengths):
    graph = nx.gnm_random_graph(60, 50 + 15 * seed, seed=seed)
    network = network_of(graph)
    # Whole numbers tie exactly for networkx; their tenths tie only up to rounding.
    whole = np.random.default_rng(seed).integers(1, 5, network.n_edges) if with_lengths else np.ones(network.n_edges)
    nx.set_edge_attributes(graph, dict(zip(graph.edges, whole.tolist(), strict=True)), "length")
    unit = 0.1 if with_lengths else 1
    network = replace(network, lengths=whole * unit if with_lengths else None, weights=np.arange(1.0, len(whole) + 1))
    expected = {
        "betweenness": list(nx.betweenness_centrality(graph, normalized=False, weight="length").values()),
        "closeness": np.array(list(nx.closeness_centrality(graph, distance="length").values())) / unit,
        "remoteness": [
            unit * max(away.values()) for _, away in nx.all_pairs_dijkstra_path_length(graph, weight="length")
        ],
    }
    for name, values in expected.items():
        np.testing.assert_allclose(centrality(network, name).values, values, atol=1e-9, err_msg=name)


def test_more_shortest_paths_than_a_float_can_count():
    """In a chain of 1,100 diamonds there are 2^1100 between the ends."""
    joints = 3 * np.arange(1100)
    edges = np.concatenate([np.column_stack([joints + a, joints + b]) for a, b in [(0, 1), (0, 2), (1, 3), (2, 3)]])
    betweenness = centrality(numbered_network(3301, edges), "betweenness").values
    assert betweenness[1650] == pytest.approx(1650**2 + 1)
    assert betweenness[1651] == pytest.approx(1651 * 1648 / 2)


@pytest.mark.parametrize("with_lengths", [False, True])
def test_estimates_are_as_good_as_they_say(monkeypatch, with_lengths):
    mesh = conduit(1500)
    edges = np.vstack([mesh.edges, [[1500, 1501], [1501, 1502]]])
    lengths = np.random.default_rng(0).uniform(1, 2, len(edges)) if with_lengths else None
    network = replace(numbered_network(1504, edges), lengths=lengths)
    monkeypatch.setenv("WALKSCOPE_EXACT_CENTRALITY_NODES", "1000")
    exact = path_centralities(network.adjacency, lengths=network.length_matrix, exact=True, sources=200)
    runs = [path_centralities(network.adjacency, lengths=network.length_matrix, sources=200, seed=s) for s in range(4)]
    for name, truth in exact.items():
        assert truth.accuracy is None
        estimates = np.array([run[name].values for run in runs])
        positive = truth.values > 0
        errors = np.abs(estimates[:, positive] / truth.values[positive] - 1)
        accuracy = runs[0][name].accuracy
        assert np.median(errors) == pytest.approx(accuracy.median, rel=0.3, abs=1e-3), name
        assert np.mean(errors <= accuracy.most + 1e-9) > 0.85, name
        np.testing.assert_allclose(estimates[0, 1500:], truth.values[1500:])
    assert (runs[0]["remoteness"].values <= exact["remoteness"].values + 1e-9).all()


def test_the_number_of_threads_changes_nothing(monkeypatch):
    adjacency, runs = hvor(3000).adjacency, []
    for threads in "1", "3":
        monkeypatch.setenv("WALKSCOPE_THREADS", threads)
        runs.append(path_centralities(adjacency)["betweenness"].values)
    np.testing.assert_array_equal(*runs)


@pytest.mark.parametrize("network", [karate(), les_miserables(), network_of(nx.grid_2d_graph(12, 15)), hvor(400)])
def test_eigenvector_matches_networkx(network):
    expected = nx.eigenvector_centrality_numpy(nx.from_scipy_sparse_array(network.adjacency), weight="weight")
    np.testing.assert_allclose(centrality(network, "eigenvector").values, list(expected.values()), atol=1e-7)


@pytest.mark.parametrize("width", [1, 3])
def test_eigenvector_of_a_long_strip_is_a_product_of_sines(width):
    length = 4000
    sines = [np.sin(np.pi * np.arange(1, side + 1) / (side + 1)) for side in (width, length)]
    expected = np.outer(*sines).ravel()
    found = centrality(network_of(nx.grid_2d_graph(width, length)), "eigenvector").values
    np.testing.assert_allclose(found, expected / np.linalg.norm(expected), atol=1e-6)


@pytest.mark.parametrize("name", ["eigenvector", "gmfpt"])
def test_walk_measures_use_the_largest_component(name):
    pieces = numbered_network(37, np.vstack([[[0, 1]], karate().edges + 3]))
    values = centrality(pieces, name).values
    assert np.isnan(values[:3]).all()
    np.testing.assert_allclose(values[3:], centrality(karate(), name).values)


def test_localisation():
    assert nodes_holding_most(np.array([0.1, np.nan, 3, 0.1, 3])) == 2
    assert nodes_holding_most(centrality(network_of(nx.cycle_graph(205)), "eigenvector").values) == 185


def test_the_vessel_networks_eigenvector_sits_on_ten_nodes(shared):
    edges = pd.read_csv(shared / "spatial" / "vesselvio_edges.csv", sep=";")[["node1id", "node2id"]].to_numpy()
    graph = nx.Graph(edges.tolist())
    assert nodes_holding_most(centrality(network_of(graph), "eigenvector").values) == 10


def test_min_max():
    np.testing.assert_array_equal(min_max(np.array([2, np.nan, 6, 3])), [0, np.nan, 1, 0.25])
    np.testing.assert_array_equal(min_max(np.array([0.3, 0.1 + 0.2, np.nan])), [0, 0, np.nan])


def test_an_unknown_name_lists_the_measures():
    with pytest.raises(InputError, match="out-degree, betweenness"):
        centrality(karate(), "fame")
