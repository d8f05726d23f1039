"""The network-based statistic (Zalesky, Fornito and Bullmore, 2010).

Edges whose t exceeds a threshold form connected sets. A set's p is the share of relabellings whose largest set has as
many edges, which holds the chance of any false set to the level.

No t is computed for a relabelling. With each edge's values centred and scaled to length 1, t = r √(ν / (1 − r²)) for
the correlation r with the labels. So one matrix product gives every r of many relabellings, and one cut on r serves.
"""

import math
from dataclasses import dataclass

import numpy as np

from walkscope.arrays import Array
from walkscope.cohorts.design import Design
from walkscope.cohorts.statistics import BATCH_CELLS, ROUNDING
from walkscope.edge_lists import piece_labels
from walkscope.errors import InputError
from walkscope.network import by_falling_size
from walkscope.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class EdgeSets:
    columns: Array
    """The edges above the threshold, set by set, as places among all the edges."""
    ends: Array
    t: Array
    sets: Array
    """Each edge's connected set, numbered from 0 by falling size."""
    largest: Array
    """The edges in the largest set of each relabelling, the true one first."""
    exact: bool

    @property
    def sizes(self) -> Array:
        return np.bincount(self.sets)

    @property
    def p(self) -> Array:
        """For each set."""
        return 1 - np.searchsorted(np.sort(self.largest), self.sizes) / len(self.largest)


def network_statistic(
    values: Array,
    ends: Array,
    design: Design,
    threshold: float,
    *,
    relabellings: int,
    seed: int,
    progress: Progress = silent,
) -> EdgeSets:
    """Where the first group lies above the second. `values` has a row for each specimen and a column for each edge."""
    if len(design.names) != 2:
        raise InputError("The network-based statistic compares two groups. Choose which.")
    if not 0 < threshold < math.inf:
        raise InputError(f"The threshold on t must be a number above 0, not {threshold}.")
    labels = design.relabellings(relabellings, seed)
    scores, freedom = _unit_columns(values, design), len(design.rows) - (design.sizes[0] + 1 if design.paired else 2)

    r = _contrasts(labels[:1], design)[0] @ scores
    with np.errstate(divide="ignore"):
        t = r * np.sqrt(freedom / np.where(1 - r**2 > ROUNDING, 1 - r**2, 0))
    above = np.flatnonzero(t > threshold)
    sets = by_falling_size(_set_of_each(ends[above], int(ends.max()) + 1))
    order = np.lexsort((-t[above], sets))

    largest = np.zeros(len(labels), dtype=np.int64)
    largest[0] = np.count_nonzero(sets == 0)
    cut, step = threshold / math.sqrt(freedom + threshold**2), max(1, 4 * BATCH_CELLS // max(len(ends), ends.max()))
    scores = scores.astype(np.float32)
    for start in range(1, len(labels), step):
        correlations = _contrasts(labels[start : start + step], design).astype(np.float32) @ scores
        largest[start : start + step] = _largest_sets(correlations > cut, ends)
        progress(min(1, (start + step) / len(labels)))
    above = above[order]
    return EdgeSets(above, ends[above], t[above], sets[order], largest, len(labels) == design.count)


def _unit_columns(values: Array, design: Design) -> Array:
    """Centred, or as differences within pairs, and of length 1. An edge that never varies is all 0."""
    columns = values[design.rows].astype(np.float64, copy=False)
    noise = ROUNDING * np.sqrt(np.einsum("ij,ij->j", columns, columns))
    if design.paired:
        columns = columns[::2] - columns[1::2]
    else:
        columns -= columns.mean(axis=0)
    lengths = np.sqrt(np.einsum("ij,ij->j", columns, columns))
    columns /= np.where(lengths > noise, lengths, np.inf)
    return columns


def _contrasts(labels: Array, design: Design) -> Array:
    """Rows of length 1 that are positive for the first group."""
    if design.paired:
        return (1 - 2 * labels[:, ::2]) / math.sqrt(design.sizes[0])
    first, second = design.sizes
    return np.where(labels == 0, second, -first) / math.sqrt(first * second * (first + second))


def _set_of_each(ends: Array, n_nodes: int) -> Array:
    return piece_labels(n_nodes, ends)[ends[:, 0]]


def _largest_sets(is_above: Array, ends: Array) -> Array:
    """For each row. The rows' networks are laid side by side, so that one search finds all their sets."""
    n_nodes = int(ends.max()) + 1
    rows, edges = np.divmod(np.flatnonzero(is_above), len(ends))
    sets = _set_of_each(ends[edges] + n_nodes * rows[:, None], n_nodes * len(is_above))
    largest = np.zeros(len(is_above), dtype=np.int64)
    np.maximum.at(largest, rows, np.bincount(sets)[sets])
    return largest
