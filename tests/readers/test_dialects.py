"""Simulated files in the shape that each program gives them."""

import io
import json

import h5py
import numpy as np
import openpyxl
import pytest
import scipy.io
from scipy import sparse

from walkscope.errors import InputError, LimitError
from walkscope.readers.options import ChoiceError
from walkscope.readers.read import read_network


def tabbed(text):
    return text.replace("¦", "\t")


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def described(network):
    """Such as "a>b:2 b>c:1", by display name."""
    names, link = network.display_names[network.edges], ">" if network.directed else "-"
    pairs = [link.join(pair if network.directed else sorted(pair)) for pair in names]
    weights = [""] * len(pairs) if network.weights is None else [f":{weight:g}" for weight in network.weights]
    return " ".join(sorted(map(str.__add__, pairs, weights)))


BIOGRID = tabbed(
    "#BioGRID Interaction ID¦BioGRID ID Interactor A¦BioGRID ID Interactor B¦Official Symbol Interactor A¦"
    "Official Symbol Interactor B¦Experimental System¦Organism ID Interactor B¦Score\n"
    "1¦11¦12¦ATM¦TP53¦Two-hybrid¦9606¦-\n2¦12¦13¦TP53¦CDC42¦PCA¦9606¦0.4\n3¦12¦14¦TP53¦CDC42¦Two-hybrid¦559292¦-2\n"
)
MITAB_ROW = 'uniprotkb:{}¦{}¦-¦-¦psi-mi:x(display_long)|uniprotkb:{}(gene name)¦-¦psi-mi:"MI:0018"(two hybrid)'
PAJEK = '*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n'
GEPHI_NODES = [{"key": key, "attributes": {"label": key.upper(), "x": x, "y": 1}} for x, key in enumerate("abc")]
FILES = {
    "biogrid.txt": (BIOGRID, "ATM-TP53 CDC42 (13)-TP53 CDC42 (14)-TP53"),
    "intact.txt": (
        tabbed(
            "#ID(s) interactor A¦ID(s) interactor B¦Confidence value(s)¦Negative\n"
            'uniprotkb:P1¦chebi:"CHEBI:7"¦intact-miscore:0.5¦false\nuniprotkb:P3¦-¦-¦false\n'
            "uniprotkb:P1¦uniprotkb:P4¦-¦true\n"
        ),
        "CHEBI:7-P1",
    ),
    "psicquic.txt": (tabbed(MITAB_ROW.format("P1", "uniprotkb:P2", "ATM") + "¦A (1999)" * 8 + "\n"), "ATM-P2"),
    "commons.txt": (tabbed("a¦interacts-with¦b\na¦in-complex-with¦c\na¦interacts-with¦d\n"), "a-b a-c a-d"),
    "extended.sif": (
        tabbed(
            "PARTICIPANT_A¦INTERACTION_TYPE¦PARTICIPANT_B¦INTERACTION_DATA_SOURCE\na¦controls-expression-of¦b¦pid\n\n"
            "PARTICIPANT¦PARTICIPANT_TYPE¦PARTICIPANT_NAME\na¦ProteinReference¦A protein\n"
        ),
        "a-b",
    ),
    "omnipath.tsv": (
        tabbed("source¦target¦source_genesymbol¦target_genesymbol¦is_directed\nP1¦P2¦A¦B¦True\nP2¦P3¦B¦C¦False\n"),
        "A>B B>C C>B",
    ),
    "scenic.tsv": (tabbed("TF¦target¦importance¦rho\nb¦a¦3.5¦-0.2\na¦b¦1.5¦0.1\n"), "a>b:1.5 b>a:3.5"),
    "genie3.csv": ('"","regulatoryGene","targetGene","weight"\n"1","b","a",0.5\n', "b>a:0.5"),
    "wgcna.txt": (
        tabbed("fromNode¦toNode¦weight¦direction¦fromAltName¦toAltName\np1¦p2¦0.2¦undirected¦A¦NA\n"),
        "A-p2:0.2",
    ),
    "flywire.csv": ("pre_root_id,post_root_id,neuropil,syn_count\n2,1,L,7\n2,1,R,5\n1,3,L,6\n", "1>3:6 2>1:12"),
    "synapses.csv": ("id,pre_pt_root_id,post_pt_root_id,size\n0,2,1,70\n1,2,1,50\n2,1,3,60\n", "1>3:1 2>1:2"),
    "neuprint.csv": ("bodyId_pre,bodyId_post,roi,weight\n2,1,L,7\n2,1,R,7\n", "2>1:14"),
    "correlations.csv": ("var1,var2,p,r\na,b,0.001,0.8\na,c,0.6,0.1\n", "a-b:0.8 a-c:0.1"),
    "corrr.csv": ("x,y,r\na,a,NA\na,b,0.8\nb,a,0.8\nb,b,NA\n", "a-b:0.8"),
    "hmisc.csv": ("row,column,cor,p\nmpg,disp,0.8,0.01\nmpg,hp,0.7,0.02\n", "disp-mpg:0.8 hp-mpg:0.7"),
    "melted.csv": ('"","Var1","Var2","Freq"\n"1","a","a",1\n"2","b","a",0.5\n', "a-b:0.5"),
    "radius.csv": ("source,target,r,length\na,b,3,20\n", "a-b"),
    "matlab.csv": ("EndNodes_1,EndNodes_2,Weight\n1,2,5\n2,3,6\n", "1-2:5 2-3:6"),
    "gephi.json": (
        json.dumps(
            {
                "options": {"type": "mixed"},
                "nodes": GEPHI_NODES,
                "edges": [
                    {"key": "0", "source": "a", "target": "b", "attributes": {"weight": 3}},
                    {"key": "1", "source": "b", "target": "c", "undirected": True, "attributes": {"weight": 5}},
                ],
            }
        ),
        "A>B:3 B>C:5 C>B:5",
    ),
    "d3.json": ('{"nodes":[{"id":"a"},{"id":"b"}],"links":[{"source":0,"target":1,"value":4}]}', "a-b:4"),
    "d3 from one.json": ('{"nodes":[{"id":1},{"id":2}],"links":[{"source":1,"target":2}]}', "1-2"),
    "short names.cx2": (
        '[{"CXVersion":"2.0"},{"attributeDeclarations":[{"nodes":{"name":{"a":"n"}},"edges":{"weight":{"v":2}}}]},'
        '{"nodes":[{"id":0,"v":{"n":"a"}},{"id":1,"v":{"n":"b"}}]},{"nodes":[{"id":5,"v":{"n":"c"}}]},'
        '{"edges":[{"id":0,"s":0,"t":1},{"id":1,"s":5,"t":1,"v":{"weight":7}}]}]',
        "a-b:2 b-c:7",
    ),
    "old.cx": (
        '[{"nodes":[{"@id":0,"n":"a"},{"@id":1,"n":"b"}]},{"edges":[{"@id":9,"s":0,"t":1}]},'
        '{"edgeAttributes":[{"po":9,"n":"weight","v":"3"}]}]',
        "a-b:3",
    ),
    "stringapp.graphml": (
        '<graphml><key id="s" for="edge" attr.name="stringdb::score"/><key id="u" for="edge" attr.name="SUID"/>'
        '<graph edgedefault="directed"><node id="1"/><node id="2"/>'
        '<edge source="2" target="1"><data key="u">7</data><data key="s">0.9</data></edge></graph></graphml>',
        "1-2:0.9",
    ),
    "gephi.gml": (
        'graph\n[\n Creator "Gephi"\n node\n [\n id Jon Snow\n ]\n node\n [\n id Bran\n ]\n'
        " edge\n [\n source Jon Snow\n target Bran\n value 3.0\n ]\n]\n",
        "Bran-Jon Snow:3",
    ),
    "mixed.gml": (
        "graph [ directed 1 node [ id 1 ] node [ id 2 ] node [ id 3 ] edge [ source 1 target 2 directed 1 ] "
        "edge [ source 2 target 3 directed 0 ] ]",
        "1>2 2>3 3>2",
    ),
    "project.paj": (
        f"*Partition p\n*Vertices 3\n1\n1\n2\n\n*Network n\n{PAJEK}*Arcs\n1 2\n*Vector v\n*Vertices 3\n1\n2\n3\n"
        f"*Network other\n{PAJEK}*Arcs\n2 3\n",
        "a>b",
    ),
    "negative.net": (f"{PAJEK}*Arcslist\n-1 2 -3\n", "a>b a>c"),
    "relations.net": (f'{PAJEK}*Arcs :1 "likes"\n*Arcs\n1: 1 2 4\n2: 3 1 1\n', "a>b:4 c>a:1"),
    "matrices.net": (f'{PAJEK}*Matrix :1 "x"\n0 1 0\n0 0 0\n0 0 0\n*Matrix :2 "y"\n0 0 1\n0 0 0\n0 0 0\n', "a>b a>c"),
    "matrix project.paj": (
        f"*Partition p\n*Vertices 3\n1\n1\n2\n*Matrix m\n{PAJEK}*Matrix\n0 1 1\n0 0 0\n0 0 0\n",
        "a>b a>c",
    ),
    "listed relations.net": (f"{PAJEK}*Arcslist\n1: 1 2 3\n", "a>b a>c"),
    "timed.net": (f"{PAJEK}*Edges\n-1 2 [1-3]\n2 3 [2]\n", "a-b b-c"),
    "d3 after layout.json": (
        '{"nodes":[{"id":"a"},{"id":"b"}],"links":[{"source":{"id":"a","x":1},"target":{"id":"b","x":2}}]}',
        "a-b",
    ),
    "cell types.csv": ("pre_type,post_type,Number of synapses\na,b,3\nb,a,4\n", "a>b:3 b>a:4"),
    "bodies.csv": ("body_post,body_pre,weight\n2,1,3\n", "1>2:3"),
    "regulons.csv": ("TF,gene,nMotifs,NES,CoexWeight\nb,a,2,3.5,0.01\n", "b>a:0.01"),
    "coefficients.csv": ("gene1,gene2,P-value,Spearman correlation coefficient\na,b,0.01,0.8\n", "a-b:0.8"),
    "genenet.csv": ("pcor,node1,node2,pval\n0.8,1,2,0.01\n", "1-2:0.8"),
    "stacked.csv": ("level_0,level_1,0\na,b,0.8\nb,a,0.8\n", "a-b:0.8"),
    "visant.txt": (tabbed("a¦b¦0¦M0039¦0.25\nb¦c¦0¦M0039¦0.15\n"), "a-b:0.25 b-c:0.15"),
    "arrows.txt": ("b -> a\nb -> c\n", "b>a b>c"),
    "entrez.txt": (tabbed("#ID¦Entrez Gene Interactor A¦Entrez Gene Interactor B¦Score\n1¦7157¦472¦-\n"), "472-7157"),
    "mitab 2.5.txt": (
        tabbed("uniprotkb:P3¦-¦-¦-¦-¦-¦MI:0018¦-\nuniprotkb:P1¦uniprotkb:P2¦-¦-¦-¦-¦MI:0018¦-\n"),
        "P1-P2",
    ),
    "commons with sources.txt": (tabbed("a¦in-complex-with¦b¦Reactome\na¦neighbor-of¦c¦pid\n"), "a-b a-c"),
    "two modes.net": (PAJEK.replace("3\n", "3 1\n", 1) + "*Matrix\n1 2\n", "a-b:1 a-c:2"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_program_s_file_means_what_it_says(read, name):
    text, expected = FILES[name]
    network = read(text, name).network
    assert described(network) == expected
    assert network.degrees.all() or name == "project.paj"


def test_rows_that_are_no_edges_are_counted(read):
    report = read(FILES["intact.txt"][0]).report
    assert report.notes == [
        'Left out 1 row with "-" in "ID(s) interactor B".',
        'Left out 1 row with "true" in "Negative".',
    ]


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("experimental system = two-hybrid", "ATM-TP53 CDC42 (14)-TP53"),
        ("Experimental System != Two-hybrid", "CDC42 (13)-TP53"),
        (["Experimental System=PCA|Two-hybrid", "Organism ID Interactor B=9606"], "ATM-TP53 CDC42 (13)-TP53"),
        ("Score > 0", "CDC42 (13)-TP53"),
        ("Experimental System ~ hybrid; Score <= -2", "CDC42 (14)-TP53"),
    ],
)
def test_any_column_filters(read, where, expected):
    network = read(BIOGRID, where=where).network
    assert (described(network), network.degrees.all()) == (expected, True)


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("Score", "no condition"),
        ("Points > 1", 'no column "Points"'),
        ("Score > high", "one number"),
        ("Score > 9", "No row"),
        ("Experimental System != Twohybrid", 'No row has "twohybrid".*"Two-hybrid", "PCA"'),
    ],
)
def test_a_filter_that_cannot_work(read, where, message):
    with pytest.raises(ChoiceError, match=message):
        read(BIOGRID, where=where)


