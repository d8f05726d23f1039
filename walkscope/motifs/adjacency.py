"""Motif matrices: of one network, or summed over every threshold of an interval (Märtens et al. 2017, equation 4)."""

import numpy as np
from scipy.sparse import csr_array

from walkscope.arrays import Array, Sparse
from walkscope.compiling import compiled
from walkscope.errors import LimitError
from walkscope.motifs.bifan import bifan_matrix
from walkscope.motifs.census import link_lists
from walkscope.motifs.matrix import MotifMatrix, closed_matrix, open_matrix
from walkscope.motifs.shapes import BIFAN, IN, NONE, OUT, find_motif
from walkscope.motifs.thresholds import Interval, can_aggregate, changes
from walkscope.settings import settings


def motif_matrix(arcs: Sparse, motif: int | str) -> MotifMatrix:
    """W for the network of all non-zero entries of `arcs`."""
    shape, links = find_motif(motif), link_lists(arcs)
    if shape == BIFAN:
        return bifan_matrix(links)
    return open_matrix(links, shape) if shape.is_open else closed_matrix(links, shape)


def aggregated_matrix(weights: Sparse, motif: int | str, interval: Interval) -> MotifMatrix:
    """The sum of W over the thresholds in the interval at which the network changes.

    A set of nodes forms the motif from the threshold that removes its strongest unwanted arc until the one that
    removes its weakest wanted arc, so each set is visited once, however many thresholds there are.
    """
    shape = find_motif(motif)
    if not can_aggregate(weights.shape[0]):
        raise LimitError(
            f"Summing over thresholds is limited to {settings().motifs_max_threshold_nodes:,} nodes "
            f"(WALKSCOPE_MOTIFS_MAX_THRESHOLD_NODES), and this network has {weights.shape[0]:,}. Use one threshold."
        )
    thresholds = changes(weights, interval)
    survives = np.searchsorted(thresholds, weights.toarray()).astype(np.int32)
    if shape == BIFAN:
        one_sided = _sum_bifans(_spans(survives, len(thresholds), OUT), _spans(survives, len(thresholds), NONE))
    else:
        spans = (_spans(survives, len(thresholds), kind) for kind in shape.kinds)
        one_sided = _sum_triads(*spans)
    repeats = 1 if shape == BIFAN else shape.symmetries
    return MotifMatrix.explicit(shape, csr_array((one_sided + one_sided.T) / repeats))


def _spans(survives: Array, n_thresholds: int, kind: int) -> Array:
    """For each ordered pair, the places [start, stop) of the thresholds at which its link is of this kind."""
    start, stop = np.zeros_like(survives), np.full_like(survives, n_thresholds)
    for bit, arc in ((OUT, survives), (IN, survives.T)):
        if kind & bit:
            stop = np.minimum(stop, arc)
        else:
            start = np.maximum(start, arc)
    np.fill_diagonal(stop, 0)
    return np.ascontiguousarray(np.stack([start, stop]))


@compiled
def _sum_triads(first: Array, second: Array, across: Array) -> Array:
    n_nodes = first.shape[1]
    sums = np.zeros((n_nodes, n_nodes), dtype=np.int64)
    for apex in range(n_nodes):
        for one in range(n_nodes):
            start, stop, total = first[0, apex, one], first[1, apex, one], 0
            if start < stop:
                for other in range(n_nodes):
                    until = min(stop, second[1, apex, other], across[1, one, other])
                    span = max(0, until - max(start, second[0, apex, other], across[0, one, other]))
                    sums[apex, other] += span
                    sums[one, other] += span
                    total += span
                sums[apex, one] += total
    return sums


@compiled
def _sum_bifans(one_way: Array, unlinked: Array) -> Array:
    n_nodes = one_way.shape[1]
    sums = np.zeros((n_nodes, n_nodes), dtype=np.int64)
    shared = np.empty((n_nodes, 3), dtype=np.int64)
    for a in range(n_nodes):
        for b in range(a):
            count = 0
            for c in range(n_nodes):
                start = max(unlinked[0, a, b], one_way[0, a, c], one_way[0, b, c])
                stop = min(one_way[1, a, c], one_way[1, b, c])
                if start >= stop:
                    continue
                for d, since, until in shared[:count]:
                    span = max(0, min(stop, until) - max(start, since, unlinked[0, c, d]))
                    for one, other in ((a, b), (a, c), (b, c), (a, d), (b, d), (c, d)):
                        sums[one, other] += span
                shared[count, 0], shared[count, 1], shared[count, 2] = c, start, stop
                count += 1
    return sums
