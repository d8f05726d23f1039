"""A cohort's specimens: how each was read, and their groups and pairs."""

from dataclasses import replace
from typing import Any, Literal

import dash_ag_grid as dag
import dash_mantine_components as dmc
import pandas as pd
from dash import dcc, html

from pages.common.cohorts import files_by_name, group_sizes, measures_control, tested_measures
from pages.common.sharing import sharing_card
from pages.kit.addresses import link
from pages.kit.controls import Choices, Text
from pages.kit.jobs import job_progress
from pages.kit.page import Children, Reply
from pages.kit.parts import card, field, form, grid, more, note, notice, row, stack
from pages.kit.tables import HEADER_HEIGHT, ROW_HEIGHT
from pages.kit.visit import Visit
from pages.upload.choices import options_of, state_of
from pages.upload.common import address, cancel_jobs, delete, own_dataset, page, watched_dataset
from pages.upload.review import first_rows, image, reading, shaping
from pages.upload.start import begin_network
from pages.upload.status import latest_job, rename
from precompute.action import Precompute
from precompute.actions.cohorts import JoinDatasets, ReadCohort
from precompute.jobs import queue
from walkscope.cohorts.files import outdated_sheets
from walkscope.cohorts.measuring import likely_measures
from walkscope.cohorts.sheet import with_sheet
from walkscope.cohorts.specimens import Specimens
from walkscope.cohorts.storage import change_sheet, source_files, specimens_of
from walkscope.errors import InputError
from walkscope.readers.options import ReadOptions
from walkscope.store.dataset import Dataset
from walkscope.wording import counted, in_prose

EDITABLE = {"specimen": "name", "group": "group", "pair": "pair"}
MOST_ROWS_IN_VIEW, MOST_REMARKS, MOST_GROUPS_RENAMED = 14, 3, 12
JOINING_GROUP = Text("joining_group", "Into the group", placeholder="guessed from their names")


def specimens_stage(visit: Visit) -> Children:
    is_editing = visit.get("edit") and own_dataset(visit).manifest.files
    main = stack(cohort_state(), specimen_sheet(), *([image(), first_rows()] if is_editing else []))
    side = stack(reading(), shaping(), cohort_tools()) if is_editing else cohort_tools()
    return html.Div([main, side], className="upload-columns")


def _options(visit: Visit, cohort: Dataset) -> ReadOptions:
    return options_of(visit) if visit.get("edit") else ReadOptions(**cohort.manifest.options)


def _needs_reading(visit: Visit, cohort: Dataset) -> bool:
    return not cohort.is_read or _options(visit, cohort) != ReadOptions(**cohort.manifest.options)


@page.panel
def cohort_state(visit: Visit) -> Children:
    job = latest_job(visit, watched_dataset(visit), ReadCohort, JoinDatasets)
    cohort = own_dataset(visit)  # after the job, so that it is at least as new
    tools = [delete.button("Delete", confirm=f"Delete “{cohort.name}” with all its specimens? This cannot be undone.")]
    if job and job.is_active:
        return card(cohort.name, job_progress(visit, job), tools=tools)
    parts = [notice(job.reason, kind="error")] if job and job.state == "failed" else []
    if cohort.is_read:
        parts += [html.Strong(group_sizes(cohort)), *_findings(visit, specimens_of(cohort))]
    if cohort.manifest.files and not visit.get("edit"):
        change = address(cohort, edit="true", **state_of(cohort.manifest.options))
        tools.insert(0, dcc.Link("Change the reading or the shape", href=change, className="text-button"))
    label = "Read them all this way" if _needs_reading(visit, cohort) else "Compare the groups"
    return card(cohort.name, *parts, tools=[*tools, go_on.button(label, primary=True)])


