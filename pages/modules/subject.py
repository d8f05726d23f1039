"""What every tab is about: the community that is open, and how nodes are listed."""

import numpy as np
import pandas as pd

from pages.common.notices import cost_notice
from pages.common.partitions import Chooser, Chosen, module_method
from pages.kit.page import Children, Picture
from pages.kit.parts import card, note, notice, sets
from pages.kit.visit import Visit
from pages.modules.hits import hit_nodes
from pages.modules.page import page
from walkscope.annotations.validation import description_columns
from walkscope.arrays import Array
from walkscope.figures.scene import Groups, Marks, Scene
from walkscope.network import Network

METHOD = Chooser(module_method)


def holding(chosen: Chosen) -> pd.Series:
    """How many nodes of interest each community holds, most first."""
    labels = pd.Series(chosen.partition.labels[hit_nodes(chosen.visit)])
    return labels[labels >= 0].value_counts()


def asked_for(chosen: Chosen) -> int | None:
    """The selected community, or else the one with the most nodes of interest."""
    if chosen.community is not None:
        return chosen.community
    return next(map(int, holding(chosen).index), None)


def opened(chosen: Chosen) -> int:
    """Until one is asked for, the largest."""
    return asked_for(chosen) or 0


def marks(visit: Visit) -> list[Marks]:
    nodes = hit_nodes(visit)
    return [Marks(nodes, "Nodes of interest")] if len(nodes) else []


def node_table(network: Network, nodes: Array, columns: dict[str, Array]) -> pd.DataFrame:
    """Names first and descriptions last. A click on a row selects its node."""
    names = {"Name": network.display_names[nodes]} | ({} if network.labels is None else {"Id": network.names[nodes]})
    described = description_columns(network.attributes)
    texts = {"Annotation": network.attributes[described[0]].iloc[nodes].to_numpy()} if described else {}
    return pd.DataFrame(names | columns | texts, index=nodes)


def lacking(what: str) -> Children:
    return notice(f"The nodes have no {what} yet. ", sets("Add annotations", tab="annotations"), kind="info")


def simulated_note(visit: Visit) -> Children:
    text = "This network is simulated, and so are any annotations that came with it."
    return note(text) if visit.dataset.manifest.simulated else None


@page.scene
def picture(visit: Visit) -> Scene | Picture:
    chosen = METHOD(visit)
    if (community := asked_for(chosen)) is None:
        return chosen.scene(None)
    inside = chosen.partition.labels == community
    return alone(inside, chosen.analysis.label(), chosen.partition.name_of(community), marks(visit))


def alone(inside: Array, title: str, name: str, rings: list[Marks]) -> Picture:
    """Always in the first colour, against which the rings stand out."""
    group = Groups(np.zeros(len(inside), dtype=np.int32), title, [name])
    return Picture(Scene(group, inside, marks=rings), extra={"frameFocus": True})


@page.panel
def method(visit: Visit) -> Children:
    return card(None, *METHOD.controls(visit, folded=True))


@page.panel
def cost(visit: Visit) -> Children:
    return cost_notice(visit, METHOD)
