"""Measures of how central each node is."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from pages.common.notices import tracing_notice
from pages.common.walking import chosen_walker, model_choice, walker_controls
from pages.kit.charts import chart
from pages.kit.controls import Choice
from pages.kit.jobs import job_control
from pages.kit.page import Children, Page
from pages.kit.parts import card, facts, note, notice, number, reading, stack, wide, workspace
from pages.kit.visit import Visit
from precompute.action import Compute
from walkscope.analysis import Analysis
from walkscope.arrays import Array
from walkscope.centrality.analyses import Found, analysis_for
from walkscope.centrality.eigenvector import HELD_SHARE, nodes_holding_most
from walkscope.centrality.figures import histogram, plotted_nodes, scatter
from walkscope.centrality.measures import (
    DEGREES,
    FOLLOW_ARROWS,
    LOW_IS_CENTRAL,
    MEASURES,
    PATH_MEASURES,
    centrality,
    is_uniform,
    measures_of,
    min_max,
    ranks,
)
from walkscope.centrality.result import Centrality
from walkscope.errors import WalkscopeError
from walkscope.figures.scene import Marks, Scene, Values
from walkscope.network import Network
from walkscope.walk.vessels import has_lengths
from walkscope.walk.walker import Walker
from walkscope.wording import counted

page = Page("/centralities", "Centralities", "Which nodes are central, by shortest paths and by the walk.", order=60)

DISTANCE = Choice("distance", "Shortest paths", {"lengths": "By length", "hops": "By hops"}, look="segments")
SCALE = Choice("scaling", "Values", {"raw": "Raw", "min-max": "Scaled 0 to 1"}, look="segments")

MARKED, LOCALISED_SHARE = 5, 0.02
MEANINGS = {
    "degree": "The number of a node's neighbours.",
    "in-degree": "The number of arrows that point to a node.",
    "out-degree": "The number of arrows that leave a node.",
    "pagerank": "The share of its time that a walker spends at a node, if it follows any arrows and "
    "now and then jumps to a random node.",
    "betweenness": "How many shortest paths between other nodes pass through a node. High values mark thoroughfares.",
    "closeness": "One over a node's mean distance to the others. High values are few steps from the rest.",
    "remoteness": "The distance from a node to the one farthest from it. Low values are near to all.",
    "eigenvector": "High for a node whose neighbours score highly themselves. It marks the densest region.",
    "gmfpt": "The global mean first passage time: how long a walker from anywhere takes to find a node. "
    "Nodes with low values are found first.",
}
IN_PIECES = {
    "betweenness": "Only pairs within one piece count.",
    "closeness": "Closeness is taken within a piece, times its share of the other nodes (Wasserman and Faust).",
    "remoteness": "Remoteness is taken within a piece, so it is low in small ones; the ranks put those last.",
}


@lru_cache(maxsize=2 * len(DEGREES))
def _degree(network: Network, name: str) -> Centrality:
    """One object, as a stored result is, so that what follows from it can be cached."""
    return centrality(network, name)


@lru_cache(maxsize=len(MEASURES))
def _ranked(network: Network, name: str, found: Centrality) -> tuple[Array, Array]:
    """Each node's rank, and the nodes from the most central."""
    places = ranks(network, name, found.values)
    return places, np.argsort(places, kind="stable")


@lru_cache(maxsize=2)
def _correlation(first: Centrality, second: Centrality) -> str:
    from scipy.stats import spearmanr

    known = np.isfinite(first.values) & np.isfinite(second.values)
    x, y = first.values[known], second.values[known]
    if is_uniform(x) or is_uniform(y):
        return "One measure is the same for all nodes, so they have no correlation."
    return f"Spearman's rank correlation is {number(spearmanr(x, y).statistic, 2)}, over {counted(len(x), 'node')}."


def _measures(visit: Visit) -> Choice:
    return Choice("measure", "Measure", measures_of(visit.network), default="closeness")


def _against(visit: Visit) -> Choice:
    return Choice("against", "Plot it against", measures_of(visit.network), default="gmfpt")


def measure(visit: Visit) -> str:
    return _measures(visit)(visit)


def _model(visit: Visit) -> str:
    return model_choice()(visit) if has_lengths(visit.network) else "steps"


