"""A network made ready for searches: trees folded, nodes renumbered, and each component's method and work forecast.

Work is counted from nodes and arcs, in units of about a nanosecond of one core. No clock is read, so that a network
always gets the same method.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from walkscope.arrays import Array, Sparse
from walkscope.centrality.paths import by_arcs, by_levels
from walkscope.centrality.paths.tally import DISTANCE, FARTHEST, Core, Sources, Tally
from walkscope.centrality.paths.trees import Trees
from walkscope.parallel import spread
from walkscope.progress import Progress, silent

_LANDMARKS, _WORTH_A_SURVEY = 8, 10**8
_BATCH_WORK, _LEAST_BATCH = 2 * 10**8, 16


def search_work(nodes: Array | int, arcs: Array | int, *, by_length: bool) -> Array:
    """Of one search that reads every arc."""
    return np.asarray(60.0 * nodes + 2.5 * arcs if by_length else 25.0 * nodes + 3.0 * arcs)


@dataclass(frozen=True, eq=False)
class Searches:
    core: Core
    order: Array
    """The network's number for each node of the core."""
    work: Array
    """Of a search from each."""
    is_small_world: Array

    @classmethod
    def of(
        cls, matrix: Sparse, components: Array, trees: Trees, *, by_length: bool, progress: Progress = silent
    ) -> Self:
        left = np.flatnonzero(trees.parents < 0)
        left = left[np.bincount(components[left])[components[left]] > 1]
        order = left[np.argsort(components[left], kind="stable")]
        core = _core(matrix, order, components, trees, by_length)
        sizes, arcs = core.stops - core.firsts, core.indptr[core.stops] - core.indptr[core.firsts]
        plain = cls(core, order, search_work(sizes, arcs, by_length=by_length), np.zeros(len(order), dtype=bool))
        if plain.work.sum() < _WORTH_A_SURVEY:
            return plain
        distances = plain._landmark_distances(progress)
        surveyed = plain if by_length else plain._with_small_worlds(distances)
        # Components keep their places, and so their work and method.
        order = order[surveyed._neighbourly_order(distances)]
        return replace(surveyed, core=_core(matrix, order, components, trees, by_length), order=order)

    def tally(self, sources: Sources, progress: Progress = silent, *, credit: bool = True) -> Tally:
        """Without `credit`, only distances are needed. A pair of draws must start at an even place."""
        pair_work = self.work[sources.nodes][::2] * 2
        batch_of = np.cumsum(np.minimum(pair_work / _BATCH_WORK, 2 / _LEAST_BATCH)).astype(int)
        cuts = 2 * (1 + np.flatnonzero(np.diff(batch_of)))
        batches = [Sources(*batch) for batch in zip(*(np.split(each, cuts) for each in sources), strict=True)]
        sums, far_ends, reaches = np.zeros((5, len(self.order))), [], []
        for part in spread(partial(self._search, credit=credit), batches, progress):
            add_sums(sums, part.sums)
            far_ends.append(part.far_ends)
            reaches.append(part.reaches)
        return Tally(sums, np.concatenate(far_ends), np.concatenate(reaches))

    def _search(self, sources: Sources, *, credit: bool) -> Tally:
        count, is_small_world = len(sources.nodes), self.is_small_world[sources.nodes]
        tally = Tally(np.zeros((5, len(self.order))), np.zeros(count, np.uint32), np.zeros(count))
        methods: list[tuple[Array, Callable[[Core, Sources, Tally], None]]] = [
            (is_small_world, by_levels.search),
            (~is_small_world, partial(by_arcs.search, credit=credit)),
        ]
        for chosen, search in methods:
            if chosen.any():
                part = Tally(tally.sums, tally.far_ends[chosen], tally.reaches[chosen])
                search(self.core, Sources(*(each[chosen] for each in sources)), part)
                tally.far_ends[chosen], tally.reaches[chosen] = part.far_ends, part.reaches
        return tally

    def _landmark_distances(self, progress: Progress) -> Array:
        """Rows of each node's distance to a random node of its component, whatever the seed of an estimate."""
        firsts = np.unique(self.core.firsts)
        landmarks = np.random.default_rng(0).integers(firsts, self.core.stops[firsts], (_LANDMARKS, len(firsts)))
        tallies = spread(partial(self._search, credit=False), [weighted(each) for each in landmarks], progress)
        return np.array([each.sums[DISTANCE].copy() for each in tallies])

    def _with_small_worlds(self, distances: Array) -> Self:
        """A component is searched by levels if that spares it half of its arcs."""
        firsts, sizes = np.unique(self.core.firsts, return_counts=True)
        degrees = np.diff(self.core.indptr)
        level_arcs = [np.bincount(self.core.firsts + hops.astype(int), degrees, len(hops)) for hops in distances]
        arcs, spared = np.add.reduceat(degrees, firsts), np.maximum.reduceat(level_arcs, firsts, axis=1).mean(axis=0)
        most_levels = 2 * np.maximum.reduceat(distances, firsts, axis=1).min(axis=0)
        chosen = np.repeat((2 * spared > arcs) & (most_levels <= by_levels.MOST_LEVELS), sizes)
        work = np.repeat(12.0 * sizes + 2.0 * (arcs - spared), sizes)
        return replace(self, work=np.where(chosen, work, self.work), is_small_world=chosen)

    def _neighbourly_order(self, distances: Array) -> Array:
        """Each run of nodes is then a compact region, which serves the cache and makes a stratum to draw sources from.

        A small world has no regions, and goes by degree.
        """
        from scipy.spatial import KDTree

        regions = np.argsort(KDTree(distances.T).indices)
        within = np.where(self.is_small_world, -np.diff(self.core.indptr).astype(int), regions)
        return np.lexsort((within, self.core.firsts))


def weighted(nodes: Array, weights: Array | float = 1.0) -> Sources:
    """Sources that are chosen, not drawn, and so add no variance."""
    return Sources(nodes.astype(np.uint32), np.ones(len(nodes)) * weights, np.zeros(len(nodes)))


def add_sums(sums: Array, more: Array) -> None:
    sums[:FARTHEST] += more[:FARTHEST]
    np.maximum(sums[FARTHEST], more[FARTHEST], out=sums[FARTHEST])


def _core(matrix: Sparse, order: Array, components: Array, trees: Trees, by_length: bool) -> Core:
    part = matrix[order][:, order]
    labels, heights = components[order], trees.heights[order]
    firsts, stops = (np.searchsorted(labels, labels, side).astype(np.uint32) for side in ("left", "right"))
    lengths = part.data.astype(np.float64, copy=False) if by_length else np.empty(0)
    indptr, indices, masses = (each.astype(np.uint32) for each in (part.indptr, part.indices, trees.masses[order]))
    shortest = np.minimum.reduceat(lengths, part.indptr[:-1]) if by_length else np.empty(0)
    return Core(indptr, indices, lengths, shortest, firsts, stops, masses, heights, float(heights.max(initial=0)))
