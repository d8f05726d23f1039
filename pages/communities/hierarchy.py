"""WalkTrap's merges: where to cut them, and what the walk length changes."""

import pandas as pd

from pages.common.notices import cost_notice, reading_of
from pages.common.partitions import Chooser, Chosen, cost_of
from pages.communities.page import page
from pages.communities.spaces import headline
from pages.kit.charts import chart
from pages.kit.page import Attachment, Children
from pages.kit.parts import card, note, row, sets, wide, workspace
from pages.kit.tables import file_name
from pages.kit.visit import Visit
from walkscope.analysis import Result
from walkscope.communities.analyses.walktrap import Merges, WalkLengths
from walkscope.communities.figures.partitions import dendrogram_figure, modularity_curve, size_ranks
from walkscope.communities.partition import Partition
from walkscope.communities.walktrap import USUAL_STEPS, Hierarchy
from walkscope.figures.scene import Scene
from walkscope.settings import settings
from walkscope.writers.tables import to_csv

WALKTRAP = Chooser("walktrap")


def layout() -> Children:
    side = [walktrap_cost(), cut_controls(), cut_overview()]
    return workspace([cut_picture(), modularity()], side, [wide(dendrogram()), lengths(), length_sizes()])


def hierarchy_of(chosen: Chosen) -> Hierarchy:
    return chosen.visit.value(Merges(steps=WALKTRAP.steps(chosen.visit), weighted=WALKTRAP.weighted(chosen.visit)))


@page.scene
def cut_picture(visit: Visit) -> Scene:
    chosen = WALKTRAP(visit)
    return chosen.scene(chosen.community)


@page.panel
def walktrap_cost(visit: Visit) -> Children:
    return cost_notice(visit, WALKTRAP)


@page.panel
def cut_controls(visit: Visit) -> Children:
    meaning = (
        "WalkTrap starts from single nodes, and merges the two neighbouring groups whose short walks are most alike."
    )
    return card("WalkTrap", note(meaning), *WALKTRAP.controls(visit))


@page.panel
def cut_overview(visit: Visit) -> Children:
    chosen = WALKTRAP(visit)
    best = hierarchy_of(chosen).best_count
    buttons = [
        sets(f"Cut at the maximum ({best:,})", cut=None) if chosen.partition.count != best else None,
        sets("Show all", community=None) if chosen.community is not None else None,
        chosen.selecting_button(),
        sets("Measure these communities", method="walktrap", tab="measures"),
    ]
    return card(None, headline(chosen), reading_of(chosen), row(*buttons), row(save_cut.button("Save this cut (CSV)")))


@page.command
def save_cut(visit: Visit) -> Attachment:
    """Each node's community, as it is on screen."""
    chosen, network = WALKTRAP(visit), visit.named_network
    table = pd.DataFrame(
        {"id": network.names, "label": network.display_names, "community": chosen.partition.shown_for()}
    )
    return Attachment(file_name(visit.dataset.name, chosen.analysis.label()), to_csv(table))


@page.cached_panel
def modularity(visit: Visit) -> Children:
    chosen = WALKTRAP(visit)
    figure = modularity_curve(hierarchy_of(chosen), chosen.partition.count)
    explanation = "Modularity is the share of links inside communities, beyond chance. Click the curve to move the cut."
    return chart(visit, "Modularity along the merges", figure, explanation=explanation, select="cut")


@page.cached_panel
def dendrogram(visit: Visit) -> Children:
    chosen, title = WALKTRAP(visit), "Dendrogram above the cut"
    if (count := chosen.partition.count) > (most := settings().max_communities):
        return card(title, note(f"It is drawn for cuts of up to {most:,} communities."))
    figure = dendrogram_figure(hierarchy_of(chosen), count, chosen.community)
    explanation = (
        "The merges that would follow, from the bottom up. Each dot is a community, by size; click one to see it."
    )
    return chart(visit, title, figure, explanation=explanation, select="community", height=340)


def by_length(visit: Visit) -> Result[list[Partition]]:
    analysis = WalkLengths(weighted=WALKTRAP.weighted(visit)).on(visit.dataset)
    if not visit.engine.has(analysis):
        cost_of(visit.network, max(USUAL_STEPS)).check()
    return visit.result(analysis)


@page.table("Walk lengths side by side", select="steps")
def lengths(visit: Visit) -> pd.DataFrame:
    table = by_length(visit).table()
    assert table is not None
    table = table.rename(columns=str.capitalize).set_axis(USUAL_STEPS)
    table.attrs["note"] = (
        "The number and sizes of the communities, each at its own maximum. Click a row to use its length."
    )
    return table


@page.cached_panel
def length_sizes(visit: Visit) -> Children:
    labels = {f"{steps} steps": each.labels for steps, each in zip(USUAL_STEPS, by_length(visit).value, strict=True)}
    return chart(visit, "Community sizes by walk length", size_ranks(labels), height=260)
