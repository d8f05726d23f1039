from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy.stats import ttest_ind

from calibration.graphs import network_of
from walkscope.communities.diffusion import diffusion_communities
from walkscope.compare.findings import (
    cautions,
    coherence,
    coherence_sentence,
    heterogeneity_sentence,
    regularity,
    summary_table,
)
from walkscope.compare.profile import Placement, Profile, Runs, place_among_nulls, profile, shared_choice
from walkscope.errors import InputError, LimitError
from walkscope.generators.city import hcn, pcn
from walkscope.generators.classics import karate
from walkscope.generators.nulls import matched_null
from walkscope.generators.random_graphs import erdos_renyi, geometric, regular
from walkscope.generators.voronoi import conduit
from walkscope.walk.spectrum import compute_spectrum


def spectrum_of(network):
    return compute_spectrum(network.adjacency, 34)


def profile_of(network, k=4, **options):
    return profile(network.adjacency, spectrum_of(network), k, **{"seeds": range(2)} | options)


def placed(network, **options):
    return place_among_nulls(network, spectrum_of(network), nulls=3, **options)


def test_a_profile_matches_matrix_powers_and_networkx():
    network, found = karate(), profile_of(karate(), 3, seeds=[1])
    labels = diffusion_communities(network.adjacency, spectrum_of(network), 3, seed=1).labels
    groups = [labels == label for label in range(3)]
    step = network.adjacency.toarray() / network.degrees[:, None]
    powers = [np.linalg.matrix_power(step, t) for t in found.times]
    entry = max(np.std([power[~group][:, group].mean() for group in groups]) for power in powers)
    leaving = max(np.std([power[group][:, ~group].mean() for group in groups]) for power in powers)
    mixing = np.mean([nx.conductance(nx.karate_club_graph(), np.flatnonzero(group).tolist()) for group in groups])
    row = summary_table([("karate", found)]).iloc[0]
    shown = row[["Nodes", "Edges", "Relaxation time τ", "Cheeger mixing", "Entry SD", "Heterogeneity of exit"]].tolist()
    assert shown == pytest.approx([34, 78, 7.5602, mixing, entry, 34 * leaving], rel=1e-4)


def test_the_papers_small_networks_give_its_findings():
    found = {each.__name__: profile_of(each()).runs for each in (hcn, pcn, geometric, regular, erdos_renyi)}
    times = [found[name].relaxation_time[0] for name in ("pcn", "geometric", "regular", "erdos_renyi")]
    assert times == pytest.approx([1753, 4.5, 17.3, 1.4], rel=0.03)
    mixing = {name: runs.cheeger.mean() for name, runs in found.items()}
    assert max(mixing["hcn"], mixing["pcn"]) < 0.05
    assert mixing["geometric"] == pytest.approx(0.40, abs=0.02)
    assert min(mixing["regular"], mixing["erdos_renyi"]) > 0.7
    assert found["pcn"].entry.min() > 10 * found["hcn"].entry.max()


def test_one_k_and_one_walk_serve_all():
    grid, club, mesh = map(spectrum_of, (network_of(nx.grid_2d_graph(6, 7)), karate(), conduit(4000)))
    assert shared_choice([club, mesh], None, None) == (4, False)
    assert shared_choice([club, grid], 5, None) == (5, True)
    assert shared_choice([club, grid], 5, False) == (5, False)


@pytest.mark.parametrize(
    ("network", "finding"),
    [(conduit(300), "is spatially coherent"), (regular(300), "not clearly more spatially coherent than a random one")],
)
def test_a_mesh_and_a_random_network_are_placed_at_opposite_ends(network, finding):
    placement = placed(network)
    assert finding in coherence_sentence(placement)
    for null in placement.nulls.values():
        assert (null.nodes, null.edges, null.k, null.lazy) == (300, network.n_edges, 4, False)
        assert len(set(null.runs.relaxation_time)) == 3


