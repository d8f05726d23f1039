from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array

from walkscope.errors import InputError, LimitError
from walkscope.motifs.adjacency import motif_matrix
from walkscope.motifs.apex import apex_ratio
from walkscope.motifs.census import census
from walkscope.motifs.instances import count_disjoint, link_kinds, list_instances, whereabouts
from walkscope.motifs.shapes import MOTIFS, TRIADS, find_motif
from walkscope.motifs.thresholds import Interval


def arcs_of(graph):
    return nx.to_scipy_sparse_array(graph, weight=None, dtype=float)


@pytest.mark.parametrize("density", [0, 0.03, 0.15, 0.5, 1])
def test_counts_equal_the_triad_census_of_networkx(random_arcs, density):
    arcs = random_arcs(35, density, seed=1)
    expected = nx.triadic_census(nx.DiGraph(arcs))
    assert census(arcs) == {motif.id: expected[motif.triad] for motif in TRIADS}


def test_each_id_spells_its_motif(brute_force):
    for motif in MOTIFS:
        drawn = csr_array((np.ones(len(motif.arcs)), tuple(motif.arcs.T)), shape=(motif.size, motif.size))
        assert len(brute_force(drawn, motif.size)(motif.id)) == 1


def test_a_motif_answers_to_all_its_names():
    assert {find_motif(name).id for name in (38, "38", "030t", "M5", "Feed-forward loop")} == {38}
    assert find_motif("bifan") is find_motif("bi-fan") is find_motif(204)
    with pytest.raises(InputError, match="no motif 77"):
        find_motif(77)


def test_an_undirected_network_has_paths_and_triangles_only():
    counts = census(arcs_of(nx.karate_club_graph()))
    assert {motif: count for motif, count in counts.items() if count} == {78: 528 - 3 * 45, 238: 45}


def test_a_hub_is_counted_past_32_bits():
    leaves = np.arange(1, 100_001)
    star = csr_array((np.ones(len(leaves)), (0 * leaves, leaves)), shape=(100_001, 100_001))
    assert census(star)[6] == 100_000 * 99_999 // 2
    assert count_disjoint(link_kinds(star), find_motif(6), 4) == 1


def test_too_much_work_is_refused(random_arcs, monkeypatch):
    monkeypatch.setenv("WALKSCOPE_MOTIFS_MAX_WORK", "100")
    with pytest.raises(LimitError, match="Raise the threshold"):
        census(random_arcs(30, 0.5, seed=0))


def test_published_counts(directed):
    assert list(census(directed["celegans"]).values()) == [2008, 1668, 711, 1638, 394, 76, 617, 97, 6, 33, 90, 34, 6]
    assert list(census(directed["macaque"]).values()) == [95, 189, 484, 133, 41, 51, 587, 721, 6, 64, 101, 339, 288]
    assert [census(directed["ecoli"])[motif] for motif in (6, 36, 38)] == [4760, 226, 40]


def test_instances_are_those_of_brute_force(random_arcs, brute_force):
    arcs = random_arcs(22, 0.3, seed=2, mutual=0.5)
    sets = brute_force(arcs)
    for motif in TRIADS:
        found = list_instances(arcs, motif.id)
        assert sorted(np.sort(found).tolist()) == sets(motif.id).tolist() != []
        assert all(arcs[nodes[one], nodes[other]] for nodes in found[:5] for one, other in motif.arcs)
    assert len(list_instances(arcs, 12, limit=7)) == 7


def test_disjoint_instances_are_counted_exactly(random_arcs, brute_force):
    seen = set()
    for seed in range(4):
        arcs = random_arcs(13, 0.2, seed)
        sets = brute_force(arcs)
        for motif in TRIADS:
            instances = sets(motif.id).tolist()
            apart = nx.empty_graph(len(instances))
            apart.add_edges_from((i, j) for i, j in combinations(apart, 2) if not {*instances[i]} & {*instances[j]})
            most = max(map(len, nx.find_cliques(apart)), default=0)
            assert count_disjoint(link_kinds(arcs), motif, 4) == most
            seen.add(most)
    assert seen == {0, 1, 2, 3, 4}


def test_apex_ratio_of_a_path_by_hand():
    graph = nx.path_graph(5)
    graph.add_node(5)
    apex = apex_ratio(arcs_of(graph))
    np.testing.assert_allclose(apex.ratios, [0, 1 / 2, 1 / 3, 1 / 2, 0, np.nan])
    assert apex.degrees.tolist() == [2, 4, 4, 4, 2, 0]
    assert np.isnan(apex.correlation)


@pytest.mark.parametrize("motif", [78, 12, 74])
def test_apex_ratio_is_averaged_over_thresholds(random_arcs, brute_force, motif):
    weights = random_arcs(18, 0.5, seed=3, mutual=0.8)
    weights.data = np.random.default_rng(0).random(weights.nnz)
    ratios = []
    for threshold in np.linspace(0.1, 0.4, 13):
        linked = (weights > threshold) + (weights > threshold).T
        sets = brute_force(weights > threshold)(motif)
        apexes = [nodes[linked[np.ix_(nodes, nodes)].sum(axis=1).argmax()] for nodes in sets]
        ratios.append(np.ma.divide(np.bincount(apexes, minlength=18), np.bincount(sets.ravel(), minlength=18)))
    np.testing.assert_allclose(
        apex_ratio(weights, Interval(0.1, 0.4), motif=motif).ratios, np.ma.stack(ratios).mean(axis=0)
    )


def test_hubs_hold_the_apex_in_the_karate_club():
    apex = apex_ratio(arcs_of(nx.karate_club_graph()))
    assert np.flatnonzero(apex.hubs).tolist() == [0, 1, 2, 32, 33]
    assert apex.correlation > 0.9


def test_apex_needs_an_open_motif_with_instances():
    with pytest.raises(InputError, match="no apex"):
        apex_ratio(arcs_of(nx.path_graph(4)), motif=238)
    with pytest.raises(InputError, match="no instance of motif 78"):
        apex_ratio(arcs_of(nx.complete_graph(4)))


def test_links_that_tie_are_all_drawn_or_all_left_out():
    path = arcs_of(nx.path_graph(8))  # the two end links lie in one open path, and the five between in two
    assert [len(whereabouts(path, 78, most_arcs=most).arcs) for most in (9, 10, 13, 14)] == [0, 10, 10, 14]


def test_threads_share_the_triangles_of_a_large_network_without_changing_a_count(monkeypatch):
    arcs = nx.to_scipy_sparse_array(nx.gnp_random_graph(40, 0.3, seed=2, directed=True))
    alone = census(arcs), motif_matrix(arcs, 38).links.toarray()
    monkeypatch.setattr("walkscope.motifs.census.SHARED_LINKS", 0)
    monkeypatch.setenv("WALKSCOPE_THREADS", "3")
    assert census(arcs) == alone[0]
    assert (motif_matrix(arcs, 38).links.toarray() == alone[1]).all()
