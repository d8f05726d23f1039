"""The page, and the choices that its tabs share."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypeVar

from dash import dcc

from pages.kit.addresses import link
from pages.kit.controls import Choice, Number, Whole, seed_control
from pages.kit.page import Children, Page
from pages.kit.parts import more, note, notice, number, row, sets
from pages.kit.visit import Visit
from walkscope.analysis import Analysis
from walkscope.motifs.analyses.thresholds import Weights, may_need_threshold
from walkscope.motifs.flow import Origin
from walkscope.motifs.nulls import NETWORKS, NULLS
from walkscope.motifs.overexpression import FEWEST_NETWORKS, MOST_NETWORKS
from walkscope.motifs.shapes import UNDIRECTED, Motif
from walkscope.motifs.thresholds import Interval, can_aggregate
from walkscope.store.dataset import Dataset

Request = TypeVar("Request", bound=Analysis[Any])

page = Page(
    "/motifs",
    "Motifs",
    "Which small patterns of links are commoner than chance, where they are, and how they cluster.",
    order=90,
    default_dataset="oscillators-theta",
)

THRESHOLD: Number[float | None] = Number("tau", "Weight threshold", None, minimum=0, hint="Stronger links are kept.")
LOW: Number[float | None] = Number("low", "Lower threshold", None, minimum=0)
HIGH: Number[float | None] = Number("high", "Upper threshold", None, minimum=0)
ONE_THRESHOLD = {"scope": "one"}
"""Goes with a threshold that is clicked, so that no tab averages over it."""
NULL = Choice(
    "null", "Random networks keep", {"mutual": "In, out and mutual degrees", "degrees": "In- and out-degrees only"}
)
RANDOM = Whole("networks", "Random networks", NETWORKS, minimum=FEWEST_NETWORKS, maximum=MOST_NETWORKS, step=100)
SEED = seed_control()


def resolved(visit: Visit, analysis: Request, dataset: Dataset | None = None) -> Request:
    """The request with the defaults that its stored result has."""
    return analysis.resolved(visit.engine.context(dataset or visit.dataset))


def origin(visit: Visit) -> Origin | None:
    return Origin.of(visit.dataset.manifest.report)


def is_dense(visit: Visit, dataset: Dataset | None = None) -> bool:
    """Whether the network is read through a threshold unasked."""
    dataset = dataset or visit.dataset
    return may_need_threshold(dataset) and visit.value(Weights().on(dataset)).needs_threshold


def interval(visit: Visit) -> Interval:
    paper, low, high = visit.value(Weights()).interval, LOW(visit), HIGH(visit)
    return Interval(paper.low if low is None else low, paper.high if high is None else high)


def threshold(visit: Visit) -> float:
    if not visit.dataset.manifest.weighted:
        return 0.0
    if (chosen := THRESHOLD(visit)) is not None:
        return chosen
    return interval(visit).middle if is_dense(visit) else 0.0


def scope_choice(visit: Visit, combined: str) -> Choice:
    default = "all" if is_dense(visit) and can_aggregate(visit.dataset.manifest.nodes) else "one"
    return Choice("scope", "Thresholds", {"all": combined, "one": "One threshold"}, default, look="segments")


def scope(visit: Visit) -> dict[str, Any]:
    """The parameters of a step that works at one threshold or over all."""
    if visit.dataset.manifest.weighted and scope_choice(visit, "")(visit) == "all":
        return {"combined": True, "low": interval(visit).low, "high": interval(visit).high}
    return {"combined": False, "threshold": threshold(visit)}


def scope_in_words(visit: Visit) -> str:
    chosen = scope(visit)
    if chosen["combined"]:
        return f"thresholds {chosen['low']:.3g} to {chosen['high']:.3g}"
    return f"threshold {chosen['threshold']:.4g}" if chosen["threshold"] else ""


def null_parameters(visit: Visit) -> dict[str, Any]:
    null = NULL(visit) if visit.dataset.manifest.directed else "mutual"
    return {"null": null, "networks": RANDOM(visit), "seed": SEED(visit)}


def motif_choice(visit: Visit, motifs: Iterable[Motif]) -> Choice:
    """Without a choice in the address, it reads as "auto"."""
    offered = (each for each in motifs if visit.dataset.manifest.directed or each.id in UNDIRECTED)
    options = {str(each.id): f"{each.id} · {motif_name(visit, each)}" for each in offered}
    return Choice("motif", "Motif", options, "auto")


def chosen_motif(visit: Visit, motifs: Iterable[Motif]) -> int | None:
    chosen = motif_choice(visit, motifs)(visit)
    return None if chosen == "auto" else int(chosen)


def motif_name(visit: Visit, motif: Motif) -> str:
    return motif.name if visit.dataset.manifest.directed else "open path" if motif.is_open else "triangle"


def threshold_control(visit: Visit) -> Children:
    if not visit.dataset.manifest.weighted:
        return None
    paper = visit.value(Weights()).interval
    usual = "middle of the interval" if is_dense(visit) else "0: every link"
    return replace(THRESHOLD, placeholder=usual, step=_step(paper)).control(visit)


def interval_controls(visit: Visit) -> Children:
    weights = visit.value(Weights())
    usual, paper = weights.interval, weights.paper
    ends = [
        replace(control, placeholder=number(value), step=_step(usual)).control(visit)
        for control, value in ((LOW, usual.low), (HIGH, usual.high))
    ]
    presets = [sets("Reset", low=None, high=None)]
    if paper != usual:
        presets.append(sets("Use the paper's interval", low=paper.low, high=paper.high))
    return [row(*ends, fill=True), row(*presets)]


def scope_controls(visit: Visit, combined: str) -> list[Children]:
    if not visit.dataset.manifest.weighted:
        return []
    choice = scope_choice(visit, combined)
    return [
        choice.control(visit),
        *(interval_controls(visit) if choice(visit) == "all" else [threshold_control(visit)]),
    ]


def null_controls(visit: Visit) -> list[Children]:
    null = NULL.control(visit) if visit.dataset.manifest.directed else None
    return [null, more("Number and seed", row(RANDOM.control(visit), SEED.control(visit), fill=True))]


def null_sentence(visit: Visit) -> str:
    chosen = null_parameters(visit)
    keeps = NULLS[chosen["null"]] if visit.dataset.manifest.directed else "each node keeps its degree"
    return f"Against {chosen['networks']:,} random networks in which {keeps}."


def links_sentence(dataset: Dataset, thresholds: float | Interval) -> str:
    if not dataset.manifest.weighted:
        return ""
    if isinstance(thresholds, Interval):
        return f"Thresholds from {number(thresholds.low)} to {number(thresholds.high)}."
    if thresholds:
        return f"Links of weight above {number(thresholds)}."
    return "Every link counts, whatever its weight."


@page.panel
def cautions(visit: Visit) -> Children:
    if (flow := origin(visit)) and flow.doubt:
        return notice(flow.doubt)
    if not visit.dataset.manifest.directed:
        return notice(
            "This network is undirected, so each link counts as mutual, and only two motifs are possible: the open "
            "path (78) and the triangle (238).",
            kind="info",
        )
    return None


def recordings_link() -> Children:
    return note(dcc.Link("Make a flow network from your own recordings", href=link("/upload")))


def _step(paper: Interval) -> float:
    return float(f"{(paper.high - paper.low) / 12 or paper.high / 10 or 1:.1g}")
