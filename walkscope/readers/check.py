"""One look at what a reader made of a file, whatever its format: is it likely to be the network that was meant?"""

import re

from walkscope.errors import InputError
from walkscope.readers.draft import Draft
from walkscope.readers.numbers import FRACTION
from walkscope.readers.options import NO_COLUMN, ChoiceError, ReadOptions
from walkscope.readers.report import Report
from walkscope.readers.vocabulary import AXES, DIAMETERS, LENGTHS, RADII, plain
from walkscope.wording import counted, listed

_MONTH = r"(?i:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Mrz|Okt|Dez)t?"
_DATE = re.compile(rf"\n(\d+[-/.]\d\d?[-/.]\d+(?: 0+:00.*)?|\d\d?[-. ]+{_MONTH}(?:-\d+)?|{_MONTH}-\d\d)(?=\n)")
_DAY_NUMBER = re.compile(r"\n(4\d{4})(?=\n)")  # a date as Excel counts it
_SHORTENED = re.compile(r"\n(\d(?:[.,]\d+)?E\+\d\d)(?=\n)")
_NO_NAME = ("-", "–", "—", "?", "#N/A", "NA", "N/A", "NaN", "nan")
_MANY_NUMBERS, _MANY_EDGES, _MANY_ZEROS = 4, 10, 0.2
_SIZES = (*LENGTHS, *RADII, *DIAMETERS)
SAMPLE_TABLE = "a table of samples, from which a network must be inferred first, such as by correlating its rows"


def check_outcome(draft: Draft, options: ReadOptions, report: Report) -> None:
    """Refuse what is plainly another network, and advise on what may be."""
    name, joined = draft.edges.name, "\n".join(["", *draft.names.tolist(), ""])
    if draft.guessed and (problem := _not_edges(draft, options)):
        raise ChoiceError(
            f"{name} is not a network: {problem}. If it does list edges, choose the columns of their ends from "
            f"{listed(draft.edges.columns)}.",
            "source",
        )
    if draft.declared and (draft.ends >= draft.declared).all():
        raise InputError(
            f"No edge of {name} joins the nodes that it declares: those are {listed(draft.names[: draft.declared], 3)}"
            f", and the edges name {listed(draft.names[draft.declared :], 3)}. Give both the same ids."
        )
    if "E+" in joined and (shortened := _SHORTENED.findall(joined)):
        raise InputError(
            f"A spreadsheet has shortened long ids in {name} to numbers such as {listed(shortened, 2)}, so different "
            "nodes may have become one. Use the original file, or open it with those columns as text."
        )
    dates = _DATE.findall(joined) if any(mark in joined for mark in "-/.") else []
    if "\n4" in joined and 2 * sum(map(str.isdecimal, draft.names)) < len(draft.names):
        dates += _DAY_NUMBER.findall(joined)
    if 0 < len(dates) < len(draft.names):
        report.advise(
            "",
            f"A spreadsheet seems to have turned {counted(len(dates), 'name')} into dates: {listed(dates, 4)}. That "
            "happens to genes such as SEPT2 and MARCH1. Type them again, in cells that are formatted as text.",
        )
    if blanks := [mark for mark in _NO_NAME if f"\n{mark}\n" in joined]:
        report.advise("", f"A node is named {listed(blanks)}. If that stands for a missing value, remove its rows.")
    if draft.guessed and len(draft.names) == 2 * len(draft.ends) > 2 * _MANY_EDGES:
        report.advise("source", "No two edges share a node, so these may be the wrong columns.")


def _not_edges(draft: Draft, options: ReadOptions) -> str:
    """Why two columns that were taken for the ends, for want of names that say so, are not plainly ends."""
    table, ends = draft.edges, [draft.understood["source"], draft.understood["target"]]
    numeric = [column for column in table.columns if table.numeric_share(column) > 0.9]
    chosen = {draft.weight, options.weight, options.length, options.radius, options.diameter}
    has_roles = bool(chosen - {None, NO_COLUMN})
    placed = all(table.find(*AXES[axis]) in numeric for axis in "xy") and not has_roles
    if placed or (plain(ends[0]) == "id" and plain(ends[1]) in ("label", "name")):
        return "it looks like a node table, which goes beside a file of edges"
    if table.understood.get("separator") == "space" and len(table.columns) > 3 and not numeric:
        return f"its rows are several words, such as {table.row_text(0)}"

    sources, targets = map(table.head, ends)
    spare, shares = [column for column in numeric if column not in ends], sorted(map(table.numeric_share, ends))
    are_apart = set(sources).isdisjoint(targets)
    if shares == [0, 1] and len(table) > 1:
        if len(spare) < 2:
            return f"it pairs names with numbers in {listed(ends)}, as a table of measurements does"
        is_plain = False
    elif shares[1] <= 0.5:
        names_samples = sum(plain(end).startswith("sample") for end in ends) == 1
        is_plain = not names_samples and (not are_apart or len(spare) < 2 or has_roles)
    elif table.has_header and len(table.columns) > 2:
        are_first = set(table.columns[: table.columns.index(ends[0])]) <= set(numeric)
        is_plain = are_first and not are_apart and (has_roles or not spare or bool(table.find(*_SIZES)))
    else:  # counts have many zeros in every column, which a list of edges has no reason to write
        are_counts = all(table.head(column).count("0") >= _MANY_ZEROS * len(sources) for column in numeric)
        is_plain = len(spare) < _MANY_NUMBERS and not (spare and are_counts)
    if is_plain and not any(end in numeric and any(map(FRACTION.fullmatch, table.head(end))) for end in ends):
        return ""
    return (
        f"{listed(ends)} are not plainly the ends of edges, and its {len(table):,} rows and {len(table.columns):,} "
        f"columns are no square matrix. It may link two kinds of node, if you say so, or be {SAMPLE_TABLE}"
    )
