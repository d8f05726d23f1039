"""The panels of the Communities and Modules pages, without a browser."""

import io
import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from dash.development.base_component import Component
from plotly.io.json import to_json_plotly

from pages.communities import checks, compare, hierarchy, measures, spaces
from pages.kit.page import PANELS
from pages.kit.visit import Awaited, Visit
from pages.modules import files, hits, keyword, members, terms
from precompute.entry import find_entry, install
from precompute.pipeline import applies
from tests.harness import add_dataset
from walkscope.analysis import Engine
from walkscope.communities.analyses.diffusion import Diffusion
from walkscope.communities.analyses.walktrap import Walktrap
from walkscope.errors import InputError, LimitError
from walkscope.readers.read import from_networkx
from walkscope.store.access import WHOLE_STORE, Store
from walkscope.writers.exports import named_table
from walkscope.writers.gathering import gather

KARATE = nx.Graph(nx.karate_club_graph().edges)


def draw(panel, dataset, store=WHOLE_STORE, **state):
    """What the panel shows once every Compute button has been pressed."""
    while True:
        try:
            return panel.draw(
                Visit(store, {"dataset": dataset.id, **{key: str(value) for key, value in state.items()}})
            )
        except Awaited as awaited:
            Engine(store).result(awaited.analysis)


def text(panel, dataset, **state):
    return json.dumps(json.loads(to_json_plotly(draw(panel, dataset, **state))), ensure_ascii=False)


def parts(drawn):
    for part in drawn if isinstance(drawn, list) else [drawn]:
        yield part
        if isinstance(part, Component):
            yield from parts(getattr(part, "children", None))


def upload(command, dataset, content, store=WHOLE_STORE):
    file = store.receive("mine.csv", io.BytesIO(content.encode()), len(content))
    return command.run(Visit(store, {"dataset": dataset.id}), uploads=[file.id])


@pytest.fixture
def demo():
    return install(find_entry("modules-demo"), Engine(WHOLE_STORE))


def test_every_panel_draws_on_a_network_in_pieces():
    dataset = add_dataset(nx.disjoint_union_all([KARATE, nx.cycle_graph(3), nx.empty_graph(1)]))
    upload(files.add_files, dataset, "node,side\n" + "".join(f"{node},<b>{node % 2}\n" for node in range(20)))
    state = {"names": "0, 37, nobody", "word": "1", "node": 37, "community": 1, "show": "highest", "trials": 2}
    for method in ("diffusion", "walktrap", "labels:side"):
        for name, panel in PANELS.items():
            if name.startswith(("communities.", "modules.")):
                drawn = draw(panel, dataset, method=method, length=5, **state)
                for part in parts(drawn):
                    assert not isinstance(part, list), f"{name} nests lists, which Dash cannot draw"
                    assert "<b>" not in to_json_plotly(getattr(part, "figure", None)).replace("\\u003c", "<").replace(
                        "\\u003e", ">"
                    ), name


def test_measures_follow_the_exact_walk():
    dataset = add_dataset(KARATE)
    labels = draw(spaces.picture, dataset, k=7).colouring.labels
    adjacency = dataset.network.adjacency.toarray()
    walked = np.linalg.matrix_power(adjacency / adjacency.sum(axis=1, keepdims=True), 3)
    entering = np.array([walked[labels != label][:, labels == label].mean() for label in range(7)])
    scene = draw(measures.measure_picture, dataset, k=7, at=3, show="lowest")
    np.testing.assert_allclose(scene.colouring.values, entering[labels], rtol=1e-4)
    assert set(labels[scene.focus]) == set(np.argsort(entering)[:5])
    graph, table = nx.from_numpy_array(adjacency), draw(spaces.communities, dataset, k=7)
    expected = [nx.conductance(graph, np.flatnonzero(labels == label).tolist()) for label in range(7)]
    np.testing.assert_allclose(table["Cheeger mixing"], expected)
    exported = named_table(Engine(WHOLE_STORE), dataset, "communities")
    assert exported["community"].tolist() == [1, 2, 3, 4] and exported["size"].sum() == 34


def test_the_page_opens_on_walktrap_when_diffusion_is_lopsided(demo):
    assert "nodes in one" in text(spaces.overview, demo, method="diffusion")
    assert "opens on WalkTrap" in text(spaces.advice, demo)
    assert len(draw(spaces.communities, demo)) == 11
    assert draw(spaces.advice, add_dataset(KARATE)) is None


def test_notices_where_the_measures_mislead():
    grid = add_dataset(nx.convert_node_labels_to_integers(nx.grid_2d_graph(6, 20)))
    assert "So the lazy walk is used" in text(spaces.overview, grid)
    assert "may split them by that alone" in text(spaces.overview, grid, walk="plain")
    square = add_dataset(nx.convert_node_labels_to_integers(nx.grid_2d_graph(8, 8)))
    assert "over five seeds" in text(measures.heterogeneity, square)
    traced = replace(from_networkx(nx.path_graph(30)).network, positions=np.arange(90.0).reshape(30, 3))
    assert "tracing" in text(spaces.overview, add_dataset(traced))


