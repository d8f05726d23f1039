"""Node tables: matching their rows to nodes, and reading display names, coordinates and attributes from them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.network import Network, numbered_names
from walkscope.readers.files import unpacked
from walkscope.readers.limits import check_size
from walkscope.readers.options import DEFAULTS, NO_COLUMN, ChoiceError, ReadOptions
from walkscope.readers.placing import place_missing
from walkscope.readers.report import Reading, Report
from walkscope.readers.table import Table
from walkscope.readers.tables import read_table
from walkscope.readers.vocabulary import AXES, LABELS, NODE_IDS, plain
from walkscope.wording import counted, listed, quoted

_BRAINNET = ("x", "y", "z", "colour", "size", "label")
_SGD = (
    *("SGD id", "feature type", "qualifier", "ORF", "gene name", "aliases", "parent", "secondary SGD id"),
    *("chromosome", "start", "stop", "strand", "genetic position", "coordinate version", "sequence version"),
    "description",
)


@dataclass
class NodeData:
    """Per-node columns; positions are NaN where they are unknown."""

    labels: Array | None = None
    positions: Array | None = None
    attributes: dict[str, Array] = field(default_factory=dict)

    def updated(self, newer: "NodeData") -> "NodeData":
        labels = self.labels if newer.labels is None else newer.labels
        if self.labels is not None and newer.labels is not None:
            labels = np.where(newer.labels == "", self.labels, newer.labels)
        positions = self.positions if newer.positions is None else newer.positions
        return NodeData(labels, positions, self.attributes | newer.attributes)

    def display_names(self, names: Array) -> Array | None:
        labels = names if self.labels is None else np.where(self.labels == "", names, self.labels)
        return None if np.array_equal(labels, names) else labels

    def frame(self) -> pd.DataFrame:
        """Text stays an array of objects, which pandas would convert."""
        texts = {name: pd.Series(each, dtype=object) for name, each in self.attributes.items() if each.dtype == object}
        return pd.DataFrame(self.attributes | texts)


@dataclass(frozen=True)
class Match:
    key: str | None
    """The column of names; None when rows follow the order of the nodes."""
    rows: Array
    """Each node's row in the table, or −1."""
    unused: Array
    """The distinct names in the table that no node has."""


def read_node_table(
    path: Path | str, options: ReadOptions, *, sheet: str | None = None, member: str | None = None
) -> Table:
    """The node table, with names for the columns of those well-known files that have no header."""
    own = ReadOptions(header=options.node_header, decimal=options.decimal, encoding=options.encoding, sheet=sheet)
    with unpacked(path, member) as plain_path:
        brainnet = plain_path.suffix.lower() == ".node"
        table = read_table(plain_path, options=own.but(header=False) if brainnet else own)
    check_size(table.name, nodes=len(table))
    if not len(table):
        raise InputError(f"{table.name} has a header but no rows.")
    sgd = len(table.columns) == len(_SGD) and re.fullmatch(r"S\d{9}", table.cells[table.columns[0]][0])
    if not table.has_header and (sgd or (brainnet and len(table.columns) <= len(_BRAINNET))):
        table = replace(table, cells=dict(zip(_SGD if sgd else _BRAINNET, table.cells.values(), strict=False)))
    if brainnet and "label" in table.cells:
        table.cells["label"] = np.where(table.cells["label"] == "-", "", table.cells["label"])
    return table


