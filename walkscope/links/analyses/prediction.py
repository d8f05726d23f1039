"""Predicted links, and their evaluation by removing and re-predicting links."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self
from weakref import WeakKeyDictionary

import pandas as pd
from pydantic import AfterValidator, Field

from walkscope.analysis import Analysis, Caution, Context, Figures, Result, Seed, Value
from walkscope.arrays import Array, Sparse
from walkscope.dense import thresholded
from walkscope.figures.scene import Links, Scene
from walkscope.links.defaults import Experiment, quick_experiment, quick_indices
from walkscope.links.evaluation import Evaluation, evaluate
from walkscope.links.explanation import nothing_to_predict
from walkscope.links.graph import Graph
from walkscope.links.indices import INDICES, MAIN_INDICES, find_index, find_indices
from walkscope.links.predictor import Predictor
from walkscope.links.ranking import Ranking
from walkscope.links.repeats import LEVELS, work_of_repeat
from walkscope.motifs.analyses.thresholds import Threshold, links_read, resolved_threshold
from walkscope.network import Network
from walkscope.walk.walker import direction_cautions

CANNISTRACI = (
    "Cannistraci CV, Alanis-Lobato G, Ravasi T (2013). From link-prediction in brain connectomes and protein "
    "interactomes to the local-community-paradigm in complex networks. Scientific Reports 3, 1613."
)
LISTED = 1_000
REPEATS = 100
QUICK_EDGES, QUICK_PLANNING_EDGES = 10**6, 10**5
QUICK_WORK = 1.6e8
FALLBACK_INDEX = "RA"

IndexName = Annotated[str, AfterValidator(lambda name: find_index(name).name)]
IndexNames = Annotated[tuple[str, ...], AfterValidator(find_indices)]
Repeats = Annotated[int, Field(ge=2, le=100_000)]

_GRAPHS: WeakKeyDictionary[Network, Graph] = WeakKeyDictionary()
"""Each forecast of work reads the graph, and a page or the pipeline makes several."""


class LinkAnalysis(Analysis[Value]):
    """It reads the links above a threshold, without their weights and direction."""

    threshold: Threshold = None
    """By default that of the motifs, which is 0, for every link, unless the network needs one."""

    def resolved(self, context: Context) -> Self:
        return self.model_copy(update={"threshold": resolved_threshold(context, self.threshold)})

    @property
    def options(self) -> dict[str, Any]:
        return self.model_dump(exclude={"threshold"})

    def network(self, context: Context) -> Network:
        return thresholded(context.network, resolved_threshold(context, self.threshold))

    def graph(self, context: Context) -> Graph:
        network = self.network(context)
        if network not in _GRAPHS:
            _GRAPHS[network] = Graph(network.binary)
        return _GRAPHS[network]

    def ranks_quickly(
        self, context: Context, indices: Iterable[str], levels: Iterable[float] = (0,), repeats: int = 1
    ) -> bool:
        """Whether ranking the network this often ends within about a second."""
        is_small = context.dataset.manifest.edges <= QUICK_EDGES
        return is_small and repeats * work_of_repeat(self.graph(context), indices, levels) <= QUICK_WORK


class LinkResult(Result[Value]):
    analysis: LinkAnalysis[Value]
    cites: ClassVar[Sequence[str]] = (CANNISTRACI,)

    def cautions(self) -> list[Caution]:
        return direction_cautions(self.network)

    def what_was_read(self) -> str:
        threshold = resolved_threshold(self.context, self.analysis.threshold)
        return "the unweighted, undirected network" + (f" of {links_read(threshold)}" if threshold else "")

    def with_threshold(self, table: pd.DataFrame) -> pd.DataFrame:
        threshold = resolved_threshold(self.context, self.analysis.threshold)
        return table.assign(threshold=threshold) if threshold else table


def _evaluation_methods(value: Evaluation, network: str, seed: int) -> str:
    shares, repeats = ", ".join(f"{level:.0%}" for level in value.levels), f"{value.repeats:,} repeats"
    if value.later_repeats != value.repeats:
        repeats += f" at the first level and {value.later_repeats:,} at the others"
    outcome = "no index clearly beat a random ranking"
    if best := value.best():
        column = value.indices.index(best)
        outcome = (
            f"{best} did best, at {value.power[0, column]:.1f} dB (standard error {value.power_error[0, column]:.2g})"
        )
    return (
        f"The link indices {', '.join(value.indices)} were evaluated on {network} by removing "
        f"{shares} of its links at random ({repeats}, seed {seed}), ranking all unlinked pairs, and "
        "taking the precision of as many top pairs as links were removed, in expectation over the order of ties. "
        f"Prediction power is 10 log₁₀(precision/chance); with {value.levels[0]:.0%} removed, {outcome}."
    )


def _evaluation_figures(value: Evaluation) -> Figures:
    from walkscope.links.figures.evaluation import power_bars, power_curves

    figure = power_curves(value) if len(value.levels) > 1 else power_bars(value)
    return {"Prediction power of the link indices, with standard errors": figure}


class FirstEvaluation(LinkAnalysis[Evaluation | None]):
    """As much evaluation as is quick; None for a network that is too dense for any, or complete."""

    name = "link-evaluation"
    title = "Choosing a link index"

    def is_quick(self, context: Context) -> bool:
        if context.dataset.manifest.edges > QUICK_PLANNING_EDGES:
            return False
        indices, plan = _planned(graph := self.graph(context))
        return plan is None or plan.work(graph, indices) <= QUICK_WORK

    def run(self, context: Context) -> Evaluation | None:
        network, (indices, plan) = self.network(context), _planned(self.graph(context))
        if plan is None:
            return None
        return evaluate(network.binary, indices=indices, **vars(plan), names=network.names, progress=context.progress)


class FirstEvaluationResult(LinkResult[Evaluation | None]):
    analysis: FirstEvaluation
    table_name = "link-evaluation"

    def table(self) -> pd.DataFrame | None:
        return self.with_threshold(self.value.table()) if self.value else None

    def figures(self) -> Figures:
        return _evaluation_figures(self.value) if self.value else {}

    def methods(self) -> str:
        return _evaluation_methods(self.value, self.what_was_read(), seed=0) if self.value else ""


def _planned(graph: Graph) -> tuple[tuple[str, ...], Experiment | None]:
    indices = quick_indices(graph)
    is_possible = indices and graph.n_links >= 2 and not nothing_to_predict(graph)
    return indices, quick_experiment(graph, indices) if is_possible else None


class LinkEvaluation(LinkAnalysis[Evaluation]):
    name = "link-experiment"
    title = "Removing and re-predicting links"

    indices: IndexNames = MAIN_INDICES
    levels: Annotated[tuple[Annotated[float, Field(gt=0, lt=1)], ...], Field(min_length=1, max_length=99)] = LEVELS
    repeats: Repeats = REPEATS
    seed: Seed = 0

    def is_quick(self, context: Context) -> bool:
        return self.ranks_quickly(context, self.indices, self.levels, self.repeats)

    def run(self, context: Context) -> Evaluation:
        return evaluate(
            self.network(context).binary, **self.options, names=context.network.names, progress=context.progress
        )


class LinkEvaluationResult(LinkResult[Evaluation]):
    analysis: LinkEvaluation
    table_name = "link-experiment"

    def table(self) -> pd.DataFrame:
        return self.with_threshold(self.value.table())

    def figures(self) -> Figures:
        return _evaluation_figures(self.value)

    def methods(self) -> str:
        return _evaluation_methods(self.value, self.what_was_read(), self.analysis.seed)


@dataclass(frozen=True)
class Prediction:
    index: str
    ranking: Ranking
    model: Array | None
    """What ISOMAP, HRG or SBM fitted, from which any node's own ranking follows at once."""


