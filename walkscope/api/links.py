"""Link prediction. It ignores weights and direction, and counts the edges above a threshold."""

from collections.abc import Sequence

import pandas as pd

from walkscope.api.base import Base
from walkscope.links.analyses.paradigm import LocalCommunities
from walkscope.links.analyses.prediction import REPEATS, LinkEvaluation, PredictedLinks, stored_predictor
from walkscope.links.evaluation import Evaluation
from walkscope.links.indices import MAIN_INDICES
from walkscope.links.repeats import LEVELS


class Links(Base):
    def predict_links(
        self,
        index: str | None = None,
        top: int = 100,
        *,
        node: str | None = None,
        ties: bool = False,
        threshold: float | None = None,
        seed: int = 0,
    ) -> pd.DataFrame:
        """The unlinked pairs that are most likely to be missing links.

        Parameters
        ----------
        index : str, optional
            Such as "CN", "RA", "CRA" or "L3". By default, the one that predicts this network's own links best.
        top : int
            How many pairs.
        node : str, optional
            List only this node's partners.
        ties : bool
            Add each pair's rank, and the size of its tie.
        threshold : float, optional
            The weight that an edge must exceed. By default `threshold`.
        seed : int
            It orders tied pairs.

        Returns
        -------
        DataFrame
            source, target and score, best first.

        References
        ----------
        Cannistraci, Alanis-Lobato and Ravasi (2013), Scientific Reports 3: 1613.

        Examples
        --------
        >>> karate.predict_links("CAR", top=1)
          source target  score
        0      7     13   24.0
        """
        result = self.result(PredictedLinks(index=index, top=top, threshold=threshold, seed=seed))
        ranking = result.value.ranking
        if node is not None:
            assert isinstance(result.analysis, PredictedLinks)
            predictor = stored_predictor(result.analysis.network(result.context).binary, result.value, seed=seed)
            ranking = predictor.top_partners(result.value.index, self._index_of([node])[0], top=top)
        table = ranking.table(self.network.names)
        return table if ties else table[["source", "target", "score"]]

    def evaluate_links(
        self,
        indices: Sequence[str] = MAIN_INDICES,
        *,
        levels: Sequence[float] = LEVELS,
        repeats: int = REPEATS,
        threshold: float | None = None,
        seed: int = 0,
    ) -> Evaluation:
        """Remove links at random, and see how many of them each index predicts again.

        Prediction power is 10 log₁₀(precision/chance), in decibels.

        Parameters
        ----------
        indices : list of str
            By default the paper's ten.
        levels : list of float
            The shares of the links to remove.
        repeats : int
        threshold : float, optional
            The weight that an edge must exceed. By default `threshold`.
        seed : int

        Returns
        -------
        Evaluation
            ``table()`` has a row for each level and index. ``power`` and ``power_error`` are levels × indices.

        References
        ----------
        Cannistraci, Alanis-Lobato and Ravasi (2013), Scientific Reports 3: 1613.

        Examples
        --------
        >>> found = karate.evaluate_links(["RA", "JC"], levels=[0.1], repeats=50)
        >>> bool(found.power[0, 0] > found.power[0, 1])
        True
        """
        analysis = LinkEvaluation(
            indices=tuple(indices), levels=tuple(levels), repeats=repeats, threshold=threshold, seed=seed
        )
        return self._value(analysis)

    def lcp_correlation(self, *, threshold: float | None = None) -> float:
        """Pearson's r between a link's common neighbours and the links among them; 0 where it is undefined.

        Parameters
        ----------
        threshold : float, optional
            The weight that an edge must exceed. By default `threshold`.

        References
        ----------
        Cannistraci, Alanis-Lobato and Ravasi (2013), Scientific Reports 3: 1613.

        Examples
        --------
        >>> round(karate.lcp_correlation(), 3)
        0.756
        """
        return self._value(LocalCommunities(threshold=threshold)).correlation
