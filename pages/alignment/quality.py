"""How good the alignment is, what became of each edge, and the files to take away."""

import pandas as pd

from pages.alignment.choices import aligned, aligned_if_ready, named, page, pair, request
from pages.alignment.controls import unanswered
from pages.alignment.networks import not_ready
from pages.kit.page import Attachment, Children
from pages.kit.parts import card, facts, note, row
from pages.kit.verdicts import verdict_text
from pages.kit.visit import Visit
from walkscope.alignment.analyses import AlignRewired
from walkscope.alignment.chance import NULL
from walkscope.alignment.files import distinct_stems, minaa_tables
from walkscope.alignment.wording import PAPERS, methods_text, quality_figures
from walkscope.errors import NotFoundError

COLUMNS = {
    "fate": "Fate",
    "g_source": "In G",
    "g_target": "Other end in G",
    "h_source": "In H",
    "h_target": "Other end in H",
    "g_sign": "Sign in G",
    "h_sign": "Sign in H",
}


@page.panel
def measures(visit: Visit) -> Children:
    if waiting := unanswered(visit):
        return waiting
    alignment = aligned(visit)
    explanation = (
        "Edge correctness is the conserved share of the edges of the network with fewer nodes (G, if they have as "
        "many). S3 also counts against it the edges that only the other has between matched nodes. The common "
        "subgraph is connected by conserved edges."
    )
    analysis, datasets = request(visit)
    rewired = AlignRewired(alignment=analysis).on(*datasets)
    verdicts = [] if visit.stored(rewired) is None else visit.result(rewired).verdicts()
    return card("Quality", *map(verdict_text, verdicts), facts(quality_figures(alignment)), note(explanation))


@page.table("Against rewired networks")
def against_chance(visit: Visit) -> pd.DataFrame:
    if aligned_if_ready(visit) is None:
        return not_ready()
    analysis, datasets = request(visit)
    rewired = AlignRewired(alignment=analysis)
    table = visit.value(rewired.on(*datasets))
    table = table.set_axis(["Measure", "Observed", "Rewired mean", "SD", "z", "p"], axis="columns")
    table.attrs["note"] = f"Any two networks can be aligned, so G was also aligned with {rewired.copies} {NULL}."
    return named(visit, table)


@page.table("Edges")
def edges(visit: Visit) -> pd.DataFrame:
    if (alignment := aligned_if_ready(visit)) is None:
        return not_ready()
    table = alignment.edges.sort_values("fate", key=lambda fates: fates == "conserved", kind="stable")  # changes first
    table = table[list(COLUMNS)].rename(columns=COLUMNS)
    table.attrs["note"] = (
        "A lost edge is only in G, and a gained one only in H. An unmatched one has an end without a partner."
    )
    return named(visit, table)


@page.command
def save_table(visit: Visit, name: str) -> Attachment:
    tables = minaa_tables(aligned(visit), *distinct_stems(*pair(visit).names))
    if name not in tables:
        raise NotFoundError("This alignment has no such table.")
    return Attachment(name, (line.encode() for line in tables[name]))


@page.panel
def for_a_paper(visit: Visit) -> Children:
    if (alignment := aligned_if_ready(visit)) is None:
        return None
    names = minaa_tables(alignment, *distinct_stems(*pair(visit).names))
    return card(
        "Methods and files",
        note(methods_text(alignment)),
        *map(note, PAPERS),
        row(*(save_table.button(name, name=name) for name in names)),
    )
