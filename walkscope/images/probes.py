"""The kernels that measure: smoothing along lines, and rays through the mask."""

import numpy as np

from walkscope.arrays import Array
from walkscope.compiling import compiled


@compiled
def smoothed(points: Array, offsets: Array, widths: Array) -> Array:
    """Each line's evenly spaced points, moved onto a parabola fitted with Gaussian weights of `widths` points.

    A moving average would take the staircase out as well, but would shorten every bend and pull in the ends.
    """
    result = points.copy()
    for line, width in enumerate(widths):
        first, stop, reach = offsets[line], offsets[line + 1], int(3 * width) + 2
        if stop - first < 4:
            continue
        bell = np.exp(-0.5 * (np.arange(reach + 1) / width) ** 2)
        for here in range(first, stop):
            steps = range(max(first - here, -reach), min(stop - here, reach + 1))
            m0 = m1 = m2 = m3 = m4 = 0.0
            for step in steps:
                weight = bell[abs(step)]
                m0, m1, m2 = m0 + weight, m1 + weight * step, m2 + weight * step**2
                m3, m4 = m3 + weight * step**3, m4 + weight * step**4
            c0, c1, c2 = m2 * m4 - m3 * m3, m2 * m3 - m1 * m4, m1 * m3 - m2 * m2
            result[here] = 0
            for step in steps:
                share = bell[abs(step)] * (c0 + c1 * step + c2 * step**2) / (c0 * m0 + c1 * m1 + c2 * m2)
                for axis in range(3):
                    result[here, axis] += share * points[here + step, axis]
    return result


@compiled
def reaches(mask: Array, voxel: Array, origins: Array, directions: Array) -> tuple[Array, Array]:
    """How far each ray runs inside the mask, to the very face of a voxel, and whether it is the image that ends it."""
    distances, leaves = np.zeros(len(origins)), np.zeros(len(origins), np.bool_)
    cell, to_face, across = np.empty(3, np.int64), np.empty(3), np.empty(3)
    for ray in range(len(origins)):
        for axis in range(3):
            place, rate = origins[ray, axis] / voxel[axis], directions[ray, axis] / voxel[axis]
            cell[axis] = min(max(round(place), 0), mask.shape[axis] - 1)
            across[axis] = 1 / abs(rate) if rate else np.inf
            to_face[axis] = max((cell[axis] + 0.5 * np.sign(rate) - place) / rate, 0.0) if rate else np.inf
        while mask[cell[0], cell[1], cell[2]]:
            axis = 0 if to_face[0] <= min(to_face[1], to_face[2]) else 1 if to_face[1] <= to_face[2] else 2
            if to_face[axis] == np.inf:
                break
            distances[ray] = to_face[axis]
            to_face[axis] += across[axis]
            cell[axis] += 1 if directions[ray, axis] > 0 else -1
            if not 0 <= cell[axis] < mask.shape[axis]:
                leaves[ray] = True
                break
    return distances, leaves
