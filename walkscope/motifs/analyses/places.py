"""Where one motif lies: its instances, the nodes' apex ratios, and its clusters."""

from dataclasses import asdict, replace
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from pydantic import BeforeValidator, Field

from walkscope.analysis import Context, Figures, Seed, Value
from walkscope.arrays import Array
from walkscope.motifs.analyses.motifs import Census
from walkscope.motifs.analyses.thresholds import (
    MAERTENS,
    AtThreshold,
    MotifResult,
    Threshold,
    links_read,
    needs_threshold,
    resolved_interval,
    thresholds_sampled,
)
from walkscope.motifs.apex import Apex, apex_ratio
from walkscope.motifs.clustering import MOST_CLUSTERS, MotifClusters, motif_clusters
from walkscope.motifs.figures import motifs as drawn
from walkscope.motifs.instances import Whereabouts, whereabouts
from walkscope.motifs.shapes import PAPER_MOTIF, Motif, find_motif
from walkscope.motifs.thresholds import Interval, above, can_aggregate

MotifId = Annotated[int | None, BeforeValidator(lambda name: None if name is None else find_motif(name).id)]
QUICK_NODES, QUICK_COMBINED_NODES = 1_000, 150
BENSON = "Benson AR, Gleich DF, Leskovec J (2016). Higher-order organization of complex networks. Science 353: 163–166."


class OfMotif(AtThreshold[Value]):
    motif: MotifId = None
    """By default 78; in a network without it, the feed-forward loop, or else the commonest."""

    def resolved(self, context: Context) -> Self:
        analysis = super().resolved(context)
        if analysis.motif is not None:
            return analysis
        counts = context.get(Census(threshold=analysis.threshold)).set_index("motif")["count"]
        counts = counts[[motif for motif in counts.index if self.suits(find_motif(motif))]]
        usual = (motif for motif in (PAPER_MOTIF, 38) if counts.get(motif))
        return analysis.model_copy(update={"motif": next(usual, int(counts.idxmax()) if counts.any() else PAPER_MOTIF)})

    def suits(self, motif: Motif) -> bool:
        return True

    @property
    def shape(self) -> Motif:
        return find_motif(self.motif or PAPER_MOTIF)


class Instances(OfMotif[Whereabouts]):
    name = "motif-instances"
    version = 2
    title = "The motif's instances"

    def run(self, context: Context) -> Whereabouts:
        return whereabouts(above(context.network.arcs, self.cutoff), self.shape.id)


class InstancesResult(MotifResult[Whereabouts]):
    analysis: Instances
    table_name = "motif-instances"

    def table(self) -> pd.DataFrame:
        """The first instances, with their nodes placed as in the motif's drawing."""
        nodes = self.network.names[self.value.examples]
        table = pd.DataFrame(nodes, columns=[f"node_{place + 1}" for place in range(nodes.shape[1])])
        return table.assign(motif=self.analysis.motif)


class OfMotifOverThresholds(OfMotif[Value]):
    """At one threshold, or combined over those of an interval."""

    combined: bool | None = None
    """By default, for a network that needs a threshold, when none is given."""
    low: Threshold = None
    high: Threshold = None

    def resolved(self, context: Context) -> Self:
        combined = self.combined
        if combined is None:
            combined = (
                self.threshold is None and needs_threshold(context) and can_aggregate(context.dataset.manifest.nodes)
            )
        analysis: Any = super().resolved(context)
        if not (combined and context.dataset.manifest.weighted):
            return analysis.model_copy(update={"combined": False, "low": None, "high": None})
        interval = resolved_interval(context, self.low, self.high)
        return analysis.model_copy(update={"combined": True, "threshold": None, **asdict(interval)})

    @property
    def thresholds(self) -> float | Interval:
        return Interval(self.low or 0.0, self.high or 0.0) if self.combined else self.cutoff


class ApexRatios(OfMotifOverThresholds[Apex]):
    name = "motif-apex"
    title = "Apex ratios"

    def suits(self, motif: Motif) -> bool:
        return motif.is_open

    def run(self, context: Context) -> Apex:
        apex = apex_ratio(context.network.arcs, self.thresholds, motif=self.shape.id, progress=context.progress)
        return apex if context.network.directed else replace(apex, degrees=apex.degrees / 2)


class ApexRatiosResult(MotifResult[Apex]):
    analysis: ApexRatios
    table_name = "motif-apex"

    def table(self) -> pd.DataFrame:
        apex = self.value
        columns = {"name": self.network.names, "apex_ratio": apex.ratios, "degree": apex.degrees, "hub": apex.hubs}
        return pd.DataFrame(columns).sort_values("apex_ratio", ascending=False, kind="stable", ignore_index=True)

    def node_columns(self) -> dict[str, Array]:
        return {f"apex_ratio_{self.analysis.motif}": self.value.ratios}

    def figures(self) -> Figures:
        return {"Apex ratios, with the hubs marked": drawn.apex_bars(self.value, self.network.display_names)}

    def methods(self) -> str:
        analysis = self.analysis
        scope = analysis.thresholds
        where = (
            f"averaged over {thresholds_sampled(scope)}"
            if isinstance(scope, Interval)
            else f"among {links_read(scope)}"
        )
        return (
            f"A node's apex ratio is the share of its instances of {analysis.shape.title} in which it is the middle, "
            f"{where}. Hubs have a degree at least one standard deviation above the mean."
        )


class Clusters(OfMotifOverThresholds[MotifClusters]):
    name = "motif-clusters"
    title = "Motif clusters"

    k: int = Field(default=2, ge=2, le=MOST_CLUSTERS)
    seed: Seed = 0

    def is_quick(self, context: Context) -> bool:
        most_nodes = QUICK_COMBINED_NODES if self.combined else QUICK_NODES
        return context.dataset.manifest.nodes <= most_nodes and super().is_quick(context)

    def run(self, context: Context) -> MotifClusters:
        return motif_clusters(
            context.network.arcs,
            self.shape.id,
            thresholds=self.thresholds,
            k=self.k,
            seed=self.seed,
            progress=context.progress,
        )


class ClustersResult(MotifResult[MotifClusters]):
    analysis: Clusters
    table_name = "motif-clusters"
    cites = (BENSON, MAERTENS)

    def table(self) -> pd.DataFrame:
        (clusters,) = self.node_columns().values()
        return pd.DataFrame({"name": self.network.names, "cluster": clusters, "instances": self.value.participation})

    def node_columns(self) -> dict[str, Array]:
        numbers = (
            np.where(self.value.labels < 0, np.nan, self.value.labels + 1)
            if self.value.labels.min() < 0
            else self.value.labels + 1
        )
        return {f"motif_{self.analysis.motif}_cluster": numbers}

    def figures(self) -> Figures:
        title = f"Clusters of {self.analysis.shape.title}"
        scene = drawn.clusters_scene(self.value, title, show_edges=not needs_threshold(self.context))
        return {title: scene, "The sweep's motif conductance": drawn.sweep_curves({title: self.value})}

    def methods(self) -> str:
        analysis = self.analysis
        scope = analysis.thresholds
        where = f"built from {links_read(analysis.cutoff)}"
        if isinstance(scope, Interval):
            where = f"summed over every threshold from {scope.low:.6g} to {scope.high:.6g} at which the network changes"
        how = f"in two by a spectral sweep (conductance {self.value.conductances[0]:.3f})"
        if self.analysis.k > 2:
            how = f"into {analysis.k} clusters by k-means on its first {analysis.k} eigenvectors (seed {analysis.seed})"
        return f"The adjacency matrix of {analysis.shape.title} was {where}, and its largest component was split {how}."
