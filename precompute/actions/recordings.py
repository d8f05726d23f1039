"""Looking at uploaded recordings, and turning each of their bands into a dataset."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from precompute.action import Action
from precompute.adding import reading_fields
from precompute.pipeline import precompute
from walkscope.analysis import Analysis, Context, Engine, Seed
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.motifs.flow import DEFAULT_ESTIMATOR, cut_epochs, estimate_flow, shared_channels
from walkscope.motifs.phases import default_epoch
from walkscope.motifs.recording import PAPER_BANDS, Band, Recording
from walkscope.readers.options import DEFAULTS, ReadOptions
from walkscope.readers.recordings.reading import read_recordings
from walkscope.store import disk
from walkscope.store.access import Store
from walkscope.store.dataset import Dataset, network_fields

MOST_FILES, MOST_BANDS = 2_000, 12
LONGEST_STEM = 90
QUICK_BYTES = 5_000_000
SHOWN_SECONDS, SHOWN_CHANNELS, SHOWN_SAMPLES = 5, 64, 1_000
Rate = Annotated[float | None, Field(gt=0)]
Word = Annotated[str, Field(max_length=200)]


@dataclass(frozen=True)
class Glance:
    """What the page needs to know of recordings. The channels are those that all of them have."""

    channels: list[str]
    wanted: list[str]
    faults: dict[str, str]
    """The channels that cannot be used, and why."""
    recordings: int
    rate: float
    seconds: float
    epoch: float
    has_positions: bool
    notes: list[str]
    times: Array
    start: Array
    """The first seconds of the first channels."""


class Inspect(Analysis[Glance]):
    """It is on uploaded files."""

    name = "recordings"
    title = "Reading the recordings"

    rate: Rate = None
    options: ReadOptions = DEFAULTS

    def is_quick(self, context: Context) -> bool:
        paths = [each.file() for each in context.datasets]
        is_packed = any(path.suffix.lower() in (".gz", ".zip") for path in paths)
        return not is_packed and sum(path.stat().st_size for path in paths) <= QUICK_BYTES

    def run(self, context: Context) -> Glance:
        recordings = read_uploads(context.datasets, rate=self.rate, options=self.options)
        first = recordings[0]
        channels = [name for name in first.channels if all(name in each.channels for each in recordings)]
        shown = min(first.signals.shape[1], round(SHOWN_SECONDS * first.rate))
        samples = np.arange(0, shown, 1 + shown // SHOWN_SAMPLES)
        return Glance(
            channels=channels,
            wanted=shared_channels(recordings),
            faults={name: fault for each in recordings for name, fault in each.faults().items()},
            recordings=len(recordings),
            rate=min(each.rate for each in recordings),
            seconds=sum(each.seconds for each in recordings),
            epoch=default_epoch(recordings),
            has_positions=any(each.positions is not None for each in recordings),
            notes=list(dict.fromkeys(note for each in recordings for note in each.notes)),
            times=samples / first.rate,
            start=first.signals[:, samples][[first.channels.index(name) for name in channels[:SHOWN_CHANNELS]]],
        )


class ImportRecordings(Action):
    name = "import-recordings"
    title = "Flow networks from recordings"

    files: tuple[str, ...] = Field(min_length=1, max_length=MOST_FILES)
    positions: str | None = None
    montage: Word | None = None
    rate: Rate = None
    options: ReadOptions = DEFAULTS
    stem: Word
    bands: tuple[Word, ...] = Field(PAPER_BANDS, min_length=1, max_length=MOST_BANDS)
    channels: tuple[Word, ...] | None = None
    epoch: float | None = None
    estimator: Literal["corrected", "paper"] = DEFAULT_ESTIMATOR
    seed: Seed = 0

    def dataset_ids(self) -> tuple[str, ...]:
        return (*self.files, self.positions) if self.positions else self.files

    def precomputed(self, store: Store) -> list[Dataset]:
        return [each for each in store.datasets() if each.name.startswith(f"{self.stem[:LONGEST_STEM]}-")]

    def perform(self, engine: Engine) -> list[str]:
        uploads = self.check(engine.store)
        positions = uploads.pop().file() if self.positions else None
        engine.stage(Inspect.title)
        recordings = read_uploads(
            uploads, rate=self.rate, options=self.options, positions=positions, montage=self.montage
        )
        choices = self.model_dump(include={"channels", "epoch", "estimator", "seed"})
        datasets = add_bands(engine, recordings, self.stem, self.bands, **choices)
        for dataset in datasets:
            precompute(engine, dataset)
        return [dataset.id for dataset in datasets]


def read_uploads(uploads: Sequence[Dataset], **options: Any) -> list[Recording]:
    """Each upload has a folder of its own, but an EEGLAB file looks for its samples beside itself."""
    if not uploads:
        raise InputError("Add a recording first.")
    paths = [each.file() for each in uploads]
    with disk.staging() as folder:
        together = [path for path in paths if path.suffix.lower() in (".set", ".fdt")]
        if len({path.name for path in together}) < len(together):
            raise InputError("Two of the EEGLAB files have the same name. Remove one, or rename it in EEGLAB.")
        paths = [Path(shutil.copy(path, folder)) if path in together else path for path in paths]
        return read_recordings(paths, **options)


def add_bands(
    engine: Engine,
    recordings: Sequence[Recording],
    stem: str,
    bands: Sequence[str],
    *,
    channels: Sequence[str] | None,
    epoch: float | None,
    **choices: Any,
) -> list[Dataset]:
    """A dataset for each band, named after the stem. One that the visitor has already is not added again."""
    parsed = {Band.parse(band): band for band in bands}
    cut_epochs(recordings, list(parsed), channels=channels, epoch=epoch)  # a refusal comes before anything is stored
    datasets, store = [], engine.store
    for band, text in parsed.items():
        progress = engine.stage(f"Phase transfer entropy, {band}")
        reading = estimate_flow(
            recordings, text, channels=channels, epoch=epoch, progress=progress, **choices
        ).reading()
        name, fields = (
            f"{stem[:LONGEST_STEM]}-{band.name or f'{band.low:g}-{band.high:g}Hz'}",
            network_fields(reading.network),
        )
        kept: dict[str, Any] = reading_fields(reading, DEFAULTS)
        same = (
            each
            for each in store.datasets()
            if store.can_change(each)
            and each.name.startswith(name)
            and (fields | kept).items() <= vars(each.manifest).items()
        )
        datasets.append(next(same, None) or store.create(name, network=reading.network, **kept))
    return datasets


def stem_of(file_name: str) -> str:
    return Path(file_name.removesuffix(".gz")).stem
