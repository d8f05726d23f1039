"""Which specimens are compared, and the ways in which their labels could have fallen."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.errors import InputError, LimitError
from walkscope.monte_carlo import LEVEL
from walkscope.wording import counted, listed, quoted

MOST_RELABELLINGS = 200_000
"""Enough to enumerate ten against ten."""


@dataclass(frozen=True, eq=False)
class Design:
    names: tuple[str, ...]
    """The groups. A difference is the first minus the second."""
    rows: Array
    """The specimens, as places in their cohort. Paired ones come pair by pair, in the order of the groups."""
    labels: Array
    """Each one's place among `names`."""
    paired: bool

    @property
    def sizes(self) -> list[int]:
        return np.bincount(self.labels, minlength=len(self.names)).tolist()

    @property
    def count(self) -> int:
        """The number of relabellings, the true one included."""
        if self.paired:
            return math.factorial(len(self.names)) ** self.sizes[0]
        return math.factorial(len(self.rows)) // math.prod(map(math.factorial, self.sizes))

    @property
    def smallest_p(self) -> float:
        """Two groups double the smaller tail. Among several, groups of one size can swap names to no effect."""
        if len(self.names) == 2:
            return 2 / self.count
        return math.prod(map(math.factorial, Counter(self.sizes).values())) / self.count

    @property
    def described(self) -> str:
        if self.paired:
            return f"{counted(self.sizes[0], 'pair' if len(self.names) == 2 else 'matched set')} of specimens"
        return f"{' against '.join(map(str, self.sizes))} specimens"

    def tests_needed(self, tested: int) -> int:
        """How many of these tests must have the least p at once, for their q to reach the level."""
        return math.ceil(self.smallest_p * tested / LEVEL)

    def too_small(self) -> str | None:
        if self.smallest_p <= LEVEL:
            return None
        return (
            f"With {self.described}, no p can be below {self.smallest_p:.2g}, however large the difference, so nothing "
            f"can reach {LEVEL}. That takes 4 specimens in each of two groups, or 6 pairs."
        )

    def among(self, usable: Array) -> "Design":
        """Only the specimens, or the whole pairs, that are usable. The mask covers the cohort."""
        kept = usable[self.rows]
        if self.paired:
            kept = np.repeat(kept.reshape(-1, len(self.names)).all(axis=1), len(self.names))
        return Design(self.names, self.rows[kept], self.labels[kept], self.paired)

    def relabellings(self, sampled: int, seed: int, *, exact_up_to: int = 0) -> Array:
        """A row of labels for each, the true one first: all that there are if they are few, else `sampled` more."""
        if not 1 <= sampled <= MOST_RELABELLINGS:
            raise LimitError(f"The number of relabellings must be from 1 to {MOST_RELABELLINGS:,}, not {sampled:,}.")
        if self.count <= max(sampled + 1, exact_up_to):
            every = self._within_pairs() if self.paired else _arrangements(self.sizes)
            return np.roll(every, -int(np.argmax((every == self.labels).all(axis=1))), axis=0)
        block = len(self.names) if self.paired else len(self.rows)
        drawn = np.tile(self.labels.reshape(-1, block), (sampled + 1, 1, 1))
        np.random.default_rng(seed).permuted(drawn[1:], axis=2, out=drawn[1:])
        return drawn.reshape(sampled + 1, -1)

    def _within_pairs(self) -> Array:
        orders = np.array(list(permutations(range(len(self.names)))), dtype=np.int16)
        choices = np.indices([len(orders)] * self.sizes[0]).reshape(self.sizes[0], -1).T
        return orders[choices].reshape(len(choices), -1)


def _arrangements(sizes: Sequence[int]) -> Array:
    """Every row that has `sizes[i]` times the label i."""
    total = sum(sizes)
    if len(sizes) == 1:
        return np.zeros((1, total), dtype=np.int16)
    rest = _arrangements(sizes[1:]) + 1
    places = np.array(list(combinations(range(total), total - sizes[0])))
    rows = np.zeros((len(places), len(rest), total), dtype=np.int16)
    np.put_along_axis(rows, places[:, None, :], rest[None], axis=2)
    return rows.reshape(-1, total)


def group_names(groups: Sequence[str]) -> list[str]:
    """In their order of appearance. A specimen without a group is in no comparison."""
    return [name for name in dict.fromkeys(groups) if name]


def design_of(
    groups: Sequence[str], pairs: Sequence[str], compared: Sequence[str] = (), *, paired: bool | None = None
) -> Design:
    """The `compared` groups, or else all. They are paired if any pair joins two of them, unless `paired` says."""
    known = group_names(groups)
    names = tuple(compared or known)
    for name in names:
        if name not in known:
            raise InputError(f"There is no group {quoted(name)}. The groups are {listed(known) or 'not set'}.")
    if len(names) < 2 or len(set(names)) < len(names):
        raise InputError(f"A comparison needs two different groups, and has {listed(dict.fromkeys(names)) or 'none'}.")
    table = pd.DataFrame({"label": pd.Index(names).get_indexer(pd.Index(groups)), "pair": pairs}).query("label >= 0")
    for label, size in table["label"].value_counts().items():
        if size < 2:
            raise InputError(
                f"The group {quoted(names[label])} has only one specimen, so nothing tells how much its specimens "
                "vary. A comparison needs at least two in each group."
            )
    if paired is None:
        paired = bool((table.query("pair != ''").groupby("pair")["label"].nunique() > 1).any())
    if paired:
        table = _whole_pairs(table, names)
    return Design(names, table.index.to_numpy(), table["label"].to_numpy(np.int16), paired)


def _whole_pairs(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    table = table.query("pair != ''")
    for label, pair in table[table.duplicated()].itertuples(index=False):
        raise InputError(f"The pair {quoted(pair)} has several specimens of the group {quoted(names[label])}.")
    table = table[table.groupby("pair")["label"].transform("size") == len(names)]
    if len(table) < 2 * len(names):
        raise InputError(f"A paired comparison needs at least two pairs with a specimen of each of {listed(names)}.")
    return table.sort_values(["pair", "label"])
