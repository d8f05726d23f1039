import networkx as nx
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.viewing import await_state
from tests.harness import add_dataset, compute_all, download, drop, open_tab, set_state, settle, show
from walkscope.motifs.oscillators import oscillate
from walkscope.motifs.shapes import TRIADS

STEPS = "layout,motifs"


def two_sides(seed):
    sides = np.arange(16) // 8
    weights = np.random.default_rng(seed).random((16, 16)) + 0.4 * (sides[:, None] == sides)
    return nx.relabel_nodes(nx.DiGraph(weights * (1 - np.eye(16))), {0: "<b>first</b>"})


def card(page, title):
    return page.locator(".card", has=page.get_by_role("heading", name=title, exact=True))


@pytest.mark.slow
def test_a_weighted_matrix_goes_from_counts_to_clusters(dashboard, page):
    graph = two_sides(0)
    dataset, other = add_dataset(graph, "sides", steps=STEPS), add_dataset(two_sides(1), "more sides", steps=STEPS)
    show(page, dashboard.address("motifs", dataset=dataset.id, tau=0.8, networks=100))
    expect(page.locator(".motif-tile")).to_have_count(13)
    saved = pd.read_csv(download(page, card(page, "All motifs").get_by_role("button", name="CSV")))
    expected = nx.triadic_census(nx.DiGraph([(a, b) for a, b, weight in graph.edges(data="weight") if weight > 0.8]))
    assert saved["Count"].tolist() == [expected[motif.triad] for motif in TRIADS]

    page.get_by_role("button", name="Motif 238, clique").click()
    expect(card(page, "Motif 238: clique")).to_contain_text("4 instances share no node")
    expect(card(page, "Instances of motif 238")).to_contain_text(f"{expected['300']} row")
    set_state(page, null="degrees")
    expect(card(page, "z-scores")).to_contain_text("in-degree and out-degree only")

    open_tab(page, "Weights")
    page.get_by_label("Lower threshold").fill("0.75")
    expect(card(page, "The network at both ends")).to_contain_text("0.75")
    expect(card(page, "Weight matrix")).to_contain_text("<b>first</b>")

    open_tab(page, "Across thresholds")
    compute_all(page)
    expect(card(page, "Motifs at each threshold")).to_contain_text("169 rows")

    open_tab(page, "Apex ratio")
    expect(card(page, "Apex and hubs")).to_contain_text("Thresholds from 0.75")

    set_state(page, tab="across", scope="all")
    bubble = card(page, "Overexpressed motifs").locator(".scatterlayer .point").last
    tau = bubble.evaluate("(point) => point.__data__.data[0]")
    bubble.hover(force=True)
    expect(page.locator(".hovertext")).to_be_visible()
    bubble.click(force=True)
    await_state(page, "scope", "one")
    open_tab(page, "Apex ratio")
    expect(card(page, "Apex and hubs")).to_contain_text(f"above {tau:.4g}.")
    set_state(page, scope=None, tau=0.8)

    open_tab(page, "Clusters")
    page.get_by_role("button", name="Reset", exact=True).click()
    set_state(page, versus=other.id)
    expect(page.locator(".panel-scene canvas").first).to_be_visible()
    expect(page.locator(".panel-scene")).to_have_count(2)
    groups = pd.read_csv(download(page, card(page, "Nodes by cluster").get_by_role("button", name="CSV")))
    assert groups["Group"].tolist() == groups["In more sides"].tolist() == ["Cluster 1"] * 8 + ["Cluster 2"] * 8


def test_an_undirected_network_says_what_it_cannot_show(dashboard, page):
    dataset = add_dataset(nx.complete_graph(6), "clique", steps=STEPS)
    show(page, dashboard.address("motifs", dataset=dataset.id))
    expect(page.locator(".motif-tile")).to_have_count(2)
    expect(page.locator("main")).to_contain_text("only two motifs are possible")
    expect(card(page, "Motif 238: triangle")).to_contain_text("z is undefined")
    set_state(page, tab="clusters", motif=78)
    expect(page.locator("main")).to_contain_text("no instance of motif 78")
    expect(page.get_by_label("Clusters", exact=True).first).to_be_visible()


@pytest.mark.slow
def test_a_visitor_turns_a_recording_into_a_network_for_each_band(hosted, page, tmp_path):
    signals = oscillate(np.eye(5, k=1), 6, epochs=1, seconds=90)[0]
    frame = pd.DataFrame(signals.T, columns=["Fz", "Cz", "Pz", "Oz", "EOG"]).assign(T7=0)
    frame.to_csv(tmp_path / "rest.csv", index=False)
    show(page, hosted.address("upload"))
    drop(page, "Drop a network", tmp_path / "rest.csv")
    expect(page.locator("main")).to_contain_text("Give the sampling rate")
    page.get_by_label("Sampling rate (Hz)").fill("128")
    expect(page.locator("main")).to_contain_text("T7 is flat")
    set_state(page, out="4,5", hz="50-70")
    expect(page.locator("main")).to_contain_text("Nyquist rate, 64 Hz")
    set_state(page, hz=None, bands="theta,gamma")
    page.get_by_role("button", name="Make 2 networks").click()
    expect(card(page, "Ready")).to_contain_text("4 channels, 30 epochs of 3 s", timeout=180_000)

    page.get_by_role("link", name="Open rest-gamma").click()
    settle(page)
    expect(page.locator(".notice-caution")).to_contain_text("No flow is found")
