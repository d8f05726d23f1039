"""The centralities. The degrees need no analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar, Literal, Self

import pandas as pd

from walkscope.analysis import Analysis, Caution, Context, Figures, Result, Seed, added
from walkscope.arrays import Array
from walkscope.centrality.gmfpt import SURELY_EXACT_NODES
from walkscope.centrality.measures import (
    DAMPING,
    FOLLOW_ARROWS,
    MEASURES,
    PATH_MEASURES,
    centrality,
    check_measure,
    measures_of,
    search_times,
)
from walkscope.centrality.paths.measures import is_surely_exact, path_centralities
from walkscope.centrality.result import Centrality
from walkscope.figures.scene import Scene, Values
from walkscope.settings import settings
from walkscope.walk.analyses.spectrum import SONG
from walkscope.walk.walker import Walker, direction_cautions, size_cautions

QUICK_NODES, QUICK_EDGES = 1_000, 10_000
QUICK_PAGERANK_EDGES, QUICK_TIMED_EDGES = 400_000, 20_000
Found = dict[str, Centrality]
"""By the measure's name."""


class _Measures(Analysis[Found]):
    def is_quick(self, context: Context) -> bool:
        return context.dataset.manifest.nodes <= QUICK_NODES and context.dataset.manifest.edges <= QUICK_EDGES


class _MeasuresResult(Result[Found]):
    analysis: _Measures
    cites: ClassVar[Sequence[str]] = (SONG,)

    def cautions(self) -> list[Caution]:
        return [] if self.value.keys() & FOLLOW_ARROWS else direction_cautions(self.network)

    def node_columns(self) -> dict[str, Array]:
        return columns(self.value)

    def figures(self) -> Figures:
        shown = [name for name in self.value if name in ("betweenness", "gmfpt")]
        return {MEASURES[name]: Scene(Values(self.value[name].values, MEASURES[name])) for name in shown}


class Estimable(_Measures):
    exact: bool = False
    seed: Seed = 0

    def is_surely_exact(self, context: Context) -> bool:
        """Whether exact values are so little work that the counts of nodes and edges show it."""
        raise NotImplementedError

    def resolved(self, context: Context) -> Self:
        """A small network whose exact values are stored needs no estimate."""
        nodes, exact = context.dataset.manifest.nodes, self.model_copy(update={"exact": True, "seed": 0})
        if self.exact or settings().exact_by_size(nodes):
            return exact
        is_small = nodes <= settings().exact_centrality_nodes
        return exact if is_small and (self.is_surely_exact(context) or context.has(exact)) else self


class EstimableResult(_MeasuresResult):
    analysis: Estimable

    def cautions(self) -> list[Caution]:
        estimated = {name: each.accuracy for name, each in self.value.items() if each.accuracy}
        stated = [Caution(f"{MEASURES[name]}: {accuracy}", "exact") for name, accuracy in estimated.items()]
        return [*stated, *super().cautions()]

    def accuracy(self) -> str:
        stated = [
            f" {MEASURES[name]} (seed {self.analysis.seed}): {each.accuracy}"
            for name, each in self.value.items()
            if each.accuracy
        ]
        return "".join(stated) or " The values are exact."


class PathCentralities(Estimable):
    name = "path-centralities"
    title = "Betweenness, closeness and remoteness"

    hops: bool = added(False)
    """Count edges, as Song et al. do, although the network has lengths."""

    def is_surely_exact(self, context: Context) -> bool:
        by_length = context.network.lengths is not None and not self.hops
        return is_surely_exact(context.dataset.manifest.nodes, context.dataset.manifest.edges, by_length=by_length)

    def resolved(self, context: Context) -> Self:
        if self.hops and context.network.lengths is None:
            return self.model_copy(update={"hops": False}).resolved(context)
        return super().resolved(context)

    def run(self, context: Context) -> Found:
        adjacency, lengths = context.network.adjacency, None if self.hops else context.network.length_matrix
        return path_centralities(
            adjacency, lengths=lengths, exact=self.exact, seed=self.seed, progress=context.progress
        )


class PathCentralitiesResult(EstimableResult):
    analysis: PathCentralities

    def methods(self) -> str:
        distance = "hops" if self.analysis.hops or self.network.lengths is None else "edge lengths"
        return (
            "Betweenness, closeness (with the Wasserman-Faust correction) and maximal remoteness were computed within "
            f"each component, from shortest paths in {distance}."
        ) + self.accuracy()


class EigenvectorCentrality(_Measures):
    name = "eigenvector"
    title = "Eigenvector centrality"

    def run(self, context: Context) -> Found:
        return {"eigenvector": centrality(context.network, "eigenvector", progress=context.progress)}


class EigenvectorCentralityResult(_MeasuresResult):
    analysis: EigenvectorCentrality

    def methods(self) -> str:
        return "Eigenvector centrality is the leading eigenvector of the largest component's adjacency matrix."


class _SearchTimes(Estimable):
    def is_surely_exact(self, context: Context) -> bool:
        return context.dataset.manifest.nodes <= SURELY_EXACT_NODES


