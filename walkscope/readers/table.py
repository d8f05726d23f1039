"""Named columns, with each row's place in the file for messages."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.readers.cells import as_text, as_texts, factorized, has_codes, is_text, texts
from walkscope.readers.numbers import is_missing, is_number, is_value, parse_numbers
from walkscope.readers.options import ChoiceError
from walkscope.readers.vocabulary import plain
from walkscope.wording import listed, quoted
from walkscope.writers.tables import unguarded

_SAMPLE = 200
_ROUND_NUMBER = re.compile(r"[1-9](?:\.\d{1,4})?e\+(?:0[5-9]|1[0-4])")  # R writes the id 100000 as 1e+05
_LONG_ID = 1e15
_INVISIBLE = str.maketrans("\xa0\u202f", "  ", "\u200b\ufeff")


@dataclass(frozen=True)
class Table:
    name: str
    cells: dict[str, Array]
    """Each column as it was read: text, or numbers from a format that has them."""
    rows: Array
    """The number of each row in the file."""
    has_header: bool = True
    decimal: str | None = None
    row_word: str = "Row"
    typed_by_hand: bool = False
    """Whether cells may have stray spaces, accents in two spellings, and apostrophes that guard formulas."""
    understood: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, name: str, cells: Mapping[str, Array], row_word: str = "Row") -> "Table":
        count = len(next(iter(cells.values()), ()))
        return cls(name, dict(cells), np.arange(1, count + 1), row_word=row_word)

    @classmethod
    def of_records(cls, name: str, records: Sequence[Mapping[str, object]], row_word: str) -> "Table":
        columns = dict.fromkeys(key for record in records for key in record)
        cells = {str(key): texts(as_text(record.get(key)) for record in records) for key in columns}
        return cls(name, cells, np.arange(1, len(records) + 1), decimal="point", row_word=row_word)

    @classmethod
    def of_frame(cls, name: str, frame: pd.DataFrame) -> "Table":
        """An index that has a name, or holds text, counts among the columns."""
        if any(frame.index.names) or not pd.api.types.is_numeric_dtype(frame.index):
            frame = frame.reset_index(allow_duplicates=True)
        is_plain = [isinstance(kind, np.dtype) and kind.kind in "iuf" for kind in frame.dtypes]
        cells = [
            column.to_numpy() if numeric else texts(map(as_text, column.to_numpy(object, na_value=None)))
            for numeric, (_, column) in zip(is_plain, frame.items(), strict=True)
        ]
        table = cls.of(name, dict(zip(distinct_names(map(str, frame.columns)), cells, strict=True)))
        return replace(table, decimal="point")

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def columns(self) -> list[str]:
        return list(self.cells)

    def find(self, *names: str) -> str | None:
        """The column with the first of these names, whatever its case and punctuation."""
        by_plain_name = {plain(column): column for column in reversed(self.cells)}
        for name in names:
            if plain(name) in by_plain_name:
                return name if name in self.cells else by_plain_name[plain(name)]
        return None

    def column(self, choice: str | int, option: str = "") -> str:
        """The column that a user means by a name, or by a number counted from 1."""
        choice = str(choice)
        if found := (choice if choice in self.cells else self.find(choice)):
            return found
        if choice.isdecimal() and 1 <= int(choice[:9]) <= len(self.cells):
            return self.columns[int(choice) - 1]
        raise ChoiceError(f"{self.name} has no column {quoted(choice)}. It has {listed(self.cells, 20)}.", option)

    def where(self, row: int) -> str:
        return f"{self.row_word} {self.rows[row]} of {self.name}"

    def take(self, rows: Array | slice) -> "Table":
        return replace(self, cells={name: cells[rows] for name, cells in self.cells.items()}, rows=self.rows[rows])

    def factorize(self, *columns: str) -> tuple[Array, Array]:
        """The distinct texts of some columns, and the place among them of each cell, one column after the other."""
        codes, distinct = factorized([self.cells[column] for column in columns])
        if not self.typed_by_hand:
            return codes, distinct
        raw = distinct.tolist()
        clean = tidied(raw)
        if clean == raw:
            return codes, distinct
        merged, distinct = pd.factorize(texts(clean))
        return merged[codes], distinct

    def text(self, column: str) -> Array:
        codes, distinct = self.factorize(column)
        return distinct[codes]

    def numbers(self, column: str, *, missing: bool = False) -> Array:
        """Finite numbers, or with `missing` also NaN for an empty cell."""
        cells = self.cells[column]

        def where(row: int) -> str:
            return f"{self.where(row)}, in {quoted(column)},"

        values = parse_numbers(cells, self.decimal, where) if is_text(cells) else cells.astype(np.float64)
        wrong = np.isinf(values) if missing else ~np.isfinite(values)
        if wrong.any():
            row = int(np.argmax(wrong))
            if not (cell := self.cell(row, column)):
                raise InputError(f"{where(row)} has no number: the row reads {self.row_text(row)}.")
            raise InputError(f"{where(row)} has {quoted(cell)}, which is not a usable number.")
        return values

    def values(self, column: str) -> Array | pd.Categorical:
        """Numbers where the whole column is numbers, else text; codes such as 007 stay text."""
        cells = self.cells[column]
        if cells.dtype.kind == "f":
            return cells.astype(np.float64)
        if len(cells) and is_value(self.cell(0, column)) and not has_codes(cells):
            with suppress(InputError):
                values = self.numbers(column, missing=True)
                if not np.isnan(values).all() and not ((abs(values) >= _LONG_ID).any() and self._has_long_ids(column)):
                    return values
        codes, distinct = self.factorize(column)
        return pd.Categorical.from_codes(codes, pd.Index(distinct, dtype=object))

    def _has_long_ids(self, column: str) -> bool:
        return any(cell.isdecimal() and int(cell[:20]) >= _LONG_ID for cell in self.factorize(column)[1])

    def numeric_share(self, column: str) -> float:
        """The fraction of numbers among the first cells that are filled."""
        if not is_text(self.cells[column]):
            return 1.0
        cells = [cell for cell in self.head(column) if not is_missing(cell)]
        return sum(map(is_number, cells)) / max(len(cells), 1)

    def head(self, column: str) -> list[str]:
        return [cell.strip() for cell in as_texts(self.cells[column][:_SAMPLE])]

    def cell(self, row: int, column: str) -> str:
        return as_texts(self.cells[column][row : row + 1])[0].strip()

    def row_text(self, row: int) -> str:
        return quoted(", ".join(self.cell(row, column) for column in self.cells).rstrip(", "))

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({column: self.text(column) for column in self.cells}, dtype=object)


def tidied(names: list[str]) -> list[str]:
    """Without stray spaces and the apostrophes that guard formulas, and with one spelling of accents and numbers."""
    joined, clean = "".join(names), list(map(str.strip, names))
    if "'" in joined:
        clean = list(map(unguarded, clean))
    if not joined.isascii():
        clean = [unicodedata.normalize("NFC", text).translate(_INVISIBLE).strip() for text in clean]
    if "e+" in joined:
        clean = [str(int(float(text))) if _ROUND_NUMBER.fullmatch(text) else text for text in clean]
    return clean


def distinct_names(names: Iterable[str]) -> list[str]:
    """Column names, with "column 3" for an empty one and "name (2)" for a repeat."""
    result: dict[str, None] = {}
    for place, name in enumerate(names, 1):
        name = candidate = name or f"column {place}"
        copy = 1
        while candidate in result:
            copy += 1
            candidate = f"{name} ({copy})"
        result[candidate] = None
    return list(result)
