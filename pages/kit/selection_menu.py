"""Selecting by names, by an attribute or a result, and from the selections that were kept."""

from typing import cast

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
from dash import html

from pages.kit.controls import Choice, Number
from pages.kit.page import SHELL, Children, Reply
from pages.kit.parts import card, field, form, note, number, row, stack
from pages.kit.selection import How, combined, selecting
from pages.kit.visit import Visit
from walkscope.annotations.names import finder_of
from walkscope.arrays import Array, is_numeric
from walkscope.errors import InputError
from walkscope.figures.style import categories
from walkscope.selection import in_range, node_attributes, range_in_words
from walkscope.store.access import SELECTION
from walkscope.store.dataset import Dataset
from walkscope.store.selections import kept_nodes
from walkscope.wording import counted, listed
from walkscope.writers.gathering import gather, node_columns, without_trials

# The browser keeps the keys that begin with "select-" out of the address.
MENU = "select-menu"
BY = Choice(
    "select-by", "Select by", {"names": "Names", "value": "Attribute or result", "kept": "Kept"}, look="segments"
)
WAYS = {"replace": "Replace it", "add": "Add to it", "narrow": "Narrow it", "remove": "Take out"}
HOW = Choice("select-how", "The present selection", WAYS, look="segments")
LOW = Number[float | None]("select-low", "From", None, placeholder="lowest")
HIGH = Number[float | None]("select-high", "To", None, placeholder="highest")
MOST_MISSING_LISTED = 20


@SHELL.panel
def selection_menu(visit: Visit) -> Children:
    content = {"names": _by_names, "value": _by_value, "kept": _kept}[BY(visit)](visit)
    return card(None, BY.control(visit), HOW.control(visit) if visit.selection else None, content)


def _joined(visit: Visit, nodes: Array, name: str, message: str = "") -> Reply:
    reply = combined(visit, nodes, name, cast(How, HOW(visit)), message)
    return Reply({**reply.state, "node": None, HOW.key: None}, reply.message)


def _by_names(visit: Visit) -> Children:
    examples = ", ".join(visit.named_network.display_names[:3])
    names = dmc.Textarea(label="Ids or display names, in any letter case", placeholder=examples, minRows=4, size="xs")
    others = invert_selection.button("Select all the others") if visit.selection else None
    return form(field("names", names), row(select_names.button("Select them", primary=True), others))


@SHELL.command
def select_names(visit: Visit, names: str) -> Reply:
    network = visit.named_network
    lookup = finder_of(network).look_up(names)
    if not lookup.found:
        raise InputError(f"No node has such a name. The nodes have names such as {listed(network.display_names[:3])}.")
    missing = lookup.missing and f"Not found in this network: {listed(lookup.missing, MOST_MISSING_LISTED)}."
    return _joined(visit, lookup.nodes, "", missing or "")


@SHELL.command
def invert_selection(visit: Visit) -> Reply:
    others = np.setdiff1d(np.arange(visit.dataset.manifest.nodes), visit.selection.nodes)
    return Reply(selecting(others) | {"node": None, MENU: None})


def _columns(visit: Visit) -> dict[str, Array]:
    results = node_columns(without_trials(gather(visit.engine, visit.dataset)))
    computed = {name.replace("_", " "): np.asarray(values) for name, values in results.items()}
    own = node_attributes(visit.named_network)
    return own | {f"{name} (computed)" if name in own else name: values for name, values in computed.items()}


def _column_choice(columns: dict[str, Array]) -> Choice:
    return Choice("select-column", "Attribute or result", {name: name for name in columns})


def _category_choice(column: Array) -> Choice:
    return Choice("select-category", "Value", {text: text for text in categories(_texts(column))})


def _texts(column: Array) -> Array:
    return pd.Series(column, dtype=object).fillna("").astype(str).to_numpy(dtype=object)


def _by_value(visit: Visit) -> Children:
    choice = _column_choice(columns := _columns(visit))
    column = columns[choice(visit)]
    controls = [LOW, HIGH] if is_numeric(column) else [_category_choice(column)]
    return stack(
        choice.control(visit),
        row(*(control.control(visit) for control in controls), fill=True),
        matching_nodes(),
        row(select_matching.button("Select them", primary=True)),
    )


def _matching(visit: Visit) -> tuple[Array, Array, str]:
    """The chosen column, the nodes that meet the rule, and the rule in words."""
    name = _column_choice(columns := _columns(visit))(visit)
    if is_numeric(column := columns[name]):
        low, high = LOW(visit), HIGH(visit)
        return column, in_range(column, low, high), range_in_words(name, low, high)
    category = _category_choice(column)(visit)
    return column, np.flatnonzero(_texts(column) == category), f"{name} is {category}"


@SHELL.panel
def matching_nodes(visit: Visit) -> Children:
    column, nodes, _ = _matching(visit)
    known = column[np.isfinite(column)] if is_numeric(column) else column[:0]
    extent = f" The values run from {number(known.min())} to {number(known.max())}." if len(known) else ""
    return note(f"That is {counted(len(nodes), 'node')}.{extent}")


@SHELL.command
def select_matching(visit: Visit) -> Reply:
    return _joined(visit, *_matching(visit)[1:])


def _kept(visit: Visit) -> Children:
    visit.watch()  # so that it is drawn again when one is deleted
    lines = [_kept_line(visit, each) for each in visit.store.attachments(visit.dataset, SELECTION)]
    return stack(*lines) if lines else note("None yet. Select some nodes, and choose “Keep or export”.")


def _kept_line(visit: Visit, kept: Dataset) -> Children:
    deleting = delete_kept.text_button("Delete", confirm=f"Delete the selection “{kept.name}”?", kept=kept.id)
    return row(
        select_kept.text_button(kept.name, kept=kept.id),
        html.Span(counted(kept.manifest.nodes, "node"), className="hint"),
        deleting if visit.store.can_change(kept) else None,
    )


@SHELL.command
def select_kept(visit: Visit, kept: str) -> Reply:
    found = visit.store.attachment(visit.dataset, SELECTION, kept)
    lost = found.manifest.nodes - len(nodes := kept_nodes(found, visit.network))
    message = f"The network has changed, and no longer has {lost:,} of these nodes." if lost else ""
    return _joined(visit, nodes, found.name, message)


@SHELL.command
def delete_kept(visit: Visit, kept: str) -> None:
    visit.store.remove(visit.store.attachment(visit.dataset, SELECTION, kept))