def match_rows(
    table: Table, names: Array, options: ReadOptions, *, by_order: bool, labels: Array | None = None
) -> Match:
    """Join on the column that names the most nodes. Nodes that the file only counts may go `by_order` instead."""
    key, count = _best_key(table, names, options)
    if by_order and count < len(names):
        from_one = numbered_names(len(names) + 1)[1:]
        key_from_one, count_from_one = _best_key(table, from_one, options)
        if count_from_one == len(names):
            return _match_on(table, key_from_one, from_one)
        if len(table) == len(names):
            return Match(None, np.arange(len(names)), names[:0])
        if not count or not (options.node_id or plain(key) in NODE_IDS):
            raise InputError(
                f"{table.name} has {counted(len(table), 'row')}, but the network has {len(names):,} nodes."
            )
    if labels is not None and count < len(names):
        label_key, label_count = _best_key(table, labels, options)
        if label_count > count:
            return _match_on(table, label_key, labels)
    if count:
        return _match_on(table, key, names)
    counting = numbered_names(len(table) + 1)
    if not table.find(*NODE_IDS) and any(np.array_equal(names, ids) for ids in (counting[:-1], counting[1:])):
        return Match(None, np.arange(len(names)), names[:0])
    raise ChoiceError(
        f"No row of {table.name} names a node of the network. The nodes have names such as {listed(names, 3)}, and "
        f"the table's first row is {table.row_text(0)}. Choose the column of names, or another table.",
        "node_id",
    )


def _best_key(table: Table, names: Array, options: ReadOptions) -> tuple[str, int]:
    """The column that holds the most names, and how many."""
    index, best = pd.Index(names, dtype=object), ("", 0)
    for key in _key_candidates(table, options):
        count = int(index.isin(table.factorize(key)[1]).sum())
        if count == len(names) or (plain(key) == "id" and 2 * count >= len(names)):
            return key, count
        if count > best[1]:
            best = key, count
    return best


def _key_candidates(table: Table, options: ReadOptions) -> Iterable[str]:
    if options.node_id:
        return [table.column(options.node_id, "node_id")]
    named = list(dict.fromkeys(filter(None, map(table.find, NODE_IDS))))
    coordinates = {table.find(*names) for names in AXES.values()}
    others = [column for column in table.columns if column not in named and column not in coordinates]
    # Further columns of numbers are measurements, which can equal numbered names by chance.
    first = table.columns[0]
    return chain(named, (column for column in others if column == first or table.numeric_share(column) < 1))


def _match_on(table: Table, key: str, names: Array) -> Match:
    codes, distinct = table.factorize(key)
    first_rows = np.unique(codes, return_index=True)[1]
    found = pd.Index(distinct, dtype=object).get_indexer(pd.Index(names, dtype=object))
    unused = np.ones(len(distinct), dtype=bool)
    unused[found[found >= 0]] = False
    return Match(key, np.where(found >= 0, first_rows[found], -1), distinct[unused & (distinct != "")])


def lists_nodes(table: Table, match: Match) -> bool:
    """Whether the table is the network's own list of nodes, and not a reference such as every gene of a genome."""
    return plain(match.key or "") in NODE_IDS or _coordinate_columns(table, match.key, DEFAULTS) != {}


def node_data(table: Table, match: Match, options: ReadOptions, report: Report) -> NodeData:
    present = match.rows >= 0
    matched = table.take(match.rows[present])

    def per_node(values: Array) -> Array:
        spread = np.full((len(present), *values.shape[1:]), "" if values.dtype == object else np.nan, values.dtype)
        spread[present] = values
        return spread

    data, used = NodeData(), {"node_id": match.key} if match.key else {}
    others = replace(matched, cells={name: cells for name, cells in matched.cells.items() if name != match.key})
    if (title := others.find(*LABELS)) and len(others) > 2 and len(others.factorize(title)[1]) == 1:
        del others.cells[title]  # it names the specimen
    if options.label != NO_COLUMN and (
        label := table.column(options.label, "label") if options.label else others.find(*LABELS)
    ):
        data.labels, used["label"] = per_node(matched.text(label)), label
    if axes := _coordinate_columns(table, match.key, options):
        points = np.column_stack([matched.numbers(column, missing=True) for column in axes.values()])
        if points.shape[1] == 3 and np.isnan(points[:, 2]).all():
            points = points[:, :2]
        if np.isfinite(points).all(axis=1).any() and (np.nanmax(points, axis=0) > np.nanmin(points, axis=0)).any():
            data.positions = per_node(np.pad(points, ((0, 0), (0, 3 - points.shape[1]))))
            used |= axes
    for column in table.columns:
        if column not in used.values() and (values := attribute_values(matched, column)) is not None:
            data.attributes[column] = per_node(values)
    report.understood |= used
    return data


