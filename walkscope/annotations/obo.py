"""Ontologies in the OBO flat file format."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from walkscope.annotations.terms import GO_BRANCHES, GO_ROOTS, NodeTerms, Ontology, incidence
from walkscope.arrays import Array


@dataclass
class Term:
    name: str = ""
    branch: str = ""
    is_a: list[str] = field(default_factory=list)
    part_of: list[str] = field(default_factory=list)


@dataclass
class Vocabulary:
    terms: dict[str, Term] = field(default_factory=dict)
    renamed: dict[str, str] = field(default_factory=dict)
    """The current id of each merged or replaced term."""

    def read(self, lines: Iterable[str]) -> int:
        """Add the terms of an OBO file, and count them. Of the relations, only is_a and part_of imply membership."""
        count = 0
        for tags in _term_stanzas(lines):
            term_id = _ids(tags["id"])[0]
            if tags.get("is_obsolete") == ["true"]:
                self.renamed[term_id] = _ids(tags.get("replaced_by", [term_id]))[0]
                continue
            relations = [value.split() for value in tags.get("relationship", [])]
            wholes = [words[1] for words in relations if words[0] == "part_of" and len(words) > 1]
            name, branch = tags.get("name", [term_id])[0], tags.get("namespace", [""])[0]
            self.terms[term_id] = Term(name, branch, _ids(tags.get("is_a", [])), wholes)
            self.renamed |= dict.fromkeys(_ids(tags.get("alt_id", [])), term_id)
            count += 1
        return count

    def node_terms(self, rows: pd.DataFrame, n_nodes: int) -> NodeTerms | None:
        """From rows of node, term, name and branch. The ontology keeps those terms and their ancestors."""
        rows = rows.assign(term=[self.renamed.get(term, term) for term in rows["term"]])
        # Of a term's rows, some may lack its name or its branch.
        described = rows[["name", "branch"]].replace("", None).groupby(rows["term"].to_numpy()).first().fillna("")
        terms = {term: Term(name or term, branch) for term, name, branch in described.itertuples()} | self.terms
        # A gene of unknown function is given its branch's root, which says nothing about it.
        roots = [*GO_ROOTS, *(term_id for term_id, term in terms.items() if term.name in GO_BRANCHES)]
        rows = rows[~rows["term"].isin(roots)]
        if rows.empty:
            return None
        ids = pd.Index(sorted(_with_ancestors(rows["term"].unique(), terms)), dtype=object)
        kept = [terms[term_id] for term_id in ids]
        ontology = Ontology(
            ids.to_numpy(),
            np.array([term.name for term in kept], dtype=object),
            np.array([term.branch for term in kept], dtype=object),
            _edges([term.is_a for term in kept], ids),
            _edges([term.part_of for term in kept], ids),
        )
        pairs = np.column_stack([rows["node"], ids.get_indexer(rows["term"])])
        return NodeTerms(ontology, incidence(pairs, (n_nodes, len(ids))))


def _term_stanzas(lines: Iterable[str]) -> Iterator[dict[str, list[str]]]:
    kind = ""
    tags: dict[str, list[str]] = {}
    for line in (*lines, "[End]"):
        if line.startswith("["):
            if kind == "[Term]" and "id" in tags:
                yield tags
            kind, tags = line.strip(), {}
        else:
            tag, _, value = line.partition(":")
            if value := value.strip():
                tags.setdefault(tag.strip(), []).append(value)


def _ids(values: list[str]) -> list[str]:
    """An id may be followed by a comment or by modifiers."""
    return [value.split()[0] for value in values]


def _with_ancestors(used: Iterable[str], terms: Mapping[str, Term]) -> set[str]:
    kept: set[str] = set()
    pending = list(used)
    while pending:
        if (term_id := pending.pop()) in terms and term_id not in kept:
            kept.add(term_id)
            pending += terms[term_id].is_a + terms[term_id].part_of
    return kept


def _edges(parents: list[list[str]], ids: pd.Index) -> Array:
    pairs = [(child, ids.get_loc(parent)) for child, each in enumerate(parents) for parent in each if parent in ids]
    return np.array(pairs, dtype=np.int32).reshape(-1, 2)
