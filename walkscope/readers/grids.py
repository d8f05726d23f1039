"""Rows of text cells from delimited text or a workbook, before anything is known of their meaning."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.errors import InputError, WalkscopeError
from walkscope.readers.cells import as_text, may_be_cut, packed_type
from walkscope.readers.files import CHUNK, count_lines, is_workbook, open_text
from walkscope.readers.limits import check_cells, check_limit
from walkscope.readers.numbers import is_number
from walkscope.readers.options import ChoiceError, ReadOptions
from walkscope.readers.vocabulary import plain
from walkscope.settings import settings
from walkscope.wording import listed, quoted

Row = tuple[int, list[str]]
"""A row's number in the file, and its cells."""

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "space": " "}
COMMENT_MARKS = ("#", "%", "!")
SAMPLE_ROWS = 200
_SAMPLE_CELLS, _MANY_COLUMNS = 50_000, 1000
_LONGEST_LINE = 16 * CHUNK
_SPARE_ROWS = 1000  # for titles and comments, so that only the exact count refuses a table at the limit
_STRAY_QUOTE = re.compile(r'(?<![^\t\n])"(?![^"\t]*+(?:""[^"\t]*+)*+" *(?:\t|$))[^\t\n]*', re.MULTILINE)
_MARKDOWN_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_NETWORKX_DATA = re.compile(r" \{(?:'[^\n]*)?\}$", re.MULTILINE)
_NETWORKX_WEIGHT = re.compile(r"'weight': (?:np\.\w+\()?([^,})]+)")


class Grid:
    name: str
    understood: dict[str, str]
    comments: list[str]
    options: ReadOptions

    def holds(self, number: int) -> bool:
        """Whether a row is between the header row and the last row, where those are set by hand."""
        return (self.options.header_row or 1) <= number <= (self.options.last_row or number)

    def rows(self) -> Iterator[Row]:
        """The rows that are not blank, with stripped cells."""
        raise NotImplementedError

    def body(self, first_row: int, width: int, *, packed: bool = False) -> tuple[list[Array], Array]:
        """The columns from a row on, and the row numbers. Blank rows may remain."""
        rows = []
        for row in self.rows():
            if row[0] >= first_row:
                rows.append(row)
                if len(rows) > settings().max_edges + _SPARE_ROWS:
                    check_limit("max_edges", len(rows), self.name)
        width = max([width, *(len(cells) for _, cells in rows)])
        check_cells(self.name, width * len(rows))
        columns = np.full((width, len(rows)), "", dtype=object)
        for place, (_, cells) in enumerate(rows):
            columns[: len(cells), place] = cells
        return list(columns), np.array([number for number, _ in rows], dtype=np.int64)

    @cached_property
    def sample(self) -> list[Row]:
        rows, cells = [], 0
        for row in islice(self.rows(), SAMPLE_ROWS):
            rows.append(row)
            cells += len(row[1])
            if cells > _SAMPLE_CELLS and len(rows) >= 10:
                break
        if not rows and (self.options.header_row or self.options.last_row):
            raise ChoiceError(f"{self.name} has nothing between the header row and the last row.", "header_row")
        if not rows:
            raise InputError(f"{self.name} is empty, apart from any blank lines and comments.")
        return rows


