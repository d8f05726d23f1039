"""Measures of a specimen that is made of tubes or cords, such as vessels or a mycelium."""

import numpy as np
import scipy

from walkscope.arrays import Array
from walkscope.network import Network
from walkscope.readers.chains import chain_points, contracted
from walkscope.readers.report import Report
from walkscope.walk.vessels import segment_lengths, segment_volumes

PLAUSIBLE_TORTUOSITY = (0.9, 2.0)
"""Outside this, a typical segment's length and its ends' coordinates are not in one unit."""


def tube_measures(network: Network, dimensions: int) -> dict[str, float]:
    segments, lengths = network.segments, segment_lengths(network)
    meeting = np.bincount(segments.ends.ravel())
    found = {"total_length": lengths.sum(), "branch_points": (meeting > 2).sum(), "end_points": (meeting == 1).sum()}
    if segments.radii is not None:
        found |= {"volume": segment_volumes(network).sum(), "mean_radius": np.average(segments.radii, weights=lengths)}
    if network.positions is not None and _is_to_scale(network.positions, segments.ends, lengths):
        found["tortuosity"] = _tortuosity(network, network.positions)
        space = _space_filled(network.positions[np.flatnonzero(meeting)], dimensions)
        totals = {"length": "total_length", "volume": "volume", "branch": "branch_points", "end": "end_points"}
        found |= {f"{name}_density": found[total] / space for name, total in totals.items() if total in found}
    elif stated := [name for name in segments.columns.select_dtypes("number") if name.lower() == "tortuosity"]:
        ratios = segments.columns[stated[0]].to_numpy()
        found["tortuosity"] = lengths[ratios > 0].sum() / (lengths / ratios)[ratios > 0].sum()
    return found


def _chords(positions: Array, ends: Array) -> Array:
    return np.linalg.norm(positions[ends[:, 0]] - positions[ends[:, 1]], axis=1)


def _is_to_scale(positions: Array, ends: Array, lengths: Array) -> bool:
    least, most = PLAUSIBLE_TORTUOSITY
    return bool(1 / most < np.median(_chords(positions, ends) / lengths) < 1 / least)


def _tortuosity(network: Network, positions: Array) -> float:
    """Chains count whole, or a finely traced vessel would always be straight."""
    segments, lengths = network.segments, segment_lengths(network)
    if chain_points(segments.ends, network.n_nodes, False).any():
        bare = type(segments)(segments.ends, lengths=lengths)
        segments, kept = contracted(bare, None, network.n_nodes, Report(format=""))
        positions, lengths = positions[kept], np.asarray(segments.lengths)
    return float(lengths.sum() / _chords(positions, segments.ends).sum())


def _space_filled(positions: Array, dimensions: int) -> float:
    """The area or volume of the convex hull."""
    try:
        return float(scipy.spatial.ConvexHull(positions[:, np.argsort(np.ptp(positions, axis=0))[-dimensions:]]).volume)
    except scipy.spatial.QhullError:
        return np.nan
