"""The Walk page: steps, a crawl, a diffusion or a flow, from chosen nodes or from all, and on to outlets."""

from pages.kit.page import Children
from pages.kit.parts import wide, workspace
from pages.kit.visit import Visit
from pages.walk import choices, curves, findings
from pages.walk.page import PAGE
from pages.walk.picture import picture


@PAGE.body
def body(visit: Visit) -> Children:
    side = [choices.model(), choices.walkers(), findings.figures(), curves.history_chart()]
    charts = [curves.progress_chart(), curves.displacement_chart(), findings.transit_times()]
    return workspace(picture(), side, [*charts, findings.guide(), wide(findings.segments_if_any())])
