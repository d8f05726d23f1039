"""Phase transfer entropy (Lobier et al. 2014).

PTE[i, j] = I(y⁺; x | y) in bits, where x is the binned phase of channel i, y that of channel j, and y⁺ that of
channel j one delay later. The row is the source. Phases come as epochs × channels × samples.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from walkscope.arrays import Array
from walkscope.compiling import compiled
from walkscope.errors import InputError
from walkscope.motifs.census import check_work
from walkscope.parallel import spread
from walkscope.progress import Progress, silent

SURROGATES = 20
FEWEST_EPOCHS = 5
_SAMPLES_PER_CELL = 40
_FEWEST_BINS, _MOST_BINS = 4, 16
_SAMPLES_PER_DELAY = 8
_ADVICE = "Use fewer channels or a shorter recording"


@dataclass(frozen=True)
class Estimate:
    pte: Array
    delay: int
    """In samples."""
    bins: int
    chance: Array | None = None
    """Surrogates × channels × channels: what the same estimate gives when no channel drives another."""


def analysis_delay(phases: Array) -> int:
    """h = samples × channels / the sign changes of the phase, which is about half a cycle."""
    changes = int(np.count_nonzero(np.diff(np.signbit(phases), axis=-1)))
    delay = round(phases.size / max(changes, 1))
    if delay > phases.shape[-1] - 2:
        raise InputError("The epochs are too short: their phases do not complete a cycle. Use longer epochs.")
    return delay


def paper_pte(phases: Array, *, progress: Progress = silent) -> Estimate:
    """The estimator of Märtens et al. (2017): each epoch alone, in exp(0.626 + 0.4 ln(N − h − 1)) bins, then the mean.

    Its histograms are nearly empty, so its values are mostly bias. On short epochs it ranks links backwards.
    """
    check_work(phases.size * phases.shape[1], "This estimate", _ADVICE)
    total, delays, bins = np.zeros((phases.shape[1],) * 2), [], []
    for estimate in spread(_one_epoch, list(phases), progress):
        total += estimate.pte
        delays.append(estimate.delay)
        bins.append(estimate.bins)
    return Estimate(total / len(phases), round(np.median(delays)), round(np.median(bins)))


def corrected_pte(phases: Array, *, seed: int = 0, progress: Progress = silent) -> Estimate:
    """PTE from counts pooled over the epochs, less its mean over surrogates whose source comes from other epochs."""
    n_epochs, n_channels, length = phases.shape
    if n_epochs < FEWEST_EPOCHS:
        raise InputError(
            f"The surrogates need at least {FEWEST_EPOCHS} epochs, and the recording is too short: it gives "
            f"{n_epochs}. Shorten the epochs, or add recordings."
        )
    delay = analysis_delay(phases)
    # Many samples within one cycle repeat each other, and would suggest finer bins than the data can fill.
    times = np.arange(0, length - delay, max(1, delay // _SAMPLES_PER_DELAY))
    check_work((1 + SURROGATES) * n_epochs * len(times) * n_channels**2, "This estimate", _ADVICE)
    bins = int(np.clip(round(np.cbrt(n_epochs * len(times) / _SAMPLES_PER_CELL)), _FEWEST_BINS, _MOST_BINS))
    now, later = _binned(phases[..., times], bins), _binned(phases[..., times + delay], bins)

    random = np.random.default_rng(seed)
    pairings = np.array([np.arange(n_epochs), *(_derangement(n_epochs, random) for _ in range(SURROGATES))])
    into = partial(_into_target, now, later, bins, pairings)
    values = np.stack(list(spread(into, range(n_channels), progress)), axis=-1)
    bias = values[1:].mean(axis=0)
    # Like the estimate, each surrogate is set against the mean of the others.
    return Estimate(values[0] - bias, delay, bins, (values[1:] - bias) * SURROGATES / (SURROGATES - 1))


def dpte(pte: Array, noise_floor: float | None = None) -> Array:
    """PTE[i, j]/(PTE[i, j] + PTE[j, i]): above ½ where i drives j. It is ½ where neither exceeds the noise floor."""
    flow = np.maximum(pte, 0)
    known = np.maximum(flow, flow.T) > max(noise_floor or 0, 0)
    return np.divide(flow, flow + flow.T, out=np.full(flow.shape, 0.5), where=known)


def _one_epoch(phases: Array) -> Estimate:
    delay = analysis_delay(phases)
    bins = round(np.exp(0.626 + 0.4 * np.log(phases.shape[1] - delay - 1)))
    binned, unshuffled = _binned(phases[None], bins), np.zeros((1, 1), dtype=np.int64)
    columns = [_into_target(binned[:-delay], binned[delay:], bins, unshuffled, each)[0] for each in range(len(phases))]
    return Estimate(np.column_stack(columns), delay, bins)


def _binned(phases: Array, bins: int) -> Array:
    """Bin numbers, with the epochs end to end down the rows and a column per channel."""
    numbers = np.clip((phases + np.pi) * (bins / (2 * np.pi)), 0, bins - 1).astype(np.uint16)
    return np.ascontiguousarray(numbers.swapaxes(1, 2)).reshape(-1, phases.shape[1])


def _derangement(count: int, random: np.random.Generator) -> Array:
    while ((order := random.permutation(count)) == np.arange(count)).any():
        pass
    return order


def _into_target(now: Array, later: Array, bins: int, pairings: Array, target: int) -> Array:
    """The PTE from every channel into one, for each pairing of the target's epochs with the sources' epochs."""
    cells = now[:, target].astype(np.int64) * bins + later[:, target]
    order = np.argsort(cells.astype(np.min_scalar_type(bins**2)), kind="stable")
    bounds = np.concatenate([[0], np.cumsum(np.bincount(cells, minlength=bins**2))])
    counts = np.arange(np.diff(bounds[::bins]).max() + 1)
    n_log_n = counts * np.log2(np.maximum(counts, 1))
    length = len(now) // pairings.shape[1]
    epochs, times = np.divmod(order, length)
    values = np.array([_transfer(now, each[epochs] * length + times, bounds, bins, n_log_n) for each in pairings])
    values[:, target] = 0
    return values


@compiled
def _transfer(sources: Array, rows: Array, bounds: Array, bins: int, n_log_n: Array) -> Array:
    """Σ n log n over the cells (y, y⁺, x) and (y), less that over (y, y⁺) and (y, x), per sample.

    `rows` are the sources' samples sorted by the target's (y, y⁺), so one small histogram serves each cell in turn.
    """
    n_channels = sources.shape[1]
    joint, marginal = np.zeros((n_channels, bins), np.uint32), np.zeros((n_channels, bins), np.uint32)
    sums, shared = np.zeros(n_channels), 0.0
    for y in range(bins):
        for cell in range(y * bins, (y + 1) * bins):
            members = rows[bounds[cell] : bounds[cell + 1]]
            shared -= n_log_n[len(members)]
            for row in members:
                for channel in range(n_channels):
                    joint[channel, sources[row, channel]] += np.uint32(1)
            few = len(members) < bins
            for place in range(len(members) if few else bins):
                for channel in range(n_channels):
                    x = sources[members[place], channel] if few else np.uint16(place)
                    sums[channel] += n_log_n[joint[channel, x]]
                    marginal[channel, x] += joint[channel, x]
                    joint[channel, x] = 0
        shared += n_log_n[bounds[(y + 1) * bins] - bounds[y * bins]]
        for channel in range(n_channels):
            for phase in range(bins):
                sums[channel] -= n_log_n[marginal[channel, phase]]
                marginal[channel, phase] = 0
    return (sums + shared) / len(rows)
