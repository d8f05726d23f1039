"""Setting the selection, which `visit.selection` reads. assets/selection.js is the browser's side."""

from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np
from dash.development.base_component import Component

from pages.kit.page import Children, Reply
from pages.kit.parts import sets
from pages.kit.visit import Visit
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.selection import listing

How: TypeAlias = Literal["replace", "add", "narrow", "remove"]
_COMBINE: dict[str, Callable[[Array, Array], Array]] = {
    "add": np.union1d,
    "narrow": np.intersect1d,
    "remove": np.setdiff1d,
}
LONGEST_NAME = 80


def selecting(nodes: Array, name: str = "") -> dict[str, object]:
    """The changes to the state that select these nodes. The name says what they are, such as "Community 3"."""
    return {"selection": listing(nodes) or None, "selection-name": name[:LONGEST_NAME] or None}


def selects(label: Children, nodes: Array, name: str = "") -> Component:
    """A button that selects these nodes."""
    return sets(label, "text-button", **selecting(nodes, name))


def combined(visit: Visit, nodes: Array, name: str, how: How, message: str = "") -> Reply:
    """The reply of a command that joins these nodes to the selection. It never leaves nothing selected."""
    if how != "replace" and visit.selection:
        nodes, name = _COMBINE[how](visit.selection.nodes, nodes), ""
    if not len(nodes):
        raise InputError("That would select no node, so the selection stays as it is.")
    return Reply(selecting(nodes, name) | {"select-menu": None}, message)
