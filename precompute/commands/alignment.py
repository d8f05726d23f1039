"""Aligning two networks, with MiNAA's options and output files."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from precompute.terminal import Scheduler, say, terminal_engine, with_options
from walkscope.errors import InputError, NotFoundError
from walkscope.readers.options import ReadOptions

if TYPE_CHECKING:
    from walkscope.alignment.result import Alignment
    from walkscope.analysis.engine import Stage
    from walkscope.progress import Progress
    from walkscope.store.dataset import Dataset

commands = typer.Typer()
OPTIONAL_FILES = ("biological_costs.csv", "overall_costs.csv", "conserved_subgraphs.csv", "rewired.csv")


def _text(given: str) -> str:
    """MiNAA writes -a=0.5, and the parser leaves that "=" in the value of a one-letter option."""
    return given.removeprefix("=")


def _number(given: str | float) -> float:
    try:
        return float(_text(str(given)))
    except ValueError:
        raise typer.BadParameter(f"{_text(str(given))!r} is not a number.") from None


def _share(*names: str, help: str) -> Any:
    return typer.Option(*names, parser=_number, metavar="0..1", help=help)


def _alias(letter: str) -> Any:
    return typer.Option(f"-{letter}alias", metavar="NAME", help=f"The name of {letter} in the output.")


@commands.command()
@with_options(ReadOptions)
def align(
    g: Annotated[str, typer.Argument(metavar="G", help="A network file, or a dataset's name.")],
    h: Annotated[str, typer.Argument(metavar="H", help="Another. Either may be the larger.")],
    *,
    method: Annotated[
        str, typer.Option(help="edges: signatures and conserved edges. minaa: signatures alone. names: equal names.")
    ] = "edges",
    alpha: Annotated[float, _share("-a", "--alpha", help="The share of signatures against degrees.")] = 1.0,
    beta: Annotated[float | None, _share("-b", "--beta", help="The share of topology: 0.5 with -B, else 1.")] = None,
    biological: Annotated[
        str | None, typer.Option("-B", "--biological", parser=_text, metavar="FILE", help="A labelled matrix, G by H.")
    ] = None,
    similarity: Annotated[
        bool | None,
        typer.Option(
            "--similarity/--costs", "-s", help="What -B holds. As in MiNAA, costs by default.", show_default=False
        ),
    ] = None,
    threshold: Annotated[float, _share("-st", "--threshold", help="Leave out pairs this similar or less.")] = 0.0,
    rewired: Annotated[int, typer.Option(metavar="N", help="Compare with N rewired copies of H, such as 9.")] = 0,
    seed: int = 0,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="The folder to write; by default G-H.")] = None,
    g_alias: Annotated[str | None, _alias("G")] = None,
    h_alias: Annotated[str | None, _alias("H")] = None,
    b_alias: Annotated[str | None, _alias("B")] = None,
    subgraphs: Annotated[bool, typer.Option("-c", help="Also list the conserved subgraphs.")] = False,
    passthrough: Annotated[bool, typer.Option("-p", help="Also write the networks as they were aligned.")] = False,
    greekstamp: Annotated[bool, typer.Option("-g", help="Put α and β in the folder's name.")] = False,
    timestamp: Annotated[bool, typer.Option("-t", help="Put the date and time in the folder's name.")] = False,
    scheduler: Scheduler = None,
    options: ReadOptions,
) -> None:
    """Match the nodes of two networks, and write MiNAA's tables. Options may be typed as for MiNAA: -a=0.6 -st=0.5."""
    from walkscope.alignment import files, wording
    from walkscope.alignment.analyses import Align, AlignRewired
    from walkscope.alignment.chance import check_repeats
    from walkscope.alignment.inputs import Options
    from walkscope.analysis import Engine
    from walkscope.store.memory import MemoryStore, memory_table
    from walkscope.writers.tables import to_csv

    chosen: dict[str, Any] = {"method": method, "alpha": alpha, "beta": beta, "threshold": threshold, "seed": seed}
    how = Options(**chosen, is_similarity=similarity, min_weight=options.min_weight, density=options.density)
    if rewired:
        check_repeats(rewired, "rewired copies")
    if biological is None and (similarity or beta not in (None, 1)):
        say("There is no biological matrix (-B), so -b and -s have no effect.")
    (name_g, dataset_g), (name_h, dataset_h) = (
        _open(each, options.but(min_weight=None, density=None)) for each in (g, h)
    )
    datasets = [dataset_g, dataset_h]
    if biological is not None:
        of_text = ReadOptions(encoding=options.encoding, separator=options.separator, decimal=options.decimal)
        matrix = files.read_biological(biological, dataset_g.network, dataset_h.network, options=of_text)
        datasets.append(memory_table(matrix, "biological matrix"))

    analysis, store = Align(**asdict(how)), MemoryStore()
    datasets = [store.hold(each) for each in datasets]
    tables: dict[str, Iterable[str]] = {}
    with terminal_engine(scheduler) as terminal:
        engine = Engine(store, partial(_late_bar, terminal.stage))
        alignment = engine.result(analysis.on(*datasets)).value.alignment
        if rewired:
            compared = engine.result(AlignRewired(alignment=analysis, copies=rewired).on(*datasets))
            tables["rewired.csv"] = [to_csv(compared.value)]
            say(compared.verdicts()[0].sentence)

    stem_g, stem_h = files.distinct_stems(g_alias or name_g, h_alias or name_h)
    details = alignment.details
    if passthrough:
        tables |= {
            f"{stem_g}.csv": files.adjacency_table(alignment.g),
            f"{stem_h}.csv": files.adjacency_table(alignment.h),
        }
    if subgraphs:
        members = details[details.subgraph > 0].sort_values("subgraph", kind="stable")
        tables["conserved_subgraphs.csv"] = [to_csv(members[["subgraph", "source", "target"]])]
    tables |= files.minaa_tables(alignment, stem_g, stem_h)
    tables |= {"aligned_pairs.csv": [to_csv(details)], "aligned_edges.csv": [to_csv(alignment.edges)]}
    log = _log(alignment, g, h, biological and (b_alias or biological))
    tables["log.txt"] = [log, "\n", wording.methods_text(alignment), "\n"]

    stamps = [f"a{alpha:g}", f"b{alignment.beta:g}"] if greekstamp else []
    stamps += [f"{datetime.now():%Y_%m_%d-%H_%M_%S}"] if timestamp else []
    folder = output or Path("-".join([stem_g, stem_h, *stamps]))
    _write(folder, tables, inputs=[Path(each) for each in (g, h, biological) if each])
    print(f"{log}\nThe tables are in {folder}")


