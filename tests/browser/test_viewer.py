import dataclasses

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.viewing import await_state, display, drawn, hover, legend, on_page, pixels, search, spots, state
from tests.harness import add_dataset, set_state
from walkscope.generators.voronoi import conduit

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def mesh(dashboard):
    network = conduit(400)
    sides = np.where(network.positions[:, 0] > np.median(network.positions[:, 0]), "east", MARKUP).astype(object)
    names = np.array([MARKUP, *network.names[1:]], dtype=object)
    return add_dataset(
        dataclasses.replace(network, names=names, attributes=pd.DataFrame({"side": sides})), steps="spectrum"
    )


def colourful(picture):
    """How many pixels are coloured, outside the legend."""
    return int((np.ptp(picture[:, 130:], axis=2) > 50).sum())


@pytest.mark.slow
def test_the_camera_moves_by_mouse_and_keyboard_and_survives(page, dashboard, mesh):
    page.goto(dashboard.address("/walk", dataset=mesh.id))
    drawn(page)
    nodes = range(0, 400, 40)
    home = spots(page, nodes)

    page.get_by_label("View along z").press("Enter")
    flat = mesh.network.positions[nodes, :2]
    apart = [np.linalg.norm(points - points[0], axis=1)[1:] for points in (spots(page, nodes), flat)]
    np.testing.assert_allclose(apart[0] / apart[1], apart[0][0] / apart[1][0], rtol=1e-4)  # the aspect ratio is true

    before = spots(page, nodes)
    page.mouse.move(*on_page(page, before[0]))
    page.mouse.wheel(0, -300)
    await_state(page, "camera", "zoom")
    page.wait_for_timeout(300)
    np.testing.assert_allclose(spots(page, nodes), before[0] + (before - before[0]) * np.exp(0.48), atol=1)

    page.locator(".viewer-surface").press("ArrowDown")
    page.keyboard.press("ArrowLeft")
    await_state(page, "camera", "yaw:0.16")
    turned = spots(page, nodes)
    set_state(page, start=5)
    page.reload()
    drawn(page)
    np.testing.assert_allclose(spots(page, nodes), turned, atol=0.5)
    page.locator(".viewer-surface").press("0")
    np.testing.assert_allclose(spots(page, nodes), home, atol=0.5)


def test_display_options_and_attributes(page, dashboard, mesh):
    page.goto(dashboard.address("/walk", dataset=mesh.id, click="follow"))
    drawn(page)
    whole = colourful(pixels(page))
    options = display(page)
    options.get_by_label("Hide low values").fill("0.6")
    drawn(page)
    page.keyboard.press("Escape")
    assert 0 < colourful(pixels(page)) < whole / 2
    display(page).get_by_label("Log scale").uncheck()
    drawn(page)
    assert "linear scale" in legend(page)

    page.get_by_label("Colour by").select_option(label="side")
    page.wait_for_function("document.querySelector('.viewer-surface').ariaLabel.includes('east')")
    search(page, "img src")
    await_state(page, "node", "^0$")
    display(page).get_by_label("Slab cut").select_option(label="Across x")
    options.get_by_label("Slab position").fill("1")
    options.get_by_label("Slab thickness").fill("0.5")
    page.keyboard.press("Escape")
    drawn(page)
    x = mesh.network.positions[:, 0]
    assert hover(page, spots(page, [x.argmax()])[0])[1] == "east"
    page.mouse.move(*on_page(page, spots(page, [x.argmin()])[0]))
    expect(page.locator(".viewer-tooltip")).to_be_hidden()
    assert page.locator("main img").count() == 0


@pytest.mark.slow
def test_two_fingers_zoom_and_a_lost_context_comes_back(page, dashboard, mesh):
    page.goto(dashboard.address("/walk", dataset=mesh.id))
    drawn(page)
    x, y = on_page(page, (400, 250))
    touch = page.context.new_cdp_session(page)
    for kind, reach in [("touchStart", [-40, 40]), ("touchMove", [-80, 80]), ("touchEnd", [])]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x + dx, "y": y} for dx in reach]})
    await_state(page, "camera", "zoom:2,")
    assert state(page, "start") is None

    drawn(page)
    before = pixels(page)
    page.evaluate("""() => new Promise((done) => {
        const canvas = document.querySelector(".viewer-stage canvas");
        const loss = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
        canvas.addEventListener("webglcontextlost", () => setTimeout(() => loss.restoreContext()));
        canvas.addEventListener("webglcontextrestored", () => done());
        loss.loseContext();
    })""")
    drawn(page)
    assert np.abs(pixels(page) - before).mean() < 0.5


def test_a_browser_without_webgl2_is_told(page, dashboard, mesh):
    page.add_init_script("""const getContext = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
            return kind === "webgl2" ? null : getContext.call(this, kind, ...rest);
        };""")
    page.goto(dashboard.address("/walk", dataset=mesh.id))
    expect(page.locator(".viewer-notice")).to_contain_text("needs WebGL2")


@pytest.mark.slow
def test_thirty_page_changes_leak_no_context_and_fetch_the_geometry_once(page, dashboard):
    page.add_init_script("""window.contexts = [];
        const getContext = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
            const context = getContext.call(this, kind, ...rest);
            if (kind === "webgl2") contexts.push(context);
            return context;
        };
        performance.setResourceTimingBufferSize(5000);""")
    page.set_viewport_size({"width": 1000, "height": 600})
    page.goto(dashboard.address("/walk", dataset=add_dataset(nx.path_graph(3), steps="spectrum,layout").id))
    for _ in range(15):
        page.wait_for_selector(".viewer[data-drawn]")
        page.get_by_role("navigation").get_by_text("Datasets").click()
        page.wait_for_selector(".viewer", state="detached")
        page.get_by_role("navigation").get_by_text("Walk", exact=True).click()
    drawn(page)
    assert page.evaluate("contexts.map((context) => context.isContextLost())") == [True] * 15 + [False]
    fetches = (
        "performance.getEntriesByType('resource').filter((each) => /geometry\\//.test(each.name) && each.transferSize)"
    )
    assert page.evaluate(f"{fetches}.length") == 1
