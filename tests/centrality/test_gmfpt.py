from dataclasses import replace
from unittest.mock import Mock

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import diags_array
from scipy.sparse.linalg import cg

from precompute.costs import why_costly
from tests.harness import add_dataset
from walkscope.analysis import Engine
from walkscope.centrality import gmfpt as gmfpt_module
from walkscope.centrality.analyses import Gmfpt
from walkscope.centrality.gmfpt import gmfpt
from walkscope.centrality.result import Accuracy
from walkscope.generators.building import numbered_network
from walkscope.generators.classics import karate
from walkscope.generators.random_graphs import regular
from walkscope.generators.voronoi import conduit, hvor
from walkscope.store.access import WHOLE_STORE


def weighted(graph, seed=0, spread=1):
    edges = np.array(nx.convert_node_labels_to_integers(graph).edges)
    weights = np.random.default_rng(seed).lognormal(sigma=spread, size=len(edges))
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


def use(monkeypatch, method):
    if method == "elimination":
        monkeypatch.setattr(gmfpt_module, "DENSE_NODES", 0)
    elif method == "solves":
        monkeypatch.setenv("WALKSCOPE_GMFPT_MAX_BYTES", "8")
    monkeypatch.setenv("WALKSCOPE_EXACT_CENTRALITY_NODES", "1")


@pytest.mark.parametrize("name", GRAPHS)
@pytest.mark.parametrize("method", ["dense", "elimination", "solves"])
def test_each_exact_method_matches_the_fundamental_matrix(monkeypatch, name, method):
    use(monkeypatch, method)
    adjacency = weighted(GRAPHS[name])
    found = gmfpt(adjacency, exact=True)
    assert found.accuracy is None
    np.testing.assert_allclose(found.values, by_fundamental_matrix(adjacency), rtol=1e-8)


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


def clusters(count, size, links, seed=0):
    """Random graphs, each tied to the others by a few edges, as cell types are."""
    graph = nx.disjoint_union_all(nx.random_regular_graph(8, size, seed + number) for number in range(count))
    graph.add_edges_from((size * number, size * number - 1) for number in range(1, count))
    graph.add_edges_from(np.random.default_rng(seed).choice(len(graph), (links, 2), replace=False).tolist())
    return graph


def with_tails(graph):
    for number in range(20):
        nx.add_path(graph, [number, *((number, hop) for hop in range(number))])
    return graph


TANGLED = {
    "regular": lambda: regular(600).adjacency,
    "hubs": lambda: weighted(nx.barabasi_albert_graph(600, 5, seed=0)),
    "clusters": lambda: weighted(clusters(20, 30, 20)),
    "tails": lambda: weighted(with_tails(nx.random_regular_graph(6, 400, 0))),
    "bipartite": lambda: weighted(nx.bipartite.random_graph(200, 400, 0.05, seed=0)),
    "uneven": lambda: weighted(nx.random_regular_graph(6, 500, 0), spread=3),
    "mesh": lambda: weighted(GRAPHS["mesh"]),
}


@pytest.mark.parametrize("name", TANGLED)
def test_the_estimate_is_close_and_its_standard_errors_cover_the_truth(monkeypatch, name):
    use(monkeypatch, "solves")
    adjacency = TANGLED[name]()
    truth, runs = by_fundamental_matrix(adjacency), [gmfpt(adjacency, seed=seed) for seed in range(2)]
    errors = np.concatenate([found.values / truth - 1 for found in runs])
    scores = np.concatenate([(found.values - truth) / found.standard_errors for found in runs])
    assert np.median(np.abs(errors)) < 0.003
    assert runs[0].accuracy.median == pytest.approx(np.median(np.abs(errors)), rel=0.25)
    assert np.mean(np.abs(errors) < runs[0].accuracy.most) > 0.92
    assert 0.93 < np.mean(np.abs(scores) < 2) < 0.985
    assert abs(scores.mean()) < 0.25


@pytest.mark.parametrize("graph", [nx.complete_graph(120), nx.star_graph(150), nx.path_graph(2), nx.cycle_graph(70)])
def test_the_estimate_suits_networks_with_few_distinct_modes(monkeypatch, graph):
    use(monkeypatch, "solves")
    adjacency = weighted(graph, spread=0)
    np.testing.assert_allclose(gmfpt(adjacency).values, by_fundamental_matrix(adjacency), rtol=0.01)


