import networkx as nx
import numpy as np
import pytest

from calibration.graphs import network_of, with_swaps
from walkscope import GraphObject
from walkscope.errors import InputError
from walkscope.links.local_communities import judge_local_communities
from walkscope.links.rewiring import Rewirer
from walkscope.monte_carlo import familywise_p

MISERABLES = nx.Graph(nx.les_miserables_graph().edges)


def test_a_rewiring_keeps_degrees_and_sides_and_little_else():
    for graph in (MISERABLES, nx.bipartite.gnmk_random_graph(20, 30, 150, seed=0)):
        binary = network_of(graph).binary
        drawn = Rewirer.of(binary).draw(0)
        np.testing.assert_array_equal(drawn.sum(axis=1), binary.sum(axis=1))
        assert (drawn.max(), drawn.diagonal().max(), (drawn != drawn.T).nnz) == (1, 0, 0)
        assert (drawn * binary).nnz < 0.4 * binary.nnz
    assert drawn[:20, :20].nnz == drawn[20:, 20:].nnz == 0


def test_the_order_of_the_nodes_does_not_matter():
    backwards = nx.Graph(list(MISERABLES.edges)[::-1])
    one, other = (GraphObject.from_networkx(each).verdict("local-communities") for each in (MISERABLES, backwards))
    assert one == other


def test_the_mean_lcl_counts_each_clique_of_four_six_times():
    cliques = sum(len(each) == 4 for each in nx.enumerate_all_cliques(MISERABLES))
    assert judge_local_communities(network_of(MISERABLES).binary).verdict().effect == pytest.approx(6 * cliques / 254)


def test_each_statistic_is_ranked_among_the_greatest_of_each_draw():
    nulls = np.array([[0.0, 2], [1, 0], [0, 0]])
    assert familywise_p(np.array([9.0, 1]), nulls, least_sd=100).tolist() == [1 / 4, 2 / 4]


@pytest.mark.slow
def test_hubs_alone_pass_the_papers_tests_and_not_the_verdicts():
    hubs = GraphObject.from_networkx(with_swaps(MISERABLES, 0))
    assert hubs.lcp_correlation() > 0.7
    assert hubs.evaluate_links(levels=[0.1], repeats=50).beats_guessing().any()
    for name in ("local-communities", "links-predictable", "car-beats-classical"):
        assert hubs.verdict(name).answer is False


def test_the_verdict_has_the_figures_of_the_evaluation():
    g = GraphObject.from_networkx(MISERABLES)
    first = g.table("link-evaluation").query("share_removed == 0.1")
    assert g.table("link-rewirings")["precision"].tolist() == first["precision"].tolist()
    assert g.verdict("links-predictable").answer is True
    assert g.verdict("car-beats-classical", indices=["RA"], repeats=2).answer is None
    with pytest.raises(InputError, match="The verdicts are: heterogeneous"):
        g.verdict("modular")


@pytest.mark.parametrize("graph", [nx.path_graph(2), nx.complete_graph(5), nx.empty_graph(4)], ids=str)
def test_a_network_with_nothing_to_predict_is_not_judged(graph):
    g = GraphObject(network_of(graph))
    assert g.verdict("links-predictable").answer is None
    assert g.verdict("local-communities").answer is not True
    assert g.verdict("coherent").answer is None
