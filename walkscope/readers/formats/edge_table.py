"""Tables with a row for each edge: two ends, or the coordinates of a segment's two ends."""

import re

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.network import numbered_names
from walkscope.readers.cells import texts
from walkscope.readers.draft import Draft, natural_order, ranks_of
from walkscope.readers.headers import could_name_columns
from walkscope.readers.limits import check_size
from walkscope.readers.numbers import FRACTION, is_missing, is_value
from walkscope.readers.options import ChoiceError, ReadOptions
from walkscope.readers.report import counted, listed, quoted
from walkscope.readers.table import Table
from walkscope.readers.vocabulary import AXES, DIRECTIONS, ENDS, SEGMENT_AXES, WEIGHTS, plain

_DIRECTED = {"directed": True, "undirected": False, "mutual": False}
_YES_OR_NO = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_KONECT = re.compile(r"%\s*(sym|asym|bip)\s")
_CYTOSCAPE_EDGE = re.compile(r"(.+?) \([^()]*\) (.+)")
_WHOLE = re.compile(r"\d+(?:\.0)?")
_MEANINGLESS = re.compile(r"(?:column|col|v|x|)\d+|value|w")
_INDEX_NAMES = ("column1", "unnamed0", "id", "edgeid", "edge", "index", "x")

Segments = tuple[list[str], list[str]]


def read_edge_table(table: Table, comments: list[str], options: ReadOptions) -> Draft:
    if not len(table):
        raise InputError(f"{table.name} has a header but no edges.")
    check_size(table.name, edges=len(table))
    table = _with_cytoscape_ends(table)
    konect = found[1] if comments and (found := _KONECT.match(comments[0])) else None
    segments = _segment_columns(table)
    candidates = _end_columns(table, options, segments)
    if candidates:
        draft = _named_ends(table, candidates, segments, bipartite=konect == "bip")
    else:
        assert segments
        draft = _ends_by_position(table, segments)
    draft.sortable = True
    draft.directed = konect == "asym" or _directions(draft)
    draft.spent += [column for end in segments or () for column in end]
    draft.understood |= table.understood
    draft.notes += table.notes
    if candidates:
        draft.weight = _bare_weight(table, draft)
    if candidates and not table.has_header:
        _note_unused_columns(draft, options)
        if options.header is None:
            _check_first_row(draft)
    return draft


def _named_ends(table: Table, candidates: list[tuple[str, str]], segments: Segments | None, bipartite: bool) -> Draft:
    """Of several pairs of id columns beside coordinates, the ends are the pair that owns the coordinates."""
    points = None if segments is None else _points(table, segments)
    drafts = []
    for source, target in candidates:
        drafts.append(draft := _ends_by_name(table, source, target, bipartite))
        if points is None:
            return draft
        owned = np.empty((len(draft.names), points.shape[1]))
        owned[draft.ends.T.ravel()] = points
        if np.allclose(owned[draft.ends.T.ravel()], points, rtol=1e-6, atol=0, equal_nan=True):
            draft.nodes = _coordinate_table(table, owned)
            return draft
    draft, ends = drafts[0], drafts[0].ends.T.ravel()
    draft.nodes = _coordinate_table(table, pd.DataFrame(points).groupby(ends).mean().to_numpy())
    draft.notes.append("Some nodes have different coordinates in different rows, and stand at the mean of those.")
    return draft


def _ends_by_name(table: Table, source: str, target: str, bipartite: bool) -> Draft:
    codes, names = table.factorize(source, target)
    if bipartite:  # KONECT numbers each side from 1
        codes, sided = pd.factorize(codes + len(names) * (np.arange(len(codes)) >= len(table)))
        names = np.concatenate(["left " + names, "right " + names])[sided]
    check_size(table.name, nodes=len(names))
    joined = "\0".join(["", *names.tolist(), ""])
    if "\0\0" in joined or "\n" in joined:
        _check_names(table, names, codes, (source, target))
    notes = []
    if ".0\0" in joined and all(map(_WHOLE.fullmatch, names)):
        merged, whole = pd.factorize(texts(name.removesuffix(".0") for name in names))
        if len(whole) < len(names):  # a program has written one column of ids as decimals
            codes, names, notes = merged[codes], whole, ['Names such as "7" and "7.0" are read as one node.']
    order = natural_order(names)
    ends = ranks_of(order)[codes].reshape(2, -1).T
    draft = Draft(names[order], ends, table, understood={"source": source, "target": target}, notes=notes)
    draft.spent += [source, target]
    if joined not in (joined.lower(), joined.upper()):
        draft.notes += _case_twins(draft.names)
    if marked := joined.count("\0#"):
        draft.notes.append(f'Kept {counted(marked, "name")} starting with "#". A comment starts with "# ".')
    return draft


