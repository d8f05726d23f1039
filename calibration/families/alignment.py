"""Alignment, on two independent networks of one model, and on a network and its disturbed copy."""

from collections.abc import Callable
from functools import partial

import networkx as nx
import numpy as np

from calibration.graphs import network_of
from calibration.trial import Trial
from walkscope.alignment.align import align
from walkscope.alignment.chance import NULL, compare_with_rewired, verdict_of
from walkscope.alignment.experiment import changed

MODELS: list[Callable[..., nx.Graph]] = [
    partial(nx.planted_partition_graph, 6, 10, 0.4, 0.01),
    partial(nx.barabasi_albert_graph, 40, 2),
    partial(nx.planted_partition_graph, 3, 16, 0.35, 0.03),
    partial(nx.gnm_random_graph, 30, 75),
]


def aligned(seed: int, planted: bool) -> list[bool | None]:
    g, stranger = (network_of(MODELS[seed % len(MODELS)](seed=each)) for each in (seed, 1_000 + seed))
    h = changed(g, 0.05, "rewire", np.random.default_rng(seed)) if planted else stranger
    return [verdict_of(compare_with_rewired(align(g, h))).answer]


TRIALS = [
    Trial(
        ["Two networks align better than chance"],
        NULL,
        "two independent networks of one model, of 30 to 60 nodes: modular, with hubs, or even",
        "such a network, and its copy with 5% of the edges moved",
        aligned,
        quick=1,
    )
]
