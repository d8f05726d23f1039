"""The selection: how it is made, how it travels, and what it becomes. And what pages remember."""

import dataclasses
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy.spatial import Delaunay

from tests.browser.viewing import await_state, click_node, drawn, legend, on_page, spots, state
from tests.harness import add_dataset, download, go_to, panel, pick, set_state, settle, show
from walkscope.generators.classics import karate
from walkscope.generators.voronoi import conduit
from walkscope.network import Network, numbered_names, subnetwork
from walkscope.selection import listed_nodes
from walkscope.store.access import WHOLE_STORE

CLUB = nx.karate_club_graph()
STEPS = "spectrum,layout,communities"


def bar(page):
    return page.get_by_role("group", name="Selection")


def press(page, label):
    bar(page).get_by_role("button", name=label, exact=True).click()
    settle(page)


def expect_selected(page, nodes):
    nodes = sorted(map(int, nodes))
    expect(bar(page).get_by_role("status")).to_contain_text(f"{len(nodes):,} node")
    settle(page)
    assert listed_nodes(state(page, "selection"), 10**6).tolist() == nodes


def paste(page, names):
    press(page, "Select…")
    bar(page).get_by_role("textbox").fill(names)
    press(page, "Select them")


def drag(page, tool, corners):
    page.get_by_label(f"Select with a {tool}").click()
    page.mouse.move(*on_page(page, corners[0]))
    page.mouse.down()
    for corner in corners[1:]:
        page.mouse.move(*on_page(page, corner))
    page.mouse.up()


def filter_by(table, page, column, text):
    table.locator(f'[col-id="{column}"] .ag-header-cell-filter-button').click()
    page.get_by_placeholder("Filter...").fill(text)
    expect(table.locator(".row-count")).to_have_attribute("data-shown", re.compile("of"))
    page.keyboard.press("Escape")


def test_a_community_is_taken_to_a_walk_and_each_page_and_dataset_is_as_it_was_left(dashboard, page):
    dataset = add_dataset(karate(), "travelling club", steps=STEPS)
    add_dataset(nx.path_graph(5), "another to travel to", steps=STEPS)
    show(page, dashboard.address("communities", dataset=dataset.name, method="diffusion", k=2))
    drawn(page)
    panel(page, "communities.communities").locator('[row-index="1"] [col-id="c0"]').click()
    expect(bar(page)).to_contain_text("Community 2")
    members = listed_nodes(state(page, "selection"), 34)
    assert (0 in members) != (33 in members) and 12 < len(members) <= 17
    await_state(page, "camera", "zoom")
    places, picture = spots(page, members)[:, 1], page.locator(".viewer-surface").first.bounding_box()
    assert (places.min() + places.max()) / 2 == pytest.approx(picture["height"] / 2, abs=1)

    press(page, "Walk from it")
    assert "/walk" in page.url and state(page, "k") is None
    assert listed_nodes(state(page, "start"), 34).tolist() == members.tolist()
    pick(page, "Dataset", "another to travel to")
    assert (state(page, "start"), state(page, "selection")) == (None, None)
    pick(page, "Dataset", dataset.name)
    expect_selected(page, members)
    assert listed_nodes(state(page, "start"), 34).tolist() == members.tolist()

    go_to(page, "Communities")
    expect(page.get_by_label("Communities k")).to_have_value("2")
    press(page, "Reset this page")
    assert state(page, "k") is None
    expect_selected(page, members)


