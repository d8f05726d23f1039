"""Nested dissection (George 1973): cut a mesh in two, again and again, and eliminate the cuts last.

On a large mesh in three dimensions, that leaves a small part of the work of the minimum degree order.
"""

from functools import partial

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components, maximum_flow

from walkscope.arrays import Array, Sparse
from walkscope.progress import Progress
from walkscope.walk.hops import hops_from

SMALLEST_PIECE = 3_000
# A piece that is fewer hops across, or whose cut takes more of it, is no mesh.
FEWEST_HOPS, LARGEST_CUT = 12, 0.12
BAND = (0.45, 0.55)
"""The cut is sought among these quantiles of the way from one end of a piece to the other."""


def cut_depths(adjacency: Sparse, most_entries: float, progress: Progress) -> Array | None:
    """For each node, 1 if it is in a first cut, 2 in a cut of the halves, and so on; 0 if it is in none.

    None as soon as the cuts' own factors pass `most_entries`.
    """
    depths = np.zeros(adjacency.shape[0], np.int64)
    links = csr_array((np.ones(adjacency.nnz, bool), adjacency.indices, adjacency.indptr), shape=adjacency.shape)
    waiting, uncut = [(links, np.arange(len(depths)), 1)], len(depths)
    while waiting:
        links, nodes, depth = waiting.pop()
        is_cut = _smallest_cut(links)
        if is_cut.mean() <= LARGEST_CUT:
            depths[nodes[is_cut]] = depth
            most_entries -= is_cut.sum() ** 2 / 2
            if most_entries < 0:
                return None
            for part in _large_parts(links, is_cut):
                waiting.append((links[part][:, part], nodes[part], depth + 1))
                uncut += len(part)
        uncut -= len(nodes)
        progress(1 - uncut / len(depths))
    return depths


def _large_parts(links: Sparse, is_cut: Array) -> list[Array]:
    """The nodes of each piece that the cut leaves, if it is worth cutting again."""
    leading_on = csr_array((~is_cut[links.indices], links.indices, links.indptr), shape=links.shape, copy=True)
    leading_on.eliminate_zeros()
    labels = connected_components(leading_on, connection="strong")[1]
    sizes = np.bincount(labels)
    return [
        np.flatnonzero(labels == label) for label in np.flatnonzero((sizes > SMALLEST_PIECE) & (sizes < len(labels)))
    ]


def _smallest_cut(links: Sparse) -> Array:
    """The fewest nodes of the middle band that part the two ends, by the largest flow with one unit through a node."""
    hops = partial(hops_from, links.indptr.astype(np.uint32), links.indices.astype(np.uint32), 0, links.shape[0])
    from_one = hops(hops(0).argmax())
    is_cut = np.zeros(len(from_one), bool)
    if from_one.max() < FEWEST_HOPS or from_one.min() < 0:  # It is no mesh, or is in pieces already.
        return is_cut
    way = from_one - hops(from_one.argmax())
    low, high = np.quantile(way, BAND, method="lower")
    high = max(high, low + 1)  # One hop changes the way by at most 2, so none leaps the band.
    band = np.flatnonzero((low <= way) & (way <= high))
    rows, size = links[band], len(band)
    tails, heads = rows[:, band].nonzero()
    first, last = np.flatnonzero(rows @ (way < low)), np.flatnonzero(rows @ (way > high))
    # Flow enters the band's node i at 2i, and leaves it at 2i + 1.
    source, sink, entrances = 2 * size, 2 * size + 1, 2 * np.arange(size)
    tails = np.concatenate([entrances, 2 * tails + 1, np.full(len(first), source), 2 * last + 1])
    heads = np.concatenate([entrances + 1, 2 * heads, 2 * first, np.full(len(last), sink)])
    capacities = np.where(np.arange(len(tails)) < size, 1, 2).astype(np.int32)
    pipes = csr_array((capacities, (tails.astype(np.int32), heads.astype(np.int32))), shape=(sink + 1, sink + 1))
    has_room = pipes - maximum_flow(pipes, source, sink).flow > 0
    is_reached = np.zeros(sink + 1, bool)
    is_reached[breadth_first_order(has_room, source, return_predecessors=False)] = True
    is_cut[band] = is_reached[entrances] & ~is_reached[entrances + 1]
    return is_cut
