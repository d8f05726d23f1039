"""The Candidates tab and the terms of a list, without a browser."""

import io
from urllib.parse import parse_qsl, urlsplit

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from pages.kit.visit import Visit
from pages.modules import candidates, files, hits, members, terms
from pages.walk.asked_flow import asked_for
from tests.communities.test_community_pages import demo, draw, parts, text  # noqa: F401
from tests.harness import add_dataset
from walkscope import GraphObject, InputError
from walkscope.analysis import Engine
from walkscope.annotations.analyses import ROLE
from walkscope.store.access import WHOLE_STORE, Store
from walkscope.writers.exports import node_table
from walkscope.writers.gathering import gather

# ruff: noqa: F811
TELOMERE = [f"simTEL{number}" for number in range(1, 16)]
RESULTS = pd.DataFrame(
    {"logFC": [2] * 15 + [-1.5] * 5 + [0.1] * 40, "FDR": [0.001] * 20 + [0.8] * 40},
    [*TELOMERE, *(f"simRIB{number}" for number in range(1, 46))],
)


def add_table(dataset, content, store=WHOLE_STORE):
    file = store.receive("edger.csv", io.BytesIO(content.encode()), len(content))
    return {"source": hits.add_table.run(Visit(store, {"dataset": dataset.id}), uploads=[file.id]).state["source"]}


def test_the_page_shows_what_python_gives(demo):
    g = GraphObject.open(demo.id)
    expected = g.propagate(TELOMERE, heat=3, balanced=True)
    state = {"names": " ".join(TELOMERE), "spread": "heat", "heat": 3, "balanced": "true"}
    for panel, count in ((candidates.ranking, 551), (candidates.own_hits, 15)):
        shown = draw(panel, demo, **state).set_index("Id")
        assert len(shown) == count and shown["Score"].is_monotonic_decreasing
        np.testing.assert_array_equal(shown[["Score", "z", "p-value", "q-value"]], expected.loc[shown.index])
    listed, enriched = draw(terms.own_terms, demo, **state), g.enrich(TELOMERE)
    np.testing.assert_array_equal(listed[["Term", "q-value", "Genes"]], enriched[["name", "q", "genes"]])


def test_hits_from_a_table_and_from_the_selection(demo):
    state = add_table(demo, RESULTS.to_csv())
    assert "20 nodes found, among 60 that were measured" in text(hits.found_hits, demo, **state)
    assert "go up are set against" in text(candidates.meeting_verdict, demo, **state)
    state |= {"cut-column-2": "logFC", "cut-value-2": "1,6"}
    assert draw(candidates.ranking, demo, **state).set_index("Name").loc["simRIB1", "logFC"] == -1.5
    assert sorted(draw(members.found, demo, **state)["Name"]) == sorted(TELOMERE)
    assert draw(members.found, demo, source="selection", taken="3,5", selection="9").index.tolist() == [3, 5]
    with pytest.raises(InputError, match="No name in edger"):
        add_table(demo, "gene,FDR\nTP53,0.01\n")
    assert len(WHOLE_STORE.attachments(demo, "hits")) == 1


def test_the_candidates_terms_leave_the_hits_out(demo):
    state = {"names": " ".join(TELOMERE), "terms-of": "candidates"}
    passing = draw(candidates.ranking, demo, **state).query("`q-value` < 0.05")["Name"]
    listed = draw(terms.own_terms, demo, **state)
    assert set(", ".join(listed["Genes"]).split(", ")) <= set(passing) and listed["q-value"].iloc[0] < 0.05
    among = GraphObject.open(demo.id)
    expected = among.enrich(
        passing.tolist(), background=among.nodes["label"][~among.nodes["label"].isin(TELOMERE)].tolist()
    )
    np.testing.assert_allclose(listed["p-value"], expected["p"])


