"""The second stage: the first rows, what was understood, and the controls that correct and shape it."""

from collections.abc import Mapping
from contextlib import suppress

from dash import html

from pages.common.cohorts import specimen_choice
from pages.kit.addresses import link
from pages.kit.cache import cached
from pages.kit.jobs import job_control, submit_when_free
from pages.kit.page import Children, Reply
from pages.kit.parts import card, facts, note, notice, number, row, sets, stack
from pages.kit.visit import Visit
from pages.upload.choices import PERCENT, REPEATS, filter_card, node_controls, options_of, reading_card, shaping_card
from pages.upload.common import address, cancel_jobs, delete, own_dataset, page
from pages.upload.image import image_cards, image_controls, image_remedies
from precompute.actions.cohorts import PreviewSpecimen
from precompute.actions.importing import (
    NEXT_NODE_TABLE,
    NO_NODE_TABLE,
    Import,
    PreviewFiles,
    forget_next_node_table,
    source_files,
)
from precompute.jobs import queue
from walkscope.analysis import Engine
from walkscope.cohorts.storage import specimens_of
from walkscope.errors import InputError
from walkscope.readers.advice import string_levels
from walkscope.readers.images.files import is_image
from walkscope.readers.options import DEFAULTS
from walkscope.readers.preview import Excerpt, Preview, is_quick
from walkscope.readers.report import Advice, Report
from walkscope.readers.shaping import possible_edges
from walkscope.wording import counted

EDGE_ROLES = {"source": "first end", "target": "second end", "weight": "weight", "length": "length"}
EDGE_ROLES |= {"radius": "radius", "diameter": "diameter"}
NODE_ROLES = {"node_id": "node name", "label": "display name", "x": "x", "y": "y", "z": "z"}
REMEDIES: dict[str, Mapping[str, str | None]] = {
    "negative": {"Drop them": "drop", "Take absolute values": "absolute"},
    "decimal": {"The comma is a decimal mark": "comma", "The comma groups thousands": "point"},
    "encoding": {"Windows (Western)": "cp1252", "UTF-16": "utf-16"},
    "node_encoding": {"Windows (Western)": "cp1252", "UTF-16": "utf-16"},
    "repeats": {label: value for value, label in REPEATS.items()},
    "weights_are": {"They are distances": "distances", "They are strengths": "strengths"},
    "two_mode": {"Rows and columns are two kinds of node": "true"},
    "where": {"Remove the filter": None},
    "header": {"It is a header": "true", "It is an edge": "false"},
}
NODE_OPTIONS = (*NODE_ROLES, "node_header", "node_encoding", "isolated_nodes")


def review() -> Children:
    main, side = stack(verdict(), image(), first_rows(), node_table()), stack(reading(), shaping())
    return html.Div([main, side], className="upload-columns")


def _preview(visit: Visit) -> PreviewFiles | PreviewSpecimen:
    if (dataset := own_dataset(visit)).manifest.kind == "cohort":
        visit.watch_jobs_on(dataset.id)
        return PreviewSpecimen.of(own_dataset(visit), options_of(visit), visit.get("specimen"))
    return PreviewFiles.of(dataset, options_of(visit), visit.get("node_table"))


def previewed(visit: Visit) -> Preview | None:
    """None while a job reads a large file. A new choice replaces the job for the last one."""
    dataset, action = own_dataset(visit), _preview(visit)
    if is_quick(*action.files(visit.store)):
        return Preview(**cached([dataset], action.describe(), lambda: action.perform(Engine(visit.store))))
    job = queue.find(visit.store, action)
    if job is None:
        cancel_jobs(visit, dataset, action.name, apart_from=queue.job_id(visit.store, action))
        job = submit_when_free(visit, action)
    visit.watch(job)
    return Preview(**job.outcome) if job.state == "done" else None


def _previewed_quietly(visit: Visit) -> Preview | None:
    """For the panels beside the verdict, which alone shows a refused number."""
    try:
        return previewed(visit)
    except ValueError:
        return None


