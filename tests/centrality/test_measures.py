from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from walkscope.centrality.eigenvector import nodes_holding_most
from walkscope.centrality.measures import MEASURES, centrality, min_max
from walkscope.errors import InputError
from walkscope.generators.building import numbered_network
from walkscope.generators.classics import karate, les_miserables
from walkscope.generators.voronoi import hvor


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
