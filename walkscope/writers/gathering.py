"""The stored results of a dataset, gathered and named for an export or a report."""

import re
from contextlib import suppress
from typing import Any

import pandas as pd

from walkscope.analysis import Analysis, Engine, Result
from walkscope.arrays import Array
from walkscope.errors import WalkscopeError
from walkscope.store import quota
from walkscope.store.dataset import Dataset

FAMILY_ORDER = ("layout", "walk", "communities", "annotations", "centrality", "compare", "links", "motifs")
"""As on the pages. Other families come last."""


def gather(engine: Engine, dataset: Dataset) -> list[Result[Any]]:
    """Defaults first. On a public dataset, what other visitors chose to compute is left out."""
    found, store = [], engine.store
    for result in engine.stored(dataset):
        is_shared = not store.is_administrator and all(each.manifest.public for each in result.context.datasets)
        if not (is_shared and variant(result)) or quota.is_charged(store.visitor, result.stored):
            found.append(result)
    poor = {result.key for result in found if any(caution.is_grave for caution in result.cautions())}
    return sorted(found, key=lambda result: (bool(variant(result)), *_place(result, poor)))


def node_columns(results: list[Result[Any]]) -> dict[str, Array]:
    return {name + variant(result): values for result in results for name, values in result.node_columns().items()}


def tables(results: list[Result[Any]]) -> dict[str, pd.DataFrame]:
    """By a name that can be a file's."""
    named: dict[str, pd.DataFrame] = {}
    for result in results:
        if result.table_name and (table := result.table()) is not None:
            name = re.sub(r"[^\w=.-]+", "_", result.table_name + variant(result))[:80].rstrip("_")
            named[f"{name}_{len(named)}" if name in named else name] = table
    return named


def variant(result: Result[Any]) -> str:
    """How its parameters differ from the defaults, such as " (k=5)"; empty for the default result."""
    default = None
    with suppress(WalkscopeError):  # a parameter may have no default
        default = type(result.analysis)().resolved(result.context).describe()["parameters"]
    differing = [
        f"{name}={_brief(value)}"
        for name, value in result.analysis.describe()["parameters"].items()
        if default is None or default.get(name) != value
    ]
    others = [
        each.name
        for each in result.context.datasets[1:]
        if each.manifest.kind == "network" and not each.manifest.parent
    ]
    return f" ({', '.join([*others, *differing])})" if differing or others else ""


def _place(result: Result[Any], poor: set[str]) -> tuple[int, bool, str, int]:
    """Within its family, a result with a grave caution comes last, and so do those that build on it."""
    module = type(result.analysis).__module__
    family = module.partition(".")[2].partition(".")[0]
    rank = FAMILY_ORDER.index(family) if family in FAMILY_ORDER else len(FAMILY_ORDER)
    is_poor = not poor.isdisjoint([result.key, *result.needs])
    return rank, is_poor, module, list(Analysis.kinds()).index(result.analysis.name)


def _brief(value: Any) -> str:
    if isinstance(value, dict):
        return " ".join(_brief(each) for each in value.values() if each is not None)
    return " ".join(map(_brief, value[:6])) + "…" * (len(value) > 6) if isinstance(value, list) else str(value)
