"""EDF, BDF, FIF and EEGLAB recordings, through MNE."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from walkscope.arrays import Array
from walkscope.errors import InputError, WalkscopeError, import_extra
from walkscope.motifs.recording import Recording, stretches_between
from walkscope.readers.formats.arrays import mat_contents
from walkscope.readers.limits import check_values
from walkscope.readers.recordings.edf import Signal, edf_signals, other_sensors

_BRAIN_TYPES = ("eeg", "csd", "ecog", "seeg", "dbs", "mag", "grad")
_BREAKS = ("boundary", "edge", "bad boundary")
_EDF = (".edf", ".bdf")
_FEWEST_REPEATS = 10
_TOO_BAD = 0.25


@contextmanager
def through_mne(path: Path) -> Iterator[Any]:
    """MNE, silenced. It fails on a damaged file in ways that cannot be listed, and each becomes a message."""
    mne = import_extra("mne", "eeg")
    try:
        with mne.use_log_level("critical"):
            yield mne
    except (WalkscopeError, MemoryError):
        raise
    except Exception as error:
        cause = " ".join(str(error).replace(str(path.resolve().parent), "").split())[:200].rstrip(".")
        raise InputError(f"{path.name} is damaged, or is not in the format that its name says: {cause}.") from error


def read_eeg(path: Path) -> Recording:
    with through_mne(path) as mne:
        data = _open_eeglab(mne, path) if path.suffix.lower() == ".set" else _open(mne, path)
        continuous, info = isinstance(data, mne.io.BaseRaw), data.info
        if continuous and any(Path(part).resolve().parent != path.resolve().parent for part in data.filenames):
            raise InputError(f"{path.name} refers to a file in another folder.")
        check_values(path.name, len(data.ch_names) * len(data.times) * (1 if continuous else len(data.events)))
        signals = data.get_data().astype(np.float32)
        recording = Recording.from_array(signals, info["sfreq"], channels=data.ch_names, name=path.name)

        types = data.get_channel_types()
        main = next((kind for kind in _BRAIN_TYPES if kind in types), "misc")
        unwanted = (*(name for name, kind in zip(data.ch_names, types, strict=True) if kind != main), *info["bads"])
        places = 1000 * np.array([channel["loc"][:3] for channel in info["chs"]])
        places[~places.any(axis=1)] = np.nan
        recording = replace(recording, unwanted=unwanted, positions=places if np.isfinite(places).any() else None)
        if path.suffix.lower() in _EDF:
            recording = _with_edf_header(recording, edf_signals(path))
        return _with_stretches(recording, data.annotations, data.first_time) if continuous else recording


def _with_edf_header(recording: Recording, signals: list[Signal]) -> Recording:
    """MNE resamples every signal to the fastest one's rate."""
    slower = {
        name: each.rate for name, each in zip(recording.channels, signals, strict=True) if each.rate < recording.rate
    }
    others = compress(recording.channels, other_sensors(signals))
    return replace(recording, slower=slower, unwanted=(*recording.unwanted, *others))


def _open(mne: Any, path: Path) -> Any:
    if path.suffix.lower() in _EDF:
        return mne.io.read_raw(path, infer_types=True, encoding="latin-1")  # only the ASCII of annotations is used
    return mne.read_epochs(path, preload=False) if mne.what(path) == "epochs" else mne.io.read_raw_fif(path)


def _open_eeglab(mne: Any, path: Path) -> Any:
    """The samples are in the .set file, or in a .fdt file that it names, which must lie beside it."""
    from scipy.io import loadmat

    mat_contents(path)
    header = loadmat(path, variable_names=["EEG", "data", "trials"], simplify_cells=True)
    header = header.get("EEG", header)
    if isinstance(samples := header["data"], str):
        beside = Path(samples).name == samples
        if not beside or not (path.with_name(samples).is_file() or path.with_suffix(".fdt").is_file()):
            raise InputError(f"{path.name} keeps its samples in {Path(samples).name}, which must come with it.")
    return mne.read_epochs_eeglab(path) if header["trials"] > 1 else mne.io.read_raw_eeglab(path)


def _with_stretches(recording: Recording, annotations: Any, first_time: float) -> Recording:
    """Break at boundary events and at joins between epochs, and leave out what is annotated as bad in all channels."""
    length = recording.signals.shape[1]
    labels = np.array([label.lower() for label in annotations.description], dtype=object)
    starts = np.clip(np.ceil((annotations.onset - first_time) * recording.rate - 0.01), 0, length).astype(int)
    stops = np.clip(starts + np.ceil(annotations.duration * recording.rate), 0, length).astype(int)
    # A boundary's duration is that of the data that was cut out there.
    breaks = np.array([label.startswith(_BREAKS) for label in labels], dtype=bool)
    bad = np.array([label.startswith("bad") for label in labels], dtype=bool) & ~breaks
    spans: dict[str, list[tuple[int, int]]] = {}
    for place in np.flatnonzero(bad):
        for name in annotations.ch_names[place]:
            spans.setdefault(name, []).append((starts[place], stops[place]))
            bad[place] = False
    joins = _unmarked_joins(recording.signals, [starts[labels == label] for label in dict.fromkeys(labels)])

    stretches = stretches_between(np.concatenate([starts[breaks], starts[bad], stops[bad], joins]), length)
    open_spans = np.searchsorted(np.sort(starts[bad]), stretches[:, 0], side="right")
    stretches = stretches[open_spans == np.searchsorted(np.sort(stops[bad]), stretches[:, 0], side="right")]
    if not len(stretches):
        raise InputError(f"All of {recording.name} is annotated as bad.")
    notes = []
    if breaks.any() or bad.any():
        notes.append(
            f"{recording.name} has {breaks.sum():,} boundaries and {bad.sum():,} bad spans, which no epoch crosses."
        )
    if len(joins):
        notes.append(
            f"{recording.name} jumps every {joins[1] - joins[0]:,} samples, in step with its events. "
            "It is taken to be joined from epochs, and is cut at the joins."
        )
    bad_spans = {name: np.array(own) for name, own in spans.items()}
    if spoiled := [name for name, own in bad_spans.items() if np.diff(own).sum() > _TOO_BAD * length]:
        notes.append(f"Annotated as bad for over {_TOO_BAD:.0%} of {recording.name}: {', '.join(spoiled)}.")
    unwanted = (*recording.unwanted, *spoiled)
    return replace(recording, stretches=stretches, bad_spans=bad_spans, unwanted=unwanted, notes=tuple(notes))


def _unmarked_joins(signals: Array, events: list[Array]) -> Array:
    """Epochs laid end to end leave events at a fixed spacing, and a jump in the signals at one place between them."""
    for samples in events:
        spacings = np.diff(samples)
        if len(spacings) < _FEWEST_REPEATS or (period := int(np.median(spacings))) < _FEWEST_REPEATS:
            continue
        regular = samples[:-1][spacings == period]
        regular = regular[regular + period < signals.shape[1]]
        if len(regular) < 0.9 * len(spacings):
            continue
        steps = np.array([np.median(np.abs(np.diff(signals[:, at : at + period + 1])), axis=0) for at in regular])
        typical = np.median(steps, axis=0)
        if typical.max() > 1.5 * np.partition(typical, -2)[-2]:
            joins = regular + typical.argmax() + 1
            return np.append(joins, [joins[0] - period, joins[-1] + period])
    return np.empty(0, dtype=int)
