import networkx as nx
import numpy as np
import pytest
from scipy.linalg import expm

from tests.walk.vessels import awkward, generator, tubes
from walkscope.errors import InputError
from walkscope.generators.voronoi import conduit
from walkscope.readers.read import read_network
from walkscope.walk import decay
from walkscope.walk.course import course
from walkscope.walk.medium import medium_of, slowest_modes
from walkscope.walk.timed import TimedWalk
from walkscope.walk.vessels import NoLengthsError

MOTIONS = ["crawl", "diffusion"]


def timed(network, motion, rate=1.0, outlets=None):
    return TimedWalk(medium_of(network, motion), outlets).at_rate(rate)


@pytest.mark.parametrize("motion", MOTIONS)
@pytest.mark.parametrize("seed", range(4))
def test_the_field_is_the_matrix_exponential(motion, seed):
    network, outlets = awkward(seed), [3, 17] if seed % 2 else None
    walk, rates = timed(network, motion, 2.5, outlets), generator(network, motion, 2.5)[0]
    free = np.setdiff1d(np.arange(45), outlets or [])
    times = np.r_[0, np.geomspace(1e-9, 1e5, 29)]
    powers = [expm(t * rates[np.ix_(free, free)]) for t in times]
    for start, initial in [
        (0, np.eye(45)[0]),
        (None, np.ones(45) / 45),
        ({5: 3, 41: 1}, (3 * np.eye(45)[5] + np.eye(45)[41]) / 4),
    ]:
        for t, power, field in zip(times, powers, walk.frames(start, times), strict=True):
            exact = np.zeros(45)
            exact[free] = initial[free] @ power
            assert np.abs(field - exact).sum() < 1e-6, t
            assert field.min() >= 0
            if start == 0:
                assert np.abs(walk.field(start, t) - exact).sum() < 1e-6, t
    np.testing.assert_allclose(walk.field(41, 1e300), walk.limits(41)[0], atol=1e-8)


@pytest.mark.parametrize("motion", MOTIONS)
def test_a_large_network_s_stored_single_factors_keep_the_error_bound(motion, monkeypatch):
    monkeypatch.setattr(decay, "LARGE_EDGES", 0)
    medium = medium_of(conduit(500), motion)
    prepared = TimedWalk(medium).prepare()
    assert prepared.factors[0].entries.dtype == np.float32
    walk, roots, links = TimedWalk(medium, prepared=prepared), np.sqrt(medium.capacities), medium.conductances.toarray()
    rates, vectors = np.linalg.eigh((np.diag(links.sum(axis=1)) - links) / np.outer(roots, roots))
    assert walk.relaxation_time() == pytest.approx(1 / rates[1])
    np.testing.assert_allclose(slowest_modes(medium, 20).rates, rates[1:21])
    times = walk.frame_times(7)
    for t, field in zip(times, walk.frames(7, times), strict=True):
        assert np.abs(field - roots * (vectors @ (np.exp(-t * rates) * vectors[7] / roots[7]))).sum() < 3e-5
    assert np.abs(field - walk.limits(7)[0]).sum() < 0.05
    np.testing.assert_allclose(walk.field(7, 1e30), walk.limits(7)[0])


def test_a_network_too_tangled_to_factorise_gives_the_same(monkeypatch):
    network = awkward(0)
    expected = timed(network, "crawl").field(0, 7.0)
    monkeypatch.setattr("walkscope.walk.solver.order_elimination", lambda *_: None)
    np.testing.assert_allclose(timed(network, "crawl").field(0, 7.0), expected, atol=1e-8)


def test_the_time_to_cross_a_chain():
    chain = list(nx.path_graph(6).edges)
    assert timed(tubes(chain, 4), "crawl", 2, [5]).mean_times[0] == pytest.approx(5 * 20 / 2)
    assert timed(tubes(chain, [1, 9, 0.001, 3, 6.999], 2), "diffusion", 4, [5]).mean_times[0] == pytest.approx(
        20**2 / 8
    )


def test_crawl_s_arrival_times_are_those_of_simulated_cells():
    network, random, cells = awkward(1, 12), np.random.default_rng(0), 20_000
    segments = network.segments
    choices = np.cumsum([(segments.ends == node).any(axis=1) * segments.weights for node in range(12)], axis=1)
    nodes, times = np.zeros(cells, dtype=int), np.zeros(cells)
    while len(moving := np.flatnonzero(nodes != 11)):
        shares = choices[nodes[moving]]
        taken = (shares < random.random((len(moving), 1)) * shares[:, -1:]).sum(axis=1)
        times[moving] += segments.lengths[taken] / 13
        nodes[moving] = segments.ends[taken].sum(axis=1) - nodes[moving]
    mean_times = timed(network, "crawl", 13, [11]).mean_times
    assert mean_times[0] == pytest.approx(times.mean(), abs=3 * times.std() / cells**0.5)
    assert np.isinf(mean_times[12:]).all()


@pytest.mark.parametrize("start", [4, {4: 1, 9: 2, 41: 1}])
def test_the_mean_squared_displacement(start):
    network, times = awkward(2), np.array([0, 0.1, 3, 500])
    initial, positions = timed(network, "crawl").field(start, 0), network.positions
    squares = ((positions[:, None] - positions) ** 2).sum(axis=2)
    exact = [initial @ (expm(t * generator(network, "crawl")[0]) * squares).sum(axis=1) for t in times]
    found = [moment.displacement for moment in course(timed(network, "crawl"), start, times, positions)]
    np.testing.assert_allclose(found, exact, atol=1e-6)


def test_the_vessels_reference_values(shared):
    network = read_network(shared / "spatial/vesselvio_edges.csv").network
    assert timed(network, "crawl").relaxation_time() == pytest.approx(129_673.0, abs=0.1)
    assert timed(network, "diffusion").relaxation_time() == pytest.approx(1_012_621.5, abs=0.1)
    equal_radii = tubes(network.segments.ends, network.segments.lengths)
    assert timed(equal_radii, "diffusion").relaxation_time() == pytest.approx(2_070_997.7, abs=0.1)


def test_lengths_come_from_the_coordinates_unless_the_file_has_them():
    positions = np.array([[0, 0, 0], [3, 4, 0.0]])
    assert timed(tubes([(0, 1)], positions=positions), "crawl", outlets=[1]).mean_times[0] == pytest.approx(5)
    assert timed(tubes([(0, 1)], 7, positions=positions), "crawl", outlets=[1]).mean_times[0] == pytest.approx(7)


def test_faults_are_named():
    with pytest.raises(NoLengthsError, match="neither lengths nor coordinates"):
        medium_of(tubes([(0, 1)]), "crawl")
    with pytest.raises(InputError, match="from 0 to 1 has a length of 0: both ends have the same coordinates"):
        medium_of(tubes([(0, 1)], positions=np.zeros((2, 3))), "crawl")
    with pytest.raises(InputError, match="from 1 to 2 has no radius"):
        medium_of(tubes([(0, 1), (1, 2)], 1, [1, np.nan]), "diffusion")
    with pytest.raises(InputError, match="another piece"):
        timed(awkward(0), "crawl", outlets=[41]).frame_times(0)
    for t in (-1, np.nan, "soon"):
        with pytest.raises(InputError, match="The time t"):
            timed(awkward(0), "crawl").field(0, t)
    for weights in ({0: -1}, {0: 0}, {0: "much"}):
        with pytest.raises(InputError, match="weights"):
            timed(awkward(0), "crawl").field(weights, 1)
