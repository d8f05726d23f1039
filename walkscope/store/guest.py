"""The store of a visitor who holds share links."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from walkscope.store.access import Store
from walkscope.store.dataset import Dataset
from walkscope.store.memory import MemoryStore
from walkscope.store.result import StoredValue


@dataclass(frozen=True)
class GuestStore(Store):
    """What a page computes in passing on a shared dataset stays in memory, so its owner's data never changes."""

    memory: MemoryStore = field(default_factory=MemoryStore, compare=False)

    def result(self, datasets: Sequence[Dataset], key: str) -> StoredValue:
        return super().result(datasets, key) if self._is_kept(datasets) else self.memory.result(datasets, key)

    def keep(self, result: StoredValue, value: Any, sources: Sequence[Dataset], **record: Any) -> None:
        keep = super().keep if self._is_kept(sources) else self.memory.keep
        keep(result, value, sources, **record)

    def _is_kept(self, datasets: Sequence[Dataset]) -> bool:
        return all(map(self.can_compute, datasets))
