"""Looking at a viewer as a user does: its pixels, its hover text and its legend."""

import io
import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.harness import settle

DIGITS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")


def drawn(page):
    """Wait for the panels, for all of a walk's frames, and for the screen."""
    settle(page)
    page.wait_for_selector(".viewer[data-drawn]:not(:has([aria-busy=true]))")
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def as_number(text):
    return float(re.sub(r"^10(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", "1e", text).replace("×10", "e").translate(DIGITS))


def spots(page, nodes):
    """Where nodes are drawn, in pixels from the corner of the picture."""
    script = """async (nodes) => {
        const { viewerOf } = await import(walkscope.url("assets/viewer/index.js"));
        const { view, geometry } = viewerOf(document.querySelector(".viewer-mount, .live-walk")).picture();
        return nodes.map((node) => view.project(geometry.position(node)).slice(0, 2));
    }"""
    return np.array(page.evaluate(script, [int(node) for node in nodes]))


def on_page(page, spot):
    box = page.locator(".viewer-surface").bounding_box()
    return box["x"] + float(spot[0]), box["y"] + float(spot[1])


def click_node(page, node):
    page.mouse.click(*on_page(page, spots(page, [node])[0]))


def hover(page, spot):
    """The name and the value's text in the tooltip."""
    page.mouse.move(*on_page(page, spot))
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    name, detail = page.locator(".viewer-tooltip > *").all_inner_texts()
    return name, detail.rpartition(": ")[2]


def pixels(page):
    page.mouse.move(0, 0)
    expect(page.locator(".viewer-tooltip")).to_be_hidden()
    return np.asarray(Image.open(io.BytesIO(page.locator(".viewer-stage").screenshot())).convert("RGB"), dtype=float)


def legend(page):
    return page.locator(".viewer-surface").get_attribute("aria-label")


def search(page, text):
    page.get_by_label("Find a node by name").fill(text)
    page.keyboard.press("Enter")


def display(page):
    """Open the display options."""
    page.get_by_label("Display", exact=True).click()
    return page.get_by_label("Display options")


def state(page, key):
    return page.evaluate("(key) => walkscope.state.get(key)", key)


def await_state(page, key, pattern):
    page.wait_for_function(
        "([key, pattern]) => RegExp(pattern).test(walkscope.state.get(key) ?? '')", arg=[key, pattern]
    )


def time_shown(page):
    return int(page.get_by_label("Time in steps").input_value().replace(",", ""))


def type_time(page, t):
    page.get_by_label("Time in steps").fill(str(t))
    page.keyboard.press("Enter")
    await_state(page, "t", f"^{t}$")
    drawn(page)


def curve(page, name, trace=0):
    plot = f"document.querySelector('[data-walk-chart={name}] .js-plotly-plot')"
    page.wait_for_function(f"{plot}?.data?.[{trace}].x?.length > 3")
    page.wait_for_timeout(300)  # charts follow the frames at intervals
    return page.evaluate(f"Object.fromEntries({plot}.data[{trace}].x.map((t, i) => [t, {plot}.data[{trace}].y[i]]))")
