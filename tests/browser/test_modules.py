import pytest
from playwright.sync_api import expect

from precompute.entry import find_entry, install
from tests.harness import panel, show
from walkscope.analysis import Engine
from walkscope.store.access import WHOLE_STORE

pytestmark = pytest.mark.slow


@pytest.fixture
def demo(dashboard):
    return install(find_entry("modules-demo"), Engine(WHOLE_STORE))


def test_the_open_community_follows_the_names_and_the_method(dashboard, demo, page):
    show(page, dashboard.address("modules", dataset=demo.id, tab="terms", names="simTEL1 simTEL2"))
    first_term = panel(page, "modules.own_terms").locator('.ag-row[row-index="0"]')
    expect(first_term).to_contain_text("simTEL")

    def open_another():
        panel(page, "modules.all_terms").locator('.ag-row[row-index="0"]').click()
        expect(first_term).to_contain_text("simRIB")

    open_another()
    page.get_by_label("Method").first.click()
    page.get_by_role("listbox").get_by_role("option", name="Leiden").click()
    expect(first_term).to_contain_text("simTEL")
    open_another()
    page.get_by_label("Nodes of interest", exact=True).fill("simGLY1, simGLY2")
    expect(first_term).to_contain_text("simGLY")


def test_pasted_names_become_the_selection_and_the_selection_can_be_the_hits(dashboard, demo, page):
    show(page, dashboard.address("modules", dataset=demo.id, tab="candidates"))
    page.get_by_label("Nodes of interest", exact=True).fill("simTEL1, simtel2, simTEL3 nobody")
    expect(page.locator("main")).to_contain_text("Not found in this network: nobody.")
    selection = page.locator(".selection-summary")
    expect(selection).to_have_text("Nodes of interest · 3 nodes")
    page.get_by_role("link", name="Overview", exact=True).click()
    page.get_by_role("button", name="Add neighbours").click()
    expect(selection).to_contain_text("and neighbours")
    grown = selection.inner_text().split(" · ")[1]

    page.get_by_role("link", name="Modules", exact=True).click()
    expect(panel(page, "modules.close_up")).to_contain_text("The 3 hits and")
    page.get_by_role("button", name=f"Use the selection ({grown})").click()
    expect(panel(page, "modules.found_hits")).to_have_text(f"{grown} found.")
