"""Networks side by side, and a network among its null models."""

from collections.abc import Sequence
from typing import Self

import pandas as pd

from walkscope.analysis import Analysis, Context, Figures, Result, Seed
from walkscope.communities.analyses.diffusion import Diffusion
from walkscope.communities.analyses.measures import QUICK_CROSSING, crossing_work
from walkscope.compare import findings
from walkscope.compare.figures import cheeger_bars, entry_bars
from walkscope.compare.profile import (
    SEEDS,
    Placement,
    Profile,
    check_null_count,
    place_among_nulls,
    profile,
    shared_choice,
)
from walkscope.errors import InputError, LimitError
from walkscope.generators.nulls import check_matchable
from walkscope.settings import settings
from walkscope.walk.analyses.spectrum import SONG, Eigenpairs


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
        is_small = context.dataset.manifest.nodes * k <= 10_000 and SEEDS * crossing_work(context, k) <= QUICK_CROSSING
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

    def table(self) -> pd.DataFrame:
        return findings.summary_table(findings.with_nulls(self.dataset.name, self.value))

    def figures(self) -> Figures:
        profiles = findings.with_nulls(self.dataset.name, self.value)
        return {
            findings.coherence_sentence(self.value): cheeger_bars(profiles),
            findings.heterogeneity_sentence(self.value): entry_bars(profiles),
        }

    def methods(self) -> str:
        return (
            f"The largest component was compared with {self.analysis.nulls} connected networks (seeds from "
            f"{self.analysis.seed}) of each of three null models with as many nodes and edges: Voronoi meshes, polar "
            f"Voronoi meshes and degree-preserving rewirings. Each was divided into {self.value.own.k} diffusion "
            f"communities at its own τ, with the {'lazy' if self.value.own.lazy else 'plain'} walk; the network itself "
            f"with {SEEDS} k-means seeds."
        )
