"""Predicted links against outside knowledge. The datasets are the network, and then the files that hold it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field

from walkscope.analysis import Analysis, Context, Figures, Result, Seed, Value
from walkscope.annotations.analyses import ROLE, ReadAnnotations, annotation_files
from walkscope.annotations.terms import NodeTerms
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.links.analyses.prediction import (
    FirstEvaluation,
    IndexNames,
    LinkAnalysis,
    LinkResult,
    PredictedLinks,
    Prediction,
    Repeats,
)
from walkscope.links.defaults import JUDGED_LINKS, SPARSIFICATIONS
from walkscope.links.indices import MAIN_INDICES
from walkscope.links.known import KnownLinks, Overlap, match_known_links, overlap, read_known_links
from walkscope.links.predictor import Predictor
from walkscope.links.ranking import Ranking
from walkscope.links.similarity import IS_A, PART_OF, SIMILAR, WangSimilarity
from walkscope.links.validation import Sparsification, Validation, sparsify, validate, worst_case

MAX_JUDGED = 10_000
QUICK_BYTES, QUICK_LINKS, QUICK_NODES, QUICK_TERMS = 10**6, 50_000, 20_000, 1_000
Judged = Annotated[int, Field(ge=2, le=MAX_JUDGED)]


class ByOntology(LinkAnalysis[Value]):
    reads_attached = ROLE

    indices: IndexNames = MAIN_INDICES
    top: Judged = JUDGED_LINKS
    seed: Seed = 0

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        return [annotation_files(context)]

    def terms(self, context: Context) -> NodeTerms:
        terms = context.get(self.needs(context)[0]).terms
        if terms is None:
            raise InputError("The annotations give no node a term. Add a GAF file or a gene-to-term table.")
        return terms


class OntologyPrecision(ByOntology[Validation]):
    name = "link-go"
    title = "Precision by GO similarity"

    def is_quick(self, context: Context) -> bool:
        return self.terms(context).ontology.n_terms <= QUICK_TERMS and self.ranks_quickly(context, self.indices)

    def run(self, context: Context) -> Validation:
        return validate(
            self.network(context).binary, WangSimilarity(self.terms(context)), **self.options, progress=context.progress
        )


class OntologyPrecisionResult(LinkResult[Validation]):
    analysis: OntologyPrecision
    table_name = "link-go"

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"index": self.value.indices, "aup": self.value.aup, "sampling_error": self.value.aup_error}
        )

    def figures(self) -> Figures:
        from walkscope.links.figures.evaluation import precision_curves

        return {"Precision of the predicted links by GO semantic similarity": precision_curves(self.value)}

    def methods(self) -> str:
        return (
            f"A pair predicted on {self.what_was_read()} counted as right when its Wang semantic similarity (is_a "
            f"{IS_A}, part_of {PART_OF}, best-match average) was at least {SIMILAR} in one of the three branches of "
            f"the Gene Ontology. AUP is the area under the precision curve of the first {self.analysis.top:,} "
            f"predictions, scaled to 1, in expectation over ties (seed {self.analysis.seed}); "
            f"{self.value.chance:.1%} of random unlinked pairs counted as right."
        )


class OntologySparsification(ByOntology[Sparsification]):
    name = "link-vup"
    title = "Precision under sparsification"

    repeats: Repeats = SPARSIFICATIONS

    def run(self, context: Context) -> Sparsification:
        network = self.network(context)
        return sparsify(
            network.binary,
            WangSimilarity(self.terms(context)),
            **self.options,
            names=network.names,
            progress=context.progress,
        )


class OntologySparsificationResult(LinkResult[Sparsification]):
    analysis: OntologySparsification
    table_name = "link-vup"

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"index": self.value.indices, "vup": self.value.vup, "standard_error": self.value.vup_error}
        )

    def methods(self) -> str:
        return (
            f"VUP is the area, scaled to 1, under the AUP of the first {self.analysis.top:,} predictions as 0 to "
            f"{self.value.levels[-1]:.0%} of the links were removed at random without splitting a component "
            f"({self.analysis.repeats:,} repeats, seed {self.analysis.seed})."
        )


@dataclass(frozen=True)
class KnownOverlap:
    known: KnownLinks
    overlap: Overlap


class KnownLinkOverlap(LinkAnalysis[KnownOverlap]):
    """The last dataset is the list of known links: an uploaded file, or another network."""

    name = "link-overlap"
    title = "Overlap with known links"
    version = 2
    reads_attached = ROLE
    uses_node_table = True

    indices: IndexNames = MAIN_INDICES
    top: Judged = JUDGED_LINKS

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        """The list may name the nodes as their annotations do."""
        if len(context.datasets) < 2:
            raise InputError("An overlap needs a list of known links. Add one to the dataset.")
        return [ReadAnnotations().on(*context.datasets[:-1])]

    def is_quick(self, context: Context) -> bool:
        listed = context.datasets[-1]
        is_short = (
            listed.manifest.edges <= QUICK_LINKS if listed.is_read else listed.file().stat().st_size <= QUICK_BYTES
        )
        return is_short and context.dataset.manifest.nodes <= QUICK_NODES and self.ranks_quickly(context, self.indices)

    def run(self, context: Context) -> KnownOverlap:
        network, listed = context.get(self.needs(context)[0]).applied_to(self.network(context)), context.datasets[-1]
        known = (
            match_known_links(network, listed.network) if listed.is_read else read_known_links(listed.file(), network)
        )
        return KnownOverlap(known, overlap(Predictor(network.binary), known, **self.options, progress=context.progress))


class KnownLinkOverlapResult(LinkResult[KnownOverlap]):
    analysis: KnownLinkOverlap
    table_name = "link-overlap"

    def table(self) -> pd.DataFrame:
        return self.value.overlap.table()

    def methods(self) -> str:
        return (
            f"Each index's first {self.analysis.top:,} predictions were looked up, in expectation over ties, among the "
            f"{len(self.value.known.pairs):,} links of “{self.context.datasets[-1].name}” that the network lacks."
        )


class ConfirmedLinks(PredictedLinks):
    """The predictions that a list of known links has. Its datasets are those of the overlap."""

    name = "link-confirmed"
    title = "Confirmed predictions"
    reads_attached = ROLE

    top: Judged = JUDGED_LINKS

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        return [KnownLinkOverlap(threshold=self.threshold, top=self.top).on(*context.datasets)]


class ConfirmedLinksResult(LinkResult[Prediction]):
    analysis: ConfirmedLinks
    table_name = "link-confirmed"

    def table(self) -> pd.DataFrame:
        known = self.context.get(self.analysis.needs(self.context)[0]).known
        return confirmed_links(self.value.ranking, known, self.network.names)


class WorstCase(Analysis[pd.DataFrame]):
    """Each index's lowest prediction power over several networks."""

    name = "link-worst-case"
    title = "Worst case across networks"

    def needs(self, context: Context) -> Sequence[FirstEvaluation]:
        if len(context.datasets) < 2:
            raise InputError("A worst case needs two or more networks.")
        return [FirstEvaluation().on(dataset) for dataset in context.datasets]

    def run(self, context: Context) -> pd.DataFrame:
        powers = {}
        for need in self.needs(context):
            if (found := context.get(need)) is None:
                raise InputError(f"“{need.datasets[0].name}” is complete, or too dense to be evaluated.")
            powers[need.datasets[0].name] = dict(zip(found.indices, found.power[0], strict=True))
        return worst_case(powers)


class WorstCaseResult(Result[pd.DataFrame]):
    analysis: WorstCase
    table_name = "link-worst-case"

    def table(self) -> pd.DataFrame:
        return self.value


def confirmed_links(ranking: Ranking, known: KnownLinks, names: Array) -> pd.DataFrame:
    code = [np.int64(len(names)), 1]
    _, rows, known_rows = np.intersect1d(ranking.pairs @ code, known.pairs @ code, return_indices=True)
    table = ranking.table(names).iloc[rows][["rank", "source", "target", "score"]]
    return table.assign(confidence=known.confidence[known_rows]).sort_values("rank", kind="stable", ignore_index=True)
