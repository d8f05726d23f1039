import networkx as nx
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.viewing import drawn, legend, search, state
from tests.harness import add_dataset, compute_all, download, drop, fact, open_tab, panel, settle, show
from walkscope.store.access import WHOLE_STORE


def click_point(page, chart, trace, point):
    """With the mouse, where Plotly has drawn it."""
    script = """(plot, [trace, point]) => {
        const { xaxis, yaxis } = plot._fullLayout, data = plot._fullData[trace], box = plot.getBoundingClientRect();
        return [box.x + xaxis._offset + xaxis.d2p(data.x[point]), box.y + yaxis._offset + yaxis.d2p(data.y[point])];
    }"""
    plot = panel(page, chart).locator(".js-plotly-plot")
    plot.scroll_into_view_if_needed()
    page.mouse.click(*plot.evaluate(script, [trace, point]), delay=100)


@pytest.mark.slow
def test_the_telomerase_study(shared, dashboard, page):
    yeast = shared / "yeast"
    show(page, dashboard.address("upload"))
    drop(page, "Drop a network", yeast / "string_v12_subset.txt")
    page.locator("main").get_by_role("button", name="Import", exact=True).click()
    expect(page.locator(".upload-steps").get_by_role("link", name="Walk")).to_be_visible(timeout=300_000)
    dataset = WHOLE_STORE.open(state(page, "upload"))

    show(page, dashboard.address("modules", dataset=dataset.id, tab="annotations"))
    drop(page, "Add annotation files", yeast / "truncated-pombase.gaf")
    expect(page.locator(".toast")).to_contain_text('"SPAC1006.03c", "SPAC1006.09"')
    expect(page.locator(".toast")).to_contain_text('"Q0010"')
    page.faults.clear()
    drop(
        page,
        "Add annotation files",
        yeast / "SGD_features.tab",
        yeast / "go_slim_mapping.tab",
        yeast / "goslim_yeast.obo",
    )
    expect(fact(page, "With a term")).to_have_text("3,874")

    open_tab(page, "Your nodes")
    page.get_by_label("Nodes of interest", exact=True).fill("EST1, est2, EST3\nTEL1 POP1")
    expect(page.locator("main")).to_contain_text("Not found in this network: POP1.")
    expect(panel(page, "modules.whereabouts")).to_contain_text("holds 4 of the 4 nodes found")
    expect(fact(page, "Communities in all")).to_have_text("339")
    expect(fact(page, "Their modularity")).to_have_text("0.5984")
    page.get_by_text("Parameters").click()
    page.get_by_role("switch", name="Use edge weights").uncheck()
    expect(panel(page, "modules.whereabouts")).to_contain_text("This has not been computed yet")
    settle(page)
    compute_all(page)
    expect(fact(page, "Communities in all")).to_have_text("333")
    expect(fact(page, "Their modularity")).to_have_text("0.5803")
    expect(fact(page, "Nodes")).to_have_text("171")
    expect(panel(page, "modules.highest")).to_contain_text("RAD51")
    sizes = pd.read_csv(download(page, panel(page, "modules.communities").get_by_role("button", name="CSV")))["Nodes"]
    assert sizes.max() == 774

    open_tab(page, "Keyword")
    page.get_by_role("textbox", name="Keyword").fill("telomer")
    expect(panel(page, "modules.verdict")).to_contain_text("Its 171 nodes hold 27 of the 174")
    for label, share in {
        "Share of the community": "15.8%",
        "Share of the network": "4.0%",
        "Share captured": "15.5%",
    }.items():
        expect(fact(page, label)).to_have_text(share)
    open_tab(page, "Enriched terms")
    expect(panel(page, "modules.own_terms")).to_contain_text("DNA repair")

    show(page, dashboard.address("communities", dataset=dataset.id))
    expect(page.locator("main")).to_contain_text("loosely attached groups. So this page opens on WalkTrap")
    expect(fact(page, "Largest")).to_have_text("688 nodes")


@pytest.mark.slow
def test_from_the_map_to_a_comparison_with_ones_own_labels(dashboard, page, tmp_path):
    dataset = add_dataset(nx.connected_caveman_graph(4, 9), steps="layout,entry-exit,walktrap,leiden")
    show(page, dashboard.address("communities", dataset=dataset.id))
    expect(fact(page, "Communities")).to_have_text("4")
    search(page, "10")
    panel(page, "communities.selection").get_by_role("button", name="Community 2").click()
    expect(panel(page, "communities.selection")).to_contain_text("Community 2 is shown alone")
    expect(panel(page, "communities.communities").locator(".is-selected")).to_have_count(1)
    drawn(page)
    traces = page.locator(".js-plotly-plot").evaluate("(plot) => plot.data.map((trace) => trace.customdata)")
    assert (traces[0], traces[-1]) == (list(range(9, 18)), [10])
    panel(page, "communities.communities").locator(".ag-row").nth(2).click()
    expect(panel(page, "communities.selection")).to_contain_text("Community 3 is shown alone")
    page.get_by_role("button", name="Show all").click()

    page.get_by_label("Communities k").fill("99")
    expect(panel(page, "communities.overview")).to_contain_text("from 2 to 36")
    page.get_by_label("Communities k").fill("3")
    expect(fact(page, "Communities")).to_have_text("3")
    open_tab(page, "Measures")
    page.get_by_label("At time t").fill("2")
    expect(panel(page, "communities.measure_table")).to_contain_text("at t = 2")
    drawn(page)
    assert "at t = 2" in legend(page)

    open_tab(page, "WalkTrap")
    expect(fact(page, "Communities")).to_have_text("4")
    click_point(page, "communities.modularity", 0, 1)
    expect(fact(page, "Communities")).to_have_text("2")
    expect(page.get_by_role("button", name="Cut at the maximum (4)")).to_be_visible()
    expect(page.get_by_label("Cut, in communities")).to_have_value("2")
    page.get_by_label("Cut, in communities").fill("4")
    expect(fact(page, "Communities")).to_have_text("4")

    open_tab(page, "Compare methods")
    page.get_by_label("A, on the left").first.click()
    page.get_by_role("listbox").get_by_role("option", name="WalkTrap").click()
    expect(fact(page, "ARI")).to_have_text("1")
    (labels := tmp_path / "halves.csv").write_text(
        "node,half\n" + "".join(f"{node},h{node // 18}\n" for node in range(36))
    )
    drop(page, "Add your own labels", labels)
    expect(fact(page, "NMI")).to_have_text("0.6667")  # 1 bit shared, of 2 and 1
    expect(panel(page, "communities.side_by_side")).to_contain_text("B: half")
