"""The start: a live walk, the user's kinds of data, and a study for each method. All of it works offline."""

from typing import Any

from dash import dcc, html

from pages.common.data_kinds import DATA_KINDS, DataKind
from pages.common.studies import STUDIES, Study, entry_address
from pages.common.thumbnails import picture_of
from pages.home import live_walk
from pages.kit.addresses import link
from pages.kit.jobs import job_progress
from pages.kit.page import Children, Page
from pages.kit.parts import badge, note, row
from pages.kit.visit import Visit, entry_of
from precompute.entry import find_entry

page = Page("/", "Walkscope", "See how a random walk sees your network.", order=0, uses_dataset=False)


@page.body
def body(visit: Visit) -> Children:
    film: dict[str, Any] = {"data-live-walk": live_walk.address("film")}
    caption: list[Children] = [badge("simulated"), "A cell crawls at random through small vessels. Drag to turn them."]
    walk = html.Figure([html.Div(className="live-walk", **film), html.Figcaption(caption)])
    kinds = [html.H2("What do you have?"), *(_kind(name, kind) for name, kind in DATA_KINDS.items())]
    opening = html.Div([walk, html.Section(kinds, className="kinds")], className="welcome")
    return [opening, html.Section([html.H2("Studies after published papers"), studies()], className="shelf")]


def _kind(name: str, kind: DataKind) -> Children:
    example = entry_address(kind.example, kind.example_page, **kind.example_state)
    ways = [
        dcc.Link("Open your file", href=link("/upload", bring=name), className="button"),
        dcc.Link("See an example", href=example, className="text-button"),
    ]
    return html.Article([html.H3(kind.title), note(kind.gives), row(*ways)])


@page.panel
def studies(visit: Visit) -> Children:
    visit.watch(*visit.jobs)
    return html.Div([_tile(visit, study) for study in STUDIES.values()], className="tiles")


def _tile(visit: Visit, study: Study) -> Children:
    head = [picture_of(visit, visit.store.named(study.entry)), html.H3(study.question)]
    building = [job_progress(visit, job) for job in visit.jobs if entry_of(job) == study.entry]
    label = badge("simulated" if find_entry(study.entry).simulated else "real data")
    content = [
        dcc.Link(head, href=study.address(0), className="tile-link"),
        note(study.summary),
        html.P(study.paper, className="hint"),
    ]
    if study.real_entry:
        content.append(
            dcc.Link("Open the real data", href=link("/walk", dataset=study.real_entry), className="text-button")
        )
    return html.Article([*content, html.Footer(row(*building, label))], className="tile")
