"""The first stage: drop files, paste edges or try a sample."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import dash_mantine_components as dmc
from dash import dcc, html

from pages.common.cohorts import begin_cohort, files_by_name, group_sizes
from pages.kit.page import Attachment, Children, Reply
from pages.kit.parts import badge, card, field, form, grid, note, notice, row, stack
from pages.kit.visit import Visit
from pages.upload.common import address, page
from pages.upload.recordings import recording_files, take_recordings
from precompute.uploads import discard_loose
from walkscope.cohorts.files import holds_cohort
from walkscope.cohorts.naming import stem
from walkscope.errors import InputError
from walkscope.images.phantoms import experiment_zip
from walkscope.readers.formats.registry import FORMATS
from walkscope.readers.preview import is_quick, preview
from walkscope.readers.read import edges_and_nodes
from walkscope.readers.recordings.likeness import are_recordings
from walkscope.readers.samples import SAMPLES
from walkscope.settings import settings
from walkscope.store.dataset import Dataset
from walkscope.wording import counted

SampleName = Literal["edges", "spatial", "matrix"]
SAMPLE_LINES = 4
MASKS = "simulated-masks.zip"


def start(visit: Visit) -> Children:
    limits = settings()
    if not (limits.uploads or visit.store.is_administrator):
        return notice("Uploads are turned off on this server.", kind="info")
    formats = ", ".join(each.title for name, each in FORMATS.items() if name not in ("edges", "matrix", "image"))
    size = limits.max_file_bytes.human_readable(True, " ")
    privacy = "Nothing leaves this computer."
    if not visit.store.is_administrator:
        privacy = f"Only this browser sees your upload, which is deleted after {limits.upload_days:g} days."
    dropping = card(
        "From a file",
        html.Div(
            receive.dropzone(
                "Drop a network here", "with its node table, if it has one, or click to choose", multiple=True
            ),
            className="upload-drop",
        ),
        note(f"An edge table or adjacency matrix as CSV, TSV, text or Excel; or {formats}, BrainNet; zipped or not."),
        note("Or a segmented image of vessels or other tubes, to be traced: TIFF, NIfTI, PNG or a zip of slices."),
        note("Or EEG and MEG recordings, as EDF, BDF, FIF, EEGLAB's .set with its .fdt, CSV, .npy or .mat."),
        note("To compare groups, drop all their specimens at once, or a zip or a 3D array, with any sample sheet."),
        note(f"Up to {size}, {limits.max_nodes:,} nodes and {limits.max_edges:,} edges. {privacy}"),
    )
    area = dmc.Textarea(
        value="",
        placeholder="TP53  MDM2  0.9\nTP53  ATM  0.7\nATM  CHEK2  0.8",
        autosize=True,
        size="xs",
        minRows=6,
        maxRows=10,
        label="One edge on each line",
    )
    pasting = card(
        "Or paste edges",
        form(field("text", area), row(paste.button("Preview"))),
    )
    samples = grid(*map(_sample_card, SAMPLES), _masks_card())
    return stack(grid(dropping, pasting), uploads(), recording_files(), samples)


@page.panel
def uploads(visit: Visit) -> Children:
    own = [each for each in visit.store.listed() if visit.store.can_change(each) and not each.manifest.catalogue]
    rows = [
        html.Li(
            [dcc.Link(each.name, href=address(each)), _size(each) if each.is_read else badge("not imported", "caution")]
        )
        for each in reversed(own)
    ]
    return card("Your networks", html.Ul(rows, className="upload-list")) if rows else None


def _size(dataset: Dataset) -> Children:
    if dataset.manifest.kind == "cohort":
        return html.Span(group_sizes(dataset), className="hint")
    return html.Span(
        f"{counted(dataset.manifest.nodes, 'node')} · {counted(dataset.manifest.edges, 'edge')}", className="hint"
    )


def _sample_card(name: str) -> Children:
    sample = SAMPLES[name]
    files = sample.files()
    tops = [html.Pre("\n".join(text.splitlines()[:SAMPLE_LINES]), className="upload-sample") for text in files.values()]
    downloads = [
        save_sample.text_button(label, sample=name, file=file)
        for file, label in zip(files, ("Download", "Download its node table"), strict=False)
    ]
    buttons = row(try_sample.button("Try it", sample=name), *downloads)
    return card(sample.title, note(sample.description), row(*tops, fill=True), buttons, tools=badge("simulated"))


def _masks_card() -> Children:
    description = "A 3D image of vessels for each animal, named after its group. The treated have 30% narrower vessels."
    names = "\n".join(f"control_{number}.tif    treated_{number}.tif" for number in range(1, 5))
    download = save_masks.text_button("Download")
    parts = note(description), html.Pre(names, className="upload-sample"), row(try_masks.button("Try it"), download)
    return card("Masks of eight animals", *parts, tools=badge("simulated"))


@page.command
def receive(visit: Visit, uploads: list[str]) -> Reply:
    received = [visit.store.open(each) for each in uploads]
    if are_recordings([each.file() for each in received]):
        return take_recordings(visit, received)
    if holds_cohort(files_by_name(received)):
        return begin_cohort(visit, received)
    return begin_network(visit, received)


@page.command
def paste(visit: Visit, text: str) -> Reply:
    if not text.strip():
        raise InputError("Paste some edges first: two names on each line, and a weight if you have one.")
    return begin_network(visit, _received(visit, {"pasted-edges.txt": text}))


@page.command
def try_sample(visit: Visit, sample: SampleName) -> Reply:
    return begin_network(visit, _received(visit, SAMPLES[sample].files()), simulated=True)


@page.command
def save_sample(visit: Visit, sample: SampleName, file: str) -> Attachment:
    files = SAMPLES[sample].files()
    if file not in files:
        raise InputError("There is no such sample file.")
    return Attachment(file, files[file])


@page.command
def try_masks(visit: Visit) -> Reply:
    masks = experiment_zip()
    return begin_cohort(visit, [visit.store.receive(MASKS, io.BytesIO(masks), len(masks))], simulated=True)


@page.command
def save_masks(visit: Visit) -> Attachment:
    return Attachment(MASKS, experiment_zip())


def _received(visit: Visit, files: Mapping[str, str]) -> list[Dataset]:
    contents = {name: text.encode(errors="replace") for name, text in files.items()}
    return [visit.store.receive(name, io.BytesIO(content), len(content)) for name, content in contents.items()]


def begin_network(visit: Visit, received: list[Dataset], *, simulated: bool = False) -> Reply:
    """Make a dataset that waits for its import. A file that cannot be a network leaves nothing behind."""
    for upload in received:
        visit.store.check_can_change(upload)
    files = _by_role([upload.file() for upload in received])
    try:
        if not 0 < len(files) == len(received):
            raise InputError("Drop one network, and at most one node table with it.")
        if is_quick(files["network"]) and (seen := preview(files["network"])).is_hopeless:
            raise InputError(seen.problem)
        dataset = visit.store.create(stem(files["network"].name), files=files, simulated=simulated)
    except Exception:
        discard_loose(visit.store, [upload.id for upload in received])  # recordings that were kept stay
        raise
    for upload in received:
        visit.store.remove(upload)
    return Reply(goto=address(dataset))


def _by_role(paths: list[Path]) -> dict[str, Path]:
    """Of two files, the node table is the one whose name says so, or else the smaller."""
    network, nodes = edges_and_nodes([path.name for path in paths], None)
    ranked = sorted(paths, key=lambda path: (path.name == nodes, path.name != network, -path.stat().st_size))
    return dict(zip(("network", "nodes"), ranked, strict=False))
