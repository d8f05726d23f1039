"""Adding and removing the files that say what is known about the nodes."""

from contextlib import suppress

import numpy as np
import pandas as pd
from dash import html

from pages.common.annotations import SAVED_AS, attach_annotations
from pages.kit.page import Children, Reply
from pages.kit.parts import card, facts, grid, more, note, row, wide
from pages.kit.visit import Visit
from pages.modules.page import page
from pages.modules.subject import simulated_note
from walkscope.annotations.analyses import ROLE, annotation_reading
from walkscope.errors import InputError
from walkscope.wording import listed


def layout() -> Children:
    return grid(add(), known(), wide(attached()), wide(preview()))


@page.panel
def add(visit: Visit) -> Children:
    kinds = [
        "A node table gives names, descriptions or labels: STRING's protein.info, SGD_features.tab, or your own.",
        "Terms come from a GMT or GAF file, gene2go, a UniProt, BioMart or MSigDB table, or your own table.",
        "An OBO file names the terms, and lets a node inherit those above its own.",
    ]
    zone = add_files.dropzone("Add annotation files", "Text, gzip or Excel; several at once if you like", multiple=True)
    return card("Add annotations", zone, *map(note, kinds), more("Encoding", SAVED_AS.control(visit)))


@page.command
def add_files(visit: Visit, uploads: list[str]) -> Reply:
    return Reply(message=attach_annotations(visit, uploads))


@page.command
def remove_file(visit: Visit, file: str) -> None:
    visit.store.remove(visit.store.attachment(visit.dataset, ROLE, file))


@page.panel
def known(visit: Visit) -> Children:
    terms, network = visit.value(annotation_reading(visit.store, visit.dataset)).terms, visit.named_network
    values = {
        "Nodes": network.n_nodes,
        "With a display name": (network.display_names != network.names).sum(),
        "With a term": np.count_nonzero(np.diff(terms.direct.indptr)) if terms else 0,
        "Terms, with ancestors": terms.ontology.n_terms if terms else 0,
    }
    own = visit.network.attributes.columns
    from_import = note(f"The dataset's own node table has {listed(own, 20)}.") if len(own) else None
    roots = note("A term that only names a branch, such as biological_process, is not counted.") if terms else None
    return card("What is known", facts(values), roots, from_import, simulated_note(visit))


@page.panel
def attached(visit: Visit) -> Children:
    analysis = annotation_reading(visit.store, visit.dataset)
    files, annotations = analysis.datasets[1:], None
    with suppress(InputError):  # the file that fails must stay removable
        annotations = visit.stored(analysis)
    rows = []
    for file, report in zip(files, annotations.reports if annotations else [""] * len(files), strict=True):
        remove = remove_file.button("Remove", confirm=f"Remove “{file.name}”?", file=file.id, size="compact-xs")
        rows.append(
            row(
                html.Strong(file.name, className="note"), note(report), remove if visit.store.can_change(file) else None
            )
        )
    return card("Files", *rows) if rows else None


@page.table("Annotated nodes", select="node")
def preview(visit: Visit) -> pd.DataFrame:
    visit.value(annotation_reading(visit.store, visit.dataset))
    network = visit.named_network
    return pd.concat([pd.DataFrame({"Name": network.display_names, "Id": network.names}), network.attributes], axis=1)
