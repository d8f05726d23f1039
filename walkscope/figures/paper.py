"""The sizes, the type and the file formats of every printed figure."""

import io
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from walkscope.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("svg", "pdf", "png", "tiff")
WIDTHS = {"one-column": 89, "two-columns": 183}
"""In millimetres."""
DEFAULT_WIDTH, DEFAULT_DPI = "two-columns", 300
WIDTH_LIMITS, DPI_LIMITS, MOST_PIXELS_ACROSS = (40, 1000), (50, 2400), 9000
FONTS = ("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans")
TYPE_POINTS, SMALLEST_POINTS = 7, 5
INK, SOFT_INK = "#1a1d21", "#5c6470"
POINTS_PER_MM = 72 / 25.4

_STYLE: dict[Any, Any] = {
    "font.family": ["sans-serif", "DejaVu Sans"],  # the second supplies the letters that the first lacks
    "font.sans-serif": FONTS,
    "font.size": TYPE_POINTS,
    "text.parse_math": False,
    "text.hinting": "none",
    "svg.fonttype": "none",
    "svg.hashsalt": "walkscope",
    "pdf.fonttype": 42,
    "axes.linewidth": 0.6,
    "path.snap": False,
}
_UNDATED: dict[str, dict[str, Any]] = {
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
}
_one_at_a_time = threading.RLock()  # matplotlib's settings and fonts are shared by all threads


@dataclass(frozen=True)
class Printed:
    content: bytes
    cautions: list[str]


@dataclass(frozen=True)
class Paper:
    format: str
    millimetres: float
    dpi: float

    @classmethod
    def of(cls, format: str, width: float | str = DEFAULT_WIDTH, dpi: float = DEFAULT_DPI) -> "Paper":
        """`width` is in millimetres, or one of WIDTHS."""
        format = {"tif": "tiff"}.get(format.lower(), format.lower())
        if format not in FORMATS:
            raise InputError(f"A figure is saved as {', '.join(FORMATS)}, not as “{format}”.")
        millimetres = WIDTHS.get(width, width) if isinstance(width, str) else width
        if isinstance(millimetres, str) or not WIDTH_LIMITS[0] <= millimetres <= WIDTH_LIMITS[1]:
            raise InputError("A figure's width is {} to {} mm, or {} or {}.".format(*WIDTH_LIMITS, *WIDTHS))
        if isinstance(dpi, str) or not DPI_LIMITS[0] <= dpi <= DPI_LIMITS[1]:
            raise InputError("A figure's resolution is {} to {} dots per inch.".format(*DPI_LIMITS))
        if millimetres / 25.4 * dpi > MOST_PIXELS_ACROSS:
            raise InputError(f"A figure is at most {MOST_PIXELS_ACROSS:,} pixels wide. Lower its width or resolution.")
        return cls(format, millimetres, dpi)

    @property
    def points(self) -> float:
        return self.millimetres * POINTS_PER_MM

    def print(self, figure: "Figure", *, clear: bool = False) -> bytes:
        """On white, unless the background is to be `clear`. Call it within `typesetting`."""
        file = io.BytesIO()
        if self.format in _UNDATED or clear:
            figure.savefig(file, format=self.format, dpi=self.dpi, transparent=clear, **_UNDATED.get(self.format, {}))
            return file.getvalue()
        figure.savefig(file, format="tiff", dpi=self.dpi)
        return self.reprint(file.getvalue())

    def reprint(self, image: bytes) -> bytes:
        """An image as PNG or TIFF that knows its resolution. It has no transparency, which journals refuse."""
        from PIL import Image

        options: dict[str, Any] = {"compression": "tiff_lzw"} if self.format == "tiff" else {"compress_level": 4}
        with Image.open(io.BytesIO(image), formats=["PNG", "TIFF"]) as opened:
            if max(opened.size) > 2 * MOST_PIXELS_ACROSS or min(opened.size) > MOST_PIXELS_ACROSS:
                raise InputError("This picture has too many pixels. Lower its width or resolution.")
            opened.convert("RGB").save(file := io.BytesIO(), self.format, dpi=(self.dpi, self.dpi), **options)
        return file.getvalue()


@contextmanager
def typesetting() -> Iterator[None]:
    """Walkscope's type, whatever the user's own matplotlib settings."""
    from matplotlib import style

    with _one_at_a_time, style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # see `lacks_letters`
        yield


def printable(text: object) -> str:
    """On one line, and without the control characters that XML forbids."""
    return re.sub("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]", " ", str(text))


def text_width(text: str, points: float = TYPE_POINTS, weight: str = "normal") -> float:
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties(size=points, weight=weight)
    return text_to_path.get_text_width_height_descent(printable(text), font, ismath=False)[0]


def lacks_letters(text: str) -> bool:
    return not _letters().issuperset(map(ord, text))


@cache
def _letters() -> frozenset[int]:
    from matplotlib.font_manager import findfont, get_font

    return frozenset(get_font(findfont("DejaVu Sans")).get_charmap())
