"""What a family's module lists: its verdicts, and the seeded datasets to try them on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

MOST_FALSE, LEAST_FOUND = 0.1, 0.8


@dataclass(frozen=True)
class Trial:
    verdicts: Sequence[str]
    """One row of the table each. Verdicts that come from one computation share a trial."""
    null: str
    """What they are judged against."""
    no_effect: str
    planted: str
    """These two describe the datasets."""
    answers: Callable[[int, bool], Sequence[bool | None]]
    """From a seed and whether to plant the effect: make that dataset, and give each verdict's answer on it."""
    quick: int = 4
    """How many datasets of each kind the tests try. They allow one wrong answer in four."""


def families() -> list[str]:
    return sorted(path.stem for path in (Path(__file__).parent / "families").glob("[a-z]*.py"))


def trials_of(family: str) -> Sequence[Trial]:
    return import_module(f"calibration.families.{family}").TRIALS
