"""The terms that a list of nodes has more of than chance would give it."""

import numpy as np
import pandas as pd

from walkscope.analysis import Context, Figures
from walkscope.annotations.analyses import QUICK_ANNOTATIONS, annotation_files, named_network, terms_of
from walkscope.annotations.figures import enriched_terms
from walkscope.annotations.validation import SIGNIFICANT, enrichment_verdict, genes_with, term_enrichment
from walkscope.hits.analyses.choosing import OfHits, OfHitsResult
from walkscope.verdict import Verdict


class ListEnrichment(OfHits[pd.DataFrame]):
    name = "list-enrichment"
    title = "Terms of the hits"

    def is_quick(self, context: Context) -> bool:
        return terms_of(context.get(annotation_files(context))).direct.nnz <= 10 * QUICK_ANNOTATIONS

    def run(self, context: Context) -> pd.DataFrame:
        terms, hits = terms_of(context.get(annotation_files(context))), self.hit_list(context)
        nodes = np.arange(context.network.n_nodes)
        labels = np.isin(nodes, hits.nodes) - 1
        table = term_enrichment(terms, labels, None if hits.background is None else np.isin(nodes, hits.background))
        table["genes"] = genes_with(terms, table, labels, named_network(context).display_names)
        return table.drop(columns="community")


class ListEnrichmentResult(OfHitsResult[pd.DataFrame]):
    analysis: ListEnrichment
    table_name = "terms"

    def verdicts(self) -> list[Verdict]:
        return [enrichment_verdict(self.value, "the list")]

    def table(self) -> pd.DataFrame:
        names = {"network_with_term": "background_with_term", "network_annotated": "background_annotated"}
        return self.value.rename(columns=names | {"p_value": "p", "q_value": "q"})

    def figures(self) -> Figures:
        return {"The most enriched terms": enriched_terms(self.value)} if (self.value["fold"] > 1).any() else {}

    def methods(self) -> str:
        return (
            f"Every term, inherited ones included, was tested for enrichment among {self.hit_list} by a one-sided "
            f"hypergeometric test against those of {self.hit_list.among} that have a term, with the Benjamini-Hochberg "
            f"correction. Terms with q < {SIGNIFICANT} count as enriched."
        )
