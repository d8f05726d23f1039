"""Eigenpairs and fields by factors, on networks of long chains."""

from unittest.mock import Mock

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import block_diag

from walkscope.communities import diffusion_space
from walkscope.walk import field, rational, subspace, truncation
from walkscope.walk.drainage import Drainage
from walkscope.walk.field import Walk
from walkscope.walk.operator import walk_operator
from walkscope.walk.spectrum import DENSE_NODES, compute_spectrum
from walkscope.walk.thin import Forecast

TIMES = [0, 1, 700, 701, 701, 5_000, 65_537, 10**6, 10**7 + 1, 10**9, 10**9 + 1]


def tracing(size, loops, seed):
    """A tree of chains, with some edges between random points."""
    rng = np.random.default_rng(seed)
    graph = nx.empty_graph(rng.permutation(size).tolist())
    graph.add_edges_from(
        (int(rng.integers(node)) if rng.random() < 0.05 else node - 1, node) for node in range(1, size)
    )
    graph.add_edges_from(rng.choice(size, 2, replace=False).tolist() for _ in range(loops))
    return graph


def operator_of(adjacency):
    return walk_operator(adjacency, np.arange(adjacency.shape[0]))


@pytest.fixture
def spy(monkeypatch):
    def on(module, name):
        monkeypatch.setattr(module, name, watched := Mock(wraps=getattr(module, name)))
        return watched

    return on


