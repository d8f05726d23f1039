"""How many predictions does an outside list of links confirm?"""

import numpy as np
import pandas as pd

from pages.kit.charts import chart
from pages.kit.controls import Choice
from pages.kit.page import Children, Reply
from pages.kit.parts import card, facts, grid, note, notice, row, stack, wide
from pages.kit.visit import Visit
from pages.links.predictions import chosen_prediction
from pages.links.shared import ALSO, JUDGED, by_index, chosen_indices, chosen_threshold, node_names, page, result_for
from walkscope.analysis import Analysis
from walkscope.annotations.analyses import annotation_reading
from walkscope.errors import InputError
from walkscope.links.analyses.validation import KnownLinkOverlap, KnownOverlap, confirmed_links
from walkscope.links.figures.evaluation import index_bars, with_chance
from walkscope.links.known import SAME_SOURCE
from walkscope.store.dataset import Dataset

ROLE = "known links"
NO_LIST = "none"
CIRCULAR = (
    "Known links that the network was built from prove nothing: a list from the same database or the same "
    "experiments agrees with the network by construction. Use an independent source."
)


def layout() -> Children:
    return stack(known_lists(), known_overlap())


def _list_choice(visit: Visit) -> Choice:
    """The newest upload comes first; any other network can serve as a list too."""
    dataset = visit.dataset
    uploads = {each.id: each.name for each in reversed(visit.store.attachments(dataset, ROLE))}
    networks = {
        each.id: f"Dataset: {each.name}" for each in visit.store.datasets() if each.is_read and each.id != dataset.id
    }
    return Choice("list", "List of known links", (uploads or {NO_LIST: "None yet"}) | networks)


def overlap_analysis(visit: Visit, dataset: Dataset) -> Analysis[KnownOverlap] | None:
    """Any dataset against the chosen list; None without a list."""
    chosen = _list_choice(visit)(visit)
    analysis = KnownLinkOverlap(
        indices=chosen_indices(visit), top=JUDGED(visit), threshold=chosen_threshold(visit, dataset)
    )
    return (
        None
        if chosen == NO_LIST
        else analysis.on(*annotation_reading(visit.store, dataset).datasets, visit.open(chosen))
    )


def _overlap(visit: Visit) -> KnownOverlap:
    if not (analysis := overlap_analysis(visit, visit.dataset)):
        raise InputError("Choose a list of known links first.")
    return result_for(visit, analysis, chosen_indices(visit))


@page.command
def attach_list(visit: Visit, uploads: list[str]) -> Reply:
    attached = [visit.store.attach(visit.store.open(upload), to=visit.dataset, role=ROLE) for upload in uploads]
    return Reply(state={"list": attached[-1].id} if attached else {})


@page.command
def remove_list(visit: Visit, upload: str) -> Reply:
    visit.store.remove(visit.store.attachment(visit.dataset, ROLE, upload))
    return Reply(state={"list": None})


@page.panel
def known_lists(visit: Visit) -> Children:
    choice = _list_choice(visit)
    uploads = [each for each in visit.store.attachments(visit.dataset, ROLE) if visit.store.can_change(each)]
    remove = [
        remove_list.button(f"Remove {each.name}", confirm=f"Remove “{each.name}”?", upload=each.id) for each in uploads
    ]
    return card(
        None,
        row(choice.control(visit), ALSO.control(visit), JUDGED.control(visit), fill=True),
        attach_list.dropzone(
            "Drop a list of known links", "A STRING export, or any edge list. A score column is read as confidence."
        ),
        row(*remove) if remove else None,
        notice(CIRCULAR, kind="info"),
    )


@page.cached_panel
def known_overlap(visit: Visit) -> Children:
    if not overlap_analysis(visit, visit.dataset):
        return None
    result = _overlap(visit)
    known, found = result.known, result.overlap
    counts = {
        "Links in the list": known.listed,
        "With an end not in the network": known.unmatched,
        "Already in the network": known.in_network,
        "Left to confirm predictions": len(known.pairs),
    }
    warning = None
    if known.coverage >= SAME_SOURCE:
        warning = notice(
            f"The list holds {known.coverage:.0%} of the network's links among the nodes that it names, so the network "
            "was probably built from it. The overlap is then no independent evidence."
        )
    summary = wide(
        card(
            "The list",
            facts(counts),
            warning,
            note("Links that the network has already are never predicted, so they are not counted."),
        )
    )
    if not found.known.any():
        return grid(
            summary, wide(notice(f"The list confirms none of any index's first {JUDGED(visit):,} predictions."))
        )
    bars = with_chance(index_bars(found.indices, found.known, None, title="Known links"), found.by_chance.max())
    ties = "Where a tie crosses the end of the list, the count is the average over its orders, and so a fraction."
    confidence = card("Their mean confidence", note("The list has no column of scores."))
    if np.isfinite(found.confidence).any():
        means = index_bars(found.indices, found.confidence, found.confidence_deviation, title="Confidence")
        confidence = chart(
            visit,
            "Their mean confidence",
            means,
            explanation="In the list's own units. Whiskers show standard deviations.",
        )
    overlaps = chart(visit, f"Known links among the top {JUDGED(visit):,}", bars, explanation=ties)
    return grid(summary, overlaps, confidence, wide(known_table()), wide(confirmed()))


@page.table("Overlap with known links")
def known_table(visit: Visit) -> pd.DataFrame:
    found = _overlap(visit).overlap
    columns: dict[str, object] = {
        "Predicted": found.predicted,
        "Known": found.known,
        "By chance": found.by_chance,
        "Mean confidence": found.confidence,
        "Its std. deviation": found.confidence_deviation,
    }
    return by_index(found.indices, columns, order="Known")


@page.table("Confirmed predictions")
def confirmed(visit: Visit) -> pd.DataFrame:
    known, prediction, names = _overlap(visit).known, chosen_prediction(visit), node_names(visit)
    ranking = prediction.ranking.first(JUDGED(visit))
    table = confirmed_links(ranking, known, names).set_axis(["Rank", "Node", "Partner", "Score", "Confidence"], axis=1)
    table.attrs["title"] = f"Known links among the first {len(ranking):,} that {prediction.index} predicts"
    table.attrs["note"] = "The index is the one chosen on the tab “Predictions”."
    table.attrs["empty"] = "There are none. Choose another index on the tab “Predictions”."
    return table