def _case_twins(names: Array) -> list[str]:
    """They stay apart, since Cdc42 and CDC42 can be a mouse's gene and a human's."""
    lowered = texts(map(str.lower, names))
    twins = pd.Index(lowered, dtype=object).duplicated(keep=False)
    if not twins.any():
        return []
    example = listed(names[lowered == lowered[np.argmax(twins)]], 3)
    return [f"Kept {twins.sum():,} names that differ only in letter case as separate nodes, such as {example}."]


def _check_names(table: Table, names: Array, codes: Array, columns: tuple[str, str]) -> None:
    """Refuse an empty end, and a name into which an open quote has swallowed the rows below."""
    faulty = np.array([not name or "\n" in name for name in names])[codes].reshape(2, -1)
    row = int(np.argmax(faulty.any(axis=0)))
    side = int(np.argmax(faulty[:, row]))
    if name := names[codes[side * len(table) + row]]:
        raise InputError(
            f"{table.where(row)} has a name that runs over several lines: {quoted(name)}. Is a quote open?"
        )
    raise InputError(f"{table.where(row)} has no node in {quoted(columns[side])}: the row reads {table.row_text(row)}.")


def _ends_by_position(table: Table, segments: Segments) -> Draft:
    points = _points(table, segments, missing=False)
    codes = pd.DataFrame(points).groupby(list(range(points.shape[1]))).ngroup().to_numpy()
    distinct = np.empty((codes.max() + 1, points.shape[1]))
    distinct[codes] = points
    draft = Draft(numbered_names(len(distinct)), codes.reshape(2, -1).T, table)
    draft.nodes = _coordinate_table(table, distinct)
    draft.notes.append("The segments have no ids, so ends with the same coordinates are one node.")
    return draft


def _points(table: Table, segments: Segments, *, missing: bool = True) -> Array:
    return np.vstack([np.column_stack([table.numbers(axis, missing=missing) for axis in end]) for end in segments])


def _coordinate_table(table: Table, points: Array) -> Table:
    return Table.of(table.name, dict(zip("xyz", points.T, strict=False)), "Node")


def _segment_columns(table: Table) -> Segments | None:
    columns = {plain(column): column for column in table.columns}
    for habit in SEGMENT_AXES:
        first, second = ([columns[axis] for axis in end if axis in columns] for end in habit)
        if len(first) == len(second) and all(axis in columns for end in habit for axis in end[:2]):
            return first, second
    return None


def _end_columns(table: Table, options: ReadOptions, segments: Segments | None) -> list[tuple[str, str]]:
    columns = {plain(column): column for column in reversed(table.columns)}
    pairs = [(columns[one], columns[other]) for one, other in ENDS if one in columns and other in columns]
    if options.source and options.target:
        pairs = [(table.column(options.source, "source"), table.column(options.target, "target"))]
    elif options.source or options.target:
        source, target = pairs[0] if pairs else _first_columns(table)
        pairs = [(table.column(options.source or source, "source"), table.column(options.target or target, "target"))]
    elif not pairs and not segments:
        pairs = [_first_columns(table)]
        _check_guess(table, *pairs[0])
    if pairs and pairs[0][0] == pairs[0][1]:
        raise ChoiceError(f"Both ends are {quoted(pairs[0][0])}. Choose two columns (--source, --target).", "target")
    return pairs


def _first_columns(table: Table) -> tuple[str, str]:
    columns = [column for column in table.columns if plain(column) not in (*WEIGHTS, *DIRECTIONS)]
    if len(columns) < 2:
        raise ChoiceError(
            f"{table.name} is not a network: an edge needs two ends, but its rows read like {table.row_text(0)}. "
            "If that holds two names, choose what separates them (--separator).",
            "separator",
        )
    if len(columns) > 2 and table.has_header and plain(columns[0]) in _INDEX_NAMES and not table.find(*AXES["y"]):
        columns = columns[1:]
    if len(columns) > 2 and not table.numeric_share(columns[2]):
        first, middle, third = (set(table.head(column)) for column in columns[:3])
        if first & third and not middle & (first | third):  # the kind of interaction stands between the ends
            return columns[0], columns[2]
    return columns[0], columns[1]


