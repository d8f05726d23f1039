"""Networks side by side, and a network among its null models."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from walkscope.analysis import Analysis, Caution, Context, Figures, Result, Seed
from walkscope.arrays import Array
from walkscope.communities.analyses.diffusion import Diffusion
from walkscope.communities.analyses.measures import QUICK_CROSSING, crossing_work
from walkscope.compare import findings
from walkscope.compare.figures import cheeger_bars, entry_bars, regions_scene
from walkscope.compare.heterogeneity import NULL, EvenMeshes, Evenness, judge_against
from walkscope.compare.profile import (
    EVEN,
    SEEDS,
    Placement,
    Profile,
    check_null_count,
    null_profile,
    place_among_nulls,
    profile,
    shared_choice,
)
from walkscope.compare.regions import DEGREE_MARGIN, EDGE_MARGIN, FEWEST_NODES
from walkscope.errors import InputError, LimitError
from walkscope.generators.nulls import check_matchable
from walkscope.monte_carlo import DRAWS
from walkscope.progress import portion
from walkscope.settings import settings
from walkscope.verdict import Verdict
from walkscope.walk.analyses.spectrum import SONG, Eigenpairs

QUICK_PROFILE_NODES_BY_K = 10_000
PROFILED_SEEDS, RESEEDED_NODES = 3, 20_000
"""The paper's measures cost more than the verdict, so a larger network gets one seed of them."""


class NetworkProfile(Analysis[Profile]):
    name = "profile"
    title = "Cheeger mixing and heterogeneity"

    k: int | None = None
    lazy: bool | None = None

    def resolved(self, context: Context) -> Self:
        k, lazy = shared_choice([context.get(Eigenpairs())], self.k, self.lazy)
        return self.model_copy(update={"k": k, "lazy": lazy})

    def needs(self, context: Context) -> Sequence[Eigenpairs]:
        return [Eigenpairs()]

    def is_quick(self, context: Context) -> bool:
        k = self.k or 1
        is_small = (
            context.dataset.manifest.nodes * k <= QUICK_PROFILE_NODES_BY_K
            and SEEDS * crossing_work(context, k) <= QUICK_CROSSING
        )
        return is_small and Diffusion(k=self.k, lazy=self.lazy).is_quick(context)

    def run(self, context: Context) -> Profile:
        network, spectrum = context.network, context.get(Eigenpairs())
        return profile(
            network.adjacency, spectrum, self.k, lazy=self.lazy, names=network.names, progress=context.progress
        )


class Comparison(Analysis[list[Profile]]):
    """The profile of each dataset, at one k and with one walk."""

    name = "comparison"
    title = "Comparison"

    k: int | None = None
    lazy: bool | None = None

    def resolved(self, context: Context) -> Self:
        if not 1 <= len(context.datasets) <= settings().max_compared_datasets:
            raise LimitError(f"Choose from 1 to {settings().max_compared_datasets} datasets to compare.")
        spectra = [context.get(Eigenpairs().on(dataset)) for dataset in context.datasets]
        for dataset, spectrum in zip(context.datasets, spectra, strict=True):
            try:
                shared_choice([spectrum], self.k, self.lazy)
            except InputError as error:
                raise InputError(f"“{dataset.name}” cannot be compared. {error}") from error
        k, lazy = shared_choice(spectra, self.k, self.lazy)
        return self.model_copy(update={"k": k, "lazy": lazy})

    def needs(self, context: Context) -> Sequence[Analysis[Profile]]:
        return [NetworkProfile(k=self.k, lazy=self.lazy).on(dataset) for dataset in context.datasets]

    def is_quick(self, context: Context) -> bool:
        return True

    def run(self, context: Context) -> list[Profile]:
        return [context.get(analysis) for analysis in self.needs(context)]


class MatchedNulls(Analysis[Placement]):
    name = "null-models"
    title = "Matched null models"

    k: int | None = None
    lazy: bool | None = None
    nulls: int = SEEDS
    seed: Seed = 0

    def resolved(self, context: Context) -> Self:
        check_null_count(self.nulls)
        check_matchable(context.network)
        return self.model_copy(update={"k": shared_choice([context.get(Eigenpairs())], self.k, self.lazy)[0]})

    def needs(self, context: Context) -> Sequence[Eigenpairs]:
        return [Eigenpairs()]

    def run(self, context: Context) -> Placement:
        return place_among_nulls(
            context.network, context.get(Eigenpairs()), **self.model_dump(), progress=context.progress
        )


