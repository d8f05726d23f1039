"""Nodes of interest, their communities and candidates, and whether the annotations bear those out."""

from pages.kit.controls import tabbed
from pages.kit.page import Children
from pages.kit.visit import Visit
from pages.modules import candidates, files, keyword, members, terms
from pages.modules.page import page

TABS = {
    "nodes": ("Your nodes", members.layout),
    "candidates": ("Candidates", candidates.layout),
    "terms": ("Enriched terms", terms.layout),
    "keyword": ("Keyword", keyword.layout),
    "annotations": ("Annotations", files.layout),
}


@page.body
def body(visit: Visit) -> Children:
    return tabbed(visit, TABS)
