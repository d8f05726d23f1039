"""A cohort as one dataset, however many specimens it has.

Its manifest's `graph` is the key of the specimens' outlines, on which measures depend. `node_table` is the key of the
sample sheet, so that a change of groups outdates only the tests. The networks lie in the dataset's folder.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from walkscope.cohorts.files import listed_specimens, opened_files
from walkscope.cohorts.naming import guessed_groups
from walkscope.cohorts.reading import read_specimens
from walkscope.cohorts.sheet import Specimen, checked
from walkscope.cohorts.specimens import Outline, Specimens, outline_of
from walkscope.errors import InputError, StoreError
from walkscope.network import Network
from walkscope.progress import Progress, silent
from walkscope.readers.options import ReadOptions
from walkscope.store import disk
from walkscope.store.access import MAX_NAME_LENGTH, Store
from walkscope.store.dataset import MADE_FROM, Dataset, Manifest, write_network
from walkscope.store.memory import MemoryDataset
from walkscope.store.result import content_key, digest

JOINED = "dataset:"
"""How the source of a specimen begins that came as a network, without a file."""


@dataclass(frozen=True)
class _Readings:
    outlines: dict[str, Outline]
    options: dict[str, Any]


@dataclass(frozen=True)
class MemoryCohort(MemoryDataset):
    specimens: Specimens = field(compare=False)


def memory_cohort(specimens: Specimens, name: str) -> MemoryCohort:
    manifest = Manifest(name=name, kind="cohort", graph=disk.new_id(), node_table=disk.new_id())
    return MemoryCohort(Path(disk.new_id()), manifest, Path(), specimens)


def specimens_of(dataset: Dataset) -> Specimens:
    manifest = dataset.manifest
    if isinstance(dataset, MemoryCohort):
        return dataset.specimens
    if manifest.kind != "cohort":
        raise InputError(f"“{dataset.name}” is one network, and this needs a cohort of specimens.")
    if manifest.graph is None or manifest.node_table is None:
        raise InputError(f"The specimens of “{dataset.name}” have not been read yet.")
    if not dataset.is_whole:
        raise StoreError(f"The stored cohort “{dataset.name}” is damaged. Remove it, and add it again.")
    readings = dataset.result(manifest.graph).load(_Readings)

    def load(source: str) -> Network:
        return Dataset(_folder(dataset), Manifest(name=dataset.name, **readings.outlines[source].stored)).network

    rows = dataset.result(manifest.node_table).load(list[Specimen])
    return Specimens(rows, readings.outlines, ReadOptions(**readings.options), load)


def source_files(dataset: Dataset) -> dict[str, Path]:
    return {name: dataset.file(name) for name in dataset.manifest.files}


def is_unedited(dataset: Dataset) -> bool:
    """Whether it is a cohort whose specimens are as its files list them."""
    manifest = dataset.manifest
    return manifest.kind == "cohort" and manifest.node_table == manifest.report.get("listed")


def read_cohort(store: Store, dataset: Dataset, options: ReadOptions, progress: Progress = silent) -> Dataset:
    """Read its files with these options. Groups that were edited stay, unless its files now say otherwise."""
    outlines = {}
    with opened_files(source_files(dataset)) as files:
        rows = listed_specimens(files, options)
        for source, outline, network in read_specimens(rows, files, options, progress=progress):
            outlines[source] = outline if network is None else _kept(store, dataset, outline, network)
    with _changing(store, dataset) as dataset:
        listed = content_key(rows)
        if dataset.is_read:
            before = specimens_of(dataset)
            joined = [each for each in before.rows if each.source.startswith(JOINED)]
            outlines |= {each.source: _outlined_again(before, each.source, options) for each in joined}
            is_same = dataset.manifest.report["listed"] == listed
            rows = list(before.rows) if is_same else [*_with_edits(rows, before.rows), *joined]
        return _write(store, dataset, rows, outlines, options, listed)


def join_datasets(
    store: Store, dataset: Dataset, joining: Sequence[Dataset], group: str = "", progress: Progress = silent
) -> Dataset:
    """Add copies of their networks, so that the cohort stays whole whatever becomes of them."""
    options, names = specimens_of(dataset).options, [each.name for each in joining]
    groups, pairs = ([group] * len(names), [""] * len(names)) if group else guessed_groups(names)
    rows, outlines = [], {}
    for each, own_group, pair in zip(joining, groups, pairs, strict=True):
        rows.append(Specimen(each.name, f"{JOINED}{each.id}", own_group, pair, is_stated=bool(group)))
        report = each.manifest.report
        outline = outline_of(each.network, options, report.get("format", ""), method=report.get("method", ""))
        outlines[rows[-1].source] = _kept(store, dataset, outline, each.network)
        progress(len(rows) / len(joining))
    if any(each.manifest.simulated for each in joining):
        store.update(dataset, simulated=True)
    with _changing(store, dataset) as dataset:
        before = specimens_of(dataset)
        others = [row for row in before.rows if row.source not in outlines]
        return _write(store, dataset, [*others, *rows], {**before.outlines, **outlines}, options)


def specimen_dataset(store: Store, cohort: Dataset, specimen: Specimen) -> Dataset:
    """A copy of its network as it is measured, among the visitor's datasets. It is made once."""
    specimens, mark = specimens_of(cohort), {MADE_FROM: digest([cohort.manifest.graph, specimen.source])}
    made = (each for each in store.datasets() if store.can_change(each) and each.manifest.options == mark)
    return next(made, None) or store.create(
        f"{specimen.name}, {cohort.name}"[:MAX_NAME_LENGTH],
        network=specimens.network(specimen.source),
        options=mark,
        description=f"A specimen of “{cohort.name}”. {specimens.outlines[specimen.source].method}".strip(),
        **cohort.manifest.model_dump(include={"simulated", "credit"}),
    )


