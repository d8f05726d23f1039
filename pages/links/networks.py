"""Each index's worst result over several networks."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from pages.kit.charts import chart
from pages.kit.controls import Choice, Choices
from pages.kit.jobs import job_control
from pages.kit.page import Children
from pages.kit.parts import card, note, row, stack
from pages.kit.visit import Awaited, Visit
from pages.links.known import overlap_analysis
from pages.links.ontology import precision_analysis
from pages.links.shared import ALSO, JUDGED, chosen_threshold, page
from precompute.action import Compute
from walkscope.analysis import Analysis
from walkscope.errors import InputError
from walkscope.links.analyses.prediction import FirstEvaluation
from walkscope.links.figures.evaluation import POWER, worst_case_bars
from walkscope.links.validation import worst_case
from walkscope.store.dataset import Dataset

FIRST_NETWORKS = 3


@dataclass(frozen=True)
class Measure:
    label: str
    axis: str
    analysis: Callable[[Visit, Dataset], Analysis[Any] | None]
    figures: Callable[[Any], dict[str, float]]
    lacking: str
    is_telling: Callable[[Any], bool] = lambda found: True
    """Whether a network with this result is worth offering unasked."""


MEASURES = {
    "power": Measure(
        "Prediction power with 10% removed",
        POWER,
        lambda visit, dataset: FirstEvaluation(threshold=chosen_threshold(visit, dataset)).on(dataset),
        lambda found: dict(zip(found.indices, found.power[0], strict=True)),
        "It is complete, or too dense to be evaluated unasked.",
        is_telling=lambda found: found.best() is not None,
    ),
    "aup": Measure(
        "AUP by GO similarity",
        "AUP",
        precision_analysis,
        lambda found: dict(zip(found.indices, found.aup, strict=True)),
        "It has no annotations.",
    ),
    "known": Measure(
        "Known links among the predictions",
        "Known links",
        overlap_analysis,
        lambda found: dict(zip(found.overlap.indices, found.overlap.known, strict=True)),
        "Choose a list on the tab “Known links” first.",
    ),
}
MEASURE = Choice("measure", "Measure", {name: measure.label for name, measure in MEASURES.items()})


def layout() -> Children:
    return stack(network_choice(), worst_cases())


def _networks(visit: Visit) -> Choices:
    """At first this network, and those nearest in size that have the measure already, and can be predicted."""
    datasets, measure = [each for each in visit.store.datasets() if each.is_read], MEASURES[MEASURE(visit)]
    size = visit.dataset.manifest.edges + 1
    others = [each for each in datasets if each.id != visit.dataset.id]
    others.sort(key=lambda each: abs(math.log((each.manifest.edges + 1) / size)))
    default = [visit.dataset.id]
    for each in others:
        analysis = measure.analysis(visit, each)
        found = visit.engine.get(analysis) if analysis and visit.engine.has(analysis) else None
        if found and measure.is_telling(found):
            default.append(each.id)
        if len(default) == FIRST_NETWORKS:
            break
    return Choices("networks", "Networks", {each.id: each.name for each in datasets}, tuple(default))


def _figures(visit: Visit) -> tuple[dict[str, dict[str, float]], list[Children]]:
    """Each network's figures by index, and what stands in for those that have none."""
    measure, figures, missing = MEASURES[MEASURE(visit)], {}, []
    for dataset in map(visit.open, _networks(visit)(visit)):
        analysis = measure.analysis(visit, dataset)
        try:
            if found := analysis and visit.value(analysis):
                figures[dataset.name] = measure.figures(found)
            else:
                missing.append(note(f"“{dataset.name}” is left out. {measure.lacking}"))
        except Awaited as awaited:
            missing.append(job_control(visit, Compute.of(awaited.analysis), f"Compute for {dataset.name}"))
        except InputError as error:
            missing.append(note(f"“{dataset.name}” is left out. {error}"))
    return figures, missing


@page.panel
def network_choice(visit: Visit) -> Children:
    options = [] if MEASURE(visit) == "power" else [row(ALSO.control(visit), JUDGED.control(visit), fill=True)]
    return card(
        None,
        row(MEASURE.control(visit), _networks(visit).control(visit), fill=True),
        *options,
        note("An index that is safe to use on a new network does well even on the network that suits it least."),
    )


@page.cached_panel
def worst_cases(visit: Visit) -> Children:
    figures, missing = _figures(visit)
    if len(figures) < 2:
        return card(
            "Worst case across networks",
            *missing,
            note("A worst case needs two or more networks that have this measure."),
        )
    bars = worst_case_bars(worst_case(figures), figures, title=MEASURES[MEASURE(visit)].axis)
    text = "Each dot is a network, and the bar is the lowest. Only indices that every network has are shown."
    if MEASURE(visit) == "power":
        text += " An index without a bar found no link in one of them."
    worst = chart(visit, "Worst case across networks", bars, explanation=text, height=360)
    return stack(card(None, *missing) if missing else None, worst, worst_table())


@page.table("Worst cases")
def worst_table(visit: Visit) -> pd.DataFrame:
    figures, _ = _figures(visit)
    if not figures:
        return pd.DataFrame()
    table = worst_case(figures).set_axis(["Index", "Worst case", "On"], axis=1)
    return pd.concat([table, *(table["Index"].map(values).rename(name) for name, values in figures.items())], axis=1)
