"""Single instances of a three-node motif: examples to show, and sets of them that share no node."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from walkscope.arrays import Array, Sparse
from walkscope.compiling import compiled
from walkscope.errors import InputError
from walkscope.motifs.adjacency import motif_matrix
from walkscope.motifs.census import arc_list
from walkscope.motifs.shapes import IN, NONE, OUT, Motif, find_motif

Nodes = frozenset[int]


@dataclass(frozen=True)
class Whereabouts:
    """Where in a network a motif is."""

    participation: Array
    """The instances that hold each node."""
    arcs: Array
    """The arcs that the most instances use. Arcs that tie are all in it, or all left out."""
    n_arcs: int
    """All the arcs that some instance uses."""
    examples: Array


def whereabouts(arcs: Sparse, motif: int | str, *, most_arcs: int = 2_000) -> Whereabouts:
    matrix = motif_matrix(arcs, motif)
    if not matrix.instances:
        raise matrix.motif.absent()
    used = matrix.links.multiply(arcs != 0).tocoo()
    # Part of a tie, taken in the nodes' order, would draw a pattern that is not there.
    left_out = np.partition(used.data, -most_arcs - 1)[-most_arcs - 1] if used.nnz > most_arcs else 0
    busiest = used.data > left_out
    ends = np.column_stack([used.row[busiest], used.col[busiest]])
    return Whereabouts(matrix.participation, ends, used.nnz, list_instances(arcs, motif))


def link_kinds(arcs: Sparse) -> Sparse:
    """The kind of link from each node to each other, with sorted rows."""
    ends = arc_list(arcs)
    binary = csr_array((np.ones(len(ends), dtype=np.uint8), tuple(ends.T)), shape=arcs.shape)
    return (OUT * binary + IN * binary.T).tocsr().sorted_indices()


def list_instances(arcs: Sparse, motif: int | str, *, limit: int = 1_000) -> Array:
    """Up to `limit` instances, one per row. The columns are the motif's nodes, so an open motif's apex is first."""
    shape = find_motif(motif)
    if shape.size != 3:
        raise InputError("Instances are listed for the 13 motifs of three nodes.")
    return _search(link_kinds(arcs), shape, (), limit)


def count_disjoint(kinds: Sparse, motif: Motif, enough: int) -> int:
    """The most instances that share no node, exactly, up to `enough`."""

    def avoiding(banned: Nodes) -> Nodes | None:
        found = _search(kinds, motif, banned, 1)
        return frozenset(found[0].tolist()) if len(found) else None

    used: Nodes = frozenset()
    while len(used) < 3 * enough and (instance := avoiding(used)):
        used |= instance
    if len(used) in (0, 3 * enough):
        return len(used) // 3
    return _largest_packing(_representatives(avoiding, 3 * (enough - 1)), enough)


def _representatives(avoiding: Callable[[Nodes], Nodes | None], spare: int) -> list[Nodes]:
    """A few instances such that, if any instance avoids some `spare` nodes, one of these does.

    Each member of a packing can then be exchanged for one of these, however many instances a hub has.
    """
    kept: list[Nodes] = []
    covers: list[Nodes] = []
    waiting: deque[Nodes] = deque([frozenset()])
    seen = set(waiting)
    while waiting:
        banned = waiting.popleft()
        if any(cover <= banned for cover in covers):
            continue
        instance = next(filter(banned.isdisjoint, kept), None)
        if instance is None:
            instance = avoiding(banned)
            if instance is None:
                covers.append(banned)
                continue
            kept.append(instance)
        if len(banned) < spare:
            wider = [each for node in instance if (each := banned | {node}) not in seen]
            seen.update(wider)
            waiting.extend(wider)
    return kept


def _largest_packing(instances: list[Nodes], enough: int) -> int:
    best = 0
    for place, instance in enumerate(instances):
        if best == enough:
            break
        best = max(best, 1 + _largest_packing(list(filter(instance.isdisjoint, instances[place + 1 :])), enough - 1))
    return best


def _search(kinds: Sparse, motif: Motif, banned: Iterable[int], limit: int) -> Array:
    allowed = np.ones(kinds.shape[0], dtype=np.bool_)
    allowed[list(banned)] = False
    # Of the node orders that a symmetric motif fits, the one that rises is listed.
    matrix = motif.matrix
    ends_alike = np.array_equal(matrix, matrix[np.ix_((0, 2, 1), (0, 2, 1))])
    starts, heads = kinds.indptr.astype(np.int64, copy=False), kinds.indices.astype(np.int32, copy=False)
    return _find(starts, heads, kinds.data, np.array(motif.kinds), ends_alike, motif.symmetries >= 3, allowed, limit)


@compiled
def _kind(starts: Array, heads: Array, kinds: Array, one: int, other: int) -> int:
    low, high = starts[one], starts[one + 1]
    while low < high:
        middle = (low + high) // 2
        if heads[middle] == other:
            return kinds[middle]
        low, high = (middle + 1, high) if heads[middle] < other else (low, middle)
    return NONE


@compiled
def _find(
    starts: Array,
    heads: Array,
    kinds: Array,
    shape: Array,
    ends_alike: bool,
    all_alike: bool,
    allowed: Array,
    limit: int,
) -> Array:
    found, count = np.empty((limit, 3), dtype=np.int32), 0
    seconds = np.empty(len(allowed), dtype=np.int32)
    for apex in range(len(allowed)):
        if not allowed[apex]:
            continue
        n_seconds = 0
        for slot in range(starts[apex], starts[apex + 1]):
            if kinds[slot] == shape[1] and allowed[heads[slot]]:
                seconds[n_seconds] = heads[slot]
                n_seconds += 1
        for slot in range(starts[apex], starts[apex + 1]):
            first = np.int64(heads[slot])  # of the type of `apex`, so that `_kind` is compiled once
            if kinds[slot] != shape[0] or not allowed[first]:
                continue
            # A triangle's last node neighbours both others, so the shorter list serves.
            shorter = shape[2] != NONE and starts[first + 1] - starts[first] < n_seconds
            for second in heads[starts[first] : starts[first + 1]] if shorter else seconds[:n_seconds]:
                if second == first or (ends_alike and second < first) or (all_alike and min(first, second) < apex):
                    continue
                if (
                    allowed[second]
                    and _kind(starts, heads, kinds, first, second) == shape[2]
                    and _kind(starts, heads, kinds, apex, second) == shape[1]
                ):
                    if count == limit:
                        return found
                    found[count, 0], found[count, 1], found[count, 2] = apex, first, second
                    count += 1
    return found[:count]
