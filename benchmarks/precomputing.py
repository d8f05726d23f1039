"""From CSV files of hvor's edges and coordinates to the last frame of an animation, in new processes.

"File to animation" is `walkscope add --only spectrum,communities` (256 eigenpairs, 100 communities), then
`walkscope serve` until it has answered for the Walk page and streamed its frames. Starting Python counts; the browser's
drawing does not.
"""

import tempfile
import time
from pathlib import Path

import pandas as pd

from benchmarks.harness import Measurement, memory, run_process, speed_up
from benchmarks.peers import eigsh_baseline, hvor
from benchmarks.serving import Visitor, environment, serving
from precompute.launch import walkscope_command
from walkscope.generators import voronoi
from walkscope.network import Network

NAME = "mesh"


def write_mesh(network: Network, folder: str) -> list[str]:
    """As CSV files. Returns the arguments with which `walkscope add` reads them."""
    edges, nodes = Path(folder, "edges.csv"), Path(folder, "nodes.csv")
    pd.DataFrame(network.edges, columns=["source", "target"]).to_csv(edges, index=False)
    pd.DataFrame(network.positions, columns=["x", "y", "z"]).to_csv(nodes, index_label="id", float_format="%.6g")
    return [str(edges), "--nodes", str(nodes)]


def first_animation(folder: str) -> tuple[float, int]:
    """The seconds from starting the dashboard, and the bytes that its processes then hold."""
    start = time.perf_counter()
    with serving(data=Path(folder, "data")) as (address, server):
        visitor = Visitor(address)
        visitor.open("walk", {"dataset": NAME})
        visitor.animate({"dataset": NAME})
        seconds = time.perf_counter() - start
        held = sum(process.memory_info().rss for process in [server, *server.children(recursive=True)])
    if visitor.errors:
        raise RuntimeError(f"The Walk page failed: {visitor.errors}")
    return seconds, held


def file_to_animation(network: Network) -> tuple[float, int]:
    """Seconds and peak bytes."""
    with tempfile.TemporaryDirectory() as folder:
        arguments = [*write_mesh(network, folder), "--name", NAME, "--only", "spectrum,communities"]
        adding, peak = run_process(walkscope_command("add", *arguments), environment(data=Path(folder, "data")))
        showing, held = first_animation(folder)
    return adding + showing, max(peak, held)


def compile_kernels() -> None:
    """The mesh is just large enough to take every path that hvor takes."""
    file_to_animation(voronoi.hvor(21_000))


def run() -> list[Measurement]:
    compile_kernels()
    seconds, peak = file_to_animation(hvor())
    work = "File to animation and 100 communities"
    return [
        speed_up(work, seconds, "`eigsh(S, k=100)` alone", eigsh_baseline()[0], at_least=5),
        memory(f"{work}: peak memory", peak, under_gb=2),
    ]
