"""The Motifs page: one module for each tab."""

from collections.abc import Callable
from functools import partial

from pages.kit.controls import tabbed
from pages.kit.page import Children
from pages.kit.parts import stack
from pages.kit.visit import Visit
from pages.motifs import across, apex, clusters, counts, weights
from pages.motifs.choices import cautions, origin, page

Tabs = dict[str, tuple[str, Callable[[], Children]]]


@page.body
def body(visit: Visit) -> Children:
    if origin(visit) and not visit.dataset.manifest.edges:
        return stack(cautions(), weights.source())
    of_weights: Tabs = {
        "weights": ("Weights", partial(weights.layout, visit)),
        "across": ("Across thresholds", across.layout),
    }
    tabs: Tabs = {
        "counts": ("Motifs", counts.layout),
        **(of_weights if visit.dataset.manifest.weighted else {}),
        "apex": ("Apex ratio", apex.layout),
        "clusters": ("Clusters", partial(clusters.layout, visit)),
    }
    return tabbed(visit, tabs)
