"""Annotations for a network from any mix of node tables, gene-to-term tables, GMT, GAF and OBO files."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from walkscope.annotations.formats import read_annotation_table
from walkscope.annotations.obo import Vocabulary
from walkscope.annotations.tables import MatchedTable
from walkscope.annotations.terms import NodeTerms
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.network import Network
from walkscope.readers.files import first_bytes, open_text, unpacked
from walkscope.readers.options import DEFAULTS, Encoding
from walkscope.wording import counted, listed, quoted

_OBO = re.compile(rb"^(\xef\xbb\xbf)?(format-version:|\[Term\])", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Annotations:
    labels: Array | None = None
    """A display name for every node, if any file has some."""
    table: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Like `Network.attributes`."""
    terms: NodeTerms | None = None
    reports: tuple[str, ...] = ()
    """What each file gave, in a sentence."""

    def applied_to(self, network: Network) -> Network:
        """The network with these display names, and these columns beside its own."""
        own = network.attributes.drop(columns=self.table.columns, errors="ignore")
        labels = network.labels if self.labels is None else self.labels
        return replace(network, labels=labels, attributes=pd.concat([own, self.table], axis=1))


def read_annotations(
    paths: Iterable[Path | str], network: Network, encodings: Mapping[Path, Encoding] | None = None
) -> Annotations:
    """Files are read in order, and a later one may name the nodes by the display names of an earlier one."""
    named, vocabulary = network, Vocabulary()
    columns: dict[str, Array] = {}
    term_rows, reports = [], []
    for path in paths:
        encoding = (encodings or {}).get(Path(path), DEFAULTS.encoding)
        with unpacked(path) as plain_path:
            if plain_path.suffix.lower() == ".obo" or _OBO.search(first_bytes(plain_path)):
                reports.append(_read_ontology(plain_path, encoding, vocabulary))
                continue
            matched = MatchedTable(read_annotation_table(plain_path, encoding), named)
        labels, found, terms = matched.labels(), matched.columns(), matched.terms()
        if labels is not None:
            named = _with_labels(named, labels)
        for name, values in found.items():
            ambiguous = name in columns or name in network.attributes or re.fullmatch(r"column \d+", name)
            columns[f"{name} ({matched.table.name})" if ambiguous else name] = values
        if terms is not None:
            term_rows.append(terms)
        reports.append(_report(matched, labels is not None, list(found), terms))
    node_terms = vocabulary.node_terms(pd.concat(term_rows), network.n_nodes) if term_rows else None
    return Annotations(None if named is network else named.labels, pd.DataFrame(columns), node_terms, tuple(reports))


def _read_ontology(path: Path, encoding: Encoding, vocabulary: Vocabulary) -> str:
    with open_text(path, encoding) as lines:
        count = vocabulary.read(lines)
    if not count:
        raise InputError(f"{path.name} has no terms. An OBO file has a [Term] line, then an id line, for each.")
    return f"An ontology of {counted(count, 'term')}."


def _with_labels(network: Network, labels: Array) -> Network:
    """A node keeps the first display name that it was given."""
    unnamed = (network.display_names == network.names) & (labels != "")
    return replace(network, labels=np.where(unnamed, labels, network.display_names))


def _report(matched: MatchedTable, has_labels: bool, columns: list[str], terms: pd.DataFrame | None) -> str:
    parts = ["display names"] if has_labels else []
    parts += [f"{counted(len(columns), 'column')} ({listed(columns, 3)})"] if columns else []
    parts += [] if terms is None else [counted(terms["term"].nunique(), "term")]
    return (
        f"Names {matched.count:,} of the {matched.n_nodes:,} nodes in {quoted(matched.key)}, "
        f"and gives {', '.join(parts) or 'nothing about them'}."
    )
