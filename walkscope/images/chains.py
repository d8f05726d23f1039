"""Following linked voxels from one junction or end to the next."""

import numpy as np

from walkscope.arrays import Array
from walkscope.compiling import compiled


def follow(links: Array, n_voxels: int) -> tuple[Array, Array]:
    """The voxels of every chain, end to end, and where each chain starts. A bare ring starts and stops at one voxel."""
    halves = links.ravel().astype(np.int64)
    firsts = np.r_[0, np.cumsum(np.bincount(halves, minlength=n_voxels))]
    return _follow(halves, np.argsort(halves, kind="stable"), firsts)


@compiled
def _follow(halves: Array, by_voxel: Array, firsts: Array) -> tuple[Array, Array]:
    """Link k has the halves 2k and 2k + 1, so `half ^ 1` is at the link's other voxel."""
    used = np.zeros(len(halves) // 2, np.bool_)
    voxels, offsets = np.empty(len(halves), np.int64), np.zeros(len(used) + 1, np.int64)
    count = chains = 0
    for rings in (False, True):
        for half in by_voxel:
            start = halves[half]
            if used[half // 2] or (firsts[start + 1] - firsts[start] == 2) != rings:
                continue
            voxels[count] = start
            count += 1
            while not used[half // 2]:
                used[half // 2] = True
                voxels[count] = here = halves[half ^ 1]
                count += 1
                if firsts[here + 1] - firsts[here] == 2:
                    half = by_voxel[firsts[here]] + by_voxel[firsts[here] + 1] - (half ^ 1)
            chains += 1
            offsets[chains] = count
    return voxels[:count], offsets[: chains + 1]
