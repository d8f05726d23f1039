"""Does a community, or any list of nodes, hold more of a keyword or of a term than chance would give it?"""

import re
from collections.abc import Sequence
from unicodedata import normalize

import numpy as np
import pandas as pd

from walkscope.annotations.headings import holds_synonyms
from walkscope.annotations.terms import GO_BRANCHES, NodeTerms, incidence
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.monte_carlo import LEVEL
from walkscope.verdict import Verdict

SIGNIFICANT = LEVEL
"""The q below which a term, a word or a node is reported."""
_DESCRIPTION = re.compile(r"description|annotation|function|comment", re.IGNORECASE)


def mentions(texts: pd.DataFrame, keyword: str) -> Array:
    """True for each row that has the keyword in a text column, in any case. Commas separate alternatives."""
    words = [word.strip().casefold() for word in normalize("NFKC", keyword).split(",") if word.strip()]
    if not words:
        raise InputError('Type a word, or part of one, such as "telomer".')
    columns = text_columns(texts)
    if not columns:
        raise InputError("The nodes have no descriptions to search. Add a table of annotations first.")
    folded = [texts[column].str.normalize("NFKC").str.casefold() for column in columns]
    return np.any([cells.str.contains(word, regex=False) for cells in folded for word in words], axis=0)


def text_columns(table: pd.DataFrame) -> Sequence[str]:
    return list(table.select_dtypes(exclude="number").columns)


def description_columns(table: pd.DataFrame) -> Sequence[str]:
    """The text columns that are headed like descriptions; without any, the one with the longest texts."""
    columns = text_columns(table)
    if headed := [column for column in columns if _DESCRIPTION.match(column)]:
        return headed
    columns = [column for column in columns if not holds_synonyms(column)]
    return sorted(columns, key=lambda column: -table[column].head(1_000).str.len().sum())[:1]


def keyword_validation(has_word: Array, labels: Array) -> pd.DataFrame:
    """One row per community. `p_value` is the chance of as many hits or more among nodes drawn from the network."""
    from scipy.stats import false_discovery_control

    grouped, total = labels >= 0, int(has_word.sum())
    sizes = np.bincount(labels[grouped])
    hits = np.bincount(labels[grouped & has_word], minlength=len(sizes))
    p_values = _at_least(hits, np.full(len(sizes), total), sizes, len(labels))
    return pd.DataFrame(
        {
            "community": np.arange(len(sizes)),
            "size": sizes,
            "with_word": hits,
            "share_of_community": hits / np.maximum(sizes, 1),
            "share_of_network": total / len(labels),
            "share_captured": hits / max(total, 1),
            "p_value": p_values,
            "q_value": false_discovery_control(p_values),
        }
    )


def keyword_verdict(table: pd.DataFrame, community: int, word: str, name: str) -> Verdict:
    """From `keyword_validation`. It goes by q, since any community may have been picked after a look at all."""
    row, null = table.iloc[community], "as many nodes drawn at random"
    answer, fold = bool(row["q_value"] < SIGNIFICANT), row["share_of_community"] / max(row["share_of_network"], 1e-300)
    sentence = (
        f"“{word}” is {'' if answer else 'not shown to be '}more common in {name} than chance: "
        f"{row['with_word']:,.0f} of its {row['size']:,.0f} nodes have it, where {null} would give "
        f"{row['size'] * row['share_of_network']:.1f} ({_q_text(row['q_value'])}, over {len(table):,} "
        "communities)."
    )
    return Verdict(f"Does “{word}” gather in {name}?", answer, float(fold), null, float(row["q_value"]), sentence)


def term_enrichment(terms: NodeTerms, labels: Array, background: Array | None = None) -> pd.DataFrame:
    """One row for each community and term that share a node, by community and rising p-value.

    The test is one-sided and hypergeometric. It draws from the nodes that have any term, or from those of them that
    are true in `background`. `q_value` is one Benjamini-Hochberg correction over every pair of a community and a term
    among these nodes, those that share no node included.
    """
    ontology = terms.ontology
    among = np.arange(len(labels)) if background is None else np.flatnonzero(background)
    inherited, labels = terms.inherited[among], labels[among]
    tested = np.flatnonzero((inherited.sum(axis=0) > 0) & ~np.isin(ontology.names, GO_BRANCHES))
    has_term = inherited[:, tested].astype(np.int64)
    annotated = np.diff(has_term.indptr) > 0
    members = np.flatnonzero(annotated & (labels >= 0))
    membership = incidence(np.column_stack([labels[members], members]), (max(labels.max(), 0) + 1, len(labels)))
    cells = (membership @ has_term).tocoo()
    sizes, totals, population = membership.sum(axis=1)[cells.row], has_term.sum(axis=0)[cells.col], annotated.sum()
    table = pd.DataFrame(
        {
            "community": cells.row,
            "term": ontology.ids[tested[cells.col]],
            "name": ontology.names[tested[cells.col]],
            "branch": ontology.branches[tested[cells.col]],
            "with_term": cells.data,
            "annotated": sizes,
            "network_with_term": totals,
            "network_annotated": population,
            "fold": cells.data / sizes * population / totals,
            "p_value": _at_least(cells.data, totals, sizes, population),
        }
    ).sort_values("p_value", kind="stable")
    # The terms that a community lacks have p = 1, so they rank last and only add to the number of tests.
    scaled = table["p_value"] * len(tested) * len(np.unique(labels[members])) / np.arange(1, len(table) + 1)
    table["q_value"] = scaled[::-1].cummin().clip(upper=1)
    return table.sort_values(["community", "p_value", "term"], ignore_index=True)


def enrichment_verdict(table: pd.DataFrame, subject: str = "any community") -> Verdict:
    """From `term_enrichment`. The smallest q is Simes's p-value for "no term is enriched anywhere"."""
    question, null = f"Is any term enriched in {subject}?", "as many annotated nodes drawn at random"
    if table.empty:
        return Verdict(question, None, None, null, None, "None of these nodes has a term, so none can be tested.")
    found, least = table["term"][table["q_value"] < SIGNIFICANT].nunique(), float(table["q_value"].min())
    terms = {0: f"No term is enriched in {subject}", 1: "1 term is enriched"}.get(
        found, f"{found:,} terms are enriched"
    )
    sentence = f"{terms}: against {null}, with one correction over all tests, the least is {_q_text(least)}."
    return Verdict(question, found > 0, float(found), null, least, sentence)


def genes_with(terms: NodeTerms, rows: pd.DataFrame, labels: Array, names: Array) -> list[str]:
    """For each row of `term_enrichment`, the names of its community's nodes that have its term."""
    by_term = terms.inherited.tocsc()
    genes = []
    for community, term in zip(rows["community"], pd.Index(terms.ontology.ids).get_indexer(rows["term"]), strict=True):
        nodes = by_term.indices[by_term.indptr[term] : by_term.indptr[term + 1]]
        genes.append(", ".join(sorted(names[nodes[labels[nodes] == community]])))
    return genes


def _q_text(q: float) -> str:
    return f"q = {q:.2g}" if q > 0 else "q < 1e-300"


def _at_least(hits: Array, marked: Array, drawn: Array, population: int) -> Array:
    from scipy.stats import hypergeom

    cases, inverse = np.unique(np.column_stack([hits, marked, drawn]), axis=0, return_inverse=True)
    return hypergeom.sf(cases[:, 0] - 1, population, cases[:, 1], cases[:, 2])[inverse.ravel()]
