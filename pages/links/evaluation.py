"""How well each index finds links that were hidden from it."""

from contextlib import suppress

import numpy as np
import pandas as pd

from pages.kit.charts import chart
from pages.kit.controls import Choice, Choices, Whole
from pages.kit.page import Children
from pages.kit.parts import card, facts, grid, note, notice, number, row, sets, stack, wide
from pages.kit.verdicts import verdicts_or_offer
from pages.kit.visit import Visit
from pages.links.shared import (
    REWIRE,
    SEED,
    by_index,
    chosen_indices,
    chosen_threshold,
    legend_height,
    page,
    percent,
    result_for,
    slower_indices,
    with_error,
)
from walkscope.errors import InputError
from walkscope.links.analyses.prediction import FirstEvaluation, LinkEvaluation
from walkscope.links.analyses.verdicts import Predictable
from walkscope.links.evaluation import Evaluation
from walkscope.links.figures.evaluation import index_bars, lcp_along_removal, power_bars, power_curves
from walkscope.links.graph import Graph
from walkscope.links.predictability import PREDICTABLE
from walkscope.links.repeats import LEVELS, check_repeats, work_of_repeat

OFFER = (
    "Nodes with many links are likely partners in any network. This repeats the experiment on rewirings that keep each "
    "node's degree, to see whether the indices find more than that."
)
PAPER_REPEATS = 1_000
_PERCENTS = {f"{level * 100:.0f}": f"{level:.0%}" for level in LEVELS}
LOW, HIGH = Choice("from", "Area from", _PERCENTS, "10"), Choice("to", "Area to", _PERCENTS, "50")


def layout() -> Children:
    return stack(experiment(), outcome())


def _controls(first: Evaluation | None) -> tuple[Choices, Choice, Whole[int]]:
    """They start at what the first evaluation used."""
    levels = "all" if first and len(first.levels) > 1 else "first"
    return (
        slower_indices("slower", first.indices if first else ()),
        Choice("levels", "Links removed", {"first": "10%", "all": "10% to 90%"}, levels, look="segments"),
        Whole("repeats", "Repeats", first.repeats if first else 3, minimum=2, maximum=100_000, step=10),
    )


def _request(visit: Visit, first: Evaluation | None) -> LinkEvaluation | None:
    """None where the controls ask for just what the first evaluation has."""
    slower, levels, repeats = _controls(first)
    shares = LEVELS if levels(visit) == "all" else LEVELS[:1]
    analysis = LinkEvaluation(
        indices=chosen_indices(visit, slower),
        levels=shares,
        repeats=repeats(visit),
        seed=SEED(visit),
        threshold=chosen_threshold(visit),
    )
    asked = (analysis.indices, analysis.levels, analysis.repeats, analysis.seed)
    return None if first and asked == (tuple(first.indices), tuple(first.levels), first.repeats, 0) else analysis


def _evaluation(visit: Visit) -> Evaluation:
    first = visit.value(FirstEvaluation(threshold=chosen_threshold(visit)))
    analysis = _request(visit, first)
    if analysis is None:
        assert first
        return first

    def check(graph: Graph) -> None:
        check_repeats(analysis.repeats, analysis.seed, work_of_repeat(graph, analysis.indices, analysis.levels))

    return result_for(visit, analysis.on(visit.dataset), analysis.indices, check)


def _stored_first(visit: Visit) -> Evaluation | None:
    with suppress(InputError):
        return visit.stored(FirstEvaluation(threshold=chosen_threshold(visit)))
    return None


def known_evaluation(visit: Visit) -> Evaluation | None:
    """The evaluation that its tab asks for if that is stored, or else the first."""
    first = _stored_first(visit)
    with suppress(InputError):
        if (analysis := _request(visit, first)) and visit.engine.has(analysis.on(visit.dataset)):
            return visit.value(analysis)
    return first


def predictable(visit: Visit, evaluation: Evaluation) -> Predictable:
    """The test of this evaluation against rewirings."""
    asked = Predictable(
        indices=tuple(evaluation.indices),
        repeats=evaluation.repeats,
        seed=SEED(visit),
        threshold=chosen_threshold(visit),
    )
    return asked.on(visit.dataset)


@page.panel
def experiment(visit: Visit) -> Children:
    controls = (*_controls(_stored_first(visit)), SEED)
    return card(
        None,
        row(*(each.control(visit) for each in controls), fill=True),
        note(
            "Links are hidden at random, and each index ranks all unlinked pairs of what is left. Precision is the "
            "share of hidden links among as many top pairs as were hidden, averaged over every order of ties. ",
            sets(f"Use the paper's {PAPER_REPEATS:,} repeats at nine levels", repeats=PAPER_REPEATS, levels="all"),
        ),
    )


