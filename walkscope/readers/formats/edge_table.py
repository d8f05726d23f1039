"""Tables with a row for each edge: two ends, or the coordinates of a segment's two ends."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.network import numbered_names
from walkscope.readers.cells import texts
from walkscope.readers.dialects import ENDS, Dialect, dialect_of
from walkscope.readers.draft import Draft, draft_of_ends
from walkscope.readers.headers import could_name_columns
from walkscope.readers.limits import check_size
from walkscope.readers.numbers import is_missing, is_value
from walkscope.readers.options import NO_COLUMN, ChoiceError, ReadOptions
from walkscope.readers.table import Table
from walkscope.readers.vocabulary import AXES, DIRECTIONS, LENGTHS, SEGMENT_AXES, WEIGHTS, plain
from walkscope.wording import counted, listed, quoted

_DIRECTED = {"directed": True, "undirected": False, "mutual": False}
_YES_OR_NO = dict.fromkeys(("true", "t", "yes", "y"), True) | dict.fromkeys(("false", "f", "no", "n"), False)
_KONECT = re.compile(r"%\s*(sym|asym|bip)\s")
_CYTOSCAPE_EDGE = re.compile(r"(.+?) \([^()]*\) (.+)")
_MEANINGLESS = re.compile(r"(?:column|col|v|x|)\d+|value|w|freq")
_INDEX_NAMES = ("column1", "unnamed0", "id", "edgeid", "edge", "index", "x", "no", "nr", "rank")

Pair = tuple[str, str]
Axes = tuple[list[str], list[str]]


def read_edge_table(table: Table, comments: list[str], options: ReadOptions) -> Draft:
    if not len(table):
        raise InputError(f"{table.name} has a header but no edges.")
    check_size(table.name, edges=len(table))
    table, columns = _with_cytoscape_ends(table), {plain(column): column for column in reversed(table.columns)}
    konect = found[1] if comments and (found := _KONECT.match(comments[0])) else None
    axes, named = _axis_columns(columns), [(columns[a], columns[b]) for a, b in ENDS if a in columns and b in columns]
    pairs = _chosen_ends(table, named, options) or named or ([] if axes else [_plain_ends(table)])
    is_physical = axes or table.find(*LENGTHS)  # there, "r" is a radius
    dialect = dialect_of(
        tuple(map(plain, pairs[0])) if pairs else (), columns.keys() - ({"r"} if is_physical else set())
    )
    weight = table.find(*dialect.weights)
    if pairs:
        table = _as_dialect_says(table, dialect, pairs[0], None if options.weight else weight)
        two_mode = options.two_mode or konect == "bip" or (None if dialect.two_mode else False)
        draft = _named_ends(table, pairs, axes, False if options.two_mode is False else two_mode)
        draft.weight = weight or _bare_weight(table, pairs[0]) or NO_COLUMN
        is_genomic = plain(pairs[0][0]) == "start" and table.find("chr", "chrom", "chromosome", "strand")
        draft.guessed = not ((named and not is_genomic) or options.source or options.target)
        _add_labels(draft, dialect)
    else:
        draft = _ends_by_position(table, axes)  # type: ignore[arg-type]
    draft.dialect, draft.directed = dialect, _directions(draft, dialect.directed or konect == "asym", options)
    draft.repeats = "count" if dialect.repeats and not (weight or options.weight) else dialect.repeats
    draft.spent += [column for end in axes or () for column in end]
    draft.understood |= table.understood
    draft.notes += table.notes
    if draft.guessed and not table.has_header and options.header is None:
        _check_first_row(draft)
    return draft


def _chosen_ends(table: Table, named: list[Pair], options: ReadOptions) -> list[Pair]:
    if not (options.source or options.target):
        return []
    others = ("", "") if options.source and options.target else named[0] if named else _plain_ends(table)
    pair = table.column(options.source or others[0], "source"), table.column(options.target or others[1], "target")
    if pair[0] == pair[1]:
        raise ChoiceError(f"Both ends are {quoted(pair[0])}. Choose two columns.", "target")
    return [pair]


def _plain_ends(table: Table) -> Pair:
    """Past any row numbers, the first two columns; among three or more of words, the two that share names."""
    columns = [column for column in table.columns if plain(column) not in (*WEIGHTS, *DIRECTIONS)][:8]
    if len(columns) < 2:
        raise ChoiceError(
            f"{table.name} is not a network: an edge needs two ends, but its rows read like {table.row_text(0)}. "
            "If that holds two names, choose what separates them.",
            "separator",
        )
    words = {column: set(table.head(column)) for column in columns if not table.numeric_share(column)}
    is_index = table.has_header and plain(columns[0]) in _INDEX_NAMES and not table.find(*AXES["y"])
    if len(columns) > 2 and (is_index or list(words)[:2] == columns[1:3]):
        columns = columns[1:]
    if len(words) < 3 or list(words)[:2] != columns[:2]:
        return columns[0], columns[1]
    first, second, *further = sizes = [len(names) for names in words.values()]
    sharing = [(a, b) for a, b in combinations(words, 2) if any(not is_missing(n) for n in words[a] & words[b])]
    if not table.numeric_share(columns[0]) and (sharing or max(further) < min(first, second) or max(sizes) == 1):
        return sharing[0] if sharing else (columns[0], columns[1])
    raise ChoiceError(f"Which two columns of {table.name} are the ends of an edge: {listed(words)}?", "source")


def _as_dialect_says(table: Table, dialect: Dialect, ends: Pair, weight: str | None) -> Table:
    if dialect.ends_before and len(later := np.flatnonzero(table.text(ends[0]) == dialect.ends_before)):
        note = f"Skipped the second table, from row {table.rows[later[0]]} on."
        table = replace(table.take(slice(later[0])), notes=(*table.notes, note))
    for name, pattern in dialect.extract.items():
        if column := table.find(name):
            codes, distinct = table.factorize(column)
            parts = texts(found[1] if (found := re.search(pattern, cell)) else "" for cell in distinct)
            table = replace(table, cells=table.cells | {column: parts[codes]})
    for name, pattern in dialect.leave_out.items():
        for column in filter(None, {"ends": ends, "weight": [weight]}.get(name) or [table.find(name)]):
            codes, distinct = table.factorize(column)
            if (left := np.array([bool(re.fullmatch(pattern, cell)) for cell in distinct], dtype=bool)[codes]).any():
                what = quoted(cell) if (cell := distinct[codes[left][0]]) else "nothing"
                note = f"Left out {counted(int(left.sum()), 'row')} with {what} in {quoted(column)}."
                table = replace(table.take(~left), notes=(*table.notes, note))
    if not len(table):
        raise InputError(f"{table.name} has no edges left. {' '.join(table.notes)}")
    if len(ids := list(filter(None, map(table.find, dialect.ids)))) == 2:
        codes, distinct = table.factorize(*ids)
        names = _at_nodes(table, ends, codes, len(distinct))
        unclear = pd.Index(names).duplicated(keep=False) | (names == "-")
        names = np.where(unclear, names + " (" + distinct + ")", names)[codes].reshape(2, -1)
        table = replace(table, cells=table.cells | dict(zip(ends, names, strict=True)))
    return table


def _at_nodes(table: Table, columns: Pair | list[str], nodes: Array, count: int) -> Array:
    """For each node, its cell in two columns that describe the two ends."""
    codes, distinct = table.factorize(*columns)
    found = np.empty(count, dtype=np.int64)
    found[nodes] = codes
    return distinct[found]


def _add_labels(draft: Draft, dialect: Dialect) -> None:
    if len(columns := list(filter(None, map(draft.edges.find, dialect.labels)))) == 2:
        labels = _at_nodes(draft.edges, columns, draft.ends.T.ravel(), len(draft.names))
        draft.add_node_columns(label=texts("" if is_missing(label) else label for label in labels))
        draft.spent += columns


def _named_ends(table: Table, pairs: list[Pair], axes: Axes | None, two_mode: bool | None) -> Draft:
    """Of several pairs of id columns beside coordinates, the ends are the pair that owns the coordinates."""
    if axes is None:
        return draft_of_ends(table, *pairs[0], two_mode)
    points = _points(table, axes)
    for pair in [*pairs, None]:
        draft = draft_of_ends(table, *(pair or pairs[0]), two_mode)
        ends, owned = draft.ends.T.ravel(), np.empty((len(draft.names), points.shape[1]))
        owned[ends] = points
        if pair is None:
            owned = pd.DataFrame(points).groupby(ends).mean().to_numpy()
            draft.notes.append("Some nodes have different coordinates in different rows, and stand at their mean.")
        elif np.allclose(owned[ends], points, rtol=1e-6, atol=0, equal_nan=True):
            break
    draft.add_node_columns(**dict(zip("xyz", owned.T, strict=False)))
    return draft


def _ends_by_position(table: Table, axes: Axes) -> Draft:
    points = _points(table, axes, missing=False)
    codes = pd.DataFrame(points).groupby(list(range(points.shape[1]))).ngroup().to_numpy()
    distinct = np.empty((codes.max() + 1, points.shape[1]))
    distinct[codes] = points
    draft = Draft(numbered_names(len(distinct)), codes.reshape(2, -1).T, table, sortable=True)
    draft.add_node_columns(**dict(zip("xyz", distinct.T, strict=False)))
    draft.notes.append("The segments have no ids, so ends with the same coordinates are one node.")
    return draft


def _points(table: Table, axes: Axes, *, missing: bool = True) -> Array:
    return np.vstack([np.column_stack([table.numbers(axis, missing=missing) for axis in end]) for end in axes])


def _axis_columns(columns: dict[str, str]) -> Axes | None:
    for habit in SEGMENT_AXES:
        first, second = ([columns[axis] for axis in end if axis in columns] for end in habit)
        if len(first) == len(second) and all(axis in columns for end in habit for axis in end[:2]):
            return first, second
    return None


def _bare_weight(table: Table, ends: Pair) -> str | None:
    """The column after the ends, if it holds numbers and has no name that means anything."""
    column = next(iter(table.columns[max(map(table.columns.index, ends)) + 1 :]), None)
    if column is None or not _MEANINGLESS.fullmatch(plain(column)):
        return None
    cells = table.head(column)
    return column if table.numeric_share(column) > 0 or (all(cells) and all(map(is_missing, cells))) else None


def _check_first_row(draft: Draft) -> None:
    """Words that no other row has may be a header or a lone edge, and only the file's owner knows which."""
    table, first = draft.edges, draft.ends[0]
    if len(table) < 2 or any(top and (is_value(top) or top in rest) for top, *rest in map(table.head, table.columns)):
        return
    is_alone = not any((draft.ends[1:] == node).any() for node in first)
    if is_alone and could_name_columns(draft.names[first].tolist(), np.delete(draft.names, first)):
        raise ChoiceError(
            f"{table.where(0)}, {table.row_text(0)}, shares no name with the rows below, so it may be a header or an "
            'edge. Say which, or name the columns "source" and "target" in the file.',
            "header",
        )


