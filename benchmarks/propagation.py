"""Propagation on `shapes.py proteins 250000` (simulated, 19,000 nodes), from half of one of its planted modules and
from 100 random hits: scores, z, p and q. The peer is igraph's `personalized_pagerank`, called once for each list. The
first ratio sets it against lists that are all propagated; the second against the whole test, for the 20 lists a node
that q needs. Memory is the peak of a process that also reads the network.

Precision is the mean average precision over yeast's GO slim processes of 20 to 200 genes, given a random half of each
and asked for the other half. It is the mean of five splits, with their standard deviation.
"""

import sys
import tempfile
from pathlib import Path

import igraph
import numpy as np

from benchmarks.harness import Measurement, memory, run_process, speed_up, timed
from benchmarks.shapes import SHARED, write_shape
from walkscope import GraphObject
from walkscope.annotations.read import read_annotations
from walkscope.hits.random_lists import RandomLists
from walkscope.hits.significance import FIRST_LISTS
from walkscope.hits.spreading import DEFAULT_HEAT, DEFAULT_RESTART, Spreading
from walkscope.hits.verdicts import average_precision
from walkscope.parallel import spread
from walkscope.readers.read import read_network
from walkscope.walk.kernels import LANES

MODULES, PEER_LISTS, SPLITS = 200, 16, 5
SCRIPT = "import sys; from walkscope import GraphObject; GraphObject.read(sys.argv[1]).propagate(sys.argv[2:])"


def speed(path: Path) -> list[Measurement]:
    g, rng = GraphObject.read(path), np.random.default_rng(0)
    network, module = g.network, [name for name in g.names if int(name) % MODULES == 7]
    GraphObject(network).propagate(module[:1])  # compiles the kernels
    seconds, ranked = timed(lambda: g.propagate(module[::2]))
    unrelated = timed(lambda: g.propagate(rng.choice(g.names, 100, replace=False)))[0]

    hits = network.index_of(module[::2])
    random = RandomLists(Spreading(network), hits, np.full(len(hits), 1 / len(hits)))
    lists = random.draw(FIRST_LISTS, rng)
    panels = np.split(lists, FIRST_LISTS // LANES)
    ours = timed(
        lambda: list(spread(lambda each: random.spreading.arrivals_of(each, random.weights)[0], panels)), repeats=2
    )[0]
    graph = igraph.Graph(n=network.n_nodes, edges=network.edges, edge_attrs={"weight": network.weights})
    options = {"damping": 1 - DEFAULT_RESTART, "weights": "weight"}
    peer = (
        timed(
            lambda: [
                graph.personalized_pagerank(reset_vertices=each, **options) for each in lists[:PEER_LISTS].tolist()
            ]
        )[0]
        / PEER_LISTS
    )
    found = (ranked.loc[module[1::2], "q"] < 0.05).mean()
    peak = run_process([sys.executable, "-c", SCRIPT, str(path), *module[::2]])[1]
    return [
        Measurement(f"Half of a module, {len(hits)} hits", f"{seconds:.3g} s", "10 s", seconds <= 10),
        Measurement("100 random hits", f"{unrelated:.3g} s", "10 s", unrelated <= 10),
        speed_up(f"Propagating {FIRST_LISTS:,} lists", ours, "igraph", peer * FIRST_LISTS, at_least=100),
        speed_up("The whole test", seconds, "igraph, extrapolated", peer * 20 * network.n_nodes, at_least=100),
        memory("Reading, scores and the test", peak, under_gb=1.5),
        Measurement("The module's other half with q < 0.05", f"{found:.0%}", "most", bool(found > 0.5)),
    ]


def precision() -> list[Measurement]:
    network = read_network(SHARED / "data/yeast/string_v12_subset.txt").network
    terms = read_annotations([SHARED / "data/yeast/go_slim_mapping.tab"], network).terms
    assert terms is not None
    processes = terms.direct.toarray().T[terms.ontology.branches == "biological_process"]
    sets = [np.flatnonzero(row) for row in processes if 20 <= row.sum() <= 200]
    rngs = map(np.random.default_rng, range(SPLITS))
    splits = [[np.split(rng.permutation(genes), [len(genes) // 2]) for genes in sets] for rng in rngs]
    methods = {
        "degree": None,
        "restart 0.15": Spreading(network, 0.15),
        "restart 0.3": Spreading(network, 0.3),
        "restart 0.5, the default": Spreading(network),
        "restart 0.7": Spreading(network, 0.7),
        f"heat for time {DEFAULT_HEAT:g}": Spreading(network, heat=DEFAULT_HEAT),
        "restart 0.5, with hubs balanced": Spreading(network, balanced=True),
    }
    measurements = []
    for name, method in methods.items():
        means = [
            np.mean(
                [
                    average_precision(
                        method.scores(given, np.ones(len(given))) if method else network.degrees, wanted, given
                    )
                    for given, wanted in split
                ]
            )
            for split in splits
        ]
        has_target = "0.5" in name or "heat" in name
        work, measured = f"Precision on {len(sets)} processes: {name}", f"{np.mean(means):.3f} ± {np.std(means):.3f}"
        met = bool(np.mean(means) >= 0.33) if has_target else None
        measurements.append(Measurement(work, measured, "0.33" if has_target else "", met))
    return measurements


def run() -> list[Measurement]:
    with tempfile.TemporaryDirectory() as folder:
        return [*speed(write_shape("proteins 250000", folder)), *precision()]
