"""The apex ratio: how often a node is the middle of an open motif, among the instances that hold it."""

from dataclasses import dataclass

import numpy as np

from walkscope.arrays import Array, Sparse
from walkscope.errors import InputError
from walkscope.motifs.census import link_lists
from walkscope.motifs.matrix import spokes
from walkscope.motifs.shapes import PAPER_MOTIF, TRIADS, find_motif
from walkscope.motifs.thresholds import Interval, Thresholds, above, correlation
from walkscope.progress import Progress, silent


@dataclass(frozen=True)
class Apex:
    ratios: Array
    """NaN for a node in no instance."""
    degrees: Array
    """Incoming plus outgoing arcs."""

    @property
    def hubs(self) -> Array:
        """The nodes whose degree is at least the mean plus one standard deviation; none when all are equal."""
        return (self.degrees >= self.degrees.mean() + self.degrees.std()) & (np.ptp(self.degrees) > 0)

    @property
    def correlation(self) -> float:
        """Pearson's r of ratio and degree over the nodes with a positive ratio, as in Märtens et al. (2017)."""
        positive = self.ratios > 0
        return correlation(self.ratios[positive], self.degrees[positive])


def apex_ratio(
    weights: Sparse, thresholds: Thresholds = 0.0, *, motif: int | str = PAPER_MOTIF, progress: Progress = silent
) -> Apex:
    """At one threshold, or the means over an interval's samples. A ratio counts only where its node has an instance."""
    shape = find_motif(motif)
    if not shape.is_open:
        choices = ", ".join(str(each.id) for each in TRIADS if each.is_open)
        raise InputError(f"There is no apex in {shape.title}. Choose a path of two links: {choices}.")
    samples = thresholds.samples if isinstance(thresholds, Interval) else [thresholds]
    sums, defined, degrees = np.zeros((3, weights.shape[0]))
    for done, threshold in enumerate(samples, start=1):
        links = link_lists(above(weights, threshold))
        from_apex, _ = spokes(links, shape)
        as_apex = from_apex.sum(axis=1) / 2
        in_all = as_apex + from_apex.sum(axis=0)
        sums += as_apex / np.maximum(in_all, 1)
        defined += in_all > 0
        degrees += links.degrees @ [0, 1, 1, 2]
        progress(done / len(samples))
    if not defined.any():
        raise shape.absent()
    return Apex(sums / np.where(defined > 0, defined, np.nan), degrees / len(samples))
