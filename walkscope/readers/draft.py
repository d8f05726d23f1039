"""A network as its file lists it: what every format's reader returns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.readers.cells import texts
from walkscope.readers.dialects import DIALECTS, Dialect
from walkscope.readers.limits import check_size
from walkscope.readers.report import Advice
from walkscope.readers.table import Table
from walkscope.readers.vocabulary import WEIGHTS
from walkscope.segments import CentreLines
from walkscope.wording import counted, listed, quoted

Record = Mapping[str, object]
_WHOLE = re.compile(r"\d+(?:\.0)?")
_DIGITS, _MOST_DIGITS = "0123456789", 18


@dataclass
class Draft:
    names: Array
    ends: Array
    """(m, 2) node numbers, with any loops and duplicates."""
    edges: Table
    """One row for each of the ends."""
    directed: bool | Array = False
    """What the file says: of all edges, or of each."""
    nodes: Table | None = None
    """One row for each of the names."""
    dialect: Dialect = DIALECTS[-1]
    weight: str | None = None
    """The column of strengths, or "none", where the format implies that. Otherwise it is found by its name."""
    radius: str | None = None
    """The column of radii, likewise."""
    centre_lines: CentreLines | None = None
    """One for each of the ends, before the voxel size is applied. They give the lengths, if no column does."""
    unit: str | None = None
    repeats: str | None = None
    """How repeated rows combine, where the format implies it."""
    spent: list[str] = field(default_factory=list)
    """The columns that gave the ends, their coordinates or the direction."""
    filtered_by: list[str] = field(default_factory=list)
    blank_weight_is_one: bool = False
    guessed: bool = False
    """Neither their names nor the user said which columns are the ends."""
    declared: int = 0
    """How many of the names the file lists apart from its edges. They come first."""
    pixel_size: float = 1.0
    """What brings the coordinates into the unit."""
    scaled: bool = False
    """The reader has applied the voxel size already."""
    unnamed: bool = False
    """The names are only row numbers, so a node table may be matched by its order."""
    sortable: bool = False
    """The file has no order of nodes, so they are kept in natural order."""
    mirrored: bool = False
    """Each pair is listed once, and stands for both of its arcs."""
    understood: dict[str, str] = field(default_factory=dict)
    method: str = ""
    """Sentences for a paper, where the network was derived from its file, as from an image."""
    notes: list[str] = field(default_factory=list)
    advice: list[Advice] = field(default_factory=list)

    def add_node_columns(self, **columns: Array) -> None:
        self.nodes = Table.of(self.edges.name, (self.nodes.cells if self.nodes else {}) | columns, "Node")


def natural_order(names: Array) -> Array:
    """The order that sorts names as text, but a number at their end by its size: n2 before n10."""
    items = names.tolist()
    stems = [name.rstrip(_DIGITS) for name in items]
    widths = np.fromiter(map(len, items), np.int64) - np.fromiter(map(len, stems), np.int64)
    for place in np.flatnonzero(widths > _MOST_DIGITS):
        stems[place], widths[place] = items[place][:-_MOST_DIGITS], _MOST_DIGITS
    numbers = np.fromiter(
        (int(name.removeprefix(stem) or 0) for name, stem in zip(items, stems, strict=True)), np.int64
    )
    stem_codes, distinct = pd.factorize(texts(stems))
    stem_ranks = ranks_of(np.array(sorted(range(len(distinct)), key=distinct.tolist().__getitem__), dtype=np.int64))
    order = np.argsort(numbers + 10**widths)  # the leading 1 tells 007 from 7
    return order[np.argsort(stem_ranks[stem_codes[order]], kind="stable")]


def ranks_of(order: Array) -> Array:
    ranks = np.empty(len(order), dtype=np.int32)
    ranks[order] = np.arange(len(order))
    return ranks


def check_distinct(names: Array, file_name: str) -> None:
    repeated = pd.Index(names, dtype=object).duplicated()
    if repeated.any():
        raise InputError(f"{file_name} has two nodes named {quoted(names[np.argmax(repeated)])}. Rename one of them.")


def can_name_nodes(names: Array) -> bool:
    return all(names) and len(set(names)) == len(names)


def draft_of_records(
    name: str,
    nodes: Sequence[tuple[str, Record]],
    edges: Sequence[tuple[str, str, Record]],
    directed: bool | Array,
) -> Draft:
    """For formats that declare their nodes. An end that is not declared becomes a node too."""
    check_size(name, nodes=len(nodes), edges=len(edges))
    declared = texts(node for node, _ in nodes)
    check_distinct(declared, name)
    if not all(declared):
        raise InputError(f"Node {int(np.argmax(declared == '')) + 1} of {name} has no id.")
    ends = texts(end for source, target, _ in edges for end in (source, target))
    if not all(ends):
        raise InputError(f"Edge {int(np.argmax(ends == '')) // 2 + 1} of {name} lacks one of its ends.")
    codes, names = pd.factorize(np.concatenate([declared, ends]))
    undeclared = len(names) - len(declared)
    draft = Draft(
        names,
        codes[len(declared) :].reshape(-1, 2),
        Table.of_records(name, [record for *_, record in edges], "Edge"),
        directed,
        Table.of_records(name, [record for _, record in nodes] + [{}] * undeclared, "Node"),
        blank_weight_is_one=True,
        declared=len(declared),
    )
    if not draft.edges.find(*WEIGHTS) and "value" in draft.edges.cells and draft.edges.numeric_share("value") == 1:
        draft.weight = "value"  # as GML and D3 call it
    if undeclared and len(declared):
        draft.notes.append(f"Kept {counted(undeclared, 'node')} that only the edges name.")
    return draft


def name_nodes_by(draft: Draft, column: str) -> None:
    """Take a node column for the names, where a program has numbered the nodes and kept their names aside."""
    if draft.nodes and column in draft.nodes.cells and can_name_nodes(names := draft.nodes.text(column)):
        draft.names, draft.unnamed = names, False
        del draft.nodes.cells[column]


def draft_of_ends(table: Table, source: str, target: str, two_mode: bool | None = False) -> Draft:
    """From two columns of names. With `two_mode` None, they are two kinds of node unless they share a word."""
    codes, names = table.factorize(source, target)
    check_size(table.name, nodes=len(names))
    joined, notes = "\0".join(["", *names.tolist(), ""]), []
    if "\0\0" in joined or "\n" in joined:
        _refuse_names(table, names[codes].reshape(2, -1), (source, target))
    if ".0\0" in joined and all(map(_WHOLE.fullmatch, names)):
        merged, whole = pd.factorize(texts(name.removesuffix(".0") for name in names))
        if len(whole) < len(names):  # a program has written one column of ids as decimals
            codes, names, notes = merged[codes], whole, ['Names such as "7" and "7.0" are read as one node.']
    shared = two_mode is not False and len(np.intersect1d(*codes.reshape(2, -1))) > 0
    two_mode = two_mode or (two_mode is None and (not shared or all(map(str.isdecimal, names))))
    sides = (source, target) if table.has_header else ("left", "right")
    if two_mode and shared:  # each side is numbered by itself
        codes, sided = pd.factorize(codes + len(names) * (np.arange(len(codes)) >= len(table)))
        names = np.concatenate([f"{side} " + names for side in sides])[sided]
    order = natural_order(names)
    ends, understood = ranks_of(order)[codes].reshape(2, -1).T, {"source": source, "target": target}
    draft = Draft(names[order], ends, table, spent=[source, target], sortable=True, understood=understood, notes=notes)
    if two_mode:
        mark_sides(draft, np.bincount(ends[:, 1], minlength=len(names)) > 0, sides)
    if joined not in (joined.lower(), joined.upper()):  # they stay apart: Cdc42 is a mouse's gene, CDC42 a human's
        lowered = texts(map(str.lower, draft.names))
        if (twins := pd.Index(lowered, dtype=object).duplicated(keep=False)).any():
            alike = listed(draft.names[lowered == lowered[np.argmax(twins)]], 3)
            notes.append(
                f"Kept {twins.sum():,} names that differ only in letter case as separate nodes, such as {alike}."
            )
    if marked := joined.count("\0#"):
        notes.append(f'Kept {counted(marked, "name")} starting with "#". A comment starts with "# ".')
    return draft


def mark_sides(draft: Draft, is_second: Array, sides: tuple[str, str]) -> None:
    draft.add_node_columns(side=texts(sides)[is_second.astype(int)])
    draft.understood["two_mode"] = "yes"
    counts = f"{int((~is_second).sum()):,} as {quoted(sides[0])} and {int(is_second.sum()):,} as {quoted(sides[1])}"
    draft.notes.append(f'There are two kinds of node, which the attribute "side" gives: {counts}.')


def _refuse_names(table: Table, ends: Array, columns: tuple[str, str]) -> None:
    """An empty end, or a name into which an open quote has swallowed the rows below."""
    row, side = np.argwhere(np.vectorize(lambda name: not name or "\n" in name)(ends.T))[0]
    if name := ends[side, row]:
        raise InputError(f"{table.where(row)} has a name of several lines: {quoted(name)}. Is a quote open?")
    raise InputError(f"{table.where(row)} has no node in {quoted(columns[side])}: the row reads {table.row_text(row)}.")
