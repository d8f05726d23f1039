import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from walkscope.communities import measures
from walkscope.communities.crossing import compute_crossing
from walkscope.communities.diffusion import cheeger_against_k, default_k, diffusion_communities, labels_over_seeds
from walkscope.communities.diffusion_space import diffusion_space
from walkscope.communities.kmeans import k_means, lloyd
from walkscope.errors import InputError, LimitError
from walkscope.generators import city, random_graphs, voronoi
from walkscope.network import numbered_names
from walkscope.readers.read import read_network
from walkscope.walk.spectrum import compute_spectrum


def communities(adjacency, k=None, pairs=64, **options):
    return diffusion_communities(adjacency, compute_spectrum(adjacency, pairs), k, **options)


def mean_cheeger(adjacency, found):
    return measures.cheeger_mixing(adjacency, found.labels).mean()


def test_cliques_are_found_and_numbered_by_size(matrix):
    graph = nx.disjoint_union_all([nx.path_graph(2), *map(nx.complete_graph, (5, 9, 7))])
    graph.add_edges_from([(2, 7), (8, 16)])
    found = communities(matrix(graph), 3)
    assert found.labels.tolist() == [-1] * 2 + [2] * 5 + [0] * 9 + [1] * 7
    assert not found.coordinates[:2].any()
    assert np.abs(found.coordinates).max() == 1


def test_a_grid_takes_the_lazy_walk_and_not_a_checkerboard(matrix):
    adjacency = matrix(nx.grid_2d_graph(30, 40))
    found = communities(adjacency, 4)
    assert (found.lazy, found.t, found.projected) == (True, 622, False)
    assert mean_cheeger(adjacency, found) == pytest.approx(0.036, abs=0.004)
    assert mean_cheeger(adjacency, communities(adjacency, 4, lazy=False)) == 1


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize(("pairs", "t", "projected"), [(200, 3, False), (3, 3, True), (2, 30, True)])
def test_points_keep_diffusion_distances(matrix, transition, lazy, pairs, t, projected):
    adjacency = matrix(nx.random_regular_graph(4, 120, seed=2), 1)
    walk = transition(adjacency)
    fields = np.linalg.matrix_power((np.eye(120) + walk) / 2 if lazy else walk, 2 * t if lazy else t)
    exact = pdist(fields / np.sqrt(adjacency.sum(axis=1)))
    space = diffusion_space(adjacency, compute_spectrum(adjacency, pairs), t, lazy=lazy)
    ratios = pdist(space.points) / exact
    assert space.projected == projected
    assert ratios.std() / ratios.mean() < (0.08 if projected else 1e-3)


def test_very_weakly_linked_nodes_join_their_neighbours(matrix):
    graph = nx.grid_2d_graph(25, 35)
    graph.add_edges_from(((row, column), (-1, row, column)) for row in (2, 22) for column in (2, 32))
    adjacency = matrix(graph).tolil()
    adjacency[875:] *= 1e-25
    adjacency[:, 875:] *= 1e-25
    adjacency = adjacency.tocsr()
    labels = communities(adjacency, 4).labels
    assert labels[875:].tolist() == labels[adjacency[875:].indices].tolist()
    assert measures.community_sizes(labels).min() > 150


def test_extreme_times_and_nodes_that_cannot_be_told_apart(matrix):
    barbell = matrix(nx.barbell_graph(6, 0))
    assert communities(barbell, 2, t=10**9).labels.tolist() == [0] * 6 + [1] * 6
    star = communities(matrix(nx.star_graph(12)), 4, lazy=False, t=5)
    assert star.labels.tolist() == [1] + [0] * 12


def test_cheeger_mixing_orders_planar_geometric_and_random():
    networks = [city.hcn(), random_graphs.geometric(), random_graphs.regular()]
    spectra = [compute_spectrum(network.adjacency, 32) for network in networks]
    planar, geometric, regular = (
        mean_cheeger(network.adjacency, diffusion_communities(network.adjacency, spectrum))
        for network, spectrum in zip(networks, spectra, strict=True)
    )
    assert planar < 0.03
    assert geometric == pytest.approx(0.40, abs=0.02)
    assert regular > 0.6


@pytest.mark.slow
def test_hvor_has_its_reference_values():
    adjacency = voronoi.hvor().adjacency
    spectrum = compute_spectrum(adjacency, 23)
    found = diffusion_communities(adjacency, spectrum)
    assert spectrum.relaxation_time == pytest.approx(2_805, rel=0.005)
    assert (found.k, found.lazy, found.projected) == (100, False, False)
    assert mean_cheeger(adjacency, found) == pytest.approx(0.072, abs=0.002)


def test_yeast_string_falls_into_one_community(shared):
    adjacency = read_network(shared / "yeast" / "string_v12_subset.txt").network.binary
    assert measures.community_sizes(communities(adjacency, 4, pairs=256).labels)[0] > 4_300


