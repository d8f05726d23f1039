"""The three measures, exact or estimated as their forecast work allows."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import triu
from scipy.sparse.csgraph import dijkstra

from walkscope.arrays import Array, Sparse
from walkscope.centrality.paths.by_arcs import TIE
from walkscope.centrality.paths.searches import Searches, add_sums, search_work, weighted
from walkscope.centrality.paths.tally import DISTANCE, DISTANCE_VARIANCE, FARTHEST, SHARE, SHARE_VARIANCE, Sources
from walkscope.centrality.paths.trees import Trees
from walkscope.centrality.result import Centrality, accuracy_of, sampled
from walkscope.errors import InputError
from walkscope.network import component_labels
from walkscope.progress import Progress, portion, silent
from walkscope.settings import settings

SOURCES, FEWEST_SOURCES = 2_000, 800
WANTED_ERROR = 0.039
"""The median error of betweenness at which fewer than `SOURCES` are enough."""
WORTH_ESTIMATING, _CHEAP_SAMPLE = 15 * 10**9, 5 * 10**9
"""The work that an estimate must save, besides half of all; and what is spent on sources whatever the error."""
TINY_WORK = 4 * 10**6
"""Up to this many visits of nodes and arcs, libraries finish long before the kernels would be compiled."""
_FAR_ENDS, _CHECKS = 600, 100
_UNSEEN_SOURCES = "With hubs or very uneven lengths, one node in ten or more can be off by over two standard errors."


@dataclass(frozen=True, eq=False)
class _Network:
    searches: Searches
    trees: Trees
    components: Array

    def measures(self, sums: Array) -> dict[str, Array]:
        sizes = np.bincount(self.components)[self.components]
        farness = self.trees.farness(self.by_node(sums[DISTANCE]), self.components, sizes)
        farness_error = np.sqrt(self.by_node(sums[DISTANCE_VARIANCE]))[self.trees.roots]
        closeness = _closeness(farness, sizes)
        return {
            "betweenness": self.by_node(sums[SHARE]) + self.trees.paths_through(sizes),
            "betweenness error": np.sqrt(self.by_node(sums[SHARE_VARIANCE])),
            "closeness": closeness,
            "closeness error": closeness * farness_error / np.where(sizes > 1, farness, 1),
            "remoteness": self.trees.remoteness(self.by_node(sums[FARTHEST])),
        }

    def by_node(self, values: Array) -> Array:
        """From the core's order to the network's, with 0 outside the core."""
        whole = np.zeros(len(self.components), values.dtype)
        whole[self.searches.order] = values
        return whole


def path_centralities(
    adjacency: Sparse,
    *,
    lengths: Sparse | None = None,
    exact: bool = False,
    sources: int = SOURCES,
    seed: int = 0,
    progress: Progress = silent,
) -> dict[str, Centrality]:
    """The three measures by name. Paths count hops, or `lengths`.

    betweenness(v) = Σ over unordered pairs s, t of the share of their shortest paths that pass through v.
    closeness(v) = (r − 1) / Σ_u d(v, u) × (r − 1)/(n − 1), where v's component has r nodes (Wasserman and Faust).
    remoteness(v) = max_u d(v, u), within the component.

    Unless `exact`, or the exact values take little more work, a large component gives at most `sources` random sources.
    """
    if sources < 2:
        raise InputError(f"An estimate needs at least 2 sources, not {sources}.")
    nodes, by_length = adjacency.shape[0], lengths is not None
    if nodes * (nodes + adjacency.nnz) <= TINY_WORK and (lengths is None or _every_edge_counts(lengths)):
        return _without_kernels(adjacency, lengths)
    matrix = adjacency.astype(bool) if lengths is None else lengths
    components, trees = component_labels(adjacency), Trees.of(matrix, by_length=by_length)
    searches = Searches.of(matrix, components, trees, by_length=by_length, progress=portion(progress, 0, 0.05))
    network, core, progress = _Network(searches, trees, components), searches.core, portion(progress, 0.05, 1)

    sizes = (core.stops - core.firsts).astype(int)
    saved = searches.work @ np.maximum(1 - sources / sizes, 0)
    by_size = settings().exact_by_size(nodes)
    is_exact = exact or (saved <= max(WORTH_ESTIMATING, searches.work.sum() / 2) if by_size is None else by_size)
    drawn_from = (sizes > sources) & (not is_exact)
    whole = np.flatnonzero(~drawn_from)
    share = searches.work[whole].sum() / max(searches.work.sum() - saved, 1) if drawn_from.any() else 1
    sums = searches.tally(weighted(whole, core.masses[whole]), portion(progress, 0, share)).sums
    if drawn_from.any():
        return _estimates(network, sums, drawn_from, sources, np.random.default_rng(seed), portion(progress, share, 1))
    found = network.measures(sums)
    return {name: Centrality(found[name]) for name in ("betweenness", "closeness", "remoteness")}


def is_surely_exact(nodes: int, edges: int, *, by_length: bool) -> bool:
    """Whether a network of this size gets exact values, whatever its shape."""
    return bool((nodes - SOURCES) * search_work(nodes, 2 * edges, by_length=by_length) <= WORTH_ESTIMATING)


def estimate_work(adjacency: Sparse, *, by_length: bool) -> float:
    """About the most work that the default takes, in the units of `search_work`."""
    folded = len(Trees.of(adjacency, by_length=False).folded)
    return SOURCES * float(search_work(adjacency.shape[0] - folded, adjacency.nnz - 2 * folded, by_length=by_length))


def _closeness(farness: Array, sizes: Array) -> Array:
    return (sizes - 1.0) ** 2 / max(len(sizes) - 1, 1) / np.where(sizes > 1, farness, 1)


def _every_edge_counts(lengths: Sparse) -> bool:
    """An edge that is lost in the tolerance for ties would let igraph's shortest paths go there and back."""
    return bool(lengths.data.min(initial=np.inf) > 10 * TIE * lengths.data.sum())