_RANKED: WeakKeyDictionary[Network, dict[tuple[str, int, int], Ranking]] = WeakKeyDictionary()
"""The paper's ten indices cost one pass over the pairs, so the nine that were not asked for wait here."""


class PredictedLinks(LinkAnalysis[Prediction]):
    name = "links"
    title = "Predicted links"

    index: IndexName | None = None
    """By default the one that did best."""
    top: Annotated[int, Field(ge=1)] = LISTED
    seed: Seed = 0

    def resolved(self, context: Context) -> Self:
        analysis = super().resolved(context)
        if analysis.index:
            return analysis
        evaluation = context.get(FirstEvaluation(threshold=analysis.threshold))
        return analysis.model_copy(update={"index": (evaluation and evaluation.best()) or FALLBACK_INDEX})

    def is_quick(self, context: Context) -> bool:
        return self.top <= LISTED and self.ranks_quickly(context, [str(self.index)])

    def run(self, context: Context) -> Prediction:
        index, network = str(self.index), self.network(context)
        predictor, ranked = Predictor(network.binary, seed=self.seed), _RANKED.get(network, {})
        if (ranking := ranked.get((index, self.top, self.seed))) is None:
            together = MAIN_INDICES if index in MAIN_INDICES else [index]
            rankings = predictor.top_links(together, top=self.top, progress=context.progress)
            _RANKED[network] = {(name, self.top, self.seed): each for name, each in rankings.items()}
            ranking = rankings[index]
        return Prediction(index, ranking, predictor.model(index))


class PredictedLinksResult(LinkResult[Prediction]):
    analysis: PredictedLinks
    table_name = "links"

    def table(self) -> pd.DataFrame:
        table = self.with_threshold(self.value.ranking.table(self.network.names).assign(index=self.value.index))
        errors = stored_predictor(self.analysis.network(self.context).binary, self.value).errors(
            self.value.index, self.value.ranking.pairs
        )
        return table if errors is None else table.assign(standard_error=errors)

    def figures(self) -> Figures:
        pairs = self.value.ranking.pairs[:100]
        caption = f"The {len(pairs)} best links that {self.value.index} predicts"
        scene = Scene(links=[Links(pairs, "Predicted links")], show_edges=not self.analysis.threshold)
        return {caption: scene} if len(pairs) else {}

    def methods(self) -> str:
        index = INDICES[self.value.index]
        return (
            f"Missing links were predicted on {self.what_was_read()} with the index {index.name} "
            f"({index.title}: {index.formula}). Tied pairs share a rank, and are listed in random order "
            f"(seed {self.analysis.seed})."
        )


def stored_predictor(binary: Sparse, prediction: Prediction, *, seed: int = 0) -> Predictor:
    """A predictor that need not fit the prediction's model again."""
    return Predictor(binary, seed=seed, models={} if prediction.model is None else {prediction.index: prediction.model})