def report_match(table: Table, match: Match, report: Report) -> None:
    report.nodes_not_in_table = int((match.rows < 0).sum())
    report.understood["node_header"] = "yes" if table.has_header else "no"
    report.notes += table.notes
    if match.key is None:
        report.notes.append(f"The rows of {table.name} are taken in the order of the nodes.")
        return
    if len(match.unused):
        report.notes.append(f"Left out {counted(len(match.unused), 'name')} in {table.name} that the network lacks.")
    codes, distinct = table.factorize(match.key)
    if nameless := int((distinct == "")[codes].sum()):
        report.notes.append(f"Left out {counted(nameless, 'row')} with nothing in {quoted(match.key)}.")
    repeated = match.rows[(match.rows >= 0) & (np.bincount(codes)[codes[match.rows]] > 1)]
    if len(repeated):
        example = quoted(table.cells[match.key][repeated[0]])
        report.notes.append(f"Used the first of several rows for {counted(len(repeated), 'node')}, such as {example}.")


def add_node_table(network: Network, path: Path | str, *, options: ReadOptions = DEFAULTS) -> Reading:
    """The same nodes and edges, with a further table's display names, attributes and any coordinates."""
    table = read_node_table(path, options, sheet=options.sheet, member=options.member)
    by_order = network.labels is None and np.array_equal(network.names, numbered_names(network.n_nodes))
    match = match_rows(table, network.names, options, by_order=by_order, labels=network.labels)
    report = Report(format="Node table", nodes=network.n_nodes, edges=network.n_edges, directed=network.directed)
    report.weighted, report.rows_read = network.weights is not None, len(table)
    report_match(table, match, report)
    known = {str(name): column.to_numpy() for name, column in network.attributes.items()}
    data = NodeData(network.labels, None, known).updated(node_data(table, match, options, report))
    positions = network.positions
    if data.positions is not None:
        positions, report.nodes_without_coordinates = place_missing(data.positions * options.voxel, network.edges)
    labels = data.display_names(network.names)
    return Reading(replace(network, labels=labels, positions=positions, attributes=data.frame()), report)


def _coordinate_columns(table: Table, key: str | None, options: ReadOptions) -> dict[str, str]:
    chosen = {"x": options.x, "y": options.y, "z": options.z}
    if NO_COLUMN in (options.x, options.y):
        return {}
    found = {axis: table.find(*AXES[axis]) for axis in chosen}
    rest = [column for column in table.columns if column != key]
    if not table.has_header and len(rest) in (2, 3) and all(table.numeric_share(column) == 1 for column in rest):
        found = dict(zip("xyz", [*rest, None], strict=False))
    columns = {
        axis: table.column(choice, axis) if choice else found[axis]
        for axis, choice in chosen.items()
        if choice != NO_COLUMN
    }
    axes = {axis: column for axis, column in columns.items() if column}
    if "x" in axes and "y" in axes:
        are_words = any(any(table.head(axes[axis])) and not table.numeric_share(axes[axis]) for axis in "xy")
        return {} if are_words and not options.x else axes
    if any(choice not in (None, NO_COLUMN) for choice in chosen.values()):
        raise ChoiceError("Coordinates need a column for both x and y.", "y" if "x" in axes else "x")
    return {}


def attribute_values(table: Table, column: str) -> Array | None:
    """Numbers or text, and None for an empty column."""
    values = np.asarray(table.values(column))
    return None if values.dtype == object and not any(values) else values
