"""From a heap of files to a list of specimens: which is the sample sheet, which a node table, and which a network."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import TypeAlias

import pandas as pd

from walkscope.arrays import Array
from walkscope.cohorts import sheet as sheets
from walkscope.cohorts.naming import guessed_groups, short_names, stem
from walkscope.cohorts.sheet import Specimen
from walkscope.cohorts.stacks import read_stacks
from walkscope.errors import InputError, LimitError
from walkscope.readers.files import archive_members, extracted
from walkscope.readers.images.files import slice_names
from walkscope.readers.limits import check_limit
from walkscope.readers.options import DEFAULTS, ReadOptions
from walkscope.readers.tables import read_table
from walkscope.wording import listed

Files: TypeAlias = Mapping[str, Path]
"""By the names that their user knows, with / between folders."""
RESULTS_FOLDER = "-results"
"""How the name of a folder ends that a cohort's results were written to. Its files are no specimens."""
FEWEST_DROPPED = 3
"""Two files are more likely a network and its node table."""
_NODE_WORD = re.compile(r"(?<![a-z\d])(?<!lymph.)(nodes?|vertex|vertices)(?![a-z])", re.IGNORECASE)
"""Not in lymph_node_3, nor in atlas_400nodes."""
_EDGE_WORD = re.compile(r"(?<![a-z])(edges?|links?|segments?|edgelist)(?![a-z])", re.IGNORECASE)


def local_files(paths: Sequence[Path], options: ReadOptions) -> dict[str, Path]:
    """These files, those in these folders, and those that a sample sheet among them names.

    Only here does a sheet lead to other places on the disk, so an uploaded one can name nothing but uploads.
    """
    files: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"There is no file {path}.")
        inside = [each for each in path.rglob("*") if each.is_file() and _is_data(each.relative_to(path))]
        files |= {each.absolute().as_posix(): each for each in (inside if path.is_dir() else [path])}
    if not files:
        raise InputError("There are no files to read.")
    root = os.path.commonpath([Path(name).parent for name in files])
    files = {Path(name).relative_to(root).as_posix(): path for name, path in files.items()}
    name, sheet = _sheet_of_files(files, options)
    if sheet is None:
        return files
    named = [cell for column in ("file", "nodes") if column in sheet for cell in map(_slashed, sheet[column]) if cell]
    beside = {cell: files[name].parent / Path(cell).expanduser() for cell in named}
    files |= {cell: path for cell, path in beside.items() if path.is_file()}
    with opened_files(files) as opened:
        if missing := [cell for cell in beside if _match(cell, opened) is None]:
            raise InputError(
                f"{name} names {listed(missing)}, but there is no such file. Paths count from the sheet's folder."
            )
    return files


def holds_cohort(files: Files) -> bool:
    """Whether files that were dropped together are several specimens, and not the parts of one network."""
    with suppress(InputError):
        if _sheet_of_files(files, DEFAULTS)[1] is not None or any(stacks_in(path, DEFAULTS) for path in files.values()):
            return True
    members = [member for path in files.values() for member in _members(path)]
    networks = [name for name in members if not _is_node_table(name)]
    if len(networks) >= FEWEST_DROPPED and any(len(slice_names(path)) == len(members) for path in files.values()):
        return False
    return len(networks) >= FEWEST_DROPPED or len(files) >= FEWEST_DROPPED


def outdated_sheets(files: Files, added: Files, options: ReadOptions) -> list[str]:
    """The sample sheets that one among the added files takes the place of."""
    old, new = ([name for name, _ in _sheets(each, options) if not _is_node_table(name)] for each in (files, added))
    return old if new else []


