from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from numpy.polynomial.chebyshev import chebval

from walkscope.errors import InputError, LimitError
from walkscope.generators import voronoi
from walkscope.walk.drainage import Drainage
from walkscope.walk.field import Walk, log_times
from walkscope.walk.series import power_coefficients
from walkscope.walk.spectrum import compute_spectrum
from walkscope.walk.truncation import truncation_error

TIMES = [0, 1, 2, 3, 10, 63, 64, 65, 333, 1_024, 5_001, 10**5, 10**7 + 1, 10**9, 10**9 + 1]


def random_pieces(seed):
    """Some of: a tree, a mesh, an odd ring, a network with hubs, a lone edge and a lone node; in shuffled order."""
    rng = np.random.default_rng(seed)
    size = int(rng.integers(10, 50))
    pieces = [
        nx.random_labeled_tree(size, seed=seed),
        nx.grid_2d_graph(4, size // 3),
        nx.cycle_graph(2 * size + 1),
        nx.barabasi_albert_graph(size, 2, seed=seed),
        nx.path_graph(2),
        nx.empty_graph(1),
    ]
    union = nx.disjoint_union_all([pieces[seed % 4], *(piece for piece in pieces if rng.random() < 0.4)])
    shuffled = nx.empty_graph(rng.permutation(len(union)).tolist())
    shuffled.add_edges_from(union.edges)
    return shuffled


def uniform(nodes, size):
    return np.isin(np.arange(size), nodes) / len(nodes)


@pytest.mark.parametrize("seed", range(16))
def test_fields_match_matrix_powers(matrix, transition, seed):
    adjacency = matrix(random_pieces(seed), orders=[0, 2, 7][seed % 3], seed=seed)
    size = adjacency.shape[0]
    powers = [np.linalg.matrix_power(transition(adjacency), t) for t in TIMES]
    for spectrum in (None, compute_spectrum(adjacency, 6), compute_spectrum(adjacency)):
        walk = Walk(adjacency, spectrum)
        for start, nodes in [(seed % size, [seed % size]), ([0, 3, 7, 3], [0, 3, 7]), (None, range(size))]:
            for frame, power in zip(walk.frames(start, TIMES), powers, strict=True):
                assert np.abs(frame - uniform(nodes, size) @ power).sum() < 1e-4
                assert frame.min() >= 0
        assert np.abs(walk.field(1, 10**9) - powers[-2][1]).sum() < 1e-4


def test_a_mesh_with_few_stored_pairs_matches_stepping():
    adjacency = voronoi.conduit(5_000).adjacency
    walk = Walk(adjacency, compute_spectrum(adjacency, 40))
    times = walk.frame_times(17)
    frames = dict(zip(times, walk.frames(17, times), strict=True))
    field, degrees = uniform([17], walk.n_nodes), adjacency.sum(axis=1)
    for t in range(times[-1] + 1):
        assert t not in frames or np.abs(frames[t] - field).sum() < 1e-4
        field = adjacency @ (field / degrees)
    assert len(times) == 60
    assert np.abs(field - degrees / degrees.sum()).sum() < 0.02


def test_a_long_chain_at_late_times_matches_its_cosine_series(matrix):
    size, t = 20_000, 10**8
    adjacency = matrix(nx.path_graph(size))
    angles = np.pi * np.arange(1, 10)[:, None] / (size - 1)
    even_nodes = np.arange(size) % 2 == 0
    waves = 1 + 2 * (np.cos(angles) ** t * np.cos(angles * np.arange(size))).sum(axis=0)
    exact = even_nodes * waves * adjacency.sum(axis=1) / (size - 1)
    walk = Walk(adjacency, compute_spectrum(adjacency, 64))
    assert np.abs(walk.field(0, t) - exact).sum() < 1e-4


def test_a_wrong_spectrum_is_not_trusted(matrix, transition):
    adjacency = matrix(nx.cycle_graph(61))
    spectrum = compute_spectrum(adjacency, 9)
    incomplete = replace(spectrum, values=spectrum.values[:2], vectors=spectrum.vectors[:, :2], omitted=0.1)
    exact = np.linalg.matrix_power(transition(adjacency), 200)[0]
    assert np.abs(Walk(adjacency, incomplete).field(0, 200) - exact).sum() < 1e-4


def test_karate(matrix):
    assert Walk(matrix(nx.karate_club_graph())).field(0, 5)[33] == pytest.approx(0.0503373, abs=1e-7)


def test_long_run_fields_by_hand(matrix):
    graph = nx.disjoint_union_all([nx.path_graph(3), nx.cycle_graph(3), nx.empty_graph(1)])
    even, odd = Walk(matrix(graph)).limits([0, 3, 6]) * 3
    np.testing.assert_allclose(even, [1 / 2, 0, 1 / 2, 1 / 3, 1 / 3, 1 / 3, 1])
    np.testing.assert_allclose(odd, [0, 1, 0, 1 / 3, 1 / 3, 1 / 3, 1])


def test_many_close_times_do_not_gather_error(matrix):
    size, times = 301, np.arange(0, 6_000, 3)
    returns = [frame[0] for frame in Walk(matrix(nx.cycle_graph(size))).frames(0, times)]
    exact = (np.cos(2 * np.pi * np.arange(size) / size) ** times[:, None]).mean(axis=1)
    np.testing.assert_allclose(returns, exact, atol=1e-8)


def test_frame_times_are_even_only_where_the_field_alternates(matrix):
    graph = nx.disjoint_union_all([nx.karate_club_graph(), nx.path_graph(30), nx.cycle_graph(21), nx.empty_graph(1)])
    adjacency = matrix(graph)
    walk = Walk(adjacency, compute_spectrum(adjacency))
    assert walk.frame_times(0)[:3].tolist() == [0, 1, 2]
    assert walk.frame_times(85).tolist() == [0, 1]
    for start in (34, 64):
        times = walk.frame_times(start)
        assert not (times % 2).any()
        assert np.abs(walk.field(start, times[-1]) - walk.limits(start)[0]).sum() < 0.05


def test_log_times():
    assert log_times(5, 60).tolist() == [0, 1, 2, 3, 4, 5]
    assert log_times(1_000, 5).tolist() == [0, 1, 10, 100, 1_000]
    assert log_times(1_999, 5, even=True).tolist() == [0, 2, 20, 200, 2_000]


@pytest.mark.parametrize("t", [0, 1, 2, 7, 100, 1_001, 10**6])
def test_series_stays_within_its_error(t):
    x = np.cos(np.r_[np.linspace(0, np.pi, 200), np.geomspace(1e-4, 0.1, 50)])
    assert np.abs(chebval(x, power_coefficients(t, 1e-6)) - x**t).max() < 1e-6


def test_threads_share_one_walk(matrix):
    adjacency = matrix(nx.grid_2d_graph(20, 20), 1)
    shared_walk = Walk(adjacency)
    with ThreadPoolExecutor(4) as pool:
        fields = list(pool.map(lambda start: shared_walk.field(start, 300), range(12)))
    np.testing.assert_array_equal(fields, [Walk(adjacency).field(start, 300) for start in range(12)])


def test_refusals(matrix):
    walk = Walk(matrix(nx.path_graph(4)))
    for t in (-1, 2.5, float("nan"), "soon", None):
        with pytest.raises(InputError, match="whole number"):
            walk.field(0, t)
    with pytest.raises(LimitError, match="at most"):
        walk.field(0, 10**13)
    with pytest.raises(InputError, match="rising"):
        walk.frames(0, [3, 1])
    for start in ([], 4, -1, 0.5):
        with pytest.raises(InputError, match="start node"):
            walk.frames(start, [1])


@pytest.mark.parametrize("seed", range(8))
def test_drainage_matches_dense_powers_and_a_dense_solve(matrix, transition, seed):
    graph = random_pieces(seed)
    adjacency = matrix(graph, orders=3 * (seed % 2), seed=seed)
    size = adjacency.shape[0]
    outlets, inlets = [1, 5], [0, 2, 5, 8]
    drainage = Drainage(adjacency, outlets)
    stays = ~np.isin(np.arange(size), outlets)
    surviving = transition(adjacency) * stays
    for t, frame in zip(TIMES, drainage.frames(inlets, TIMES), strict=True):
        assert np.abs(frame - (uniform(inlets, size) * stays) @ np.linalg.matrix_power(surviving, t)).sum() < 1e-4

    names = list(graph)
    reaches = np.array([any(nx.has_path(graph, name, names[outlet]) for outlet in outlets) for name in names])
    inside = np.flatnonzero(reaches & stays)
    expected = np.where(reaches, 0.0, np.inf)
    expected[inside] = np.linalg.solve(np.eye(len(inside)) - surviving[np.ix_(inside, inside)], np.ones(len(inside)))
    np.testing.assert_allclose(drainage.mean_times, expected, rtol=1e-7)


def test_mean_times_on_a_network_too_tangled_to_factorise(matrix):
    """Kac: the mean time to return to a node, one step more than its neighbours' mean, is 1 / π."""
    adjacency = matrix(nx.random_regular_graph(4, 12_000, seed=1))
    times = Drainage(adjacency, 0).mean_times
    assert 1 + times[adjacency[[0]].indices].mean() == pytest.approx(12_000, rel=1e-6)


def test_a_draining_animation_sees_nearly_all_arrive(matrix):
    drainage = Drainage(matrix(nx.path_graph(11)), 10)
    np.testing.assert_allclose(drainage.mean_times, 100 - np.arange(11) ** 2)
    assert 0 < drainage.field(0, drainage.frame_times(0)[-1]).sum() < 0.01


def test_drainage_refusals(matrix):
    adjacency = matrix(nx.disjoint_union(nx.path_graph(3), nx.path_graph(2)))
    with pytest.raises(InputError, match="at least one outlet"):
        Drainage(adjacency, [])
    with pytest.raises(InputError, match="Every node"):
        Drainage(adjacency, range(5))
    with pytest.raises(InputError, match="These inlets reach no outlet"):
        Drainage(adjacency, 4).frame_times(0)


@pytest.mark.parametrize("graph", [nx.barabasi_albert_graph(150, 2, seed=1), nx.grid_2d_graph(10, 14)])
def test_truncation_error_matches_dense_norms(matrix, transition, graph):
    adjacency = matrix(graph, 1)
    spectrum = compute_spectrum(adjacency, 20)
    roots = np.sqrt(adjacency.sum(axis=1))[:, None]
    times, errors = truncation_error(adjacency, spectrum)
    for t, error in zip(times, errors, strict=True):
        power = np.linalg.matrix_power(transition(adjacency), t)
        truncated = (spectrum.vectors / roots * spectrum.values**t) @ (spectrum.vectors * roots).T
        assert error == pytest.approx(np.linalg.norm(power - truncated, 2) / np.linalg.norm(power, 2), rel=0.03)
    assert errors[-1] < 2e-4
    assert not truncation_error(adjacency, compute_spectrum(adjacency))[1].any()


def test_eigenpairs_that_fail_their_first_check_are_soon_tried_again(monkeypatch):
    adjacency = nx.to_scipy_sparse_array(nx.grid_2d_graph(40, 40), dtype=float)
    walk = Walk(adjacency, compute_spectrum(adjacency, 60))
    part, stepped = walk._parts[0], []
    enough, advance = part._handover, part._advance
    monkeypatch.setattr(part, "_handover", enough // 2)
    monkeypatch.setattr(part, "_advance", lambda field, steps: stepped.append(steps[-1]) or advance(field, steps))
    np.testing.assert_allclose(walk.field(0, 5_000), Walk(adjacency).field(0, 5_000), atol=1e-6)
    assert enough // 2 < sum(stepped) <= enough
