"""Files written by other libraries, or by hand, give the graph that went in."""

import gzip
import io
import json
import zipfile

import igraph
import networkx as nx
import numpy as np
import pytest
import scipy.io
from scipy import sparse

from walkscope.errors import InputError
from walkscope.readers.read import from_networkx, read_network

WRITERS = {
    "graphml": nx.write_graphml,
    "gexf": nx.write_gexf,
    "gml": nx.write_gml,
    "net": nx.write_pajek,
    "json": lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph, edges="links"))),
    "cyjs": lambda graph, path: path.write_text(json.dumps(nx.cytoscape_data(graph))),
}


def sample_graph(directed):
    graph = nx.gnm_random_graph(9, 16, seed=1, directed=directed)
    nx.set_edge_attributes(graph, {edge: 0.25 * number for number, edge in enumerate(graph.edges, 1)}, "weight")
    graph.add_node(9)
    return nx.relabel_nodes(graph, {0: "NA", 1: "007", 2: "é & b", **{node: f"n{node}" for node in range(3, 10)}})


def assert_is(network, graph):
    assert network.names.tolist() == list(graph)
    assert network.directed == graph.is_directed()
    assert np.array_equal(network.arcs.toarray(), nx.to_numpy_array(graph))


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("suffix", WRITERS)
def test_files_from_networkx(tmp_path, suffix, directed):
    WRITERS[suffix](sample_graph(directed), path := tmp_path / f"graph.{suffix}")
    assert_is(read_network(path).network, sample_graph(directed))
    assert_is(read_network(path.rename(tmp_path / "misnamed.txt")).network, sample_graph(directed))


@pytest.mark.parametrize("suffix", ["graphml", "gml", "net"])
def test_files_from_igraph(tmp_path, suffix):
    graph = nx.relabel_nodes(sample_graph(True), {"é & b": "e"})
    written = igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")
    written.write(str(path := tmp_path / f"graph.{suffix}"))
    assert_is(read_network(path).network, graph)


def test_from_networkx():
    graph = sample_graph(False)
    nx.set_node_attributes(graph, {node: (number, 1.5) for number, node in enumerate(graph)}, "pos")
    nx.set_node_attributes(graph, {"NA": "hub"}, "role")
    network = from_networkx(graph).network
    assert_is(network, graph)
    assert network.positions[3].tolist() == [3, 1.5, 0]
    assert network.attributes["role"][:2].tolist() == ["hub", ""]


ARRAY_WRITERS = {
    "a.npy": np.save,
    "dense.npz": lambda path, matrix: np.savez(path, matrix),
    "sparse.npz": lambda path, matrix: sparse.save_npz(path, sparse.csr_array(matrix)),
    "dense.mat": lambda path, matrix: scipy.io.savemat(path, {"A": matrix, "n": 10}),
    "sparse.mat": lambda path, matrix: scipy.io.savemat(path, {"A": sparse.csc_array(matrix)}, do_compression=True),
    "dense.mtx": scipy.io.mmwrite,
    "sparse.mtx": lambda path, matrix: scipy.io.mmwrite(path, sparse.coo_array(matrix)),
    "brain.edge": np.savetxt,
}


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("name", ARRAY_WRITERS)
def test_arrays(tmp_path, name, directed):
    ARRAY_WRITERS[name](tmp_path / name, matrix := nx.to_numpy_array(sample_graph(directed)))
    network = read_network(tmp_path / name).network
    assert network.directed == directed
    assert np.array_equal(network.arcs.toarray(), matrix)


def test_mat_variables(read):
    ring, points = np.roll(np.eye(4), 1, axis=1), np.arange(12.0).reshape(4, 3)
    names = np.array(["a", "bb", "c", "d"], dtype=object)
    scipy.io.savemat(content := io.BytesIO(), {"A": ring, "B": 2 * ring, "Coord": points, "names": names})
    with pytest.raises(InputError, match=r'Choose one of "A", "B"'):
        read(content.getvalue(), "two.mat")
    network = read(content.getvalue(), "two.mat", variable="B").network
    assert (network.names.tolist(), network.weights.tolist()) == (names.tolist(), [2] * 4)
    assert np.array_equal(network.positions, points)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.sif", "a pp b c\nlonely\nc pd d\n", ["ab", "ac", "cd"]),
        ("a.net", '*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n*Arcs\n2 1\n*Edges\n2 3\n', ["ba", "bc", "cb"]),
        ("a.net", "*Vertices 3\n*Arcslist\n1 2 3\n", ["12", "13"]),
        ("a.net", "*Vertices 2\n*Matrix\n0 1\n1 0\n", ["12"]),
        ("a.json", '{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 0, "target": 1}]}', ["ab"]),
        ("a.json", '[{"data": {"id": "a"}}, {"data": {"id": "e", "source": "a", "target": "b"}}]', ["ab"]),
        (
            "a.gml",
            "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] edge [ source 2 target 1 ] ]",
            ["12"],
        ),
        (
            "a.graphml",
            '<graphml><edge id="e" source="a" target="b"/><edge id="e" source="b" target="c"/></graphml>',
            ["ab", "bc"],
        ),
    ],
)
def test_hand_written(read, edges_of, name, text, expected):
    assert sorted(map("".join, edges_of(read(text, name)))) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.gml", "graph [ node [ id 1 ] node [ id 2 ] edge [ source 2 target 1 weight 1e-05 ] ]"),
        ("a.net", "*Vertices 2\n*Edges\n2 1 1e-05\n"),
        ("a.gexf", '<gexf><node id="1"/><node id="2"/><edge source="2" target="1" weight="1e-05"/></gexf>'),
        (
            "a.graphml",
            '<graphml><key id="w" for="edge" attr.name="weight"><default>1e-05</default></key>'
            '<node id="1"/><node id="2"/><edge source="2" target="1"/></graphml>',
        ),
    ],
)
def test_an_undirected_file_keeps_its_orientation_and_weights(read, edges_of, name, text):
    assert edges_of(read(text, name, directed=True)) == {("2", "1"): 1e-5}