def test_a_result_that_an_annotation_file_outdates_gives_no_second_column(demo, tmp_path):
    state = add_table(demo, RESULTS.to_csv())
    draw(candidates.ranking, demo, **state)
    (path := tmp_path / "more.gmt").write_text("a set\t\tsimTEL1\tsimTEL2\n")
    WHOLE_STORE.create_file(path, parent=demo.id, role=ROLE)
    draw(candidates.ranking, demo, **state)
    columns = node_table(WHOLE_STORE, demo).filter(regex="propagation q|your logFC")
    assert list(columns) == ["propagation q", "your logFC"] and columns["your logFC"].max() == 2


def test_a_visitors_hits_stay_their_own(demo):
    visitor, another = Store("someone"), Store("another")
    state = add_table(demo, RESULTS.to_csv(), visitor)
    draw(candidates.ranking, demo, visitor, **state)
    draw(candidates.ranking, demo, visitor, names="simTEL1 simTEL2")
    for store, count in ((visitor, 2), (another, 0)):
        assert [each.analysis.name for each in gather(Engine(store), demo)].count("propagation") == count
    assert draw(candidates.ranking, demo, another, **state).empty


@pytest.mark.parametrize("directed", [False, True])
def test_the_picture_names_each_node_apart_and_paths_move_none(directed):
    graph = nx.relabel_nodes(nx.gnm_random_graph(300, 900, seed=0, directed=directed), lambda node: f"<b>{node}")
    dataset = add_dataset(graph)
    result = candidates.propagated(Visit(WHOLE_STORE, {"dataset": dataset.id, "names": " ".join(list(graph)[:60])}))

    def places(figure):
        named = [trace for trace in figure.data if trace.text]
        assert all(name.startswith("&lt;b&gt;") for trace in named for name in trace.text)
        return {node: (x, y) for trace in named for node, x, y in zip(trace.customdata, trace.x, trace.y, strict=True)}

    plain, far = places(result.figure()), int(result.candidates()[200])
    with_paths = places(result.figure(chosen=far))
    assert len(plain) == 60 and set(result.candidates()[:20]) < set(plain)
    assert plain.items() < with_paths.items() and far in with_paths
    assert pdist(np.array(list(with_paths.values())) * [10, 22], "chebyshev").min() > 1  # a tenth wide, a 22nd high


def test_the_watched_walk_settles_into_the_scores():
    dataset = add_dataset(nx.gnm_random_graph(30, 50, seed=0, directed=True))
    state = add_table(dataset, "gene,logFC\n7,3\n2,-1\n11,0.5\n") | {
        "weigh": "logFC",
        "arrows": "against",
        "restart": 0.2,
    }
    (address,) = (part.href for part in parts(draw(candidates.remarks, dataset, **state)) if hasattr(part, "href"))
    asked = asked_for(Visit(WHOLE_STORE, dict(parse_qsl(urlsplit(address).query))))
    first, last = asked.prepared().frames(asked.walk_start, [0, 10**6])
    assert first[[7, 2, 11]] == pytest.approx(np.array([3, 1, 0.5]) / 4.5, rel=1e-5)
    scores = pd.concat([draw(panel, dataset, **state)["Score"] for panel in (candidates.ranking, candidates.own_hits)])
    np.testing.assert_allclose(last, scores.reindex(range(30), fill_value=0), rtol=1e-5, atol=1e-13)


def test_each_file_has_its_own_encoding(demo):
    def add(command, text, encoding, **state):
        file = WHOLE_STORE.receive("mine.csv", io.BytesIO(content := text.encode(encoding)), len(content))
        return command.run(Visit(WHOLE_STORE, {"dataset": demo.id, **state}), uploads=[file.id])

    with pytest.raises(InputError, match="choose its encoding"):
        add(files.add_files, "gene,width\nsimTEL1,3 µm\n", "cp1252")
    add(files.add_files, "gene,width\nsimTEL1,3 µm\n", "cp1252", **{"saved-as": "cp1252"})
    reply = add(hits.add_table, "gene,dose in µM\nsimTEL1,2\n", "utf-16", **{"saved-as": "utf-16"})
    assert "3 µm" in set(draw(files.preview, demo)["width"])
    assert draw(candidates.own_hits, demo, source=reply.state["source"])["dose in µM"].tolist() == [2]
