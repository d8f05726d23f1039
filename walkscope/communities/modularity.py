"""Modularity, and the two methods that search for its maximum."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

import numpy as np

from walkscope.arrays import Array, Sparse
from walkscope.communities.ordered_graph import in_node_order, ordered_graph
from walkscope.errors import InputError
from walkscope.network import by_falling_size
from walkscope.progress import Progress, silent

_LEIDEN_ROUNDS = 4
_generator_in_use = Lock()


def modularity(adjacency: Sparse, labels: Array) -> float:
    """Q = Σ_C [w_C / w − (s_C / w)²] (Newman and Girvan, 2004). A node with label −1 counts as a community alone.

    w_C sums the adjacency inside C, s_C its nodes' strengths, and w the whole matrix.
    """
    groups = np.where(labels < 0, labels.max() + 1 + np.arange(len(labels)), labels)
    strengths = adjacency.sum(axis=1)
    inside = np.repeat(groups, np.diff(adjacency.indptr)) == groups[adjacency.indices]
    total = strengths.sum()
    return float(adjacency.data[inside].sum() / total - np.square(np.bincount(groups, strengths) / total).sum())


def louvain(adjacency: Sparse, *, resolution: float = 1.0, seed: int = 0, names: Array | None = None) -> Array:
    """One label per node, by falling size (Blondel et al., 2008). A higher resolution gives smaller communities."""
    _check_resolution(resolution)
    ordered = ordered_graph(adjacency, names)
    with seeded_igraph(seed):
        found = ordered.graph.community_multilevel(ordered.weights, resolution=resolution)
    return in_node_order(by_falling_size(np.array(found.membership)), ordered.order)


def leiden(
    adjacency: Sparse,
    *,
    resolution: float = 1.0,
    seed: int = 0,
    names: Array | None = None,
    progress: Progress = silent,
) -> Array:
    """Like `louvain`, but every community is connected (Traag, Waltman and van Eck, 2019)."""
    _check_resolution(resolution)
    ordered = ordered_graph(adjacency, names)
    labels = None
    with seeded_igraph(seed):
        for done in range(1, _LEIDEN_ROUNDS + 1):
            labels = ordered.graph.community_leiden(
                "modularity", ordered.weights, resolution=resolution, initial_membership=labels, n_iterations=1
            ).membership
            progress(done / _LEIDEN_ROUNDS)
    return in_node_order(by_falling_size(np.array(labels)), ordered.order)


@contextmanager
def seeded_igraph(seed: int) -> Iterator[None]:
    """igraph has one generator for the whole process."""
    import igraph

    with _generator_in_use:
        igraph.set_random_number_generator(random.Random(int(seed)))
        try:
            yield
        finally:
            igraph.set_random_number_generator(random)


def _check_resolution(resolution: float) -> None:
    if not 0 < resolution < np.inf:
        raise InputError("The resolution must be a number above 0. At 1 it is the usual modularity.")
