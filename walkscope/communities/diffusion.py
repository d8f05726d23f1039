"""Diffusion communities (Song et al.): k-means on the rows of ΨΛᵗ, whose distances compare the walks from two nodes."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral

import numpy as np
from threadpoolctl import threadpool_limits

from walkscope.arrays import Array, Sparse
from walkscope.communities.diffusion_space import DiffusionSpace, diffusion_space
from walkscope.communities.kmeans import k_means
from walkscope.communities.measures import cheeger_mixing
from walkscope.communities.ordered_graph import counting_order
from walkscope.errors import InputError, LimitError
from walkscope.network import by_falling_size
from walkscope.parallel import spread
from walkscope.progress import Progress, portion, silent
from walkscope.settings import settings
from walkscope.walk.series import checked_times
from walkscope.walk.spectrum import Spectrum

LAZY_BELOW = -0.99


@dataclass(frozen=True, eq=False)
class DiffusionCommunities:
    labels: Array
    """Numbered by falling size, and −1 outside the largest component. Fewer than k if few nodes can be told apart."""
    coordinates: Array
    """(n, 3): the widest axes of the diffusion space, scaled together to fit ±1; 0 outside the largest component."""
    k: int
    t: float
    lazy: bool
    projected: bool
    """Whether a random projection of the exact walk was clustered, because the stored eigenpairs miss too much."""
    missed: float
    """The share of the squared diffusion distance that lies outside the stored eigenpairs."""


def default_k(n_nodes: int) -> int:
    """The paper takes 4 communities for 2,050 nodes, and 100 for its large networks."""
    return min(max(round(n_nodes / 500), 4), 100, n_nodes // 2)


def checked_k(size: int, k: int | None) -> int:
    """For a largest piece of this size."""
    if size < 3:
        raise InputError(f"Communities need at least 3 connected nodes, and this network's largest piece has {size}.")
    k = max(2, default_k(size)) if k is None else k
    if not isinstance(k, Integral) or not 2 <= k <= size:
        raise InputError(
            f"The number of communities k must be a whole number from 2 to {size:,}, "
            f"the nodes in the network's largest piece, not {k!r}."
        )
    if k > settings().max_communities:
        raise LimitError(f"The number of communities k can be at most {settings().max_communities:,}.")
    return int(k)


def resolve(spectrum: Spectrum, k: int | None, t: int | None, lazy: bool | None) -> tuple[int, int, bool]:
    """Checked parameters. By default t is τ, and the walk is lazy where the plain one would split nodes by parity."""
    k = checked_k(len(spectrum.nodes), k)
    if t is None:
        t = min(max(1, round(spectrum.relaxation_time)), settings().max_walk_steps)
    (steps,) = checked_times(t)
    if steps < 1:
        raise InputError("The time t must be at least 1 step: at t = 0 all nodes are equally unlike.")
    return k, int(steps), bool(spectrum.lambda_min < LAZY_BELOW if lazy is None else lazy)


def diffusion_communities(
    adjacency: Sparse,
    spectrum: Spectrum,
    k: int | None = None,
    *,
    t: int | None = None,
    lazy: bool | None = None,
    seed: int = 0,
    names: Array | None = None,
    progress: Progress = silent,
) -> DiffusionCommunities:
    """k groups of nodes from which walks of t steps end up alike. The lazy walk takes 2t steps, resting at half.

    With `names` the result does not depend on the order of the nodes.
    """
    k, t, lazy = resolve(spectrum, k, t, lazy)
    adjacency, spectrum, back = _by_name(adjacency, spectrum, names)
    space = diffusion_space(adjacency, spectrum, t, lazy=lazy, seed=seed, progress=portion(progress, 0, 0.5))
    (labels,) = partitions(adjacency.shape[0], spectrum.nodes, space, [(k, seed)], portion(progress, 0.5, 1))
    coordinates = np.zeros((adjacency.shape[0], 3), np.float32)
    coordinates[spectrum.nodes] = space.widest_axes()
    return DiffusionCommunities(labels[back], coordinates[back], k, t, lazy, space.projected, space.missed)


def labels_over_seeds(
    adjacency: Sparse,
    spectrum: Spectrum,
    k: int | None = None,
    *,
    t: int | None = None,
    lazy: bool | None = None,
    seeds: Sequence[int] = range(5),
    names: Array | None = None,
    progress: Progress = silent,
) -> Array:
    """One row of labels for each k-means seed. A random projection, if one is needed, comes from the first seed."""
    k, t, lazy = resolve(spectrum, k, t, lazy)
    adjacency, spectrum, back = _by_name(adjacency, spectrum, names)
    space = diffusion_space(adjacency, spectrum, t, lazy=lazy, seed=seeds[0], progress=portion(progress, 0, 0.2))
    found = partitions(
        adjacency.shape[0], spectrum.nodes, space, [(k, seed) for seed in seeds], portion(progress, 0.2, 1)
    )
    return np.array([labels[back] for labels in found])


def cheeger_against_k(
    adjacency: Sparse,
    spectrum: Spectrum,
    ks: Sequence[int] | None = None,
    *,
    t: int | None = None,
    lazy: bool | None = None,
    seed: int = 0,
    names: Array | None = None,
    progress: Progress = silent,
) -> tuple[Array, Array]:
    """Numbers of communities, by default from 2 to past the default k, and the mean Cheeger mixing with each."""
    usual, t, lazy = resolve(spectrum, None, t, lazy)
    if ks is None:
        most = min(max(2 * usual, 32), max(2, len(spectrum.nodes) // 2), settings().max_communities)
        ks = sorted({usual, *(round(k) for k in np.geomspace(2, most, 9))})
    runs = [(resolve(spectrum, k, t, lazy)[0], seed) for k in ks]
    adjacency, spectrum, _ = _by_name(adjacency, spectrum, names)
    space = diffusion_space(adjacency, spectrum, t, lazy=lazy, seed=seed, progress=portion(progress, 0, 0.2))
    found = partitions(adjacency.shape[0], spectrum.nodes, space, runs, portion(progress, 0.2, 1))
    return np.array(ks), np.array([cheeger_mixing(adjacency, labels).mean() for labels in found])


def _by_name(adjacency: Sparse, spectrum: Spectrum, names: Array | None) -> tuple[Sparse, Spectrum, Array | slice]:
    """Both renumbered, and each node's new number. Random choices go by number, so row order would act as a seed."""
    if names is None or (np.diff(order := counting_order(names)) == 1).all():
        return adjacency, spectrum, slice(None)
    back = np.argsort(order)
    rows = np.argsort(back[spectrum.nodes])
    renumbered = replace(spectrum, nodes=back[spectrum.nodes[rows]], vectors=spectrum.vectors[rows])
    return adjacency[order][:, order].sorted_indices(), renumbered, back


def partitions(
    n_nodes: int, nodes: Array, space: DiffusionSpace, runs: Sequence[tuple[int, int]], progress: Progress
) -> list[Array]:
    """Labels for the whole network, for each (k, seed). The space has a point for each of the `nodes`."""
    from sklearn.exceptions import ConvergenceWarning

    labels = np.full((len(runs), n_nodes), -1)
    with warnings.catch_warnings(), threadpool_limits(1, user_api="blas"):
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct points than k gives fewer communities
        labels[:, nodes] = list(spread(partial(k_means, space.points), runs, progress))
    return [by_falling_size(row) for row in labels]
