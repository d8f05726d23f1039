"""The ranking, in a table and in 3D, and why a pair is in it."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
from dash import html

from pages.kit.charts import chart
from pages.kit.controls import Choice, Whole
from pages.kit.page import Children
from pages.kit.parts import card, facts, note, notice, number, reading, row, sets, workspace
from pages.kit.visit import Visit
from pages.links.evaluation import known_evaluation, predictable
from pages.links.shared import (
    NEIGHBOURHOOD_INDICES,
    chosen_threshold,
    linked,
    node_names,
    over_links,
    page,
    percent,
    result_for,
)
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.figures.scene import Links, Marks, Scene
from walkscope.links.analyses.paradigm import LocalCommunities
from walkscope.links.analyses.prediction import (
    FALLBACK_INDEX,
    LISTED,
    FirstEvaluation,
    PredictedLinks,
    Prediction,
    stored_predictor,
)
from walkscope.links.explanation import explain_pair, why_no_predictions
from walkscope.links.figures.local_communities import MAX_DRAWN_NODES, pair_diagram, pair_scene
from walkscope.links.graph import Graph
from walkscope.links.indices import INDICES, MAIN_INDICES
from walkscope.links.ranking import Ranking
from walkscope.wording import some_of

SCOPE = Choice("scope", "Rank", {"network": "Network", "node": "One node"}, look="segments")
MAX_NAMED = 60
POOR_PRECISION = 0.05


def layout() -> Children:
    return html.Div(workspace(picture(), [controls(), ranking_table()], [diagram(), reasons()]), className="wide-side")


def _index_choice(visit: Visit) -> Choice:
    evaluation = known_evaluation(visit)
    options = {name: f"{name}: {index.title}" for name, index in INDICES.items()}
    return Choice("index", "Index", options, (evaluation and evaluation.best()) or FALLBACK_INDEX)


def _top(visit: Visit) -> Whole[int]:
    """At first a tenth of the links, as many as the evaluation judges, so that a small network is not buried."""
    evaluation = known_evaluation(visit)
    default = min(max(round((evaluation.n_links if evaluation else visit.dataset.manifest.edges) / 10), 10), 100)
    return Whole("top", "Links to list", default, minimum=1, maximum=LISTED, step=10)


def chosen_prediction(visit: Visit) -> Prediction:
    if not visit.get("index"):
        visit.value(FirstEvaluation(threshold=chosen_threshold(visit)))
    index = _index_choice(visit)(visit)
    return result_for(visit, PredictedLinks(index=index, threshold=chosen_threshold(visit)).on(visit.dataset), [index])


def _node(visit: Visit) -> int | None:
    """The node whose own ranking is shown: the selected one, or else the best connected."""
    if SCOPE(visit) == "network":
        return None
    return int(linked(visit).degrees.argmax()) if visit.node is None else visit.node


def _ranking(visit: Visit) -> Ranking:
    prediction, node = chosen_prediction(visit), _node(visit)
    if node is None:
        return prediction.ranking.first(_top(visit)(visit))
    return stored_predictor(linked(visit).binary, prediction).top_partners(
        prediction.index, node, top=_top(visit)(visit)
    )


def _chosen_pair(visit: Visit) -> tuple[int, int] | None:
    if not (match := re.fullmatch(r"([0-9]{1,9})-([0-9]{1,9})", visit.get("pair") or "")):
        return None
    x, y = map(int, match.groups())
    is_unlinked = x != y and max(x, y) < linked(visit).n_nodes and not linked(visit).binary[x, y]
    return (x, y) if is_unlinked and _node(visit) in (None, x, y) else None


def _explained_pair(visit: Visit) -> tuple[int, int] | None:
    """The chosen pair, or else the first. Where there is no ranking, the table alone says why."""
    try:
        return _chosen_pair(visit) or next(map(tuple, _ranking(visit).pairs[:1].tolist()), None)
    except InputError:
        return None


@page.panel
def controls(visit: Visit) -> Children:
    index = _index_choice(visit).control(visit)
    return card(None, index, row(SCOPE.control(visit), _top(visit).control(visit), way_back(), fill=True), trust())


@page.panel
def way_back(visit: Visit) -> Children:
    with suppress(InputError):
        return sets("Show all predictions", "text-button way-back", pair=None) if _chosen_pair(visit) else None
    return None


@page.panel
def trust(visit: Visit) -> Children:
    evaluation, name = known_evaluation(visit), _index_choice(visit)(visit)
    details = sets("See the evaluation", tab="evaluation")
    if evaluation is None:
        return None
    if name not in evaluation.indices:
        return note(f"{name} has not been tested on this network. ", details)
    column, judged = evaluation.indices.index(name), visit.stored(predictable(visit, evaluation))
    precision, error = evaluation.precision[0, column], evaluation.precision_error[0, column]
    found = (
        f"With {evaluation.levels[0]:.0%} of the links hidden, {percent(precision, error)} of the top pairs of {name} "
        "were hidden links"
    )
    if judged is None:
        return note(f"{found}. Degrees alone may give as much, until it is tested against rewirings. ", details)
    found += f", against {100 * judged.rewired[:, column].mean():.1f}% in rewirings that keep each node's degree. "
    if (best := judged.best()) is None:
        return notice(found, "No index beats its rewirings, so the predictions may reflect only degrees. ", details)
    if not judged.beats_rewirings[column]:
        return notice(found, f"{name} does not beat its rewirings. ", sets(f"Use {best}, which does", index=best))
    return (notice if precision < POOR_PRECISION else note)(
        found,
        f"{best} did best here. ",
        "Even so, most of these predictions were wrong. " if precision < 0.5 else "",
        details,
    )


def _ends(visit: Visit, rows: pd.DataFrame) -> Array:
    return np.array([key.split("-") for key in rows.index], dtype=int).ravel()


@page.table("Predicted links", select="pair", height=290, nodes=_ends)
def ranking_table(visit: Visit) -> pd.DataFrame:
    prediction, ranking, node, network = chosen_prediction(visit), _ranking(visit), _node(visit), linked(visit)
    index, names, (x, y) = INDICES[prediction.index], node_names(visit), ranking.pairs.T
    columns = {"Rank": ranking.ranks, "Node": names[x], "Partner": names[y], "Score": ranking.scores}
    table = pd.DataFrame(columns | {"Tied with": ranking.ties - 1}, [f"{a}-{b}" for a, b in ranking.pairs.tolist()])
    if prediction.model is not None:
        errors = stored_predictor(network.binary, prediction).errors(index.name, ranking.pairs)
        table = table if errors is None else table.assign(Error=errors).drop(columns="Tied with")
    table.attrs["title"] = f"Links that {index.name} predicts" + ("" if node is None else f" for {names[node]}")
    if len(ranking):
        table.attrs["note"] = _how_to_read(
            ranking, _top(visit)(visit), lowest_first=index.lowest_first, one_node=node is not None
        )
    elif len(prediction.ranking):
        table.attrs["empty"] = f"{index.name} has no evidence for any missing link of this node. Try another index."
    else:
        paradigm = visit.stored(LocalCommunities(threshold=chosen_threshold(visit)))
        has_triangles = paradigm is None or bool(len(paradigm.points))
        table.attrs["empty"] = why_no_predictions(Graph(network.binary), index.name, has_triangles=has_triangles)
    return table


def _how_to_read(ranking: Ranking, top: int, *, lowest_first: bool, one_node: bool) -> str:
    sentences = [
        "Click a node in the view for its own list, or a row to see why." if one_node else "Click a row to see why."
    ]
    if lowest_first:
        sentences.append("Lower scores are better.")
    if (listed := ranking.listed_of_last_tie()) < ranking.ties[-1]:
        sentences.append(
            f"{ranking.ties[-1]:,} pairs tie at rank {ranking.ranks[-1]:,}; the list has {listed:,}, drawn at random."
        )
    elif len(ranking) < top:
        sentences.append("The index has no evidence for any other pair.")
    return " ".join(sentences)


@page.scene
def picture(visit: Visit) -> Scene:
    try:
        return over_links(visit, _scene(visit))
    except InputError:
        return Scene()


def _scene(visit: Visit) -> Scene:
    network, index, ranking, node = (
        linked(visit),
        INDICES[chosen_prediction(visit).index],
        _ranking(visit),
        _node(visit),
    )
    if pair := _chosen_pair(visit):
        why = explain_pair(network.binary, *pair)
        return pair_scene(network.n_nodes, *pair, why, title="Predicted link", three_steps=index.method.hops == 3)
    if not len(ranking):
        return Scene()
    focus = np.zeros(network.n_nodes, dtype=bool)
    focus[ranking.pairs] = True
    marks = [] if node is None else [Marks(np.array([node]), "Ranked node")]
    return Scene(focus=focus, links=[Links(ranking.pairs, f"Predicted by {index.name}")], marks=marks)


@page.cached_panel
def diagram(visit: Visit) -> Children:
    if not (pair := _explained_pair(visit)):
        return None
    why, three_steps = (
        explain_pair(linked(visit).binary, *pair),
        INDICES[chosen_prediction(visit).index].method.hops == 3,
    )
    figure = pair_diagram(node_names(visit), *pair, why, three_steps=three_steps)
    between = len(np.unique(why.bridges)) if three_steps else len(why.common)
    text = "The dashed line is the predicted link. " + (
        "Blue lines are the middle steps of the paths of three between its ends."
        if three_steps
        else "Blue lines join common neighbours: the more there are, the tighter the local community."
    )
    if not between:
        text = "The two nodes have no common neighbour, so this index scores them on other grounds."
    elif not three_steps and not len(why.community_links):
        text = "The dashed line is the predicted link. No two of the common neighbours are linked to each other."
    if between > MAX_DRAWN_NODES:
        text += f" The {MAX_DRAWN_NODES} best connected of the {between:,} nodes between them are drawn."
    return chart(visit, "Why this link", figure, explanation=text, select="node", height=320)


@page.panel
def reasons(visit: Visit) -> Children:
    if not (pair := _explained_pair(visit)):
        return None
    network, prediction = linked(visit), chosen_prediction(visit)
    index, names, why = INDICES[prediction.index], node_names(visit), explain_pair(network.binary, *pair)
    compared = dict.fromkeys([index.name, *(MAIN_INDICES if index.name in NEIGHBOURHOOD_INDICES else ())])
    scores = stored_predictor(network.binary, prediction).scores(compared, np.array([pair]))
    counts = {
        f"{index.name} score": scores[index.name][0],
        "Common neighbours": len(why.common),
        "Links among them": len(why.community_links),
        "Paths of three steps": len(why.bridges),
        "Degrees": " and ".join(f"{network.degrees[node]:,}" for node in pair),
    }
    listed = some_of(names[why.common].tolist(), MAX_NAMED)
    others = " · ".join(f"{name} {number(scores[name][0])}" for name in compared if name != index.name)
    return card(
        f"{names[pair[0]]} and {names[pair[1]]}",
        facts(counts),
        note(
            f"{index.name} = {index.formula}. It favours {index.idea[0].lower()}{index.idea[1:]} ",
            sets("All indices", tab="indices"),
        ),
        note(f"Common neighbours: {listed}.") if listed else None,
        note(f"By the paper's indices: {others}.") if others else None,
        reading(network, weights=False),
    )
