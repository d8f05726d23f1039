"""What an alignment would score by chance: G against copies of H that keep its modules and its degrees.

Any two modular networks align far better than two random ones, so a null without the modules would pass them all.
"""

from dataclasses import asdict, dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from walkscope.alignment.align import align_prepared
from walkscope.alignment.quality import Quality
from walkscope.alignment.result import Alignment
from walkscope.arrays import Array
from walkscope.communities.modularity import leiden
from walkscope.errors import InputError, LimitError
from walkscope.monte_carlo import LEVEL, draw_seeds, p_below, p_text
from walkscope.motifs.nulls import Switcher
from walkscope.network import Network
from walkscope.parallel import spread
from walkscope.progress import Progress, silent
from walkscope.settings import settings
from walkscope.verdict import Verdict

QUESTION = "Do the networks align better than chance?"
NULL = "copies of the second network, rewired so that its modules and degrees are kept"
COPIES = 9
MARGIN = 0.05
"""The copies' conserved edges are raised by this share, since modules that were found imperfectly are partly lost."""
SWAPS_PER_EDGE = 20
MEASURES = {
    "conserved_edges": "Conserved edges",
    "edge_correctness": "Edge correctness",
    "s3": "S3",
    "common_nodes": "Nodes in the largest common subgraph",
    "mean_cost": "Mean cost of a pair",
}


def check_repeats(count: int, what: str) -> None:
    if count < 2:
        raise InputError(f"It takes at least 2 {what} to see how much they vary, not {count}.")
    if count > settings().align_max_repeats:
        raise LimitError(f"The limit is {settings().align_max_repeats:,} {what} (WALKSCOPE_ALIGN_MAX_REPEATS).")


def compare_with_rewired(alignment: Alignment, *, copies: int = COPIES, progress: Progress = silent) -> pd.DataFrame:
    """For each measure: its observed value, its mean and SD over rewired copies aligned in the same way, and z.

    z is NaN where the copies do not vary. Only the conserved edges are tested, and have a p.
    """
    check_repeats(copies, "rewired copies")
    h, seed = alignment.h, alignment.options.seed
    modules = leiden(h.binary, seed=seed, names=h.names) if h.n_edges else np.zeros(h.n_nodes, dtype=np.int32)
    draw = partial(_rewired_scores, alignment, modules)
    rewired = np.array(list(spread(draw, draw_seeds(seed, copies), progress)))
    observed = np.array(_scores(alignment.quality))
    mean, sd = rewired.mean(axis=0), rewired.std(axis=0, ddof=1)
    table = {
        "measure": list(MEASURES.values()),
        "observed": observed,
        "rewired_mean": mean,
        "rewired_sd": sd,
        "z": (observed - mean) / np.where(sd > 1e-9, sd, np.nan),
        "p": [p_below(MARGIN * mean[0] - observed[0], -rewired[:, 0], least_sd=1)] + [np.nan] * (len(MEASURES) - 1),
    }
    return pd.DataFrame(table)


def verdict_of(comparison: pd.DataFrame, copies: int = COPIES) -> Verdict:
    """Its effect is the number of edges conserved beyond the copies' mean."""
    conserved, mean, sd, p = comparison.loc[0, ["observed", "rewired_mean", "rewired_sd", "p"]].tolist()
    sentence = (
        f"The networks {'align' if p <= LEVEL else 'do not clearly align'} better than chance: {conserved:,.0f} edges "
        f"are conserved, against {mean:,.1f} ± {sd:.1f} (mean ± SD) with {copies} {NULL} ({p_text(p)})."
    )
    return Verdict(QUESTION, bool(p <= LEVEL), float(conserved - mean), NULL, float(p), sentence)


@dataclass(frozen=True, eq=False)
class JudgedAlignment(Alignment):
    @cached_property
    def verdict(self) -> Verdict:
        """Whether it is better than chance. The first look takes as long as nine alignments."""
        return verdict_of(compare_with_rewired(self))


def with_swapped_edges(network: Network, modules: Array, seed: int) -> Network:
    """A random network in which each node has as many links into each module (Maslov and Sneppen 2002)."""
    edges = np.take_along_axis(network.edges, np.argsort(modules[network.edges], axis=1), axis=1)
    groups = pd.DataFrame(modules[edges]).groupby([0, 1]).indices
    for rows, own_seed in zip(groups.values(), draw_seeds(seed, len(groups)), strict=True):
        nodes, links = np.unique(edges[rows], return_inverse=True)
        one_way = len(rows) if np.ptp(modules[nodes]) else 0  # a link between two modules keeps an end in each
        switcher = Switcher(links.reshape(-1, 2).astype(np.int32), one_way, len(nodes), keeps_mutual=True)
        edges[rows] = nodes[switcher.shuffled(own_seed, SWAPS_PER_EDGE)[: len(rows)]]
    return Network(network.names, np.sort(edges, axis=1))


def _rewired_scores(alignment: Alignment, modules: Array, seed: int) -> list[float]:
    h = with_swapped_edges(alignment.h, modules, seed)
    again = align_prepared(alignment.g, alignment.orbits_g, h, alignment.biological_costs, alignment.options)
    return _scores(again.quality)


def _scores(quality: Quality) -> list[float]:
    # The total cost would favour an alignment that keeps fewer pairs.
    scores = asdict(quality) | {"mean_cost": quality.total_cost / quality.pairs if quality.pairs else 1.0}
    return [float(scores[name]) for name in MEASURES]
