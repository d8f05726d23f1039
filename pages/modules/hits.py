"""The nodes of interest: pasted names, a copy of the selection, or the rows of a table of results that pass a cut."""

import json
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np
from dash import html

from pages.common.annotations import SAVED_AS, attach
from pages.kit.controls import Choice, Text, Toggle
from pages.kit.page import Children, Reply
from pages.kit.parts import card, cause_notice, more, note, notice, row, sets, stack
from pages.kit.selection import selecting
from pages.kit.visit import Awaited, Visit
from pages.modules.page import page
from walkscope.analysis import NotComputed
from walkscope.annotations.names import finder_of
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.hits.analyses.choosing import ROLE, ChooseHits, OfHits, ReadHitTable, list_cautions
from walkscope.hits.lists import HitList, hits_of_names
from walkscope.hits.tables import Cut, HitTable
from walkscope.selection import listed_nodes
from walkscope.store.dataset import Dataset
from walkscope.wording import counted

Kind = TypeVar("Kind", bound=OfHits[Any])
PASTED, SELECTED, NO_COLUMN = "names", "selection", "-"
NAMES = Text("names", "Nodes of interest", rows=2, hint="Ids, display names or aliases, in any letter case.")
BACKGROUND = Text("measured-names", "Measured nodes", rows=2, hint="Chance is then judged among these only.")
MEASURED = Toggle("measured", "Judge chance among the table's rows", True, hint="Only they could have been hits.")
CHANGE = Choice("change", "Direction of change", {"both": "Both", "up": "Up", "down": "Down"}, look="segments")
COMPARISONS = {
    "<": "below",
    "<=": "at most",
    ">": "above",
    ">=": "at least",
    "|>": "beyond ±",
    "=": "is",
    "!=": "is not",
}
CUT_KEYS = [f"cut-{part}-{place}" for part in ("column", "test", "value") for place in (1, 2)]


def source(visit: Visit) -> Choice:
    options = {PASTED: "Pasted names"} | ({SELECTED: "The selection, as it was taken"} if visit.get("taken") else {})
    return Choice("source", "Take them from", options | {each.id: each.name for each in _tables(visit)})


def pasted(visit: Visit, field: Text) -> tuple[str, ...]:
    return finder_of(visit.named_network).look_up(text).names if (text := field(visit)).strip() else ()


def chosen_table(visit: Visit) -> Dataset | None:
    return next((each for each in _tables(visit) if each.id == source(visit)(visit)), None)


def read_table(visit: Visit, file: Dataset) -> HitTable:
    return visit.value(visit.engine.placed(ReadHitTable(), visit.dataset, file))


def has_hits(visit: Visit) -> bool:
    return bool(chosen_table(visit) or _names(visit))


def of_hits(visit: Visit, kind: type[Kind], **parameters: Any) -> Kind:
    """An analysis of the nodes of interest."""
    if (file := chosen_table(visit)) is None:
        choice: dict[str, Any] = {"hits": _names(visit), "background": pasted(visit, BACKGROUND)}
        return visit.engine.placed(kind(**choice, **parameters), visit.dataset)
    table = read_table(visit, file)
    cuts, weight = [cut for controls in _cut_controls(table) if (cut := _cut(visit, *controls))], _weight(table)(visit)
    choice = {
        "cut": None if cuts == table.usual_cuts else " and ".join(map(str, cuts)),
        "weight": None if weight == NO_COLUMN else weight,
        "change": CHANGE(visit),
        "measured": MEASURED(visit),
    }
    return visit.engine.placed(kind(**choice | parameters), visit.dataset, file)


def hit_list(visit: Visit) -> HitList:
    """Names need no stored result, so that whoever may only read the dataset can look them up too."""
    if chosen_table(visit):
        return visit.value(of_hits(visit, ChooseHits))
    return hits_of_names(visit.named_network, _names(visit), background=pasted(visit, BACKGROUND))


def hit_nodes(visit: Visit) -> Array:
    """None of them until they are usable; `found_hits` says why not."""
    with suppress(InputError, Awaited):
        return hit_list(visit).nodes
    return np.empty(0, dtype=np.int64)


def _tables(visit: Visit) -> list[Dataset]:
    return visit.store.attachments(visit.dataset, ROLE)


def _names(visit: Visit) -> tuple[str, ...]:
    if source(visit)(visit) == SELECTED:
        return tuple(visit.network.names[listed_nodes(visit.get("taken") or "", visit.network.n_nodes)])
    return pasted(visit, NAMES)