@page.cached_panel
def outcome(visit: Visit) -> Children:
    evaluation = _evaluation(visit)
    level = f"{evaluation.levels[0]:.0%}"
    text = "0 dB is a random ranking, and each 10 dB is ten times better. Whiskers show standard errors."
    if luckless := [name for name, found in zip(evaluation.indices, evaluation.precision[0], strict=True) if not found]:
        text += f" No hidden link was ever found by {', '.join(luckless)}, which makes the power −∞."
    parts = [
        stack(rewirings(), _figures(evaluation)),
        chart(visit, f"Prediction power with {level} removed", power_bars(evaluation), explanation=text),
    ]
    if len(evaluation.levels) > 1:
        legend = (
            "Classical indices are dashed, in the colour of their CAR-based versions. Click the legend to show others."
        )
        if evaluation.later_repeats < evaluation.repeats:
            legend += f" Beyond {level}, each point has {evaluation.later_repeats} repeats."
        loss = "Removing links breaks up the local communities that the CAR-based indices rely on."
        no_lcp = card(
            "LCP-correlation of what is left",
            note("No link's common neighbours are linked to each other, so it is undefined."),
        )
        parts += [
            wide(
                chart(
                    visit,
                    "Prediction power as links are removed",
                    power_curves(evaluation),
                    explanation=legend,
                    height=legend_height(evaluation.indices),
                )
            ),
            stack(area_range(), areas()),
            chart(visit, "LCP-correlation of what is left", lcp_along_removal(evaluation), explanation=loss, height=380)
            if evaluation.lcp.any()
            else no_lcp,
        ]
    else:
        parts.append(
            wide(note("The power curve and its area need more levels. ", sets("Remove 10% to 90%", levels="all")))
        )
    return grid(*parts, wide(precisions()))


@page.panel
def rewirings(visit: Visit) -> Children:
    return card(PREDICTABLE, *verdicts_or_offer(visit, predictable(visit, _evaluation(visit)), OFFER, REWIRE))


def _figures(evaluation: Evaluation) -> Children:
    best, parts = evaluation.best(), [notice("No index clearly beats a random ranking of the pairs.")]
    if best:
        column = evaluation.indices.index(best)
        precision, error = evaluation.precision[0], evaluation.precision_error[0]
        is_close = precision[column] - precision <= 2 * np.hypot(error, error[column])
        close = [name for name, near in zip(evaluation.indices, is_close, strict=True) if near and name != best]
        figures = {
            "Best index": best,
            "Precision": percent(precision[column], error[column]),
            "Random ranking": f"{number(100 * evaluation.chance[0], 2)}%",
            "Prediction power": with_error(evaluation.power[0, column], evaluation.power_error[0, column]) + " dB",
            "Repeats": evaluation.repeats,
        }
        rivals = f"Within two standard errors of it: {', '.join(close)}. " if close else ""
        parts = [facts(figures), note(rivals, sets(f"List the links that {best} predicts", tab=None, index=best))]
    return card(f"With {evaluation.levels[0]:.0%} of the links hidden", *parts, *_family_test(evaluation))


def _family_test(evaluation: Evaluation) -> list[Children]:
    if not (test := evaluation.family_test()):
        return []
    means = [
        f"{mean:.1f} dB" if test.in_decibels else f"{number(100 * mean, 3)}%"
        for mean in (test.car_based, test.classical)
    ]
    measure = (
        "prediction power" if test.in_decibels else "precision, since an index that found no link has no finite power"
    )
    return [
        facts({"CAR-based mean": means[0], "Classical mean": means[1], "Permutation test": f"p = {test.p_value:.3f}"}),
        note(
            f"The paper's permutation test compares mean {measure}, over all 252 ways to split the ten indices in two. "
            "It often passes on random networks, so the verdict above does not use it."
        ),
    ]


def _range(visit: Visit) -> tuple[int, int]:
    low, high = sorted((int(LOW(visit)), int(HIGH(visit))))
    return low, high


@page.panel
def area_range(visit: Visit) -> Children:
    return card(None, row(LOW.control(visit), HIGH.control(visit), fill=True))


@page.cached_panel
def areas(visit: Visit) -> Children:
    evaluation, (low, high) = _evaluation(visit), _range(visit)
    figure = index_bars(
        evaluation.indices, evaluation.auppc(low / 100, high / 100), None, title="AUPPC (dB × % removed)"
    )
    text = f"The area under each power curve from {low}% to {high}%. It is undefined where a power is −∞."
    return chart(visit, "Area under the power curve (AUPPC)", figure, explanation=text)


@page.table("Precision and power", height=420)
def precisions(visit: Visit) -> pd.DataFrame:
    evaluation, (low, high) = _evaluation(visit), _range(visit)
    has_area = len(evaluation.levels) > 1 and low < high
    tables, judged = [], visit.stored(predictable(visit, evaluation))
    for place, level in enumerate(evaluation.levels):
        columns = {
            "Removed (%)": round(100 * level),
            "Precision": evaluation.precision[place],
            "Std. error": evaluation.precision_error[place],
            "Chance": evaluation.chance[place],
            "Power (dB)": evaluation.power[place],
            **({f"AUPPC {low}-{high}%": evaluation.auppc(low / 100, high / 100)} if has_area else {}),
            "LCP-correlation": evaluation.lcp[place],
        }
        if judged and not place:
            columns |= {"Precision when rewired": judged.rewired.mean(axis=0), "p against rewirings": judged.p_values}
        tables.append(by_index(evaluation.indices, columns, order="Precision"))
    return pd.concat(tables, ignore_index=True)
