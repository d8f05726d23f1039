"""A random network, in each dialect and each way of saving it, reads back the same or is refused."""

import csv
import gzip
import io
import json
from collections import Counter

import networkx as nx
import numpy as np
import pytest

from tests.readers.test_dialects import workbook
from walkscope.errors import InputError

NAMINGS = [
    lambda node: f"G{node}x",
    str,
    lambda node: str(10**17 + node),
    lambda node: ["NA", "007", "Jon Snow", "é", "a,b", "1e3", "x", "y", "pre", "Total", "null", "r"][node],
]
# The header, what a row is given its source, target and weight, and whether that is directed and weighted.
TABLES = {
    "no header": (None, lambda a, b, w: [a, b, w], False, True),
    "no header or weight": (None, lambda a, b, w: [a, b], False, False),
    "Gephi": ("Source,Target,Type,Id,Weight", lambda a, b, w: [a, b, "Directed", 0, w], True, True),
    "unknown names": ("No.,Query,Hit,Score", lambda a, b, w: [1, a, b, w], False, True),
    "BioGRID": (
        "#BioGRID Interaction ID,Official Symbol Interactor A,Official Symbol Interactor B,Score",
        lambda a, b, w: [7, a, b, "-"],
        False,
        False,
    ),
    "MITAB": (
        "#ID(s) interactor A,ID(s) interactor B,Negative",
        lambda a, b, w: [f"uniprotkb:{a}", f"uniprotkb:{b}", "false"],
        False,
        False,
    ),
    "Pathway Commons": (None, lambda a, b, w: [a, "interacts-with", b], False, False),
    "extended SIF": ("PARTICIPANT_A,INTERACTION_TYPE,PARTICIPANT_B", lambda a, b, w: [a, "x-of", b], False, False),
    "OmniPath": ("source,target,is_directed,is_stimulation", lambda a, b, w: [a, b, 1, 0], True, False),
    "SCENIC": ("TF,target,importance", lambda a, b, w: [a, b, w], True, True),
    "GENIE3": ("regulatoryGene,targetGene,weight", lambda a, b, w: [a, b, w], True, True),
    "WGCNA": ("fromNode,toNode,weight,direction", lambda a, b, w: [a, b, w, "undirected"], False, True),
    "connectome": ("pre_root_id,post_root_id,neuropil,syn_count", lambda a, b, w: [a, b, "LH", w], True, True),
    "correlations": ("var1,var2,p,r", lambda a, b, w: [a, b, 0.01, w], False, True),
    "skan": ("skeleton-id,node-id-src,node-id-dst,branch-distance", lambda a, b, w: [0, a, b, w], False, False),
    "MATLAB": ("EndNodes_1,EndNodes_2,Weight", lambda a, b, w: [a, b, w], False, True),
}


def delimited(rows, separator=",", end="\n", **style):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=end, **style).writerows(rows)
    return text.getvalue()


def with_commas(rows):
    return [[str(cell).replace(".", ",") if isinstance(cell, float) else cell for cell in row] for row in rows]


WAYS = {
    "a.csv": delimited,
    "tabs.txt": lambda rows: delimited(rows, "\t"),
    "spaces.txt": lambda rows: delimited(rows, " "),
    "german.csv": lambda rows: "\ufeff" + delimited(with_commas(rows), ";", "\r\n"),
    "quoted.csv": lambda rows: delimited(rows, quoting=csv.QUOTE_NONNUMERIC),
    "titled.csv": lambda rows: "Supplementary table 2\n\n" + delimited(rows) + "\n* From three replicates\n",
    "packed.csv.gz": lambda rows: gzip.compress(delimited(rows).encode()),
    "book.xlsx": lambda rows: workbook(Sheet=rows),
}


def random_graph(rng, directed):
    count = int(rng.integers(3, 13))
    graph = nx.gnm_random_graph(count, int(rng.integers(2, 2 * count)), seed=int(rng.integers(999)), directed=directed)
    nx.set_edge_attributes(graph, {edge: int(rng.integers(1, 64)) / 64 + 2**-10 for edge in graph.edges}, "weight")
    return nx.relabel_nodes(graph, NAMINGS[rng.integers(len(NAMINGS))])


def outcome(read, content, name, graph, weighted):
    try:
        network = read(content, name).network
    except InputError:
        return "refused"
    assert network.directed == graph.is_directed(), content
    assert set(network.names) >= {node for edge in graph.edges for node in edge}, content
    assert set(network.names) <= set(graph), content
    expected = nx.to_numpy_array(graph, network.names.tolist(), weight="weight" if weighted else None)
    assert network.arcs.toarray().tolist() == expected.tolist(), content
    return "same"


SEEDS = [0, pytest.param(1, marks=pytest.mark.slow), pytest.param(2, marks=pytest.mark.slow)]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("dialect", TABLES)
def test_tables(read, dialect, seed):
    header, row, directed, weighted = TABLES[dialect]
    rng, outcomes = np.random.default_rng([seed, list(TABLES).index(dialect)]), Counter()
    for name, save in WAYS.items():
        graph = random_graph(rng, directed)
        rows = [row(*edge) for edge in graph.edges(data="weight")]
        rows = [rows[place] for place in rng.permutation(len(rows))]
        outcomes[outcome(read, save([header.split(","), *rows] if header else rows), name, graph, weighted)] += 1
    assert outcomes["same"] >= len(WAYS) - 2


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("diagonal", [0, 1, "NA", ""])
def test_matrices(read, diagonal, seed):
    rng, outcomes = np.random.default_rng([seed, len(str(diagonal))]), Counter()
    for name, save in WAYS.items():
        graph = random_graph(rng, directed=False)
        rows = [[node, *values] for node, values in zip(graph, nx.to_numpy_array(graph).tolist(), strict=True)]
        for place, row in enumerate(rows, 1):
            row[place] = diagonal
        outcomes[outcome(read, save([["", *graph], *rows]), name, graph, True)] += 1
    assert outcomes["same"] >= len(WAYS) - 2


def gephi_json(graph):
    edges = [{"source": a, "target": b, "attributes": values} for a, b, values in graph.edges(data=True)]
    kind = "directed" if graph.is_directed() else "undirected"
    return json.dumps({"options": {"type": kind}, "nodes": [{"key": node} for node in graph], "edges": edges})


def cx2(graph):
    ids = {node: number for number, node in enumerate(graph)}
    edges = [{"id": n, "s": ids[a], "t": ids[b], "v": v} for n, (a, b, v) in enumerate(graph.edges(data=True))]
    return json.dumps([{"nodes": [{"id": ids[node], "v": {"name": node}} for node in graph]}, {"edges": edges}])


def gephi_gml(graph):
    nodes = "".join(f" node\n [\n id {node}\n ]\n" for node in graph)
    edges = "".join(f" edge\n [\n source {a}\n target {b}\n value {w}\n ]\n" for a, b, w in graph.edges(data="weight"))
    return f'graph\n[\n Creator "Gephi"\n directed {int(graph.is_directed())}\n{nodes}{edges}]\n'


def pajek_project(graph):
    partition = f"*Partition p\n*Vertices {len(graph)}\n" + "1\n" * len(graph)
    return partition + "*Network n\n" + "\n".join(nx.generate_pajek(graph))


@pytest.mark.parametrize("save", [gephi_json, cx2, gephi_gml, pajek_project])
def test_graph_files(read, save):
    rng = np.random.default_rng(0)
    for trial in range(8):
        graph = random_graph(rng, directed=trial % 2 == 1 and save is not cx2)
        assert outcome(read, save(graph), "graph.txt", graph, True) == "same"
