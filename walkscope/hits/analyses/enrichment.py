"""The terms that a list of nodes has more of than chance would give it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from walkscope.analysis import Analysis, Caution, Context, Figures
from walkscope.annotations.analyses import QUICK_ANNOTATIONS, annotation_files, named_network, terms_of
from walkscope.annotations.figures import enriched_terms
from walkscope.annotations.validation import SIGNIFICANT, enrichment_verdict, genes_with, term_enrichment
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.hits.analyses.choosing import OfHits, OfHitsResult
from walkscope.hits.analyses.propagation import OfSpreading, Propagation
from walkscope.verdict import Verdict
from walkscope.wording import counted

NEIGHBOURS = (
    "Neighbours in a network share terms whatever the hits, so these terms describe the candidates, and do not "
    "confirm them."
)


class ListEnrichment(OfHits[pd.DataFrame]):
    name = "list-enrichment"
    title = "Terms of the hits"

    def is_quick(self, context: Context) -> bool:
        return _has_few_terms(context)

    def run(self, context: Context) -> pd.DataFrame:
        hits = self.hit_list(context)
        return _enrichment(context, hits.nodes, hits.background)


class CandidateEnrichment(OfSpreading[pd.DataFrame]):
    """The hits are in neither the list nor the background, or their own terms would lead."""

    name = "candidate-enrichment"
    title = "Terms of the candidates"

    def propagation(self, context: Context) -> Propagation:
        return Propagation(**{name: getattr(self, name) for name in Propagation.model_fields}).on(*context.datasets)

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        return [*super().needs(context), self.propagation(context)]

    def is_quick(self, context: Context) -> bool:
        return _has_few_terms(context)

    def tested(self, context: Context) -> Array:
        return context.get(self.propagation(context)).passing(self.hit_list(context).nodes)

    def run(self, context: Context) -> pd.DataFrame:
        if not len(tested := self.tested(context)):
            raise InputError(f"No candidate has q < {SIGNIFICANT}, so there are none whose terms could be tested.")
        others = np.setdiff1d(np.arange(context.network.n_nodes), self.hit_list(context).nodes)
        return _enrichment(context, tested, others)


def _has_few_terms(context: Context) -> bool:
    return terms_of(context.get(annotation_files(context))).direct.nnz <= 10 * QUICK_ANNOTATIONS


def _enrichment(context: Context, tested: Array, background: Array | None) -> pd.DataFrame:
    terms, nodes = terms_of(context.get(annotation_files(context))), np.arange(context.network.n_nodes)
    labels = np.isin(nodes, tested) - 1
    table = term_enrichment(terms, labels, None if background is None else np.isin(nodes, background))
    table["genes"] = genes_with(terms, table, labels, named_network(context).display_names)
    return table.drop(columns="community")


class _TermsResult(OfHitsResult[pd.DataFrame]):
    def verdicts(self) -> list[Verdict]:
        return [enrichment_verdict(self.value, "the list")]

    def table(self) -> pd.DataFrame:
        names = {"network_with_term": "background_with_term", "network_annotated": "background_annotated"}
        return self.value.rename(columns=names | {"p_value": "p", "q_value": "q"})

    def figures(self) -> Figures:
        return {"The most enriched terms": enriched_terms(self.value)} if (self.value["fold"] > 1).any() else {}

    def _methods(self, tested: str, among: str) -> str:
        return (
            f"Every term, inherited ones included, was tested for enrichment among {tested} by a one-sided "
            f"hypergeometric test against those of {among} that have a term, with the Benjamini-Hochberg "
            f"correction. Terms with q < {SIGNIFICANT} count as enriched."
        )


class ListEnrichmentResult(_TermsResult):
    analysis: ListEnrichment
    table_name = "terms"

    def methods(self) -> str:
        return self._methods(str(self.hit_list), self.hit_list.among)


class CandidateEnrichmentResult(_TermsResult):
    analysis: CandidateEnrichment
    table_name = "candidate-terms"

    def cautions(self) -> list[Caution]:
        return [*super().cautions(), Caution(NEIGHBOURS)]

    def methods(self) -> str:
        tested = f"the {counted(len(self.analysis.tested(self.context)), 'candidate')} with q < {SIGNIFICANT}"
        return self._methods(tested, "the nodes other than the hits")
