"""A seeded 3D layout for networks without coordinates.

Each piece starts from the leading eigenvectors of its hop distances to a few pivots (pivot MDS), which unfolds meshes
and trees. Forces then open its clusters: edges pull with length², and nodes push with 1 / distance. The eigenvectors
of the walk would not do for a start: in a network with hubs, each sits on a few dangling nodes.
"""

import math
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from walkscope.arrays import Array, Sparse
from walkscope.compiling import compiled
from walkscope.layout.shaping import drawn_in, principal_axes
from walkscope.network import component_labels
from walkscope.progress import Progress, portion, silent
from walkscope.walk.hops import hops_from
from walkscope.walk.kernels import Triple, triple
from walkscope.walk.operator import strengths

PIVOTS = 32
RANDOM_START_NODES = 30
# Every node pushes every other while a round's pairs fit the budget. Beyond it, a new sample pushes in each round.
PAIR_BUDGET, FEWEST_PUSHERS = 16_000_000, 128
MOST_ROUNDS, FEWEST_ROUNDS, NODE_ROUNDS, ENTRY_ROUNDS = 300, 30, 12_000_000, 800_000_000
PAIRS_PER_REPORT = 100_000_000
MOMENTUM = 0.8
PIECE_SPACING = 1.25


def compute_layout(adjacency: Sparse, *, seed: int = 0, progress: Progress = silent) -> Array:
    """(n, 3) float32 positions. The largest piece is at the centre, widest along x, with the others round it."""
    rng = np.random.default_rng(seed)
    pieces = component_labels(adjacency)
    sizes = np.bincount(pieces)
    order = np.argsort(pieces, kind="stable")
    bounds = np.r_[0, np.cumsum(sizes)]
    springs = csr_array(adjacency[order][:, order], dtype=np.float64)
    if springs.nnz:
        springs.data = np.clip(springs.data / springs.data.mean(), 0.05, 20)
    matrix, masses = triple(springs), np.sqrt(strengths(springs))

    points = rng.standard_normal((len(order), 3))
    with threadpool_limits(1, user_api="blas"):
        for start, stop in pairwise(bounds[: np.count_nonzero(sizes > 1) + 1]):
            piece = points[start:stop]
            if len(piece) > RANDOM_START_NODES:
                piece[:] = _pivot_mds(matrix, start, stop) + 0.1 * piece
            _relax(matrix, masses, points, start, stop, rng, portion(progress, start / len(order), stop / len(order)))
            if len(piece) > 3:
                piece[:] = drawn_in(principal_axes(piece))

    points -= (np.add.reduceat(points, bounds[:-1]) / sizes[:, None]).repeat(sizes, axis=0)
    reach = np.maximum.reduceat(np.linalg.norm(points, axis=1), bounds[:-1])
    radii = np.sqrt(sizes)
    points = points * (radii / np.maximum(reach, 1e-300)).repeat(sizes)[:, None] + _rings(radii).repeat(sizes, axis=0)
    return points[np.argsort(order)].astype(np.float32)


def _pivot_mds(matrix: Triple, start: int, stop: int) -> Array:
    """Coordinates in hops. Each pivot is the node farthest from those before it."""
    squares = np.empty((PIVOTS, stop - start), np.float32)
    nearest = np.full(stop - start, np.inf)
    for row in squares:
        row[:] = hops_from(*matrix[:2], start, stop, int(nearest.argmax())) ** 2
        np.minimum(nearest, row, out=nearest)
    radius = math.sqrt(squares.mean())
    squares -= squares.mean(axis=0)
    axes = principal_axes(squares.T).astype(np.float64)
    axes /= np.sqrt(np.maximum(axes.std(axis=0), 1e-12))
    return axes * radius / max(2 * axes.std(), 1e-12)


def _rings(radii: Array) -> Array:
    """Centres in the plane z = 0 for balls of falling radius: the first at the origin, the rest in rings round it."""
    centres = np.zeros((len(radii), 3))
    edge, first = radii[0], 1
    while first < len(radii):
        ring = edge + PIECE_SPACING * radii[first]
        angles = 2 * np.arcsin(PIECE_SPACING * radii[first : first + int(4 * ring)] / ring)
        angles = angles[: max(1, np.searchsorted(np.cumsum(angles), 2 * np.pi))]
        middles = (np.cumsum(angles) - angles / 2) * 2 * np.pi / angles.sum()
        centres[first : first + len(angles), :2] = ring * np.column_stack([np.cos(middles), np.sin(middles)])
        edge, first = ring + radii[first], first + len(angles)
    return centres


