"""Drawing a panel for the browser, or what stands in for it."""

import json
import secrets
from typing import Any

from dash import dcc
from plotly.io.json import to_json_plotly
from pydantic import ValidationError

from pages.kit.addresses import link
from pages.kit.cache import cache_key, recall, remember
from pages.kit.jobs import FREE_SLOT, awaited_card, not_installed_card
from pages.kit.page import Children, Panel, Picture
from pages.kit.parts import cause_notice, sets
from pages.kit.tables import table_card
from pages.kit.visit import Awaited, NotInstalled, Visit
from pages.server.errors import message_for
from pages.server.visitor import visit_for
from pages.viewer.payload import scene_payload
from precompute.jobs.queue import NoSlotError
from walkscope.errors import InputError, NotFoundError, WalkscopeError

MOST_RESETS = 3
_THIS_START = secrets.token_hex()
"""A restart may bring other code or settings."""


def answer(panel: Panel, state: Any) -> tuple[Children, dict[str, Any]]:
    """A cached panel is kept for as long as nothing that the visitor can see has changed.

    One that does without a result, as an estimate does without the exact values, counts only while no job is under way.
    """
    visit = visit_for(state)
    if not panel.is_cached:
        return draw_panel(panel, visit)
    key = cache_key([], [_THIS_START, panel.name, state, visit.store.fingerprint()])
    if (kept := recall(key)) is not None and not (kept[1]["incomplete"] and visit.jobs):
        return kept
    content, reply = draw_panel(panel, visit)
    if not (reply["standIn"] or reply["jobs"] or visit.shows_jobs):
        text = to_json_plotly([content, reply])
        if '"data-placing"' not in text:  # the browser must see inner panels as newly placed
            content, reply = json.loads(text)
            remember(key, (content, reply))
    return content, reply


def draw_panel(panel: Panel, visit: Visit) -> tuple[Children, dict[str, Any]]:
    """The panel's content, and what the browser needs to keep it up to date. It never raises."""
    content, scene, is_shown, is_lost = None, None, False, False
    try:
        drawn = panel.draw(visit)
        if panel.kind == "scene":
            picture = Picture.of(drawn)
            scene = scene_payload(visit, picture.scene, picture.dataset or visit.dataset, picture.select)
            scene |= {"panel": panel.name, **picture.extra}
        else:
            content = table_card(visit, panel, drawn) if panel.kind == "table" else drawn
        is_shown = True
    except Exception as error:
        is_lost = isinstance(error, NotFoundError) and _has_lost_dataset(visit)
        content = _lost_dataset(error) if is_lost else _stand_in(visit, error)
    reply = {"read": visit.read, "shown": visit.shown, "jobs": visit.watched, "results": visit.results, "scene": scene}
    return content, reply | {"incomplete": visit.is_incomplete, "standIn": not is_shown, "lostDataset": is_lost}


def _stand_in(visit: Visit, error: Exception) -> Children:
    try:
        if isinstance(error, Awaited):
            return awaited_card(visit, error)
        if isinstance(error, NotInstalled):
            return not_installed_card(visit, error)
    except Exception as another:
        error = another
    if isinstance(error, NoSlotError) and FREE_SLOT in visit.watched:
        return cause_notice(f"{error.cause} This goes on by itself when a job ends.", kind="info")
    suspects = list(visit.chosen.items())[-MOST_RESETS:] if isinstance(error, InputError | ValidationError) else []
    return cause_notice(message_for(error), *(sets(f"Reset “{label}”", **{key: None}) for key, label in suspects))


def _has_lost_dataset(visit: Visit) -> bool:
    """Whether the picker's dataset has been removed, or is no longer shared."""
    try:
        if chosen := visit.read.get("dataset"):
            visit.open(chosen)
    except WalkscopeError as error:
        return isinstance(error, NotFoundError)
    return False


def _lost_dataset(error: Exception) -> Children:
    return cause_notice(str(error), dcc.Link("Choose another", href=link("/datasets"), className="text-button"))
