"""Every way to the path measures, against igraph and closed forms."""

from dataclasses import replace
from unittest.mock import Mock

import igraph
import networkx as nx
import numpy as np
import pytest

from walkscope.centrality.paths import by_levels, measures, searches
from walkscope.centrality.paths.measures import path_centralities
from walkscope.generators.building import numbered_network
from walkscope.generators.voronoi import conduit, hvor


@pytest.fixture
def kernels(monkeypatch):
    """Small networks are treated as large ones are."""
    monkeypatch.setattr(measures, "TINY_WORK", 0)
    monkeypatch.setattr(searches, "_WORTH_A_SURVEY", 1)
    monkeypatch.setattr(searches, "_BATCH_WORK", 10**6)


@pytest.fixture
def estimating(monkeypatch):
    monkeypatch.setenv("WALKSCOPE_EXACT_CENTRALITY_NODES", "1")


def network_of(graph, lengths=None):
    edges = np.array(nx.convert_node_labels_to_integers(graph).edges).reshape(-1, 2)
    return replace(numbered_network(len(graph), edges), lengths=lengths)


def found_on(network, **options):
    return path_centralities(network.adjacency, lengths=network.length_matrix, **options)


def by_igraph(network):
    graph = igraph.Graph(network.n_nodes, network.edges.tolist())
    weights = None if network.lengths is None else network.lengths.tolist()
    distances = np.ma.masked_invalid(graph.distances(weights=weights))
    return {
        "betweenness": graph.betweenness(weights=weights),
        "closeness": np.nan_to_num(graph.closeness(weights=weights)) * (distances.count(1) - 1) / (network.n_nodes - 1),
        "remoteness": distances.max(axis=1).data,
    }


def with_trees(graph, count, random):
    graph = nx.convert_node_labels_to_integers(graph)
    for node in range(len(graph), len(graph) + count):
        graph.add_edge(node, node - 1 if random.random() < 0.5 else int(random.integers(node)))
    return graph


def medley(seed):
    """Pieces of every kind, shuffled, with trees hanging from some."""
    random = np.random.default_rng(seed)
    pieces = [
        nx.gnm_random_graph(50, 40 + 10 * seed, seed=seed),
        nx.gnp_random_graph(30, random.uniform(0.2, 1), seed=seed),
        nx.barabasi_albert_graph(120, 2 + seed % 4, seed=seed),
        nx.grid_2d_graph(3 + seed, 6),
        nx.random_labeled_tree(25, seed=seed),
        nx.complete_bipartite_graph(3, 9),
        nx.cycle_graph(3 + seed),
    ]
    graph = nx.disjoint_union_all([with_trees(each, random.choice([0, 1, 30]), random) for each in pieces])
    return numbered_network(len(graph), random.permutation(len(graph))[np.array(graph.edges)])


LENGTHS = {
    "hops": lambda random, count: None,
    "tied": lambda random, count: random.integers(1, 4, count) / 10,
    "spread": lambda random, count: random.lognormal(0, 2, count),
}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("lengths", LENGTHS)
def test_the_kernels_match_igraph_on_networks_in_pieces(kernels, seed, lengths):
    network = medley(seed)
    network = replace(network, lengths=LENGTHS[lengths](np.random.default_rng(seed), network.n_edges))
    found = found_on(network)
    for name, values in by_igraph(network).items():
        assert found[name].accuracy is None
        np.testing.assert_allclose(found[name].values, values, rtol=1e-10, err_msg=name)


@pytest.mark.parametrize("least", [1, 4, 7])
def test_a_complete_network_with_lengths_matches_igraph(kernels, least):
    """The longer the shortest edge, the more rows are passed over, and ties lie just at the limit for that."""
    network = network_of(nx.complete_graph(40), np.random.default_rng(least).integers(least, 15, 780) / 10)
    found = found_on(network)
    for name, values in by_igraph(network).items():
        np.testing.assert_allclose(found[name].values, values, rtol=1e-10, err_msg=name)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
