"""A chart as a PDF with real text, from the marks that assets/viewer/chart-marks.js finds in it."""

import io
import math
from functools import cache
from typing import Annotated, Any, Literal

import numpy as np
from fontTools.pens.recordingPen import RecordingPen
from fontTools.svgLib.path import parse_path
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.image import BboxImage
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedBbox
from PIL import Image
from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from walkscope.errors import InputError, LimitError
from walkscope.figures.paper import Paper, printable, typesetting

MOST_SHAPES, MOST_WORDS, MOST_PICTURES, MOST_PIXELS = 50_000, 2_000, 10, 10_000_000
Pixels = Annotated[float, Field(ge=-1e6, le=1e6)]
Box = tuple[Pixels, Pixels, Pixels, Pixels]
Colour = tuple[float, float, float, float]
_CODES = {"moveTo": Path.MOVETO, "lineTo": Path.LINETO, "qCurveTo": Path.CURVE3, "curveTo": Path.CURVE4}


class _Sent(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class Shape(_Sent):
    path: str
    matrix: tuple[float, float, float, float, float, float]
    fill: Colour | None
    stroke: Colour | None
    width: float
    dashes: list[float]
    clip: Box | None


class Words(_Sent):
    letters: str = Field(max_length=1_000)
    x: Pixels
    y: Pixels
    anchor: Literal["start", "middle", "end"]
    size: float = Field(gt=0, le=200)
    angle: float
    bold: bool
    fill: Colour


class Picture(_Sent):
    png: Base64Bytes
    box: Box
    clip: Box | None


class Chart(_Sent):
    """In pixels, from the top left corner."""

    width: float = Field(ge=100, le=10_000)
    height: float = Field(ge=10, le=5_000)
    marks: list[Shape | Words | Picture]


def chart_pdf(sent: bytes, paper: Paper) -> bytes:
    try:
        return _printed(Chart.model_validate_json(sent), paper)
    except InputError:
        raise
    except (ValueError, IndexError, OSError, Image.DecompressionBombError):
        raise InputError("This chart could not be made a PDF. Save it as SVG.") from None


def _printed(chart: Chart, paper: Paper) -> bytes:
    limits = {Shape: MOST_SHAPES, Words: MOST_WORDS, Picture: MOST_PICTURES}
    if any(sum(isinstance(mark, kind) for mark in chart.marks) > most for kind, most in limits.items()):
        raise LimitError("This chart has too many marks for a PDF. Save it as TIFF.")
    points, path_of = paper.points / chart.width, cache(_path)
    with typesetting():
        figure = Figure((paper.points / 72, chart.height * points / 72))
        place = Affine2D().translate(0, -chart.height).scale(points / 72, -points / 72) + figure.dpi_scale_trans
        for order, mark in enumerate(chart.marks):
            if isinstance(mark, Words):
                artist: Artist = _words(figure, mark, place, points)
            elif isinstance(mark, Shape):
                artist = figure.add_artist(_Drawn(mark, path_of(mark.path), place, points))
            else:
                artist = figure.add_artist(_picture(mark, place, chart))
            if not isinstance(mark, Words) and mark.clip:
                artist.set_clip_box(_placed(mark.clip, place))
            artist.set_zorder(order)
        return paper.print(figure)


class _Drawn(Artist):
    """Far quicker than a patch, of which a chart may need thousands."""

    def __init__(self, shape: Shape, path: Path, place: Transform, points: float) -> None:
        super().__init__()
        self.shape, self.path, self.place, self.points = shape, path, place, points

    def draw(self, renderer: Any) -> None:
        shape, pen = self.shape, renderer.new_gc()
        pen.set_clip_rectangle(self.get_clip_box())
        pen.set_foreground(shape.stroke or (0, 0, 0, 0), isRGBA=True)
        pen.set_linewidth(shape.width * self.points if shape.stroke else 0)
        pen.set_dashes(0, [length * self.points for length in shape.dashes] if any(shape.dashes) else None)
        renderer.draw_path(pen, self.path, (Affine2D.from_values(*shape.matrix) + self.place).frozen(), shape.fill)


def _path(text: str) -> Path:
    parse_path(text, pen := RecordingPen())
    steps = [(Path.MOVETO, (0, 0))]
    for move, points in pen.value:
        steps += [(Path.CLOSEPOLY, (0, 0))] if move == "closePath" else [(_CODES[move], point) for point in points]
    codes, vertices = zip(*steps, strict=True)
    return Path(vertices, codes)


def _words(figure: Figure, words: Words, place: Transform, points: float) -> Artist:
    return figure.text(
        words.x,
        words.y,
        printable(words.letters),
        transform=place,
        size=words.size * points,
        weight="bold" if words.bold else "normal",
        color=words.fill,
        ha={"start": "left", "middle": "center", "end": "right"}[words.anchor],
        rotation=math.degrees(words.angle),
        rotation_mode="anchor",
    )


def _picture(picture: Picture, place: Transform, chart: Chart) -> Artist:
    with Image.open(io.BytesIO(picture.png), formats=["PNG"]) as opened:
        left, top, right, bottom = picture.box
        is_zoomed = abs(right - left) > 2 * chart.width or abs(bottom - top) > 2 * chart.height
        if is_zoomed or opened.width * opened.height > MOST_PIXELS:
            raise LimitError("This chart has too many pixels for a PDF. Zoom out, or lower its width.")
        pixels = np.asarray(opened.convert("RGBA"))
    return BboxImage(_placed(picture.box, place), interpolation="nearest", data=pixels)


def _placed(box: Box, place: Transform) -> TransformedBbox:
    """It stays upright, although `place` turns y over."""
    return TransformedBbox(Bbox.from_extents(*box), place)
