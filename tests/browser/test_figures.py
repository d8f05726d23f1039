from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.viewing import await_state, drawn, legend, on_page, pixels, spots, state
from tests.figures.reading import matched, misfit, printed_nodes, texts
from tests.harness import add_dataset, download, panel, set_state, show
from walkscope import GraphObject
from walkscope.generators.voronoi import conduit
from walkscope.network import Network, numbered_names
from walkscope.segments import Segments

PAINTED = """async () => {
    const { viewerOf } = await import(walkscope.url("assets/viewer/index.js"));
    const { codes, palette } = viewerOf(document.querySelector(".viewer-mount")).picture().painted;
    return [...codes].map((code) => (code ? [...palette.slice(4 * code, 4 * code + 3)] : null));
}"""


def exported(page):
    page.get_by_label("Export", exact=True).click()
    content = download(page, page.get_by_text("Save figure")).read_bytes()
    page.keyboard.press("Escape")
    return content


def assert_printed_as_shown(page):
    painted = {node: colour for node, colour in enumerate(page.evaluate(PAINTED)) if colour}
    shown, content = spots(page, painted), exported(page)
    centres, colours, _ = printed_nodes(content)
    assert len(centres) == len(shown)
    assert misfit(centres, shown) < 0.002
    np.testing.assert_allclose(colours[matched(centres, shown)], 255 * np.array(list(painted.values())), atol=2)
    return content


def await_legend(page, text):
    page.wait_for_function("(text) => document.querySelector('.viewer-surface')?.ariaLabel.includes(text)", arg=text)
    drawn(page)


def style(page):
    page.get_by_label("Style", exact=True).click()
    return page.get_by_label("Style options")


def test_a_styled_and_dragged_diagram_is_restored_and_exported_as_shown(page, dashboard):
    dataset = add_dataset(nx.karate_club_graph(), steps="spectrum,layout")
    page.goto(dashboard.address("/walk", dataset=dataset.id))
    drawn(page)
    before = spots(page, range(34))
    page.mouse.move(*on_page(page, before[16]))
    page.mouse.down()
    page.mouse.move(*on_page(page, before[16] + [20, -30]), steps=2)
    page.mouse.up()
    await_state(page, "moved", ",16:")
    before[16] += [20, -30]
    np.testing.assert_allclose(spots(page, range(34)), before, atol=1)

    page.get_by_label("Colour by").select_option("degree")
    await_legend(page, "degree; linear scale from 1 to 17")
    options = style(page)
    options.get_by_label("Edge width").select_option("weight")
    options.get_by_label("Colours", exact=True).select_option("reds")
    options.get_by_label("Range, high end", exact=True).fill("10")
    page.keyboard.press("Enter")
    await_legend(page, "from 1 to 10; weight; 1;")
    page.reload()
    await_legend(page, "from 1 to 10; weight; 1;")
    assert misfit(spots(page, range(34)), before) < 0.01
    assert {"≥ 10", "weight", "33"} <= set(texts(assert_printed_as_shown(page)))


@pytest.mark.slow
def test_a_turned_frame_of_a_walk_is_exported_as_shown_and_a_selection_opens_flat(page, dashboard, tmp_path):
    dataset = add_dataset(conduit(120), steps="spectrum")
    page.goto(dashboard.address("/walk", dataset=dataset.id, t=6, camera="depth:0"))
    drawn(page)
    page.locator(".viewer-surface").press("ArrowLeft")
    page.keyboard.press("-")
    drawn(page)
    assert any("6" in text for text in texts(assert_printed_as_shown(page)))

    set_state(page, selection="1,2,3,50", alone=1)
    expect(page.get_by_label("View along z")).to_be_hidden()
    drawn(page)
    assert set(dataset.network.names[[1, 2, 3, 50]]) <= set(texts(exported(page)))
    set_state(page, alone=None)
    expect(page.get_by_label("View along z")).to_be_visible()


@pytest.mark.slow
def test_the_viewer_and_python_open_on_the_same_view(page, dashboard, tmp_path):
    dataset = add_dataset(conduit(120), "mesh", steps="spectrum")
    page.goto(dashboard.address("/walk", dataset=dataset.id))
    drawn(page)
    GraphObject(dataset).save_figure(tmp_path / "mesh.svg")
    assert (
        misfit(printed_nodes((tmp_path / "mesh.svg").read_bytes())[0], spots(page, range(dataset.manifest.nodes)))
        < 0.002
    )


@pytest.mark.slow
def test_a_diagram_opens_whole_and_a_zoomed_figure_stays_in_its_frame(page, dashboard):
    dataset = add_dataset(nx.karate_club_graph(), steps="spectrum,layout")
    show(page, dashboard.address("/overview", dataset=dataset.id, camera="yaw:1,pitch:0.3,zoom:9,x:0.5,y:0.5,z:0"))
    drawn(page)
    box, places = page.locator(".viewer-surface").bounding_box(), spots(page, range(34))
    assert (places > 0).all() and (places < [box["width"], box["height"]]).all(), "that camera was a volume's"
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.wheel(0, -600)
    await_state(page, "camera", "flat")
    zoomed = spots(page, range(34))
    page.reload()
    drawn(page)
    np.testing.assert_allclose(spots(page, range(34)), zoomed, atol=1)
    page.get_by_label("Export", exact=True).click()
    svg = ElementTree.parse(download(page, page.get_by_text("Save figure"))).getroot()
    edges = next(group for group in svg.iterfind(".//{*}g[@id]") if group.get("id").startswith("edges"))
    clip = edges.find(".//*[@clip-path]").get("clip-path").removeprefix("url(#").removesuffix(")")
    frame = svg.find(f".//*[@id='{clip}']/{{*}}rect")
    (title,) = (each for each in svg.iterfind(".//{*}text") if each.text == "Degree")
    assert float(frame.get("y")) + float(frame.get("height")) < float(title.get("y")), "the legend lies below it"