def _check_guess(table: Table, source: str, target: str) -> None:
    """Refuse tables whose first columns are plainly not the ends of edges."""
    numeric = {column: table.numeric_share(column) > 0.9 for column in table.columns}
    axes = [table.find(*AXES[axis]) for axis in "xy"]
    problem = ""
    if (all(axis and numeric[axis] for axis in axes) and not table.find(*WEIGHTS)) or (
        plain(source) == "id" and plain(target) in ("label", "name")
    ):
        problem = "it looks like a node table, which goes beside a file of edges (--nodes)"
    elif any(np.mean([bool(FRACTION.fullmatch(cell)) for cell in table.head(end)]) > 0.5 for end in (source, target)):
        problem = "it holds measurements where the names of nodes would be, and is not a square matrix"
    elif len(numeric) > 5 and all(list(numeric.values())[1:]):
        problem = f"it has {len(table):,} rows and {len(numeric):,} columns, so it is not a square matrix"
    elif table.has_header and len(numeric) > 2 and numeric[target] and not table.numeric_share(source):
        problem = f"it pairs the names in {quoted(source)} with numbers, as a table of measurements does"
    elif table.understood.get("separator") == "space" and len(numeric) > 3 and not any(numeric.values()):
        problem = f"its rows are several words, such as {table.row_text(0)}"
    if problem:
        raise ChoiceError(
            f"{table.name} is not a network: {problem}. If it does list edges, choose the columns of their ends "
            f"(--source, --target) from {listed(table.columns)}.",
            "source",
        )


def _bare_weight(table: Table, draft: Draft) -> str | None:
    """The column after the ends, if it holds numbers and has no name that means anything."""
    last_end = max(table.columns.index(draft.understood[end]) for end in ("source", "target"))
    column = next(iter(table.columns[last_end + 1 :]), None)
    if column is None or table.find(*WEIGHTS) or not _MEANINGLESS.fullmatch(plain(column)):
        return None
    cells = table.head(column)
    return column if table.numeric_share(column) > 0 or (all(cells) and all(map(is_missing, cells))) else None


def _note_unused_columns(draft: Draft, options: ReadOptions) -> None:
    spare = [column for column in draft.edges.columns if column not in (*draft.understood.values(), draft.weight)]
    if spare and not (options.weight or options.length):
        draft.notes.append(f"Did not use {listed(spare)}.")


def _check_first_row(draft: Draft) -> None:
    """Words that no other row has may be a header or a lone edge, and only the file's owner knows which."""
    table, first = draft.edges, draft.ends[0]
    columns = [table.head(column) for column in table.columns]
    if len(table) < 2 or any(top and (is_value(top) or top in below) for top, *below in columns):
        return
    if any((draft.ends[1:] == node).any() for node in first):
        return
    if could_name_columns(draft.names[first].tolist(), np.delete(draft.names, first)):
        raise ChoiceError(
            f"{table.where(0)}, {table.row_text(0)}, shares no name with the rows below, so it may be a header or an "
            'edge. Say which (--header or --no-header), or name the columns "source" and "target" in the file.',
            "header",
        )


def _directions(draft: Draft) -> bool | Array:
    table = draft.edges
    for column in filter(None, map(table.find, DIRECTIONS)):
        meanings = _YES_OR_NO | _DIRECTED if plain(column) == "directed" else _DIRECTED
        codes, values = table.factorize(column)
        if all(value.lower() in meanings or not value for value in values):
            draft.spent.append(column)
            return np.array([meanings.get(value.lower(), False) for value in values])[codes]
    return False


def _with_cytoscape_ends(table: Table) -> Table:
    """Cytoscape's edge table has no columns for the ends, but names each edge "a (interaction) b"."""
    column = table.find("shared name", "name")
    if column and table.find("interaction", "shared interaction") and not table.find("source"):
        matches = [_CYTOSCAPE_EDGE.fullmatch(name) for name in table.text(column)]
        ends = np.array([match.groups() for match in matches if match], dtype=object)
        if len(ends) == len(table):
            table.cells.update(source=ends[:, 0], target=ends[:, 1])
    return table
