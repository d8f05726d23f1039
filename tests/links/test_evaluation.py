from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from tests.links.definitions import EXACT, all_scores, chance_of_listing, matrix
from walkscope.errors import InputError, LimitError
from walkscope.links import evaluation
from walkscope.links.evaluation import evaluate, precisions
from walkscope.links.indices import MAIN_INDICES
from walkscope.links.predictor import Predictor

KARATE = matrix(nx.karate_club_graph())


@pytest.fixture(scope="module")
def karate():
    return evaluate(KARATE, repeats=20)


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_precision_is_the_expectation_over_tie_orders(share):
    graph = nx.powerlaw_cluster_graph(30, 3, 0.6, seed=0)
    links = np.sort(np.random.default_rng(0).permutation(graph.edges), axis=1)
    missing = links[: round(share * len(links))]
    graph.remove_edges_from(missing.tolist())
    expected = []
    for name, scores in all_scores(graph).items():
        chances = chance_of_listing(name, scores, len(missing))
        expected.append(np.mean([chances[tuple(pair)] for pair in missing]))
    assert precisions(Predictor(matrix(graph)), EXACT, missing) == pytest.approx(expected)


def test_renumbering_the_nodes_changes_no_precision(monkeypatch):
    binary, names = matrix(nx.powerlaw_cluster_graph(60, 3, 0.6, seed=0)), np.arange(60).astype(str)
    order = np.random.default_rng(0).permutation(60)
    options = {"indices": [*EXACT, "ISOMAP"], "levels": [0.1, 0.6], "repeats": 6}
    first = evaluate(binary, names=names, **options)
    monkeypatch.setenv("WALKSCOPE_THREADS", "3")
    second = evaluate(binary[order][:, order], names=names[order], **options)
    assert second.precision == pytest.approx(first.precision, abs=1e-14)
    assert not np.allclose(evaluate(binary, names=names, seed=1, **options).precision, first.precision)


def test_the_removed_links_never_reach_the_predictor(monkeypatch):
    seen = []

    def spy(predictor, indices, missing):
        seen.append((predictor.graph.matrix().toarray(), missing))
        return precisions(predictor, indices, missing)

    monkeypatch.setattr(evaluation, "precisions", spy)
    evaluate(KARATE, levels=[0.1, 0.5], repeats=3)
    assert sorted(len(missing) for _, missing in seen) == [8, 8, 8, 39, 39, 39]
    for given, missing in seen:
        hidden = np.zeros_like(given)
        hidden[tuple(missing.T)] = 1
        assert np.array_equal(given + hidden + hidden.T, KARATE.toarray())


@pytest.mark.parametrize("seed", range(4))
def test_no_index_beats_guessing_on_a_random_network(seed):
    result = evaluate(matrix(nx.gnp_random_graph(60, 0.15, seed=seed)), indices=EXACT, levels=[0.1], repeats=50)
    assert result.best() is None
    assert result.precision.mean() == pytest.approx(result.chance[0], rel=0.6)


def test_an_index_without_evidence_has_the_power_of_chance_and_l3_wins_without_triangles():
    bipartite = matrix(nx.disjoint_union_all([nx.complete_bipartite_graph(6, 6)] * 4))
    result = evaluate(bipartite, indices=[*MAIN_INDICES, "L3"], levels=[0.1, 0.2], repeats=5)
    power = dict(zip(result.indices, result.power[0], strict=True))
    assert power["CAR"] == pytest.approx(0, abs=1e-9)
    assert power["CN"] == -np.inf
    assert result.best() == "L3"
    assert not result.family_test().in_decibels
    assert np.isnan(result.auppc()[0])


def test_chance_and_auppc(karate):
    assert karate.chance[0] == pytest.approx(8 / (34 * 33 / 2 - 78 + 8))
    falling = replace(karate, precision=karate.chance[:, None] * 10 ** (1 - karate.levels[:, None]))
    assert falling.auppc(0.1, 0.5) == pytest.approx([(9 + 5) / 2 * 40])
    with pytest.raises(InputError, match="two levels"):
        karate.auppc(0.3, 0.3)


def test_standard_errors_match_the_scatter_between_seeds():
    runs = [evaluate(KARATE, indices=["RA"], levels=[0.2], repeats=10, seed=seed) for seed in range(40)]
    scatter = np.std([run.precision for run in runs], ddof=1)
    assert np.mean([run.precision_error for run in runs]) == pytest.approx(scatter, rel=0.3)


def test_the_family_test_equals_scipys():
    from scipy.stats import permutation_test

    result = evaluate(nx.to_scipy_sparse_array(nx.les_miserables_graph()), levels=[0.1], repeats=10)
    classical, car_based = result.power[0, :5], result.power[0, 5:]
    expected = permutation_test((car_based, classical), lambda a, b: np.mean(a) - np.mean(b))
    found = result.family_test()
    assert (found.car_based - found.classical, found.p_value) == pytest.approx((expected.statistic, expected.pvalue))


def test_the_lcp_correlation_falls_as_links_go(karate):
    assert 0.6 < karate.lcp[0] < 0.756
    assert karate.lcp[-1] < 0.05
    row = karate.table().set_index(["index", "share_removed"]).loc[("RA", 0.3)]
    assert (row["precision"], row["lcp_correlation"]) == (karate.precision[2, 3], karate.lcp[2])


def test_prediction_power_on_c_elegans(worm):
    result = evaluate(worm, levels=[0.1], repeats=200)
    assert result.power[0] == pytest.approx([9.7, 5.2, 9.6, 9.5, 10.3, 10.4, 10.0, 10.6, 10.6, 10.6], abs=0.35)
    assert result.beats_guessing()[[0, 2, 3, 4, 5, 6, 7, 8, 9]].all()


@pytest.mark.parametrize(
    ("binary", "options", "error", "words"),
    [
        (matrix(nx.complete_graph(5)), {}, InputError, "already linked"),
        (matrix(nx.empty_graph(5)), {}, InputError, "no links"),
        (KARATE, {"levels": [10]}, InputError, "between 0 and 1"),
        (KARATE, {"repeats": 1}, InputError, "error bar"),
        (KARATE, {"indices": []}, InputError, "at least one"),
        (KARATE, {"repeats": 10**9}, LimitError, "At most"),
    ],
)
def test_what_cannot_be_evaluated_is_explained(binary, options, error, words):
    with pytest.raises(error, match=words):
        evaluate(binary, **options)


def test_later_levels_may_have_fewer_repeats():
    options = {"indices": ["RA", "CAR"], "levels": [0.1, 0.4]}
    mixed = evaluate(KARATE, repeats=9, later_repeats=3, **options)
    for row, repeats in enumerate((9, 3)):
        even = evaluate(KARATE, repeats=repeats, **options)
        np.testing.assert_allclose(mixed.precision[row], even.precision[row])
        np.testing.assert_allclose(mixed.precision_error[row], even.precision_error[row])
    assert mixed.table()["repeats"].tolist() == [9, 9, 3, 3]


def test_merged_ties_and_floors_between_blocks_change_no_precision(monkeypatch):
    binary = matrix(nx.powerlaw_cluster_graph(80, 3, 0.4, seed=1))
    whole = evaluate(binary, levels=[0.1], repeats=2).precision
    monkeypatch.setattr("walkscope.links.ties.WORTH_MERGING", 1)
    monkeypatch.setattr("walkscope.links.graph.PAIRS_PER_BLOCK", 100)
    np.testing.assert_allclose(evaluate(binary, levels=[0.1], repeats=2).precision, whole)
