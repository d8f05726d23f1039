import dataclasses
import time

import networkx as nx
import pandas as pd
import pytest

from precompute.pipeline import applies, default_steps, precompute
from tests.harness import add_dataset
from walkscope.analysis import Analysis, Engine, NotComputed
from walkscope.communities.analyses.diffusion import Diffusion
from walkscope.errors import InputError, LimitError
from walkscope.generators.classics import karate
from walkscope.store.access import WHOLE_STORE, Store, remove_expired
from walkscope.walk.analyses.spectrum import Eigenpairs
from walkscope.writers.exports import SUFFIXES, export_bytes
from walkscope.writers.gathering import gather, variant

ENGINE = Engine(WHOLE_STORE)


def stages_of(analysis):
    titles = []
    Engine(WHOLE_STORE, lambda title: titles.append(title) or (lambda fraction: None)).result(analysis)
    return titles


def test_needs_run_first_and_equal_requests_share_a_result():
    dataset = add_dataset(karate())
    with pytest.raises(NotComputed):
        ENGINE.get(Diffusion().on(dataset))
    assert stages_of(Diffusion().on(dataset)) == [Eigenpairs.title, Diffusion.title]
    assert stages_of(Diffusion(k=4, t=8).on(dataset)) == []  # the defaults, since τ is 7.56
    assert stages_of(Diffusion(seed=1).on(dataset)) == [Diffusion.title]


def test_results_outlive_a_new_node_table_but_not_new_edges_or_a_new_version(monkeypatch):
    dataset = add_dataset(karate(), steps="communities")
    network = dataset.network

    described = dataclasses.replace(network, attributes=pd.DataFrame({"age": range(34)}, dtype=float))
    dataset = WHOLE_STORE.update(dataset, network=described)
    assert ENGINE.has(Diffusion().on(dataset))
    with monkeypatch.context() as upgraded:
        upgraded.setattr(Eigenpairs, "version", Eigenpairs.version + 1)
        assert not ENGINE.has(Diffusion().on(dataset))
    dataset = WHOLE_STORE.update(dataset, network=dataclasses.replace(network, edges=network.edges[1:]))
    assert not ENGINE.has(Diffusion().on(dataset))


def test_a_truncated_array_is_named_and_computed_again():
    dataset = add_dataset(karate(), steps="communities")
    (ENGINE.locate(Eigenpairs().on(dataset)).stored.path / "2.npy").write_bytes(b"")
    with pytest.raises(NotComputed, match="damaged"):
        ENGINE.get(Eigenpairs().on(dataset))
    assert stages_of(Diffusion().on(dataset)) == [Eigenpairs.title]


def test_work_from_a_browser_is_checked():
    assert Analysis.parse(Diffusion(k=7).describe()) == Diffusion(k=7)
    with pytest.raises(InputError):
        Analysis.parse({"name": "precompute", "parameters": {"dataset": "x"}})
    with pytest.raises(InputError, match=r"no parameter “path”\. It has: k, seed"):
        Analysis.parse({"name": "spectrum", "parameters": {"path": "edges.csv"}})


@pytest.mark.parametrize(
    "graph",
    [
        nx.path_graph(2),
        nx.complete_graph(5),
        nx.star_graph(6),
        nx.grid_2d_graph(4, 5),
        nx.disjoint_union_all([nx.cycle_graph(4), nx.complete_graph(3), nx.empty_graph(2)]),
        nx.gnp_random_graph(20, 0.2, seed=1, directed=True),
        nx.les_miserables_graph(),
    ],
    ids=["pair", "complete", "star", "bipartite", "pieces", "directed", "weighted"],
)
def test_the_pipeline_and_every_export_cope_with_any_kind_of_network(graph):
    dataset = add_dataset(graph)
    left_out = precompute(Engine(WHOLE_STORE), dataset)

    for analysis in default_steps():
        if not any(reason.startswith(analysis.title) for reason in left_out) and applies(
            analysis, ENGINE.context(dataset)
        ):
            assert ENGINE.has(analysis.on(dataset)), analysis
    assert ENGINE.has(Eigenpairs().on(dataset))
    for format in SUFFIXES:
        assert export_bytes(WHOLE_STORE, dataset, format)


def test_a_visitors_result_on_public_data_is_theirs_to_export_counts_against_them_and_expires(monkeypatch):
    dataset = add_dataset(karate(), steps="communities", public=True)
    first, second, analysis = Engine(Store("first")), Engine(Store("second")), Diffusion(k=2).on(dataset)
    first.result(analysis)
    assert [variant(result) for result in gather(first, dataset)] == ["", "", " (k=2)"]
    assert [variant(result) for result in gather(second, dataset)] == ["", ""]

    monkeypatch.setenv("WALKSCOPE_VISITOR_BYTES", "100")
    with pytest.raises(LimitError, match="a visitor may use"):
        first.result(Diffusion(k=3).on(dataset))
    assert second.result(analysis).value.k == 2
    remove_expired(time.time() + 8 * 86_400)
    assert (ENGINE.has(analysis), ENGINE.has(Diffusion().on(dataset))) == (False, True)
