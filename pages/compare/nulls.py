"""The picker's network among null models of its own size and mean degree."""

import pandas as pd
from dash import html

from pages.compare import shared
from pages.compare.shared import WALK, K, is_lazy, page
from pages.kit.controls import Whole
from pages.kit.jobs import job_control
from pages.kit.page import Children
from pages.kit.parts import card, note, row, stack
from pages.kit.visit import Visit
from precompute.action import Compute
from walkscope.compare.analyses import MatchedNulls
from walkscope.compare.findings import coherence_sentence, heterogeneity_sentence, with_nulls
from walkscope.compare.profile import SEEDS

NULLS = Whole("nulls", "Networks of each null model", SEEDS)
OFFER = (
    "This builds connected networks with as many nodes and edges as its largest component: Voronoi meshes, which are "
    "coherent and even; polar Voronoi meshes, which are coherent and uneven; and rewirings that keep each node's "
    "degree and nothing else."
)


def analysis(visit: Visit) -> MatchedNulls:
    return MatchedNulls(k=K(visit), lazy=is_lazy(visit), nulls=NULLS(visit))


def layout() -> Children:
    return stack(null_controls(), null_results())


@page.panel
def null_controls(visit: Visit) -> Children:
    return card(None, row(K.control(visit), WALK.control(visit), NULLS.control(visit), fill=True))


@page.panel
def null_results(visit: Visit) -> Children:
    dataset, placement = visit.dataset, visit.stored(analysis(visit))
    heading = f"{dataset.name} among its null models"
    if placement is None:
        return card(
            heading, note(OFFER), job_control(visit, Compute.of(analysis(visit).on(dataset)), "Build null models")
        )
    found = with_nulls(dataset.name, placement)
    weights = " The null models take its edge weights, shuffled." if dataset.manifest.weighted else ""
    ranges = (
        f" Whiskers span {SEEDS} k-means seeds for the network, and {NULLS(visit)} networks for each null model. "
        "“More” means that the ranges are apart and the means differ by over a fifth; it is no significance test."
    )
    sentences = (sentence(placement).partition(":") for sentence in (coherence_sentence, heterogeneity_sentence))
    verdict = [html.Div([html.Strong(finding), colon, values]) for finding, colon, values in sentences]
    answer = card(heading, *verdict, note(shared.method(found) + weights + ranges))
    return stack(answer, shared.figures(visit, found), null_table())


@page.table("The network and its null models")
def null_table(visit: Visit) -> pd.DataFrame:
    return shared.table(with_nulls(visit.dataset.name, visit.value(analysis(visit))))
