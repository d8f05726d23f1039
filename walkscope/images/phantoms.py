"""Simulated masks whose true network is known, for tutorials and for checking what is measured."""

from dataclasses import dataclass
from functools import cache
from io import BytesIO
from itertools import pairwise, product
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import numpy as np
import scipy

from walkscope.arrays import Array
from walkscope.errors import import_extra

_SPACING = 40.0
_STEP = 4.0
_BOW = 0.14


@dataclass(frozen=True)
class Phantom:
    """Tubes with round ends in a box. Everything is in micrometres, and runs x, y, z."""

    size: tuple[float, float, float]
    lines: list[Array]
    radii: Array

    @property
    def lengths(self) -> Array:
        return np.array([np.linalg.norm(np.diff(line, axis=0), axis=1).sum() for line in self.lines])

    @property
    def mean_radius(self) -> float:
        """Weighted by length."""
        return float(np.average(self.radii, weights=self.lengths))

    @property
    def junctions(self) -> int:
        return int((np.bincount(self._ends().ravel()) > 2).sum())

    @property
    def loops(self) -> int:
        joined = scipy.cluster.hierarchy.DisjointSet(range(2 * len(self.lines)))
        return sum(not joined.merge(first, second) for first, second in self._ends().tolist())

    def mask(self, voxel: tuple[float, float, float] = (1, 1, 1)) -> Array:
        """Whether each voxel's centre is in a tube, as an array that runs z, y, x."""
        shape = np.round(np.divide(self.size, voxel)).astype(int)
        mask = np.zeros(shape[::-1], dtype=bool)
        for line, radius in zip(self.lines, self.radii, strict=True):
            for start, stop in pairwise(line):
                low = np.clip((np.minimum(start, stop) - radius) // voxel, 0, shape).astype(int)
                high = np.clip((np.maximum(start, stop) + radius) // voxel + 1, 0, shape).astype(int)
                box = tuple(slice(*bounds) for bounds in zip(low, high, strict=True))
                x, y, z = ((grid + 0.5) * side - at for grid, side, at in zip(np.ogrid[box], voxel, start, strict=True))
                dx, dy, dz = step = stop - start
                share = np.clip((x * dx + y * dy + z * dz) / (step @ step), 0, 1)
                mask.T[box] |= (x - share * dx) ** 2 + (y - share * dy) ** 2 + (z - share * dz) ** 2 <= radius**2
        return mask

    def save(self, path: Path | str, voxel: tuple[float, float, float] = (1, 1, 1)) -> Path:
        """Write the mask as an ImageJ TIFF that holds its voxel size."""
        import_extra("tifffile", "images").imwrite(
            path,
            self.mask(voxel).view(np.uint8) * np.uint8(255),
            imagej=True,
            compression="zlib",
            resolution=(1 / voxel[0], 1 / voxel[1]),
            metadata={"axes": "ZYX", "spacing": voxel[2], "unit": "um", "Info": "Simulated by Walkscope"},
        )
        return Path(path)

    def _ends(self) -> Array:
        tips = np.array([line[[0, -1]] for line in self.lines]).reshape(-1, 3).round(6)
        return np.unique(tips, axis=0, return_inverse=True)[1].reshape(-1, 2)


def vessel_tree(*, seed: int = 0, radius_factor: float = 1, curved: bool = True) -> Phantom:
    """A simulated trunk that enters at the border and forks three times, with radii from 4.5 down to 2.5 µm.

    Parameters
    ----------
    seed
        The same seed gives the same tree.
    radius_factor
        Multiplies every radius, and leaves the centre lines as they are.
    curved
        Whether the branches bend.

    Examples
    --------
    >>> tree = vessel_tree(seed=1)
    >>> tree.junctions, tree.loops, tree.mask().shape
    (7, 0, (120, 120, 150))
    """
    rng = np.random.default_rng(seed)
    tips, lines, radii = [np.array([0.0, 60, 60])], [], []
    forks = ([(0, 0)], [(-28, 0), (28, 0)], [(0, -28), (0, 28)], [(-14, 0), (14, 0)])
    for sideways, radius in zip(forks, np.geomspace(4.5, 2.5, len(forks)), strict=True):
        grown = [(tip, tip + np.r_[32, aside] + rng.uniform(-3, 3, 3)) for tip in tips for aside in sideways]
        # Sisters bow out of the plane of their fork, and so never into each other.
        across = np.array([0, *sideways[0]]) + rng.normal(size=3)
        lines += [_line(start, stop, curved * rng.choice([-1, 1]) * across) for start, stop in grown]
        radii += [radius] * len(grown)
        tips = [stop for _, stop in grown]
    return Phantom((150, 120, 120), lines, radius_factor * np.array(radii))


def vessel_bed(
    size: tuple[float, float, float] = (160, 160, 120), *, seed: int = 0, radius_factor: float = 1, curved: bool = True
) -> Phantom:
    """A simulated capillary bed with loops, radii of 2.5 to 4.5 µm, and a vessel to each of the two borders in x.

    Parameters
    ----------
    size
        The box's width, height and depth in micrometres. There is a junction about every 40 µm.
    seed
        The same seed gives the same bed.
    radius_factor
        Multiplies every radius, and leaves the centre lines as they are.
    curved
        Whether the vessels bend.

    Examples
    --------
    >>> narrow, wide = vessel_bed(seed=1), vessel_bed(seed=1, radius_factor=1.2)
    >>> round(wide.mean_radius / narrow.mean_radius, 2)
    1.2
    """
    rng = np.random.default_rng(seed)
    counts = np.maximum(np.floor_divide(size, _SPACING).astype(int), 1)
    cells = np.indices(counts).reshape(3, -1).T
    points = (cells + 0.5 + rng.uniform(-0.15, 0.15, cells.shape)) * size / counts
    strides = (counts[1] * counts[2], counts[2], 1)
    pairs = [(at, at + strides[axis]) for axis in range(3) for at in np.flatnonzero(cells[:, axis] < counts[axis] - 1)]
    lines = [
        _line(points[0] * (0, 1, 1), points[0], np.zeros(3)),
        _line(points[-1], np.array([size[0], *points[-1, 1:]]), np.zeros(3)),
    ]
    degrees, joined = np.bincount([0, len(points) - 1]), scipy.cluster.hierarchy.DisjointSet(range(len(points)))
    spare = []
    for pair in rng.permutation(pairs).tolist():
        if joined.connected(*pair) or degrees[pair].max() > 2:
            spare.append(pair)
        else:
            joined.merge(*pair)
            degrees[pair] += 1
            lines.append(_line(points[pair[0]], points[pair[1]], curved * rng.normal(size=3)))
    for pair in spare:
        if joined.merge(*pair) or degrees[pair].max() < 3:
            degrees[pair] += 1
            lines.append(_line(points[pair[0]], points[pair[1]], curved * rng.normal(size=3)))
    return Phantom(size, lines, radius_factor * np.r_[4.5, 4.5, rng.uniform(2.5, 4.5, len(lines) - 2)])


@cache
def experiment_zip() -> bytes:
    """The masks of eight simulated animals, each with a bed of its own. Four have 30% narrower vessels."""
    with TemporaryDirectory() as folder, ZipFile(file := BytesIO(), "w") as archive:
        for name, bed in experiment().items():
            archive.write(bed.save(Path(folder, f"{name}.tif"), voxel=(1, 1, 2)), f"{name}.tif")
    return file.getvalue()


def experiment() -> dict[str, Phantom]:
    """The true vessels of the animals in `experiment_zip`."""
    animals = product({"control": 1.3, "treated": 1.3 * 0.7}.items(), range(1, 5))
    return {
        f"{group}_{number}": vessel_bed((200, 160, 80), seed=seed, radius_factor=factor)
        for seed, ((group, factor), number) in enumerate(animals)
    }


def _line(start: Array, stop: Array, axis: Array) -> Array:
    """It bows around the axis, unless that is zero, and leaves its ends along its chord."""
    chord = stop - start
    shares = np.linspace(0, 1, int(np.linalg.norm(chord) / _STEP) + 2)[:, None]
    aside = np.cross(chord, axis)
    bow = _BOW * np.linalg.norm(chord) * aside / (np.linalg.norm(aside) or 1)
    return start + shares * chord + np.sin(np.pi * shares) ** 2 * bow
