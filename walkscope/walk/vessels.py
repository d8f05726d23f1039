"""A network's segments as tubes: their lengths and radii, checked, and sums over them."""

import numpy as np

from walkscope.arrays import Array, Sparse
from walkscope.edge_lists import edge_matrix
from walkscope.errors import InputError
from walkscope.network import Network
from walkscope.walk.model import checked_positive


class NoLengthsError(InputError):
    """A model needs lengths, and the network has neither lengths nor coordinates."""


class NoRadiiError(InputError):
    """A model needs radii, and the network has none."""


def has_lengths(network: Network) -> bool:
    return network.segments.lengths is not None or network.positions is not None


def segment_lengths(network: Network) -> Array:
    """The file's lengths; else those of its centre lines; else the distances between the ends."""
    segments = network.segments
    if segments.lengths is not None:
        return _checked(network, segments.lengths, "length")
    if network.positions is None:
        raise NoLengthsError(
            "A walk in real time needs each segment's length, and this network has neither lengths nor coordinates."
        )
    if segments.centre_lines is not None:
        return _checked(network, segments.centre_lines.lengths, "length")
    first, second = network.positions[segments.ends.T]
    return _checked(network, np.linalg.norm(second - first, axis=1), "length", ": both ends have the same coordinates")


def length_source(network: Network) -> str:
    """A sentence."""
    if network.segments.lengths is not None:
        return "The segments' lengths are the network's own."
    return "The segments' lengths were measured from the coordinates."


def segment_radii(network: Network, radius: float | None = None) -> Array:
    """One `radius` for every segment, or else the file's."""
    if radius is not None:
        return np.full(len(network.segments.ends), checked_positive(radius, "radius"))
    if network.segments.radii is None:
        raise NoRadiiError("Flow needs each segment's radius, and this network has none. Give one radius for all.")
    return _checked(network, network.segments.radii, "radius")


def segment_volumes(network: Network, radius: float | None = None) -> Array:
    """πr²ℓ, or the volume that a contracted chain has kept."""
    volumes = np.pi * segment_radii(network, radius) ** 2 * segment_lengths(network)
    return volumes if radius is not None or network.segments.volumes is None else network.segments.volumes


def summed_matrix(ends: Array, values: Array, n_nodes: int) -> Sparse:
    """A symmetric matrix of the segments' values, in which parallel ones add."""
    one_way = edge_matrix(n_nodes, ends, values)
    return (one_way + one_way.T).tocsr()


def summed_at_nodes(ends: Array, values: Array, n_nodes: int) -> Array:
    return np.bincount(ends.ravel(), np.repeat(values, 2), n_nodes)


def _checked(network: Network, values: Array, what: str, cause: str = "") -> Array:
    wrong = np.flatnonzero(~((values > 0) & np.isfinite(values)))
    if len(wrong):
        source, target = network.names[network.segments.ends[wrong[0]]]
        fault = f"no {what}" if np.isnan(values[wrong[0]]) else f"a {what} of {values[wrong[0]]:g}"
        others = f" {len(wrong):,} segments in all lack a {what} above 0." if len(wrong) > 1 else ""
        raise InputError(
            f"The segment from {source} to {target} has {fault}{cause}.{others} This model needs a {what} above 0 for "
            "every segment: correct them in the file, or remove them."
        )
    return values
