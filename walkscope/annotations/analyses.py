"""The annotation files of a dataset, and what follows from them. Each is on the network and then its files."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import pandas as pd

from walkscope.analysis import Analysis, Context, Engine, Result, Words
from walkscope.annotations.read import Annotations, read_annotations
from walkscope.annotations.terms import NodeTerms
from walkscope.annotations.validation import (
    SIGNIFICANT,
    description_columns,
    enrichment_verdict,
    genes_with,
    keyword_validation,
    keyword_verdict,
    mentions,
    term_enrichment,
)
from walkscope.arrays import Array
from walkscope.communities.analyses.measures import OfPartition
from walkscope.communities.analyses.partition import Partitioning
from walkscope.communities.comparison import labels_from_column
from walkscope.communities.partition import Partition
from walkscope.errors import InputError, WalkscopeError
from walkscope.network import Network
from walkscope.readers.options import Encoding, ReadOptions
from walkscope.store.access import Store
from walkscope.store.dataset import Dataset
from walkscope.verdict import Verdict

ROLE = "annotations"
QUICK_BYTES, QUICK_NODES, QUICK_ANNOTATIONS = 8_000_000, 50_000, 50_000
PACKED = {".gz": 6, ".zip": 6, ".xlsx": 40}
"""How much more work a byte of such a file is than a byte of text."""


class ReadAnnotations(Analysis[Annotations]):
    name = "annotations"
    title = "Reading the annotations"
    reads_attached = ROLE
    version = 2
    uses_node_table = True

    def is_quick(self, context: Context) -> bool:
        return is_quick_to_read(context.dataset, context.datasets[1:])

    def run(self, context: Context) -> Annotations:
        encodings = {each.file(): encoding_of(each) for each in context.datasets[1:]}
        return read_annotations([each.file() for each in context.datasets[1:]], context.network, encodings)


def encoding_of(file: Dataset) -> Encoding:
    """It is chosen when the file is attached."""
    return ReadOptions(**file.manifest.options).encoding


def is_quick_to_read(dataset: Dataset, files: Sequence[Dataset]) -> bool:
    size = sum(each.file().stat().st_size * PACKED.get(each.file().suffix.lower(), 1) for each in files)
    return not files or (size <= QUICK_BYTES and dataset.manifest.nodes <= QUICK_NODES)


def annotation_reading(store: Store, dataset: Dataset) -> Analysis[Annotations]:
    return ReadAnnotations().on(dataset, *store.attachments(dataset, ROLE))


@lru_cache(maxsize=4)
def annotated(network: Network, annotations: Annotations) -> Network:
    """One object for as long as the stored annotations stay loaded, so that what is derived from it can be cached."""
    return annotations.applied_to(network)


def annotation_files(context: Context) -> Analysis[Annotations]:
    """The reading of the annotation files among an analysis's datasets."""
    files = [each for each in context.datasets[1:] if each.manifest.role == ROLE]
    return ReadAnnotations().on(context.dataset, *files)


def named_network(context: Context) -> Network:
    """For an analysis that has `annotation_files` among its needs."""
    return annotated(context.network, context.get(annotation_files(context)))


def _if_read(store: Store, analysis: Analysis[Annotations]) -> Annotations | None:
    """What the annotation files hold; None if there are none, or they have not been read yet."""
    if len(analysis.datasets) > 1:
        with suppress(WalkscopeError):
            return Engine(store).result(analysis, only_quick=True).value
    return None


def annotated_network(store: Store, dataset: Dataset) -> Network:
    """The network with the display names and columns of its annotation files, as far as they have been read."""
    annotations = _if_read(store, annotation_reading(store, dataset))
    return dataset.network if annotations is None else annotated(dataset.network, annotations)


def applied_files(store: Store, dataset: Dataset) -> tuple[Dataset, ...]:
    """The annotation files that `annotated_network` draws on."""
    analysis = annotation_reading(store, dataset)
    return () if _if_read(store, analysis) is None else analysis.datasets[1:]


def terms_of(annotations: Annotations) -> NodeTerms:
    if annotations.terms is None:
        raise InputError("The nodes have no terms yet. Add a gene-to-term table, or a GMT or GAF file.")
    return annotations.terms


