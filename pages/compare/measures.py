"""The groups, measure by measure: a dot or a curve for each specimen."""

from contextlib import suppress
from typing import Any, cast

import pandas as pd

from pages.common.cohorts import measures_control
from pages.compare import experiment
from pages.compare.shared import page
from pages.compare.specimen import one_specimen
from pages.kit.charts import chart
from pages.kit.page import Children
from pages.kit.parts import card, cautions, grid, more, note, sets, stack
from pages.kit.verdicts import verdict_text
from pages.kit.visit import Awaited, Visit
from walkscope.analysis import Result
from walkscope.cohorts.analyses.differences import GroupDifferencesResult
from walkscope.cohorts.glossary import DISTRIBUTIONS, MEASURES
from walkscope.errors import InputError

PIXELS_PER_MEASURE, LEAST_HEIGHT = 15, 380
HEADINGS = {"low": "95% from", "high": "95% to", "follows": "Could be due to", "p": "p", "q": "q", "t": "t"}


def layout() -> Children:
    charts = grid(one_measure(), every_measure())
    return stack(grid(finding(), stack(choosing(), one_specimen())), charts, differences(), specimen_measures())


def _tested(visit: Visit) -> GroupDifferencesResult:
    return cast(GroupDifferencesResult, visit.result(experiment.tests(visit)))


def answer_card(result: Result[Any], further: Children = None) -> Children:
    (verdict,) = result.verdicts()
    return card(
        verdict.question, verdict_text(verdict), *cautions(result), further, more("Methods", note(result.methods()))
    )


def with_headings(table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(columns=lambda name: HEADINGS.get(name, name[0].upper() + name[1:]))


def _height(result: GroupDifferencesResult) -> int:
    return max(LEAST_HEIGHT, 70 + PIXELS_PER_MEASURE * len(result.ranked))


@page.cached_panel
def finding(visit: Visit) -> Children:
    further = None
    if experiment.could_share_nodes(visit):
        further = note("These measures are of whole networks. ", sets("See whether single edges differ", view="edges"))
    return answer_card(_tested(visit), further)


@page.panel
def choosing(visit: Visit) -> Children:
    with suppress(Awaited, InputError):  # the finding says why there are none
        return card(None, measures_control(visit, experiment.measured(visit).names))
    return None


@page.cached_panel
def one_measure(visit: Visit) -> Children:
    result = _tested(visit)
    chosen = (visit.get("measure") or "").partition(":")[0]
    measure = chosen if chosen in result.ranked else result.ranked[0]
    explanation = f"Each dot is a specimen, and each line a mean. {result.said_of(measure)}"
    return chart(visit, MEASURES[measure].title, result.dots(measure), explanation=explanation, height=_height(result))


@page.cached_panel
def every_measure(visit: Visit) -> Children:
    result = _tested(visit)
    size = (
        "in standard deviations between specimens" if len(result.design.names) == 2 else "as a share of the variation"
    )
    explanation = f"Each difference, {size}. Click a dot to see its specimens."
    return chart(
        visit,
        "Every measure tested",
        result.effects(),
        explanation=explanation,
        select="measure",
        height=_height(result),
    )


@page.table("Differences", select="measure")
def differences(visit: Visit) -> pd.DataFrame:
    result = _tested(visit)
    table = with_headings(result.with_units())
    tests = result.value.loc[table.index]
    table.index = pd.Index(tests["measure"] + ":" + tests["region"] if result.analysis.by else tests["measure"])
    first = f"Differences are {' minus '.join(result.design.names)}. " if len(result.design.names) == 2 else ""
    table.attrs["note"] = (
        f"{first}p is the chance of as large a difference if the groups had been dealt at random. q allows for every "
        "test here: of those with q ≤ 0.05, about 5% at most are expected to be false."
    )
    table.attrs["dataset"] = result.dataset.name
    return table


@page.table("Each specimen")
def specimen_measures(visit: Visit) -> pd.DataFrame:
    result = _tested(visit)
    table = with_headings(result.measured.with_units(result.ranked))
    table.attrs["dataset"] = result.dataset.name
    return table


@page.cached_panel
def distributions(visit: Visit) -> Children:
    result = _tested(visit)
    how = f"A curve for {result.each_curve}: the further right, the larger its values."
    charts = [
        chart(visit, each.title, result.distribution(name), explanation=f"{each.meaning} {how}", height=LEAST_HEIGHT)
        for name, each in DISTRIBUTIONS.items()
        if name in result.measured.value.quantiles
    ]
    return grid(*charts)
