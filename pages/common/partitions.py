"""Choosing a partition: the method, its controls, and its result."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from pages.common.walking import chosen_walker, model_choice, walker_controls
from pages.kit.controls import Choice, Control, Number, Toggle, Whole, seed_control
from pages.kit.page import Children
from pages.kit.parts import more, row
from pages.kit.selection import selects
from pages.kit.visit import Awaited, Visit
from walkscope.analysis import Analysis, Caution, Result, Value
from walkscope.annotations.analyses import ROLE, ColumnLabels
from walkscope.arrays import Array
from walkscope.communities import node2vec
from walkscope.communities.analyses.diffusion import Diffusion
from walkscope.communities.analyses.measures import CommunitySummary, OfPartition
from walkscope.communities.analyses.node2vec import Node2vec
from walkscope.communities.analyses.partition import Partitioning, as_partition, groups
from walkscope.communities.analyses.timed import TimedDiffusion
from walkscope.communities.analyses.walktrap import RESOLUTION, Leiden, Louvain, Walktrap
from walkscope.communities.partition import Partition, Summary
from walkscope.communities.walktrap import DEFAULT_STEPS, Cost, walktrap_cost
from walkscope.errors import InputError
from walkscope.figures.scene import Scene
from walkscope.network import Network
from walkscope.settings import settings
from walkscope.store.dataset import Dataset
from walkscope.walk.vessels import has_lengths
from walkscope.walk.walker import Walker

METHODS = {
    "diffusion": "Diffusion communities",
    "walktrap": "WalkTrap",
    "leiden": "Leiden",
    "louvain": "Louvain",
    "node2vec": "node2vec",
}
OWN_LABELS = "labels:"
WALKS = {"automatic": "Automatic", "plain": "Plain", "lazy": "Lazy"}
IS_LAZY = {"automatic": None, "plain": False, "lazy": True}
_USUAL = node2vec.Node2vecOptions()


@dataclass(frozen=True)
class Chosen:
    """A partition that has been computed."""

    visit: Visit
    result: Result[Any]

    @property
    def analysis(self) -> Partitioning[Any]:
        """With its defaults filled in."""
        assert isinstance(self.result.analysis, Partitioning)
        return self.result.analysis

    @property
    def datasets(self) -> tuple[Dataset, ...]:
        return self.result.context.datasets

    @property
    def value(self) -> Any:
        return self.result.value

    @property
    def partition(self) -> Partition:
        return as_partition(self.value)

    @property
    def summary(self) -> Summary:
        return self.visit.value(self.measure(CommunitySummary))

    @property
    def is_by_k_means(self) -> bool:
        """These methods divide only the largest component, into as many groups as they are asked for."""
        return self.analysis.name in ("communities", "timed-communities", "node2vec")

    @property
    def walker(self) -> Walker:
        """The walk that found the communities, if it is one in real time; else plain steps."""
        return self.analysis.walker if isinstance(self.analysis, TimedDiffusion) else Walker()

    @property
    def community(self) -> int | None:
        """The one that is selected in every view."""
        return self.visit.index("community", self.partition.count)

    def measure(self, kind: type[OfPartition[Value]]) -> Analysis[Value]:
        return kind(partition=self.analysis).on(*self.datasets)

    def selecting_button(self) -> Children:
        """Makes the open community the selection."""
        if (community := self.community) is None:
            return None
        nodes = np.flatnonzero(self.partition.labels == community)
        return selects("Select it", nodes, self.partition.name_of(community))

    def scene(self, community: int | None, title: str = "Community") -> Scene:
        partition = self.partition
        return Scene(groups(partition, title), focus=None if community is None else partition.labels == community)


def community_table(chosen: Chosen) -> pd.DataFrame:
    table = chosen.summary.table(chosen.partition).drop(columns="degree_z_score")
    table = table.set_axis(["Community", "Nodes", "Mean degree", "Cheeger mixing"], axis=1)
    table.attrs["method"] = chosen.analysis.label()
    table.attrs["row name"] = "Community {0}" if chosen.partition.names is None else "{0}"
    return table


class Chooser:
    """The controls of one partition. Two on a page differ in the `prefix` of their state keys."""

    def __init__(self, default: str | Callable[[Visit], str], *, prefix: str = "", label: str = "Method") -> None:
        """A `default` that is a method's name leaves no choice."""
        self.default, self.prefix, self.label = default, prefix, label
        self.k: Whole[int | None] = Whole(f"{prefix}k", "Communities k", None)
        self.t: Whole[int | None] = Whole(f"{prefix}t", "Time t, in steps", None, placeholder="τ")
        self.seconds = Number[float | None]("time", "Time t, in seconds", None, minimum=1e-12, placeholder="τ")
        self.walk = Choice(f"{prefix}walk", "Walk", WALKS, look="segments")
        self.seed = seed_control(f"{prefix}seed")
        self.steps = Whole(f"{prefix}steps", "Walk length", DEFAULT_STEPS)
        self.cut: Whole[int | None] = Whole(f"{prefix}cut", "Cut, in communities", None, placeholder="at the maximum")
        self.weighted = Toggle(f"{prefix}weights", "Use edge weights", True)
        self.resolution = Number(
            f"{prefix}resolution", "Resolution", RESOLUTION, minimum=0.001, maximum=10_000, step=0.1
        )
        self.p = Number(f"{prefix}p", "Return p", _USUAL.p)
        self.q = Number(f"{prefix}q", "In-out q", _USUAL.q, step=0.1)
        self.length = Whole(f"{prefix}length", "Walk length", _USUAL.walk_length)
        self.dimension = Whole(f"{prefix}dimension", "Dimension", _USUAL.dimension)

    def method(self, visit: Visit) -> str:
        return self.default if isinstance(self.default, str) else self._choice(visit, self.default)(visit)

    def model(self, visit: Visit) -> str:
        """Of the walk in diffusion communities. Only a page's main partition has a choice, and only with lengths."""
        return model_choice()(visit) if self._offers_models(visit) else "steps"

    def _offers_models(self, visit: Visit) -> bool:
        is_main = not self.prefix and not isinstance(self.default, str)
        return is_main and self.method(visit) == "diffusion" and has_lengths(visit.network)

    def controls(self, visit: Visit, *, folded: bool = False) -> Children:
        """They read no number, so that they stay when one is impossible."""
        method = self.method(visit)
        rows: list[list[Control[Any]]] = {
            "diffusion": [[self.k, self.t], [self.walk], [self.seed]],
            "walktrap": [[self.steps, self.cut]],
            "leiden": [[self.resolution, self.seed]],
            "louvain": [[self.resolution, self.seed]],
            "node2vec": [[self.p, self.q], [self.length, self.dimension], [self.k, self.seed]],
        }.get(method, [])  # type: ignore[assignment]
        if (model := self.model(visit)) != "steps":
            rows = [[self.k, self.seconds], [self.seed]]
        if method in ("walktrap", "leiden", "louvain") and visit.dataset.manifest.weighted:
            rows.append([self.weighted])
        shown = [row(*(control.control(visit) for control in each), fill=True) for each in rows]
        menu = [] if isinstance(self.default, str) else [self._choice(visit, self.default).control(visit)]
        menu += [model_choice().control(visit), *walker_controls(visit, model)] if self._offers_models(visit) else []
        return [*menu, *([more("Parameters", *shown)] if folded and shown else shown)]

    def diffusion(self, visit: Visit) -> Diffusion:
        return Diffusion(k=self.k(visit), t=self.t(visit), lazy=IS_LAZY[self.walk(visit)], seed=self.seed(visit))

    def analysis(self, visit: Visit) -> Analysis[Any]:
        """Work that is past a limit is refused here, before a button offers it."""
        dataset = visit.dataset
        match method := self.method(visit):
            case "diffusion" if (model := self.model(visit)) != "steps":
                parameters = {"k": self.k(visit), "t": self.seconds(visit), "seed": self.seed(visit)}
                return chosen_walker(visit, model).asking(TimedDiffusion, **parameters).on(dataset)
            case "diffusion":
                return self.diffusion(visit).on(dataset)
            case "walktrap":
                analysis = Walktrap(steps=self.steps(visit), cut=self.cut(visit), weighted=self.weighted(visit))
                if not visit.engine.has(analysis.merges().on(dataset)):
                    cost_of(visit.network, analysis.steps).check()
                return analysis.on(dataset)
            case "leiden" | "louvain":
                kind = Leiden if method == "leiden" else Louvain
                return kind(resolution=self.resolution(visit), seed=self.seed(visit), weighted=self.weighted(visit)).on(
                    dataset
                )
            case "node2vec":
                options = node2vec.Node2vecOptions(
                    self.p(visit), self.q(visit), self.length(visit), self.dimension(visit)
                )
                node2vec.check_usable(dataset.manifest.nodes)
                return Node2vec(k=self.k(visit), seed=self.seed(visit), **vars(options)).on(dataset)
        return ColumnLabels(column=method.removeprefix(OWN_LABELS)).on(dataset, *visit.store.attachments(dataset, ROLE))

    def __call__(self, visit: Visit) -> Chosen:
        result: Result[Any] = visit.result(self.analysis(visit))
        return Chosen(visit, result)

    def members(self, visit: Visit, rows: pd.DataFrame) -> Array:
        """The nodes of these rows of a `community_table`."""
        return np.flatnonzero(np.isin(self(visit).partition.labels, rows.index))

    def _choice(self, visit: Visit, default: Callable[[Visit], str]) -> Choice:
        columns = grouping_columns(visit.named_network)
        options = METHODS | {OWN_LABELS + column: f"Labels: {column}" for column in columns}
        return Choice(f"{self.prefix}method", self.label, options, default(visit))