@pytest.mark.slow
def test_clicks_outlines_and_rows_select_and_the_selection_grows_and_is_shown_alone(dashboard, page):
    network = (dataset := add_dataset(conduit(400), "outlined", steps="spectrum")).network
    show(page, dashboard.address("overview", dataset=dataset.id))
    drawn(page)
    places = spots(page, range(network.n_nodes))
    left, right = int(places[:, 0].argmin()), int(places[:, 0].argmax())
    click_node(page, left)
    expect_selected(page, [left])
    page.keyboard.down("Shift")
    click_node(page, right)
    page.keyboard.up("Shift")
    expect_selected(page, [left, right])
    press(page, "Add neighbours")
    graph = nx.Graph(network.edges.tolist())
    expect_selected(page, {left, right, *graph[left], *graph[right]})
    press(page, "Undo")
    expect_selected(page, [left, right])

    x, y = np.median(places, axis=0).round()
    arrow = np.array([(x - 120, y - 110), (x + 130, y), (x - 120, y + 110), (x - 20, y)])  # it is not convex
    drag(page, "lasso", arrow)
    upper, lower = (Delaunay(arrow[corners]).find_simplex(places) >= 0 for corners in ([0, 1, 3], [1, 2, 3]))
    expect_selected(page, np.flatnonzero(upper | lower))
    drag(page, "box", [(2, 2), (x, y)])
    boxed = np.flatnonzero((places < [x, y]).all(axis=1))
    expect_selected(page, boxed)
    drawn(page)
    assert "Selection" in legend(page)

    press(page, "Show it alone")
    go_to(page, "Centralities")
    set_state(page, measure="degree")
    drawn(page)
    focus = """async () => {
        const { viewerOf } = await import(walkscope.url("assets/viewer/index.js"));
        return [...viewerOf(document.querySelector(".viewer-mount")).picture().painted.codes];
    }"""
    assert np.flatnonzero(page.evaluate(focus)).tolist() == boxed.tolist()
    press(page, "Clear")
    page.go_back()
    settle(page)
    assert state(page, "selection") is None

    table = panel(page, "overview.nodes")
    table.locator('[row-index="1"] [col-id="c0"]').click()
    table.locator('[row-index="4"] [col-id="c0"]').click(modifiers=["Shift"])
    expect_selected(page, [1, 2, 3, 4])
    table.locator('[row-index="2"] [col-id="c0"]').click(modifiers=["Control"])
    expect_selected(page, [1, 3, 4])
    expect(table.locator('.is-selected [col-id="c0"]')).to_have_count(3)
    filter_by(table, page, "c0", "39")
    table.get_by_role("button", name="Select").click()
    expect_selected(page, [node for node, name in enumerate(network.names) if "39" in name])
    press(page, "Make it outlets")
    assert state(page, "outlets") == state(page, "selection")


@pytest.mark.slow
def test_a_visitor_selects_on_a_public_dataset_keeps_it_unseen_and_makes_it_a_dataset(hosted, visitor):
    dataset, page = add_dataset(karate(), "public club", steps=STEPS, public=True), visitor()
    show(page, hosted.address("overview", dataset=dataset.id))
    paste(page, "0, 1, 2\n33 nobody")
    expect(page.locator(".toast")).to_contain_text('Not found in this network: "nobody"')
    expect_selected(page, [0, 1, 2, 33])

    press(page, "Select…")
    bar(page).get_by_text("Attribute or result").click()
    pick(page, "Attribute or result", "club")
    pick(page, "Value", "Officer")
    bar(page).get_by_text("Add to it").click()
    press(page, "Select them")
    chosen = {0, 1, 2} | {node for node, club in CLUB.nodes(data="club") if club == "Officer"}
    expect_selected(page, chosen)
    press(page, "Select…")
    pick(page, "Attribute or result", "Number of neighbours")
    bar(page).get_by_text("Narrow it").click()
    bar(page).get_by_label("From").fill("3,5")
    press(page, "Select them")
    chosen = sorted(node for node in chosen if CLUB.degree[node] > 3)
    expect_selected(page, chosen)

    press(page, "Keep or export…")
    bar(page).get_by_label("Name").fill("<b>leaders</b>")
    press(page, "Keep it")
    press(page, "Clear")
    press(page, "Select…")
    bar(page).get_by_text("Kept", exact=True).click()
    press(page, "<b>leaders</b>")
    expect_selected(page, chosen)
    press(page, "Keep or export…")
    saved = pd.read_csv(download(page, bar(page).get_by_role("button", name="Save its nodes")))
    assert saved["id"].tolist() == chosen and saved["in <b>leaders</b>"].all() and "diffusion_community" in saved

    press(page, "Make it a dataset")
    expect(panel(page, "overview.about")).to_contain_text(f"{len(chosen)} of the 34 nodes of “public club”")
    drawn(page)
    part = WHOLE_STORE.open(state(page, "dataset"))
    assert (part.manifest.edges, state(page, "selection")) == (CLUB.subgraph(chosen).size(), None)

    stranger = visitor()
    show(stranger, hosted.address("overview", dataset=dataset.id))
    press(stranger, "Select…")
    bar(stranger).get_by_text("Kept", exact=True).click()
    expect(bar(stranger)).to_contain_text("None yet")
    assert "leaders" not in stranger.content()


