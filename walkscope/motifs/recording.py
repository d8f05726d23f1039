"""A multichannel recording, and the frequency bands to look at in it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from walkscope.arrays import Array
from walkscope.errors import InputError

BANDS = {
    "delta": (0.5, 4.0),
    "theta": (4.0, 8.0),
    "alpha1": (8.0, 10.0),
    "alpha2": (10.0, 13.0),
    "alpha": (8.0, 13.0),
    "beta": (13.0, 30.0),
    "gamma": (30.0, 48.0),
}
PAPER_BANDS = ("theta", "alpha2")


@dataclass(frozen=True)
class Band:
    low: float
    high: float
    name: str = ""

    @classmethod
    def parse(cls, band: "str | tuple[float, float]") -> "Band":
        """A band from its usual name, from text such as "6-9", or from its edges in Hz."""
        if isinstance(band, str):
            name = band.strip().lower()
            if name in BANDS:
                return cls(*BANDS[name], name)
            edges = re.fullmatch(r"(\d*\.?\d+)\s*(?:-|–|to)\s*(\d*\.?\d+)\s*(?:hz)?", name)
            if not edges:
                raise InputError(f"{band!r} is not a band. Choose {', '.join(BANDS)}, or a range in Hz such as 6-9.")
            band = (float(edges[1]), float(edges[2]))
        if not 0 < band[0] < band[1]:
            raise InputError(f"A band must rise from above 0 Hz, but this one runs from {band[0]:g} to {band[1]:g} Hz.")
        return cls(*band)

    def __str__(self) -> str:
        return f"{self.name} {self.low:g}–{self.high:g} Hz".strip()


@dataclass(frozen=True, eq=False)
class Recording:
    name: str
    signals: Array
    """Channels × samples."""
    rate: float
    """Samples per second."""
    channels: tuple[str, ...]
    stretches: Array
    """(s, 2) starts and stops of the unbroken, usable stretches. No filter and no epoch crosses their ends."""
    positions: Array | None = None
    """Channels × 3, with NaN for a channel whose place is not known."""
    unwanted: tuple[str, ...] = ()
    """Channels that are left out unless asked for: those that are not EEG, and those marked as bad."""
    notes: tuple[str, ...] = ()
    """What was found or assumed in reading the file."""
    slower: Mapping[str, float] = field(default_factory=dict)
    """The true rate of each channel that was resampled to `rate`."""
    bad_spans: Mapping[str, Array] = field(default_factory=dict)
    """By channel, the starts and stops of what is bad in that channel alone."""

    def __post_init__(self) -> None:
        if not 0 < self.rate < np.inf:
            raise InputError(f"The sampling rate must be a positive number of Hz, not {self.rate:g}.")
        if len(self.channels) != len(self.signals):
            raise InputError(f"{self.name} has {len(self.signals)} channels, but {len(self.channels)} channel names.")
        if len(set(self.channels)) < len(self.channels):
            twice = next(name for name in self.channels if self.channels.count(name) > 1)
            raise InputError(f"{self.name} has two channels named {twice!r}. Give each its own name.")

    @classmethod
    def from_array(
        cls, signals: Array, rate: float, *, channels: Sequence[str] | None = None, name: str = "The recording"
    ) -> "Recording":
        """From channels × samples, or from epochs × channels × samples. Channels are named 1, 2, … by default."""
        signals = np.asarray(signals)
        if signals.ndim not in (2, 3) or signals.dtype.kind not in "fiu" or not signals.size:
            raise InputError(
                f"{name} must hold real numbers as channels × samples or as epochs × channels × samples, "
                f"but it holds {signals.dtype} in the shape {signals.shape}."
            )
        starts = np.arange(len(signals) if signals.ndim == 3 else 1) * signals.shape[-1]
        stretches = np.column_stack([starts, starts + signals.shape[-1]])
        if signals.ndim == 3:
            signals = np.moveaxis(signals, 0, 1).reshape(signals.shape[1], -1)
        names = range(1, len(signals) + 1) if channels is None else channels
        return cls(name, signals, float(rate), tuple(map(str, names)), stretches)

    @property
    def wanted(self) -> tuple[str, ...]:
        return tuple(name for name in self.channels if name not in self.unwanted)

    @property
    def seconds(self) -> float:
        return float(np.diff(self.stretches).sum()) / self.rate

    def faults(self) -> dict[str, str]:
        """The channels that have no phase, and why."""
        faults = {}
        for name, signal in zip(self.channels, self.signals, strict=True):
            usable = np.concatenate([signal[start:stop] for start, stop in self.stretches])
            if not np.isfinite(usable).all():
                faults[name] = "has missing (NaN) or infinite samples"
            elif usable.min() == usable.max():
                faults[name] = "is flat"
        return faults

    def spoiled(self, epochs: Array) -> Array:
        """Epochs × channels: true where the epoch meets a bad span of that channel."""
        found = np.zeros((len(epochs), len(self.channels)), dtype=bool)
        for column, name in enumerate(self.channels):
            for start, stop in self.bad_spans.get(name, ()):
                found[:, column] |= (epochs[:, 0] < stop) & (start < epochs[:, 1])
        return found

    def check_channels(self, channels: Sequence[str]) -> None:
        if missing := [name for name in channels if name not in self.channels]:
            raise InputError(f"{self.name} has no channel {missing[0]!r}. It has {', '.join(self.channels[:40])}.")

    def pick(self, channels: Sequence[str]) -> "Recording":
        """These channels, in this order."""
        self.check_channels(channels)
        if tuple(channels) == self.channels:
            return self
        rows = [self.channels.index(name) for name in channels]
        positions = None if self.positions is None else self.positions[rows]
        return replace(self, signals=self.signals[rows], channels=tuple(channels), positions=positions, unwanted=())


def stretches_between(breaks: Array, length: int) -> Array:
    """The starts and stops of the stretches that these samples begin."""
    edges = np.unique(np.clip(np.concatenate([[0, length], breaks]), 0, length)).astype(np.int64)
    return np.column_stack([edges[:-1], edges[1:]])
