"""A table of results, as DESeq2, edgeR or limma write it, and the hits that a cut takes from it."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from walkscope.annotations.formats import read_headed_table
from walkscope.annotations.headings import headed, heading
from walkscope.annotations.matching import match_rows
from walkscope.annotations.validation import SIGNIFICANT
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.network import Network
from walkscope.readers.node_tables import attribute_values
from walkscope.readers.numbers import is_missing, is_number
from walkscope.readers.options import DEFAULTS, Encoding
from walkscope.readers.typed import typed_number
from walkscope.wording import listed

Change: TypeAlias = Literal["both", "up", "down"]
COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
P_VALUES = (
    "padj",
    "fdr",
    "adjpval",
    "pvaladj",
    "pvalsadj",
    "qvalue",
    "qval",
    "padjust",
    "svalue",
    "pvalue",
    "pval",
    "p",
)
"""Those that are corrected come first."""
FOLD_CHANGES = ("log2foldchange", "logfc", "log2fc", "avglog2fc", "avglogfc", "logfoldchanges", "lfc")
_CUT = re.compile(rf"\s*(\|?)(.+?)\1\s*({'|'.join(COMPARISONS)})=?\s*(.+?)\s*")


@dataclass(frozen=True)
class Cut:
    column: str
    comparison: str
    value: str
    by_size: bool = False
    """Whether the column's sign is ignored."""

    @property
    def number(self) -> float:
        """Its value, read as a file's numbers are."""
        if not is_number(self.value):
            raise InputError(f"“{self.column}” holds numbers, and “{self.value[:40]}” is not one.")
        return typed_number(self.value, f"The cut on “{self.column}”")

    def __str__(self) -> str:
        return f"{f'|{self.column}|' if self.by_size else self.column} {self.comparison} {self.value}"


def parse_cuts(text: str) -> list[Cut]:
    """From a text such as "padj < 0.05 and |log2FoldChange| > 1"."""
    cuts, unread = [], ""
    for part in text.split(" and ") if text.strip() else []:
        unread += part
        if found := _CUT.fullmatch(unread):
            cuts.append(Cut(found[2], found[3], found[4], by_size=bool(found[1])))
        unread = "" if found else unread + " and "  # a column's name may have the word
    if unread:
        raise InputError(f"“{text[:80]}” is not a cut. Write one like: padj < 0.05 and |log2FoldChange| > 1")
    return cuts


@dataclass(frozen=True, eq=False)
class HitTable:
    """Its rows are by rising p-value, if it has any."""

    name: str
    names: Array
    nodes: Array
    """The node of each row, or −1."""
    columns: pd.DataFrame

    @property
    def usual_cuts(self) -> list[Cut]:
        return [Cut(column, "<", str(SIGNIFICANT)) for column in headed(self.columns, P_VALUES)[:1]]

    @property
    def fold_change(self) -> str | None:
        return next(iter(headed(self.columns, FOLD_CHANGES)), None)

    def measured(self, cuts: list[Cut]) -> Array:
        """The rows that could have passed: DESeq2 leaves `padj` empty for genes that it did not test."""
        numbers = self.columns[[self._column(cut.column) for cut in cuts]].select_dtypes("number")
        return numbers.notna().all(axis=1).to_numpy()

    def passing(self, cuts: list[Cut]) -> Array:
        return np.all([self.measured(cuts), *map(self._passes, cuts)], axis=0)

    def changing(self, change: Change, weight: str | None) -> Array:
        """By the sign of the log fold change, or without one, of the weight."""
        if change == "both":
            return np.ones(len(self.names), dtype=bool)
        if (column := self.fold_change or weight) is None:
            raise InputError(f"{self.name} has no log fold change to tell up from down. Weight by a column with signs.")
        return self._numbers(column) > 0 if change == "up" else self._numbers(column) < 0

    def weights(self, column: str) -> Array:
        """A column's sizes, or −log₁₀ of its p-values. An infinite one counts as the largest of the others."""
        with np.errstate(divide="ignore"):
            sizes = abs(self._numbers(column))
            sizes = -np.log10(sizes) if is_p_value(self._column(column)) else sizes
        return np.minimum(sizes, np.max(sizes, where=np.isfinite(sizes), initial=0) or 1)

    def _passes(self, cut: Cut) -> Array:
        cells, compare = self.columns[self._column(cut.column)], COMPARISONS[cut.comparison]
        if cut.comparison in ("=", "!=") and cells.dtype.kind != "f":
            return compare(cells.str.casefold(), cut.value.strip("\"'").casefold()).to_numpy(dtype=bool)
        numbers = self._numbers(cut.column)
        return compare(abs(numbers) if cut.by_size else numbers, cut.number)

    def _numbers(self, name: str) -> Array:
        cells = self.columns[self._column(name)]
        if cells.dtype.kind != "f":
            words = [cell for cell in cells[pd.to_numeric(cells, errors="coerce").isna()] if not is_missing(cell)]
            raise InputError(f"“{name}” in {self.name} is not a column of numbers: it has {listed(words or cells, 1)}.")
        if is_p_value(str(cells.name)) and ((cells < 0) | (cells > 1)).any():
            raise InputError(
                f"“{name}” in {self.name} should hold p-values, but runs from {cells.min():g} to {cells.max():g}. "
                "If they are logarithms, say so in the column's name."
            )
        return cells.to_numpy()

    def _column(self, name: str) -> str:
        if found := [name] if name in self.columns else headed(self.columns, [heading(name)]):
            return found[0]
        raise InputError(f"{self.name} has no column “{name[:80]}”. It has {listed(self.columns, 20)}.")


def is_p_value(column: str) -> bool:
    return heading(column) in P_VALUES


def read_hit_table(path: Path, network: Network, encoding: Encoding = DEFAULTS.encoding) -> HitTable:
    table = read_headed_table(path, encoding)
    matches = match_rows(table, network, aliases=True)
    if heading(matches.key) in (*P_VALUES, *FOLD_CHANGES):
        raise InputError(
            f"{table.name} has names under “{matches.key}”, so its header is out of line with its columns."
        )
    unmatched = np.setdiff1d(np.arange(len(table)), matches.rows)
    rows, nodes = np.r_[matches.rows, unmatched], np.r_[matches.nodes, np.full(len(unmatched), -1)]
    values = {column: attribute_values(table, column) for column in table.columns if column != matches.key}
    columns = pd.DataFrame(
        {name: _with_infinities(cells)[rows] for name, cells in values.items() if cells is not None},
        index=range(len(rows)),
    )
    by_p = [columns[name].to_numpy() for name in headed(columns.select_dtypes("number"), P_VALUES)[:1]]
    order = np.lexsort([rows, *by_p])
    names = table.text(matches.key)[rows[order]]
    return HitTable(table.name, names, nodes[order], columns.iloc[order].reset_index(drop=True))


def _with_infinities(cells: Array) -> Array:
    """A fold change is Inf where one group has no reads, and the column is numbers all the same."""
    if cells.dtype != object:
        return cells
    numbers = pd.to_numeric(pd.Series(cells), errors="coerce").to_numpy(dtype=float)
    return numbers if np.isinf(numbers).any() and all(map(is_missing, cells[np.isnan(numbers)])) else cells
