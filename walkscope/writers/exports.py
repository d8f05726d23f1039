"""A dataset with its results: as one table, or as a whole file."""

import io
from collections.abc import Callable, Mapping, Sequence
from typing import IO, Any, Literal

import numpy as np
import pandas as pd

from walkscope.analysis import Analysis, Engine, Result
from walkscope.analysis.result import result_type
from walkscope.annotations.analyses import annotated_network
from walkscope.errors import InputError
from walkscope.links.indices import index_table
from walkscope.network import Network
from walkscope.store.access import Store
from walkscope.store.dataset import Dataset
from walkscope.store.selections import kept_columns
from walkscope.writers import networks
from walkscope.writers.gathering import gather, node_columns, tables

Format = Literal["report", "csv", "graphml", "gexf"]
SUFFIXES = {"report": ".html", **networks.SUFFIXES}


def write_export(store: Store, dataset: Dataset, format: str, target: IO[bytes]) -> None:
    results = gather(Engine(store), dataset)
    if format == "report" and dataset.manifest.kind == "cohort":
        from walkscope.cohorts.exporting import default_report

        target.write(default_report(Engine(store), dataset).encode())
    elif format == "report":
        from walkscope.writers.report import report_html

        target.write(report_html(Engine(store), dataset, results).encode())
    else:
        network = annotated_network(store, dataset)
        further = tables(results) if format == "csv" else None
        networks.write_network(network, target, format, results=node_columns(results), tables=further)


def export_bytes(store: Store, dataset: Dataset, format: str) -> bytes:
    write_export(store, dataset, format, target := io.BytesIO())
    return target.getvalue()


def node_table(store: Store, dataset: Dataset) -> pd.DataFrame:
    network = annotated_network(store, dataset)
    usual = {"degree": network.degrees, "component": network.components + 1}
    usual = {name: values for name, values in usual.items() if name not in network.attributes}
    columns = node_columns(gather(Engine(store), dataset)) | kept_columns(store, dataset)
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
