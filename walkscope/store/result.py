"""A stored value: an immutable folder of arrays, with a JSON record of what made it."""

import hashlib
import json
import sys
import weakref
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from walkscope.arrays import Array
from walkscope.errors import NotFoundError
from walkscope.store import disk
from walkscope.store.encoding import decode, encode

Value = TypeVar("Value")
RECORD = "result.json"
LEAST_MAPPED_BYTES = 2**16
MOST_MAPS = 0 if sys.platform == "win32" else 96
"""Each map holds an open file, and macOS allows 256. Windows cannot move or delete a folder with a mapped file."""
_maps: weakref.WeakSet[Any] = weakref.WeakSet()


def digest(description: Any) -> str:
    """The key for anything that JSON can hold."""
    return hashlib.sha256(json.dumps(description, sort_keys=True).encode()).hexdigest()[:32]


def content_key(value: Any) -> str:
    """The key for a value, from its contents."""
    arrays: list[Array] = []
    tree = encode(value, arrays)
    contents = [(str(array.dtype), array.shape, hashlib.sha256(array.tobytes()).hexdigest()) for array in arrays]
    return digest([tree, contents])


@dataclass(frozen=True)
class StoredValue:
    path: Path

    @property
    def key(self) -> str:
        return self.path.name

    @property
    def record(self) -> dict[str, Any]:
        """Callers share it, so it must not be changed."""
        status = (path := self.path / RECORD).stat()
        return _parsed(path, (status.st_ino, status.st_ctime_ns, status.st_size))

    @property
    def is_whole(self) -> bool:
        """Whether it exists, with every array at its recorded size. Mapping a truncated one would kill the process."""
        try:
            sizes = enumerate(self.record["bytes"])
            return all((self.path / f"{number}.npy").stat().st_size == size for number, size in sizes)
        except (OSError, ValueError, KeyError):
            return False

    @property
    def is_damaged(self) -> bool:
        return self.path.exists() and not self.is_whole

    def load(self, kind: type[Value]) -> Value:
        """The value, with its arrays read-only. Callers share it, so it must not be changed."""
        return _loaded(self, (self.path / RECORD).stat().st_mtime_ns, kind)  # type: ignore[arg-type]

    def write(self, value: Any, **record: Any) -> None:
        """Write aside and rename into place. A whole result that is there already stays."""
        arrays: list[Array] = []
        tree = encode(value, arrays)
        disk.check_free_space(sum(array.nbytes for array in arrays))
        with disk.staging() as aside:
            sizes = []
            for number, array in enumerate(arrays):
                with disk.durable(aside / f"{number}.npy") as file:
                    np.save(file, array, allow_pickle=False)
                    sizes.append(file.tell())
            with disk.durable(aside / RECORD) as file:
                file.write(json.dumps(record | {"bytes": sizes, "value": tree}).encode())
            with disk.lock("results"):
                if not self.is_whole:
                    disk.remove(self.path)
                    try:
                        disk.move(aside, self.path)
                    except FileNotFoundError:
                        raise NotFoundError("The dataset was removed meanwhile.") from None


@lru_cache(maxsize=256)
def _parsed(path: Path, version: tuple[int, ...]) -> dict[str, Any]:
    """A large cohort's record takes milliseconds, and a page asks for it a hundred times."""
    return json.loads(path.read_bytes())


@lru_cache(maxsize=48)
def _loaded(result: StoredValue, written: int, kind: Any) -> Any:
    return decode(result.record["value"], kind, lambda number: _array(result.path / f"{number}.npy"))


def _array(path: Path) -> Array:
    if len(_maps) < MOST_MAPS and path.stat().st_size > LEAST_MAPPED_BYTES:
        mapped = np.load(path, mmap_mode="r")
        _maps.add(mapped.base)
        return np.asarray(mapped)
    array = np.load(path)
    array.flags.writeable = False
    return array
