"""Trees that hang from the rest of a network need no search: each is folded into the node that it hangs from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from walkscope.arrays import Array, Sparse
from walkscope.compiling import compiled


@dataclass(frozen=True, eq=False)
class Trees:
    """All but `folded` have a value for each node. Of a component that is a tree, one node is left."""

    folded: Array
    """The nodes in trees, each before its parent."""
    parents: Array
    """−1 at a node that is left."""
    roots: Array
    """The node that is left for it, which may be itself."""
    steps: Array
    """The distance to the parent."""
    masses: Array
    """The number of nodes at it and below it."""
    heights: Array
    """The distance to the farthest node below it."""
    beside: Array
    """The parent's height without this branch."""

    @classmethod
    def of(cls, matrix: Sparse, *, by_length: bool) -> Self:
        nodes, degrees = matrix.shape[0], np.diff(matrix.indptr).astype(np.int64)
        folded, parents, roots, count = np.empty(nodes, np.int64), np.full(nodes, -1), np.arange(nodes), 0
        steps, masses, heights, beside, _ = values = np.zeros((5, nodes))
        masses[:] = 1
        if (degrees == 1).any():
            indptr, indices = matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32)
            lengths = matrix.data.astype(np.float64) if by_length else np.empty(0)
            count = _fold(indptr, indices, lengths, degrees, folded, parents, roots, values)
        return cls(folded[:count], parents, roots, steps, masses, heights, beside)

    def paths_through(self, sizes: Array) -> Array:
        """The number of pairs that a node separates, of which at least one is below it. `sizes` are of components."""
        below = self.masses - 1
        within_branches = np.bincount(self.parents[self.folded], self.masses[self.folded] ** 2, len(below))
        return (below**2 - within_branches) / 2 + below * (sizes - self.masses)

    def farness(self, to_roots: Array, components: Array, sizes: Array) -> Array:
        """Each node's summed distance to the others, from that of each root to the others' roots."""
        depths = np.bincount(components, self.steps * self.masses)[components]
        return self._handed_down(to_roots + depths, self.steps * (sizes - 2 * self.masses), np.zeros(len(sizes)))

    def remoteness(self, outward: Array) -> Array:
        """Each node's distance to the farthest, from that of each root to the farthest node that is not below it."""
        return np.maximum(self._handed_down(outward.copy(), self.steps, self.beside), self.heights)

    def _handed_down(self, values: Array, gains: Array, floors: Array) -> Array:
        if len(self.folded):
            _hand_down(self.folded, self.parents, gains, floors, values)
        return values


@compiled
def _fold(
    indptr: Array,
    indices: Array,
    lengths: Array,
    degrees: Array,
    folded: Array,
    parents: Array,
    roots: Array,
    values: Array,
) -> int:
    """`values` has a row each for steps, masses, heights and beside, and one to work in."""
    steps, masses, heights, beside, later = values[0], values[1], values[2], values[3], values[4]
    count = 0
    for start in range(len(degrees)):
        node = np.int64(start)
        while degrees[node] == 1:
            entry = np.int64(indptr[node])
            while not degrees[indices[entry]]:
                entry += 1
            parent = np.int64(indices[entry])
            folded[count], parents[node], steps[node] = node, parent, lengths[entry] if len(lengths) else 1.0
            masses[parent] += masses[node]
            beside[node] = heights[parent]  # of the branches folded earlier; the later ones follow below
            heights[parent] = max(heights[parent], heights[node] + steps[node])
            degrees[node], degrees[parent] = 0, degrees[parent] - 1
            node, count = parent, count + 1
    for place in range(count - 1, -1, -1):
        node, parent = folded[place], parents[folded[place]]
        roots[node], beside[node] = roots[parent], max(beside[node], later[parent])
        later[parent] = max(later[parent], heights[node] + steps[node])
    return count


@compiled
def _hand_down(folded: Array, parents: Array, gains: Array, floors: Array, values: Array) -> None:
    for place in range(len(folded) - 1, -1, -1):
        node = folded[place]
        values[node] = max(values[parents[node]], floors[node]) + gains[node]