def _late_bar(stage: "Stage", title: str) -> "Progress":
    """It appears with the first progress, so not before a refusal."""
    bar = cache(lambda: stage(title))
    return lambda done: bar()(done)


def _open(argument: str, options: ReadOptions) -> tuple[str, "Dataset"]:
    from walkscope.alignment.files import read_for_alignment
    from walkscope.alignment.inputs import check_size
    from walkscope.cohorts.naming import stem
    from walkscope.store.access import WHOLE_STORE
    from walkscope.store.memory import MemoryDataset

    if Path(argument).is_file():
        network = read_for_alignment(argument, options=options).network
        return stem(Path(argument).name), MemoryDataset.of(network, "network")
    try:
        dataset = WHOLE_STORE.open(argument)
    except NotFoundError:
        raise NotFoundError(
            f"“{argument}” is neither a file nor a dataset. See the datasets with: walkscope list"
        ) from None
    check_size(dataset.manifest.nodes)
    return dataset.name, dataset


def _log(alignment: "Alignment", g: str, h: str, biological: str | None) -> str:
    from walkscope.alignment.inputs import METHOD_TITLES
    from walkscope.alignment.wording import cautions, quality_figures

    options = alignment.options
    entries = {
        letter: f"{name} ({network.n_nodes:,} nodes, {network.n_edges:,} edges)"
        for letter, name, network in (("G", g, alignment.g), ("H", h, alignment.h))
    }
    if biological:
        entries["Biological matrix"] = f"{biological} ({'similarities' if options.is_similarity else 'costs'})"
    entries["Method"] = f"{options.method}: {METHOD_TITLES[options.method]}"
    entries |= {"Alpha": f"{options.alpha:g}", "Beta": f"{alignment.beta:g}"}
    entries["Similarity threshold"] = f"{options.threshold:g}"
    lines = [f"{name + ':':26}{value}" for name, value in (entries | quality_figures(alignment)).items()]
    return "\n".join([*lines, *cautions(alignment), ""])


def _write(folder: Path, tables: Mapping[str, Iterable[str]], inputs: list[Path]) -> None:
    """An earlier run's optional tables go, since they would pass for this one's."""
    targets = {(folder / name).resolve() for name in (*tables, *OPTIONAL_FILES)}
    if clash := next((path for path in inputs if path.resolve() in targets), None):
        raise InputError(f"The output would replace {clash}. Choose another folder with -o.")
    folder.mkdir(parents=True, exist_ok=True)
    for name in OPTIONAL_FILES:
        (folder / name).unlink(missing_ok=True)
    for name, lines in tables.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            file.writelines(lines)
