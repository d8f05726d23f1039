"""The few Dash callbacks that serve every page."""

import logging
from typing import Any

from dash import MATCH, ClientsideFunction, Dash, Input, Output, State, no_update
from dash.exceptions import PreventUpdate

from pages.kit.answers import answer
from pages.kit.page import PANELS, Children
from pages.kit.tables import requested_rows, table_panel
from pages.server.errors import message_for
from pages.server.visitor import visit_for

log = logging.getLogger("walkscope.pages")


def register_callbacks(app: Dash) -> None:
    def part(name: str) -> dict[str, Any]:
        return {"part": name, "panel": MATCH}

    @app.callback(
        Output(part("content"), "children"),
        Output(part("reply"), "data"),
        Input(part("request"), "data"),
        State(part("request"), "id"),
        prevent_initial_call=True,
    )
    def answer_panel(request: dict[str, Any] | None, identity: dict[str, str]) -> tuple[Children, dict[str, Any]]:
        if request is None or identity["panel"] not in PANELS:  # None: it was placed anew, and will ask again
            raise PreventUpdate
        return answer(PANELS[identity["panel"]], request["state"])

    grid = {"table": MATCH, "shows": MATCH}

    @app.callback(
        Output(grid, "getRowsResponse"),
        Input(grid, "getRowsRequest"),
        State(grid, "id"),
        State(grid, "dashGridOptions"),
    )
    def answer_rows(request: dict[str, Any] | None, identity: dict[str, str], options: Any) -> Any:
        if not request:
            return no_update
        try:
            visit = visit_for(options["context"]["state"])
            return requested_rows(table_panel(identity["table"]).draw(visit), request)
        except Exception as error:
            log.info("No rows for %s: %s", identity["table"], message_for(error))
            return {"rowData": [], "rowCount": 0}

    # Dash needs an output for each match, so each function has a spare property of its own component.
    for function, identity, prop, spare in [
        ("panelArrived", part("reply"), "data", "clear_data"),
        ("controlChanged", {"control": MATCH}, "value", "mod"),
        ("controlChanged", {"toggle": MATCH}, "checked", "mod"),
        ("chartClicked", {"chart": MATCH, "select": MATCH, "also": MATCH}, "clickData", "animate"),
    ]:
        app.clientside_callback(
            ClientsideFunction("walkscope", function),
            Output(identity, spare),
            Input(identity, prop),
            State(identity, "id"),
            State(identity, spare),
            prevent_initial_call=True,
        )
