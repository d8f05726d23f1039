"""How much of the disk a visitor uses: their uploads, and what they computed on datasets that are not theirs."""

import time
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from walkscope.errors import LimitError, NotAllowedError
from walkscope.settings import settings
from walkscope.store import disk
from walkscope.store.dataset import Dataset
from walkscope.store.result import StoredValue

TOTAL_KEPT_SECONDS = 5


def charge(visitor: str, result: StoredValue) -> None:
    """Count a result against the visitor who asked for it, until it expires like an upload."""
    disk.replace_text(disk.folder("charges", visitor) / result.key, result.path.relative_to(disk.folder()).as_posix())


def is_charged(visitor: str, result: StoredValue) -> bool:
    return (disk.folder("charges") / visitor / result.key).exists()


def check(visitor: str, own: Sequence[Dataset], needed: int, *, for_upload: bool) -> None:
    check_own(visitor, own, needed, for_upload=for_upload)
    if _total_bytes(disk.folder(), time.monotonic() // TOTAL_KEPT_SECONDS) + needed > settings().total_bytes:
        raise LimitError("This server has no room for more data. Tell its administrator.")


def check_own(visitor: str, own: Sequence[Dataset], needed: int, *, for_upload: bool) -> None:
    limits = settings()
    if for_upload and not limits.uploads:
        raise NotAllowedError("Uploads are turned off on this server.")
    if for_upload and len(own) >= limits.visitor_files:
        raise LimitError(f"You have the {limits.visitor_files} datasets and files that a visitor may. Delete some.")
    paths = [*(dataset.path for dataset in own), *(path for _, path in _charges(f"{visitor}/*"))]
    if sum(map(disk.bytes_in, paths)) + needed > limits.visitor_bytes:
        allowed = limits.visitor_bytes.human_readable(True, " ")
        raise LimitError(
            f"Your uploads and results would take more than the {allowed} that a visitor may use. "
            "Delete an upload, or wait until some expire."
        )


def remove_results_before(moment: float) -> None:
    for record, path in _charges("*/*"):
        with suppress(FileNotFoundError):
            if record.stat().st_mtime < moment:
                disk.remove(path)
                record.unlink()


def _charges(pattern: str) -> list[tuple[Path, Path]]:
    found = []
    for record in disk.folder("charges").glob(pattern):
        with suppress(FileNotFoundError):
            found.append((record, disk.folder() / record.read_text()))
    return found


@lru_cache(maxsize=1)
def _total_bytes(folder: Path, period: float) -> int:
    return disk.bytes_in(folder)
