"""The approximate minimum degree order (Amestoy, Davis and Duff 1996), which gives up once the factors grow too large.

Eliminating a node links all its neighbours. That clique is kept as one list under the node's number, so that a node's
own list, of nodes and cliques, never grows.
"""

import numpy as np

from walkscope.arrays import Array
from walkscope.compiling import compiled, filled

_NODE, _CLIQUE, _GONE = 0, 1, 2
_NEARLY_ALL = 0.8
"""Once a clique holds this share of the nodes that are left, their order no longer matters."""


@compiled
def rank_by_degree(indptr: Array, lists: Array, is_held: Array, most_entries: float, ranks: Array) -> bool:
    """Give nodes their turn in `ranks`, and say whether the factors stay within the limit. Overwrites `lists`.

    Held nodes keep the rank that they have, and so do those whose order does not matter.
    """
    nodes = len(indptr) - 1
    states, ends, degrees = filled(np.empty(nodes, np.int8), 0), np.empty(nodes, np.int64), np.empty(nodes, np.int64)
    seen, outside = filled(np.empty(nodes, np.int64), -1), filled(np.empty(nodes, np.int64), 0)
    pool, used = np.empty(2 * nodes, np.int32), 0
    firsts, sizes = np.empty(nodes, np.int64), np.empty(nodes, np.int64)
    # A ring for each degree, whose head is number `nodes + degree`.
    after, before = np.empty(2 * nodes + 1, np.int64), np.empty(2 * nodes + 1, np.int64)
    for place in range(len(after)):
        after[place] = before[place] = place
    for node in range(nodes):
        ends[node], degrees[node] = indptr[node + 1], indptr[node + 1] - indptr[node]
        if not is_held[node]:
            _move(node, nodes + degrees[node], after, before)

    done = lowest = 0
    while lowest <= nodes:
        pivot = after[nodes + lowest]
        if pivot >= nodes:
            lowest += 1
            continue
        _move(pivot, pivot, after, before)
        if used + nodes > len(pool):
            full, pool = pool, np.empty(2 * len(pool), np.int32)
            for place in range(used):
                pool[place] = full[place]
        states[pivot], seen[pivot], ranks[pivot], firsts[pivot] = _CLIQUE, pivot, done, used
        done += 1
        for entry in range(indptr[pivot], ends[pivot]):
            item = lists[entry]
            if states[item] == _CLIQUE and item != pivot:
                states[item] = _GONE
                for place in range(firsts[item], firsts[item] + sizes[item]):
                    if seen[pool[place]] != pivot:
                        seen[pool[place]], pool[used] = pivot, pool[place]
                        used += 1
            elif states[item] == _NODE and seen[item] != pivot:
                seen[item], pool[used] = pivot, item
                used += 1
        size = used - firsts[pivot]
        if size * (size + 1) / 2 > most_entries:
            return False
        if size >= _NEARLY_ALL * (nodes - done):
            return True

        for place in range(firsts[pivot], used):
            for entry in range(indptr[pool[place]], ends[pool[place]]):
                item = lists[entry]
                if states[item] == _CLIQUE and item != pivot:
                    outside[item] = (outside[item] if seen[item] == pivot else sizes[item]) - 1
                    seen[item] = pivot

        used, left = firsts[pivot], size
        for place in range(used, used + size):
            node, beyond = pool[place], 0
            kept = indptr[node]
            for entry in range(indptr[node], ends[node]):
                item = lists[entry]
                if states[item] == _CLIQUE and item != pivot and not outside[item]:
                    states[item] = _GONE
                elif states[item] != _GONE and item != pivot and (states[item] == _CLIQUE or seen[item] != pivot):
                    beyond += outside[item] if states[item] == _CLIQUE else 1
                    lists[kept] = item
                    kept += 1
            lists[kept], ends[node] = pivot, kept + 1
            if beyond or is_held[node]:
                degrees[node], pool[used] = min(degrees[node], beyond), node
                used += 1
            else:  # All its neighbours are in the clique, so it can go at no further cost.
                _move(node, node, after, before)
                states[node], ranks[node] = _GONE, done
                done, left = done + 1, left - 1
        sizes[pivot] = left
        most_entries -= (size + left) * (size - left + 1) / 2
        for place in range(firsts[pivot], used):
            node = pool[place]
            if not is_held[node]:
                degrees[node] = min(degrees[node] + left, nodes - done) - 1
                # Pairs within the clique are linked already (Rothberg and Eisenstat 1998).
                score = int(np.sqrt(max(degrees[node] ** 2 - (left - 1) ** 2, 0)))
                _move(node, nodes + score, after, before)
                lowest = min(lowest, score)
    return True


@compiled
def _move(node: int, head: int, after: Array, before: Array) -> None:
    """Take a node out of its ring, and put it first in the head's. As its own head, it is in none."""
    after[before[node]], before[after[node]] = after[node], before[node]
    after[node] = before[node] = node
    following = after[head]
    after[node], before[node] = following, head
    after[head] = before[following] = node
