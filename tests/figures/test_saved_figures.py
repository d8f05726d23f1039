import json
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pypdfium2
import pytest
from matplotlib import colormaps
from matplotlib.textpath import TextPath
from ndex2.cx2 import CX2Network
from PIL import Image

from tests.figures.reading import SVG, matched, misfit, parts, printed_nodes, texts
from tests.harness import add_dataset
from walkscope import GraphObject
from walkscope.errors import InputError, WalkscopeWarning
from walkscope.figures import layers
from walkscope.figures.placement import Placement
from walkscope.figures.tubes import tubes_of
from walkscope.layout.flat import WIDEST_NODE, flat_layout
from walkscope.network import Network, numbered_names
from walkscope.segments import CentreLines, Segments

ODD = "a<b & $c$"
MM = 72 / 25.4
SQUARE = np.array([[0, 0, 0], [300, 0, 0], [300, 200, 0], [0, 120.0, 0]])


@pytest.fixture
def svg(tmp_path):
    def saved(graph, *values, **options):
        graph.save_figure(tmp_path / "figure.svg", *values, **options)
        return (tmp_path / "figure.svg").read_bytes()

    return saved


def vessels(*, lengths=(300, 200, 310), lines=None, radii=(2.0, 4, 8)):
    own = {"lengths": np.array(lengths, dtype=float), "radii": radii and np.array(radii), "centre_lines": lines}
    segments = Segments(np.array([[0, 1], [1, 2], [2, 3]], dtype=np.int32), **own)
    return GraphObject(Network.of_segments(numbered_names(4), segments, positions=SQUARE, unit="µm"))


def signed():
    edges = pd.DataFrame({"source": [ODD, "b", "c"], "target": ["b", "c", ODD], "weight": [1, -2, 3]})
    return GraphObject.read(edges, directed=True, negative="absolute")


@pytest.mark.parametrize(
    "graph",
    [
        nx.barabasi_albert_graph(150, 2, seed=0),
        nx.star_graph(60),
        nx.complete_graph(30),
        nx.path_graph(25),
        nx.gnm_random_graph(120, 70, seed=1),
        nx.empty_graph(2),
    ],
)
def test_no_node_or_name_overlaps_in_the_flat_layout(graph):
    random = np.random.default_rng(0)
    names = ["".join(random.choice(list("WMabdgil019 _ABC"), random.integers(1, 14))) + "x" for _ in graph]
    points = flat_layout(nx.to_scipy_sparse_array(graph), names)
    widths = [max(WIDEST_NODE, TextPath((0, 0), name, size=1).get_extents().width) for name in names]
    for one, other in combinations(range(len(names)), 2):
        across, down = np.abs(points[one] - points[other])
        assert across >= (widths[one] + widths[other]) / 2 or down >= WIDEST_NODE + 1.2


def test_the_flat_layout_keeps_linked_nodes_near():
    graph = nx.convert_node_labels_to_integers(nx.grid_2d_graph(8, 6))
    points = flat_layout(nx.to_scipy_sparse_array(graph), list(map(str, graph)))
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    assert np.corrcoef(apart.ravel(), nx.floyd_warshall_numpy(graph).ravel())[0, 1] > 0.9


def test_nodes_lie_at_their_coordinates_in_the_colours_of_viridis(svg):
    content = svg(vessels(radii=None), [0, 5, 10, 30], low=0, high=20, size=[1, 2, 5, 1], title="Oxygen")
    centres, colours, radii = printed_nodes(content)
    order = matched(centres, SQUARE[:, :2] * [1, -1])
    assert misfit(centres, SQUARE[:, :2] * [1, -1]) < 1e-4
    np.testing.assert_allclose(colours[order], 255 * colormaps["viridis"]([0, 0.25, 0.5, 1.0])[:, :3], atol=7)
    np.testing.assert_allclose(radii[order] / radii[order[0]], [1, 2.5, 4, 1], rtol=1e-3)
    assert {"Oxygen", "≥ 20", "Size"} <= set(texts(content))


