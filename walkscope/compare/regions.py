"""A scan for regions of a spatial network that differ from the rest of it.

Each node is measured, less what is usual for nodes as near the surface as it is. The nodes are pooled into patches of
equal size, and a region is a patch with its nearest others. Its z sets its mean against the spread of all patches, so
that a rough but even texture scores no higher than a smooth one.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import scipy

from walkscope.arrays import Array
from walkscope.compare.junctions import PATCH_NODES, Junctions

DEGREE, LENGTH, WEIGHT = "mean degree", "edge length", "edge weight"
DEGREE_MARGIN, EDGE_MARGIN = 1.1, 1.35
"""The least ratios that count. In a large specimen, even a trifle would be significant."""
FEWEST_PATCHES, _MOST_PATCHES = 16, 512
FEWEST_NODES = FEWEST_PATCHES * PATCH_NODES
_DEPTHS = 6
_LARGEST_SHARE = 0.5
_OUTLIERS = 0.02


@dataclass(frozen=True, eq=False)
class Region:
    measure: str
    patches: Array
    z: float
    ratio: float
    """Its value over that of the rest."""


@dataclass(frozen=True, eq=False)
class Patches:
    labels: Array
    """The patch of each measured node."""
    by_distance: Array
    """For each patch, all patches from the nearest to the farthest."""
    values: dict[str, Array]
    """By measure, each patch's mean. Degrees are shares of the mean degree, and the others are logarithms."""

    @classmethod
    def of(cls, junctions: Junctions, count: int) -> "Patches":
        labels = np.empty(len(junctions.points), dtype=np.int64)
        for label, members in enumerate(_halved(junctions.points, np.arange(len(labels)), count)):
            labels[members] = label
        sizes = np.bincount(labels)
        centres = np.column_stack([np.bincount(labels, axis) / sizes for axis in junctions.points.T])
        measures = {
            DEGREE: junctions.degrees / junctions.mean_degree,
            LENGTH: _tamed_logarithm(junctions.mean_over_links(junctions.lengths)),
        }
        if junctions.weights is not None:
            measures[WEIGHT] = _tamed_logarithm(junctions.mean_over_links(junctions.weights))
        depths = np.searchsorted(np.quantile(junctions.exposure, 1 - 0.6 ** np.arange(1, _DEPTHS)), junctions.exposure)
        values = {name: np.bincount(labels, _levelled(each, depths)) / sizes for name, each in measures.items()}
        return cls(labels, np.argsort(scipy.spatial.distance.cdist(centres, centres), axis=1, kind="stable"), values)

    def strongest(self, among: Array | None = None, *, beyond_margins: bool = False) -> Region | None:
        """The region of greatest z, within a mask of patches."""
        among = np.ones(len(self.by_distance), dtype=bool) if among is None else among
        count = int(among.sum())
        nearest = self.by_distance[among]
        nearest = nearest[among[nearest]].reshape(count, count)
        sizes = np.unique(np.geomspace(2, _LARGEST_SHARE * count, 12).round().astype(np.int64))
        best = None
        for name, values in self.values.items():
            mean, spread = values[among].mean(), values[among].std(ddof=1)
            inside = values[nearest[:, : sizes[-1]]].cumsum(axis=1)[:, sizes - 1] / sizes
            outside = (count * mean - sizes * inside) / (count - sizes)
            change = np.log(np.maximum(inside / outside, 1e-3)) if name == DEGREE else inside - outside
            z = np.abs(inside - outside) / (max(spread, 1e-9) * np.sqrt(1 / sizes + 1 / (count - sizes)))
            z *= np.abs(change) >= beyond_margins * np.log(DEGREE_MARGIN if name == DEGREE else EDGE_MARGIN)
            centre, size = np.unravel_index(z.argmax(), z.shape)
            if z.max() > (best.z if best else 0):
                best = Region(name, nearest[centre, : sizes[size]], float(z.max()), float(np.exp(change[centre, size])))
        return best

    def while_strong(self, is_strong: Callable[[float], bool]) -> Iterator[Region]:
        """The strongest region, then the strongest of what is left, for as long as its z counts as strong."""
        among = np.ones(len(self.by_distance), dtype=bool)
        while among.mean() >= _LARGEST_SHARE and (region := self.strongest(among, beyond_margins=True)):
            if not is_strong(region.z):
                return
            yield region
            among[region.patches] = False


def patch_count(junctions: Junctions) -> int:
    return min(len(junctions.points) // junctions.patch_nodes, _MOST_PATCHES)


def _halved(points: Array, members: Array, count: int) -> Iterator[Array]:
    """`count` compact groups of equal size, by cutting across the widest axis again and again."""
    if count == 1:
        yield members
        return
    own = points[members]
    ordered, cut = members[np.argsort(own[:, own.var(axis=0).argmax()])], len(members) * (count // 2) // count
    yield from _halved(points, ordered[:cut], count // 2)
    yield from _halved(points, ordered[cut:], count - count // 2)


def _levelled(values: Array, classes: Array) -> Array:
    """With the same mean in every class."""
    means = np.bincount(classes, values) / np.maximum(np.bincount(classes), 1)
    return values - means[classes] + values.mean()


def _tamed_logarithm(values: Array) -> Array:
    """A node left without a link, and so with 0, gets the median."""
    low, middle, high = np.quantile(values[values > 0], [_OUTLIERS, 0.5, 1 - _OUTLIERS])
    return np.log(np.where(values > 0, np.clip(values, low, high), middle))
