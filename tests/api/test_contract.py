"""Every analysis gives one result: in memory and stored, from Python, the command line and a page's download."""

import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import app  # noqa: F401 (it registers the pages)
from pages.kit.tables import download_table
from pages.kit.visit import Awaited, Visit
from tests.harness import add_dataset
from walkscope import GraphObject, InputError
from walkscope.analysis import Analysis, Engine
from walkscope.analysis.result import result_type
from walkscope.store.access import WHOLE_STORE
from walkscope.store.result import content_key
from walkscope.writers.exports import PLAIN_TABLES, analyses_by_table
from walkscope.writers.tables import to_csv

pytestmark = pytest.mark.filterwarnings("ignore::walkscope.errors.WalkscopeWarning")


def weighted():
    graph = nx.connected_caveman_graph(4, 6)
    for place, (_, _, values) in enumerate(graph.edges(data=True)):
        values["weight"] = 1 + place * 7 % 5
    return graph


NETWORKS = {
    "weighted": weighted(),
    "directed": nx.gnp_random_graph(20, 0.2, seed=1, directed=True),
    "disconnected": nx.disjoint_union_all([nx.barbell_graph(6, 2), nx.complete_graph(3), nx.empty_graph(2)]),
    "bipartite": nx.convert_node_labels_to_integers(nx.grid_2d_graph(4, 5)),
}
OTHER = nx.wheel_graph(9)
PARAMETERS = {
    "align-experiment": {"sizes": [12], "repeats": 2},
    **{name: {"hits": "0,1,2,3"} for name in ("hits", "hit-verdicts", "propagation")},
    "lists-meet": {"hits": "0,1,2", "other": "3,4"},
    "score-sources": {"hits": "0,1,2", "node": "3"},
    "keyword": {"word": "left"},
    "labels": {"column": "side"},
    "lcp-maps": {"max_nodes": 20, "repeats": 2},
    "link-experiment": {"repeats": 3, "levels": [0.1]},
    "motif-nulls-by-threshold": {"networks": 100},
    "node2vec-search": {"trials": 2},
    "outlet-modes": {"outlets": "1"},
    "outlets": {"outlets": "1"},
}
"""Those without a default, and smaller experiments."""
WITH_OTHER = {"align", "align-rewired", "alignment-edges", "link-confirmed", "link-overlap", "link-worst-case"}
NOT_ON_NETWORKS = {"recordings"}
KINDS = {
    name: kind
    for name, kind in Analysis.kinds().items()
    if kind.__module__.startswith("walkscope.") and name not in NOT_ON_NETWORKS and ".cohorts." not in kind.__module__
}
PAGE_TABLES = {
    "centralities.ranking": ("centralities", {}, ["Betweenness", "Closeness", "Eigenvector", "GMFPT"]),
    "communities.communities": ("communities", {"method": "diffusion"}, ["Nodes", "Mean degree", "Cheeger mixing"]),
    "communities.lengths": ("walktrap-lengths", {}, ["Modularity", "Count", "Largest"]),
    "communities.side_by_side": (
        "partition-comparison",
        {"method": "diffusion", "b-method": "walktrap"},
        ["Communities", "Largest"],
    ),
    "links.community_links": ("lcp", {}, ["Common neighbours", "LCL"]),
    "motifs.apex_table": ("motif-apex", {}, ["Apex ratio", "Degree"]),
    "motifs.cluster_table": ("motif-clusters", {}, ["Instances"]),
    "overview.components": ("components", {}, ["Nodes"]),
    "overview.nodes": ("nodes", {}, ["Degree", "Component"]),
}
"""A page's table: its export, the page's state, and columns that the export must have too, under any name."""


@pytest.fixture(params=["weighted", *(pytest.param(name, marks=pytest.mark.slow) for name in list(NETWORKS)[1:])])
def graph(request):
    graph = NETWORKS[request.param].copy()
    nx.set_node_attributes(graph, {node: "left" if node % 2 else "right" for node in graph}, "side")
    return graph


def outcome(work):
    """The value, or the words of its refusal."""
    try:
        return work()
    except InputError as refusal:
        return str(refusal)


def said(result):
    table = result.table()
    return {
        "value": content_key(result.value),
        "table": None if table is None else to_csv(table),
        "cautions": result.cautions(),
        "verdicts": [str(verdict) for verdict in result.verdicts()],
        "methods": result.methods(),
    }


def test_every_analysis_agrees_in_memory_stored_and_on_the_command_line(graph, walkscope):
    dataset, other = add_dataset(graph), add_dataset(OTHER, "other")
    engine, memory = Engine(WHOLE_STORE), GraphObject.from_networkx(graph)
    other_in_memory, refused = GraphObject.open("other"), []
    for name, kind in KINDS.items():
        parameters, others = PARAMETERS.get(name, {}), [other] if name in WITH_OTHER else []

        def both(engine=engine, dataset=dataset, kind=kind, parameters=parameters, others=others):
            return said(engine.result(engine.placed(kind(**parameters), dataset, *others)))

        stored = outcome(both)
        assert outcome(lambda both=both: both(memory._engine, memory._dataset)) == stored, name
        if isinstance(stored, str):
            refused.append(name)
        elif (table := result_type(kind).table_name) and stored["table"]:
            keywords = [f"{key}={value}" for key, value in parameters.items()] + ["--with=other"] * len(others)
            assert walkscope("export", "network", table, *keywords) == stored["table"], name
            for each in (memory, GraphObject.open("network")):
                assert to_csv(each.table(table, *[other_in_memory] * len(others), **parameters)) == stored["table"], (
                    name
                )
    assert len(refused) < len(KINDS) / 3, refused
    for table in PLAIN_TABLES:
        assert walkscope("export", "network", table) == to_csv(memory.table(table)), table


def test_a_pages_download_has_the_numbers_of_its_export(graph):
    dataset, memory = add_dataset(graph, steps="centralities"), GraphObject.from_networkx(graph)
    assert {export for export, _, _ in PAGE_TABLES.values()} <= {*PLAIN_TABLES, *analyses_by_table()}

    def download(panel, state):
        try:
            return download_table.run(Visit(WHOLE_STORE, {"dataset": dataset.id, **state}), panel=panel).content
        except Awaited as awaited:
            Engine(WHOLE_STORE).result(awaited.analysis)
            return download(panel, state)

    for panel, (export, state, columns) in PAGE_TABLES.items():
        shown, exported = pd.read_csv(io.StringIO(download(panel, state))), memory.table(export)
        candidates = [np.sort(column.to_numpy(float)) for _, column in exported.select_dtypes("number").items()]
        for name in columns:
            values = np.sort(shown[name].to_numpy(float))
            assert any(np.allclose(values, each, equal_nan=True) for each in candidates), (panel, name)