@pytest.mark.parametrize(
    ("graph", "state", "message"),
    [
        (KARATE, {"k": 35}, "from 2 to 34"),
        (KARATE, {"t": 0}, "at least 1 step"),
        (KARATE, {"method": "walktrap", "cut": 99}, "1 to 34 communities"),
        (nx.path_graph(2), {}, "at least 3 connected nodes"),
    ],
)
def test_impossible_choices_are_explained_and_the_controls_stay(graph, state, message):
    dataset = add_dataset(graph)
    with pytest.raises(InputError, match=message):
        draw(spaces.picture, dataset, **state)
    assert "Method" in text(spaces.method, dataset, **state)


def test_a_network_too_large_for_walktrap_is_offered_leiden(monkeypatch):
    monkeypatch.setenv("WALKSCOPE_WALKTRAP_MAX_BYTES", "1KB")
    dataset = add_dataset(KARATE)
    assert not applies(Walktrap(), Engine(WHOLE_STORE).context(dataset))
    assert "Use Leiden" in text(hierarchy.walktrap_cost, dataset)
    with pytest.raises(LimitError, match="Leiden"):
        draw(hierarchy.cut_picture, dataset)
    assert "0.4198" in text(members.whereabouts, dataset)


def test_walk_lengths_and_stability():
    dataset = add_dataset(KARATE)
    modularity = draw(hierarchy.lengths, dataset)["Modularity"]
    assert modularity.index.tolist() == [3, 4, 5, 6, 7, 8]
    assert modularity[[3, 4]].tolist() == pytest.approx([0.4198, 0.3532], abs=5e-5)
    assert draw(hierarchy.cut_picture, dataset, cut=2).colouring.labels.max() == 1
    caves, noise = add_dataset(nx.connected_caveman_graph(4, 6)), add_dataset(nx.gnm_random_graph(80, 300, seed=0))
    assert draw(checks.stable_picture, caves).colouring.values.max() == 0
    assert draw(checks.stable_picture, noise, method="louvain").colouring.values.mean() > 0.1


def test_a_visitors_labels_are_compared_and_stay_their_own(demo):
    visitor = Store("someone")
    rows = "".join(f"simrib{number},first\n" for number in range(1, 111)) + "simtel1,second\nsimTEL2,second\n"
    reply = upload(compare.add_labels, demo, "node,label\n" + rows, visitor)
    table = draw(compare.side_by_side, demo, visitor, **reply.state)
    assert table.iloc[1][["Partition", "Communities", "Largest", "Nodes in none"]].tolist() == ["B: label", 2, 110, 454]
    assert draw(compare.side_by_side, demo, Store("another"), **reply.state)["Partition"][1] == "B: Leiden, seed 0"


def test_annotations_that_match_no_node_are_refused_and_not_kept(demo):
    before = len(WHOLE_STORE.everything())
    with pytest.raises(InputError, match=r'"YAL001C".*"SIM0001"'):
        upload(files.add_files, demo, "gene,description\nYAL001C,something\n")
    assert len(WHOLE_STORE.everything()) == before


def test_a_module_and_its_annotations(demo):
    state = {"names": "simtel1, SIMTEL2 nobody", "word": "Telomer"}
    assert "Not found in this network: nobody." in text(hits.found_hits, demo, **state)
    table = draw(members.members, demo, **state)
    inside = nx.from_scipy_sparse_array(demo.network.binary).subgraph(table.index)
    assert table["Degree inside"].to_dict() == dict(inside.degree) and table["Degree inside"].is_monotonic_decreasing
    assert table["Name"].str.startswith("simTEL").sum() == 45
    best = draw(keyword.by_community, demo, **state).iloc[0]
    assert best["With the word"] == table["Annotation"].str.contains("telomer").sum()
    assert draw(keyword.by_community, demo, within="terms", **state).iloc[0].equals(best)
    assert {"telomere maintenance", "chromosome end"} <= set(draw(terms.own_terms, demo, **state)["Term"].head(4))


def test_the_report_has_the_enriched_terms_as_the_page_numbers_them(demo):
    shown = draw(terms.all_terms, demo)
    (result,) = (each for each in gather(Engine(WHOLE_STORE), demo) if each.analysis.name == "enrichment")
    assert result.table()[["community", "name"]].to_numpy().tolist() == shown[["Community", "Term"]].to_numpy().tolist()
    assert "(WalkTrap, 4 steps)" in result.methods()


def test_a_long_projected_walk_is_not_run_while_the_page_waits(monkeypatch):
    monkeypatch.setenv("WALKSCOPE_EIGENPAIRS", "4")
    graph = nx.connected_caveman_graph(12, 8)
    nx.set_edge_attributes(graph, {(a, b): 1 if a // 8 == b // 8 else 1e-8 for a, b in graph.edges}, "weight")
    context = Engine(WHOLE_STORE).context(add_dataset(graph, steps="spectrum"))
    assert Diffusion(t=10).is_quick(context) and not Diffusion(t=10**8).is_quick(context)


def test_the_page_does_not_open_on_groups_that_are_only_the_sides_of_a_walk():
    graph = nx.complete_bipartite_graph(10, 10)
    graph.add_edges_from([(0, 1), (10, 11), (2, 3)])  # too far from bipartite for the lazy walk to be the default
    dataset = add_dataset(graph, steps="communities")
    assert "hardly linked. So this page opens on WalkTrap" in text(spaces.advice, dataset)
    assert "Use the lazy walk" in text(spaces.overview, dataset, method="diffusion")
    assert draw(spaces.advice, add_dataset(nx.connected_caveman_graph(4, 9), steps="communities")) is None