def test_all_take_the_lazy_walk_when_only_the_nulls_need_it():
    """Triangles keep this chain from being bipartite; its nulls have as few cycles, and longer ones."""
    graph = nx.path_graph(120)
    graph.add_edges_from((node, node + 2) for node in range(0, 118, 9))
    network = network_of(graph)
    placement = placed(network)
    assert not placement.own.needs_lazy
    assert all(each.lazy for each in (placement.own, *placement.nulls.values()))


def test_impossible_requests_are_refused():
    with pytest.raises(InputError, match="at least 3 connected nodes"):
        placed(network_of(nx.path_graph(2)))
    with pytest.raises(InputError, match="from 2 to 34"):
        placed(karate(), k=35)
    with pytest.raises(LimitError, match="at most"):
        place_among_nulls(karate(), spectrum_of(karate()), nulls=1000)


def made_up(cheeger=(0.1, 0.1), entry=(0.1, 0.1), largest_share=0.3):
    same = np.ones(2)
    runs = Runs(100 * same, np.array(cheeger), np.array(entry), same, 50 * same, largest_share * same, same)
    return Profile(4, False, False, np.array([0, 0, 0, 100]), runs, same, same)


NULLS = {
    "voronoi": made_up((0.10, 0.12), (0.02, 0.03)),
    "polar": made_up((0.10, 0.14), (0.08, 0.10)),
    "rewired": made_up((0.80, 0.90), (0.04, 0.05)),
}


def test_the_papers_heterogeneity_is_given_beside_each_null_model():
    sentence = heterogeneity_sentence(Placement(made_up(entry=(0.2, 0.3)), NULLS))
    assert "is 0.25, against 0.02 to 0.03 for Voronoi meshes, 0.08 to 0.1 for polar" in sentence


def test_the_p_of_coherence_is_that_of_students_test():
    verdict = coherence(Placement(made_up((0.1, 0.2)), NULLS))
    expected = ttest_ind([0.15], np.array([0.8, 0.9]) - 0.15 * 0.85, alternative="less").pvalue
    assert (verdict.answer, verdict.effect, verdict.p) == pytest.approx((True, 0.15, expected))


def test_a_null_network_is_measured_as_it_would_be_as_a_dataset():
    network = regular(500)
    adjacency = matched_null(network, "rewired").adjacency
    alone = profile(adjacency, compute_spectrum(adjacency), 4, seeds=[0])
    assert placed(network).nulls["rewired"].runs.entry[0] == pytest.approx(alone.runs.entry[0])


def test_coherence_is_not_judged_when_it_cannot_be():
    assert "partly coherent" in coherence_sentence(
        Placement(made_up((0.4, 0.5)), NULLS | {"rewired": made_up((0.85, 0.86))})
    )
    assert "one community holds" in coherence_sentence(Placement(made_up(largest_share=0.99), NULLS))
    assert "mix alike" in coherence_sentence(Placement(made_up(), NULLS | {"rewired": made_up((0.15, 0.17))}))


def core_with_tails():
    graph = nx.random_regular_graph(8, 300, seed=0)
    for tail in range(3):
        nx.add_path(graph, [tail, *(f"{tail}-{place}" for place in range(5))])
    return graph


@pytest.mark.parametrize(
    ("network", "options", "caution"),
    [
        (network_of(core_with_tails()), {}, "One community holds nearly all nodes of it"),
        (network_of(nx.grid_2d_graph(12, 12)), {"lazy": False}, "by parity"),
        (network_of(nx.cycle_graph(51)), {}, "points along a chain"),
    ],
)
def test_each_misleading_case_is_noticed(network, options, caution):
    assert caution in " ".join(cautions([("it", profile_of(network, **options))]))


def test_an_ordinary_mesh_needs_no_caution_until_sizes_differ():
    small = profile_of(hcn(400))
    assert cautions([("small", small)]) == []
    (caution,) = cautions([("small", small), ("large", replace(small, degree_counts=10 * small.degree_counts))])
    assert "The sizes differ" in caution


def test_regularity():
    described = [regularity(np.array(counts)) for counts in ([0, 0, 0, 8], [0, 1, 0, 99_999], [0, 3, 3, 3])]
    assert described == ["all of degree 3", "99.9% of degree 3", "irregular"]
