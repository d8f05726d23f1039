"""Tables, network files and the report."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from precompute.terminal import DatasetName, Keywords, keywords, say, say_cautions, terminal_engine
from walkscope.errors import InputError

if TYPE_CHECKING:
    from walkscope.store.dataset import Dataset

commands = typer.Typer()


@commands.command()
def export(
    name: DatasetName,
    table: Annotated[
        str,
        typer.Argument(
            help="nodes, edges, communities, centralities, links, motifs, … as CSV; "
            "everything as graphml, gexf, cx2 (Cytoscape), csv (a zip) or report (HTML); "
            "or a figure as svg, pdf, png or tiff, styled by KEY=VALUE, such as colour=degree width=89."
        ),
    ],
    parameters: Keywords = None,
    against: Annotated[
        list[str] | None, typer.Option("--with", metavar="NAME", help="Another dataset that the table needs.")
    ] = None,
    results: Annotated[
        Path | None,
        typer.Option(
            "--hits", metavar="FILE", help="A table of results to take hits from. It is kept with the dataset."
        ),
    ] = None,
    listing: Annotated[
        bool, typer.Option("--list", help="List the results that a whole file would hold, and those that it could.")
    ] = False,
    only: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="Hold just this result of the list. It can be repeated.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="By default, standard output.")] = None,
) -> None:
    """Write a table, the network with its results, a figure, or a report."""
    from walkscope.analysis import Engine
    from walkscope.figures.paper import FORMATS
    from walkscope.figures.saving import CYTOSCAPE
    from walkscope.hits.analyses.choosing import keep_table
    from walkscope.store.access import WHOLE_STORE
    from walkscope.writers.exports import SUFFIXES, contents, contents_table, export_bytes, named_table
    from walkscope.writers.tables import to_csv

    dataset = WHOLE_STORE.open(name)
    if table in SUFFIXES:
        if parameters or against or results:
            raise InputError(f"The export “{table}” holds what is stored, and has no parameters.")
        if listing:
            content = to_csv(contents_table(Engine(WHOLE_STORE), dataset, table, only)).encode()
        else:
            content = export_bytes(WHOLE_STORE, dataset, table, only=only)
            for result in contents(Engine(WHOLE_STORE), dataset, table, only):
                say_cautions(result)
    elif listing or only:
        raise InputError(f"--list and --only are for whole files: {', '.join(SUFFIXES)}.")
    elif table in (*FORMATS, CYTOSCAPE):
        if against or results:
            raise InputError("--with and --hits are for tables.")
        content = _figure(dataset, table, keywords(parameters))
    else:
        with terminal_engine() as engine:
            others = [WHOLE_STORE.open(each) for each in against or ()]
            others += [keep_table(WHOLE_STORE, dataset, results)] if results else []
            content = to_csv(named_table(engine, dataset, table, keywords(parameters), others, say_cautions)).encode()
    if output:
        output.write_bytes(content)
    else:
        sys.stdout.buffer.write(content)


def _figure(dataset: "Dataset", format: str, options: dict[str, Any]) -> bytes:
    from walkscope.figures.columns import DatasetColumns
    from walkscope.figures.saving import dataset_figure
    from walkscope.figures.scene import Scene
    from walkscope.store.access import WHOLE_STORE

    columns = DatasetColumns(WHOLE_STORE, dataset)
    with terminal_engine() as engine:
        printed = dataset_figure(columns, Scene(), format, options, engine=engine)
    for caution in printed.cautions:
        say(f"Caution: {caution}")
    return printed.content
