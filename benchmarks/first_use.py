"""The waits that do not depend on the network. `add` is the default one, of a simulated small-world network with 100
nodes and 300 edges, into an empty data folder. The very first has no compiled kernel, and the warm one is the best of
three after it. `serve`, with its worker, is timed until it has sent its page, its layout and every panel of Home: the
best of three, on a data folder with one dataset. The libraries' own imports are the least that each could take."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import networkx as nx

from benchmarks.harness import Measurement, timed
from benchmarks.serving import Visitor, environment, install, serving
from precompute.launch import walkscope_command

EVERY_START = "numpy, pandas, scipy.sparse.csgraph, pydantic_settings, typer"
LIBRARIES = {
    "serve": f"{EVERY_START}, dash, flask",
    "add": f"{EVERY_START}, numba, sklearn.cluster, igraph",
}


def _run(command: list[str], env: dict[str, str] | None = None) -> None:
    subprocess.run(command, env=env, check=True, capture_output=True)


def _add(file: Path) -> None:
    env = environment(data=tempfile.mkdtemp(dir=file.parent)) | {"NUMBA_CACHE_DIR": str(file.parent / "kernels")}
    _run(walkscope_command("add", str(file)), env)


def _until_home() -> float:
    start = time.perf_counter()
    with serving() as (address, _):
        visitor = Visitor(address)
        visitor.session.get(f"{visitor.address}/_dash-layout", timeout=60).raise_for_status()
        visitor.open("home", {})
        if visitor.errors:
            raise RuntimeError(f"Some panels failed: {visitor.errors}")
        return time.perf_counter() - start


def _within(work: str, seconds: float, target: float) -> Measurement:
    return Measurement(work, f"{seconds:.1f} s", f"at most {target:g} s", seconds <= target)


def _importing(command: str) -> Measurement:
    script = f"import gc, os; gc.disable(); import {LIBRARIES[command]}; os._exit(0)"
    seconds, _ = timed(partial(_run, [sys.executable, "-c", script]), repeats=3)
    return Measurement(f"Importing only the libraries of `{command}`", f"{seconds:.1f} s", "", None)


def run() -> list[Measurement]:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installation has its bytecode
    install("karate")
    helping, _ = timed(partial(_run, walkscope_command("--help")), repeats=5)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "small.csv")
        nx.to_pandas_edgelist(nx.connected_watts_strogatz_graph(100, 6, 0.2, seed=1)).to_csv(file, index=False)
        first, _ = timed(partial(_add, file))
        warm, _ = timed(partial(_add, file), repeats=3)
    return [
        Measurement("`walkscope --help`", f"{helping:.2f} s", "", None),
        _within("`walkscope serve`, until it has sent Home", min(_until_home() for _ in range(3)), 1.5),
        _importing("serve"),
        _within("The very first `walkscope add` of 100 nodes", first, 10),
        _within("A warm `walkscope add` of 100 nodes", warm, 2),
        _importing("add"),
    ]
