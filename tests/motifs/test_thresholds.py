import networkx as nx
import numpy as np
import pytest
from scipy.sparse import block_diag, csr_array

from walkscope.dense import is_nearly_complete
from walkscope.errors import InputError
from walkscope.motifs.thresholds import (
    Interval,
    above,
    paper_interval,
    profile,
    properties,
    threshold_curves,
)


@pytest.fixture
def weights():
    return csr_array(np.random.default_rng(0).uniform(1.8, 2.1, (20, 20)) * (1 - np.eye(20)))


def graph_at(weights, threshold):
    return nx.DiGraph(weights.toarray() > threshold)


def test_the_interval_follows_the_paper(weights):
    interval = paper_interval(weights)
    assert nx.density(graph_at(weights, interval.low)) == pytest.approx(0.7)
    assert interval.high == max(each for each in weights.data if nx.is_weakly_connected(graph_at(weights, each)))
    assert profile(weights).default_threshold == (interval.low + interval.high) / 2


def test_a_weak_small_piece_does_not_lower_the_interval(weights):
    pair = csr_array([[0, 0.1], [0, 0]])
    assert paper_interval(block_diag([weights, pair], format="csr")).high == paper_interval(weights).high


def test_a_network_that_breaks_early_starts_from_zero():
    assert paper_interval(csr_array(np.diag([1.0, 2, 3, 4], k=1))) == Interval(0, 0)


def test_no_default_threshold_lies_below_the_level_of_chance(weights):
    floor, paper = np.percentile(weights.data, 60), paper_interval(weights)
    assert paper_interval(weights, floor) == Interval(floor, paper.high)
    assert paper_interval(weights, weights.data.min()) == paper_interval(weights, weights.data.max()) == paper
    # The last node is joined only by chance, so it does not have to stay connected.
    chain = csr_array(np.diag([5.0, 6, 0.1], k=1) + np.diag([2.0, 0.3, 0], k=-1))
    assert paper_interval(chain, 1) == Interval(1, 2)
    assert profile(chain, 1).default_threshold == 1.5


def test_seven_pairs_in_ten_make_a_network_nearly_complete(weights):
    one_way = np.triu(weights.toarray())
    for pairs, expected in ((132, False), (134, True)):
        kept = csr_array(one_way * (one_way >= np.sort(one_way.ravel())[-pairs]))
        assert is_nearly_complete(kept) == is_nearly_complete(kept + kept.T) == expected


def test_sparse_binary_and_tiny_networks_keep_every_arc(weights):
    assert profile(csr_array(np.diag(np.arange(1.0, 9), k=1))).default_threshold == 0
    assert profile(above(weights, 0)).default_threshold == 0
    assert profile(weights[:4, :4]).default_threshold == 0


def test_properties_and_curves_equal_those_of_networkx(weights):
    thresholds = np.sort(weights.data)[[100, 300, 365]]
    for threshold, arcs, isolated in zip(thresholds, *threshold_curves(weights, thresholds), strict=True):
        graph, found = graph_at(weights, threshold), properties(weights, threshold)
        assert found.arcs == arcs == graph.size()
        assert found.isolated == isolated == nx.number_of_isolates(graph)
        assert found.mutual == graph.to_undirected(reciprocal=True).size()
        assert found.one_way == sum(not graph.has_edge(target, source) for source, target in graph.edges)
        assert found.density == pytest.approx(nx.density(graph))
        assert found.assortativity == pytest.approx(nx.degree_assortativity_coefficient(graph))
    assert isolated > 0
    assert np.isnan(properties(weights, 5).assortativity)


def test_bad_thresholds_are_refused(weights):
    with pytest.raises(InputError, match="between 0 and the upper"):
        Interval(2, 1)
    for threshold in (-1, np.nan):
        with pytest.raises(InputError, match="0 or more"):
            above(weights, threshold)
