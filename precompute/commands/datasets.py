"""Adding, listing and removing datasets."""

import json
import re
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from precompute.flags import with_flags
from precompute.imports import long_lived
from precompute.terminal import (
    DatasetName,
    Keywords,
    Scheduler,
    keywords,
    say,
    say_cautions,
    terminal_engine,
    with_options,
)
from walkscope.readers.options import DEFAULTS, Encoding, ReadOptions

if TYPE_CHECKING:
    from walkscope.analysis import Analysis, Engine
    from walkscope.store.dataset import Dataset

commands = typer.Typer()
Only = Annotated[str | None, typer.Option(metavar="STEP,...", help="Run just these steps, and those that they need.")]


@commands.command()
@with_options(ReadOptions)
def add(
    file: Annotated[Path, typer.Argument(help="An edge table, a matrix, a graph file or a segmented image.")],
    *,
    name: Annotated[str | None, typer.Option(help="By default, the file's name.")] = None,
    nodes: Annotated[
        Path | None, typer.Option(help="A node table of coordinates, names and attributes, or a label image.")
    ] = None,
    annotations: Annotated[
        list[Path] | None, typer.Option(help="A gene-to-term table, GAF, OBO or descriptions. May be repeated.")
    ] = None,
    annotation_encoding: Annotated[Encoding, typer.Option(help="The encoding of those files.")] = DEFAULTS.encoding,
    only: Only = None,
    scheduler: Scheduler = None,
    options: ReadOptions,
) -> None:
    """Read a network, store it and precompute it. Run it again to resume."""
    with long_lived():
        from precompute.adding import add_network, attach_file
        from precompute.bars import showing_progress
        from precompute.first_use import hurrying
        from precompute.pipeline import named_steps
        from walkscope.annotations.read import read_annotations
        from walkscope.readers.read import read_network

    steps = named_steps(only)
    with showing_progress(transient=True) as bars:
        bars.stage(f"Reading {file.name}")
        reading = read_network(file, nodes=nodes, options=options)
        if annotations:
            # A refusal must come before anything is stored.
            read_annotations(annotations, reading.network, dict.fromkeys(annotations, annotation_encoding))
        dataset = add_network(name, reading, file, nodes, options)
    for path in annotations or ():
        attach_file(dataset, "annotations", path, options={"encoding": annotation_encoding})
    for sentence in [
        *reading.report.sentences(),
        *(with_flags(each.text, each.option) for each in reading.report.advice),
    ]:
        say(sentence)
    with terminal_engine(scheduler) as engine, nullcontext() if steps else hurrying(dataset):
        _precompute(engine, dataset, steps)
    print(f"{dataset.name} is ready. See it with: walkscope serve")


@commands.command("compile", hidden=True)
def compile_kernels(name: DatasetName) -> None:
    """Compile the kernels of a dataset's later steps. A first `add` starts this."""
    with long_lived():
        from precompute.first_use import compile_ahead

        compile_ahead(name)


@commands.command()
def get(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="NAME...", help="Without one, list the catalogue.")
    ] = None,
    with_demos: Annotated[bool, typer.Option("--demos", help="Those that the first start builds.")] = False,
    only: Only = None,
    scheduler: Scheduler = None,
) -> None:
    """Build or download catalogue entries, and precompute them."""
    with long_lived():
        from precompute.entry import Get, catalogue, demos, find_entry, install
        from precompute.pipeline import named_steps

    names = [*(names or ()), *(demos() if with_demos else ())]
    if not names:
        for name, entry in sorted(catalogue().items()):
            print(f"{name:24}{'download' if entry.downloads else 'offline':10}{entry.title}")
        return
    entries, steps = [find_entry(name) for name in names], named_steps(only)
    with terminal_engine(scheduler) as engine:
        for entry in entries:
            if steps is None:
                Get(entry=entry.name).perform(engine)
            else:
                _precompute(engine, install(entry, engine), steps)


@commands.command()
def compute(
    name: DatasetName,
    analysis: Annotated[str | None, typer.Argument(help="Without one, all that is missing from the pipeline.")] = None,
    parameters: Keywords = None,
    scheduler: Scheduler = None,
) -> None:
    """Resume a dataset's pipeline, or run one step with other parameters."""
    with long_lived():
        from walkscope.analysis.analysis import named_analysis
        from walkscope.store.access import WHOLE_STORE

    dataset = WHOLE_STORE.open(name)
    steps = [named_analysis(analysis, keywords(parameters))] if analysis else None
    with terminal_engine(scheduler) as engine:
        _precompute(engine, dataset, steps)


def _precompute(engine: "Engine", dataset: "Dataset", steps: "list[Analysis[Any]] | None") -> None:
    """Also says which steps were left out, why, and how to ask for them."""
    from precompute.costs import Costly
    from precompute.pipeline import precompute

    # A name that a shell would take apart is given as the id, since shells quote in different ways.
    name, skipped = dataset.name if re.fullmatch(r"\w[\w.-]*", dataset.name) else dataset.id, []

    def note(analysis: "Analysis[Any]", costly: Costly) -> None:
        asking = f" To run it: walkscope compute {name} {analysis.name}" if costly.can_ask else ""
        skipped.append(f"{analysis.title}: {costly.reason}{asking}")

    for sentence in precompute(engine, dataset, steps, say_cautions, note) + skipped:
        say(f"Left out. {sentence}")


@commands.command("list")
def list_datasets() -> None:
    """List the stored datasets."""
    from walkscope.store.access import WHOLE_STORE

    for dataset in WHOLE_STORE.listed():
        manifest = dataset.manifest
        size = (
            f"{manifest.nodes:>10,} nodes {manifest.edges:>11,} edges" if dataset.is_read else f"{'not imported':>34}"
        )
        if dataset.is_read and manifest.kind == "cohort":
            size = f"{sum(manifest.report['groups'].values()):>24,} specimens"
        print(f"{dataset.id}  {size}  {'public ' if manifest.public else 'private'}  {dataset.name}")
    for reason in WHOLE_STORE.unreadable().values():
        say(reason)


@commands.command()
def info(name: DatasetName, as_json: Annotated[bool, typer.Option("--json", help="For programs.")] = False) -> None:
    """Describe a dataset."""
    from walkscope.analysis import Engine
    from walkscope.store.access import WHOLE_STORE
    from walkscope.walk.analyses.spectrum import Eigenpairs

    dataset, results = WHOLE_STORE.open(name), Engine(WHOLE_STORE)
    spectrum = Eigenpairs().on(dataset)
    facts = {"id": dataset.id} | dataset.manifest.model_dump(include={"name", "nodes", "edges", "directed", "weighted"})
    facts["components"] = int(dataset.network.components.max()) + 1
    facts["relaxation_time"] = results.get(spectrum).relaxation_time if results.has(spectrum) else None
    facts["steps"] = list(dict.fromkeys(result.analysis.name for result in results.stored(dataset)))
    if as_json:
        print(json.dumps(facts | {"report": dataset.manifest.report}, indent=1))
        return
    facts["steps"] = ", ".join(facts["steps"]) or None
    for key, value in facts.items():
        shown = f"{value:,.1f}" if isinstance(value, float) else "not computed" if value is None else value
        print(f"{key.replace('_', ' '):17}{shown}")


@commands.command()
def remove(name: DatasetName) -> None:
    """Remove a dataset and its results. A damaged one is named by its id."""
    from walkscope.store.access import WHOLE_STORE
    from walkscope.store.folders import remove_dataset

    remove_dataset(name if name in WHOLE_STORE.unreadable() else WHOLE_STORE.open(name).id)