@contextmanager
def opened_files(files: Files) -> Iterator[dict[str, Path]]:
    """With the files of each zip of specimens in its place. A zip that is one specimen stays as it is."""
    opened: dict[str, Path] = {}
    archives = {name: members for name, path in files.items() if (members := _members(path))}
    with ExitStack() as stack:
        for name, path in files.items():
            networks = [member for member in archives.get(name, ()) if not _is_node_table(member)]
            is_one_specimen = len(networks) == 1 or (
                len(networks) > 1 and len(archives) > 1 and bool(slice_names(path))
            )
            if networks and (len(files) == 1 or not is_one_specimen):
                check_limit("max_specimens", len(networks), name)
                folder = f"{stem(name)}/" if len(archives) > 1 else ""
                opened |= {folder + member: file for member, file in stack.enter_context(extracted(path)).items()}
            else:
                opened[name] = path
        packed = {name: path for name, path in opened.items() if name not in files}
        for name in outdated_sheets(packed, files, DEFAULTS) if packed else ():
            del opened[name]
        yield dict(sorted(opened.items(), key=lambda item: re.sub(r"\d+", lambda found: found[0].zfill(12), item[0])))


def listed_specimens(files: Files, options: ReadOptions) -> list[Specimen]:
    """Those of the sample sheet; or else one for each network and each layer of an array, with guessed groups."""
    name, sheet = _sheet_of_files(files, options)
    if sheet is not None:
        return sheets.checked(_named_by(sheet, name, files, options))
    stacks = {name: found for name, path in files.items() if (found := stacks_in(path, options))}
    if stacks:
        return sheets.checked(_with_side_tables(stacks, files, options))
    tables, given = [name for name in files if _is_node_table(name)], None
    own_tables = {name: _node_table_of(name, tables) for name in files if name not in tables}
    used = {table for own in own_tables.values() for table in own}
    networks = [name for name in files if name not in used]  # a file that serves no specimen is one, whatever its name
    for name, candidate in _sheets(files, options):
        if "specimen" in candidate and set(candidate["specimen"]) & set(short_names(networks)):
            given, networks = candidate, [each for each in networks if each != name]
    groups, pairs = guessed_groups(networks)
    specimens = [
        Specimen(name, file, group, pair, nodes=own_tables.get(file, ()))
        for name, file, group, pair in zip(short_names(networks), networks, groups, pairs, strict=True)
    ]
    return sheets.checked(specimens if given is None else sheets.with_sheet(specimens, given))


def layers_of(file: str, stacks: Mapping[str, Array], *, named: bool) -> list[Specimen]:
    """Where there are several arrays, each is `named` as a group, by its variable or its file."""
    specimens = []
    for variable, stack in stacks.items():
        group = variable if len(stacks) > 1 else PurePosixPath(stem(file)).name if named else ""
        specimens += [
            Specimen(f"{group or 'specimen'} {layer + 1}", file, group, layer=layer, variable=variable)
            for layer in range(len(stack))
        ]
    return specimens


def _named_by(sheet: pd.DataFrame, sheet_name: str, files: Files, options: ReadOptions) -> list[Specimen]:
    if "group" not in sheet:
        raise InputError(f"{sheet_name} needs a column titled group. It has {listed(sheet.columns)}.")
    if (sheet["file"] == "").any():
        raise InputError(f"Specimen {(sheet['file'] == '').argmax() + 1} of {sheet_name} has no file.")
    found = [_match(cell, files) or cell for cell in map(_slashed, sheet["file"])]
    tables = [name for name in files if _is_node_table(name) and name not in found]
    specimens: list[Specimen] = []
    layers = {
        file: layers_of(file, stacks_in(files[file], options), named=True) for file in set(found) if file in files
    }
    for name, file, row in zip(short_names(found), found, sheet.to_dict("records"), strict=True):
        own = _slashed(row.get("nodes", ""))
        nodes = (_match(own, files) or own,) if own else () if "nodes" in sheet else _node_table_of(file, tables)
        taken = layers.get(file) or [Specimen(name, file)]
        if found.count(file) == len(taken):  # a row for each layer, and not one for the whole array
            taken = [taken[sum(each.file == file for each in specimens)]]
        specimens += [sheets.described(replace(each, nodes=nodes), row) for each in taken]
    return specimens


