"""Do the predicted pairs have similar Gene Ontology terms?"""

import pandas as pd
from dash import dcc

from pages.kit.addresses import link
from pages.kit.charts import chart
from pages.kit.controls import Whole
from pages.kit.page import Children
from pages.kit.parts import card, grid, note, row, stack, wide
from pages.kit.verdicts import verdicts_or_offer
from pages.kit.visit import Visit
from pages.links.shared import (
    ALSO,
    JUDGED,
    REWIRE,
    SEED,
    by_index,
    chosen_indices,
    chosen_threshold,
    legend_height,
    page,
    result_for,
)
from walkscope.analysis import Analysis
from walkscope.annotations.analyses import ROLE
from walkscope.errors import InputError
from walkscope.links.analyses.validation import OntologyPrecision, OntologySparsification
from walkscope.links.analyses.verdicts import SupportedByOntology
from walkscope.links.defaults import SPARSIFICATIONS
from walkscope.links.figures.evaluation import REMOVED, index_bars, index_curves, precision_curves, with_chance
from walkscope.links.go_support import QUESTION
from walkscope.links.similarity import SIMILAR
from walkscope.links.validation import Sparsification, Validation
from walkscope.store.dataset import Dataset

NO_ANNOTATIONS = "This network has no annotations yet"
OFFER = (
    "Hubs are well studied, so their terms are alike in any network, and the figures below can be high for that reason "
    "alone. This sets them beside rewirings that keep each node's degree, in each branch of the ontology."
)
REPEATS = Whole("sparsified", "Repeats of sparsification", SPARSIFICATIONS, minimum=2, maximum=1_000)


def layout() -> Children:
    return go_tab()


def precision_analysis(visit: Visit, dataset: Dataset) -> Analysis[Validation] | None:
    """A dataset without annotations borrows those of the one in the picker; None where that has none either."""
    files = visit.store.attachments(dataset, ROLE) or visit.store.attachments(visit.dataset, ROLE)
    analysis = OntologyPrecision(
        indices=chosen_indices(visit), top=JUDGED(visit), seed=SEED(visit), threshold=chosen_threshold(visit, dataset)
    )
    return analysis.on(dataset, *files) if files else None


def _precision(visit: Visit) -> tuple[Validation, Analysis[Sparsification]]:
    analysis = precision_analysis(visit, visit.dataset)
    if analysis is None:
        raise InputError(NO_ANNOTATIONS)
    sparsification = OntologySparsification(**analysis.model_dump(), repeats=REPEATS(visit))
    return result_for(visit, analysis, sparsification.indices), sparsification.on(*analysis.datasets)


@page.panel
def go_tab(visit: Visit) -> Children:
    how = note(
        "A predicted pair counts as right when the two proteins' GO terms are similar: a Wang similarity of at least "
        f"{SIMILAR} for biological process, molecular function or cellular component."
    )
    if not visit.store.attachments(visit.dataset, ROLE):
        demo = dcc.Link(
            "Try it on a simulated protein network", href=link("/links", dataset="modules-demo", tab="ontology")
        )
        add = dcc.Link("Add them on the Modules page", href=link("/modules", dataset=visit.dataset.id))
        needed = note("It needs a GAF file or a gene-to-term table, and the ontology as an OBO file. ", add, ".")
        return card(NO_ANNOTATIONS, how, needed, note(demo))
    controls = row(*(each.control(visit) for each in (ALSO, JUDGED, REPEATS, SEED)), fill=True)
    return stack(card(None, controls, how), go_precision())


def _support(visit: Visit) -> SupportedByOntology:
    if (precision := precision_analysis(visit, visit.dataset)) is None:
        raise InputError(NO_ANNOTATIONS)
    return SupportedByOntology(**precision.model_dump()).on(*precision.datasets)


@page.panel
def go_verdict(visit: Visit) -> Children:
    verdict = card(QUESTION, *verdicts_or_offer(visit, _support(visit), OFFER, REWIRE))
    return stack(verdict, go_branches() if visit.stored(_support(visit)) else None)


@page.table("Each branch against its nulls", height=240)
def go_branches(visit: Visit) -> pd.DataFrame:
    table = visit.value(_support(visit)).table().sort_values(["p", "aup"], ascending=[True, False], kind="stable")
    return table.set_axis(["Index", "Branch", "AUP", "Rewired", "Rewired SD", "Shuffled", "p", "Supported"], axis=1)


@page.cached_panel
def go_precision(visit: Visit) -> Children:
    found, _ = _precision(visit)
    curve = (
        f"The line is at {found.chance:.1%} ± {found.chance_error:.1%}: the share of random unlinked pairs that count "
        f"as right. {found.annotated:,} of the {visit.dataset.manifest.nodes:,} nodes have terms; a pair with any "
        "other counts as wrong."
    )
    area = "AUP is the mean height of the precision curve, from 0 to 1. Whiskers appear where a large tie was sampled."
    bars = with_chance(index_bars(found.indices, found.aup, found.aup_error, title="AUP"), found.chance)
    return grid(
        wide(go_verdict()),
        chart(
            visit,
            "Precision by GO similarity",
            precision_curves(found),
            explanation=curve,
            height=legend_height(found.indices),
        ),
        chart(
            visit, "Area under the precision curve (AUP)", bars, explanation=area, height=legend_height(found.indices)
        ),
        wide(go_sparsification()),
        wide(go_areas()),
    )


@page.cached_panel
def go_sparsification(visit: Visit) -> Children:
    whole, analysis = _precision(visit)
    found = visit.value(analysis)
    best = found.indices[int(found.vup.argmax())]
    curves = index_curves(
        found.indices, 100 * found.levels, found.aup, found.aup_error, x_title=REMOVED, y_title="AUP", best=best
    )
    removal = "Links are removed at random, sparing those that hold a component together, until no more can go."
    volume = "VUP is the mean height of the curve beside it, from 0 to 1. Whiskers show standard errors."
    bars = index_bars(found.indices, found.vup, found.vup_error, title="VUP")
    return grid(
        chart(
            visit,
            "AUP under sparsification",
            with_chance(curves, whole.chance),
            explanation=removal,
            height=legend_height(found.indices),
        ),
        chart(
            visit,
            "Volume under the precision curve (VUP)",
            with_chance(bars, whole.chance),
            explanation=volume,
            height=legend_height(found.indices),
        ),
    )


@page.table("AUP and VUP")
def go_areas(visit: Visit) -> pd.DataFrame:
    found, analysis = _precision(visit)
    columns: dict[str, object] = {"AUP": found.aup, "Sampling error": found.aup_error, "Random pairs": found.chance}
    if sparsified := visit.stored(analysis):
        columns |= {"VUP": sparsified.vup, "VUP's std. error": sparsified.vup_error}
    return by_index(found.indices, columns, order="AUP")
