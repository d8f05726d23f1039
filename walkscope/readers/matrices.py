"""Matrices of numbers in text or a workbook, with or without names for their rows and columns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.readers.cells import texts
from walkscope.readers.files import unpacked
from walkscope.readers.grids import SAMPLE_ROWS, Grid, Row, filled_width, open_grid
from walkscope.readers.limits import check_cells
from walkscope.readers.numbers import decimal_mark, is_number, is_value, parse_numbers
from walkscope.readers.options import DEFAULTS, ChoiceError, ReadOptions
from walkscope.readers.table import tidied
from walkscope.readers.vocabulary import CAPTION

_TRUTH = {"TRUE": "1", "FALSE": "0", "True": "1", "False": "0", "true": "1", "false": "0"}


@dataclass(frozen=True)
class Matrix:
    values: Array
    """float64, with NaN for a cell that is empty or NA."""
    row_names: Array | None
    column_names: Array | None
    rows: Array
    """The number of each row in the file."""
    corner: str = ""


@dataclass(frozen=True)
class MatrixStart:
    header: list[str] | None
    """The columns' names, without the corner."""
    named_rows: bool
    margin: int
    """Empty columns on the left."""
    body: list[Row]
    """The sample's rows of data, without the margin."""
    corner: str = ""


def read_matrix(path: Path | str, *, options: ReadOptions = DEFAULTS) -> Matrix:
    with unpacked(path, options.member) as plain_path:
        grid = open_grid(plain_path, options)
        return matrix_of(grid, find_matrix_start(grid, options.header), options)


def is_entry(cell: str) -> bool:
    return is_value(cell) or cell in _TRUTH


def find_matrix_start(grid: Grid, header: bool | None) -> MatrixStart:
    rows = list(_unmarked(grid.sample, grid.sample))
    rows = rows if grid.options.header_row else _below_titles(rows)
    header = True if header is None and grid.options.header_row else header
    margin = min(next(place for place, cell in enumerate(cells) if cell) for _, cells in rows)
    rows = [(number, cells[margin:]) for number, cells in rows]
    first, below = rows[0][1][: filled_width(rows[0][1])], rows[1:]
    if header is None:
        header = bool(below) and _is_header(first, below, grid.name)
    body = below if header else rows
    if not body:
        raise InputError(f"{grid.name} has a header but no rows.")
    leading = [cells[0] for _, cells in body]
    named_rows = sum(not is_entry(cell) for cell in leading) > len(leading) / 2
    if not header:
        return MatrixStart(None, named_rows, margin, body)
    widest = max(filled_width(cells) for _, cells in body)
    no_corner = bool(first[0]) and (widest == len(first) + 1 or leading[:2] == first[:2])
    corner = not no_corner and (not first[0] or _same_names(first[1:], leading))
    named_rows = named_rows or corner or no_corner
    if named_rows and not no_corner:
        return MatrixStart(first[1:], named_rows, margin, body, first[0])
    return MatrixStart(first, named_rows, margin, body)


def matrix_of(grid: Grid, start: MatrixStart, options: ReadOptions) -> Matrix:
    decimal = options.decimal or decimal_mark(cell for _, cells in start.body[:20] for cell in cells)
    numbers, names, values, width = [], [], [], len(start.header or ())
    for number, cells in _data_rows(grid, start):
        names.append(cells[0])
        cells = cells[start.named_rows : filled_width(cells)]
        if start.header and len(cells) > width:
            raise InputError(f"Row {number} of {grid.name} has {len(cells)} values, but {width} columns are named.")
        width = max(width, len(cells))
        check_cells(grid.name, width * len(names))
        numbers.append(number)
        values.append(_parse_row(cells, decimal, f"Row {number} of {grid.name}"))
    matrix = np.full((len(values), width), np.nan)
    # Without empty cells to pad it, an upper triangle's rows get shorter by one, and belong at the right.
    shrinking = grid.understood.get("separator") == "space" and all(np.diff([len(row) for row in values]) == -1)
    for target, row in zip(matrix, values, strict=True):
        offset = width - len(row) if shrinking else 0
        target[offset : offset + len(row)] = row
    row_names = texts(tidied(names)) if start.named_rows else None
    column_names = texts(tidied(start.header)) if start.header else None
    return Matrix(matrix, row_names, column_names, np.array(numbers), start.corner)


