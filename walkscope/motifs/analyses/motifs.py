"""Motif counts, and their overexpression."""

from typing import Literal, Self

import pandas as pd
from pydantic import Field

from walkscope.analysis import Context, Figures, Seed
from walkscope.motifs.analyses.thresholds import (
    MAERTENS,
    AtThreshold,
    MotifAnalysis,
    MotifResult,
    OverInterval,
    links_read,
    thresholds_sampled,
)
from walkscope.motifs.figures import motifs as drawn
from walkscope.motifs.nulls import ATTEMPTS_PER_LINK, NETWORKS, NULLS
from walkscope.motifs.overexpression import (
    FEWEST_NETWORKS,
    MAX_P,
    MIN_DISJOINT,
    MIN_RATIO,
    MOST_NETWORKS,
    motif_table,
    overexpression,
    overexpression_by_threshold,
)
from walkscope.motifs.shapes import UNDIRECTED
from walkscope.motifs.thresholds import above

QUICK_SWITCHING = 300_000
MILO = (
    "Milo R, Shen-Orr S, Itzkovitz S, Kashtan N, Chklovskii D, Alon U (2002). Network motifs: simple building blocks "
    "of complex networks. Science 298: 824–827."
)


def possible(context: Context, table: pd.DataFrame) -> pd.DataFrame:
    """The rows of the motifs that the network can hold."""
    return table if context.dataset.manifest.directed else table[table["motif"].isin(UNDIRECTED)]


class Census(AtThreshold[pd.DataFrame]):
    name = "motifs"
    title = "Motif counts"

    def run(self, context: Context) -> pd.DataFrame:
        return motif_table(above(context.network.arcs, self.cutoff))


class CensusResult(MotifResult[pd.DataFrame]):
    analysis: Census
    table_name = "motifs"

    def table(self) -> pd.DataFrame:
        """With the comparison against the default null, where that is stored."""
        tested = Overexpression(threshold=self.analysis.threshold)
        table = self.context.get(tested).assign(null=tested.null) if self.context.has(tested) else self.value
        return table.assign(threshold=self.analysis.cutoff) if self.dataset.manifest.weighted else table

    def methods(self) -> str:
        motifs = "The 13 directed motifs" if self.dataset.manifest.directed else "Open paths and triangles"
        return f"{motifs} of three nodes were counted as induced subgraphs of {links_read(self.analysis.cutoff)}."


class AgainstNull(MotifAnalysis[pd.DataFrame]):
    null: Literal["mutual", "degrees"] = "mutual"
    networks: int = Field(default=NETWORKS, ge=FEWEST_NETWORKS, le=MOST_NETWORKS)
    seed: Seed = 0

    def resolved(self, context: Context) -> Self:
        """Switching the two arcs of an undirected edge apart would give networks of another kind."""
        analysis = super().resolved(context)
        return analysis if context.dataset.manifest.directed else analysis.model_copy(update={"null": "mutual"})


class AgainstNullResult(MotifResult[pd.DataFrame]):
    analysis: AgainstNull
    cites = (MILO, MAERTENS)

    def table(self) -> pd.DataFrame:
        return self.value.assign(null=self.analysis.null)

    def comparison(self) -> str:
        return (
            f"compared with {self.analysis.networks:,} random networks in which {NULLS[self.analysis.null]} "
            f"({ATTEMPTS_PER_LINK} switch attempts per link, seed {self.analysis.seed}). A motif was called "
            f"overexpressed when p < {MAX_P}, {MIN_DISJOINT} of its instances shared no node, and its count was at "
            f"least {MIN_RATIO} times the random mean."
        )


class Overexpression(AgainstNull, AtThreshold[pd.DataFrame]):
    name = "motif-nulls"
    title = "Motifs against random networks"

    def is_quick(self, context: Context) -> bool:
        return (context.dataset.manifest.edges + context.dataset.manifest.nodes) * self.networks <= QUICK_SWITCHING

    def run(self, context: Context) -> pd.DataFrame:
        arcs = above(context.network.arcs, self.cutoff)
        return overexpression(arcs, null=self.null, networks=self.networks, seed=self.seed, progress=context.progress)


class OverexpressionResult(AgainstNullResult):
    analysis: Overexpression
    table_name = "motif-nulls"

    def figures(self) -> Figures:
        return {"Motif z-scores": drawn.z_bars(possible(self.context, self.value))}

    def methods(self) -> str:
        return f"Motif counts among {links_read(self.analysis.cutoff)} were {self.comparison()}"


class AcrossThresholds(AgainstNull, OverInterval[pd.DataFrame]):
    name = "motif-nulls-by-threshold"
    title = "Overexpression across thresholds"

    def is_quick(self, context: Context) -> bool:
        return False

    def run(self, context: Context) -> pd.DataFrame:
        options = self.model_dump(include={"null", "networks", "seed"})
        return overexpression_by_threshold(
            context.network.arcs, self.interval.samples, **options, progress=context.progress
        )


class AcrossThresholdsResult(AgainstNullResult):
    analysis: AcrossThresholds
    table_name = "motifs-by-threshold"

    def figures(self) -> Figures:
        return {"Overexpressed motifs across thresholds": drawn.bubble_chart(possible(self.context, self.value))}

    def methods(self) -> str:
        return f"At {thresholds_sampled(self.analysis.interval)}, motif counts were {self.comparison()}"
