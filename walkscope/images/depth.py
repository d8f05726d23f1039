"""The Euclidean distance transform of Felzenszwalb and Huttenlocher (2012), kept for the mask's own voxels only.

Vessels fill a few percent of a stack, so this needs a small part of the memory of a transform of the whole volume.
"""

import numpy as np

from walkscope.arrays import Array
from walkscope.compiling import compiled


def depths(mask: Array, voxel: Array) -> Array:
    """The distance from each of `mask[mask]` to the nearest background voxel. The image's border is no wall."""
    row_sizes = np.array([np.count_nonzero(plane, axis=1) for plane in mask])
    row_starts = np.cumsum(row_sizes).reshape(row_sizes.shape) - row_sizes
    squares = np.empty(row_sizes.sum(), dtype=np.float32)
    for z, inside in enumerate(mask):
        plane = np.zeros(inside.shape, dtype=np.float32)
        plane[inside] = np.inf
        _sweep(plane, voxel[2])
        _sweep(plane.T, voxel[1])
        squares[row_starts[z, 0] : row_starts[z, 0] + row_sizes[z].sum()] = plane[inside]
    for y in range(mask.shape[1]):
        inside, sizes = mask[:, y], row_sizes[:, y]
        places = np.repeat(row_starts[:, y] - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
        plane = np.zeros(inside.shape, dtype=np.float32)
        plane[inside] = squares[places]
        _sweep(plane.T, voxel[0])
        squares[places] = plane[inside]
    return np.sqrt(squares, out=squares)


@compiled
def _sweep(plane: Array, step: float) -> None:
    """Along each row, replace f(i) by the least f(j) + (step (i - j))², one run of the mask at a time."""
    width = plane.shape[1]
    sites, heights, starts = np.empty(width, np.int64), np.empty(width), np.empty(width)
    for row in plane:
        first = 0
        while first < width:
            if row[first] == 0:
                first += 1
                continue
            stop = first
            while stop < width and row[stop] > 0:
                stop += 1
            top = -1  # of the parabolas that form the lower envelope
            for site in range(max(first - 1, 0), min(stop + 1, width)):
                height, start = row[site] / step**2, -np.inf
                if height == np.inf:
                    continue
                while top >= 0:
                    start = (height + site**2 - heights[top] - sites[top] ** 2) / (2 * (site - sites[top]))
                    if start > starts[top]:
                        break
                    top -= 1
                top += 1
                sites[top], heights[top], starts[top] = site, height, start
            if top >= 0:
                for place in range(stop - 1, first - 1, -1):
                    while starts[top] > place:
                        top -= 1
                    row[place] = (heights[top] + (place - sites[top]) ** 2) * step**2
            first = stop
