"""Random lists like the hits: as many nodes, of the same degrees, with the same weights."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import tril
from scipy.sparse.csgraph import breadth_first_order, connected_components

from walkscope.arrays import Array
from walkscope.hits.kernels import Pool, draw_lists, gather_lists
from walkscope.hits.spreading import Spreading

CLASS_SIZE, SMALLEST_CLASS = 20, 5


@dataclass(frozen=True, eq=False)
class RandomLists:
    spreading: Spreading
    nodes: Array
    """The hits, each once."""
    weights: Array
    """They sum to 1."""
    background: Array | None = None
    """The nodes that could have been hits; by default all."""

    @cached_property
    def classes(self) -> Array:
        """Each node's class of degrees, by the links that leave it and then by those that arrive. −1 is never drawn."""
        links, n = self.spreading.links, self.spreading.network.n_nodes
        among = np.arange(n) if self.background is None else np.union1d(self.background, self.nodes)
        size = int(np.clip(len(among) // 10, SMALLEST_CLASS, CLASS_SIZE))
        leaving, arriving = np.diff(links.indptr), np.bincount(links.indices, minlength=n)
        classes = np.full(n, -1)
        by_leaving = degree_classes(leaving[among], size)
        for members in np.split(among[np.argsort(by_leaving, kind="stable")], np.bincount(by_leaving).cumsum()[:-1]):
            classes[members] = classes.max() + 1 + degree_classes(arriving[members], size)
        return classes

    def draw(self, count: int, rng: np.random.Generator) -> Array:
        """(count, hits) node numbers."""
        members, places, ends = self._pool
        lists = np.empty((count, len(self.nodes)), np.int32)
        draw_lists((members.copy(), places, ends), rng, lists)
        return lists

    def draw_gathered(self, count: int, rng: np.random.Generator) -> Array:
        """Lists that are also linked among themselves as the hits are, whatever the links' direction."""
        binary, lists = self.spreading.network.binary, self.draw(count, rng)
        gather_lists(binary.indptr, binary.indices, self.classes >= 0, self._shape(), rng, lists)
        return lists

    @cached_property
    def _pool(self) -> Pool:
        members = np.argsort(self.classes, kind="stable").astype(np.int32)
        own, ordered = self.classes[self.nodes], self.classes[members]
        # Within a class, the hits take its first places in the order of the list.
        by_class = np.argsort(own, kind="stable")
        ranks = np.empty(len(own), np.int64)
        ranks[by_class] = np.arange(len(own)) - np.searchsorted(own[by_class], own[by_class])
        return members, np.searchsorted(ordered, own) + ranks, np.searchsorted(ordered, own, side="right")

    def _shape(self) -> tuple[Array, ...]:
        network = self.spreading.network
        inside = network.binary[self.nodes][:, self.nodes]
        pieces = connected_components(inside, directed=False)[1]
        sizes = np.bincount(pieces)
        order, parents = [np.flatnonzero(sizes[pieces] == 1)], np.full(len(self.nodes), -1)
        for root in np.unique(pieces, return_index=True)[1][sizes > 1]:
            reached, before = breadth_first_order(inside, root, directed=False)
            order.append(reached)
            parents[reached[1:]] = before[reached[1:]]
        hits = np.concatenate(order).astype(np.int64)
        earlier_links = np.empty(len(hits))
        earlier_links[hits] = tril(inside[hits][:, hits]).sum(axis=1)
        return hits, parents, earlier_links, network.degrees[self.nodes].astype(float)


def degree_classes(degrees: Array, size: int) -> Array:
    """A class for each degree that `size` nodes have. Rarer ones are pooled with the next lower, but never with 0."""
    values, inverse, counts = np.unique(degrees, return_inverse=True, return_counts=True)
    classes, current, filled = np.zeros(len(values), np.int64), 0, 0
    for place in np.flatnonzero(values > 0)[::-1]:
        if filled >= size:
            current, filled = current + 1, 0
        classes[place] = current
        filled += counts[place]
    if filled < size:
        classes = np.minimum(classes, max(current - 1, 0))
    return np.unique(np.where(values > 0, classes, -1), return_inverse=True)[1][inverse]
