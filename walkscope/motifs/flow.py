"""From recordings to a directed network of information flow in one frequency band."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.errors import InputError, LimitError
from walkscope.motifs.flow_verdicts import judge_direction, judge_links, unjudged
from walkscope.motifs.mixing import instant_coherence, mixed_channels
from walkscope.motifs.phases import band_signals, check_band, default_epoch, usable_epochs, with_stand_ins
from walkscope.motifs.pte import Estimate, corrected_pte, dpte, paper_pte
from walkscope.motifs.recording import Band, Recording
from walkscope.motifs.reversal import BLOCKS, Reversal, leads
from walkscope.network import Network
from walkscope.progress import Progress, portion, silent
from walkscope.readers.placing import place_missing
from walkscope.readers.report import Reading, Report
from walkscope.settings import settings
from walkscope.verdict import Verdict

ESTIMATORS = {"corrected": "surrogate-corrected PTE", "paper": "the paper's PTE, epoch by epoch"}
DEFAULT_ESTIMATOR: Final = "corrected"
EPOCHS_TO_STAND_ALONE = 10
FORMAT, MEAN_DPTE = "Phase transfer entropy", "mean dPTE"
_PAPER_BIAS = "the paper's estimator gives mostly its own bias, and on short epochs it can rank links backwards"
_UNTESTED = (
    "these links were not tested against the mixing of sources, which alone can give as many. Make the network again "
    "from its recordings"
)


@dataclass(frozen=True)
class Flow:
    channels: tuple[str, ...]
    pte: Array
    """In bits, from the row's channel to the column's. A corrected value can be below 0."""
    links: Array
    """True for the pairs whose PTE stands as a link. With the paper's estimator, all do."""
    noise_floor: float | None
    """The highest corrected PTE of any pair between unrelated epochs. The paper's estimator has none."""
    band: Band
    estimator: str
    positions: Array | None
    method: str
    verdict: Verdict
    direction: Verdict
    notes: tuple[str, ...]
    """All that was left out or assumed."""

    @property
    def dpte(self) -> Array:
        return dpte(self.pte * self.links)

    @property
    def mean_dpte(self) -> Array:
        """Each channel's mean dPTE towards the others: above ½ for a source, below it for a sink."""
        return (self.dpte.sum(axis=1) - 0.5) / (len(self.channels) - 1)

    def network(self) -> Network:
        edges = np.argwhere(self.links).astype(np.int32)
        return Network(
            names=np.array(self.channels, dtype=object),
            edges=edges,
            directed=True,
            weights=self.pte[self.links],
            positions=None if self.positions is None else place_missing(self.positions, edges)[0],
            attributes=pd.DataFrame({MEAN_DPTE: self.mean_dpte}),
        )

    def reading(self) -> Reading:
        """The network, with a report that keeps how it was estimated."""
        network, pairs = self.network(), self.pte.size - len(self.pte)
        report = Report(format=FORMAT, nodes=network.n_nodes, edges=network.n_edges, directed=True, weighted=True)
        report.rows_read, report.notes = pairs, list(self.notes)
        report.method, report.verdicts = self.method, [self.verdict, self.direction]
        report.understood = {"band": str(self.band), "estimator": self.estimator}
        if self.noise_floor is not None:
            report.understood["noise_floor"] = repr(self.noise_floor)
        return Reading(network, report)


@dataclass(frozen=True)
class Origin:
    """What a stored report says of the recordings behind a network."""

    method: str
    verdicts: Sequence[Verdict]
    """On the flow, and on its direction."""
    noise_floor: float | None
    notes: Sequence[str]

    @classmethod
    def of(cls, report: Mapping[str, Any]) -> "Origin | None":
        if report.get("format") != FORMAT:
            return None
        floor = report["understood"].get("noise_floor")
        if report.get("method"):
            verdicts = [Verdict(**fields) for fields in report["verdicts"]]
            return cls(report["method"], verdicts, floor and float(floor), report["notes"])
        method, _, *notes = report["notes"]  # store format 1
        return cls(method, unjudged(_UNTESTED if floor else _PAPER_BIAS), floor and float(floor), notes)

    @property
    def doubt(self) -> str | None:
        return None if self.verdicts[0].answer else self.verdicts[0].sentence