@page.panel
def verdict(visit: Visit) -> Children:
    dataset, seen = own_dataset(visit), previewed(visit)
    leave = keep_as_it_was.button("Keep it as it was")
    if not dataset.is_read:
        leave = delete.button("Discard", confirm=f"Discard “{dataset.name}” and its uploaded files?")
    if seen is None:
        checking = job_control(visit, _preview(visit), "Check the file")
        return card(dataset.name, note("This file takes a while to read."), checking, tools=leave)
    if seen.report is None:
        remedies = [
            _offer(label, seen.problem_option, value) for label, value in REMEDIES.get(seen.problem_option, {}).items()
        ]
        remedies += [sets(label, "upload-offer", **state) for label, state in image_remedies(seen).items()]
        problem = notice(seen.problem, row(*remedies), kind="caution" if remedies else "error")
        return card(dataset.name, problem, tools=leave)
    go = start_import.button("Apply and compute again" if dataset.is_read else "Import", primary=True)
    advice = [_advice(each, seen.report) for each in seen.report.advice]
    return card(dataset.name, report_parts(seen.report), *advice, tools=[leave, go])


def report_parts(report: Report) -> Children:
    weights = "none" if report.weight_range in (None, (1, 1)) else "ignored"
    if report.weighted and report.weight_range:
        weights = " to ".join(number(weight, 3) for weight in report.weight_range)
    figures = {
        "Nodes": report.nodes,
        "Arcs" if report.directed else "Edges": report.edges,
        "Density": f"{100 * report.edges / possible_edges(report.nodes, report.directed):.3g}%",
        "Direction": "directed" if report.directed else "undirected",
        "Weights as read": weights,
        "Coordinates": "3D" if "z" in report.understood else "2D" if "x" in report.understood else "from a layout",
    }
    if "length" in report.understood:
        figures["Lengths"] = f"in {report.understood['unit']}" if "unit" in report.understood else "no unit given"
    changes = report.changes() or ([] if report.notes else ["Nothing was merged or dropped."])
    lines = [
        f"{report.format}, listing {counted(report.rows_read, 'edge')}.",
        *changes,
        *report.remarks(),
    ]
    return stack(facts(figures), html.Ul([html.Li(line) for line in lines], className="upload-report"))


def _advice(advice: Advice, report: Report) -> Children:
    offers: list[Children] = []
    if advice.column:
        offers = [_offer("Use it", advice.option, advice.column)]
    elif advice.option == "min_weight":
        offers = [_offer(f"At least {level:g}", "min_weight", level) for level in string_levels(report).values()]
    elif advice.option == "density":
        offers = [_offer(f"Top {percent}%", PERCENT.key, percent) for percent in (5, 10, 20)]
    elif advice.option == "contract_chains":
        offers = [_offer("Contract them", advice.option, "true")]
    return notice(advice.text, row(*offers), kind="info" if advice.option else "caution")


def _offer(label: str, key: str, value: object) -> Children:
    return sets(label, "upload-offer", **{key: value})


def _is_image(visit: Visit) -> bool:
    with suppress(InputError):  # the verdict says what is wrong with a damaged archive
        if (dataset := own_dataset(visit)).manifest.kind == "cohort":
            return is_image(PreviewSpecimen.of(dataset, DEFAULTS).files(visit.store)[0])
        return is_image(source_files(dataset)[0])
    return False


@page.panel
def image(visit: Visit) -> Children:
    if not ((seen := _previewed_quietly(visit)) and seen.image):
        return None
    which = None
    if isinstance(action := _preview(visit), PreviewSpecimen):
        rows = specimens_of(own_dataset(visit)).rows
        shown = next(each.source for each in rows if each.file == action.file)
        which = specimen_choice([each for each in rows if each.file]).control(visit, value=shown)
    return stack(*image_cards(visit, seen.image, which))


@page.panel
def first_rows(visit: Visit) -> Children:
    seen = _previewed_quietly(visit)
    if seen is None or seen.edges is None or seen.image:
        return None
    action = _preview(visit)
    title = f"First rows of {action.file if isinstance(action, PreviewSpecimen) else action.files(visit.store)[0].name}"
    return card(title, _excerpt(seen.edges, seen.understood, EDGE_ROLES))


