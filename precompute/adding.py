"""Putting the administrator's own files in the store, in a way that can be repeated, and parts of networks."""

import filecmp
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

from walkscope.annotations.analyses import ROLE
from walkscope.arrays import Array
from walkscope.cohorts.files import local_files
from walkscope.cohorts.naming import stem
from walkscope.cohorts.storage import is_unedited, read_cohort, specimens_of
from walkscope.errors import InputError
from walkscope.network import subnetwork
from walkscope.progress import Progress
from walkscope.readers.options import ReadOptions
from walkscope.readers.report import Reading
from walkscope.store import disk
from walkscope.store.access import WHOLE_STORE, Store
from walkscope.store.dataset import ADMINISTRATOR, Dataset, network_fields, write_network


def add_network(name: str | None, reading: Reading, file: Path, nodes: Path | None, options: ReadOptions) -> Dataset:
    """A new dataset, or the one of that name if it holds this very network. Another is never replaced."""
    name = name or stem(file.name)
    files = {"network": file} | ({"nodes": nodes} if nodes else {})
    with disk.lock("add"):
        existing = WHOLE_STORE.named(name)
        if existing is None:
            return WHOLE_STORE.create(name, network=reading.network, files=files, **reading_fields(reading, options))
    if existing.manifest.format == 1 and _has_same_source(existing, files, options):
        return existing  # the defaults of reading have changed since, but its network and results stay
    if not network_fields(reading.network).items() <= existing.manifest.model_dump().items():
        raise InputError(f"Another network is named “{name}”. Choose a name with --name, or remove that one first.")
    write_network(existing.path, reading.network)  # mends a damaged copy
    return existing


def _has_same_source(dataset: Dataset, files: dict[str, Path], options: ReadOptions) -> bool:
    manifest = dataset.manifest
    if not dataset.is_whole or manifest.files.keys() != files.keys() or ReadOptions(**manifest.options) != options:
        return False
    return all(filecmp.cmp(dataset.file(role), path, shallow=False) for role, path in files.items())


def add_cohort(name: str | None, paths: Sequence[Path], options: ReadOptions, progress: Progress) -> Dataset:
    """A new cohort, or the one of that name if it is of these very files. Another is never replaced."""
    files = local_files(paths, options)
    base, dataset = name or stem(paths[0].absolute().name), None
    with disk.lock("add"):
        for candidate in [base] if name else (f"{base} ({number})" if number > 1 else base for number in count(1)):
            if (dataset := WHOLE_STORE.named(candidate)) is None:
                break
            if is_unedited(dataset) and _has_same_source(dataset, files, options):
                return dataset if dataset.is_read else read_cohort(WHOLE_STORE, dataset, options, progress)
        if dataset is not None:
            raise InputError(f"Another dataset is named “{name}”. Choose a name with --name, or remove that one first.")
        chosen = options.chosen()
        dataset = WHOLE_STORE.create(candidate, kind="cohort", files=files, options=chosen)
    try:
        dataset = read_cohort(WHOLE_STORE, dataset, options, progress)
        specimens_of(dataset).check_any_read()
    except InputError:
        WHOLE_STORE.remove(dataset)
        raise
    return dataset


def reading_fields(reading: Reading, options: ReadOptions) -> dict[str, dict[str, object]]:
    """What a manifest keeps of how its network was read."""
    return {
        "options": options.chosen(),
        "report": reading.report.model_dump(mode="json"),
    }


def attach_file(dataset: Dataset, role: str, path: Path, **fields: Any) -> None:
    """Keep a copy of the file with the dataset, unless it has one. `fields` are the manifest's."""
    own = [each for each in WHOLE_STORE.attachments(dataset, role) if each.manifest.owner == ADMINISTRATOR]
    if not any(each.file().read_bytes() == path.read_bytes() for each in own):
        WHOLE_STORE.create_file(path, parent=dataset.id, role=role, **fields)


def add_part(store: Store, dataset: Dataset, nodes: Array, name: str) -> Dataset:
    """Some nodes and the edges among them as a dataset of their own, with copies of the annotation files."""
    part, whole = subnetwork(dataset.network, nodes), dataset.manifest
    if not part.n_edges:
        raise InputError("No edge joins two of these nodes, so they make no network. Add their neighbours first.")
    description = f"{part.n_nodes:,} of the {whole.nodes:,} nodes of “{dataset.name}”, and the edges among them."
    fields: dict[str, Any] = {"description": description, "credit": whole.credit, "simulated": whole.simulated}
    return store.create_with_copies(name, store.attachments(dataset, ROLE), network=part, **fields)
