"""From chains of voxels to segments, between junctions and ends in their true places.

A junction is put where its branches' axes meet, and an end where its axis meets the tip or the border.
"""

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from walkscope.arrays import Array
from walkscope.images.graph import Skeleton
from walkscope.images.lines import Lines, centred_lines, norms, unit
from walkscope.images.probes import reaches
from walkscope.images.traced import Traced
from walkscope.segments import CentreLines

# These lengths are in radii.
_AIMING = 2.0
_FURTHEST_MOVE = 2.5

_STAYING = 0.03
"""The weight that holds a junction to its voxel, against 1 for each branch."""


def measure(skeleton: Skeleton, mask: Array) -> Traced:
    voxel = skeleton.voxel
    lines, radii = centred_lines(skeleton, mask)
    anchors, inward, is_sure = _axes(lines, radii)
    chains, places = skeleton.chains, skeleton.points.copy()
    is_node = skeleton.degrees != 2
    is_node[chains.ends] = True

    for _ in range(2):  # a crossing thins to two forks, which are seen to be one when they have moved
        groups, inner = _junction_groups(skeleton, places)
        names, nodes = np.unique(groups[is_node], return_inverse=True)
        ends = np.searchsorted(names, groups[chains.ends])
        positions = _sums(nodes, skeleton.points[is_node], len(names)) / np.bincount(nodes)[:, None]
        aimed = (is_sure & ~inner)[:, None] & (skeleton.degrees[chains.ends] > 2)
        meetings = _meeting_points(positions, ends[aimed], anchors[aimed], inward[aimed])
        is_near = norms(meetings - positions) < _FURTHEST_MOVE * skeleton.radii[names]
        positions = np.where((is_near & _is_inside(meetings, mask, voxel))[:, None], meetings, positions)
        places[is_node] = positions[nodes]

    free = skeleton.degrees[chains.ends] == 1
    tips, on_border = chains.ends[free], np.zeros(len(names), dtype=bool)
    positions[ends[free]], on_border[ends[free]] = _tips(
        skeleton, tips, anchors[free], -inward[free], radii[np.nonzero(free)[0]], mask
    )

    # A node that has moved into a core takes the place of the points that it has passed.
    passed = np.ceil(((positions[ends] - anchors) * inward).sum(axis=2) / lines.steps[:, None] + 0.5).astype(int)
    closed = ends[:, 0] == ends[:, 1]
    kept = lines.within(lines.cores + np.maximum(passed, 0) * ~closed[:, None] * (1, -1)) & ~inner[lines.owners]
    segments = np.flatnonzero(~inner)
    owners = np.r_[segments, lines.owners[kept], segments]
    points = np.concatenate([positions[ends[segments, 0]], lines.points[kept], positions[ends[segments, 1]]])
    offsets = np.r_[0, np.cumsum(np.bincount(owners)[segments])]
    points = points[np.argsort(owners, kind="stable")]
    return _with_loops_halved(
        Traced(positions, on_border, ends[segments], CentreLines(points, offsets), radii[segments])
    )


def _junction_groups(skeleton: Skeleton, places: Array) -> tuple[Array, Array]:
    """Junctions within a radius of each other are one. Gives each voxel's group, and the chains inside the groups."""
    ends, lengths = skeleton.chains.ends, skeleton.chains.lengths
    limits, gaps = skeleton.radii[ends].max(axis=1), norms(places[ends[:, 0]] - places[ends[:, 1]])
    is_short = (gaps < limits) & (lengths < 2 * _FURTHEST_MOVE * limits)
    short = np.flatnonzero(is_short & (skeleton.degrees[ends] > 2).all(axis=1))
    joined, inner = DisjointSet(ends[short].ravel().tolist()), np.zeros(len(ends), dtype=bool)
    for chain in short[np.argsort(lengths[short], kind="stable")]:
        first, second = (places[list(joined.subset(end))].mean(axis=0) for end in ends[chain].tolist())
        # Measured between the groups' centres, or a row of side branches would become one junction.
        inner[chain] = np.linalg.norm(first - second) < limits[chain] and joined.merge(*ends[chain].tolist())
    groups = np.arange(len(places))
    groups[list(joined)] = [joined[member] for member in joined]
    return groups, inner


