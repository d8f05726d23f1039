"""What a file looks like and how it is understood, even when it cannot be read yet."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import BaseModel

from walkscope.errors import InputError
from walkscope.images.preview import ImagePreview
from walkscope.readers.cells import as_text
from walkscope.readers.draft import Draft
from walkscope.readers.files import archive_members, unpacked_size
from walkscope.readers.formats.arrays import matrix_names, variables_of
from walkscope.readers.formats.registry import find_format, reading_as
from walkscope.readers.grids import open_grid
from walkscope.readers.headers import find_start
from walkscope.readers.images.files import is_image
from walkscope.readers.options import DEFAULTS, ChoiceError, ReadOptions
from walkscope.readers.read import Source, opened
from walkscope.readers.report import Report
from walkscope.readers.table import Table, distinct_names

ROWS = 6
_QUICK_BYTES = 3_000_000
_JUDGED_ROWS, _MOST_OFFERS = 5000, 12
_MOST_COLUMNS, _LONGEST_CELL = 60, 80


class Excerpt(BaseModel):
    columns: list[str]
    rows: list[list[str]]
    numbers: list[int]
    """Each row's number in the file."""


class Preview(BaseModel):
    report: Report | None = None
    problem: str = ""
    """Why there is no report."""
    problem_option: str = ""
    """The field of ReadOptions that may settle the problem."""
    understood: dict[str, str] = {}
    edges: Excerpt | None = None
    nodes: Excerpt | None = None
    columns: dict[str, list[str]] = {}
    """The columns that can filter edges, each with conditions to offer: its commonest words, or its quartiles."""
    members: list[str] = []
    sheets: list[str] = []
    variables: list[str] = []
    image: ImagePreview | None = None

    @property
    def is_hopeless(self) -> bool:
        """Whether there is a problem, and nothing to look at or to choose."""
        return bool(self.problem) and not (self.problem_option or self.sheets[1:] or (self.edges and self.edges.rows))


def preview(path: Path, *, nodes: Path | None = None, options: ReadOptions = DEFAULTS) -> Preview:
    """Read the whole file, and keep what was learnt up to any refusal."""
    seen = Preview()
    try:
        seen.members = archive_members(path)
        with opened(path, options) as source:
            seen.sheets = source.sheets
            _read(source, nodes, seen)
    except InputError as error:
        seen.problem, seen.problem_option = str(error), error.option if isinstance(error, ChoiceError) else ""
    return seen


def is_quick(*paths: Path | None) -> bool:
    """Whether reading takes under about a second."""
    try:
        files = list(filter(None, paths))
        return (
            not any(map(is_image, files)) and sum(unpacked_size(path, _QUICK_BYTES) for path in files) <= _QUICK_BYTES
        )
    except InputError:
        return True  # the refusal is quick


def excerpt(table: Table) -> Excerpt:
    top, columns = table.take(slice(ROWS)), table.columns[:_MOST_COLUMNS]
    cells = [[cell[:_LONGEST_CELL] for cell in top.text(column)] for column in columns]
    return Excerpt(columns=columns, rows=[list(row) for row in zip(*cells, strict=True)], numbers=top.rows.tolist())


def _read(source: Source, nodes: Path | None, seen: Preview) -> None:
    seen.understood["format"] = name = find_format(source.path, source.options)
    with suppress(InputError), reading_as(name, source.path):
        if name in ("mat", "npz"):
            seen.variables = matrix_names(variables_of(source.path), source.options)
        elif name in ("edges", "matrix"):
            seen.edges = _first_rows(source, seen, as_matrix=name == "matrix")
    seen.image = ImagePreview() if name == "image" else None
    draft = source.draft(name, nodes, seen.image)
    seen.understood |= draft.understood
    if name != "matrix":
        seen.edges = excerpt(draft.edges if name == "edges" else _with_ends(draft))
        spread = draft.edges.take(slice(None, None, 1 + len(draft.edges) // _JUDGED_ROWS))
        seen.columns = {
            each: _conditions(spread, each) for each in spread.columns[:_MOST_COLUMNS] if each not in draft.spent
        }
    table = source.node_table(nodes)
    if table is not None:
        seen.nodes = excerpt(table)
    elif draft.nodes is not None and draft.nodes.columns:
        seen.nodes = excerpt(draft.nodes)
    reading = source.reading(name, draft, table)
    seen.report, seen.understood = reading.report, reading.report.understood


def _conditions(table: Table, column: str) -> list[str]:
    values = pd.Series(table.values(column))
    if values.dtype == np.float64 and values.nunique() > _MOST_OFFERS:
        cuts = dict.fromkeys(f"{cut:.3g}" for cut in values.quantile([0.25, 0.5, 0.75]))
        return [f"{sign} {cut}" for sign in "≥≤" for cut in cuts]
    common = map(as_text, values.value_counts().index[:_MOST_OFFERS])
    return [f"= {value}" for value in common if 0 < len(value) <= _LONGEST_CELL and not set(value) & set(";|")]


def _first_rows(source: Source, seen: Preview, *, as_matrix: bool) -> Excerpt:
    """From the sample alone, so that a fault further down does not hide them."""
    grid = open_grid(source.path, source.options)
    start = find_start(grid, False if as_matrix else source.options.header)
    rows = (grid.sample if as_matrix else start.body)[:ROWS]
    width = min(max((len(cells) for _, cells in rows), default=0), 12 if as_matrix else _MOST_COLUMNS)
    seen.understood |= grid.understood
    return Excerpt(
        columns=distinct_names(((start.header or []) + [""] * width)[:width]),
        rows=[[cell[:_LONGEST_CELL] for cell in (cells + [""] * width)[:width]] for _, cells in rows],
        numbers=[number for number, _ in rows],
    )


def _with_ends(draft: Draft) -> Table:
    ends = draft.names[draft.ends[:ROWS]]
    values = {column: cells[:ROWS] for column, cells in draft.edges.cells.items()}
    return Table("", {"source": ends[:, 0], "target": ends[:, 1]} | values, np.arange(1, len(ends) + 1))