def _directions(draft: Draft, otherwise: bool, options: ReadOptions) -> bool | Array:
    """From a column such as "Type" that says "Directed", or one such as "is_directed" that says yes or no."""
    for column in filter(None, map(draft.edges.find, DIRECTIONS)):
        is_flag = plain(column).endswith("directed")
        codes, cells = draft.edges.factorize(column)
        said = {cell: _flag(cell) if is_flag else _DIRECTED.get(cell.lower()) for cell in cells if cell}
        unclear = [cell for cell, meaning in said.items() if meaning is None]
        if said and not unclear:
            draft.spent.append(column)
            return np.array([said.get(cell, False) for cell in cells])[codes]
        if unclear and (is_flag or any(said.values())) and options.directed is None:
            raise ChoiceError(
                f"{quoted(column)} in {draft.edges.name} has {listed(unclear, 3)}, which does not say whether an edge "
                "is directed. Mend that, or choose one direction for all edges.",
                "directed",
            )
    return otherwise


def _flag(cell: str) -> bool | None:
    try:
        return {0.0: False, 1.0: True}.get(float(cell.replace(",", ".")))
    except ValueError:
        return (_YES_OR_NO | _DIRECTED).get(cell.lower())


def _with_cytoscape_ends(table: Table) -> Table:
    """Cytoscape's edge table has no columns for the ends, but names each edge "a (interaction) b"."""
    column = table.find("shared name", "name")
    if column and table.find("interaction", "shared interaction") and not table.find("source"):
        matches = [_CYTOSCAPE_EDGE.fullmatch(name) for name in table.text(column)]
        ends = np.array([match.groups() for match in matches if match], dtype=object)
        if len(ends) == len(table):
            table.cells.update(source=ends[:, 0], target=ends[:, 1])
    return table
