"""A few datasets of every calibration trial, and the table that the full run writes."""

import numpy as np
import pytest

from calibration import __main__ as command
from calibration.trial import families, trials_of

TRIALS = {f"{family}: {trial.verdicts[0]}": trial for family in families() for trial in trials_of(family)}


@pytest.mark.parametrize("planted", [False, True], ids=["no effect", "planted"])
@pytest.mark.parametrize("trial", TRIALS.values(), ids=TRIALS)
def test_a_verdict_follows_the_truth(trial, planted):
    answers = np.array([trial.answers(seed, planted) for seed in range(trial.quick)], dtype=bool)
    assert answers.shape == (trial.quick, len(trial.verdicts))
    assert ((answers != planted).sum(axis=0) <= trial.quick // 4).all()


def test_the_table_has_every_verdict_and_no_miss():
    table = command.PAGE.read_text("utf-8").partition(command.RULE)[2]
    listed = [tuple(cell.strip(" `") for cell in row.split("|")[1:3]) for row in table.splitlines()]
    assert listed == [(name, each) for name in families() for trial in trials_of(name) for each in trial.verdicts]
    assert "missed" not in table


def test_a_run_rewrites_only_its_own_rows(tmp_path, monkeypatch):
    page = tmp_path / "verdicts.md"
    page.write_text(f"Text\n{command.RULE}| `a` | old |\n| `c` | kept |\n")
    monkeypatch.setattr(command, "PAGE", page)
    command.write("b", ["| `b` | added |\n"])
    command.write("a", ["| `a` | second |\n", "| `a` | first |\n"])
    assert (
        page.read_text() == f"Text\n{command.RULE}| `a` | second |\n| `a` | first |\n| `b` | added |\n| `c` | kept |\n"
    )
