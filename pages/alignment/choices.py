"""What the visitor has chosen to align, and how."""

from contextlib import suppress
from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd

from pages.alignment.matrices import UNSAID, Matrices, meaning_choice
from pages.kit.controls import Choice, Number, seed_control
from pages.kit.page import Page
from pages.kit.visit import Visit
from walkscope.alignment.analyses import Align, Placed
from walkscope.alignment.inputs import METHOD_TITLES, Method, Options
from walkscope.alignment.result import Alignment
from walkscope.errors import InputError, WalkscopeError
from walkscope.store.dataset import Dataset

page = Page(
    "/alignment",
    "Alignment",
    "Which nodes play the same part in two networks, and which edges they keep.",
    order=100,
    uses_dataset=False,
    has_own_datasets=True,
)

DEMO, REAL_PAIR = {"g": "microbiome-a", "h": "microbiome-b"}, {"g": "nonsmoker", "h": "smoker"}

METHOD = Choice("method", "Match by", METHOD_TITLES)
ALPHA = Number("alpha", "Signatures (α)", Options.alpha, 0, 1, 0.1, hint="The rest is degree")
BETA: Number[float | None] = Number("beta", "Topology (β)", None, 0, 1, 0.05, "0.5", hint="The rest is biology")
THRESHOLD = Number("threshold", "Similarity above", Options.threshold, 0, 1, 0.05)
MIN_WEIGHT: Number[float | None] = Number("min-weight", "Least edge weight", None, 0, None, 0.05, "any")
DENSITY: Number[float | None] = Number("density", "Or top density", None, 0, 1, 0.01, "all")
SEED = seed_control()


@dataclass(frozen=True)
class Pair:
    g: Dataset
    h: Dataset

    @property
    def names(self) -> tuple[str, str]:
        return self.g.name, self.h.name


def chosen_key(visit: Visit, side: str) -> str:
    return visit.get(side) or _opening_pair(visit)[side]


def _opening_pair(visit: Visit) -> dict[str, str]:
    """The real pair if the other pages show one of it, and else the demo."""
    with suppress(WalkscopeError):
        if visit.get("dataset") and visit.dataset.manifest.catalogue in REAL_PAIR.values():
            return REAL_PAIR
    return DEMO


def pair(visit: Visit) -> Pair:
    h = visit.open(chosen_key(visit, "h"))  # first, since getting the second of a catalogue pair gets both
    return Pair(visit.open(chosen_key(visit, "g")), h)


def matrices(visit: Visit) -> Matrices:
    both = pair(visit)
    return Matrices(visit, both.g, both.h)


def request(visit: Visit) -> tuple[Align, tuple[Dataset, ...]]:
    both, matrix = pair(visit), matrices(visit).used
    meaning = matrix and meaning_choice(matrix)(visit)
    if meaning == UNSAID:
        raise InputError("Say whether the biological matrix holds similarities or costs.")
    analysis = Align(
        method=cast(Method, METHOD(visit)),
        alpha=ALPHA(visit),
        beta=BETA(visit),
        is_similarity=meaning == "similarities",
        threshold=THRESHOLD(visit),
        min_weight=MIN_WEIGHT(visit),
        density=DENSITY(visit),
        seed=SEED(visit),
    )
    return analysis, (both.g, both.h, *([matrix] if matrix else []))


def placed(visit: Visit) -> Placed:
    analysis, datasets = request(visit)
    return visit.value(analysis.on(*datasets))


def aligned(visit: Visit) -> Alignment:
    return placed(visit).alignment


def aligned_if_ready(visit: Visit) -> Alignment | None:
    """For the panels around the main one, which alone shows the button, the progress or the refusal."""
    with suppress(WalkscopeError):
        return aligned(visit)
    visit.watch(*visit.jobs)
    return None


def named(visit: Visit, table: pd.DataFrame) -> pd.DataFrame:
    """With what its file is named for."""
    table.attrs |= {"dataset": " and ".join(pair(visit).names), "method": METHOD(visit)}
    return table


def chosen_pair(visit: Visit, alignment: Alignment) -> int | None:
    """The row of the matches. The state holds the pair's node in G, which outlasts a change of method."""
    rows = np.flatnonzero(alignment.matches[:, 0] == visit.index("pair", alignment.g.n_nodes))
    return int(rows[0]) if len(rows) else None