def test_a_mode_too_slow_to_show_in_a_residual_is_not_lost(monkeypatch):
    """It holds nearly all of every value."""
    use(monkeypatch, "solves")
    adjacency = weighted(clusters(2, 250, 0))
    adjacency[249, 250] = adjacency[250, 249] = 1e-5
    np.testing.assert_allclose(gmfpt(adjacency).values, by_fundamental_matrix(adjacency), rtol=1e-4)


def test_an_estimate_in_real_time_matches_the_exact_values(monkeypatch):
    adjacency = TANGLED["clusters"]()
    capacities = np.random.default_rng(0).lognormal(size=adjacency.shape[0])
    truth = gmfpt(adjacency, capacities).values
    use(monkeypatch, "solves")
    np.testing.assert_allclose(gmfpt(adjacency, capacities, exact=True).values, truth, rtol=1e-7)
    found = gmfpt(adjacency, capacities)
    assert np.mean(np.abs(found.values - truth) < 2 * found.standard_errors) > 0.92


def test_the_seed_alone_decides_an_estimate(monkeypatch):
    use(monkeypatch, "solves")
    adjacency, runs = TANGLED["clusters"](), []
    for threads, seed in ("1", 0), ("3", 0), ("3", 1):
        monkeypatch.setenv("WALKSCOPE_THREADS", threads)
        runs.append(gmfpt(adjacency, seed=seed).values)
    np.testing.assert_array_equal(runs[0], runs[1])
    assert (runs[0] != runs[2]).all()


@pytest.mark.parametrize(
    ("graph", "is_exact"),
    [(nx.random_regular_graph(10, 4_100, 0), False), (nx.grid_2d_graph(70, 70), True), (nx.path_graph(5_000), True)],
    ids=["tangled", "mesh", "chain"],
)
def test_forecast_work_chooses_the_method_and_progress_rises_to_the_end(monkeypatch, graph, is_exact):
    monkeypatch.setenv("WALKSCOPE_EXACT_CENTRALITY_NODES", "1")
    monkeypatch.setattr(gmfpt_module, "QUICK_WORK", 0)
    monkeypatch.setattr(gmfpt_module, "ESTIMATE_PANELS", 4)
    reports = []
    assert (gmfpt(weighted(graph), progress=reports.append).accuracy is None) == is_exact
    assert len(reports) > 3
    assert np.diff(reports).min() > -1e-12
    assert reports[-1] == pytest.approx(1)


def test_stored_exact_values_of_a_small_network_still_answer_by_default():
    engine, dataset = Engine(WHOLE_STORE), add_dataset(nx.path_graph(9_000))
    assert not engine.resolve(Gmfpt().on(dataset)).exact
    stored = engine.result(Gmfpt(exact=True).on(dataset))
    assert engine.locate(Gmfpt().on(dataset)).key == stored.key


def test_a_small_error_does_not_read_as_none():
    assert "is 0.031%; 95% of errors are below 1.2%" in str(Accuracy("somehow", 0.00031, 0.012))


def test_past_the_default_size_a_narrow_network_still_gets_its_values_unasked():
    nodes = np.arange(300_000)
    chain, chords = np.column_stack([nodes[:-1], nodes[1:]]), np.random.default_rng(0).permutation(nodes).reshape(-1, 2)
    contexts = [
        Mock(network=numbered_network(len(nodes), edges), **{"dataset.manifest.nodes": len(nodes)})
        for edges in (np.vstack([chain, chords[:100]]), np.vstack([chain, chords]))
    ]
    assert [why_costly(Gmfpt(), each) is None for each in contexts] == [True, False]


@pytest.mark.parametrize("graph", [lambda: nx.wheel_graph(1_200), lambda: nx.windmill_graph(400, 4)])
def test_a_hub_does_not_make_a_thin_network_look_tangled(monkeypatch, graph):
    monkeypatch.setenv("WALKSCOPE_GMFPT_MAX_BYTES", "1000000")
    monkeypatch.setattr(gmfpt_module, "equations_of", solves := Mock())
    adjacency = weighted(graph())
    np.testing.assert_allclose(gmfpt(adjacency).values, by_fundamental_matrix(adjacency), rtol=1e-8)
    solves.assert_not_called()
