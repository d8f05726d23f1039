import networkx as nx
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from precompute.entry import find_entry, install
from tests.harness import add_dataset, compute_all, download, drop, go_to, panel, pick, set_state, settle, show
from walkscope.analysis import Engine
from walkscope.store.access import WHOLE_STORE

TRACES = """(name) => [...document.querySelectorAll(`[data-panel="alignment.${name}"] .js-plotly-plot`)]
    .flatMap((plot) => plot.data.map((trace) => trace.name))"""
NODE_ON_SCREEN = """(place) => {
    const plot = document.querySelector('[data-panel="alignment.both_networks"] .js-plotly-plot');
    const { glplot, dataScale } = plot._fullLayout.scene._scene;
    const nodes = plot._fullData.find((trace) => trace.customdata);
    const times = (v, m) => [0, 1, 2, 3].map((row) => v.reduce((sum, each, at) => sum + each * m[4 * at + row], 0));
    const { model, view, projection } = glplot.cameraParams;
    const point = [...["x", "y", "z"].map((axis, at) => nodes[axis][place] * dataScale[at]), 1];
    const [x, y, , w] = [model, view, projection].reduce(times, point);
    const box = glplot.canvas.getBoundingClientRect();
    return [box.x + box.width * (1 + x / w) / 2, box.y + box.height * (1 - y / w) / 2];
}"""


@pytest.mark.slow
def test_the_simulated_pair_from_its_pairs_to_its_files(dashboard, page):
    for name in ("microbiome-a", "microbiome-b"):
        install(find_entry(name), Engine(WHOLE_STORE))
    show(page, dashboard.address("alignment"))
    expect(panel(page, "outcome")).to_contain_text("100.0% of 114 shared names")
    kinds = {"Conserved", "Lost (only in G)", "Gained (only in H)", "Sign flipped", "Matches"}
    assert kinds <= set(page.evaluate(TRACES, "both_networks"))

    cell = panel(page, "pairs").locator('[row-index="2"] [col-id="c0"]')
    name = cell.inner_text()
    cell.click()
    settle(page)
    assert page.evaluate(TRACES, "signatures") == [f"G: {name}", f"H: {name}"]

    plot = panel(page, "both_networks")
    plot.scroll_into_view_if_needed()
    page.mouse.move(*page.evaluate(NODE_ON_SCREEN, 40))
    expect(plot.locator(".hovertext")).to_contain_text("↔")
    name = plot.locator(".hovertext").text_content().split()[0]
    page.mouse.down()
    page.mouse.up()
    expect(panel(page, "signatures")).to_contain_text(f"G: {name}")

    set_state(page, tab="quality", method="minaa")
    compute_all(page)
    expect(panel(page, "against_chance")).to_contain_text("Mean cost of a pair")
    listed = pd.read_csv(download(page, page.get_by_role("button", name="alignment_list.csv")), header=None)
    assert len(listed) == 115
    expect(panel(page, "measures")).to_contain_text(listed.iloc[0, 0])


@pytest.mark.slow
def test_a_heatmap_of_two_thousand_nodes_zooms_down_to_single_pairs(dashboard, page):
    g, h = (add_dataset(nx.powerlaw_cluster_graph(2000, 2, 0.3, seed=seed), "large").id for seed in (1, 2))
    show(page, dashboard.address("alignment", g=g, h=h, tab="similarity", method="names"))
    compute_all(page)
    heatmap = panel(page, "heatmap")
    expect(heatmap).to_contain_text("Each cell is the mean of 7 × 7 pairs")

    box = heatmap.locator(".nsewdrag").bounding_box()
    page.mouse.move(box["x"] + 0.5 * box["width"], box["y"] + 0.5 * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + 0.6 * box["width"], box["y"] + 0.6 * box["height"], steps=3)
    page.mouse.up()
    expect(heatmap).not_to_contain_text("Each cell is the mean")
    window = np.array(page.evaluate("window.walkscope.state.get('window')").split(","), dtype=int)
    np.testing.assert_allclose(window, [1000, 1200, 1000, 1200], atol=20)

    heatmap.get_by_role("button", name="Show all").click()
    expect(heatmap).to_contain_text("2,000 nodes of G")


