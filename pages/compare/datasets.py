"""The paper's Table 1 and its figures, for any datasets."""

from contextlib import suppress

import pandas as pd

from pages.compare import shared
from pages.compare.shared import WALK, K, is_lazy, page
from pages.kit.addresses import link
from pages.kit.controls import Choices
from pages.kit.page import Children, Reply
from pages.kit.parts import card, note, row, sets, stack
from pages.kit.visit import NotInstalled, Visit
from precompute.actions.cohorts import JoinDatasets
from precompute.catalogue.generated import LARGE_PAPER_NETWORKS, SMALL_PAPER_NETWORKS
from precompute.entry import catalogue
from precompute.jobs import queue
from walkscope.compare.analyses import Comparison
from walkscope.compare.findings import Named
from walkscope.compare.profile import SEEDS
from walkscope.errors import InputError
from walkscope.store.dataset import Dataset

CITIES, MESHES = ("hcn", "pcn"), ("hvor", "pvor")
LARGE_FROM_NODES = 20_000  # halfway between their sizes, on a log scale
SPELLED_OUT = {
    "hcn": "a simulated street plan of even density",
    "pcn": "a simulated street plan with two dense centres",
    "hvor": "a simulated 3D mesh of even density",
    "pvor": "a simulated 3D mesh with two centres",
    "er": "a random network",
}


def key_of(dataset: Dataset) -> str:
    return dataset.manifest.catalogue or dataset.id


def chooser(visit: Visit) -> Choices:
    stored = {key_of(each): each.name for each in visit.store.datasets() if each.is_read}
    to_build = [name for name in (*SMALL_PAPER_NETWORKS, *LARGE_PAPER_NETWORKS) if name not in stored]
    options = stored | {name: f"{catalogue()[name].title}, not built yet" for name in to_build}
    return Choices("compared", "Datasets", options, default=_first_compared(visit, set(stored)))


def _first_compared(visit: Visit, stored: set[str]) -> tuple[str, ...]:
    """This dataset, and the paper's even and polar models that are nearest to it in size, of those built."""
    own, models = [], CITIES
    with suppress(NotInstalled):
        own = [key_of(visit.dataset)]
        if visit.dataset.manifest.nodes >= LARGE_FROM_NODES and stored.issuperset(MESHES):
            models = MESHES
    return (*own, *(name for name in models if name in stored))


def compared(visit: Visit) -> list[Dataset]:
    if not (keys := chooser(visit)(visit)):
        raise InputError("Choose the datasets to compare.")
    return [visit.open(key) for key in keys]


def profiles(visit: Visit, datasets: list[Dataset]) -> Named:
    found = visit.value(Comparison(k=K(visit), lazy=is_lazy(visit)).on(*datasets))
    return [(dataset.name, each) for dataset, each in zip(datasets, found, strict=True)]


def layout() -> Children:
    return stack(dataset_controls(), dataset_results())


@page.panel
def dataset_controls(visit: Visit) -> Children:
    presets = row(
        sets("Song et al.'s small networks", compared=",".join(SMALL_PAPER_NETWORKS), k=4),
        sets("Their large networks", compared=",".join(LARGE_PAPER_NETWORKS), k=100),
        make_cohort.button("Make a cohort of these, to test groups"),
    )
    return card(None, chooser(visit).control(visit), row(K.control(visit), WALK.control(visit), fill=True), presets)


@page.command
def make_cohort(visit: Visit) -> Reply:
    joining = [each.id for each in compared(visit)]
    cohort = visit.store.create("Cohort", kind="cohort")
    queue.submit(visit.store, JoinDatasets(dataset=cohort.id, joining=tuple(joining)))
    return Reply(goto=link("/upload", upload=cohort.id))


@page.cached_panel
def dataset_results(visit: Visit) -> Children:
    datasets = compared(visit)
    found = profiles(visit, datasets)
    weighted = [dataset.name for dataset in datasets if dataset.manifest.weighted]
    weights = f" Edge weights are used in {', '.join(weighted)}." if weighted else ""
    names = "".join(f" {each.name} is {SPELLED_OUT[key_of(each)]}." for each in datasets if key_of(each) in SPELLED_OUT)
    seeds = f" Bars are means over {SEEDS} k-means seeds, and dots are the seeds."
    return stack(note(shared.method(found) + weights + seeds + names), dataset_table(), shared.figures(visit, found))


@page.table("Networks compared")
def dataset_table(visit: Visit) -> pd.DataFrame:
    return shared.table(profiles(visit, compared(visit)))
