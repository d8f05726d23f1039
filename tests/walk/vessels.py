"""Small networks of tubes, and the models written out as dense matrices."""

import numpy as np

from walkscope.network import Network, numbered_names
from walkscope.segments import Segments


def tubes(ends, lengths=None, radii=None, *, weights=None, directed=False, nodes=None, **fields):
    ends = np.array(ends, dtype=np.int32)
    values = [
        None if each is None else np.broadcast_to(each, len(ends)).astype(float) for each in (lengths, radii, weights)
    ]
    segments = Segments(ends, **dict(zip(("lengths", "radii", "weights"), values, strict=True)))
    return Network.of_segments(numbered_names(nodes or ends.max() + 1), segments, directed, **fields)


def awkward(seed, size=40, *, directed=False):
    """Two pieces and a lone node, with parallel segments, dead ends, and one segment 10,000 times shorter."""
    random = np.random.default_rng(seed)
    ends = [(random.integers(max(0, node - 6), node), node) for node in range(1, size)]
    ends += [tuple(random.choice(size, 2, replace=False)) for _ in range(size // 3)]
    ends += [ends[2], ends[5][::-1], (size, size + 1), (size + 1, size + 2), (size + 2, size), (size + 2, size + 3)]
    lengths, radii, weights = random.uniform(0.5, 2, (3, len(ends)))
    lengths[random.integers(size)] = 1e-4
    positions = random.normal(size=(size + 5, 3))
    return tubes(ends, lengths, radii, weights=weights, directed=directed, nodes=size + 5, positions=positions)


def generator(network, motion, rate=1.0):
    """G with dp/dt = pG, and the capacities."""
    segments, size = network.segments, network.n_nodes
    conductances, capacities = np.zeros((size, size)), np.zeros(size)
    for row, (a, b) in enumerate(segments.ends):
        length, area, weight = segments.lengths[row], np.pi * segments.radii[row] ** 2, segments.weights[row]
        conductances[[a, b], [b, a]] += weight if motion == "crawl" else rate * area / length
        capacities[[a, b]] += weight * length / rate if motion == "crawl" else area * length / 2
    rates = conductances / np.where(capacities > 0, capacities, 1)[:, None]
    return rates - np.diag(rates.sum(axis=1)), capacities
