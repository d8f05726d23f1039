"""Flow in recordings, on sources that are independent or coupled, and mixed as on the scalp."""

from dataclasses import replace

import numpy as np
from scipy.signal import lfilter

from calibration.trial import Trial
from walkscope.arrays import Array
from walkscope.motifs.flow import estimate_flow
from walkscope.motifs.flow_verdicts import NULL
from walkscope.motifs.oscillators import RATE, oscillate
from walkscope.motifs.recording import Recording

SAMPLES, SETTLING = 384, 128


def independent_sources(kind: int, count: int, epochs: int, random: np.random.Generator) -> Array:
    """Oscillators, rhythms of unlike frequencies, or bursts that start sharply and fade, as evoked ones do."""
    if kind == 0:
        return oscillate(np.zeros((count, count)), 6, epochs=epochs, seed=int(random.integers(2**31)))
    drive = random.normal(size=(count, epochs, SETTLING + SAMPLES))
    if kind == 2:
        drive *= np.where(random.random(drive.shape) < 0.01, 20, 1)
        drive[np.arange(count), :, SETTLING + random.integers(40, size=count)] += 40
    angles, dampings = 2 * np.pi * random.uniform(4.5, 7.5, count) / RATE, random.uniform(0.9, 0.99, count)
    rhythms = [
        lfilter([1], [1, -2 * r * np.cos(angle), r**2], each)
        for each, angle, r in zip(drive, angles, dampings, strict=True)
    ]
    return np.swapaxes(rhythms / np.std(rhythms, axis=(1, 2), keepdims=True), 0, 1)[..., SETTLING:]


def flows(seed: int, planted: bool) -> list[bool | None]:
    random = np.random.default_rng(seed)
    channels, epochs = (6, 8, 12)[seed // 3 % 3], (30, 40)[seed % 2]
    if planted:
        sources = oscillate(np.eye(channels, k=1), 6, epochs=epochs, seed=seed)
    else:
        sources = independent_sources(seed % 3, channels + seed % 4, epochs, random)
    places = np.arange(channels)
    mixing = np.exp(
        -np.abs(places[:, None] - np.linspace(0, channels - 1, sources.shape[1])) / random.uniform(0.2, 1.5)
    )
    if not planted and seed % 5 < 2:
        mixing = random.normal(size=mixing.shape)
    signals = mixing @ sources + 0.2 * random.normal(size=(epochs, channels, SAMPLES))
    positions = np.column_stack([random.normal(size=channels), -places, random.normal(size=channels)])
    flow = estimate_flow(replace(Recording.from_array(signals, RATE), positions=positions), "theta")
    return [flow.verdict.answer, flow.direction.answer]


TRIALS = [
    Trial(
        ["Information flows, so the network has links", "The flow runs one way"],
        NULL,
        "independent oscillators, rhythms or evoked bursts, mixed into 6 to 12 channels, for 90 or 120 s",
        "a chain of oscillators, each driving the next, mixed between neighbours",
        flows,
        quick=3,
    )
]
