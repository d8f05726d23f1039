"""Which links are missing from the network, why those, and whether the list can be trusted."""

from contextlib import suppress

from pages.kit.controls import tabbed
from pages.kit.page import Children
from pages.kit.visit import Visit
from pages.links import evaluation, known, networks, ontology, paradigm, predictions, random_networks, reference
from pages.links.shared import page
from pages.links.threshold import threshold_card
from walkscope.errors import WalkscopeError
from walkscope.motifs.analyses.thresholds import may_need_threshold

TABS = {
    "predictions": ("Predictions", predictions.layout),
    "evaluation": ("Evaluation", evaluation.layout),
    "ontology": ("Gene Ontology", ontology.layout),
    "known": ("Known links", known.layout),
    "networks": ("Worst case", networks.layout),
    "lcp": ("Local communities", paradigm.layout),
    "random": ("Random networks", random_networks.layout),
    "indices": ("Indices", reference.layout),
}


@page.body
def body(visit: Visit) -> Children:
    tabs, content = tabbed(visit, TABS, rare=("known", "networks", "random", "indices"))
    with suppress(WalkscopeError):  # the tab says what is wrong with the dataset
        if may_need_threshold(visit.dataset):
            return [tabs, threshold_card(), content]
    return [tabs, content]