@page.panel
def node_table(visit: Visit) -> Children:
    dataset, seen = own_dataset(visit), _previewed_quietly(visit)
    file = PreviewFiles(dataset=dataset.id, node_table=visit.get("node_table")).files(visit.store)[1]
    content = []
    if seen and seen.nodes and not seen.image:
        from_table = file is not None or "node_header" in seen.understood
        content = [
            _excerpt(seen.nodes, seen.understood, NODE_ROLES),
            stack(*node_controls(visit, seen, from_table=from_table)),
        ]
    if file is not None:
        question = None if dataset.is_read else f"Delete the uploaded copy of {file.name}?"
        removing = set_node_table.button("Remove it", confirm=question, uploads=[])
        title = f"Regions from {file.name}" if _is_image(visit) and is_image(file) else f"First rows of {file.name}"
        return card(title, *content, tools=removing)
    if _is_image(visit):
        hint = "Optional: an image of the mask's size, with a number for each region"
        return card("Regions", set_node_table.dropzone("Drop a label image", hint))
    hint = "Optional: a row for each node, with coordinates, a display name or attributes"
    return card("Nodes", *content, set_node_table.dropzone("Drop a node table", hint))


def _excerpt(excerpt: Excerpt, understood: dict[str, str], roles: dict[str, str]) -> Children:
    role_of = {understood[option]: role for option, role in roles.items() if option in understood}
    styles = ["is-used" if column in role_of else "" for column in excerpt.columns]
    head = [
        html.Th(
            [html.Span(role_of.get(column, "\xa0"), className="upload-role") if role_of else None, column],
            className=style,
        )
        for column, style in zip(excerpt.columns, styles, strict=True)
    ]
    rows = [
        html.Tr([html.Th(number), *(html.Td(cell, className=style) for cell, style in zip(cells, styles, strict=True))])
        for number, cells in zip(excerpt.numbers, excerpt.rows, strict=True)
    ]
    heading = (
        None
        if understood.get("format") == "matrix" and roles is EDGE_ROLES
        else html.Thead(html.Tr([html.Th("row"), *head]))
    )
    table = html.Table([heading, html.Tbody(rows)])
    return html.Div(table, className="upload-rows", tabIndex=0)


@page.panel
def reading(visit: Visit) -> Children:
    seen = _previewed_quietly(visit)
    if _is_image(visit):
        return stack(*image_controls(visit, seen or Preview()))
    return seen and reading_card(visit, seen)


@page.panel
def shaping(visit: Visit) -> Children:
    seen, is_cohort = _previewed_quietly(visit), own_dataset(visit).manifest.kind == "cohort"
    if is_cohort and not own_dataset(visit).is_read and any(visit.get("upload") in job.datasets for job in visit.jobs):
        return None  # which controls apply is not yet known
    return filter_card(visit, seen) if _is_image(visit) else shaping_card(visit, seen, asks=not is_cohort)


@page.command
def set_node_table(visit: Visit, uploads: list[str]) -> Reply:
    """An imported network keeps its table until the change is applied."""
    dataset, tables = own_dataset(visit), [visit.store.open(each) for each in uploads[:1]]
    if dataset.is_read:
        forget_next_node_table(visit.store, dataset)
        chosen = visit.store.attach(tables[0], dataset, NEXT_NODE_TABLE).id if tables else NO_NODE_TABLE
        return Reply(dict.fromkeys(NODE_OPTIONS) | {"node_table": chosen})
    visit.store.update(dataset, files={"nodes": tables[0].file() if tables else None})
    for table in tables:
        visit.store.remove(table)
    return Reply(dict.fromkeys(NODE_OPTIONS))


@page.command
def keep_as_it_was(visit: Visit) -> Reply:
    forget_next_node_table(visit.store, dataset := own_dataset(visit))
    return Reply(goto=address(dataset))


@page.command
def start_import(visit: Visit) -> Reply:
    """A large file whose options have just changed is not checked first, since its import says the same."""
    dataset = own_dataset(visit)
    action = Import(dataset=dataset.id, options=options_of(visit), node_table=visit.get("node_table"))
    if is_quick(*action.files(visit.store)) and (seen := previewed(visit)) and seen.report is None:
        raise InputError(seen.problem)
    cancel_jobs(visit, dataset, apart_from=queue.job_id(visit.store, action))
    queue.submit(visit.store, action)
    return Reply(goto=link("/upload", upload=dataset.id, dataset=dataset.id), reload=True)
