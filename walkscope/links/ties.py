"""Where a ranking is cut, and how ties there are shared out. Everything here is in merits: higher is better."""

import math
from dataclasses import dataclass

import numpy as np

from walkscope.arrays import Array

TOLERANCE = 1e-11
"""Equal sums differ in their last digits when added in another order, so scores this close, relatively, are tied."""
WORTH_MERGING = 4_000


def tie_bounds(merit: float) -> tuple[float, float]:
    margin = abs(merit) * TOLERANCE if math.isfinite(merit) else 0.0
    return merit - margin, merit + margin


@dataclass(frozen=True)
class Cut:
    """The end of a list of `top` pairs: `above` are in it for certain, and `tied` share the places that are left."""

    top: int
    merit: float
    above: int
    tied: int

    def chances(self, merits: Array) -> Array:
        """Each pair's probability of being in the list, when ties are put in random order."""
        low, high = tie_bounds(self.merit)
        return np.where(merits > high, 1.0, (merits >= low) * ((self.top - self.above) / max(self.tied, 1)))


@dataclass(frozen=True)
class Tally:
    """How many pairs have each merit, from the best down to the tie that holds place `top`."""

    top: int
    merits: Array
    counts: Array

    @classmethod
    def of(cls, top: int, merits: Array, counts: Array | None = None) -> "Tally":
        if counts is None:
            ordered = np.sort(merits)
            if len(ordered) <= top:
                return cls._merged(top, ordered[::-1], np.ones(len(ordered), np.int64))
            low, high = tie_bounds(ordered[-top])
            tied_from, above_from = ordered.searchsorted(low), ordered.searchsorted(high, "right")
            counts = np.ones(len(ordered) - above_from + 1, np.int64)
            counts[-1] = above_from - tied_from
            return cls._merged(top, ordered[above_from - 1 :][::-1], counts)
        order = np.argsort(-merits, kind="stable")
        merits, counts = merits[order], counts[order]
        last = counts.cumsum().searchsorted(top)
        kept = np.count_nonzero(merits >= tie_bounds(merits[last])[0]) if last < len(merits) else last
        return cls._merged(top, merits[:kept], counts[:kept])

    @classmethod
    def _merged(cls, top: int, falling: Array, counts: Array) -> "Tally":
        """A long one gets one entry for equal merits, of which many indices have few."""
        if len(falling) < WORTH_MERGING:
            return cls(top, falling.copy(), counts)
        firsts = np.flatnonzero(np.r_[True, falling[1:] != falling[:-1]])
        return cls(top, falling[firsts], np.add.reduceat(counts, firsts))

    def plus(self, merits: Array, counts: Array) -> "Tally":
        return Tally.of(self.top, np.concatenate((self.merits, merits)), np.concatenate((self.counts, counts)))

    def floor(self, blank: float) -> float:
        """Only merits above this can still change the tally."""
        if self.counts.sum() < self.top:
            return blank
        return max(blank, math.nextafter(tie_bounds(tie_bounds(self.merits[-1])[0])[0], -math.inf))

    def cut(self, blank: float, n_pairs: int) -> Cut:
        """The pairs that were not tallied, of `n_pairs` in all, tie at the merit `blank` if the list gets that far."""
        total = int(self.counts.sum())
        if total < self.top:
            return Cut(self.top, blank, total, n_pairs - total)
        merit = float(self.merits[-1])
        above = int(self.counts[self.merits > tie_bounds(merit)[1]].sum())
        return Cut(self.top, merit, above, total - above)


def shortlist(merits: Array, lots: Array, top: int) -> Array:
    """The positions of the `top` best merits. In the tie at the cut, the lowest lots win."""
    if len(merits) <= top:
        return np.arange(len(merits))
    low, high = tie_bounds(np.partition(merits, -top)[-top])
    contenders = np.flatnonzero(merits >= low)
    certain = merits[contenders] > high
    above, tied = contenders[certain], contenders[~certain]
    places = top - len(above)
    return np.concatenate((above, tied[np.argpartition(lots[tied], places - 1)[:places]]))


def draw_lots(x: Array, y: Array, seed: int) -> Array:
    """A distinct pseudo-random number for each pair (SplitMix64's finaliser), so that no node number is favoured."""
    offset = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    lots = (x.astype(np.uint64) << np.uint64(32) | y.astype(np.uint64)) + offset
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        lots = (lots ^ lots >> np.uint64(shift)) * np.uint64(factor)
    return lots ^ lots >> np.uint64(31)
