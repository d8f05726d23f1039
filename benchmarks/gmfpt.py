"""GMFPT on every shape, beside NetworKit's `ApproxElectricalCloseness`, which samples spanning trees for the diagonal
of the Laplacian's pseudoinverse. GMFPT follows from that and one solve, for which NetworKit is not charged.

NetworKit takes no weights, so both get the largest piece without them. It first draws the fewest trees that it allows.
If its median error is then above Walkscope's, or above 0.1% where Walkscope is closer still, it draws as many more as
that takes. It is stopped at three times Walkscope's time, and the ratio is then a lower bound. Walkscope's values are
checked against SciPy's conjugate gradients at random nodes.
"""

import math
import multiprocessing
from functools import cache
from typing import Any

import numpy as np
from scipy.sparse import diags_array, triu
from scipy.sparse.linalg import cg

from benchmarks.harness import Measurement, speed_up, timed
from benchmarks.shapes import SHAPES
from walkscope.arrays import Array, Sparse
from walkscope.centrality.gmfpt import gmfpt
from walkscope.centrality.probes import probed_diagonal
from walkscope.centrality.result import Centrality
from walkscope.centrality.solves import equations_of
from walkscope.generators.voronoi import hvor
from walkscope.progress import silent
from walkscope.settings import settings
from walkscope.walk.dissection import cut_depths

PATIENCE, CLOSE_ENOUGH, KAPPA, CHECKED_NODES = 3, 1e-3, 0.3, 9


def run() -> list[Measurement]:
    _compile_kernels()
    rows = []
    for title, make in SHAPES.items():
        network = make()
        rows += compare(title, network.binary[network.components == 0][:, network.components == 0])
    return rows


def _compile_kernels() -> None:
    mesh = hvor(4_000).adjacency
    cut_depths(mesh, math.inf, silent)
    gmfpt(mesh)
    probed_diagonal(equations_of(mesh))


def compare(title: str, links: Sparse) -> list[Measurement]:
    seconds, found = timed(lambda: gmfpt(links))
    error = found.accuracy.median if found.accuracy else 0
    work = f"GMFPT on {title}, " + (f"to a median error of {error:.2%}" if error else "exact")
    theirs = _peer_seconds(links, found.values, max(error, CLOSE_ENOUGH), PATIENCE * seconds)
    if theirs is not None:
        return [speed_up(work, seconds, "NetworKit", theirs, at_least=1), *_checked(title, links, found)]
    measured = f"over {PATIENCE}× faster ({seconds:.3g} s; NetworKit was stopped at {PATIENCE * seconds:.3g} s)"
    return [Measurement(work, measured, "1× faster than NetworKit", True), *_checked(title, links, found)]


def _checked(title: str, links: Sparse, found: Centrality) -> list[Measurement]:
    if found.standard_errors is None:
        return []
    nodes = np.random.default_rng(0).choice(len(found.values), CHECKED_NODES, replace=False)
    degrees = links.sum(axis=1)
    sources = [(np.arange(len(degrees)) == node) - degrees / degrees.sum() for node in nodes]
    truth = degrees.sum() * np.array([source @ _potential(links, source) for source in sources])
    misses = np.abs(found.values[nodes] - truth)
    worst = (misses / found.standard_errors[nodes]).max()
    measured = f"median error {np.median(misses / truth):.2%}; at most {worst:.1f} standard errors"
    return [Measurement(f"The estimate on {title}, at {CHECKED_NODES} nodes", measured, "within 4", bool(worst < 4))]


def _potential(links: Sparse, source: Array) -> Array:
    degrees = links.sum(axis=1)
    solution = cg(diags_array(degrees) - links, source, rtol=1e-6, atol=1e-14, M=diags_array(1 / degrees))[0]
    return solution - solution.mean()


def _peer_seconds(links: Sparse, ours: Array, goal: float, most_seconds: float) -> float | None:
    """The time of the run that reaches the goal, or None if one takes longer than allowed."""
    degrees = links.sum(axis=1)
    pi, rounds = degrees / degrees.sum(), 1
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(_load, (links,))
        while True:
            try:
                seconds, diagonal = pool.apply_async(_peer_diagonal, (rounds,)).get(most_seconds)
            except multiprocessing.TimeoutError:
                return None
            potential = _potential(links, pi - pi.mean())
            error = np.median(np.abs(degrees.sum() * (diagonal - 2 * potential + pi @ potential) / ours - 1))
            if error <= goal:
                return seconds
            rounds = math.ceil(rounds * (error / goal) ** 2)


@cache
def _graph() -> Any:
    import networkit

    networkit.setNumberOfThreads(settings().threads)
    return networkit.Graph()


def _load(links: Sparse) -> None:
    _graph().addNodes(links.shape[0])
    _graph().addEdges(tuple(ends.astype(np.uint64) for ends in triu(links).nonzero()))


def _peer_diagonal(rounds: int) -> tuple[float, Array]:
    """NetworKit draws eccentricity² · ⌈log(2mn) / (2 ε² (1 − κ)²)⌉ trees. The second factor is `rounds`."""
    import networkit

    graph = _graph()
    epsilon = math.sqrt(math.log(2 * graph.numberOfEdges() * graph.numberOfNodes()) / (2 * rounds - 1)) / (1 - KAPPA)
    seconds, peer = timed(lambda: networkit.centrality.ApproxElectricalCloseness(graph, epsilon, KAPPA).run())
    return seconds, np.array(peer.getDiagonal())
