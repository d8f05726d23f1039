"""Tables, network files and the report."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from precompute.terminal import DatasetName, terminal_engine

commands = typer.Typer()


@commands.command()
def export(
    name: DatasetName,
    table: Annotated[
        str,
        typer.Argument(
            help="nodes, edges, communities, centralities, links, motifs, … as CSV; "
            "or everything as graphml, gexf, csv (a zip) or report (HTML)."
        ),
    ],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="By default, standard output.")] = None,
) -> None:
    """Write a table, the network with its results, or a report."""
    from walkscope.store.access import WHOLE_STORE
    from walkscope.writers.exports import SUFFIXES, export_bytes, named_table
    from walkscope.writers.tables import to_csv

    dataset = WHOLE_STORE.open(name)
    if table in SUFFIXES:
        content = export_bytes(WHOLE_STORE, dataset, table)
    else:
        with terminal_engine() as engine:
            content = to_csv(named_table(engine, dataset, table)).encode()
    if output:
        output.write_bytes(content)
    else:
        sys.stdout.buffer.write(content)
