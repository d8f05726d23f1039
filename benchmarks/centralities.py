"""All on `hvor`. Walkscope's default estimate runs on all threads. igraph is timed on 100 sources, and scaled to the
2,000 plain random sources that would come near that estimate's error.

The steps run in one fresh process, on a store that holds the eigenpairs and the diffusion communities. The GMFPT that
they store is checked against SciPy's conjugate gradients.
"""

import os
import tempfile
from pathlib import Path

import igraph
import numpy as np
import pandas as pd
from scipy.sparse import diags_array, save_npz
from scipy.sparse.linalg import cg

from benchmarks import peers
from benchmarks.harness import Measurement, memory, run_process, slow_down, speed_up, timed
from precompute.launch import walkscope_command
from walkscope.arrays import Array, Sparse
from walkscope.centrality.paths.measures import SOURCES, path_centralities
from walkscope.generators.voronoi import conduit

PEER_SOURCES, CHECKED_NODES = 100, 9
EARLIER_STEPS = "spectrum,communities"
STEPS = "community-summary,entry-exit,path-centralities,eigenvector,gmfpt"


def run() -> list[Measurement]:
    return [_paths(), *_steps()]


def _paths() -> Measurement:
    """Our time includes the renumbering, and the further searches that sharpen and check remoteness."""
    network = peers.hvor()
    path_centralities(conduit(3_000).adjacency)
    ours, _ = timed(lambda: path_centralities(network.adjacency))
    graph = igraph.Graph(network.n_nodes, network.edges)
    sources = np.random.default_rng(0).choice(network.n_nodes, PEER_SOURCES, replace=False).tolist()
    theirs, _ = timed(lambda: (graph.betweenness(sources=sources), graph.closeness(sources)))
    work = "Betweenness, closeness and remoteness on hvor"
    return speed_up(work, ours, "igraph's betweenness plus closeness", theirs * SOURCES / PEER_SOURCES, at_least=3)


def _steps() -> list[Measurement]:
    adjacency = peers.hvor().adjacency
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        environment = os.environ | {"WALKSCOPE_DATA": str(folder / "data")}

        def walkscope(*arguments: object) -> tuple[float, int]:
            return run_process(walkscope_command(*map(str, arguments)), environment)

        save_npz(folder / "compile.npz", conduit(1_000).adjacency)
        save_npz(folder / "hvor.npz", adjacency)
        walkscope("add", folder / "compile.npz", "--only", STEPS)
        walkscope("add", folder / "hvor.npz", "--only", EARLIER_STEPS)
        seconds, peak = walkscope("add", folder / "hvor.npz", "--only", STEPS)
        walkscope("export", "hvor", "nodes", "-o", folder / "nodes.csv")
        gmfpt = pd.read_csv(folder / "nodes.csv").filter(regex="^gmfpt(_estimate)?$").to_numpy().ravel()

    nodes = np.random.default_rng(0).choice(len(gmfpt), CHECKED_NODES, replace=False)
    error = np.median(np.abs(gmfpt[nodes] / _solved_gmfpt(adjacency, nodes) - 1))
    work = "All six centralities and the community measures on hvor"
    return [
        slow_down(work, seconds, "eigsh for 100 pairs", peers.eigsh_baseline()[0], at_most=1),
        memory(f"{work}, peak memory", peak, under_gb=2.5),
        Measurement(
            f"GMFPT on hvor against conjugate gradients at {CHECKED_NODES} nodes",
            f"median error {error:.0e}",
            "at most 2%",
            bool(error <= 0.02),
        ),
    ]


def _solved_gmfpt(adjacency: Sparse, nodes: Array) -> Array:
    degrees = adjacency.sum(axis=1)
    laplacian = diags_array(degrees) - adjacency
    sources = [(np.arange(len(degrees)) == node) - degrees / degrees.sum() for node in nodes]
    return degrees.sum() * np.array([source @ cg(laplacian, source, rtol=1e-6)[0] for source in sources])
