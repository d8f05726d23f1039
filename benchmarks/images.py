"""Reading simulated masks, beside scikit-image's `skeletonize` with SciPy's distance transform and skan's `summarize`.

The phantoms are a tree and a capillary bed of tubes with radii of 2.5 to 4.5 µm, for three seeds. Length and radius
are the error furthest from 0 among those six; junctions and loops are their sums. skan's figures are unpruned, with the
radius from the distance transform.

The large masks are beds in compressed TIFF files. Each side reads the file in a fresh process, after a small one, so
that imports and compiling are not timed."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from benchmarks.harness import Measurement, memory, run_process, speed_up, timed
from walkscope.arrays import Array
from walkscope.images.phantoms import Phantom, vessel_bed, vessel_tree
from walkscope.readers.read import read_network

PEER = "scikit-image, SciPy and skan"
Voxel = tuple[float, float, float]
Found = tuple[Array, Array, Array]
"""The ends, lengths and radii of the segments."""


def ours(path: Path) -> Found:
    segments = read_network(path).network.segments
    assert segments.lengths is not None and segments.radii is not None
    return segments.ends, segments.lengths, segments.radii


def theirs(path: Path, voxel: Voxel = (1, 1, 1)) -> Found:
    import skan
    import tifffile
    from scipy.ndimage import distance_transform_edt
    from skimage.morphology import skeletonize

    mask = tifffile.imread(path) > 0
    radii = distance_transform_edt(mask, sampling=voxel[::-1])
    radii *= skeletonize(mask)
    table = skan.summarize(skan.Skeleton(radii, spacing=voxel[::-1]), separator="_")
    ends = table[["node_id_src", "node_id_dst"]].to_numpy()
    return ends, table["branch_distance"].to_numpy(), table["mean_pixel_value"].to_numpy()


def figures(phantom: Phantom, found: Found) -> tuple[float, float, int, int]:
    ends, lengths, radii = found
    joined = DisjointSet(ends.ravel().tolist())
    return (
        lengths.sum() / phantom.lengths.sum() - 1,
        np.average(radii, weights=lengths) / phantom.mean_radius - 1,
        int((np.bincount(ends.ravel()) > 2).sum()),
        sum(not joined.merge(first, second) for first, second in ends.tolist()),
    )


def accuracy(folder: Path, curved: bool, voxel: Voxel) -> Measurement:
    phantoms = [make(seed=seed, curved=curved) for make in (vessel_tree, vessel_bed) for seed in range(3)]
    rows = []
    for phantom in phantoms:
        path = phantom.save(folder / "phantom.tif", voxel)
        rows.append([figures(phantom, ours(path)), figures(phantom, theirs(path, voxel))])
    truth, found = np.array([(each.junctions, each.loops) for each in phantoms]), np.array(rows)

    def described(side: Array) -> str:
        length, radius = (max(errors, key=abs) for errors in side.T[:2])
        junctions, loops = side[:, 2:].sum(axis=0)
        return f"length {length:+.1%}, radius {radius:+.1%}, {junctions:.0f} junctions, {loops:.0f} loops"

    return Measurement(
        f"{'Curved' if curved else 'Straight'} tubes, voxels of {' × '.join(map(str, voxel))} µm",
        f"{described(found[:, 0])}; skan: {described(found[:, 1])}",
        f"3%, 5%, {truth[:, 0].sum()} junctions, {truth[:, 1].sum()} loops",
        bool((abs(found[:, 0, :2]) < (0.03, 0.05)).all() and (found[:, 0, 2:] == truth).all()),
    )


def time_reading(side: str, file: str) -> None:
    read, path = ours if side == "ours" else theirs, Path(file)
    read(vessel_tree().save(path.with_name("small.tif")))
    path.with_suffix(".seconds").write_text(str(timed(lambda: read(path))[0]))


def in_a_process(side: str, path: Path) -> tuple[float, int]:
    program = "import sys; from benchmarks.images import time_reading; time_reading(*sys.argv[1:])"
    peak = run_process([sys.executable, "-c", program, side, str(path)])[1]
    return float(path.with_suffix(".seconds").read_text()), peak


def speed(folder: Path, side: int) -> list[Measurement]:
    cube = vessel_bed((side, side, side)).save(folder / "cube.tif")
    wide = vessel_bed((2 * side, 2 * side, side)).save(folder / "wide.tif")
    (seconds, peak), (peer_seconds, peer_peak) = in_a_process("ours", cube), in_a_process("theirs", cube)
    wide_seconds, wide_peak = in_a_process("ours", wide)
    growth = f"{wide_seconds / seconds:.1f}× the time ({wide_seconds:.3g} s), {wide_peak / peak:.1f}× the memory"
    return [
        speed_up(f"A mask of {side}³ voxels", seconds, PEER, peer_seconds, at_least=2),
        memory("Its peak memory", peak, under_gb=2),
        Measurement("The peer's peak memory", f"{peer_peak / 1e9:.2f} GB", "", None),
        Measurement(
            f"{2 * side:,} × {2 * side:,} × {side} voxels, against {side}³",
            f"{growth} ({wide_peak / 1e9:.2f} GB)",
            "about 4× (at most 5×)",
            max(wide_seconds / seconds, wide_peak / peak) <= 5,
        ),
    ]


def run() -> list[Measurement]:
    with tempfile.TemporaryDirectory() as name:
        voxels: list[Voxel] = [(1, 1, 1), (1, 1, 3)]
        rows = [accuracy(Path(name), curved, voxel) for curved in (False, True) for voxel in voxels]
        return [*rows, *speed(Path(name), 512)]
