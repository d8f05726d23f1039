"""Each time is that of `g.verdict(name)` on a network with no stored result, once compiled.

The mesh is a cross with 35% of the edges cut in a quarter, so that all 39 even meshes are drawn. The other networks are
powerlaw_cluster_graph(n, 3, .4). On `conduit`, which is even, the drawing stops after four.
"""

import warnings
from collections.abc import Callable
from functools import partial

import networkx as nx
import numpy as np

from benchmarks.harness import Measurement, timed
from calibration.graphs import network_of
from calibration.specimens import specimen, with_edges_cut
from walkscope import GraphObject
from walkscope.errors import WalkscopeWarning
from walkscope.generators.voronoi import conduit

NODES, WAIT, JOB = 2_000, 20, 300


def verdicts_on(nodes: int) -> dict[str, Callable[[], object]]:
    random = np.random.default_rng(0)
    mesh = with_edges_cut(specimen("Voronoi", "cross", nodes, random), random)
    one, other = (network_of(nx.powerlaw_cluster_graph(nodes, 3, 0.4, seed=seed)) for seed in (0, 1))
    networks = {"heterogeneous": mesh, "coherent": mesh, "links-predictable": one, "local-communities": one}
    alignment = GraphObject(one).align(GraphObject(other))
    found: dict[str, Callable[[], object]] = {
        name: partial(GraphObject(each).verdict, name) for name, each in networks.items()
    }
    return found | {"alignment": lambda: alignment.verdict}


def waited(work: str, verdict: Callable[[], object], most: float) -> Measurement:
    seconds = timed(verdict)[0]
    return Measurement(work, f"{seconds:.3g} s", f"{most} s", seconds <= most)


def run() -> list[Measurement]:
    with warnings.catch_warnings(action="ignore", category=WalkscopeWarning):
        for verdict in verdicts_on(600).values():
            verdict()
        found = [waited(f"{name}, {NODES:,} nodes", verdict, WAIT) for name, verdict in verdicts_on(NODES).items()]
        return [
            *found,
            waited("heterogeneous, `conduit`", partial(GraphObject(conduit()).verdict, "heterogeneous"), JOB),
        ]
