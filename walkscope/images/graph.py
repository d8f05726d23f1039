"""The thinned voxels as a graph with exactly the mask's pieces and loops."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from walkscope.arrays import Array
from walkscope.edge_lists import edges_among, piece_labels
from walkscope.images.chains import follow

_FORWARD = np.array([step for step in product((-1, 0, 1), repeat=3) if step > (0, 0, 0)])


@dataclass(frozen=True)
class Chains:
    """The runs of voxels between junctions and ends. Chain k is `voxels[offsets[k] : offsets[k + 1]]`."""

    voxels: Array
    offsets: Array
    along: Array
    """The distance travelled to each of the voxels, through all the chains in turn."""

    @property
    def ends(self) -> Array:
        return np.column_stack([self.voxels[self.offsets[:-1]], self.voxels[self.offsets[1:] - 1]])

    @property
    def lengths(self) -> Array:
        return self.along[self.offsets[1:] - 1] - self.along[self.offsets[:-1]]


@dataclass(frozen=True)
class Skeleton:
    numbers: Array
    """Each point's number before any pruning."""
    points: Array
    depths: Array
    on_border: Array
    links: Array
    voxel: Array

    @cached_property
    def radii(self) -> Array:
        """Rough, and on the large side: the depth of each point, and half a voxel for the roughness of the wall."""
        return self.depths + self.voxel.max() / 2

    @cached_property
    def degrees(self) -> Array:
        return np.bincount(self.links.ravel(), minlength=len(self.points))

    @cached_property
    def pieces(self) -> Array:
        return piece_labels(len(self.points), self.links)

    @property
    def n_pieces(self) -> int:
        return int(self.pieces.max(initial=-1)) + 1

    @property
    def n_loops(self) -> int:
        return len(self.links) - len(self.points) + self.n_pieces

    @cached_property
    def chains(self) -> Chains:
        voxels, offsets = follow(self.links, len(self.points))
        path = self.points[voxels]
        return Chains(voxels, offsets, np.cumsum(np.linalg.norm(np.diff(path, axis=0, prepend=path[:1]), axis=1)))

    def without(self, dropped: Array) -> "Skeleton":
        kept = ~dropped
        links = edges_among(kept, self.links)
        return Skeleton(
            self.numbers[kept], self.points[kept], self.depths[kept], self.on_border[kept], links, self.voxel
        )


def skeleton_of(indices: Array, depths: Array, shape: tuple[int, ...], voxel: Array) -> Skeleton:
    points, sizes = indices * voxel, np.array(shape)
    to_border = (np.minimum(indices, sizes - 1 - indices) * voxel)[:, sizes > 1].min(axis=1, initial=np.inf)
    links = _without_triangles(_touching(indices, sizes), points)
    return Skeleton(np.arange(len(points)), points, depths, to_border < depths, links, voxel)


def _touching(indices: Array, sizes: Array) -> Array:
    strides = np.array([(sizes[1] + 1) * (sizes[2] + 1), sizes[2] + 1, 1])
    places, links = indices @ strides, []
    for offset in _FORWARD @ strides:
        found = np.minimum(np.searchsorted(places, places + offset), len(places) - 1)
        linked = np.flatnonzero(places[found] == places + offset)
        links.append(np.column_stack([linked, found[linked]]))
    return np.concatenate(links)


def _without_triangles(links: Array, points: Array) -> Array:
    """Three voxels that touch each other enclose no hole, so the cycle among them is false.

    A link can go if one of its ends' common neighbours touches all the others: this edge collapse (Boissonnat and
    Pritam 2020) keeps every true loop, even one inside a cluster of junction voxels. The longest links go first.
    """
    crowded = np.flatnonzero((np.bincount(links.ravel())[links] > 2).all(axis=1))
    lengths = np.linalg.norm(points[links[crowded, 0]] - points[links[crowded, 1]], axis=1)
    crowded = crowded[np.argsort(-lengths, kind="stable")]
    near: dict[int, set[int]] = defaultdict(set)
    for first, second in links[crowded].tolist():
        near[first].add(second)
        near[second].add(first)
    kept, before = np.ones(len(links), dtype=bool), -1
    while len(crowded) != before:
        before = len(crowded)
        for link, (first, second) in zip(crowded.tolist(), links[crowded].tolist(), strict=True):
            common = near[first] & near[second]
            if any(common - near[apex] == {apex} for apex in common):
                near[first].remove(second)
                near[second].remove(first)
                kept[link] = False
        crowded = crowded[kept[crowded]]
    return links[kept]
