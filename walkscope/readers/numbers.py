"""Numbers as people write them: either decimal mark, grouped thousands, a typographic minus."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

import numpy as np

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.readers.cells import factorized, texts
from walkscope.readers.options import ChoiceError
from walkscope.wording import quoted

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", ".", "<na>"})
FRACTION = re.compile(r"[-+]?\d*[.,]0*[1-9]\d*(?:[eE][-+]?\d+)?")
_NUMBER_LIKE = re.compile(r"[-+−']{0,2}(?:(?:\d[\d.,'’\xa0\u202f ]*|[.,]\d+)(?:e[-+−]?\d+)?\s?%?|inf|infinity)", re.I)
EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
"""1,500 and 1.500 are thousands in some countries, and fractions in others."""
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([.,'’\s])\d{3}(?:\2\d{3})*)(?!\2)([.,]\d+)?")
_PLAIN_COMMAS = re.compile(r"[-+\d,eE ]+")
_DECIMAL = re.compile(r"[-+−]?(?:[\d.,]*\d)?([.,])\d+(?:[eE][-+]?\d+)?")
_JUDGED = 5000


def is_number(cell: str) -> bool:
    return bool(_NUMBER_LIKE.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_value(cell: str) -> bool:
    """Whether the cell could stand in a column of numbers."""
    return is_number(cell) or is_missing(cell)


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark's name, when the numbers that can be read in only one way agree on it."""
    marks = {
        found[1]
        for cell in set(cells)
        if (found := _DECIMAL.fullmatch(cell)) and cell.count(found[1]) == 1 and not EITHER_WAY.fullmatch(cell)
    }
    return {".": "point", ",": "comma"}[marks.pop()] if len(marks) == 1 else None


def parse_numbers(cells: Array | Sequence[str], decimal: str | None, where: Callable[[int], str]) -> Array:
    """Floats, with NaN for a missing value. `where` names a cell for the message about it."""
    cells = cells if isinstance(cells, np.ndarray) else texts(cells)
    if cells.dtype.kind == "S" and len(cells) > _JUDGED and _are_repetitive(cells):
        codes, distinct = factorized([cells])
        return parse_numbers(distinct, decimal, lambda code: where(int(np.argmax(codes == code))))[codes]
    if decimal != "comma":
        with suppress(ValueError):
            values = cells.astype(np.float64)
            underscored = b"_" in cells.tobytes() if cells.dtype.kind == "S" else "_" in "".join(cells.tolist())
            if not underscored:  # Python reads 1_2 as twelve
                return values
    codes, distinct = factorized([cells])
    if decimal == "comma" and _PLAIN_COMMAS.fullmatch(joined := " ".join(distinct)):
        with suppress(ValueError):
            return np.array(joined.replace(",", ".").split(" "), dtype=np.float64).reshape(len(distinct))[codes]
    decimal = decimal or decimal_mark(cell.strip() for cell in distinct)
    values = np.empty(len(distinct))
    for code, cell in enumerate(distinct):
        try:
            values[code] = _parse(cell.strip(), decimal)
        except ValueError as error:
            place = f"{where(int(np.argmax(codes == code)))} has {quoted(cell)}"
            if isinstance(error, ChoiceError):
                raise ChoiceError(f"{place}, {error}", "decimal") from None
            raise InputError(f"{place}, which is not a number.") from None
    return values[codes]


def _are_repetitive(cells: Array) -> bool:
    """As counts and rounded scores are, which are quicker to parse once each."""
    some = cells[:: len(cells) // _JUDGED]
    return 2 * len(np.unique(some)) < len(some)


def _parse(cell: str, decimal: str | None) -> float:
    if is_missing(cell):
        return np.nan
    if not is_number(cell):
        raise ValueError(cell)
    cell = cell.replace("−", "-").lstrip("'")
    if cell.endswith("%"):
        return _parse(cell[:-1].strip(), decimal) / 100
    if EITHER_WAY.fullmatch(cell):
        if "," in cell and decimal is None:
            readings = f"{cell.replace(',', '.')} or {cell.replace(',', '')}"
            raise ChoiceError(f"which may mean {readings}. Choose the decimal mark.")
        cell = cell.replace("." if decimal == "comma" else ",", "")
    elif grouped := _GROUPED.fullmatch(cell):
        cell = grouped[1].replace(grouped[2], "") + (grouped[3] or "")
    return float(cell.replace(",", "."))
