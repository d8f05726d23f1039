"""Kernels that count hops in a small world, where a few levels hold nearly all nodes.

The arcs between two levels are read from the side that has fewer (Beamer et al. 2012), so those of the heaviest level
are never read: in a complete network a search reads only its source's. From s, a node v of a path to t is credited
with (d(s, v) − 1)/(d(s, t) − 2), or ½ if it is the only inner node: see `by_arcs` for why.
"""

from typing import NamedTuple

import numpy as np

from walkscope.arrays import Array
from walkscope.centrality.paths.tally import DISTANCE, ONE, SHARE, Core, Sources, Tally, add_search
from walkscope.compiling import compiled

MOST_LEVELS = 60
"""With no more levels than this, a float can count the shortest paths of any network."""
_ONE_PATH = 2.0**-900


class _Room(NamedTuple):
    """Level k is queue[bounds[k]:bounds[k + 1]], and has arcs[k] arcs. `paths` is in the queue's order."""

    queue: Array
    bounds: Array
    arcs: Array
    paths: Array
    passed: Array
    found: Array


def search(core: Core, sources: Sources, tally: Tally) -> None:
    nodes = len(core.masses)
    queue, bounds, arcs = np.zeros((3, nodes + 2), np.uint32)
    paths, passed = np.zeros((2, nodes + 1))
    _sweep(core, sources, _Room(queue, bounds, arcs, paths, passed, np.zeros((2, 2, nodes))), tally)


@compiled
def _sweep(core: Core, sources: Sources, room: _Room, tally: Tally) -> None:
    for i in range(len(sources.nodes)):
        source = sources.nodes[i]
        levels = _count_paths(core, source, room)
        _pass_back(core, source, levels, room, room.found[i & 1])
        add_search(core, sources, i, room.queue, room.found, tally)


@compiled
def _row_sum(indptr: Array, indices: Array, node: np.uint64, values: Array) -> float:
    total, entry, last = 0.0, np.uint64(indptr[node]), np.uint64(indptr[node + ONE])
    while entry + np.uint64(4) <= last:  # in fours, so that one addition need not wait for the last
        pair = values[indices[entry]] + values[indices[entry + ONE]]
        total += pair + (values[indices[entry + np.uint64(2)]] + values[indices[entry + np.uint64(3)]])
        entry += np.uint64(4)
    while entry < last:
        total += values[indices[entry]]
        entry += ONE
    return total


@compiled
def _spread_rows(
    indptr: Array, indices: Array, queue: Array, begin: np.uint64, end: np.uint64, given: Array, values: Array
) -> None:
    for place in range(begin, end):
        node, amount = np.uint64(queue[place]), given[place]
        for entry in range(np.uint64(indptr[node]), np.uint64(indptr[node + ONE])):
            values[indices[entry]] += amount


@compiled
def _count_paths(core: Core, source: int, room: _Room) -> int:
    """List the nodes level by level, and return the last level.

    `arriving` is 0 at a node that is not reached. It is the node's count of paths only until its level is listed.
    """
    indptr, indices = core.indptr, core.indices
    first, stop = np.uint64(core.firsts[source]), np.uint64(core.stops[source])
    queue, bounds, arcs, paths, arriving, _ = room
    for each in range(first, stop):
        arriving[each] = 0.0
    arriving[source], queue[0] = _ONE_PATH, source
    level, begin, end, arcs_left = 0, np.uint64(0), ONE, np.uint64(indptr[stop] - indptr[first])
    while True:
        level_arcs = np.uint64(0)
        for place in range(begin, end):
            node = np.uint64(queue[place])
            paths[place] = arriving[node]
            level_arcs += np.uint64(indptr[node + ONE] - indptr[node])
        bounds[level + 1], arcs[level], arcs_left = end, level_arcs, arcs_left - level_arcs
        if not arcs_left:
            return level
        # Each candidate is written down and kept only if it counts, as a branch here cannot be predicted.
        queued = left = end
        if level_arcs + level_arcs < stop - first:
            for place in range(begin, end):
                node = np.uint64(queue[place])
                for entry in range(np.uint64(indptr[node]), np.uint64(indptr[node + ONE])):
                    queue[queued] = neighbour = indices[entry]
                    queued += np.uint64(arriving[neighbour] <= 0)
                    arriving[neighbour] += paths[place]
        else:
            for each in range(first, stop):
                queue[left] = each
                left += np.uint64(arriving[each] <= 0)
            from_beyond = arcs_left < level_arcs + level_arcs
            if not from_beyond:
                _spread_rows(indptr, indices, queue, begin, end, paths, arriving)
            for place in range(end, left):
                node = np.uint64(queue[place])
                count = _row_sum(indptr, indices, node, arriving) if from_beyond else arriving[node]
                queue[queued], paths[queued] = node, count
                queued += np.uint64(count > 0)
            for place in range(end, queued):
                arriving[queue[place]] = paths[place]
        level, begin, end = level + 1, end, queued


@compiled(error_model="numpy")
def _pass_back(core: Core, source: int, levels: int, room: _Room, found: Array) -> None:
    """Set each node's share and distance, from the last level to the first.

    passed[v] sums, over v and the targets t beyond it, mass(t) × paths(v → t) / (paths(source → t) × (d(t) − 2)).
    Level 2 passes on only its own half, as level 1 gets nothing from the targets beyond it.
    """
    indptr, indices, masses, shares, distance = core.indptr, core.indices, core.masses, found[SHARE], found[DISTANCE]
    queue, bounds, arcs, paths, passed, _ = room
    for each in range(np.uint64(core.firsts[source]), np.uint64(core.stops[source])):
        passed[each] = 0.0
    shares[source], distance[source], arcs[levels + 1], bounds[levels + 2] = 0.0, 0.0, 0, bounds[levels + 1]
    for level in range(levels, 0, -1):
        begin, end, away = np.uint64(bounds[level]), np.uint64(bounds[level + 1]), float(level)
        before, inner = max(away - 1, 1.0), away - 2 if level > 2 else 2.0
        from_beyond = 2 * arcs[level + 1] < arcs[level]
        if from_beyond:
            _spread_rows(indptr, indices, queue, end, np.uint64(bounds[level + 2]), paths, passed)
        for place in range(begin, end):
            node, count = np.uint64(queue[place]), paths[place]
            onward = passed[node] if from_beyond else _row_sum(indptr, indices, node, passed)
            shares[node], distance[node] = count * before * onward, away
            paths[place] = (onward if level > 2 else 0.0) + masses[node] / (count * inner)
        for place in range(begin, end):  # only now, or neighbours in one level would pass to each other
            passed[queue[place]] = paths[place]
