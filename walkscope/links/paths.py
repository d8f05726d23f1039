"""Sums over the paths of two and of three steps between pairs of nodes. Pairs come grouped by their first node."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from walkscope.arrays import Array
from walkscope.compiling import compiled, filled, intrinsic
from walkscope.links.graph import Graph

C, AA, RA, LCL, CAA, CRA, CH2, CH3 = range(8)
BIT_WORDS = 2**21


@intrinsic
def count_bits(context: Any, word: Any) -> tuple[Any, Any]:
    from numba import types

    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


def two_step_terms(graph: Graph, x: Array, y: Array, *, distant: bool = False) -> SimpleNamespace:
    """What the neighbourhood indices are made of. `distant` takes the pairs to have no common neighbour."""
    sums = np.zeros((8, len(x))) if distant else _two_step_sums(graph.indptr, graph.indices, x, y).T.copy()
    return SimpleNamespace(
        kx=graph.degrees[x],
        ky=graph.degrees[y],
        mean_degree=2 * graph.n_links / graph.n_nodes,
        leaves=graph.leaves[x] + graph.leaves[y],
        c=sums[C],
        aa=sums[AA],
        ra=sums[RA],
        lcl=sums[LCL],
        car=sums[C] * sums[LCL],
        caa=sums[CAA],
        cra=sums[CRA],
        ch2=sums[CH2],
        ch3=sums[CH3],
    )


def three_step_terms(graph: Graph, x: Array, y: Array, *, hebb: bool) -> SimpleNamespace:
    """L3 for unlinked pairs and, with `hebb`, the far dearer Cannistraci-Hebb sums."""
    l3, ch2, ch3 = _three_step_sums(graph.indptr, graph.indices, x, y, hebb)
    return SimpleNamespace(l3=l3, ch2=ch2, ch3=ch3)


@compiled(error_model="numpy")
def _two_step_sums(indptr: Array, indices: Array, xs: Array, ys: Array) -> Array:
    """Each pair's common neighbours are a bit set over the neighbours of x, so that g(s) is a count of shared bits."""
    n = len(indptr) - 1
    sums = filled(np.empty((len(xs), 8)), 0)
    pair_of, bit_of = filled(np.empty(n, np.int64), -1), filled(np.empty(n, np.int32), -1)
    around, bits = filled(np.empty(n // 64 + 1, np.int64), 0), np.empty(n, np.int64)
    reached = np.empty(len(indices) + 1, np.int64)
    first = 0
    while first < len(xs):
        x = xs[first]
        neighbours = indices[indptr[x] : indptr[x + 1]]
        words = len(neighbours) // 64 + 1
        last = first
        while last < len(xs) and xs[last] == x and pair_of[ys[last]] < 0 and (last - first) * words < BIT_WORDS:
            pair_of[ys[last]] = last
            last += 1
        common = filled(np.empty((last - first, words), np.int64), 0)
        # Which paths end at a wanted node is unpredictable, so they are gathered without a branch.
        ends, count = filled(np.empty(len(neighbours) + 1, np.int64), 0), 0
        for bit, s in enumerate(neighbours):
            bit_of[s] = bit
            for entry in range(indptr[s], indptr[s + 1]):
                reached[count] = pair_of[indices[entry]]
                count += reached[count] >= 0
            ends[bit + 1] = count
            for position in range(ends[bit], count):
                common[reached[position] - first, bit >> 6] |= 1 << (bit & 63)

        for place, s in enumerate(neighbours):
            if ends[place] == ends[place + 1]:
                continue
            degree, count = indptr[s + 1] - indptr[s], 0
            share, log_share = 1 / degree, 1 / np.log2(degree)
            for entry in range(indptr[s], indptr[s + 1]):
                bits[count] = bit_of[indices[entry]]
                count += bits[count] >= 0
            for position in range(count):
                around[bits[position] >> 6] |= 1 << (bits[position] & 63)
            used = (bits[count - 1] >> 6) + 1 if count else 0
            for position in range(ends[place], ends[place + 1]):
                pair, inside = reached[position], 0
                for word in range(used):
                    inside += count_bits(around[word] & common[pair - first, word])
                isolation = 1 / (degree - inside - 1)
                sums[pair, C] += 1
                sums[pair, AA] += log_share
                sums[pair, RA] += share
                sums[pair, LCL] += inside / 2
                sums[pair, CAA] += inside * log_share
                sums[pair, CRA] += inside * share
                sums[pair, CH2] += (1 + inside) * isolation
                sums[pair, CH3] += isolation
            around[:used] = 0

        for s in neighbours:
            bit_of[s] = -1
        for pair in range(first, last):
            pair_of[ys[pair]] = -1
        first = last
    return sums


@compiled(error_model="numpy")
def _three_step_sums(indptr: Array, indices: Array, xs: Array, ys: Array, hebb: bool) -> Array:
    """Paths are x-a-b-y. For each x, the nodes a that lead to each b are listed once and serve every y."""
    n = len(indptr) - 1
    sums = filled(np.empty((3, len(xs))), 0)
    via, via_count = np.empty(len(indices), np.int32), filled(np.empty(n, np.int32), 0)  # b's list starts at indptr[b]
    arriving = filled(np.empty(n), 0)
    inner, inner_to = np.empty(n, np.int32), filled(np.empty(n, np.int64), -1)
    beside_x, beside_y = filled(np.empty(n, np.int64), -1), filled(np.empty(n, np.int64), -1)
    factor2, factor3 = np.empty(n), np.empty(n)
    first = 0
    while first < len(xs):
        x = xs[first]
        for a in indices[indptr[x] : indptr[x + 1]]:
            beside_x[a] = x
            for b in indices[indptr[a] : indptr[a + 1]]:
                via[indptr[b] + via_count[b]] = a
                via_count[b] += 1
                arriving[b] += 1 / np.sqrt((indptr[a + 1] - indptr[a]) * (indptr[b + 1] - indptr[b]))

        pair = first
        while pair < len(xs) and xs[pair] == x:
            last_steps = indices[indptr[ys[pair]] : indptr[ys[pair] + 1]]
            for b in last_steps:
                sums[0, pair] += arriving[b]
            if hebb:
                size = 0
                for b in last_steps:
                    beside_y[b] = pair
                    if via_count[b]:
                        inner_to[b], inner[size] = pair, b
                        size += 1
                for b in last_steps:
                    for entry in range(indptr[b], indptr[b] + via_count[b]):
                        if inner_to[via[entry]] != pair:
                            inner_to[via[entry]], inner[size] = pair, via[entry]
                            size += 1
                for node in inner[:size]:
                    inside = 0
                    for entry in range(indptr[node], indptr[node + 1]):
                        inside += inner_to[indices[entry]] == pair
                    ends = int(beside_x[node] == x) + int(beside_y[node] == pair)
                    factor3[node] = 1 / np.sqrt(1 + indptr[node + 1] - indptr[node] - inside - ends)
                    factor2[node] = np.sqrt(1 + inside) * factor3[node]
                for b in last_steps:
                    for entry in range(indptr[b], indptr[b] + via_count[b]):
                        sums[1, pair] += factor2[via[entry]] * factor2[b]
                        sums[2, pair] += factor3[via[entry]] * factor3[b]
            pair += 1

        for a in indices[indptr[x] : indptr[x + 1]]:
            for b in indices[indptr[a] : indptr[a + 1]]:
                via_count[b], arriving[b] = 0, 0
        first = pair
    return sums
