"""The walk with restart, step by step, so that it can be watched as it settles into the scores."""

from collections.abc import Iterator

import numpy as np

from walkscope.arrays import Array
from walkscope.hits.spreading import SCORE_TOLERANCE, Spreading, step_shares
from walkscope.walk.field import log_times
from walkscope.walk.model import Start, WalkModel, start_field

SETTLED = 1e-6


class RestartingWalk(WalkModel):
    """At each step a walker goes back to the start with the restart probability, and always from a dead end."""

    def __init__(self, spreading: Spreading) -> None:
        self.spreading, self.n_nodes = spreading, spreading.network.n_nodes

    def evolve(self, initial: Array, times: Array) -> Iterator[Array]:
        field, done = initial, 0
        for t in np.minimum(times, self._steps_to(SCORE_TOLERANCE)).tolist():
            for _ in range(done, t):
                field = (1 - self.spreading.restart) * (field @ self.spreading.steps)
                field += (1 - field.sum()) * initial
            done = t
            yield field

    def limits(self, start: Start) -> Array:
        return np.tile(self.spreading.scores(np.arange(self.n_nodes), start_field(start, self.n_nodes)), (2, 1))

    def frame_times(self, start: Start, count: int = 60) -> Array:
        return log_times(self._steps_to(SETTLED), count)

    @property
    def mean_times(self) -> Array:
        return np.full(self.n_nodes, np.inf)

    def _steps_to(self, tolerance: float) -> int:
        return len(step_shares(self.spreading.restart, None, tolerance))
