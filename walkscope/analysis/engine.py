"""Finding an analysis's result, and computing it with all that it needs."""

import importlib.metadata
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar, cast

from walkscope.analysis.analysis import Analysis, Context, Value
from walkscope.analysis.result import NotComputed, Result, result_type
from walkscope.errors import WalkscopeError
from walkscope.progress import Progress, silent
from walkscope.store.access import Store
from walkscope.store.dataset import Dataset
from walkscope.store.result import digest

Stage = Callable[[str], Progress]
"""Announces a piece of work by its title, and returns where its progress goes."""
Kind = TypeVar("Kind", bound=Analysis[Any])
RECORDED_PACKAGES = ("walkscope", "numpy", "scipy", "numba", "scikit-learn", "igraph", "networkx")


def unannounced(title: str) -> Progress:
    return silent


@dataclass(frozen=True)
class Engine:
    """Pages, commands and Python all call `result`. Only the store differs: a visitor's, the whole, or memory."""

    store: Store
    stage: Stage = unannounced

    def result(self, analysis: Analysis[Value], *, only_quick: bool = False) -> Result[Value]:
        """Computed first, unless it is stored. With `only_quick`, slower work raises NotComputed."""
        result = self._locate_computing(analysis, only_quick)
        if not result.stored.is_whole:
            for need in result.needs.values():
                self.result(need, only_quick=only_quick)
            if only_quick and not result.analysis.is_quick(result.context):
                raise NotComputed(analysis, damaged=result.stored.is_damaged)
            with self.store.lock(f"result-{result.key}"):
                if not result.stored.is_whole:
                    self._run(result)
        return result

    def resolve(self, analysis: Kind) -> Kind:
        """With its defaults filled in. Only what those depend on is computed."""
        return cast(Kind, self._locate_computing(analysis, only_quick=False).analysis)

    def placed(self, analysis: Kind, dataset: Dataset, *others: Dataset) -> Kind:
        """On this dataset, on the files attached to it that the analysis reads, and on any others."""
        files = self.store.attachments(dataset, analysis.reads_attached) if analysis.reads_attached else []
        return analysis.on(dataset, *files, *others) if analysis.uses_network else analysis.on()

    def locate(self, analysis: Analysis[Value]) -> Result[Value]:
        """The result, computed or not. Raises NotComputed when its defaults depend on a value that is missing."""
        context = self.context(*analysis.datasets)
        resolved = analysis.without_datasets().resolved(context)
        needs = {self.locate(need).key: need for need in map(context.placed, resolved.needs(context))}
        datasets = [
            (each.id, each.manifest.graph or each.manifest.files, resolved.uses_node_table and each.manifest.node_table)
            for each in context.datasets
        ]
        key = digest([resolved.describe(), resolved.version, datasets, list(needs)])
        # A result that draws on other datasets is stored apart, to be removed with any of them.
        stored = self.store.result(_sources(context, needs.values()), key)
        return result_type(type(resolved))(resolved, context, stored, needs)

    def get(self, analysis: Analysis[Value]) -> Value:
        """The stored value. Raises NotComputed."""
        return self.locate(analysis).value

    def has(self, analysis: Analysis[Any]) -> bool:
        with suppress(NotComputed):
            return self.locate(analysis).stored.is_whole
        return False

    def context(self, *datasets: Dataset) -> Context:
        return Context(self, datasets)

    def stored(self, dataset: Dataset) -> Iterator[Result[Any]]:
        """The results on this dataset, or on it and others, that are stored and up to date, oldest first."""
        for stored in sorted(self.store.results_on(dataset), key=lambda each: each.record["created"]):
            record = stored.record
            with suppress(WalkscopeError):
                analysis: Analysis[Any] = Analysis.parse({"name": record["step"], "parameters": record["parameters"]})
                result = self.locate(analysis.on(*map(self.store.open, record.get("on", [dataset.id]))))
                if result.stored == stored:
                    yield result

    def _locate_computing(self, analysis: Analysis[Value], only_quick: bool) -> Result[Value]:
        while True:
            try:
                return self.locate(analysis)
            except NotComputed as missing:
                self.result(missing.analysis, only_quick=only_quick)

    def _run(self, result: Result[Any]) -> None:
        self.store.check_room()
        analysis, datasets, start = result.analysis, result.context.datasets, time.perf_counter()
        progress = self.stage(analysis.title)
        value = analysis.run(Context(_OnlyNeeds(self, result.needs), datasets, progress))
        progress(1.0)
        self.store.keep(
            result.stored,
            value,
            _sources(result.context, result.needs.values()),
            step=analysis.name,
            version=analysis.version,
            parameters=analysis.describe()["parameters"],
            on=[dataset.id for dataset in datasets],
            graphs=[dataset.manifest.graph for dataset in datasets],
            inputs=list(result.needs),
            created=time.time(),
            seconds=time.perf_counter() - start,
            packages=_package_versions(),
        )


@dataclass(frozen=True)
class _OnlyNeeds:
    """What a running analysis may read. Anything else would be missing from its result's key."""

    engine: Engine
    keys: Collection[str]

    def get(self, analysis: Analysis[Value]) -> Value:
        if (result := self.engine.locate(analysis)).key not in self.keys:
            raise RuntimeError(f"The analysis reads {analysis!r}, which is not among its needs")
        return result.value

    def has(self, analysis: Analysis[Any]) -> bool:
        return self.engine.has(analysis) and self.engine.locate(analysis).key in self.keys


def _sources(context: Context, needs: Collection[Analysis[Any]]) -> list[Dataset]:
    every = [*context.datasets, *(dataset for need in needs for dataset in need.datasets)]
    return list({dataset.id: dataset for dataset in every}.values())


@cache
def _package_versions() -> dict[str, str]:
    versions = {}
    for package in RECORDED_PACKAGES:
        with suppress(importlib.metadata.PackageNotFoundError):  # a checkout need not be installed
            versions[package] = importlib.metadata.version(package)
    return versions
