"""Networks from files, from data frames, and from SciPy, networkx and igraph."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from walkscope.errors import InputError
from walkscope.images.preview import ImagePreview
from walkscope.readers.assemble import assemble
from walkscope.readers.cells import texts
from walkscope.readers.draft import Draft, draft_of_records, name_nodes_by
from walkscope.readers.files import archive_members, is_workbook
from walkscope.readers.formats.adjacency import draft_of_labelled, draft_of_matrix
from walkscope.readers.formats.edge_table import read_edge_table
from walkscope.readers.formats.registry import FORMATS, find_format, reading_as
from walkscope.readers.grids import sheet_names
from walkscope.readers.headers import names_ends
from walkscope.readers.images.files import is_image, unpacked_but_for_slices
from walkscope.readers.images.reading import read_image
from walkscope.readers.matrices import Matrix
from walkscope.readers.node_tables import read_node_table
from walkscope.readers.options import DEFAULTS, ChoiceError, ReadOptions
from walkscope.readers.report import Reading
from walkscope.readers.table import Table
from walkscope.wording import listed

Nodes: TypeAlias = Path | str | pd.DataFrame | None
_OF_EDGES = re.compile(r"edge|link|interaction|network|adjacency|^out\.", re.IGNORECASE)
_OF_NODES = re.compile(r"node|vertex|vertices|protein\.info|_features", re.IGNORECASE)


def read_network(path: Path | str, *, nodes: Nodes = None, options: ReadOptions = DEFAULTS) -> Reading:
    """Read a network in any format, with an optional node table, and shape it as the options say."""
    with opened(path, options) as source:
        name = find_format(source.path, source.options)
        return source.reading(name, source.draft(name, nodes), source.node_table(nodes))


def from_scipy(
    matrix: Any, *, names: Iterable[object] | None = None, positions: Any = None, options: ReadOptions = DEFAULTS
) -> Reading:
    """From a square sparse or dense matrix, whose rows are the sources. A data frame keeps its labels."""
    if isinstance(matrix, pd.DataFrame) and names is None and positions is None:
        return from_frame(matrix, options=options.but(format="matrix"))
    if isinstance(matrix, pd.DataFrame) and names is None:
        names = matrix.index
    matrix = matrix.copy() if sparse.issparse(matrix) else np.asarray(matrix)
    given = None if names is None else texts(map(str, names))
    if given is not None and matrix.ndim == 2 and len(given) != matrix.shape[0]:
        raise InputError(f"There are {len(given):,} names for {matrix.shape[0]:,} nodes.")
    if sparse.issparse(matrix) and matrix.format == "coo":
        matrix.sum_duplicates()
    draft = draft_of_matrix(matrix, "The matrix", options, given)
    if positions is not None:
        points = np.asarray(positions, dtype=np.float64)
        if points.shape not in ((len(draft.names), 2), (len(draft.names), 3)):
            raise InputError(f"Positions need a row of 2 or 3 numbers for each of the {len(draft.names):,} nodes.")
        draft.nodes = Table.of("the positions", dict(zip("xyz", points.T, strict=False)))
    return assemble(draft, "Matrix", options)


def from_networkx(graph: Any, *, options: ReadOptions = DEFAULTS) -> Reading:
    """From any networkx graph. The node attribute `pos`, or `x`, `y` and `z`, gives the coordinates."""
    nodes = []
    for node, values in graph.nodes(data=True):
        record = dict(values)
        if np.ndim(record.get("pos", 0)) == 1:
            record |= dict(zip("xyz", record.pop("pos"), strict=False))
        nodes.append((str(node), record))
    edges = [(str(source), str(target), values) for source, target, values in graph.edges(data=True)]
    return assemble(draft_of_records("The graph", nodes, edges, graph.is_directed()), "networkx graph", options)


def from_igraph(graph: Any, *, options: ReadOptions = DEFAULTS) -> Reading:
    """From an igraph graph. The vertex attribute `name` gives the names, and `x`, `y` and `z` the coordinates."""
    nodes = [(str(vertex.index), vertex.attributes()) for vertex in graph.vs]
    edges = [(str(edge.source), str(edge.target), edge.attributes()) for edge in graph.es]
    draft = draft_of_records("The graph", nodes, edges, graph.is_directed())
    name_nodes_by(draft, "name")
    return assemble(draft, "igraph graph", options)


def from_frame(frame: pd.DataFrame, *, nodes: Nodes = None, options: ReadOptions = DEFAULTS) -> Reading:
    """From a data frame with a row for each edge, or from a matrix whose rows and columns are labelled."""
    name, table = "The data frame", None if nodes is None else _node_table(nodes, options)
    if options.format == "matrix" or (options.format is None and _is_matrix(frame, options)):
        rows, columns = (None if _only_counts(labels) else texts(map(str, labels)) for labels in frame.axes)
        try:
            values = frame.to_numpy(np.float64, copy=True, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise InputError(f"{name} is not a matrix of numbers: {error}.") from error
        matrix = Matrix(values, rows, columns, np.arange(1, len(frame) + 1))
        return assemble(draft_of_labelled(matrix, name, options), "Matrix", options, table)
    return assemble(read_edge_table(Table.of_frame(name, frame), [], options), "Edge table", options, table)


def _only_counts(labels: pd.Index) -> bool:
    return labels.equals(pd.RangeIndex(len(labels)))


def _is_matrix(frame: pd.DataFrame, options: ReadOptions) -> bool:
    if options.source or options.target or frame.index.nlevels > 1 or names_ends(list(map(str, frame.columns))):
        return False
    labelled = not pd.api.types.is_numeric_dtype(frame.index) or set(frame.index) == set(frame.columns)
    return labelled and all(map(pd.api.types.is_numeric_dtype, frame.dtypes))


@dataclass(frozen=True)
class Source:
    """An unpacked file, and the parts of its archive or workbook that hold the edges and the nodes."""

    original: Path
    path: Path
    options: ReadOptions
    members: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    node_member: str | None = None
    node_sheet: str | None = None

    def draft(self, format_name: str, nodes: Nodes = None, seen: ImagePreview | None = None) -> Draft:
        with reading_as(format_name, self.path):
            if format_name == "image":
                draft = read_image(self.path, self.options, _label_image(nodes), seen)
            elif labels := _label_image(nodes):
                raise InputError(f"{labels.name} is an image, which can give regions only to a network from a mask.")
            else:
                draft = FORMATS[format_name].read(self.path, self.options)
        draft.understood |= {"format": format_name} | ({"member": self.options.member} if self.options.member else {})
        if unread := [sheet for sheet in self.sheets if sheet not in (draft.understood.get("sheet"), self.node_sheet)]:
            draft.notes.append(f"Did not read the other sheets: {listed(unread)}.")
        return draft

    def reading(self, format_name: str, draft: Draft, node_table: Table | None) -> Reading:
        return assemble(draft, FORMATS[format_name].title, self.options, node_table)

    def node_table(self, nodes: Nodes) -> Table | None:
        if _label_image(nodes):
            return None  # it has gone into the draft
        if nodes is not None:
            return _node_table(nodes, self.options)
        if self.node_member:
            return _node_table(self.original, self.options, member=self.node_member)
        return _node_table(self.path, self.options, sheet=self.node_sheet) if self.node_sheet else None


def _label_image(nodes: Nodes) -> Path | None:
    return Path(nodes) if isinstance(nodes, Path | str) and is_image(Path(nodes)) else None


def _node_table(nodes: Path | str | pd.DataFrame, options: ReadOptions, **part: str) -> Table:
    if isinstance(nodes, pd.DataFrame):
        return Table.of_frame("The node table", nodes)
    try:
        return read_node_table(nodes, options.but(encoding=options.node_encoding), **part)
    except ChoiceError as error:
        error.option = "node_encoding" if error.option == "encoding" else error.option
        raise


@contextmanager
def opened(path: Path | str, options: ReadOptions) -> Iterator[Source]:
    original = Path(path)
    members = archive_members(original) if original.is_file() else []
    member, node_member = edges_and_nodes(members, options.member)
    with unpacked_but_for_slices(original, member) as plain_path:
        sheets = sheet_names(plain_path) if is_workbook(plain_path) else []
        sheet, node_sheet = edges_and_nodes(sheets, options.sheet)
        chosen = options.but(member=member if members else None, sheet=sheet)
        yield Source(original, plain_path, chosen, members, sheets, node_member, node_sheet)


def edges_and_nodes(parts: list[str], chosen: str | None) -> tuple[str | None, str | None]:
    """Of several files or sheets, the one for the edges and the one for the nodes, where their names tell."""
    if len(parts) < 2:
        return chosen, None
    names = {part: PurePosixPath(part).name.lower() for part in parts}
    free = [part for part in parts if chosen not in (part, PurePosixPath(part).name)]
    nodes = [part for part in free if _OF_NODES.search(names[part]) and "edge" not in names[part]]
    others = [part for part in parts if part not in nodes]
    edges = others if len(others) == 1 else [part for part in others if _OF_EDGES.search(names[part])]

    def only(candidates: list[str], usual_name: str) -> str | None:
        candidates = [part for part in candidates if PurePosixPath(names[part]).stem == usual_name] or candidates
        return candidates[0] if len(candidates) == 1 else None

    return chosen or only(edges, "edges"), only(nodes, "nodes")
