"""Where a table starts: titles above it, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from walkscope.readers.dialects import ENDS, HEADERLESS, ROLE_ENDS
from walkscope.readers.grids import COMMENT_MARKS, SEPARATORS, Grid, Row, filled_width, split
from walkscope.readers.numbers import is_missing, is_number, is_value
from walkscope.readers.table import distinct_names
from walkscope.readers.vocabulary import AXES, CAPTION, CORRELATIONS, HEADER_WORDS, NUMBERED_ENDS, plain
from walkscope.wording import counted, quoted

_MOST_TITLES = 30
_DIGITS = "0123456789"


@dataclass(frozen=True)
class Start:
    header: list[str] | None
    body: list[Row]
    """The sample's rows of data."""
    titles: list[Row]

    @property
    def notes(self) -> tuple[str, ...]:
        if not self.titles:
            return ()
        first = quoted(" ".join(self.titles[0][1]))
        return (
            f"Skipped {counted(len(self.titles), 'row')} of titles or units above the data, starting with {first}.",
        )


def find_start(grid: Grid, header: bool | None, words: Collection[str] = ()) -> Start:
    rows, known = grid.sample, HEADER_WORDS | set(map(plain, words))
    header = True if header is None and grid.options.header_row else header
    first = 0 if grid.options.header_row else _count_titles(rows, known)
    titles, cells, below = rows[:first], rows[first][1], rows[first + 1 :]
    is_header = _is_header(cells, below, known)
    implied = None if header else _usual_header(cells)
    if implied := implied or (None if is_header or header is False else _commented_header(grid, filled_width(cells))):
        return Start(implied, rows[first:], titles)
    if header or (header is None and is_header):
        names = [cells[0].lstrip("".join(COMMENT_MARKS)).strip(), *cells[1:]]
        if len(below) > 1 and _holds_units(below[0][1], below[1:]):
            titles, below = [*titles, below[0]], below[1:]
        return Start([""] * _lacks_corner(names, below, grid) + names, below, titles)
    return Start(None, rows[first:], titles)


def names_ends(cells: list[str], pairs: tuple[tuple[str, str], ...] = ENDS) -> bool:
    names = set(map(plain, cells))
    return any(one in names and other in names for one, other in pairs)


def could_name_columns(pair: list[str], names: Collection[str]) -> bool:
    """Whether two words could head columns of these names. Letters, and codes like those below (CDC28), could not."""
    if not all(word.lstrip("#")[:1].isalpha() for word in pair):
        return False
    if all(len(word) == 1 for word in pair):
        return not any(len(name) == 1 for name in names)
    one, other = pair
    if (one[-1], other[-1]) == ("1", "2") and one[:-1] == other[:-1]:
        return not any(name.startswith(one[:-1]) for name in names)
    codes = {_style(word) for word in pair if re.search(r"\d", word)}
    return not codes or not any(_style(name) in codes for name in names)


def _style(name: str) -> str:
    """Its runs of capitals, small letters and digits: "Cdc28" is "Aa9"."""
    return re.sub(r"[A-Z]+", "A", re.sub(r"[a-z]+", "a", re.sub(r"\d+", "9", name)))


