"""Pictures by which a person can judge a tracing: the skeleton over projections of its mask."""

import base64
import io

import numpy as np
from PIL import Image, ImageDraw
from pydantic import BaseModel

from walkscope.arrays import Array
from walkscope.images.traced import Traced

COLOURS = {"centre line": "#E69F00", "junction": "#56B4E9", "end on the border": "#00C48F", "pruned": "#F06EC0"}
_LONGEST_SIDE, _SHORTEST_SIDE = 720, 24
_TITLES = ("From above (x, y)", "From the front (x, z)", "From the side (y, z)")
_SLAB_RADII = 12
_FEW_DOTS, _MOST_DOTS = 200, 1000


class Projection(BaseModel):
    title: str
    png: str
    """As a data address."""


class Histogram(BaseModel):
    values: list[float]
    counts: list[int]
    suggested: float


class ImagePreview(BaseModel):
    """What was learnt of an image, up to any refusal."""

    choices: dict[str, int] = {}
    """How many channels, time points and series there are, where there are several, by the option that chooses."""
    may_be_slices: bool = False
    voxel: dict[str, float] = {}
    """The sizes that the file gives, by axis."""
    histogram: Histogram | None = None
    projections: list[Projection] = []
    is_traced: bool = False


def projections(volume: Array, voxel: Array) -> list[Projection]:
    """Of a grey image or a mask that has not been traced."""
    return [Projection(title=title, png=_address(_shadow(volume, voxel, axis))) for axis, title in _views(volume)]


def overlays(mask: Array, voxel: Array, traced: Traced, pruned: Array) -> list[Projection]:
    """A deep stack's projections are a tangle, so a slab from its middle is shown too."""
    views = [(axis, title, 0, len(mask)) for axis, title in _views(mask)]
    slab = max(round(_SLAB_RADII * np.median(traced.radii) / voxel[0]), 1)
    if len(mask) > 2 * slab:
        first = (len(mask) - slab) // 2
        views.insert(1, (0, f"From above, slices {first + 1:,} to {first + slab:,} only", first, first + slab))
    pictures = []
    for axis, title, first, stop in views:
        picture = _shadow(mask[first:stop], voxel, axis)
        _draw(picture, voxel * mask.shape, voxel, axis, (first, stop), traced, pruned)
        pictures.append(Projection(title=title, png=_address(picture)))
    return pictures


def _views(volume: Array) -> list[tuple[int, str]]:
    return list(enumerate(_TITLES[: 3 if len(volume) > 1 else 1]))


def _shadow(volume: Array, voxel: Array, axis: int) -> Image.Image:
    """A mask is the brighter the more of it lies along the line of sight; a grey image shows its brightest voxel."""
    if volume.dtype == bool:
        thickness = volume.sum(axis=axis, dtype=np.float32)
        levels = np.where(thickness, 55 + 65 * np.sqrt(thickness / max(thickness.max(), 1)), 0)
    else:
        brightest = volume.max(axis=axis).astype(np.float64)
        levels = 255 * (brightest - brightest.min()) / (np.ptp(brightest) or 1)
    extent = np.delete(volume.shape * voxel, axis)
    height, width = np.maximum(extent * _LONGEST_SIDE / extent.max(), _SHORTEST_SIDE).round().astype(int).tolist()
    return Image.fromarray(levels.astype(np.uint8)).resize((width, height), Image.Resampling.BOX).convert("RGB")


def _draw(
    picture: Image.Image, extent: Array, voxel: Array, axis: int, slices: tuple[int, int], traced: Traced, pruned: Array
) -> None:
    # A vessel shows in a slab while its axis is within a radius of it.
    top, bottom = (np.array(slices) - 0.5) * voxel[0] + np.array([-1, 1]) * np.median(traced.radii)

    def pixels(points: Array) -> Array:
        return np.delete((points + voxel / 2) / extent, axis, axis=1)[:, ::-1] * picture.size

    def shown(points: Array) -> Array:
        return (top <= points[:, 0]) & (points[:, 0] <= bottom)

    pen, lines = ImageDraw.Draw(picture), traced.lines
    junctions = traced.positions[shown(traced.positions) & (traced.degrees > 2)]
    is_sparse = len(junctions) <= _MOST_DOTS
    visible = shown(lines.points)
    breaks = np.flatnonzero(np.diff(lines.owners) | np.diff(visible)) + 1
    for run, is_visible in zip(np.split(pixels(lines.points), breaks), visible[np.r_[0, breaks]], strict=True):
        if is_visible:
            pen.line(
                run.ravel().tolist(), COLOURS["centre line"], width=3 if len(junctions) < _FEW_DOTS else 1 + is_sparse
            )
    for kind, points, radius in [
        ("pruned", pruned[shown(pruned)], 1.5),
        ("junction", junctions, 4),
        ("end on the border", traced.positions[shown(traced.positions) & traced.on_border], 6),
    ]:
        if is_sparse:
            for centre in pixels(points).tolist():
                pen.circle(centre, radius, COLOURS[kind])
        else:
            pen.point(pixels(points).ravel().tolist(), COLOURS[kind])


def _address(picture: Image.Image) -> str:
    content = io.BytesIO()
    picture.quantize(dither=Image.Dither.NONE).save(content, "PNG")
    return f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"
