"""What every page shares: the picker, tables, charts, jobs, the theme, and the address."""

import csv
import dataclasses
import re

import networkx as nx
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.harness import add_dataset, download, panel, settle, show
from walkscope.analysis import Engine
from walkscope.generators.classics import karate
from walkscope.store import disk
from walkscope.store.access import WHOLE_STORE
from walkscope.walk.analyses.spectrum import Eigenpairs

MARKUP = "<img src=x onerror=alert(1)>"


def panels_asked_for(page):
    asked = []
    page.on(
        "request",
        lambda request: request.post_data and asked.extend(set(re.findall(r'"panel":"([\w.]+)"', request.post_data))),
    )
    return asked


def test_a_table_selects_saves_and_keeps_text_as_text_and_the_address_restores_it(dashboard, page):
    names = np.array([MARKUP, "=1+1", *map(str, range(2, 34))], dtype=object)
    dataset = add_dataset(dataclasses.replace(karate(), names=names), MARKUP, steps="layout,spectrum")
    show(page, dashboard.address("overview", dataset=dataset.id))
    expect(panel(page, "overview.about")).to_contain_text("7.6 steps")
    table = panel(page, "overview.nodes")
    expect(table.get_by_role("gridcell").first).to_have_text(MARKUP)
    assert page.locator("img[src=x]").count() == 0

    asked = panels_asked_for(page)
    table.get_by_role("gridcell", name="=1+1").click()
    expect(table.locator(".is-selected").first).to_contain_text("=1+1")
    assert "node=1" in page.url
    settle(page)
    assert set(asked) == {"shell.selection_bar"}
    for arrow, row in (("ArrowDown", 2), ("ArrowUp", 1)):
        expect(table.locator(".is-selected .ag-cell:focus")).to_have_count(1)
        page.keyboard.press(arrow)
        expect(table.locator(f'[row-index="{row}"] .ag-cell:focus')).to_have_count(1)
        page.keyboard.press("Enter")
        expect(table.locator(f'.is-selected[row-index="{row}"] .ag-cell:focus')).to_have_count(1)
    page.keyboard.press("Tab")
    expect(table.locator(".ag-cell:focus")).to_have_count(0)

    with download(page, table.get_by_role("button", name="CSV")).open(encoding="utf-8-sig") as saved:
        rows = list(csv.reader(saved))
    assert (len(rows), rows[1][:2]) == (35, [MARKUP, "16"])
    assert rows[2][0].endswith("=1+1") and not rows[2][0].startswith("=")
    panel(page, "overview.degrees").get_by_text("Save", exact=True).click()
    page.get_by_label("Chart options").get_by_label("File type").select_option("png")
    assert Image.open(download(page, page.get_by_text("Save chart"))).width == 2161  # 183 mm at 300 dpi

    asked.clear()
    page.get_by_label("Switch between light and dark").click()
    settle(page)
    assert sorted(asked) == ["overview.degrees", "overview.spectrum"]
    page.reload()
    settle(page)
    expect(page.locator("html")).to_have_attribute("data-mantine-color-scheme", "dark")
    expect(table.locator(".is-selected").first).to_contain_text("=1+1")


@pytest.mark.slow
def test_a_long_table_sorts_and_filters_and_a_job_is_started_cancelled_and_outlives_its_tab(dashboard, visitor):
    positions = np.random.default_rng(0).random((1500, 3))
    graph = nx.barabasi_albert_graph(1500, 2, seed=0)
    nx.set_node_attributes(graph, dict(enumerate(positions)), "pos")
    dataset, page = add_dataset(graph, "hubs"), visitor()
    show(page, dashboard.address("overview", dataset=dataset.id))

    table = panel(page, "overview.nodes")
    for expected in (min, max):
        table.get_by_text("Degree", exact=True).click()
        expect(table.locator('[row-index="0"] [col-id="c1"]')).to_have_text(str(expected(dict(graph.degree).values())))
    table.locator('[col-id="c0"] .ag-header-cell-filter-button').click()
    page.get_by_placeholder("Filter...").fill("1499")
    expect(table.locator('.ag-row [col-id="c0"]')).to_have_text(["1499"])
    page.keyboard.press("Escape")

    spectrum = panel(page, "overview.spectrum")
    with disk.lock(f"result-{Engine(WHOLE_STORE).locate(Eigenpairs().on(dataset)).key}"):  # holds the job
        spectrum.get_by_role("button", name="Compute").click()
        expect(spectrum).to_contain_text("Eigenpairs…")
        spectrum.get_by_role("button", name="Cancel").click()
        spectrum.get_by_role("button", name="Compute").click()
        expect(panel(page, "shell.activity")).to_contain_text("1 job")
        page.close()
        page = visitor()
        show(page, dashboard.address("overview", dataset=dataset.id), jobs=False)
        expect(panel(page, "overview.spectrum").get_by_role("progressbar")).to_be_visible()
    expect(panel(page, "overview.spectrum")).to_contain_text("The 256 eigenvalues")
    expect(panel(page, "overview.about")).to_contain_text("steps")


@pytest.mark.slow
def test_a_catalogue_entry_is_built_with_one_click_leads_a_study_and_its_report_stands_alone(dashboard, page, tmp_path):
    show(page, dashboard.address("datasets"))
    tile = page.locator(".tile", has_text="Les Misérables")
    tile.get_by_role("button", name="Build").click()
    expect(tile).to_contain_text("ready", timeout=300_000)
    assert tile.locator("img").evaluate("(image) => image.decode().then(() => image.naturalWidth)") == 520

    tile.get_by_role("link").click()
    settle(page)
    expect(page.get_by_label("Dataset", exact=True).first).to_have_value("les-miserables")
    report = download(page, page.get_by_role("button", name="Save", exact=True)).rename(tmp_path / "report.html")
    page.get_by_role("link", name="Walk", exact=True).click()
    settle(page)
    assert f"dataset={WHOLE_STORE.open('les-miserables').id}" in page.url

    page.get_by_role("link", name="Home").click()
    page.get_by_role("link", name="Which links are missing?").click()
    for tab, onward in [("Predictions", "Next"), ("Evaluation", "Next"), ("Local communities", "Try your own file")]:
        expect(page.get_by_role("tab", selected=True)).to_have_text(tab)
        page.locator(".guide").get_by_role("link", name=onward).click()
    expect(page.locator(".dropzone").first).to_be_visible()

    page.goto(report.as_uri())
    page.faults.clear()  # the address of the file itself
    expect(page.locator("#methods")).to_contain_text(re.compile(r"77 nodes and 254 edges.*seed 0.*numpy \d"))
    page.locator(".plot").nth(1).scroll_into_view_if_needed()
    expect(page.locator(".plot").nth(1).locator("canvas").first).to_be_visible()


def test_a_typed_field_does_not_bring_back_a_value_that_was_replaced(dashboard, page):
    show(page, dashboard.address("compare", tab="generate"))
    field = page.locator("[data-typed] input").first
    key, drawn_with = page.locator("[data-typed]").first.get_attribute("data-typed"), field.input_value()
    script = """async (key) => {
        const input = () => document.querySelector("[data-typed] input");
        walkscope.state.set({ [key]: 777 });
        while (input().value !== "777") await new Promise(requestAnimationFrame);
        walkscope.state.set({ [key]: null });
    }"""
    page.evaluate(script, key)
    page.wait_for_timeout(900)  # twice the field's delay
    expect(field).to_have_value(drawn_with)
    assert "777" not in page.url
