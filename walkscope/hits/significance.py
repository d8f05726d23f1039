"""Each node's z, p and q: how its score compares with those that random lists of the same degrees give it.

A node is judged by what it gets from other nodes. So a list that holds a candidate is no trial for it, and a hit keeps
its own place while the others are drawn again.

For q to reach 0.05 among n nodes, p must reach 0.05 / n, which takes 20 n lists. Lists therefore come in rounds, and a
node leaves once enough of them have scored as high (Besag and Clifford, 1991). The few nodes that stay are not reached
by propagating each list. One walk back from such a node gives what it gets from every other, and a list's score is
then a short sum.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from walkscope.arrays import Array
from walkscope.hits.kernels import score_lists, tally_scores
from walkscope.hits.random_lists import RandomLists
from walkscope.parallel import spread
from walkscope.progress import Progress, portion, silent
from walkscope.walk.kernels import LANES

FIRST_LISTS, GROWTH = 1_024, 4
ENOUGH_AS_HIGH = 10
"""A p-value from this many has a standard error of a third of itself."""
LISTS_PER_NODE, LEAST_LIMIT = 50, 20_000
SETTLED_Q = 0.01
TIE = 1e-4
"""Scores that differ by less than this share are equal but for rounding."""
LISTS_PER_TASK, MOST_COLUMNS, BLOCK_VALUES, BATCH_VALUES = 128, 256, 2**24, 2**20


@dataclass(frozen=True, eq=False)
class Significance:
    z: Array
    p: Array
    q: Array
    """Benjamini-Hochberg, over all nodes."""
    lists: int
    """How many were drawn for the nodes that stayed longest."""


def most_lists(n_nodes: int) -> int:
    return max(LISTS_PER_NODE * n_nodes, LEAST_LIMIT)


def significance(random: RandomLists, *, seed: int = 0, progress: Progress = silent) -> Significance:
    from scipy.stats import false_discovery_control

    n = random.spreading.network.n_nodes
    observed = random.spreading.arrivals_of(random.nodes[None], random.weights)[:, 0].copy()
    is_hit, is_open = np.isin(np.arange(n), random.nodes), np.ones(n, dtype=bool)
    tally, drawn, limit = np.zeros((4, n)), 0, most_lists(n)
    while True:
        count = min(max((GROWTH - 1) * drawn, FIRST_LISTS), limit - drawn)
        stage = portion(
            progress, *np.log1p(np.array([drawn, drawn + count]) / FIRST_LISTS) / np.log1p(limit / FIRST_LISTS)
        )
        by_lists = is_open & ~is_hit if (is_open & ~is_hit).sum() > count else np.zeros(n, dtype=bool)
        if by_lists.any():
            seeds = [[seed, drawn, 0, task] for task in range(count // LISTS_PER_TASK)]
            for counted in spread(partial(_propagate_lists, random, observed), seeds, portion(stage, 0, 0.5)):
                tally += counted * by_lists
        blocks = _blocks(np.flatnonzero(is_open & ~by_lists), n)
        tasks = [(block, [seed, drawn, 1, task]) for task, block in enumerate(blocks)]
        for block, found in zip(
            blocks, spread(partial(_walk_back, random, count), tasks, portion(stage, 0.5, 1)), strict=True
        ):
            observed[block] = found[0]
            tally[:, block] += found[1]
        drawn += count
        p = (1 + tally[1]) / (1 + tally[0])
        q = false_discovery_control(p)
        is_open &= tally[1] < ENOUGH_AS_HIGH
        if drawn >= limit or (q[is_open] < SETTLED_Q).all():
            return Significance(_z(observed, tally), p, q, drawn)


def _blocks(nodes: Array, n_nodes: int) -> list[Array]:
    width = LANES * int(np.clip(BLOCK_VALUES // n_nodes // LANES, 1, MOST_COLUMNS // LANES))
    return [nodes[start : start + width] for start in range(0, len(nodes), width)]


def _propagate_lists(random: RandomLists, observed: Array, seed: list[int]) -> Array:
    tally, least = np.zeros((4, len(observed))), observed * np.float32(1 - TIE)
    for lists in np.split(random.draw(LISTS_PER_TASK, np.random.default_rng(seed)), LISTS_PER_TASK // LANES):
        scores = random.spreading.arrivals_of(lists, random.weights)
        scores[lists, np.arange(LANES)[:, None]] = -1
        tally_scores(scores, least, tally)
    return tally


def _walk_back(random: RandomLists, count: int, task: tuple[Array, list[int]]) -> tuple[Array, Array]:
    """What these nodes get from the hits other than themselves, and their tally of `count` random lists."""
    nodes, rng = task[0], np.random.default_rng(task[1])
    origins = np.hstack([random.spreading.origins_of(nodes[at : at + LANES]) for at in range(0, len(nodes), LANES)])
    origins = np.ascontiguousarray(origins[:, : len(nodes)])
    origins[nodes, np.arange(len(nodes))] = 0
    own = np.full(len(origins), -1)
    own[random.nodes] = np.arange(len(random.nodes))
    observed = (random.weights @ origins[random.nodes]).astype(np.float32)
    tally, batch = np.zeros((4, len(nodes))), max(1, BATCH_VALUES // max(len(random.nodes), len(nodes)))
    for start in range(0, count, batch):
        lists = random.draw(min(batch, count - start), rng)
        scores = np.empty((len(nodes), len(lists)), np.float32)
        score_lists(origins, nodes, own[nodes], lists, random.weights.astype(np.float32), scores)
        tally_scores(scores, observed * np.float32(1 - TIE), tally)
    return observed, tally


def _z(observed: Array, tally: Array) -> Array:
    """0 where every list gives the same score as the hits."""
    trials = np.maximum(tally[0], 1)
    mean = np.where(tally[0] > 0, tally[2] / trials, observed)
    deviation = np.sqrt(np.maximum(tally[3] / trials - mean**2, 0))
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(abs(observed - mean) > TIE * mean, (observed - mean) / deviation, 0.0)
