"""Every dataset as a card: the visitor's own, and the catalogue."""

from collections import defaultdict
from typing import Any

from dash import dcc, html

from pages.common.cohorts import group_sizes
from pages.common.thumbnails import picture_of
from pages.kit.addresses import address_of, link
from pages.kit.jobs import job_control, job_progress
from pages.kit.page import Children, Page, Reply
from pages.kit.parts import badge, expiry, note, notice, row
from pages.kit.visit import Visit, entry_of
from precompute.action import Precompute
from precompute.entry import Entry, Get, catalogue
from precompute.pipeline import is_precomputed
from walkscope.errors import NotAllowedError
from walkscope.store.dataset import Dataset
from walkscope.store.folders import remove_dataset
from walkscope.wording import counted

page = Page("/datasets", "Datasets", "Choose a network, or get one from the catalogue.", order=10, uses_dataset=False)
SECTIONS = (
    "Your networks",
    "Shared here",
    "Simulated networks",
    "Cohorts",
    "Spatial networks",
    "Directed networks",
    "Other real networks",
)


@page.body
def body(visit: Visit) -> Children:
    visit.watch(*visit.jobs)
    stored = visit.store.listed()
    installed = {dataset.manifest.catalogue: dataset for dataset in stored}
    sections: dict[str, list[Children]] = defaultdict(list)
    sections["Your networks"].append(dcc.Link("Upload a network", href=link("/upload"), className="tile tile-new"))
    for dataset in reversed(stored):
        if dataset.manifest.catalogue not in catalogue():
            is_own = visit.store.can_change(dataset)
            sections["Your networks" if is_own else "Shared here"].append(_tile(visit, dataset, None))
    for entry in sorted(
        catalogue().values(), key=lambda entry: (entry.name not in installed, entry.first_start or 1000)
    ):
        sections[entry.section].append(_tile(visit, installed.get(entry.name), entry))
    shelves = [(title, sections[title]) for title in dict.fromkeys([*SECTIONS, *sections]) if sections[title]]
    damaged = [
        notice(reason, " ", remove_unreadable.button("Remove it", confirm="Remove this dataset for good?", id=each))
        for each, reason in visit.store.unreadable().items()
    ]
    return [
        *damaged,
        *(
            html.Section([html.H2(title), html.Div(tiles, className="tiles")], className="shelf")
            for title, tiles in shelves
        ),
    ]


@page.command
def remove_unreadable(visit: Visit, id: str) -> Reply:
    if id not in visit.store.unreadable():
        raise NotAllowedError("That is not a dataset that you can remove here.")
    remove_dataset(id)
    return Reply(reload=True)


def _tile(visit: Visit, dataset: Dataset | None, entry: Entry | None) -> Children:
    described: Any = entry or (dataset and dataset.manifest)
    size = (dataset.manifest.nodes, dataset.manifest.edges) if dataset and dataset.is_read else entry and entry.size
    facts = [html.Span(f"{counted(size[0], 'node')} · {counted(size[1], 'edge')}", className="hint")] if size else []
    if dataset and dataset.is_read and dataset.manifest.kind == "cohort":
        facts = [html.Span(group_sizes(dataset), className="hint")]
    head = [picture_of(visit, dataset), html.H3(entry.title if entry else described.name)]
    if dataset is None:
        heading: Children = html.Div(head)
    else:
        heading = dcc.Link(head, href=address_of(dataset), className="tile-link")
    text = [note(described.description), html.P(described.credit, className="hint")]
    foot = row(*_state(visit, dataset, entry), badge("simulated") if described.simulated else None)
    return html.Article([heading, row(*facts), *text, html.Footer(foot)], className="tile")


def _state(visit: Visit, dataset: Dataset | None, entry: Entry | None) -> list[Children]:
    for job in visit.jobs:
        if (entry and entry_of(job) == entry.name) or (dataset and dataset.id in job.datasets):
            return [job_progress(visit, job)]
    if dataset is None:
        assert entry is not None
        return [job_control(visit, Get(entry=entry.name), "Download" if entry.downloads else "Build", primary=False)]
    if not dataset.is_read:
        return [badge("import not finished", "caution")]
    if not dataset.is_whole:
        return [badge("damaged", "error")]
    notes = [html.Span(expiry(dataset), className="hint")] if dataset.manifest.expires else []
    if is_precomputed(dataset):
        return [badge("ready", "good"), *notes]
    return [
        badge("partly computed", "caution"),
        job_control(visit, Precompute(dataset=dataset.id), "Resume", primary=False),
        *notes,
    ]