def test_swc(read):
    network = read("# a fork\n1 1 0 0 0 2 -1\n2 3 3 4 0 1 1\n5 3 0 0 2 1 1\n", "cell.swc", length="length").network
    assert (network.names.tolist(), network.lengths.tolist()) == (["1", "2", "5"], [5, 2])
    assert network.attributes["radius"].tolist() == [2, 1, 1]


AMIRA_HEAD = """define VERTEX 2
define EDGE 1
define POINT 3
VERTEX { float[3] VertexCoordinates } @1
EDGE { int[2] EdgeConnectivity } @2
EDGE { int NumEdgePoints } @3
POINT { float[3] EdgePointCoordinates } @4
POINT { float thickness } @5
"""
AMIRA_DATA = [
    ([0, 0, 0, 6, 0, 0], "f4"),
    ([0, 1], "i4"),
    ([3], "i4"),
    ([0, 0, 0, 3, 4, 0, 6, 0, 0], "f4"),
    ([1, 2, 6], "f4"),
]


@pytest.mark.parametrize(("kind", "order"), [("3D ASCII", ""), ("BINARY-LITTLE-ENDIAN", "<"), ("3D BINARY", ">")])
def test_amira_edges_follow_their_points(read, kind, order):
    content = f"# AmiraMesh {kind} 2.0\n{AMIRA_HEAD}".encode()
    for section, (values, dtype) in enumerate(AMIRA_DATA, 1):
        data = np.array(values, order + dtype).tobytes() if order else " ".join(map(str, values)).encode()
        content += b"\n@%d\n%b\n" % (section, data)
    network = read(content, "graph.am", length="length", weight="thickness").network
    assert network.positions.tolist() == [[0, 0, 0], [6, 0, 0]]
    assert (network.lengths.tolist(), network.weights.tolist()) == ([10], [3])


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_gzip_and_zip(read, edges_of):
    assert edges_of(read(gzip.compress(b"a pp b"), "net.sif.gz")) == {("a", "b"): 1}
    sparse.save_npz(matrix := io.BytesIO(), sparse.csr_array([[0, 2], [2, 0]]))
    assert edges_of(read(zipped({"m/A.npz": matrix.getvalue(), "__MACOSX/._A": "x"}), "m.zip")) == {("0", "1"): 2}
    several = zipped({"one.csv": "a,b", "two.csv": "c,d"})
    with pytest.raises(InputError, match=r'Choose one of "one.csv", "two.csv"'):
        read(several, "several.zip")
    assert edges_of(read(several, "several.zip", member="two.csv")) == {("c", "d"): 1}


def test_brainnet_pair_in_one_archive(read):
    files = {"a.edge": "0 1 0\n1 0 2\n0 2 0\n", "a.node": "#atlas\n1 2 3 1 1 V1\n4 5 6 1 1 V2\n7 8 9 2 1 MT\n"}
    network = read(zipped(files), "brain.zip").network
    assert (network.names.tolist(), network.positions[2].tolist()) == (["V1", "V2", "MT"], [7, 8, 9])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.graphml", "<graphml><graph>", "damaged"),
        ("a.gexf", "<gexf><graph><nodes><node id='a'/></nodes></graph></gexf>", "no edges"),
        ("a.gml", "graph [ node [ id 1 ", "ends inside"),
        ("a.json", '{"title": "x"}', "not a network"),
        ("a.json", '{"nodes": [{"id": 1}], "edges": [{"source": 1}]}', "Edge 1 .* lacks"),
        ("a.sif", "a pp b\nc d\n", "Row 2"),
        ("a.net", "*Vertices 2\n*Edges\n1 2 heavy\n", 'Edge 1 .*"heavy"'),
        ("a.swc", "1 1 0 0 0 1 -1\n2 1 0 0 1 1 9\n", "Row 2 .* parent 9"),
        ("a.mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n2 1\n", "no size line"),
        ("a.mat", "MATLAB 7.3 MAT-file", "damaged"),
        ("a.npz", "not an archive", "damaged"),
        ("a.am", "# AmiraMesh 3D ASCII 2.0\ndefine Lattice 2 2 2", "not an Amira SpatialGraph"),
        ("a.csv.gz", gzip.compress(b"a,b\n" * 50)[:-12], "cannot be unpacked"),
        ("a.zip", zipped({}), "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_faults(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(content, name)
