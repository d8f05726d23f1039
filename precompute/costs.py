"""Which default steps are too much work to run unasked on a network, and why."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from walkscope.analysis import Analysis, Context
from walkscope.centrality.analyses import Centralities, Gmfpt, PathCentralities
from walkscope.centrality.gmfpt import is_narrow
from walkscope.centrality.paths.measures import estimate_work
from walkscope.communities.analyses.measures import HeterogeneityOverSeeds
from walkscope.communities.analyses.walktrap import Leiden, Walktrap
from walkscope.communities.walktrap import walktrap_cost
from walkscope.links.analyses.paradigm import LocalCommunities
from walkscope.links.analyses.prediction import FALLBACK_INDEX, PredictedLinks
from walkscope.links.defaults import quick_indices
from walkscope.links.methods import TWO_STEPS
from walkscope.motifs.analyses.motifs import AcrossThresholds, Overexpression
from walkscope.motifs.analyses.places import Clusters
from walkscope.motifs.analyses.thresholds import Weights
from walkscope.network import Network
from walkscope.settings import settings

RERUN_NODES, RERUN_EDGES = 20_000, 100_000
PATH_WORK = 6 * 10**10
LEIDEN_EDGES = 1_000_000
MOTIF_NULL_NODES, MOTIF_NULL_ARCS, MOTIF_NULL_EDGES = 2_000, 6_500, 500
ARCS_OVER_ALL_THRESHOLDS = 9_000
MOTIF_CLUSTER_ARCS = 300_000


@dataclass(frozen=True)
class Costly:
    reason: str
    can_ask: bool = True
    """False past a limit, where asking would only bring a refusal."""


def why_costly(analysis: Analysis[Any], context: Context) -> Costly | None:
    rule = _RULES.get(type(analysis))
    return rule(context) if rule else None


def _past(context: Context, **limits: int) -> Costly | None:
    """The limits are on the manifest's `nodes` and `edges`."""
    for what, limit in limits.items():
        if (count := getattr(context.dataset.manifest, what)) > limit:
            return Costly(f"It runs unasked up to {limit:,} {what}, and this network has {count:,}.")
    return None


def _walktrap(context: Context) -> Costly | None:
    cost = walktrap_cost(context.network.adjacency)
    if cost.too_large:
        return Costly(f"It would need {cost}, which is past its limits. Leiden takes its place.", can_ask=False)
    return None if cost.is_affordable else Costly(f"It would need {cost}.")


def _centralities(context: Context, by_work: Callable[[Network], Costly | None]) -> Costly | None:
    """Many nodes are no reason where the work is small, as in a tree, unless the user has set the limit."""
    by_size = _past(context, nodes=settings().centrality_default_nodes)
    return (
        by_size
        if not by_size or "centrality_default_nodes" in settings().model_fields_set
        else by_work(context.network)
    )


def _search_times(network: Network) -> Costly | None:
    return None if is_narrow(network.adjacency) else Costly("So large a network with so many loops takes a while.")


def _paths(network: Network) -> Costly | None:
    if estimate_work(network.adjacency, by_length=network.lengths is not None) <= PATH_WORK:
        return None
    return Costly("Even an estimate searches the whole network over a thousand times, which takes a while.")


def _link_index(index: str, context: Context) -> Costly | None:
    if index in quick_indices(graph := PredictedLinks().graph(context)):
        return None
    if refusal := TWO_STEPS.refusal(graph):
        return Costly(refusal, can_ask=False)
    return Costly("So many pairs of nodes share a neighbour that scoring them takes a while.")


def _motif_nulls(context: Context) -> Costly | None:
    most_edges = MOTIF_NULL_ARCS if context.dataset.manifest.directed else MOTIF_NULL_EDGES
    return _past(context, nodes=MOTIF_NULL_NODES, edges=most_edges)


def _every_threshold(context: Context) -> Costly | None:
    weights = context.get(Weights())
    arcs = np.interp(weights.interval.samples, weights.bin_edges, weights.arcs).sum()
    if arcs <= ARCS_OVER_ALL_THRESHOLDS:
        return None
    return Costly(f"It runs unasked up to {ARCS_OVER_ALL_THRESHOLDS:,} links over all thresholds, and there are more.")


_RULES: dict[type[Analysis[Any]], Callable[[Context], Costly | None]] = {
    HeterogeneityOverSeeds: lambda context: _past(context, nodes=RERUN_NODES, edges=RERUN_EDGES),
    Walktrap: _walktrap,
    Leiden: lambda context: _past(context, edges=LEIDEN_EDGES),
    PathCentralities: lambda context: _centralities(context, _paths),
    Gmfpt: lambda context: _centralities(context, _search_times),
    Centralities: lambda context: why_costly(PathCentralities(), context) or why_costly(Gmfpt(), context),
    PredictedLinks: lambda context: _link_index(FALLBACK_INDEX, context),
    LocalCommunities: lambda context: _link_index("CAR", context),
    Overexpression: _motif_nulls,
    Clusters: lambda context: _past(context, edges=MOTIF_CLUSTER_ARCS),
    AcrossThresholds: _every_threshold,
}
