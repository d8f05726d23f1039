"""The bar above every page: what is selected, and what can be done with it."""

import json
from typing import Any

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from pages.kit.addresses import link
from pages.kit.page import PAGES, SHELL, Attachment, Children, Panel, Reply, text_button
from pages.kit.parts import card, expiry, field, form, note, row, sets
from pages.kit.selection import selecting
from pages.kit.selection_menu import MENU, selection_menu
from pages.kit.tables import file_name
from pages.kit.visit import Visit
from precompute.action import Precompute
from precompute.adding import add_part
from precompute.jobs import queue
from walkscope.arrays import Array
from walkscope.errors import InputError, LimitError, WalkscopeError
from walkscope.selection import with_neighbours
from walkscope.store.selections import keep_selection
from walkscope.wording import counted
from walkscope.writers.exports import node_table
from walkscope.writers.tables import to_csv

MOST_NAMED = 3
OF_ANOTHER_START = dict.fromkeys(["weights", "restart", "from", "t"])
"""The Walk page's settings that a new start clears."""
HINT = "Click a node or a row, or draw a lasso. Shift adds more. The selection goes with you from page to page."


@SHELL.panel
def selection_bar(visit: Visit) -> Children:
    if not PAGES.get(page := visit.get("page") or "", SHELL).shows_dataset(visit):
        return None
    try:
        dataset = visit.dataset
    except WalkscopeError:  # the page says what is wrong
        visit.watch(*visit.jobs)
        return None
    if not dataset.is_read:
        visit.watch(*visit.jobs)
        return None
    try:
        middle = _actions(visit) if visit.selection else [html.Span(HINT, className="hint")]
    except WalkscopeError as error:
        middle = [html.Span(str(error), className="hint"), sets("Clear", selection=None, node=None)]
    undo = text_button("Undo", {"title": "Go back to the selection before", "data-undo-selection": ""})
    forgets = "Forget the settings that this page remembers"
    reset = text_button("Reset this page", {"title": forgets, "data-reset-page": ""})
    shows = {"page": page, "asked": visit.get("dataset"), "id": dataset.id, "graph": dataset.manifest.graph}
    attributes: dict[str, Any] = {"data-shows": json.dumps(shows), "aria-label": "Selection"}
    parts = [_menu(visit, "Select…", "select", selection_menu), *middle, undo, reset]
    return html.Div(parts, className="selection-bar", role="group", **attributes)


def _actions(visit: Visit) -> list[Children]:
    text, is_alone = visit.selection.text, bool(visit.get("alone"))
    return [
        html.Strong(_summary(visit), className="selection-summary", role="status"),
        sets("Walk from it", "text-button", page="walk", start=text, **OF_ANOTHER_START),
        sets("Make it outlets", page="walk", outlets=text),
        sets("Show it in the whole" if is_alone else "Show it alone", alone=None if is_alone else "true"),
        grow_selection.text_button("Add neighbours"),
        _menu(visit, "Keep or export…", "keep", keeping),
        sets("Clear", selection=None, node=None),
    ]


def _name(visit: Visit) -> str:
    """Empty for many nodes that have no name together."""
    selection = visit.selection
    if selection.name or len(selection) > MOST_NAMED:
        return selection.name
    return ", ".join(visit.named_network.display_names[selection.nodes])


def _summary(visit: Visit) -> str:
    count = counted(len(visit.selection), "node")
    return f"{name} · {count}" if (name := _name(visit)) else count


def _menu(visit: Visit, label: str, key: str, panel: Panel) -> Component:
    is_open = visit.get(MENU) == key
    changes = {MENU: None if is_open else key}
    opener = text_button(label, {"data-sets": json.dumps(changes), "aria-expanded": json.dumps(is_open)})
    return html.Div([opener, panel() if is_open else None], className="selection-menu")


def _selected(visit: Visit) -> Array:
    if not visit.selection:
        raise InputError("No node is selected.")
    return visit.selection.nodes


@SHELL.command
def grow_selection(visit: Visit) -> Reply:
    grown = with_neighbours(visit.network, _selected(visit))
    if len(grown) == len(visit.selection):
        return Reply(message="These nodes have no further neighbours.")
    name = _name(visit).removesuffix(" and neighbours")
    return Reply(selecting(grown, name and f"{name} and neighbours"))


@SHELL.panel
def keeping(visit: Visit) -> Children:
    name = field("name", dmc.TextInput(label="Name", value=_name(visit), placeholder="such as My hits", size="xs"))
    exporting = {"page": "overview", "part": "true", "format": "graphml", MENU: None}
    return card(
        None,
        form(name, row(keep.button("Keep it", primary=True), make_dataset.button("Make it a dataset"))),
        note("A kept selection is listed under Select. A dataset has these nodes and the edges among them."),
        row(
            save_selection.button("Save its nodes (CSV)"),
            sets("Save it as a network", "text-button", **exporting),
        ),
    )


@SHELL.command
def keep(visit: Visit, name: str) -> Reply:
    kept = keep_selection(visit.store, visit.dataset, name, _selected(visit))
    return Reply({"selection-name": kept.name, MENU: None}, f"Kept “{kept.name}”. {expiry(kept)}".strip())


@SHELL.command
def make_dataset(visit: Visit, name: str) -> Reply:
    part = add_part(visit.store, visit.dataset, _selected(visit), name.strip() or f"Part of {visit.dataset.name}")
    message = f"Made the dataset “{part.name}”."
    try:
        queue.submit(visit.store, Precompute(dataset=part.id))
    except LimitError as error:
        message += f" Its pages offer to compute their results. {error}"
    return Reply({MENU: None}, message, goto=link("/overview", dataset=part.id))


@SHELL.command
def save_selection(visit: Visit) -> Attachment:
    table = node_table(visit.store, visit.dataset).iloc[_selected(visit)]
    return Attachment(file_name(visit.dataset.name, _name(visit) or "selection"), to_csv(table))
