"""Pairs without a common neighbour, which PA, CPA and IG1 score too.

There may be billions, but their score depends only on one number of each node. So they are counted by kind of node,
as all pairs less the near ones, and only those that make the list are ever looked for.
"""

import math

import numpy as np

from walkscope.arrays import Array
from walkscope.compiling import compiled
from walkscope.links.graph import Graph

GOLDEN = (math.sqrt(5) - 1) / 2


class DistantPairs:
    """A group is a pair of kinds a ≤ b, numbered a · kinds + b."""

    def __init__(self, graph: Graph, values: Array) -> None:
        self.graph = graph
        _, self.examples, self.kind, self.sizes = np.unique(
            values, return_index=True, return_inverse=True, return_counts=True
        )

    def count(self, x: Array, y: Array) -> Array:
        """How many of the given pairs each group holds."""
        a, b = self.kind[x], self.kind[y]
        return np.bincount(np.minimum(a, b) * len(self.sizes) + np.maximum(a, b), minlength=len(self.sizes) ** 2)

    def groups(self, two_hops_apart: Array) -> tuple[Array, Array]:
        """The groups that hold distant pairs, and how many, given the `count` of all pairs two hops apart."""
        every = np.triu(np.outer(self.sizes, self.sizes))
        np.fill_diagonal(every, self.sizes * (self.sizes - 1) // 2)
        counts = every.ravel() - self.count(*self.graph.links()) - two_hops_apart
        groups = np.flatnonzero(counts)
        return groups, counts[groups]

    def example(self, groups: Array) -> tuple[Array, Array]:
        """Two nodes of each group's kinds."""
        a, b = np.divmod(groups, len(self.sizes))
        return self.examples[a], self.examples[b]

    def sample(self, groups: Array, wanted: Array, rng: np.random.Generator) -> Array:
        """`wanted` distinct distant pairs from each group, at random."""
        members = np.lexsort((rng.random(len(self.kind)), self.kind))
        starts = np.concatenate(([0], self.sizes.cumsum()))
        a, b = np.divmod(groups, len(self.sizes))
        pairs = np.empty((wanted.sum(), 2), np.int32)
        _find_distant(self.graph.indptr, self.graph.indices, members, starts, a, b, wanted, pairs)
        return pairs


@compiled
def _find_distant(
    indptr: Array, indices: Array, members: Array, starts: Array, a: Array, b: Array, wanted: Array, pairs: Array
) -> None:
    """Strides through each group's grid of pairs with a step that visits every cell once, and spreads the visits."""
    found = 0
    for group in range(len(a)):
        width = starts[b[group] + 1] - starts[b[group]]
        cells = (starts[a[group] + 1] - starts[a[group]]) * width
        step = int(cells * GOLDEN + width * GOLDEN) % cells
        while math.gcd(step, cells) != 1:
            step += 1
        cell, enough = 0, found + wanted[group]
        while found < enough:
            row, column = starts[a[group]] + cell // width, starts[b[group]] + cell % width
            cell = (cell + step) % cells
            if row < column and _is_distant(indptr, indices, members[row], members[column]):
                pairs[found, 0], pairs[found, 1] = members[row], members[column]
                found += 1


@compiled
def _is_distant(indptr: Array, indices: Array, x: int, y: int) -> bool:
    theirs = indptr[y]
    for entry in range(indptr[x], indptr[x + 1]):
        while theirs < indptr[y + 1] and indices[theirs] < indices[entry]:
            theirs += 1
        if indices[entry] == y or (theirs < indptr[y + 1] and indices[theirs] == indices[entry]):
            return False
    return True
