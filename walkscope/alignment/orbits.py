"""Graphlet degree vectors: how often each node takes each of the 73 places in a graphlet of two to five nodes."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from walkscope.alignment.graphlets import (
    N_ORBITS,
    Root,
    complement_tables,
    induced_counts,
    orbit_patterns,
    spine_recipes,
)
from walkscope.arrays import Array, Sparse
from walkscope.compiling import compiled
from walkscope.errors import LimitError
from walkscope.progress import Progress, silent
from walkscope.settings import settings

MAX_DEGREE = 55_108  # the largest whose fourth power, which bounds every count, fits in 63 bits
STEPS_PER_BATCH = 10**8
# The orbits that `spine_recipes` cannot express.
EDGE, FIVE_CYCLE, BRIDGE_OVER_DIAMOND, TIP_OF_NEAR_CLIQUE, FIVE_CLIQUE = 0, 34, 62, 70, 72


def orbit_counts(binary: Sparse, *, progress: Progress = silent) -> Array:
    """The n × 73 orbit counts of Pržulj (2007), as int64, for a symmetric matrix without loops.

    Only paths of three nodes and cliques of four are listed. The rest is counted from their common neighbours, as
    `graphlets` explains. A network with more links than gaps is counted through its complement.
    """
    n = binary.shape[0]
    if binary.nnz <= n * (n - 1) // 2:
        return induced_counts(_homomorphisms(binary, progress), orbit_patterns())
    gaps = binary.astype(bool).toarray() == np.eye(n, dtype=bool)
    np.fill_diagonal(gaps, False)
    connected = np.column_stack([_homomorphisms(csr_array(gaps), progress), np.ones(n, dtype=np.int64)])
    anywhere = connected.sum(axis=0)
    patterns, pieces, complements = complement_tables()
    products = np.column_stack([connected[:, rooted] * anywhere[free].prod() for rooted, *free in pieces])
    return induced_counts(products, patterns).take(complements, axis=1)


def _homomorphisms(binary: Sparse, progress: Progress) -> Array:
    starts, neighbours = binary.indptr.astype(np.int64), binary.indices.astype(np.int32)
    links = csr_array((np.ones(binary.nnz, dtype=np.int64), neighbours, starts), shape=binary.shape)
    degrees = np.diff(starts)
    if degrees.max(initial=0) > MAX_DEGREE:
        raise LimitError(f"A node has {degrees.max():,} neighbours. Orbit counts fit 64 bits up to {MAX_DEGREE:,}.")

    recipes = spine_recipes()
    paths = (links @ degrees).astype(float)
    words = degrees // 64 + 1
    steps = paths * (len(recipes) + words) + np.minimum(links @ paths, binary.nnz)
    _check_work(steps.sum())
    triangles = _triangles_on_edges(starts, neighbours)
    squares = csr_array((triangles.astype(float) ** 2, neighbours, starts), shape=binary.shape)
    steps += squares.sum(axis=1) * words / 6
    _check_work(steps.sum())

    counts = np.zeros((len(degrees), N_ORBITS), dtype=np.int64)
    done = np.cumsum(steps)
    cuts = np.unique([0, *np.searchsorted(done, np.arange(0, steps.sum(), STEPS_PER_BATCH)), len(degrees)])
    for first, last in pairwise(cuts):
        _count_from(first, last, starts, neighbours, triangles, recipes, counts)
        progress(done[last - 1] / max(done[-1], 1))
    leaves = recipes[recipes[:, 1] >= Root.BESIDE_A, 0]
    counts[:, leaves] = links @ counts[:, leaves]
    counts[:, EDGE] = degrees
    return counts


def _check_work(steps: float) -> None:
    if steps > settings().orbits_max_steps:
        raise LimitError(
            f"Counting this network's graphlets would take about {steps:.0e} steps, and the limit is "
            f"{settings().orbits_max_steps:.0e} (WALKSCOPE_ORBITS_MAX_STEPS). Keep only its stronger edges."
        )


@compiled
def _triangles_on_edges(starts: Array, neighbours: Array) -> Array:
    triangles = np.zeros(len(neighbours), np.int64)
    beside = np.zeros(len(starts), np.int64)
    for a in range(len(starts) - 1):
        for ab in range(starts[a], starts[a + 1]):
            beside[neighbours[ab]] = a + 1
        for ab in range(starts[a], starts[a + 1]):
            b = neighbours[ab]
            for bc in range(starts[b], starts[b + 1]):
                triangles[ab] += beside[neighbours[bc]] == a + 1
    return triangles


@compiled
def _ones(word: np.uint64) -> int:
    """The set bits of a word. The compiler turns this loop into one instruction."""
    count = 0
    while word:
        word &= word - np.uint64(1)
        count += 1
    return count


@compiled
def _count_from(
    first: int, last: int, starts: Array, neighbours: Array, triangles: Array, recipes: Array, counts: Array
) -> None:
    """Add the homomorphisms whose spine a-b-c starts at a node from `first` up to `last`."""
    n = len(starts) - 1
    n_open = 0
    while not recipes[n_open, 2]:
        n_open += 1
    ball = np.zeros(n, np.int64)  # the nodes two steps from a
    place = np.zeros(n, np.int64)  # each one's position in `ball`
    paths = np.zeros(n, np.int64)  # its common neighbours with a
    diamonds = np.zeros(n, np.int64)
    beside = np.zeros(n, np.int64)
    common = np.zeros(8, np.int64)  # common neighbours of each subset of the spine
    common[0] = 1
    sums = np.zeros(len(recipes), np.int64)

    for a in range(first, last):
        start, degree = starts[a], starts[a + 1] - starts[a]
        size = 0
        for ab in range(start, start + degree):
            b = neighbours[ab]
            beside[b] = a + 1
            for bc in range(starts[b], starts[b + 1]):
                c = neighbours[bc]
                if paths[c] == 0:
                    ball[size], place[c] = c, size
                    size += 1
                paths[c] += 1

        # For each node of the ball, the neighbours of a that it touches, as bits. Only those on a triangle matter.
        hinges = np.zeros(degree, np.int64)
        n_hinges = 0
        for ab in range(start, start + degree):
            if triangles[ab]:
                hinges[n_hinges] = neighbours[ab]
                n_hinges += 1
        words = (n_hinges + 63) // 64
        touches = np.zeros((size, words), np.uint64)
        for k in range(n_hinges):
            for bc in range(starts[hinges[k]], starts[hinges[k] + 1]):
                touches[place[neighbours[bc]], k >> 6] |= np.uint64(1) << np.uint64(k & 63)

        common[1] = degree
        for ab in range(start, start + degree):
            b = neighbours[ab]
            common[2], common[3] = starts[b + 1] - starts[b], triangles[ab]
            for bc in range(starts[b], starts[b + 1]):
                c = neighbours[bc]
                shared = 0
                if triangles[ab]:
                    for word in range(words):
                        shared += _ones(touches[place[b], word] & touches[place[c], word])
                common[4], common[5], common[6], common[7] = starts[c + 1] - starts[c], paths[c], triangles[bc], shared
                diamonds[c] += shared
                closed = beside[c] == a + 1
                for k in range(len(recipes) if closed else n_open):
                    sums[k] += common[recipes[k, 3]] * common[recipes[k, 4]]
                if closed and a < b < c:
                    _count_over_triangle(touches, place[b], place[c], shared, hinges, place, counts)
            for k in range(len(recipes)):
                orbit, root = recipes[k, 0], recipes[k, 1]
                if root == Root.AT_A or root == Root.BESIDE_A:
                    counts[a, orbit] += sums[k]
                elif root == Root.AT_B or root == Root.BESIDE_B:
                    counts[b, orbit] += sums[k]
                elif triangles[ab]:
                    for bc in range(starts[b], starts[b + 1]):
                        if beside[neighbours[bc]] == a + 1:
                            counts[neighbours[bc], orbit] += sums[k]
                sums[k] = 0

        for ab in range(start, start + degree):
            counts[neighbours[ab], BRIDGE_OVER_DIAMOND] += _around(neighbours[ab], starts, neighbours, diamonds)
        for k in range(size):
            counts[a, FIVE_CYCLE] += paths[ball[k]] * _around(ball[k], starts, neighbours, paths)
        for k in range(size):
            paths[ball[k]] = diamonds[ball[k]] = 0


@compiled
def _around(node: int, starts: Array, neighbours: Array, values: Array) -> int:
    total = 0
    for edge in range(starts[node], starts[node + 1]):
        total += values[neighbours[edge]]
    return total


@compiled
def _count_over_triangle(
    touches: Array, b: int, c: int, shared: int, hinges: Array, place: Array, counts: Array
) -> None:
    """Credit each of the `shared` common neighbours of the triangle a, b, c, once for each of its six orders."""
    for word in range(touches.shape[1]):
        left = touches[b, word] & touches[c, word]
        while left:
            apex = hinges[64 * word + _ones(~left & (left - np.uint64(1)))]  # the lowest set bit
            left &= left - np.uint64(1)
            fifths = 0
            for other in range(touches.shape[1]):
                fifths += _ones(touches[b, other] & touches[c, other] & touches[place[apex], other])
            counts[apex, TIP_OF_NEAR_CLIQUE] += 6 * shared
            counts[apex, FIVE_CLIQUE] += 6 * fifths