class MatchedNullsResult(Result[Placement]):
    analysis: MatchedNulls
    table_name = "null-models"
    cites = (SONG,)

    def verdicts(self) -> list[Verdict]:
        return [findings.coherence(self.value)]

    def cautions(self) -> list[Caution]:
        return [Caution(text) for text in findings.cautions([(self.dataset.name, self.value.own)])]

    def table(self) -> pd.DataFrame:
        return findings.summary_table(findings.with_nulls(self.dataset.name, self.value))

    def figures(self) -> Figures:
        profiles = findings.with_nulls(self.dataset.name, self.value)
        return {"Cheeger mixing of the network and of its null models": cheeger_bars(profiles)}

    def methods(self) -> str:
        return (
            f"The largest component was compared with {self.analysis.nulls} connected networks (seeds from "
            f"{self.analysis.seed}) of each of three null models with as many nodes and edges: Voronoi meshes, polar "
            f"Voronoi meshes and degree-preserving rewirings. Each was divided into {self.value.own.k} diffusion "
            f"communities at its own τ, with the {'lazy' if self.value.own.lazy else 'plain'} walk; the network itself "
            f"with {SEEDS} k-means seeds."
        )


@dataclass(frozen=True, eq=False)
class Heterogeneities:
    evenness: Evenness
    paper: Placement | None
    """The measures of Song et al., in the network and in even meshes. None where it cannot be judged."""


class Heterogeneous(Analysis[Heterogeneities]):
    """`k` and `lazy` concern only the paper's measures."""

    name = "heterogeneity"
    title = "Heterogeneity against even meshes"
    uses_node_table = True

    k: int | None = None
    lazy: bool | None = None
    seed: Seed = 0

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        return [] if self.is_quick(context) else [Eigenpairs()]

    def is_quick(self, context: Context) -> bool:
        return not context.dataset.manifest.has_positions or context.dataset.manifest.nodes < FEWEST_NODES

    def run(self, context: Context) -> Heterogeneities:
        network, progress = context.network, context.progress
        meshes = EvenMeshes.like(network)
        evenness = judge_against(network, meshes, seed=self.seed, progress=portion(progress, 0, 0.5))
        if isinstance(meshes, str):
            return Heterogeneities(evenness, None)
        spectrum = context.get(Eigenpairs())
        seeds = range(self.seed, self.seed + (PROFILED_SEEDS if network.n_nodes <= RESEEDED_NODES else 1))
        k, lazy = shared_choice([spectrum], self.k, self.lazy)
        own = profile(
            network.adjacency,
            spectrum,
            k,
            lazy=lazy,
            seeds=seeds,
            names=network.names,
            progress=portion(progress, 0.5, 0.7),
        )
        even = null_profile(meshes.draw, k, lazy=lazy, seeds=seeds, progress=portion(progress, 0.7, 1))
        return Heterogeneities(evenness, Placement(own, {EVEN: even}))


class HeterogeneousResult(Result[Heterogeneities]):
    analysis: Heterogeneous
    table_name = "uneven-regions"
    cites = (SONG,)

    def verdicts(self) -> list[Verdict]:
        verdict, paper = self.value.evenness.verdict, self.value.paper
        return [replace(verdict, sentence=f"{verdict} {findings.heterogeneity_sentence(paper)}") if paper else verdict]

    def node_columns(self) -> dict[str, Array]:
        return {"uneven_region": self.value.evenness.labels + 1} if self.value.paper else {}

    def table(self) -> pd.DataFrame:
        return self.value.evenness.table(self.network.positions)

    def figures(self) -> Figures:
        evenness, paper = self.value.evenness, self.value.paper
        figures: Figures = (
            {"The regions that differ from even meshes": regions_scene(evenness)} if evenness.regions else {}
        )
        if paper:
            figures[findings.heterogeneity_sentence(paper)] = entry_bars(findings.with_nulls(self.dataset.name, paper))
        return figures

    def methods(self) -> str:
        if not self.value.paper:
            return ""
        return (
            "The network was scanned for the region whose mean degree, edge length or edge weight differed most from "
            f"the rest, allowing for the surface, and by at least {DEGREE_MARGIN - 1:.0%} in degree or "
            f"{EDGE_MARGIN - 1:.0%} in the others. Its z was ranked among the greatest z of up to {DRAWS} {NULL} "
            f"(Poisson-Voronoi meshes, seed {self.analysis.seed})."
        )
