"""What an EDF or BDF file says and MNE does not pass on: each signal's own rate and unit, and gaps in time."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from walkscope.errors import InputError

_HEAD = 256
_FIELDS = {"label": 16, "transducer": 80, "unit": 8, "ranges": 32, "filters": 80, "samples": 8}
"""Their widths, in the order of the header, which gives each for all signals in turn."""
_ANNOTATIONS = ("EDF Annotations", "BDF Annotations")


@dataclass(frozen=True)
class Signal:
    label: str
    unit: str
    rate: float


def edf_signals(path: Path) -> list[Signal]:
    """In the order of MNE's channels. A file with gaps between its records is refused."""
    with path.open("rb") as file:
        head = file.read(_HEAD).decode("latin-1")
        seconds, count = float(head[244:252]) or 1, int(head[252:256])
        fields = {
            name: [file.read(width).decode("latin-1").strip(" \0") for _ in range(count)]
            for name, width in _FIELDS.items()
        }
    samples = np.array(fields["samples"], dtype=np.int64)
    is_text = np.isin(fields["label"], _ANNOTATIONS)
    if head[192:197] in ("EDF+D", "BDF+D") and is_text.any():
        offsets = np.append(0, samples.cumsum()) * (3 if head[192] == "B" else 2)
        body = np.memmap(path, np.uint8, "r", offset=_HEAD * (count + 1))
        records = body[: len(body) // offsets[-1] * offsets[-1]].reshape(-1, offsets[-1])
        clocks = records[:, offsets[is_text.argmax()] : offsets[is_text.argmax() + 1]]
        starts = np.array([float(bytes(clock).partition(b"\x14")[0]) for clock in clocks])
        if (gaps := np.abs(np.diff(starts) - seconds) > seconds / samples.max()).any():
            raise InputError(
                f"{path.name} has a gap in time after {starts[gaps.argmax()] + seconds:g} s. Export its unbroken parts "
                "as separate files."
            )
    return [Signal(fields["label"][at], fields["unit"][at], samples[at] / seconds) for at in np.flatnonzero(~is_text)]


def other_sensors(signals: list[Signal]) -> list[bool]:
    """Which are not EEG, by a unit that is not volts, or by lacking the type "EEG" that others have."""
    typed = [each.label.upper().startswith("EEG") for each in signals]
    volts = [each.unit.endswith(("V", "v", "olt", "olts")) for each in signals]
    return [
        (sum(typed) > 1 and not is_typed) or (any(volts) and bool(each.unit) and not in_volts)
        for each, is_typed, in_volts in zip(signals, typed, volts, strict=True)
    ]
