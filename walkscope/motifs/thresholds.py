"""From weights to binary networks, which keep the arcs above a threshold (Märtens et al. 2017).

`floor` is the highest weight that chance gives, where that is known, as it is from the surrogates of a recording.
"""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import minimum_spanning_tree

from walkscope.arrays import Array, Sparse
from walkscope.dense import check_threshold, is_nearly_complete
from walkscope.errors import InputError
from walkscope.network import component_labels
from walkscope.settings import settings

LOW_PERCENTILE = 30
SAMPLES = 13
_BINS, _MATRIX_SIDE = 100, 256


@dataclass(frozen=True)
class Interval:
    """The lower and the upper threshold."""

    low: float
    high: float

    def __post_init__(self) -> None:
        if not 0 <= self.low <= self.high < np.inf:
            raise InputError(
                f"The lower threshold is {self.low:.6g}, but it must lie between 0 and the upper, {self.high:.6g}."
            )

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2

    @property
    def samples(self) -> list[float]:
        """Evenly spaced thresholds, with both ends."""
        return np.unique(np.linspace(self.low, self.high, SAMPLES)).tolist()


Thresholds: TypeAlias = float | Interval


@dataclass(frozen=True)
class Properties:
    arcs: int
    density: float
    one_way: int
    mutual: int
    isolated: int
    assortativity: float
    """Pearson's r, over the arcs, of the source's out-degree and the target's in-degree; NaN if either is constant."""


@dataclass(frozen=True)
class Profile:
    """A summary of the weights whose size does not depend on the network's."""

    interval: Interval
    paper: Interval
    """The interval by the paper's rules alone, which may reach below the floor."""
    needs_threshold: bool
    bin_edges: Array
    histogram: Array
    arcs: Array
    """The arcs above each bin edge."""
    isolated: Array
    matrix: Array
    """The weights; in a large network, the strongest of each block of `block` × `block` nodes."""
    block: int

    @property
    def default_threshold(self) -> float:
        """The middle of the paper's interval for a network that needs a threshold; else 0, which keeps every arc."""
        return self.interval.middle if self.needs_threshold else 0.0


def profile(weights: Sparse, floor: float = 0.0) -> Profile:
    histogram, bin_edges = np.histogram(weights.data, bins=_BINS)
    block, entries = -(-weights.shape[0] // _MATRIX_SIDE), weights.tocoo()
    matrix = np.zeros((-(-weights.shape[0] // block),) * 2)
    np.maximum.at(matrix, (entries.row // block, entries.col // block), entries.data)
    curves = threshold_curves(weights, bin_edges)
    interval = paper_interval(weights, floor)
    paper = paper_interval(weights) if floor else interval
    return Profile(interval, paper, needs_threshold(weights, floor), bin_edges, histogram, *curves, matrix, block)


def above(weights: Sparse, threshold: float) -> Sparse:
    """A 1 for each arc whose weight exceeds the threshold. At 0, every arc."""
    check_threshold(threshold)
    return csr_array(weights > threshold, dtype=np.float64)


def needs_threshold(weights: Sparse, floor: float = 0.0) -> bool:
    """Whether the network is nearly complete, or has a flow, whose weaker links are mostly indirect."""
    return bool(0 < floor < weights.data.max(initial=0)) or is_nearly_complete(weights)


def can_aggregate(n_nodes: int) -> bool:
    return n_nodes <= settings().motifs_max_threshold_nodes


def paper_interval(weights: Sparse, floor: float = 0.0) -> Interval:
    """From the 30th percentile of the weights to the highest threshold that keeps the network weakly connected.

    A network in pieces has its largest piece kept connected. Where that breaks below the percentile, it starts at 0.
    Neither lies below the floor, and only the links above it connect, unless there are none. A network that holds
    nothing below its floor has lost its weakest links already, and starts there.
    """
    if not weights.nnz:
        return Interval(0.0, 0.0)
    floor = max(floor, 0.0) if floor < weights.data.max() else 0.0
    pairs = weights.maximum(weights.T).tocsr()
    pairs = pairs.multiply(pairs > floor).tocsr() if floor else pairs
    largest = np.flatnonzero(component_labels(pairs) == 0)
    bottleneck = -minimum_spanning_tree(-pairs[largest][:, largest]).data.max()
    high = float(weights.data[weights.data < bottleneck].max(initial=floor))
    low = floor if 0 < floor < weights.data.min() else float(np.percentile(weights.data, LOW_PERCENTILE))
    return Interval(low if floor <= low <= high else floor, high)


def changes(weights: Sparse, interval: Interval) -> Array:
    """The thresholds at which the network changes: the weights in the interval, or else its lower end."""
    inside = weights.data[(weights.data >= interval.low) & (weights.data <= interval.high)]
    return np.unique(inside) if len(inside) else np.array([interval.low])


def threshold_curves(weights: Sparse, thresholds: Array) -> tuple[Array, Array]:
    """The numbers of arcs and of isolated nodes at each threshold."""
    strongest = np.maximum(weights.max(axis=0).toarray(), weights.max(axis=1).toarray())
    arcs = weights.nnz - np.searchsorted(np.sort(weights.data), thresholds, side="right")
    return arcs, np.searchsorted(np.sort(strongest), thresholds, side="right")


def properties(weights: Sparse, threshold: float) -> Properties:
    arcs = above(weights, threshold)
    n_nodes, mutual = arcs.shape[0], arcs.multiply(arcs.T).nnz // 2
    outgoing, incoming = arcs.sum(axis=1), arcs.sum(axis=0)
    sources, targets = arcs.nonzero()
    return Properties(
        arcs=arcs.nnz,
        density=arcs.nnz / max(n_nodes * (n_nodes - 1), 1),
        one_way=arcs.nnz - 2 * mutual,
        mutual=mutual,
        isolated=int(np.count_nonzero(outgoing + incoming == 0)),
        assortativity=correlation(outgoing[sources], incoming[targets]),
    )


def correlation(one: Array, other: Array) -> float:
    """Pearson's r, or NaN when either side is constant."""
    if not len(one) or np.ptp(one) == 0 or np.ptp(other) == 0:
        return float("nan")
    return float(np.corrcoef(one, other)[0, 1])