def _axes(lines: Lines, radii: Array) -> tuple[Array, Array, Array]:
    """At each end of each core, its point and its direction inwards; and whether the core is long enough to tell."""
    spans = np.ceil(_AIMING * radii / lines.steps).astype(int)[:, None] + 1
    is_sure = (lines.cores[:, 1] - lines.cores[:, 0]) * lines.steps >= radii
    bounds = np.where(is_sure[:, None], lines.cores, lines.tips)
    further = np.clip(bounds + spans * (1, -1), bounds[:, :1], bounds[:, 1:])
    return lines.points[lines.cores], unit(lines.points[further] - lines.points[bounds]), is_sure


def _meeting_points(positions: Array, nodes: Array, anchors: Array, directions: Array) -> Array:
    """For each node, the point with the least squared distance to the axes of its branches."""
    off_axis = np.eye(3) - directions[:, :, None] * directions[:, None, :]
    pulls = _sums(nodes, off_axis @ (anchors - positions[nodes])[:, :, None], len(positions))
    return positions + np.linalg.solve(_sums(nodes, off_axis, len(positions)) + _STAYING * np.eye(3), pulls)[:, :, 0]


def _tips(
    skeleton: Skeleton, tips: Array, anchors: Array, outward: Array, radii: Array, mask: Array
) -> tuple[Array, Array]:
    """An end lies on the border if that cuts its vessel, and otherwise one radius inside the vessel's tip."""
    voxel, thinned, furthest = skeleton.voxel, skeleton.points[tips], _FURTHEST_MOVE * skeleton.radii[tips]

    def aimed(origins: Array, directions: Array) -> tuple[Array, Array]:
        distances, leaves = reaches(mask, voxel, origins, directions)
        limits = ((thinned - origins) * directions).sum(axis=1) + furthest
        leaves &= distances <= limits
        distances = np.where(leaves, distances - voxel.min() / 100, np.minimum(distances, limits) - radii)
        return origins + distances[:, None] * directions, leaves

    # The core's axis is the surest guide, but that of a thin or bent vessel meets the wall too soon.
    places, is_cut = aimed(anchors, outward)
    last_stretch = unit(thinned - anchors)
    bent, leaves = aimed(thinned, last_stretch)
    is_better = ~is_cut & (leaves | (norms(bent - anchors) > norms(places - anchors)))
    places[is_better], is_cut = bent[is_better], is_cut | leaves
    is_stub = ~is_cut & (((places - anchors) * outward).sum(axis=1) < voxel.min() / 4)
    places[is_stub] = thinned[is_stub]
    straight, leaves = aimed(thinned, np.eye(3)[np.abs(outward).argmax(axis=1)] * np.sign(outward))
    places[leaves & ~is_cut] = straight[leaves & ~is_cut]
    return places, is_cut | leaves | skeleton.on_border[tips]


def _with_loops_halved(traced: Traced) -> Traced:
    """A network has no edge from a node to itself, so such a segment gets a node half way round."""
    loops, points, offsets = np.flatnonzero(np.equal(*traced.ends.T)), traced.lines.points, traced.lines.offsets
    middles = (offsets[loops] + offsets[loops + 1]) // 2
    added = len(traced.positions) + np.arange(len(loops))
    offsets = offsets + np.bincount(loops + 1, minlength=len(offsets)).cumsum()
    offsets = np.insert(offsets, loops + 1, middles + np.arange(len(loops)) + 1)
    return Traced(
        np.concatenate([traced.positions, points[middles]]),
        np.r_[traced.on_border, np.zeros(len(loops), dtype=bool)],
        np.insert(traced.ends.ravel(), np.repeat(2 * loops + 1, 2), np.repeat(added, 2)).reshape(-1, 2),
        CentreLines(np.insert(points, middles, points[middles], axis=0), offsets),
        np.insert(traced.radii, loops, traced.radii[loops]),
    )


def _is_inside(points: Array, mask: Array, voxel: Array) -> Array:
    indices = np.round(points / voxel).astype(int)
    clipped = np.clip(indices, 0, np.array(mask.shape) - 1)
    return mask[tuple(clipped.T)] & (indices == clipped).all(axis=1)


def _sums(groups: Array, values: Array, count: int) -> Array:
    sums = np.zeros((count, *values.shape[1:]))
    np.add.at(sums, groups, values)
    return sums
