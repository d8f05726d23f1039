"""Turning recordings into datasets."""

from pathlib import Path
from typing import Annotated, Any

import typer

from precompute.commands.datasets import Only
from precompute.terminal import Scheduler, say, terminal_engine
from walkscope.readers.options import ReadOptions

commands = typer.Typer()


def _option(description: str, metavar: str | None = None) -> typer.models.OptionInfo:
    return typer.Option(help=description, metavar=metavar)


@commands.command()
def recordings(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="CSV, .npy, .mat, EDF, FIF or EEGLAB files.")],
    *,
    band: Annotated[
        list[str] | None,
        _option("A name such as theta, or Hz such as 6-9. May be repeated; by default theta and alpha2."),
    ] = None,
    rate: Annotated[float | None, _option("The sampling rate, for files that do not hold it.", "HZ")] = None,
    epoch: Annotated[float | None, _option("By default the file's own epochs, or 3.", "SECONDS")] = None,
    channels: Annotated[str | None, _option("Use just these. By default, all good EEG channels.", "NAME,...")] = None,
    exclude: Annotated[str | None, _option("Leave these out as well.", "NAME,...")] = None,
    positions: Annotated[Path | None, _option("A table of names with x, y and z, or an electrode file.")] = None,
    montage: Annotated[str | None, _option("Take the positions of a standard montage, such as 10-20.")] = None,
    estimator: Annotated[str, _option("corrected (by surrogates), or paper (Märtens et al.).")] = "corrected",
    variable: Annotated[str | None, _option("The signals in a .mat file.")] = None,
    encoding: Annotated[str, _option("The encoding of text files.")] = "utf-8",
    decimal: Annotated[str | None, _option("The decimal mark in text files: point or comma.")] = None,
    name: Annotated[str | None, _option("Datasets are named NAME-BAND; by default after the first file.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="The seed of the surrogates.")] = 0,
    only: Only = None,
    scheduler: Scheduler = None,
) -> None:
    """Estimate the flow between the channels of recordings. Each band becomes a dataset."""
    from precompute.actions.recordings import add_bands, stem_of
    from precompute.pipeline import named_steps, precompute
    from walkscope.analysis import Result
    from walkscope.motifs.flow import Origin, shared_channels
    from walkscope.motifs.recording import PAPER_BANDS
    from walkscope.readers.recordings.reading import read_recordings

    steps, options = (
        named_steps(only),
        ReadOptions.model_validate({"variable": variable, "encoding": encoding, "decimal": decimal}),
    )
    found = read_recordings(files, rate=rate, positions=positions, montage=montage, options=options)
    found[0].check_channels(_names(exclude))
    used = [each for each in _names(channels) or shared_channels(found) if each not in _names(exclude)]
    with terminal_engine(scheduler) as engine:
        choices = {"estimator": estimator, "seed": seed}
        stem = name or stem_of(files[0].name)
        datasets = add_bands(engine, found, stem, band or PAPER_BANDS, channels=used, epoch=epoch, **choices)
        for dataset in datasets:
            results: list[Result[Any]] = []
            precompute(engine, dataset, steps, results.append)
            for caution in dict.fromkeys(each for result in results for each in result.cautions()):
                say(f"Caution: {caution.text}")  # every result on motifs repeats a doubt about the flow
    for sentence in dict.fromkeys(note for dataset in datasets for note in dataset.manifest.report["notes"]):
        say(sentence)
    for dataset in datasets:
        if origin := Origin.of(dataset.manifest.report):
            print(f"{dataset.name} is ready.", origin.method, *origin.verdicts)


def _names(text: str | None) -> list[str]:
    return [name.strip() for name in (text or "").split(",") if name.strip()]
