"""Clusters that cut few instances of a motif (Benson, Gleich and Leskovec 2016)."""

import warnings
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.linalg import lobpcg

from walkscope.arrays import Array, Sparse
from walkscope.errors import InputError
from walkscope.motifs.adjacency import aggregated_matrix, motif_matrix
from walkscope.motifs.matrix import MotifMatrix
from walkscope.motifs.thresholds import Interval, Thresholds, above
from walkscope.network import by_falling_size, component_labels
from walkscope.progress import Progress, silent

MOST_CLUSTERS = 20
_DENSE_NODES = 1_000
_TOLERANCE, _ITERATIONS = 1e-6, 2_000


@dataclass(frozen=True)
class MotifClusters:
    labels: Array
    """The largest component of W is split into the first labels, by falling size. Each smaller component, which cuts
    no instance, has a later label of its own. A node in no instance has −1."""
    conductances: Array
    """cut/min(volume, the rest's volume) in the largest component, for each of its clusters."""
    order: Array
    """The nodes of the largest component, in the order of the sweep."""
    sweep: Array
    """The conductance of the first 1, 2, … nodes of that order."""
    participation: Array
    """The instances that hold each node, summed over the thresholds if there are several."""
    instances: int
    converged: bool
    """False when the eigenvectors are approximate. The conductances are exact for the clusters found either way."""

    @property
    def k(self) -> int:
        return len(self.conductances)


def motif_clusters(
    weights: Sparse,
    motif: int | str,
    *,
    thresholds: Thresholds = 0.0,
    k: int = 2,
    seed: int = 0,
    progress: Progress = silent,
) -> MotifClusters:
    """Cluster at one threshold, or on the sum over an interval of them.

    Two clusters come from the sweep: order the nodes by D^-½ times the second eigenvector of D^-½ W D^-½, and take
    the prefix of least conductance. More come from k-means on the normalised rows of the first k eigenvectors.
    """
    if not 2 <= k <= MOST_CLUSTERS:
        raise InputError(f"The number of clusters must be from 2 to {MOST_CLUSTERS}, not {k}.")
    if isinstance(thresholds, Interval):
        whole = aggregated_matrix(weights, motif, thresholds)
    else:
        whole = motif_matrix(above(weights, thresholds), motif)
    if not whole.instances:
        raise whole.motif.absent()

    pieces = component_labels(whole.links)
    nodes = np.flatnonzero(pieces == 0)
    if k > len(nodes):
        raise InputError(f"Instances of {whole.motif.title} join only {len(nodes)} nodes, too few for {k} clusters.")
    matrix = whole.among(nodes)
    vectors, converged = _leading_vectors(matrix, k, seed, progress)
    order = np.argsort(vectors[:, 1] / vectors[:, 0], kind="stable")
    sweep = _sweep(matrix.among(order))
    if k == 2:
        split = by_falling_size((np.argsort(order) > sweep.argmin()).astype(int))
    else:
        split = by_falling_size(_k_means(vectors, seed))

    labels = np.where(whole.degrees > 0, pieces + split.max(), -1).astype(np.int32)
    labels[nodes] = split
    conductances = np.array([conductance(matrix, split == label) for label in range(split.max() + 1)])
    return MotifClusters(labels, conductances, nodes[order], sweep, whole.participation, whole.instances, converged)


def conductance(matrix: MotifMatrix, inside: Array) -> float:
    volume = matrix.degrees[inside].sum()
    cut = (matrix @ inside.astype(np.float64))[~inside].sum()
    return float(cut / min(volume, matrix.degrees.sum() - volume))


def _sweep(ordered: MotifMatrix) -> Array:
    volumes = np.cumsum(ordered.degrees)
    cuts = volumes - 2 * np.cumsum(ordered.to_earlier())
    return cuts[:-1] / np.minimum(volumes[:-1], volumes[-1] - volumes[:-1])


def _leading_vectors(matrix: MotifMatrix, k: int, seed: int, progress: Progress) -> tuple[Array, bool]:
    """The first k eigenvectors of D^-½ W D^-½ for a connected W, and whether they reached the tolerance."""
    root = np.sqrt(matrix.degrees)[:, None]
    n_nodes, first = len(root), root / np.linalg.norm(root)
    if n_nodes <= _DENSE_NODES:
        others = eigh(matrix.toarray() / root / root.T, subset_by_index=(n_nodes - k, n_nodes - 2))[1][:, ::-1]
        converged = True
    else:
        start, products = np.random.default_rng(seed).standard_normal((n_nodes, k - 1)), count(1)

        def times(block: Array) -> Array:
            progress(min(next(products) / _ITERATIONS, 1) ** 0.5)  # it usually ends long before the limit
            return (matrix @ (block / root)) / root

        with warnings.catch_warnings(action="ignore"):  # it warns when it stops early, which `converged` reports
            values, others, residuals = lobpcg(
                times,
                start,
                Y=first,
                tol=_TOLERANCE,
                maxiter=_ITERATIONS,
                retResidualNormsHistory=True,
            )
        # On a long thin network the gap below eigenvalue 1 is tiny, and a residual must be small beside it.
        converged = bool(np.max(residuals[-1]) <= min(10 * _TOLERANCE, (1 - values.max()) / 10))
        others = others[:, np.argsort(-values)]
    signs = np.sign(others[np.abs(others).argmax(axis=0), np.arange(k - 1)])
    return np.hstack([first, -others * signs]), converged


def _k_means(vectors: Array, seed: int) -> Array:
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    points = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    with threadpool_limits(1):  # the order of its sums, and so its result, depends on the number of threads
        return KMeans(vectors.shape[1], n_init=10, random_state=seed).fit_predict(points)


def matched_labels(labels: Array, reference: Array, k: int) -> Array:
    """Numbers for the first k clusters of `labels` under which they overlap most with those of `reference`."""
    from scipy.optimize import linear_sum_assignment

    both = (labels >= 0) & (labels < k) & (reference >= 0) & (reference < k)
    overlaps = np.bincount(labels[both] * k + reference[both], minlength=k * k).reshape(k, k)
    return linear_sum_assignment(overlaps, maximize=True)[1]
