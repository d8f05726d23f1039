"""The third stage: each step's progress, and what can be done with an imported network."""

from contextlib import suppress
from typing import Any, Literal, NamedTuple

import dash_mantine_components as dmc
from dash import dcc, html

from pages.kit.addresses import link
from pages.kit.controls import ENCODINGS, Choice, Text
from pages.kit.jobs import job_control, job_progress, start_job
from pages.kit.page import PAGES, Children, Reply
from pages.kit.parts import card, field, form, more, note, notice, row, stack
from pages.kit.visit import Visit
from pages.upload.choices import state_of
from pages.upload.common import address, delete, own_dataset, page, watched_dataset
from pages.upload.review import report_parts
from precompute.action import Action, Compute, Precompute
from precompute.actions.importing import NODE_TABLE, AddNodeTable, Import, RemoveNodeTable
from precompute.costs import why_costly
from precompute.jobs import queue
from precompute.jobs.record import Job
from precompute.pipeline import PIPELINE, suits
from walkscope.analysis import Analysis, Engine, NotComputed
from walkscope.errors import InputError
from walkscope.figures.analyses import Thumbnail
from walkscope.readers.options import ReadOptions
from walkscope.readers.preview import is_quick
from walkscope.readers.report import Report
from walkscope.store.dataset import Dataset
from walkscope.wording import counted, listed

QUICK_NODES = 100_000
JOIN_ON = Text("join_on", "Column of node names", placeholder="the one that matches most")
SHOW_AS = Text("show_as", "Column of display names", placeholder="found by its name")
SAVED_AS = Choice("table_encoding", "Encoding", ENCODINGS)


class StepState(NamedTuple):
    analysis: Analysis[Any]
    word: Literal["waiting", "running", "done", "left out"]
    reason: str = ""
    can_ask: bool = False


def status() -> Children:
    return html.Div([stack(steps(), report()), stack(manage(), attributes())], className="upload-columns")


def latest_job(visit: Visit, dataset: Dataset, *kinds: type[Action]) -> Job | None:
    names = [kind.name for kind in kinds]
    jobs = [job for job in queue.jobs_of(visit.store) if dataset.id in job.datasets and job.action["name"] in names]
    return max(jobs, key=lambda job: (job.is_active, job.created), default=None)


@page.panel
def steps(visit: Visit) -> Children:
    job = latest_job(visit, own_dataset(visit), Import, Precompute)
    dataset = own_dataset(visit)  # after the job, so that it is at least as new
    visit.watch(*filter(None, [job]))
    # Until an import has stored its network, the results at hand are those of the reading before.
    is_read = job is None or job.action["name"] != Import.name or _has_read(job, dataset)
    # The card's picture belongs to no page here, and is drawn again by itself after a new node table.
    every = [(name, kind()) for name, kinds in PIPELINE.items() for kind in kinds if kind is not Thumbnail]
    states = [_state(visit, dataset, each, job) if is_read else StepState(each, "waiting") for _, each in every]
    pages: dict[str, list[StepState]] = {}
    for (name, _), state in zip(every, states, strict=True):
        if state:
            pages.setdefault(name, []).append(state)
    if job and job.is_active:
        control = job_progress(visit, job)
    elif all(state.word != "waiting" for state in states if state):
        skipped = " that runs unasked" if any(state and state.can_ask for state in states) else ""
        control = note(f"Everything{skipped} is computed. Open a page to explore the network.")
    else:
        action = Precompute(dataset=dataset.id) if is_read or job is None else Action.parse(job.action)
        control = _resume(action, job)
    rows = html.Ul([_row(dataset, name, own) for name, own in pages.items()], className="upload-steps")
    reasons = [_left_out(visit, dataset, state) for state in states if state and state.reason]
    return card(dataset.name, control, rows, more("Why some steps were left out", *reasons) if reasons else None)


def _left_out(visit: Visit, dataset: Dataset, state: StepState) -> Children:
    reason, asking = note(f"{state.analysis.title}: {state.reason}"), Compute.of(state.analysis.on(dataset))
    return stack(reason, job_control(visit, asking, "Compute", primary=False)) if state.can_ask else reason


def _has_read(job: Job, dataset: Dataset) -> bool:
    options = ReadOptions(**job.action["parameters"]["options"]).chosen()
    changes_nothing = options == dataset.manifest.options and not job.action["parameters"].get("node_table")
    return job.state == "done" or len(job.stages) > 1 or (not job.is_active and dataset.is_read and changes_nothing)


def _resume(action: Action, job: Job | None) -> Children:
    if job and job.state == "failed":
        reason, label = notice(job.reason, kind="error"), "Try again"
    else:
        reason, label = (
            note(
                "Cancelled. What was finished is kept."
                if job and job.state == "cancelled"
                else "Some steps have not run."
            ),
            "Resume",
        )
    return stack(reason, row(start_job.button(label, primary=True, action=action.describe())))


