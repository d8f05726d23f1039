"""The null of every verdict on links: the network rewired, with each node's degree kept."""

from dataclasses import dataclass

import numpy as np

from walkscope.arrays import Array, Sparse
from walkscope.edge_lists import edge_matrix
from walkscope.links.graph import Graph
from walkscope.links.repeats import LinkList
from walkscope.monte_carlo import DRAWS
from walkscope.motifs.nulls import Switcher
from walkscope.walk.operator import parity_classes

NULL = "rewirings that keep each node's degree"
REWIRINGS = f"{DRAWS} {NULL}"
ATTEMPTS_PER_LINK = 20


@dataclass(frozen=True)
class Rewirer:
    switcher: Switcher

    @classmethod
    def of(cls, binary: Sparse, names: Array | None = None) -> "Rewirer":
        """A two-mode network keeps its sides too. With `names`, the draws do not depend on the nodes' order."""
        graph = Graph(binary)
        pairs, (even, odd) = LinkList(graph, names).pairs, parity_classes(binary)
        has_sides = bool((even != odd).all())
        rank = np.arange(graph.n_nodes) if names is None else np.argsort(np.argsort(names))
        if has_sides:  # a side is known by its first node
            firsts = np.full(2 * graph.n_nodes, graph.n_nodes)
            np.minimum.at(firsts, even, rank)
            rank = firsts[even]
        links = np.take_along_axis(pairs, np.argsort(rank[pairs], axis=1), axis=1).astype(np.int32)
        return cls(Switcher(links, len(links) if has_sides else 0, graph.n_nodes, keeps_mutual=True))

    def draw(self, seed: int) -> Sparse:
        links = self.switcher.shuffled(seed, ATTEMPTS_PER_LINK)[: len(self.switcher.links)]
        return edge_matrix(self.switcher.n_nodes, np.vstack([links, links[:, ::-1]]))
