"""What is computed for every network unasked: as much as is quick, judged by work and not by a clock."""

import math
from dataclasses import dataclass

from walkscope.links.graph import Graph
from walkscope.links.indices import INDICES, by_method
from walkscope.links.methods import TWO_STEPS
from walkscope.links.repeats import LEVELS, work_of_repeat

WORK = 3e8
TWO_STEP_WORK = 1e9
"""The paper's own indices get more room than the rest."""
REPEATED_WORK = 1e8
HIDDEN_LINKS = 1_500
"""Hiding this many links in all puts the standard error of a precision near one percentage point."""
JUDGED_LINKS, SPARSIFICATIONS = 100, 10
"""How many predictions outside knowledge judges, and how often that is repeated with fewer links."""
FEWEST_REPEATS, MOST_REPEATS, LATER_REPEATS = 3, 50, 10


@dataclass(frozen=True)
class Experiment:
    levels: tuple[float, ...]
    repeats: int
    later_repeats: int

    def work(self, graph: Graph, indices: tuple[str, ...]) -> float:
        first, later = (work_of_repeat(graph, indices, part) for part in (self.levels[:1], self.levels[1:]))
        return self.repeats * first + self.later_repeats * later


def quick_indices(graph: Graph) -> tuple[str, ...]:
    """The indices that fit no model and are quick on this network. None are on a large, dense one."""
    chosen: set[str] = set()
    work = 0.0
    for method, group in by_method(INDICES).items():
        work += 0 if method.fit else method.work(graph)
        if not method.fit and work <= (TWO_STEP_WORK if method is TWO_STEPS else WORK) and not method.refusal(graph):
            chosen.update(index.name for index in group)
    return tuple(name for name in INDICES if name in chosen)


def quick_experiment(graph: Graph, indices: tuple[str, ...]) -> Experiment:
    """Enough repeats of the first level to choose an index, and a few of the other eight where that is quick."""
    enough = min(MOST_REPEATS, max(LATER_REPEATS, math.ceil(HIDDEN_LINKS / (LEVELS[0] * max(graph.n_links, 1)))))
    repeats = max(FEWEST_REPEATS, min(enough, int(REPEATED_WORK / work_of_repeat(graph, indices, LEVELS[:1]))))
    whole = Experiment(LEVELS, repeats, LATER_REPEATS)
    return whole if whole.work(graph, indices) <= REPEATED_WORK else Experiment(LEVELS[:1], repeats, repeats)
