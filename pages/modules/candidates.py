"""The other nodes, ranked by a walk from the nodes of interest, and tested against random lists."""

from typing import Any

import numpy as np
import pandas as pd
from dash import dcc, html

from pages.kit.addresses import link
from pages.kit.charts import chart
from pages.kit.controls import Choice, Choices, Number, Text, Toggle, Whole
from pages.kit.page import Children
from pages.kit.parts import card, facts, more, note, notice, number, row, sets, stack, wide, workspace
from pages.kit.selection import selecting
from pages.kit.verdicts import verdict_text
from pages.kit.visit import Visit
from pages.modules import hits, subject
from pages.modules.hits import has_hits, of_hits
from pages.modules.page import page
from pages.modules.subject import node_table
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.figures.scene import Scene, Values
from walkscope.hits.analyses.choosing import list_cautions
from walkscope.hits.analyses.propagation import Propagation, PropagationResult
from walkscope.hits.analyses.verdicts import HitVerdicts, ListsMeet
from walkscope.hits.figures import SHOWN_CANDIDATES, SHOWN_PATHS
from walkscope.hits.spreading import DEFAULT_HEAT, DEFAULT_RESTART, LEAST_RESTART, MOST_HEAT, MOST_RESTART
from walkscope.selection import listing
from walkscope.wording import counted

SPREAD = Choice("spread", "Spread by", {"restart": "Walk with restart", "heat": "Heat diffusion"}, look="segments")
RESTART = Number(
    "restart",
    "Restart probability",
    DEFAULT_RESTART,
    LEAST_RESTART,
    MOST_RESTART,
    0.05,
    hint="The chance at each step of going back to a hit. Lower values reach further.",
)
HEAT = Number("heat", "Time", DEFAULT_HEAT, 0.01, MOST_HEAT, 0.5, hint="The mean number of steps that a walker takes.")
DIRECTION = Choice(
    "arrows",
    "Arrows",
    {"along": "Along", "against": "Against", "ignore": "Ignore"},
    look="segments",
    hint="Along finds what the hits act on; against, what acts on them.",
)
BALANCED = Toggle(
    "balanced",
    "Balance hubs",
    hint="Well-linked hits send more walkers, and hubs count theirs for less. On yeast it ranks better.",
)
SHOWN = Whole("shown", "Candidates in the picture", SHOWN_CANDIDATES, minimum=1, maximum=40)
VIEW = Choice("view", "Show", {"close": "Hits and candidates", "whole": "In the network"}, look="segments")
OTHER = Text("other", "A second list", rows=2, hint="Such as the hits of another screen.")
HEADINGS = {"score": "Score", "p": "p-value", "q": "q-value"}
EXAMPLE_HITS, FEW_ATTRIBUTES = 6, 6
NO_HITS = "Paste names beside the picture, take the selection, or drop a table of results."


def layout(visit: Visit) -> Children:
    side = [chosen_node(), hits.names(), propagation_controls()]
    picture = close_up() if VIEW(visit) == "close" else whole_network()
    return workspace(picture, side, [wide(ranking()), belonging(), meeting(), wide(sources()), wide(own_hits())])


def spreading(visit: Visit) -> dict[str, Any]:
    kind = {"restart": RESTART(visit)} if SPREAD(visit) == "restart" else {"heat": HEAT(visit)}
    return kind | {"balanced": BALANCED(visit)} | ({"direction": DIRECTION(visit)} if visit.network.directed else {})


def propagated(visit: Visit) -> PropagationResult:
    result = visit.result(of_hits(visit, Propagation, **spreading(visit)))
    assert isinstance(result, PropagationResult)
    return result


def _introduction(visit: Visit) -> Children:
    network = visit.named_network
    hub = int(network.degrees.argmax())
    example = ", ".join(network.display_names[network.adjacency[[hub]].indices[:EXAMPLE_HITS]])
    meaning = (
        "Walkers leave your hits again and again. The nodes where they gather, more than at any hub, are candidates."
    )
    trial = sets(f"Try it with some neighbours of {network.display_names[hub]}", names=example, source=None)
    return card("From hits to candidates", note(meaning), note(NO_HITS), row(trial))


