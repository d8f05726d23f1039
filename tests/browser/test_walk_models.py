"""The Walk page's models, and that what it shows and saves is what was asked for."""

import re
from urllib.parse import parse_qs, urlsplit

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.viewing import (
    as_number,
    await_state,
    click_node,
    curve,
    drawn,
    hover,
    legend,
    on_page,
    pixels,
    spots,
    time_shown,
    type_time,
)
from tests.figures.reading import misfit, printed_nodes
from tests.harness import add_dataset, download, fact, set_state, settle, show
from tests.walk.vessels import tubes
from tests.walks import exact_field
from walkscope import GraphObject
from walkscope.generators.capillaries import capillary_bed
from walkscope.generators.voronoi import conduit
from walkscope.readers.read import read_network

pytestmark = pytest.mark.slow
CHARTS_ARE_EMPTY = """() => {
    const plots = [...document.querySelectorAll("[data-walk-chart] .js-plotly-plot")];
    return plots.length === 2 && plots.every((plot) => plot.data?.every((trace) => !trace.x?.length));
}"""


def grid():
    graph = nx.convert_node_labels_to_integers(nx.grid_2d_graph(6, 4))
    return tubes(list(graph.edges), positions=10.0 * np.array([(node // 4, node % 4, 0) for node in graph]))


@pytest.mark.slow
def test_a_typed_unit_gives_a_scale_bar_on_screen_and_in_the_figure(page, dashboard):
    dataset = add_dataset(grid(), steps="spectrum")
    page.goto(dashboard.address("/walk", dataset=dataset.id, model="crawl", microns=1000))
    drawn(page)
    page.get_by_label("Export", exact=True).click()
    figure = download(page, page.get_by_role("button", name="Save figure")).read_text()
    for text in (legend(page).partition("scale bar")[2], figure):
        length = float(re.search(r"([\d,]+) µm", text)[1].replace(",", ""))
        assert 2_000 <= length <= 50_000  # the grid is 50 mm wide


def test_a_crawl_asks_once_for_the_unit_and_then_speaks_in_it(page, dashboard):
    dataset = add_dataset(grid(), steps="spectrum")
    crawl = GraphObject(dataset.network).walk("crawl", speed=13, unit="µm")
    page.goto(dashboard.address("/walk", dataset=dataset.id, start=5, t=8))
    drawn(page)
    expect(page.locator(".viewer-timeline")).to_contain_text("t counts the walker's steps. τ, the relaxation time, is")
    expect(page.get_by_label("One step lasts")).to_have_count(0)
    page.get_by_text("Crawl", exact=True).click()
    expect(page.locator(".viewer-notice")).to_contain_text("what unit its lengths are in")
    page.get_by_role("button", name="µm", exact=True).click()
    expect(fact(page, "Relaxation time τ")).to_have_text(f"{crawl.relaxation_time() / 60:.4g} min")
    drawn(page)

    page.get_by_label("Time and its unit").fill("1,500 s")
    page.keyboard.press("Enter")
    expect(page.get_by_text("“1,500 s” may mean 1.5 or 1500. Type which.")).to_be_visible()
    page.get_by_label("Time and its unit").fill("1,5 min")
    page.keyboard.press("Enter")
    await_state(page, "t", "^90$")
    drawn(page)
    assert as_number(hover(page, spots(page, [6])[0])[1]) == pytest.approx(crawl.field("5", 90)[6], rel=0.006)
    shown = dict(sorted((float(t), value) for t, value in curve(page, "displacement").items()))
    exact = crawl.mean_squared_displacement("5", list(shown))
    np.testing.assert_allclose(list(shown.values()), exact, rtol=1e-5)
    page.get_by_label("Export", exact=True).click()
    np.testing.assert_allclose(
        pd.read_csv(download(page, page.get_by_text("Save values"))).probability, crawl.field("5", 90), atol=1e-7
    )
    saved = pd.read_csv(download(page, page.get_by_text("Save curves")))
    np.testing.assert_allclose(saved.mean_squared_displacement_um2[1:], exact, rtol=1e-5)

    show(page, dashboard.address("/centralities", dataset=dataset.id, measure="gmfpt", model="crawl", node=3))
    assert as_number(fact(page, "GMFPT (crawl, s)").inner_text()) == pytest.approx(crawl.search_times()[3], rel=1e-3)
    show(page, dashboard.address("/communities", dataset=dataset.id, method="diffusion", model="crawl", k=2))
    expect(fact(page, "Walk")).to_have_text("crawl at 13 µm/min")
    set_state(page, tab="measures")
    drawn(page)
    assert f"at t = {crawl.relaxation_time() / 60:.4g} min" in legend(page)


def test_a_network_without_lengths_says_so_and_keeps_its_clock(page, dashboard):
    dataset = add_dataset(nx.DiGraph([("a", "b"), ("b", "c")]), steps="spectrum,layout")
    page.goto(dashboard.address("/walk", dataset=dataset.id, model="diffusion", start=1))
    expect(page.locator(".viewer-notice")).to_contain_text("neither lengths nor coordinates")
    page.get_by_text("Use steps").click()
    expect(page.get_by_label("One step lasts")).to_be_visible()
    drawn(page)
    type_time(page, 1)
    assert hover(page, spots(page, [2])[0]) == ("c", "1")
    page.get_by_text("Go against").click()
    await_state(page, "direction", "against")
    drawn(page)
    assert hover(page, spots(page, [0])[0]) == ("a", "1")


def test_flow_is_drawn_on_the_segments_and_a_click_blocks_one(page, dashboard):
    dataset = add_dataset(capillary_bed())
    g, ends = GraphObject(dataset.network), dataset.network.segments.ends
    flow = g.walk("flow", unit="µm")
    page.goto(dashboard.address("/walk", dataset=dataset.id))
    drawn(page)
    assert re.search("Flow .nl/min.; log scale.*No flow; Inlets; Outlets", legend(page))
    expect(fact(page, "Mean transit time")).to_have_text(f"{flow.mean_transit_time:.4g} s")
    lengths, picture = dataset.network.segments.lengths, pixels(page)
    long = np.flatnonzero((lengths > np.quantile(lengths, 0.8)) & (flow.flows != 0) & (np.abs(flow.flows) < 60))
    least, most = long[np.argsort(np.abs(flow.flows[long]))[[0, -1]]]
    middles = [spots(page, ends[row]).mean(axis=0) for row in (least, most)]
    for row, middle in zip((least, most), middles, strict=True):
        name, value = hover(page, middle)
        assert name == " → ".join(map(str, ends[row][:: int(np.sign(flow.flows[row]))]))
        assert as_number(value) == pytest.approx(abs(flow.flows[row]), rel=1e-3)
    beside_arrows = [([0.75, 0.25] @ spots(page, ends[row])).astype(int) for row in (least, most)]
    patches = [picture[y - 1 : y + 2, x - 1 : x + 2].reshape(-1, 3) for x, y in beside_arrows]
    (_, low_green, low_blue), (_, high_green, high_blue) = (patch[np.ptp(patch, axis=1).argmax()] for patch in patches)
    assert low_blue > low_green
    assert high_green > high_blue + 50

    page.mouse.click(*on_page(page, middles[1]))
    await_state(page, "blocked", f"^{most}$")
    drawn(page)
    assert hover(page, middles[1])[1] == "−100"
    blocked = g.walk("flow", unit="µm", blocked=[most])
    expect(fact(page, "Mean transit time")).to_have_text(f"{blocked.mean_transit_time:.4g} s")

    set_state(page, show="field")
    drawn(page)
    t, arrived = min(curve(page, "measure").items(), key=lambda point: abs(point[1] - 0.5))
    assert arrived == pytest.approx(1 - blocked.field(None, float(t)).sum(), abs=1e-4)


def test_flow_asks_for_a_radius_and_says_that_its_ends_are_suggestions(page, dashboard):
    dataset = add_dataset(tubes([(0, 1), (1, 2), (1, 3), (4, 5)], 100, unit="µm"), steps="layout")
    page.goto(dashboard.address("/walk", dataset=dataset.id, model="flow", click="outlet"))
    expect(page.locator(".viewer-notice")).to_contain_text("needs each segment's radius")
    page.get_by_label("Radius of all segments").fill("5")
    expect(page.get_by_text("are suggestions")).to_be_visible()
    drawn(page)
    click_node(page, 5)
    expect(page.get_by_text("Nothing flows at 5")).to_be_visible()
    set_state(page, inlets=0, outlets=5)
    expect(page.locator(".viewer-notice")).to_contain_text("no inlet reaches an outlet")
    set_state(page, outlets=2, values="0: 4 nl/min\n3: -1,5 nl/min")
    expect(fact(page, "Total inflow")).to_have_text("4 nl/min")


def test_the_charts_are_emptied_when_there_is_no_walk(page, dashboard):
    dataset = add_dataset(nx.disjoint_union(nx.wheel_graph(9), nx.path_graph(3)), steps="spectrum,layout")
    page.goto(dashboard.address("/walk", dataset=dataset.id, start=1, outlets=5))
    curve(page, "history")
    set_state(page, start=10)
    expect(page.locator(".viewer-notice")).to_contain_text("reach no outlet")
    page.wait_for_function(CHARTS_ARE_EMPTY)

    set_state(page, start=2)
    curve(page, "history")
    page.route("**/data/walk/frames*", lambda route: route.abort())
    set_state(page, start=3)
    expect(page.locator(".viewer-notice")).to_contain_text("does not answer")
    page.wait_for_function(CHARTS_ARE_EMPTY)
    page.faults.clear()


def test_a_followed_neighbour_has_its_odd_steps(page, dashboard, shared):
    files = shared / "spatial"
    network = read_network(files / "vesselvio_edges.csv", nodes=files / "vesselvio_vertices.csv").network
    neighbour = int(network.adjacency[[1632]].indices[-1])
    dataset = add_dataset(network, steps="spectrum")
    page.goto(dashboard.address("/walk", dataset=dataset.id, start=1632, node=neighbour, t=5))
    exact = exact_field(network.adjacency, [1632], 5)[neighbour]
    assert exact > 0.1
    assert curve(page, "history", 1)["5"] == pytest.approx(exact, rel=1e-3)
    expect(page.locator("[data-walk-chart=history] .legend")).to_contain_text("odd steps")


def test_the_address_keeps_up_with_play(page, dashboard):
    dataset = add_dataset(conduit(400), steps="spectrum")
    page.goto(dashboard.address("/walk", dataset=dataset.id, start=17, t=2))
    drawn(page)
    page.get_by_label("Play", exact=True).click()
    later = """() => {
        const shown = document.querySelector(".viewer-timeline [type=text]").value;
        return Number(shown) > 8 && document.querySelector(".viewer-play").title === "Pause" && [shown, location.href];
    }"""
    shown, address = page.wait_for_function(later).json_value()
    assert parse_qs(urlsplit(address).query)["t"] == [shown]
    page.goto(address)
    drawn(page)
    assert time_shown(page) == int(shown)


def coloured(picture):
    """Where a picture has colour, on a coarse grid and without the corner of the legend."""
    strength = Image.fromarray((255 * (np.ptp(np.asarray(picture, dtype=int), axis=2) > 50)).astype(np.uint8))
    return np.asarray(strength.resize((48, 24), Image.Resampling.BOX), dtype=float)[:, 12:].ravel()


def test_a_strip_and_a_video_of_a_zoomed_view_show_what_is_on_screen(page, dashboard):
    dataset = add_dataset(nx.complete_graph(7), steps="spectrum,layout")
    page.goto(dashboard.address("/walk", dataset=dataset.id, start=0, t=10))
    drawn(page)
    page.mouse.move(*on_page(page, spots(page, [3])[0]))
    page.mouse.wheel(0, -300)
    await_state(page, "camera", ".")
    settle(page)
    screen = pixels(page)
    page.get_by_label("Export", exact=True).click()
    page.get_by_label("Times", exact=True).fill("10 20")
    shown = spots(page, range(7))
    shown = shown[((shown > 0) & (shown < screen.shape[1::-1])).all(axis=1)]
    strip = printed_nodes(download(page, page.get_by_text("Save strip")).read_bytes())[0]
    assert 1 < len(shown) < 7
    assert len(strip) == 2 * len(shown)
    assert misfit(strip[: len(shown)], shown) < 0.005

    video = download(page, page.get_by_text("Save video")).read_bytes()
    script = """async (bytes) => {
        const video = Object.assign(document.createElement("video"), { muted: true });
        video.src = URL.createObjectURL(new Blob([new Uint8Array(bytes)]));
        await new Promise((done) => (video.addEventListener("ended", done), video.play()));
        const context = new OffscreenCanvas(480, 270).getContext("2d");
        context.drawImage(video, 0, 0, 480, 270);
        return [...context.getImageData(0, 0, 480, 270).data];
    }"""
    last = np.reshape(page.evaluate(script, list(video)), (270, 480, 4))[..., :3]
    height, width = np.multiply(screen.shape[:2], min(270 / screen.shape[0], 480 / screen.shape[1]))
    above, beside = round((270 - height) / 2), round((480 - width) / 2)
    assert np.corrcoef(coloured(last[above : 270 - above, beside : 480 - beside]), coloured(screen))[0, 1] > 0.8
