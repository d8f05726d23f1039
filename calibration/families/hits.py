"""Propagation's test of each node, and the verdicts on lists of hits."""

import numpy as np
from scipy.spatial import KDTree

from calibration.trial import Trial
from walkscope.arrays import Array
from walkscope.hits.random_lists import RandomLists
from walkscope.hits.significance import significance
from walkscope.hits.spreading import Spreading
from walkscope.hits.verdicts import judge_hits, judge_meeting
from walkscope.monte_carlo import LEVEL
from walkscope.network import Network, numbered_names

NETWORKS = "networks of 600 to 1,800 nodes: modular with hubs, the same with arrows, and meshes"
MODULE, LINKS_PER_NODE, INSIDE = 30, 6, 0.65


def _network(seed: int, random: np.random.Generator) -> tuple[Network, Array]:
    """And for each node the members of its module, which in a mesh are the nodes nearest to it."""
    n, is_directed = (600, 1_200, 1_800)[seed // 3 % 3], seed % 3 == 1
    if seed % 3 == 2:
        points = random.random((n, 3))
        modules = KDTree(points).query(points, MODULE)[1]
        pairs = np.column_stack([np.repeat(np.arange(n), LINKS_PER_NODE), modules[:, 1 : LINKS_PER_NODE + 1].ravel()])
    else:
        modules = np.arange(n).reshape(-1, MODULE).repeat(MODULE, axis=0)
        appeal = random.lognormal(size=n)
        one, anywhere = random.choice(n, (2, n * LINKS_PER_NODE * (1 + is_directed)), p=appeal / appeal.sum())
        inside = modules[one, random.integers(MODULE, size=len(one))]
        pairs = np.column_stack([one, np.where(random.random(len(one)) < INSIDE, inside, anywhere)])
    pairs = np.unique(pairs if is_directed else np.sort(pairs), axis=0).astype(np.int32)
    return Network(numbered_names(n), pairs[pairs[:, 0] != pairs[:, 1]], is_directed), modules


def _scattered(network: Network, seed: int, random: np.random.Generator) -> Array:
    """Every other list favours hubs, as lists of well-studied genes do."""
    chances = network.degrees ** (seed % 2)
    return random.choice(network.n_nodes, (8, 20, 50)[seed // 9 % 3], replace=False, p=chances / chances.sum())


def _lists(network: Network, nodes: Array, seed: int, random: np.random.Generator) -> RandomLists:
    weights = random.uniform(1, 3, len(nodes)) if seed % 4 > 1 else np.ones(len(nodes))
    return RandomLists(Spreading(network, heat=2 if seed % 5 == 4 else None), nodes, weights / weights.sum())


def one_list(seed: int, planted: bool) -> list[bool | None]:
    random = np.random.default_rng([seed, planted])
    network, modules = _network(seed, random)
    module = random.permutation(random.choice(modules))
    hits, others = np.split(module, 2)
    lists = _lists(network, hits if planted else _scattered(network, seed, random), seed, random)
    passes = significance(lists, seed=seed).q < LEVEL
    return [
        bool((passes[others] if planted else passes).any()),
        *(each.answer for each in judge_hits(lists, seed=seed)),
    ]


def two_lists(seed: int, planted: bool) -> list[bool | None]:
    random = np.random.default_rng([seed, planted])
    network, modules = _network(seed, random)
    one, other = (np.split(random.permutation(module), 2) for module in random.choice(modules, 2))
    if not planted:
        one = [one[0], other[0]] if seed // 9 % 3 else [_scattered(network, seed, random) for _ in range(2)]
    first, second = (_lists(network, nodes, seed, random) for nodes in one)
    return [judge_meeting(first, second, seed=seed).answer]


TRIALS = [
    Trial(
        ["Some node has q < 0.05", "The hits are closer together than chance", "Propagation recovers held-out hits"],
        "random lists of the same degrees",
        f"8 to 50 random hits, which may favour hubs or have weights, in {NETWORKS}",
        "half of a module of 30 nodes; the node must be in its other half",
        one_list,
    ),
    Trial(
        ["Two lists meet"],
        "random lists of like degrees, linked among themselves as each list is",
        "in those networks, two scattered lists, or halves of two modules that were drawn independently",
        "the two halves of one module",
        two_lists,
    ),
]
