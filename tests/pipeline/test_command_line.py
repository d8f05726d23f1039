import io
import json
import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from graph_object import GraphObject
from tests.harness import ROOT
from walkscope.store import disk
from walkscope.store.access import WHOLE_STORE, Store


@pytest.fixture
def karate_file(tmp_path):
    nx.write_edgelist(nx.karate_club_graph(), tmp_path / "karate.txt", data=False)
    return tmp_path / "karate.txt"


def test_a_network_is_added_described_exported_and_removed(walkscope, karate_file, tmp_path):
    walkscope("add", karate_file)
    assert "karate" in walkscope("list")
    info = json.loads(walkscope("info", "karate", "--json"))
    assert (info["nodes"], info["edges"], info["directed"]) == (34, 78, False)
    assert info["relaxation_time"] == pytest.approx(7.5602, abs=1e-4)

    nodes = pd.read_csv(io.StringIO(walkscope("export", "karate", "nodes")), index_col="id")
    expected = nx.betweenness_centrality(nx.karate_club_graph(), normalized=False)
    np.testing.assert_allclose(nodes["betweenness"], [expected[node] for node in nodes.index], atol=1e-9)
    assert set(nodes["diffusion_community"]) == {1, 2, 3, 4}
    for table in ("edges", "communities", "links", "motifs"):
        assert len(pd.read_csv(io.StringIO(walkscope("export", "karate", table)))) > 1

    walkscope("compute", "karate", "communities", "k=2")
    for format, name in [("graphml", "k.graphml"), ("gexf", "k.gexf"), ("csv", "k.zip")]:
        walkscope("export", "karate", format, "-o", tmp_path / name)
        again = GraphObject.read(tmp_path / name)
        assert (again.adjacency != GraphObject.open("karate").adjacency).nnz == 0
        assert set(again.network.attributes["diffusion_community (k=2)"]) == {1, 2}

    walkscope("remove", "karate")
    assert walkscope("list") == ""


def test_the_real_vessels_have_their_relaxation_time(walkscope, shared):
    files = shared / "spatial"
    walkscope(
        "add",
        files / "vesselvio_edges.csv",
        "--nodes",
        files / "vesselvio_vertices.csv",
        "--name",
        "vessels",
        "--only",
        "spectrum",
    )
    assert json.loads(walkscope("info", "vessels", "--json"))["relaxation_time"] == pytest.approx(5951.2, abs=0.05)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"source,target\n", "no edges"), (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not")],
)
def test_a_file_that_is_no_network_is_refused_and_leaves_nothing(walkscope, tmp_path, content, cause):
    (tmp_path / "bad.csv").write_bytes(content)
    with pytest.raises(SystemExit, match=cause):
        walkscope("add", tmp_path / "bad.csv")
    assert WHOLE_STORE.everything() == []


def test_a_refusal_is_one_line_on_stderr_with_status_1():
    done = subprocess.run(
        [sys.executable, "-m", "precompute", "info", "nothing"], cwd=ROOT, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "no dataset “nothing”" in done.stderr


def test_help_loads_no_heavy_library():
    script = "import sys, precompute.cli as c; c.command_line(); print({'numpy', 'dash', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "set()\n"


def test_another_network_never_takes_a_name_over(walkscope, karate_file):
    walkscope("add", karate_file, "--only", "spectrum")
    with pytest.raises(SystemExit, match="Another network is named"):
        walkscope("add", karate_file, "--directed")
    assert not WHOLE_STORE.open("karate").manifest.directed


KILLED_AT_RENAME = """
import os, pathlib, sys
from precompute.cli import main
from precompute.pipeline import default_steps

default_steps()
for last in range(1, 100):
    os.environ["WALKSCOPE_DATA"] = f"{sys.argv[1]}/{last}"
    if child := os.fork():
        if os.waitpid(child, 0)[1] == 0:
            break
        continue
    calls = iter(range(1, 10**6))
    def dying(act):
        return lambda *arguments: os.kill(os.getpid(), 9) if next(calls) == last else act(*arguments)
    os.fsync, pathlib.Path.replace = dying(os.fsync), dying(pathlib.Path.replace)
    try:
        main(["add", sys.argv[2], "--only", "spectrum"])
    finally:
        os._exit(0)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.slow
def test_a_kill_at_any_write_leaves_a_store_that_opens_and_resumes(walkscope, karate_file, tmp_path, monkeypatch):
    subprocess.run([sys.executable, "-c", KILLED_AT_RENAME, tmp_path / "killed", karate_file], cwd=ROOT, check=True)
    stores = sorted((tmp_path / "killed").iterdir())
    assert len(stores) > 15

    for store in stores:
        monkeypatch.setenv("WALKSCOPE_DATA", str(store))
        assert WHOLE_STORE.unreadable() == {}
        assert [dataset.network.n_edges for dataset in WHOLE_STORE.datasets()] in ([], [78])
        walkscope("add", karate_file, "--only", "spectrum")
        assert len(WHOLE_STORE.datasets()) == 1
        assert json.loads(walkscope("info", "karate", "--json"))["relaxation_time"] == pytest.approx(7.5602, abs=1e-4)
        disk.remove_abandoned_staging(older_than=0)
        assert list(disk.folder("staging").iterdir()) == []


def test_the_administrator_publishes_keeps_and_purges(walkscope, karate_file):
    walkscope("add", karate_file, "--only", "spectrum")
    visitor = Store("visitor")
    assert visitor.datasets() == []
    walkscope("publish", "karate")
    network = visitor.open("karate").network
    walkscope("publish", "karate", "--undo")
    assert visitor.datasets() == []

    kept, _ = visitor.create("kept", network=network), visitor.create("passing", network=network)
    walkscope("uploads", "keep", kept.id)
    assert len(walkscope("uploads", "list").splitlines()) == 2
    assert walkscope("uploads", "purge") == "Removed: 0\n"
    walkscope("uploads", "purge", "--all")
    assert [each.name for each in WHOLE_STORE.datasets()] == ["karate", "kept"]
