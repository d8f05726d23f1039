"""What a table says about the nodes: their display names, aliases, columns and terms."""

import re
from functools import cached_property

import numpy as np
import pandas as pd

from walkscope.annotations import headings
from walkscope.annotations.headings import headed, heading, holds_synonyms, lists_go_terms
from walkscope.annotations.matching import match_rows
from walkscope.annotations.terms import GO_BRANCHES
from walkscope.arrays import Array
from walkscope.network import Network
from walkscope.readers.node_tables import attribute_values
from walkscope.readers.numbers import is_missing
from walkscope.readers.table import Table

ALIASES = "aliases"
_BRANCHES = {
    spelling: branch
    for branch, *codes in zip(GO_BRANCHES, "pfc", ("bp", "mf", "cc"), ("process", "function", "component"), strict=True)
    for spelling in (heading(branch), *codes)
}
_TERM_ID = re.compile(r"\b(?!PMID|ECO:)[A-Z]{2,}:\d{7}\b")
_NAMED_TERM = re.compile(rf"\s*([^;]+?) ?[\[(]({_TERM_ID.pattern})[\])]")
_NOT = re.compile(r"(\w+[|,] ?)?NOT([|, _]+[a-z_]+)*")
_DENIAL = re.compile(r"(?<![a-z])not(?![a-z])|^(true|yes|1)$", re.IGNORECASE)
_SAMPLE = 200


