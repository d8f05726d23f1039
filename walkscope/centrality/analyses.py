"""The six centralities. Degree needs no analysis."""

from collections.abc import Mapping, Sequence
from typing import Self

import pandas as pd

from walkscope.analysis import Analysis, Caution, Context, Figures, Result, Seed, added
from walkscope.arrays import Array
from walkscope.centrality.measures import MEASURES, PATH_MEASURES, centrality, check_measure
from walkscope.centrality.result import Centrality
from walkscope.figures.scene import Scene, Values
from walkscope.settings import settings
from walkscope.walk.analyses.spectrum import SONG

QUICK_NODES, QUICK_EDGES = 1_000, 10_000
Found = dict[str, Centrality]
"""By the measure's name."""


class _Measures(Analysis[Found]):
    def is_quick(self, context: Context) -> bool:
        return context.dataset.manifest.nodes <= QUICK_NODES and context.dataset.manifest.edges <= QUICK_EDGES


class _MeasuresResult(Result[Found]):
    analysis: _Measures
    cites = (SONG,)

    def node_columns(self) -> dict[str, Array]:
        return columns(self.value)

    def figures(self) -> Figures:
        shown = [name for name in self.value if name in ("betweenness", "gmfpt")]
        return {MEASURES[name]: Scene(Values(self.value[name].values, MEASURES[name])) for name in shown}


class Estimable(_Measures):
    exact: bool = False
    seed: Seed = 0

    def resolved(self, context: Context) -> Self:
        if self.exact or context.dataset.manifest.nodes <= settings().exact_centrality_nodes:
            return self.model_copy(update={"exact": True, "seed": 0})
        return self


class EstimableResult(_MeasuresResult):
    analysis: Estimable

    def cautions(self) -> list[Caution]:
        estimated = {name: each.accuracy for name, each in self.value.items() if each.accuracy}
        return [Caution(f"{MEASURES[name]}: {accuracy}", "exact") for name, accuracy in estimated.items()]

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

    def resolved(self, context: Context) -> Self:
        return super().resolved(context).model_copy(update={"hops": self.hops and context.network.lengths is not None})

    def run(self, context: Context) -> Found:
        from walkscope.centrality.paths import path_centralities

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
        return {"eigenvector": centrality(context.network, "eigenvector")}


class EigenvectorCentralityResult(_MeasuresResult):
    analysis: EigenvectorCentrality

    def methods(self) -> str:
        return "Eigenvector centrality is the leading eigenvector of the largest component's adjacency matrix."


class Gmfpt(Estimable):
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
        return pd.DataFrame({"name": self.network.names, "degree": self.network.degrees, **columns(found)})


def analysis_for(measure: str, *, exact: bool = False, seed: int = 0, hops: bool = False) -> Analysis[Found]:
    check_measure(measure)
    if measure == "eigenvector":
        return EigenvectorCentrality()
    if measure in PATH_MEASURES:
        return PathCentralities(exact=exact, seed=seed, hops=hops)
    return Gmfpt(exact=exact, seed=seed)


def columns(found: Mapping[str, Centrality]) -> dict[str, Array]:
    """An estimate says so in its name, and has its standard error beside it."""
    named = {}
    for name, each in found.items():
        named[f"{name}_estimate" if each.accuracy else name] = each.values
        if each.standard_errors is not None:
            named[f"{name}_standard_error"] = each.standard_errors
    return named
