"""Why a pair is predicted, and why an index predicts nothing."""

from dataclasses import dataclass

import numpy as np

from walkscope.arrays import Array, Sparse
from walkscope.errors import InputError
from walkscope.links.graph import Graph
from walkscope.links.indices import CAR_BASED, find_index

COMPLETE = (
    "Every pair of nodes is already linked, so no link is missing. If the links have strengths, keep only the "
    "stronger ones with a threshold."
)
NO_LINKS = "The network has no links to predict from."


@dataclass(frozen=True)
class Explanation:
    common: Array
    """The common neighbours."""
    community_links: Array
    """(LCL, 2): the links among them."""
    bridges: Array
    """(p, 2): the middle link a-b of each path x-a-b-y."""


def explain_pair(binary: Sparse, x: int, y: int) -> Explanation:
    of_x, of_y = (np.setdiff1d(binary[[node]].indices, [x, y]) for node in (x, y))
    common = np.intersect1d(of_x, of_y)
    inside = _links_between(binary, common, common)
    return Explanation(common, inside[inside[:, 0] < inside[:, 1]], _links_between(binary, of_x, of_y))


def _links_between(binary: Sparse, starts: Array, ends: Array) -> Array:
    rows, columns = binary[starts][:, ends].nonzero()
    return np.column_stack((starts[rows], ends[columns]))


def nothing_to_predict(graph: Graph) -> str | None:
    """Why no index can predict anything in this network, if that is so."""
    return NO_LINKS if not graph.n_links else COMPLETE if not graph.n_unlinked else None


def check_predictable(graph: Graph) -> None:
    if reason := nothing_to_predict(graph):
        raise InputError(reason)


def why_no_predictions(graph: Graph, index: str, *, has_triangles: bool) -> str:
    """The reason for an empty ranking of the whole network."""
    chosen = find_index(index)
    if reason := nothing_to_predict(graph):
        return reason
    if chosen.family != CAR_BASED or chosen.distant_by:
        return (
            f"No unlinked pair is joined by the paths that {chosen.name} needs. PA ranks pairs by their degrees alone."
        )
    cause = (
        "No unlinked pair has common neighbours that are linked to each other"
        if has_triangles
        else "This network has no triangles, so common neighbours are never linked to each other"
    )
    return f"{cause}, and {chosen.name} scores every pair zero. Try L3, or a classical index such as RA."
