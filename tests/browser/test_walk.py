import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

from tests.browser.viewing import (
    as_number,
    await_state,
    click_node,
    curve,
    display,
    drawn,
    hover,
    legend,
    on_page,
    pixels,
    search,
    spots,
    time_shown,
    type_time,
)
from tests.harness import add_dataset, download, set_state
from tests.walks import exact_field
from walkscope.figures.palette import SEQUENTIAL
from walkscope.generators.voronoi import conduit
from walkscope.readers.read import read_network

LEVELS = np.linspace(0, 1, 101)
STOPS = np.array([ImageColor.getrgb(colour) for colour in SEQUENTIAL])
SCALE = np.stack([np.interp(LEVELS, np.linspace(0, 1, len(STOPS)), part) for part in STOPS.T], axis=1)


def level_of(pixel):
    """A pixel's place on the colour bar, allowing for a sphere's shading and the haze of distance."""
    shaded = [(SCALE * light) * (1 - haze) + 255 * haze for light in (0.9, 1, 1.08) for haze in (0, 0.08, 0.16, 0.25)]
    return LEVELS[np.linalg.norm(np.array(shaded) - pixel, axis=2).min(axis=0).argmin()]


def assert_shows(page, network, exact):
    """Pixels and hover values, at nodes from all along the colour bar."""
    low, high = map(as_number, re.search(r"log scale from (\S+) to ([^;\s]+?)(?:;|\. )", legend(page)).groups())
    coloured = np.flatnonzero(exact > 1.05 * low)
    ranked = coloured[np.argsort(exact[coloured])]
    nodes = ranked[np.linspace(0, len(ranked) - 1, 12).astype(int)]
    picture, errors = pixels(page), []
    for node, spot in zip(nodes, spots(page, nodes), strict=True):
        name, value = hover(page, spot)
        (in_front,) = network.index_of([name])
        assert as_number(value) == pytest.approx(exact[in_front], rel=0.006)
        if in_front == node:
            level = min(1, np.log(exact[node] / low) / np.log(high / low))
            errors.append(abs(level_of(picture[int(spot[1]), int(spot[0])]) - level))
    assert len(errors) >= 7
    assert np.sort(errors)[-3] < 0.06  # a ring or a name may cover two


def pick_and_play(page, dashboard, dataset, start, typed):
    network = dataset.network
    page.goto(dashboard.address("/walk", dataset=dataset.id))
    drawn(page)
    assert time_shown(page) > 0
    search(page, network.names[start])
    await_state(page, "start", f"^{start}$")
    drawn(page)
    display(page).get_by_label("Edges").uncheck()
    page.keyboard.press("Escape")

    assert curve(page, "history").keys() == curve(page, "measure").keys()
    curve(page, "history", 1)  # the odd steps are the last thing to be fetched
    opening, requests = time_shown(page), []
    page.on("request", lambda request: requests.append(request.url))
    page.get_by_label("Play", exact=True).click()
    playing = """(until) => {
        const plots = [...document.querySelectorAll("[data-walk-chart] .js-plotly-plot")];
        if (!plots.every((plot) => plot.data[0].x)) throw new Error("a curve vanished in playback");
        return Number(document.querySelector(".viewer-timeline [type=text]").value.replaceAll(",", "")) > until;
    }"""
    page.wait_for_function(playing, arg=1.5 * opening)
    page.get_by_label("Time", exact=True).press("ArrowLeft")  # scrubbing pauses
    await_state(page, "t", r"\d")
    drawn(page)
    # A new URL makes Chromium fetch the icon, and every open page asks now and then whether the server is up.
    assert [url for url in requests if "logo" not in url and not url.endswith("/data/jobs?ids=")] == []
    assert_shows(page, network, exact_field(network.adjacency, [start], time_shown(page)))

    type_time(page, typed)
    assert_shows(page, network, exact_field(network.adjacency, [start], typed))


