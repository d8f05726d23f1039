"""Peel a mask to lines one voxel wide, keeping its pieces and loops.

Voxels go in order of their depth, so the lines are central whatever the voxel's shape. Only simple voxels go, those
whose loss changes no topology (Bertrand and Malandain 1994), with the mask joined across corners and the background
across faces. A tip stays if the mask had it, or if it was once the only bridge between two parts; one that peeling has
merely left over goes, so bumps grow few branches.
"""

from itertools import pairwise

import numpy as np

from walkscope.arrays import Array
from walkscope.compiling import compiled
from walkscope.images.depth import depths

_LAYERS_PER_VOXEL = 2
_PRESENT, _WAITING, _BRIDGE, _WORN = 1, 2, 4, 8

# A voxel's 3 × 3 × 3 surroundings are the bits 9z + 3y + x of one number.
_CUBE = np.indices((3, 3, 3)).reshape(3, -1)
_STEPS_AWAY = np.abs(_CUBE - 1).sum(axis=0)


def _bits(chosen: Array) -> int:
    return sum(1 << int(bit) for bit in np.flatnonzero(chosen))


_AROUND, _FACES = _bits(_STEPS_AWAY > 0), _bits(_STEPS_AWAY == 1)
_FACES_AND_EDGES = _FACES | _bits(_STEPS_AWAY == 2)
_LOW_Y, _LOW_X, _HIGH_Y, _HIGH_X = (_bits(_CUBE[axis] != side) for side in (2, 0) for axis in (1, 2))


def thin(mask: Array, voxel: Array) -> tuple[Array, Array]:
    """The (n, 3) indices of the voxels that remain, in the array's order, and the depth of each."""
    depth = depths(mask, voxel)
    state = np.pad(mask, 1).view(np.uint8)
    places = np.flatnonzero(state.view(bool))
    layers = np.minimum(depth * np.float32(_LAYERS_PER_VOXEL / voxel.min()), 2**16 - 1).astype(np.uint16)
    order = np.argsort(layers, kind="stable")
    woken = np.empty(len(places), dtype=np.int64)
    for first, stop in pairwise(np.r_[0, np.cumsum(np.bincount(layers))]):
        active = places[order[first:stop]]
        while len(active):
            active = np.sort(woken[: _peel(state, active, woken)])
    kept = state.ravel()[places] > 0
    return np.column_stack(np.unravel_index(places[kept], state.shape)) - 1, depth[kept].astype(np.float64)


@compiled
def _peel(state: Array, active: Array, woken: Array) -> int:
    """Try each active voxel once. One that stays waits until a neighbour goes; those so woken are listed and counted.

    Voxels take turns by the parity of their indices. No two of a turn touch, so a ribbon cannot unravel from its end.
    """
    _, height, width = state.shape
    flat, count = state.ravel(), 0
    offsets = ((_CUBE[0] - 1) * height + _CUBE[1] - 1) * width + _CUBE[2] - 1
    turns = np.empty(len(active), np.uint8)
    for index, place in enumerate(active):
        row = place // width
        turns[index] = (row // height & 1) * 4 + (row % height & 1) * 2 + (place % width & 1)
    for turn in range(8):
        for index, place in enumerate(active):
            if turns[index] != turn:
                continue
            around = 0
            for bit in range(27):
                around |= (flat[place + offsets[bit]] & _PRESENT) << bit
            around &= _AROUND
            is_tip = around & (around - 1) == 0
            if not _is_one_piece(around):
                flat[place] |= _WAITING | _BRIDGE
            elif (is_tip and flat[place] & (_BRIDGE | _WORN) != _WORN) or not _has_one_outside(around):
                flat[place] |= _WAITING
            else:
                flat[place] = 0
                for offset in offsets:
                    if flat[place + offset]:
                        flat[place + offset] |= _BRIDGE if is_tip else _WORN
                    if flat[place + offset] & _WAITING:
                        flat[place + offset] ^= _WAITING
                        woken[count] = place + offset
                        count += 1
    return count


@compiled
def _is_one_piece(around: int) -> bool:
    reached, before = around & -around, 0
    while reached != before:
        before = reached
        reached |= (reached & _LOW_X) << 1 | (reached & _HIGH_X) >> 1
        reached |= (reached & _LOW_Y) << 3 | (reached & _HIGH_Y) >> 3
        reached = (reached | reached << 9 | reached >> 9) & around
    return around != 0 and reached == around


@compiled
def _has_one_outside(around: int) -> bool:
    outside = ~around & _FACES_AND_EDGES
    faces = outside & _FACES
    reached, before = faces & -faces, 0
    while reached != before:
        before = reached
        reached |= (before & _LOW_X) << 1 | (before & _HIGH_X) >> 1 | (before & _LOW_Y) << 3 | (before & _HIGH_Y) >> 3
        reached = (reached | before << 9 | before >> 9) & outside
    return faces != 0 and reached & _FACES == faces
