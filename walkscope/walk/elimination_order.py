"""An order in which to eliminate a network's nodes with little fill, cut into dense blocks."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import connected_components, dijkstra

from walkscope.arrays import Array, Sparse
from walkscope.compiling import compiled, filled
from walkscope.progress import Progress, portion, silent
from walkscope.walk.dissection import cut_depths
from walkscope.walk.minimum_degree import rank_by_degree
from walkscope.walk.operator import permuted

LARGEST_BLOCK = 512
DISSECTED_CUT = 1_000
"""Dissection pays for its own time on a network that is wider than this."""


@dataclass(frozen=True, eq=False)
class EliminationOrder:
    """Blocks of nodes, each after those that it depends on. A block's border is the later nodes that it links."""

    order: Array
    sizes: Array
    widths: Array
    """Of the borders."""
    borders: Array
    """One after another, each rising. Nodes are numbered by the order."""

    @cached_property
    def entries(self) -> Array:
        """In each block's factors."""
        return self.sizes * (self.sizes + self.widths)

    @cached_property
    def work(self) -> Array:
        """The arithmetic operations to eliminate each block and then invert it. For a dense matrix they total n³."""
        sizes, widths = self.sizes.astype(np.float64), self.widths.astype(np.float64)
        return sizes * (sizes**2 + 4 * sizes * widths + 3 * widths**2)


def order_elimination(adjacency: Sparse, max_bytes: int, progress: Progress = silent) -> EliminationOrder | None:
    """None when the factors would pass `max_bytes`."""
    entries, cut = max_bytes // 8, widest_cut(adjacency)
    if cut**2 > entries:  # Even the ordering is slow on such a network.
        return None
    depths: Array | None = np.zeros(adjacency.shape[0], np.int64)
    if cut > DISSECTED_CUT:
        depths = cut_depths(adjacency, entries, portion(progress, 0, 0.6))
    order = None if depths is None else _order_within(adjacency, depths, entries)
    if order is None:
        return None
    progress(0.8)
    parents, fill = elimination_tree(*wide_pattern(permuted(adjacency, order)), entries)
    if fill.sum() > entries:
        return None
    parents[parents < 0] = len(parents) - 1  # the trees of several pieces hang from one root
    tops, ends = _blocks(parents, fill)
    by_block = np.argsort(ends[tops], kind="stable")
    order, tops = order[by_block], tops[by_block]
    # A large block is cut up, which stores little more than its triangle and lets it report progress.
    to_end = ends[tops] - 1 - np.arange(len(order))
    lasts = np.flatnonzero(to_end % LARGEST_BLOCK == 0)
    sizes = np.diff(lasts, prepend=-1)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    above = np.where(to_end[lasts] > 0, lasts + 1, np.argsort(by_block)[parents[tops[lasts]]])
    links = wide_pattern(permuted(adjacency, order))
    widths = np.zeros(len(sizes), np.int64)
    _list_borders(*links, owners, owners[above], widths, np.empty(0, np.uint32))
    borders = np.empty(widths.sum(), np.uint32)
    _list_borders(*links, owners, owners[above], np.cumsum(widths) - widths, borders)
    plan = EliminationOrder(order, sizes, widths, borders)
    return plan if plan.entries.sum() <= entries else None


def wide_pattern(matrix: Sparse) -> tuple[Array, Array]:
    """indptr and indices in one type for every matrix, so that a kernel is compiled once."""
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64)


def widest_cut(adjacency: Sparse) -> int:
    """Roughly the width of the largest block: the hubs, and the most nodes that close a cycle at one distance.

    Distances are within each piece that the hubs leave, since through a hub all nodes are equally far.
    """
    is_hub, links = _without_hubs(adjacency)
    if is_hub.all():
        return len(is_hub)
    pieces = connected_components(links, directed=False)[1]
    _, firsts, sizes = np.unique(pieces, return_index=True, return_counts=True)
    levels = dijkstra(links, indices=firsts, unweighted=True, min_only=True).astype(np.int64)
    levels += (np.cumsum(sizes) - sizes)[pieces]
    rows, columns = links.nonzero()
    closes_cycle = np.bincount(rows[levels[columns] <= levels[rows]], minlength=len(levels)) > 1
    return int(is_hub.sum() + np.bincount(levels[closes_cycle], minlength=1).max())


