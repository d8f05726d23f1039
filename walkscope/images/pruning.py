"""Removing what is too short for its thickness to be a vessel."""

from dataclasses import dataclass

import networkx as nx
import numpy as np

from walkscope.arrays import Array
from walkscope.images.graph import Skeleton

_LONGEST_TOUCH = 1.5
_LONGEST_WAY_ROUND = 4


@dataclass(frozen=True)
class Pruned:
    skeleton: Skeleton
    touches: int
    spurs: int
    specks: int
    removed: Array
    """The points that are gone."""


def prune(whole: Skeleton, *, spur_length: float, speck_length: float) -> Pruned:
    """Both lengths are in radii. With both at 0, nothing changes."""
    skeleton, touches = _without_touches(whole) if spur_length else (whole, 0)
    skeleton, spurs = _without_spurs(skeleton, spur_length)
    skeleton, specks = _without_specks(skeleton, speck_length)
    return Pruned(skeleton, touches, spurs, specks, np.delete(whole.points, skeleton.numbers, axis=0))


def _without_spurs(skeleton: Skeleton, shortest: float) -> tuple[Skeleton, int]:
    """Remove and count the dead ends shorter than `shortest` times the radius at their junction.

    A junction loses one at a time, so a forked tip keeps its longer prong and a branch is never eaten back. One that
    the image's border cuts off may be of any length beyond it, and stays if it leaves its parent at all.
    """
    removed = 0
    while True:
        chains = skeleton.chains
        ends = chains.ends
        tips, roots = np.take_along_axis(ends, np.argsort(skeleton.degrees[ends], axis=1), axis=1).T
        limits = np.where(skeleton.on_border[tips], min(shortest, 1), shortest) * skeleton.radii[roots]
        shares = chains.lengths / np.maximum(limits, np.finfo(np.float32).tiny)
        spurs = np.flatnonzero((skeleton.degrees[tips] == 1) & (skeleton.degrees[roots] > 2) & (shares < 1))
        if not len(spurs):
            return skeleton, removed
        spurs = spurs[np.argsort(shares[spurs], kind="stable")]
        spurs = spurs[np.unique(roots[spurs], return_index=True)[1]]
        dropped = np.zeros(len(skeleton.points), dtype=bool)
        dropped[chains.voxels[np.repeat(np.isin(np.arange(len(ends)), spurs), np.diff(chains.offsets))]] = True
        dropped[roots[spurs]] = False
        skeleton, removed = skeleton.without(dropped), removed + len(spurs)


def _without_touches(skeleton: Skeleton) -> tuple[Skeleton, int]:
    """Cut and count the places where two branches graze each other just beyond their fork, around a pinhole.

    Such a chain hardly leaves their walls, narrows to one voxel from at least twice that, and has a short way round.
    The stumps are left as spurs.
    """
    chains = skeleton.chains
    ends, lengths = chains.ends, chains.lengths
    depths = np.where(skeleton.degrees == 2, skeleton.depths, np.inf)
    owners = np.repeat(np.arange(len(ends)), np.diff(chains.offsets))
    necks = chains.voxels[np.lexsort([depths[chains.voxels], owners])[chains.offsets[:-1]]]
    is_thin = (depths[necks] < 1.1 * skeleton.voxel.min()) & (2 * depths[necks] <= skeleton.depths[ends].max(axis=1))
    spans = skeleton.radii[ends].sum(axis=1)
    suspects = np.flatnonzero(is_thin & (lengths < _LONGEST_TOUCH * spans) & (skeleton.degrees[ends] > 2).all(axis=1))
    dropped = np.zeros(len(skeleton.points), dtype=bool)
    if len(suspects):
        graph = nx.MultiGraph()
        graph.add_edges_from((*pair, chain, {"weight": lengths[chain]}) for chain, pair in enumerate(ends.tolist()))
        for chain in suspects[np.argsort(lengths[suspects], kind="stable")].tolist():
            first, second = ends[chain].tolist()
            graph.remove_edge(first, second, chain)
            if second in nx.single_source_dijkstra_path_length(graph, first, _LONGEST_WAY_ROUND * spans[chain]):
                dropped[necks[chain]] = True
            else:
                graph.add_edge(first, second, chain, weight=lengths[chain])
    return skeleton.without(dropped), int(dropped.sum())


def _without_specks(skeleton: Skeleton, shortest: float) -> tuple[Skeleton, int]:
    """Remove and count the pieces whose whole length is less than `shortest` times their greatest radius."""
    pieces, chains = skeleton.pieces, skeleton.chains
    radii = np.zeros(skeleton.n_pieces)
    np.maximum.at(radii, pieces, skeleton.radii)
    specks = np.bincount(pieces[chains.ends[:, 0]], chains.lengths, len(radii)) < shortest * radii
    return skeleton.without(specks[pieces]), int(specks.sum())
