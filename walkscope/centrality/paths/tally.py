"""What every search is given, and the kernel that adds up what the searches find."""

from typing import NamedTuple

import numpy as np

from walkscope.arrays import Array
from walkscope.compiling import compiled

SHARE, DISTANCE, SHARE_VARIANCE, DISTANCE_VARIANCE, FARTHEST = range(5)
ONE = np.uint64(1)


class Core(NamedTuple):
    """A graph in which each component is one run of nodes, and a node stands also for the trees that hang from it.

    Node numbers are unsigned, which saves numba a test for negative ones at each use.
    """

    indptr: Array
    indices: Array
    lengths: Array
    """Empty where paths count hops."""
    shortest: Array
    """The least of each node's lengths."""
    firsts: Array
    stops: Array
    masses: Array
    heights: Array
    tallest: float


class Sources(NamedTuple):
    nodes: Array
    weights: Array
    """How many nodes each stands for."""
    spreads: Array
    """For the second of a pair of draws, what the square of their difference adds to the variance; else 0."""


class Tally(NamedTuple):
    sums: Array
    """For each node, over the sources other than itself, in the rows named above."""
    far_ends: Array
    """For each source, the other node that holds the farthest target."""
    reaches: Array
    """How far that target is."""


@compiled
def add_search(core: Core, sources: Sources, i: int, queue: Array, found: Array, tally: Tally) -> None:
    """Tally search number i, whose nodes are in `queue` by rising distance, and its values in `found[i % 2]`."""
    source, weight, spread, sums = sources.nodes[i], sources.weights[i], sources.spreads[i], tally.sums
    first, stop, turn = np.uint64(core.firsts[source]), np.uint64(core.stops[source]), i & 1
    shares, distance = found[turn, SHARE], found[turn, DISTANCE]
    height, own = core.heights[source], sums[FARTHEST, source]
    for node in range(first, stop):
        sums[SHARE, node] += weight * shares[node]
        sums[DISTANCE, node] += weight * distance[node]
        sums[FARTHEST, node] = max(sums[FARTHEST, node], distance[node] + height)
    sums[FARTHEST, source] = own
    if spread:
        for row in range(2):
            for node in range(first, stop):
                difference = found[0, row, node] - found[1, row, node]
                sums[SHARE_VARIANCE + row, node] += spread * difference * difference
    place = stop - first - ONE
    while place and distance[queue[place]] + core.tallest > tally.reaches[i]:
        end = queue[place]
        if distance[end] + core.heights[end] > tally.reaches[i]:
            tally.far_ends[i], tally.reaches[i] = end, distance[end] + core.heights[end]
        place -= ONE
