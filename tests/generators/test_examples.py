"""The simulated data of the Home page."""

import numpy as np
import pytest

from walkscope.generators.connectomes import SYSTEMS, correlations, region_systems
from walkscope.generators.microcirculation import ARTERIOLE, VENULE, microcirculation
from walkscope.network import Network
from walkscope.segments import Segments
from walkscope.walk.dense import dense_fields
from walkscope.walk.medium import medium_of
from walkscope.walk.timed import TimedWalk


@pytest.mark.parametrize("seed", range(3))
def test_the_microcirculation_is_one_piece_that_forks_in_two_and_is_widest_at_its_two_ends(seed):
    network = microcirculation(seed=seed)
    segments, lines = network.segments, network.segments.centre_lines
    assert network.components.max() == 0 and network.degrees.max() == 3
    assert {ARTERIOLE, VENULE} <= set(segments.ends[segments.radii > 0.9 * segments.radii.max()].ravel())
    assert network.degrees[[ARTERIOLE, VENULE]].tolist() == [1, 1]
    tips = lines.points[np.column_stack([lines.offsets[:-1], lines.offsets[1:] - 1])]
    np.testing.assert_allclose(tips, network.positions[segments.ends], atol=1e-9)


def test_dense_fields_are_those_of_the_walk_page():
    ends = np.array([[0, 1], [1, 2], [2, 0], [2, 3]], dtype=np.int32)
    network = Network.of_segments(np.array([*"abcd"], dtype=object), Segments(ends, lengths=np.array([1.0, 2, 3, 9])))
    medium, times = medium_of(network, "crawl"), np.array([0, 1.5, 20])
    np.testing.assert_allclose(dense_fields(medium, 1, times), [*TimedWalk(medium).frames(1, times)], atol=1e-4)


def test_only_the_front_of_a_simulated_brain_is_weakened():
    front = region_systems() == SYSTEMS - 1
    change = correlations(front_factor=0.5) - correlations()
    assert not change[~front][:, ~front].any() and change[front][:, front].mean() < -0.2
