"""Motif overexpression, on random arcs with and without planted feed-forward loops."""

import numpy as np
from scipy.sparse import csr_array

from calibration.trial import Trial
from walkscope.motifs.overexpression import overexpression

LOOPS = 30


def overexpressed(seed: int, planted: bool) -> list[bool | None]:
    random, nodes = np.random.default_rng(seed), (60, 100, 150)[seed % 3]
    appeal = random.lognormal(sigma=0.5 * (seed % 2), size=nodes)
    arcs = random.random((nodes, nodes)) < 1.5 / nodes * appeal / appeal.mean()
    for _ in range(LOOPS if planted else 0):
        one, two, three = random.choice(nodes, 3, replace=False)
        arcs[[one, one, two], [two, three, three]] = True
    np.fill_diagonal(arcs, False)
    return [bool(overexpression(csr_array(arcs, dtype=float))["overexpressed"].any())]


TRIALS = [
    Trial(
        ["Some motif is overexpressed"],
        "switched networks that keep each node's in, out and mutual degrees",
        "random arcs among 60 to 150 nodes, with and without hubs",
        f"the same with {LOOPS} feed-forward loops",
        overexpressed,
        quick=1,
    )
]