def test_correlations_are_cut_by_either_column_and_the_report_says_so(read):
    text = FILES["correlations.csv"][0]
    by_p, by_r = read(text, where="p<0.05"), read(text, min_weight=0.5)
    assert described(by_p.network) == described(by_r.network) == "a-b:0.8"
    assert "Kept the 1 row with p<0.05, and left out 1." in by_p.report.sentences()
    assert by_r.report.remarks() == [
        "The threshold keeps weights of 0.5 and above.",
        'Kept with the edges, but not used: "p".',
    ]


@pytest.mark.parametrize("mark", "_-")
def test_skan(read, mark):
    header = ",node_id_src,node_id_dst,branch_distance,image_coord_src_0,image_coord_dst_0,"
    header += "coord_src_0,coord_src_1,coord_src_2,coord_dst_0,coord_dst_1,coord_dst_2\n"
    network = read(header.replace("_", mark) + "0,0,14,13.2,1,1,1,2,3,4,5,6\n1,14,30,9,1,1,4,5,6,7,8,9\n").network
    assert (network.lengths.tolist(), network.positions[0].tolist()) == ([13.2, 9], [3, 2, 1])


def test_analyze_skeleton(read):
    header = " ,Skeleton ID,Branch length,V1 x,V1 y,V1 z,V2 x,V2 y,V2 z,Euclidean distance\n"
    network = read(header + "1,1,12.5,0,0,0,10,0,0,10\n2,1,8.2,10,0,0,10,8,0,8\n").network
    assert (network.n_nodes, network.lengths.tolist(), network.weights) == (3, [12.5, 8.2], None)


