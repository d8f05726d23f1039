"""The indices that fit a model to the whole network: ISOMAP, hierarchical random graphs and stochastic block models."""

import math
from collections.abc import Callable

import numpy as np

from walkscope.arrays import Array
from walkscope.compiling import compiled
from walkscope.links.graph import Graph
from walkscope.network import component_labels
from walkscope.progress import Progress

CHAINS = 8
SAMPLES = 200
"""Per chain, after a burn-in as long as the sampling."""


def isomap_coordinates(graph: Graph, seed: int, progress: Progress) -> Array:
    """Classical scaling of hop distances in two dimensions (Tenenbaum et al., 2000); NaN outside the largest component.

    Dimensions whose eigenvalue equals the second are kept too, since no choice among them would be unique.
    """
    from scipy.linalg import eigh
    from scipy.sparse.csgraph import shortest_path

    matrix = graph.matrix()
    nodes = np.flatnonzero(component_labels(matrix) == 0)
    kernel = shortest_path(matrix[nodes][:, nodes], method="D", unweighted=True)
    progress(0.5)
    kernel *= kernel
    kernel -= kernel.mean(axis=0)
    kernel -= kernel.mean(axis=1, keepdims=True)
    kernel *= -0.5
    values, vectors = eigh(kernel.T, subset_by_index=(max(len(nodes) - 8, 0), len(nodes) - 1), overwrite_a=True)
    kept = values >= values[-2:][0] - 1e-9 * values[-1]
    coordinates = np.full((graph.n_nodes, kept.sum()), np.nan)
    coordinates[nodes] = vectors[:, kept] * np.sqrt(values[kept].clip(0))
    return coordinates


def isomap_distances(coordinates: Array, x: Array, y: Array) -> Array:
    """Rounded, so that nodes in one place tie at 0 whatever the eigensolver's rounding; infinite where undefined."""
    distances = np.linalg.norm(coordinates[x] - coordinates[y], axis=1).round(6)
    return np.where(np.isnan(distances), np.inf, distances)


def hrg_probabilities(graph: Graph, seed: int, progress: Progress) -> Array:
    """The mean link probability over dendrograms, and its standard error: (2, n, n). Clauset, Moore and Newman (2008).

    A dendrogram has the likelihood Π p^E (1 − p)^(LR − E), with p = E/(LR) at each inner node.
    """
    return _over_chains(_sample_dendrograms, graph, seed, progress)


def sbm_probabilities(graph: Graph, seed: int, progress: Progress) -> Array:
    """The mean of (l + 1)/(r + 2) over partitions, and its standard error: (2, n, n). Guimerà and Sales-Pardo (2009).

    A partition has the weight e^−H, with H = Σ ln(r + 1) + ln C(r, l) over pairs of blocks with l links among r pairs.
    """
    return _over_chains(_sample_partitions, graph, seed, progress)


def _over_chains(sample: Callable[..., Array], graph: Graph, seed: int, progress: Progress) -> Array:
    adjacency = graph.matrix().toarray().astype(np.int32)
    chains = []
    for chain in range(CHAINS):
        chains.append(sample(adjacency, np.random.default_rng([seed, chain])))
        progress(len(chains) / CHAINS)
    return np.stack([np.mean(chains, axis=0), np.std(chains, axis=0, ddof=1) / math.sqrt(CHAINS)])


@compiled
def _log_likelihood(links: int, pairs: int) -> float:
    if links == 0 or links == pairs:
        return 0.0
    return links * math.log(links / pairs) + (pairs - links) * math.log(1 - links / pairs)


