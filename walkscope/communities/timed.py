"""Diffusion communities, and their entry and exit probabilities, for a walk in real time. exp(−μt) stands for λᵗ."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy
from numpy.typing import ArrayLike

from walkscope.arrays import Array
from walkscope.communities.crossing import CURVE_POINTS, Heterogeneity, greatest_spread, mean_probabilities
from walkscope.communities.diffusion import DiffusionCommunities, checked_k, partitions
from walkscope.communities.diffusion_space import (
    MOST_LEGS,
    MOST_MISSED,
    NEGLIGIBLE,
    PROBES,
    PROJECTIONS,
    DiffusionSpace,
    normalised,
)
from walkscope.communities.ordered_graph import counting_order
from walkscope.errors import InputError, LimitError
from walkscope.parallel import spread
from walkscope.progress import Progress, portion, silent
from walkscope.settings import settings
from walkscope.walk.medium import Modes
from walkscope.walk.model import checked_durations, checked_positive, relaxations_to_mix
from walkscope.walk.timed import FIRST_FRAME_HOPS, TimedWalk

LEG_RELAXATIONS = 3
POINTS_PER_DECADE, LAST_RELAXATIONS = 10, 25


def timed_communities(
    walk: TimedWalk, modes: Modes, k: int | None, t: float, *, names: Array, seed: int = 0, progress: Progress = silent
) -> DiffusionCommunities:
    """k-means on the rows of M^-½ V exp(−μt), at a speed or diffusivity of 1. The order of the nodes has no effect."""
    k, t = checked_k(len(modes.nodes), k), checked_positive(t, "time t")
    rows = counting_order(names[modes.nodes])
    space = _space(walk, modes, rows, t, seed, portion(progress, 0, 0.5))
    (labels,) = partitions(walk.n_nodes, modes.nodes[rows], space, [(k, seed)], portion(progress, 0.5, 1))
    coordinates = np.zeros((walk.n_nodes, 3), np.float32)
    coordinates[modes.nodes[rows]] = space.widest_axes()
    return DiffusionCommunities(labels, coordinates, k, t, False, space.projected, space.missed)


def most_missed(modes: Modes, t: float) -> float:
    """The share of the squared diffusion distance that can lie outside the stored modes."""
    squares = np.exp(-2 * t * (modes.rates - modes.rates[0]))
    unseen = (len(modes.nodes) - 1 - len(squares)) * squares[-1]
    return float(unseen / (unseen + squares.sum()))


def _space(walk: TimedWalk, modes: Modes, rows: Array, t: float, seed: int, progress: Progress) -> DiffusionSpace:
    nodes, vectors, missed = modes.nodes[rows], modes.vectors[rows], most_missed(modes, t)
    roots = np.sqrt(walk.medium.capacities[nodes])
    if missed > MOST_MISSED:
        fade = partial(_faded_noise, walk, nodes, t, modes.relaxation_time)
        seeds = np.random.SeedSequence(seed).spawn(PROJECTIONS)
        probes = np.array(list(spread(fade, seeds[:PROBES])))
        missed = max(0.0, 1 - float(np.square(probes @ vectors).sum() / np.square(probes).sum()))
        if missed > MOST_MISSED:
            points = np.column_stack([*probes, *spread(fade, seeds[PROBES:], progress)])
            return DiffusionSpace(normalised(points / roots[:, None].astype(np.float32)), True, missed)
    weights = np.exp(-t * (modes.rates - modes.rates[0]))
    kept = np.cumsum(weights[::-1] ** 2)[::-1] >= NEGLIGIBLE * (weights @ weights)
    return DiffusionSpace(normalised(vectors[:, kept] * weights[kept] / roots[:, None]), False, missed)


def _faded_noise(walk: TimedWalk, nodes: Array, t: float, tau: float, seed: np.random.SeedSequence) -> Array:
    """exp(−t(H − μ₁)) on a random vector, in legs, since a field is exact only beside the size of its start."""
    roots = np.sqrt(walk.medium.capacities[nodes] / walk.medium.capacities[nodes].sum())
    deviation, legs = np.zeros(walk.n_nodes), math.ceil(t / (LEG_RELAXATIONS * tau))
    deviation[nodes] = roots * np.random.default_rng(seed).standard_normal(len(nodes))
    for _ in range(min(legs, MOST_LEGS)):
        deviation = walk.fade(deviation, t / legs) * math.exp(t / legs / tau)
    return (deviation[nodes] / roots).astype(np.float32)


@dataclass(frozen=True, eq=False)
class TimedCrossing:
    """As `Crossing`. The sums are smooth in log t, so those at a few times give all between to about 1e-6."""

    sizes: Array
    grid: Array
    sums: Array
    """(2, times, k): staying and arriving."""
    n_nodes: int
    relaxation_time: float

    def at(self, times: ArrayLike) -> tuple[Array, Array]:
        """⟨p_in⟩ and ⟨p_out⟩, each (times, k). After the last time of the grid the walk has mixed."""
        wanted = checked_durations(times)
        if (wanted < self.grid[0] * (1 - 1e-9)).any():
            raise InputError(f"Entry and exit probabilities begin at t = {self.grid[0]:.3g}, before most walkers move.")
        spline = scipy.interpolate.make_interp_spline(np.log(self.grid), self.sums, k=5, axis=1)
        staying, arriving = spline(np.log(np.minimum(wanted, self.grid[-1])))
        return mean_probabilities(staying, arriving, self.sizes, self.n_nodes)

    def times(self) -> Array:
        return np.geomspace(self.grid[0], self.relaxation_time * relaxations_to_mix(self.n_nodes), CURVE_POINTS)

    def heterogeneity(self) -> Heterogeneity:
        return greatest_spread(self.times(), *self.at(self.times()), self.n_nodes)


def timed_crossing(walk: TimedWalk, labels: Array, *, progress: Progress = silent) -> TimedCrossing:
    """Within the largest component, by one walk from each community."""
    count, tau = int(labels.max()) + 1, walk.relaxation_time()
    inside = walk.medium.pieces == 0
    labels = np.where(inside, labels, -1)
    sizes = np.bincount(labels + 1, minlength=count + 1)[1:]
    if len(present := np.flatnonzero(sizes)) > settings().max_communities:
        raise LimitError(f"Entry and exit probabilities take at most {settings().max_communities:,} communities.")
    first, last = min(FIRST_FRAME_HOPS * walk.hop_time, tau / 10), LAST_RELAXATIONS * tau
    grid = np.geomspace(first, last, math.ceil(POINTS_PER_DECADE * math.log10(last / first)))
    sums = np.zeros((2, len(grid), count))
    starts = [np.flatnonzero(inside), *(np.flatnonzero(labels == label) for label in present)]
    found = spread(partial(_landings, walk, labels, count, grid), starts, progress)
    sums[1] = next(found)
    for label, landings in zip(present, found, strict=True):
        sums[0, :, label] = landings[:, label]
    return TimedCrossing(sizes, grid, sums, int(inside.sum()), tau)


def _landings(walk: TimedWalk, labels: Array, count: int, times: Array, start: Array) -> Array:
    """(times, count): the walkers in each community, of one from each start node."""
    return len(start) * np.array([np.bincount(labels + 1, field, count + 1)[1:] for field in walk.frames(start, times)])