def _count_titles(rows: list[Row], known: Collection[str]) -> int:
    """Rows above the table. A short first row of data is no title: it is a fault, and gets a message later."""
    width = Counter(filled_width(cells) for _, cells in rows[len(rows) // 2 :]).most_common(1)[0][0]
    if width == 1:
        return 0
    for place, (_, cells) in enumerate(rows[:_MOST_TITLES]):
        if filled_width(cells) >= width - 1 and names_ends(cells) and _is_header(cells, rows[place + 1 :], known):
            names = {cell for _, row in rows[place + 1 :] for cell in row[:2] if not is_value(cell)}
            if all(names.isdisjoint(title[:2]) for _, title in rows[:place]):
                return place
    for place, (number, cells) in enumerate(rows[:_MOST_TITLES]):
        if sum(map(bool, cells)) < 2 or _is_sentence(rows, place, width, known):
            continue
        above = rows[:place]
        if not above or above[-1][0] + 1 < number or _is_header(cells, rows[place + 1 :], known):
            return place
        return place if all(" " in " ".join(title).strip() for _, title in above) else 0
    return 0


def _is_sentence(rows: list[Row], place: int, width: int, known: Collection[str]) -> bool:
    """Whether a row of several cells is a title that the separator happens to split."""
    cells = rows[place][1]
    for later, (_, candidate) in enumerate(rows[place + 1 : place + 6], place + 1):
        if filled_width(candidate) >= max(width - 1, 2) and _is_header(candidate, rows[later + 1 :], known):
            return filled_width(cells) != width and (filled_width(candidate) == width or not candidate[0])
    number, below = rows[place][0], rows[place + 1 :]
    if not below or names_ends(cells) or not {cell for _, row in below for cell in row[:2]}.isdisjoint(cells[:2]):
        return False
    if CAPTION.match(" ".join(cells)):
        return True
    if filled_width(cells) == width or not cells[0] or is_value(cells[0]):
        return False
    set_apart = filled_width(cells) > width + 1 or below[0][0] > number + 1
    above_numbers = _holds_numbers(below, 0) and filled_width(cells) != width - 1  # that would be R's header
    return above_numbers or (set_apart and not is_value(cells[filled_width(cells) - 1]))


def _holds_units(cells: list[str], below: list[Row]) -> bool:
    """Whether a row under the header is all in brackets, or has a word over each of three columns of numbers."""
    filled = {place: cell for place, cell in enumerate(cells) if cell}
    if all(cell[0] + cell[-1] in ("()", "[]") for cell in filled.values()):
        return not any(row[0][:1] in ("(", "[") for _, row in below if row[0])
    return len(filled) > 2 and all(
        (cell == "-" or not is_value(cell)) and _holds_numbers(below, place) for place, cell in filled.items()
    )


def _all_words(cells: list[str]) -> bool:
    return not any(is_number(cell) or (cell and is_missing(cell)) for cell in cells)


def _is_header(cells: list[str], below: list[Row], known: Collection[str]) -> bool:
    cells = cells[: filled_width(cells)]
    if names_ends(cells, (("source", "target"), ("from", "to"))):
        return True
    values = {cell for _, row in below for cell in row}
    if not cells[0] and all(cells[1:]) and all(row[0] for _, row in below):
        counting = cells[1:] == [str(number) for number in range(len(cells) - 1)]
        if counting or (len(cells) > 2 and _all_words(cells) and values.isdisjoint(cells[1:])):
            return True
    if cells == [str(number) for number in range(len(cells))] and below:
        return not any(is_number(cell) for _, row in below for cell in row[:2])  # pandas's default names
    if not values.isdisjoint(filter(None, cells[:2])):
        return False
    words = sum(plain(cell) in known for cell in cells)
    if names_ends(cells, ROLE_ENDS) or (words >= 2 and not is_number(cells[0])):
        return True
    if not _all_words(cells):
        is_stacked = cells[2:] == ["0"] and names_ends(cells)  # pandas leaves the values without a name
        return is_stacked or (plain(cells[0]) in known and not any(plain(cell) in known for cell in values))
    stems = {cell.rstrip(_DIGITS) for cell in values}
    alike = all(cell.rstrip(_DIGITS) in stems for cell in cells[:2])
    if not alike and (plain(cells[0]) in known or names_ends(cells, NUMBERED_ENDS)):
        return True
    words += any(plain(cell) in CORRELATIONS for cell in cells[2:])
    if not words and not any(_holds_numbers(below, end) for end in (0, 1)) and _are_codes_like(cells[:2], values):
        return False
    return any(cell and _holds_numbers(below, place) for place, cell in enumerate(cells))


def _are_codes_like(cells: list[str], others: set[str]) -> bool:
    """Whether the cells are letters or codes, such as YAL001C, of a pattern that the rows below have too."""

    def pattern(cell: str) -> str:
        return re.sub(r"\d", "9", re.sub(r"[^\W\d]", "a", cell))

    patterns = set(map(pattern, others))
    return all(shape in patterns and (shape == "a" or "99" in shape) for shape in map(pattern, cells))


def _holds_numbers(rows: list[Row], place: int) -> bool:
    cells = [row[place] for _, row in rows if place < len(row)]
    return any(map(is_number, cells)) and sum(map(is_value, cells)) >= 0.9 * len(cells)


def _usual_header(cells: list[str]) -> list[str] | None:
    for pattern, header in HEADERLESS.items():
        if re.fullmatch(pattern, "\t".join(cells)):
            return distinct_names((header.split(",") + [""] * len(cells))[: len(cells)])
    return None


def _commented_header(grid: Grid, width: int) -> list[str] | None:
    """SNAP and NumPy name the columns in a comment: "# FromNodeId ToNodeId"."""
    for comment in reversed(grid.comments):
        for separator in (SEPARATORS[grid.understood["separator"]], " "):
            cells = [cell.strip() for cell in split(comment.lstrip("#%! "), separator)]
            coordinates = all(any(plain(cell) in AXES[axis] for cell in cells) for axis in "xy")
            if len(cells) == width and (names_ends(cells) or coordinates):
                return cells
    return None


def _lacks_corner(header: list[str], below: list[Row], grid: Grid) -> bool:
    """R leaves the row names out of the header. A decimal comma between commas adds a cell too, and is a fault."""
    width = filled_width(header)
    if not below or max(filled_width(row) for _, row in below) != width + 1:
        return False
    if any(len(row) <= width for _, row in below) or len({row[0] for _, row in below}) < len(below):
        return False
    counting = [row[0] for _, row in below] == [str(number + 1) for number in range(len(below))]
    if grid.understood.get("separator") == "comma" and all(row[width].isdigit() for _, row in below):
        return counting and not all(row[width - 1] == "0" for _, row in below)
    return not names_ends(header) or all(row[0].isdigit() for _, row in below)
