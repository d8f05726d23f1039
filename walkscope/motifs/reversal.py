"""Tests of flow against time reversal.

Independent sources that mix without delay look the same played backwards, however they mix; a driver and its follower
do not. So the surrogates are the recording itself, with stretches chosen by lot played backwards in all channels at
once. That keeps the mixing exactly, and only changes the sign of those stretches' leads.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from walkscope.arrays import Array
from walkscope.monte_carlo import LEVEL, p_value

REVERSALS = 999
BLOCKS = 64
_FEWEST_BLOCKS = 32
_LAGS_PER_PIECE = 4
_ROUNDING = 1e-9


def leads(signals: Array, lag: int) -> Array:
    """Pieces of time × channels × channels: each piece's part in |R[i, j]|² − |R[j, i]|², where R[i, j] is the
    coherence of channel i with channel j `lag` samples later. It is above 0 where i leads.

    `signals` are analytic, as epochs × channels × samples. Their mean over the epochs is removed, since responses to
    a stimulus can follow each other without any link.
    """
    n_epochs, n_channels, length = signals.shape
    mean, pieces = signals.mean(axis=0), -(-_FEWEST_BLOCKS // n_epochs)
    pieces = min(pieces, max(2, (length - lag) // (_LAGS_PER_PIECE * lag)))
    bounds = np.linspace(0, length - lag, pieces + 1).astype(np.int64)
    lagged = np.zeros((min(BLOCKS, n_epochs * pieces), n_channels, n_channels), dtype=np.complex128)
    power = np.zeros(n_channels)
    for number, epoch in enumerate(signals):
        own = (epoch - mean).astype(np.complex128)
        power += (np.abs(own) ** 2).sum(axis=1)
        for piece, (start, stop) in enumerate(pairwise(bounds)):
            lagged[(number * pieces + piece) % BLOCKS] += own[:, start:stop] @ own[:, start + lag : stop + lag].conj().T
    lagged /= np.sqrt(np.maximum(np.outer(power, power), 1e-300))
    whole = lagged.sum(axis=0)
    found = ((whole + whole.T).conj() * (lagged - lagged.swapaxes(1, 2))).real
    return np.where(np.abs(found) > _ROUNDING, found, 0)


@dataclass(frozen=True, eq=False)
class Reversal:
    leads: Array
    """Blocks of time × channels × channels."""
    seed: int

    @cached_property
    def _signs(self) -> Array:
        """Whether each block runs forwards, in the recording itself and then in each surrogate."""
        drawn = np.random.default_rng(self.seed).choice([-1.0, 1.0], (REVERSALS, len(self.leads)))
        return np.vstack([np.ones(len(self.leads)), drawn])

    @cached_property
    def _scaled(self) -> Array:
        return _unit(self.leads)

    def p_of_any_flow(self) -> float:
        """By the strongest pair, which finds one clear link, and by all pairs together, which finds many faint ones."""
        pairs = self._scaled[:, *np.triu_indices(self.leads.shape[1], 1)]
        parts = (signs @ pairs for signs in np.array_split(self._signs, 20))
        strength = np.vstack([np.column_stack([np.abs(z).max(axis=1), (z**2).sum(axis=1)]) for z in parts]).round(9)
        rank = np.min([len(each) - np.searchsorted(np.sort(each), each) for each in strength.T], axis=0)
        return p_value(-rank[0], -rank[1:])

    def leading(self) -> Array:
        """True where the row's channel leads the column's, by t tests at a false discovery rate of 5%."""
        from scipy.stats import false_discovery_control, t

        blocks, z = len(self.leads), self._scaled.sum(axis=0)
        upper = np.triu_indices(len(z), 1)
        scores = np.abs(z[upper]) * np.sqrt((blocks - 1) / np.maximum(blocks - z[upper] ** 2, 1e-9))
        clear = np.zeros(z.shape, dtype=bool)
        clear[upper] = false_discovery_control(2 * t.sf(scores, blocks - 1)) <= LEVEL
        return (clear | clear.T) & (z > 0)

    def along(self, positions: Array) -> tuple[int, float, float]:
        """The axis along which leaders and followers lie most clearly apart, its z, and p allowing for the choice.

        z is above 0 where the leaders have the higher coordinate.
        """
        placed = np.isfinite(positions).all(axis=1)
        sending = self._scaled[:, placed][:, :, placed].sum(axis=2)
        z = self._signs @ _unit(sending @ (positions[placed] - positions[placed][0]))
        strongest, axis = np.abs(z).max(axis=1), int(np.abs(z[0]).argmax())
        return axis, float(z[0, axis]), p_value(strongest[0], strongest[1:])


def _unit(scores: Array) -> Array:
    """Scaled so that, with random signs, their sum over the blocks has variance 1."""
    return scores / np.maximum(np.linalg.norm(scores, axis=0), 1e-300)
