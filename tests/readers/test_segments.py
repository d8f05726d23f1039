"""The file's table of edges, through shaping, contraction, parts and export."""

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

from graph_object import GraphObject
from walkscope.dense import thresholded
from walkscope.errors import InputError
from walkscope.network import subnetwork
from walkscope.readers.options import ReadOptions
from walkscope.readers.read import from_frame, from_igraph, from_networkx, from_scipy, read_network
from walkscope.readers.shaping import reshaped
from walkscope.writers.graphs import to_igraph, to_networkx
from walkscope.writers.networks import SUFFIXES, segment_frame, write_network

VESSELS = """from,to,weight,Length (mm),Diameter (um),kind,pmid
b,a,2,3,10,vein,007
a,b,3,4,20,artery,8
c,c,1,1,10,loop,9
b,c,1,5,30,,10
c,d,0,5,30,gone,11
"""
CHAIN = "source,target,length,radius,volume,kind,order\nb,a,1,1,3,x,1\nb,c,2,2,25,y,1\nd,c,3,1,9,x,1\n"
PLACES = "id,x,y,z\na,0,0,0\nb,1,0,0\nc,1,2,0\nd,1,2,3\n"


def test_every_kept_row_and_column_stays(read):
    network = read(VESSELS).network
    assert (network.weights.tolist(), network.lengths.tolist(), network.unit) == ([3, 1], [3, 5], "mm")
    assert segment_frame(network).to_dict("list") == {
        "source": ["b", "a", "b"],
        "target": ["a", "b", "c"],
        "weight": [2, 3, 1],
        "length": [3, 4, 5],
        "radius": pytest.approx([0.005, 0.01, 0.015]),
        "Diameter (um)": [10, 20, 30],
        "kind": ["vein", "artery", ""],
        "pmid": ["007", "8", "10"],
    }


def test_roles_can_be_chosen_or_turned_down(read):
    network = read(VESSELS, length="none", radius="pmid", unit="um").network
    assert (network.lengths, network.segments.radii.tolist(), network.unit) == (None, [7, 8, 10], "µm")
    assert network.segments.columns["Length (mm)"].tolist() == [3, 4, 5]


def test_a_faulty_length_is_refused_only_when_chosen(read):
    text = "source,target,length\na,b,2\nb,c,\n"
    reading = read(text)
    assert reading.network.lengths is None
    assert any('"length" is not used as the length. Row 3' in note for note in reading.report.notes)
    with pytest.raises(InputError, match="Row 3"):
        read(text, length="length")


def test_a_table_that_lists_each_edge_both_ways_has_no_parallel_segments(read):
    assert read("source,target,length\na,b,2\nb,c,3\nb,a,2\nc,b,3\n").network.segments.lengths.tolist() == [2, 3]
    assert len(read("source,target,length\na,b,2\nb,a,3\n").network.segments) == 2


@pytest.mark.parametrize(("repeats", "weights"), [("sum", [5, 4]), ("strongest", [3, 4]), ("mean", [2.5, 4])])
def test_repeats(read, repeats, weights):
    text = "source,target,weight\na,b,2\na,b,3\nb,c,4\nc,b,4\n"
    assert read(text, repeats=repeats).network.weights.tolist() == weights
    assert read(text, repeats="count").network.weights.tolist() == [2, 1]


def test_thresholds_keep_the_table_consistent(read):
    text = "source,target,weight,note\na,b,2,p\na,b,3,q\nb,c,4,r\nc,d,1,s\n"
    for repeats, notes, weights in [("sum", ["p", "q"], [5]), ("strongest", [], [])]:
        network = thresholded(read(text, repeats=repeats).network, 4)
        assert (network.segments.columns["note"].tolist(), network.weights.tolist()) == (notes, weights)
    assert read(text, repeats="sum", min_weight=5).network.segments.columns["note"].tolist() == ["p", "q"]


def test_a_read_network_can_be_shaped_again(read):
    text = "a,b,0.9\nb,c,-0.8\nc,d,0.3\n"
    network = reshaped(read(text, negative="absolute").network, ReadOptions(negative="drop", min_weight=0.5))
    assert (network.edges.tolist(), network.weights.tolist(), network.signs) == ([[0, 1]], [0.9], None)


def test_a_contracted_chain_is_physically_the_same(read):
    segments = read(CHAIN, nodes=PLACES, contract_chains=True).network.segments
    assert (segments.ends.tolist(), segments.lengths.tolist()) == ([[1, 0]], [6])
    assert 6 / segments.radii[0] ** 4 == pytest.approx(1 / 1 + 2 / 16 + 3 / 1)
    assert segments.volumes[0] == pytest.approx(np.pi * (1 + 8 + 3))
    assert segments.centre_lines.points.tolist() == [[1, 2, 3], [1, 2, 0], [1, 0, 0], [0, 0, 0]]
    assert segments.columns.iloc[0][["volume", "kind", "order"]].tolist() == [37, "x; y", 1]


