"""Spatial coherence, on random networks and on meshes."""

import networkx as nx
import numpy as np

from calibration.graphs import network_of
from calibration.specimens import KINDS, SHAPES, specimen
from calibration.trial import Trial
from walkscope.compare.findings import REWIRED, coherence
from walkscope.compare.profile import place_among_nulls
from walkscope.generators.nulls import matched_null
from walkscope.walk.spectrum import compute_spectrum


def coherent(seed: int, planted: bool) -> list[bool | None]:
    nodes = (150, 200, 250)[seed % 3]
    network = specimen(KINDS[seed % len(KINDS)], list(SHAPES)[seed % len(SHAPES)], nodes, np.random.default_rng(seed))
    if not planted and seed % 2:
        network = network_of(nx.barabasi_albert_graph(nodes, 2, seed=seed))
    elif not planted:
        network = matched_null(network, "rewired", seed=1_000 + seed)
    placement = place_among_nulls(network, compute_spectrum(network.adjacency), models=("voronoi", "rewired"))
    return [coherence(placement).answer]


TRIALS = [
    Trial(
        ["The network is spatially coherent"],
        REWIRED,
        "rewired meshes, and networks grown by preferential attachment, of 150 to 250 nodes",
        "meshes of those sizes, of seven kinds and six shapes",
        coherent,
        quick=1,
    )
]
