"""Rankings hold the exact top 1,000 of the paper's ten indices, with kernels compiled beforehand. networkx scores every
unlinked pair with RA and keeps nothing. Memory is the peak of a fresh process that also reads or generates the network.
"""

import sys
from collections import deque
from pathlib import Path

import networkx as nx

from benchmarks.harness import Measurement, memory, run_process, speed_up, timed
from walkscope import GraphObject
from walkscope.arrays import Sparse
from walkscope.generators.voronoi import hvor
from walkscope.links.evaluation import evaluate
from walkscope.links.graph import Graph
from walkscope.links.indices import MAIN_INDICES
from walkscope.links.predictor import Predictor
from walkscope.readers.read import read_network

REAL_FILES = Path(__file__).resolve().parents[2] / "shared" / "data"
YEAST, WORM = REAL_FILES / "yeast" / "string_v12_subset.txt", REAL_FILES / "directed" / "C-elegans-frontal.txt"


def rank(binary: Sparse) -> None:
    Predictor(binary).top_links(MAIN_INDICES, top=1000)


def clustered(nodes: int) -> nx.Graph:
    return nx.powerlaw_cluster_graph(nodes, 5, 0.5, seed=0)


def ten_calls(graph: nx.Graph) -> None:
    g = GraphObject.from_networkx(graph)
    for index in MAIN_INDICES:
        g.predict_links(index, top=1000)


def against_networkx() -> list[Measurement]:
    graph = clustered(2000)
    binary = nx.to_scipy_sparse_array(graph)
    ours, _ = timed(lambda: rank(binary), repeats=3)
    theirs, _ = timed(lambda: deque(nx.resource_allocation_index(graph), maxlen=0))
    work = "Top 1,000 links of ten indices, powerlaw_cluster_graph(2000, 5, 0.5)"
    calls, _ = timed(lambda: ten_calls(graph), repeats=3)
    peer = "networkx scoring RA alone"
    return [
        speed_up(work, ours, peer, theirs, at_least=20),
        speed_up("The same by ten calls of `predict_links`, with reading the graph", calls, peer, theirs, at_least=20),
    ]


def growth() -> Measurement:
    small, large = (nx.to_scipy_sparse_array(clustered(nodes)) for nodes in (5_000, 50_000))
    paths = float(Graph(large).walks(2).sum() / Graph(small).walks(2).sum())
    times = timed(lambda: rank(large), repeats=2)[0] / timed(lambda: rank(small), repeats=3)[0]
    measured = f"{times:.1f}× the time for {paths:.1f}× the two-hop paths and 100× the pairs"
    return Measurement(
        "The same from 5,000 to 50,000 nodes", measured, "at most twice the paths' growth", times <= 2 * paths
    )


def peak_memory(name: str, source: str) -> Measurement:
    _, peak = run_process([sys.executable, "-m", "benchmarks.links", source])
    return memory(f"Top 1,000 links of ten indices on {name}, whole process", peak, under_gb=1)


def removal_experiment() -> Measurement:
    binary = read_network(WORM).network.binary
    seconds, _ = timed(lambda: evaluate(binary, repeats=1000))
    return Measurement(
        "1,000 removals at nine levels, ten indices, C. elegans", f"{seconds:.1f} s", "30 s", seconds <= 30
    )


def run() -> list[Measurement]:
    rank(nx.to_scipy_sparse_array(nx.karate_club_graph()))
    found = [*against_networkx(), growth(), peak_memory("hvor", "hvor")]
    if not REAL_FILES.is_dir():
        return [*found, Measurement("Links on yeast and C. elegans", "not measured: the files are absent", "", None)]
    return [*found, peak_memory("the yeast STRING network", str(YEAST)), removal_experiment()]


if __name__ == "__main__":
    rank((hvor() if sys.argv[1] == "hvor" else read_network(sys.argv[1]).network).binary)