@pytest.mark.slow
def test_half_of_200_000_nodes_travel_in_the_address_on_a_hosted_server(hosted, page):
    rng, count = np.random.default_rng(0), 200_000
    marks = pd.DataFrame({"mark": np.where(rng.random(count) < 0.5, "odd", "even").astype(object)})
    pairs = np.arange(count, dtype=np.int32).reshape(-1, 2)
    network = Network(numbered_names(count), pairs, positions=rng.random((count, 3)), attributes=marks)
    dataset = add_dataset(network, "large and public", steps="spectrum", public=True)
    page.set_viewport_size({"width": 1000, "height": 600})
    show(page, hosted.address("overview", dataset=dataset.id))
    filter_by(table := panel(page, "overview.nodes"), page, "c3", "odd")
    table.get_by_role("button", name="Select").click()
    expect_selected(page, odd := np.flatnonzero(marks["mark"] == "odd"))
    page.evaluate("localStorage.clear()")
    page.reload()
    expect_selected(page, odd)
    drawn(page)
    assert "ringed" in legend(page)
    press(page, "Add neighbours")
    expect_selected(page, np.union1d(odd, odd ^ 1))
    press(page, "Undo")
    expect_selected(page, odd)
    with page.expect_response("**/data/walk/frames") as frames:
        press(page, "Walk from it")
    assert (frames.value.status, frames.value.request.method) == (200, "POST")
    expect(page.locator("aside")).to_contain_text(f"{len(odd):,} nodes")


@pytest.mark.slow
def test_node_numbers_are_forgotten_when_the_network_is_read_anew(dashboard, page):
    dataset = add_dataset(karate(), "reshaped club", steps=STEPS)
    show(page, dashboard.address("walk", dataset=dataset.id, start=20))
    paste(page, "20")
    go_to(page, "Datasets")
    WHOLE_STORE.update(dataset, network=subnetwork(dataset.network, np.arange(1, 34)))
    go_to(page, "Walk")
    assert (state(page, "start"), state(page, "selection")) == (None, None)


@pytest.mark.slow
@pytest.mark.parametrize("count", [40, 1200])
def test_a_table_cuts_no_number_puts_blanks_last_and_saves_the_rows_shown(dashboard, page, count):
    values = np.resize([1.64e-19, np.nan, -1.23e-105, 1234567890.5, -0.0001234], count)
    columns = {"p": values, "kind": np.resize(np.array(["b", "", "a"], dtype=object), count)}
    columns |= {f"further {number}": np.arange(count) / 7 for number in range(4)}
    path = Network(numbered_names(count), np.c_[: count - 1, 1:count].astype(np.int32))
    dataset = add_dataset(dataclasses.replace(path, attributes=pd.DataFrame(columns)), f"measured {count}")
    page.set_viewport_size({"width": 1280, "height": 720})
    show(page, dashboard.address("overview", dataset=dataset.id))
    table = panel(page, "overview.nodes")
    table.locator('[row-index="2"] [col-id="c3"]').click()  # a selected row is bold
    cells = table.locator('.ag-cell[col-id="c3"]')
    expect(cells.first).to_have_text("1.64×10⁻¹⁹")
    is_whole = """(cells) => cells.map((cell) => {
        const range = document.createRange();
        range.selectNodeContents(document.createTreeWalker(cell, NodeFilter.SHOW_TEXT).nextNode() ?? new Text());
        return range.getBoundingClientRect().width <= (cell.querySelector(".ag-cell-value") ?? cell).clientWidth + 0.5;
    })"""
    assert all(cells.evaluate_all(is_whole))
    cut_by_the_edge = """(table) => [...table.querySelectorAll(".ag-cell.ag-right-aligned-cell")].filter((cell) => {
        const range = document.createRange();
        range.selectNodeContents(document.createTreeWalker(cell, NodeFilter.SHOW_TEXT).nextNode() ?? new Text());
        const text = range.getBoundingClientRect();
        const edge = table.querySelector(".table").getBoundingClientRect().right;
        return text.left < edge && edge < text.right;
    }).map((cell) => getComputedStyle(cell).color)"""
    colours = set()
    for width in (980, 1020, 1280):
        page.set_viewport_size({"width": width, "height": 720})
        settle(page)
        colours.update(table.evaluate(cut_by_the_edge))
    assert colours == {"rgba(0, 0, 0, 0)"}

    for first in ("−0.0001234", "1,234,567,890.5"):
        table.get_by_text("p", exact=True).click()
        expect(table.locator('[row-index="0"] [col-id="c3"]')).to_have_text(first)
    filter_by(table, page, "c4", "a")
    with page.expect_download() as saving:
        table.get_by_role("button", name="CSV").click()
    assert saving.value.suggested_filename == f"measured-{count}-Nodes-filtered.csv"
    wanted = pd.DataFrame(columns).query("kind == 'a'").sort_values("p", ascending=False, kind="stable")
    assert pd.read_csv(saving.value.path())["Name"].tolist() == wanted.index.tolist()
