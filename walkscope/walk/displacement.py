"""The mean squared displacement: how far, in a straight line, walkers are from where they started."""

from collections.abc import Iterator

import numpy as np

from walkscope.arrays import Array
from walkscope.walk.model import Start, WalkModel, start_field


def with_displacement(walk: WalkModel, positions: Array, start: Start, times: Array) -> Iterator[tuple[Array, float]]:
    """Each field, with E|X_t − X_0|² = E|X_t|² + E|X_0|² − 2 E[X_0 · X_t].

    The last term follows walkers weighted by a coordinate of their start, so several starts take three more walks.
    """
    initial = start_field(start, walk.n_nodes)
    started = initial > 0
    offsets = positions - positions[started].min(axis=0)
    squares = np.einsum("ij,ij->i", offsets, offsets)
    weighted = [
        (mass * axis, walk.evolve(initial * axis / mass, times))
        for axis in offsets.T
        if (mass := float(initial @ axis)) > 0
    ]
    for t, field in zip(times, walk.evolve(initial, times), strict=True):
        shared = sum(axis @ next(fields) for axis, fields in weighted)
        yield field, max(0.0, float((field + initial) @ squares - 2 * shared)) if t else 0.0
