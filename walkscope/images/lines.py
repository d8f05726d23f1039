"""Each chain's smooth centre line and radius, from cross-sections of the mask.

Thinning is least exact within a radius of a junction or an end, so only a chain's *core*, the part beyond, is measured.
"""

from dataclasses import dataclass, replace

import numpy as np

from walkscope.arrays import Array
from walkscope.images.graph import Skeleton
from walkscope.images.probes import reaches, smoothed

# These lengths are in radii.
_UNSURE = 1.2
_SMOOTHING = 1.0
_WIDEST_RAY = 2.5

_RAYS = 16
_SECTIONS_AT_ONCE = 2**14


@dataclass(frozen=True)
class Lines:
    """Evenly spaced points along all the chains. Arrays of shape (m, 2) hold a value for each of a chain's ends."""

    points: Array
    owners: Array
    steps: Array
    tips: Array
    cores: Array
    """The first and the last point of the core."""

    def within(self, bounds: Array) -> Array:
        places = np.arange(len(self.points))
        return (bounds[self.owners, 0] <= places) & (places <= bounds[self.owners, 1])


def centred_lines(skeleton: Skeleton, mask: Array) -> tuple[Lines, Array]:
    """A radius is that of a circle with the section's area, or half the width in a flat image: a mean over the core."""
    chains, voxel = skeleton.chains, skeleton.voxel
    rough = np.add.reduceat(skeleton.radii[chains.voxels], chains.offsets[:-1]) / np.diff(chains.offsets)
    lines = _evenly_spaced(skeleton, np.maximum(rough / 3, voxel.min()))
    offsets = np.r_[lines.tips[:, 0], len(lines.points)]
    widths = _SMOOTHING * np.maximum(rough - voxel.max() / 2, 1.5 * voxel.max()) / lines.steps
    points = smoothed(lines.points, offsets, widths)

    places = np.flatnonzero(lines.within(lines.cores))
    parts = np.array_split(places, len(places) // _SECTIONS_AT_ONCE + 1)
    found = [_sections(points, part, mask, voxel) for part in parts]
    sections, shifts = map(np.concatenate, zip(*found, strict=True))
    owners = lines.owners[places]
    counts = np.bincount(owners)
    medians = sections[np.lexsort([sections, owners])][np.cumsum(counts) - counts + (counts - 1) // 2]
    # Beside a narrow fork, a section takes in the sister branch too.
    largest = 1.25 * medians[owners] + voxel.min() / 4
    is_alone = (sections < largest) & (norms(shifts) < voxel.max() / 2 + sections / 4)
    points[places[is_alone]] += shifts[is_alone]
    radii = np.maximum(np.bincount(owners, np.minimum(sections, largest)) / counts, voxel.min() / 2)
    return replace(lines, points=smoothed(points, offsets, widths)), radii


def _evenly_spaced(skeleton: Skeleton, longest_steps: Array) -> Lines:
    chains = skeleton.chains
    gaps = np.maximum(np.ceil(chains.lengths / longest_steps).astype(int), 2)
    steps, offsets = chains.lengths / gaps, np.r_[0, np.cumsum(gaps + 1)]
    owners = np.repeat(np.arange(len(gaps)), gaps + 1)
    along = chains.along[chains.offsets[owners]] + (np.arange(len(owners)) - offsets[owners]) * steps[owners]
    points = np.column_stack([np.interp(along, chains.along, axis) for axis in skeleton.points[chains.voxels].T])

    tips = np.column_stack([offsets[:-1], offsets[1:] - 1])
    unsure = _UNSURE * skeleton.radii[chains.ends] * (skeleton.degrees[chains.ends] != 2) / steps[:, None]
    cores = tips + np.maximum(np.round(unsure), 1).astype(int) * (1, -1)
    too_short = cores[:, 0] > cores[:, 1]
    cores[too_short] = np.clip(cores.sum(axis=1) // 2, tips[:, 0] + 1, tips[:, 1] - 1)[too_short, None]
    return Lines(points, owners, steps, tips, cores)


def _sections(points: Array, places: Array, mask: Array, voxel: Array) -> tuple[Array, Array]:
    """The radius of the cross-section at each place, and the way to its centroid."""
    tangents = unit(points[places + 1] - points[places - 1])
    is_flat = len(mask) == 1
    across = unit(np.cross(tangents, np.eye(3)[0 if is_flat else np.abs(tangents).argmin(axis=1)]))
    angles = np.linspace(0, 2 * np.pi, 2 if is_flat else _RAYS, endpoint=False)[:, None, None]
    directions = np.cos(angles) * across + (0 if is_flat else np.sin(angles) * np.cross(tangents, across))
    origins = np.tile(points[places], (len(angles), 1))
    rays = reaches(mask, voxel, origins, directions.reshape(-1, 3))[0].reshape(len(angles), -1)
    if is_flat:
        return rays.mean(axis=0), (rays[..., None] * directions).mean(axis=0)
    rays = np.minimum(rays, _WIDEST_RAY * np.median(rays, axis=0))
    squares = (rays**2).mean(axis=0)
    moments = (rays[..., None] ** 3 * directions).mean(axis=0)
    return np.sqrt(squares), 2 / 3 * moments / np.maximum(squares, np.finfo(float).tiny)[:, None]


def norms(vectors: Array) -> Array:
    return np.linalg.norm(vectors, axis=-1)


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(norms(vectors), np.finfo(float).tiny)[..., None]
