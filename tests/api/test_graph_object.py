import functools
import re
import warnings

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from graph_object import GraphObject
from precompute.cli import main
from tests.harness import add_dataset
from walkscope.analysis import Analysis, Engine
from walkscope.errors import InputError, WalkscopeWarning
from walkscope.generators.classics import karate
from walkscope.layout.analyses import Layout
from walkscope.links.analyses.prediction import PredictedLinks
from walkscope.links.indices import MAIN_INDICES
from walkscope.links.predictor import Predictor
from walkscope.motifs.oscillators import oscillate
from walkscope.store.access import WHOLE_STORE
from walkscope.walk.analyses.spectrum import Eigenpairs

CLUB = nx.Graph(nx.karate_club_graph().edges)


@pytest.fixture(params=["in memory", "stored"])
def club(request):
    if request.param == "in memory":
        return GraphObject.from_scipy(nx.to_scipy_sparse_array(CLUB, nodelist=range(34)))
    add_dataset(karate(), "club", steps=None)
    return GraphObject.open("club")


def test_the_public_methods_give_the_reference_values(club):
    assert (club.n_nodes, club.n_edges, club.directed, club.names[:2]) == (34, 78, False, ["0", "1"])
    assert club.relaxation_time() == pytest.approx(7.5602, abs=1e-4)
    assert club.field("0", 5)[33] == pytest.approx(0.0503373, abs=1e-6)
    np.testing.assert_allclose(club.field(["0", "33"], 3), (club.field("0", 3) + club.field("33", 3)) / 2, atol=1e-7)
    np.testing.assert_allclose(club.field(None, 0), 1 / 34)
    np.testing.assert_allclose(club.centrality("gmfpt")[[0, 11, 33]], [14.0443, 168.0443, 12.4273], atol=1e-4)
    assert set(club.diffusion_communities(3)) == {0, 1, 2}
    assert set(club.node2vec_communities(2)) == {0, 1}
    labels = club.walktrap()
    groups = [np.flatnonzero(labels == label).tolist() for label in set(labels)]
    assert nx.community.modularity(CLUB, groups) == pytest.approx(0.3532, abs=1e-4)
    assert club.predict_links("CN", top=1).to_numpy().tolist() in ([["2", "33", 6]], [["33", "2", 6]])
    assert club.lcp_correlation() == pytest.approx(0.756, abs=1e-3)
    assert club.motif_counts()[238] == 45
    assert club.motif_clusters(78)[[0, 1, 32, 33]].tolist() in ([0, 0, 1, 1], [1, 1, 0, 0])  # the two factions
    np.testing.assert_array_equal(club.orbit_counts()[:, 0], club.centrality("degree"))
    assert list(club.align(club).pairs.columns) == ["source", "target", "similarity"]
    assert sum(len(trace.x) == 34 for trace in club.plot(club.centrality("degree")).data) == 1

    values, vectors = club.eigenpairs(5)
    root = np.sqrt(club.centrality("degree"))
    np.testing.assert_allclose(club.adjacency / np.outer(root, root) @ vectors, vectors * values, atol=1e-5)
    with pytest.raises(InputError, match="No node is named 'Nobody'"):
        club.field("Nobody", 1)


def test_stored_results_are_reused_and_nothing_is_written(data_folder, monkeypatch):
    dataset = add_dataset(karate(), "club", steps=None)
    before = sorted(data_folder.rglob("*"))
    for kind in Analysis.kinds().values():
        if kind is not PredictedLinks:
            monkeypatch.setattr(kind, "run", functools.wraps(kind.run)(lambda *_: pytest.fail("It was computed again")))

    club = GraphObject.open("club")
    np.testing.assert_array_equal(club.positions, Engine(WHOLE_STORE).get(Layout().on(dataset)))
    np.testing.assert_array_equal(club.diffusion_communities() + 1, club.nodes["diffusion_community"])
    assert np.bincount(club.walktrap()).tolist() == [9, 9, 7, 5, 4]
    assert club.centrality("betweenness")[0] == pytest.approx(nx.betweenness_centrality(CLUB, normalized=False)[0])
    assert club.eigenpairs(10)[0][1] == pytest.approx(1 - 1 / 7.5602, abs=1e-5)
    assert club.predict_links("CN", top=1)["score"].tolist() == [6]
    assert sorted(data_folder.rglob("*")) == before


