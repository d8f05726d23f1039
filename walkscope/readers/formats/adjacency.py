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
from walkscope.readers.formats.two_mode import draft_of_two_modes
from walkscope.readers.grids import Grid, filled_width
from walkscope.readers.headers import names_ends
from walkscope.readers.limits import check_limit, check_size
from walkscope.readers.matrices import Matrix, MatrixStart, is_entry, matrix_of
from walkscope.readers.numbers import FRACTION, is_missing
from walkscope.readers.options import NO_COLUMN, ChoiceError, ReadOptions
from walkscope.readers.table import Table
from walkscope.readers.vocabulary import AXES, SEGMENT_AXES, TOTALS, plain
from walkscope.wording import counted, listed, shape_text

ROUNDING = 1e-5
"""Mirrored entries that differ by less than this fraction of their size are equal."""
_JUDGED_NODES = 150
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
    are_words = start.named_rows and len(row_names) == len(rows) and not any(map(is_entry, row_names))
    are_words = are_words and len(header) > 1 and not (start.corner and any(map(is_entry, header)))
    if (grid.options.two_mode and len(start.body[0][1]) > 2) or (are_words and all(map(is_entry, entries))):
        return True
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
    diagonal = {(row + [""] * len(rows))[place] for place, row in enumerate(rows)}
    if any(FRACTION.fullmatch(cell) for row in rows for cell in row[:2]):
        return sum(not is_missing(cell) for cell in diagonal) <= 1
    if any(len(row) < len(rows) for row in rows):
        return len(rows) > 2 and (not all(rows) or diagonal == {""})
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
    if options.two_mode or (options.two_mode is None and _names_two_kinds(matrix)):
        return draft_of_two_modes(matrix, name, asked=bool(options.two_mode))
    values = _squared(matrix, name)
    names = matrix.row_names if matrix.row_names is not None else matrix.column_names
    if matrix.row_names is not None and matrix.column_names is not None:
        values = _columns_as_rows(values, matrix.row_names, matrix.column_names, name)
    if len(values) == len(matrix.rows):
        _check_gaps(values, matrix.rows, name)
    return draft_of_matrix(values, name, options, names)


def _names_two_kinds(matrix: Matrix) -> bool:
    rows, columns = matrix.row_names, matrix.column_names
    if rows is None or columns is None or _are_renamed(rows, columns):
        return False
    return {plain(name) for name in {*rows} & {*columns}} <= set(TOTALS)


def draft_of_matrix(matrix: Any, name: str, options: ReadOptions, names: Array | None = None) -> Draft:
    """Rows are sources. A matrix is directed when it is asymmetric beyond rounding, unless it is one triangle."""
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"{name} is not a network: its entries are not real numbers.")
    if matrix.ndim == 2 and options.two_mode:
        return draft_of_two_modes(Matrix(matrix, None, None, np.arange(0)), name, asked=True)
    if matrix.ndim == 3 and matrix.shape[1] in (matrix.shape[0], matrix.shape[2]):
        shape = shape_text(matrix.shape)
        raise InputError(f"{name} is not a network but a stack of matrices, {shape}. Read it as a cohort.")
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise _not_square(name, shape_text(matrix.shape) or "a single value")
    size = matrix.shape[0]
    check_size(name, nodes=size)
    check_size(name, edges=((matrix.nnz if sparse.issparse(matrix) else np.count_nonzero(matrix)) - size) // 2)
    unnamed, names, notes = names is None, numbered_names(size) if names is None else names, []
    if not sparse.issparse(matrix) and (empty := _without_values(matrix)).any():
        notes.append(f"Kept {counted(int(empty.sum()), 'node')} with no values: {listed(names[empty])}.")
    entries = sparse.coo_array(matrix if sparse.issparse(matrix) else _without_blanks(matrix), dtype=np.float64)
    if not unnamed:
        check_distinct(names, name)
        if not all(names):
            raise InputError(f"Node {int(np.argmax(names == '')) + 1} of {name} has no name.")
    entries.data = np.where((entries.row == entries.col) & ~np.isfinite(entries.data), 0, entries.data)
    entries.eliminate_zeros()
    if (wrong := ~np.isfinite(entries.data)).any():
        row, column, value = (part[np.argmax(wrong)] for part in (entries.row, entries.col, entries.data))
        raise InputError(f"Row {row + 1}, column {column + 1} of {name} is {value}. Put 0 where there is no edge.")

    rows, columns, weights = entries.row, entries.col, entries.data
    triangle = (rows <= columns).all() or (rows >= columns).all()
    symmetric = not triangle and _is_symmetric(entries.tocsr())
    if (symmetric or triangle) and not (options.weights_are or options.weight == NO_COLUMN) and _are_distances(entries):
        raise ChoiceError(
            f"{name} looks like a matrix of distances: it links all pairs, its diagonal is 0, and no detour is shorter "
            "than the direct way. As strengths, the farthest pairs would be the strongest links. Say which they are.",
            "weights_are",
        )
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


def _are_distances(entries: sparse.coo_array) -> bool:
    """Judged on the first nodes. Of three, too many strengths would pass by chance."""
    size = entries.shape[0]
    if size < 4 or entries.nnz < 0.45 * size * (size - 1) or entries.diagonal().any():
        return False
    part = entries.tocsr()[:_JUDGED_NODES, :_JUDGED_NODES].toarray()
    part = np.where(part == 0, part.T, part)
    slack = 0.01 * part.max()
    if part.min() < 0 or len(np.unique(part)) < 3:
        return False
    return all((part <= row[:, None] + row + slack).all() for row in part)


def _without_values(matrix: Array) -> Array:
    """The nodes with NaN for all others, as a correlation gives for a gene that never varies."""
    blank = np.isnan(matrix)
    np.fill_diagonal(blank, True)
    return (blank & blank.T).min(axis=1)


def _not_square(name: str, shape: str) -> ChoiceError:
    return ChoiceError(
        f"{name} is not a network: an adjacency matrix is square, but this has {shape}. If its rows and its columns "
        "are two kinds of node, say so.",
        "two_mode",
    )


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
        empty = _without_values(matrix)
        matrix = np.where(empty | empty[:, None], 0, matrix)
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
    if unnamed and rows == columns and (diagonal := np.diagonal(values)).max() > diagonal.min():  # it holds edges
        below = np.tri(rows, k=-1, dtype=bool)
        for blank, padding in ((below, ((0, 1), (1, 0))), (below.T, ((1, 0), (0, 1)))):
            if np.isnan(values[blank]).all():
                return np.pad(values, padding, constant_values=np.nan)
    if rows != columns:
        raise _not_square(name, f"{counted(rows, 'row')} and {counted(columns, 'column')}")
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
            empty = _without_values(values)
            values[blank & ~empty & ~empty[:, None]] = 0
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
    if _are_renamed(row_names, column_names):
        return values
    raise ChoiceError(
        f"{name} has rows and columns that partly name different things, such as "
        f"{listed(sorted({*row_names} ^ {*column_names}) or column_names, 3)}. Give both the same names, or say "
        "that they are two kinds of node.",
        "two_mode",
    )


def _are_renamed(rows: Array, columns: Array) -> bool:
    """R rewrites column names ("1-a" becomes "X1.a"), and R and pandas number the columns that have none."""
    if len(rows) != len(columns):
        return False
    numbers = [re.sub(r"^[VX]", "", column) for column in columns]
    is_counting = any(numbers == [str(first + place) for place in range(len(rows))] for first in (0, 1))
    return is_counting or all(plain(b) in (plain(a), "x" + plain(a)) for a, b in zip(rows, columns, strict=True))
