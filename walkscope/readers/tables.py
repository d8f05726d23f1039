"""Tables as people save them: delimited text or a workbook, with every cell as text."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path

import numpy as np

from walkscope.arrays import Array
from walkscope.readers.cells import as_texts, equal_to
from walkscope.readers.files import unpacked
from walkscope.readers.grids import Grid, filled_width, open_grid
from walkscope.readers.headers import Start, find_start
from walkscope.readers.numbers import decimal_mark, is_value
from walkscope.readers.options import DEFAULTS, ChoiceError, ReadOptions
from walkscope.readers.table import Table, distinct_names
from walkscope.readers.vocabulary import TOTALS, plain
from walkscope.wording import counted, quoted
from walkscope.writers.tables import unguarded

_FOOTNOTE = re.compile(r"(?:[*†‡§]+|(?:Notes?|Abbreviations?|Source|Legend):) ?\S+ \S")


def read_table(
    path: Path | str, *, options: ReadOptions = DEFAULTS, header_words: Collection[str] = (), ragged: bool = False
) -> Table:
    """`header_words` are further column names that mark a header. A row with extra cells is refused unless `ragged`."""
    with unpacked(path, options.member) as plain_path:
        grid = open_grid(plain_path, options)
        return table_of(grid, find_start(grid, options.header, header_words), options, ragged=ragged)


def table_of(grid: Grid, start: Start, options: ReadOptions, *, ragged: bool = False, packed: bool = False) -> Table:
    header = [unguarded(name) for name in start.header or []]
    widest = max(len(header), *(len(cells) for _, cells in grid.sample))
    columns, rows = grid.body(start.body[0][0] if start.body else grid.sample[-1][0] + 1, widest, packed=packed)
    notes = list(start.notes)

    unwanted = _rows_like([""] * len(columns), columns)
    if header and len(repeats := _rows_like(header, columns)):
        notes.append(f"Skipped {counted(len(repeats), 'repeat')} of the header.")
        unwanted = np.concatenate([unwanted, repeats])
    if len(unwanted):
        columns, rows = [np.delete(column, unwanted) for column in columns], np.delete(rows, unwanted)
    while len(rows) > 2 and (footer := _footer(columns, rows)):
        notes.append(f"Skipped row {rows[-1]}, which {footer}.")
        columns, rows = [column[:-1] for column in columns], rows[:-1]

    width = filled_width(header) or Counter(len(cells) for _, cells in start.body).most_common(1)[0][0]
    if "sheet" in grid.understood or ragged:
        width = len(columns)
    _check_width(grid, columns, rows, width)
    names = distinct_names((header + [""] * width)[:width])
    kept = [
        place
        for place in range(width)
        if (place < len(header) and header[place]) or not equal_to(columns[place], "").all()
    ]
    cells = {names[place]: columns[place] for place in range(kept[0], kept[-1] + 1)} if kept else {}
    decimal = options.decimal or _sample_decimal(start, grid)
    understood = grid.understood | {"header": "yes" if header else "no"}
    return Table(grid.name, cells, rows, bool(header), decimal, "Row", True, understood, tuple(notes))


def _sample_decimal(start: Start, grid: Grid) -> str | None:
    """Between commas, "1,5" in one column is as likely a list, and says nothing about the other columns."""
    mark = decimal_mark(cell for _, cells in start.body for cell in cells)
    return None if mark == grid.understood.get("separator") else mark


def _rows_like(cells: list[str], columns: list[Array]) -> Array:
    """The rows with just these cells. Each column narrows the search, so that only the first is scanned whole."""
    rows = np.flatnonzero(equal_to(columns[0], cells[0]))
    for cell, column in zip(cells[1:], columns[1:], strict=False):
        rows = rows[[value.strip() == cell for value in as_texts(column[rows])]]
    return rows


def _footer(columns: list[Array], rows: Array) -> str | None:
    """What the last row is, if it is a note under the table or a spreadsheet's sum."""
    margin = next((place for place, column in enumerate(columns) if any(as_texts(column[[0, -2, -1]]))), 0)
    columns = columns[margin:]
    word, *rest = (as_texts(column[-1:])[0].strip() for column in columns)
    is_prose = len(word.split()) > (1 if rows[-1] > rows[-2] + 1 else 3)
    is_alone = not any(rest) and any(as_texts(column[:1])[0] for column in columns[1:])
    if _FOOTNOTE.match(" ".join([word, *rest[:1]])) or (is_prose and is_alone):
        return f"is a note: {quoted(' '.join([word, *rest]))}"
    if plain(word) not in TOTALS or not all(map(is_value, rest)):
        return None
    return "holds totals" if sum(np.count_nonzero(equal_to(column, word)) for column in columns) == 1 else None


def _check_width(grid: Grid, columns: list[Array], rows: Array, width: int) -> None:
    beyond = [as_texts(column) for column in columns[width:] if not equal_to(column, "").all()]
    extra = [row for column in beyond for row in np.flatnonzero(column != "") if column[row].strip()]
    if extra:
        cells = [as_texts(column[min(extra) :][:1])[0] for column in columns]
        separator = grid.understood["separator"]
        raise ChoiceError(
            f"Row {rows[min(extra)]} of {grid.name} has {filled_width(cells)} cells where the table has {width}: "
            f"{quoted(' | '.join(cells[: filled_width(cells)]))}. Put quotes around a cell that holds a {separator}, "
            "or choose another separator.",
            "separator",
        )