def test_a_nearly_complete_matrix_is_read_at_one_threshold():
    weights = np.abs(np.corrcoef(np.random.default_rng(0).normal(size=(20, 8))))
    g = GraphObject.from_scipy(weights)
    strong = GraphObject.from_scipy((weights > g.threshold) * 1.0)
    assert 0 < strong.n_edges < 0.7 * g.n_edges
    assert g.predict_links("RA").equals(strong.predict_links("RA"))
    assert (g.lcp_correlation(), g.motif_counts()) == (strong.lcp_correlation(), strong.motif_counts())
    np.testing.assert_array_equal(g.orbit_counts(), strong.orbit_counts())
    assert g.predict_links("RA", threshold=0).empty


def test_recordings_are_read_above_their_surrogates():
    g = GraphObject.from_recordings(oscillate(np.eye(3, k=1) * [0, 1, 0], 6), "theta", rate=128)
    assert g.n_edges > 1
    assert (g.adjacency > g.threshold)[:, [2]].nnz == (g.adjacency > g.threshold)[[2]].nnz == 0


def test_python_chooses_the_defaults_that_the_pages_do():
    assert GraphObject.from_networkx(CLUB).motif_counts(threshold=1)[238] == 45
    acyclic = GraphObject.from_networkx(nx.DiGraph([(0, 1), (0, 2), (1, 2), (2, 3), (2, 4), (3, 4), (1, 3)]))
    np.testing.assert_array_equal(acyclic.motif_clusters(), acyclic.motif_clusters(38))


def test_an_outdated_result_is_computed_again(monkeypatch):
    add_dataset(karate(), "club", steps="spectrum")
    stored = GraphObject.open("club").result(Eigenpairs()).stored
    monkeypatch.setattr(Eigenpairs, "version", 2)
    assert (stored.record["version"], GraphObject.open("club").result(Eigenpairs()).stored.record["version"]) == (1, 2)


def test_a_network_in_memory_leaves_the_data_folder_alone(data_folder):
    g = GraphObject.from_networkx(CLUB)
    g.walktrap()[:] = 7
    assert g.nodes["walktrap_community"].max() == 5
    assert not data_folder.exists()


def test_annotations_name_the_nodes_in_memory_and_after_saving(tmp_path):
    (edges := tmp_path / "edges.csv").write_text("source,target\nYLR233C,YLR318W\nYLR318W,YIL009C\n")
    (names := tmp_path / "names.tsv").write_text(
        "#string_protein_id\tpreferred_name\tannotation\nYLR233C\tEST1\ta\nYLR318W\tEST2\tb\nYIL009C\tEST3\tc\n"
    )
    g = GraphObject.read(edges, annotations=[names])
    g.save("yeast")
    for each in (g, GraphObject.open("yeast")):
        assert each.field("est1", 1)[each.names.index("YLR318W")] == pytest.approx(1)
        assert each.nodes.loc["YIL009C", "label"] == "EST3"
    with pytest.raises(InputError, match="Another dataset is named"):
        g.save("yeast")


def test_an_alignment_takes_its_biology_from_a_file_a_data_frame_or_an_array(tmp_path):
    ring = GraphObject.from_networkx(nx.cycle_graph(6))
    shifted = pd.DataFrame(np.roll(np.eye(6), 1, axis=1), index=ring.names, columns=ring.names)
    shifted.to_csv(tmp_path / "shifted.csv")
    for matrix in (tmp_path / "shifted.csv", shifted, shifted.to_numpy()):
        pairs = ring.align(ring, biological=matrix, is_similarity=True).pairs
        assert dict(pairs[["source", "target"]].to_numpy()) == {str(node): str((node + 1) % 6) for node in range(6)}
    with pytest.raises(InputError, match="seems to hold similarities"):
        ring.align(ring, biological=np.eye(6))