@page.cached_panel
def close_up(visit: Visit) -> Children:
    if not has_hits(visit):
        return _introduction(visit)
    result, count = propagated(visit), SHOWN(visit)
    pictured = selecting(np.concatenate(result.shown(count)), "Hits and candidates")
    explanation = html.Span(
        [
            result.summary(),
            " Click a node to see where its score comes from. ",
            sets("Arrange and export this subnetwork", view="whole", alone="true", node=None, **pictured),
        ]
    )
    return chart(
        visit,
        result.caption(count),
        result.figure(count, visit.node),
        explanation=explanation,
        select="node",
        height=480,
    )


@page.scene
def whole_network(visit: Visit) -> Scene:
    if not has_hits(visit):
        return Scene()
    scores = propagated(visit).value.scores
    shown = scores[visit.selection.nodes] if visit.get("alone") and scores[visit.selection.nodes].any() else scores
    limits = min(max(shown[shown > 0].min(), 1e-3 / len(scores)), shown.max()), shown.max()
    return Scene(Values(scores, "Score", log=True, limits=limits), scores >= limits[0], marks=subject.marks(visit))


@page.panel
def propagation_controls(visit: Visit) -> Children:
    amount = RESTART if SPREAD(visit) == "restart" else HEAT
    direction = DIRECTION.control(visit) if visit.network.directed else None
    further = more("More", BALANCED.control(visit), SHOWN.control(visit), _attributes(visit).control(visit))
    return card(None, VIEW.control(visit), SPREAD.control(visit), amount.control(visit), direction, further, remarks())


@page.panel
def remarks(visit: Visit) -> Children:
    if not has_hits(visit):
        return None
    result = propagated(visit)
    stuck = [notice(each.text) for each in result.cautions() if each.remedy == "direction"]
    return stack(*stuck, row(_watching(result)), subject.simulated_note(visit))


def _watching(result: PropagationResult) -> Children:
    """Heat takes the steps of the plain walk, and balancing also scales the scores, so neither is played as it is."""
    analysis, found = result.analysis, result.hit_list
    state = {
        "model": "steps",
        "start": listing(found.nodes),
        "weights": ",".join(f"{weight:.6g}" for weight in found.weights) if np.ptp(found.weights) else None,
        "direction": analysis.direction if result.network.directed else None,
        "restart": analysis.restart if analysis.heat is None else None,
    }
    which = "this walk" if analysis.heat is None and not analysis.balanced else "a walk from the hits"
    address = link("/walk", dataset=result.dataset.id, **state)
    return dcc.Link(f"Watch {which} on the Walk page", address, className="text-button")


@page.panel
def chosen_node(visit: Visit) -> Children:
    if visit.node is None or not has_hits(visit):
        return None
    result, node, names = propagated(visit), visit.node, visit.named_network.display_names
    found, test = result.sources(node), result.value.test
    values = {
        "Score": number(result.value.scores[node], 3),
        "z": number(test.z[node], 3),
        "q-value": number(test.q[node], 2),
    }
    lines = [
        note(f"{share:.0%} from {names[path[0]]}", _way(names[path]))
        for share, path in zip(found.shares[:SHOWN_PATHS], found.paths, strict=False)
    ]
    rest = len(found.paths) - SHOWN_PATHS
    lines += [note(f"{found.shares[SHOWN_PATHS:].sum():.0%} from {counted(rest, 'other hit')}.")] if rest > 0 else []
    return card(names[node], facts(values), *(lines or [note("No hit reaches it.")]), tools=sets("Close", node=None))


def _way(path: Array) -> str:
    return {1: ", itself a hit", 2: ", its neighbour"}.get(len(path), f", by way of {' → '.join(path[1:-1])}")


