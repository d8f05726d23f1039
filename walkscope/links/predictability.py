"""Are hidden links found more often than the nodes' degrees alone explain, and by which family of indices?"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from walkscope.arrays import Array, Sparse
from walkscope.links.defaults import REPEATED_WORK
from walkscope.links.evaluation import Evaluation, removal_trials
from walkscope.links.graph import Graph
from walkscope.links.indices import CAR_BASED, CLASSICAL, INDICES, MAIN_INDICES
from walkscope.links.repeats import LinkList, check_repeats, work_of_repeat
from walkscope.links.rewiring import NULL, REWIRINGS, Rewirer
from walkscope.monte_carlo import DRAWS, LEVEL, draw_seeds, familywise_p, p_text, p_value, span_text
from walkscope.parallel import spread
from walkscope.progress import Progress, silent
from walkscope.verdict import Verdict

PREDICTABLE = "Can the network's links be predicted?"
CAR_WINS = "Do the CAR-based indices beat the classical ones?"
_MOST_REPEATS = 3
_SD_OF_ROOT = 0.5
"""That of the square root of a Poisson count, whatever its mean."""


@dataclass(frozen=True)
class Predictability:
    evaluation: Evaluation
    """Its first level is judged."""
    rewired: Array
    """Rewirings × indices: the mean precision."""
    repeats: int
    """On each rewiring. Fewer than on the network make the rewirings vary more, and the test stricter."""

    @property
    def p_values(self) -> Array:
        """For each index, allowing for the choice among them all."""
        hidden = self.repeats * self.evaluation.removed[0]
        own, rewired = (np.sqrt(hidden * each + 3 / 8) for each in (self.evaluation.precision[0], self.rewired))
        return familywise_p(own, rewired, least_sd=_SD_OF_ROOT)

    @property
    def beats_rewirings(self) -> Array:
        return self.p_values <= LEVEL

    def best(self) -> str | None:
        """The most precise of the indices that beat their rewirings."""
        winners = self.beats_rewirings
        column = int(np.argmax(self.evaluation.precision[0] * winners))
        return self.evaluation.indices[column] if winners.any() else None

    def verdict(self) -> Verdict:
        """Its effect is the best index's precision, less its mean on the rewirings."""
        indices, precision, best = self.evaluation.indices, self.evaluation.precision[0], self.best()
        column, p = indices.index(best) if best else int(precision.argmax()), float(self.p_values.min())
        finding = "Its links can be predicted" if best else "Its links cannot be predicted better than degrees explain"
        sentence = (
            f"{finding}: with {self.evaluation.levels[0]:.0%} of them hidden, {indices[column]} has a precision of "
            f"{100 * precision[column]:.3g}%, against {span_text(100 * self.rewired[:, column], '.3g')}% in "
            f"{REWIRINGS}. Of {len(indices)} indices, {self.beats_rewirings.sum() or 'none'} beat the rewirings "
            f"({p_text(p)}, allowing for their number)."
        )
        gain = float(precision[column] - self.rewired[:, column].mean())
        return Verdict(PREDICTABLE, best is not None, gain, NULL, p, sentence)

    def family_verdict(self) -> Verdict:
        """Its effect is the lead in mean precision. That must exceed both the rewirings' and two standard errors."""
        indices = self.evaluation.indices
        if not set(MAIN_INDICES) <= set(indices):
            sentence = "The two families cannot be compared: not all of their ten indices were evaluated."
            return Verdict(CAR_WINS, None, None, NULL, None, sentence)
        signs = [{CAR_BASED: 1, CLASSICAL: -1}.get(INDICES[name].family, 0) for name in indices]
        weights = np.array(signs) / (len(MAIN_INDICES) / 2)
        lead, leads = float(self.evaluation.precision[0] @ weights), self.rewired @ weights
        error = float(np.linalg.norm(self.evaluation.precision_error[0] * weights))
        p = p_value(lead - 2 * error, leads) if lead > 2 * error else 1.0
        sentence = (
            f"The CAR-based indices {'beat' if p <= LEVEL else 'do not clearly beat'} the classical ones: their mean "
            f"precision differs by {100 * lead:+.2g} ± {100 * error:.2g} percentage points, against "
            f"{span_text(100 * leads, '+.2g')} in {REWIRINGS} ({p_text(p)})."
        )
        return Verdict(CAR_WINS, p <= LEVEL, lead, NULL, p, sentence)

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "index": self.evaluation.indices,
                "precision": self.evaluation.precision[0],
                "rewired_mean": self.rewired.mean(axis=0),
                "rewired_sd": self.rewired.std(axis=0, ddof=1),
                "p": self.p_values,
                "beats_rewirings": self.beats_rewirings,
            }
        )


def repeats_on_rewirings(work_of_one: float) -> int:
    return int(np.clip(REPEATED_WORK / (DRAWS * work_of_one), 1, _MOST_REPEATS))


def against_rewirings(
    binary: Sparse, evaluation: Evaluation, *, seed: int = 0, names: Array | None = None, progress: Progress = silent
) -> Predictability:
    """Repeat the first level of this network's evaluation on its rewirings."""
    work = work_of_repeat(Graph(binary), evaluation.indices, evaluation.levels[:1])
    repeats = min(evaluation.repeats, repeats_on_rewirings(work))
    check_repeats(DRAWS * repeats, seed, work)
    draw = partial(_precision, Rewirer.of(binary, names), names, evaluation.indices, evaluation.removed[0], repeats)
    return Predictability(evaluation, np.array(list(spread(draw, draw_seeds(seed, DRAWS), progress))), repeats)


def _precision(
    rewirer: Rewirer, names: Array | None, indices: Sequence[str], removed: int, repeats: int, seed: int
) -> Array:
    links = LinkList(Graph(rewirer.draw(seed)), names)
    return np.mean(removal_trials(links, indices, seed, (0, int(removed), range(repeats))), axis=0)[:-1]