@lru_cache(maxsize=8)
def cost_of(network: Network, steps: int) -> Cost:
    return walktrap_cost(network.adjacency, steps=steps)


@lru_cache(maxsize=4)
def grouping_columns(network: Network) -> list[str]:
    """The columns of words or whole numbers that many nodes share."""
    found = []
    for name, column in network.attributes.items():
        filled = column[column.notna() & (column != "")]
        are_codes = filled.dtype.kind != "f" or (filled % 1 == 0).all()
        if are_codes and 2 <= filled.nunique() <= min(0.7 * len(filled), 10 * settings().max_communities):
            found.append(str(name))
    return found


def module_method(visit: Visit) -> str:
    """WalkTrap, unless it would take long here."""
    is_stored = visit.engine.has(Walktrap().on(visit.dataset))
    return "walktrap" if is_stored or cost_of(visit.network, DEFAULT_STEPS).is_affordable else "leiden"


def diffusion_flaw(visit: Visit) -> Caution | None:
    """Why the usual diffusion communities would be a poor first view."""
    with suppress(InputError, Awaited):
        return next((caution for caution in visit.consult(Diffusion()).cautions() if caution.is_grave), None)
    return None


def opening_method(visit: Visit) -> str:
    return module_method(visit) if diffusion_flaw(visit) else "diffusion"


MAIN = Chooser(opening_method)
