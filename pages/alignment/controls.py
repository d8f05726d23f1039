"""The cards beside the picture: the two networks, the method, and the outcome in brief."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from dash import dcc

from pages.alignment import choices
from pages.alignment.choices import chosen_key, matrices, page, pair
from pages.alignment.matrices import MEANING, UNSAID, meaning_choice
from pages.kit.addresses import link
from pages.kit.controls import Choice, Whole
from pages.kit.jobs import job_control
from pages.kit.page import Children, Reply
from pages.kit.parts import badge, card, facts, more, note, notice, row, sets
from pages.kit.visit import Visit
from precompute.actions.importing import Import
from precompute.jobs import queue
from walkscope.alignment.analyses import WAITING_MATRIX, role_for
from walkscope.alignment.wording import cautions, quality_figures
from walkscope.dense import is_nearly_complete
from walkscope.errors import InputError, WalkscopeError
from walkscope.readers.options import ReadOptions
from walkscope.store.dataset import Dataset

METHOD_NOTES = {
    "edges": "Partners have similar surroundings, and their neighbours are partners too. Names play no part.",
    "minaa": "Partners have similar surroundings, whatever becomes of their edges. Names play no part.",
    "names": "For two conditions of one system: each node is matched with its namesake.",
}
HEADLINE = ("Pairs", "Conserved edges", "Edge correctness", "S3")


@page.command
def upload_network(visit: Visit, uploads: list[str], side: str) -> Reply:
    if side not in choices.DEMO:
        raise InputError("A network goes in as G or as H.")
    upload = visit.store.open(uploads[0])
    visit.store.check_can_change(upload)
    dataset = visit.store.create(Path(upload.name).stem, files={"network": upload.file()})
    visit.store.remove(upload)
    with suppress(queue.NoSlotError):  # the page then offers to read it
        queue.submit(visit.store, _importing(dataset))
    return Reply(state={side: dataset.id, "pair": None, "window": None})


def _importing(dataset: Dataset) -> Import:
    return Import(dataset=dataset.id, options=ReadOptions(negative="absolute"))


@page.command
def upload_matrix(visit: Visit, uploads: list[str]) -> Reply:
    """It waits, with no pair, until one that it fits is chosen and its meaning is given."""
    upload = visit.store.open(uploads[0])
    if upload.manifest.kind != "file" or upload.manifest.role:
        raise InputError("Drop the matrix again: this is not a new upload.")
    return Reply(state={"matrix": visit.store.update(upload, role=WAITING_MATRIX).id})


@page.command
def say_meaning(visit: Visit, meaning: Literal["similarities", "costs"]) -> Reply:
    found = matrices(visit)
    if (matrix := found.used) is None:
        raise InputError("The matrix is no longer in use.")
    if not visit.store.can_change(matrix):
        return Reply(state={meaning_choice(matrix).key: meaning})
    if matrix.manifest.role == WAITING_MATRIX:
        matrix = visit.store.attach(matrix, found.h, role_for(found.g))
    visit.store.update(matrix, options={MEANING: meaning})
    return Reply()


@page.command
def remove_matrix(visit: Visit, matrix: str) -> Reply:
    if found := matrices(visit).offered.get(matrix):
        visit.store.remove(found)
    return Reply(state={"matrix": None})


@page.panel
def inputs(visit: Visit) -> Children:
    visit.watch(*visit.jobs)
    keys = {side: chosen_key(visit, side) for side in "gh"}
    swap = sets("Swap", g=keys["h"], h=keys["g"], pair=None, window=None)
    zones = [upload_network.dropzone(f"Network {side.upper()}", side=side) for side in "gh"]
    uploads = more(
        "Upload files",
        row(*zones, fill=True),
        upload_matrix.dropzone("Biological matrix", "G's names in the first column, H's in the first row"),
        note("A negative entry is a negative edge. For more control over a file, use the Upload page."),
    )
    menus = [_network_menu(visit, side, key) for side, key in keys.items()]
    tools = [badge("simulated") if _is_simulated(visit) else None, swap]
    return card("Networks", row(*menus, fill=True), *_matrix_controls(visit), uploads, tools=tools)


def _network_menu(visit: Visit, side: str, key: str) -> Children:
    names = {each.id: each.name for each in visit.store.datasets() if each.is_read}
    try:
        dataset = visit.store.open(key)
        key, name = dataset.id, dataset.name
    except WalkscopeError:
        name = key
    return Choice(side, side.upper(), names | {key: name}).control(visit, value=key)


def _is_simulated(visit: Visit) -> bool:
    with suppress(WalkscopeError):
        both = pair(visit)
        return both.g.manifest.simulated or both.h.manifest.simulated
    return False


def _matrix_controls(visit: Visit) -> list[Children]:
    try:
        found = matrices(visit)
    except WalkscopeError:  # the picture says what is wrong with the pair
        return [note("A biological matrix is taken up once both networks are there.")] if visit.get("matrix") else []
    if (matrix := found.chosen) is None:
        return [found.menu.control(visit)] if found.offered else []
    meaning = meaning_choice(matrix)
    is_open = found.misfit or meaning(visit) == UNSAID
    remove = remove_matrix.button("Remove the matrix", confirm=f"Remove “{matrix.name}”?", matrix=matrix.id)
    return [
        row(found.menu.control(visit, value=matrix.id), None if is_open else meaning.control(visit), fill=True),
        notice(f"This pair is aligned without “{matrix.name}”. {found.misfit}") if found.misfit else None,
        remove if visit.store.can_change(matrix) and not matrix.manifest.public else None,
    ]


def _needs_threshold(visit: Visit) -> bool:
    """Jobs are watched only until both networks are read, since each redrawing loses what is being typed."""
    jobs = visit.jobs
    with suppress(WalkscopeError):
        both = pair(visit)
        networks = both.g.network, both.h.network
        return any(each.weights is not None and is_nearly_complete(each.arcs) for each in networks)
    visit.watch(*jobs)
    return False


def unanswered(visit: Visit) -> list[Children]:
    """What stands in for the picture until both uploads are networks, and the matrix's meaning is known."""
    both, matrix = pair(visit), matrices(visit).used
    if matrix and both.g.is_read and both.h.is_read and meaning_choice(matrix)(visit) == UNSAID:
        answers = [
            say_meaning.button("Similarities: a high value means alike", meaning="similarities"),
            say_meaning.button("Costs: a low value means alike", meaning="costs"),
        ]
        why = "MiNAA reads such a file as costs unless it is told otherwise. The wrong reading matches the least alike."
        return [card(f"What does “{matrix.name}” hold?", row(*answers), note(why))]
    return [
        card(
            f"Reading {each.name}",
            job_control(visit, _importing(each), "Read it"),
            note(dcc.Link("Check how the file is read", href=link("/upload", upload=each.id))),
        )
        for each in (both.g, both.h)
        if not each.is_read
    ]


