import networkx as nx
import numpy as np
import pytest

from tests.walk.vessels import awkward, tubes
from walkscope.errors import InputError, LimitError
from walkscope.generators.voronoi import conduit
from walkscope.walk import steered
from walkscope.walk.field import Walk
from walkscope.walk.spectrum import compute_spectrum
from walkscope.walk.steered import SteeredWalk, chain_along, turning_chain


@pytest.mark.parametrize("seed", range(4))
def test_a_walk_along_arrows_is_the_matrix_power(seed, transition, monkeypatch):
    if seed < 2:
        monkeypatch.setattr(steered, "DENSE_STATES", 0)
    arcs = awkward(seed, directed=True).arcs
    walk, steps, times = SteeredWalk(chain_along(arcs)), transition(arcs), [0, 1, 2, 7, 100, 20_001, 10**9]
    for t, field in zip(times, walk.frames(None, times), strict=True):
        assert np.abs(field - np.linalg.matrix_power(steps, t).mean(axis=0)).sum() < 3e-5
    np.testing.assert_allclose(walk.limits(None)[0], field, atol=1e-6)


def test_arrows_outlets_and_dead_ends():
    arcs = tubes([(0, 1), (1, 2), (3, 1), (3, 4)], directed=True).arcs
    assert SteeredWalk(chain_along(arcs)).field(1, 5).tolist() == [0, 0, 1, 0, 0]
    assert SteeredWalk(chain_along(arcs)).frame_times(0).tolist() == [0, 1, 2, 3, 4, 5, 6]
    draining = SteeredWalk(chain_along(arcs), [2])
    assert draining.mean_times.tolist() == [2, 1, 0, np.inf, np.inf]
    assert draining.field(3, 9).tolist() == [0, 0, 0, 0, 0.5]
    with pytest.raises(InputError, match="no path leads"):
        draining.frame_times(4)


def test_walkers_who_circle_for_ever_are_refused_past_the_limit(monkeypatch):
    circle = SteeredWalk(chain_along(tubes(list(nx.cycle_graph(3, nx.DiGraph).edges), directed=True).arcs))
    assert circle.field(0, 10**12).tolist() == [0, 1, 0]
    assert circle.relaxation_time() == pytest.approx(1 / 1.5)
    monkeypatch.setattr(steered, "DENSE_STATES", 0)
    monkeypatch.setattr(steered, "ANIMATION_WORK", 0)
    assert circle.field(0, 10**12).tolist() == [0, 1, 0]
    with pytest.raises(LimitError, match="step by step"):
        SteeredWalk(chain_along(tubes(list(nx.cycle_graph(11, nx.DiGraph).edges), directed=True).arcs)).field(0, 10**12)


def by_paths(network, bias, start, t):
    """The chance of each (last node, node), step by step."""
    arcs, positions, chances = network.arcs.toarray(), network.positions, {(None, start): 1.0}
    for _ in range(t):
        chances, before = {}, chances
        for (came, node), chance in before.items():
            weights = arcs[node].copy()
            for goes in np.flatnonzero(weights) if came is not None else []:
                first, second = positions[node] - positions[came], positions[goes] - positions[node]
                weights[goes] *= np.exp(bias * first @ second / np.linalg.norm(first) / np.linalg.norm(second))
            moves = {(node, goes): weights[goes] / weights.sum() for goes in np.flatnonzero(weights)}
            for state, share in (moves or {(came, node): 1}).items():
                chances[state] = chances.get(state, 0) + chance * share
    return np.bincount([node for _, node in chances], list(chances.values()), network.n_nodes)


@pytest.mark.parametrize(("bias", "directed"), [(2, False), (-1, False), (3, True)])
def test_a_turning_bias_follows_its_definition(bias, directed):
    network = awkward(3, 15, directed=directed)
    walk = SteeredWalk(turning_chain(network, network.arcs, bias))
    for t in (1, 2, 9):
        np.testing.assert_allclose(walk.field(0, t), by_paths(network, bias, 0, t), atol=1e-12)
    np.testing.assert_allclose(walk.limits(0), list(walk.frames(0, [10**8, 10**8 + 1])), atol=1e-7)


def test_no_bias_is_the_plain_walk():
    network = conduit(300)
    walk, plain = SteeredWalk(turning_chain(network, network.arcs, 0)), Walk(network.adjacency)
    for t in (3, 50, 3_001):
        assert np.abs(walk.field(5, t) - plain.field(5, t)).sum() < 1e-4
    assert walk.relaxation_time() == pytest.approx(compute_spectrum(network.adjacency, 1).relaxation_time)


def test_turning_needs_directions():
    for positions, message in [(None, "needs the nodes' coordinates"), (np.zeros((2, 3)), "same coordinates")]:
        network = tubes([(0, 1)], positions=positions)
        with pytest.raises(InputError, match=message):
            turning_chain(network, network.arcs, 1)
