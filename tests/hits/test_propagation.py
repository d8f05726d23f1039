from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.linalg import expm
from scipy.stats import false_discovery_control
from sklearn.metrics import average_precision_score

from tests.hits.conftest import modules, network_of, random_lists, weighted
from walkscope import GraphObject, InputError, WalkscopeWarning
from walkscope.communities.analyses.walktrap import Louvain
from walkscope.errors import LimitError
from walkscope.hits.analyses import propagation
from walkscope.hits.random_lists import degree_classes
from walkscope.hits.significance import significance
from walkscope.hits.spreading import Spreading
from walkscope.hits.verdicts import average_precision, judge_hits, judge_meeting

pytestmark = pytest.mark.filterwarnings("ignore:No link leads on")
SEEDS = {"0": 3.0, "7": 1.0, "20": 0.5}


def graph_with_dead_ends(directed):
    graph = weighted(nx.gnm_random_graph(40, 70, seed=1, directed=directed))
    graph.add_node(40)
    return graph


@pytest.mark.parametrize("restart", [0.5, 0.15])
@pytest.mark.parametrize("direction", [None, "along", "against"])
def test_scores_are_the_personalised_pagerank(direction, restart):
    graph = graph_with_dead_ends(direction is not None)
    found = GraphObject.from_networkx(graph).propagate(SEEDS, restart, direction=direction or "along")
    start = {int(name): weight for name, weight in SEEDS.items()}
    walked = graph.reverse() if direction == "against" else graph
    expected = pd.Series(nx.pagerank(walked, 1 - restart, start, tol=1e-14, max_iter=1_000)).rename(index=str)
    assert list(found) == ["score", "z", "p", "q"] and found["score"].is_monotonic_decreasing
    np.testing.assert_allclose(found["score"], expected[found.index], atol=1e-11)
    np.testing.assert_allclose(found["q"], false_discovery_control(found["p"]))
    assert found.loc["40"].tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("time", [0.01, 2, 150])
@pytest.mark.parametrize("directed", [False, True])
def test_heat_is_the_matrix_exponential(directed, time):
    graph = graph_with_dead_ends(directed)
    links = nx.to_numpy_array(graph)
    links += np.diag(links.sum(axis=1) == 0)
    expected = expm(time * (links / links.sum(axis=1, keepdims=True) - np.eye(41)))[[0, 7]].T @ [0.75, 0.25]
    found = Spreading(network_of(graph), heat=time).scores(np.array([0, 7]), np.array([3.0, 1.0]))
    np.testing.assert_allclose(found, expected, atol=1e-11)


def test_balanced_scores_follow_their_formula():
    graph = weighted(nx.karate_club_graph())
    strengths = pd.Series(dict(graph.degree(weight="weight")))
    expected = pd.Series(nx.pagerank(graph, 0.5, dict(strengths[[0, 16]] ** 0.5), tol=1e-14)) / strengths**0.25
    found = GraphObject.from_networkx(graph).propagate([0, 16], balanced=True)["score"].rename(index=int)
    np.testing.assert_allclose(found.sort_index(), expected / expected.sum(), rtol=1e-6)


@pytest.mark.parametrize("balanced", [False, True])
def test_p_and_z_agree_with_every_possible_list(balanced):
    """All degrees are equal, so any three nodes are a list. A hit keeps its place; another node is in no list."""
    graph, hits, weights = weighted(nx.random_regular_graph(3, 14, seed=2)), [1, 4, 9], np.array([0.6, 0.3, 0.1])
    graph = nx.convert_node_labels_to_integers(graph)
    links = nx.to_numpy_array(graph)
    strengths = links.sum(axis=1)
    given = np.linalg.inv(np.eye(14) - 0.5 * links / strengths[:, None]) * (1 - np.eye(14))
    given *= strengths[:, None] ** (0.5 * balanced)
    lists = np.array(list(permutations(range(14), 3)))
    found = significance(random_lists(network_of(graph), hits, weights, balanced=balanced))
    for node in range(14):
        kept = lists[:, hits.index(node)] == node if node in hits else (lists != node).all(axis=1)
        null, observed = given[lists[kept], node] @ weights, given[hits, node] @ weights
        exact = np.mean(null >= observed * (1 - 1e-9))
        assert found.p[node] == pytest.approx(exact, abs=4 * np.sqrt(exact / 800) + 0.01), node
        assert found.z[node] == pytest.approx((observed - null.mean()) / null.std(), abs=0.2, rel=0.1), node


def test_propagating_the_lists_and_walking_back_agree(monkeypatch):
    random = random_lists(network_of(weighted(nx.barabasi_albert_graph(1_100, 3, seed=0))), np.arange(0, 1_100, 37))
    forwards = significance(random)
    monkeypatch.setattr("walkscope.hits.significance.FIRST_LISTS", 2_048)
    backwards = significance(random)
    assert abs(forwards.p - backwards.p).max() < 0.09 and abs(np.mean(forwards.p - backwards.p)) < 0.01
    assert np.corrcoef(forwards.z, backwards.z)[0, 1] > 0.98


def test_one_node_among_thousands_reaches_q():
    graph = nx.random_regular_graph(6, 3_000, seed=0)
    found = GraphObject.from_networkx(graph).propagate(list(graph[0]))
    assert found.index[found["q"] < 0.05].tolist() == ["0"] and found.loc["0", "p"] < 1e-5


def test_half_of_a_module_finds_the_other_half_and_the_seed_fixes_the_result():
    g, hits = GraphObject.from_networkx(modules()), range(0, 30, 2)
    found = g.propagate(hits).drop(list(map(str, hits)))
    assert (found.index[:15].astype(int) < 30).sum() >= 12
    called = found.index[found["q"] < 0.05].astype(int)
    assert (called < 30).sum() >= 10 and (called >= 30).sum() <= 3
    assert GraphObject.from_networkx(modules()).propagate(hits[::-1]).loc[found.index].equals(found)
    assert not g.propagate(hits, seed=1).loc[found.index].equals(found)


