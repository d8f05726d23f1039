"""The threshold through which a nearly complete weighted network is read, above every tab."""

from dataclasses import replace

from dash import html

from pages.kit.page import Children
from pages.kit.parts import card, note, number
from pages.kit.visit import Visit
from pages.links.shared import THRESHOLD, linked, page, threshold
from walkscope.errors import InputError
from walkscope.motifs.analyses.thresholds import Weights


@page.panel
def threshold_card(visit: Visit) -> Children:
    weights = visit.value(Weights())
    usual = weights.interval.middle if weights.needs_threshold else 0.0
    field = replace(THRESHOLD, placeholder=number(usual), step=float(f"{usual / 10 or 1:.1g}")).control(visit)
    return card(None, html.Div([field, links_kept()], className="link-threshold"))


@page.panel
def links_kept(visit: Visit) -> Children:
    try:
        cutoff = threshold(visit)
    except InputError as error:
        return note(str(error))
    if not cutoff:
        return note("Every link counts, whatever its weight.")
    return note(
        f"Link prediction ignores weights, so only the {linked(visit).binary.nnz // 2:,} of "
        f"{visit.network.binary.nnz // 2:,} linked pairs with a weight above {number(cutoff)} count as links. A "
        "predicted link is a pair that is weaker than its surroundings suggest. ",
        "" if THRESHOLD(visit) else "That threshold is the default of the Motifs page, which shows the weights.",
    )
