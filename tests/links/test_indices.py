import tracemalloc
from collections import Counter
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from tests.links.definitions import EXACT, LOWEST_FIRST, NO_EVIDENCE, all_scores, matrix, scores_of_pair, unlinked
from walkscope.errors import InputError, LimitError
from walkscope.links import graph as graph_module
from walkscope.links.explanation import explain_pair, why_no_predictions
from walkscope.links.indices import INDICES, MAIN_INDICES, NOTATION, index_table
from walkscope.links.predictor import Predictor

GRAPHS = {
    "sparse, in pieces": nx.gnp_random_graph(40, 0.05, seed=1),
    "middling": nx.gnp_random_graph(30, 0.2, seed=2),
    "dense": nx.gnp_random_graph(18, 0.7, seed=3),
    "clustered": nx.powerlaw_cluster_graph(40, 3, 0.6, seed=4),
    "grid": nx.convert_node_labels_to_integers(nx.grid_2d_graph(5, 6)),
    "star and edge": nx.disjoint_union(nx.star_graph(7), nx.path_graph(2)),
    "no links": nx.empty_graph(4),
    "complete": nx.complete_graph(5),
}
KARATE = matrix(nx.karate_club_graph())


@pytest.fixture(scope="module", params=GRAPHS)
def case(request):
    graph = GRAPHS[request.param]
    return graph, all_scores(graph)


def assert_is_top(ranking, name, scores, top):
    offered = [score for score in scores.values() if score != NO_EVIDENCE.get(name, 0)]
    offered.sort(reverse=name not in LOWEST_FIRST)
    listed = [tuple(sorted(pair)) for pair in ranking.pairs.tolist()]
    assert len(set(listed)) == len(listed)
    assert [scores[pair] for pair in listed] == offered[:top], name
    assert ranking.scores == pytest.approx(offered[:top], abs=1e-9)
    assert ranking.ranks.tolist() == [offered.index(score) + 1 for score in offered[:top]], name
    assert ranking.ties.tolist() == [offered.count(score) for score in offered[:top]], name


def test_every_index_but_the_models_has_a_definition_here():
    assert set(INDICES) - set(EXACT) == {"ISOMAP", "HRG", "SBM"}


def test_scores_equal_the_definitions(case):
    graph, expected = case
    found = Predictor(matrix(graph)).scores(EXACT, np.array(unlinked(graph)))
    for name in EXACT:
        assert found[name] == pytest.approx(list(expected[name].values()), abs=1e-9), name


@pytest.mark.parametrize(("top", "block"), [(1, 2**18), (7, 100), (60, 100), (1000, 2**18)])
def test_top_links_are_exact_with_their_ties(case, top, block, monkeypatch):
    monkeypatch.setattr(graph_module, "PAIRS_PER_BLOCK", block)
    graph, expected = case
    for name, ranking in Predictor(matrix(graph)).top_links(EXACT, top=top).items():
        assert_is_top(ranking, name, expected[name], top)


def test_one_nodes_ranking_is_exact(case):
    graph, expected = case
    predictor = Predictor(matrix(graph))
    for name in EXACT:
        ranking = predictor.top_partners(name, 3, top=6)
        assert (ranking.pairs[:, 0] == 3).all()
        assert_is_top(ranking, name, {pair: score for pair, score in expected[name].items() if 3 in pair}, 6)


def test_neighbourhoods_wider_than_one_machine_word():
    graph = nx.gnp_random_graph(170, 0.8, seed=0)
    pairs = unlinked(graph)[::400] * 2
    found = Predictor(matrix(graph)).scores(EXACT, np.array(pairs))
    for row, pair in enumerate(pairs):
        assert {name: found[name][row] for name in EXACT} == pytest.approx(scores_of_pair(graph, *pair))


def test_scores_equal_networkx():
    graph = nx.powerlaw_cluster_graph(80, 4, 0.5, seed=0)
    pairs = unlinked(graph)
    found = Predictor(matrix(graph)).scores(MAIN_INDICES, np.array(pairs))
    assert found["CN"].tolist() == [len(nx.common_neighbors(graph, *pair)) for pair in pairs]
    for name, peer, scale in [
        ("PA", nx.preferential_attachment, 1),
        ("RA", nx.resource_allocation_index, 1),
        ("JC", nx.jaccard_coefficient, 1),
        ("AA", nx.adamic_adar_index, np.log(2)),
    ]:
        assert found[name] == pytest.approx([score * scale for *_, score in peer(graph, pairs)])


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        ((2, 33), [6, 170, 3.2712, 1.5667, 0.2857, 6, 170, 0.7096, 0.2833, 0.2857]),
        ((0, 33), [4, 272, 1.8791, 0.9, 0.1379, 0, 156, 0, 0, 0]),
        ((7, 13), [4, 20, 1.2533, 0.4403, 0.8, 24, 600, 3.76, 1.3208, 4.8]),
    ],
)
def test_karate_reference_values(pair, expected):
    found = Predictor(KARATE).scores(MAIN_INDICES, np.array([pair]))
    assert [found[name][0] for name in MAIN_INDICES] == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("name", ["PA", "CN"])