@pytest.mark.parametrize("tiny_work", [0, 10**9])
def test_the_unit_of_length_changes_no_path(monkeypatch, unit, tiny_work):
    monkeypatch.setattr(measures, "TINY_WORK", tiny_work)
    network = medley(1)
    network = replace(network, lengths=LENGTHS["tied"](np.random.default_rng(0), network.n_edges))
    found = found_on(replace(network, lengths=network.lengths * unit))
    np.testing.assert_allclose(found["betweenness"].values, by_igraph(network)["betweenness"])


@pytest.mark.parametrize("nodes", [1, 3, 3000])
def test_a_network_without_edges_has_zeros(nodes):
    assert not any(each.values.any() for each in found_on(network_of(nx.empty_graph(nodes))).values())


@pytest.mark.parametrize(
    ("graph", "is_small_world"), [(nx.gnp_random_graph(60, 0.6, seed=0), True), (nx.grid_2d_graph(9, 9), False)]
)
def test_only_a_small_world_is_searched_by_levels(kernels, monkeypatch, graph, is_small_world):
    monkeypatch.setattr(by_levels, "search", Mock(wraps=by_levels.search))
    found_on(network_of(graph))
    assert by_levels.search.called == is_small_world


def test_a_long_chain_is_exact_at_any_size():
    nodes = 100_000
    before, after = np.arange(nodes), np.arange(nodes)[::-1]
    found = found_on(numbered_network(nodes, np.column_stack([before[:-1], before[1:]])))
    assert [each.accuracy for each in found.values()] == [None] * 3
    np.testing.assert_array_equal(found["betweenness"].values, before * after)
    np.testing.assert_allclose(found["closeness"].values, 2 * (nodes - 1) / (before**2 + after**2 + nodes - 1))
    np.testing.assert_array_equal(found["remoteness"].values, np.maximum(before, after))


def test_more_shortest_paths_than_a_float_can_count():
    """In a chain of 900 joints with five ways from each to the next, there are 2^2090 between the ends."""
    joints = 6 * np.arange(900)
    steps = [pair for way in range(1, 6) for pair in [(0, way), (way, 6)]]
    edges = np.concatenate([np.column_stack([joints + a, joints + b]) for a, b in steps])
    betweenness = found_on(numbered_network(5401, edges))["betweenness"].values
    assert betweenness[2700] == pytest.approx(2700**2 + 10)
    assert betweenness[2701] == pytest.approx(2701 * 2695 / 5)


def test_work_decides_what_is_exact_and_not_size(kernels, monkeypatch):
    monkeypatch.setattr(measures, "WORTH_ESTIMATING", 10**7)
    large_and_easy = network_of(with_trees(nx.grid_2d_graph(12, 12), 3000, np.random.default_rng(0)))
    small_and_hard = conduit(800)
    assert found_on(large_and_easy, sources=50)["closeness"].accuracy is None
    assert found_on(small_and_hard, sources=50)["closeness"].accuracy is not None
    assert found_on(small_and_hard, sources=50, exact=True)["closeness"].accuracy is None
    monkeypatch.setenv("WALKSCOPE_EXACT_CENTRALITY_NODES", "1000")
    assert found_on(large_and_easy, sources=50)["closeness"].accuracy is not None
    assert found_on(small_and_hard, sources=50)["closeness"].accuracy is None


