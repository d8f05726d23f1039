"""Signals in delimited text or a workbook, among whatever else an export puts beside them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.readers.grids import Grid, Row, open_grid
from walkscope.readers.matrices import Matrix, find_matrix_start, matrix_of
from walkscope.readers.numbers import is_number, is_value
from walkscope.readers.options import ReadOptions
from walkscope.readers.vocabulary import plain
from walkscope.wording import listed

_CLOCKS = re.compile(r"(times?|t|timestamps?|seconds|latency)(m?s|m?sec)?|samples?(index|number)?|index|counter")
_EPOCHS = re.compile(r"epoch|trial|segment")
_REMARKS = re.compile(r"(marker|event|condition|label|annotation|comment|note)s?")


@dataclass(frozen=True)
class SignalTable:
    signals: Array
    channels: list[str]
    breaks: Array
    """The samples that begin a new stretch."""
    notes: tuple[str, ...]


class _Numbers(Grid):
    """A grid without its row of units and its columns of text. The first column may name the rows, and stays."""

    def __init__(self, grid: Grid) -> None:
        self.grid, self.name, self.understood = grid, grid.name, grid.understood
        self.options = grid.options
        rows = [cells for _, cells in grid.sample]
        first = next((at for at, cells in enumerate(rows) if 2 * sum(map(is_number, cells)) >= len(cells) > 1), None)
        if first is None:
            raise InputError(f"{self.name} has no rows of numbers for two or more channels.")
        above = [cells for cells in rows[max(first - 2, 0) : first] if len(cells) == len(rows[first])]
        has_units = len(above) == 2 and all(above[0][1:]) and len(set(above[1])) < len(above[1]) - 1
        self.units = grid.sample[first - 1][0] if has_units else None
        header = dict(enumerate(above[0 if has_units else -1])) if above else {}
        self.text = {}
        for place in range(1, len(rows[first])):
            column = [cells[place] for cells in rows[first:] if place < len(cells)]
            worded = not all(map(is_value, column)) and not any(map(is_number, column))
            if worded or _REMARKS.fullmatch(plain(header.get(place, ""))):
                self.text[place] = header.get(place, f"column {place + 1}")

    def rows(self) -> Iterator[Row]:
        for number, cells in self.grid.rows():
            if number != self.units:
                yield number, [cell for place, cell in enumerate(cells) if place not in self.text]


def read_signal_table(path: Path, options: ReadOptions) -> SignalTable:
    grid = _Numbers(open_grid(path, options))
    signals, names, breaks = _channels_of(matrix_of(grid, find_matrix_start(grid, options.header), options))
    kept, others = [], list(grid.text.values())
    for row, (name, signal) in enumerate(zip(names, signals, strict=True)):
        steps = np.diff(signal)
        if _EPOCHS.fullmatch(plain(name)):
            breaks = breaks | (steps != 0)
        elif _CLOCKS.fullmatch(plain(name)) or (steps > 0).all():
            breaks = breaks | _jumps(steps)
        else:
            kept.append(row)
            continue
        others.append(name)
    notes = [f"Not signals, but times, counters or text: {listed(others)}."] if others else []
    if breaks.any():
        notes.append(f"{grid.name} has {breaks.sum() + 1:,} stretches, parted by empty rows, epochs or jumps in time.")
    return SignalTable(signals[kept], [names[row] for row in kept], 1 + np.flatnonzero(breaks), tuple(notes))


def _channels_of(table: Matrix) -> tuple[Array, list[str], Array]:
    """The signals, their names, and after which samples rows are missing. Time runs along the longer side."""
    values, names, rows = table.values, table.column_names, table.rows
    if len(values) < values.shape[1]:
        values, names, rows = values.T, table.row_names, np.arange(values.shape[1])
    elif names is None and len(values) > 2 and values[0, 0] in (0, 1) and (np.diff(values[0]) == 1).all():
        values, names, rows = values[1:], values[0].astype(int), rows[1:]
    names = np.arange(1, values.shape[1] + 1) if names is None else names
    return values.T, list(map(str, names)), _jumps(np.diff(rows))


def _jumps(steps: Array) -> Array:
    """Where a counter or a clock goes back or skips ahead. Times rounded for printing step unevenly, and are let be."""
    usual = np.quantile(steps, 0.9) if len(steps) else 0
    return (steps < 0) | (steps > 1.75 * usual) if usual > 0 else steps < 0
