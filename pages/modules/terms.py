"""The terms that each community has more of than chance would give it."""

import pandas as pd

from pages.common.partitions import Chosen
from pages.kit.charts import chart
from pages.kit.page import Children
from pages.kit.parts import card, facts, note, wide, workspace
from pages.kit.visit import Visit
from pages.modules import subject
from pages.modules.page import page
from pages.modules.subject import METHOD, opened
from walkscope.annotations.analyses import SIGNIFICANT, TermEnrichment, annotation_reading
from walkscope.annotations.figures import enriched_terms

HEADINGS = {
    "name": "Term",
    "term": "Id",
    "branch": "Branch",
    "with_term": "With term",
    "annotated": "Annotated",
    "network_with_term": "In network",
    "fold": "Fold",
    "p_value": "p-value",
    "q_value": "q-value",
}


def layout() -> Children:
    side = [background(), subject.names(), subject.cost(), subject.method()]
    return workspace([subject.picture(), strongest()], side, [wide(own_terms()), wide(all_terms())])


def enrichment(chosen: Chosen) -> pd.DataFrame | None:
    """None when the nodes have no terms."""
    visit = chosen.visit
    analysis = annotation_reading(visit.store, visit.dataset)
    if visit.value(analysis).terms is None:
        return None
    return visit.value(TermEnrichment(partition=chosen.analysis).on(*analysis.datasets))


def of_community(chosen: Chosen) -> pd.DataFrame | None:
    table = enrichment(chosen)
    return None if table is None else table[table["community"] == opened(chosen)]


@page.panel
def background(visit: Visit) -> Children:
    chosen = METHOD(visit)
    if (rows := of_community(chosen)) is None:
        return subject.lacking("terms")
    name = chosen.partition.name_of(opened(chosen))
    if rows.empty:
        return card(name, note("None of its nodes has a term."))
    values = {
        "Annotated members": rows["annotated"].iloc[0],
        f"Terms with q < {SIGNIFICANT}": (rows["q_value"] < SIGNIFICANT).sum(),
    }
    meaning = note(
        f"A hypergeometric test against the network's {rows['network_annotated'].iloc[0]:,} annotated nodes. "
        "The q-value is the Benjamini-Hochberg correction over all terms and communities."
    )
    return card(name, facts(values), meaning, subject.simulated_note(visit))


@page.panel
def strongest(visit: Visit) -> Children:
    chosen = METHOD(visit)
    if (rows := of_community(chosen)) is None or (rows := rows[rows["fold"] > 1]).empty:
        return None
    figure = enriched_terms(rows)
    return chart(visit, "Most enriched terms", figure, explanation=f"Bars that pass the line have q < {SIGNIFICANT}.")


def headed(rows: pd.DataFrame | None, empty: str) -> pd.DataFrame:
    table = pd.DataFrame(columns=list(HEADINGS)) if rows is None else rows[list(HEADINGS)]
    table = table.assign(branch=table["branch"].str.replace("_", " ")).rename(columns=HEADINGS)
    table.attrs["empty"] = "The nodes have no terms yet." if rows is None else empty
    return table


@page.table("Terms of the open community")
def own_terms(visit: Visit) -> pd.DataFrame:
    chosen = METHOD(visit)
    table = headed(of_community(chosen), "None of its nodes has a term.")
    table.attrs["title"] = f"Terms of {chosen.partition.name_of(opened(chosen))}"
    return table


@page.table("Enriched terms of every community", select="community")
def all_terms(visit: Visit) -> pd.DataFrame:
    chosen = METHOD(visit)
    if (rows := enrichment(chosen)) is not None:
        rows = rows[rows["q_value"] < SIGNIFICANT].set_index("community")
    table = headed(rows, f"No term has q < {SIGNIFICANT} in any community.").drop(columns="Branch")
    table.insert(0, "Community", chosen.partition.shown(table.index.to_numpy(dtype=int)))
    table.attrs["note"] = f"Every term with q < {SIGNIFICANT}. Click a row to open its community."
    return table
