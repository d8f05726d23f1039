"""How a walk goes over time: the numbers that its curves show."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from walkscope.arrays import Array
from walkscope.walk.model import Start, WalkModel, start_field


@dataclass(frozen=True, eq=False)
class Moment:
    t: float
    field: Array
    progress: float | None
    """The share that has arrived at an outlet; without outlets, the distance ½ Σ|p − π| to the long-run field."""
    displacement: float | None
    """The mean square of the straight distance from a walker's start."""


def course(walk: WalkModel, start: Start, times: Array, positions: Array | None = None) -> Iterator[Moment]:
    """With `positions`, and without outlets, the moments have the mean squared displacement.

    That is E|X_t|² + E|X_0|² − 2 E[X_0 · X_t]. The last term follows walkers weighted by a coordinate of their start,
    so several starts take three more walks.
    """
    fields, limits = walk.frames(start, times), walk.limits(start) if walk.outlets is None and walk.has_limits else None
    offsets, initial, weighted = None, np.zeros(0), []
    if positions is not None and walk.outlets is None:
        initial = start_field(start, walk.n_nodes)
        offsets = positions - positions[initial > 0].min(axis=0)
        masses = initial @ offsets
        weighted = [
            (mass * axis, walk.evolve(initial * axis / mass, times))
            for axis, mass in zip(offsets.T, masses, strict=True)
            if mass
        ]
    squares = None if offsets is None else np.einsum("ij,ij->i", offsets, offsets)

    for t, field in zip(times.tolist(), fields, strict=True):
        progress = displacement = None
        if walk.outlets is not None:
            progress = max(0.0, 1 - float(field.sum()))
        elif limits is not None:
            progress = min(1.0, float(np.abs(field - limits[int(t % 2)]).sum() / 2))
        if squares is not None:
            shared = sum(axis @ next(others) for axis, others in weighted)
            displacement = max(0.0, float((field + initial) @ squares - 2 * shared)) if t else 0.0
        yield Moment(t, field, progress, displacement)
