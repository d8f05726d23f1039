"""`python -m calibration [FAMILY...]` tries the verdicts, and writes their rows into docs/verdicts.md."""

import sys
from functools import partial
from pathlib import Path

import numpy as np

from calibration.trial import LEAST_FOUND, MOST_FALSE, Trial, families, trials_of
from walkscope.parallel import spread

PAGE = Path(__file__).resolve().parents[1] / "docs" / "verdicts.md"
DATASETS = 100
RULE = "|---|---|---|---|---|---|---|\n"


def yes_counts(trial: Trial, planted: bool) -> list[int]:
    answers = list(spread(partial(_answers, trial, planted), range(DATASETS)))
    return np.sum(answers, axis=0).tolist()


def _answers(trial: Trial, planted: bool, seed: int) -> list[bool]:
    return [bool(answer) for answer in trial.answers(seed, planted)]


def rows_of(family: str) -> list[str]:
    rows = []
    for trial in trials_of(family):
        counts = zip(trial.verdicts, yes_counts(trial, False), yes_counts(trial, True), strict=True)
        for place, (verdict, false, found) in enumerate(counts):
            null, empty, planted = ("the same",) * 3 if place else (trial.null, trial.no_effect, trial.planted)
            first, second = _cell(false, false <= MOST_FALSE * DATASETS), _cell(found, found >= LEAST_FOUND * DATASETS)
            rows.append(f"| `{family}` | {verdict} | {null} | {empty} | {first} | {planted} | {second} |\n")
            print(rows[-1], end="", flush=True)
    return rows


def _cell(count: int, is_met: bool) -> str:
    return f"{count} of {DATASETS}{'' if is_met else ', **missed**'}"


def write(family: str, rows: list[str]) -> None:
    """Replace this family's rows. The table ends the page."""
    before, _, table = PAGE.read_text("utf-8").partition(RULE)
    others = [row for row in table.splitlines(keepends=True) if not row.startswith(f"| `{family}` |")]
    PAGE.write_text(before + RULE + "".join(sorted(others + rows, key=lambda row: row.split("|")[1])), "utf-8")


def main(names: list[str]) -> None:
    if unknown := set(names) - set(families()):
        sys.exit(f"There is no family {', '.join(unknown)}. There are: {', '.join(families())}.")
    written = ""
    for family in names or families():
        write(family, rows := rows_of(family))
        written += "".join(rows)
    if "**missed**" in written:
        sys.exit("A verdict missed its target.")


if __name__ == "__main__":
    main(sys.argv[1:])
