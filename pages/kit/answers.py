"""Drawing a panel for the browser, or what stands in for it."""

import json
import secrets
import time
from typing import Any

from plotly.io.json import to_json_plotly

from pages.kit.cache import cache_key, recall, remember
from pages.kit.jobs import awaited_card, not_installed_card
from pages.kit.page import Children, Panel, Picture
from pages.kit.parts import notice
from pages.kit.tables import table_card
from pages.kit.visit import Awaited, NotInstalled, Visit
from pages.server.errors import message_for
from pages.server.visitor import visit_for
from pages.viewer.payload import scene_payload
from walkscope.figures.scene import Scene

SLOW_SECONDS = 0.012
_THIS_START = secrets.token_hex()
"""A restart may bring other code or settings."""
_slow_panels: set[str] = set()


def answer(panel: Panel, state: Any) -> tuple[Children, dict[str, Any]]:
    """A slow panel that awaits nothing is kept, for as long as nothing that the visitor can see has changed."""
    visit = visit_for(state)
    if panel.name not in _slow_panels:
        return _timed_draw(panel, visit)[0]
    key = cache_key([], [_THIS_START, panel.name, state, visit.store.fingerprint()])
    if (kept := recall(key)) is not None:
        return kept
    (content, reply), is_slow = _timed_draw(panel, visit)
    if is_slow and not reply["incomplete"] and not reply["standIn"]:
        text = to_json_plotly([content, reply])
        if '"data-placing"' not in text:  # the browser must see inner panels as newly placed
            content, reply = json.loads(text)
            remember(key, (content, reply))
    return content, reply


def _timed_draw(panel: Panel, visit: Visit) -> tuple[tuple[Children, dict[str, Any]], bool]:
    start = time.thread_time()
    drawn = draw_panel(panel, visit)
    if is_slow := time.thread_time() - start > SLOW_SECONDS:
        _slow_panels.add(panel.name)
    return drawn, is_slow


def draw_panel(panel: Panel, visit: Visit) -> tuple[Children, dict[str, Any]]:
    """The panel's content, and what the browser needs to keep it up to date. It never raises."""
    content, scene, is_shown = None, None, False
    try:
        drawn = panel.draw(visit)
        if panel.kind == "scene":
            picture: Picture = Picture(drawn) if isinstance(drawn, Scene) else drawn
            scene = scene_payload(visit, picture.scene, picture.dataset or visit.dataset)
            scene |= {"selectKey": picture.select, **picture.extra}
        else:
            content = table_card(visit, panel, drawn) if panel.kind == "table" else drawn
        is_shown = True
    except Exception as error:
        content = _stand_in(visit, error)
    reply = {"read": visit.read, "shown": visit.shown, "jobs": visit.watched, "scene": scene}
    return content, reply | {"incomplete": visit.is_incomplete, "standIn": not is_shown}


def _stand_in(visit: Visit, error: Exception) -> Children:
    try:
        if isinstance(error, Awaited):
            return awaited_card(visit, error)
        if isinstance(error, NotInstalled):
            return not_installed_card(visit, error)
    except Exception as another:
        error = another
    return notice(message_for(error), kind="error")