def _relax(
    matrix: Triple, masses: Array, points: Array, start: int, stop: int, rng: np.random.Generator, progress: Progress
) -> None:
    """Move one piece's points towards the balance of forces."""
    size = int(stop - start)
    count = min(size, max(FEWEST_PUSHERS, PAIR_BUDGET // size))
    affordable = min(NODE_ROUNDS // size, ENTRY_ROUNDS // int(matrix[0][stop] - matrix[0][start]))
    rounds = min(MOST_ROUNDS, 20 * size, max(FEWEST_ROUNDS, affordable))
    work = np.empty((4, count), np.float32), np.empty((size, 4)), np.zeros((size, 3))
    for first, last in pairwise([*range(0, rounds, max(1, PAIRS_PER_REPORT // (size * count))), rounds]):
        _move(matrix, masses, points, start, stop, rng, (first, last, rounds), work)
        progress(last / rounds)


@compiled(fastmath=True, error_model="numpy")
def _move(
    matrix: Triple,
    masses: Array,
    points: Array,
    start: int,
    stop: int,
    rng: np.random.Generator,
    which_rounds: tuple[int, int, int],
    work: tuple[Array, Array, Array],
) -> None:
    """Some of the rounds, in each of which a point moves by its force over its springs' stiffness."""
    indptr, indices, data = matrix
    first, last, rounds = which_rounds
    pushers, pulls, velocities = work
    size, count = stop - start, pushers.shape[1]
    total_mass = masses[start:stop].sum()
    for number in range(first, last):
        energy, lengths = 0.0, 0.0
        for node in range(start, stop):
            x = y = z = stiffness = 0.0
            for entry in range(indptr[node], indptr[node + 1]):
                other = indices[entry]
                dx = points[other, 0] - points[node, 0]
                dy = points[other, 1] - points[node, 1]
                dz = points[other, 2] - points[node, 2]
                length = math.sqrt(dx * dx + dy * dy + dz * dz)
                tension = data[entry] * length
                x, y, z, stiffness = x + tension * dx, y + tension * dy, z + tension * dz, stiffness + tension
                energy, lengths = energy + tension * length * length, lengths + length
            for column, pull in enumerate((x, y, z, stiffness)):
                pulls[node - start, column] = pull
        mean_length = lengths / (indptr[stop] - indptr[start])

        for place in range(count):
            node = start + int((place + rng.random()) * size / count)
            for axis in range(3):
                pushers[axis, place] = points[node, axis]
            pushers[3, place] = masses[node]
        # At this strength the piece as a whole neither grows nor shrinks.
        push = energy / (total_mass * pushers[3].sum())
        softening = np.float32(mean_length**2 * (1e-5 + 0.01 * (size / count - 1)))
        heat = min(1.0, 2 * (1 - number / rounds))
        for node in range(start, stop):
            at_x, at_y, at_z = np.float32(points[node, 0]), np.float32(points[node, 1]), np.float32(points[node, 2])
            away_x = away_y = away_z = np.float32(0)
            for place in range(count):
                from_x, from_y, from_z = at_x - pushers[0, place], at_y - pushers[1, place], at_z - pushers[2, place]
                force = pushers[3, place] / (from_x * from_x + from_y * from_y + from_z * from_z + softening)
                away_x, away_y, away_z = away_x + force * from_x, away_y + force * from_y, away_z + force * from_z
            row = node - start
            step = 0.4 * heat / (pulls[row, 3] + 0.3 * mean_length * masses[node] ** 2)
            for axis, away in enumerate((away_x, away_y, away_z)):
                move = step * (pulls[row, axis] + push * masses[node] * away)
                velocities[row, axis] = MOMENTUM * velocities[row, axis] + min(max(move, -mean_length), mean_length)
                points[node, axis] += velocities[row, axis]
    if last == rounds and count < size:
        # A sample's push is too soft to part nodes with the same neighbours, and one would hide the other.
        for node in range(start, stop):
            for axis in range(3):
                points[node, axis] += 0.1 * mean_length * (rng.random() - 0.5)
