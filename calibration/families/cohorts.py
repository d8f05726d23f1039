"""The tests between groups of specimens."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

import networkx as nx
import numpy as np

from calibration.trial import Trial
from walkscope.analysis import Engine
from walkscope.cohorts.analyses.common import BetweenGroups
from walkscope.cohorts.analyses.connections import DifferingEdges, DifferingNodes
from walkscope.cohorts.analyses.differences import GroupDifferences
from walkscope.cohorts.in_memory import of_networks, read_into_memory
from walkscope.cohorts.specimens import Specimens
from walkscope.cohorts.storage import memory_cohort
from walkscope.generators.vessels import vessel_bed
from walkscope.readers.options import DEFAULTS
from walkscope.readers.read import from_networkx
from walkscope.store.memory import MemoryStore

NULL = "relabellings of the specimens"
CONNECTOMES = "correlation matrices of 30 to 70 nodes in modules: 12 against 15 subjects, or 12 pairs"
SAMPLES = 150


def _answers(specimens: Specimens, *analyses: BetweenGroups[Any]) -> list[bool | None]:
    store = MemoryStore()
    cohort = store.hold(memory_cohort(specimens, "trial"))
    return [Engine(store).result(analysis.on(cohort)).verdicts()[0].answer for analysis in analyses]


def measures_differ(seed: int, planted: bool) -> list[bool | None]:
    random = np.random.default_rng(seed)
    groups = ["control"] * 6 + ["treated"] * (6 + seed % 2)
    networks = {}
    for place, group in enumerate(groups):
        own, is_changed = int(random.integers(2**31)), planted and group == "treated"
        if seed % 4 < 2:
            networks[str(place)] = vessel_bed(50, narrowed_by=0.3 * is_changed, seed=own)
        else:
            graph = nx.watts_strogatz_graph(int(random.integers(40, 50)), 6, 0.3 if is_changed else 0.1, seed=own)
            networks[str(place)] = from_networkx(graph).network
    return _answers(of_networks(networks, groups, None), GroupDifferences())


def _connectomes(seed: int, raised: Iterable[tuple[int, int]], by: float) -> Specimens:
    """Each subject has its own overall level of correlation, so edges are far from independent."""
    random = np.random.default_rng(seed)
    nodes, is_paired = (30, 50, 70)[seed % 3], seed % 4 == 0
    sizes = (12, 12 if is_paired else 15)
    stack: list[Any] = []
    for _ in range(sum(sizes)):
        modules = random.normal(size=(5, SAMPLES))[np.arange(nodes) % 5]
        common = random.uniform(0.4, 0.6) * random.normal(size=SAMPLES)
        stack.append(np.corrcoef(random.normal(size=(nodes, SAMPLES)) + 0.6 * modules + common))
    for one, other in raised:
        for matrix in stack[: sizes[0]]:
            matrix[one, other] = matrix[other, one] = matrix[one, other] + by
    groups, pairs = np.repeat(["patient", "control"], sizes), [*range(12)] * 2 if is_paired else None
    return read_into_memory(np.array(stack), groups, pairs, None, DEFAULTS)


def edges_differ(seed: int, planted: bool) -> list[bool | None]:
    specimens = _connectomes(seed, combinations(range(8), 2) if planted else (), 0.2)
    return _answers(specimens, DifferingEdges(groups=("patient", "control")))


def nodes_differ(seed: int, planted: bool) -> list[bool | None]:
    specimens = _connectomes(seed, [(0, other) for other in range(1, 30)] if planted else (), 0.2)
    return _answers(specimens, DifferingNodes())


TRIALS = [
    Trial(
        ["Groups differ in some measure"],
        f"{NULL}, with q over the measures",
        "6 against 6 or 7 vessel beds or small-world networks of about 50 nodes",
        "one group's vessels 30% narrower, or 30% of its edges rewired instead of 10%",
        measures_differ,
        quick=1,
    ),
    Trial(
        ["A connected set of edges differs (network-based statistic)"],
        NULL,
        CONNECTOMES,
        "the correlations among 8 nodes higher by 0.2 in one group",
        edges_differ,
        quick=2,
    ),
    Trial(
        ["Some node differs in strength"],
        f"{NULL}, with q over the nodes",
        CONNECTOMES,
        "29 correlations of one node higher by 0.2 in one group",
        nodes_differ,
        quick=2,
    ),
]
