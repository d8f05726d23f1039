"""Reading every specimen in one way. One that cannot be read is named, and stops no other."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from walkscope.arrays import Array
from walkscope.cohorts.files import Files
from walkscope.cohorts.sheet import Specimen
from walkscope.cohorts.specimens import NEGATIVE, Outline, outline_of
from walkscope.cohorts.stacks import read_stacks
from walkscope.errors import InputError
from walkscope.network import Network
from walkscope.progress import Progress, silent
from walkscope.readers.assemble import assemble
from walkscope.readers.formats.adjacency import draft_of_matrix
from walkscope.readers.formats.arrays import with_node_variables
from walkscope.readers.node_tables import read_node_table
from walkscope.readers.options import ChoiceError, ReadOptions
from walkscope.readers.read import read_network
from walkscope.readers.report import Reading
from walkscope.readers.table import Table
from walkscope.readers.tables import read_table
from walkscope.wording import quoted


def read_specimens(
    rows: Sequence[Specimen],
    files: Files,
    options: ReadOptions,
    *,
    arrays: Mapping[str, Array] | None = None,
    progress: Progress = silent,
) -> Iterator[tuple[str, Outline, Network | None]]:
    """Each one's source, outline and network. `arrays` are stacks that are in memory, by their stand-in for a file."""
    whole = _keeping_all_values(options)

    @lru_cache(maxsize=1)
    def stacks_of(file: str) -> tuple[dict[str, Array], dict[str, Any]]:
        return ({"": arrays[file]}, {}) if arrays and file in arrays else read_stacks(_path(file, files), options)

    @lru_cache(maxsize=1)
    def table_of(names: tuple[str, ...]) -> Table | None:
        return _node_table([_path(name, files) for name in names], options) if names else None

    def read(row: Specimen) -> Reading:
        if row.layer is None:
            nodes = _path(row.nodes[0], files) if row.nodes else None
            return read_network(_path(row.file, files), nodes=nodes, options=whole)
        stacks, others = stacks_of(row.file)
        draft = draft_of_matrix(stacks[row.variable][row.layer], f"Matrix {row.layer + 1}", whole)
        return assemble(with_node_variables(draft, others), "3D array", whole, table_of(row.nodes))

    for done, row in enumerate(rows, start=1):
        yield row.source, *_outlined(read, row, options)
        progress(done / len(rows))


def _outlined(
    read: Callable[[Specimen], Reading], row: Specimen, options: ReadOptions
) -> tuple[Outline, Network | None]:
    try:
        reading = read(row)
        network, report = reading.network, reading.report
        return outline_of(network, options, report.format, report.understood, report.method), network
    except InputError as error:
        return Outline(str(error), error.option if isinstance(error, ChoiceError) else ""), None


def _keeping_all_values(options: ReadOptions) -> ReadOptions:
    """Edges are compared by their signed values before any threshold, so shaping is left to each measurement."""
    if options.contract_chains:
        return options.but(negative=options.negative or NEGATIVE)
    return options.but(negative="absolute", min_weight=None, density=None, unweighted=not options.uses_weights)


def _path(name: str, files: Files) -> Path:
    if name not in files:
        raise InputError(f"The sample sheet names {quoted(name)}, but there is no such file.")
    return files[name]


def _node_table(paths: Sequence[Path], options: ReadOptions) -> Table:
    """Atlases often come as two bare lists in the order of the nodes: their coordinates, and their names."""
    if len(paths) == 1:
        return read_node_table(paths[0], options)
    tables = [read_table(path, options=ReadOptions(encoding=options.node_encoding, header=False)) for path in paths]
    columns: dict[str, Array] = {}
    for path, table in zip(paths, tables, strict=True):
        is_numeric = all(table.numeric_share(column) == 1 for column in table.columns)
        titles = {(True, 2): "xy", (True, 3): "xyz", (False, 1): ["label"]}.get((is_numeric, len(table.columns)))
        if titles is None or len(table) != len(tables[0]) or titles[0] in columns:
            raise InputError(f"{path.name} is neither the nodes' coordinates nor their names. Give one node table.")
        columns |= {title: table.text(column) for title, column in zip(titles, table.columns, strict=True)}
    return Table.of_frame(paths[0].name, pd.DataFrame(columns))