def _without_hubs(adjacency: Sparse) -> tuple[Array, Sparse]:
    """Which nodes are hubs, and the links among the others."""
    is_hub = np.diff(adjacency.indptr) > 10 * np.sqrt(adjacency.shape[0])
    return is_hub, adjacency[~is_hub][:, ~is_hub] if is_hub.any() else adjacency


def minimum_degree_order(adjacency: Sparse) -> Array:
    order = _order_within(adjacency, np.zeros(adjacency.shape[0], np.int64), math.inf)
    assert order is not None
    return order


def _order_within(adjacency: Sparse, depths: Array, most_entries: float) -> Array | None:
    """By minimum degree, then the cuts from the deepest up, and last the hubs, which would make it quadratic."""
    nodes = len(depths)
    is_hub, links = _without_hubs(adjacency)
    depths = depths[~is_hub]
    ranks = np.where(depths > 0, 2 * nodes - depths, nodes)
    indptr, lists = links.indptr.astype(np.int64), links.indices.astype(np.int32)
    if not rank_by_degree(indptr, lists, depths > 0, float(most_entries), ranks):
        return None
    return np.r_[np.flatnonzero(~is_hub)[np.argsort(ranks, kind="stable")], np.flatnonzero(is_hub)]


@compiled
def elimination_tree(indptr: Array, indices: Array, most: int) -> tuple[Array, Array]:
    """Each node's parent in the elimination tree, and its neighbours when it goes. Stops once those pass `most`."""
    nodes = len(indptr) - 1
    parents, seen = filled(np.empty(nodes, np.int64), -1), filled(np.empty(nodes, np.int64), -1)
    fill = filled(np.empty(nodes, np.int64), 0)
    for row in range(nodes):
        for node in indices[indptr[row] : indptr[row + 1]]:
            while node < row and seen[node] != row:
                seen[node] = row
                fill[node] += 1
                most -= 1
                if parents[node] < 0:
                    parents[node] = row
                node = parents[node]
        if most < 0:
            break
    return parents, fill


@compiled
def _blocks(parents: Array, fill: Array) -> tuple[Array, Array]:
    """The top node of each node's block, and where each top's block ends in a postorder of the blocks.

    A block joins its parent when that stores few more zeros, since dense products are quick and blocks are not.
    """
    nodes = len(parents)
    size, below = filled(np.empty(nodes, np.int64), 1), filled(np.empty(nodes, np.int64), 1)
    tops, zeros = np.arange(nodes), filled(np.empty(nodes), 0)
    for node in range(nodes - 1):
        parent = parents[node]
        below[parent] += below[node]
        joined = size[node] + size[parent]
        waste = zeros[node] + zeros[parent] + size[node] * (size[parent] + fill[parent] - fill[node])
        if waste <= 400 + 0.1 * joined * (joined + fill[parent]):
            tops[node], size[parent], zeros[parent] = parent, joined, waste
    ends, free = filled(np.empty(nodes, np.int64), nodes), filled(np.empty(nodes, np.int64), nodes - size[-1])
    for node in range(nodes - 2, -1, -1):
        above = tops[parents[node]]
        if tops[node] == node:
            ends[node], free[node] = free[above], free[above] - size[node]
            free[above] -= below[node]
        else:
            tops[node] = above
    return tops, ends


@compiled
def _list_borders(indptr: Array, indices: Array, owners: Array, parents: Array, ends: Array, borders: Array) -> None:
    """Write each block's border from its place in `ends`, which moves along. With no room in `borders`, only count.

    A node is in the border of every block on the way up from its earlier neighbours' to its own.
    """
    seen = filled(np.empty(len(parents), np.int64), -1)
    for node in range(len(owners)):
        for entry in range(indptr[node], indptr[node + 1]):
            block = owners[indices[entry]]
            while block < owners[node] and seen[block] != node:
                if len(borders):
                    borders[ends[block]] = node
                seen[block] = node
                ends[block] += 1
                block = parents[block]
