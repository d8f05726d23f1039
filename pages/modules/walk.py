"""A walk from the nodes of interest, and the other nodes ranked by it."""

from functools import lru_cache

import numpy as np
import pandas as pd
from dash import dcc

from pages.kit.addresses import link
from pages.kit.controls import Whole
from pages.kit.page import Children
from pages.kit.parts import card, note, reading, wide, workspace
from pages.kit.visit import Visit
from pages.modules import subject
from pages.modules.page import page
from pages.modules.subject import METHOD, looked_up, network_of, node_table
from walkscope.arrays import Array
from walkscope.communities.walktrap import DEFAULT_STEPS
from walkscope.figures.scene import Scene, Values
from walkscope.network import Network
from walkscope.selection import MOST_TERMS
from walkscope.walk.field import Walk

STEPS = Whole("at", "Steps", DEFAULT_STEPS, minimum=1, maximum=200)


def layout() -> Children:
    return workspace(field_picture(), [subject.names(), walk_controls(), watch()], [wide(ranking())])


@lru_cache(maxsize=4)
def _fields(network: Network, start: tuple[int, ...], t: int) -> tuple[Array, Array]:
    walk = Walk(network.adjacency)
    return walk.field(start, t), walk.limits(start)[t % 2]


def fields(visit: Visit) -> tuple[Array, Array] | None:
    """The field after the chosen steps, and in the long run."""
    start = tuple(looked_up(visit).nodes.tolist())
    return _fields(visit.network, start, STEPS(visit)) if start else None


@page.scene
def field_picture(visit: Visit) -> Scene:
    if (found := fields(visit)) is None:
        return Scene()
    field, title = found[0], f"Probability after {STEPS(visit)} steps"
    limits = max(field[field > 0].min(), 1e-3 / len(field)), field.max()
    return Scene(Values(field, title, log=True, limits=limits), field >= limits[0], marks=subject.marks(visit))


@page.panel
def walk_controls(visit: Visit) -> Children:
    meaning = note(
        "Walkers leave your nodes in equal numbers, and the other nodes are ranked by the chance of finding one there. "
        "Hubs collect walkers from anywhere, so see also how far a node is above its long-run share."
    )
    return card("Rank by a walk", STEPS.control(visit), meaning, reading(visit.network))


@page.panel
def watch(visit: Visit) -> Children:
    nodes = looked_up(visit).nodes
    if not 0 < len(nodes) <= MOST_TERMS:
        return None
    address = link("/walk", dataset=visit.dataset.id, start=",".join(map(str, nodes)))
    return card(None, dcc.Link("Watch this walk on the Walk page", address, className="text-button"))


@page.table("Other nodes, ranked by the walk", select="node", height=440)
def ranking(visit: Visit) -> pd.DataFrame:
    table = pd.DataFrame()
    if (found := fields(visit)) is not None:
        field, stationary = found
        nodes = np.setdiff1d(np.flatnonzero(field > 0), looked_up(visit).nodes)
        nodes = nodes[np.argsort(-field[nodes], kind="stable")]
        columns = {
            "Rank": pd.Series(field[nodes]).rank(method="min", ascending=False).to_numpy(dtype=int),
            "Probability": field[nodes],
            "× long-run share": field[nodes] / stationary[nodes],
        }
        if visit.stored(METHOD.analysis(visit)) is not None:
            columns["Community"] = METHOD(visit).partition.shown_for(nodes)
        table = node_table(network_of(visit), nodes, columns)
    table.attrs["empty"] = "Paste names beside the picture." if found is None else "The walk reaches no other node."
    table.attrs["note"] = "Nodes that no walk of exactly this many steps reaches are left out."
    return table
