"""Specimens whose nodes are the same things, as the regions of an atlas are: edge by edge, and node by node."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.centrality.measures import centrality
from walkscope.cohorts.measuring import counted_part, local_clustering
from walkscope.cohorts.sheet import Specimen
from walkscope.cohorts.specimens import Specimens, shaped
from walkscope.errors import InputError
from walkscope.links.lcp import decompose
from walkscope.network import Network
from walkscope.readers.limits import check_limit
from walkscope.segments import Segments
from walkscope.wording import quoted

NodeMeasure: TypeAlias = Literal["strength", "degree", "clustering", "betweenness", "closeness", "search_time"]
NODE_MEASURES: dict[NodeMeasure, str] = {
    "strength": "Strength",
    "degree": "Degree",
    "clustering": "Clustering",
    "betweenness": "Betweenness",
    "closeness": "Closeness",
    "search_time": "Search time",
}
LEAST_OVERLAP = 0.5
"""A list of edges omits its lone nodes. With less than this share of all the nodes, it is of other things."""


@dataclass(frozen=True, eq=False)
class EdgeValues:
    nodes: Network
    """The shared nodes, without edges."""
    ends: Array
    """Every pair that any specimen links."""
    values: Array
    """(specimens, pairs): the signed weight before any threshold, 1 without weights, and 0 where there is no edge."""


def why_not_shared(specimens: Specimens, rows: Sequence[Specimen]) -> str | None:
    outlines = {each.name: specimens.outlines[each.source] for each in rows}
    usual_key = Counter(outline.names_key for outline in outlines.values()).most_common(1)[0][0]
    usual_name, usual = next((name, each) for name, each in outlines.items() if each.names_key == usual_key)
    for name, own in outlines.items():
        both = f"{quoted(name)} and {quoted(usual_name)}"
        if own.names_key != usual_key and (own.is_matrix or own.is_numbered):
            differ = (
                f"have {own.nodes:,} and {usual.nodes:,} nodes"
                if own.nodes != usual.nodes
                else "name their nodes differently"
            )
            return f"Edges and nodes can be compared only where all specimens have the same nodes, and {both} {differ}."
        if own.is_numbered and own.positions_key != usual.positions_key:
            return (
                f"The nodes of {both} are only numbered, and lie in different places, so they are not the same nodes."
            )
        if own.directed != usual.directed:
            return f"Of {both}, only one is directed, so their edges cannot be compared."
    return None


def shared_nodes(specimens: Specimens, rows: Sequence[Specimen]) -> Network:
    """All their nodes without edges, placed and described as in the first specimen that has them all."""
    if reason := why_not_shared(specimens, rows):
        raise InputError(reason)
    distinct = {specimens.outlines[each.source].names_key: each for each in reversed(rows)}
    kinds = [(each, specimens.load(each.source).names) for each in reversed(distinct.values())]
    names = pd.unique(np.concatenate([own for _, own in kinds]))
    for each, own in kinds:
        if len(own) < LEAST_OVERLAP * len(names):
            raise InputError(
                "Edges and nodes can be compared only where the specimens have the same nodes, and "
                f"{quoted(each.name)} has {len(own):,} of their {len(names):,}."
            )
    fullest, no_edges = specimens.load(max(kinds, key=lambda kind: len(kind[1]))[0].source), np.empty((0, 2), np.int32)
    if fullest.n_nodes < len(names):
        return Network(names, no_edges, fullest.directed)
    described = {name: getattr(fullest, name) for name in ("positions", "labels", "attributes", "unit")}
    return Network(fullest.names, no_edges, fullest.directed, **described)


def edge_values(specimens: Specimens, rows: Sequence[Specimen], nodes: Network) -> EdgeValues:
    """It goes through the specimens twice, so as to hold only one at a time."""

    def keys_and_values(row: Specimen) -> tuple[Array, Array]:
        network = specimens.load(row.source)
        ends = nodes.index_of(network.names)[network.edges]
        values = np.ones(len(ends)) if network.weights is None else network.weights
        return Segments(ends).pair_keys(nodes.directed), values if network.signs is None else values * network.signs

    pairs = np.empty(0, np.int64)
    for keys, _ in map(keys_and_values, rows):
        pairs = pairs if np.array_equal(keys, pairs) else np.unique(np.concatenate([pairs, keys]), sorted=True)
        check_limit("max_cohort_values", len(pairs) * len(rows), "The table of every specimen's edges")
    table = np.zeros((len(rows), len(pairs)))
    for place, (keys, values) in enumerate(map(keys_and_values, rows)):
        table[place, np.searchsorted(pairs, keys)] = values
    return EdgeValues(nodes, np.column_stack([pairs >> 32, pairs & 0xFFFFFFFF]).astype(np.int32), table)


def node_values(specimens: Specimens, nodes: Network, measure: NodeMeasure, source: str) -> Array:
    """A node that the specimen does not list has no edge. Search times are NaN outside its largest piece."""
    network = specimens.network(source)
    if measure == "strength":
        found = network.adjacency.sum(axis=1)
    elif measure == "search_time":
        found = centrality(network, "gmfpt").values
    else:
        part = counted_part(network, specimens.is_dense)
        is_local = measure == "clustering"
        found = local_clustering(part, decompose(part.binary)) if is_local else centrality(part, measure).values
    values = np.full(nodes.n_nodes, np.nan if measure == "search_time" else 0.0)
    values[nodes.index_of(network.names)] = found
    return values


def mean_network(specimens: Specimens, group: str | None, density: float | None = None) -> Network:
    """Each edge's mean signed value in the group, or in all groups, shaped as the specimens are or to a density."""
    grouped = [each for each in specimens.usable if each.group] or specimens.usable
    rows = [each for each in grouped if group in (None, each.group)]
    if not rows:
        raise InputError(f"There is no group {quoted(group)}.")
    edges = edge_values(specimens, rows, nodes := shared_nodes(specimens, grouped))
    means = edges.values.mean(axis=0)
    signs = np.sign(means).astype(np.int8) if (means < 0).any() else None
    whole = replace(nodes, edges=edges.ends, weights=np.abs(means), signs=signs).with_segments(means != 0)
    own = {} if density is None else {"density": density, "min_weight": None}
    return shaped(whole, specimens.options.but(**own, contract_chains=False, unweighted=False))
