"""Opening files: limits on bytes, gzip and zip, and text."""

import gzip
import math
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, TextIO

from walkscope.errors import InputError
from walkscope.readers.limits import check_limit
from walkscope.readers.options import ChoiceError
from walkscope.settings import settings
from walkscope.wording import listed, quoted

CHUNK = 1 << 20
_DEEPEST_NESTING = 3
_SHORTEST_EDGE = 10
_GZIP = b"\x1f\x8b"
_MAT_PACKING = 30
_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)


@contextmanager
def open_text(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """The file's text, with every kind of line end as a newline."""
    try:
        with path.open(encoding="utf-8-sig" if encoding == "utf-8" else encoding) as text:
            yield text
    except UnicodeError as error:
        raise ChoiceError(
            f"{path.name} is not {encoding.upper()} text. If it is a table, save it as CSV UTF-8, "
            "or choose its encoding.",
            "encoding",
        ) from error


def first_bytes(path: Path, count: int = 4096) -> bytes:
    with path.open("rb") as file:
        return file.read(count)


def count_lines(path: Path, *, stop_after: int) -> int:
    """About how many lines there are, without holding any."""
    feeds = returns = 0
    with path.open("rb") as file:
        while max(feeds, returns) <= stop_after and (chunk := file.read(CHUNK)):
            feeds, returns = feeds + chunk.count(b"\n"), returns + chunk.count(b"\r")
    return max(feeds, returns)


def check_edge_count(path: Path, edge: bytes) -> None:
    """Count the matches of a pattern that each edge has, before a parser that needs the whole file holds it."""
    if path.stat().st_size > settings().max_edges * _SHORTEST_EDGE:
        count = 0
        with path.open("rb") as file:
            while chunk := file.read(CHUNK):
                count += len(re.findall(edge, chunk))
                check_limit("max_edges", count, path.name)


def zip_names(path: Path) -> list[str]:
    """What a zip file holds, once its unpacked size is known to be within the limit. Nothing for another file."""
    if first_bytes(path, 4) not in (b"PK\x03\x04", b"PK\x05\x06"):
        return []
    with _undamaged(path), zipfile.ZipFile(path) as archive:
        # zipfile never yields more than the size that an entry declares.
        check_limit("max_unpacked_bytes", sum(entry.file_size for entry in archive.infolist()), path.name)
        if names := [entry.filename for entry in archive.infolist() if not entry.is_dir()]:
            return names
    raise InputError(f"{path.name} is an empty archive.")


def is_workbook(path: Path) -> bool:
    return "xl/workbook.xml" in zip_names(path)


def archive_members(path: Path) -> list[str]:
    """The user's files in a zip archive. Workbooks and .npz files are zip files too, but are read whole."""
    names = zip_names(path)
    arrays = path.suffix.lower() != ".zip" and all(name.endswith(".npy") for name in names)
    if arrays or "format.npy" in names or "xl/workbook.xml" in names:
        return []
    if "mimetype" in names and "content.xml" in names:
        raise InputError(f"{path.name} is an OpenDocument file. Save it as .xlsx or CSV.")
    return [name for name in names if not PurePosixPath(name).name.lower().startswith((".", "readme", "licen"))]


@contextmanager
def unpacked(path: Path | str, member: str | None = None) -> Iterator[Path]:
    """The file itself, or what gzip or zip wraps, as a temporary file with the inner name."""
    path = Path(path)
    _check_file(path)
    check_limit("max_file_bytes", path.stat().st_size, path.name)
    with ExitStack() as stack:
        for _ in range(_DEEPEST_NESTING):
            members = archive_members(path)
            if not members and first_bytes(path, 2) != _GZIP:
                break
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="walkscope-")))
            path = _unzip(path, _chosen(path, members, member), folder) if members else _gunzip(path, folder)
            member = None if members else member
            _check_file(path)
        yield path


@contextmanager
def extracted(path: Path) -> Iterator[dict[str, Path]]:
    """Each of a zip archive's files, as a temporary file."""
    with tempfile.TemporaryDirectory(prefix="walkscope-") as root:
        yield {member: _unzip(path, member, Path(tempfile.mkdtemp(dir=root))) for member in archive_members(path)}


def unpacked_size(path: Path, enough: int) -> float:
    """The bytes that a reader meets, counted until they pass `enough`. Infinite for packing within packing."""
    size = path.stat().st_size
    if first_bytes(path, 6) == b"MATLAB":
        return size * _MAT_PACKING
    if size <= enough:
        with _undamaged(path):
            for content in _packed_contents(path, enough + 1):
                size += len(content)
                if size > enough or content.startswith((b"PK\x03\x04", _GZIP, b"MATLAB")):
                    return math.inf
    return size


def _packed_contents(path: Path, most: int) -> Iterator[bytes]:
    if first_bytes(path, 2) == _GZIP:
        with gzip.open(path) as packed:
            yield packed.read(most)
    elif names := zip_names(path):
        with zipfile.ZipFile(path) as archive:
            for name in names:
                with archive.open(name) as member:
                    yield member.read(most)


def _check_file(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path} is a folder, not a file." if path.is_dir() else f"There is no file {path}.")
    try:
        if not first_bytes(path, 1):
            raise InputError(f"{path.name} is empty.")
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from error


def _chosen(path: Path, members: list[str], member: str | None) -> str:
    matches = [name for name in members if member in (None, name, PurePosixPath(name).name)]
    if len(matches) == 1:
        return matches[0]
    problem = "holds several files" if matches else f"holds no {quoted(member)}"
    raise ChoiceError(f"{path.name} {problem}. Choose one of {listed(members)}.", "member")


def _unzip(path: Path, member: str, folder: Path) -> Path:
    with _undamaged(path), zipfile.ZipFile(path) as archive, archive.open(member) as packed:
        return _copy(packed, folder, member, path.name)


def _gunzip(path: Path, folder: Path) -> Path:
    with _undamaged(path):
        if path.stat().st_size > 4:
            with path.open("rb") as file:
                file.seek(-4, 2)
                declared = int.from_bytes(file.read(), "little")
            # The size at the end is modulo 4 GiB, and is noise in a truncated file; deflate packs 1,032 to 1 at best.
            if declared <= 1032 * path.stat().st_size:
                check_limit("max_unpacked_bytes", declared, path.name)
        with gzip.open(path) as packed:
            return _copy(packed, folder, path.stem if path.suffix.lower() == ".gz" else path.name, path.name)


def _copy(packed: IO[bytes] | gzip.GzipFile, folder: Path, inner_name: str, outer_name: str) -> Path:
    """Only the last part of the inner name is used, so nothing lands outside the folder."""
    name = "".join("_" if char in '\\:*?"<>|' else char for char in PurePosixPath(inner_name).name)
    target, written, limit = folder / (name[-60:].strip(". ") or "file"), 0, settings().max_unpacked_bytes
    with target.open("wb") as file:
        while written <= limit and (chunk := packed.read(CHUNK)):
            written += file.write(chunk)
    check_limit("max_unpacked_bytes", written, outer_name)
    return target


@contextmanager
def _undamaged(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(f"{path.name} cannot be unpacked: it is damaged, incomplete or has a password.") from error
