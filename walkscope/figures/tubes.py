"""Segments as tubes: points along their centre lines, each with a radius."""

from dataclasses import dataclass

import numpy as np

from walkscope.arrays import Array
from walkscope.figures.placement import Placement
from walkscope.network import Network
from walkscope.segments import CentreLines

MOST_SEGMENTS = 400_000
FINEST_STEP = 1 / 300
"""Of the picture's half width. A traced line has a point in every voxel, which is more than a picture can show."""


@dataclass(frozen=True, eq=False)
class Tubes:
    """Neighbouring points with one owner are the ends of a piece of tube. Measures are the placement's."""

    points: Array
    radii: Array
    owners: Array
    """The segment of each point."""
    shares: Array
    """How far along its segment each point lies, from 0 to 1."""


def has_tubes(network: Network, placement: Placement) -> bool:
    return placement.is_anatomy and network.segments.radii is not None and 0 < len(network.segments) <= MOST_SEGMENTS


def tubes_of(network: Network, placement: Placement) -> Tubes:
    segments = network.segments
    assert network.positions is not None and segments.radii is not None
    lines = segments.centre_lines
    if lines is None or np.diff(lines.offsets).min() < 2:
        lines = CentreLines.straight(network.positions, segments.ends)
    points, owners = (lines.points - placement.centre) / placement.radius, lines.owners
    radii = segments.radii[owners] / placement.radius
    firsts, lasts = lines.offsets[:-1], lines.offsets[1:] - 1
    travelled = np.r_[0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))]
    travelled -= travelled[firsts][owners]
    strides = np.floor(travelled / np.maximum(radii, FINEST_STEP))
    kept = np.diff(strides, prepend=-1) != 0
    kept[firsts] = kept[lasts] = True
    shares = travelled / np.maximum(travelled[lasts], 1e-12)[owners]
    return Tubes(points[kept], radii[kept], owners[kept], shares[kept])
