import base64
import io
import json

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from pages.viewer.chart_pdf import MOST_WORDS, chart_pdf
from walkscope.errors import InputError
from walkscope.figures.paper import Paper

RED = [1, 0, 0, 1]
DISC = {"path": "M20,0A20,20 0 1,1 0,-20A20,20 0 0,1 20,0Z", "matrix": [1, 0, 0, 1, 50, 30], "fill": RED}
DISC |= {"stroke": None, "width": 0, "dashes": [], "clip": [50, 0, 200, 100]}
WORDS = {"letters": "τ ≤ $5$", "x": 150, "y": 80, "anchor": "middle", "size": 9, "angle": 0, "bold": False}
WORDS |= {"fill": [0, 0, 0, 1]}


def pdf_of(*marks):
    return chart_pdf(json.dumps({"width": 200, "height": 100, "marks": marks}).encode(), Paper.of("pdf", 89))


def pixels_of(sheet):
    return np.asarray(sheet.render(scale=200 / sheet.get_width()).to_pil().convert("RGB"), dtype=int)


def test_an_image_is_neither_flipped_nor_mirrored():
    corners = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [0, 0, 0]]], dtype=np.uint8)
    Image.fromarray(corners).save(png := io.BytesIO(), "png")
    picture = {"png": base64.b64encode(png.getvalue()).decode(), "box": [20, 10, 100, 50], "clip": [0, 0, 200, 45]}
    pixels = pixels_of(pypdfium2.PdfDocument(pdf_of(picture))[0])
    np.testing.assert_array_equal(pixels[np.ix_([20, 40], [40, 80])], corners)


def test_marks_keep_their_places_and_words_stay_text():
    sheet = pypdfium2.PdfDocument(pdf_of(DISC, WORDS))[0]
    pixels = pixels_of(sheet)
    rows, columns = np.nonzero(pixels[..., 0] - pixels[..., 1] > 128)
    assert [columns.min(), rows.min(), columns.max(), rows.max()] == pytest.approx([50, 10, 70, 50], abs=1.5)
    assert sheet.get_textpage().get_text_range() == WORDS["letters"]


@pytest.mark.parametrize(
    "marks",
    [
        [DISC | {"path": "M1"}],
        [DISC | {"path": "1 2"}],
        [{"png": "AAAA", "box": [0, 0, 1, 1], "clip": None}],
        [{}],
        [WORDS] * (MOST_WORDS + 1),
    ],
)
def test_what_cannot_be_printed_is_refused(marks):
    with pytest.raises(InputError, match="This chart"):
        pdf_of(*marks)