def _state(visit: Visit, dataset: Dataset, analysis: Analysis[Any], job: Job | None) -> StepState | None:
    """None for a step that means nothing for this network."""
    context = visit.engine.context(dataset)
    with suppress(NotComputed, InputError):
        if not suits(analysis, context):
            return None
        if visit.engine.has(analysis.on(dataset)):
            return StepState(analysis, "done")
    with suppress(NotComputed, InputError):
        if costly := why_costly(analysis, context):
            return StepState(analysis, "left out", costly.reason, costly.can_ask)
    if job and job.state == "running" and job.stage == analysis.title:
        return StepState(analysis, "running")
    for sentence in job.outcome if job and job.state == "done" else ():
        if sentence.startswith(title := f"{analysis.title}: "):
            return StepState(analysis, "left out", sentence.removeprefix(title))
    return StepState(analysis, "waiting")


def _row(dataset: Dataset, name: str, states: list[StepState]) -> Children:
    opening: Children = html.Span(name.capitalize())
    if any(state.word == "done" for state in states) and name in PAGES:
        opening = dcc.Link(f"{PAGES[name].title} →", href=link(PAGES[name].path, dataset=dataset.id))
    marks = [
        html.Span(state.analysis.title, className=f"upload-step is-{state.word.replace(' ', '-')}", title=state.word)
        for state in states
    ]
    return html.Li([opening, row(*marks)])


@page.panel
def report(visit: Visit) -> Children:
    dataset = watched_dataset(visit)
    if "network" not in dataset.manifest.files:
        return None
    options = dataset.manifest.options
    if not dataset.is_read and (job := latest_job(visit, dataset, Import)):
        options = ReadOptions(**job.action["parameters"]["options"]).chosen()
    change = dcc.Link("Change the reading or the shape", href=address(dataset, edit="true", **state_of(options)))
    content = report_parts(Report(**dataset.manifest.report)) if dataset.manifest.report else None
    return card("Import report", content, tools=html.Span(change, className="hint"))


@page.panel
def manage(visit: Visit) -> Children:
    dataset = own_dataset(visit)
    removing = delete.button("Delete", confirm=f"Delete “{dataset.name}” with all its results? This cannot be undone.")
    name = field("name", dmc.TextInput(label="Name", value=dataset.name, size="xs"))
    another = html.Span(dcc.Link("Upload another", href=link("/upload")), className="hint")
    overview = dcc.Link("Overview page", href=link("/overview", dataset=dataset.id))
    elsewhere = note("Exports and sharing are on the ", overview, ".")
    return card("Dataset", form(name, row(rename.button("Rename"))), elsewhere, tools=[another, removing])


@page.panel
def attributes(visit: Visit) -> Children:
    dataset = watched_dataset(visit)
    if not dataset.is_read:
        return None
    network, joining = dataset.network, latest_job(visit, dataset, AddNodeTable, RemoveNodeTable)
    columns = list(network.attributes.columns)
    lines = [f"Any view can be coloured by {listed(columns, 4)}." if columns else "The nodes have no attributes yet."]
    if network.labels is not None:
        lines.append(f"Display names look like {listed(network.labels[network.labels != network.names][:3])}.")
    tables = map(_added_table, visit.store.attachments(dataset, NODE_TABLE))
    adding = add_table.dropzone(
        "Add a node table", "Display names, attributes or coordinates. The edges stay as they are."
    )
    if joining and joining.is_active:
        adding = job_progress(visit, joining)
    failure = notice(joining.reason, kind="error") if joining and joining.state == "failed" else None
    columns_to_use = more(
        "Choose its columns or its encoding first", *(each.control(visit) for each in (JOIN_ON, SHOW_AS, SAVED_AS))
    )
    return card("Node attributes", *map(note, lines), *tables, failure, adding, columns_to_use)


def _added_table(table: Dataset) -> Children:
    joined = Report(**table.manifest.report)
    described = f"{table.name} describes {counted(joined.nodes - joined.nodes_not_in_table, 'node')}."
    question = f"Remove {table.name}, and what it says of the nodes?"
    button = remove_table.text_button("Remove it", confirm=question, table=table.id)
    return note(" ".join([described, *joined.notes, ""]), button)


@page.command
def rename(visit: Visit, name: str) -> Reply:
    return Reply(message=f"Renamed to “{visit.store.update(own_dataset(visit), name=name).name}”.")


@page.command
def add_table(visit: Visit, uploads: list[str]) -> Reply:
    if len(uploads) != 1:
        raise InputError("Add one node table at a time.")
    dataset, table = own_dataset(visit), visit.store.open(uploads[0])
    options = ReadOptions(node_id=JOIN_ON(visit) or None, label=SHOW_AS(visit) or None).but(encoding=SAVED_AS(visit))
    return _change_tables(visit, AddNodeTable(dataset=dataset.id, table=table.id, options=options), [table])


@page.command
def remove_table(visit: Visit, table: str) -> Reply:
    dataset = own_dataset(visit)
    others = [each for each in visit.store.attachments(dataset, NODE_TABLE) if each.id != table]
    return _change_tables(visit, RemoveNodeTable(dataset=dataset.id, table=table), others)


def _change_tables(visit: Visit, action: Action, tables_to_read: list[Dataset]) -> Reply:
    if is_quick(*(table.file() for table in tables_to_read)) and own_dataset(visit).manifest.nodes <= QUICK_NODES:
        return Reply(message=action.perform(Engine(visit.store)))
    queue.submit(visit.store, action)
    return Reply()
