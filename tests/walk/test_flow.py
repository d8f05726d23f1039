import networkx as nx
import numpy as np
import pytest
from scipy.linalg import expm
from scipy.stats import gamma

from tests.walk.vessels import awkward, tubes
from walkscope.errors import InputError
from walkscope.walk.flow import solve_flow
from walkscope.walk.tracer import Tracer
from walkscope.walk.vessels import NoRadiiError

PRESSURES, INFLOWS = {0: 60, 39: 15, 20: 30, 40: 5, 42: 1}, {7: 0.3, 30: -0.2}


def traced(network, pressures=PRESSURES, inflows=INFLOWS, **options):
    return Tracer(network.segments.ends, solve_flow(network, pressures, inflows, 3, **options))


@pytest.mark.parametrize("seed", range(5))
def test_flow_obeys_poiseuille_and_is_conserved(seed):
    network = awkward(seed)
    segments, tracer = network.segments, traced(network)
    flow, (sources, targets) = tracer.flow, segments.ends.T
    drops = flow.pressures[sources] - flow.pressures[targets]
    np.testing.assert_allclose(flow.flows, np.pi * segments.radii**4 / (24 * segments.lengths) * drops, atol=1e-8)
    leaving = np.bincount(sources, flow.flows, 45) - np.bincount(targets, flow.flows, 45)
    free = np.setdiff1d(np.arange(45), list(PRESSURES))
    np.testing.assert_allclose(leaving[free], [INFLOWS.get(node, 0) for node in free], atol=1e-8)
    assert flow.pressures[list(PRESSURES)] == pytest.approx(list(PRESSURES.values()))
    assert np.isnan(flow.pressures[44])
    assert flow.flows[-1] == 0

    transit = tracer.transit()
    assert transit.mean == pytest.approx(flow.perfused_volume / flow.total)
    assert transit.mean == pytest.approx(transit.samples.mean(), abs=4 * transit.sd / len(transit.samples) ** 0.5)


@pytest.mark.parametrize("seed", range(4))
def test_the_tracer_s_field_is_the_matrix_exponential(seed):
    network = awkward(seed)
    tracer = traced(network)
    flow, carried, held = tracer.flow, np.zeros((45, 45)), np.zeros(45)
    for ends, amount, volume in zip(network.segments.ends, flow.flows, flow.volumes, strict=True):
        source, target = ends if amount > 0 else ends[::-1]
        carried[source, target] += abs(amount)
        held[source] += volume * (amount != 0)
    through = carried.sum(axis=1) + np.maximum(-flow.inflows, 0)
    kept = np.flatnonzero((held > 0) | (through == 0))
    rates = ((carried - np.diag(through)) / np.where(held > 0, held, 1)[:, None])[np.ix_(kept, kept)]
    times = np.r_[0, np.geomspace(1e-6, 1e5, 23)]
    for start, initial in [(None, np.maximum(flow.inflows, 0) / flow.total), (range(45), np.ones(45) / 45)]:
        for t, field in zip(times, tracer.frames(start, times), strict=True):
            assert np.abs(field[kept] - initial[kept] @ expm(t * rates)).sum() < 1e-5
    moving = held[kept] > 0
    exact = np.linalg.solve(-rates[np.ix_(moving, moving)], np.ones(moving.sum()))
    np.testing.assert_allclose(tracer.mean_times[kept[moving]], exact)


def test_a_sharp_front_along_a_chain():
    tracer = traced(tubes(list(nx.path_graph(401).edges), 1, np.pi**-0.5), {400: 0}, {0: 1})
    for t in (5, 380, 420):
        assert tracer.field(None, t).sum() == pytest.approx(gamma.sf(t, 400), abs=1e-5)
    assert (tracer.transit().mean, tracer.transit().sd) == pytest.approx((400, 0), abs=1e-3)


def test_two_tubes_side_by_side():
    tracer = traced(tubes([(0, 1), (1, 0), (1, 2)], [1, 2, 1], np.pi**-0.5), {1: 0}, {0: 3})
    assert tracer.flow.flows == pytest.approx([2, -1, 0])
    assert tracer.flow.speeds == pytest.approx([2, 1, 0])
    transit = tracer.transit()  # 2/3 take 1/2, and 1/3 take 2
    assert (transit.mean, transit.sd) == pytest.approx((1, 0.5**0.5))
    assert (transit.samples < 1).mean() == pytest.approx(2 / 3, abs=0.01)
    assert tracer.mean_times_to([1]) == pytest.approx([1, 0, np.inf])


def test_narrower_vessels_carry_less_and_take_longer():
    network = awkward(0)
    narrow = tubes(network.segments.ends, network.segments.lengths, 0.7 * network.segments.radii, nodes=45)
    before, after = traced(network, inflows={}), traced(narrow, inflows={})
    np.testing.assert_allclose(after.flow.flows, 0.2401 * before.flow.flows, rtol=1e-6)
    assert after.transit().mean / before.transit().mean == pytest.approx(2.041, abs=1e-3)


def test_dead_ends_loops_on_a_stalk_and_balanced_bridges_carry_nothing():
    ends = [(0, 1), (0, 2), (1, 3), (2, 3), (1, 2), (3, 4), (4, 5), (5, 6), (6, 4)]
    network = tubes(ends, 0.3, [1, 1, 0.7, 0.7, 2, 0.1, 30, 20, 10])
    assert (traced(network, {0: 60.1, 3: 15}, {}).flow.flows != 0).tolist() == [True] * 4 + [False] * 5


def test_blocking_reroutes_or_stops_the_flow():
    network = tubes([(0, 1), (1, 2), (1, 2), (3, 1)], 1, 1)
    assert traced(network, {2: 0}, {0: 1, 3: 2}, blocked=[1]).flow.flows == pytest.approx([1, 0, 3, 2])
    cut_off = traced(network, {2: 0}, {0: 1, 3: 2}, blocked=[3]).flow
    assert (cut_off.flows.tolist(), cut_off.stranded.tolist()) == (pytest.approx([1, 0.5, 0.5, 0]), [3])
    with pytest.raises(InputError, match="blocked segments cut every path"):
        traced(network, {0: 1, 2: 0}, {}, blocked=[0]).transit()


@pytest.mark.parametrize(
    ("pressures", "inflows", "message"),
    [
        ({}, {}, "needs inlets and outlets"),
        ({}, {0: 1, 39: -1}, "pressure is undetermined"),
        ({0: 60, 39: 15}, {41: 1}, "undetermined.* holds 41"),
        ({0: 60, 41: 15}, {}, "no inlet reaches an outlet.* 0 and 41"),
        ({0: 60}, {}, "only 0 has"),
        ({0: 60.1, 9: 60.1}, {}, "pressures are equal"),
        ({0: 60, 9: 1}, {9: 1}, "9 has both"),
        ({0: np.nan, 9: 1}, {}, "pressure at 0 must be a number"),
    ],
)
def test_boundary_faults_are_named(pressures, inflows, message):
    with pytest.raises(InputError, match=message):
        solve_flow(awkward(0), pressures, inflows, 3)


def test_flow_needs_radii_and_a_viscosity():
    network = tubes([(0, 1)], 1)
    with pytest.raises(NoRadiiError):
        solve_flow(network, {0: 1, 1: 0}, {}, 3)
    with pytest.raises(InputError, match="viscosity"):
        solve_flow(network, {0: 1, 1: 0}, {}, 0, radius=2)
    assert solve_flow(network, {0: 1, 1: 0}, {}, 2, radius=2).flows == pytest.approx([np.pi])
