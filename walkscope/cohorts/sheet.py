"""The sample sheet: a row for each specimen, with its file, its group and its pair."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from walkscope.errors import InputError
from walkscope.readers.files import first_bytes
from walkscope.readers.headers import names_ends
from walkscope.readers.limits import check_limit
from walkscope.readers.options import ReadOptions
from walkscope.readers.tables import read_table
from walkscope.wording import counted, listed, quoted

ROLES = {
    "file": ("file", "file name", "path", "file path"),
    "group": ("group", "condition", "treatment", "genotype", "diagnosis"),
    "pair": ("pair", "pair id", "paired with"),
    "specimen": ("specimen", "sample", "sample id", "sample name", "name", "id"),
    "nodes": ("nodes", "node table", "node file"),
}
"""The titles that each column may have. The first is the one that it is given."""
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
LARGEST_SHEET_BYTES = 400_000
_ROLE_WORD = re.compile("|".join((*ROLES["file"], *ROLES["group"])).encode(), re.IGNORECASE)


@dataclass(frozen=True)
class Specimen:
    name: str
    file: str
    """As the user names it. For a network that came without a file, any text that no other specimen has."""
    group: str = ""
    """Without one, it is in no comparison."""
    pair: str = ""
    layer: int | None = None
    """Its place in a 3D array, which is the file's `variable`."""
    variable: str = ""
    nodes: tuple[str, ...] = ()
    """The files of its node tables."""
    columns: dict[str, str] = field(default_factory=dict)
    """The sheet's other columns."""
    is_stated: bool = False
    """Whether a sheet gave its group, which is otherwise a guess from its name."""

    @property
    def source(self) -> str:
        """What it stays known by, whatever it is renamed to."""
        return self.file if self.layer is None else f"{self.file}:{self.variable}:{self.layer}"


def could_be_sheet(path: Path) -> bool:
    """A quick look, which spares reading every specimen's table."""
    if path.suffix.lower() not in TABLE_SUFFIXES or path.stat().st_size > LARGEST_SHEET_BYTES:
        return False
    return path.suffix.lower() == ".xlsx" or bool(_ROLE_WORD.search(first_bytes(path).replace(b"\0", b"")))


def read_sheet(path: Path, options: ReadOptions) -> pd.DataFrame | None:
    """Its cells as text, with the titles of ROLES. None for a table of edges, or one with neither files nor groups."""
    words = [title for titles in ROLES.values() for title in titles]
    table = read_table(path, options=ReadOptions(encoding=options.encoding), header_words=words)
    titles = {found: role for role, names in ROLES.items() if (found := table.find(*names))}
    if names_ends(table.columns) or not {"file", "group"} & set(titles.values()):
        return None
    check_limit("max_specimens", len(table), path.name)
    return table.to_frame().rename(columns=titles)


def read_groups(path: Path, options: ReadOptions) -> pd.DataFrame:
    """A sheet without files, a plain list of groups, or a design matrix with a column of 0 and 1 for each group."""
    if could_be_sheet(path) and (sheet := read_sheet(path, options)) is not None and "group" in sheet:
        return sheet
    cells = read_table(path, options=ReadOptions(encoding=options.encoding, header=False)).to_frame()
    if cells.shape[1] == 1:
        return cells.set_axis(["group"], axis="columns")
    marks = cells.apply(pd.to_numeric, errors="coerce")
    titles = [f"group {number}" for number in range(1, cells.shape[1] + 1)]
    if marks.iloc[0].isna().all():
        titles, marks = cells.iloc[0].tolist(), marks[1:]
    if not (marks.isin([0, 1]).all(axis=None) and (marks.sum(axis=1) == 1).all()):
        raise InputError(
            f"{path.name} does not give groups. It needs a column titled group, or a column of 0 and 1 for each group."
        )
    return pd.DataFrame({"group": np.array(titles)[marks.to_numpy().argmax(axis=1)]})


def described(specimen: Specimen, row: Mapping[str, str]) -> Specimen:
    """With what a row of a sheet says of it."""
    return replace(
        specimen,
        name=row.get("specimen") or specimen.name,
        group=row.get("group", specimen.group),
        is_stated=specimen.is_stated or "group" in row,
        pair=row.get("pair", "" if "group" in row else specimen.pair),
        columns=specimen.columns | {title: cell for title, cell in row.items() if title not in ROLES},
    )


def with_sheet(specimens: Sequence[Specimen], sheet: pd.DataFrame) -> list[Specimen]:
    """Rows are matched by their specimens' names. The layers of an array have none, so their order serves."""
    rows = sheet.to_dict("records")
    by_name = {row.get("specimen"): row for row in rows}
    if any(each.name in by_name for each in specimens if each.layer is None):
        return [described(each, by_name.get(each.name, {"group": ""})) for each in specimens]
    if "specimen" in sheet and all(each.layer is None for each in specimens):
        raise InputError(
            f"No specimen is named {listed(by_name, 3)}. They are {listed(each.name for each in specimens)}."
        )
    if len(rows) != len(specimens):
        given = counted(len(rows), "group" if "group" in sheet else "pair")
        raise InputError(f"There are {counted(len(specimens), 'specimen')}, but {given}. Give one for each, in order.")
    return [described(each, row) for each, row in zip(specimens, rows, strict=True)]


def checked(specimens: Sequence[Specimen]) -> list[Specimen]:
    """With distinct names, and one spelling for groups that differ only in case."""
    check_limit("max_specimens", len(specimens), "The cohort")
    for source, count in Counter(each.source for each in specimens).items():
        if count > 1:
            raise InputError(f"{quoted(source)} is listed {count} times, and a specimen can count only once.")
    spelling = {each.group.casefold(): each.group for each in reversed(specimens)}
    seen: Counter[str] = Counter()
    tidy = []
    for each in specimens:
        seen[each.name] += 1
        name = each.name if seen[each.name] == 1 else f"{each.name} ({seen[each.name]})"
        tidy.append(replace(each, name=name, group=spelling[each.group.casefold()]))
    return tidy
