"""Sources and sinks: walkers enter at inlets, and leave the network on reaching an outlet."""

import math
from contextlib import suppress

import numpy as np

from walkscope.arrays import Array, Sparse
from walkscope.errors import ConvergenceError
from walkscope.progress import Progress, silent
from walkscope.settings import settings
from walkscope.walk.field import Part, Spread, log_times
from walkscope.walk.lanczos import Lanczos
from walkscope.walk.model import MEAN_TIMES_SHOWN, Nodes, Start, checked_outlets, start_nodes
from walkscope.walk.solver import summed_powers
from walkscope.walk.spectrum import DENSE_NODES, SlowModes
from walkscope.walk.subspace import largest_eigenpairs

MODES = 72
# Entries of the matrix that an animation may visit, about a third of a second's worth, before modes are of use.
QUICK_ANIMATION = 4e8


class Drainage(Spread):
    """Steps with outlets, which some pieces may lack. `mean_times` and `modes`, if they are known, only save time."""

    outlets: Array

    def __init__(
        self, adjacency: Sparse, outlets: Nodes, mean_times: Array | None = None, modes: SlowModes | None = None
    ) -> None:
        super().__init__(adjacency)
        self.outlets, self._mean_times = checked_outlets(outlets, self.n_nodes), mean_times
        drained = np.isin(self._pieces, self._pieces[self.outlets])
        self._shares[drained] = 0
        self._draining = Part(self._adjacency, np.setdiff1d(np.flatnonzero(drained), self.outlets), modes)
        self._parts = [self._draining, Part(self._adjacency, np.flatnonzero(~drained))]

    @property
    def mean_times(self) -> Array:
        """h = 1 + Th, with h = 0 at outlets."""
        if self._mean_times is None:
            times = np.full(self.n_nodes, np.inf)
            times[self.outlets] = 0
            if len(self._draining.nodes):
                operator = self._draining.operator
                times[operator.nodes] = summed_powers(operator.matrix, operator.roots, symmetric=True) / operator.roots
            self._mean_times = times
        return self._mean_times

    @property
    def needs_modes(self) -> bool:
        nodes = self._draining.nodes
        last = MEAN_TIMES_SHOWN * self.mean_times[nodes].max(initial=0)
        return len(nodes) > DENSE_NODES and 7 * math.sqrt(last) * self._adjacency.nnz > QUICK_ANIMATION

    def slow_modes(self, progress: Progress = silent) -> SlowModes | None:
        """Those of the walkers still on their way, which give the late frames. None where they are of no use."""
        if not self.needs_modes:
            return None
        nodes = self._draining.nodes
        operator, known, random = self._draining.operator, np.empty((0, len(nodes))), np.random.default_rng(0)
        with suppress(ConvergenceError):
            pairs = largest_eigenpairs(operator, MODES, known, Lanczos(operator, known, random), random, progress)
            return SlowModes(nodes, pairs.values, pairs.vectors, pairs.omitted)
        return None

    def frame_times(self, start: Start, count: int = 60) -> Array:
        """Even times, until nearly all who can arrive have."""
        nodes = start_nodes(start, self.n_nodes)
        self.check_arrivals(start)
        reached = np.isin(self._pieces, self._pieces[nodes]) & np.isfinite(self.mean_times)
        last = math.ceil(MEAN_TIMES_SHOWN * self.mean_times[reached].max())
        return log_times(min(last, settings().max_walk_steps - 2), count, even=True)