def test_seeds_and_other_k_repeat_single_runs(matrix, monkeypatch):
    adjacency = matrix(nx.random_geometric_graph(300, 0.12, seed=3))
    spectrum = compute_spectrum(adjacency)
    runs = labels_over_seeds(adjacency, spectrum, 14, seeds=[0, 4])
    ks, mixing = cheeger_against_k(adjacency, spectrum)
    monkeypatch.setenv("WALKSCOPE_THREADS", "1")
    np.testing.assert_array_equal(runs[1], diffusion_communities(adjacency, spectrum, 14, seed=4).labels)
    assert mixing[ks == 4] == mean_cheeger(adjacency, diffusion_communities(adjacency, spectrum))
    assert mixing[0] < mixing[-1]


@pytest.mark.parametrize(("pairs", "projected"), [(400, False), (4, True)])
def test_the_order_of_the_nodes_does_not_change_the_communities(matrix, pairs, projected):
    adjacency = matrix(nx.disjoint_union(nx.path_graph(2), nx.gnm_random_graph(200, 900, seed=0)))
    names, order = numbered_names(202), np.random.default_rng(0).permutation(202)
    found = communities(adjacency, 7, pairs, names=names)
    shuffled = communities(adjacency[order][:, order], 7, pairs, names=names[order])
    assert found.projected == projected
    np.testing.assert_array_equal(shuffled.labels, found.labels[order])
    np.testing.assert_allclose(np.abs(shuffled.coordinates), np.abs(found.coordinates[order]), atol=1e-3)


def test_default_k():
    assert [default_k(size) for size in (5, 34, 2_050, 10_000, 200_000)] == [2, 4, 4, 20, 100]


def test_refusals(matrix, monkeypatch):
    ring = matrix(nx.cycle_graph(9))
    for k in (1, 10, 2.5):
        with pytest.raises(InputError, match="from 2 to 9"):
            communities(ring, k)
    for t in (0, -2, 1.5):
        with pytest.raises(InputError, match="The time t"):
            communities(ring, t=t)
    with pytest.raises(InputError, match="at least 3"):
        communities(matrix(nx.path_graph(2)))
    with pytest.raises(InputError, match="each of the 9 nodes"):
        measures.cheeger_mixing(ring, np.zeros(4, int))
    with pytest.raises(InputError, match="No node"):
        measures.mean_degrees(ring, np.full(9, -1))
    monkeypatch.setenv("WALKSCOPE_MAX_COMMUNITIES", "3")
    with pytest.raises(LimitError, match="at most 3"):
        communities(ring, 4)


def test_bounded_lloyd_iteration_matches_the_plain_one():
    points = np.random.default_rng(0).standard_normal((1_500, 5)).astype(np.float32)
    centres = points[:12]
    for _ in range(200):
        labels = cdist(points, centres).argmin(axis=1)
        centres = np.array([points[labels == label].mean(axis=0) for label in range(12)])
    np.testing.assert_array_equal(lloyd(points, points[:12]), labels)


def test_sampling_does_not_lose_a_tiny_distant_cluster():
    points = np.random.default_rng(0).standard_normal((100_000, 2)).astype(np.float32)
    points[:2] += 2_000
    labels = k_means(points, (2, 0))
    assert np.flatnonzero(labels == labels[0]).tolist() == [0, 1]


def test_cheeger_mixing_and_degrees_match_networkx(matrix):
    graph = nx.les_miserables_graph()
    adjacency = nx.to_scipy_sparse_array(graph, dtype=float)
    labels = np.random.default_rng(0).choice([-1, 0, 1, 3], len(graph), p=[0.1, 0.6, 0.2, 0.1])
    groups = [[name for name, label in zip(graph, labels, strict=True) if label == number] for number in range(4)]
    mixing = [nx.conductance(graph, group, weight="weight") if group else np.nan for group in groups]
    degrees = [np.mean([graph.degree[name] for name in group]) if group else np.nan for group in groups]
    np.testing.assert_allclose(measures.cheeger_mixing(adjacency, labels), mixing)
    np.testing.assert_allclose(measures.mean_degrees(adjacency, labels), degrees)


def test_degree_draws_have_the_spread_of_sampling_without_replacement(matrix):
    adjacency = matrix(nx.barabasi_albert_graph(400, 2, seed=0))
    degrees, labels = np.diff(adjacency.indptr), np.arange(400) // 100
    rng = np.random.default_rng(0)
    shuffled = np.array([rng.permutation(degrees)[:100].mean() for _ in range(3_000)])
    draws = measures.degree_draws(adjacency, labels, draws=3_000)
    assert draws.size == 100
    assert (draws.means.mean(), draws.means.std()) == pytest.approx((shuffled.mean(), shuffled.std()), rel=0.05)
    assert draws.z_scores[0] == pytest.approx((degrees[:100].mean() - shuffled.mean()) / shuffled.std(), rel=0.05)
    assert not measures.degree_draws(matrix(nx.cycle_graph(400)), labels).z_scores.any()