def chance_level(report: Mapping[str, Any]) -> float:
    """The highest weight that chance gives in the network of this report; 0 where that is not known."""
    origin = Origin.of(report)
    return (origin and origin.noise_floor) or 0.0


@dataclass(frozen=True)
class Epochs:
    """Recordings with the same channels, checked and cut into epochs."""

    recordings: list[Recording]
    bounds: list[Array]
    seconds: float
    notes: list[str]

    def signals(self, pool: Sequence[int], band: Band) -> tuple[Array, Array]:
        """Of these recordings, as epochs × channels × samples: the signals, and their analytic ones in the band."""
        parts = [(self.recordings[each], self.bounds[each]) for each in pool]
        plain = np.array([recording.signals[:, slice(*span)] for recording, bounds in parts for span in bounds])
        analytic = np.concatenate([band_signals(recording, band, bounds) for recording, bounds in parts])
        spoiled, names = np.concatenate([each.spoiled(bounds) for each, bounds in parts]), parts[0][0].channels
        return with_stand_ins(plain, spoiled, names), with_stand_ins(analytic, spoiled, names)


def cut_epochs(
    recordings: Sequence[Recording],
    bands: Sequence[Band],
    *,
    channels: Sequence[str] | None = None,
    epoch: float | None = None,
) -> Epochs:
    """By default the channels are those that every recording has, less any that one of them marks as unwanted."""
    if not recordings:
        raise InputError("Choose at least one recording.")
    if channels is None:
        channels = shared_channels(recordings)
    highest = max(band.high for band in bands)
    slow = {
        name: rate
        for each in recordings
        for name, rate in each.slower.items()
        if name in channels and rate <= 2 * highest
    }
    too_slow = (
        f"Sampled too slowly for {highest:g} Hz: {', '.join(f'{name} ({rate:g} Hz)' for name, rate in slow.items())}."
    )
    channels = [name for name in channels if name not in slow]
    if len(channels) < 2:
        problem = f"Flow needs at least two channels that every recording has, and there are {len(channels)}."
        raise InputError(f"{problem} {too_slow}" if slow else problem)
    if len(channels) > settings().motifs_max_channels:
        raise LimitError(
            f"There are {len(channels):,} channels, and the limit is {settings().motifs_max_channels:,} "
            "(WALKSCOPE_MOTIFS_MAX_CHANNELS). Choose fewer."
        )
    seconds = default_epoch(recordings) if epoch is None else epoch
    for band in bands:
        check_band(band, min(each.rate for each in recordings), seconds)
    picked = [each.pick(channels) for each in recordings]
    bounds, flat = zip(*(usable_epochs(each, seconds) for each in picked), strict=True)

    notes = list(dict.fromkeys(note for each in recordings for note in each.notes))
    if left_out := dict.fromkeys(name for each in recordings for name in each.channels if name not in channels):
        notes.append(f"Channels left out: {', '.join(left_out)}.")
    if slow:
        notes.append(too_slow)
    if patched := dict.fromkeys(name for each in picked for name in each.bad_spans if name in channels):
        notes.append(
            f"Bad spans of their own weaken the links of these channels, and of no others: {', '.join(patched)}."
        )
    if sum(flat):
        notes.append(f"Epochs left out because a channel is flat in them: {sum(flat):,}.")
    return Epochs(picked, list(bounds), seconds, notes)


def shared_channels(recordings: Sequence[Recording]) -> list[str]:
    shared = set.intersection(*(set(each.wanted) for each in recordings))
    return [name for name in recordings[0].channels if name in shared]


