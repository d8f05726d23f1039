"""What is done to datasets' folders, whoever asks. `Store` decides who may."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from walkscope.errors import StoreError
from walkscope.store import disk
from walkscope.store.dataset import Dataset, Manifest
from walkscope.store.result import StoredValue


def scan() -> Iterator[tuple[Path, Dataset | StoreError]]:
    for path in disk.folder("datasets").iterdir():
        if disk.is_id(path.name):
            try:
                yield path, Dataset.at(path)
            except StoreError as error:
                if path.exists():
                    yield path, error


def network_keys(manifest: Manifest) -> set[str]:
    return {key for key in (manifest.graph, manifest.node_table) if key}


def remove_outdated(before: Dataset, now: Manifest) -> None:
    outdated = list(before.stored_results()) if before.manifest.graph != now.graph else []
    for result in [*outdated, *map(before.result, network_keys(before.manifest) - network_keys(now))]:
        disk.remove(result.path)


def remove_dataset(dataset_id: str) -> None:
    """Remove a dataset with all that belongs to it, and the results that it shares with others."""
    for _, found in list(scan()):
        if isinstance(found, Dataset) and found.manifest.parent == dataset_id:
            remove_dataset(found.id)
    for path in disk.folder("results").iterdir():
        with suppress(OSError, ValueError):
            if dataset_id in StoredValue(path).record["datasets"]:
                disk.remove(path)
    disk.remove(disk.folder("datasets") / dataset_id)


def copy_in(path: Path, dataset_path: Path) -> str:
    source = dataset_path / "source"
    source.mkdir(exist_ok=True)
    name = disk.safe_file_name(path.name)
    while (source / name).exists():
        name = f"{secrets.token_hex(3)}_{disk.safe_file_name(path.name)}"
    with path.open("rb") as original, disk.durable(source / name) as copy:
        shutil.copyfileobj(original, copy, 2**20)
    return name