@pytest.mark.parametrize("seed", range(8))
def test_factors_multiply_back_and_count_eigenvalues(matrix, seed):
    pieces = [tracing(60, [0, 2, 15, 200][seed % 4], seed), nx.cycle_graph(5 + seed), nx.path_graph(2)]
    forecast = Forecast(operator_of(matrix(nx.disjoint_union_all(pieces), seed // 4 * 3, seed)))
    assert forecast.favours_factors(np.inf, solves=1, factorisations=1)
    dense = forecast.factoriser.operator.matrix.toarray()
    for level, sign in [(1.01, 1), (1.01, -1), (0.93, 1), (0.41, -1)]:
        factors = forecast.factoriser.factors(level, sign)
        upper = np.eye(len(dense)) + factors.upper.toarray()
        np.testing.assert_allclose(
            upper.T * factors.pivots @ upper, level * np.eye(len(dense)) - sign * dense, atol=1e-9
        )
        assert forecast.factoriser.count_beyond(level, sign) == (np.linalg.eigvalsh(sign * dense) > level).sum()


def test_a_tree_has_no_fill_and_a_tangle_is_left_to_products(matrix):
    tree, tangle = (
        Forecast(operator_of(matrix(graph))) for graph in (tracing(3_000, 0, 0), nx.random_regular_graph(4, 3_000, 0))
    )
    assert tree.favours_factors(1e7, solves=50, factorisations=2)
    assert tree.factoriser.fill.sum() == 2_999
    assert not tangle.favours_factors(1e7, solves=50, factorisations=2)


@pytest.mark.parametrize(
    ("graph", "orders", "k"),
    [
        (lambda: tracing(820, 0, 1), 0, 31),
        (lambda: tracing(820, 0, 2), 3, 40),
        (lambda: tracing(820, 6, 3), 0, 31),
        (lambda: tracing(820, 40, 4), 2, 40),
        (lambda: nx.cycle_graph(821), 0, 8),
        (lambda: nx.balanced_tree(3, 6), 0, 30),
        (lambda: nx.circulant_graph(821, [1, 2]), 0, 12),
    ],
    ids=["tree", "weighted tree", "loops", "weighted loops", "odd ring", "repeated eigenvalues", "one end only"],
)
def test_shift_invert_matches_lapack(matrix, monkeypatch, spy, graph, orders, k):
    monkeypatch.setattr(subspace, "INVERT_BELOW_GAP", 1)
    inverted, adjacency, fractions = spy(subspace, "_by_inverses"), matrix(graph(), orders), []
    assert adjacency.shape[0] > DENSE_NODES
    found = compute_spectrum(adjacency, k, progress=fractions.append)
    inverted.assert_called_once()

    strengths = adjacency.sum(axis=1)
    dense = adjacency.toarray() / np.sqrt(np.outer(strengths, strengths))
    exact, vectors = np.linalg.eigvalsh(dense), found.vectors.astype(float)
    gaps = np.sort(1 - np.abs(exact))
    np.testing.assert_allclose(1 - np.abs(np.r_[found.values, found.omitted]), gaps[: k + 1], rtol=1e-5, atol=1e-14)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(k), atol=1e-5)
    np.testing.assert_allclose(
        found.residuals, np.linalg.norm(dense @ vectors - vectors * found.values, axis=0), atol=3e-7
    )
    assert found.residuals.max() < 6e-6
    assert found.relaxation_time == pytest.approx(1 / (1 - exact[-2]), rel=1e-5)
    assert found.lambda_min == pytest.approx(exact[0], abs=1e-7)
    assert len(fractions) > 10
    assert fractions == sorted(fractions)


def test_long_chains_and_weakly_tied_parts_are_inverted_and_a_mesh_is_not(matrix, spy):
    inverted = spy(subspace, "_by_inverses")
    compute_spectrum(matrix(nx.grid_2d_graph(30, 30)), 8)
    inverted.assert_not_called()
    compute_spectrum(matrix(tracing(10_000, 3, 0)), 8)
    inverted.assert_called_once()
    compute_spectrum(matrix(nx.barabasi_albert_graph(4_000, 2, seed=2), 12), 8)
    assert inverted.call_count == 2


@pytest.mark.parametrize("seed", range(8))
def test_leaps_match_matrix_powers(matrix, transition, monkeypatch, spy, seed):
    monkeypatch.setattr(rational, "PLANNING_WORK", 0)
    leaps = spy(field, "rational_powers")
    pieces = [matrix(tracing(size, seed % 4, seed), seed // 4 * 4, seed) for size in (90, 50)]
    adjacency = block_diag([*pieces, [[0]]], format="csr")
    powers = [np.linalg.matrix_power(transition(adjacency), t) for t in TIMES]
    for walk in (Walk(adjacency), Walk(adjacency, compute_spectrum(adjacency, 3))):
        for start in ([seed], [0, 1, 2, 100, 140]):
            exact = [power[start].mean(axis=0) for power in powers]
            assert np.abs(np.array(list(walk.frames(start, TIMES))) - exact).sum(axis=1).max() < 1e-4
            assert np.abs(walk.field(start, TIMES[6]) - exact[6]).sum() < 1e-4
    assert leaps.called

    leaps.reset_mock()
    stays = np.arange(141) != 7
    surviving = np.linalg.matrix_power(transition(adjacency) * stays, 20_001)[0]
    assert np.abs(Drainage(adjacency, 7).field(0, 20_001) - surviving).sum() < 1e-4
    assert leaps.called


def test_a_long_chain_needs_no_eigenpairs_at_any_time(matrix, spy):
    size, leaps = 30_000, spy(field, "rational_powers")
    adjacency = matrix(nx.path_graph(size))
    angles = np.pi * np.arange(1, 80)[:, None] / (size - 1)
    walk, cosines = Walk(adjacency), np.cos(angles * np.arange(size))
    for t in (10**6, 10**8 + 1, 10**12):
        waves = 1 + 2 * (np.cos(angles) ** t * cosines).sum(axis=0)
        exact = (np.arange(size) % 2 == t % 2) * waves * adjacency.sum(axis=1) / (size - 1)
        assert np.abs(walk.field(0, t) - exact).sum() < 1e-6
    assert leaps.call_count <= 8


def test_truncation_error_is_the_same_by_factors(matrix, monkeypatch, spy):
    adjacency, leaps = matrix(tracing(300, 2, 1), 1), spy(rational, "rational_powers")
    spectrum, times = compute_spectrum(adjacency, 5), [3, 2_000, 9_001]
    by_products = truncation.truncation_error(adjacency, spectrum, times)[1]
    leaps.assert_not_called()
    monkeypatch.setattr(rational, "PLANNING_WORK", 0)
    np.testing.assert_allclose(truncation.truncation_error(adjacency, spectrum, times)[1], by_products, atol=1e-6)
    assert leaps.called
    assert by_products.min() > 1e-3


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize("loops", [0, 3])
def test_the_projected_diffusion_space_is_the_same_by_factors(matrix, monkeypatch, spy, loops, lazy):
    monkeypatch.setattr(diffusion_space, "PROJECTIONS", 10)
    adjacency, leaps = matrix(tracing(1_500, loops, 1), 1), spy(rational, "rational_powers")
    arguments = adjacency, compute_spectrum(adjacency, 2), 2_001
    by_products = diffusion_space.diffusion_space(*arguments, lazy=lazy)
    assert by_products.projected
    leaps.assert_not_called()
    monkeypatch.setattr(rational, "PLANNING_WORK", 0)
    by_factors = diffusion_space.diffusion_space(*arguments, lazy=lazy)
    assert leaps.called
    np.testing.assert_allclose(by_factors.points, by_products.points, atol=1e-6)