@page.panel
def method(visit: Visit) -> Children:
    def side_by_side(*controls: choices.Number | Whole) -> Children:
        return row(*(each.control(visit) for each in controls), fill=True)

    edge_threshold, is_needed = side_by_side(choices.MIN_WEIGHT, choices.DENSITY), _needs_threshold(visit)
    return card(
        "Method",
        choices.METHOD.control(visit),
        note(METHOD_NOTES[choices.METHOD(visit)]),
        edge_threshold if is_needed else None,
        more(
            "Weights and thresholds",
            side_by_side(choices.ALPHA, choices.BETA),
            side_by_side(choices.THRESHOLD, choices.SEED),
            None if is_needed else edge_threshold,
            note("Edges count as undirected and unweighted. An edge threshold applies to both networks alike."),
        ),
    )


@page.panel
def outcome(visit: Visit) -> Children:
    alignment = choices.aligned_if_ready(visit)
    if alignment is None:
        return None
    figures = quality_figures(alignment)
    recovered = figures.get("Node correctness") if alignment.options.method != "names" else None
    return card(
        "Result",
        facts({name: figures[name] for name in HEADLINE}),
        note(f"{recovered} are matched with themselves.") if recovered else None,
        *map(notice, cautions(alignment)),
        note("Both shares count conserved edges: of the network with fewer nodes, and (S3) of all between partners."),
    )
