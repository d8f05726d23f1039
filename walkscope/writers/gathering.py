"""The stored results of a dataset, gathered and named for an export or a report."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import pandas as pd

from walkscope.analysis import Analysis, Engine, Result
from walkscope.arrays import Array
from walkscope.communities.analyses.partition import Partitioning
from walkscope.errors import WalkscopeError
from walkscope.readers.table import distinct_names
from walkscope.selection import SELECTS_NODES, describe_term, terms_of
from walkscope.store import quota
from walkscope.store.dataset import Dataset

FAMILY_ORDER = ("layout", "walk", "communities", "annotations", "centrality", "compare", "links", "motifs")
"""As on the pages. Other families come last."""
KEY_LENGTH = 10


def gather(engine: Engine, dataset: Dataset, known: Collection[str] = ()) -> list[Result[Any]]:
    """Defaults first. On a public dataset, what other visitors chose to compute is left out, unless it is `known`."""
    found, store = [], engine.store
    for result in engine.stored(dataset):
        is_shared = not store.is_administrator and all(each.manifest.public for each in result.context.datasets)
        is_own = short_key(result) in known or (is_shared and quota.is_charged(store.visitor, result.stored))
        if is_own or not (is_shared and variant(result)):
            found.append(result)
    poor = {result.key for result in found if any(caution.is_grave for caution in result.cautions())}
    return sorted(found, key=lambda result: (bool(variant(result)), *_place(result, poor)))


def short_key(result: Result[Any]) -> str:
    """What a result goes by when it is chosen for an export."""
    return result.key[:KEY_LENGTH]


def title_of(result: Result[Any]) -> str:
    return result.analysis.title + variant(result)


def as_shown(results: list[Result[Any]], seen: Collection[str]) -> list[Result[Any]]:
    """Of each kind of analysis, the results whose short keys were `seen`; else the default, and else the latest.

    The measures of a partition go with it, and so are left out when another was seen in its place.
    """
    shown = [result for result in results if short_key(result) in seen]
    seen_kinds, described = {each.analysis.name for each in shown}, [each.analysis.describe() for each in shown]
    usual = {result.analysis.name: result for result in [*results, *(each for each in results if not variant(each))]}

    def is_about_another(result: Result[Any]) -> bool:
        subjects = [value for _, value in result.analysis if isinstance(value, Analysis)]
        return any(each.name in seen_kinds and each.describe() not in described for each in subjects)

    chosen = [*shown, *(result for kind, result in usual.items() if kind not in seen_kinds)]
    return [result for result in results if result in chosen and not is_about_another(result)]


def without_trials(results: list[Result[Any]]) -> list[Result[Any]]:
    """Choosing outlets stores a result at each click. Of those on chosen nodes, only each kind's latest stays."""
    latest = {result.analysis.name: result for result in results if _selections(result)}
    return [result for result in results if not _selections(result) or latest[result.analysis.name] is result]


def defaults_and_latest(results: list[Result[Any]]) -> list[Result[Any]]:
    latest = {result.analysis.name: result for result in results}
    return [result for result in results if not variant(result) or latest[result.analysis.name] is result]


def node_columns(results: list[Result[Any]]) -> dict[str, Array]:
    """A result that was only computed again, as after an annotation file was added, gives no second column."""
    columns: list[tuple[str, Array]] = []
    for result in results:
        for name, values in result.node_columns().items():
            title = name + variant(result)
            if not any(title == other and pd.Series(values).equals(pd.Series(earlier)) for other, earlier in columns):
                columns.append((title, values))
    return dict(zip(distinct_names(name for name, _ in columns), (values for _, values in columns), strict=True))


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
        _in_words(result, name, value)
        for name, value in result.analysis.describe()["parameters"].items()
        if default is None or default.get(name) != value
    ]
    others = [
        each.name
        for each in result.context.datasets[1:]
        if each.manifest.kind == "network" and not each.manifest.parent
    ]
    return f" ({', '.join([*others, *differing])})" if differing or others else ""


def _selections(result: Result[Any]) -> list[str]:
    """The names of its parameters that choose nodes."""
    fields = type(result.analysis).model_fields
    return [name for name, value in result.analysis if value and SELECTS_NODES in fields[name].metadata]


def _in_words(result: Result[Any], name: str, described: Any) -> str:
    if isinstance(value := getattr(result.analysis, name), Partitioning):
        return value.label()
    if isinstance(value, str) and name in _selections(result):  # node numbers mean nothing outside the store
        described = [describe_term(term, result.network) for term in terms_of(value)]
    return f"{name}={_brief(described)}"


def _place(result: Result[Any], poor: set[str]) -> tuple[int, bool, str, int]:
    """Within its family, a result with a grave caution comes last, and so do those that build on it."""
    module = type(result.analysis).__module__
    family = module.partition(".")[2].partition(".")[0]
    rank = FAMILY_ORDER.index(family) if family in FAMILY_ORDER else len(FAMILY_ORDER)
    is_poor = not poor.isdisjoint([result.key, *result.needs])
    return rank, is_poor, module, list(Analysis.kinds()).index(result.analysis.name)


def _brief(value: Any) -> str:
    if isinstance(value, dict):
        return _brief([f"{name}:{_brief(each)}" for name, each in value.items() if each is not None])
    if isinstance(value, list):
        return " ".join(map(_brief, value[:6])) + ("…" if len(value) > 6 else "")
    return str(value)
