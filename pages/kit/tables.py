"""A data frame as a grid. A long one stays on the server, which sorts and filters it."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any

import dash_ag_grid as dag
import numpy as np
import pandas as pd
from dash import html
from dash.development.base_component import Component

from pages.kit.page import PANELS, SHELL, Attachment, Command, Panel, Reply, text_button
from pages.kit.parts import card, note
from pages.kit.selection import How, combined
from pages.kit.visit import Visit
from walkscope.arrays import Array, is_numeric
from walkscope.errors import InputError, NotFoundError
from walkscope.store.result import digest
from walkscope.wording import counted
from walkscope.writers.tables import to_csv

ROWS_SENT_WHOLE = 1_000
ROWS_PER_REQUEST = 100
ROW_HEIGHT, HEADER_HEIGHT = 30, 34
LETTER, CELL_PADDING = 8.4, 28
"""In pixels: enough for a bold digit of the widest system font."""
WIDEST_TEXT = 32
LONGEST_NAME_PART = 45

NUMBER_TESTS: dict[str, Callable[[pd.Series, Any], pd.Series]] = {
    "equals": operator.eq,
    "greaterThanOrEqual": operator.ge,
    "lessThanOrEqual": operator.le,
}
TEXT_TESTS: dict[str, Callable[[pd.Series, Any], pd.Series]] = {
    "contains": lambda column, text: column.str.contains(text, regex=False),
    "equals": operator.eq,
    "startsWith": lambda column, text: column.str.startswith(text),
}


def table_card(visit: Visit, panel: Panel, frame: pd.DataFrame) -> Component:
    """`frame.attrs` may hold a "title", a "note" on how to read it, and what to say when it is "empty".

    Its "method", and its "dataset" if that is not the picker's, go in the name of its file. Its "row name", such as
    "Community {0}", is filled with a row's cells to name the selection of that row.
    """
    title = frame.attrs.get("title", panel.title)
    if frame.empty:
        return card(title, note(frame.attrs.get("empty", "There is nothing to list.")))
    context = {"panel": panel.name, "select": panel.select, "hasNodes": bool(panel.nodes), "state": visit.state_read()}
    options: dict[str, Any] = {
        "rowHeight": ROW_HEIGHT,
        "headerHeight": HEADER_HEIGHT,
        "animateRows": False,
        "tooltipShowDelay": 400,
        # Tab leaves the table, which may have 200,000 rows. The arrow keys move within it.
        "tabToNextHeader": {"function": "false"},
        "tabToNextCell": {"function": "false"},
        "enableCellTextSelection": True,
        "context": context,
    }
    if is_long := len(frame) > ROWS_SENT_WHOLE:
        options["cacheBlockSize"] = ROWS_PER_REQUEST
    rows = {"rowModelType": "infinite"} if is_long else {"rowData": _records(frame)}
    grid = dag.AgGrid(
        # A new id makes a new grid, which forgets the rows of the last.
        id={"table": panel.name, "shows": digest([visit.read, len(frame)])},
        columnDefs=[_column(place, str(name), column) for place, (name, column) in enumerate(frame.items())],
        dashGridOptions=options,
        rowClassRules={"is-selected": "marksRow(params)"},
        eventListeners={
            "cellClicked": ["selectRow(params)"],
            "cellKeyDown": ["selectRow(params)"],
        },
        className="table selectable" if panel.select or panel.nodes else "table",
        style={"height": min(panel.height, HEADER_HEIGHT + ROW_HEIGHT * len(frame) + 20)},
        **rows,
    )
    tools = [
        html.Span(counted(len(frame), "row"), className="hint row-count"),
        _tool("Select", "Select the nodes of the rows shown", select_rows, panel) if panel.nodes else None,
        _tool("CSV", f"Save the rows shown of “{title}”", download_table, panel),
    ]
    return card(title, grid, note(frame.attrs["note"]) if "note" in frame.attrs else None, tools=tools)


def _tool(label: str, title: str, command: Command, panel: Panel) -> Component:
    """assets/tables.js adds the grid's filter and order to its arguments."""
    return text_button(label, {"title": title, **command.attributes(panel=panel.name)})


def shown_order(frame: pd.DataFrame, shown: Mapping[str, Any]) -> Array:
    """The places of the rows that a grid shows with this "filterModel" and "sortModel". Blanks come last."""
    order = np.arange(len(frame))
    for field, rule in (shown.get("filterModel") or {}).items():
        order = order[_passes(_column_of(frame, field).iloc[order], rule)]
    for rule in reversed(shown.get("sortModel") or []):
        column = _comparable(_column_of(frame, rule["colId"]).iloc[order]).reset_index(drop=True)
        order = order[column.sort_values(ascending=rule["sort"] == "asc", kind="stable").index]
    return order


def requested_rows(frame: pd.DataFrame, request: Mapping[str, Any]) -> dict[str, Any]:
    """One block of a long table, as AG Grid's infinite row model asks for it."""
    order, start = shown_order(frame, request), int(request["startRow"])
    return {"rowData": _records(frame.iloc[order[start : start + ROWS_PER_REQUEST]]), "rowCount": len(order)}


def table_panel(name: str) -> Panel:
    if name not in PANELS or PANELS[name].kind != "table":
        raise NotFoundError("There is no such table.")
    return PANELS[name]


