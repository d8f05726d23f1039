"""Is a network organised in local communities? Hubs alone give a high LCP-correlation, so rewirings are the test."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from walkscope.arrays import Array, Sparse
from walkscope.links.graph import Graph
from walkscope.links.lcp import Decomposition, decompose, decompose_graph
from walkscope.links.rewiring import NULL, REWIRINGS, Rewirer
from walkscope.monte_carlo import DRAWS, LEVEL, draw_seeds, p_text, p_value, span_text
from walkscope.parallel import spread
from walkscope.progress import Progress, silent
from walkscope.verdict import Verdict

QUESTION = "Is the network organised in local communities?"


@dataclass(frozen=True)
class LocalStructure:
    own: Array
    """The mean LCL of a link, and the LCP-correlation."""
    rewired: Array
    """The same, with a row for each rewiring."""

    @property
    def p_values(self) -> list[float]:
        return [p_value(own, rewired) for own, rewired in zip(self.own, self.rewired.T, strict=True)]

    def verdict(self) -> Verdict:
        """The mean LCL, which is its effect, decides. The correlation is near 1 wherever there are hubs."""
        (lcl, correlation), (lcls, correlations), (p, correlation_p) = self.own, self.rewired.T, self.p_values
        sentence = (
            f"It is {'' if p <= LEVEL else 'not clearly '}organised in local communities: on average a link's common "
            f"neighbours have {lcl:,.2f} links among them, against {span_text(lcls, ',.2f')} in {REWIRINGS} "
            f"({p_text(p)}). Its LCP-correlation, {correlation:.3f}, is "
            f"{'above' if correlation_p <= LEVEL else 'not clearly above'} theirs ({span_text(correlations, '.3f')}; "
            f"{p_text(correlation_p)})."
        )
        return Verdict(QUESTION, p <= LEVEL, float(lcl), NULL, p, sentence)

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "measure": ["mean LCL", "LCP-correlation"],
                "observed": self.own,
                "rewired_mean": self.rewired.mean(axis=0),
                "rewired_sd": self.rewired.std(axis=0, ddof=1),
                "p": self.p_values,
            }
        )


def judge_local_communities(
    binary: Sparse, *, seed: int = 0, names: Array | None = None, progress: Progress = silent
) -> LocalStructure:
    own = _measures(decompose(binary), binary.nnz // 2)
    rewired = spread(partial(_rewired_measures, Rewirer.of(binary, names)), draw_seeds(seed, DRAWS), progress)
    return LocalStructure(own, np.array(list(rewired)))


def _rewired_measures(rewirer: Rewirer, seed: int) -> Array:
    graph = Graph(rewirer.draw(seed))
    return _measures(decompose_graph(graph), graph.n_links)


def _measures(found: Decomposition, n_links: int) -> Array:
    return np.array([found.lcl.sum() / max(n_links, 1), found.correlation])