def test_signed_values_have_zero_in_the_middle(svg):
    centres, colours, _ = printed_nodes(svg(vessels(radii=None), [-1, 0, 4, 2]))
    assert bytes(colours[matched(centres, SQUARE[:, :2] * [1, -1])[1]].tolist()).hex() in ("f3efc7", "f3eec7", "f3efc8")


def test_tubes_and_the_scale_bar_are_true_to_size(svg):
    content = svg(vessels())
    ((bar, _),) = parts(content, "scale-bar")
    (label,) = [text for text in texts(content) if text.endswith(" µm")]
    points_per_micrometre = np.ptp(bar[:, 0]) / float(label.split()[0])
    widths = {round(float(style["stroke-width"]) / points_per_micrometre, 2) for _, style in parts(content, "tubes")}
    assert {4, 8, 16} <= widths
    rims = np.vstack([points for points, _ in parts(content, "tubes")])
    assert np.ptp(rims[:, 0]) / points_per_micrometre == pytest.approx(300, rel=0.01)


def test_coordinates_that_do_not_fit_the_lengths_get_no_scale_bar(svg):
    assert not [text for text in texts(svg(vessels(lengths=(30, 20, 31)))) if "µm" in text]


def test_a_tube_follows_its_centre_line_with_fewer_points():
    turn = np.linspace(0, np.pi, 2000)
    arc = np.column_stack([150 - 150 * np.cos(turn), -150 * np.sin(turn), 0 * turn])
    network = vessels(
        lines=CentreLines(np.vstack([arc, SQUARE[[1, 2, 2, 3]]]), np.array([0, 2000, 2002, 2004]))
    ).network
    tubes = tubes_of(network, place := Placement.at(network, SQUARE))
    kept = tubes.points[tubes.owners == 0] * place.radius + place.centre
    assert 50 < len(kept) < 300
    np.testing.assert_allclose(np.linalg.norm(kept - [150, 0, 0], axis=1), 150)
    np.testing.assert_allclose(kept[[0, -1]], SQUARE[:2], atol=1e-9)


def test_signs_and_arrows_show_without_colour(svg):
    content = svg(signed())
    assert ["stroke-dasharray" in style for _, style in parts(content, "negative-edges")] == [True]
    corners = sorted(len(np.unique(points.round(3), axis=0)) for points, _ in parts(content, "heads"))
    assert corners == [3, 3, 4]  # two arrows and a bar
    assert {"Positive", "Negative"} <= set(texts(content))


def test_names_stay_text_and_sizes_are_as_asked(tmp_path):
    for suffix in ("svg", "pdf", "png", "tiff", "cx2"):
        signed().save_figure(tmp_path / f"f.{suffix}", {ODD: ODD, "b": "x\x01"}, title=ODD, width="one-column", dpi=200)
    content = (tmp_path / "f.svg").read_bytes()
    assert texts(content).count(ODD) == 3
    assert float(ElementTree.fromstring(content).get("width")[:-2]) == pytest.approx(89 * MM)
    sheet = pypdfium2.PdfDocument((tmp_path / "f.pdf").read_bytes())[0]
    assert sheet.get_textpage().get_text_range().count(ODD) == 3
    assert sheet.get_width() == pytest.approx(89 * MM, abs=0.01)
    for suffix in ("png", "tiff"):
        with Image.open(tmp_path / f"f.{suffix}") as image:
            assert (image.format, image.mode, image.width) == (suffix.upper(), "RGB", 700)
            assert (round(float(image.info["dpi"][0])), image.getpixel((0, 0))) == (200, (255, 255, 255))
    assert json.dumps(ODD) in (tmp_path / "f.cx2").read_text()


def test_many_marks_become_one_image_under_real_text(svg, monkeypatch):
    monkeypatch.setattr(layers, "MOST_VECTOR_MARKS", 3)
    content = svg(vessels(), "degree", dpi=72)
    assert len(list(ElementTree.fromstring(content).iter(f"{SVG}image"))) == 1
    assert "degree" in texts(content)
    assert len(list(parts(content, "scale-bar"))) == 1


