"""The weights of a network, and the thresholds at which links and motifs read it."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Any, ClassVar, Self

import numpy as np
import pandas as pd
from pydantic import Field

from walkscope.analysis import Analysis, Caution, Context, Result, Value
from walkscope.dense import nearly_all_pairs
from walkscope.errors import InputError
from walkscope.motifs.flow import Origin, chance_level
from walkscope.motifs.pte import SURROGATES, dpte
from walkscope.motifs.thresholds import Interval, Profile, profile, properties
from walkscope.store.dataset import Dataset
from walkscope.verdict import Verdict

Threshold = Annotated[float | None, Field(ge=0)]
QUICK_EDGES = 50_000
MAERTENS = (
    "Märtens M, Meier J, Hillebrand A et al. (2017). Brain network clustering with information flow motifs. "
    "Applied Network Science 2: 25."
)
LOBIER = (
    "Lobier M, Siebenhühner F, Palva S, Palva JM (2014). Phase transfer entropy: a novel phase-based measure for "
    "directed connectivity in networks coupled by oscillatory interactions. NeuroImage 85: 853–872."
)


class MotifAnalysis(Analysis[Value]):
    def is_quick(self, context: Context) -> bool:
        return context.dataset.manifest.edges <= QUICK_EDGES


class MotifResult(Result[Value]):
    analysis: MotifAnalysis[Value]
    cites: ClassVar[Sequence[str]] = (MAERTENS,)

    def cautions(self) -> list[Caution]:
        origin = Origin.of(self.dataset.manifest.report)
        return [Caution(origin.doubt)] if origin and origin.doubt else []


class Weights(MotifAnalysis[Profile]):
    name = "thresholds"
    title = "Weights and thresholds"

    def run(self, context: Context) -> Profile:
        return profile(context.network.arcs, chance_level(context.dataset.manifest.report))


class WeightsResult(MotifResult[Profile]):
    analysis: Weights

    def methods(self) -> str:
        if not self.value.needs_threshold:
            return ""
        return (
            f"For links and motifs the weights were thresholded, by default from {self.value.interval.low:.6g} "
            f"to {self.value.interval.high:.6g}, or at their middle. {interval_rules(self.dataset, self.value)}"
        )


class FlowLinks(MotifAnalysis[pd.DataFrame]):
    """The links of a network that came from recordings."""

    name = "flow"
    title = "Flow between channels"

    def run(self, context: Context) -> pd.DataFrame:
        origin, pte, names = Origin.of(context.dataset.manifest.report), context.network.arcs, context.network.names
        floor, links = origin.noise_floor if origin else None, pte.tocoo()
        order = np.argsort(-links.data, kind="stable")
        sources, targets, values = links.row[order], links.col[order], links.data[order]
        table = pd.DataFrame({"source": names[sources], "target": names[targets], "pte": values})
        table["dpte"] = dpte(pte.toarray(), floor)[sources, targets]
        return table if floor is None else table.assign(exceeds_surrogates=values > floor)

    def resolved(self, context: Context) -> Self:
        if not is_from_recordings(context):
            raise InputError("Only a network that was made from recordings has a flow table.")
        return self


class FlowLinksResult(MotifResult[pd.DataFrame]):
    analysis: FlowLinks
    table_name = "flow"
    cites = (LOBIER, MAERTENS)

    def table(self) -> pd.DataFrame:
        return self.value

    @property
    def origin(self) -> Origin:
        origin = Origin.of(self.dataset.manifest.report)
        assert origin
        return origin

    def verdicts(self) -> list[Verdict]:
        return list(self.origin.verdicts)

    def methods(self) -> str:
        correction = (
            f" Counts were pooled over epochs, and the mean of {SURROGATES} surrogates, whose source channel came "
            "from other epochs, was subtracted."
        )
        return (
            "Signals were band-passed (fourth-order Butterworth, forwards and backwards), and phase transfer entropy "
            f"was estimated from their Hilbert phases ({self.origin.method.rstrip('.')})."
            f"{'' if self.origin.noise_floor is None else correction}"
        )


class AtThreshold(MotifAnalysis[Value]):
    threshold: Threshold = None
    """By default the middle of the paper's interval for a network that needs a threshold, and else 0: every link."""

    def resolved(self, context: Context) -> Self:
        return self.model_copy(update={"threshold": resolved_threshold(context, self.threshold)})

    @property
    def cutoff(self) -> float:
        return self.threshold or 0.0


class OverInterval(MotifAnalysis[Value]):
    low: Threshold = None
    high: Threshold = None

    def resolved(self, context: Context) -> Self:
        return self.model_copy(update=asdict(resolved_interval(context, self.low, self.high)))

    @property
    def interval(self) -> Interval:
        return Interval(self.low or 0.0, self.high or 0.0)


class EndProperties(OverInterval[pd.DataFrame]):
    name = "motif-ends"
    title = "The network at both thresholds"

    def run(self, context: Context) -> pd.DataFrame:
        ends: list[dict[str, Any]] = []
        for threshold in (self.interval.low, self.interval.high):
            ends.append({"threshold": threshold} | asdict(properties(context.network.arcs, threshold)))
        return pd.DataFrame(ends)


class EndPropertiesResult(MotifResult[pd.DataFrame]):
    analysis: EndProperties
    table_name = "motif-ends"

    def table(self) -> pd.DataFrame:
        return self.value


def is_from_recordings(context: Context) -> bool:
    return Origin.of(context.dataset.manifest.report) is not None


def may_need_threshold(dataset: Dataset) -> bool:
    """False where the manifest settles it, so that nothing waits for `Weights`."""
    manifest = dataset.manifest
    return manifest.weighted and (
        manifest.edges >= nearly_all_pairs(manifest.nodes) or chance_level(manifest.report) > 0
    )


def needs_threshold(context: Context) -> bool:
    return may_need_threshold(context.dataset) and context.get(Weights()).needs_threshold


def resolved_threshold(context: Context, threshold: float | None) -> float:
    if threshold is not None and context.dataset.manifest.weighted:
        return threshold
    return context.get(Weights()).default_threshold if may_need_threshold(context.dataset) else 0.0


def resolved_interval(context: Context, low: float | None, high: float | None) -> Interval:
    paper = context.get(Weights()).interval
    return Interval(paper.low if low is None else low, paper.high if high is None else high)


def interval_rules(dataset: Dataset, weights: Profile) -> str:
    rules = (
        "As in Märtens et al., the lower threshold is the 30th percentile of the weights, and the upper one the "
        "highest that leaves the network in one piece."
    )
    if not weights.interval.low:
        return f"{rules} This network breaks below that percentile, so the lower threshold is 0."
    if weights.interval.low == chance_level(dataset.manifest.report):
        return f"{rules} Here the lower threshold is the highest value that chance gives instead."
    return rules


def links_read(threshold: float) -> str:
    return f"the links of weight above {threshold:.6g}" if threshold else "all links"


def thresholds_sampled(interval: Interval) -> str:
    return f"{len(interval.samples)} evenly spaced thresholds from {interval.low:.6g} to {interval.high:.6g}"
