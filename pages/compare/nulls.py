"""The picker's network against null models: is it heterogeneous, and is it spatially coherent?"""

import pandas as pd

from pages.compare import shared
from pages.compare.shared import WALK, K, is_lazy, page
from pages.kit.controls import Whole
from pages.kit.page import Children
from pages.kit.parts import card, grid, note, notice, row, stack, wide, workspace
from pages.kit.verdicts import verdicts_or_offer
from pages.kit.visit import Visit
from walkscope.compare.analyses import Heterogeneous, MatchedNulls
from walkscope.compare.figures import regions_scene
from walkscope.compare.findings import COHERENT, cautions, with_nulls
from walkscope.compare.heterogeneity import NULL, QUESTION
from walkscope.compare.profile import SEEDS
from walkscope.figures.scene import Scene

NULLS = Whole("nulls", "Networks of each null model", SEEDS)
OFFER = (
    "This builds connected networks with as many nodes and edges as its largest component: Voronoi meshes, which are "
    "coherent and even; polar Voronoi meshes, which are coherent and uneven; and rewirings that keep each node's "
    "degree and nothing else."
)


REGION_COLUMNS = {
    "region": "Region",
    "nodes": "Nodes",
    "measure": "Differs in",
    "ratio": "Times the rest",
    "z_score": "z-score",
}


def analysis(visit: Visit) -> MatchedNulls:
    return MatchedNulls(k=K(visit), lazy=is_lazy(visit), nulls=NULLS(visit))


def heterogeneous(visit: Visit) -> Heterogeneous:
    return Heterogeneous(k=K(visit), lazy=is_lazy(visit)).on(visit.dataset)


def layout() -> Children:
    return stack(null_controls(), grid(evenness(), coherence()), uneven_regions(), null_results())


@page.panel
def null_controls(visit: Visit) -> Children:
    return card(None, row(K.control(visit), WALK.control(visit), NULLS.control(visit), fill=True))


@page.panel
def evenness(visit: Visit) -> Children:
    offer = f"This looks for regions that differ from the rest by more than they do in {NULL}."
    return card(QUESTION, *verdicts_or_offer(visit, heterogeneous(visit), offer, "Test for heterogeneity"))


@page.panel
def coherence(visit: Visit) -> Children:
    parts = verdicts_or_offer(visit, analysis(visit).on(visit.dataset), OFFER, "Build null models")
    if placement := visit.stored(analysis(visit)):
        weights = " The null models take its edge weights, shuffled." if visit.dataset.manifest.weighted else ""
        parts.append(note(shared.method(with_nulls(visit.dataset.name, placement)) + weights))
    return card(COHERENT, *parts)


@page.panel
def uneven_regions(visit: Visit) -> Children:
    found = visit.stored(heterogeneous(visit))
    return workspace(region_picture(), [region_table()]) if found and found.evenness.regions else None


@page.scene
def region_picture(visit: Visit) -> Scene:
    return regions_scene(visit.value(heterogeneous(visit)).evenness)


@page.table("Where it is uneven")
def region_table(visit: Visit) -> pd.DataFrame:
    table = visit.value(heterogeneous(visit)).evenness.table(visit.network.positions).rename(columns=REGION_COLUMNS)
    table.attrs["note"] = "Each region is a ball of nodes, so its border is rough. x, y and z give its middle."
    return table


@page.panel
def null_results(visit: Visit) -> Children:
    """The paper's measures of heterogeneity are set beside even meshes in the network's outline, where it has one."""
    placement, found = visit.stored(analysis(visit)), visit.stored(heterogeneous(visit))
    charts, paper = [], found and (found.paper or placement)
    if placement:
        charts.append(shared.mixing_chart(visit, with_nulls(visit.dataset.name, placement)))
    if paper:
        charts += shared.spread_charts(visit, with_nulls(visit.dataset.name, paper))
    if not (shown := placement or paper):
        return None
    doubts = map(notice, cautions(with_nulls(visit.dataset.name, shown)))
    return stack(*doubts, grid(*charts, placement and wide(null_table())))


@page.table("The network and its null models")
def null_table(visit: Visit) -> pd.DataFrame:
    return shared.table(with_nulls(visit.dataset.name, visit.value(analysis(visit))))
