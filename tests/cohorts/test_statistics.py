from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from walkscope.cohorts.design import design_of
from walkscope.cohorts.network_statistic import network_statistic
from walkscope.cohorts.statistics import compare_columns, survives_adjustment
from walkscope.errors import InputError


def design(*sizes, paired=False):
    groups = [name for name, size in zip("abc", sizes, strict=False) for _ in range(size)]
    return design_of(groups, [str(number) if paired else "" for size in sizes for number in range(size)])


def compared(samples, *, paired=False, seed=0):
    values = pd.DataFrame(np.concatenate(samples))
    return compare_columns(values, design(*map(len, samples), paired=paired), relabellings=9_999, seed=seed)


def scipy_p(samples, statistic, *, paired, **options):
    kind = "samples" if paired else "independent"
    return stats.permutation_test(samples, statistic, permutation_type=kind, n_resamples=np.inf, **options).pvalue


def mean_difference(a, b, axis):
    return a.mean(axis=axis) - b.mean(axis=axis)


@pytest.mark.parametrize(("sizes", "paired"), [((4, 4), False), ((4, 3), False), ((2, 9), False), ((7, 7), True)])
def test_two_groups_agree_with_scipy(sizes, paired):
    random = np.random.default_rng(sum(sizes))
    a, b = (np.column_stack([random.normal(size=(n, 5)), random.integers(0, 3, (n, 3))]) for n in sizes)
    a[:, 0] += 5
    table = compared([a, b], paired=paired)
    p = scipy_p([a, b], mean_difference, paired=paired)
    interval = (stats.ttest_rel(a, b) if paired else stats.ttest_ind(a, b, equal_var=False)).confidence_interval()
    np.testing.assert_allclose(table["p"], p)
    np.testing.assert_allclose(table["q"], stats.false_discovery_control(p))
    np.testing.assert_allclose(table[["low", "high"]].T, interval)
    np.testing.assert_allclose(table["difference"], mean_difference(a, b, 0), atol=1e-12)
    assert table["p"][0] == pytest.approx(design(*sizes, paired=paired).smallest_p)


@pytest.mark.parametrize(("sizes", "paired"), [((3, 3, 2), False), ((4, 4, 4), True)])
def test_several_groups_agree_with_scipy(sizes, paired):
    random = np.random.default_rng(1)
    samples = [random.normal(size=(n, 4)) + np.array([30 * place, 0, 0, 0]) for place, n in enumerate(sizes)]
    table = compared(samples, paired=paired)
    f = lambda *groups, axis: stats.f_oneway(*groups, axis=axis).statistic.round(8)  # noqa: E731
    np.testing.assert_allclose(table["p"], scipy_p(samples, f, paired=paired, alternative="greater"))
    assert table["p"][0] == pytest.approx(design(*sizes, paired=paired).smallest_p)


def test_effect_sizes_by_hand():
    a, b, c = (np.array(values, float)[:, None] for values in ([4, 5, 6], [1, 2, 3], [7, 8, 9]))
    assert compared([a, b])["effect"][0] == pytest.approx(3 * (1 - 3 / 15))
    assert compared([a, b, c])["effect"][0] == pytest.approx(54 / 60)


def test_many_specimens_are_sampled_by_their_seed():
    random = np.random.default_rng(2)
    samples = [random.normal(0.4, size=(40, 3)), random.normal(size=(50, 3))]
    p = compared(samples)["p"]
    np.testing.assert_allclose(p, stats.ttest_ind(*samples).pvalue, atol=0.02)
    assert p.equals(compared(samples)["p"])
    assert not p.equals(compared(samples, seed=1)["p"])


def test_rounding_is_no_finding_and_blanks_are_left_out():
    a = np.array([[1 + 1e-14, 9, 1], [1 + 1e-14, 8, np.nan], [1 + 1e-14, np.nan, np.nan], [1 + 1e-14, 7, np.nan]])
    table = compared([a, np.array([[1.0, 1, 1], [1, 2, 2], [1, 3, 3], [1, 4, 4]])])
    assert table.loc[0, ["difference", "low", "high", "effect", "p"]].tolist() == [0, 0, 0, 0, 1]
    assert table.loc[1, ["difference", "p", "specimens"]].tolist() == pytest.approx([5.5, 2 / 35, 7])
    assert table.loc[2, ["p", "q"]].isna().all()


def test_small_groups_are_told_beforehand():
    assert "0.057" in design(4, 3).too_small()
    assert "0.062" in design(5, 5, paired=True).too_small()
    assert design(4, 4).too_small() is design(6, 6, paired=True).too_small() is None


@pytest.mark.parametrize(
    ("groups", "pairs", "compared", "message"),
    [
        ("aab", "   ", (), '"b" has only one specimen'),
        ("aabb", "    ", ("a", "c"), 'no group "c". The groups are "a", "b"'),
        ("aa  ", "    ", (), "two different groups"),
        ("aabb", "1112", (), 'pair "1" has several specimens of the group "a"'),
        ("aabb", "1213", (), "at least two pairs"),
    ],
)
def test_a_design_that_cannot_be_tested_says_why(groups, pairs, compared, message):
    with pytest.raises(InputError, match=message):
        design_of([each.strip() for each in groups], [each.strip() for each in pairs], compared)


def test_adjusting_tells_size_from_a_true_difference():
    random = np.random.default_rng(0)
    size, treated = np.r_[random.normal(5, 1, 10), random.normal(7, 1, 10)], np.repeat([0.0, 1.0], 10)
    follows = 2 * size + random.normal(0, 0.1, 20)
    assert not survives_adjustment(follows, size[:, None], design(10, 10))
    assert survives_adjustment(follows + treated, size[:, None], design(10, 10))
    assert not survives_adjustment(follows, treated[:, None], design(10, 10))


@pytest.mark.parametrize("paired", [False, True])
def test_the_network_statistic_equals_brute_force(paired):
    ends = np.array(list(combinations(range(9), 2)))
    values = np.random.default_rng(3).normal(size=(10, len(ends)))
    values[:5, :5] += 2
    values[:, -1] = 1

    def sets_and_t(a, b):
        t = (stats.ttest_rel if paired else stats.ttest_ind)(a[:, :-1], b[:, :-1]).statistic
        graph = nx.Graph(ends[:-1][t > 1.8].tolist())
        return sorted((graph.subgraph(each).size() for each in nx.connected_components(graph)), reverse=True), t

    if paired:
        flips = np.array(list(product([0, 5], repeat=5)))
        splits = [(np.arange(5) + flip, np.arange(5) + 5 - flip) for flip in flips]
    else:
        splits = [(list(rows), np.setdiff1d(range(10), rows)) for rows in combinations(range(10), 5)]
    null = np.array([max(sets_and_t(values[a], values[b])[0], default=0) for a, b in splits])
    sizes, t = sets_and_t(values[:5], values[5:])

    found = network_statistic(values, ends, design(5, 5, paired=paired), 1.8, relabellings=1000, seed=0)
    assert found.exact
    assert found.sizes.tolist() == sizes
    assert sorted(found.largest) == sorted(null)
    np.testing.assert_allclose(np.sort(found.t), np.sort(t[t > 1.8]))
    np.testing.assert_allclose(found.p, [(null >= size).mean() for size in sizes])


def test_no_edge_above_the_threshold_is_an_empty_answer():
    values, ends = np.random.default_rng(0).normal(size=(8, 3)), np.array([[0, 1], [0, 2], [1, 2]])
    found = network_statistic(values, ends, design(4, 4), 50, relabellings=20, seed=0)
    assert len(found.ends) == len(found.p) == 0
    assert len(found.largest) == 21
