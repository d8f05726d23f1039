"""The manual's pictures are taken by tests. `pytest --retake` runs just those, and writes to docs/pictures."""

import io
from pathlib import Path

import pytest
from PIL import Image

PICTURES = Path(__file__).resolve().parents[1] / "docs" / "pictures"
QUALITY, ANIMATION_QUALITY, FRAME_MS = 80, 60, 200


def pytest_addoption(parser):
    parser.addoption("--retake", action="store_true", help="retake the manual's pictures; -k NAME takes only some")


def pytest_configure(config):
    if config.option.retake:
        config.option.markexpr = ""
        config.addinivalue_line("python_files", "retake_*.py")  # scripts that do nothing but take pictures


def pytest_collection_modifyitems(config, items):
    if config.option.retake:
        items[:] = [item for item in items if "picture" in item.fixturenames]


@pytest.fixture
def picture(request):
    """`picture(subject, name)` makes docs/pictures/NAME.webp of a browser's page, a locator or an image file.

    A list of screenshots makes an animation. Without --retake, it only checks that the manual has that picture.
    """

    def take(subject, name, **screenshot):
        path = PICTURES / f"{name}.webp"
        if request.config.option.retake and isinstance(subject, list):
            first, *later = (Image.open(io.BytesIO(frame)).convert("RGB") for frame in subject)
            first.save(path, save_all=True, append_images=later, duration=FRAME_MS, quality=ANIMATION_QUALITY)
        elif request.config.option.retake:
            image = subject if isinstance(subject, Path) else io.BytesIO(subject.screenshot(**screenshot))
            Image.open(image).convert("RGB").save(path, quality=QUALITY, method=6)
        assert path.is_file(), f"run pytest --retake -k {request.node.originalname}"

    return take
