"""From signals to phases: a zero-phase band-pass, the Hilbert transform, and equal epochs."""

from collections.abc import Sequence

import numpy as np

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.motifs.recording import Band, Recording

EPOCH_SECONDS = 3.0
FEWEST_CYCLES = 3
_FILTER_ORDER = 4
_BLOCK_VALUES = 4_000_000


def default_epoch(recordings: Sequence[Recording]) -> float:
    """The length of the recordings' own epochs, if they come in short ones; else 3 s."""
    lengths = np.concatenate([np.diff(each.stretches)[:, 0] / each.rate for each in recordings])
    typical = float(np.median(lengths))
    return typical if typical < 2 * EPOCH_SECONDS and np.mean(lengths == typical) > 0.5 else EPOCH_SECONDS


def check_band(band: Band, rate: float, epoch: float) -> None:
    if band.high >= rate / 2:
        raise InputError(
            f"The band {band} reaches the Nyquist rate, {rate / 2:g} Hz, which is half the sampling rate of "
            f"{rate:g} Hz. Choose a band below it."
        )
    shortest = FEWEST_CYCLES / ((band.low + band.high) / 2)
    if not epoch >= shortest:
        raise InputError(
            f"An epoch of {epoch:g} s is too short for the band {band}: it must hold {FEWEST_CYCLES} cycles, "
            f"which take {np.ceil(100 * shortest) / 100:g} s."
        )


def usable_epochs(recording: Recording, epoch: float) -> tuple[Array, int]:
    """The (e, 2) starts and stops of the epochs, and how many more were left out because a channel is flat there."""
    longest = int(np.diff(recording.stretches).max(initial=0))
    if not 0 < epoch * recording.rate < longest + 0.5:
        raise InputError(
            f"{recording.name} is too short for an epoch of {epoch:g} s: "
            f"its longest unbroken stretch lasts {longest / recording.rate:.3g} s."
        )
    length = max(round(epoch * recording.rate), 1)
    for start, stop in recording.stretches:
        _check_finite(recording, start, stop)
    starts = np.concatenate([np.arange(start, stop - length + 1, length) for start, stop in recording.stretches])
    parts = (recording.signals[:, start : start + length] for start in starts)
    flat = np.array([part.min(axis=1) == part.max(axis=1) for part in parts])
    flat &= ~recording.spoiled(np.column_stack([starts, starts + length]))
    usable = ~flat.any(axis=1)
    if 2 * usable.sum() < len(flat):
        worst = flat.sum(axis=0).argmax()
        raise InputError(
            f"Channel {recording.channels[worst]!r} of {recording.name} is flat in {flat[:, worst].sum()} of "
            f"{len(flat)} epochs, and a flat signal has no phase. Leave the channel out."
        )
    return np.column_stack([starts, starts + length])[usable], int((~usable).sum())


def band_signals(recording: Recording, band: Band, epochs: Array) -> Array:
    """Analytic signals, whose angles are the phases, as epochs × channels × samples.

    Each stretch is filtered whole, and then cut.
    """
    from scipy.signal import butter, hilbert, sosfiltfilt

    sections = butter(_FILTER_ORDER, (band.low, band.high), btype="bandpass", fs=recording.rate, output="sos")
    n_channels, length = len(recording.channels), int(epochs[0, 1] - epochs[0, 0])
    signals = np.empty((len(epochs), n_channels, length), dtype=np.complex64)
    for start, stop in recording.stretches:
        inside = np.arange(*np.searchsorted(epochs[:, 0], (start, stop)))
        if not len(inside):
            continue
        samples = epochs[inside, :1] - start + np.arange(length)
        padding = min(stop - start - 1, round(FEWEST_CYCLES * recording.rate / band.low))
        step = max(1, _BLOCK_VALUES // (stop - start))
        for first in range(0, n_channels, step):
            block = recording.signals[first : first + step, start:stop].astype(np.float64)
            analytic = hilbert(sosfiltfilt(sections, block, padlen=padding))
            signals[inside, first : first + step] = analytic[:, samples].swapaxes(0, 1)
    return signals


def with_stand_ins(epochs: Array, spoiled: Array, channels: Sequence[str]) -> Array:
    """In place, a channel's spoiled epochs become copies of its sound ones, which are unrelated to the other channels.

    So the others lose no epoch, and this channel's links can only be weakened.
    """
    for channel in np.flatnonzero(spoiled.any(axis=0)).tolist():
        bad = spoiled[:, channel]
        if bad.all():
            raise InputError(
                f"Channel {channels[channel]!r} is annotated as bad in every epoch. Leave the channel out."
            )
        epochs[bad, channel] = epochs[np.resize(np.flatnonzero(~bad), bad.sum()), channel]
    return epochs


def _check_finite(recording: Recording, start: int, stop: int) -> None:
    for name, signal in zip(recording.channels, recording.signals[:, start:stop], strict=True):
        finite = np.isfinite(signal)
        if not finite.all():
            sample = start + int(finite.argmin())
            raise InputError(
                f"Channel {name!r} of {recording.name} has missing (NaN) or infinite samples, the first at "
                f"{sample / recording.rate:.6g} s (sample {sample + 1:,}). Leave the channel out, or fill the gaps."
            )
