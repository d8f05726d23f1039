import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.harness import add_dataset, download, fact, panel, settle, show
from walkscope.generators.building import numbered_network
from walkscope.generators.classics import karate
from walkscope.readers.read import from_frame


def test_a_measure_is_chosen_scaled_selected_and_downloaded(dashboard, page):
    show(page, dashboard.address("centralities", dataset=add_dataset(karate(), steps="layout").id, against="degree"))
    page.get_by_label("Measure", exact=True).first.click()
    page.get_by_role("listbox").get_by_role("option", name="GMFPT").click()
    settle(page)
    expect(page.locator(".viewer-surface")).to_have_attribute("aria-label", re.compile("GMFPT"))

    page.locator('.ag-row[row-index="0"] .ag-cell').first.click()
    selected = panel(page, "selected")
    expect(selected).to_contain_text("Node 33")
    expect(selected).to_contain_text("12.43")

    settle(page)
    leaf = panel(page, "relation").locator(".points .point").nth(11)
    leaf.scroll_into_view_if_needed()
    leaf.click(force=True)
    expect(selected).to_contain_text("Node 11")

    page.get_by_text("Scaled 0 to 1").click()
    settle(page)
    table = pd.read_csv(download(page, page.get_by_role("button", name="CSV")), index_col="Node")
    betweenness = pd.Series(nx.betweenness_centrality(nx.karate_club_graph()))
    assert table["Betweenness (scaled)"].sort_index().tolist() == pytest.approx(list(betweenness / betweenness.max()))
    assert table.loc[[33, 11], "GMFPT (scaled)"].tolist() == [0, 1]


@pytest.mark.slow
def test_exact_values_replace_the_estimates_on_request(dashboard, page, monkeypatch):
    """A ring among isolated nodes is past the size that is set for exact values, and yet takes no time."""
    monkeypatch.setenv("WALKSCOPE_EXACT_CENTRALITY_NODES", "20000")
    ring = np.column_stack([np.arange(2_101), np.roll(np.arange(2_101), 1)])
    network = numbered_network(20_001, ring, np.random.default_rng(0).random((20_001, 3)))
    dataset = add_dataset(network, steps="path-centralities")
    show(
        page,
        dashboard.address("centralities", dataset=dataset.id, measure="betweenness", against="degree", node=700),
        jobs=False,
    )
    expect(panel(page, "about")).to_contain_text("Estimated from 2,000 random sources")
    expect(panel(page, "ranking")).to_contain_text("Betweenness (estimate)")
    page.get_by_role("button", name="Compute exact values").click()
    expect(panel(page, "about")).to_contain_text("The values are exact")
    expect(fact(page, "Betweenness")).to_contain_text(f"{1_050 * 1_049 // 2:,}")
    expect(panel(page, "ranking")).not_to_contain_text("estimate")
    expect(page.locator(".viewer-surface")).not_to_have_attribute("aria-label", re.compile("estimate"))


@pytest.mark.slow
def test_shortest_paths_switch_between_lengths_and_hops(dashboard, page):
    ring = pd.DataFrame({"source": list("abcde"), "target": list("bcdea"), "length": [1, 1, 1, 1, 9]})
    dataset = add_dataset(from_frame(ring).network, steps="layout")
    show(page, dashboard.address("centralities", dataset=dataset.id, measure="betweenness", against="degree"))
    for choice, sentence, expected in [
        ("By length", "add up the edges' lengths", [0, 3, 4, 3, 0]),
        ("By hops", "count hops", [1] * 5),
    ]:
        page.get_by_text(choice, exact=True).click()
        expect(panel(page, "about")).to_contain_text(sentence)
        settle(page)
        table = pd.read_csv(download(page, page.get_by_role("button", name="CSV")), index_col="Node").sort_index()
        assert table.filter(like="Betweenness").iloc[:, 0].tolist() == pytest.approx(expected)