@pytest.mark.slow
def test_a_visitor_uploads_correlation_matrices_and_a_biological_one(hosted, page, tmp_path):
    names = [f"<b>taxon {number}</b>" for number in range(12)]
    correlations = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 12)), columns=names).corr()
    correlations.to_csv(tmp_path / "dry.csv")
    (-correlations).to_csv(tmp_path / "wet.csv")
    correlations.iloc[1:].to_csv(tmp_path / "short.csv")
    show(page, hosted.address("alignment", tab="quality"))
    for label, file in (("Network G", "dry.csv"), ("Network H", "wet.csv")):
        panel(page, "inputs").locator("details").evaluate("(details) => details.open = true")
        drop(page, label, tmp_path / file)
    expect(panel(page, "measures")).to_contain_text("Choose one threshold for both networks")

    page.get_by_label("Least edge weight").fill("0.25")
    strong = int((correlations.abs() >= 0.25).sum().sum() - 12) // 2
    expect(panel(page, "measures")).to_contain_text(f"Conserved edges{strong}Of those, sign-flipped{strong}")
    expect(panel(page, "edges")).to_contain_text("<b>taxon")

    panel(page, "inputs").locator("details").evaluate("(details) => details.open = true")
    drop(page, "Biological matrix", tmp_path / "short.csv")
    expect(panel(page, "inputs")).to_contain_text("""no row for 1 of G's 12 nodes ("<b>taxon 0</b>")""")
    expect(panel(page, "measures")).to_contain_text(f"Edge correctness100.0% of G's {strong} edges")


@pytest.mark.slow
def test_a_matrix_waits_for_its_pair_follows_it_and_keeps_its_own_answer(dashboard, page, tmp_path):
    for name in ("microbiome-a", "microbiome-b"):
        install(find_entry(name), Engine(WHOLE_STORE))
    for name in ("ring g", "ring h", "ring in place of h"):
        add_dataset(nx.cycle_graph("abcd"), name)
    pd.DataFrame(1 - np.roll(np.eye(4), 1, axis=1), list("abcd"), list("abcd")).to_csv(tmp_path / "bio.csv")

    def partners():
        pairs = pd.read_csv(download(page, panel(page, "pairs").get_by_role("button", name="CSV")))
        return "".join(pairs.sort_values("In G")["In H"])

    show(page, dashboard.address("alignment", method="minaa"))
    panel(page, "inputs").locator("details").evaluate("(details) => details.open = true")
    drop(page, "Biological matrix", tmp_path / "bio.csv")
    expect(panel(page, "inputs")).to_contain_text("This pair is aligned without “bio.csv”")
    expect(panel(page, "outcome")).to_contain_text("Conserved edges")

    pick(page, "G", "ring g")
    pick(page, "H", "ring h")
    page.get_by_role("button", name="Costs: a low value means alike").click()
    settle(page)
    assert partners() == "bcda"
    pick(page, "H", "ring in place of h")
    go_to(page, "Datasets")
    go_to(page, "Alignment")
    expect(page.get_by_label("H", exact=True).first).to_have_value("ring in place of h")
    assert partners() == "bcda"

    set_state(page, g="microbiome-a", h="microbiome-b", matrix=None)
    expect(page.get_by_label("Its values are").first).to_have_value("Similarities")


@pytest.mark.slow
def test_the_experiment_runs_as_a_job(dashboard, page):
    show(page, dashboard.address("alignment", tab="experiment", sizes="10,30", repeats=2, change="flip"))
    compute_all(page)
    assert len(page.evaluate(TRACES, "grids")) == 2 * 2 * 3
    expect(panel(page, "accuracy")).to_contain_text("12 rows")
