"""Three questions about lists of hits, each judged against random lists of the same degrees."""

from dataclasses import replace
from functools import partial

import numpy as np

from walkscope.arrays import Array
from walkscope.hits.random_lists import RandomLists
from walkscope.monte_carlo import LEVEL, p_text, p_value
from walkscope.parallel import spread
from walkscope.progress import Progress, silent
from walkscope.verdict import Verdict
from walkscope.walk.kernels import LANES

LISTS, MEETING_LISTS, FOLDS = 199, 999, 5
FEWEST_TO_RECOVER = 4
CLOSE = "Are the hits closer together than chance?"
RECOVERED = "Does propagation recover hits that are held out, better than degree does?"
MEET = "Do the two lists meet in the network?"
SUBJECTS = {CLOSE: "The hits' closeness", RECOVERED: "The recovery of held-out hits"}
SAME_DEGREES = f"{LISTS} random lists of the same degrees"
AS_GATHERED = f"{MEETING_LISTS} random lists of like degrees, linked among themselves as each list is"


def judge_hits(random: RandomLists, *, seed: int = 0, progress: Progress = silent) -> tuple[Verdict, Verdict]:
    """Whether the hits are close, and whether they are recovered. Both hold out each fifth of a list in turn."""
    count = len(random.nodes)
    if count < 2:
        return _unjudged(CLOSE, "there is only one hit"), _unjudged(RECOVERED, "there is only one hit")
    rng = np.random.default_rng(seed)
    folds = rng.permutation(count) % FOLDS
    lists = np.vstack([random.nodes, random.draw(LISTS, rng)])
    if (np.sort(lists) == np.sort(random.nodes)).all():
        reason = "no other nodes have the hits' degrees"
        return _unjudged(CLOSE, reason), _unjudged(RECOVERED, reason)
    panels = [lists[start : start + LANES] for start in range(0, len(lists), LANES)]
    shared, by_walk, by_degree = np.hstack(list(spread(partial(_held_out, random, folds), panels, progress)))
    if count < FEWEST_TO_RECOVER:
        return _closeness(shared), _unjudged(RECOVERED, f"there are fewer than {FEWEST_TO_RECOVER} hits to hold out")
    return _closeness(shared), _recovery(by_walk, by_degree)


def judge_meeting(one: RandomLists, other: RandomLists, *, seed: int = 0) -> Verdict:
    """Each list is redrawn in turn while the other stays, and the less surprising of the two comparisons counts."""
    rng, sides = np.random.default_rng(seed), []
    for kept, redrawn in ((one, other), (other, one)):
        lists = np.vstack([redrawn.nodes, redrawn.draw_gathered(MEETING_LISTS, rng)])
        sides.append(_chance_of_meeting(kept)[lists] @ redrawn.weights)
    meetings = max(sides, key=_p_value)
    p, usual = _p_value(meetings), meetings[1:].mean()
    effect = float(meetings[0] / usual) if usual > 0 else None
    grounds = f"their walkers come together {effect:.3g} times as often as with" if effect is not None else "none do in"
    answer = "meet in the network" if p <= LEVEL else "meet no more than chance would have it"
    return Verdict(
        MEET, p <= LEVEL, effect, AS_GATHERED, p, f"The lists {answer}: {grounds} {AS_GATHERED} ({p_text(p)})."
    )


def average_precision(scores: Array, wanted: Array, left_out: Array) -> float:
    """Of the `wanted` nodes, when all but those `left_out` are ranked by score. Tied nodes share the last place."""
    found = np.sort(scores[wanted])

    def at_least(values: Array) -> Array:
        return len(values) - np.searchsorted(np.sort(values), found)

    return float(np.mean(at_least(found) / (at_least(scores) - at_least(scores[left_out]))))


def _held_out(random: RandomLists, folds: Array, lists: Array) -> Array:
    """For each list: its walkers' share on its other members, and the precision of walk and degree in finding them."""
    degrees, measures = random.spreading.network.degrees, np.zeros((3, len(lists)))
    for fold in range(count := folds.max() + 1):
        held = folds == fold
        weights = random.weights[~held] / random.weights[~held].sum()
        panel = np.ascontiguousarray(random.spreading.arrivals_of(lists[:, ~held], weights).T)
        for row, (nodes, scores) in enumerate(zip(lists, panel, strict=False)):
            precisions = [average_precision(each, nodes[held], nodes[~held]) for each in (scores, degrees)]
            shared = scores[nodes[held]].mean() * (len(nodes) - 1) / scores.sum()
            measures[:, row] += np.array([shared, *precisions]) / count
    return measures


def _closeness(shared: Array) -> Verdict:
    p, usual = _p_value(shared), shared[1:].mean()
    sentence = (
        f"The hits are {'' if p <= LEVEL else 'no '}closer together than chance: about {_percent(shared[0])} of "
        f"their walkers are found on other hits, against {_percent(usual)} for {SAME_DEGREES} ({p_text(p)})."
    )
    return Verdict(CLOSE, p <= LEVEL, float(shared[0] - usual), SAME_DEGREES, p, sentence)


def _recovery(by_walk: Array, by_degree: Array) -> Verdict:
    gains = by_walk - by_degree
    p = _p_value(gains)
    answer = bool(p <= LEVEL and gains[0] > 0)
    sentence = (
        f"Propagation {'recovers' if answer else 'is not shown to recover'} held-out hits better than degree does: its "
        f"average precision is {by_walk[0]:.2g} against {by_degree[0]:.2g}, a difference of {gains[0]:+.2g}, where "
        f"{SAME_DEGREES} give {gains[1:].mean():+.2g} ({p_text(p)})."
    )
    return Verdict(RECOVERED, answer, float(gains[0]), SAME_DEGREES, p, sentence)


def _chance_of_meeting(kept: RandomLists) -> Array:
    """For a walker from each node, how often it is where the list's walkers are, with hubs scaled down.

    Two walkers that have not left a node that is in both lists do not count, since no link brought them together.
    """
    spreading = replace(kept.spreading, balanced=False)
    seeds = np.bincount(kept.nodes, kept.weights, spreading.network.n_nodes)
    unmoved = spreading.test_shares[0] ** 2 * seeds / spreading.strengths
    return np.maximum(spreading.origins(spreading.arrivals(seeds) / spreading.strengths) - unmoved, 0)


def _p_value(values: Array) -> float:
    """Of the first among the rest. They were summed in single precision, so nearly equal ones tie."""
    return p_value(values[0] - 1e-6 * abs(values[0]), values[1:])


def _percent(share: float) -> str:
    return f"{100 * share:.2g}%" if share < 0.995 else "100%"


def _unjudged(question: str, reason: str) -> Verdict:
    return Verdict(question, None, None, SAME_DEGREES, None, f"{SUBJECTS[question]} cannot be judged: {reason}.")
