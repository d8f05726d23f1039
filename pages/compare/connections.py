"""Where the specimens share their nodes: the edges and the nodes that differ, and each group's mean network."""

from typing import Any, cast

import pandas as pd
from dash import dcc

from pages.compare import experiment
from pages.compare.measures import answer_card, with_headings
from pages.compare.shared import page
from pages.kit.addresses import link
from pages.kit.charts import chart
from pages.kit.controls import Choice, Number
from pages.kit.jobs import job_control
from pages.kit.page import Children, Picture
from pages.kit.parts import card, stack, wide, workspace
from pages.kit.visit import Visit
from precompute.actions.cohorts import MakeMeanNetworks
from precompute.jobs import queue
from walkscope.cohorts.analyses.connections import (
    THRESHOLD,
    DifferingEdges,
    DifferingEdgesResult,
    DifferingNodes,
    SharedResult,
)
from walkscope.cohorts.picture import picture_of
from walkscope.cohorts.shared_nodes import NODE_MEASURES, NodeMeasure
from walkscope.errors import InputError

T_ABOVE = Number("t_above", "Threshold on t", THRESHOLD, minimum=0.1, step=0.1, hint="Choose it before you look.")
NODE_MEASURE = Choice("node_measure", "Measure of each node", {str(key): title for key, title in NODE_MEASURES.items()})
TOP: Number[float | None] = Number(
    "top", "At equal density (%)", None, minimum=0.0001, maximum=100, placeholder="as the specimens are"
)


def edges_layout() -> Children:
    side = [edge_controls(), edge_finding(), mean_networks()]
    return workspace(edge_picture(), side, [wide(edge_table()), wide(edge_chance())])


def nodes_layout() -> Children:
    return workspace(node_picture(), [node_controls(), node_finding(), mean_networks()], [wide(node_table())])


def edge_choices(visit: Visit) -> DifferingEdges:
    return DifferingEdges(threshold=T_ABOVE(visit))


def node_choices(visit: Visit) -> DifferingNodes:
    return DifferingNodes(measure=cast(NodeMeasure, NODE_MEASURE(visit)))


def _stronger_in(visit: Visit) -> Choice:
    if not (groups := experiment.compared(visit)["groups"]):
        raise InputError("Edges are compared between two groups. Choose them above.")
    return Choice("stronger", "Edges that are stronger in", {name: name for name in reversed(groups)}, look="segments")


def _edges(visit: Visit) -> DifferingEdgesResult:
    control = _stronger_in(visit)
    groups = tuple(sorted(control.options, key=lambda name: name != control(visit)))
    analysis = edge_choices(visit).model_copy(update=experiment.compared(visit) | {"groups": groups})
    return cast(DifferingEdgesResult, visit.result(analysis.on(experiment.cohort(visit))))


def _nodes(visit: Visit) -> SharedResult[Any]:
    analysis = node_choices(visit).model_copy(update=experiment.compared(visit))
    return cast(SharedResult[Any], visit.result(analysis.on(experiment.cohort(visit))))


def _pictured(visit: Visit, result: SharedResult[Any]) -> Picture:
    picture = picture_of(visit.store, result.dataset)
    return Picture(result.scene(picture.network), picture, select="cohort_node")


def _listed(result: SharedResult[Any], explanation: str) -> pd.DataFrame:
    table = pd.DataFrame(result.table())
    labels = [name for name in table.columns if name.endswith("label")]
    ids = [name for name in ("source", "target", "name") if labels and name in table]
    table = with_headings(table[[*labels, *table.columns.drop([*labels, *ids]), *ids]])
    table.attrs |= {"dataset": result.dataset.name, "note": explanation}
    return table


@page.panel
def edge_controls(visit: Visit) -> Children:
    return card("Network-based statistic", _stronger_in(visit).control(visit), T_ABOVE.control(visit))


@page.cached_panel
def edge_finding(visit: Visit) -> Children:
    return answer_card(_edges(visit))


@page.scene
def edge_picture(visit: Visit) -> Picture:
    return _pictured(visit, _edges(visit))


@page.table("Edges above the threshold")
def edge_table(visit: Visit) -> pd.DataFrame:
    table = _listed(result := _edges(visit), "p holds for a whole connected set, and not for any one of its edges.")
    table.attrs |= {"method": f"stronger in {result.design.names[0]}", "empty": "No edge passes the threshold."}
    return table


@page.cached_panel
def edge_chance(visit: Visit) -> Children:
    explanation = "How often groups dealt at random give a connected set of each size. The dot's height is p."
    return chart(visit, "The largest set, against chance", _edges(visit).chance(), explanation=explanation)


@page.panel
def node_controls(visit: Visit) -> Children:
    return card(None, NODE_MEASURE.control(visit))


@page.cached_panel
def node_finding(visit: Visit) -> Children:
    return answer_card(_nodes(visit))


@page.scene
def node_picture(visit: Visit) -> Picture:
    return _pictured(visit, _nodes(visit))


@page.table("Nodes compared")
def node_table(visit: Visit) -> pd.DataFrame:
    table = _listed(_nodes(visit), "q allows for testing every node.")
    table.attrs["method"] = NODE_MEASURE(visit)
    return table


@page.panel
def mean_networks(visit: Visit) -> Children:
    return card("Each group's mean network", TOP.control(visit), mean_network_links())


@page.panel
def mean_network_links(visit: Visit) -> Children:
    percent = TOP(visit)
    action = MakeMeanNetworks(dataset=experiment.cohort(visit).id, density=percent and percent / 100)
    made, job = action.existing(visit.store), queue.find(visit.store, action)
    if len(made) < len(experiment.specimens(visit).groups) or (job and job.is_active):
        return job_control(visit, action, "Make them datasets", primary=False)
    return stack(*(dcc.Link(each.name, href=link("/overview", dataset=each.id)) for each in made.values()))
