"""Which channels pick up the same sources, as electrodes on the scalp do."""

import numpy as np

from walkscope.arrays import Array
from walkscope.motifs.recording import Band

MIXED_ABOVE = 0.125
_FLANKS = 4
"""In widths of the band. Coupling makes two rhythms agree only near their peak; mixing does so around it too."""


def instant_coherence(epochs: Array, rate: float, band: Band) -> Array:
    """The real part of the coherency of each two channels, averaged over the frequencies on either side of the band.

    `epochs` are unfiltered, as epochs × channels × samples. The diagonal is 0. A band that leaves no room on
    either side counts as wholly mixed.
    """
    from scipy.fft import rfft, rfftfreq

    n_channels, length = epochs.shape[1:]
    frequencies, reach = rfftfreq(length, 1 / rate), _FLANKS * (band.high - band.low) + rate / length
    wanted = (frequencies > max(band.low - reach, 0)) & (frequencies <= band.high + reach)
    wanted &= (frequencies < band.low) | (frequencies > band.high)
    if not wanted.any():
        return 1 - np.eye(n_channels)
    spectra = np.array(
        [rfft((each - each.mean(axis=1, keepdims=True)) * np.hanning(length))[:, wanted] for each in epochs]
    )
    spectra -= spectra.mean(axis=0)
    spectra /= np.maximum(np.linalg.norm(spectra, axis=0), 1e-300)
    rows = spectra.swapaxes(0, 1).reshape(n_channels, -1)
    return (rows @ rows.conj().T).real / wanted.sum() * ~np.eye(n_channels, dtype=bool)


def mixed_channels(coherence: Array) -> Array:
    return np.abs(coherence).max(axis=1) > MIXED_ABOVE