class MatchedTable:
    """The rows of a table that name a node, and the node of each."""

    def __init__(self, table: Table, network: Network) -> None:
        self._matches, self._network = match_rows(table, network), network
        self.table, self.nodes, self.key = table.take(self._matches.rows), self._matches.nodes, self._matches.key
        self.count, self.n_nodes = len(np.unique(self.nodes)), network.n_nodes

    @cached_property
    def is_long(self) -> bool:
        """Whether nodes have a row for each of their terms, beyond a few rows entered twice."""
        if self._find("gsname", "termname", *headings.EVIDENCE):
            return True
        return len(self.table.to_frame().drop_duplicates()) > 1.2 * self.count

    def labels(self) -> Array | None:
        """Display names, with "" where there is none."""
        column = self._label_column
        return None if column is None else self._per_node(self._filled(column))

    def columns(self) -> dict[str, Array]:
        """In a table with a row for each term, only a description that is the same in all of a node's rows."""
        names = [name for name in self._other_columns if not holds_synonyms(name)]
        if self.is_long:
            names = [name for name in headed(names, ("description", "genedescription")) if self._describes_nodes(name)]
        columns = {name: attribute_values(self.table, name) for name in names}
        found = {name: self._per_node(values) for name, values in columns.items() if values is not None}
        return found | ({ALIASES: aliases} if any(aliases := self._aliases()) else {})

    def terms(self) -> pd.DataFrame | None:
        """Rows of node, term, name and branch. A cell may hold several ids."""
        columns = self._term_columns()
        if not columns:
            return None
        counts = ~self._is_denied(columns)
        return pd.concat([self._terms_in(column)[counts] for column in columns]).pipe(_one_term_a_row)

    @cached_property
    def _other_columns(self) -> list[str]:
        return [name for name in self.table.columns if name not in (self.key, self._label_column)]

    @cached_property
    def _label_column(self) -> str | None:
        """A "label" that many nodes share is a group, and no name."""
        for column in headed(self.table.columns, headings.SYMBOLS):
            names = [name for name in self._per_node(self.table.text(column)) if name]
            if len(set(names)) > 0.8 * len(names):
                return column
        return None

    def _aliases(self) -> Array:
        """Each node's further ids and unambiguous synonyms, between bars."""
        rows = pd.DataFrame({"node": self.nodes}, index=self._matches.rows)
        parts = [
            rows.assign(name=self._filled(column)) for column in headed(self.table.columns, sorted(headings.NAMES))
        ]
        names = pd.concat([*parts, rows.join(self._matches.synonyms.rename("name"), how="inner")]).drop_duplicates()
        nodes, texts = names["node"].to_numpy(), names["name"].to_numpy(dtype=object)
        labels = self.labels()
        known = [self._network.names, self._network.display_names, *([] if labels is None else [labels])]
        is_new = np.all([texts != "", *(texts != each[nodes] for each in known)], axis=0)
        is_new &= ~names["name"].duplicated(keep=False).to_numpy()
        joined = pd.Series(texts[is_new], dtype=object).groupby(nodes[is_new]).agg("|".join)
        return joined.reindex(range(self.n_nodes), fill_value="").to_numpy(dtype=object)

    def _term_columns(self) -> list[str]:
        others = [name for name in self._other_columns if heading(name) != "withfrom" and not holds_synonyms(name)]
        if sets := headed(others, ("gsname", "geneset")):
            return sets[:1]
        if with_ids := list(filter(self._holds_term_ids, others)):
            return list(filter(lists_go_terms, with_ids)) or with_ids[:1]
        if named := headed(others, headings.TERMS):
            return named[:1]
        if not self.is_long or any(map(holds_synonyms, self.table.columns)):
            return []
        return [name for name in others if heading(name) not in headings.NAMES and not self._describes_nodes(name)][:1]

    def _holds_term_ids(self, column: str) -> bool:
        filled = [cell for cell in pd.unique(self.table.text(column))[:_SAMPLE] if not is_missing(cell)]
        return 2 * sum(bool(_TERM_ID.search(cell)) for cell in filled) > len(filled)

    def _is_denied(self, term_columns: list[str]) -> Array:
        """Rows that say that a gene does NOT have their term, or that nothing is known of it (the evidence ND)."""
        denied = np.zeros(len(self.nodes), dtype=bool)
        for column in set(self._other_columns) - {*term_columns, self._term_name_column(term_columns[0])}:
            codes, cells = pd.factorize(self.table.text(column))
            if heading(column) in headings.QUALIFIERS:
                denies = [bool(_DENIAL.search(cell)) for cell in cells]
            elif heading(column) in headings.EVIDENCE:
                denies = [cell == "ND" for cell in cells]
            else:
                denies = [heading(column) not in headings.NAMES and bool(_NOT.fullmatch(cell)) for cell in cells]
            denied |= np.array(denies)[codes]
        return denied

    def _terms_in(self, column: str) -> pd.DataFrame:
        if lists_go_terms(column):
            branches = next((_BRANCHES[word] for word in _BRANCHES if heading(column).endswith(word) and word[1:]), "")
            return pd.DataFrame({"node": self.nodes, "cell": self.table.text(column), "name": "", "branch": branches})
        texts = pd.Series(self._filled(self._find(*headings.BRANCHES)))
        named = {text: _BRANCHES.get(heading(text.removesuffix("(Gene Ontology)")), text) for text in texts.unique()}
        rows = {"cell": self.table.text(column), "name": self._filled(self._term_name_column(column))}
        return pd.DataFrame({"node": self.nodes, **rows, "branch": texts.map(named)})

    def _term_name_column(self, terms: str) -> str | None:
        others = [name for name in self._other_columns if name != terms]
        described = [name for name in headed(others, ["description"]) if not self._describes_nodes(name)]
        return next(iter(headed(others, headings.TERM_NAMES) + described), None)

    def _describes_nodes(self, column: str) -> bool:
        return len(set(zip(self.nodes.tolist(), self.table.text(column), strict=True))) <= 1.05 * self.count

    def _find(self, *names: str) -> str | None:
        return next(iter(headed(self._other_columns, names)), None)

    def _filled(self, column: str | None) -> Array:
        """A column's texts, with "" for NCBI's dash."""
        texts = np.full(len(self.nodes), "", dtype=object) if column is None else self.table.text(column)
        return np.where(texts == "-", "", texts)

    def _per_node(self, values: Array) -> Array:
        """Each node's value in its first row."""
        spread = np.full(self.n_nodes, "" if values.dtype == object else np.nan, dtype=values.dtype)
        nodes, first = np.unique(self.nodes, return_index=True)
        spread[nodes] = values[first]
        return spread


def _one_term_a_row(rows: pd.DataFrame) -> pd.DataFrame:
    """A term is named in its cell, as in "DNA repair [GO:0006281]", or else by the row if it is the only one there."""
    codes, cells = pd.factorize(rows["cell"].to_numpy(dtype=object))
    found = []
    for code, cell in enumerate(cells):
        ids = _TERM_ID.findall(cell) or ([] if is_missing(cell) else [cell])
        names = {term: name for name, term in _NAMED_TERM.findall(cell)}
        found += [(code, term, names.get(term, ""), len(ids) == 1) for term in ids]
    terms = pd.DataFrame(found, columns=["code", "term", "own_name", "is_alone"]).astype({"code": np.int64})
    rows = rows.assign(code=codes).merge(terms, on="code")
    names = np.where((rows["own_name"] == "") & rows["is_alone"].astype(bool), rows["name"], rows["own_name"])
    return rows.assign(name=names)[["node", "term", "name", "branch"]]
