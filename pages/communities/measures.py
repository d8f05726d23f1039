"""Entry and exit probabilities over time, any measure on the network, and the heterogeneity."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from dash import dcc

from pages.common.notices import partition_cautions
from pages.common.partitions import MAIN, Chosen, community_table
from pages.communities.page import page
from pages.communities.spaces import CHEEGER, folded_method, selection
from pages.kit.addresses import link
from pages.kit.charts import chart
from pages.kit.controls import Choice, Number, Whole
from pages.kit.jobs import job_control
from pages.kit.page import Children
from pages.kit.parts import card, facts, note, number, row, wide, workspace
from pages.kit.visit import Awaited, Visit
from precompute.action import Compute
from walkscope.arrays import Array
from walkscope.communities.analyses.measures import (
    ENTRY,
    EXIT,
    EntryAndExit,
    EntryAndExitResult,
    HeterogeneityOverSeeds,
    is_seeded,
)
from walkscope.communities.analyses.timed import TimedEntryAndExit
from walkscope.communities.crossing import Heterogeneity
from walkscope.communities.figures import measures as figures
from walkscope.errors import InputError
from walkscope.figures.scene import Scene, Values

MEASURES = {
    "in": f"Entry {ENTRY}",
    "out": f"Exit {EXIT}",
    "cheeger": "Cheeger mixing",
    "degree": "Mean degree",
    "size": "Nodes",
}
MEASURE = Choice("measure", "Colour by", MEASURES)
TIME: Whole[int | None] = Whole("at", "At time t", None, minimum=1, placeholder="τ")
SECONDS = Number[float | None]("at-time", "At t, in seconds", None, minimum=1e-12, placeholder="τ")
SHOW = Choice("show", "Show", {"all": "All", "lowest": "Lowest five", "highest": "Highest five"}, look="segments")


def layout() -> Children:
    side = [folded_method(), measure_controls(), selection(), heterogeneity()]
    return workspace(measure_picture(), side, [entering(), leaving(), ranking(), degrees(), wide(measure_table())])


def crossing_of(chosen: Chosen) -> EntryAndExitResult:
    """By the walk in real time that found the communities, or else by steps."""
    kind: Any = TimedEntryAndExit if chosen.walker.is_timed else EntryAndExit
    result = chosen.visit.result(chosen.measure(kind))
    assert isinstance(result, EntryAndExitResult)
    return result


def typed_time(chosen: Chosen) -> float | None:
    return (SECONDS if chosen.walker.is_timed else TIME)(chosen.visit)


def time_of(chosen: Chosen) -> float:
    return typed_time(chosen) or crossing_of(chosen).usual_time


def at_time(chosen: Chosen, t: float) -> str:
    return f"at t = {chosen.walker.duration(t)}" if chosen.walker.is_timed else f"at t = {t:,.0f}"


def crossing_now(chosen: Chosen) -> dict[str, Array]:
    (entry,), (exit_,) = crossing_of(chosen).value.at([time_of(chosen)])
    return {"in": entry, "out": exit_}


def measured(chosen: Chosen) -> tuple[Array, str]:
    """The chosen measure of each community, and its title."""
    key = MEASURE(chosen.visit)
    if key in ("in", "out"):
        return crossing_now(chosen)[key], f"{MEASURES[key]} {at_time(chosen, time_of(chosen))}"
    summary = chosen.summary
    return {"cheeger": summary.cheeger, "degree": summary.mean_degrees, "size": summary.sizes}[key], MEASURES[key]


def isolated(chosen: Chosen) -> list[int]:
    """The five that are asked for, and the selected community."""
    show, selected = SHOW(chosen.visit), [] if chosen.community is None else [chosen.community]
    if show == "all":
        return selected
    ranks = pd.Series(measured(chosen)[0]).dropna()
    return sorted({*(ranks.nsmallest(5) if show == "lowest" else ranks.nlargest(5)).index, *selected})


@page.scene
def measure_picture(visit: Visit) -> Scene:
    chosen = MAIN(visit)
    (values, title), labels, bright = measured(chosen), chosen.partition.labels, isolated(chosen)
    return Scene(
        Values(np.where(labels < 0, np.nan, values[labels]), title), np.isin(labels, bright) if bright else None
    )


@page.panel
def measure_controls(visit: Visit) -> Children:
    time = TIME if MAIN.model(visit) == "steps" else SECONDS
    return card(None, row(MEASURE.control(visit), time.control(visit), fill=True), SHOW.control(visit))


@page.panel
def heterogeneity(visit: Visit) -> Children:
    chosen = MAIN(visit)
    runs, remarks = over_seeds(chosen)
    entry, exit_, t_in, t_out = np.array([(run.sd_in, run.sd_out, run.t_in, run.t_out) for run in runs]).T
    values = {
        f"Entry, {at_time(chosen, np.median(t_in))}": number(entry.mean(), 2),
        f"Exit, {at_time(chosen, np.median(t_out))}": number(exit_.mean(), 2),
        "Entry × nodes": number(runs[0].n_nodes * entry.mean(), 2),
        "Exit × nodes": number(runs[0].n_nodes * exit_.mean(), 2),
    }
    meaning = note(
        "The greatest standard deviation across communities, maxₜ SD. Size and outline alone change it: ",
        dcc.Link(
            "test for heterogeneity",
            link("/compare", dataset=visit.dataset.id, tab="nulls"),
            className="text-button",
        ),
    )
    return [card("Heterogeneity", facts(values), *remarks, meaning), *partition_cautions(chosen)]


def over_seeds(chosen: Chosen) -> tuple[list[Heterogeneity], list[Children]]:
    """The heterogeneity for as many seeds as there are, and what to say of them."""
    visit, analysis = chosen.visit, chosen.measure(HeterogeneityOverSeeds)
    own = crossing_of(chosen).value.heterogeneity()
    if not is_seeded(chosen.analysis):
        return [own], []
    one_seed = note("This is one seed's value. Another seed can change it by as much as networks differ.")
    if chosen.walker.is_timed:
        return [own], [one_seed]
    if (runs := visit.stored(analysis)) is None:
        button = job_control(visit, Compute.of(analysis), "Average over five seeds", primary=False)
        return [own], [one_seed, button]
    entry, exit_ = (
        f"{min(each):.3g} to {max(each):.3g}" for each in np.array([(run.scaled_in, run.scaled_out) for run in runs]).T
    )
    return runs, [note(f"Means over five seeds. The values × nodes span {entry} for entry, and {exit_} for exit.")]


def curves(visit: Visit, side: int, title: str, explanation: str) -> Children:
    chosen = MAIN(visit)
    crossing, partition = crossing_of(chosen).value, chosen.partition
    marks = {"τ": crossing.relaxation_time} | ({"t": time_of(chosen)} if typed_time(chosen) else {})
    times = crossing.times()
    values, name = crossing.at(times)[side], (ENTRY, EXIT)[side]
    figure = figures.crossing_curves(
        times,
        values,
        partition,
        title=name,
        marks=marks,
        time_title=chosen.walker.time_title("Time t"),
        bright=isolated(chosen),
    )
    if partition.count > figures.MOST_CURVES:
        explanation += f" The {figures.MOST_CURVES} largest communities are drawn."
    return chart(visit, title, figure, explanation=explanation, select="community")


@page.cached_panel
def entering(visit: Visit) -> Children:
    explanation = "The mean chance that a walker from a node outside a community is at a given node in it at time t."
    return curves(visit, 0, "Entry probability over time", explanation)


@page.cached_panel
def leaving(visit: Visit) -> Children:
    explanation = "The same from inside to outside. Both are taken within the largest component."
    return curves(visit, 1, "Exit probability over time", explanation)


@page.cached_panel
def ranking(visit: Visit) -> Children:
    chosen = MAIN(visit)
    values, title = measured(chosen)
    figure = figures.ranked(values, chosen.partition, title=title, bright=isolated(chosen))
    explanation = (
        "Communities that stand apart at either end are the unusual regions; click one to see it. Even in a uniform "
        "network, those at its ends and its rim are harder to enter and to leave."
    )
    if chosen.partition.count > figures.MOST_BARS:
        explanation += f" The {figures.MOST_BARS} largest are drawn."
    return chart(visit, "Communities ranked", figure, explanation=explanation, select="community")


@page.cached_panel
def degrees(visit: Visit) -> Children:
    summary = MAIN(visit).summary
    explanation = (
        f"The communities' mean degrees have a standard deviation of {number(summary.mean_degrees.std(), 2)}, against "
        f"{number(summary.draws.means.std(), 2)} in {len(summary.draws.means):,} random sets of their mean size. "
        "Small communities vary more by chance; the table's z-score allows for each one's size."
    )
    return chart(
        visit, "Mean degree against random draws", figures.degrees_against_draws(summary), explanation=explanation
    )


@page.table("Community measures", select="community", nodes=MAIN.members)
def measure_table(visit: Visit) -> pd.DataFrame:
    chosen = MAIN(visit)
    table = community_table(chosen)
    table.insert(3, "Degree z-score", chosen.summary.draws.z_scores)
    with suppress(Awaited, InputError):  # the charts above say why
        for key, values in crossing_now(chosen).items():
            table[f"{MEASURES[key]} {at_time(chosen, time_of(chosen))}"] = values
    table.attrs["note"] = CHEEGER
    return table
