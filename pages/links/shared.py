"""What several tabs of the Links page use."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import pandas as pd

from pages.kit.controls import Choices, Number, Whole, seed_control
from pages.kit.page import Page
from pages.kit.visit import Visit
from walkscope.analysis import Analysis, Value
from walkscope.arrays import Array
from walkscope.dense import thresholded
from walkscope.figures.scene import Scene
from walkscope.links.analyses.validation import MAX_JUDGED
from walkscope.links.defaults import JUDGED_LINKS
from walkscope.links.explanation import check_predictable
from walkscope.links.graph import Graph
from walkscope.links.indices import INDICES, by_method, find_indices
from walkscope.links.methods import TWO_STEPS
from walkscope.motifs.analyses.thresholds import Weights, may_need_threshold, resolved_threshold
from walkscope.network import Network
from walkscope.store.dataset import Dataset

page = Page(
    "/links",
    "Links",
    "Which links are missing from the network, why those, and how far to trust the list.",
    order=80,
    default_dataset="les-miserables",
)

_METHODS = {group[0].name: [index.name for index in group] for group in by_method(INDICES).values()}
NEIGHBOURHOOD_INDICES = tuple(name for name, index in INDICES.items() if index.method is TWO_STEPS)
SEED = seed_control()
JUDGED = Whole("judged", "Predictions to judge", JUDGED_LINKS, minimum=2, maximum=MAX_JUDGED, step=50)
THRESHOLD: Number[float | None] = Number("tau", "Weight threshold", None, minimum=0)
REWIRE = "Test against rewirings"


def chosen_threshold(visit: Visit, dataset: Dataset | None = None) -> float | None:
    """Another dataset has weights on a scale of its own, and so keeps its default."""
    is_shown = dataset is None or dataset.id == visit.dataset.id
    return THRESHOLD(visit) if is_shown and may_need_threshold(visit.dataset) else None


def threshold(visit: Visit) -> float:
    if may_need_threshold(visit.dataset):
        visit.value(Weights())
    return resolved_threshold(visit.engine.context(visit.dataset), chosen_threshold(visit))


def linked(visit: Visit) -> Network:
    """The network as the indices read it."""
    return thresholded(visit.network, threshold(visit))


def over_links(visit: Visit, scene: Scene) -> Scene:
    """The viewer would draw the edges below the threshold too, which hide everything."""
    return replace(scene, show_edges=False) if threshold(visit) else scene


def slower_indices(key: str, default: Sequence[str] = ()) -> Choices:
    """The neighbourhood indices come from one pass and are always there; this adds the others, by method."""
    options = {first: ", ".join(names) for first, names in _METHODS.items() if first not in NEIGHBOURHOOD_INDICES}
    return Choices(key, "Slower indices to include", options, tuple(name for name in options if name in default))


ALSO = slower_indices("also")


def chosen_indices(visit: Visit, slower: Choices = ALSO) -> tuple[str, ...]:
    return find_indices([*NEIGHBOURHOOD_INDICES, *(name for first in slower(visit) for name in _METHODS[first])])


def result_for(
    visit: Visit,
    analysis: Analysis[Value],
    indices: Sequence[str],
    check: Callable[[Graph], None] | None = None,
    *,
    predicts: bool = True,
) -> Value:
    """The analysis's value. Where it cannot be had, the reason comes at once, and no job is offered that would fail."""
    if not visit.engine.has(analysis):
        graph = Graph(linked(visit).binary)
        if predicts:
            check_predictable(graph)
        for method in by_method(indices):
            method.check(graph)
        if check:
            check(graph)
    return visit.value(analysis)


def with_error(value: float, error: float, unit: str = "") -> str:
    """With enough decimals to show the error."""
    decimals = min(max(1, math.ceil(-math.log10(error))), 6) if 0 < error < math.inf else 1
    return f"{value:.{decimals}f}{unit} ± {error:.{decimals}f}{unit}"


def percent(share: float, error: float) -> str:
    return with_error(100 * share, 100 * error, "%")


def legend_height(indices: Sequence[str]) -> int:
    """A chart's height at which its legend lists every index without scrolling."""
    return 110 + 20 * len(indices)


def node_names(visit: Visit) -> Array:
    return visit.named_network.display_names


def by_index(indices: Sequence[str], columns: dict[str, object], *, order: str) -> pd.DataFrame:
    """A table with one row per index, the highest of the column `order` first."""
    table = pd.DataFrame({"Index": indices, "Family": [INDICES[name].family for name in indices], **columns})
    return table.sort_values(order, ascending=False, kind="stable")
