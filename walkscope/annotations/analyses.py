"""The annotation files of a dataset, and what follows from them. Each is on the network and then its files."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Any, Self

import pandas as pd
from pydantic import Field

from walkscope.analysis import Analysis, Context, Engine, Result
from walkscope.annotations.read import Annotations, read_annotations
from walkscope.annotations.terms import NodeTerms
from walkscope.annotations.validation import term_enrichment
from walkscope.communities.analyses.measures import OfPartition
from walkscope.communities.analyses.partition import Partitioning
from walkscope.communities.comparison import labels_from_column
from walkscope.communities.partition import Partition
from walkscope.errors import InputError, WalkscopeError
from walkscope.network import Network
from walkscope.store.access import Store
from walkscope.store.dataset import Dataset

ROLE = "annotations"
SIGNIFICANT = 0.05
QUICK_BYTES = 8_000_000
PACKED = {".gz": 6, ".zip": 6, ".xlsx": 40}
"""How much more work a byte of such a file is than a byte of text."""


class ReadAnnotations(Analysis[Annotations]):
    name = "annotations"
    title = "Reading the annotations"
    reads_attached = ROLE
    version = 2
    uses_node_table = True

    def is_quick(self, context: Context) -> bool:
        paths = [each.file() for each in context.datasets[1:]]
        size = sum(path.stat().st_size * PACKED.get(path.suffix.lower(), 1) for path in paths)
        return not paths or (size <= QUICK_BYTES and context.dataset.manifest.nodes <= 50_000)

    def run(self, context: Context) -> Annotations:
        return read_annotations([each.file() for each in context.datasets[1:]], context.network)


def annotation_reading(store: Store, dataset: Dataset) -> Analysis[Annotations]:
    return ReadAnnotations().on(dataset, *store.attachments(dataset, ROLE))


@lru_cache(maxsize=4)
def annotated(network: Network, annotations: Annotations) -> Network:
    """One object for as long as the stored annotations stay loaded, so that what is derived from it can be cached."""
    return annotations.applied_to(network)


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


class ColumnLabels(Partitioning[Partition]):
    """The user's own groups, from a column of the node table or of an annotation file."""

    name = "labels"
    title = "Your own labels"
    reads_attached = ROLE
    uses_node_table = True

    column: Annotated[str, Field(max_length=1_000)]

    def placed(self, context: Context) -> Self:
        return self.on(*context.datasets)

    def needs(self, context: Context) -> Sequence[Analysis[Annotations]]:
        return [ReadAnnotations().on(*context.datasets)]

    def is_quick(self, context: Context) -> bool:
        return True

    def run(self, context: Context) -> Partition:
        attributes = context.get(self.needs(context)[0]).applied_to(context.network).attributes
        if self.column not in attributes:
            raise InputError(f"The nodes have no column “{self.column}”.")
        return Partition(*labels_from_column(attributes[self.column]))

    def label(self) -> str:
        return self.column


class TermEnrichment(OfPartition[pd.DataFrame]):
    name = "enrichment"
    title = "Term enrichment"
    reads_attached = ROLE

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        return [*super().needs(context), ReadAnnotations().on(*context.datasets)]

    def is_quick(self, context: Context) -> bool:
        return self._terms(context).direct.nnz <= 50_000

    def run(self, context: Context) -> pd.DataFrame:
        return term_enrichment(self._terms(context), self.communities(context).labels)

    def _terms(self, context: Context) -> NodeTerms:
        terms = context.get(ReadAnnotations().on(*context.datasets)).terms
        if terms is None:
            raise InputError("The nodes have no terms yet. Add a gene-to-term table or a GAF file.")
        return terms


class TermEnrichmentResult(Result[pd.DataFrame]):
    analysis: TermEnrichment

    def table(self) -> pd.DataFrame:
        found = self.value[self.value["q_value"] < SIGNIFICANT]
        return found.assign(community=self.analysis.communities(self.context).shown(found["community"].to_numpy()))

    def methods(self) -> str:
        return (
            f"Each community ({self.analysis.partition.label()}) was tested for enrichment in every term, inherited "
            "ones included, by a one-sided hypergeometric test against the network's annotated nodes, with the "
            f"Benjamini-Hochberg correction within each community. Terms with q < {SIGNIFICANT} are reported."
        )
