"""One look at what a reader made of a file, whatever its format: is it likely to be the network that was meant?"""

import re

from walkscope.errors import InputError
from walkscope.readers.draft import Draft
from walkscope.readers.numbers import FRACTION
from walkscope.readers.options import ChoiceError
from walkscope.readers.report import Report, counted, listed
from walkscope.readers.vocabulary import AXES, WEIGHTS, plain

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Mrz|Okt|Dez)t?"
_DATE = re.compile(rf"\n(\d+[-/.]\d\d?[-/.]\d+|\d\d?[-. ]+{_MONTH}(?:-\d+)?|{_MONTH}-\d\d)(?=\n)")
_DAY_NUMBER = re.compile(r"\n(4\d{4})(?=\n)")  # a date as Excel counts it
_SHORTENED = re.compile(r"\n(\d[.,]\d+E\+\d\d)(?=\n)")
_NO_NAME = ("-", "–", "—", "?", "#N/A", "NA", "N/A", "NaN", "nan")
_MANY_NUMBERS, _MANY_EDGES = 4, 10
SAMPLE_TABLE = "a table of samples, from which a network must be inferred first, such as by correlating its rows"


def check_outcome(draft: Draft, report: Report) -> None:
    """Refuse what is plainly another network, and advise on what may be."""
    name, joined = draft.edges.name, "\n".join(["", *draft.names.tolist(), ""])
    if draft.guessed and (problem := _not_edges(draft)):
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


def _not_edges(draft: Draft) -> str:
    table, source, target = draft.edges, draft.understood["source"], draft.understood["target"]
    numeric = {column: table.numeric_share(column) > 0.9 for column in table.columns}
    placed = all(numeric.get(table.find(*AXES[axis]) or "") for axis in "xy") and not table.find(*WEIGHTS)
    if placed or (plain(source) == "id" and plain(target) in ("label", "name")):
        return "it looks like a node table, which goes beside a file of edges"
    sources, targets = table.head(source), table.head(target)
    unused, are_apart = sum(numeric.values()) - numeric[source] - numeric[target], set(sources).isdisjoint(targets)
    is_a_list = table.has_header and are_apart and not numeric[source] and len(set(sources)) == len(sources) > 1
    most = 2 if is_a_list else _MANY_NUMBERS
    if (
        unused + numeric[target] > most
        and (numeric[target] or are_apart)
        and not draft.dialect.marks
        and not table.find(*WEIGHTS)
    ):
        return f"with {len(table):,} rows and {len(numeric):,} columns, it is no square matrix, but {SAMPLE_TABLE}"
    if any(numeric[end] and any(map(FRACTION.fullmatch, table.head(end))) for end in (source, target)):
        return "it holds measurements where the names of nodes would be, and is not a square matrix"
    if table.has_header and len(numeric) > 2 and numeric[target] and not table.numeric_share(source):
        return f"it pairs the names in {listed([source])} with numbers, as a table of measurements does"
    is_first = all(numeric[column] for column in table.columns[: table.columns.index(source)])
    has_numbers = max(map(table.numeric_share, (source, target))) > 0.5
    if table.has_header and len(numeric) > 2 and has_numbers and (are_apart or not is_first):
        return f"{listed([source, target])} hold numbers, which may count rows or measure something"
    if table.understood.get("separator") == "space" and len(numeric) > 3 and not any(numeric.values()):
        return f"its rows are several words, such as {table.row_text(0)}"
    return ""