@pytest.mark.parametrize("kind", ["mesh", "lengths", "trees", "small world", "two samples"])
def test_estimates_are_unbiased_and_as_good_as_they_say(kernels, estimating, monkeypatch, kind):
    random = np.random.default_rng(0)
    graph = nx.barabasi_albert_graph(700, 12, 0) if kind == "small world" else nx.Graph(conduit(700).edges.tolist())
    graph = nx.disjoint_union(with_trees(graph, 500 * (kind == "trees"), random), nx.lollipop_graph(4, 2))
    network = network_of(graph, random.uniform(1, 2, len(graph.edges)) if kind == "lengths" else None)
    if kind == "two samples":
        monkeypatch.setattr(measures, "FEWEST_SOURCES", 40)
        monkeypatch.setattr(measures, "_CHEAP_SAMPLE", 0)
    runs = [found_on(network, sources=120, seed=seed) for seed in range(8)]
    exact = found_on(network, exact=True)
    for name in "betweenness", "closeness":
        truth, accuracy = exact[name].values, runs[0][name].accuracy
        estimates = np.array([run[name].values for run in runs])
        variances = np.array([run[name].standard_errors ** 2 for run in runs])
        sampled = variances.any(axis=0) & (truth > 0)
        errors = np.abs(estimates[:, sampled] / truth[sampled] - 1)
        assert "from 120 random sources" in accuracy.method
        assert np.median(errors) == pytest.approx(accuracy.median, rel=0.3), name
        assert np.mean(errors <= accuracy.most) > 0.85, name
        assert np.mean((estimates - truth) ** 2) / np.mean(variances) == pytest.approx(1, rel=0.5), name
        assert estimates.mean() == pytest.approx(truth.mean(), rel=0.015), name
        np.testing.assert_allclose(estimates[0, -6:], truth[-6:])
    shortfall = 1 - runs[0]["remoteness"].values / exact["remoteness"].values
    assert shortfall.min() > -1e-12
    assert np.mean(shortfall <= runs[0]["remoteness"].accuracy.most + 1e-9) > 0.85


@pytest.mark.parametrize("lengths", LENGTHS)
def test_the_error_of_betweenness_holds_on_a_network_with_hubs(estimating, lengths):
    network = network_of(nx.barabasi_albert_graph(1500, 3, seed=5))
    network = replace(network, lengths=LENGTHS[lengths](np.random.default_rng(5), network.n_edges))
    truth = found_on(network, exact=True)["betweenness"].values
    found, between = found_on(network, sources=200, seed=5)["betweenness"], truth > 0
    errors = np.abs(found.values - truth)[between]
    assert np.mean(errors <= 2 * found.standard_errors[between]) > 0.88
    assert 0.8 < found.accuracy.median / np.median(errors / truth[between]) < 1.4


def test_sources_are_added_only_until_the_error_is_small_enough(estimating, monkeypatch):
    monkeypatch.setattr(measures, "FEWEST_SOURCES", 100)
    monkeypatch.setattr(measures, "_CHEAP_SAMPLE", 0)
    accuracy = found_on(conduit(2100))["betweenness"].accuracy
    assert accuracy.median == pytest.approx(measures.WANTED_ERROR, rel=0.3)


@pytest.mark.parametrize("exact", [False, True])
def test_threads_change_nothing_and_progress_rises_to_the_end(kernels, estimating, monkeypatch, exact):
    network, runs, told = hvor(1000), [], []
    for threads in "1", "3":
        monkeypatch.setenv("WALKSCOPE_THREADS", threads)
        told.clear()
        runs.append(found_on(network, exact=exact, sources=400, progress=told.append)["betweenness"].values)
    np.testing.assert_array_equal(*runs)
    assert -1e-12 <= np.diff(told).min() <= np.diff(told).max() < 0.1
    assert told[-1] == pytest.approx(1)


def test_betweenness_alone_warns_that_its_error_can_be_larger(estimating, kernels):
    found = found_on(network_of(nx.barabasi_albert_graph(300, 2, seed=0)), sources=50)
    assert [name for name, each in found.items() if "one node in ten" in str(each.accuracy)] == ["betweenness"]


def test_no_path_turns_back_along_a_very_short_edge():
    star = network_of(nx.star_graph(4), np.array([1e-12, 1e-12, 1, 1]))
    assert found_on(star)["betweenness"].values.tolist() == [6, 0, 0, 0, 0]
