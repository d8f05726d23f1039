from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from calibration.graphs import network_of
from calibration.specimens import SHAPES, specimen
from tests.harness import add_dataset
from walkscope.analysis import Engine
from walkscope.compare.analyses import Heterogeneous
from walkscope.compare.heterogeneity import judge_heterogeneity, regional_variation
from walkscope.compare.junctions import Junctions
from walkscope.generators.building import numbered_network
from walkscope.generators.city import city, hcn, pcn
from walkscope.generators.outline import Outline, own_axes
from walkscope.generators.voronoi import conduit, hvor, pvor
from walkscope.monte_carlo import draw_until_clear, p_value
from walkscope.store.access import WHOLE_STORE


def mesh(shape="ball", nodes=1_000, kind="Voronoi"):
    return specimen(kind, shape, nodes, np.random.default_rng(0))


def cut_where(network, region):
    lost = region[network.edges].all(axis=1) & (np.random.default_rng(1).random(network.n_edges) < 0.35)
    return numbered_network(network.n_nodes, network.edges[~lost], network.positions)


def test_p_counts_the_draws_that_reach_the_observed_value():
    assert p_value(2, np.array([1, 2, 3, 0])) == 3 / 5
    assert len(draw_until_clear(lambda seed: 0, 1)) == 39
    assert len(draw_until_clear(lambda seed: 2, 1)) == 4


def test_an_even_mesh_keeps_the_hole_of_a_ring():
    points = np.random.default_rng(0).uniform(-1, 1, (8_000, 3))
    even = Outline.of(points[SHAPES["ring"](points)]).even_mesh(1_500, 3)
    placed = even.positions - even.positions.mean(axis=0)
    radii = np.hypot(*placed[:, :2].T)
    assert even.n_nodes == pytest.approx(1_500, rel=0.12)
    assert 2 * even.n_edges / even.n_nodes == pytest.approx(3, abs=0.01)
    assert radii.min() / radii.max() == pytest.approx(0.4, abs=0.08)


def test_a_tilted_plane_is_flat():
    flat = mesh(kind="flat Voronoi").positions
    axes = own_axes(Rotation.from_rotvec([1, 2, 3]).apply(flat))
    assert axes.shape[1] == 2
    np.testing.assert_allclose(KDTree(axes).query(axes, 2)[0], KDTree(flat).query(flat, 2)[0], atol=1e-9)


@pytest.mark.slow
def test_the_map_shows_the_region_that_lost_edges():
    even = mesh("cross", 1_500)
    arm = even.positions[:, 0] > 0.35
    cut = cut_where(even, arm)
    found = judge_heterogeneity(cut)
    marked = found.labels == 0
    assert (found.verdict.answer, found.verdict.p) == (True, 1 / 40)
    assert (marked & arm).sum() / (marked | arm).sum() > 0.7
    assert found.regions[0].ratio == pytest.approx(cut.degrees[marked].mean() / cut.degrees[~marked].mean(), abs=0.08)
    assert found.table(cut.positions).loc[0, ["nodes", "measure"]].tolist() == [marked.sum(), "mean degree"]
    assert regional_variation(cut) > 2 * regional_variation(even)
    assert judge_heterogeneity(even).regions == []


@pytest.mark.slow
def test_a_region_of_weak_edges_is_found():
    even = mesh(nodes=800)
    weights = np.random.default_rng(0).lognormal(0, 0.3, even.n_edges)
    assert judge_heterogeneity(replace(even, weights=weights)).verdict.answer is False
    weights[even.positions[even.edges[:, 0], 0] > 0.3] /= 3
    assert judge_heterogeneity(replace(even, weights=weights)).regions[0].measure == "edge weight"


def test_the_points_of_a_tracing_are_passed_over():
    plain = mesh(kind="nearest")
    n, m = plain.n_nodes, plain.n_edges
    (one, other), first, second = plain.edges.T, n + np.arange(m), n + m + np.arange(m)
    edges = np.vstack([np.column_stack(pair) for pair in ((one, first), (first, second), (second, other))])
    between = [share * plain.positions[one] + (1 - share) * plain.positions[other] for share in (0.7, 0.3)]
    traced = numbered_network(n + 2 * m, edges, np.vstack([plain.positions, *between]))
    np.testing.assert_allclose(np.sort(Junctions.of(traced).lengths), np.sort(Junctions.of(plain).lengths))


@pytest.mark.parametrize(
    ("network", "reason"),
    [
        (network_of(nx.grid_2d_graph(30, 30)), "no coordinates"),
        (mesh(nodes=200), "too small"),
        (replace(network_of(nx.cycle_graph(600)), positions=np.arange(1_800.0).reshape(-1, 3)), "too few junctions"),
        (replace(mesh(), positions=np.random.default_rng(0).permutation(mesh().positions)), "no mesh"),
        (replace(mesh(), positions=0 * mesh().positions), "no mesh"),
    ],
)
def test_what_cannot_be_judged_says_why(network, reason):
    verdict = Engine(WHOLE_STORE).result(Heterogeneous().on(add_dataset(network))).verdicts()[0]
    assert (verdict.answer, verdict.p) == (None, None)
    assert reason in verdict.sentence


@pytest.mark.slow
def test_the_papers_models_are_told_apart():
    even = [hcn(), city(2_050, alpha=1, beta=3, width=2), hvor(3_000), conduit(3_000)]
    answers = [judge_heterogeneity(each).verdict.answer for each in (*even, pcn(), pvor(3_000))]
    assert answers == [False] * 4 + [True] * 2


@pytest.mark.slow
def test_the_papers_measure_of_a_cross_is_that_of_even_meshes_in_its_outline():
    result = Engine(WHOLE_STORE).result(Heterogeneous().on(add_dataset(mesh("cross", 2_000))))
    paper = result.value.paper
    assert paper.own.runs.entry.mean() == pytest.approx(paper.nulls["even"].runs.entry.mean(), rel=0.35)
    (verdict,) = result.verdicts()
    assert verdict.answer is False
    assert f"is {paper.own.runs.entry.mean():.2g}, against" in verdict.sentence
    assert result.table().empty
