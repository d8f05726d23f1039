"""What the Walk page finds, in figures and tables, and how to read it."""

from contextlib import suppress

import numpy as np
import pandas as pd

from pages.kit.charts import chart
from pages.kit.jobs import job_control
from pages.kit.page import Children
from pages.kit.parts import card, cautions, facts, note, number, reading, sets
from pages.kit.visit import Awaited, Visit
from pages.walk.asked import AskedWalk
from pages.walk.asked_flow import AskedFlow, asked_for
from pages.walk.asked_restart import AskedRestart
from pages.walk.page import FITTED, PAGE
from precompute.action import Compute
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.selection import listing
from walkscope.walk.analyses.perfusion import LOSES_FLOW, TransitTimes
from walkscope.walk.analyses.spectrum import Eigenpairs
from walkscope.walk.field import FLICKERS_BELOW
from walkscope.walk.figures import transit_histogram
from walkscope.walk.model import start_field
from walkscope.wording import counted

FIELD = (
    "A node's colour is the probability that a walker from the start is there at time t. After a few relaxation times "
    "τ the walkers have settled into the stationary field. The distance to it is the share of them that would have to "
    "move to match it."
)
RESTARTING = (
    "A node's colour is the probability that a walker is there at time t. Walkers keep going back to the start, and "
    "always do from a dead end. The field in which they settle is the score by which Modules ranks candidates."
)
TRACER = (
    "Arrows point downstream, and wider vessels are drawn thicker. The animation counts the tracer at the node that "
    "it last passed, and lets it mix within each segment, so it spreads more widely about the same mean than the "
    "transit times, which carry it as plugs."
)


@PAGE.panel
def figures(visit: Visit) -> Children:
    with suppress(InputError):  # the picture says what is wrong
        asked = asked_for(visit)
        if isinstance(asked, AskedRestart):
            return None
        if asked.drains:
            asked.ready()
        return _of_flow(asked) if isinstance(asked, AskedFlow) else _of_walk(asked)
    return None


def _of_walk(asked: AskedWalk) -> Children:
    visit, shown, offer = asked.visit, {}, None
    if (tau := visit.stored(asked.relaxation)) is not None:
        shown["Relaxation time τ"] = asked.duration(tau)
    elif asked.walker.is_steered:
        offer = job_control(visit, Compute.of(asked.relaxation), "Compute the relaxation time τ", primary=False)
    if asked.outlets:
        times, shares = visit.value(asked.outlet_times), start_field(asked.walk_start, visit.network.n_nodes)
        if len(sure := np.flatnonzero((shares > 0) & np.isfinite(times))):
            shown["Mean time from the inlets to an outlet"] = asked.duration(
                np.average(times[sure], weights=shares[sure])
            )
        if unsure := np.count_nonzero(shares) - len(sure):
            shown["Inlets whose walkers may never arrive"] = number(unsure)
    return card(None, facts(shown), offer) if shown or offer else None


def _of_flow(asked: AskedFlow) -> Children:
    result, units = asked.result, asked.units
    flow = result.value
    shown = {"Total inflow": units.amount(flow.total * units.flow, "nl/min")}
    if flow.total and (transit := asked.visit.stored(_transit(asked))):
        shown |= {"Mean transit time": units.duration(transit.mean), "Its spread (SD)": units.duration(transit.sd)}
    shown["Segments without flow"] = f"{np.count_nonzero(flow.flows == 0):,} of {len(flow.flows):,}"
    if len(asked.blocked):
        shown[f"Others that keep under {LOSES_FLOW:.0%} of their flow"] = number(len(result.losing))
    keep = sets("Use them anyway", inlets=asked.ends[0], outlets=asked.ends[1])
    return [*cautions(result, {"boundary": keep}), card(None, facts(shown), _blocking_offer(asked))]


def _transit(asked: AskedFlow) -> TransitTimes:
    return asked.analysis.asking(TransitTimes).on(asked.visit.dataset)


def _within_selection(visit: Visit) -> Array:
    return np.flatnonzero(np.isin(visit.network.segments.ends, visit.selection.nodes).all(axis=1))


def _blocking_offer(asked: AskedFlow) -> Children:
    if not asked.visit.selection or not len(rows := np.setdiff1d(_within_selection(asked.visit), asked.blocked)):
        return None
    return sets(
        f"Block the {counted(len(rows), 'segment')} within the selection", blocked=listing(np.r_[asked.blocked, rows])
    )


def _solved_flow(visit: Visit) -> AskedFlow | None:
    with suppress(InputError, Awaited):  # other panels say why there is none
        asked = asked_for(visit)
        return asked if isinstance(asked, AskedFlow) and asked.ready() else None
    return None


@PAGE.cached_panel
def transit_times(visit: Visit) -> Children:
    if (asked := _solved_flow(visit)) is None or not asked.result.value.total:
        return None
    transit = visit.value(_transit(asked))
    explanation = (
        f"From entering with the inflow to leaving, for {len(transit.samples):,} simulated particles; whiskers show "
        "their standard error. The mean and the spread are exact."
    )
    return chart(visit, "Transit times", transit_histogram(transit, asked.units), explanation=explanation, height=220)


@PAGE.panel
def segments_if_any(visit: Visit) -> Children:
    return segments() if _solved_flow(visit) else None


@PAGE.table("Flow in each segment", nodes=lambda visit, rows: visit.network.segments.ends[rows.index].ravel())
def segments(visit: Visit) -> pd.DataFrame:
    table = AskedFlow(visit, "flow").result.table()
    titles = [
        "From",
        "To",
        "Flow (nl/min)",
        "Speed (µm/s)",
        "Pressure at From (mmHg)",
        "Pressure at To (mmHg)",
        "Change in flow (%)",
    ]
    table = table.set_axis(titles[: table.shape[1]], axis=1)
    table.attrs["note"] = "Flow is negative where it runs from To to From."
    return table


@PAGE.panel
def guide(visit: Visit) -> Children:
    with suppress(InputError, Awaited):  # other panels say what is missing
        asked = asked_for(visit)
        if isinstance(asked, AskedFlow):
            arrows = note("The file's direction is ignored: pressure decides.") if visit.network.directed else None
            parts = [note(TRACER), note(asked.result.methods()), arrows]
        elif isinstance(asked, AskedRestart):
            parts = [note(RESTARTING)]
        else:
            parts = [note(FIELD), *_about_the_walk(asked)]
        return card("How to read it", *parts, FITTED.control(visit) if asked.is_animated else None)
    return None


def _about_the_walk(asked: AskedWalk) -> list[Children]:
    network, walker = asked.visit.network, asked.walker
    parts = [note(walker.description(network))]
    if walker.is_timed and network.directed:
        parts.append(note("Direction is ignored."))
    elif not walker.is_timed and not walker.is_steered:
        parts.append(reading(network))
    if outside := int((network.components > 0).sum()):
        where = f"{counted(outside, 'node')} {'lies' if outside == 1 else 'lie'} in smaller ones"
        parts.append(note(f"A walker stays in its own piece. τ is that of the largest piece; {where}."))
    if walker.is_steered:
        parts.append(
            note("This walk is taken step by step, so on a large network the animation may end before it settles.")
        )
    elif not walker.is_timed and asked.visit.value(Eigenpairs()).lambda_min < FLICKERS_BELOW:
        parts.append(
            note(
                "Here walkers tend to alternate between two sets of nodes, so neighbours can differ sharply. The "
                "animation shows even steps, so as not to flicker; type an odd t to see the other set."
            )
        )
    return parts
