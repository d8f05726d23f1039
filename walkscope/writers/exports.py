"""A dataset with its results: as one table, or as a whole file."""

import io
from collections.abc import Callable, Mapping, Sequence
from typing import IO, Any, Literal

import pandas as pd

from walkscope.analysis import Analysis, Engine, Result
from walkscope.analysis.result import result_type
from walkscope.annotations.analyses import annotated_network
from walkscope.errors import InputError
from walkscope.store.access import Store
from walkscope.store.dataset import Dataset
from walkscope.writers import networks
from walkscope.writers.gathering import gather, node_columns, tables

Format = Literal["report", "csv", "graphml", "gexf"]
SUFFIXES = {"report": ".html", **networks.SUFFIXES}


def write_export(store: Store, dataset: Dataset, format: str, target: IO[bytes]) -> None:
    results = gather(Engine(store), dataset)
    if format == "report":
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
    return networks.node_frame(annotated_network(store, dataset), node_columns(gather(Engine(store), dataset)))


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
    if name in ("nodes", "edges"):
        if parameters or others:
            raise InputError(f"The table “{name}” has no parameters.")
        return node_table(engine.store, dataset) if name == "nodes" else networks.edge_frame(dataset.network)
    kinds = analyses_by_table()
    if name not in kinds:
        known = ", ".join(["nodes", "edges", *sorted(kinds)])
        raise InputError(f"There is no table “{name}”. Tables: {known}. Whole files: {', '.join(SUFFIXES)}.")
    on_result(result := engine.result(engine.placed(kinds[name](**(parameters or {})), dataset, *others)))
    if (table := result.table()) is None:
        raise InputError(f"“{dataset.name}” has nothing to put in the table “{name}”.")
    return table
