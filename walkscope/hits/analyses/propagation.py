"""Propagation from the hits, and where a score comes from."""

from dataclasses import dataclass
from typing import Annotated, Generic

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure
from pydantic import Field

from walkscope.analysis import Caution, Context, Figures, Seed, Value, Words
from walkscope.annotations.analyses import named_network
from walkscope.annotations.names import finder_of
from walkscope.annotations.validation import SIGNIFICANT
from walkscope.arrays import Array
from walkscope.errors import InputError, LimitError
from walkscope.hits.analyses.choosing import OfHits, OfHitsResult
from walkscope.hits.figures import SHOWN_CANDIDATES, SHOWN_HITS, SHOWN_PATHS, candidates_figure, shown_hits
from walkscope.hits.lists import HitList
from walkscope.hits.random_lists import RandomLists
from walkscope.hits.significance import FIRST_LISTS, Significance, most_lists, significance
from walkscope.hits.sources import Sources, sources_of
from walkscope.hits.spreading import DEFAULT_RESTART, LEAST_RESTART, MOST_HEAT, MOST_RESTART, Spreading
from walkscope.walk.walker import Direction
from walkscope.wording import counted

COWEN = (
    "Cowen L, Ideker T, Raphael BJ, Sharan R (2017). Network propagation: a universal amplifier of genetic "
    "associations. Nature Reviews Genetics 18: 551–562."
)
BESAG = "Besag J, Clifford P (1991). Sequential Monte Carlo p-values. Biometrika 78: 301–304."
MOST_HITS_TIMES_NODES = 10**9
QUICK_EDGE_STEPS, QUICK_DRAWS = 4e9, 6e7


class OfSpreading(OfHits[Value], Generic[Value]):
    restart: Annotated[float, Field(ge=LEAST_RESTART, le=MOST_RESTART)] = DEFAULT_RESTART
    heat: Annotated[float, Field(gt=0, le=MOST_HEAT)] | None = None
    """The time of heat diffusion, which then takes the place of the walk with restart."""
    direction: Direction = "along"
    balanced: bool = False
    seed: Seed = 0

    def spreading(self, context: Context) -> Spreading:
        return Spreading(context.network, self.restart, self.heat, self.direction, self.balanced)

    def random_lists(self, context: Context, hits: HitList) -> RandomLists:
        """Hits that cannot be propagated are refused here."""
        spreading, n = self.spreading(context), context.network.n_nodes
        if len(hits.nodes) * n > MOST_HITS_TIMES_NODES:
            raise LimitError(
                f"Among {n:,} nodes, at most {MOST_HITS_TIMES_NODES // n:,} hits can be tested, and there are "
                f"{len(hits.nodes):,}. Keep the strongest."
            )
        if not context.network.degrees[hits.nodes].any():
            raise InputError("Every hit is an isolated node, with no link for a walker to take.")
        if not np.diff(spreading.links.indptr)[hits.nodes].any():
            way = "leaves" if self.direction == "along" else "points at"
            raise InputError(
                f"No arrow {way} any hit, so no walker can go {self.direction} one. Try the other direction."
            )
        return RandomLists(spreading, hits.nodes, hits.weights, hits.background)

    def edge_steps(self, context: Context) -> float:
        """The work of propagating one list."""
        return (
            2 * context.network.n_edges * len(self.random_lists(context, self.hit_list(context)).spreading.test_shares)
        )

    def label(self) -> str:
        kind = f"restart {self.restart:g}" if self.heat is None else f"heat {self.heat:g}"
        return ", ".join(
            [kind, *([] if self.direction == "along" else [self.direction]), *(["balanced"] if self.balanced else [])]
        )

    def description(self, context: Context) -> str:
        kind = f"a random walk with restart probability {self.restart:g}"
        kind = kind if self.heat is None else f"heat diffusion for time {self.heat:g}"
        ways = {"along": " along the arrows", "against": " against the arrows", "ignore": ", ignoring direction"}
        balance = (
            ", with each hit's weight multiplied by the square root of its strength, and each score divided by the "
            "fourth root of its node's strength"
        )
        return kind + (ways[self.direction] if context.network.directed else "") + (balance if self.balanced else "")


@dataclass(frozen=True, eq=False)
class Propagated:
    scores: Array
    test: Significance

    def passing(self, hits: Array) -> Array:
        """The other nodes whose q is significant."""
        return np.setdiff1d(np.flatnonzero(self.test.q < SIGNIFICANT), hits)


class Propagation(OfSpreading[Propagated]):
    name = "propagation"
    title = "Candidates from the hits"

    def is_quick(self, context: Context) -> bool:
        hits = len(self.hit_list(context).nodes)
        is_short = self.edge_steps(context) * (FIRST_LISTS + hits) <= QUICK_EDGE_STEPS
        return is_short and hits * most_lists(context.network.n_nodes) <= QUICK_DRAWS

    def run(self, context: Context) -> Propagated:
        random = self.random_lists(context, self.hit_list(context))
        test = significance(random, seed=self.seed, progress=context.progress)
        return Propagated(random.spreading.scores(random.nodes, random.weights), test)