class TextGrid(Grid):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.path, self.name, self.options = path, path.name, options
        lines = next(filter(str.strip, self._texts()), "").lstrip("\n").split("\n", _SPARE_ROWS)[:_SPARE_ROWS]
        if any("\0" in line for line in lines[:SAMPLE_ROWS]):
            raise ChoiceError(
                f"{self.name} is not text, nor any format that Walkscope reads. "
                "If it is UTF-16 text, choose that encoding.",
                "encoding",
            )
        self.comments = [line for line in lines[:SAMPLE_ROWS] if line.startswith(COMMENT_MARKS)]
        filled = [line for line in lines if line.strip() and not line.lower().startswith("sep=")]
        data = [line for line in filled if not line.startswith(COMMENT_MARKS)] or filled
        data = [_NETWORKX_DATA.sub(" 1", line) for line in data[:SAMPLE_ROWS]]
        separator = options.separator or _find_separator(data)
        self.separator, self.understood = SEPARATORS[separator], {"separator": separator}
        width = _usual_width(data, self.separator)[0]
        self._comment = _comment_pattern(self.separator, width)
        self._spaced_numbers = re.compile(rf"\n[\d.]++(?: ++[\d.]++){{{width - 1}}} *$", re.MULTILINE)

    def rows(self) -> Iterator[Row]:
        lines = (line for chunk in self._chunks() for line in io.StringIO(chunk))
        if self.separator == " ":
            lines = (line.replace("\t", " ").strip() for line in lines)
        number = 0
        try:
            for number, cells in enumerate(csv.reader(lines, delimiter=self.separator, skipinitialspace=True), 1):
                if any(cells := list(map(str.strip, cells))):
                    yield number, cells
        except csv.Error as error:
            raise InputError(
                f"Row {number + 1} of {self.name} has a quote that is never closed, or is no table."
            ) from error

    def body(self, first_row: int, width: int, *, packed: bool = False) -> tuple[list[Array], Array]:
        most = settings().max_edges + _SPARE_ROWS
        if self.path.stat().st_size > most and count_lines(self.path, stop_after=most) > most:
            check_limit("max_edges", most, self.name)
        if width > _MANY_COLUMNS:  # pandas spends far more on each column than on its cells
            return super().body(first_row, width)
        types = dict.fromkeys(range(width), "object")
        if packed:
            data = [cells for number, cells in self.sample if number >= first_row]
            types = {place: packed_type(cells[place] for cells in data if place < len(cells)) for place in types}
        try:
            columns = self._parse(types, first_row)
            if cut := [place for place in types if may_be_cut(columns[place])]:
                columns = self._parse(types | dict.fromkeys(cut, "object"), first_row)
        except pd.errors.ParserError:
            # A row is longer than any in the sample, or a quote is open. The row-wise reading shows which row.
            return super().body(first_row, width)
        return columns, first_row + np.arange(len(columns[0]))

    def _parse(self, types: dict[int, str], first_row: int) -> list[Array]:
        frame = pd.read_csv(
            _Stream(self._chunks()),
            sep=r"\s+" if self.separator == " " else self.separator,
            header=None,
            names=list(types),
            dtype=types,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
        return [frame[place].to_numpy()[first_row - 1 :] for place in types]

    def _chunks(self) -> Iterator[str]:
        """Comments are blanked, so that rows keep their numbers."""
        for chunk in self._texts():
            if chunk[:4].lower() == "sep=":
                chunk = "\n" + chunk.partition("\n")[2]
            if any(mark in chunk for mark in COMMENT_MARKS):
                chunk = self._comment.sub("\n", "\n" + chunk)[1:]
            if self.separator == "\t" and '"' in chunk:
                chunk = _STRAY_QUOTE.sub(lambda cell: '"' + cell[0].replace('"', '""') + '"', chunk)
            if self.separator == "\t" and " " in chunk:  # rows typed into a tabbed file by hand
                chunk = self._spaced_numbers.sub(lambda row: "\n" + "\t".join(row[0].split()), "\n" + chunk)[1:]
            if self.separator == " " and "{" in chunk:
                chunk = _NETWORKX_DATA.sub(_networkx_weight, chunk)
            yield chunk

    def _texts(self) -> Iterator[str]:
        """The text in pieces of whole lines."""
        first = 1
        with open_text(self.path, self.options.encoding) as text:
            while chunk := text.read(CHUNK):
                if len(rest := text.readline(_LONGEST_LINE)) == _LONGEST_LINE:
                    raise InputError(f"{self.name} has a line of over {_LONGEST_LINE:,} characters, so it is no table.")
                chunk = _MARKDOWN_FENCE.sub("", chunk + rest) if "```" in chunk else chunk + rest
                if self.options.header_row or self.options.last_row:
                    lines = chunk.split("\n")
                    chunk = "\n".join(line if self.holds(number) else "" for number, line in enumerate(lines, first))
                    first += len(lines) - 1
                yield chunk


class _Stream(io.TextIOBase):
    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks, self._current = chunks, io.StringIO()

    def read(self, size: int | None = -1, /) -> str:
        """Never more than is asked for: pandas would copy the growing surplus at every call."""
        while not (text := self._current.read(size)) and (chunk := next(self._chunks, None)) is not None:
            self._current = io.StringIO(chunk)
        return text


class SheetGrid(Grid):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.path, self.name, self.comments, self.options = path, path.name, [], options
        sheets, sheet = sheet_names(path), options.sheet
        matches = [name for name in sheets if sheet is None or sheet == name or plain(sheet) == plain(name)]
        if not sheets:
            raise InputError(f"{self.name} is empty.")
        if not matches:
            raise ChoiceError(f"{self.name} has no sheet {quoted(sheet)}. It has {listed(sheets)}.", "sheet")
        self.understood = {"sheet": sheet if sheet in sheets else matches[0]}

    def rows(self) -> Iterator[Row]:
        with _workbook(self.path) as book:
            sheet = book[self.understood["sheet"]]
            sheet.reset_dimensions()
            for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
                cells = [as_text(value).strip().removesuffix(" 00:00:00") for value in values]
                cells = cells[: filled_width(cells)]
                if cells and self.holds(number) and not (len(cells) == 1 and cells[0].startswith("#")):
                    yield number, cells


def open_grid(path: Path, options: ReadOptions) -> Grid:
    return SheetGrid(path, options) if is_workbook(path) else TextGrid(path, options)


def sheet_names(path: Path) -> list[str]:
    """The sheets that hold anything; those with more than one column, and then the visible ones, come first."""
    return list(_sheet_names(path, path.stat().st_mtime_ns, path.stat().st_size))


@lru_cache(maxsize=4)
def _sheet_names(path: Path, *version: int) -> list[str]:
    with _workbook(path) as book:
        ranked: list[tuple[bool, bool, int, str]] = []
        for sheet in book.worksheets:
            sheet.reset_dimensions()
            rows = islice(sheet.iter_rows(values_only=True), 50)
            if widest := max((sum(value is not None for value in row) for row in rows), default=0):
                ranked.append((widest == 1, sheet.sheet_state != "visible", len(ranked), sheet.title))
        return [title for *_, title in sorted(ranked)]


def filled_width(cells: list[str]) -> int:
    width = len(cells)
    while width and not cells[width - 1]:
        width -= 1
    return width


@contextmanager
def _workbook(path: Path) -> Iterator[Any]:
    import openpyxl  # parses through defusedxml, which is installed with Walkscope

    try:
        with path.open("rb") as file, closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
            yield book
    except (WalkscopeError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"{path.name} cannot be read as a workbook. Save it again as .xlsx or CSV.") from error


def split(line: str, separator: str) -> list[str]:
    line = line.replace("\t", " ").strip() if separator == " " else line
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [line]


def _usual_width(lines: list[str], separator: str) -> tuple[int, int]:
    """The commonest number of cells among the lines that the separator splits, and how many lines it splits."""
    widths = Counter(width for line in lines if (width := len(split(line, separator))) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1), widths.total()


def _find_separator(lines: list[str]) -> str:
    """The mark that splits the most lines. Spaces also occur within names, so they need further evidence."""
    found = {name: _usual_width(lines, mark) for name, mark in SEPARATORS.items()}
    space_width, space_lines = found.pop("space")
    best = max(found, key=lambda name: found[name][1])
    width, split_lines = found[best]
    if 2 * split_lines < space_lines and (not split_lines or SEPARATORS[best] not in lines[-1]):
        return "space"
    if not split_lines:
        return "comma"
    data = [line for line in lines if SEPARATORS[best] in line]
    if best == "comma" and space_width >= 3 and space_lines >= split_lines:
        with_commas = [cell for line in data for cell in line.split() if "," in cell]
        return "space" if all(map(is_number, with_commas)) and not any(", " in line for line in data) else best
    if best == "tab" and space_width > width and all(is_number(cell) for line in data for cell in line.split()):
        return "space"
    if (
        best == "tab"
        and space_width == width
        and any(len(line.split()) == width and "\t" not in line for line in lines[1:])
    ):
        return "space" if all(len(line.split()) == width for line in data) else best
    return best


def _comment_pattern(separator: str, width: int) -> re.Pattern[str]:
    """A mark and a space start a comment. A name may start with a mark too: "#a,b" is a row, given its cells."""
    if separator == " ":
        other_cells = rf"\S*(?:[ \t]+\S+){{{width - 1}}}[ \t]*$"
    else:
        other_cells = rf"[^\n]*{re.escape(separator)}[^\n{re.escape(separator)}]" if width > 1 else "(?!)"
    return re.compile(rf"\n[#%!](?:[#%]* |(?!{other_cells}))[^\n]*", re.MULTILINE)


def _networkx_weight(data: re.Match[str]) -> str:
    """networkx ends each line of an edge list with a dictionary, in which a missing weight means 1."""
    weight = _NETWORKX_WEIGHT.search(data[0])
    return f" {weight[1] if weight else 1}"
