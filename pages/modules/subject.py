"""What every tab is about: the annotated network, the nodes of interest, and the community that is open."""

from functools import lru_cache

import numpy as np
import pandas as pd

from pages.common.notices import cost_notice
from pages.common.partitions import Chooser, Chosen, module_method
from pages.kit.controls import Text
from pages.kit.page import Children, Picture
from pages.kit.parts import card, note, notice, sets
from pages.kit.visit import Visit
from pages.modules.page import page
from walkscope.annotations.analyses import annotated_network
from walkscope.annotations.names import Lookup, NodeFinder
from walkscope.annotations.validation import description_columns
from walkscope.arrays import Array
from walkscope.figures.scene import Groups, Marks, Scene
from walkscope.network import Network
from walkscope.readers.report import listed

METHOD = Chooser(module_method)
NAMES = Text("names", "Nodes of interest", rows=2, hint="Ids or display names, in any letter case.")


def network_of(visit: Visit) -> Network:
    return annotated_network(visit.store, visit.dataset)


def looked_up(visit: Visit) -> Lookup:
    return _finder(network_of(visit)).look_up(pasted) if (pasted := NAMES(visit)) else Lookup({}, [])


@lru_cache(maxsize=2)
def _finder(network: Network) -> NodeFinder:
    return NodeFinder(network)


def holding(chosen: Chosen) -> pd.Series:
    """How many nodes of interest each community holds, most first."""
    labels = pd.Series(chosen.partition.labels[looked_up(chosen.visit).nodes])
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
    nodes = looked_up(visit).nodes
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
    # Always in the first colour, against which the rings stand out.
    inside = chosen.partition.labels == community
    alone = Groups(
        np.zeros(len(inside), dtype=np.int32), chosen.analysis.label(), [chosen.partition.name_of(community)]
    )
    return Picture(Scene(alone, inside, marks=marks(visit)), extra={"frameFocus": True})


@page.panel
def names(visit: Visit) -> Children:
    network = network_of(visit)
    hubs = np.argsort(-network.degrees, kind="stable")[:3]
    return card(None, NAMES.control(visit, placeholder=", ".join(network.display_names[hubs])), not_found())


@page.panel
def not_found(visit: Visit) -> Children:
    lookup, network = looked_up(visit), network_of(visit)
    if not lookup.missing:
        return None
    text = f"Not found in this network: {', '.join(lookup.missing[:50])}{', …' if len(lookup.missing) > 50 else '.'}"
    if lookup.found:
        return notice(text)
    advice = f" Its nodes have names such as {listed(network.display_names[:3])}. For other names, "
    return notice(text, advice, sets("add a table with both", tab="annotations"))


@page.panel
def method(visit: Visit) -> Children:
    return card(None, *METHOD.controls(visit, folded=True))


@page.panel
def cost(visit: Visit) -> Children:
    return cost_notice(visit, METHOD)
