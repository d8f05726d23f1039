"""The frame around every page: its navigation, its width on a phone, and what it says of the server."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness import Dashboard, add_dataset, drop, fact, settle, show
from walkscope.generators.classics import karate
from walkscope.store.access import WHOLE_STORE

pytestmark = pytest.mark.slow
PHONE = {"width": 390, "height": 844}


def test_the_navigation_is_grouped_and_fits_a_laptop(dashboard, page):
    show(page, dashboard.address("datasets"))
    rail = page.get_by_role("navigation", name="Pages")
    expect(rail.get_by_role("heading")).to_have_text(["Data", "Walks", "Wiring", "Side by side"])
    expect(rail.locator("section").last.get_by_role("link")).to_have_text(["Compare", "Alignment"])
    expect(rail.get_by_role("link").last).to_be_in_viewport(ratio=1)


def test_on_a_phone_the_title_search_colour_menu_and_slider_are_usable(dashboard, visitor):
    dataset, page = add_dataset(karate(), steps="layout,spectrum"), visitor(viewport=PHONE)
    show(page, dashboard.address("walk", dataset=dataset.id))
    parts = {"h1": 200, ".viewer-search input": 140, '[aria-label="Colour by"]': 140, ".viewer-track input": 300}
    for selector, least in parts.items():
        box = page.locator(selector).first.bounding_box()
        assert box["width"] >= least and box["x"] >= 0 and box["x"] + box["width"] <= PHONE["width"], selector
    for name in ("Walk", "Upload", "Overview", "Links"):
        page.get_by_role("navigation").get_by_role("link", name=name, exact=True).click()
        settle(page)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], name


def test_a_panel_that_was_cut_off_is_asked_for_again(dashboard, page):
    dataset = add_dataset(karate(), steps="layout,spectrum")
    show(page, dashboard.address("communities", dataset=dataset.id, method="diffusion"))
    page.evaluate("window.isSamePage = true")
    page.route(re.compile("_dash-update|data/jobs"), lambda route: route.fulfill(status=502))
    page.get_by_label("Communities k").fill("5")
    expect(page.get_by_role("alert")).to_contain_text(["does not answer"])
    page.unroute_all()
    expect(fact(page, "Communities")).to_have_text("5")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert page.evaluate("window.isSamePage")
    page.faults.clear()


def test_a_browser_without_the_key_is_told_where_it_is_and_signs_in_with_it(dashboard, page):
    assert page.goto(f"{dashboard.url}datasets").status == 401
    expect(page.get_by_role("alert")).to_contain_text("printed in its terminal")
    page.get_by_label("Key").fill((dashboard.data / "key").read_text())
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Datasets", exact=True)).to_be_visible()
    assert page.url == f"{dashboard.url}datasets"
    page.faults[:] = [fault for fault in page.faults if "401" not in fault]


def test_an_open_page_says_that_the_password_has_changed(data_folder, page, tmp_path):
    def enter(password):
        page.get_by_label("Lab password").fill(password)
        page.keyboard.press("Enter")
        settle(page)

    flags, limits = ("--hosted", "--no-worker"), {"web_workers": 1, "hosted_file_bytes": "1kB"}
    with Dashboard(data_folder, *flags, password="first", **limits) as server:
        page.goto(server.address("upload"))
        enter("first")
        (small := tmp_path / "edges.csv").write_text("a,b\n")
        (large := tmp_path / "nodes.csv").write_text("a,1\n" * 1000)
        drop(page, "Drop a network", small, large)
        expect(page.get_by_role("alert")).to_contain_text("larger than the limit")
        assert WHOLE_STORE.everything() == []
    with Dashboard(data_folder, *flags, password="second", port=server.port, **limits):
        expect(page.get_by_role("alert")).to_contain_text("The lab password has changed.")
        page.get_by_role("button", name="Sign in").click()
        enter("second")
        expect(page.locator(".dropzone").first).to_be_visible()
    page.faults[:] = [fault for fault in page.faults if not re.search("401|413", fault)]