def test_the_tie_at_the_cut_is_sampled_evenly(name):
    ring = matrix(nx.cycle_graph(7))  # PA ties seven pairs two hops apart with seven that are three apart
    counts = Counter(
        tuple(pair) for seed in range(300) for pair in Predictor(ring, seed=seed).top_links([name], top=3)[name].pairs
    )
    assert len(counts) == {"PA": 14, "CN": 7}[name]
    assert list(counts.values()) == pytest.approx([900 / len(counts)] * len(counts), rel=0.35)


def test_the_list_depends_on_neither_blocks_nor_threads(monkeypatch):
    binary = matrix(GRAPHS["grid"])
    whole = Predictor(binary).top_links(EXACT, top=10)
    monkeypatch.setattr(graph_module, "PAIRS_PER_BLOCK", 30)
    monkeypatch.setenv("WALKSCOPE_THREADS", "3")
    for name, ranking in Predictor(binary).top_links(EXACT, top=10).items():
        assert ranking.pairs.tolist() == whole[name].pairs.tolist()


def test_a_short_list_is_the_start_of_a_longer_one():
    short, long = (Predictor(KARATE).top_links(["CN"], top=top)["CN"] for top in (12, 200))
    assert short.listed_of_last_tie() < short.ties[-1]
    assert long.first(12).table(np.arange(34)).equals(short.table(np.arange(34)))


def test_a_large_ring_needs_no_square_matrix():
    n = 30_000
    predictor = Predictor(matrix(nx.cycle_graph(n)))
    Predictor(KARATE).top_links(EXACT)
    tracemalloc.start()
    rankings = predictor.top_links(EXACT, top=10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < n * n / 16
    assert rankings["PA"].ties[0] == n * (n - 1) // 2 - n
    assert rankings["CPA"].ties[0] == n * (n - 1) // 2 - 2 * n
    assert rankings["L3"].ties[0] == n


def test_a_pair_is_explained_by_its_local_community():
    why = explain_pair(KARATE, 7, 13)
    assert why.common.tolist() == [0, 1, 2, 3]
    assert why.community_links.tolist() == [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]]
    paths = [path[1:3] for path in nx.all_simple_paths(nx.karate_club_graph(), 7, 13, cutoff=3) if len(path) == 4]
    assert sorted(why.bridges.tolist()) == sorted(paths)


@pytest.mark.parametrize(
    ("graph", "index", "words"),
    [
        (GRAPHS["complete"], "CN", "already linked"),
        (GRAPHS["no links"], "PA", "no links"),
        (GRAPHS["grid"], "CRA", "no triangles"),
        (nx.star_graph(4), "L3", "paths that L3 needs"),
    ],
)
def test_an_empty_ranking_has_a_reason(graph, index, words):
    predictor = Predictor(matrix(graph))
    assert not len(predictor.top_links([index])[index])
    assert words in why_no_predictions(predictor.graph, index, has_triangles=False)


@pytest.mark.parametrize(
    ("index", "setting"),
    [
        ("CRA", "MAX_PATHS"),
        ("CH2-L3", "MAX_PATHS"),
        ("ISOMAP", "ISOMAP_NODES"),
        ("SBM", "SAMPLER_NODES"),
        ("CN", "MAX_LISTED"),
    ],
)
def test_work_past_a_limit_is_refused(index, setting, monkeypatch):
    monkeypatch.setenv(f"WALKSCOPE_LINKS_{setting}", "33")
    with pytest.raises(LimitError, match=setting):
        Predictor(KARATE).top_links([index])


def test_bad_choices_are_named():
    assert list(Predictor(KARATE).top_links(["ch2_l3"])) == ["CH2-L3"]
    with pytest.raises(InputError, match="Choose one of CN, PA"):
        Predictor(KARATE).top_links(["Katz"])
    with pytest.raises(InputError, match="from 1 up"):
        Predictor(KARATE).top_links(["CN"], top=0)


def test_the_docs_have_the_librarys_table():
    docs = (Path(__file__).parents[2] / "docs" / "methods" / "links.md").read_text(encoding="utf-8")
    section = docs.split("## Indices")[1].split("\n## ")[0]
    rows = [line.strip("| ").split(" | ") for line in section.splitlines() if line.startswith("| ")]
    assert rows == [list(index_table().columns), *index_table().to_numpy().tolist()]
    assert NOTATION in " ".join(section.split())
