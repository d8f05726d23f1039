"""Heterogeneity, on even meshes of every kind and shape."""

import numpy as np

from calibration.specimens import KINDS, SHAPES, specimen, with_edges_cut
from calibration.trial import Trial
from walkscope.compare.heterogeneity import NULL, judge_heterogeneity

SIZES = (2_000, 800, 2_000, 1_200, 4_000)


def heterogeneous(seed: int, planted: bool) -> list[bool | None]:
    random = np.random.default_rng(seed)
    nodes = 2_000 if planted else SIZES[seed % len(SIZES)]
    network = specimen(KINDS[seed % len(KINDS)], list(SHAPES)[seed % len(SHAPES)], nodes, random)
    return [judge_heterogeneity(with_edges_cut(network, random) if planted else network).verdict.answer]


TRIALS = [
    Trial(
        ["The network is heterogeneous"],
        NULL,
        "even meshes of 800 to 4,000 nodes: four kinds of Voronoi mesh, lattices, nearest-neighbour and geometric "
        "networks, cut to a ball, cross, Y, disc, rod or ring",
        "the same at 2,000 nodes, with 35% of the edges cut in a quarter",
        heterogeneous,
        quick=1,
    )
]
