"""Whether files look like recordings rather than a network. It is a first guess, which the user can turn round."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from walkscope.errors import InputError
from walkscope.readers.files import is_workbook
from walkscope.readers.formats.arrays import mat_contents, npy_shape
from walkscope.readers.formats.registry import RECORDING_SUFFIXES, reading_as
from walkscope.readers.grids import SAMPLE_ROWS, open_grid
from walkscope.readers.numbers import is_number, parse_numbers
from walkscope.readers.options import DEFAULTS
from walkscope.readers.preview import is_quick
from walkscope.readers.recordings.positions import ELECTRODE_SUFFIXES

LEAST_SAMPLES, LEAST_SAMPLES_PER_CHANNEL = 200, 4
EDGE_COLUMNS = 3
"""An array this narrow is more likely ends with weights, or coordinates."""
_POSITIONS = re.compile(r"electrode|position|montage|chanloc")
_NETWORK_WORDS = re.compile(r"(?i)(?<![a-z])[xyz](?![a-z])|length|radius|diameter|node|source|target|weight")


def holds_positions(name: str) -> bool:
    """Whether a file that comes with recordings says where their channels are."""
    name = name.lower()
    return name.endswith(ELECTRODE_SUFFIXES) or bool(
        name.endswith((".csv", ".tsv", ".txt")) and _POSITIONS.search(name)
    )


def are_recordings(paths: Sequence[Path]) -> bool:
    if any(path.name.lower().removesuffix(".gz").endswith(RECORDING_SUFFIXES) for path in paths):
        return True
    others = [path for path in paths if not holds_positions(path.name)]
    with suppress(InputError):  # reading it as a network will say what is wrong
        return bool(others) and all(map(_holds_signals, others))
    return False


def _holds_signals(path: Path) -> bool:
    match path.suffix.lower():
        case ".npy":
            with reading_as("npy", path), path.open("rb") as file:
                shape = npy_shape(file, path.name)
                # A mask, a label image or a stack of matrices has three dimensions too.
                return _is_long(shape) and (len(shape) == 2 or np.load(path, mmap_mode="r").dtype.kind == "f")
        case ".mat":
            with reading_as("mat", path):
                shapes = mat_contents(path)[0].values()
                return _is_long(max(shapes, key=lambda shape: int(np.prod(shape)), default=()))
        case ".csv" | ".tsv" | ".txt" | ".xlsx":
            return (not is_workbook(path) or is_quick(path)) and _is_table_of_signals(path)
    return False


def _is_long(shape: Sequence[int], *, least_channels: int = EDGE_COLUMNS + 1) -> bool:
    if len(shape) not in (2, 3) or len(set(shape)) < len(shape):
        return False
    channels, samples = sorted(shape)[-2:]
    return channels >= least_channels and samples >= max(LEAST_SAMPLES, LEAST_SAMPLES_PER_CHANNEL * channels)


def _is_table_of_signals(path: Path) -> bool:
    """Edges begin with two names or whole numbers, and signals are fractions."""
    rows = [cells for _, cells in open_grid(path, DEFAULTS).sample]
    body = [cells for cells in rows if len(cells) > 1 and is_number(cells[1])]
    if not body or any(_NETWORK_WORDS.search(cell) for cell in rows[0]):
        return False
    count, width = len(rows), len(body[0])
    if count == SAMPLE_ROWS or width > SAMPLE_ROWS:  # the sample may not be all
        by_size = path.stat().st_size * len(body) // sum(len(cell) + 1 for cells in body for cell in cells)
        count = max(count, by_size)
    if width > count:  # a row for each channel
        return _is_long((count, width), least_channels=2) and _are_fractions(body[-1][1:SAMPLE_ROWS])
    are_times_or_signals = all(is_number(cells[0]) for cells in body) and _are_fractions([cells[1] for cells in body])
    return _is_long((count, width), least_channels=2) and are_times_or_signals


def _are_fractions(cells: Sequence[str]) -> bool:
    """A comma is taken for the decimal mark here, so that 1,250 raises no question."""
    values = parse_numbers([cell.replace(",", ".") for cell in cells], "point", str)
    return 2 * int(np.count_nonzero(values % 1)) > len(cells)
