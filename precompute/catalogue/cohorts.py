"""Experiments: groups of specimens to compare."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from precompute.entry import Entry
from precompute.sources import MYCELIA, SCHIZOPHRENIA, source
from walkscope.generators.connectomes import REGIONS_PER_SIDE, correlations, region_positions
from walkscope.generators.vessels import vessel_bed
from walkscope.readers.options import ReadOptions
from walkscope.writers.networks import node_frame, segment_frame
from walkscope.writers.tables import write_csv

SECTION = "Cohorts"
SIMULATED_PER_GROUP, NARROWED_BY, WEAKENED_TO = 8, 0.3, 0.7


def _with_sheet(files: Mapping[str, Path], folder: Path, **columns: object) -> dict[str, Path]:
    write_csv(pd.DataFrame(columns), folder / "samples.csv")
    return {**files, "samples.csv": folder / "samples.csv"}


def _narrowed_vessels(downloads: Mapping[str, Path], folder: Path) -> dict[str, Path]:
    groups = np.repeat(["control", "narrowed"], SIMULATED_PER_GROUP)
    names = [f"{group}_{seed % SIMULATED_PER_GROUP + 1}" for seed, group in enumerate(groups)]
    for seed, (name, group) in enumerate(zip(names, groups, strict=True)):
        bed = vessel_bed(narrowed_by=NARROWED_BY * (group == "narrowed"), seed=seed)
        write_csv(segment_frame(bed), folder / f"{name}_edges.csv")
        write_csv(node_frame(bed, {}), folder / f"{name}_nodes.csv")
    files = {path.name: path for path in sorted(folder.glob("*.csv"))}
    return _with_sheet(files, folder, specimen=names, file=[f"{name}_edges.csv" for name in names], group=groups)


def _connectomes(downloads: Mapping[str, Path], folder: Path) -> dict[str, Path]:
    groups = np.repeat(["control", "weakened"], SIMULATED_PER_GROUP)
    factors = np.where(groups == "weakened", WEAKENED_TO, 1)
    np.save(folder / "matrices.npy", [correlations(front_factor=each, seed=seed) for seed, each in enumerate(factors)])
    np.savetxt(folder / "coordinates.txt", region_positions(), "%g")
    names = [f"{side}{number + 1}" for side in "LR" for number in range(REGIONS_PER_SIDE)]
    (folder / "labels.txt").write_text("\n".join(names))
    return _with_sheet({path.name: path for path in folder.iterdir()}, folder, group=groups)


def _schizophrenia(downloads: Mapping[str, Path], folder: Path) -> dict[str, Path]:
    """The first column of the design matrix marks the patients."""
    groups = pd.Series(np.where(np.loadtxt(downloads["designMatrix.txt"])[:, 0], "patient", "control"))
    names = groups + " " + (groups.groupby(groups).cumcount() + 1).astype(str)
    files = {name: path for name, path in downloads.items() if name != "designMatrix.txt"}
    return _with_sheet(files, folder, specimen=names, group=groups)


def _mycelia(downloads: Mapping[str, Path], folder: Path) -> dict[str, Path]:
    species = {"Pi": "Phallus impudicus", "Rb": "Resinicium bicolor"}
    names, groups = (
        [name.removesuffix("-results.xlsx") for name in downloads],
        [species[name[:2]] for name in downloads],
    )
    return _with_sheet(downloads, folder, specimen=names, file=list(downloads), group=groups)


ENTRIES = [
    Entry(
        "narrowed-vessels",
        "Narrowed vessels",
        "Sixteen simulated beds of small vessels. In eight, every vessel is 30% narrower. Nothing else differs.",
        "Simulated by Walkscope.",
        SECTION,
        simulated=True,
        first_start=20,
        options=ReadOptions(unit="µm"),
        specimens=_narrowed_vessels,
    ),
    Entry(
        "connectomes-demo",
        "Simulated connectomes",
        "Correlations between 60 regions in sixteen simulated brains. In eight, those at the front are weaker.",
        "Simulated by Walkscope.",
        SECTION,
        simulated=True,
        first_start=21,
        specimens=_connectomes,
    ),
    Entry(
        "schizophrenia",
        "Schizophrenia connectomes",
        "Correlations between 74 brain regions at rest, in 12 people with schizophrenia and 15 controls.",
        "Example data of the NBS toolbox 1.2 (Zalesky, Fornito and Bullmore 2010).",
        SECTION,
        downloads={name: source(f"cohorts/schizophrenia/{name}") for name in SCHIZOPHRENIA},
        specimens=_schizophrenia,
    ),
    Entry(
        "mycelia",
        "Mycelia of two fungi",
        "The cords of three colonies of Phallus impudicus and four of Resinicium bicolor, with lengths and widths.",
        "Aguilar-Trigueros et al., ISME Communications, doi:10.1038/s43705-021-00085-1.",
        SECTION,
        downloads={name: source(f"cohorts/fungi/{name}") for name in MYCELIA},
        specimens=_mycelia,
    ),
]