@pytest.mark.slow
def test_random_hits_find_nothing_even_when_they_are_hubs():
    network, rng = network_of(nx.barabasi_albert_graph(400, 3, seed=0)), np.random.default_rng(0)
    lists = [rng.choice(400, 15, replace=False, p=network.degrees / network.degrees.sum()) for _ in range(100)]
    found = [significance(random_lists(network, hits), seed=seed).q.min() for seed, hits in enumerate(lists)]
    assert np.mean(np.less(found, 0.05)) <= 0.1


def test_random_lists_keep_degrees_and_stay_within_the_background():
    network = network_of(nx.barabasi_albert_graph(2_000, 2, seed=0))
    hits = np.flatnonzero(network.degrees[::2] <= 5)[:60] * 2
    lists = random_lists(network, hits, background=np.arange(0, 2_000, 2)).draw(200, np.random.default_rng(0))
    assert (network.degrees[lists] == network.degrees[hits]).all() and not (lists % 2).any()
    assert all(len(set(row)) == 60 for row in lists)
    assert degree_classes(np.array([0, 1, 2, 2, 2, 3, 9, 40]), 3).tolist() == [0, 2, 2, 2, 2, 1, 1, 1]


def test_the_sources_of_a_score():
    graph = weighted(nx.karate_club_graph())
    found = GraphObject.from_networkx(graph).score_sources("30", SEEDS)
    given = pd.Series({name: w * nx.pagerank(graph, 0.5, {int(name): 1}, tol=1e-14)[30] for name, w in SEEDS.items()})
    np.testing.assert_allclose(found["share"], (given / given.sum()).sort_values(ascending=False))

    def cost(one, _, edge):
        return -np.log(0.5 * edge["weight"] / graph.degree(one, weight="weight"))

    for hit, path in found["path"].items():
        assert path == " → ".join(map(str, nx.dijkstra_path(graph, int(hit), 30, cost)))


def test_average_precision_is_scikit_learns():
    scores = np.random.default_rng(0).integers(8, size=60).astype(float)
    expected = average_precision_score(np.arange(10, 60) < 18, scores[10:])
    assert average_precision(scores, np.arange(10, 18), np.arange(10)) == pytest.approx(expected)


def test_the_verdicts_tell_a_module_from_scattered_hits():
    network = network_of(modules())
    half, other_half, far = (random_lists(network, np.arange(first, first + 30, 2)) for first in (0, 1, 300))
    assert [verdict.answer for verdict in judge_hits(half)] == [True, True]
    assert [verdict.answer for verdict in judge_hits(random_lists(network, np.arange(0, 600, 31)))] == [False, False]
    assert [verdict.answer for verdict in judge_hits(random_lists(network, [0]))] == [None, None]
    assert judge_hits(random_lists(network, [0, 1]))[1].answer is None
    assert judge_meeting(half, other_half).answer is True and judge_meeting(half, far).answer is False


@pytest.mark.parametrize(
    ("seeds", "options", "message"),
    [
        (["EST1"], {}, 'None of the hits.*"EST1".*"0"'),
        ([], {}, "no hits"),
        (["40"], {}, "isolated"),
        ({"0": -1.0}, {}, "negative weight"),
        ({"0": 0.0}, {}, "weight above 0"),
        ({"0": np.nan}, {}, "finite"),
        (["0"], {"restart": 0}, "restart"),
        (["0"], {"cut": "padj < 0.05"}, "need a table"),
        (["0"], {"background": ["nobody"]}, "background"),
    ],
)
def test_unusable_hits_are_explained(seeds, options, message):
    with pytest.raises(InputError, match=message):
        GraphObject.from_networkx(graph_with_dead_ends(False)).propagate(seeds, **options)


def test_missing_and_stuck_hits_are_named_and_too_many_are_refused(monkeypatch):
    g = GraphObject.from_networkx(nx.path_graph(5, nx.DiGraph))
    with pytest.warns(WalkscopeWarning) as caught:
        g.propagate("0, 4, nobody")
    assert ["network: nobody." in str(each.message) for each in caught] == [True, False]
    assert "1 hit of 2" in str(caught[1].message)
    with pytest.raises(InputError, match="No arrow points at any hit"):
        g.propagate(["0"], direction="against")
    monkeypatch.setattr(propagation, "MOST_HITS_TIMES_NODES", 10)
    with pytest.raises(LimitError, match="at most 2 hits"):
        g.propagate([0, 1, 2])


@pytest.mark.slow
def test_the_telomerase_study(shared):
    yeast = shared / "yeast"
    files = [yeast / "go_slim_mapping.tab", yeast / "goslim_yeast.obo"]
    g = GraphObject.read(yeast / "string_v12_subset.txt", yeast / "SGD_features.tab", annotations=files)
    hits = ["EST1", "EST2", "EST3", "TEL1"]
    found = g.table("candidates", hits=hits).query("not hit").set_index("label")
    assert found.index[:3].tolist() == ["YKU70", "YKU80", "RIF2"] and (found["q"] < 0.05).sum() == 30
    assert found.loc[["SGS1", "HHT1"], "q"].min() > 0.05 and g.verdict("hits-close", hits=hits).answer
    assert g.enrich(found.index[:20]).loc[0, ["name", "with_term"]].tolist() == ["telomere organization", 12]
    by_louvain = g.table("keyword", partition=Louvain(weighted=False), word="telomer")
    assert (len(by_louvain), *by_louvain.iloc[0][["size", "with_word"]]) == (18, 443, 74)
