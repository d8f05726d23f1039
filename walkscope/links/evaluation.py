"""Remove links at random, rank all unlinked pairs, and see how many of the removed links come back first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from walkscope.arrays import Array, Sparse
from walkscope.errors import InputError
from walkscope.links.explanation import check_predictable
from walkscope.links.indices import CAR_BASED, CLASSICAL, INDICES, MAIN_INDICES, find_indices
from walkscope.links.lcp import decompose_graph
from walkscope.links.predictor import Predictor
from walkscope.links.repeats import LEVELS, LinkList, check_repeats, mean_and_error, work_of_repeat
from walkscope.parallel import spread
from walkscope.progress import Progress, silent

SIGNIFICANCE = 0.01
WORK_PER_TASK = 5e7


@dataclass(frozen=True)
class FamilyTest:
    """CAR-based against classical indices: each family's mean, and the two-sided p of their difference."""

    car_based: float
    classical: float
    p_value: float
    in_decibels: bool
    """The means are of prediction powers, or of precisions where an index found no link and so has no finite power."""


@dataclass(frozen=True)
class Evaluation:
    """Arrays have one row per level and, where they have two axes, one column per index."""

    indices: Sequence[str]
    n_links: int
    repeats: int
    later_repeats: int
    """The repeats at each level but the first."""
    levels: Array
    """The shares of links removed, rising."""
    removed: Array
    chance: Array
    """The precision of a random ranking: L / (n(n − 1)/2 − m + L) for L of m links removed."""
    precision: Array
    precision_error: Array
    lcp: Array
    """The mean LCP-correlation of what is left."""
    lcp_error: Array

    @property
    def power(self) -> Array:
        """10 log₁₀(precision/chance), in dB; −∞ for an index that never found a link."""
        with np.errstate(divide="ignore"):
            return (10 * np.log10(self.precision / self.chance[:, None])).round(12) + 0.0  # so that chance is 0

    @property
    def power_error(self) -> Array:
        with np.errstate(invalid="ignore"):
            return 10 / np.log(10) * self.precision_error / self.precision

    def beats_guessing(self) -> Array:
        """For each index, whether its precision at the first level is clearly above that of a random ranking.

        This only chooses an index to open on: degrees alone can do it. Repeats reuse the same links, so the
        binomial test counts at most one trial per link of the network.
        """
        from scipy.special import betainc

        trials = min(self.n_links, self.repeats * int(self.removed[0]))
        hits = self.precision[0] * trials
        p_values = betainc(hits, trials - hits + 1, self.chance[0])
        clear_of_noise = self.precision[0] - 2 * self.precision_error[0] > self.chance[0]
        return clear_of_noise & (p_values < SIGNIFICANCE / len(self.indices))

    def best(self) -> str | None:
        """The most precise index at the first level, among those that beat guessing."""
        winners = self.beats_guessing()
        return self.indices[int(np.argmax(self.precision[0] * winners))] if winners.any() else None

    def auppc(self, low: float = 0.1, high: float = 0.5) -> Array:
        """The trapezoid area under each power curve, in dB × percentage points; NaN where a power is −∞."""
        within = (self.levels >= low - 1e-9) & (self.levels <= high + 1e-9)
        if within.sum() < 2:
            raise InputError("An area needs at least two levels of removal within its range.")
        areas = np.trapezoid(self.power[within], 100 * self.levels[within], axis=0)
        return np.where(np.isfinite(areas), areas, np.nan)

    def family_test(self) -> FamilyTest | None:
        """The permutation test at the first level, over all 252 ways to split the ten main indices in two.

        It is the paper's figure, and no verdict: the indices are not exchangeable. None unless all ten were evaluated.
        """
        if not set(MAIN_INDICES) <= set(self.indices):
            return None
        columns = [self.indices.index(name) for name in MAIN_INDICES]
        in_decibels = bool(self.precision[0, columns].all())
        values = (self.power if in_decibels else self.precision)[0, columns]
        families = np.array([INDICES[name].family for name in MAIN_INDICES])
        car_based, classical = (float(values[families == family].mean()) for family in (CAR_BASED, CLASSICAL))
        gaps = 2 * np.abs(np.mean(list(combinations(values, len(values) // 2)), axis=1) - values.mean())
        p_value = np.mean(gaps >= abs(car_based - classical) - 1e-12 * np.abs(values).max())
        return FamilyTest(car_based, classical, float(p_value), in_decibels)

    def table(self) -> pd.DataFrame:
        """One row per level and index."""
        repeats = np.where(self.levels == self.levels[0], self.repeats, self.later_repeats)
        per_level = {
            "share_removed": self.levels,
            "links_removed": self.removed,
            "repeats": repeats,
            "chance": self.chance,
        }
        per_index = {
            "precision": self.precision,
            "precision_error": self.precision_error,
            "power_db": self.power,
            "power_error_db": self.power_error,
        }
        return pd.DataFrame(
            {
                "index": np.tile(self.indices, len(self.levels)),
                **{name: np.repeat(values, len(self.indices)) for name, values in per_level.items()},
                **{name: values.ravel() for name, values in per_index.items()},
                "lcp_correlation": np.repeat(self.lcp, len(self.indices)),
            }
        )


def evaluate(
    binary: Sparse,
    *,
    indices: Iterable[str] = MAIN_INDICES,
    levels: Iterable[float] = LEVELS,
    repeats: int = 100,
    later_repeats: int | None = None,
    seed: int = 0,
    names: Array | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Every index sees the same removals. With `names`, they do not depend on how the nodes are numbered.

    The first level decides which index is best. The others may do with fewer repeats, `later_repeats`.
    """
    predictor, indices, levels = Predictor(binary), find_indices(indices), sorted(set(levels))
    graph = predictor.graph
    check_predictable(graph)
    if graph.n_links < 2:
        raise InputError("With a single link, there is none left to predict from once it is removed.")
    if not levels or not all(0 < level < 1 for level in levels):
        raise InputError("Each share of links to remove must lie between 0 and 1, such as 0.1.")
    predictor.check(indices)
    work = work_of_repeat(graph, indices, levels)
    later_repeats = repeats if later_repeats is None else later_repeats
    for each in (repeats, later_repeats):
        check_repeats(each, seed, work)

    removed = np.clip(np.round(np.array(levels) * graph.n_links), 1, graph.n_links - 1).astype(np.int64)
    size = max(1, int(WORK_PER_TASK * len(levels) / work))
    found = [np.empty((later_repeats if row else repeats, len(indices) + 1)) for row in range(len(levels))]
    tasks = [
        (row, int(count), range(start, min(start + size, len(found[row]))))
        for start in range(0, max(repeats, later_repeats), size)
        for row, count in enumerate(removed)
        if start < len(found[row])
    ]
    results = spread(partial(removal_trials, LinkList(graph, names), indices, seed), tasks, progress)
    for (row, _, run), values in zip(tasks, results, strict=True):
        found[row][run] = values
    mean, error = np.stack([mean_and_error(trials, axis=0) for trials in found], axis=1)
    return Evaluation(
        indices=indices,
        n_links=graph.n_links,
        repeats=repeats,
        later_repeats=later_repeats,
        levels=np.array(levels),
        removed=removed,
        chance=removed / (graph.n_unlinked + removed),
        precision=mean[:, :-1],
        precision_error=error[:, :-1],
        lcp=mean[:, -1],
        lcp_error=error[:, -1],
    )


def precisions(predictor: Predictor, indices: Sequence[str], missing: Array) -> list[float]:
    """The share of each index's top L that is among the L missing pairs, in expectation over the order of ties."""
    cuts, scores = predictor.cuts(indices, top=len(missing)), predictor.scores(indices, missing)
    return [cuts[name].chances(INDICES[name].merits(scores[name])).sum() / len(missing) for name in indices]


def removal_trials(
    links: LinkList, indices: Sequence[str], seed: int, task: tuple[int, int, range]
) -> list[list[float]]:
    _, count, run = task
    rows = []
    for repeat in run:
        rng = np.random.default_rng([seed, count, repeat])
        removed = rng.choice(len(links.pairs), count, replace=False)
        predictor = Predictor(links.without(removed), seed=int(rng.integers(2**31)), serial=True)
        lcp = decompose_graph(predictor.graph).correlation
        rows.append([*precisions(predictor, indices, links.pairs[removed]), lcp])
    return rows
