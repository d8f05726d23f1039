"""Groups of specimens against each other; networks side by side, and beside null models."""

from pages.compare import datasets, generate, groups, nulls
from pages.compare.shared import first_tab, page
from pages.kit.controls import tabbed
from pages.kit.page import Children
from pages.kit.visit import Visit

TABS = {
    "cohort": ("Groups of specimens", groups.layout),
    "datasets": ("Datasets", datasets.layout),
    "nulls": ("Against null models", nulls.layout),
    "generate": ("Generate a model", generate.layout),
}


@page.body
def body(visit: Visit) -> Children:
    return tabbed(visit, TABS, first=first_tab(visit))
