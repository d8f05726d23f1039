import pandas as pd
import pytest
from playwright.sync_api import expect

from precompute.entry import find_entry, install
from tests.browser.test_communities import click_point
from tests.browser.viewing import drawn
from tests.harness import compute_all, download, drop, open_tab, panel, settle, show
from tests.hits.test_page import RESULTS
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


def test_from_a_table_of_results_to_a_candidates_paths(dashboard, demo, page, tmp_path):
    RESULTS.to_csv(tmp_path / "edger.csv")
    show(page, dashboard.address("modules", dataset=demo.id, tab="candidates"))
    drop(page, "Drop a table of results", tmp_path / "edger.csv")
    expect(panel(page, "modules.found_hits")).to_have_text("20 nodes found, among 60 that were measured.")
    page.get_by_text("Up", exact=True).click()
    expect(panel(page, "modules.close_up")).to_contain_text("The 15 hits and the best 20 candidates")
    settle(page)
    compute_all(page)
    ranking = pd.read_csv(download(page, panel(page, "modules.ranking").get_by_role("button", name="CSV")))
    assert ranking["Name"].head(10).str.startswith("simTEL").all() and {"logFC", "FDR", "q-value"} < set(ranking)

    click_point(page, "modules.close_up", 3, 0)
    expect(panel(page, "modules.chosen_node")).to_contain_text("% from simTEL")
    expect(panel(page, "modules.close_up")).to_contain_text("Likeliest paths")
    expect(panel(page, "modules.sources")).to_contain_text("→")
    page.get_by_text("In the network", exact=True).click()
    settle(page)
    compute_all(page)
    drawn(page)
    open_tab(page, "Enriched terms")
    expect(panel(page, "modules.own_terms")).to_contain_text("Terms of your nodes")

    open_tab(page, "Candidates")
    page.get_by_role("link", name="Watch this walk").click()
    page.wait_for_url("**/walk?*")
    expect(page.locator("main")).to_contain_text("50% of the walkers go back to the start")
    drawn(page)