@SHELL.command
def download_table(visit: Visit, panel: str, shown: dict[str, Any] | None = None) -> Attachment:
    table = table_panel(panel)
    frame = table.draw(visit)
    dataset = frame.attrs.get("dataset") or (visit.dataset.name if table.page.uses_dataset else None)
    parts = [dataset, frame.attrs.get("title", table.title), frame.attrs.get("method")]
    order = shown_order(frame, shown or {})
    return Attachment(file_name(*parts, "filtered" if len(order) < len(frame) else None), to_csv(frame.iloc[order]))


def file_name(*parts: str | None, suffix: str = ".csv") -> str:
    """Words joined by hyphens."""
    words = [re.sub(r"[^\w.]+", "-", part).strip("-.")[:LONGEST_NAME_PART] for part in parts if part]
    return "-".join(words) + suffix


@SHELL.command
def select_rows(
    visit: Visit,
    panel: str,
    shown: dict[str, Any] | None = None,
    places: tuple[int, int] | None = None,
    key: str | None = None,
    how: How = "replace",
) -> Reply:
    """The nodes of the rows shown, or of those from one place to another among them, or of the row with this key."""
    if (table := table_panel(panel)).nodes is None:
        raise InputError("The rows of this table stand for no nodes.")
    frame = table.draw(visit)
    rows = frame[frame.index.astype(str) == key] if key else frame.iloc[shown_order(frame, shown or {})]
    rows = rows.iloc[places[0] : places[1] + 1] if places else rows
    if key and rows.empty:  # it was chosen in a chart, and the table does not list it
        return Reply()
    name = "" if places else frame.attrs.get("title", table.title) + (", filtered" if len(rows) < len(frame) else "")
    if len(rows) == 1:
        name = "" if table.select == "node" else frame.attrs.get("row name", "").format(*rows.astype(object).iloc[0])
    return combined(visit, table.nodes(visit, rows), name, how)


def _column(place: int, name: str, column: pd.Series) -> dict[str, Any]:
    numeric = is_numeric(column)
    definition: dict[str, Any] = {
        "field": f"c{place}",
        "headerName": name,
        "headerTooltip": name,
        "cellDataType": False,
        "comparator": {"function": "blanksLast"},
    }
    definition["filter"] = "agNumberColumnFilter" if numeric else "agTextColumnFilter"
    definition["filterParams"] = {"filterOptions": list(NUMBER_TESTS if numeric else TEXT_TESTS), "maxNumConditions": 1}
    letters = _letters_of_numbers(column) if numeric else _letters_of_texts(column)
    definition["minWidth"] = int(max(min(len(name), 22) * 6.6 + 56, min(letters, WIDEST_TEXT) * LETTER + CELL_PADDING))
    definition["flex"] = definition["minWidth"]
    if numeric:
        functions = {"valueGetter": f"numeric(params, 'c{place}')", "valueFormatter": "readable(params.value)"}
        definition |= {"type": "rightAligned", "cellClassRules": {"is-cut": "isCut(params)"}}
        return definition | {key: {"function": code} for key, code in functions.items()}
    return definition | {"tooltipField": f"c{place}"} if letters > 24 else definition


def _letters_of_numbers(column: pd.Series) -> int:
    """The most that `readable` in assets/tables.js can need, since a cut number reads as another."""
    values = column.to_numpy(dtype=float, na_value=np.nan)
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    plain = sizes[(sizes >= 1e-4) & (sizes < 1e15)]
    longest = ["1.23×10⁻¹²³" if len(plain) < len(sizes) else "0"]
    if len(plain):
        has_fraction = bool((plain % 1).any())
        longest.append(f"{plain.max():,.{int(has_fraction)}f}")
        longest.append("0" * (5 + max(0, -math.floor(math.log10(plain.min())))) * has_fraction)
    return max(map(len, longest)) + bool((values < 0).any())


def _letters_of_texts(column: pd.Series) -> int:
    sample = pd.concat([column.head(ROWS_SENT_WHOLE), column.tail(ROWS_PER_REQUEST)])
    return int(_comparable(sample).fillna("").str.len().max())


def _column_of(frame: pd.DataFrame, field: str) -> pd.Series:
    return frame.iloc[:, int(field.removeprefix("c"))]


def _comparable(column: pd.Series) -> pd.Series:
    """Numbers as they are, and anything else as the text of its cell, or missing where that is blank."""
    if is_numeric(column):
        return column
    texts = column.astype(object).map(lambda value: value if isinstance(value, str) else str(_cell(value)))
    return texts.astype(object).where(column.notna() & (texts != ""))


def _passes(column: pd.Series, rule: Mapping[str, Any]) -> Array:
    if is_numeric(column):
        return NUMBER_TESTS[rule["type"]](column, float(rule["filter"])).fillna(False).to_numpy(dtype=bool)
    texts = _comparable(column).fillna("").astype(str).str.lower()
    return TEXT_TESTS[rule["type"]](texts, str(rule["filter"]).lower()).to_numpy(dtype=bool)


def _records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    columns = [_comparable(column).astype(object).tolist() for _, column in frame.items()]
    return [
        {"key": str(key), **{f"c{place}": None if pd.isna(value) else _cell(value) for place, value in enumerate(row)}}
        for key, *row in zip(frame.index, *columns, strict=True)
    ]


def _cell(value: Any) -> Any:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    return {np.inf: "∞", -np.inf: "−∞"}.get(value, value) if isinstance(value, float) else value
