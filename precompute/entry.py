"""A catalogue entry, and how it becomes a dataset."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from precompute.action import Action
from precompute.adding import attach_file, reading_fields
from precompute.downloads import Download, fetch
from precompute.pipeline import precompute
from walkscope.analysis import Analysis, Engine
from walkscope.cohorts.storage import read_cohort
from walkscope.discovery import modules_of
from walkscope.errors import NotFoundError
from walkscope.network import Network
from walkscope.readers.options import ReadOptions
from walkscope.readers.read import read_network
from walkscope.readers.report import Reading
from walkscope.store import disk
from walkscope.store.access import WHOLE_STORE, Store
from walkscope.store.dataset import Dataset


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    description: str
    credit: str
    section: str
    size: tuple[int, int] | None = None
    """Nodes and edges, to show before it is built."""
    simulated: bool = False
    first_start: int | None = None
    """Its place among the entries that the first start builds. They must need no download."""
    downloads: Mapping[str, Download] = field(default_factory=dict)
    """By role. Without `build`, "network" and "nodes" are read with `options`."""
    options: ReadOptions = field(default_factory=ReadOptions)
    build: Callable[[Mapping[str, Path]], Network | Reading] | None = None
    """Makes the network, from the downloads by role."""
    specimens: Callable[[Mapping[str, Path], Path], Mapping[str, Path]] | None = None
    """For a cohort: its files by name, from the downloads and a folder to write in."""
    attachments: Callable[[Mapping[str, Path], Path], Sequence[tuple[str, Path]]] | None = None
    """The role and path of each file to attach, from the downloads and a folder to write in."""
    extra_analyses: Callable[[Dataset], Sequence[Analysis[Any]]] | None = None
    """What to compute beyond the pipeline, so that a page opens on a finished result."""
    needs: Sequence[str] = ()
    """Entries to get before this one."""


@cache
def catalogue() -> dict[str, Entry]:
    return {
        entry.name: entry for module in modules_of("precompute.catalogue") for entry in getattr(module, "ENTRIES", ())
    }


def demos() -> list[str]:
    """The entries that the first start builds, in order."""
    return [
        name for _, name in sorted((each.first_start, name) for name, each in catalogue().items() if each.first_start)
    ]


def find_entry(name: str) -> Entry:
    if name not in catalogue():
        raise NotFoundError(f"The catalogue has no “{name}”. It has: {', '.join(sorted(catalogue()))}.")
    return catalogue()[name]


def stored_entry(name: str) -> Dataset | None:
    return next((each for each in WHOLE_STORE.listed() if each.manifest.catalogue == name), None)


def install(entry: Entry, engine: Engine) -> Dataset:
    """Put the entry in the store as a public dataset, unless it is there already."""
    with disk.lock(f"entry-{entry.name}"), disk.staging() as scratch:
        dataset = stored_entry(entry.name)
        if entry.specimens:
            return _install_cohort(entry, dataset, engine, scratch)
        if dataset is None:
            files = _fetch_all(entry, engine)
            progress = engine.stage(f"{'Building' if entry.build else 'Reading'} {entry.name}")
            fields: dict[str, Any] = {"description": entry.description, "credit": entry.credit}
            if entry.build:
                built = entry.build(files)
            else:
                built = read_network(files["network"], nodes=files.get("nodes"), options=entry.options)
                fields["files"] = {role: files[role] for role in ("network", "nodes") if role in files}
            if isinstance(built, Reading):
                fields |= reading_fields(built, entry.options)
                built = built.network
            progress(1.0)
            dataset = WHOLE_STORE.create(
                entry.name, network=built, catalogue=entry.name, public=True, simulated=entry.simulated, **fields
            )
        if entry.attachments:
            for role, path in entry.attachments(_fetch_all(entry, engine), scratch):
                attach_file(dataset, role, path, public=True)
        return dataset


def _install_cohort(entry: Entry, dataset: Dataset | None, engine: Engine, scratch: Path) -> Dataset:
    assert entry.specimens
    if dataset is None:
        files = entry.specimens(_fetch_all(entry, engine), scratch)
        fields = {part: getattr(entry, part) for part in ("description", "credit", "simulated")}
        dataset = WHOLE_STORE.create(
            entry.name, kind="cohort", files=files, catalogue=entry.name, public=True, **fields
        )
    if dataset.is_read:
        return dataset
    return read_cohort(WHOLE_STORE, dataset, entry.options, engine.stage(f"Reading {entry.name}"))


class Get(Action):
    """Build or download a catalogue entry, and precompute it."""

    name = "get"
    title = "Get"
    is_shared = True

    entry: str

    def label(self) -> str:
        return find_entry(self.entry).title

    def check(self, store: Store) -> list[Dataset]:
        find_entry(self.entry)
        return []

    def entries(self) -> list[Entry]:
        """Its own, after those that it needs."""
        own = find_entry(self.entry)
        return [*(entry for other in own.needs for entry in Get(entry=other).entries()), own]

    def precomputed(self, store: Store) -> list[Dataset]:
        return [dataset for entry in self.entries() if (dataset := stored_entry(entry.name))]

    def analyses(self, store: Store) -> list[Analysis[Any]]:
        stored = [(entry.extra_analyses, stored_entry(entry.name)) for entry in self.entries()]
        return [each for extra, dataset in stored if extra and dataset for each in extra(dataset)]

    def perform(self, engine: Engine) -> str:
        entry, engine = find_entry(self.entry), Engine(WHOLE_STORE, engine.stage)
        for other in entry.needs:
            Get(entry=other).perform(engine)
        dataset = install(entry, engine)
        precompute(engine, dataset)
        for analysis in entry.extra_analyses(dataset) if entry.extra_analyses else ():
            engine.result(analysis)
        return dataset.id


def _fetch_all(entry: Entry, engine: Engine) -> dict[str, Path]:
    if not entry.downloads:
        return {}
    progress, files = engine.stage(f"Downloading {entry.name}"), {}
    for role, download in entry.downloads.items():
        files[role] = fetch(download)
        progress(len(files) / len(entry.downloads))
    return files
