"""Conditions on the columns of a table, such as "p < 0.05; method = Two-hybrid|PCA"."""

import operator
import re
from dataclasses import replace

import numpy as np

from walkscope.arrays import Array
from walkscope.readers.draft import Draft
from walkscope.readers.numbers import is_number, parse_numbers
from walkscope.readers.options import ChoiceError
from walkscope.readers.table import Table
from walkscope.wording import counted, listed, quoted

_CONDITION = re.compile(r"(.+?)\s*(<=|>=|!=|!~|==|[<>=~≤≥])\s*(.*)")
_ORDERS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge, "≤": operator.le, "≥": operator.ge}


def filtered(draft: Draft, where: str) -> Draft:
    """As if the file had only the rows that meet all the conditions. Nodes that it declares stay."""
    keep = np.ones(len(draft.ends), dtype=bool)
    for condition in filter(None, map(str.strip, where.split(";"))):
        if not (parts := _CONDITION.fullmatch(condition)):
            raise ChoiceError(
                f'{quoted(condition)} is no condition. Write one like "p < 0.05" or "type = vein".', "where"
            )
        draft.filtered_by.append(column := draft.edges.column(parts[1], "where"))
        keep &= _meeting(draft.edges, column, parts[2], parts[3])
    if not keep.any():
        raise ChoiceError(f"No row of {draft.edges.name} has {quoted(where)}.", "where")
    rows = np.flatnonzero(keep)
    draft.notes.append(f"Kept the {counted(len(rows), 'row')} with {where}, and left out {len(keep) - len(rows):,}.")
    draft = replace(draft, ends=draft.ends[rows], edges=draft.edges.take(rows))
    draft.directed = np.broadcast_to(draft.directed, keep.shape)[rows]
    draft.centre_lines = draft.centre_lines and draft.centre_lines.take(rows)
    if draft.sortable:
        used, ends = np.unique(draft.ends, return_inverse=True)
        draft.names, draft.ends, draft.nodes = draft.names[used], ends, draft.nodes and draft.nodes.take(used)
    return draft


def _meeting(table: Table, column: str, sign: str, text: str) -> Array:
    wanted = [value.strip(" \"'").casefold() for value in text.split("|")]
    numeric = all(map(is_number, wanted)) and "~" not in sign
    numbers = parse_numbers(wanted, None, lambda _: "The condition") if numeric else None
    if sign in _ORDERS:
        if numbers is None or len(numbers) > 1:
            raise ChoiceError(f"The condition on {quoted(column)} needs one number after {sign}.", "where")
        return _ORDERS[sign](table.numbers(column, missing=True), numbers[0])
    if numbers is not None and isinstance(values := table.values(column), np.ndarray):
        return np.isin(values, numbers) != sign.startswith("!")
    codes, distinct = table.factorize(column)
    matches = operator.contains if "~" in sign else operator.eq
    found = np.array([[matches(cell.casefold(), value) for value in wanted] for cell in distinct])
    if not found.any(axis=0).all():  # a misspelt value must not pass for a filter that was applied
        absent = quoted(wanted[int(np.argmin(found.any(axis=0)))])
        raise ChoiceError(f"No row has {absent} in {quoted(column)}, which holds {listed(distinct)}.", "where")
    return found.max(axis=1)[codes] != sign.startswith("!")