def _attributes(visit: Visit) -> Choices:
    columns = {str(place): str(name) for place, name in enumerate(visit.named_network.attributes)}
    numeric = [key for key, name in columns.items() if visit.named_network.attributes[name].dtype.kind == "f"]
    return Choices(
        "columns", "Node columns in the tables", columns, tuple(numeric if len(columns) <= FEW_ATTRIBUTES else ())
    )


def _rows(visit: Visit, *, of_the_hits: bool) -> pd.DataFrame:
    if not has_hits(visit):
        table = pd.DataFrame()
        table.attrs["empty"] = NO_HITS
        return table
    result, network = propagated(visit), visit.named_network
    rows = result.table().query("hit" if of_the_hits else "not hit")
    nodes, measures = rows.index.to_numpy(), rows[result.measures().columns].rename(columns=HEADINGS)
    measures = measures.dropna(axis="columns", how="all") if len(rows) else measures
    attributes = network.attributes.iloc[:, list(map(int, _attributes(visit)(visit)))].reindex(nodes)
    attributes = attributes.drop(columns=measures.columns, errors="ignore")
    table = node_table(
        network,
        nodes,
        {str(name): column.to_numpy() for part in (measures, attributes) for name, column in part.items()},
    )
    if not of_the_hits:
        table.insert(0, "Rank", rows["rank"].astype(np.int64))
    table.attrs["method"] = result.analysis.label()
    return table


@page.table("Candidates", select="node", height=440)
def ranking(visit: Visit) -> pd.DataFrame:
    table = _rows(visit, of_the_hits=False)
    table.attrs.setdefault("empty", "The walkers reach no other node.")
    if len(table):
        table.attrs["note"] = (
            "The score is a node's share of the walkers. Hubs score high from any hits, so z, p and q compare it with "
            f"what up to {propagated(visit).value.test.lists:,} random lists of the same degrees give it. A p-value is "
            "known to about a third of itself or better, except the smallest, which are upper limits. Quote q, which "
            "corrects for testing every node."
        )
    return table


@page.table("Your hits", select="node", height=280)
def own_hits(visit: Visit) -> pd.DataFrame:
    table = _rows(visit, of_the_hits=True)
    table.attrs["note"] = "A hit's z, p and q judge only what it gets from the other hits: whether they support it."
    return table


@page.table("Where a score comes from", height=280, nodes=lambda visit, rows: rows.index.to_numpy())
def sources(visit: Visit) -> pd.DataFrame:
    table = pd.DataFrame()
    if visit.node is not None and has_hits(visit):
        names = visit.named_network.display_names
        table = (
            propagated(visit)
            .sources(visit.node)
            .table(names)
            .set_axis(["Hit", "Share of the score", "Likeliest path"], axis=1)
        )
        table.attrs["title"] = f"Where the score of {names[visit.node]} comes from"
    table.attrs["empty"] = "Click a candidate." if visit.node is None else "No hit reaches it."
    return table


@page.panel
def belonging(visit: Visit) -> Children:
    if not has_hits(visit):
        return None
    verdicts = visit.result(of_hits(visit, HitVerdicts, **spreading(visit))).verdicts()
    return card(HitVerdicts.title, *map(verdict_text, verdicts))


@page.panel
def meeting(visit: Visit) -> Children:
    return card("Do they meet another list?", OTHER.control(visit), meeting_verdict()) if has_hits(visit) else None


@page.panel
def meeting_verdict(visit: Visit) -> Children:
    if other := hits.pasted(visit, OTHER):
        result = visit.result(of_hits(visit, ListsMeet, other=other, **spreading(visit)))
        own = {caution.text for caution in list_cautions(hits.hit_list(visit))}
        return stack(
            *(notice(each.text) for each in result.cautions() if each.text not in own),
            *map(verdict_text, result.verdicts()),
        )
    file = hits.chosen_table(visit)
    if file is None or hits.read_table(visit, file).fold_change is None:
        return None
    try:
        result = visit.result(of_hits(visit, ListsMeet, change="both", **spreading(visit)))
    except InputError:  # all hits go one way
        return None
    return stack(
        note("Without one, the hits that go up are set against those that go down."),
        *map(verdict_text, result.verdicts()),
    )
