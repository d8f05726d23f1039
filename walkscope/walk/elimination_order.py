"""An order in which to eliminate a network's nodes with little fill, cut into dense blocks."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import diags_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.sparse.linalg import spilu

from walkscope.arrays import Array, Sparse
from walkscope.compiling import compiled


@dataclass(frozen=True, eq=False)
class EliminationOrder:
    """Blocks of the elimination tree, each after its children."""

    order: Array
    sizes: Array
    children: Array
    """How many each block has."""


def single_block(nodes: int) -> EliminationOrder:
    return EliminationOrder(np.arange(nodes), np.array([nodes]), np.array([0]))


def order_elimination(adjacency: Sparse, max_bytes: int) -> EliminationOrder | None:
    """None when the elimination would need more memory than `max_bytes`."""
    entries = max_bytes // 8
    if widest_cut(adjacency) ** 2 > entries:  # Even the ordering is slow on such a network.
        return None
    order = minimum_degree_order(adjacency)
    ordered = adjacency[order][:, order]
    parents, fill = elimination_tree(ordered.indptr.astype(np.int64), ordered.indices.astype(np.int64), entries)
    if fill.sum() > entries:
        return None
    parents[parents < 0] = len(parents) - 1  # the trees of several pieces hang from one root
    tops, ends = _blocks(parents, fill)
    _, blocks, sizes = np.unique(ends[tops], return_inverse=True, return_counts=True)
    heads = np.flatnonzero(tops == np.arange(len(tops)))
    if (sizes[blocks] + fill[tops]).sum() + 2 * fill[heads].max() ** 2 > entries:
        return None
    children = np.bincount(blocks[parents[heads[:-1]]], minlength=len(sizes))
    return EliminationOrder(order[np.argsort(blocks, kind="stable")], sizes, children)


def widest_cut(adjacency: Sparse) -> int:
    """The most nodes that close a cycle at one distance from a node: roughly the width of the largest block."""
    firsts = np.unique(connected_components(adjacency, directed=False)[1], return_index=True)[1]
    levels = dijkstra(adjacency, indices=firsts, unweighted=True, min_only=True).astype(np.int64)
    rows, columns = adjacency.nonzero()
    closes_cycle = np.bincount(rows[levels[columns] <= levels[rows]], minlength=len(levels)) > 1
    return int(np.bincount(levels[closes_cycle], minlength=1).max())


def minimum_degree_order(adjacency: Sparse) -> Array:
    """SciPy gives SuperLU's ordering only with a factorisation, so ask for one that drops everything."""
    hub = np.diff(adjacency.indptr) > 10 * np.sqrt(adjacency.shape[0])  # These make it quadratic, and go last anyway.
    others = np.flatnonzero(~hub)
    if not len(others):
        return np.flatnonzero(hub)
    links = (adjacency[others][:, others] != 0).astype(np.float64)
    dominant = (diags_array(100 * links.sum(axis=1) + 1) - links).tocsc()
    factors = spilu(dominant, 1, 1, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    return np.concatenate([others[np.argsort(factors.perm_c)], np.flatnonzero(hub)])


@compiled
def elimination_tree(indptr: Array, indices: Array, most: int) -> tuple[Array, Array]:
    """Each node's parent in the elimination tree, and its neighbours when it goes. Stops once those pass `most`."""
    nodes = len(indptr) - 1
    parents, seen, fill = np.full(nodes, -1), np.full(nodes, -1), np.zeros(nodes, np.int64)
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
    tops, size, below, zeros = np.arange(nodes), np.ones(nodes, np.int64), np.ones(nodes, np.int64), np.zeros(nodes)
    for node in range(nodes - 1):
        parent = parents[node]
        below[parent] += below[node]
        joined = size[node] + size[parent]
        waste = zeros[node] + zeros[parent] + size[node] * (size[parent] + fill[parent] - fill[node])
        if waste <= 400 + 0.1 * joined * (joined + fill[parent]):
            tops[node], size[parent], zeros[parent] = parent, joined, waste
    ends, free = np.full(nodes, nodes), np.full(nodes, nodes - size[-1])
    for node in range(nodes - 2, -1, -1):
        above = tops[parents[node]]
        if tops[node] == node:
            ends[node], free[node] = free[above], free[above] - size[node]
            free[above] -= below[node]
        else:
            tops[node] = above
    return tops, ends
