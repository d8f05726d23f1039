"""The algorithms, against SciPy, scikit-image and shapes whose true network is known."""

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.transform import Rotation
from skimage.measure import euler_number

from walkscope.images.cavities import fill_cavities
from walkscope.images.depth import depths
from walkscope.images.graph import skeleton_of
from walkscope.images.measures import measure
from walkscope.images.phantoms import Phantom, vessel_bed, vessel_tree
from walkscope.images.pruning import prune
from walkscope.images.thinning import thin
from walkscope.readers.options import DEFAULTS

VOXELS = [(1, 1, 1), (1, 1, 3)]
TURNS = np.linspace(0, 2 * np.pi, 40)


def traced(mask, voxel=(1, 1, 1), spur_length=DEFAULTS.spur_length, speck_length=DEFAULTS.speck_length):
    voxel = np.array(voxel[::-1], dtype=float)
    skeleton = skeleton_of(*thin(mask, voxel), mask.shape, voxel)
    pruned = prune(skeleton, spur_length=spur_length, speck_length=speck_length)
    return measure(pruned.skeleton, mask), pruned


def blobs(seed, shape, share):
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).random(shape), seed % 3 * 0.7)
    return noise > np.quantile(noise, 1 - share)


def star(*directions):
    return [35 * np.array([(0, 0, 0), direction]) for direction in directions]


def assert_measures(phantom, voxel):
    found, _ = traced(phantom.mask(voxel), voxel)
    lengths = found.lines.lengths
    assert lengths.sum() == pytest.approx(phantom.lengths.sum(), rel=0.03)
    assert np.average(found.radii, weights=lengths) == pytest.approx(phantom.mean_radius, rel=0.05)
    assert (found.degrees > 2).sum() == phantom.junctions
    assert len(found.ends) - len(found.positions) + 1 == phantom.loops
    return found


@pytest.mark.parametrize("seed", range(6))
def test_depths_and_cavities_are_scipys(seed):
    mask, voxel = blobs(seed, (1 if seed == 4 else 11, 17, 14), 0.75), np.array([2.5, 1, 0.7])
    expected = ndimage.distance_transform_edt(mask, sampling=voxel)[mask]
    np.testing.assert_allclose(depths(mask, voxel), expected, rtol=1e-5)
    filled = ndimage.binary_fill_holes(mask)
    count = ndimage.label(filled & ~mask)[1]
    assert fill_cavities(mask) == count
    np.testing.assert_array_equal(mask, filled)


@pytest.mark.parametrize("seed", range(24))
def test_any_mask_keeps_its_pieces_and_loops(seed):
    mask = blobs(seed, (1, 60, 50) if seed % 4 == 0 else (16, 18, 20), 0.15 + seed / 50)
    fill_cavities(mask)
    pieces = ndimage.label(mask, np.ones((3, 3, 3)))[1]
    euler = euler_number(np.pad(mask, 1), connectivity=3)
    found, pruned = traced(mask, VOXELS[seed % 2], spur_length=0, speck_length=0)
    assert (pruned.skeleton.n_pieces, len(found.positions) - len(found.ends)) == (pieces, euler)
    assert (found.ends[:, 0] != found.ends[:, 1]).all()
    assert (found.lines.lengths > 0).all() and (found.radii > 0).all()
    tips = np.column_stack([found.lines.offsets[:-1], found.lines.offsets[1:] - 1])
    np.testing.assert_array_equal(found.lines.points[tips], found.positions[found.ends])


@pytest.mark.parametrize("voxel", VOXELS)
@pytest.mark.parametrize("curved", [False, True])
@pytest.mark.parametrize(("make", "cut_ends"), [(vessel_tree, 1), (vessel_bed, 2)])
def test_phantoms_give_their_true_network(make, cut_ends, curved, voxel):
    for seed in range(2):
        assert assert_measures(make(seed=seed, curved=curved), voxel).on_border.sum() == cut_ends