def _findings(visit: Visit, specimens: Specimens) -> list[Children]:
    """What is known of the experiment before anything is measured."""
    try:
        specimens.check_any_read()
    except InputError as error:
        return [notice(str(error), kind="error")]
    remarks = specimens.remarks()
    if len(remarks) > MOST_REMARKS:
        remarks[MOST_REMARKS:] = [f"The table has {counted(len(remarks) - MOST_REMARKS, 'more remark')}."]
    found = list(map(notice, remarks)) or [note("All specimens read alike.")]
    if len(tables := {each.nodes for each in specimens.usable}) == 1 and (files := tables.pop()):
        found.append(note(f"Their nodes are described by {in_prose(files)}."))
    if not specimens.groups:
        return [*found, notice("Give each specimen its group, in the table below.", kind="info")]
    if guess := specimens.guess():
        found.append(note(guess))
    try:
        design = specimens.design()
    except InputError as error:
        return [*found, notice(str(error))]
    if design.too_small():
        return [*found, notice(design.too_small())]
    names = likely_measures(specimens)
    limit = " That is too few to test every measure at once." * (design.tests_needed(len(names)) > 1)
    return [*found, note(f"The test is of {design.described}.{limit}"), measures_control(visit, names)]


@page.panel
def specimen_sheet(visit: Visit) -> Children:
    if not (cohort := watched_dataset(visit)).is_read:
        return None
    specimens = specimens_of(cohort)
    table = specimens.table().assign(source=[each.source for each in specimens.rows])
    columns: list[dict[str, Any]] = [
        {"field": name, "editable": True, "cellClass": "is-editable", "flex": 3 if name == "specimen" else 2}
        for name in EDITABLE
    ]
    columns += [{"field": name, "width": 90, "type": "rightAligned"} for name in ("nodes", "edges")]
    columns.append({"field": "remark", "flex": 4, "tooltipField": "remark"})
    options = {"rowHeight": ROW_HEIGHT, "headerHeight": HEADER_HEIGHT, "animateRows": False, "singleClickEdit": True}
    options |= {"stopEditingWhenCellsLoseFocus": True, "enterNavigatesVerticallyAfterEdit": True}
    sheet = dag.AgGrid(
        id="specimen-sheet",
        columnDefs=[column | {"cellDataType": False} for column in columns],
        rowData=table.astype(object).where(table.notna(), None).to_dict("records"),
        getRowId="params.data.source",
        dashGridOptions=options,
        rowClassRules={"is-marked": "params.data.remark"},
        eventListeners={"cellValueChanged": ["editSpecimen(params)"]},
        className="table",
        style={"height": HEADER_HEIGHT + ROW_HEIGHT * min(len(table), MOST_ROWS_IN_VIEW) + 20},
    )
    pasted = dmc.Textarea(
        label="A line for each specimen, in the table's order",
        size="xs",
        autosize=True,
        minRows=4,
        maxRows=10,
        value="",
    )
    pasting = form(field("text", pasted), row(paste_groups.button("Use them")))
    how = note(
        "Click a cell to change it. A specimen without a group is left out. Specimens that belong together, such as "
        "one animal before and after, share a pair."
    )
    return card(
        "Specimens",
        sheet,
        how,
        _renaming(specimens),
        more("Paste groups, or groups and pairs, from a spreadsheet", pasting),
    )


def _renaming(specimens: Specimens) -> Children:
    if not 0 < len(specimens.groups) <= MOST_GROUPS_RENAMED:
        return None
    forms = [
        form(
            field("name", dmc.TextInput(label=f"New name of “{group}”", value="", size="xs")),
            row(rename_group.button("Rename the group", group=group)),
        )
        for group in sorted(specimens.groups)
    ]
    return more("Rename a group", grid(*forms))


def _joinable(visit: Visit) -> Choices:
    return Choices("joining", "Datasets", {each.id: each.name for each in visit.store.datasets() if each.is_read})


