"""One cache for all web workers. A key needs datasets, and those come only from a visitor's view."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from flask import current_app
from flask_caching import Cache

from walkscope.errors import import_extra
from walkscope.settings import settings
from walkscope.store import disk
from walkscope.store.dataset import Dataset
from walkscope.store.result import digest

Value = TypeVar("Value")
KEEP_SECONDS = 3600


def cache_key(datasets: Sequence[Dataset], description: Any) -> str:
    return digest([[(each.id, each.manifest.graph, each.manifest.node_table) for each in datasets], description])


def recall(key: str) -> Any:
    return _backend(settings().redis_url, disk.folder("cache")).get(key)


def remember(key: str, value: Any) -> None:
    _backend(settings().redis_url, disk.folder("cache")).set(key, value)
    _prune(disk.folder("cache"))


def cached(datasets: Sequence[Dataset], description: Any, make: Callable[[], Value]) -> Value:
    """`make()`, kept under its datasets and a JSON description of all else that it depends on."""
    key = cache_key(datasets, description)
    if (value := recall(key)) is None:
        remember(key, value := make())
    return value


@cache
def _backend(redis_url: str, folder: Path) -> Any:
    config: dict[str, Any] = {"CACHE_TYPE": "FileSystemCache", "CACHE_DIR": str(folder), "CACHE_THRESHOLD": 0}
    if redis_url:
        import_extra("redis", "cluster")
        config = {"CACHE_TYPE": "RedisCache", "CACHE_REDIS_URL": redis_url, "CACHE_KEY_PREFIX": "walkscope:"}
    return Cache(current_app, with_jinja2_ext=False, config=config | {"CACHE_DEFAULT_TIMEOUT": KEEP_SECONDS}).cache


def _prune(folder: Path) -> None:
    """flask-caching bounds the number of files, not their bytes."""
    with suppress(FileNotFoundError, PermissionError):  # another worker is pruning, or on Windows reading
        total = 0
        for status, path in sorted(
            ((path.stat(), path) for path in folder.iterdir()), key=lambda pair: -pair[0].st_mtime
        ):
            total += status.st_size
            if total > settings().cache_bytes or time.time() - status.st_mtime > KEEP_SECONDS:
                path.unlink()
