"""Flow networks from a real EEG recording and from simulated oscillators, each in two bands."""

import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from precompute.entry import Entry
from precompute.sources import source
from walkscope.motifs.flow import estimate_flow
from walkscope.motifs.oscillators import simulated_brain
from walkscope.motifs.recording import PAPER_BANDS, Band
from walkscope.readers.recordings.reading import read_recording
from walkscope.readers.report import Reading
from walkscope.store import disk

EEG_FILES = ("eeglab_data.set", "eeglab_data.fdt")
DIRECTIONS = {"theta": "from front to back", "alpha2": "from back to front"}


def eeg_flow(band: str, files: Mapping[str, Path]) -> Reading:
    with disk.staging() as folder:  # the .set file finds its samples by their name
        for name, path in files.items():
            shutil.copy(path, folder / name)
        return estimate_flow(read_recording(folder / EEG_FILES[0]), band).reading()


def simulated_flow(band: str, files: Mapping[str, Path]) -> Reading:
    return estimate_flow(simulated_brain().recording, band).reading()


ENTRIES = [
    *(
        Entry(
            f"oscillators-{band}",
            f"Simulated oscillators, {band}",
            f"Phase transfer entropy between 78 simulated oscillators whose {band} rhythm flows {DIRECTIONS[band]}.",
            "Simulated by Walkscope.",
            "Simulated networks",
            (78, {"theta": 1096, "alpha2": 1223}[band]),
            simulated=True,
            first_start=7 + place,
            build=partial(simulated_flow, band),
        )
        for place, band in enumerate(PAPER_BANDS)
    ),
    *(
        Entry(
            f"eeg-{band}",
            f"EEG, {band}",
            f"Phase transfer entropy ({Band.parse(band)}) between 30 electrodes of one person in a visual attention "
            "task.",
            "EEGLAB tutorial data, Swartz Center for Computational Neuroscience (Makeig et al. 1999).",
            "Directed networks",
            (30, {"theta": 6, "alpha2": 139}[band]),
            downloads={name: source(f"brain/{name}") for name in EEG_FILES},
            build=partial(eeg_flow, band),
        )
        for band in PAPER_BANDS
    ),
]