def _walker(visit: Visit, name: str) -> Walker:
    """Only GMFPT can follow a walk in real time."""
    return chosen_walker(visit, _model(visit) if name == "gmfpt" else "steps")


def _counts_hops(visit: Visit) -> bool:
    return visit.network.lengths is None or DISTANCE(visit) == "hops"


def _analysis(visit: Visit, name: str, *, exact: bool = False) -> Analysis[Found]:
    return analysis_for(name, exact=exact, hops=DISTANCE(visit) == "hops", walker=_walker(visit, name))


def raw(visit: Visit, name: str) -> Centrality:
    """The exact values where they are stored, and else the estimate."""
    if name in DEGREES:
        return _degree(visit.network, name)
    if visit.engine.has(_analysis(visit, name, exact=True).on(visit.dataset)):
        return visit.value(_analysis(visit, name, exact=True))[name]
    found = visit.value(_analysis(visit, name))[name]
    if found.accuracy:
        visit.stored(_analysis(visit, name, exact=True))  # so that the panel is redrawn when they come
    return found


def shown(visit: Visit, name: str) -> Centrality:
    found = raw(visit, name)
    if SCALE(visit) == "raw":
        return found
    errors, span = found.standard_errors, np.nanmax(found.values) - np.nanmin(found.values)
    return replace(
        found, values=min_max(found.values), standard_errors=None if errors is None else errors / (span or 1)
    )


def available(visit: Visit) -> dict[str, Centrality]:
    """The chosen measure first, and then those that are ready."""
    found = {measure(visit): shown(visit, measure(visit))}
    for name in measures_of(visit.network):
        with suppress(WalkscopeError):
            found[name] = shown(visit, name)
    return found


def title(visit: Visit, name: str, found: Centrality) -> str:
    remarks = ["estimate"] if found.accuracy else []
    if SCALE(visit) != "raw":
        remarks.append("scaled")
    if name in PATH_MEASURES and visit.network.lengths is not None:
        remarks.append(f"by {'hops' if _counts_hops(visit) else 'length'}")
    if (walker := _walker(visit, name)).is_timed:
        remarks.insert(0, walker.model if "scaled" in remarks else f"{walker.model}, s")
    return MEASURES[name] + (f" ({', '.join(remarks)})" if remarks else "")


@page.body
def body(visit: Visit) -> Children:
    distance = None if visit.network.lengths is None else DISTANCE.control(visit)
    controls = card(
        "Show", _measures(visit).control(visit), distance, SCALE.control(visit), _against(visit).control(visit)
    )
    return workspace(picture(), [controls, walk(), about(), selected()], [distribution(), relation(), wide(ranking())])


@page.panel
def walk(visit: Visit) -> Children:
    if not has_lengths(visit.network) or "gmfpt" not in (measure(visit), _against(visit)(visit)):
        return None
    return card("The walk behind GMFPT", model_choice().control(visit), *walker_controls(visit, _model(visit)))


@page.scene
def picture(visit: Visit) -> Scene:
    name = measure(visit)
    found = shown(visit, name)
    best = np.flatnonzero(_ranked(visit.network, name, raw(visit, name))[0] <= MARKED)
    label = "Best estimates" if found.accuracy else "Most central"
    marks = [Marks(best, label)] if len(best) <= 2 * MARKED and not is_uniform(found.values) else []
    return Scene(Values(found.values, title(visit, name, found)), marks=marks)


@page.cached_panel
def about(visit: Visit) -> Children:
    name = measure(visit)
    found = raw(visit, name)
    return card(
        MEASURES[name],
        note(MEANINGS[name]),
        _reading(visit, name),
        *_cautions(visit, name, found),
        *_accuracy(visit, name, found),
    )


def _reading(visit: Visit, name: str) -> Children:
    network = visit.network
    if (walker := _walker(visit, name)).is_timed:
        return stack(note(walker.description(network)), reading(network, weights=None, largest_component=True))
    if name in FOLLOW_ARROWS:
        return reading(network, weights=name == "pagerank", direction=True)
    if name in ("eigenvector", "gmfpt"):
        return reading(network, largest_component=True)
    if name == "degree":
        return reading(network, weights=False)
    sentences = ["Distances count hops." if _counts_hops(visit) else "Distances add up the edges' lengths."]
    sentences += ["Weights are ignored."] * (network.weights is not None) + ["Direction is ignored."] * network.directed
    if pieces := int(network.components.max()):
        sentences += [f"The network is in {pieces + 1:,} pieces.", IN_PIECES[name]]
    return note(" ".join(sentences))