@compiled
def _sample_dendrograms(adjacency: Array, rng: np.random.Generator) -> Array:
    """Metropolis subtree swaps. Tree nodes 0…n−1 are the leaves, and the last is the root."""
    n = len(adjacency)
    children, parent = np.zeros((2 * n - 1, 2), np.int64), np.zeros(2 * n - 1, np.int64)
    size, crossing = np.ones(2 * n - 1, np.int64), np.zeros(2 * n - 1, np.int64)
    holds, links_to = np.zeros((2 * n - 1, n), np.int32), np.zeros((2 * n - 1, n), np.int32)
    for leaf in range(n):
        holds[leaf, leaf] = 1
        for other in range(n):
            links_to[leaf, other] = adjacency[leaf, other]
    roots = np.arange(n)
    for inner in range(n, 2 * n - 1):  # join random subtrees until one is left
        left = 2 * n - inner
        for side in range(2):
            pick = int(rng.random() * (left - side))
            children[inner, side], parent[roots[pick]] = roots[pick], inner
            roots[pick] = roots[left - side - 1]
        roots[left - 2] = inner
        a, b = children[inner, 0], children[inner, 1]
        size[inner] = size[a] + size[b]
        for leaf in range(n):
            crossing[inner] += links_to[a, leaf] * holds[b, leaf]
            holds[inner, leaf] = holds[a, leaf] + holds[b, leaf]
            links_to[inner, leaf] = links_to[a, leaf] + links_to[b, leaf]

    total = np.zeros((n, n))
    for sample in range(-SAMPLES, SAMPLES):
        for _ in range((n - 2) * (10 + n // 8)):
            inner, side = n + int(rng.random() * (n - 2)), int(rng.random() * 2)
            above = parent[inner]
            uncle_side = 1 if children[above, 0] == inner else 0
            leaving, staying, uncle = children[inner, side], children[inner, 1 - side], children[above, uncle_side]
            low = 0
            for leaf in range(n):
                low += links_to[staying, leaf] * holds[uncle, leaf]
            high = crossing[inner] + crossing[above] - low
            gain = (
                _log_likelihood(low, size[staying] * size[uncle])
                + _log_likelihood(high, (size[staying] + size[uncle]) * size[leaving])
                - _log_likelihood(crossing[inner], size[staying] * size[leaving])
                - _log_likelihood(crossing[above], size[inner] * size[uncle])
            )
            if gain >= 0 or rng.random() < math.exp(gain):
                children[inner, side], children[above, uncle_side] = uncle, leaving
                parent[uncle], parent[leaving] = inner, above
                crossing[inner], crossing[above], size[inner] = low, high, size[staying] + size[uncle]
                for leaf in range(n):
                    holds[inner, leaf] = holds[staying, leaf] + holds[uncle, leaf]
                    links_to[inner, leaf] = links_to[staying, leaf] + links_to[uncle, leaf]
        if sample >= 0:
            for inner in range(n, 2 * n - 1):
                a, b = children[inner, 0], children[inner, 1]
                share = crossing[inner] / (size[a] * size[b] * SAMPLES)
                right = np.nonzero(holds[b])[0]
                for x in np.nonzero(holds[a])[0]:
                    for y in right:
                        total[x, y] += share
                        total[y, x] += share
    return total


@compiled
def _block_energy(log_factorial: Array, links: int, pairs: int) -> float:
    return log_factorial[pairs + 1] - log_factorial[links] - log_factorial[pairs - links]


@compiled
def _sample_partitions(adjacency: Array, rng: np.random.Generator) -> Array:
    """Gibbs sampling: each node in turn joins one of the blocks, or a new one. Every partition counts once."""
    n = len(adjacency)
    log_factorial = np.zeros(n * n + 2)
    for count in range(len(log_factorial)):
        log_factorial[count] = math.lgamma(count + 1)
    block, size, links = np.full(n, -1), np.zeros(n, np.int64), np.zeros((n, n), np.int64)
    into, weight, total = np.zeros(n, np.int64), np.zeros(n), np.zeros((n, n))
    labels = 0  # no block from this number on has had a node
    for sweep in range(-SAMPLES, SAMPLES):
        for node in range(n):
            into[:] = 0
            for other in range(n):
                if adjacency[node, other] and block[other] >= 0:
                    into[block[other]] += 1
            if block[node] >= 0:
                _count_node(links, size, into, labels, block[node], -1)
            fresh = 0
            while size[fresh]:
                fresh += 1
            labels = max(labels, fresh + 1)

            # The first sweep scatters the nodes over many blocks, which merge far more readily than they split.
            if sweep == -SAMPLES:
                chosen = int(rng.random() * 2 * math.sqrt(n)) % n
                labels = max(labels, chosen + 1)
            else:
                for a in range(labels):
                    weight[a] = 0.0 if size[a] or a == fresh else -np.inf
                    for b in range(labels if weight[a] == 0 else 0):
                        pairs = size[a] * (size[a] - 1) // 2 if a == b else size[a] * size[b]
                        weight[a] += _block_energy(log_factorial, links[a, b], pairs)
                        weight[a] -= _block_energy(log_factorial, links[a, b] + into[b], pairs + size[b])
                chosen = _draw(weight[:labels], rng.random())
            block[node] = chosen
            _count_node(links, size, into, labels, chosen, 1)
        if sweep >= 0:
            for x in range(n):
                for y in range(n):
                    a, b = block[x], block[y]
                    pairs = size[a] * (size[a] - 1) // 2 if a == b else size[a] * size[b]
                    total[x, y] += (links[a, b] + 1) / ((pairs + 2) * SAMPLES)
    return total


@compiled
def _count_node(links: Array, size: Array, into: Array, labels: int, block: int, sign: int) -> None:
    size[block] += sign
    for other in range(labels):
        links[block, other] += sign * into[other]
        links[other, block] = links[block, other]


@compiled
def _draw(log_weights: Array, uniform: float) -> int:
    cumulative = np.cumsum(np.exp(log_weights - log_weights.max()))
    chosen = 0
    while cumulative[chosen] <= uniform * cumulative[-1]:
        chosen += 1
    return chosen