def test_chosen_names_and_nodes(svg):
    karate = GraphObject.from_networkx(nx.relabel_nodes(nx.karate_club_graph(), "n{}".format))
    assert {text for text in texts(svg(karate, "degree", names=2)) if text[0] == "n"} == {"n0", "n33"}
    alone = svg(karate, nodes=["n1", "n2", "N9"])
    assert (sorted(texts(alone)), len(list(parts(alone, "edges")))) == (["n1", "n2", "n9"], 2)
    with pytest.warns(WalkscopeWarning, match="journals ask"):
        svg(karate, width=40)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("f.jpg", {}, "svg, pdf, png, tiff"),
        ("f.svg", {"width": 5}, "40 to 1000 mm"),
        ("f.png", {"width": 900, "dpi": 1200}, "pixels wide"),
        ("f.svg", {"size": "nothing"}, "no column “nothing”"),
        ("f.svg", {"values": "degree", "low": 3, "high": 1}, "must lie under"),
        ("f.svg", {"scale": "jet"}, "viridis"),
        ("f.svg", {"edge_width": [1]}, "each of the 3 rows"),
        ("f.svg", {"names": ["nobody"]}, "no node “nobody”"),
    ],
)
def test_a_figure_that_cannot_be_is_refused(tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        vessels().save_figure(tmp_path / name, **options)
    assert not (tmp_path / name).exists()


def test_the_command_line_gives_the_same_figure_and_hands_it_to_cytoscape(tmp_path, svg, walkscope):
    graph = nx.karate_club_graph()
    add_dataset(graph, "club", steps="walktrap")
    for format in ("svg", "cx2"):
        style = ["colour=walktrap_community", "size=degree", "edge_width=weight", "width=120"]
        walkscope("export", "club", format, *style, "-o", str(tmp_path / f"club.{format}"))
    with pytest.raises(SystemExit, match="no option “shade”"):
        walkscope("export", "club", "svg", "shade=1")
    content = svg(GraphObject.open("club"), "walktrap_community", size="degree", edge_width="weight", width=120)
    assert (tmp_path / "club.svg").read_bytes() == content

    handed = CX2Network()
    handed.create_from_raw_cx2(str(tmp_path / "club.cx2"))
    nodes, visual = handed.get_nodes(), handed.get_visual_properties()
    edges = {frozenset((edge["s"], edge["t"])): edge["v"]["weight"] for edge in handed.get_edges().values()}
    assert edges == {frozenset((one, other)): weight for one, other, weight in graph.edges(data="weight")}
    assert [node["v"]["club"] for node in nodes.values()] == [club for _, club in graph.nodes(data="club")]
    centres, colours, _ = printed_nodes(content)
    places = np.array([[node["x"], node["y"]] for node in nodes.values()])
    assert misfit(centres, places) < 1e-4
    mapping = visual["nodeMapping"]["NODE_BACKGROUND_COLOR"]["definition"]
    shades = {pair["v"]: list(bytes.fromhex(pair["vp"][1:])) for pair in mapping["map"]}
    assert [shades[node["v"][mapping["attribute"]]] for node in nodes.values()] == colours[
        matched(centres, places)
    ].tolist()
    assert visual["nodeMapping"]["NODE_WIDTH"]["definition"]["attribute"] == "degree"


@pytest.mark.parametrize("suffix", ["graphml", "gexf"])
def test_network_files_carry_the_layout_which_is_not_read_back_as_coordinates(tmp_path, svg, suffix):
    karate, path = GraphObject.from_networkx(nx.karate_club_graph()), tmp_path / f"club.{suffix}"
    karate.export(path)
    nodes = getattr(nx, f"read_{suffix}")(path).nodes.values()
    places = [node["viz"]["position"] if suffix == "gexf" else node for node in nodes]
    assert misfit(printed_nodes(svg(karate))[0], np.array([[place["x"], -place["y"]] for place in places])) < 1e-4
    again = GraphObject.read(path).network
    assert (again.positions, list(again.attributes)) == (None, ["club"])
