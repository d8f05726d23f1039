"""k-means for many points: scikit-learn starts it on a sample, and Lloyd's iteration then runs to its end on all."""

import math

import numpy as np
import scipy
from threadpoolctl import threadpool_limits

from walkscope.arrays import Array
from walkscope.compiling import compiled

SAMPLE_POINTS, SAMPLE_PER_CLUSTER = 20_000, 50
# Budgets in coordinates compared: for one iteration of all the starts, and for each point over all later iterations.
START_BUDGET, POINT_BUDGET = 3e7, 200_000
MOST_STARTS, MOST_ITERATIONS = 10, 500
SETTLED_SHARE = 1e-4


def k_means(points: Array, run: tuple[int, int]) -> Array:
    """A label for each of the points, which are centred near 0. `run` is (k, seed)."""
    from sklearn.cluster import KMeans

    k, seed = run
    rng = np.random.default_rng(seed)
    sample, weights = _sample(points, max(SAMPLE_POINTS, SAMPLE_PER_CLUSTER * k), rng)
    starts = int(np.clip(START_BUDGET / (sample.size * k), 1, MOST_STARTS))
    # scikit-learn's sums, and so its labels, depend on its number of threads.
    with threadpool_limits(1, user_api="openmp"):
        model = KMeans(k, n_init=starts, random_state=int(rng.integers(2**31))).fit(sample, sample_weight=weights)
    if len(sample) == len(points):
        return model.labels_
    return lloyd(points, model.cluster_centers_)


def lloyd(points: Array, centres: Array) -> Array:
    """Labels from Lloyd's iteration. Bounds on each point's distances (Hamerly's method) skip most of the work."""
    points, centres = np.ascontiguousarray(points, dtype=np.float32), centres.astype(np.float32)
    labels = np.zeros(len(points), np.int32)
    bounds = np.tile([np.inf, 0.0], (len(points), 1))
    sums, counts = np.zeros(centres.shape), np.zeros(len(centres), np.int64)
    sums[0], counts[0] = points.sum(axis=0, dtype=np.float64), len(points)
    shifts, work = np.zeros(len(centres)), 0
    for iteration in range(MOST_ITERATIONS):
        apart = scipy.spatial.distance.cdist(centres, centres)
        moved, distances = _assign(points, centres, apart, np.argsort(apart), shifts, labels, bounds, sums, counts)
        work += distances * points.shape[1]
        if (iteration and moved <= SETTLED_SHARE * len(points)) or work > POINT_BUDGET * len(points):
            break
        means = np.where(counts[:, None] > 0, sums / np.maximum(counts, 1)[:, None], centres).astype(np.float32)
        centres, shifts = means, np.linalg.norm(means - centres, axis=1).astype(np.float64)
    return labels


def _sample(points: Array, size: int, rng: np.random.Generator) -> tuple[Array, Array | None]:
    """About `size` weighted points. Far ones are likelier, so that a small, distinct cluster is not passed over."""
    if len(points) <= size:
        return points, None
    squares = np.einsum("ij,ij->i", points, points).astype(np.float64) + 1e-30
    chances = np.minimum(size * (1 / len(points) + squares / squares.sum()) / 2, 1)
    chosen = rng.random(len(points)) < chances
    return points[chosen], 1 / chances[chosen]


@compiled(fastmath={"reassoc", "contract"})
def _assign(
    points: Array,
    centres: Array,
    apart: Array,
    nearest: Array,
    shifts: Array,
    labels: Array,
    bounds: Array,
    sums: Array,
    counts: Array,
) -> tuple[int, int]:
    """Move each point to its nearest centre, and count the moves and the distances taken.

    `bounds` holds, for each point, an upper bound on the distance to its centre and a lower bound on any other.
    """

    def distance(point: int, centre: int) -> float:
        total = np.float32(0)
        for axis in range(points.shape[1]):
            total += (points[point, axis] - centres[centre, axis]) ** 2
        return math.sqrt(total)

    moved, distances, largest_shift = 0, 0, shifts.max()
    for point in range(len(points)):
        own = labels[point]
        bounds[point, 0] += shifts[own]
        bounds[point, 1] -= largest_shift
        if bounds[point, 0] <= bounds[point, 1]:
            continue
        home = distance(point, own)
        winner, best, second = own, home, np.inf
        for other in nearest[own]:
            if apart[own, other] - home >= second:
                break
            if other != own:
                length = distance(point, other)
                distances += 1
                if length < best:
                    winner, best, second = other, length, best
                else:
                    second = min(second, length)
        bounds[point, 0], bounds[point, 1] = best, second
        if winner != own:
            labels[point] = winner
            moved += 1
            counts[own] -= 1
            counts[winner] += 1
            for axis in range(points.shape[1]):
                sums[own, axis] -= points[point, axis]
                sums[winner, axis] += points[point, axis]
    return moved, distances