def change_sheet(store: Store, dataset: Dataset, change: Callable[[Sequence[Specimen]], Sequence[Specimen]]) -> Dataset:
    with _changing(store, dataset) as dataset:
        before = specimens_of(dataset)
        return _write(store, dataset, change(before.rows), before.outlines, before.options)


@contextmanager
def _changing(store: Store, dataset: Dataset) -> Iterator[Dataset]:
    """The cohort as it is now, and to itself: quick edits of two cells must not undo each other."""
    store.check_can_change(dataset)
    with store.lock(f"cohort-{dataset.id}"):
        yield store.open(dataset.id)


def _with_edits(rows: Sequence[Specimen], earlier: Sequence[Specimen]) -> list[Specimen]:
    """A group from a sheet wins over an edit, and an edit over a guess."""
    edited = {each.source: each for each in earlier if each.group}
    return [
        replace(edited[row.source], nodes=row.nodes) if row.source in edited and not row.is_stated else row
        for row in rows
    ]


def _outlined_again(specimens: Specimens, source: str, options: ReadOptions) -> Outline:
    before = specimens.outlines[source]
    try:
        outline = outline_of(specimens.load(source), options, before.format, method=before.method)
        return replace(outline, stored=before.stored)
    except InputError as error:
        return replace(before, problem=str(error))


def _folder(dataset: Dataset) -> Path:
    return dataset.path / "specimens"


def _kept(store: Store, dataset: Dataset, outline: Outline, network: Network) -> Outline:
    store.check_can_change(dataset)
    store.check_room()
    for folder in (_folder(dataset), _folder(dataset) / "results"):  # not its parents: it may have been removed
        folder.mkdir(exist_ok=True)
    return replace(outline, stored=write_network(_folder(dataset), network))


def _write(
    store: Store,
    dataset: Dataset,
    rows: Sequence[Specimen],
    outlines: Mapping[str, Outline],
    options: ReadOptions,
    listed: str | None = None,
) -> Dataset:
    """`listed` is the key of the specimens as the files list them, before any edit."""
    rows, chosen = checked(rows), options.chosen()
    values = {"graph": _Readings(dict(sorted(outlines.items())), chosen), "node_table": rows}
    keys: dict[str, Any] = {name: content_key(value) for name, value in values.items()}
    for name, value in values.items():
        dataset.result(keys[name]).write(value)
    groups = Counter(row.group for row in rows if not outlines[row.source].problem)
    report = {"groups": dict(groups), "listed": listed or dataset.manifest.report["listed"]}
    unpublished: dict[str, Any] = {"public": False, "catalogue": None} if dataset.is_read else {}
    changed = store.update(dataset, options=chosen, report=report, **keys, **unpublished)
    if keys["graph"] != dataset.manifest.graph:
        used = {each.stored.get(part) for each in outlines.values() for part in ("graph", "node_table")}
        for path in (_folder(dataset) / "results").glob("*"):
            if path.name not in used:
                disk.remove(path)
    return changed
