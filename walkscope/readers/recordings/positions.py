"""Positions for a recording's channels, from a table, an electrode file or a standard montage."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from walkscope.arrays import Array
from walkscope.errors import InputError, import_extra
from walkscope.motifs.recording import Recording
from walkscope.readers.cells import texts
from walkscope.readers.files import unpacked
from walkscope.readers.node_tables import match_rows, node_data, read_node_table
from walkscope.readers.options import DEFAULTS
from walkscope.readers.recordings.eeg import through_mne
from walkscope.readers.report import Report
from walkscope.wording import listed, quoted

STANDARD_MONTAGE = "10-05"
"""The international system, which holds the 10-20 and 10-10 electrodes too."""
_STANDARD_NAMES = (STANDARD_MONTAGE, "10-10", "10-20", "standard_1005", "standard_1020")
ELECTRODE_SUFFIXES = (".loc", ".locs", ".eloc", ".sfp", ".elc", ".elp", ".bvef", ".csd")


def montage_names() -> list[str]:
    return [STANDARD_MONTAGE, *import_extra("mne", "eeg").channels.get_builtin_montages()]


def with_montage(recording: Recording, name: str = STANDARD_MONTAGE) -> Recording:
    return _placed(recording, _montage(name), f"the montage {name}")


def fits_standard(channels: Iterable[str]) -> bool:
    """Whether the standard montage has every one of these channels."""
    return set(map(_electrode, channels)) <= set(map(_electrode, _montage(STANDARD_MONTAGE).ch_names))


@cache
def _montage(name: str) -> Any:
    known = montage_names()
    if name in _STANDARD_NAMES and name not in known[1:]:
        name = next(each for each in ("colin27_1005", "standard_1005") if each in known)  # MNE 1.13 renamed it
    if name not in known:
        raise InputError(f"There is no montage {quoted(name)}. Choose one of {', '.join(known)}.")
    return import_extra("mne", "eeg").channels.make_standard_montage(name)


def with_positions(recording: Recording, path: Path | str) -> Recording:
    """From an electrode file, or a table of names with x, y and z. Channels without names take the rows in order."""
    path = Path(path)
    if path.suffix.lower() in ELECTRODE_SUFFIXES:
        with unpacked(path) as plain_path, through_mne(plain_path) as mne:
            montage = mne.channels.read_custom_montage(plain_path)
        if _numbered(recording) and len(montage.ch_names) == len(recording.channels):
            recording = replace(recording, channels=tuple(montage.ch_names))
        return _placed(recording, montage, path.name)

    table = read_node_table(path, DEFAULTS)
    match = match_rows(table, texts(recording.channels), DEFAULTS, by_order=_numbered(recording))
    found = node_data(table, match, DEFAULTS, Report(format="Positions"))
    if found.positions is None:
        raise InputError(f"{table.name} has no coordinates. It needs a column of channel names, and x, y and z.")
    if match.key is None and found.labels is not None and len(set(found.labels) - {""}) == len(found.labels):
        recording = replace(recording, channels=tuple(found.labels))
    return replace(recording, positions=found.positions)


def _numbered(recording: Recording) -> bool:
    return all(map(str.isdecimal, recording.channels))


def _placed(recording: Recording, montage: Any, source: str) -> Recording:
    places: dict[str, Array] = {_electrode(name): place for name, place in montage.get_positions()["ch_pos"].items()}
    positions = 1000 * np.array([places.get(_electrode(name), np.full(3, np.nan)) for name in recording.channels])
    if np.isnan(positions).all():
        raise InputError(
            f"No channel of {recording.name} is in {source}. The channels have names such as "
            f"{listed(recording.channels, 3)}, and it has {listed(montage.ch_names, 3)}."
        )
    return replace(recording, positions=positions)


def _electrode(channel: str) -> str:
    """Without what recorders add: "EEG Fp1-REF" and "Fp1." are both fp1."""
    return re.sub(r"^eeg[ _-]|-(ref|le|avg?|[am][12])$|[. ]", "", channel.lower())
