"""Nodes of interest, their communities and candidates, and whether the annotations bear those out."""

from collections.abc import Callable
from functools import partial

from pages.kit.controls import tabbed
from pages.kit.page import Children
from pages.kit.visit import Visit
from pages.modules import candidates, files, keyword, members, terms
from pages.modules.page import page


@page.body
def body(visit: Visit) -> Children:
    tabs: dict[str, tuple[str, Callable[[], Children]]] = {
        "nodes": ("Your nodes", members.layout),
        "candidates": ("Candidates", partial(candidates.layout, visit)),
        "terms": ("Enriched terms", terms.layout),
        "keyword": ("Keyword", keyword.layout),
        "annotations": ("Annotations", files.layout),
    }
    return tabbed(visit, tabs)
