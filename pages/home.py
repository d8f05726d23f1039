"""The start: studies, one for each method, that work offline."""

from dash import dcc, html

from pages.common.studies import STUDIES, Study
from pages.common.thumbnails import picture_of
from pages.kit.addresses import link
from pages.kit.jobs import job_progress
from pages.kit.page import Children, Page
from pages.kit.parts import badge, note, row
from pages.kit.visit import Visit, entry_of
from precompute.entry import find_entry

page = Page("/", "Walkscope", "See how a random walk sees your network.", order=0, uses_dataset=False)


@page.body
def body(visit: Visit) -> Children:
    visit.watch(*visit.jobs)
    opening = [
        html.H2("Let a walker loose in your network, and see where it goes."),
        note(
            "Vessels, neurons, proteins or microbes, from a few nodes to millions. "
            "Follow a study below, or start from your own file."
        ),
        row(
            dcc.Link("Watch a walk", href=link("/walk"), className="button button-filled"),
            dcc.Link("Upload a network", href=link("/upload"), className="button"),
            dcc.Link("Browse datasets", href=link("/datasets"), className="button"),
        ),
    ]
    studies = html.Div([_tile(visit, study) for study in STUDIES.values()], className="tiles")
    return [html.Div(opening, className="welcome"), html.Section([html.H2("Studies"), studies], className="shelf")]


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