def test_a_mycelium_from_matlab(read):
    edges = [["name", "EndNodes_1", "EndNodes_2", "Weight", "Length", "Width"], ["A", 1, 2, 0.2, 60, 8]]
    nodes = [["name", "node_ID", "node_X_pix", "node_Y_pix"], ["A", 1, 0, 0], ["A", 2, 3, 4], ["A", 3, 5, 5]]
    book = workbook(Summary=[["a", 1]], Edges=edges, Nodes=nodes, Graph=[["name", "micron_per_pixel"], ["A", 10]])
    network = read(book, "fungus.xlsx").network
    assert (network.weights, network.labels, network.unit, network.segments.radii.tolist()) == (None, None, "µm", [4])
    assert network.positions[1].tolist() == [30, 40, 0]


@pytest.mark.slow
def test_real_mycelia_have_their_authors_totals(shared):
    networks = [read_network(path).network for path in sorted((shared / "cohorts/fungi").glob("Rb*"))]
    counts = [(network.n_nodes, network.n_edges) for network in networks]
    assert counts == [(3529, 4678), (1883, 2467), (2699, 3535), (2198, 2828)]
    millimetres = [network.segments.lengths.sum() / 1000 for network in networks]
    assert millimetres == pytest.approx([9355.5, 6916.5, 8925.3, 7042.0], abs=0.1)


