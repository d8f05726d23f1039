import re

import networkx as nx
import pandas as pd
import pytest
from playwright.sync_api import expect

from precompute.adding import attach_file
from tests.harness import add_dataset, compute_all, download, drop, open_tab, panel, set_state, show
from walkscope.annotations.analyses import ROLE
from walkscope.annotations.demo import demo_network, write_demo_annotations


@pytest.mark.slow
def test_from_the_ranking_to_its_reasons_and_its_evaluation(dashboard, page, tmp_path):
    dataset = add_dataset(nx.karate_club_graph(), "club", steps="layout,links,lcp")
    show(page, dashboard.address("links", dataset=dataset.id))
    expect(panel(page, "trust")).to_contain_text("of the top pairs of CH2-L2 were hidden links")

    set_state(page, index="CAR")
    expect(panel(page, "ranking_table")).to_contain_text("9 pairs tie at rank 5; the list has 6, drawn at random")
    saved = pd.read_csv(download(page, panel(page, "ranking_table").get_by_role("button", name="CSV")))
    assert saved.iloc[0].tolist() == [1, 7, 13, 24, 0]
    panel(page, "ranking_table").locator('.ag-row[row-index="0"] .ag-cell').first.click()
    expect(panel(page, "reasons")).to_contain_text("Common neighbours: 0, 1, 2, 3.")
    expect(page).to_have_url(re.compile("pair=7-13"))
    expect(page.locator('.viewer-surface[aria-label*="Links among them"]')).to_be_visible()

    page.get_by_role("button", name="Show all predictions").click()
    expect(page.locator('.viewer-surface[aria-label*="Predicted by CAR"]')).to_be_visible()

    page.get_by_text("One node", exact=True).click()
    page.get_by_label("Find a node by name").fill("33")
    page.get_by_label("Find a node by name").press("Enter")
    expect(panel(page, "ranking_table")).to_contain_text("Links that CAR predicts for 33")
    expect(panel(page, "reasons")).to_contain_text("33 and 2")

    open_tab(page, "Evaluation")
    expect(panel(page, "outcome")).to_contain_text("Permutation test")
    set_state(page, to="90")
    expect(panel(page, "areas")).to_contain_text("from 10% to 90%")

    open_tab(page, "Local communities")
    expect(panel(page, "correlation")).to_contain_text("0.756")
    panel(page, "decomposition").locator(".scatterlayer .point").last.click(force=True)
    expect(page.locator('.viewer-surface[aria-label*="Chosen link"]')).to_be_visible()
    expect(panel(page, "community_links")).to_contain_text("1 row")

    expect(page.get_by_role("tab")).to_have_count(4)
    open_tab(page, "Known links")
    expect(page.get_by_role("tab", selected=True)).to_have_text("Known links")
    known = tmp_path / "string_interactions.tsv"
    known.write_text("#node1\tnode2\tcombined_score\n7\t13\t0.9\n0\t1\t0.5\n0\tstranger\t0.4\n")
    drop(page, "Drop a list of known links", known)
    expect(panel(page, "known_lists")).to_contain_text("prove nothing")
    saved = pd.read_csv(download(page, panel(page, "known_table").get_by_role("button", name="CSV")), index_col="Index")
    assert saved.loc["CAR", ["Known", "Mean confidence"]].tolist() == [1, 0.9]


@pytest.mark.slow
def test_validation_by_terms_and_random_maps_run_as_jobs(dashboard, page, tmp_path):
    dataset = add_dataset(demo_network(), "proteins")
    for path in write_demo_annotations(tmp_path):
        attach_file(dataset, ROLE, path)
    show(page, dashboard.address("links", dataset=dataset.id, tab="ontology", sparsified=2, largest=20, samples=2))
    expect(panel(page, "go_precision")).to_contain_text("Area under the precision curve")
    compute_all(page)
    expect(panel(page, "go_sparsification")).to_contain_text("Volume under the precision curve")
    expect(panel(page, "go_areas").get_by_role("columnheader", name="VUP's std. error")).to_be_visible()

    open_tab(page, "Random networks")
    compute_all(page)
    expect(panel(page, "maps").locator(".heatmaplayer image")).to_have_count(2)
