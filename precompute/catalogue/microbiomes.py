"""Pairs of microbial networks to align."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from precompute.entry import Entry, stored_entry
from precompute.sources import source
from walkscope.alignment.analyses import Align, AlignRewired, biological_role
from walkscope.alignment.microbiome import simulated_pair
from walkscope.analysis import Analysis
from walkscope.store.access import WHOLE_STORE
from walkscope.store.dataset import Dataset

SIMULATED = "Simulated by Walkscope."
MINAA = "The example of MiNAA (Nelson, Aghdam and Solís-Lemus 2024), from the data of Xiao et al. 2018."


def _simulated_relatedness(files: Mapping[str, Path], folder: Path) -> Sequence[tuple[str, Path]]:
    simulated_pair().relatedness.to_csv(path := folder / "simulated-relatedness.csv")
    return [(biological_role("microbiome-a"), path)]


def _opening_analyses(partner: str) -> Callable[[Dataset], Sequence[Analysis[Any]]]:
    def analyses(h: Dataset) -> Sequence[Analysis[Any]]:
        g, biology = stored_entry(partner), WHOLE_STORE.attachments(h, biological_role(partner))[0]
        return [AlignRewired(alignment=Align(is_similarity=True)).on(g, h, biology)] if g else []

    return analyses


ENTRIES = [
    Entry(
        "microbiome-a",
        "Microbiome, before",
        "Signed associations among simulated taxa in six guilds, before a disturbance.",
        SIMULATED,
        "Simulated networks",
        (120, 270),
        simulated=True,
        first_start=9,
        build=lambda _: simulated_pair().before,
    ),
    Entry(
        "microbiome-b",
        "Microbiome, after",
        "The same simulated community with some taxa gone, and some associations moved or reversed.",
        SIMULATED,
        "Simulated networks",
        (114, 243),
        simulated=True,
        first_start=10,
        build=lambda _: simulated_pair().after,
        attachments=_simulated_relatedness,
        extra_analyses=_opening_analyses("microbiome-a"),
        needs=["microbiome-a"],
    ),
    Entry(
        "nonsmoker",
        "Microbiome of nonsmokers",
        "Associations among microbial taxa in nonsmokers. Many taxa have none.",
        MINAA,
        "Other real networks",
        (174, 109),
        downloads={"network": source("microbiome/nonsmoker.csv")},
    ),
    Entry(
        "smoker",
        "Microbiome of smokers",
        "Associations among microbial taxa in smokers, with their biological similarity to those of nonsmokers.",
        MINAA,
        "Other real networks",
        (174, 154),
        downloads={"network": source("microbiome/smoker.csv"), "biology": source("microbiome/bio.csv")},
        attachments=lambda files, _: [(biological_role("nonsmoker"), files["biology"])],
        extra_analyses=_opening_analyses("nonsmoker"),
        needs=["nonsmoker"],
    ),
]