class Gmfpt(_SearchTimes):
    name = "gmfpt"
    title = "Global mean first passage time"

    def run(self, context: Context) -> Found:
        return {
            "gmfpt": centrality(context.network, "gmfpt", exact=self.exact, seed=self.seed, progress=context.progress)
        }


class GmfptResult(EstimableResult):
    analysis: Gmfpt

    def methods(self) -> str:
        summed = "The global mean first passage time was summed over all modes of the walk on the largest component."
        return summed + self.accuracy()


class TimedGmfpt(Walker, _SearchTimes):
    name = "timed-gmfpt"
    title = "Global mean first passage time in real time"
    uses_node_table = True

    model: Literal["crawl", "diffusion"] = "crawl"

    def resolved(self, context: Context) -> Self:
        return super().resolved(context).settled(context.network)

    def is_quick(self, context: Context) -> bool:
        manifest = context.dataset.manifest
        is_near_a_tree = manifest.edges <= min(QUICK_TIMED_EDGES, 2 * manifest.nodes)
        return is_near_a_tree or super().is_quick(context)

    def run(self, context: Context) -> Found:
        found = search_times(self.medium(context.network), exact=self.exact, seed=self.seed, progress=context.progress)
        errors = None if found.standard_errors is None else found.standard_errors / self.rate
        return {"gmfpt": replace(found, values=found.values / self.rate, standard_errors=errors)}


class TimedGmfptResult(GmfptResult):
    analysis: TimedGmfpt  # type: ignore[assignment]
    table_name = "timed-gmfpt"

    def cautions(self) -> list[Caution]:
        return [*super().cautions(), *size_cautions(self.dataset, self.analysis.model)]

    def node_columns(self) -> dict[str, Array]:
        walker = self.analysis
        return {walker.time_column(f"{walker.model}_{name}"): values for name, values in columns(self.value).items()}

    def table(self) -> pd.DataFrame:
        return pd.DataFrame({"name": self.network.names, **self.node_columns()})

    def figures(self) -> Figures:
        title = self.analysis.time_title("GMFPT")
        return {f"GMFPT for {self.analysis.summary()}": Scene(Values(self.value["gmfpt"].values, title))}

    def methods(self) -> str:
        return f"{self.analysis.description(self.network)} {super().methods()}"


class PageRank(_Measures):
    name = "pagerank"
    title = "PageRank"

    def is_quick(self, context: Context) -> bool:
        return context.dataset.manifest.edges <= QUICK_PAGERANK_EDGES

    def run(self, context: Context) -> Found:
        return {"pagerank": centrality(context.network, "pagerank")}


class PageRankResult(_MeasuresResult):
    analysis: PageRank
    cites = ()

    def methods(self) -> str:
        arrows = " along the arrows" if self.network.directed else ""
        return (
            f"PageRank is the stationary field of a walk{arrows} that jumps to a random node with probability "
            f"{1 - DAMPING:.2g} at each step, and always from a dead end."
        )


class Centralities(Analysis[None]):
    """All of them, as one table."""

    name = "centralities"
    title = "Centralities"

    hops: bool = added(False)

    def needs(self, context: Context) -> Sequence[Analysis[Found]]:
        return [PathCentralities(hops=self.hops), EigenvectorCentrality(), Gmfpt()]

    def is_quick(self, context: Context) -> bool:
        return True

    def run(self, context: Context) -> None:
        """The results of its needs hold everything."""


class CentralitiesResult(Result[None]):
    analysis: Centralities
    table_name = "centralities"

    def table(self) -> pd.DataFrame:
        found: Found = {}
        for analysis in self.analysis.needs(self.context):
            exact = analysis.model_copy(update={"exact": True}) if isinstance(analysis, Estimable) else analysis
            found |= self.context.get(exact if self.context.has(exact) else analysis)
        found |= {name: centrality(self.network, name) for name in FOLLOW_ARROWS if name in measures_of(self.network)}
        return pd.DataFrame({"name": self.network.names, "degree": self.network.degrees, **columns(found)})


def analysis_for(
    measure: str, *, exact: bool = False, seed: int = 0, hops: bool = False, walker: Walker | None = None
) -> Analysis[Found]:
    """Only GMFPT depends on the walker, and only on one in real time."""
    check_measure(measure)
    if measure in ("eigenvector", "pagerank"):
        return EigenvectorCentrality() if measure == "eigenvector" else PageRank()
    if measure in PATH_MEASURES:
        return PathCentralities(exact=exact, seed=seed, hops=hops)
    if walker and walker.is_timed:
        return walker.asking(TimedGmfpt, exact=exact, seed=seed)
    return Gmfpt(exact=exact, seed=seed)


def columns(found: Mapping[str, Centrality]) -> dict[str, Array]:
    """An estimate says so in its name, and has its standard error beside it."""
    named = {}
    for name, each in found.items():
        named[f"{name}_estimate" if each.accuracy else name.replace("-", "_")] = each.values
        if each.standard_errors is not None:
            named[f"{name}_standard_error"] = each.standard_errors
    return named