def _with_side_tables(stacks: Mapping[str, Mapping[str, Array]], files: Files, options: ReadOptions) -> list[Specimen]:
    """Beside an array, a table with a row for each specimen gives the groups, and any other describes the nodes."""
    specimens = [each for file, found in stacks.items() for each in layers_of(file, found, named=len(stacks) > 1)]
    tables = []
    for name in (name for name in files if name not in stacks):
        if files[name].suffix.lower() not in (*sheets.TABLE_SUFFIXES, ".node"):
            specimens.append(Specimen(stem(name), name))
        elif not _is_node_table(name) and len(read_table(files[name], ragged=True)) - len(specimens) in (-1, 0, 1):
            specimens = sheets.with_sheet(specimens, sheets.read_groups(files[name], options))
        else:
            tables.append(name)
    return [replace(each, nodes=tuple(tables)) for each in specimens]


def stacks_in(path: Path, options: ReadOptions) -> dict[str, Array]:
    """A file that cannot be opened counts as one specimen, whose reading will say what is wrong."""
    try:
        return read_stacks(path, options)[0]
    except LimitError:
        raise
    except InputError:
        return {}


def _sheets(files: Files, options: ReadOptions) -> Iterator[tuple[str, pd.DataFrame]]:
    for name, path in files.items():
        try:
            if sheets.could_be_sheet(path) and (sheet := sheets.read_sheet(path, options)) is not None:
                yield name, sheet
        except InputError:
            if len(files) == 1:
                raise


def _sheet_of_files(files: Files, options: ReadOptions) -> tuple[str, pd.DataFrame | None]:
    found = [(name, sheet) for name, sheet in _sheets(files, options) if "file" in sheet and not _is_node_table(name)]
    if len(found) > 1:
        raise InputError(f"There are several sample sheets: {listed(name for name, _ in found)}. Keep one.")
    return found[0] if found else ("", None)


def _match(cell: str, files: Files) -> str | None:
    """The one file whose name ends most like the cell, since an upload has lost its folders."""
    if cell in files:
        return cell
    wanted = PurePosixPath(cell.casefold()).parts[::-1]
    names = {name: PurePosixPath(name.casefold()).parts[::-1] for name in files}
    fitting = [name for name, parts in names.items() if all(a == b for a, b in zip(wanted, parts, strict=False))]
    fitting = fitting or [name for name in files if PurePosixPath(stem(name)).name.casefold() == cell.casefold()]
    return fitting[0] if len(fitting) == 1 else None


def _is_node_table(name: str) -> bool:
    last = PurePosixPath(name).name
    return bool(_NODE_WORD.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", last))) and not _EDGE_WORD.search(last)


def _node_table_of(file: str, tables: Sequence[str]) -> tuple[str, ...]:
    """The table that is named like the file, or else one that is named after no specimen and so serves all."""

    own = [table for table in tables if _bare(table) == _bare(file)]
    is_common = len(tables) == 1 and not re.search(r"\d", PurePosixPath(tables[0]).name)
    return tuple(own[:1] or (tables if is_common else ()))


@lru_cache(maxsize=8192)
def _bare(name: str) -> str:
    return re.sub(r"[\W_]+", "", _EDGE_WORD.sub("", _NODE_WORD.sub("", stem(name)))).casefold()


def _members(path: Path) -> list[str]:
    with suppress(InputError):
        return archive_members(path)
    return []


def _is_data(inner: Path) -> bool:
    return not any(part.endswith(RESULTS_FOLDER) for part in inner.parent.parts) and not any(
        part.lower().startswith((".", "~$", "readme", "licen", "thumbs.db")) for part in inner.parts
    )


def _slashed(cell: str) -> str:
    return cell.replace("\\", "/").removeprefix("./")
