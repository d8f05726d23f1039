"""Does a community hold more of a keyword, or of a term, than chance would give it?"""

import re
from collections.abc import Sequence
from unicodedata import normalize

import numpy as np
import pandas as pd

from walkscope.annotations.headings import holds_synonyms
from walkscope.annotations.terms import GO_BRANCHES, NodeTerms, incidence
from walkscope.arrays import Array
from walkscope.errors import InputError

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


def term_enrichment(terms: NodeTerms, labels: Array) -> pd.DataFrame:
    """One row for each community and term that share a node, by community and rising p-value.

    The test is one-sided and hypergeometric, and its background is the nodes that have any term. `q_value` is the
    Benjamini-Hochberg correction within a community, over every term in the network, those it lacks included.
    """
    ontology = terms.ontology
    tested = np.flatnonzero((terms.inherited.sum(axis=0) > 0) & ~np.isin(ontology.names, GO_BRANCHES))
    has_term = terms.inherited[:, tested].astype(np.int64)
    annotated = np.diff(has_term.indptr) > 0
    members = np.flatnonzero(annotated & (labels >= 0))
    membership = incidence(np.column_stack([labels[members], members]), (max(labels.max(), 0) + 1, len(labels)))
    cells = (membership @ has_term).tocoo()
    sizes, totals, background = membership.sum(axis=1)[cells.row], has_term.sum(axis=0)[cells.col], annotated.sum()
    table = pd.DataFrame(
        {
            "community": cells.row,
            "term": ontology.ids[tested[cells.col]],
            "name": ontology.names[tested[cells.col]],
            "branch": ontology.branches[tested[cells.col]],
            "with_term": cells.data,
            "annotated": sizes,
            "network_with_term": totals,
            "network_annotated": background,
            "fold": cells.data / sizes * background / totals,
            "p_value": _at_least(cells.data, totals, sizes, background),
        }
    ).sort_values(["community", "p_value", "term"], ignore_index=True)
    # The terms that a community lacks have p = 1, so they rank last and only add to the number of tests.
    scaled = table["p_value"] * len(tested) / (table.groupby("community").cumcount() + 1)
    table["q_value"] = scaled[::-1].groupby(table["community"]).cummin().clip(upper=1)
    return table


def _at_least(hits: Array, marked: Array, drawn: Array, population: int) -> Array:
    from scipy.stats import hypergeom

    cases, inverse = np.unique(np.column_stack([hits, marked, drawn]), axis=0, return_inverse=True)
    return hypergeom.sf(cases[:, 0] - 1, population, cases[:, 1], cases[:, 2])[inverse.ravel()]
