"""The table of edges as its file had it: every row and column, with parallel segments and centre lines."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from walkscope.arrays import Array

CHAIN_VOLUME = "chain volume"
"""The column in which a contracted chain keeps the summed volume of its pieces."""
MOSTLY_CHAINS = 0.6
"""With more than this share of its nodes as points along chains, a network is taken for a tracing."""
PER_ROW = ("ends", "weights", "lengths", "radii", "signs")


@dataclass(frozen=True, eq=False)
class CentreLines:
    """The course of each segment, from its first end to its second."""

    points: Array
    """(p, 3) coordinates."""
    offsets: Array
    """(r + 1) places: segment i has the points from offsets[i] up to offsets[i + 1]."""
    columns: dict[str, Array] = field(default_factory=dict)
    """Numbers with a value at each point, such as a radius or a pressure."""

    @classmethod
    def straight(cls, positions: Array, ends: Array) -> "CentreLines":
        return cls(positions[ends.ravel()], 2 * np.arange(len(ends) + 1))

    @property
    def owners(self) -> Array:
        """The segment of each point."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    @property
    def lengths(self) -> Array:
        owners = self.owners
        steps = np.linalg.norm(np.diff(self.points, axis=0), axis=1) * (np.diff(owners) == 0)
        return np.bincount(owners[1:], steps, len(self.offsets) - 1)

    def take(self, rows: Array, backwards: Array | bool = False) -> "CentreLines":
        """The lines of these row numbers. Those marked `backwards` run from their second end to their first."""
        sizes = np.diff(self.offsets)[rows]
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        along = np.arange(offsets[-1]) - np.repeat(offsets[:-1], sizes)
        first = np.where(backwards, self.offsets[rows + 1] - 1, self.offsets[rows])
        steps = np.broadcast_to(np.where(backwards, -1, 1), sizes.shape)
        return self.with_points(np.repeat(first, sizes) + np.repeat(steps, sizes) * along, offsets)

    def with_points(self, chosen: Array, offsets: Array) -> "CentreLines":
        return CentreLines(self.points[chosen], offsets, {name: each[chosen] for name, each in self.columns.items()})


@dataclass(frozen=True, eq=False)
class Segments:
    """A row for each row of the file that was kept. Two rows may join the same nodes, but none is a loop."""

    ends: Array
    """(r, 2) int32 node numbers, in the file's order of source and target."""
    columns: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The file's other columns: numbers with NaN, or categorical text with "", for a missing value."""
    weights: Array | None = None
    """Positive strengths."""
    lengths: Array | None = None
    """Positive, in the network's unit."""
    radii: Array | None = None
    """Positive, in the network's unit. A diameter or a width has been halved."""
    centre_lines: CentreLines | None = None
    signs: Array | None = None
    """int8, −1 where the file's weight was negative and its absolute value was taken, else 1."""
    repeats: Literal["strongest", "sum", "mean"] = "strongest"
    """How the weights of rows between the same nodes give that of their one edge."""
    recovered: bool = False
    """Read afterwards for a network in store format 1, whose stored results do not depend on it."""

    def __len__(self) -> int:
        return len(self.ends)

    @property
    def volumes(self) -> Array | None:
        """πr²ℓ of each segment. A contracted chain has the sum over its pieces, which no one radius also gives."""
        if CHAIN_VOLUME in self.columns:
            return self.columns[CHAIN_VOLUME].to_numpy(np.float64)
        return None if self.radii is None or self.lengths is None else np.pi * self.radii**2 * self.lengths

    def take(self, rows: Array, backwards: Array | bool = False) -> "Segments":
        """These rows, given by number or as a mask. Those marked `backwards` have their ends swapped."""
        if rows.dtype == bool:
            if rows.all() and backwards is False:
                return self
            rows = np.flatnonzero(rows)
        parts = {name: values.take(rows, axis=0) for name in PER_ROW if (values := getattr(self, name)) is not None}
        if backwards is not False:
            parts["ends"] = np.where(np.reshape(backwards, (-1, 1)), parts["ends"][:, ::-1], parts["ends"])
        columns = self.columns.take(rows).reset_index(drop=True) if len(self.columns.columns) else self.columns
        lines = self.centre_lines and self.centre_lines.take(rows, backwards)
        return replace(self, columns=columns, centre_lines=lines, **parts)

    def pair_keys(self, directed: bool) -> Array:
        """A number for each row, which is the same for the rows of one edge and sorts as the edges do."""
        source, target = self.ends.T
        if not directed:
            source, target = np.minimum(source, target), np.maximum(source, target)
        return source.astype(np.int64) << 32 | target

    def merged(self, directed: bool) -> "Segments":
        """The simple graph: each edge once, in order, with its combined weight and its shortest length."""
        keys = self.pair_keys(directed)
        has_values = any(values is not None for values in (self.weights, self.lengths, self.signs))
        order = np.argsort(keys) if has_values else None
        keys = np.sort(keys) if order is None else keys[order]
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        ends = np.empty((len(starts), 2), dtype=np.int32)
        ends[:, 0], ends[:, 1] = keys[starts] >> 32, keys[starts] & 0xFFFFFFFF

        def reduced(operation: np.ufunc, values: Array) -> Array:
            return values[order] if len(starts) == len(keys) else operation.reduceat(values[order], starts)

        weights = signs = None
        if self.weights is not None and self.repeats == "strongest":
            weights = reduced(np.maximum, self.weights)
        elif self.weights is not None:
            weights = reduced(np.add, self.weights)
            if self.repeats == "mean":
                weights = weights / np.diff(starts, append=len(keys))
            elif not directed:  # a–b and b–a with the same weight are one edge, listed from both ends
                way = np.sign(self.ends[:, 1] - self.ends[:, 0])
                balanced = abs(reduced(np.add, self.weights * way)) <= 1e-12 * weights
                weights = np.where(balanced & (reduced(np.add, way) == 0), weights / 2, weights)
        if self.signs is not None:
            signed = self.signs * (1.0 if self.weights is None else self.weights)
            signs = np.where(reduced(np.maximum, signed) >= -reduced(np.minimum, signed), 1, -1).astype(np.int8)
        lengths = None if self.lengths is None else reduced(np.minimum, self.lengths)
        return Segments(ends, weights=weights, lengths=lengths, signs=signs)

    def strengths(self, directed: bool) -> Array:
        """What a threshold judges each row by: its own weight, or its edge's where repeats are summed or averaged."""
        assert self.weights is not None
        if self.repeats == "strongest":
            return self.weights
        simple = self.merged(directed)
        assert simple.weights is not None
        return simple.weights[np.searchsorted(simple.pair_keys(directed), self.pair_keys(directed))]