def estimate_flow(
    recordings: Recording | Sequence[Recording],
    band: str | tuple[float, float],
    *,
    channels: Sequence[str] | None = None,
    epoch: float | None = None,
    estimator: str = DEFAULT_ESTIMATOR,
    seed: int = 0,
    progress: Progress = silent,
) -> Flow:
    """PTE between all channels in one band, over epochs of `epoch` seconds.

    Recordings of ten epochs or more are estimated one by one, since people differ in their rhythms, and averaged by
    their numbers of epochs. Shorter ones are taken to be parts of one recording, and pooled.
    """
    if estimator not in ESTIMATORS:
        raise InputError(f"There is no estimator {estimator!r}. Choose {' or '.join(map(repr, ESTIMATORS))}.")
    chosen = Band.parse(band)
    recordings = [recordings] if isinstance(recordings, Recording) else recordings
    epochs = cut_epochs(recordings, [chosen], channels=channels, epoch=epoch)
    counts = np.array([len(each) for each in epochs.bounds])
    together = estimator == "corrected" and counts.min() < EPOCHS_TO_STAND_ALONE
    if together and len({each.rate for each in recordings}) > 1:
        raise InputError("Recordings this short are pooled, so they need one sampling rate, and these differ.")
    pools = [list(range(len(counts)))] if together else [[each] for each in range(len(counts))]

    pte, chance, done = np.zeros((1, 1)), np.zeros((1, 1, 1)), 0.0
    delays, bins, coherence = set(), set(), np.zeros((1, 1))
    names = epochs.recordings[0].channels
    blocks, filled = np.zeros((BLOCKS, len(names), len(names))), 0
    for pool, pool_seed in zip(pools, np.random.SeedSequence(seed).generate_state(len(pools)), strict=True):
        share = counts[pool].sum() / counts.sum()
        rate = epochs.recordings[pool[0]].rate
        plain, signals = epochs.signals(pool, chosen)
        estimate = _estimate(np.angle(signals), estimator, int(pool_seed), portion(progress, done, done + share))
        pte, done = pte + share * estimate.pte, done + share
        if estimate.chance is not None:
            chance = chance + share * estimate.chance
            coherence = coherence + share * instant_coherence(plain, rate, chosen)
            found = leads(signals, max(1, min(round(rate / (chosen.high - chosen.low) / 2), signals.shape[2] // 4)))
            blocks[(filled + np.arange(len(found))) % BLOCKS] += share * found
            filled += len(found)
        delays.add(round(1000 * estimate.delay / rate))
        bins.add(estimate.bins)

    floor = float(chance.max()) if estimator == "corrected" else None
    method = (
        f"{chosen}, {ESTIMATORS[estimator]}: {len(names)} channels, {counts.sum():,} epochs of {epochs.seconds:.3g} s, "
        f"a delay of {_span(delays)} ms and {_span(bins)} phase bins{'' if floor is None else f', seed {seed}'}."
    )
    known = (each.positions for each in epochs.recordings if each.positions is not None)
    positions = next((each for each in known if np.isfinite(each).any()), None)
    notes = list(epochs.notes)
    if positions is not None and (unplaced := np.isnan(positions).any(axis=1)).any():
        notes.append(f"Channels without a position: {', '.join(np.array(names)[unplaced])}.")
    if floor is None:
        links, (verdict, direction) = pte > 0, unjudged(_PAPER_BIAS)
    else:
        reversal = Reversal(blocks[:filled], seed)
        links, verdict = judge_links(pte > floor, mixed_channels(coherence), reversal)
        direction = judge_direction(links, positions, reversal)
    return Flow(names, pte, links, floor, chosen, estimator, positions, method, verdict, direction, tuple(notes))


def _estimate(phases: Array, estimator: str, seed: int, progress: Progress) -> Estimate:
    if estimator == "paper":
        return paper_pte(phases, progress=progress)
    return corrected_pte(phases, seed=seed, progress=progress)


def _span(values: set[int]) -> str:
    return "–".join(map(str, sorted({min(values), max(values)})))
