"""From what a file lists to a network and its report, in the same way for every format."""

from dataclasses import replace

import numpy as np

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.network import Network
from walkscope.readers import shaping
from walkscope.readers.advice import advise
from walkscope.readers.chains import contracted
from walkscope.readers.check import check_outcome
from walkscope.readers.draft import Draft, can_name_nodes, natural_order, ranks_of
from walkscope.readers.filters import filtered
from walkscope.readers.limits import check_size
from walkscope.readers.node_tables import Match, NodeData, lists_nodes, match_rows, node_data, report_match
from walkscope.readers.options import NO_COLUMN, ReadOptions
from walkscope.readers.placing import place_missing
from walkscope.readers.report import Reading, Report
from walkscope.readers.roles import listed_segments
from walkscope.readers.table import Table
from walkscope.readers.units import conversion, unit_in
from walkscope.readers.vocabulary import EXPORTED_LAYOUT, EXPORTED_ORDER, NODE_IDS
from walkscope.segments import Segments


def assemble(draft: Draft, format_title: str, options: ReadOptions, node_table: Table | None = None) -> Reading:
    title = draft.dialect.title if format_title == "Edge table" else format_title
    report = Report(format=title, understood=draft.understood, rows_read=len(draft.ends), advice=draft.advice)
    if draft.scaled:
        options = options.but(voxel_x=None, voxel_y=None, voxel_z=None)
    if not len(draft.ends):
        raise InputError(f"{draft.edges.name} has no edges.")
    check_outcome(draft, options, report)
    if options.where:
        draft = filtered(draft, options.where)
    report.method = draft.method
    report.notes += draft.notes
    names, ends, data = _nodes(draft, node_table, options, report)
    segments, unit = listed_segments(draft, ends, data.attributes, options, report)
    segments = shaping.usable(segments, draft, options, report)

    positions = None
    if data.positions is not None:
        pixel = draft.pixel_size if options.voxel == (1, 1, 1) else 1
        scale, unit = _coordinate_scale(unit, options, report)
        positions, report.nodes_without_coordinates = place_missing(data.positions * scale * pixel, segments.ends)
        segments = _with_lines_from_first_ends(segments, positions)
    segments = shaping.thresholded(segments, len(names), options, report)
    labels, attributes = data.display_names(names), data.frame()
    if options.contract_chains:
        segments, kept = contracted(segments, positions, len(names), report)
        names, attributes = names[kept], attributes.iloc[kept].reset_index(drop=True) if len(attributes) else attributes
        labels, positions = (None if values is None else values[kept] for values in (labels, positions))

    segments = shaping.finished(segments, options, report)
    network = Network.of_segments(
        names, segments, report.directed, positions=positions, labels=labels, attributes=attributes, unit=unit
    )
    check_size(draft.edges.name, nodes=len(names), edges=network.n_edges)
    report.nodes, report.edges, report.weighted = len(names), network.n_edges, network.weights is not None
    report.isolated_nodes = int((np.bincount(network.edges.ravel(), minlength=len(names)) == 0).sum())
    report.duplicates_merged += len(segments) - network.n_edges
    report.understood |= {"unit": unit} if unit else {}
    advise(network, draft, options, report)
    return Reading(network, report)


def _nodes(draft: Draft, table: Table | None, options: ReadOptions, report: Report) -> tuple[Array, Array, NodeData]:
    """The names, the ends as numbers among them, and what the file and the node table say of each node."""
    listed = len(draft.names)
    names, order, from_table = draft.names, np.arange(listed), NodeData()
    if table is not None:
        names, order, from_table = _join(draft, table, options, report)
        options = ReadOptions(**_turned_down(options))
    own = NodeData()
    if draft.nodes is not None:
        if EXPORTED_LAYOUT in draft.nodes.cells:  # its positions are a drawing's
            for column in (EXPORTED_LAYOUT, *"xyz"):
                draft.nodes.cells.pop(column, None)
        own_report = report if table is None else Report(format="")
        own = node_data(draft.nodes, Match(None, np.where(order < listed, order, -1), names[:0]), options, own_report)
    return names, draft.ends if table is None else ranks_of(order)[draft.ends], own.updated(from_table)


def _join(draft: Draft, table: Table, options: ReadOptions, report: Report) -> tuple[Array, Array, NodeData]:
    """The names with any that the table adds, the place that each had before, and the table's data."""
    names, match = draft.names, match_rows(table, draft.names, options, by_order=draft.unnamed)
    isolated = lists_nodes(table, match) if options.isolated_nodes is None else options.isolated_nodes
    if match.key is None:
        key = table.column(options.node_id, "node_id") if options.node_id else table.find(*NODE_IDS, "label")
        if key and can_name_nodes(table.text(key)):
            names, match = table.text(key), replace(match, key=key)
    elif draft.unnamed and (match.rows >= 0).all() and not len(match.unused):
        names = table.text(match.key)[match.rows]  # the table may count from 1
    elif isolated and len(match.unused):
        names = np.concatenate([names, match.unused])
        match = match_rows(table, names, options.but(node_id=match.key), by_order=False)

    order = natural_order(names) if draft.sortable and len(names) > len(draft.names) else np.arange(len(names))
    if EXPORTED_ORDER in table.cells:
        order = np.argsort(np.append(table.numbers(EXPORTED_ORDER, missing=True), np.nan)[match.rows], kind="stable")
        del table.cells[EXPORTED_ORDER]
    match = replace(match, rows=match.rows[order])
    report.understood["isolated_nodes"] = "yes" if isolated else "no"
    report_match(table, match, report)
    return names[order], order, node_data(table, match, options, report)


def _turned_down(options: ReadOptions) -> dict:
    """Chosen columns are the node table's, but "none" holds for the network's own node columns as well."""
    return {option: NO_COLUMN for option in ("label", "x", "y", "z") if getattr(options, option) == NO_COLUMN}


def _coordinate_scale(unit: str | None, options: ReadOptions, report: Report) -> tuple[Array, str | None]:
    """What brings the coordinates into the unit of the lengths; and that unit, or else their own."""
    own = unit_in(report.understood.get("x", "")) if options.voxel == (1, 1, 1) and not options.unit else None
    return np.array(options.voxel) * conversion(own, unit), unit or own


def _with_lines_from_first_ends(segments: Segments, positions: Array) -> Segments:
    """Some programs forget which end of an undirected edge came first, while its centre line keeps its course."""
    lines = segments.centre_lines
    if lines is None or not len(lines.points):
        return segments
    tips = lines.points.take(np.column_stack([lines.offsets[:-1], lines.offsets[1:] - 1]), axis=0, mode="clip")
    ends = positions[segments.ends]
    forwards, backwards = (np.linalg.norm(each - ends, axis=2).sum(axis=1) for each in (tips, tips[:, ::-1]))
    return replace(segments, centre_lines=lines.take(np.arange(len(segments)), backwards < forwards))
