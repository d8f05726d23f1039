"""The bubble chart: which motifs are overexpressed at each threshold."""

import pandas as pd
from dash import html

from pages.kit.charts import chart
from pages.kit.page import Children
from pages.kit.parts import card, note, wide, workspace
from pages.kit.visit import Visit
from pages.motifs import choices
from pages.motifs.choices import page
from pages.motifs.counts import shown_table
from walkscope.motifs.analyses.motifs import AcrossThresholds, possible
from walkscope.motifs.figures.motifs import bubble_chart
from walkscope.motifs.thresholds import SAMPLES


def layout() -> Children:
    side = [choices.cautions(), across_controls()]
    return html.Div(workspace(bubbles(), side, [wide(across_table())]), className="motif-bubbles")


def _table(visit: Visit) -> pd.DataFrame:
    interval = choices.interval(visit)
    return visit.value(AcrossThresholds(low=interval.low, high=interval.high, **choices.null_parameters(visit)))


@page.panel
def across_controls(visit: Visit) -> Children:
    how = note(
        f"The motifs are tested at {SAMPLES} evenly spaced thresholds. One that is overexpressed at most of them does "
        "not depend on the choice of threshold."
    )
    return card("Settings", how, *choices.interval_controls(visit), *choices.null_controls(visit))


@page.cached_panel
def bubbles(visit: Visit) -> Children:
    table = possible(visit.engine.context(visit.dataset), _table(visit))
    text = f"A circle's area and number give z. {choices.null_sentence(visit)} Click one to use its threshold."
    if not table["overexpressed"].any():
        text = f"No motif is overexpressed at any of these thresholds. {choices.null_sentence(visit)}"
    return chart(
        visit,
        "Overexpressed motifs",
        bubble_chart(table),
        explanation=text,
        select="tau",
        also=choices.ONE_THRESHOLD,
        height=500,
    )


@page.table("Motifs at each threshold")
def across_table(visit: Visit) -> pd.DataFrame:
    return shown_table(visit, _table(visit)).drop(columns="Also")