def _cautions(visit: Visit, name: str, found: Centrality) -> list[Children]:
    if is_uniform(found.values):
        return [notice("Every node has the same value, so this measure ranks none above another.", kind="info")]
    if name == "eigenvector":
        holding, nodes = nodes_holding_most(found.values), int(np.isfinite(found.values).sum())
        if holding < LOCALISED_SHARE * nodes:
            text = (
                f"It is localised: {HELD_SHARE:.0%} of its squared mass sits on {counted(holding, 'node')} of "
                f"{nodes:,}. That marks one dense spot, and says nothing of the rest. Prefer closeness or GMFPT."
            )
            return [notice(text)]
    counts_steps = (name == "gmfpt" and _model(visit) == "steps") or (name in PATH_MEASURES and _counts_hops(visit))
    return [tracing_notice(visit)] if counts_steps else []


def _accuracy(visit: Visit, name: str, found: Centrality) -> list[Children]:
    if found.accuracy is None:
        return [note("The values are exact.")]
    exact = Compute.of(_analysis(visit, name, exact=True).on(visit.dataset))
    cost = f"Exact values take one pass over the network for each of its {visit.network.n_nodes:,} nodes."
    return [
        notice(str(found.accuracy), _rivals(visit, name, found), kind="info"),
        note(cost),
        job_control(visit, exact, "Compute exact values", primary=False),
    ]


def _rivals(visit: Visit, name: str, found: Centrality) -> str:
    if found.standard_errors is None:
        return ""
    first, errors = _ranked(visit.network, name, found)[1][0], found.standard_errors
    close = np.abs(found.values - found.values[first]) <= 2 * np.hypot(errors, errors[first])
    others = int(close.sum()) - 1
    if others < 1:
        return ""
    return f" The first cannot be told from {counted(others, 'other node')}, within two standard errors."


@page.panel
def selected(visit: Visit) -> Children:
    if (node := visit.node) is None:
        return card(None, note("Click a node, a point or a row to see its values in every view."))
    values = {title(visit, name, found): number(found.values[node]) for name, found in available(visit).items()}
    return card(f"Node {visit.named_network.display_names[node]}", facts(values))


@page.cached_panel
def distribution(visit: Visit) -> Children:
    name = measure(visit)
    found = shown(visit, name)
    figure = histogram(found.values, title(visit, name, found), node=visit.node)
    side = "left" if name in LOW_IS_CENTRAL else "right"
    return chart(visit, "Distribution", figure, explanation=f"The most central nodes are on the {side}.")


@page.cached_panel
def relation(visit: Visit) -> Children:
    first, second = measure(visit), _against(visit)(visit)
    if first == second:
        second = "closeness" if first != "closeness" else "degree"
    across, up = shown(visit, first), shown(visit, second)
    x, y, titles = across.values, up.values, (title(visit, first, across), title(visit, second, up))
    explanation = _correlation(raw(visit, first), raw(visit, second))
    if (drawn := len(plotted_nodes(x, y))) < np.isfinite(x + y).sum():
        explanation += f" The plot shows {drawn:,} of them: a random sample, and the extremes."
    figure = scatter(x, y, titles, visit.named_network.display_names, node=visit.node)
    figure.update_layout(uirevision=[visit.dataset.id, *titles])
    return chart(visit, "One measure against another", figure, explanation=explanation, select="node")


@page.table("Nodes by centrality", select="node")
def ranking(visit: Visit) -> pd.DataFrame:
    network, chosen, measures = visit.network, measure(visit), available(visit)
    places, order = _ranked(network, chosen, raw(visit, chosen))
    columns = {"Rank": places, "Node": pd.Series(network.names, dtype=object)}
    if (labels := visit.named_network.labels) is not None:
        columns["Name"] = labels
    for name, found in measures.items():
        columns[title(visit, name, found)] = found.values
        if name == chosen and found.standard_errors is not None:
            columns["Its standard error"] = found.standard_errors
    table = pd.DataFrame(columns, copy=False).take(order)
    table.attrs["method"] = title(visit, chosen, measures[chosen])
    table.attrs["note"] = "GMFPT is the global mean first passage time: how long a walker takes to find the node."
    return table
