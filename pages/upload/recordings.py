"""The stage for recordings: from their files to a flow network for each band."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from dash import dcc, html

from pages.kit.addresses import link
from pages.kit.charts import chart
from pages.kit.controls import ENCODINGS, Choice, Choices, Number, Text
from pages.kit.jobs import job_control
from pages.kit.page import Children, Reply
from pages.kit.parts import card, facts, more, note, notice, number, row, sets, stack
from pages.kit.verdicts import verdict_text
from pages.kit.visit import Visit
from pages.upload.common import page
from precompute.actions.recordings import (
    MOST_BANDS,
    MOST_FILES,
    SHOWN_CHANNELS,
    Glance,
    ImportRecordings,
    Inspect,
    stem_of,
)
from precompute.jobs import queue
from walkscope.errors import InputError, NotFoundError, WalkscopeError
from walkscope.motifs.figures.flow import traces
from walkscope.motifs.flow import Origin
from walkscope.motifs.phases import check_band
from walkscope.motifs.recording import BANDS, PAPER_BANDS, Band
from walkscope.readers.formats.registry import RECORDING_SUFFIXES
from walkscope.readers.options import ChoiceError, ReadOptions
from walkscope.readers.recordings.likeness import holds_positions
from walkscope.readers.recordings.positions import STANDARD_MONTAGE, fits_standard, montage_names
from walkscope.store.dataset import Dataset
from walkscope.wording import counted

ROLE = "recording"

RATE: Number[float | None] = Number("rate", "Sampling rate (Hz)", None, minimum=1e-6, placeholder="such as 256")
VARIABLE = Text("variable", "Variable in a .mat file", placeholder="automatic")
ENCODING = Choice("encoding", "Encoding of text", ENCODINGS)
DECIMAL = Choice("decimal", "Decimal mark", {"auto": "Automatic", "point": "Point", "comma": "Comma"})
USUAL_BANDS = Choices("bands", "Bands", {name: str(Band.parse(name)) for name in BANDS}, PAPER_BANDS)
OWN_BANDS = Text("hz", "Other bands (Hz)", placeholder="such as 6-9, 20-25")
EPOCH: Number[float | None] = Number("epoch", "Epoch length (s)", None, minimum=1e-3)
PICKING = Choice("picking", "Channels", {"out": "Leave these out", "only": "Use only these"}, look="segments")
ESTIMATOR = Choice(
    "estimator",
    "Estimator",
    {"corrected": "Corrected by surrogates", "paper": "The paper's, epoch by epoch"},
    hint="On short epochs the paper's estimator can rank links backwards.",
)
NAME = Text("name", "Name of the datasets")


def recordings() -> Children:
    left, right = stack(recording_files(), reading_controls(), signals()), stack(choices(), outcome())
    return html.Div([left, right], className="upload-columns")


def chosen_recordings(visit: Visit) -> list[Dataset]:
    """Those in the address that are still there."""
    if not (wanted := visit.get("recordings")):
        return []
    stored = {each.id: each for each in visit.store.everything() if each.manifest.kind == "file"}
    return [stored[each] for each in wanted.split(",")[:MOST_FILES] if each in stored]


def _listed(files: list[Dataset]) -> str | None:
    return ",".join(dict.fromkeys(each.id for each in files)) or None


def _reading(visit: Visit) -> dict[str, Any]:
    decimal = None if DECIMAL(visit) == "auto" else DECIMAL(visit)
    options = {"variable": VARIABLE(visit).strip() or None, "encoding": ENCODING(visit), "decimal": decimal}
    return {"rate": RATE(visit), "options": ReadOptions.model_validate(options)}


def _glance(visit: Visit) -> Glance | None:
    """None while the recordings cannot be read; the panel of signals says why."""
    with suppress(InputError):
        return visit.stored(Inspect(**_reading(visit)).on(*chosen_recordings(visit)))
    return None


def take_recordings(visit: Visit, uploads: list[Dataset]) -> Reply:
    added = [visit.store.update(each, role=ROLE) for each in uploads]
    places = [each for each in added if holds_positions(each.name)]
    used = _listed(chosen_recordings(visit) + [each for each in added if each not in places])
    state = {"recordings": used, "out": None, "only": None}
    return Reply(state | ({"places": places[-1].id, "positions": "upload"} if places else {}))


@page.command
def add_recordings(visit: Visit, uploads: list[str]) -> Reply:
    return take_recordings(visit, [visit.store.open(each) for each in uploads])


@page.command
def add_positions(visit: Visit, uploads: list[str]) -> Reply:
    return Reply({"places": visit.store.update(visit.store.open(uploads[0]), role=ROLE).id, "positions": "upload"})


@page.command
def delete_recording(visit: Visit, id: str) -> Reply:
    kept, upload = [each for each in chosen_recordings(visit) if each.id != id], visit.store.open(id)
    if upload.manifest.role != ROLE:
        raise InputError(f"“{upload.name}” is not a recording.")
    visit.store.remove(upload)
    return Reply({"recordings": _listed(kept)} | ({"places": None} if visit.get("places") == id else {}))


@page.panel
def recording_files(visit: Visit) -> Children:
    """Those in use, and earlier ones. The first stage lists the earlier ones too."""
    files = chosen_recordings(visit)
    earlier = [each for each in visit.store.everything() if each.manifest.role == ROLE and each not in files]

    def line(file: Dataset, label: str, then: list[Dataset]) -> Children:
        delete = delete_recording.text_button("Delete", confirm=f"Delete “{file.name}”?", id=file.id)
        return html.Div([html.Span(file.name), sets(label, recordings=_listed(then), out=None, only=None), delete])

    used = [line(file, "Set aside", [each for each in files if each != file]) for file in files]
    unused = html.Div([line(file, "Use", [*files, file]) for file in earlier], className="recording-files")
    if not files:
        return card("Your recordings", unused) if earlier else None
    steps = (
        "Each recording is band-passed, and phase transfer entropy measures how well each channel's phase predicts "
        "each other's. Every band becomes a directed network that all pages can open."
    )
    return card(
        "Recordings",
        note(steps),
        html.Div(used, className="recording-files"),
        add_recordings.dropzone("Add more recordings", "Several are combined", multiple=True),
        more(f"Earlier uploads ({len(earlier)})", unused) if earlier else None,
    )


@page.panel
def reading_controls(visit: Visit) -> Children:
    if all(each.name.lower().endswith(RECORDING_SUFFIXES) for each in chosen_recordings(visit)):
        return None
    rest = row(VARIABLE.control(visit), ENCODING.control(visit), DECIMAL.control(visit), fill=True)
    return card(None, RATE.control(visit), more("If the file is misread", rest))


@page.cached_panel
def signals(visit: Visit) -> Children:
    try:
        glance = visit.value(Inspect(**_reading(visit)).on(*chosen_recordings(visit)))
    except ChoiceError as error:
        if error.option != "rate":
            raise
        return notice("Give the sampling rate, and the signals appear here.", kind="info")
    channels, used = glance.channels[:SHOWN_CHANNELS], _channels(visit, glance)
    figure = traces(glance.start, glance.times, channels, np.isin(channels, used))
    some = f"The first {len(channels)} channels. " if len(channels) < len(glance.channels) else ""
    text = " ".join([f"{some}Grey channels are left out.", *glance.notes])
    return chart(visit, "The first seconds", figure, explanation=text, height=max(240, 80 + 13 * len(channels)))


def _picker(visit: Visit, glance: Glance) -> Choices:
    options = {str(place): name for place, name in enumerate(glance.channels)}
    if PICKING(visit) == "only":
        return Choices("only", "Channels to use", options)
    return Choices(
        "out", "Channels to leave out", options, tuple(key for key in options if options[key] not in glance.wanted)
    )


def _channels(visit: Visit, glance: Glance) -> list[str]:
    picked, only = _picker(visit, glance)(visit), PICKING(visit) == "only"
    return [name for place, name in enumerate(glance.channels) if (str(place) in picked) == only]


def _positions(visit: Visit, glance: Glance) -> Choice:
    options = {"own": "The recording's own" if glance.has_positions else "None: compute a layout"}
    default = "own"
    with suppress(WalkscopeError):  # montages need the eeg extra
        options |= {name: f"Montage {name}" for name in montage_names()}
        options[STANDARD_MONTAGE] = "Standard montage (10-20, 10-10, 10-05)"
        default = STANDARD_MONTAGE if not glance.has_positions and fits_standard(glance.wanted) else "own"
    with suppress(NotFoundError):
        options = {"upload": visit.store.open(visit.get("places") or "").name, **options}
    return Choice("positions", "Positions", options, default)


@page.panel
def choices(visit: Visit) -> Children:
    if not (glance := _glance(visit)):
        return None
    summary = {"Channels": len(glance.channels), "Length": f"{number(glance.seconds)} s", "Rate": f"{glance.rate:g} Hz"}
    positions = add_positions.dropzone("Drop positions", "A table of names with x, y and z, or an electrode file")
    return card(
        counted(glance.recordings, "recording"),
        html.Div(facts(summary), className="motif-facts"),
        USUAL_BANDS.control(visit),
        row(OWN_BANDS.control(visit), replace(EPOCH, placeholder=number(glance.epoch, 3)).control(visit), fill=True),
        PICKING.control(visit),
        _picker(visit, glance).control(visit),
        _positions(visit, glance).control(visit),
        more("Your own positions", positions),
        ESTIMATOR.control(visit),
        replace(NAME, placeholder=stem_of(chosen_recordings(visit)[0].name)).control(visit),
    )


def _action(visit: Visit, glance: Glance) -> ImportRecordings:
    """Refuses at once what the job would refuse later."""
    bands = [*USUAL_BANDS(visit), *filter(None, map(str.strip, OWN_BANDS(visit).split(",")))]
    if not 1 <= len(bands) <= MOST_BANDS:
        raise InputError(f"Choose from 1 to {MOST_BANDS} bands.")
    for band in bands:
        check_band(Band.parse(band), glance.rate, EPOCH(visit) or glance.epoch)
    channels, positions = _channels(visit, glance), _positions(visit, glance)(visit)
    if len(channels) < 2:
        raise InputError("Choose at least two channels.")
    if faults := [f"{name} {glance.faults[name]}" for name in channels if name in glance.faults]:
        raise InputError(f"Leave out the channels that have no phase: {'; '.join(faults[:12])}.")
    files = chosen_recordings(visit)
    return ImportRecordings(
        files=tuple(each.id for each in files),
        positions=visit.get("places") if positions == "upload" else None,
        montage=None if positions in ("upload", "own") else positions,
        stem=NAME(visit).strip() or stem_of(files[0].name),
        bands=tuple(bands),
        channels=tuple(channels),
        epoch=EPOCH(visit),
        estimator=ESTIMATOR(visit),  # type: ignore[arg-type]
        **_reading(visit),
    )


@page.panel
def outcome(visit: Visit) -> Children:
    if not (glance := _glance(visit)):
        return None
    action = _action(visit, glance)
    job = queue.find(visit.store, action)
    with suppress(NotFoundError):  # its datasets have been removed since
        if job and job.state == "done":
            return _made([visit.store.open(each) for each in job.outcome])
    return card(None, job_control(visit, action, f"Make {counted(len(action.bands), 'network')}"))


def _made(datasets: list[Dataset]) -> Children:
    parts = []
    for dataset in datasets:
        if flow := Origin.of(dataset.manifest.report):
            opened = dcc.Link(f"Open {dataset.name}", href=link("/motifs", dataset=dataset.id, tab="weights"))
            parts += [opened, note(flow.method), verdict_text(flow.verdicts[0])]
    if len(datasets) > 1:
        both = link("/motifs", dataset=datasets[0].id, tab="clusters", versus=datasets[1].id)
        parts.append(dcc.Link("See their motif clusters side by side", href=both))
    return card("Ready", *parts)