def _data_rows(grid: Grid, start: MatrixStart) -> Iterator[Row]:
    rows = _unmarked(grid.rows(), grid.sample)
    return ((number, cells[start.margin :] or [""]) for number, cells in rows if number >= start.body[0][0])


def _unmarked(rows: Iterable[Row], sample: list[Row]) -> Iterator[Row]:
    """With NA for a mark, such as "x" or "#DIV/0!", that runs down the diagonal of the sample's last rows."""
    last = [cells for _, cells in sample[-3:]]
    mark = next((cell for cell in reversed(last[-1]) if not is_entry(cell)), "")
    places = [cells.index(mark) for cells in last if mark and cells.count(mark) == 1]
    is_diagonal = np.diff(places).tolist() == [1, 1]
    for place, (number, cells) in enumerate(rows, places[-1] - len(sample) + 1 if is_diagonal else 0):
        if is_diagonal and 0 <= place < len(cells) and cells[place] == mark:
            cells = [*cells[:place], "NA", *cells[place + 1 :]]
        yield number, cells


def _parse_row(cells: list[str], decimal: str | None, place: str) -> Array:
    if not _TRUTH.keys().isdisjoint(cells):
        cells = [_TRUTH.get(cell, cell) for cell in cells]
    return parse_numbers(cells, decimal, lambda column: f"{place}, as value {column + 1},")


def _below_titles(rows: list[Row]) -> list[Row]:
    """From the header, or the first row of numbers, on."""

    def is_data(cells: list[str]) -> bool:
        filled = [cell for cell in cells if cell]
        values = filled[1:] or filled
        return 2 * sum(map(is_entry, values)) > len(values) and not CAPTION.match(" ".join(filled))

    first = next((place for place, (_, cells) in enumerate(rows) if is_data(cells)), 0)
    if first and [sum(map(bool, cells)) for _, cells in rows[first - 1 : first + 2]] == [1, 2, 3]:
        first -= 1  # a lower triangle without its diagonal starts with a bare name
    while (
        first > 1
        and filled_width(name := rows[first - 1][1]) == 1
        and any(name[0] in row for _, row in rows[: first - 1])
    ):
        first -= 1  # a node without values
    widest = max(filled_width(cells) for _, cells in rows[first:])
    above = rows[first - 1][1] if first else []
    return rows[first - (sum(map(bool, above)) > 1 and filled_width(above) >= widest - 1) :]


def _is_header(first: list[str], below: list[Row], name: str) -> bool:
    if not all(map(is_entry, first[1:])):
        return True
    leading = [cells[0] for _, cells in below]
    if len(set(first)) < len(first) or len(first) < 3:
        return False
    diagonal = [cells[place] if place < len(cells) else "" for place, (_, cells) in enumerate(below, 1)]
    if not is_number(first[0]) and set(diagonal) == {first[0]}:
        if first[0] or not all(map(str.isdecimal, first[1:])):
            return False  # a missing diagonal is no corner
        if first[1:] != sorted(first[1:], key=int):
            raise ChoiceError(
                f"The first row of {name} may number the nodes, or hold weights. Say whether it is a header.", "header"
            )
    if not first[0]:
        return all(leading)
    counting = [str(number) for number in range(len(first) + 1)]
    if not is_number(first[0]):
        return _same_names(first[1:], leading) or (len(first) > 3 and first[1:] == counting[1:-1])
    if _same_names(first, leading) and filled_width(below[-1][1]) > len(first):
        return True
    return first in (counting[:-1], counting[1:]) and len(below) in (len(first), SAMPLE_ROWS - 1)


def _same_names(header: list[str], leading: list[str]) -> bool:
    """Whether the first cells of the sampled rows repeat the header, in any order."""
    return len(set(leading)) == len(leading) >= min(len(header), 10) and set(leading) <= set(header)