def _cut_controls(table: HitTable) -> list[tuple[Choice, Choice, Text]]:
    columns = {NO_COLUMN: "No cut"} | {name: name for name in table.columns}
    first = next(iter(table.usual_cuts), Cut(NO_COLUMN, "<", ""))
    defaults = [("Keep rows where", first.column, first.comparison, first.value), ("and where", NO_COLUMN, "|>", "1")]
    return [
        (
            Choice(f"cut-column-{place}", label, columns, column),
            Choice(f"cut-test-{place}", "Comparison", COMPARISONS, comparison),
            Text(f"cut-value-{place}", "Value", value),
        )
        for place, (label, column, comparison, value) in enumerate(defaults, start=1)
    ]


def _cut(visit: Visit, column: Choice, comparison: Choice, value: Text) -> Cut | None:
    if column(visit) == NO_COLUMN:
        return None
    if not value(visit).strip():
        raise InputError(f"Type the value that “{column(visit)}” is compared with.")
    test = comparison(visit)
    return Cut(column(visit), test.removeprefix("|"), value(visit).strip(), by_size=test.startswith("|"))


def _weight(table: HitTable) -> Choice:
    columns = {NO_COLUMN: "Equally"} | {name: f"By {name}" for name in table.columns.select_dtypes("number")}
    return Choice("weigh", "Weight the hits", columns, hint="By a column's size, or by −log₁₀ of a p-value.")


@page.panel
def names(visit: Visit) -> Children:
    choice, network = source(visit), visit.named_network
    parts = [choice.control(visit) if len(choice.options) > 1 else None]
    if choice(visit) == PASTED:
        hubs = np.argsort(-network.degrees, kind="stable")[:3]
        parts.append(NAMES.control(visit, placeholder=", ".join(network.display_names[hubs])))
    drop = add_table.dropzone("Drop a table of results", "As DESeq2, edgeR or limma write it")
    if (file := chosen_table(visit)) is None:
        return card(
            None,
            *parts,
            found_hits(),
            take_selection(),
            drop,
            more("Background and encoding", BACKGROUND.control(visit), SAVED_AS.control(visit)),
        )
    remove = remove_table.button("Remove this table", confirm=f"Remove “{file.name}”?", file=file.id)
    others = more("Other tables", drop, SAVED_AS.control(visit), remove if visit.store.can_change(file) else None)
    return card(None, *parts, cuts(), found_hits(), take_selection(), others)


@page.panel
def cuts(visit: Visit) -> Children:
    if (file := chosen_table(visit)) is None:
        return None
    table, rows = read_table(visit, file), []
    for column, comparison, value in _cut_controls(table):
        rows.append(column.control(visit))
        if column(visit) != NO_COLUMN:
            rows.append(row(comparison.control(visit), value.control(visit), fill=True))
    further = more("Weights and background", _weight(table).control(visit), MEASURED.control(visit))
    return stack(*rows, CHANGE.control(visit), further)


@page.panel
def found_hits(visit: Visit) -> Children:
    """It also tells assets/modules.js what to make the selection."""
    parts, changes = [], None
    annotate = sets("Add a table of other names", tab="annotations")
    try:
        if has_hits(visit):
            hits = hit_list(visit)
            among = "" if hits.background is None else f", among {len(hits.background):,} that were measured"
            parts = [note(f"{counted(len(hits.nodes), 'node')} found{among}.")]
            parts += [notice(each.text) for each in list_cautions(hits)]
            changes = None if source(visit)(visit) == SELECTED else selecting(hits.nodes, "Nodes of interest")
    except InputError as error:
        parts = [cause_notice(str(error), None if chosen_table(visit) else annotate, kind="caution")]
    marker: dict[str, Any] = {
        "data-nodes-of-interest": json.dumps({"dataset": visit.get("dataset"), "changes": changes})
    }
    return html.Div(parts, className="stack", **marker)


@page.panel
def take_selection(visit: Visit) -> Children:
    if not visit.selection or np.array_equal(visit.selection.nodes, hit_nodes(visit)):
        return None
    label = f"Use the selection ({counted(len(visit.selection), 'node')})"
    return row(sets(label, source=SELECTED, taken=visit.selection.text, community=None))


@page.command
def add_table(visit: Visit, uploads: list[str]) -> Reply:
    """A small one is read at once, and is not kept if it cannot be used."""
    file = attach(visit, uploads[0], ROLE)
    try:
        with suppress(NotComputed):
            read_table(visit, file)
    except InputError:
        visit.store.remove(file)
        raise
    return Reply({"source": file.id, "community": None, "change": None} | dict.fromkeys(CUT_KEYS))


@page.command
def remove_table(visit: Visit, file: str) -> Reply:
    visit.store.remove(visit.store.attachment(visit.dataset, ROLE, file))
    return Reply({"source": None, "community": None})
