"""Contracting the chains of a tracing, so that each runs from junction to junction as one segment."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components, dijkstra

from walkscope.arrays import Array
from walkscope.edge_lists import edge_matrix, edges_among, piece_labels
from walkscope.readers.options import ChoiceError
from walkscope.readers.report import Report
from walkscope.readers.vocabulary import plain
from walkscope.segments import CHAIN_VOLUME, CentreLines, Segments
from walkscope.wording import counted

_ADDS_UP = re.compile(r"length|volume|voxels|resistance")


def chain_points(ends: Array, n_nodes: int, directed: bool) -> Array:
    """Which nodes only lead from one neighbour to another."""
    leaving, arriving = (np.bincount(side, minlength=n_nodes) for side in ends.T)
    lowest, highest = np.full(n_nodes, n_nodes), np.full(n_nodes, -1)
    np.minimum.at(lowest, ends.ravel(), ends[:, ::-1].ravel().astype(np.int64))
    np.maximum.at(highest, ends.ravel(), ends[:, ::-1].ravel().astype(np.int64))
    return (leaving + arriving == 2) & (lowest != highest) & ((leaving == 1) | (not directed))


def open_chain_sizes(ends: Array, inner: Array) -> Array:
    """The number of `inner` points in each chain that leads from one junction to another."""
    chains = np.zeros(len(inner), np.int64)
    chains[inner] = piece_labels(int(inner.sum()), edges_among(inner, ends))
    both_ways = np.vstack([ends, ends[:, ::-1]])
    points, junctions = both_ways[inner[both_ways[:, 0]] & ~inner[both_ways[:, 1]]].T
    reached = np.unique(chains[points] * len(inner) + junctions) // len(inner)
    sizes = np.bincount(chains[inner])
    return sizes[np.bincount(reached, minlength=len(sizes)) == 2]


def contracted(segments: Segments, positions: Array | None, n_nodes: int, report: Report) -> tuple[Segments, Array]:
    """Each chain as one segment, and the nodes that remain.

    A chain has its summed length, its weakest weight, and the radius that gives it the same resistance to flow.
    Without a length column, a piece's length is the distance between its ends, or else 1. A ring without any junction
    has no ends to keep, and stays as it is.
    """
    if segments.lengths is None:
        segments = _measured(segments, positions, report)
    inner = chain_points(segments.ends, n_nodes, report.directed)
    rows, backwards, starts = _along_chains(segments.ends, inner)
    pieces = segments.take(rows, backwards)
    ends = np.column_stack([pieces.ends[starts, 0], pieces.ends[np.append(starts[1:], len(rows)) - 1, 1]])
    whole = _joined(pieces, starts, (np.cumsum(~inner) - 1).astype(np.int32)[ends], report)
    if lines := pieces.centre_lines or _straight_lines(pieces, positions):
        whole = replace(whole, centre_lines=_joined_lines(lines, starts))

    is_open = ends[:, 0] != ends[:, 1]
    if not is_open.any():
        raise ChoiceError("Contracting the chains leaves no edges, since each returns to its start.", "contract_chains")
    report.points_contracted = int(inner.sum())
    if loops := int((~is_open).sum()):
        report.notes.append(f"Removed {counted(loops, 'chain')} with both ends at one junction.")
    return whole.take(is_open), np.flatnonzero(~inner)


def _measured(segments: Segments, positions: Array | None, report: Report) -> Segments:
    """With no lengths to tell them apart, rows between the same points are one piece."""
    simple = segments.merged(report.directed)
    first = segments.take(np.unique(segments.pair_keys(report.directed), return_index=True)[1])
    report.duplicates_merged += len(segments) - len(first)
    lines = first.centre_lines or _straight_lines(first, positions)
    lengths = lines.lengths if lines else np.ones(len(first))
    return replace(first, weights=simple.weights, signs=simple.signs, lengths=lengths)


def _along_chains(ends: Array, inner: Array) -> tuple[Array, Array, Array]:
    """The rows in their order along each chain, which of them point back, and where each chain starts.

    The points of rings are taken out of `inner`.
    """
    flat, count = ends.ravel(), len(ends)
    slots = np.flatnonzero(inner[flat])
    joined = (slots[np.argsort(flat[slots], kind="stable")] // 2).reshape(-1, 2)
    touching = edge_matrix(count, joined)
    chains = connected_components(touching, directed=False)[1]
    in_ring = np.bincount(np.repeat(chains, 2), ~inner[flat])[chains] == 0
    inner[ends[in_ring]] = False
    chains = np.where(in_ring, count + np.arange(count), chains)

    outer = np.flatnonzero(~inner[flat])
    entries = outer[np.lexsort((outer % 2, chains[outer // 2]))][::2]  # at a first end, where the chain has one
    steps, before, _ = dijkstra(touching, False, entries // 2, return_predecessors=True, min_only=True)
    comes_from_second = (ends[np.maximum(before, 0)] == ends[:, 1:]).any(axis=1) & inner[ends[:, 1]]
    backwards = np.where(before < 0, inner[ends[:, 0]], comes_from_second)
    rows = np.lexsort((steps, chains))
    return rows, backwards[rows], np.flatnonzero(steps[rows] == 0)


def _joined(pieces: Segments, starts: Array, ends: Array, report: Report) -> Segments:
    assert pieces.lengths is not None
    chains = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(pieces)))
    lengths = np.add.reduceat(pieces.lengths, starts)
    shares = np.divide(pieces.lengths, lengths[chains], out=1 / np.bincount(chains)[chains], where=lengths[chains] > 0)
    in_roles = {report.understood.get(role) for role in ("weight", "length", "radius", "diameter")}
    columns = {
        name: _joined_column(column, starts, chains, shares)
        for name, column in pieces.columns.items()
        if name not in in_roles
    }
    whole = Segments(ends, lengths=lengths, repeats=pieces.repeats)
    if pieces.weights is not None:
        weakest = np.lexsort((pieces.weights, chains))[starts]
        signs = None if pieces.signs is None else pieces.signs[weakest]
        whole = replace(whole, weights=pieces.weights[weakest], signs=signs)
    if pieces.radii is not None and pieces.volumes is not None:
        radii = np.where(pieces.radii > 0, pieces.radii, pieces.radii[pieces.radii > 0].min(initial=np.inf))
        whole = replace(whole, radii=np.add.reduceat(shares / radii**4, starts) ** -0.25)
        volumes = np.add.reduceat(pieces.volumes, starts)
        columns[CHAIN_VOLUME] = np.where(volumes > 0, volumes, volumes[volumes > 0].min(initial=np.inf) / 1000)
    return replace(whole, columns=pd.DataFrame(columns))


def _joined_column(column: pd.Series, starts: Array, chains: Array, shares: Array) -> Array | pd.Categorical:
    """Amounts add up, and other numbers are averaged by length. Text keeps each of its values."""
    values = column.to_numpy()
    if values.dtype != object and _ADDS_UP.search(plain(str(column.name))):
        return np.add.reduceat(values, starts)
    joined, varies = values[starts], np.logical_or.reduceat(values != values[starts][chains], starts)
    if values.dtype != object:
        return np.where(varies, np.add.reduceat(values * shares, starts), joined) if varies.any() else joined
    stops = np.append(starts[1:], len(values))
    for chain in np.flatnonzero(varies):
        joined[chain] = "; ".join(filter(None, dict.fromkeys(values[starts[chain] : stops[chain]])))
    return pd.Categorical(joined)


def _straight_lines(segments: Segments, positions: Array | None) -> CentreLines | None:
    if positions is None:
        return None
    columns = {} if segments.radii is None else {"radius": np.repeat(segments.radii, 2)}
    return replace(CentreLines.straight(positions, segments.ends), columns=columns)


def _joined_lines(lines: CentreLines, starts: Array) -> CentreLines:
    """The point at which two pieces meet is kept once."""
    offsets = lines.offsets[np.append(starts, len(lines.offsets) - 1)]
    repeated = np.zeros(len(lines.points) + 1, dtype=bool)
    repeated[lines.offsets] = True
    repeated[offsets] = False
    repeated[1:-1] &= (lines.points[1:] == lines.points[:-1]).all(axis=1)
    return lines.with_points(~repeated[:-1], offsets - np.cumsum(repeated)[offsets])
