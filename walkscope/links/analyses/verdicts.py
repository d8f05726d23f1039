"""The verdicts on links, each against rewirings of the network."""

from typing import Self, TypeVar

import pandas as pd

from walkscope.analysis import Context, Seed
from walkscope.links.analyses.prediction import IndexNames, LinkAnalysis, LinkResult, Repeats
from walkscope.links.analyses.validation import ByOntology
from walkscope.links.defaults import quick_experiment, quick_indices
from walkscope.links.evaluation import evaluate
from walkscope.links.go_support import BOTH_NULLS, GoSupport, judge_go_support
from walkscope.links.indices import MAIN_INDICES
from walkscope.links.local_communities import LocalStructure, judge_local_communities
from walkscope.links.predictability import Predictability, against_rewirings, repeats_on_rewirings
from walkscope.links.repeats import LEVELS, work_of_repeat
from walkscope.links.rewiring import ATTEMPTS_PER_LINK, REWIRINGS
from walkscope.links.similarity import WangSimilarity
from walkscope.monte_carlo import DRAWS
from walkscope.progress import portion
from walkscope.verdict import Verdict

QUICK_REWIRED_EDGES = 5_000
Tested = TypeVar("Tested", Predictability, LocalStructure, GoSupport)


class VerdictResult(LinkResult[Tested]):
    def verdicts(self) -> list[Verdict]:
        return [self.value.verdict()]

    def table(self) -> pd.DataFrame:
        return self.with_threshold(self.value.table())


class Predictable(LinkAnalysis[Predictability]):
    name = "link-rewirings"
    title = "Link prediction against rewirings"

    indices: IndexNames | None = None
    repeats: Repeats | None = None
    """Both are by default those of the first evaluation."""
    seed: Seed = 0

    def resolved(self, context: Context) -> Self:
        analysis = super().resolved(context)
        if self.indices and self.repeats:
            return analysis
        graph = self.graph(context)
        indices = self.indices or quick_indices(graph) or MAIN_INDICES
        repeats = self.repeats or quick_experiment(graph, indices).repeats
        return analysis.model_copy(update={"indices": indices, "repeats": repeats})

    def is_quick(self, context: Context) -> bool:
        assert self.indices and self.repeats
        if context.dataset.manifest.edges > QUICK_REWIRED_EDGES:
            return False
        repeats = repeats_on_rewirings(work_of_repeat(self.graph(context), self.indices, LEVELS[:1]))
        return self.ranks_quickly(context, self.indices, LEVELS[:1], self.repeats + DRAWS * repeats)

    def run(self, context: Context) -> Predictability:
        network, progress = self.network(context), context.progress
        evaluation = evaluate(
            network.binary, **self.options, levels=LEVELS[:1], names=network.names, progress=portion(progress, 0, 0.2)
        )
        return against_rewirings(
            network.binary, evaluation, seed=self.seed, names=network.names, progress=portion(progress, 0.2, 1)
        )


class PredictableResult(VerdictResult[Predictability]):
    analysis: Predictable
    table_name = "link-rewirings"

    def verdicts(self) -> list[Verdict]:
        return [*super().verdicts(), self.value.family_verdict()]

    def methods(self) -> str:
        return (
            f"The precision of each index on {self.what_was_read()} was ranked among its precisions on {REWIRINGS} "
            f"({ATTEMPTS_PER_LINK} attempted switches per link, seed {self.analysis.seed}), corrected over the indices "
            "by the maximum statistic."
        )


class Organised(LinkAnalysis[LocalStructure]):
    name = "lcp-rewirings"
    title = "Local communities against rewirings"

    seed: Seed = 0

    def is_quick(self, context: Context) -> bool:
        return context.dataset.manifest.edges <= QUICK_REWIRED_EDGES

    def run(self, context: Context) -> LocalStructure:
        network = self.network(context)
        return judge_local_communities(network.binary, seed=self.seed, names=network.names, progress=context.progress)


class OrganisedResult(VerdictResult[LocalStructure]):
    analysis: Organised
    table_name = "lcp-rewirings"

    def methods(self) -> str:
        return (
            f"The mean number of links among a link's common neighbours in {self.what_was_read()}, and its "
            f"LCP-correlation, were ranked among those of {REWIRINGS} (seed {self.analysis.seed})."
        )


class SupportedByOntology(ByOntology[GoSupport]):
    name = "link-go-rewirings"
    title = "GO similarity against rewirings"

    def run(self, context: Context) -> GoSupport:
        network, similarity = self.network(context), WangSimilarity(self.terms(context))
        return judge_go_support(
            network.binary, similarity, **self.options, names=network.names, progress=context.progress
        )


class SupportedByOntologyResult(VerdictResult[GoSupport]):
    analysis: SupportedByOntology
    table_name = "link-go-rewirings"

    def methods(self) -> str:
        return (
            f"Each index's AUP, in any branch of the Gene Ontology and in each apart, was ranked among {DRAWS} draws "
            f"of two nulls: {BOTH_NULLS} (seed {self.analysis.seed}). The larger p was kept, corrected over indices "
            "and branches by the maximum statistic."
        )
