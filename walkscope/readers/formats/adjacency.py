"""Adjacency matrices, from a table or from an array."""

import re
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.network import numbered_names
from walkscope.readers.draft import Draft, check_distinct
from walkscope.readers.grids import Grid, filled_width
from walkscope.readers.headers import names_ends
from walkscope.readers.limits import check_limit, check_size
from walkscope.readers.matrices import Matrix, MatrixStart, is_entry, matrix_of
from walkscope.readers.numbers import FRACTION, is_missing
from walkscope.readers.options import ReadOptions
from walkscope.readers.report import counted, listed, quoted
from walkscope.readers.table import Table
from walkscope.readers.vocabulary import AXES, SEGMENT_AXES, plain

ROUNDING = 1e-5
"""Mirrored entries that differ by less than this fraction of their size are equal."""
_NOISE = 1e-12
_LAST_PRINTED_DIGITS = range(3, 9)


def looks_like_matrix(grid: Grid, start: MatrixStart) -> bool:
    """Whether the rows hold only numbers, and as many as there are rows."""
    rows = [cells[start.named_rows : filled_width(cells)] for _, cells in start.body]
    entries = [cell for row in rows[:20] for cell in row]
    if not entries or sum(map(is_entry, entries)) < 0.8 * len(entries):
        return False
    header = start.header or []
    row_names = {cells[0] for _, cells in start.body}
    strangers = len(row_names - set(header))  # one, such as a row of totals, leaves it a matrix with a fault
    if start.named_rows and len(header) > 1 and strangers <= (len(row_names) > 3):
        return True
    columns = set(map(plain, header))
    coordinates = [axes[:2] for habit in SEGMENT_AXES for axes in habit] + list(zip(AXES["x"], AXES["y"], strict=True))
    if names_ends(header) or any(columns.issuperset(axes) for axes in coordinates):
        return False
    widths = [len(row) for row in rows]
    if len(rows) > 2 and abs(np.diff(widths).sum()) == len(rows) - 1 and len(set(widths)) == len(rows):
        return True
    width = max(len(header), *widths)
    check_limit("max_matrix_nodes", width, grid.name)
    count = sum(1 for _ in islice((row for row in grid.rows() if row[0] >= start.body[0][0]), width + 1))
    if count != width or width < 2 or (start.named_rows and width == 2):
        return False
    return width > 4 or start.named_rows or _is_small_matrix(rows)


def _is_small_matrix(rows: list[list[str]]) -> bool:
    """A square of up to four rows may be an edge list too, and is one unless something speaks against that."""
    if len(rows) > 2 and sum(is_missing(row[0]) for row in rows if row) > 1:
        return True
    if any(len(row) < len(rows) for row in rows):
        return len(rows) > 2 and not all(rows)
    diagonal = {row[place] for place, row in enumerate(rows)}
    if any(FRACTION.fullmatch(cell) for row in rows for cell in row[:2]):
        return len(diagonal) == 1
    if len(rows) == 2:
        return False
    symmetric = rows == [list(column) for column in zip(*rows, strict=True)]
    binary = {cell for row in rows for cell in row} <= {"0", "1"}
    return binary or diagonal == {"0"} or (symmetric and (len(diagonal) == 1 or len(rows) == 4))


def read_adjacency(grid: Grid, start: MatrixStart, options: ReadOptions) -> Draft:
    draft = draft_of_labelled(matrix_of(grid, start, options), grid.name, options)
    draft.understood |= grid.understood | {"header": "yes" if start.header else "no"}
    return draft


def draft_of_labelled(matrix: Matrix, name: str, options: ReadOptions) -> Draft:
    values = _squared(matrix, name)
    names = matrix.row_names if matrix.row_names is not None else matrix.column_names
    if matrix.row_names is not None and matrix.column_names is not None:
        values = _columns_as_rows(values, matrix.row_names, matrix.column_names, name)
    if len(values) == len(matrix.rows):
        _check_gaps(values, matrix.rows, name)
    return draft_of_matrix(values, name, options, names)


