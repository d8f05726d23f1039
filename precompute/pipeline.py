"""What every dataset gets without asking: the analyses, and their order."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from precompute.costs import Costly, why_costly
from walkscope.analysis import Analysis, Context, Engine, Result
from walkscope.analysis.analysis import named_analysis
from walkscope.centrality.analyses import Centralities, EigenvectorCentrality, Gmfpt, PathCentralities
from walkscope.cohorts.analyses.differences import GroupDifferences
from walkscope.cohorts.analyses.measures import SpecimenMeasures
from walkscope.cohorts.picture import picture_of
from walkscope.communities.analyses.diffusion import Diffusion
from walkscope.communities.analyses.measures import CommunitySummary, EntryAndExit, HeterogeneityOverSeeds
from walkscope.communities.analyses.walktrap import Leiden, Walktrap
from walkscope.errors import InputError, NotFoundError, WalkscopeError
from walkscope.figures.analyses import Thumbnail
from walkscope.layout.analyses import Layout
from walkscope.links.analyses.paradigm import LocalCommunities
from walkscope.links.analyses.prediction import FirstEvaluation, PredictedLinks
from walkscope.motifs.analyses.motifs import AcrossThresholds, Census, Overexpression
from walkscope.motifs.analyses.places import ApexRatios, Clusters, Instances
from walkscope.motifs.analyses.thresholds import FlowLinks, Weights, is_from_recordings, needs_threshold
from walkscope.store.dataset import Dataset
from walkscope.store.result import StoredValue, digest
from walkscope.walk.analyses.spectrum import Eigenpairs

FIRST, WALK, SHORT, MEDIUM, LONG = range(5)
"""Turns: single passes over the edges, what the Walk page shows, and the rest by the time that they can take."""
PIPELINE: dict[str, dict[type[Analysis[Any]], int]] = {
    "walk": {Layout: FIRST, Eigenpairs: WALK},
    "communities": {
        Diffusion: WALK,
        Thumbnail: WALK,
        CommunitySummary: WALK,
        EntryAndExit: MEDIUM,
        HeterogeneityOverSeeds: LONG,
    },
    "modules": {Walktrap: LONG, Leiden: SHORT},
    "centralities": {PathCentralities: MEDIUM, EigenvectorCentrality: SHORT, Gmfpt: MEDIUM, Centralities: MEDIUM},
    "links": {Weights: FIRST, FirstEvaluation: SHORT, PredictedLinks: SHORT, LocalCommunities: SHORT},
    "motifs": {
        FlowLinks: FIRST,
        Census: FIRST,
        Instances: SHORT,
        Overexpression: LONG,
        ApexRatios: SHORT,
        Clusters: MEDIUM,
        AcrossThresholds: LONG,
    },
}
"""By the page that shows them: each step, and its turn."""
_TURNS = {kind: turn for section in PIPELINE.values() for kind, turn in section.items()}
_ONLY_IF: dict[type[Analysis[Any]], Callable[[Context], bool]] = {
    Layout: lambda context: not context.dataset.manifest.has_positions,
    FlowLinks: is_from_recordings,
    Weights: lambda context: context.dataset.manifest.weighted,
    ApexRatios: lambda context: context.dataset.manifest.directed,
    Clusters: lambda context: context.dataset.manifest.directed,
    AcrossThresholds: needs_threshold,
}
OnCostly = Callable[[Analysis[Any], Costly], None]


def default_steps() -> list[Analysis[Any]]:
    return [kind() for kind in sorted(_TURNS, key=_TURNS.__getitem__)]


def suits(analysis: Analysis[Any], context: Context) -> bool:
    """Whether the step means anything for this kind of network."""
    return type(analysis) not in _ONLY_IF or _ONLY_IF[type(analysis)](context)


def applies(analysis: Analysis[Any], context: Context) -> bool:
    return suits(analysis, context) and not why_costly(analysis, context)


def named_steps(names: str | None) -> list[Analysis[Any]] | None:
    """The analyses in a list such as "layout,spectrum", if there is a list."""
    return None if names is None else [named_analysis(name.strip()) for name in names.split(",") if name.strip()]


def precompute(
    engine: Engine,
    dataset: Dataset,
    steps: Sequence[Analysis[Any]] | None = None,
    on_result: Callable[[Result[Any]], None] = lambda result: None,
    on_costly: OnCostly = lambda analysis, costly: None,
) -> list[str]:
    """Run these analyses, or else the pipeline, and return why any of the pipeline's could not take the network.

    One that fails does not hold up the others; its error is raised at the end.
    """
    if steps is None and dataset.manifest.kind == "cohort":
        return _precompute_cohort(engine, dataset, on_result)
    unsuited, failures = [], []
    for analysis in _quick_first(engine, dataset) if steps is None else steps:
        try:
            if steps is not None or _is_wanted(engine, dataset, analysis, on_costly):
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


def _is_wanted(engine: Engine, dataset: Dataset, analysis: Analysis[Any], on_costly: OnCostly) -> bool:
    context = engine.context(dataset)
    if not suits(analysis, context):
        return False
    costly = why_costly(analysis, context)
    if costly and not _is_stored(engine, analysis.on(dataset)):
        on_costly(analysis, costly)
    return not costly


def _is_stored(engine: Engine, analysis: Analysis[Any]) -> bool:
    with suppress(InputError):
        return engine.has(analysis)
    return False


def _quick_first(engine: Engine, dataset: Dataset) -> Iterator[Analysis[Any]]:
    """The steps in their turns, except that a slow one waits for all that are quick, given what is stored by then."""
    waiting, slow = default_steps(), set[str]()

    def is_quick(analysis: Analysis[Any]) -> bool:
        result = engine.locate(analysis)
        if result.stored.is_whole:
            return True
        if result.key in slow or not all(map(is_quick, result.needs.values())):
            return False
        if not result.analysis.is_quick(result.context):
            slow.add(result.key)
        return result.key not in slow

    def goes_now(analysis: Analysis[Any]) -> bool:
        if isinstance(analysis, Thumbnail) and Diffusion() in waiting:  # it would be drawn without their colours
            return False
        with suppress(WalkscopeError):  # a value is still missing, or the step meets the error again in its turn
            return suits(analysis, engine.context(dataset)) and is_quick(engine.placed(analysis, dataset))
        return False

    while waiting:
        for analysis in filter(goes_now, waiting.copy()):
            waiting.remove(analysis)
            yield analysis
        if waiting:
            yield waiting.pop(0)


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
    return dataset.result(digest([dataset.manifest.graph, [(kind.name, kind.version) for kind in _TURNS]]))