class PropagationResult(OfHitsResult[Propagated]):
    analysis: Propagation
    table_name = "candidates"
    cites = (BESAG, COWEN)

    def cautions(self) -> list[Caution]:
        stuck = np.diff(self.analysis.spreading(self.context).links.indptr)[self.hit_list.nodes] == 0
        text = (
            f"No link leads on from {counted(int(stuck.sum()), 'hit')} of {len(stuck):,}, so they reach no candidate."
        )
        return super().cautions() + ([Caution(text, "direction")] if stuck.any() else [])

    def measures(self) -> pd.DataFrame:
        """Score, z, p and q, then the user's own columns: by node number, and by falling score."""
        test = self.value.test
        table = pd.DataFrame({"score": self.value.scores, "z": test.z, "p": test.p, "q": test.q})
        own = self.hit_list.own_columns.rename(
            columns=lambda name: f"{name} (yours)" if name in (*table, "name", "label", "hit", "rank") else name
        )
        return pd.concat([table, own], axis=1).sort_values("score", ascending=False, kind="stable")

    def candidates(self) -> Array:
        """The other nodes that the hits reach, by falling score."""
        order = np.argsort(-self.value.scores, kind="stable")
        return order[(self.value.scores[order] > 0) & ~np.isin(order, self.hit_list.nodes)]

    def passing(self) -> Array:
        return self.value.passing(self.hit_list.nodes)

    def shown(self, count: int = SHOWN_CANDIDATES) -> tuple[Array, Array]:
        """The hits and the best candidates that a picture has room for."""
        hits, best = self.hit_list, self.candidates()[:count]
        return shown_hits(self.analysis.spreading(self.context), hits.nodes, hits.weights, best), best

    def table(self) -> pd.DataFrame:
        """The candidates in their ranks, and then the hits."""
        network, candidates = named_network(self.context), self.candidates()
        table = self.measures()
        table = pd.concat([table.loc[candidates], table[table.index.isin(self.hit_list.nodes)]])
        is_hit = np.arange(len(table)) >= len(candidates)
        ranks = table["score"].mask(is_hit).rank(method="min", ascending=False).astype("Int64")
        names = {"name": network.names[table.index]}
        names |= {} if network.labels is None else {"label": network.labels[table.index]}
        return pd.concat([pd.DataFrame({"rank": ranks, **names, "hit": is_hit}), table], axis=1)

    def node_columns(self) -> dict[str, Array]:
        own = self.hit_list.own_columns.select_dtypes("number").items()
        columns = {"propagation score": self.value.scores, "propagation q": self.value.test.q}
        return columns | {f"your {name}": column.to_numpy() for name, column in own}

    def sources(self, node: int) -> Sources:
        return sources_of(self.analysis.spreading(self.context), self.hit_list.nodes, self.hit_list.weights, node)

    def figure(self, count: int = SHOWN_CANDIDATES, chosen: int | None = None) -> Figure:
        """The hits and the best `count` candidates, and the paths that give the `chosen` node most of its score."""
        shown, best = self.shown(count)
        paths = [] if chosen is None else [path for path in self.sources(chosen).paths if len(path) > 1]
        scores, q = self.value.scores, self.value.test.q
        return candidates_figure(named_network(self.context), shown, best, scores, q, paths[:SHOWN_PATHS])

    def figures(self) -> Figures:
        return {f"{self.caption()}. They come from {self.hit_list}. {self.summary()}": self.figure()}

    def caption(self, count: int = SHOWN_CANDIDATES) -> str:
        hits, best = len(self.hit_list.nodes), min(count, len(self.candidates()))
        if hits <= SHOWN_HITS:
            return f"The {counted(hits, 'hit')} and the best {counted(best, 'candidate')}"
        return f"The best {counted(best, 'candidate')}, and the {SHOWN_HITS} of {hits:,} hits that give them most"

    def summary(self) -> str:
        candidates, passing = self.candidates(), len(self.passing())
        return (
            f"The hits reach {counted(len(candidates), 'other node')}. Of these, {passing:,} "
            f"{'scores' if passing == 1 else 'score'} higher than from random lists of the same degrees, at q < "
            f"{SIGNIFICANT}."
        )

    def methods(self) -> str:
        return (
            f"Candidates were ranked by propagating {self.hit_list} through the network, by "
            f"{self.analysis.description(self.context)}. Each node's score from nodes other than itself was compared "
            f"with those from up to {self.value.test.lists:,} random lists of the same degrees and weights, drawn from "
            f"{self.hit_list.among} (sequential Monte Carlo p-values, seed {self.analysis.seed}), with the "
            f"Benjamini-Hochberg correction over all {self.network.n_nodes:,} nodes."
        )


class ScoreSources(OfSpreading[Sources]):
    name = "score-sources"
    title = "Where a score comes from"

    node: Words = ""

    def is_quick(self, context: Context) -> bool:
        return True

    def run(self, context: Context) -> Sources:
        hits = self.hit_list(context)
        found = finder_of(named_network(context)).look_up_each([self.node]).nodes
        if len(found) != 1:
            raise InputError(
                f"“{self.node[:80]}” names {counted(len(found), 'node')} of this network, and must name one."
            )
        return sources_of(self.spreading(context), hits.nodes, hits.weights, int(found[0]))


class ScoreSourcesResult(OfHitsResult[Sources]):
    analysis: ScoreSources
    table_name = "sources"

    def table(self) -> pd.DataFrame:
        return self.value.table(named_network(self.context).display_names)
