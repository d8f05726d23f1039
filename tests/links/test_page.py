"""The Links page's panels and steps, without a browser."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from plotly.io.json import to_json_plotly

import pages.links
from pages.kit.page import PANELS
from pages.kit.visit import Awaited, Visit
from tests.harness import add_dataset
from walkscope.analysis import Engine
from walkscope.annotations.analyses import ROLE
from walkscope.annotations.demo import demo_network, write_demo_annotations
from walkscope.errors import InputError, LimitError
from walkscope.links.analyses.prediction import FirstEvaluation, LinkEvaluation, PredictedLinks
from walkscope.links.analyses.validation import OntologyPrecision, OntologySparsification
from walkscope.links.defaults import Experiment
from walkscope.links.repeats import LEVELS
from walkscope.motifs.thresholds import profile
from walkscope.store.access import WHOLE_STORE

ENGINE = Engine(WHOLE_STORE)


@pytest.fixture(autouse=True)
def short_first_evaluation(monkeypatch):
    monkeypatch.setattr("walkscope.links.analyses.prediction.quick_experiment", lambda *_: Experiment(LEVELS, 8, 2))


def add(graph, name="network"):
    return add_dataset(graph, name, steps="link-evaluation")


def draw(panel, dataset, **state):
    return PANELS[f"{pages.links.page.name}.{panel}"].draw(Visit(WHOLE_STORE, {"dataset": dataset.id, **state}))


def text(panel, dataset, **state):
    return to_json_plotly(draw(panel, dataset, **state))


def attach(dataset, path, role):
    with path.open("rb") as stream:
        return WHOLE_STORE.attach(WHOLE_STORE.receive(path.name, stream, path.stat().st_size), dataset, role)


def test_the_page_and_the_export_open_on_the_best_index():
    dataset = add(nx.les_miserables_graph())
    evaluation = ENGINE.get(FirstEvaluation().on(dataset))
    best = evaluation.indices[evaluation.precision[0].argmax()]
    table = draw("ranking_table", dataset)
    assert table.attrs["title"] == f"Links that {best} predicts"
    assert f"{best} did best here" in text("trust", dataset)
    exported = ENGINE.result(PredictedLinks().on(dataset)).table().head(25)
    assert exported[["source", "target", "score"]].to_numpy().tolist() == table.iloc[:, 1:4].to_numpy().tolist()
    assert "does not beat its rewirings" in text("trust", dataset, index="IG1")


def test_a_random_network_is_said_to_be_unpredictable():
    dataset = add(nx.gnp_random_graph(60, 0.15, seed=0))
    assert "No index beats its rewirings" in text("trust", dataset)
    assert "cannot be predicted" in text("rewirings", dataset)


def test_a_cut_tie_is_announced_and_zeros_are_not_listed():
    dataset = add(nx.cycle_graph(30))
    note = draw("ranking_table", dataset, index="CN", top="5").attrs["note"]
    assert "30 pairs tie at rank 1; the list has 5, drawn at random" in note
    assert draw("ranking_table", dataset, index="CN", top="100")["Score"].tolist() == [1] * 30
    own = draw("ranking_table", dataset, index="CN", scope="node", node="4")
    assert sorted(own["Partner"]) == ["2", "6"]


def test_networks_without_triangles_or_gaps_are_explained():
    ring, complete = add(nx.cycle_graph(8), "ring"), add(nx.complete_graph(6), "complete")
    assert "no triangles" in draw("ranking_table", ring, index="CAR").attrs["empty"]
    assert "no triangles" in text("correlation", ring)
    assert "complete network" in text("correlation", complete)
    for panel in ("ranking_table", "outcome"):
        with pytest.raises(InputError, match="already linked"):
            draw(panel, complete)


def test_a_nearly_complete_matrix_is_thresholded_visibly():
    places = np.random.default_rng(0).random((30, 2))
    weights = np.exp(-np.linalg.norm(places[:, None] - places, axis=2)) * (1 - np.eye(30))
    dataset = add(nx.Graph(weights))
    for threshold, state in ((profile(dataset.network.arcs).default_threshold, {}), (0.75, {"tau": "0.75"})):
        strong = nx.Graph(weights > threshold)
        assert f"only the {strong.size()} of 435 linked pairs" in text("links_kept", dataset, **state)
        best = draw("ranking_table", dataset, index="RA", **state)["Score"].iloc[0]
        assert best == pytest.approx(max(score for *_, score in nx.resource_allocation_index(strong)))
        analysis = PredictedLinks(threshold=state.get("tau"))
        result = ENGINE.result(analysis.on(dataset))
        assert set(result.table()["threshold"]) == {threshold}
        assert f"weight above {threshold:.6g}" in result.methods()
    assert "the least is 0" in text("links_kept", dataset, tau="-1")
    assert "threshold_card" in text("body", dataset)
    assert "threshold_card" not in text("body", add(nx.karate_club_graph(), "sparse"))


def test_a_costly_method_is_refused_before_a_job_is_offered(monkeypatch):
    dataset = add(nx.les_miserables_graph())
    with pytest.raises(Awaited):
        draw("outcome", dataset, slower="HRG")
    monkeypatch.setenv("WALKSCOPE_LINKS_SAMPLER_NODES", "50")
    for panel, state in [("ranking_table", {"index": "HRG"}), ("outcome", {"slower": "HRG"})]:
        with pytest.raises(LimitError, match="limited to 50 nodes"):
            draw(panel, dataset, **state)


@pytest.mark.parametrize("index", ["CPA", "CH2-L3", "ISOMAP", "SBM"])
def test_any_kind_of_index_explains_its_pairs(index):
    dataset = add(nx.karate_club_graph())
    table = draw("ranking_table", dataset, index=index, scope="node", node="7")
    assert ("Error" in table) == (index == "SBM")
    state = {"index": index, "pair": table.index[0]}
    assert f"{table['Score'].iloc[0]:.4g}" in text("reasons", dataset, **state)
    assert draw("picture", dataset, **state).links[-1].pairs.tolist() == [[7, int(table["Partner"].iloc[0])]]


@pytest.mark.parametrize("graph", [nx.path_graph(2), nx.path_graph(3), nx.star_graph(5), nx.complete_graph(4)])
def test_no_panel_breaks_on_a_tiny_network_or_a_stale_address(graph):
    dataset = add(graph)
    stale = {"pair": "0-999", "point": "77", "link": "x", "list": "gone", "networks": "gone"}
    outcomes = []
    for name in PANELS:
        if name.startswith("links."):
            try:
                outcomes.append(draw(name.removeprefix("links."), dataset, **stale))
            except (InputError, Awaited) as explained:
                outcomes.append(explained)
    assert sum(isinstance(outcome, pd.DataFrame) for outcome in outcomes) >= 2


def test_the_decomposition_plot_and_the_view_are_linked():
    dataset = add(nx.karate_club_graph())
    links = draw("community_links", dataset, point="0")
    assert set(zip(links["Common neighbours"], links["LCL"], strict=True)) == {(1, 0)}
    assert len(draw("community_picture", dataset, point="0").links[0].pairs) == len(links)
    assert draw("community_picture", dataset, link="0").links[-1].pairs.tolist() == [[32, 33]]
    assert "Rings mark the links of 33" in text("decomposition", dataset, node="33")


def test_validation_by_terms_and_its_worst_case(tmp_path):
    network = demo_network()
    dataset = add_dataset(network, "whole")
    half = add_dataset(replace(network, edges=network.edges[::2]), "half")
    assert "no annotations yet" in text("go_tab", dataset)
    files = [attach(dataset, path, ROLE) for path in write_demo_annotations(tmp_path)]
    areas = draw("go_areas", dataset).set_index("Index")
    assert areas.loc["RA", "AUP"] > areas.loc["RA", "Random pairs"] > 0
    worst = draw("worst_table", dataset, measure="aup", networks=f"{dataset.id},{half.id}").set_index("Index")
    assert worst["whole"].to_dict() == areas["AUP"].to_dict()
    assert worst["Worst case"].tolist() == worst[["whole", "half"]].min(axis=1).tolist()
    assert (worst["whole"] != worst["half"]).any()

    for analysis in (OntologyPrecision(top=30), OntologySparsification(top=30, repeats=2), LinkEvaluation(repeats=2)):
        analysis = analysis.on(dataset, *([] if isinstance(analysis, LinkEvaluation) else files))
        result = ENGINE.result(analysis)
        assert "seed 0" in result.methods()
        assert set(result.table()["index"]) == set(analysis.indices)


def test_a_list_that_the_network_came_from_is_called_out():
    source = add(nx.karate_club_graph(), "source")
    graph = nx.karate_club_graph()
    graph.remove_edge(0, 1)
    dataset = add(graph)
    assert "probably built from it" in text("known_overlap", dataset, list=source.id)
    assert draw("known_table", dataset, list=source.id).set_index("Index").loc["CN", "Known"] == 1
    confirmed = draw("confirmed", dataset, list=source.id, index="CN")
    assert confirmed.to_numpy().tolist() == [[1, "0", "1", 7, 4]]