def draft_of_matrix(matrix: Any, name: str, options: ReadOptions, names: Array | None = None) -> Draft:
    """Rows are sources. A matrix is directed when it is asymmetric beyond rounding, unless it is one triangle."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        shape = " × ".join(map(str, matrix.shape)) or "a single value"
        raise InputError(f"{name} is not a network: an adjacency matrix is square, but this is {shape}.")
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"{name} is not a network: its entries are not real numbers.")
    size = matrix.shape[0]
    check_size(name, nodes=size)
    check_size(name, edges=((matrix.nnz if sparse.issparse(matrix) else np.count_nonzero(matrix)) - size) // 2)
    entries = sparse.coo_array(matrix if sparse.issparse(matrix) else _without_blanks(matrix), dtype=np.float64)
    unnamed, names = names is None, numbered_names(size) if names is None else names
    if not unnamed:
        check_distinct(names, name)
        if not all(names):
            raise InputError(f"Node {int(np.argmax(names == '')) + 1} of {name} has no name.")
    entries.data = np.where((entries.row == entries.col) & ~np.isfinite(entries.data), 0, entries.data)
    entries.eliminate_zeros()
    if (wrong := ~np.isfinite(entries.data)).any():
        row, column, value = (part[np.argmax(wrong)] for part in (entries.row, entries.col, entries.data))
        raise InputError(f"Row {row + 1}, column {column + 1} of {name} is {value}. Put 0 where there is no edge.")

    notes, rows, columns, weights = [], entries.row, entries.col, entries.data
    triangle = (rows <= columns).all() or (rows >= columns).all()
    symmetric = not triangle and _is_symmetric(entries.tocsr())
    if symmetric:
        upper = rows <= columns
        rows, columns, weights = rows[upper], columns[upper], weights[upper]
    elif triangle and options.directed is None:
        notes.append("Only one triangle of the matrix is filled, so it is read as undirected.")
    elif options.directed is None:
        notes.append("The matrix is not symmetric, so it is read as directed, from row to column.")
    edges = Table.of(name, {"weight": weights}, "Entry")
    ends = np.column_stack([rows, columns])
    return Draft(names, ends, edges, not (symmetric or triangle), unnamed=unnamed, mirrored=symmetric, notes=notes)


def _is_symmetric(matrix: sparse.csr_array) -> bool:
    difference = sparse.coo_array(abs(matrix - matrix.T))
    if not difference.nnz:
        return True
    one, other = matrix[difference.row, difference.col], matrix[difference.col, difference.row]
    allowed = ROUNDING * np.maximum(abs(one), abs(other)) + _NOISE * abs(matrix.data).max()
    printed = [digits for digits in _LAST_PRINTED_DIGITS if np.array_equal(matrix.data.round(digits), matrix.data)]
    if printed and not np.array_equal(matrix.data.round(2), matrix.data):
        allowed = allowed + 1.01 * 10.0 ** -printed[0] * (one * other != 0)
    return bool((difference.data <= allowed).all())


def _without_blanks(matrix: Array) -> Array:
    """NaN that fills a whole triangle means that the other triangle holds the edges."""
    matrix = np.asarray(matrix, dtype=np.float64)
    blank = np.isnan(matrix)
    if blank.any():
        below = np.tri(len(matrix), k=-1, dtype=bool)
        for half in (below, below.T):
            if blank[half].all():
                return np.where(half, 0, matrix)
    return matrix


def _squared(matrix: Matrix, name: str) -> Array:
    """A triangle without its diagonal lacks a row or a column, which is put back."""
    values, (rows, columns) = matrix.values, matrix.values.shape
    if matrix.column_names is None and columns == rows - 1 and np.isnan(values[0]).all():
        return np.pad(values, ((0, 0), (0, 1)), constant_values=np.nan)
    if matrix.row_names is None and rows == columns - 1 and np.isnan(np.diagonal(values)).all():
        return np.pad(values, ((0, 1), (0, 0)), constant_values=np.nan)
    unnamed = matrix.row_names is None and matrix.column_names is None
    if unnamed and rows == columns and np.ptp(np.diagonal(values)) > 0:  # no diagonal, then, but edges
        below = np.tri(rows, k=-1, dtype=bool)
        for blank, padding in ((below, ((0, 1), (1, 0))), (below.T, ((1, 0), (0, 1)))):
            if np.isnan(values[blank]).all():
                return np.pad(values, padding, constant_values=np.nan)
    if rows != columns:
        shape = f"{counted(rows, 'row')} and {counted(columns, 'column')}"
        raise InputError(f"{name} is not a network: an adjacency matrix is square, but this has {shape}.")
    return values


def _check_gaps(values: Array, rows: Array, name: str) -> None:
    """In a matrix that writes no zeros, a blank is no edge. Beside zeros it is a short row or a missing value."""
    blank = np.isnan(values)
    np.fill_diagonal(blank, False)
    if not blank.any():
        return
    if np.count_nonzero(values == 0) == np.count_nonzero(np.diagonal(values) == 0):
        one_sided = blank & ~blank.T
        if one_sided.sum() != 1 or blank.sum() > 1:
            values[blank] = 0
            return
    if (gaps := np.isnan(_without_blanks(values)) & blank).any():
        row, column = np.argwhere(gaps)[0]
        raise InputError(
            f"Row {rows[row]} of {name} is short, empty or NaN at value {column + 1}. Put 0 where there is no edge."
        )


def _columns_as_rows(values: Array, row_names: Array, column_names: Array, name: str) -> Array:
    """Put the columns in the order of the rows."""
    if np.array_equal(row_names, column_names):
        return values
    check_distinct(row_names, name)
    if set(row_names) == set(column_names):
        return values[:, pd.Index(column_names, dtype=object).get_indexer(pd.Index(row_names, dtype=object))]
    # R rewrites column names ("1-a" becomes "X1.a"), and R and pandas number the columns that have none.
    rewritten = all(
        plain(column) in (plain(row), "x" + plain(row)) for row, column in zip(row_names, column_names, strict=True)
    )
    numbers = [re.sub(r"^[VX]", "", column) for column in column_names]
    if rewritten or any(numbers == [str(first + place) for place in range(len(numbers))] for first in (0, 1)):
        return values
    stranger = next(
        column for column in column_names if column not in set(row_names) or len(set(column_names)) < len(row_names)
    )
    raise InputError(
        f"{name} is not a network: its rows ({listed(row_names, 3)}) and its columns ({listed(column_names, 3)}) "
        f"name different things, such as {quoted(stranger)}. It may hold the similarities between two networks."
    )
