"""A network as its file lists it: what every format's reader returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.readers.cells import texts
from walkscope.readers.limits import check_size
from walkscope.readers.report import counted, quoted
from walkscope.readers.table import Table
from walkscope.readers.vocabulary import WEIGHTS
from walkscope.segments import CentreLines

Record = Mapping[str, object]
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
    weight: str | None = None
    """The column of strengths, where the format implies one. Otherwise it is found by its name."""
    radius: str | None = None
    """The column of radii, likewise."""
    centre_lines: CentreLines | None = None
    """One for each of the ends, before the voxel size is applied. They give the lengths, if no column does."""
    unit: str | None = None
    repeats: str | None = None
    """How repeated rows combine, where the format implies it."""
    spent: list[str] = field(default_factory=list)
    """The columns that gave the ends, their coordinates or the direction."""
    blank_weight_is_one: bool = False
    unnamed: bool = False
    """The names are only row numbers, so a node table may be matched by its order."""
    sortable: bool = False
    """The file has no order of nodes, so they are kept in natural order."""
    mirrored: bool = False
    """Each pair is listed once, and stands for both of its arcs."""
    understood: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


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
    )
    if undeclared and len(declared):
        draft.notes.append(f"Kept {counted(undeclared, 'node')} that only the edges name.")
    return draft


def name_nodes_by(draft: Draft, column: str) -> None:
    """Take a node column for the names, where a program has numbered the nodes and kept their names aside."""
    if draft.nodes and column in draft.nodes.cells and can_name_nodes(names := draft.nodes.text(column)):
        draft.names, draft.unnamed = names, False
        del draft.nodes.cells[column]


def weight_column(draft: Draft) -> str | None:
    return draft.weight or draft.edges.find(*WEIGHTS)