def test_simulated_annotations_stay_marked_in_a_saved_copy_and_in_a_saved_part(tmp_path):
    (edges := tmp_path / "edges.csv").write_text("source,target\na,b\nb,c\n")
    (notes := tmp_path / "notes.csv").write_text("gene,description\na,x\nb,y\nc,z\n")
    GraphObject.read(edges).save("whole")
    WHOLE_STORE.create_file(notes, parent=WHOLE_STORE.open("whole").id, role="annotations", simulated=True)
    GraphObject.open("whole").save("copy")
    GraphObject.open("whole").subnetwork(["a", "b"]).save("part")
    for name in ("copy", "part"):
        (copied,) = WHOLE_STORE.attachments(WHOLE_STORE.open(name), "annotations")
        assert copied.manifest.simulated


def test_an_annotation_file_keeps_its_encoding_everywhere(walkscope, tmp_path):
    (edges := tmp_path / "edges.csv").write_text("source,target\na,b\nb,c\n")
    (notes := tmp_path / "notes.csv").write_text("gene,description\na,café\nb,x\nc,y\n", encoding="cp1252")
    g = GraphObject.read(edges, annotations=notes, annotation_encoding="cp1252")
    g.save("saved")
    walkscope("add", edges, "--annotations", notes, "--annotation-encoding", "cp1252", "--only", "layout")
    for each in (g, g.subnetwork(["a", "b"]), GraphObject.open("saved"), GraphObject.open("edges")):
        assert each.nodes.loc["a", "description"] == "café"


def test_links_and_alignments_say_that_they_ignore_direction():
    g = GraphObject.from_networkx(nx.gnp_random_graph(12, 0.3, seed=0, directed=True))
    for ask in (g.lcp_correlation, lambda: g.align(g), lambda: g.table("alignment", g)):
        with pytest.warns(WalkscopeWarning) as caught:
            ask()
        assert "This result ignores the direction of the edges." in [str(each.message) for each in caught]


def test_ten_indices_take_one_pass_and_rank_as_each_does_alone(monkeypatch):
    g, passes, top_links = GraphObject.from_networkx(CLUB), [], Predictor.top_links
    alone = {index: Predictor(g.network.binary).top_links([index], top=20)[index] for index in MAIN_INDICES}
    monkeypatch.setattr(Predictor, "top_links", lambda *given, **named: passes.append(1) or top_links(*given, **named))
    for index, ranking in alone.items():
        assert g.predict_links(index, top=20, ties=True).equals(ranking.table(g.network.names))
    assert len(passes) == 1


def test_a_degenerate_partition_is_called_out_everywhere_and_does_not_lead(capsysbinary, tmp_path):
    graph = nx.gnp_random_graph(150, 0.1, seed=0)
    for tail in range(3):
        nx.add_path(graph, [tail, f"a{tail}", f"b{tail}", f"c{tail}"])
    g = GraphObject.from_networkx(graph)
    with pytest.warns(WalkscopeWarning, match=r"put 15\d of 159 nodes in one") as caught:
        g.diffusion_communities()
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        g.walktrap()
    assert [name for name in g.nodes if "community" in name] == ["walktrap_community", "diffusion_community"]
    g.export(tmp_path / "report.html")
    report = re.sub(r"<h2 [^>]*>", "<h2>", (tmp_path / "report.html").read_text())
    assert report.index("<h2>WalkTrap") < report.index("<h2>Diffusion") < report.index("of 159 nodes in one")
    g.save("tails")
    with pytest.raises(SystemExit):
        main(["export", "tails", "communities"])
    assert "of 159 nodes in one" in capsysbinary.readouterr().err.decode()


def test_a_plot_takes_texts_and_values_by_name():
    g = GraphObject.from_networkx(nx.path_graph("abc"))

    def markers(figure):
        return {trace.name: len(trace.x) for trace in figure.data if trace.mode == "markers"}

    assert markers(g.plot(["artery", "vein", "artery"])) == {"artery": 2, "vein": 1}
    assert markers(g.plot({"c": "vein"})) == {"vein": 1, "None": 2}
    with pytest.raises(InputError, match="one value for each of the 3 nodes"):
        g.plot([1, 2])


def test_a_wrong_keyword_or_value_is_an_input_error():
    with pytest.raises(InputError, match="min wieght"):
        GraphObject.from_networkx(CLUB, min_wieght=1)
    with pytest.raises(InputError, match="seed cannot be -1"):
        GraphObject.from_networkx(CLUB).leiden(seed=-1)
