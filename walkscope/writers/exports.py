"""A dataset with its results: as one table, or as a whole file."""

import io
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import IO, Any, Literal

import numpy as np
import pandas as pd

from walkscope.analysis import Analysis, Engine, Result
from walkscope.analysis.result import result_type
from walkscope.annotations.analyses import annotated_network
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.figures.placement import Placement, diagram_nodes
from walkscope.layout.analyses import Layout
from walkscope.links.indices import index_table
from walkscope.network import Network, subnetwork
from walkscope.readers.vocabulary import EXPORTED_LAYOUT
from walkscope.store.access import Store
from walkscope.store.dataset import Dataset
from walkscope.store.selections import kept_columns
from walkscope.writers import networks
from walkscope.writers.gathering import (
    defaults_and_latest,
    gather,
    node_columns,
    short_key,
    tables,
    title_of,
    without_trials,
)

Format = Literal["report", "csv", "graphml", "gexf"]
SUFFIXES = {"report": ".html", **networks.SUFFIXES}


def contents(engine: Engine, dataset: Dataset, format: str, only: Collection[str] | None = None) -> list[Result[Any]]:
    """The results with these short keys. Without any: every one, but in a report each kind's default and latest."""
    results = gather(engine, dataset, known=only or ())
    if only is None:
        return defaults_and_latest(results) if format == "report" else without_trials(results)
    if missing := set(only).difference(map(short_key, results)):
        raise InputError(f"“{dataset.name}” has no stored result “{min(missing)[:40]}”.")
    return [result for result in results if short_key(result) in only]


def contents_table(engine: Engine, dataset: Dataset, format: str, only: Collection[str] | None = None) -> pd.DataFrame:
    held = [result.key for result in contents(engine, dataset, format, only)]
    offered = [result for result in gather(engine, dataset) if adds_to(result, format)]
    rows = [(short_key(result), "yes" if result.key in held else "no", title_of(result)) for result in offered]
    return pd.DataFrame(rows, columns=["key", "held", "result"])


def adds_to(result: Result[Any], format: str, *, is_part: bool = False) -> bool:
    """Whether this kind of result has anything to put in such an export."""
    parts = ["figures", "table", "methods", "verdicts"] if format == "report" else ["node_columns"]
    has_table = format == "csv" and not is_part and result.table_name is not None
    return has_table or any(getattr(type(result), part) is not getattr(Result, part) for part in parts)


def write_export(
    store: Store,
    dataset: Dataset,
    format: str,
    target: IO[bytes],
    *,
    only: Collection[str] | None = None,
    nodes: Array | None = None,
) -> None:
    """`only` is as in `contents`. With rising `nodes`, a network file holds just those, with the whole's results."""
    results = contents(Engine(store), dataset, format, only)
    if format == "report" and dataset.manifest.kind == "cohort":
        from walkscope.cohorts.exporting import default_report

        target.write(default_report(Engine(store), dataset).encode())
        return
    if format == "report":
        from walkscope.writers.report import report_html

        target.write(report_html(Engine(store), dataset, results).encode())
        return
    network, columns = annotated_network(store, dataset), node_columns(results) | kept_columns(store, dataset)
    if nodes is not None:
        network, columns = subnetwork(network, nodes), {name: values[nodes] for name, values in columns.items()}
    if format != "csv" and network.positions is None:
        network = _laid_out(Engine(store), dataset, network, nodes)
    further = tables(results) if format == "csv" and nodes is None else None
    networks.write_network(network, target, format, results=columns, tables=further)


def _laid_out(engine: Engine, dataset: Dataset, network: Network, nodes: Array | None) -> Network:
    """With the positions that the viewer opens on, if it has any yet, marked so as not to be read as coordinates."""
    if (drawn := diagram_nodes(network)) is not None:
        place = Placement.diagram(network, drawn)
    elif engine.has(Layout().on(dataset)):
        place = Placement.at(network, engine.get(Layout().on(dataset))[slice(None) if nodes is None else nodes])
    else:
        return network
    marked = network.attributes.assign(**{EXPORTED_LAYOUT: np.ones(network.n_nodes, dtype=int)})
    return replace(network, positions=place.points * place.pixels, attributes=marked)


def export_bytes(
    store: Store, dataset: Dataset, format: str, *, only: Collection[str] | None = None, nodes: Array | None = None
) -> bytes:
    write_export(store, dataset, format, target := io.BytesIO(), only=only, nodes=nodes)
    return target.getvalue()


def export_name(dataset: Dataset, format: str, *, is_part: bool = False) -> str:
    return dataset.name.replace("/", "-") + ("-selection" if is_part else "") + SUFFIXES[format]


def node_table(store: Store, dataset: Dataset) -> pd.DataFrame:
    network = annotated_network(store, dataset)
    usual = {"degree": network.degrees, "component": network.components + 1}
    usual = {name: values for name, values in usual.items() if name not in network.attributes}
    columns = node_columns(without_trials(gather(Engine(store), dataset))) | kept_columns(store, dataset)
    return networks.node_frame(network, columns | usual)


def component_table(network: Network) -> pd.DataFrame:
    sizes = np.bincount(network.components)
    edges = np.bincount(network.components[network.edges[:, 0]], minlength=len(sizes))
    return pd.DataFrame({"component": np.arange(len(sizes)) + 1, "nodes": sizes, "edges": edges})


PLAIN_TABLES: dict[str, Callable[[Store, Dataset], pd.DataFrame]] = {
    "nodes": node_table,
    "edges": lambda store, dataset: networks.edge_frame(dataset.network),
    "components": lambda store, dataset: component_table(dataset.network),
    "link-indices": lambda store, dataset: index_table(),
}
"""Those that need no analysis."""


def analyses_by_table() -> dict[str, type[Analysis[Any]]]:
    kinds: dict[str, type[Analysis[Any]]] = Analysis.kinds()
    return {name: kind for kind in kinds.values() if (name := result_type(kind).table_name)}


def named_table(
    engine: Engine,
    dataset: Dataset,
    name: str,
    parameters: Mapping[str, Any] | None = None,
    others: Sequence[Dataset] = (),
    on_result: Callable[[Result[Any]], None] = lambda result: None,
) -> pd.DataFrame:
    """An analysis's table is computed first, if it has not been. `others` are the datasets that it is set against."""
    if name in PLAIN_TABLES:
        if parameters or others:
            raise InputError(f"The table “{name}” has no parameters.")
        return PLAIN_TABLES[name](engine.store, dataset)
    kinds = analyses_by_table()
    if name not in kinds:
        known = ", ".join([*PLAIN_TABLES, *sorted(kinds)])
        raise InputError(f"There is no table “{name}”. Tables: {known}. Whole files: {', '.join(SUFFIXES)}.")
    on_result(result := engine.result(engine.placed(kinds[name](**(parameters or {})), dataset, *others)))
    if (table := result.table()) is None:
        raise InputError(f"“{dataset.name}” has nothing to put in the table “{name}”.")
    return table
