"""What a user is shown while a step runs, and at its first use."""

import os
import subprocess

import networkx as nx
import numpy as np
import pytest

from precompute import bars
from precompute.first_use import compile_ahead
from precompute.launch import walkscope_command
from tests.harness import add_dataset, wait_until
from walkscope.analysis import Engine
from walkscope.analysis.analysis import named_analysis
from walkscope.compiling import FIRST_USE
from walkscope.layout import forces
from walkscope.store.access import WHOLE_STORE


@pytest.mark.parametrize("step", ["layout", "leiden", "motif-clusters"])
def test_a_step_reports_on_its_way(step, monkeypatch):
    monkeypatch.setattr(forces, "PAIRS_PER_REPORT", 10**7)
    monkeypatch.setattr("walkscope.motifs.clustering._DENSE_NODES", 100)
    analysis, reports = named_analysis(step).on(add_dataset(nx.gnm_random_graph(700, 2_100, seed=0))), {}
    Engine(WHOLE_STORE, lambda title: reports.setdefault(title, []).append).result(analysis)
    fractions = reports[analysis.title]
    assert fractions == sorted(fractions)
    assert len({each for each in fractions if 0 < each < 1}) >= 3


def test_the_layout_does_not_depend_on_how_often_it_reports(monkeypatch):
    adjacency = nx.to_scipy_sparse_array(nx.karate_club_graph(), dtype=float)
    at_once = forces.compute_layout(adjacency)
    monkeypatch.setattr(forces, "PAIRS_PER_REPORT", 1)
    np.testing.assert_array_equal(forces.compute_layout(adjacency), at_once)


def test_a_log_gets_a_line_while_a_step_runs(capsys, monkeypatch):
    monkeypatch.setattr(bars, "LOG_SECONDS", 0.01)
    with bars.showing_progress() as shown:
        progress = shown.stage("Layout")
        wait_until(lambda: "Layout: under way after" in capsys.readouterr().err, "a line without a share")
        progress(0.4)
        wait_until(lambda: "Layout: 40% after" in capsys.readouterr().err, "a line with the share")


def test_compiling_ahead_stores_no_result():
    dataset = add_dataset(nx.house_x_graph(), "house")
    compile_ahead(dataset.id)
    assert list(Engine(WHOLE_STORE).stored(dataset)) == []


@pytest.mark.slow
def test_only_the_first_use_says_that_it_is_slower(tmp_path):
    nx.write_edgelist(nx.karate_club_graph(), tmp_path / "karate.txt", data=False)

    def remarks(name):
        command = walkscope_command("add", str(tmp_path / "karate.txt"), "--name", name, "--only", "motifs")
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
        return subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stderr

    assert [remarks(name).count(FIRST_USE) for name in ("first", "second")] == [1, 0]