class ColumnLabels(Partitioning[Partition]):
    """The user's own groups, from a column of the node table or of an annotation file."""

    name = "labels"
    title = "Your own labels"
    reads_attached = ROLE
    uses_node_table = True

    column: Words

    def placed(self, context: Context) -> Self:
        return self.on(*context.datasets)

    def needs(self, context: Context) -> Sequence[Analysis[Annotations]]:
        return [annotation_files(context)]

    def is_quick(self, context: Context) -> bool:
        return True

    def run(self, context: Context) -> Partition:
        attributes = named_network(context).attributes
        if self.column not in attributes:
            raise InputError(f"The nodes have no column “{self.column}”.")
        return Partition(*labels_from_column(attributes[self.column]))

    def label(self) -> str:
        return self.column


class TermEnrichment(OfPartition[pd.DataFrame]):
    name = "enrichment"
    title = "Term enrichment"
    version = 2
    reads_attached = ROLE

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        return [*super().needs(context), annotation_files(context)]

    def is_quick(self, context: Context) -> bool:
        return terms_of(context.get(annotation_files(context))).direct.nnz <= QUICK_ANNOTATIONS

    def run(self, context: Context) -> pd.DataFrame:
        return term_enrichment(terms_of(context.get(annotation_files(context))), self.communities(context).labels)


class TermEnrichmentResult(Result[pd.DataFrame]):
    analysis: TermEnrichment
    table_name = "enrichment"

    def verdicts(self) -> list[Verdict]:
        return [enrichment_verdict(self.value)]

    def table(self) -> pd.DataFrame:
        found = self.with_genes(self.value[self.value["q_value"] < SIGNIFICANT])
        return found.assign(community=self.analysis.communities(self.context).shown(found["community"].to_numpy()))

    def with_genes(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Some rows of the value, and the community's nodes that have each term."""
        annotations = self.context.get(annotation_files(self.context))
        names, labels = (
            annotated(self.network, annotations).display_names,
            self.analysis.communities(self.context).labels,
        )
        return rows.assign(genes=genes_with(terms_of(annotations), rows, labels, names))

    def methods(self) -> str:
        return (
            f"Each community ({self.analysis.partition.label()}) was tested for enrichment in every term, inherited "
            "ones included, by a one-sided hypergeometric test against the network's annotated nodes, with one "
            "Benjamini-Hochberg correction over all pairs of a community and a term. "
            f"Terms with q < {SIGNIFICANT} are reported."
        )


@dataclass(frozen=True, eq=False)
class KeywordCounts:
    has_word: Array
    """A boolean for each node."""
    communities: pd.DataFrame


class KeywordTest(OfPartition[KeywordCounts]):
    name = "keyword"
    title = "A keyword in the communities"
    reads_attached = ROLE
    uses_node_table = True

    word: Words = ""
    column: Words | None = None
    """By default, the nodes' description."""
    in_terms: bool = False
    """Search the names of each node's terms, and no column."""

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        return [*super().needs(context), annotation_files(context)]

    def is_quick(self, context: Context) -> bool:
        return True

    def run(self, context: Context) -> KeywordCounts:
        annotations = context.get(annotation_files(context))
        attributes = annotated(context.network, annotations).attributes
        if self.in_terms:
            terms = terms_of(annotations)
            has_word = terms.inherited @ mentions(pd.DataFrame({"name": terms.ontology.names}), self.word)
        elif self.column is None or self.column in attributes:
            has_word = mentions(
                attributes[[self.column] if self.column else description_columns(attributes)[:1]], self.word
            )
        else:
            raise InputError(f"The nodes have no column “{self.column}”.")
        return KeywordCounts(has_word, keyword_validation(has_word, self.communities(context).labels))


class KeywordTestResult(Result[KeywordCounts]):
    analysis: KeywordTest
    table_name = "keyword"

    def verdicts(self) -> list[Verdict]:
        return [self.verdict(int(self.value.communities["p_value"].to_numpy().argmin()))]

    def verdict(self, community: int) -> Verdict:
        name = self.analysis.communities(self.context).name_of(community)
        return keyword_verdict(self.value.communities, community, self.analysis.word, name)

    def table(self) -> pd.DataFrame:
        table = self.value.communities.assign(community=self.analysis.communities(self.context).shown())
        return table.sort_values("p_value", kind="stable")

    def methods(self) -> str:
        place = "the names of their terms" if self.analysis.in_terms else self.analysis.column or "their description"
        return (
            f"Each community ({self.analysis.partition.label()}) was tested for nodes with “{self.analysis.word}” in "
            f"{place}, by a one-sided hypergeometric test against all nodes, with the Benjamini-Hochberg correction "
            "over the communities."
        )
