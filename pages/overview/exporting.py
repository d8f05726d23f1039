"""The export: what it will hold, which is what the pages last showed unless the user chooses otherwise."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import numpy as np
from dash import html

from pages.kit.addresses import link
from pages.kit.controls import Choice, Toggle
from pages.kit.jobs import job_control
from pages.kit.page import Attachment, Children
from pages.kit.parts import card, more, note, row, sets
from pages.kit.visit import Visit
from pages.overview.page import page
from precompute.actions.exporting import PrepareExport
from precompute.jobs import queue
from walkscope.analysis import Result
from walkscope.errors import LimitError
from walkscope.store.access import EXPORT
from walkscope.wording import counted
from walkscope.writers.exports import Format, adds_to, export_bytes, export_name
from walkscope.writers.gathering import as_shown, gather, short_key, title_of

FORMATS = {"report": "Report (HTML)", "csv": "All tables (CSV in a zip)", "graphml": "GraphML", "gexf": "GEXF"}
FORMAT = Choice("format", "Format", FORMATS)
PART = Toggle("part", "Only the selected nodes")
QUICK_EXPORT_SIZE = 20_000
"""In nodes, and in edges."""


@dataclass(frozen=True)
class Export:
    visit: Visit

    def keys(self, state_key: str) -> list[str]:
        """The results in "seen", which assets/0-memory.js sets, or in the user's changes: "with" and "without"."""
        return [key for key in (self.visit.get(state_key) or "").split(",") if key]

    @property
    def format(self) -> Format:
        return cast(Format, FORMAT(self.visit))

    @cached_property
    def stored(self) -> list[Result[Any]]:
        return gather(self.visit.engine, self.visit.dataset, known=[*self.keys("seen"), *self.keys("with")])

    @cached_property
    def offered(self) -> list[Result[Any]]:
        return [result for result in self.stored if adds_to(result, self.format, is_part=self.is_part)]

    @cached_property
    def held(self) -> tuple[str, ...]:
        usual = {short_key(result) for result in as_shown(self.stored, self.keys("seen"))}
        chosen = usual.union(self.keys("with")).difference(self.keys("without"))
        return tuple(key for key in map(short_key, self.offered) if key in chosen)

    @property
    def can_be_part(self) -> bool:
        return self.format != "report" and bool(self.visit.selection)

    @property
    def is_part(self) -> bool:
        return self.can_be_part and PART(self.visit)

    @property
    def is_quick(self) -> bool:
        manifest = self.visit.dataset.manifest
        if not self.is_part:
            return max(manifest.nodes, manifest.edges) <= QUICK_EXPORT_SIZE
        nodes = self.visit.selection.nodes
        return max(len(nodes), np.isin(self.visit.network.edges, nodes).all(axis=1).sum()) <= QUICK_EXPORT_SIZE


@page.panel
def export(visit: Visit) -> Children:
    visit.watch_jobs_on(visit.dataset.id)
    planned = Export(visit)
    held = [result for result in planned.offered if short_key(result) in planned.held]
    others = [result for result in planned.offered if short_key(result) not in planned.held]
    network = f"The {counted(len(visit.selection), 'selected node')}" if planned.is_part else "The network"
    changed = planned.keys("with") or planned.keys("without")
    which = "the results that you chose" if changed else "each result as its page last showed it"
    return card(
        "Export",
        FORMAT.control(visit),
        PART.control(visit) if planned.can_be_part else None,
        *_saving(planned),
        note(f"{network}, with {which}:"),
        _ticks(planned, held) if held else note("No result."),
        more(f"Add others ({len(others):,})", _ticks(planned, others)) if others else None,
        sets("Back to what the pages show", "text-button", **{"with": None, "without": None}) if changed else None,
    )


def _ticks(planned: Export, results: list[Result[Any]]) -> Children:
    return html.Div([_tick(planned, result) for result in results], className="ticks")


def _tick(planned: Export, result: Result[Any]) -> Children:
    is_held = (key := short_key(result)) in planned.held
    changes = {
        state_key: ",".join([each for each in planned.keys(state_key) if each != key] + ([key] if gains else []))
        or None
        for state_key, gains in (("with", not is_held), ("without", is_held))
    }
    attributes: dict[str, Any] = {"data-sets": json.dumps(changes), "aria-checked": json.dumps(is_held)}
    return html.Button(title_of(result), role="checkbox", type="button", **attributes)


def _saving(planned: Export) -> list[Children]:
    if planned.is_quick:
        return [row(save.button("Save"))]
    visit, store = planned.visit, planned.visit.store
    nodes = visit.selection.text if planned.is_part else ""
    action = PrepareExport(dataset=visit.dataset.id, format=planned.format, results=planned.held, nodes=nodes)
    job, ready = queue.find(store, action), None
    if job and job.outcome in [each.id for each in store.attachments(visit.dataset, EXPORT)]:
        ready = html.A(f"Save {store.open(job.outcome).name}", href=link(f"/data/file/{job.outcome}"), download="")
    return [ready, job_control(visit, action, "Prepare it again" if ready else "Prepare", primary=False)]


@page.command
def save(visit: Visit) -> Attachment:
    if not (planned := Export(visit)).is_quick:
        raise LimitError("This network's export must be prepared first.")
    nodes = visit.selection.nodes if planned.is_part else None
    content = export_bytes(visit.store, visit.dataset, planned.format, only=planned.held, nodes=nodes)
    return Attachment(export_name(visit.dataset, planned.format, is_part=planned.is_part), content)
