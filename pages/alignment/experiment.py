"""MiNAA's experiment: how much change each method can see through."""

from typing import cast

import pandas as pd

from pages.alignment.choices import page
from pages.kit.charts import chart
from pages.kit.controls import Choice, Choices, Number, Whole, seed_control
from pages.kit.page import Children
from pages.kit.parts import card, note, row
from pages.kit.visit import Visit
from walkscope.alignment import experiment
from walkscope.alignment.analyses import AlignmentExperiment
from walkscope.alignment.figures.networks import experiment_figure
from walkscope.alignment.inputs import METHOD_TITLES
from walkscope.analysis import Analysis

OFFERED_SIZES = {str(size): str(size) for size in experiment.SIZES}
SIZES = Choices("sizes", "Nodes", OFFERED_SIZES, tuple(OFFERED_SIZES))
CHANGE = Choice("change", "Change", {"rewire": "Rewire edges", "flip": "Flip entries"}, look="segments")
REPEATS = Whole("repeats", "Repeats", experiment.REPEATS, 2)
MEAN_DEGREE = Number("mean-degree", "Mean degree", experiment.MEAN_DEGREE, 1)
SEED = seed_control("experiment-seed")
CHANGE_NOTES = {
    "rewire": "That share of the edges moves to random places.",
    "flip": "As in the paper's text, that share of the 1s becomes 0, and that share of the 0s becomes 1. In a large, "
    "sparse network even 5% adds many times the edges that it had.",
}


def analysis(visit: Visit) -> Analysis[list[experiment.Cell]]:
    sizes = tuple(map(int, SIZES(visit)))
    change = cast(experiment.Change, CHANGE(visit))
    analysis = AlignmentExperiment(
        sizes=sizes, change=change, repeats=REPEATS(visit), mean_degree=MEAN_DEGREE(visit), seed=SEED(visit)
    )
    return analysis.on()


@page.panel
def design(visit: Visit) -> Children:
    return card(
        "Simulated experiment",
        note(
            "A network of separate clusters is aligned with a copy in which 5%, 10% or 90% has changed. The copy's "
            "nodes are shuffled first, so that their order gives nothing away."
        ),
        SIZES.control(visit),
        CHANGE.control(visit),
        note(CHANGE_NOTES[CHANGE(visit)]),
        row(REPEATS.control(visit), MEAN_DEGREE.control(visit), SEED.control(visit), fill=True),
    )


@page.cached_panel
def grids(visit: Visit) -> Children:
    cells = visit.value(analysis(visit))
    explanation = (
        f"The mean of {len(cells[0].correct)} alignment matrices. A bright diagonal means that nodes found themselves, "
        "and the percentage says how many did. Large ones show the highest value in each block of nodes."
    )
    charts = [
        chart(visit, METHOD_TITLES[method], experiment_figure(cells, method), explanation=explanation, height=420)
        for method in experiment.METHODS
    ]
    return [*charts, accuracy()]


@page.table("Nodes mapped to themselves")
def accuracy(visit: Visit) -> pd.DataFrame:
    table = experiment.accuracy_table(visit.value(analysis(visit)))
    table["method"] = table["method"].map(METHOD_TITLES)
    return table.set_axis(["Method", "Nodes", "Share changed", "Share correct", "Standard error"], axis="columns")