RING = np.roll(np.eye(5), 1, axis=1)


def test_a_matrix_inside_a_struct(read):
    problem = {"A": sparse.csc_array(RING), "name": "ring", "aux": {"coord": np.arange(10.0).reshape(5, 2)}}
    scipy.io.savemat(content := io.BytesIO(), {"Problem": problem})
    network = read(content.getvalue(), "ring.mat").network
    assert (network.arcs.toarray().tolist(), network.positions[1].tolist()) == (RING.tolist(), [2, 3, 0])


def test_an_object_beside_the_matrix_does_no_harm(read):
    def element(kind, data):
        return np.uint32([kind, len(data)]).tobytes() + data + bytes(-len(data) % 8)

    scipy.io.savemat(plain := io.BytesIO(), {"A": RING})
    scipy.io.savemat(inner := io.BytesIO(), {"x": np.uint32([[0xDD000000], [2], [1], [1], [1], [1]])})
    words = b"".join(element(1, word) for word in (b"names", b"MCOS", b"string"))
    opaque = element(14, element(6, np.uint32([17, 0]).tobytes()) + words + inner.getvalue()[128:])
    assert read(plain.getvalue() + opaque, "ring.mat").network.n_edges == 5


def version_7_3(path, fill):
    with h5py.File(path, "w", userblock_size=512) as file:
        fill(file)
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
    return path


def test_version_7_3_keeps_rows_as_sources(tmp_path):
    def fill(file):
        file.create_dataset("net/A", data=RING.T).attrs["MATLAB_class"] = np.bytes_("double")

    assert read_network(version_7_3(tmp_path / "a.mat", fill)).network.arcs.toarray().tolist() == RING.tolist()


def test_version_7_3_opens_no_other_file_and_no_huge_array(tmp_path):
    other = version_7_3(tmp_path / "other.mat", lambda file: file.create_dataset("A", data=RING))
    linked = version_7_3(tmp_path / "a.mat", lambda file: file.update(A=h5py.ExternalLink(other, "A")))
    with pytest.raises(InputError, match="points to other files"):
        read_network(linked)
    with pytest.raises(LimitError):
        read_network(version_7_3(tmp_path / "b.mat", lambda file: file.create_dataset("A", (10**6, 10**6), "f8")))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "graph G { a -- b; b -- c; }\n", "Graphviz DOT"),
        ("a.txt", "// made by hand\nstrict digraph {\n a -> b\n}\n", "Graphviz DOT"),
        ("a.txt", "# TP53\nMDM2 0.5\n# MDM2\nATM 2\n# ATM\nCHEK2 3\n", "LGL"),
        ("a.lgl", "# TP53\nMDM2 0.5\n", "LGL"),
        ("a.txt", "DL N=3\nFORMAT = FULLMATRIX\n", "UCINET"),
    ],
)
def test_other_formats_are_refused_by_name(read, name, text, message):
    with pytest.raises(InputError, match=f"{message}.*GraphML"):
        read(text, name)
