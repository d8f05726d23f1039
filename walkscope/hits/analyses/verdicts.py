"""The verdicts on one list of hits, and on two."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from walkscope.analysis import Analysis, Caution, Context
from walkscope.annotations.analyses import annotation_files
from walkscope.errors import InputError
from walkscope.hits import verdicts
from walkscope.hits.analyses.choosing import ChooseHits, Names, OfHitsResult, list_cautions, table_of
from walkscope.hits.analyses.propagation import COWEN, QUICK_EDGE_STEPS, OfSpreading
from walkscope.hits.lists import HitList
from walkscope.verdict import Verdict

QUICK_RANKED_NODES, QUICK_NEIGHBOURS, QUICK_EDGES = 25_000, 40_000, 1_000_000


class HitVerdicts(OfSpreading[tuple[Verdict, Verdict]]):
    name = "hit-verdicts"
    title = "Do the hits belong together?"

    def is_quick(self, context: Context) -> bool:
        is_short = self.edge_steps(context) * verdicts.FOLDS * verdicts.LISTS <= QUICK_EDGE_STEPS
        return is_short and context.network.n_nodes <= QUICK_RANKED_NODES

    def run(self, context: Context) -> tuple[Verdict, Verdict]:
        random = self.random_lists(context, self.hit_list(context))
        return verdicts.judge_hits(random, seed=self.seed, progress=context.progress)


class HitVerdictsResult(OfHitsResult[tuple[Verdict, Verdict]]):
    analysis: HitVerdicts
    table_name = "hit-verdicts"
    cites = (COWEN,)

    def verdicts(self) -> list[Verdict]:
        return list(self.value)

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.verdicts())

    def methods(self) -> str:
        return (
            f"Each fifth of {self.hit_list} was held out in turn, and the rest were propagated. The held-out hits' "
            "share of the score, and the average precision with which score and degree rank them, were compared with "
            f"those of {verdicts.SAME_DEGREES} (seed {self.analysis.seed})."
        )


class ListsMeet(OfSpreading[Verdict]):
    """The hits against `other` names. Without any, a table's hits that go up against those that go down."""

    name = "lists-meet"
    title = "Do two lists meet?"

    other: Names = ()

    def choices(self, context: Context) -> list[ChooseHits]:
        own = self.choice(context)
        if self.other:
            return [
                own,
                ChooseHits(hits=self.other, background=self.background).on(*annotation_files(context).datasets),
            ]
        if table_of(context) is None:
            raise InputError("Two lists are needed: give the other one's names.")
        return [own.model_copy(update={"change": change}) for change in ("up", "down")]

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        return self.choices(context)

    def is_quick(self, context: Context) -> bool:
        hits = np.concatenate([context.get(choice).nodes for choice in self.choices(context)])
        return context.network.degrees[hits].sum() <= QUICK_NEIGHBOURS and context.network.n_edges <= QUICK_EDGES

    def run(self, context: Context) -> Verdict:
        one, other = (self.random_lists(context, context.get(choice)) for choice in self.choices(context))
        return verdicts.judge_meeting(one, other, seed=self.seed)


class ListsMeetResult(OfHitsResult[Verdict]):
    analysis: ListsMeet
    table_name = "lists-meet"
    cites = (COWEN,)

    def cautions(self) -> list[Caution]:
        return [caution for hits in self._lists() for caution in list_cautions(hits)]

    def verdicts(self) -> list[Verdict]:
        return [self.value]

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.verdicts())

    def methods(self) -> str:
        one, other = self._lists()
        return (
            f"The overlap of the propagated scores of {one} and of {other} was compared with that of "
            f"{verdicts.AS_GATHERED}. Each list was redrawn in turn, and the larger p-value is given "
            f"(seed {self.analysis.seed})."
        )

    def _lists(self) -> list[HitList]:
        return [self.context.get(choice) for choice in self.analysis.choices(self.context)]