@page.panel
def cohort_tools(visit: Visit) -> Children:
    cohort = own_dataset(visit)
    adding = add_specimens.dropzone("Add files", "More specimens, a sample sheet or a node table", multiple=True)
    joining = [_joinable(visit).control(visit), JOINING_GROUP.control(visit), row(join.button("Add them"))]
    name = form(field("name", dmc.TextInput(label="Name", value=cohort.name, size="xs")), row(rename.button("Rename")))
    is_one = [name for name in cohort.manifest.files if name.lower().endswith(".zip")] and len(
        cohort.manifest.files
    ) == 1
    single = row(note("Is only one of its files wanted?"), read_one.button("Choose one network")) if is_one else None
    return stack(
        card("Cohort", name, adding, more("Add existing datasets", *joining), single), sharing_card(visit, cohort)
    )


def _read_again(visit: Visit, cohort: Dataset) -> None:
    action = ReadCohort.of(cohort, _options(visit, cohort))
    cancel_jobs(visit, cohort, apart_from=queue.job_id(visit.store, action))
    queue.submit(visit.store, action)


@page.command
def go_on(visit: Visit) -> Reply:
    if _needs_reading(visit, cohort := own_dataset(visit)):
        _read_again(visit, cohort)
        return Reply()
    specimens_of(cohort).design()
    only = ",".join(tested_measures(likely_measures(specimens_of(cohort)))(visit))
    queue.submit(visit.store, Precompute(dataset=cohort.id))
    return Reply(goto=link("/compare", tab="cohort", cohort=cohort.id, only=only or None))


@page.command
def edit_specimen(visit: Visit, source: str, column: Literal["specimen", "group", "pair"], text: str) -> None:
    if not (text := " ".join(text.split())) and column == "specimen":
        raise InputError("A specimen needs a name.")
    change: dict[str, Any] = {EDITABLE[column]: text}
    change_sheet(
        visit.store,
        own_dataset(visit),
        lambda rows: [replace(each, **change) if each.source == source else each for each in rows],
    )


@page.command
def rename_group(visit: Visit, group: str, name: str) -> None:
    if not (name := " ".join(name.split())):
        raise InputError("A group needs a name.")
    change_sheet(
        visit.store,
        own_dataset(visit),
        lambda rows: [replace(each, group=name) if each.group == group else each for each in rows],
    )


@page.command
def paste_groups(visit: Visit, text: str) -> None:
    lines = [[cell.strip() for cell in f"{line}\t".split("\t")[:2]] for line in text.strip("\r\n").splitlines()]
    sheet = pd.DataFrame(lines, columns=["group", "pair"])
    change_sheet(visit.store, own_dataset(visit), lambda rows: with_sheet(rows, sheet))


@page.command
def add_specimens(visit: Visit, uploads: list[str]) -> Reply:
    """A file takes the place of one of its name, and a sample sheet that of the one before."""
    cohort, received = own_dataset(visit), [visit.store.open(each) for each in uploads]
    for upload in received:
        visit.store.check_can_change(upload)
    files = files_by_name(received)
    outdated = outdated_sheets(source_files(cohort), files, _options(visit, cohort))
    cohort = visit.store.update(cohort, files=dict.fromkeys(outdated) | files)
    for upload in received:
        visit.store.remove(upload)
    _read_again(visit, cohort)
    return Reply(reload=True)


@page.command
def join(visit: Visit) -> Reply:
    if not (joining := _joinable(visit)(visit)):
        raise InputError("Choose the datasets to add.")
    queue.submit(
        visit.store, JoinDatasets(dataset=own_dataset(visit).id, joining=tuple(joining), group=JOINING_GROUP(visit))
    )
    return Reply({"joining": None})


@page.command
def read_one(visit: Visit) -> Reply:
    cohort = own_dataset(visit)
    files = list(source_files(cohort).items())[:1]
    reply = begin_network(visit, [visit.store.create_file(path, name) for name, path in files])
    cancel_jobs(visit, cohort)
    visit.store.remove(cohort)
    return reply
