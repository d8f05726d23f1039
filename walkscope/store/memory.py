"""Datasets and results that live in this process. The data folder is read for stored datasets, and never written."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from walkscope.arrays import Array
from walkscope.network import Network
from walkscope.store import disk
from walkscope.store.access import Store
from walkscope.store.dataset import ADMINISTRATOR, Dataset, Manifest, network_fields
from walkscope.store.encoding import decode, encode
from walkscope.store.result import StoredValue, Value


@dataclass(frozen=True)
class MemoryDataset(Dataset):
    content: Network | Path = field(compare=False)

    @classmethod
    def of(cls, content: Network | Path, name: str, **fields: Any) -> "MemoryDataset":
        """A network, or a file that stays where it is. `fields` are the manifest's."""
        if isinstance(content, Network):
            fields |= network_fields(content)
        else:
            fields |= {"kind": "file", "files": {"file": content.name}}
        return cls(Path(disk.new_id()), Manifest(name=name, **fields), content)

    @property
    def network(self) -> Network:
        assert isinstance(self.content, Network)
        return self.content

    def file(self, role: str = "file") -> Path:
        assert isinstance(self.content, Path)
        return self.content


@dataclass(frozen=True)
class MemoryTable(MemoryDataset):
    """A script's data frame or array, where a page would have a file."""

    table: Any = field(compare=False)


def memory_table(table: Any, name: str) -> MemoryTable:
    return MemoryTable(Path(disk.new_id()), Manifest(name=name, kind="file"), Path(), table)


@dataclass(frozen=True)
class _HeldValue(StoredValue):
    """It is encoded and decoded like a stored value, so that the two cannot differ."""

    held: dict[str, Any] = field(default_factory=dict, compare=False)

    @property
    def record(self) -> dict[str, Any]:
        return self.held["record"]

    @property
    def is_whole(self) -> bool:
        return "record" in self.held

    @property
    def is_damaged(self) -> bool:
        return False

    def load(self, kind: type[Value]) -> Value:
        if "value" not in self.held:
            self.held["value"] = decode(self.held["tree"], kind, self.held["arrays"].__getitem__)
        return self.held["value"]

    def write(self, value: Any, **record: Any) -> None:
        arrays: list[Array] = []
        tree, views = encode(value, arrays), [array.view() for array in arrays]
        for view in views:
            view.flags.writeable = False
        self.held.update(tree=tree, arrays=views, record=record)


@dataclass(frozen=True, eq=False)
class MemoryStore(Store):
    visitor: str = ADMINISTRATOR
    held_datasets: dict[str, Dataset] = field(default_factory=dict)
    held_values: dict[str, StoredValue] = field(default_factory=dict)

    __eq__, __hash__ = object.__eq__, object.__hash__

    def hold(self, dataset: Dataset) -> Dataset:
        self.held_datasets[dataset.id] = dataset
        return dataset

    def open(self, name_or_id: str) -> Dataset:
        return self.held_datasets.get(name_or_id) or super().open(name_or_id)

    def attachments(self, dataset: Dataset, role: str) -> list[Dataset]:
        stored = [] if isinstance(dataset, MemoryDataset) else super().attachments(dataset, role)
        held = self.held_datasets.values()
        return stored + [each for each in held if (each.manifest.parent, each.manifest.role) == (dataset.id, role)]

    def result(self, datasets: Sequence[Dataset], key: str) -> StoredValue:
        is_on_disk = datasets and not any(isinstance(dataset, MemoryDataset) for dataset in datasets)
        if is_on_disk and key not in self.held_values and (stored := super().result(datasets, key)).is_whole:
            return stored
        return self.held_values.setdefault(key, _HeldValue(Path(key)))

    def results_on(self, dataset: Dataset) -> list[StoredValue]:
        stored = [] if isinstance(dataset, MemoryDataset) else super().results_on(dataset)
        held = self.held_values.values()
        return stored + [each for each in held if each.is_whole and each.record["on"][:1] == [dataset.id]]

    def lock(self, name: str) -> AbstractContextManager[Any]:
        return nullcontext()

    def check_room(self, needed: int = 0, *, for_upload: bool = False) -> None:
        """Nothing is written."""
