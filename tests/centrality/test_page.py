"""The Centralities page and its steps, without a browser."""

from itertools import cycle
from unittest.mock import Mock

import networkx as nx
import numpy as np
import pytest

from graph_object import GraphObject
from pages import centralities
from pages.kit.visit import Visit
from precompute import costs
from tests.harness import add_dataset
from walkscope.analysis import Engine
from walkscope.centrality.analyses import Centralities, PathCentralities
from walkscope.centrality.figures import histogram, plotted_nodes
from walkscope.centrality.measures import MEASURES
from walkscope.centrality.paths import measures as paths
from walkscope.generators.building import numbered_network
from walkscope.generators.voronoi import conduit
from walkscope.store.access import WHOLE_STORE

PANELS = [
    getattr(centralities, name) for name in ("picture", "about", "selected", "distribution", "relation", "ranking")
]


def drawn(panel, dataset, **state):
    return panel.draw(Visit(WHOLE_STORE, {"dataset": dataset.id, **state}))


def in_pieces():
    return nx.disjoint_union_all([nx.path_graph(2), nx.empty_graph(1), nx.path_graph(5)])


@pytest.mark.parametrize("graph", [nx.path_graph(2), nx.cycle_graph(7), in_pieces()])
def test_every_panel_draws_on_awkward_networks(graph):
    dataset = add_dataset(graph)
    for measure, scaling in zip(MEASURES, cycle(["raw", "min-max"])):
        for panel in PANELS:
            assert drawn(panel, dataset, measure=measure, scaling=scaling, node="0") is not None


def test_small_pieces_rank_last_and_the_convention_is_stated():
    dataset = add_dataset(in_pieces())
    table = drawn(centralities.ranking, dataset, measure="remoteness")
    assert table["Node"].tolist() == ["5", "4", "6", "3", "7", "0", "1", "2"]
    assert table["Rank"].tolist() == [1, 2, 2, 4, 4, 6, 6, 8]
    assert "in 3 pieces" in str(drawn(centralities.about, dataset, measure="closeness"))
    assert "leaves out 3 nodes" in str(drawn(centralities.about, dataset, measure="gmfpt"))


def test_localisation_and_tracing_points_are_noticed():
    lollipop, club = add_dataset(nx.lollipop_graph(6, 400)), add_dataset(nx.karate_club_graph())
    assert "sits on 6 nodes of 406" in str(drawn(centralities.about, lollipop, measure="eigenvector"))
    assert "along a chain" in str(drawn(centralities.about, lollipop, measure="gmfpt"))
    assert "notice" not in str([drawn(centralities.about, club, measure=name) for name in MEASURES])


def test_estimates_are_labelled_until_exact_values_replace_them(monkeypatch):
    monkeypatch.setenv("WALKSCOPE_EXACT_CENTRALITY_NODES", "100")
    dataset = add_dataset(conduit(2500), steps="centralities")
    result = Engine(WHOLE_STORE).result(Centralities().on(dataset))
    about = str(drawn(centralities.about, dataset))
    assert "Estimated from 2,000 random sources" in about
    assert "Compute exact values" in about
    assert {"Closeness (estimate)", "Its standard error"} < set(drawn(centralities.ranking, dataset))
    estimated = result.table()

    Engine(WHOLE_STORE).result(PathCentralities(exact=True).on(dataset))
    assert "The values are exact" in str(drawn(centralities.about, dataset))
    misses = estimated["betweenness_estimate"] - result.table()["betweenness"]
    assert np.mean(misses.abs() <= 2 * estimated["betweenness_standard_error"]) > 0.85


def test_charts_keep_every_node_in_a_bin_and_the_extremes_in_the_sample():
    degrees = np.random.default_rng(0).zipf(2, 50_000).astype(float)
    assert histogram(degrees, "Degree").data[0].y.sum() == 50_000
    other = np.arange(50_000.0)
    nodes = plotted_nodes(degrees, other)
    assert len(nodes) < 3_000
    assert {degrees.argmax(), 0, 49_999} < set(nodes)


def test_shortest_paths_go_by_length_or_by_hops():
    ring = nx.cycle_graph(4)
    nx.set_edge_attributes(ring, {(0, 1): 1, (1, 2): 1, (2, 3): 1, (0, 3): 9}, "length")
    dataset, python = add_dataset(ring), GraphObject.from_networkx(ring)
    for distance, keyword in [("lengths", "length"), ("hops", None)]:
        expected = list(nx.closeness_centrality(ring, distance=keyword).values())
        shown = centralities.raw(Visit(WHOLE_STORE, {"dataset": dataset.id, "distance": distance}), "closeness")
        assert shown.values.tolist() == pytest.approx(expected)
        assert python.centrality("closeness", hops=distance == "hops").tolist() == pytest.approx(expected)
    assert "in hops" in python.result(PathCentralities(hops=True)).methods()


def test_exact_values_that_are_stored_serve_the_default_though_it_would_now_weigh_their_work(monkeypatch):
    monkeypatch.setattr(paths, "WORTH_ESTIMATING", 0)
    engine, dataset = Engine(WHOLE_STORE), add_dataset(conduit(2100), steps="pagerank")
    default, exact = PathCentralities().on(dataset), PathCentralities(exact=True).on(dataset)
    assert engine.locate(default).key != engine.locate(exact).key
    assert engine.result(exact).key == engine.locate(default).key


def test_path_centralities_are_left_out_by_their_work(monkeypatch):
    nodes = np.arange(300_000)
    ring = np.column_stack([nodes, np.roll(nodes, 1)])
    monkeypatch.setattr(costs, "PATH_WORK", 10**9)
    contexts = [
        Mock(network=numbered_network(len(nodes), edges), **{"dataset.manifest.nodes": len(nodes)})
        for edges in (ring, ring[1:])
    ]
    assert [bool(costs.why_costly(PathCentralities(), each)) for each in contexts] == [True, False]
    monkeypatch.setenv("WALKSCOPE_CENTRALITY_DEFAULT_NODES", "1000")
    assert "up to 1,000 nodes" in costs.why_costly(PathCentralities(), contexts[1]).reason
