"""The terms that the nodes of interest, or a community, have more of than chance would give them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pages.kit.charts import chart
from pages.kit.controls import Choice
from pages.kit.page import Children, Picture
from pages.kit.parts import card, facts, note, notice, stack, wide, workspace
from pages.kit.visit import Visit
from pages.modules import hits, subject
from pages.modules.candidates import propagated, spreading
from pages.modules.page import page
from pages.modules.subject import METHOD, opened
from walkscope.annotations.analyses import TermEnrichment, TermEnrichmentResult, annotation_reading
from walkscope.annotations.figures import enriched_terms
from walkscope.annotations.terms import NodeTerms
from walkscope.annotations.validation import SIGNIFICANT
from walkscope.arrays import Array
from walkscope.figures.scene import Scene
from walkscope.hits.analyses.enrichment import NEIGHBOURS, CandidateEnrichment, ListEnrichment

OF_LIST, OF_CANDIDATES, OF_COMMUNITY = "list", "candidates", "community"
FEW_HITS = 10
HEADINGS = {
    "name": "Term",
    "q_value": "q-value",
    "p_value": "p-value",
    "fold": "Fold",
    "with_term": "With term",
    "network_with_term": "In background",
    "genes": "Genes",
    "term": "Id",
    "branch": "Branch",
}


@dataclass(frozen=True, eq=False)
class Tested:
    name: str
    nodes: Array
    rows: pd.DataFrame
    """As `term_enrichment` gives them, with their genes."""
    correction: str


def layout() -> Children:
    side = [background(), hits.names(), community_controls()]
    return workspace([tested_picture(), strongest()], side, [wide(own_terms()), wide(every_community())])


def terms_of(visit: Visit) -> Choice:
    """A handful of nodes has too few terms to test, so it opens on their community."""
    default = OF_LIST if len(hits.hit_nodes(visit)) > FEW_HITS else OF_COMMUNITY
    options = {OF_LIST: "Your nodes", OF_CANDIDATES: "Candidates", OF_COMMUNITY: "Community"}
    return Choice("terms-of", "Test", options, default, look="segments")


def _is_of_list(visit: Visit) -> bool:
    return hits.has_hits(visit) and terms_of(visit)(visit) != OF_COMMUNITY


def _is_of_candidates(visit: Visit) -> bool:
    return hits.has_hits(visit) and terms_of(visit)(visit) == OF_CANDIDATES


def _node_terms(visit: Visit) -> NodeTerms | None:
    return visit.value(annotation_reading(visit.store, visit.dataset)).terms


def _of_communities(visit: Visit) -> TermEnrichmentResult:
    result = visit.result(visit.engine.placed(TermEnrichment(partition=METHOD(visit).analysis), visit.dataset))
    assert isinstance(result, TermEnrichmentResult)
    return result


def tested(visit: Visit) -> Tested | None:
    """None when the nodes have no terms."""
    if _node_terms(visit) is None:
        return None
    if _is_of_candidates(visit):
        rows = visit.value(hits.of_hits(visit, CandidateEnrichment, **spreading(visit)))
        return Tested("the candidates", propagated(visit).passing(), rows, "all terms")
    if _is_of_list(visit):
        rows = visit.value(hits.of_hits(visit, ListEnrichment))
        return Tested("your nodes", hits.hit_nodes(visit), rows, "all terms")
    result, chosen = _of_communities(visit), METHOD(visit)
    rows = result.with_genes(result.value[result.value["community"] == opened(chosen)])
    members = np.flatnonzero(chosen.partition.labels == opened(chosen))
    return Tested(chosen.partition.name_of(opened(chosen)), members, rows, "all terms in all communities")


@page.scene
def tested_picture(visit: Visit) -> Scene | Picture:
    if not _is_of_list(visit):
        return subject.picture.draw(visit)
    nodes, name = hits.hit_nodes(visit), "Your nodes"
    if _is_of_candidates(visit):
        nodes, name = propagated(visit).passing(), f"Candidates, q < {SIGNIFICANT}"
    return subject.alone(np.isin(np.arange(visit.network.n_nodes), nodes), "Tested", name, [])


@page.panel
def background(visit: Visit) -> Children:
    choice = terms_of(visit).control(visit) if hits.has_hits(visit) else None
    return card(None, choice, tested_summary())


@page.panel
def tested_summary(visit: Visit) -> Children:
    if (found := tested(visit)) is None:
        return subject.lacking("terms")
    if found.rows.empty:
        return note(f"No node of {found.name} has a term.")
    values = {
        f"Annotated in {found.name}": found.rows["annotated"].iloc[0],
        f"Terms with q < {SIGNIFICANT}": (found.rows["q_value"] < SIGNIFICANT).sum(),
    }
    meaning = note(
        f"A hypergeometric test against a background of {found.rows['network_annotated'].iloc[0]:,} annotated nodes. "
        f"The q-value is one Benjamini-Hochberg correction over {found.correction}."
    )
    return stack(
        facts(values), meaning, notice(NEIGHBOURS) if _is_of_candidates(visit) else None, subject.simulated_note(visit)
    )


@page.panel
def community_controls(visit: Visit) -> Children:
    return None if _is_of_list(visit) else [subject.cost(), subject.method()]


@page.cached_panel
def strongest(visit: Visit) -> Children:
    if (found := tested(visit)) is None or not (found.rows["fold"] > 1).any():
        return None
    explanation = f"Bars that pass the line have q < {SIGNIFICANT}."
    return chart(visit, "Most enriched terms", enriched_terms(found.rows), explanation=explanation)


def _headed(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[list(HEADINGS)].assign(branch=rows["branch"].astype(str).str.replace("_", " ")).rename(columns=HEADINGS)


def _without_terms() -> pd.DataFrame:
    table = pd.DataFrame()
    table.attrs["empty"] = "The nodes have no terms yet."
    return table


def _with_terms(visit: Visit, rows: pd.DataFrame) -> Array:
    found, terms = tested(visit), _node_terms(visit)
    assert found and terms
    has_one = terms.inherited @ np.isin(terms.ontology.ids, rows["Id"])
    return found.nodes[has_one[found.nodes]]


@page.table("Terms", nodes=_with_terms)
def own_terms(visit: Visit) -> pd.DataFrame:
    if (found := tested(visit)) is None:
        return _without_terms()
    table = _headed(found.rows)
    table.attrs = {"title": f"Terms of {found.name}", "empty": "None of these nodes has a term.", "row name": "{0}"}
    return table


@page.panel
def every_community(visit: Visit) -> Children:
    return None if _is_of_list(visit) else all_terms()


@page.table("Enriched terms of every community", select="community", nodes=METHOD.members)
def all_terms(visit: Visit) -> pd.DataFrame:
    if _node_terms(visit) is None:
        return _without_terms()
    result = _of_communities(visit)
    rows = result.table().set_axis(result.value["community"][result.value["q_value"] < SIGNIFICANT])
    table = _headed(rows).drop(columns="Branch")
    table.insert(0, "Community", rows["community"].to_numpy())
    sentence = result.verdicts()[0].sentence
    table.attrs = {"empty": sentence, "note": f"{sentence} Click a row to open its community."}
    table.attrs["method"] = METHOD(visit).analysis.label()
    return table
