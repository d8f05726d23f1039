"""Does the Gene Ontology support the predictions? Hubs are well annotated, and so alike, in any wiring."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from walkscope.annotations.terms import GO_BRANCHES
from walkscope.arrays import Array, Sparse
from walkscope.links.defaults import JUDGED_LINKS
from walkscope.links.indices import MAIN_INDICES, find_indices
from walkscope.links.predictor import Predictor
from walkscope.links.ranking import Ranking
from walkscope.links.repeats import check_repeats, work_of_repeat
from walkscope.links.rewiring import NULL, REWIRINGS, Rewirer
from walkscope.links.similarity import WangSimilarity
from walkscope.links.validation import TIE_SAMPLE, check_judgeable, mean_height, precision_curve, unlinked_sample
from walkscope.monte_carlo import DRAWS, LEVEL, draw_seeds, familywise_p, p_text, span_text
from walkscope.parallel import spread
from walkscope.progress import Progress, silent
from walkscope.verdict import Verdict

QUESTION = "Does the Gene Ontology support the predictions?"
BOTH_NULLS = f"{NULL}, and the annotations shuffled among the nodes"
BRANCHES = ("any branch", *(branch.replace("_", " ") for branch in GO_BRANCHES))
_LEAST_SD = 0.03


@dataclass(frozen=True)
class GoSupport:
    indices: Sequence[str]
    aup: Array
    """Indices × `BRANCHES`."""
    rewired: Array
    """Draws × indices × `BRANCHES`."""
    shuffled: Array
    """The same for the network's own predictions, which can crowd on a few nodes that are alike by luck."""

    @property
    def p_values(self) -> Array:
        """Against the stricter null, allowing for the choice among all indices and branches."""
        return np.maximum(*(familywise_p(self.aup, each, least_sd=_LEAST_SD) for each in (self.rewired, self.shuffled)))

    def verdict(self) -> Verdict:
        """Its effect is the greatest gain in AUP over the rewirings, among the indices and branches of least p."""
        p_values, gains = self.p_values, self.aup - self.rewired.mean(axis=0)
        p = float(p_values.min())
        row, branch = divmod(int(np.where(p_values == p, gains, -np.inf).argmax()), len(BRANCHES))
        sentence = (
            f"The Gene Ontology {'supports' if p <= LEVEL else 'does not clearly support'} the predictions: in "
            f"{BRANCHES[branch]}, {self.indices[row]} has an AUP of {self.aup[row, branch]:.2f}, against "
            f"{span_text(self.rewired[:, row, branch], '.2f')} in {REWIRINGS}, and "
            f"{span_text(self.shuffled[:, row, branch], '.2f')} with the annotations shuffled. Of {len(self.indices)} "
            f"indices, {(p_values <= LEVEL).any(axis=1).sum() or 'none'} beat both in some branch ({p_text(p)}, "
            "allowing for their number)."
        )
        return Verdict(QUESTION, p <= LEVEL, float(gains[row, branch]), BOTH_NULLS, p, sentence)

    def table(self) -> pd.DataFrame:
        columns = {
            "aup": self.aup,
            "rewired_mean": self.rewired.mean(axis=0),
            "rewired_sd": self.rewired.std(axis=0, ddof=1),
            "shuffled_mean": self.shuffled.mean(axis=0),
            "p": self.p_values,
            "supported": self.p_values <= LEVEL,
        }
        rows = {"index": np.repeat(self.indices, len(BRANCHES)), "branch": np.tile(BRANCHES, len(self.indices))}
        return pd.DataFrame(rows | {name: values.ravel() for name, values in columns.items()})


@dataclass(frozen=True)
class _Judge:
    similarity: WangSimilarity
    indices: Sequence[str]
    top: int
    chance: Array

    def rankings(self, predictor: Predictor) -> list[Ranking]:
        found = predictor.top_links(self.indices, top=self.top + TIE_SAMPLE)
        return [found[name].first(int((found[name].ranks <= self.top).sum())) for name in self.indices]

    def aup(self, rankings: list[Ranking], annotated_as: Array | None = None) -> Array:
        curves = []
        for ranking in rankings:
            right = _right(self.similarity, ranking.pairs if annotated_as is None else annotated_as[ranking.pairs])
            curves.append(
                [
                    precision_curve(ranking, each, self.top, luck, 0)[0]
                    for each, luck in zip(right, self.chance, strict=True)
                ]
            )
        return mean_height(np.array(curves))


def judge_go_support(
    binary: Sparse,
    similarity: WangSimilarity,
    *,
    indices: Iterable[str] = MAIN_INDICES,
    top: int = JUDGED_LINKS,
    seed: int = 0,
    names: Array | None = None,
    progress: Progress = silent,
) -> GoSupport:
    """The AUP of `validate`, also for each branch apart, on the network and on draws from both nulls."""
    predictor, indices = Predictor(binary, seed=seed), find_indices(indices)
    check_judgeable(predictor, indices, top)
    check_repeats(DRAWS, seed, work_of_repeat(predictor.graph, indices, [0]))
    chance = _right(similarity, unlinked_sample(predictor.graph, np.random.default_rng(seed))[0]).mean(axis=1)
    judge = _Judge(similarity, indices, top, chance)
    own = judge.rankings(predictor)
    draws = spread(partial(_null_aups, judge, own, Rewirer.of(binary, names)), draw_seeds(seed, DRAWS), progress)
    return GoSupport(indices, judge.aup(own), *np.stack(list(draws), axis=1))


def _null_aups(judge: _Judge, own: list[Ranking], rewirer: Rewirer, seed: int) -> Array:
    rewired = judge.rankings(Predictor(rewirer.draw(seed), seed=seed, serial=True))
    shuffled = np.random.default_rng(seed).permutation(rewirer.switcher.n_nodes)
    return np.array([judge.aup(rewired), judge.aup(own, shuffled)])


def _right(similarity: WangSimilarity, pairs: Array) -> Array:
    """`BRANCHES` × pairs."""
    by_branch = similarity.similar_by_branch(pairs).T
    return np.vstack([by_branch.any(axis=0), by_branch])
