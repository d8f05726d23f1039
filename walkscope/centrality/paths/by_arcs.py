"""Kernels that search from one source at a time, and list the arcs of all shortest paths (Brandes 2001).

Nodes get places in the order in which they are reached, and the arcs join places, so that the passes over them stay
in the cache. A path from s to t is found from both ends. Its node v is credited from s with 3x² − 2x³, where x rises
from 0 at the path's first inner node to 1 at its last. The two credits add up to 1, and a sample of sources errs less,
because a node gets little from the sources beside it (after Geisberger et al. 2008, who credit d(s, v)/d(s, t)).
x counts hops even where there are lengths, as one long edge would make a neighbour the far end.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from walkscope.arrays import Array
from walkscope.centrality.paths.tally import DISTANCE, ONE, SHARE, Core, Sources, Tally, add_search
from walkscope.compiling import compiled, intrinsic

TIE = 1e-10
"""Paths whose lengths differ by less than this share are equally short."""
_ONE_PATH, _MOST_PATHS = 2.0**-1000, 2.0**1000
_UNSEEN, _AHEAD = np.uint32(2**32 - 1), np.uint64(8)


class _Room(NamedTuple):
    """`places` and `found` are by node, `tails` and `heads` by arc, and the rest by place."""

    places: Array
    queue: Array
    masses: Array
    away: Array
    paths: Array
    squares: Array
    cubes: Array
    hops: Array
    credits: Array
    tails: Array
    heads: Array
    found: Array


class _Calendar(NamedTuple):
    """A queue of offers, each a distance to a node. They wait in buckets by distance; the nearest bucket is a heap."""

    buckets: Array
    distances: Array
    nodes: Array
    following: Array
    heap: Array


def search(core: Core, sources: Sources, tally: Tally, *, credit: bool = True) -> None:
    """Without `credit`, only distances are found."""
    nodes, edges = len(core.masses), len(core.indices) // 2 + 2
    places, queue, masses = np.zeros((3, nodes + 2 * int(_AHEAD)), np.uint32)
    masses[:] = 1
    away, paths, squares, cubes, hops, credits = np.zeros((6, nodes))
    tails, heads = np.empty((2, edges), np.uint32)
    hops, found = hops if len(core.lengths) else away, np.zeros((2, 2, nodes))
    room = _Room(places, queue, masses, away, paths, squares, cubes, hops, credits, tails, heads, found)
    if len(core.lengths):
        ends, following, heap = np.empty((3, edges), np.uint32)
        calendar = _Calendar(np.empty(nodes, np.uint32), np.empty(edges), ends, following, heap)
        _sweep_by_lengths(core, sources, credit, room, calendar, tally)
    else:
        _sweep_by_hops(core, sources, credit, room, tally)


@intrinsic
def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """Start to load array[index] into the cache."""
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data, flag = context.make_array(array)(context, builder, arguments[0]).data, ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
        address = builder.bitcast(builder.gep(data, [builder.zext(arguments[1], ir.IntType(64))]), cgutils.voidptr_t)
        prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(prefetch, [address, flag(0), flag(3), flag(1)])

    return types.void(array, types.uint32), code


@compiled
def _sweep_by_hops(core: Core, sources: Sources, credit: bool, room: _Room, tally: Tally) -> None:
    indptr, indices = core.indptr, core.indices
    places, queue, away, tails, heads = room.places, room.queue, room.away, room.tails, room.heads
    for i in range(len(sources.nodes)):
        source = sources.nodes[i]
        for each in range(np.uint64(core.firsts[source]), np.uint64(core.stops[source])):
            places[each] = _UNSEEN
        places[source], queue[0] = 0, source
        done, queued, level_end, arcs, level = np.uint64(0), ONE, np.uint64(0), np.uint64(0), -1.0
        while done < queued:
            if done == level_end:
                level_end, level = queued, level + 1
            _prefetch(indptr, queue[done + _AHEAD + _AHEAD])
            _prefetch(indices, indptr[queue[done + _AHEAD]])
            _prefetch(places, queue[done + _AHEAD])
            node, away[done] = np.uint64(queue[done]), level
            entry, last = np.uint64(indptr[node]), np.uint64(indptr[node + ONE])
            # Every neighbour is written down and kept only if it counts, as a branch here cannot be predicted.
            while entry < last:
                neighbour = indices[entry]
                place = np.uint64(places[neighbour])
                places[neighbour] = heads[arcs] = min(place, queued)
                queue[queued], tails[arcs] = neighbour, done
                queued += np.uint64(place > queued)
                arcs += np.uint64(place >= level_end)
                entry += ONE
            done += ONE
        _finish(core, sources, i, arcs if credit else np.uint64(0), room, tally)


@compiled
def _sweep_by_lengths(
    core: Core, sources: Sources, credit: bool, room: _Room, calendar: _Calendar, tally: Tally
) -> None:
    indptr, indices, lengths = core.indptr, core.indices, core.lengths
    places, queue, tails, heads = room.places, room.queue, room.tails, room.heads
    buckets, offered, ends, following, heap = calendar
    buckets_per_length = 0.0
    for i in range(len(sources.nodes)):
        source, best = sources.nodes[i], room.found[i & 1, DISTANCE]
        first, stop = np.uint64(core.firsts[source]), np.uint64(core.stops[source])
        for each in range(first, stop):
            places[each], best[each], buckets[each - first] = _UNSEEN, np.inf, 0
        best[source], offered[1], ends[1], following[1], buckets[0] = 0.0, 0.0, source, 0, 1
        done, arcs, offers, heaped, bucket = np.uint64(0), np.uint64(0), ONE, np.uint64(0), np.uint64(0)
        last_bucket, unreached, ceiling = float(stop - first - ONE), stop - first - ONE, 0.0
        while done < stop - first:
            offer, buckets[bucket] = buckets[bucket], 0
            while offer:
                if offered[offer] == best[ends[offer]]:
                    heaped += ONE
                    _push(heap, heaped, offer, offered)
                offer = following[offer]
            if not heaped:
                bucket += ONE
                continue
            node, away = np.uint64(ends[heap[1]]), offered[heap[1]]
            heaped -= ONE
            _drop_first(heap, heaped, offered)
            if away > best[node]:
                continue
            places[node], queue[done], room.away[done] = done, node, away
            if unreached or away + core.shortest[node] <= ceiling:  # in a complete network, this spares most rows
                for entry in range(np.uint64(indptr[node]), np.uint64(indptr[node + ONE])):
                    neighbour, through = indices[entry], away + lengths[entry]
                    if through <= best[neighbour] * (1 + TIE) and places[neighbour] == _UNSEEN:
                        offers += ONE
                        offered[offers], ends[offers], tails[offers] = through, neighbour, done
                        if through < best[neighbour]:
                            unreached -= np.uint64(best[neighbour] == np.inf)
                            later = np.uint64(min(through * buckets_per_length, last_bucket))
                            best[neighbour], following[offers], buckets[later] = through, buckets[later], offers
                            ceiling = max(ceiling, through * (1 + TIE))
                            _prefetch(indices, indptr[neighbour])
                            _prefetch(lengths, indptr[neighbour])
            done += ONE
        for made in range(ONE + ONE, offers + ONE):  # the offers that were never beaten are the arcs
            tails[arcs], heads[arcs] = tails[made], places[ends[made]]
            arcs += np.uint64(offered[made] <= best[ends[made]] * (1 + TIE))
        buckets_per_length = last_bucket / (2 * room.away[done - ONE])  # the next search will reach about as far
        _finish(core, sources, i, arcs if credit else np.uint64(0), room, tally)


@compiled(forceinline=True)
def _push(heap: Array, hole: np.uint64, offer: int, offered: Array) -> None:
    while hole > ONE and offered[heap[hole >> ONE]] > offered[offer]:
        heap[hole], hole = heap[hole >> ONE], hole >> ONE
    heap[hole] = offer


@compiled(forceinline=True)
def _drop_first(heap: Array, left: np.uint64, offered: Array) -> None:
    last, hole = heap[left + ONE], ONE
    while hole + hole <= left:
        child = hole + hole + np.uint64(offered[heap[hole + hole + ONE]] < offered[heap[hole + hole]])
        if offered[heap[child]] >= offered[last]:
            break
        heap[hole], hole = heap[child], child
    heap[hole] = last


@compiled(error_model="numpy")
def _finish(core: Core, sources: Sources, i: int, arcs: np.uint64, room: _Room, tally: Tally) -> None:
    """Credit the nodes along the listed arcs, and tally the search."""
    places, queue, masses, away, paths, squares, cubes, hops, credits, tails, heads, found = room
    first, stop = np.uint64(core.firsts[queue[0]]), np.uint64(core.stops[queue[0]])
    if arcs:
        if core.tallest:
            for place in range(stop - first):
                masses[place] = core.masses[queue[place]]
        for place in range(stop - first):
            paths[place] = squares[place] = cubes[place] = 0.0
        paths[0], overflow, uneven, by_length = _ONE_PATH, False, False, len(core.lengths) > 0
        for arc in range(arcs):
            tail, head = tails[arc], heads[arc]
            if by_length:  # hops are infinite to a node whose shortest paths differ in them
                differ = (paths[head] > 0) & (hops[head] != hops[tail] + 1)
                hops[head] = np.inf if differ else hops[tail] + 1
                uneven |= differ
            paths[head] += paths[tail]
            overflow |= paths[head] > _MOST_PATHS
        if overflow:  # A lattice 1,000 nodes wide has that many shortest paths, so count in logarithms.
            for place in range(ONE, stop - first):
                paths[place] = -np.inf
            for arc in range(arcs):
                one, other = paths[heads[arc]], paths[tails[arc]]
                paths[heads[arc]] = max(one, other) + math.log1p(math.exp(-abs(one - other)))
        _credit_by_hops(room, stop - first, arcs, overflow)
        if uneven:
            _credit_the_rest(room, stop - first, arcs, overflow)
    for node in range(first, stop):
        found[i & 1, SHARE, node], found[i & 1, DISTANCE, node] = credits[places[node]], away[places[node]]
    add_search(core, sources, i, queue, found, tally)


@compiled(error_model="numpy", forceinline=True)
def _share(paths: Array, tail: int, head: int, in_logarithms: bool) -> float:
    return math.exp(paths[tail] - paths[head]) if in_logarithms else float(paths[tail] / paths[head])


@compiled(error_model="numpy")
def _credit_by_hops(room: _Room, nodes: np.uint64, arcs: np.uint64, in_logarithms: bool) -> None:
    """For the targets with finite hops, where x = (hops(v) − 1)/(hops(t) − 2), or ½ if v is the only inner node.

    squares[v] sums, over the targets beyond v, their mass × the share of their paths that pass v / (hops(t) − 2)².
    """
    _, _, masses, _, paths, squares, cubes, hops, credits, tails, heads, _ = room
    while arcs:
        arcs -= ONE
        tail, head = tails[arcs], heads[arcs]
        share = _share(paths, tail, head, in_logarithms)
        if hops[head] > 2:
            step = 1 / (hops[head] - 2)
            own = masses[head] * step * step
            squares[tail] += share * (own + squares[head])
            cubes[tail] += share * (own * step + cubes[head])
        else:
            squares[tail] += share * masses[head] / 2
    for place in range(nodes):
        before = min(hops[place], float(nodes)) - 1
        credits[place] = (
            before * before * (3 * squares[place] - 2 * before * cubes[place]) if before else squares[place]
        )
        squares[place] = cubes[place] = 0.0
    credits[0] = 0.0


@compiled(error_model="numpy")
def _credit_the_rest(room: _Room, nodes: np.uint64, arcs: np.uint64, in_logarithms: bool) -> None:
    """For the other targets, x = d(s, v)/d(s, t). Here squares[v] sums mass × share × x², and cubes[v] has x³."""
    _, _, masses, away, paths, squares, cubes, hops, credits, tails, heads, _ = room
    while arcs:
        arcs -= ONE
        tail, head = tails[arcs], heads[arcs]
        x, mass = away[tail] / away[head], masses[head] * (hops[head] == np.inf)
        share = x * x * _share(paths, tail, head, in_logarithms)
        squares[tail] += share * (mass + squares[head])
        cubes[tail] += share * x * (mass + cubes[head])
    for place in range(nodes):
        credits[place] += 3 * squares[place] - 2 * cubes[place]
