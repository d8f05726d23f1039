"""A simulated piece of tissue's blood supply in 3D: an arteriole's tree, a venule's tree, and capillaries between."""

import heapq

import numpy as np
import scipy

from walkscope.arrays import Array
from walkscope.network import Network, numbered_names
from walkscope.segments import CentreLines, Segments

HALF_SIDES = np.array([660.0, 600.0, 140.0])
SPACING, CAPILLARY_RADIUS = 62.0, 3.4
"""In µm."""
DIRECTNESS = 0.45
"""From 0 to 1: how much a tree values a short way to its root, against using little vessel (Cuntz et al. 2010)."""
NEIGHBOURS, POINTS_PER_SEGMENT, WINDING = 14, 10, 0.1
ARTERIOLE, VENULE = 0, 1
"""The nodes at which blood enters and leaves."""


def microcirculation(*, seed: int = 0) -> Network:
    """The two trees share the tissue, and each tip joins the other tree. Radii follow Murray's law."""
    random = np.random.default_rng(seed)
    roots = np.array([[-1.05, -0.6, 0], [1.05, 0.6, 0]]) * HALF_SIDES
    points = np.vstack([roots, _scattered(random)])
    is_venous = np.r_[False, True, random.random(len(points) - 2) < 0.5]
    parents = np.arange(len(points))
    served, heirs = np.zeros(len(points)), np.arange(len(points))
    for side in (~is_venous, is_venous):
        members = np.flatnonzero(side)
        for child, parent in members[_grown(points[members])][::-1]:
            served[child] = served[child] or 1
            if heirs[parent] == parent or served[child] > served[heirs[parent]]:
                heirs[parent] = child
            parents[child] = parent
            served[parent] += served[child]

    # Wide vessels run straighter: each point moves towards the middle between its parent and its widest child.
    stiffness = np.where(parents == np.arange(len(points)), 0, 0.5 * (1 - np.maximum(served, 1) ** -0.3))[:, None]
    for _ in range(4):
        points += stiffness * ((points[parents] + points[heirs]) / 2 - points)

    children = np.flatnonzero(parents != np.arange(len(points)))
    capillaries = _bridges(points, is_venous, np.bincount(parents[children], minlength=len(points)), served)
    ends = np.vstack([np.column_stack([parents[children], children]), capillaries]).astype(np.int32)
    radii = CAPILLARY_RADIUS * np.cbrt(np.r_[served[children], np.ones(len(capillaries))])
    headings = points[heirs] - points[parents]
    lines = _curves(points, ends, headings, WINDING * CAPILLARY_RADIUS / radii, random)
    segments = Segments(ends, lengths=lines.lengths, radii=radii, centre_lines=lines)
    return Network.of_segments(numbered_names(len(points)), segments, False, positions=points, unit="µm")


def _scattered(random: np.random.Generator) -> Array:
    """Points of a shaken grid, within a flattened ellipsoid."""
    grid = np.stack(np.meshgrid(*(np.arange(-half, half, SPACING) for half in HALF_SIDES)), axis=-1).reshape(-1, 3)
    points = grid + random.uniform(-0.4, 0.4, grid.shape) * SPACING
    return points[np.linalg.norm(points / HALF_SIDES, axis=1) < 1]


def _grown(points: Array) -> Array:
    """A tree from the first point that forks at most in two, as (child, parent) in the order of growth."""
    distances, neighbours = scipy.spatial.KDTree(points).query(points, 2 * NEIGHBOURS)
    ways, forks, grown = {0: 0.0}, np.r_[1, np.zeros(len(points) - 1)], []
    offers = [(0.0, distances[0, 1], neighbours[0, 1], 0)]
    while offers:
        _, length, child, parent = heapq.heappop(offers)
        if child in ways or forks[parent] == 2:
            continue
        ways[child] = ways[parent] + length
        forks[parent] += 1
        grown.append((child, parent))
        for step, other in zip(distances[child], neighbours[child], strict=True):
            heapq.heappush(offers, (step + DIRECTNESS * (ways[child] + step), step, other, child))
    return np.array(grown)


def _bridges(points: Array, is_venous: Array, forks: Array, served: Array) -> Array:
    """From each tip to the nearest thin vessel of the other tree that has room for a branch."""
    room, bridges = 2 - forks, []
    neighbours = scipy.spatial.KDTree(points).query(points, 3 * NEIGHBOURS)[1]
    for tip in np.flatnonzero(forks == 0):
        near = neighbours[tip]
        free = near[(is_venous[near] != is_venous[tip]) & (room[near] > 0) & (served[near] < 4)]
        if room[tip] == 2 and len(free):
            bridges.append((tip, free[0]))
            room[[tip, free[0]]] -= 1
    return np.array(bridges)


def _curves(points: Array, ends: Array, headings: Array, winding: Array, random: np.random.Generator) -> CentreLines:
    """Hermite curves that leave and reach each node along its heading, and bow in between."""
    first, last = points[ends.T]
    chords = np.linalg.norm(last - first, axis=1, keepdims=True)
    leaving, arriving = (headings / np.linalg.norm(headings, axis=1, keepdims=True))[ends.T] * chords
    leaving, arriving = (
        np.where((way * (last - first)).sum(axis=1, keepdims=True) > 0, way, last - first)
        for way in (leaving, arriving)
    )
    bows = winding[:, None] * chords * random.normal(size=first.shape)
    s = np.linspace(0, 1, POINTS_PER_SEGMENT)[:, None, None]
    curves = first + s**2 * (3 - 2 * s) * (last - first) + s * (1 - s) * ((1 - s) * leaving - s * arriving)
    curves += np.sin(np.pi * s) ** 2 * bows
    return CentreLines(curves.swapaxes(0, 1).reshape(-1, 3), POINTS_PER_SEGMENT * np.arange(len(ends) + 1))
