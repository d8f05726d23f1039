"""Columns of cells. A long edge table keeps short cells as fixed-width UTF-8, since Python strings cost far more."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from walkscope.arrays import Array

_CODE = re.compile(r"\n *0\d")
_WORD = 8
_SPARE, _WIDEST = 6, 64
_ODD_FACTOR = np.uint64(0x9E3779B97F4A7C15)


def texts(items: Iterable[str]) -> Array:
    return np.fromiter(items, dtype=object)


def as_text(value: object) -> str:
    """A typed cell as text, with whole numbers as a spreadsheet shows them."""
    if value is None or (isinstance(value, float) and np.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    return str(value)


def is_text(cells: Array) -> bool:
    return cells.dtype.kind in "OS"


def as_texts(cells: Array) -> Array:
    """Any column as an object array of text."""
    if cells.dtype == object:
        return cells
    return texts(map(bytes.decode if cells.dtype.kind == "S" else as_text, cells.tolist()))


def equal_to(cells: Array, text: str) -> Array:
    return cells == (text.encode() if cells.dtype.kind == "S" else text)


def packed_type(sample: Iterable[str]) -> str:
    """A type with room for cells like these, in whole words."""
    longest = max((len(cell.encode()) for cell in sample), default=0)
    width = max(2, (longest + _SPARE) // _WORD + 1) * _WORD
    return f"S{width}" if width <= _WIDEST else "object"


def may_be_cut(cells: Array) -> bool:
    return cells.dtype.kind == "S" and bool(
        np.ascontiguousarray(cells).view(np.uint8)[cells.itemsize - 1 :: cells.itemsize].any()
    )


def has_codes(cells: Array) -> bool:
    """Whether any cell starts like 007."""
    if cells.dtype.kind == "S":
        return bool(((cells >= b"00") & (cells < b"0:")).any())
    return is_text(cells) and bool(_CODE.search("\n".join(["", *cells.tolist()])))


def factorized(columns: list[Array]) -> tuple[Array, Array]:
    """The place of each cell among the distinct texts, and those texts."""
    if len({column.dtype.kind for column in columns}) > 1:
        columns = [as_texts(column) for column in columns]
    cells = np.concatenate(columns)
    if cells.dtype.kind != "S":
        codes, distinct = pd.factorize(cells, use_na_sentinel=cells.dtype == object)
        return codes, as_texts(distinct)
    first, *further = cells.view(np.uint64).reshape(len(cells), cells.itemsize // _WORD).T
    codes, distinct = _numbered(first)
    for word in filter(np.any, further):
        word_codes, words = _numbered(word)
        codes, distinct = _numbered((codes * len(words) + word_codes).view(np.uint64))
    examples = np.empty(len(distinct), dtype=np.int64)
    examples[codes] = np.arange(len(codes))
    return codes, as_texts(cells[examples])


def _numbered(words: Array) -> tuple[Array, Array]:
    """pandas hashes integers so plainly that the bytes of similar names collide. An odd factor mixes them."""
    return pd.factorize(words * _ODD_FACTOR)