@pytest.mark.slow
def test_a_range_is_held_across_datasets(page, dashboard):
    star, path = (add_dataset(graph, steps="spectrum,layout") for graph in (nx.star_graph(9), nx.path_graph(5)))
    page.goto(dashboard.address("/walk", dataset=star.id, style="colour=degree"))
    await_legend(page, "from 1 to 9")
    style(page).get_by_label("Hold for other datasets").check()
    set_state(page, dataset=path.id)
    await_legend(page, "5 nodes. degree; linear scale from 1 to 9")
    assert "high=9" in state(page, "style")


@pytest.mark.slow
def test_tubes_are_as_wide_as_their_radii_beside_a_scale_bar(page, dashboard):
    ends, positions = np.array([[0, 1], [1, 2]], dtype=np.int32), np.array([[0, 0, 0], [100, 0, 0], [200, 0, 0.0]])
    segments = Segments(ends, pd.DataFrame(), lengths=np.full(2, 100.0), radii=np.array([3.0, 9]))
    dataset = add_dataset(
        Network.of_segments(numbered_names(3), segments, positions=positions, unit="µm"), steps="spectrum"
    )
    page.goto(dashboard.address("/walk", dataset=dataset.id, style="colour=x"))
    await_legend(page, "x; linear")
    assert " µm" in legend(page)
    (first, middle, last), picture = spots(page, range(3)), pixels(page)
    columns = [int(first[0] + middle[0]) // 2, int(middle[0] + last[0]) // 2]
    widths = (np.ptp(picture[:, columns], axis=2) > 20).sum(axis=0)
    np.testing.assert_allclose(widths, np.array([6, 18]) * (last[0] - first[0]) / 200, atol=2)


@pytest.mark.slow
def test_nodes_keep_their_size_where_points_are_limited_to_64_pixels(page, dashboard):
    dataset = add_dataset(nx.path_graph(3), steps="spectrum,layout")
    address = dashboard.address("/walk", dataset=dataset.id, style="colour=degree", camera="size:2.5")
    page.goto(address)
    await_legend(page, "degree")
    unlimited = pixels(page)
    page.add_init_script("""const own = WebGL2RenderingContext.prototype, { getParameter, shaderSource } = own;
        own.getParameter = function (name) {
            return name === this.ALIASED_POINT_SIZE_RANGE ? [1, 64] : getParameter.call(this, name);
        };
        own.shaderSource = function (shader, source) {
            shaderSource.call(this, shader, source.replace(/gl_PointSize = (.*);/, "gl_PointSize = min(64.0, $1);"));
        };""")
    page.goto(address)
    await_legend(page, "degree")
    yellow = [(picture[..., 0] - picture[..., 2] > 120).sum() for picture in (unlimited, pixels(page))]
    assert yellow[0] > np.pi * 30**2
    assert yellow[1] == pytest.approx(yellow[0], rel=0.02)


@pytest.mark.slow
def test_a_chart_is_saved_on_white_at_a_column_width(page, dashboard):
    show(page, dashboard.address("/overview", dataset=add_dataset(nx.karate_club_graph(), steps="spectrum,layout").id))
    page.evaluate("walkscope.state.set({ theme: 'dark' })")
    panel(page, "overview.degrees").locator('.main-svg[style*="rgb(27, 30, 35)"]').wait_for()
    panel(page, "overview.degrees").get_by_text("Save", exact=True).click()
    options = page.get_by_label("Chart options")
    options.get_by_label("Fits").select_option(label="One column")
    content = download(page, page.get_by_text("Save chart")).read_text()
    assert 'width="89mm"' in content
    assert "Arial" in content
    options.get_by_label("File type").select_option("tiff")
    with Image.open(download(page, page.get_by_text("Save chart"))) as image:
        assert (image.format, image.width, image.info["dpi"]) == ("TIFF", 1051, (300, 300))
        assert image.getpixel((0, 0)) == (255, 255, 255)
        raster = np.asarray(image.convert("L").resize((60, 40), Image.Resampling.BOX), dtype=float)
    options.get_by_label("File type").select_option("pdf")
    sheet = pypdfium2.PdfDocument(download(page, page.get_by_text("Save chart")))[0]
    vector = sheet.render(scale=300 / 72).to_pil().convert("L").resize((60, 40), Image.Resampling.BOX)
    assert np.corrcoef(raster.ravel(), np.ravel(vector))[0, 1] > 0.95
    assert "Degree" in sheet.get_textpage().get_text_range()