def _without_kernels(adjacency: Sparse, lengths: Sparse | None) -> dict[str, Centrality]:
    import igraph

    edges = triu(adjacency if lengths is None else lengths, format="coo")
    # igraph warns of lengths below its tolerance for ties, though that is relative.
    weights = None if lengths is None else (edges.data / edges.data.min(initial=1)).tolist()
    graph = igraph.Graph(adjacency.shape[0], np.column_stack(edges.coords).tolist())
    distances = dijkstra(edges, directed=False, unweighted=lengths is None)
    is_reached = np.isfinite(distances)
    distances[~is_reached] = 0
    return {
        "betweenness": Centrality(np.array(graph.betweenness(weights=weights))),
        "closeness": Centrality(_closeness(distances.sum(axis=1), is_reached.sum(axis=1))),
        "remoteness": Centrality(distances.max(axis=1)),
    }


def _estimates(
    network: _Network, sums: Array, drawn_from: Array, most: int, random: np.random.Generator, progress: Progress
) -> dict[str, Centrality]:
    """A first sample tells how many more sources the wanted error takes."""
    searches, firsts = network.searches, np.unique(network.searches.core.firsts[drawn_from])
    count = min(max(FEWEST_SOURCES, int(_CHEAP_SAMPLE / searches.work[firsts].sum()) // 100 * 100), most // 2 * 2)
    part = 0.7 * (count / most) ** 0.5
    sample = searches.tally(_drawn(searches, firsts, count, random), portion(progress, 0, part))
    first = network.measures(sums + sample.sums)
    accuracy = sampled(first["betweenness"], first["betweenness error"], "").accuracy
    error = accuracy.median if accuracy else 0
    more = min(int(np.ceil(count * ((error / WANTED_ERROR) ** 2 - 1) / 100)) * 100, (most - count) // 2 * 2)
    far_ends = sample.far_ends
    if more > 0:
        second = searches.tally(_drawn(searches, firsts, more, random), portion(progress, part, 0.7))
        for each, weight in (sample, count / (count + more)), (second, more / (count + more)):
            each.sums[[SHARE, DISTANCE]] *= weight
            each.sums[[SHARE_VARIANCE, DISTANCE_VARIANCE]] *= weight**2
        add_sums(sums, second.sums)
        count, far_ends = count + more, np.concatenate([far_ends, second.far_ends])
    add_sums(sums, sample.sums)
    sums[SHARE_VARIANCE, drawn_from] += _unseen_variance(searches, sums[SHARE], count)[drawn_from]

    # The node that is farthest from one source is often the farthest from others, so search from those too.
    ends, votes = np.unique(far_ends, return_counts=True)
    commonest = ends[np.argsort(-votes, kind="stable")[:_FAR_ENDS]]
    add_sums(sums, searches.tally(weighted(commonest, 0), portion(progress, 0.7, 0.95), credit=False).sums)
    found, method = network.measures(sums), f"from {count:,} random sources"

    checks = random.permutation(np.flatnonzero(network.by_node(drawn_from)[network.trees.roots]))[:_CHECKS]
    roots = network.by_node(np.arange(len(drawn_from)))[network.trees.roots[checks]]
    sums[FARTHEST, roots] = searches.tally(weighted(roots), portion(progress, 0.95, 1), credit=False).reaches
    truth = network.trees.remoteness(network.by_node(sums[FARTHEST]))[checks]
    checked = f"as a lower bound, {method} and the nodes farthest from them, and checked at {len(checks)} nodes"
    errors = np.maximum(1 - found["remoteness"][checks] / truth, 0).round(10)
    return {
        "betweenness": sampled(found["betweenness"], found["betweenness error"], method, _UNSEEN_SOURCES),
        "closeness": sampled(found["closeness"], found["closeness error"], method),
        "remoteness": Centrality(found["remoteness"], accuracy_of(errors, checked)),
    }


def _unseen_variance(searches: Searches, shares: Array, count: int) -> Array:
    """What the pairs of draws cannot show: the effect of rare sources that none of them hit.

    It is taken as the variance of a count of paths that are each seen by chance, with one more than was seen, so that
    an estimate of 0 has an error too. This is a model, which was checked against exact values, and not a bound.
    """
    core = searches.core
    stands_for = np.bincount(core.firsts, core.masses)[core.firsts] / count
    weight = np.sqrt(stands_for * np.maximum(stands_for - 1, 0))
    return np.asarray(weight * (shares + weight))


def _drawn(searches: Searches, firsts: Array, count: int, random: np.random.Generator) -> Sources:
    """Cut each component into `count` / 2 runs of nodes, and draw two nodes of each, which also tells the variance.

    A node of a tree is drawn like any other, and its root is searched from.
    """
    starts = np.concatenate([[0], np.cumsum(searches.core.masses, dtype=int)])
    cuts = np.linspace(starts[firsts], starts[searches.core.stops[firsts]], count // 2 + 1, axis=1).astype(int)
    lows, sizes = cuts[:, :-1].ravel(), np.diff(cuts).ravel()
    one = random.integers(sizes)
    other = (one + random.integers(1, sizes)) % sizes
    nodes = np.searchsorted(starts, np.column_stack([lows + one, lows + other]).ravel(), "right") - 1
    spreads = np.column_stack([0 * sizes, sizes * (sizes - 2) / 4]).ravel()
    return Sources(nodes.astype(np.uint32), np.repeat(sizes / 2, 2), spreads)
