"""Writing that a kill or a full disk cannot leave half done."""

import errno
import os
import re
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, TypeVar

from filelock import BaseFileLock, FileLock

from walkscope.errors import LimitError
from walkscope.settings import settings

DISK_FULL = "The disk that holds Walkscope's data is full. Nothing finished was lost: free some space, and try again."

PATIENCE_SECONDS = 2
Outcome = TypeVar("Outcome")


def new_id() -> str:
    return secrets.token_hex(8)


def is_id(text: str) -> bool:
    """Whether the text is an id or a key, and so is safe as a part of a path."""
    return re.fullmatch(r"[0-9a-f]{16,64}", text) is not None


def folder(*parts: str) -> Path:
    """A folder within the data folder, which only its owner can enter."""
    root = settings().data.expanduser().absolute()
    path = root.joinpath(*parts)
    if not path.is_dir():
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def patiently(act: Callable[[], Outcome]) -> Outcome:
    """Windows refuses to replace, move or delete what another process reads, and to read what is being replaced."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            return act()
        time.sleep(0.01)
    return act()


def move(source: Path, target: Path) -> Path:
    return patiently(partial(source.replace, target))


def lock(name: str) -> BaseFileLock:
    """A lock between processes, which ends when its holder dies."""
    return FileLock(folder("locks") / name)


def safe_file_name(name: str, longest: int = 60) -> str:
    """A user's file name as one harmless part of a path, with its suffixes."""
    last_part = re.split(r"[/\\]", name)[-1]
    return re.sub(r"[^\w.-]", "_", last_part)[-longest:].strip(".") or "file"


@contextmanager
def durable(path: Path) -> Iterator[IO[bytes]]:
    """Open a new file, and have its bytes on the disk before going on."""
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def staging() -> Iterator[Path]:
    """An empty folder on the store's disk. Whatever has not been renamed out of it is removed afterwards."""
    path = folder("staging") / new_id()
    try:
        path.mkdir()
        yield path
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise LimitError(DISK_FULL) from error
        raise
    finally:
        shutil.rmtree(path, ignore_errors=True)


def replace_text(path: Path, text: str, *, private: bool = False) -> None:
    with staging() as aside:
        with durable(aside / path.name) as file:
            file.write(text.encode())
        if private:
            (aside / path.name).chmod(0o600)
        move(aside / path.name, path)


def secret(name: str) -> str:
    """A random text that is made once, in a file that only its owner can read."""
    path = folder() / name
    with lock(name):
        if not (path.exists() and path.read_text().strip()):
            replace_text(path, secrets.token_hex(32), private=True)
    return path.read_text().strip()


def remove(path: Path) -> None:
    """Remove a folder at one stroke, so that no reader sees a part of it."""
    doomed = folder("staging") / new_id()
    with suppress(FileNotFoundError):
        move(path, doomed)
    shutil.rmtree(doomed, ignore_errors=True)


def remove_abandoned_staging(older_than: float = 6 * 3600) -> None:
    for path in folder("staging").iterdir():
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_ctime > older_than:
                shutil.rmtree(path, ignore_errors=True)


def bytes_in(path: Path) -> int:
    total = 0
    for parent, _, names in os.walk(path):
        for name in names:
            with suppress(FileNotFoundError):
                total += Path(parent, name).stat().st_size
    return total


def check_free_space(needed: int = 0) -> None:
    """Stop short of a full disk, so that there is always room to record a failure."""
    if shutil.disk_usage(folder()).free - needed < settings().min_free_bytes:
        raise LimitError(DISK_FULL)