@pytest.mark.slow
def test_the_vessels_follow_the_exact_field(page, dashboard, shared):
    files = shared / "spatial"
    network = read_network(files / "vesselvio_edges.csv", nodes=files / "vesselvio_vertices.csv").network
    pick_and_play(page, dashboard, add_dataset(network, "vessels", steps="spectrum"), start=1632, typed=301)
    expect(page.get_by_text("5,951.2 steps")).to_be_visible()
    expect(page.locator(".viewer-timeline")).to_contain_text("τ = 5,951")


@pytest.mark.slow
def test_a_small_mesh_follows_the_exact_field_under_a_prefix(page, hosted):
    pick_and_play(page, hosted, add_dataset(conduit(400), steps="spectrum", public=True), start=17, typed=9)


@pytest.mark.slow
def test_starts_curves_and_exports(page, dashboard):
    dataset = add_dataset(nx.karate_club_graph(), steps="spectrum,layout")
    adjacency = dataset.network.adjacency
    page.goto(dashboard.address("/walk", dataset=dataset.id, start="3,16", click="follow", t=5, step=0.77))
    drawn(page)
    assert time_shown(page) == 5
    search(page, "33")
    expect(page.get_by_text("Probability at node 33")).to_be_visible()
    drawn(page)
    exact = exact_field(adjacency, [3, 16], 4)
    assert curve(page, "history")["4"] == pytest.approx(exact[33], rel=1e-3)
    expect(page.locator("[data-walk-chart=history] .xtitle")).to_have_text("t (steps)")
    stationary = adjacency.sum(axis=1) / adjacency.sum()
    assert curve(page, "measure")["4"] == pytest.approx(np.abs(exact - stationary).sum() / 2, abs=1e-4)

    fixed_bar = legend(page)
    page.get_by_role("switch").click()
    page.wait_for_function("(bar) => document.querySelector('.viewer-surface').ariaLabel !== bar", arg=fixed_bar)
    highest = as_number(re.search(r"scale from \S+ to ([\d.]*\d)", legend(page))[1])
    assert highest == pytest.approx(exact_field(adjacency, [3, 16], 5).max(), rel=0.006)

    page.get_by_label("Time in steps").fill("-3")
    page.keyboard.press("Enter")
    expect(page.locator(".viewer-notice")).to_contain_text("whole number of steps")

    page.get_by_label("Export", exact=True).click()
    values = pd.read_csv(download(page, page.get_by_text("Save values")))
    np.testing.assert_allclose(values.probability, exact_field(adjacency, [3, 16], 5), atol=1e-7)
    page.get_by_label("Times", exact=True).fill("1, 3 1,001")
    page.get_by_label("File type").select_option("png")
    strip = Image.open(download(page, page.get_by_text("Save strip")))
    assert strip.width == 2161  # 183 mm at 300 dpi
    panels = np.array_split(np.asarray(strip, dtype=int)[: strip.height * 2 // 3], 3, axis=1)
    coloured = [(np.ptp(panel, axis=2) > 60).sum() for panel in panels]
    assert 0 < coloured[0] < coloured[2]  # the walkers spread

    page.keyboard.press("Escape")
    page.locator("[data-walk-chart=measure] .nsewdrag").click(position={"x": 4, "y": 20}, force=True)
    await_state(page, "t", "^1$")
    expect(page.get_by_label("Time in steps")).to_have_value("1")

    page.get_by_text("Add start", exact=True).click()
    await_state(page, "click", "add")
    search(page, "16")
    await_state(page, "start", "^3$")

    page.get_by_text("Every node").click()
    await_state(page, "from", "all")
    drawn(page)
    type_time(page, 2)
    name, value = hover(page, spots(page, [11])[0])
    assert as_number(value) == pytest.approx(exact_field(adjacency, range(34), 2)[int(name)], rel=0.006)


@pytest.mark.slow
def test_the_video_plays_and_changes(page, dashboard):
    dataset = add_dataset(nx.complete_graph(6), steps="spectrum,layout")
    page.goto(dashboard.address("/walk", dataset=dataset.id))
    drawn(page)
    page.get_by_label("Export", exact=True).click()
    video = download(page, page.get_by_text("Save video")).read_bytes()
    script = """async (bytes) => {
        const video = Object.assign(document.createElement("video"), { muted: true });
        video.src = URL.createObjectURL(new Blob([new Uint8Array(bytes)]));
        const context = new OffscreenCanvas(96, 54).getContext("2d");
        const stills = [];
        for (const event of ["playing", "ended"]) {
            await new Promise((done) => (video.addEventListener(event, done), video.play()));
            context.drawImage(video, 0, 0, 96, 54);
            stills.push([...context.getImageData(0, 0, 96, 54).data]);
        }
        return [video.videoWidth, video.videoHeight, stills];
    }"""
    width, height, stills = page.evaluate(script, list(video))
    first, last = np.reshape(stills, (2, 54, 96, 4))[..., :3]
    assert (width, height) == (1920, 1080)
    assert np.ptp(last[:25, :5], axis=2).max() > 25  # the colour bar
    assert np.abs(first - last)[:, 20:].max() > 25


@pytest.mark.slow
def test_outlets_by_click_box_and_attribute(page, dashboard):
    dataset = add_dataset(conduit(400), steps="spectrum")
    network = dataset.network
    page.goto(dashboard.address("/walk", dataset=dataset.id, start=17, click="outlet"))
    drawn(page)
    everywhere = spots(page, range(network.n_nodes))
    rightmost = int(everywhere[:, 0].argmax())
    click_node(page, rightmost)
    await_state(page, "outlets", f"^{rightmost}$")
    drawn(page)

    edge = np.sort(everywhere[:, 0])[19:21].mean()
    page.get_by_label("Select with a box").click()
    page.mouse.move(*on_page(page, (2, 2)))
    page.mouse.down()
    page.mouse.move(*on_page(page, (edge, everywhere[:, 1].max() + 5)))
    page.mouse.up()
    await_state(page, "outlets", "set:")
    drawn(page)
    outlets = [rightmost, *np.flatnonzero(everywhere[:, 0] < edge)]
    t, arrived = list(curve(page, "measure").items())[60]
    expect(page.locator("[data-walk-chart=measure] .xtitle")).to_have_text("t (even steps)")
    assert arrived == pytest.approx(1 - exact_field(network.adjacency, [17], int(t), outlets).sum(), abs=1e-4)

    set_state(page, outlets=f"range:z%20coordinate:{np.quantile(network.positions[:, 2], 0.9)}:")
    page.get_by_text("Time to an outlet", exact=True).click()
    await_state(page, "show", "time")
    drawn(page)
    free = np.flatnonzero(network.positions[:, 2] < np.quantile(network.positions[:, 2], 0.9))
    steps = (network.adjacency / network.adjacency.sum(axis=1)[:, None]).toarray()[np.ix_(free, free)]
    mean_times = dict(zip(free, np.linalg.solve(np.eye(len(free)) - steps, np.ones(len(free))), strict=True))
    name, value = hover(page, everywhere[network.positions[:, 2].argmin()])
    assert as_number(value) == pytest.approx(mean_times[int(name)], rel=1e-3)


def test_a_wrong_start_can_be_mended_with_a_click(page, dashboard):
    dataset = add_dataset(nx.path_graph(2), steps="spectrum,layout")
    page.goto(dashboard.address("/walk", dataset=dataset.id, start=7))
    drawn(page)
    expect(page.locator(".viewer-notice")).to_contain_text("numbered 0 to 1")
    click_node(page, 1)
    await_state(page, "start", "^1$")
    drawn(page)
    type_time(page, 1001)
    assert hover(page, spots(page, [0])[0]) == ("0", "1")
    page.keyboard.down("Shift")
    click_node(page, 0)
    await_state(page, "start", "^1,0$")
