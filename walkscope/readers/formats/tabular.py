"""Delimited text and workbooks, which hold an edge table or an adjacency matrix."""

from collections import Counter
from pathlib import Path

from walkscope.readers.draft import Draft
from walkscope.readers.formats.adjacency import looks_like_matrix, read_adjacency
from walkscope.readers.formats.edge_table import read_edge_table
from walkscope.readers.grids import open_grid, sheet_names
from walkscope.readers.headers import find_start
from walkscope.readers.matrices import find_matrix_start
from walkscope.readers.options import ChoiceError, ReadOptions
from walkscope.readers.tables import read_table, table_of


def holds_matrix(path: Path, options: ReadOptions) -> bool:
    grid = open_grid(path, options)
    if options.source or options.target or len(grid.sample) < 2:
        return False
    return looks_like_matrix(grid, find_matrix_start(grid, options.header))


def read_edges(path: Path, options: ReadOptions) -> Draft:
    grid = open_grid(path, options)
    start = find_start(grid, options.header)
    widths = Counter(len(cells) for _, cells in start.body)
    if not (start.header or options.separator) and len(widths) > 2 and 2 * max(widths.values()) <= widths.total():
        raise ChoiceError(
            f"{grid.name} is not a network: its rows have from {min(widths)} to {max(widths)} cells, as in running "
            "text. If it is a table, choose its separator.",
            "separator",
        )
    table = table_of(grid, start, options, packed=True)
    draft = read_edge_table(table, grid.comments, options)
    if (stated := draft.dialect.pixel_size) and options.sheet and stated[0] in sheet_names(path):
        sheet = read_table(path, options=ReadOptions(sheet=stated[0], header=True))
        if column := sheet.find(stated[1]):
            draft.pixel_size, draft.unit = float(sheet.numbers(column)[0]), "µm"
            draft.notes.append(f"A pixel of the coordinates is {draft.pixel_size:.4g} µm, as the workbook says.")
    return draft


def read_matrix_table(path: Path, options: ReadOptions) -> Draft:
    grid = open_grid(path, options)
    return read_adjacency(grid, find_matrix_start(grid, options.header), options)