@pytest.mark.parametrize("seed", range(6))
def test_contraction_keeps_resistances_and_courses(seed):
    rng, graph = np.random.default_rng(seed), nx.gnm_random_graph(40, 46, seed=seed)
    graph = graph.subgraph(max(nx.connected_components(graph), key=len))
    ends, points = rng.permuted(np.array(graph.edges), axis=1), rng.random((40, 3))
    edges = pd.DataFrame({"source": ends[:, 0], "target": ends[:, 1], "radius": rng.uniform(1, 2, len(ends))})
    edges["length"] = np.linalg.norm(points[ends[:, 0]] - points[ends[:, 1]], axis=1)
    nodes = pd.DataFrame(points, columns=list("xyz")).rename_axis("id").loc[list(graph)]
    whole, short = (from_frame(edges, nodes=nodes, options=ReadOptions(contract_chains=c)).network for c in (0, 1))

    def resistances(network):
        segments, laplacian = network.segments, np.zeros((network.n_nodes,) * 2)
        for pair, conductance in zip(segments.ends, segments.radii**4 / segments.lengths, strict=True):
            laplacian[np.ix_(pair, pair)] += conductance * np.array([[1, -1], [-1, 1]])
        inverse = np.linalg.pinv(laplacian)[np.ix_(*[network.index_of(short.names)] * 2)]
        return np.add.outer(inverse.diagonal(), inverse.diagonal()) - 2 * inverse

    assert short.n_nodes < whole.n_nodes
    np.testing.assert_allclose(resistances(short), resistances(whole), atol=1e-9)
    lines = short.segments.centre_lines
    np.testing.assert_allclose(lines.lengths, short.segments.lengths)
    np.testing.assert_array_equal(lines.points[lines.offsets[:-1]], short.positions[short.segments.ends[:, 0]])


def test_a_part_is_a_network(read):
    network = read(CHAIN, nodes=PLACES).network
    part = subnetwork(network, network.index_of(["d"]), neighbours=2)
    assert (part.names.tolist(), part.edges.tolist(), part.lengths.tolist()) == (list("bcd"), [[0, 1], [1, 2]], [2, 3])
    assert segment_frame(part)[["source", "target", "kind"]].to_numpy().tolist() == [list("bcy"), list("dcx")]
    assert part.positions[:, 2].tolist() == [0, 0, 3]
    assert subnetwork(network, network.index_of(["a", "d"])).n_edges == 0


@pytest.mark.parametrize("way", [*SUFFIXES, "networkx", "igraph"])
@pytest.mark.parametrize(
    ("text", "options"),
    [
        (VESSELS, {"repeats": "sum", "directed": False}),
        (VESSELS, {"unweighted": True, "length": "none", "directed": True}),
        (CHAIN, {"nodes": PLACES, "contract_chains": True, "unit": "mm", "directed": False}),
    ],
    ids=["parallel", "roles turned down", "centre lines"],
)
def test_columns_survive_export(read, tmp_path, way, text, options):
    network = read(text, **options).network
    if way in SUFFIXES:
        write_network(network, tmp_path / f"out{SUFFIXES[way]}", way)
        back = read_network(tmp_path / f"out{SUFFIXES[way]}").network
    else:
        back = (from_networkx(to_networkx(network)) if way == "networkx" else from_igraph(to_igraph(network))).network
    for part in ("names", "edges", "directed", "weights", "lengths", "positions", "unit"):
        np.testing.assert_array_equal(getattr(back, part), getattr(network, part), err_msg=part)
    before, after = (segment_frame(each).iloc[:, 2:] for each in (network, back))
    assert sorted(map(sorted, after.astype(str).to_numpy())) == sorted(map(sorted, before.astype(str).to_numpy()))
    if lines := network.segments.centre_lines:
        found, flipped = back.segments.centre_lines.points, (back.segments.ends != network.segments.ends).any()
        np.testing.assert_array_equal(found[::-1] if flipped else found, lines.points)


def test_a_labelled_matrix_keeps_its_labels():
    matrix = pd.DataFrame([[0, 2, 0], [2, 0, 3], [0, 3, 0]], list("xyz"), list("xyz"))
    for network in (from_frame(matrix[list("zxy")]).network, from_scipy(matrix).network):
        assert (network.names.tolist(), network.weights.tolist()) == (list("xyz"), [2, 3])


def test_a_data_frame_keeps_long_ids_and_missing_text():
    big = 720575940629970489
    frame = pd.DataFrame({"source": [big, big + 1], "target": [big + 1, 5], "note": ["a", None], "synapse": [big, 1]})
    assert segment_frame(from_frame(frame).network).to_dict("list") == {
        "source": [str(big), str(big + 1)],
        "target": [str(big + 1), "5"],
        "note": ["a", ""],
        "synapse": [str(big), "1"],
    }


def test_igraph_without_names():
    network = from_igraph(igraph.Graph.Famous("Zachary")).network
    assert (network.n_nodes, network.n_edges, network.degrees[network.index_of(["33"])].tolist()) == (34, 78, [17])


def test_amira_keeps_its_points(shared):
    segments = read_network(shared / "spatial/Flow2AmiraPressure.am").network.segments
    assert (len(segments), list(segments.centre_lines.columns)) == (546, ["Radii", "Flow", "Pressure"])
    np.testing.assert_allclose(segments.radii, segments.centre_lines.columns["Radii"].reshape(-1, 2).mean(axis=1))


def test_vesselvio_has_its_published_totals(shared):
    segments = read_network(shared / "spatial/vesselvio_edges.csv").network.segments
    assert (segments.lengths.sum(), segments.volumes.sum()) == pytest.approx((74_537.69, 1_420_204), rel=1e-6)


def test_a_part_in_python_keeps_its_columns_and_annotations(write):
    terms = write("pair\tabout\ta\tb\nlast\tabout\td\n", "sets.gmt")
    whole = GraphObject.read(write(CHAIN), annotations=[terms])
    part = whole.subnetwork("a", neighbours=1)
    assert part.edges[["source", "target", "kind"]].to_numpy().tolist() == [["b", "a", "x"]]
    assert part.network.attributes.equals(whole.network.attributes[:2])
    assert whole.subnetwork(["c"]).names == ["c"]
