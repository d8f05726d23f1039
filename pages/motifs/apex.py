"""The apex ratio, and how it goes with degree."""

import numpy as np
import pandas as pd

from pages.kit.charts import chart
from pages.kit.page import Children
from pages.kit.parts import card, facts, note, wide, workspace
from pages.kit.visit import Visit
from pages.motifs import choices
from pages.motifs.choices import page
from walkscope.figures.scene import Scene
from walkscope.motifs.analyses.motifs import Census
from walkscope.motifs.analyses.places import ApexRatios
from walkscope.motifs.figures.motifs import MOST_BARS, MOST_POINTS, apex_against_degree, apex_bars, apex_scene
from walkscope.motifs.shapes import TRIADS

OPEN = [motif for motif in TRIADS if motif.is_open]


def layout() -> Children:
    side = [choices.cautions(), apex_controls(), apex_summary()]
    return workspace(apex_picture(), side, [wide(bars()), against_degree(), apex_table()])


def _step(visit: Visit) -> ApexRatios:
    return ApexRatios(motif=_motif(visit), **choices.scope(visit))


def _motif(visit: Visit) -> int | None:
    visit.value(Census())
    return choices.resolved(visit, ApexRatios(motif=choices.chosen_motif(visit, OPEN))).motif


@page.scene
def apex_picture(visit: Visit) -> Scene:
    return apex_scene(visit.value(_step(visit)), show_edges=not choices.is_dense(visit))


@page.panel
def apex_controls(visit: Visit) -> Children:
    return card(
        "Apex ratio",
        note("The share of a node's instances in which it is the middle of the path. A node in none is grey."),
        choices.motif_choice(visit, OPEN).control(visit, value=str(_motif(visit))),
        *choices.scope_controls(visit, "Averaged"),
    )


@page.panel
def apex_summary(visit: Visit) -> Children:
    analysis = _step(visit)
    apex = visit.value(analysis)
    figures = {"Correlation with degree": round(apex.correlation, 3), "Hubs": int(apex.hubs.sum())}
    text = (
        f"Pearson's r, over the {np.count_nonzero(apex.ratios > 0):,} nodes with a positive ratio. A hub's degree is "
        "at least the mean plus one standard deviation. "
    )
    return card("Apex and hubs", facts(figures), note(text, choices.links_sentence(visit.dataset, analysis.thresholds)))


@page.cached_panel
def bars(visit: Visit) -> Children:
    apex = visit.value(_step(visit))
    text = f"The {MOST_BARS} highest." if np.count_nonzero(apex.ratios >= 0) > MOST_BARS else None
    figure = apex_bars(apex, visit.named_network.display_names, visit.node)
    return chart(visit, "Nodes by apex ratio", figure, explanation=text, select="node")


@page.cached_panel
def against_degree(visit: Visit) -> Children:
    apex = visit.value(_step(visit))
    text = f"A random sample of {MOST_POINTS:,} nodes." if np.count_nonzero(apex.ratios >= 0) > MOST_POINTS else None
    figure = apex_against_degree(apex, visit.named_network.display_names, visit.node)
    return chart(visit, "Apex ratio against degree", figure, explanation=text, select="node")


@page.table("Apex ratios", select="node", height=310)
def apex_table(visit: Visit) -> pd.DataFrame:
    apex = visit.value(_step(visit))
    columns = {
        "Node": visit.named_network.display_names,
        "Apex ratio": apex.ratios,
        "Degree": apex.degrees,
        "Hub": apex.hubs,
    }
    table = pd.DataFrame(columns).sort_values("Apex ratio", ascending=False, kind="stable")
    table.attrs["method"] = f"motif {_motif(visit)} {choices.scope_in_words(visit)}"
    return table