@pytest.mark.parametrize("voxel", VOXELS)
@pytest.mark.parametrize(
    "lines",
    [
        [np.array([(-35, 0, 0), (35, 0, 0)])],
        [25 * np.column_stack([np.cos(TURNS), np.sin(TURNS), 0 * TURNS])],
        [np.column_stack([18 * np.cos(1.5 * TURNS), 18 * np.sin(1.5 * TURNS), 8 * TURNS - 25])],
        star((1, 0, 0), (-1, 0, 0), (0.5, 0.87, 0), (-0.5, -0.87, 0)),
        star(*np.eye(3), *-np.eye(3)),
    ],
    ids=["rod", "ring", "helix", "crossing", "six ways"],
)
def test_shapes_at_any_angle(lines, voxel):
    for turn in Rotation.random(2, 0).as_matrix():
        assert_measures(Phantom((90, 90, 90), [line @ turn + 45 for line in lines], np.full(len(lines), 3.5)), voxel)


@pytest.mark.parametrize("width", [1, 2, 3, 4])
@pytest.mark.parametrize("axis", range(3))
def test_a_bar_of_any_width_crosses_the_image(axis, width):
    mask = np.zeros((40, 12, 12), dtype=bool)
    mask[:, 4 : 4 + width, 4 : 4 + width] = True
    found, _ = traced(np.ascontiguousarray(np.moveaxis(mask, 0, axis)))
    assert found.on_border.tolist() == [True, True]
    assert found.lines.lengths == pytest.approx([40], rel=0.02)
    assert np.pi * found.radii**2 == pytest.approx([width**2], rel=0.1)


def test_a_flat_mask_has_half_its_width_for_a_radius():
    y, x = np.mgrid[:100, :100]
    found, _ = traced((abs(np.hypot(x - 50.2, y - 49.7) - 35) < 4)[None])
    assert found.lines.lengths.sum() == pytest.approx(2 * np.pi * 35, rel=0.01)
    assert found.radii == pytest.approx([4, 4], rel=0.03)
    assert found.tortuosities == pytest.approx([np.pi / 2] * 2, rel=0.02)


def test_spurs_and_specks_go_by_their_length_in_radii():
    ends = [[(8, 20, 15), (112, 20, 15)], [(40, 20, 15), (40, 28, 15)], [(80, 20, 15), (80, 45, 15)]]
    lines = [*np.array(ends, dtype=float), np.array([(20, 50, 15), (22.0, 50, 15)])]
    mask = Phantom((120, 60, 30), lines, np.array([5, 1.6, 1.6, 3])).mask()
    found, pruned = traced(mask)
    assert (pruned.spurs, pruned.specks, len(found.ends)) == (1, 1, 3)
    assert traced(mask, spur_length=6)[1].spurs == 2
    found, pruned = traced(mask, spur_length=0, speck_length=0)
    assert (pruned.spurs, pruned.specks, (found.degrees > 2).sum()) == (0, 0, 2)


def test_a_pinhole_in_a_fork_is_no_loop():
    phantom = vessel_bed(seed=8)
    assert 1 - euler_number(np.pad(phantom.mask(), 1), connectivity=3) > phantom.loops
    assert_measures(phantom, (1, 1, 1))


def test_a_factor_changes_only_the_radii():
    narrow, wide = vessel_tree(seed=3), vessel_tree(seed=3, radius_factor=1.2)
    np.testing.assert_array_equal(narrow.lengths, wide.lengths)
    assert wide.mask().sum() / narrow.mask().sum() == pytest.approx(1.44, rel=0.03)


def test_a_line_that_is_already_thin_keeps_its_ends():
    mask = np.zeros((1, 40, 40), dtype=bool)
    mask[0, range(5, 35), range(5, 35)] = True
    assert traced(mask)[0].lines.lengths == pytest.approx([29 * np.sqrt(2)], rel=0.02)
