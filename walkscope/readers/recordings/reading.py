"""Multichannel recordings in tables and in NumPy and MATLAB arrays, and the way to those in EEG formats."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.motifs.recording import Recording, stretches_between
from walkscope.readers.files import unpacked
from walkscope.readers.formats.arrays import mat_contents, npy_shape
from walkscope.readers.formats.registry import reading_as
from walkscope.readers.limits import check_values
from walkscope.readers.options import DEFAULTS, ChoiceError, ReadOptions
from walkscope.readers.recordings.eeg import read_eeg
from walkscope.readers.recordings.positions import with_montage, with_positions
from walkscope.readers.recordings.tables import read_signal_table
from walkscope.readers.vocabulary import plain
from walkscope.settings import settings
from walkscope.wording import listed, quoted

_EEG_SUFFIXES = (".edf", ".bdf", ".fif", ".set")
_NOT_EEG = re.compile(
    r"eog|e[ck]g|emg|^(status|trig|marker|event|resp|gyro|accel|photic|pleth|battery|chin|airflow|thora|abdo|snor|pulse)"
    r"|^(stim?\d*|mark|gsr\d*|eda|acc[xyz]?|s[ap]o2|temp(erature|rectal|body)?|thor|flow|[lr]oc([am][12])?)$"
)
"""Short names must match whole, since depth electrodes have names such as ACC1 and STIL2."""
_RATE_NAMES = ("fs", "srate", "sfreq", "fsample", "samplingrate", "samplerate", "rate")


Source = Path | str | Array | Recording


def read_recordings(
    sources: Source | Sequence[Source],
    *,
    rate: float | None = None,
    positions: Path | str | None = None,
    montage: str | None = None,
    options: ReadOptions = DEFAULTS,
) -> list[Recording]:
    """Files, or arrays as `Recording.from_array` takes them. `positions` or `montage` replaces their own positions."""
    if positions is not None and montage is not None:
        raise InputError("Give either a file of positions or a montage, not both.")
    given: list[Any] = list(sources) if isinstance(sources, list | tuple) else [sources]
    recordings = []
    for source in [each for each in given if not _holds_samples_only(each)] or given:
        if isinstance(source, Path | str):
            source = read_recording(source, rate=rate, options=options)
        elif not isinstance(source, Recording):
            source = Recording.from_array(np.asarray(source), _needed(rate, "An array"))
        if positions is not None:
            source = with_positions(source, positions)
        recordings.append(source if montage is None else with_montage(source, montage))
        check_values("This set of recordings", sum(each.signals.size for each in recordings))
    return recordings


def read_recording(path: Path | str, *, rate: float | None = None, options: ReadOptions = DEFAULTS) -> Recording:
    """`rate`, in Hz, serves the files that do not hold their own. Of `options`, those for text and `variable` count."""
    path = Path(path)
    if _holds_samples_only(path):
        raise InputError(f"{path.name} holds only samples. Give the .set file that belongs to it, with this beside it.")
    with unpacked(path, options.member) as plain_path:
        if plain_path.suffix.lower() in _EEG_SUFFIXES:
            recording = read_eeg(plain_path)
        else:
            read = {".npy": _read_npy, ".mat": _read_mat}.get(plain_path.suffix.lower(), _read_table)
            recording = read(plain_path, rate, options)
    if rate is not None and not math.isclose(rate, recording.rate):
        note = f"{recording.name} gives its own sampling rate, {recording.rate:g} Hz, which is used."
        recording = replace(recording, notes=(*recording.notes, note))
    # Files often give every channel the type EEG, so names count as well.
    others = [name for name in recording.channels if _NOT_EEG.search(plain(name))]
    return replace(recording, unwanted=(*recording.unwanted, *others))


def _holds_samples_only(source: Source) -> bool:
    return isinstance(source, Path | str) and str(source).lower().endswith(".fdt")


def _needed(rate: float | None, name: str) -> float:
    if rate is None:
        raise ChoiceError(f"{name} does not say how fast it was sampled. Give its sampling rate in Hz.", "rate")
    return rate


def _from_array(values: Array, rate: float | None, name: str) -> Recording:
    """In two dimensions, time runs along the longer."""
    if values.ndim == 2 and values.shape[0] > values.shape[1]:
        values = values.T
    recording = Recording.from_array(values, _needed(rate, name), name=name)
    epochs = f"{len(values):,} epochs of " if values.ndim == 3 else ""
    note = f"{name} was read as {len(recording.channels):,} channels, with {epochs}{values.shape[-1]:,} samples."
    return replace(recording, notes=(note,))


def _read_npy(path: Path, rate: float | None, options: ReadOptions) -> Recording:
    with reading_as("npy", path):
        with path.open("rb") as file:
            check_values(path.name, math.prod(npy_shape(file, path.name)))
        return _from_array(np.load(path, allow_pickle=False), rate, path.name)


def _read_mat(path: Path, rate: float | None, options: ReadOptions) -> Recording:
    from scipy.io import loadmat

    with reading_as("mat", path):
        shapes, kinds = mat_contents(path)
        numeric = [name for name in shapes if re.fullmatch(r"double|single|u?int\d+", kinds[name])]
        chosen = _signal_variable(path.name, {name: shapes[name] for name in numeric}, options.variable)
        check_values(path.name, math.prod(shapes[chosen]))
        rates = [name for name in numeric if plain(name) in _RATE_NAMES and shapes[name] == (1, 1)]
        labels = [
            name for name in shapes if kinds[name] in ("cell", "char") and re.search("lab|name|chan", plain(name))
        ]
        with path.open("rb") as file:
            loaded = loadmat(file, variable_names=[chosen, *rates, *labels], squeeze_me=True)
        values = loaded[chosen]
        if values.ndim == 3 and values.shape[1] > values.shape[2]:  # EEGLAB's channels × samples × epochs
            values = np.moveaxis(values, 2, 0)
        recording = _from_array(values, loaded[rates[0]] if rates else rate, path.name)
        names = [loaded[name] for name in labels if np.shape(loaded[name]) == (len(recording.channels),)]
        return replace(recording, channels=tuple(str(name).strip() for name in names[0])) if names else recording


def _signal_variable(name: str, shapes: dict[str, tuple[int, ...]], wanted: str | None) -> str:
    """Lists of numbers, positions and channel × channel matrices are not signals."""
    arrays = [key for key, shape in shapes.items() if min(shape) > 1]
    longest = max((max(shapes[key]) for key in arrays), default=0)
    likely = [key for key in arrays if max(shapes[key]) > min(longest / 2, settings().motifs_max_channels)]
    if wanted in arrays or (wanted is None and len(likely) == 1):
        return wanted or likely[0]
    if not arrays:
        raise InputError(f"{name} holds no array of channels × samples. Save the signals as a variable of their own.")
    problem = f"no array {quoted(wanted)}" if wanted else "several arrays"
    raise ChoiceError(f"{name} has {problem}. Choose one of {listed(arrays)}.", "variable")


def _read_table(path: Path, rate: float | None, options: ReadOptions) -> Recording:
    table = read_signal_table(path, options)
    check_values(path.name, table.signals.size)
    recording = Recording.from_array(table.signals, _needed(rate, path.name), channels=table.channels, name=path.name)
    return replace(recording, stretches=stretches_between(table.breaks, table.signals.shape[1]), notes=table.notes)
