"""Traced structures: Amira SpatialGraph and SWC."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.network import numbered_names
from walkscope.readers.draft import Draft, check_distinct
from walkscope.readers.files import CHUNK, first_bytes
from walkscope.readers.limits import check_size
from walkscope.readers.options import ReadOptions
from walkscope.readers.table import Table
from walkscope.readers.tables import read_table
from walkscope.readers.units import unit_in
from walkscope.segments import CentreLines
from walkscope.wording import quoted

_SWC_COLUMNS = ("id", "type", "x", "y", "z", "radius", "parent")
_COUNT = re.compile(rb"^\s*(?:define\s+|n)(VERTEX|EDGE|POINT)\s+(\d+)", re.MULTILINE)
_FIELD = re.compile(rb"(VERTEX|EDGE|POINT)\s*\{\s*(\w+)(?:\[(\d+)\])?\s+(\S+)\s*\}\s*=?\s*@(\d+)")
_UNIT = re.compile(rb'Units\s*\{\s*Coordinates\s+"([^"]+)"')
_BINARY_TYPES = {b"float": "f4", b"double": "f8", b"int": "i4", b"short": "i2", b"byte": "u1"}


def read_swc(path: Path, options: ReadOptions) -> Draft:
    table = read_table(path, options=options)
    if len(table.columns) < len(_SWC_COLUMNS):
        raise InputError(f"{path.name} is not SWC, which has seven columns: {', '.join(_SWC_COLUMNS)}.")
    check_size(path.name, nodes=len(table))
    table = replace(table, cells=dict(zip(_SWC_COLUMNS, table.cells.values(), strict=False)))
    ids, parent_ids = table.numbers("id"), table.numbers("parent")
    names = Table.of(path.name, {"id": ids}).text("id")
    check_distinct(names, path.name)
    parents = pd.Index(ids).get_indexer(parent_ids)
    if (orphans := (parents < 0) & (parent_ids > 0)).any():
        row = int(np.argmax(orphans))
        raise InputError(f"{table.where(row)} has the parent {parent_ids[row]:.0f}, which no row defines.")
    children = np.flatnonzero(parents >= 0)
    ends = np.column_stack([parents[children], children])
    columns = {column: table.numbers(column) for column in _SWC_COLUMNS[1:-1]}
    points = np.column_stack([columns[axis] for axis in "xyz"]) * options.voxel
    lengths = np.linalg.norm(points[ends[:, 0]] - points[ends[:, 1]], axis=1)
    return Draft(names, ends, Table.of(path.name, {"length": lengths}, "Edge"), nodes=Table.of(path.name, columns))


def read_amira(path: Path, options: ReadOptions) -> Draft:
    """The vertices are the nodes. An edge's points give its length, and the mean of each of their values."""
    fields = _amira_fields(path)
    vertices, ends = fields["VERTEX"].pop("VertexCoordinates"), fields["EDGE"].pop("EdgeConnectivity").astype(np.int64)
    if len(ends) and not 0 <= ends.min() <= ends.max() < len(vertices):
        raise InputError(f"An edge of {path.name} names a vertex that the file does not have.")
    sizes, points = fields["EDGE"].pop("NumEdgePoints", None), fields["POINT"].pop("EdgePointCoordinates", None)
    columns, lines = _single_columns(fields["EDGE"]), None
    if sizes is not None and points is not None:
        if sizes.sum() != len(points) or (sizes < 0).any():
            raise InputError(f"The edges of {path.name} count {sizes.sum():,.0f} points, but it has {len(points):,}.")
        offsets = np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])
        lines = CentreLines(points, offsets, _single_columns(fields["POINT"]))
        for name, values in lines.columns.items():
            columns[name] = np.bincount(lines.owners, values, len(ends)) / np.maximum(sizes[:, 0], 1)
        columns["length"] = replace(lines, points=points * options.voxel).lengths
    nodes = Table.of(
        path.name, dict(zip("xyz", vertices.T, strict=False)) | _single_columns(fields["VERTEX"]), "Vertex"
    )
    edges = Table.of(path.name, columns, "Edge")
    draft = Draft(numbered_names(len(vertices)), ends, edges, nodes=nodes, centre_lines=lines, unnamed=True)
    draft.radius = edges.find("thickness")  # Amira's word for the radius
    if stated := _UNIT.search(first_bytes(path, CHUNK)):
        draft.unit = unit_in(stated[1].decode("latin-1").removeprefix("Â"))
    return draft


def _amira_fields(path: Path) -> dict[str, dict[str, Array]]:
    head = first_bytes(path, CHUNK)
    counts = {owner.decode(): int(count) for owner, count in _COUNT.findall(head)}
    if b"VertexCoordinates" not in head or b"EdgeConnectivity" not in head:
        raise InputError(
            f"{path.name} is not an Amira SpatialGraph. For an image or a surface, trace it in Amira first."
        )
    check_size(path.name, nodes=counts.get("VERTEX", 0), edges=counts.get("EDGE", 0))
    kind = head[:80].splitlines()[0]
    content, place = path.read_bytes(), 0
    fields: dict[str, dict[str, Array]] = {"VERTEX": {}, "EDGE": {}, "POINT": {}}
    for owner, type_name, width, name, section in sorted(_FIELD.findall(head), key=lambda found: int(found[4])):
        shape = (counts.get(owner.decode(), 0), int(width or 1))
        marker = re.compile(rb"[\r\n]@" + section + rb"[ \t]*(?:\r\n?|\n|$)").search(content, place)
        if marker is None:
            raise InputError(f"{path.name} is incomplete: the data for {quoted(name.decode())} is missing.")
        if b"BINARY" in kind:
            dtype = np.dtype(("<" if b"LITTLE" in kind else ">") + _BINARY_TYPES[type_name])
            values = np.frombuffer(content, dtype, shape[0] * shape[1], marker.end())
            place = marker.end() + values.nbytes
        else:
            end = content.find(b"@", marker.end())
            values = np.fromstring(content[marker.end() : end if end >= 0 else None].strip(), sep=" ")
        if values.size != shape[0] * shape[1]:
            found = f"{values.size:,} values for {quoted(name.decode())}"
            raise InputError(f"{path.name} has {found}, where it declares {shape[0] * shape[1]:,}.")
        fields[owner.decode()][name.decode()] = values.astype(np.float64).reshape(shape)
    return fields


def _single_columns(fields: dict[str, Array]) -> dict[str, Array]:
    return {name: values[:, 0] for name, values in fields.items() if values.shape[1] == 1}
