"""From a sample sheet to tables, figures and a report."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from precompute.terminal import Scheduler, say, terminal_engine, with_options
from walkscope.errors import InputError
from walkscope.readers.options import ReadOptions

commands = typer.Typer()


@commands.command()
@with_options(ReadOptions)
def cohort(
    files: Annotated[
        list[Path], typer.Argument(help="A sample sheet; or networks, a folder or a zip; or a 3D array and its groups.")
    ],
    *,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The folder to write in. By default, NAME-results.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="Of the stored cohort. By default, the first file's name.")] = None,
    compare: Annotated[
        str | None, typer.Option(metavar="GROUP,GROUP", help="The first minus the second. By default, all groups.")
    ] = None,
    paired: Annotated[bool | None, typer.Option("--paired/--unpaired", help="By default, as the sheet has it.")] = None,
    walk: Annotated[Literal["steps", "crawl", "diffusion"], typer.Option(help="The model for times.")] = "steps",
    speed: Annotated[float | None, typer.Option(help="Of a crawl, in µm/min if the specimens have a unit.")] = None,
    diffusivity: Annotated[float | None, typer.Option(help="In µm²/s if the specimens have a unit.")] = None,
    pressure_drop: Annotated[
        float | None, typer.Option(help="Across a specimen with radii and a unit, in mmHg.")
    ] = None,
    viscosity: Annotated[float | None, typer.Option(help="Of that flow, in cP.")] = None,
    measures: Annotated[str | None, typer.Option(metavar="NAME,NAME", help="Test only these. By default, all.")] = None,
    by: Annotated[str | None, typer.Option(metavar="COLUMN", help="Measure each region of this node column.")] = None,
    t_threshold: Annotated[float | None, typer.Option(help="The network-based statistic's threshold on t.")] = None,
    seed: int = 0,
    scheduler: Scheduler = None,
    options: ReadOptions,
) -> None:
    """Compare groups of specimens: write tables, figures and a report, and store the cohort for the dashboard."""
    from precompute.adding import add_cohort
    from precompute.pipeline import draw_cohort
    from walkscope.cohorts.analyses.connections import DifferingEdges
    from walkscope.cohorts.analyses.differences import GroupDifferences
    from walkscope.cohorts.exporting import experiment, write_experiment
    from walkscope.cohorts.files import RESULTS_FOLDER
    from walkscope.cohorts.flows import Driving
    from walkscope.cohorts.storage import specimens_of
    from walkscope.walk.walker import Walker

    groups, only = (tuple(map(str.strip, text.split(","))) if text else () for text in (compare, measures))
    given = {"pressure_drop": pressure_drop, "viscosity": viscosity}
    driving = Driving(**{key: value for key, value in given.items() if value is not None})
    walker = Walker(model=walk, speed=speed, diffusivity=diffusivity)
    tests = GroupDifferences(groups=groups, paired=paired, walker=walker, driving=driving, by=by, only=only, seed=seed)
    edges = None if t_threshold is None else DifferingEdges(threshold=t_threshold)
    with terminal_engine(scheduler) as engine:
        dataset = add_cohort(name, files, options, engine.stage("Reading the specimens"))
        specimens = specimens_of(dataset)
        try:
            analyses = experiment(engine, dataset, tests, edges)
        except InputError as error:  # a specimen that was left out may be the cause
            raise InputError(" ".join([str(error), *specimens.remarks()])) from error
        results = [engine.result(analysis) for analysis in analyses]
        draw_cohort(engine, dataset)
        folder = output or Path(dataset.name.replace("/", "-") + RESULTS_FOLDER)
        write_experiment(engine, dataset, results, folder)
    if guess := specimens.guess():
        say(guess)
    for text in dict.fromkeys(caution.text for result in results for caution in result.cautions()):
        say(f"Caution: {text}")
    for verdict in (verdict for result in results for verdict in result.verdicts()):
        print(verdict)
    print(f"The tables, the figures and report.html are in {folder}. The dashboard has the cohort as {dataset.name}.")