def test_stability_by_hand():
    labels = np.array([0, 0, 0, 1, 1, 1, -1])
    found = measures.stability(labels, np.array([[1, 1, 1, 0, 0, 0, -1], [0, 0, 1, 1, 1, 1, -1]]))
    np.testing.assert_allclose(found.rand_indices, [1, 12 / 37])
    np.testing.assert_allclose(found.communities, [(1 + 2 / 3) / 2, (1 + 3 / 4) / 2])
    np.testing.assert_allclose(found.nodes, [1, 1, 0.5, 1, 1, 1, np.nan])


def test_stability_of_very_many_communities():
    labels = np.arange(60_000) // 2
    assert measures.stability(labels, labels[None, ::-1]).communities.tolist() == [1] * 30_000


@pytest.mark.parametrize("graph", [nx.grid_2d_graph(9, 70), nx.barabasi_albert_graph(200, 2, seed=1)])
def test_entry_and_exit_match_matrix_powers(matrix, transition, graph):
    size = len(graph)
    adjacency = matrix(nx.disjoint_union(graph, nx.path_graph(3)), 2)
    labels = np.r_[np.arange(size) * 21 // size - 1, 0, 20, 20]
    spectrum = compute_spectrum(adjacency, 30)
    times = [0, 1, 2, 9, 64, 65, 400, 3_001, 10**6]
    entering, leaving = compute_crossing(adjacency, spectrum, labels).at(times)
    members = labels[:size, None] == np.arange(20)
    pairs = members.sum(axis=0) * (~members).sum(axis=0)
    for row, t in enumerate(times):
        power = np.linalg.matrix_power(transition(adjacency)[:size, :size], t)
        np.testing.assert_allclose(entering[row, :20], (power @ members * ~members).sum(axis=0) / pairs, rtol=1e-4)
        np.testing.assert_allclose(leaving[row, :20], (power @ ~members * members).sum(axis=0) / pairs, rtol=1e-4)
    assert np.isnan(entering[:, 20]).all()


@pytest.mark.parametrize(("seed", "loops"), [(0, 0), (1, 6), (2, 25)])
def test_entry_and_exit_on_a_thin_network_match_matrix_powers(matrix, transition, monkeypatch, seed, loops):
    monkeypatch.setattr("walkscope.communities.crossing.PLANNING_WORK", 0)
    monkeypatch.setattr("walkscope.communities.crossing.PANEL_WORK", 1e4)
    rng = np.random.default_rng(seed)
    graph = nx.Graph((node, node - 1 if rng.random() < 0.95 else rng.integers(node)) for node in range(1, 300))
    graph.add_edges_from(rng.choice(300, (loops, 2), replace=False))
    adjacency, labels = matrix(graph, 2), (np.arange(300) + 20 * rng.integers(2, size=300)) // 40 - 1
    crossing = compute_crossing(adjacency, compute_spectrum(adjacency, 6), labels)
    times = [1, 64, 65, 66, 301, 1_000, int(crossing.scales[1]), int(crossing.scales[1]) + 1]
    assert crossing.poles is not None
    members = labels[:, None] == np.arange(7)
    pairs = members.sum(axis=0) * (~members).sum(axis=0)
    for t, entering, leaving in zip(times, *crossing.at(times), strict=True):
        power = np.linalg.matrix_power(transition(adjacency), t)
        np.testing.assert_allclose(entering, (power @ members * ~members).sum(axis=0) / pairs, rtol=1e-4)
        np.testing.assert_allclose(leaving, (power @ ~members * members).sum(axis=0) / pairs, rtol=1e-4)


def test_the_papers_identities(matrix):
    labels = np.arange(90) ** 2 // 2_000
    regular = matrix(nx.random_regular_graph(3, 90, seed=1))
    crossing = compute_crossing(regular, compute_spectrum(regular, 10), labels)
    np.testing.assert_allclose(*crossing.at(crossing.times()), rtol=1e-4)

    uneven = matrix(nx.barabasi_albert_graph(90, 2, seed=1))
    degrees = uneven.sum(axis=1)
    (entering,), (leaving,) = compute_crossing(uneven, compute_spectrum(uneven, 10), labels).at([10**9])
    np.testing.assert_allclose(entering, [degrees[labels == c].mean() / degrees.sum() for c in range(4)], rtol=1e-5)
    np.testing.assert_allclose(leaving, [degrees[labels != c].mean() / degrees.sum() for c in range(4)], rtol=1e-5)


def test_the_polar_city_is_far_more_heterogeneous():
    found = []
    for network in (city.hcn(), city.pcn()):
        spectrum = compute_spectrum(network.adjacency, 32)
        labels = diffusion_communities(network.adjacency, spectrum).labels
        crossing = compute_crossing(network.adjacency, spectrum, labels)
        found.append(crossing.heterogeneity())
    assert found[1].sd_in > 10 * found[0].sd_in
    assert found[1].scaled_out == pytest.approx(2_050 * crossing.at([found[1].t_out])[1].std())
