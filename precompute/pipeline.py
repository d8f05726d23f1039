"""What every dataset gets without asking: the analyses, their order, and the sizes past which one is left out."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from walkscope.analysis import Analysis, Context, Engine, Result
from walkscope.analysis.analysis import named_analysis
from walkscope.centrality.analyses import Centralities, EigenvectorCentrality, Gmfpt, PathCentralities
from walkscope.cohorts.analyses.differences import GroupDifferences
from walkscope.cohorts.analyses.measures import SpecimenMeasures
from walkscope.cohorts.picture import picture_of
from walkscope.communities.analyses.diffusion import Diffusion
from walkscope.communities.analyses.measures import CommunitySummary, EntryAndExit, HeterogeneityOverSeeds
from walkscope.communities.analyses.walktrap import Leiden, Walktrap
from walkscope.communities.walktrap import walktrap_cost
from walkscope.errors import InputError, NotFoundError
from walkscope.figures.analyses import Thumbnail
from walkscope.layout.analyses import Layout
from walkscope.links.analyses.paradigm import LocalCommunities
from walkscope.links.analyses.prediction import FALLBACK_INDEX, FirstEvaluation, PredictedLinks
from walkscope.links.defaults import quick_indices
from walkscope.motifs.analyses.motifs import AcrossThresholds, ApexRatios, Census, Clusters, Instances, Overexpression
from walkscope.motifs.analyses.thresholds import FlowLinks, Weights, is_from_recordings, needs_threshold
from walkscope.settings import settings
from walkscope.store.dataset import Dataset
from walkscope.store.result import StoredValue, digest
from walkscope.walk.analyses.spectrum import Eigenpairs

RERUN_NODES, RERUN_EDGES = 20_000, 100_000
LEIDEN_EDGES = 1_000_000
MOTIF_NULL_NODES, MOTIF_NULL_ARCS, MOTIF_NULL_EDGES = 2_000, 6_500, 500
ARCS_OVER_ALL_THRESHOLDS = 9_000
MOTIF_CLUSTER_ARCS = 300_000


def _always(context: Context) -> bool:
    return True


def _lacks_positions(context: Context) -> bool:
    return not context.dataset.manifest.has_positions


def _is_weighted(context: Context) -> bool:
    return context.dataset.manifest.weighted


def _is_directed(context: Context) -> bool:
    return context.dataset.manifest.directed


def _affords_reruns(context: Context) -> bool:
    return context.dataset.manifest.nodes <= RERUN_NODES and context.dataset.manifest.edges <= RERUN_EDGES


def _affords_walktrap(context: Context) -> bool:
    return walktrap_cost(context.network.adjacency).is_affordable


def _affords_leiden(context: Context) -> bool:
    return context.dataset.manifest.edges <= LEIDEN_EDGES


def _affords_centralities(context: Context) -> bool:
    return context.dataset.manifest.nodes <= settings().centrality_default_nodes


def _affords_index(index: str) -> Callable[[Context], bool]:
    return lambda context: index in quick_indices(PredictedLinks().graph(context))


def _affords_motif_nulls(context: Context) -> bool:
    manifest = context.dataset.manifest
    most_links = MOTIF_NULL_ARCS if manifest.directed else MOTIF_NULL_EDGES
    return manifest.nodes <= MOTIF_NULL_NODES and manifest.edges <= most_links


def _affords_motif_clusters(context: Context) -> bool:
    return _is_directed(context) and context.dataset.manifest.edges <= MOTIF_CLUSTER_ARCS


def _affords_every_threshold(context: Context) -> bool:
    if not needs_threshold(context):
        return False
    weights = context.get(Weights())
    return np.interp(weights.interval.samples, weights.bin_edges, weights.arcs).sum() <= ARCS_OVER_ALL_THRESHOLDS


PIPELINE: dict[str, dict[type[Analysis[Any]], Callable[[Context], bool]]] = {
    "walk": {Layout: _lacks_positions, Eigenpairs: _always},
    "communities": {
        Diffusion: _always,
        Thumbnail: _always,
        CommunitySummary: _always,
        EntryAndExit: _always,
        HeterogeneityOverSeeds: _affords_reruns,
    },
    "modules": {Walktrap: _affords_walktrap, Leiden: _affords_leiden},
    "centralities": {
        PathCentralities: _affords_centralities,
        EigenvectorCentrality: _always,
        Gmfpt: _affords_centralities,
        Centralities: _affords_centralities,
    },
    "links": {
        Weights: _is_weighted,
        FirstEvaluation: _always,
        PredictedLinks: _affords_index(FALLBACK_INDEX),
        LocalCommunities: _affords_index("CAR"),
    },
    "motifs": {
        FlowLinks: is_from_recordings,
        Census: _always,
        Instances: _always,
        Overexpression: _affords_motif_nulls,
        ApexRatios: _is_directed,
        Clusters: _affords_motif_clusters,
        AcrossThresholds: _affords_every_threshold,
    },
}
"""By the page that shows them, in order: each analysis, and whether a dataset gets it."""
_CONDITIONS = {kind: condition for section in PIPELINE.values() for kind, condition in section.items()}


def default_steps() -> list[Analysis[Any]]:
    return [kind() for kind in _CONDITIONS]


def applies(analysis: Analysis[Any], context: Context) -> bool:
    return _CONDITIONS[type(analysis)](context)


def named_steps(names: str | None) -> list[Analysis[Any]] | None:
    """The analyses in a list such as "layout,spectrum", if there is a list."""
    return None if names is None else [named_analysis(name.strip()) for name in names.split(",") if name.strip()]


def precompute(
    engine: Engine,
    dataset: Dataset,
    steps: Sequence[Analysis[Any]] | None = None,
    on_result: Callable[[Result[Any]], None] = lambda result: None,
) -> list[str]:
    """Run these analyses, or else the pipeline, and return why any of the pipeline's did not suit the network.

    One that fails does not hold up the others; its error is raised at the end.
    """
    if steps is None and dataset.manifest.kind == "cohort":
        return _precompute_cohort(engine, dataset, on_result)
    unsuited, failures = [], []
    for analysis in default_steps() if steps is None else steps:
        try:
            if steps is not None or applies(analysis, engine.context(dataset)):
                on_result(engine.result(engine.placed(analysis, dataset)))
        except NotFoundError:
            raise
        except Exception as error:
            if steps is None and type(error) is InputError:
                unsuited.append(f"{analysis.title}: {error}")
            else:
                failures.append(error)
    if failures:
        raise failures[0]
    if steps is None:
        _pipeline_mark(dataset).write(None)
    return unsuited


def _precompute_cohort(engine: Engine, dataset: Dataset, on_result: Callable[[Result[Any]], None]) -> list[str]:
    """Only what the comparison needs: no specimen gets the pipeline of a network."""
    on_result(engine.result(SpecimenMeasures().on(dataset)))
    draw_cohort(engine, dataset)
    _pipeline_mark(dataset).write(None)
    try:
        on_result(engine.result(GroupDifferences().on(dataset)))
    except InputError as error:
        return [f"{GroupDifferences.title}: {error}"]
    return []


def draw_cohort(engine: Engine, dataset: Dataset) -> None:
    picture = picture_of(engine.store, dataset)
    precompute(engine, picture, [Thumbnail()] if picture.manifest.has_positions else [Layout(), Thumbnail()])


def is_precomputed(dataset: Dataset) -> bool:
    return _pipeline_mark(dataset).is_whole


def _pipeline_mark(dataset: Dataset) -> StoredValue:
    return dataset.result(digest([dataset.manifest.graph, [(kind.name, kind.version) for kind in _CONDITIONS]]))
