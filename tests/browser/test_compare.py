import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from calibration.specimens import specimen, with_edges_cut
from tests.harness import add_dataset, download, set_state, settle, show
from walkscope.generators.classics import karate
from walkscope.generators.voronoi import conduit


@pytest.mark.slow
def test_one_button_places_a_mesh_among_its_null_models(dashboard, page):
    mesh = add_dataset(conduit(200), "<b>mesh</b>")
    show(page, dashboard.address("compare", dataset=mesh.id, tab="nulls"))
    page.get_by_role("button", name="Build null models").click()
    settle(page)
    expect(page.locator("main")).to_contain_text("This network is spatially coherent")
    names = page.locator(".chart").first.locator(".xtick text")
    expect(names).to_have_text([mesh.name, "Voronoi", "Polar Voronoi", "Rewired"])

    set_state(page, k=500)
    expect(page.get_by_role("alert").first).to_contain_text("from 2 to 200")


@pytest.mark.slow
def test_the_region_that_lost_edges_is_mapped(dashboard, page):
    random = np.random.default_rng(0)
    mesh = add_dataset(with_edges_cut(specimen("Voronoi", "cross", 1_500, random), random), "cut")
    show(page, dashboard.address("compare", dataset=mesh.id, tab="nulls"))
    page.get_by_role("button", name="Test for heterogeneity").click()
    settle(page)
    expect(page.locator("main")).to_contain_text("It is heterogeneous", timeout=240_000)
    expect(page.locator(".ag-row").first).to_contain_text("mean degree")
    expect(page.locator(".chart").first.locator(".xtick text")).to_have_text(["cut", "Even, in its outline"])


@pytest.mark.slow
def test_a_generated_model_joins_the_comparison(dashboard, page):
    club = add_dataset(karate(), "club")
    show(page, dashboard.address("compare", dataset=club.id, compared=club.id, tab="generate", model="regular", k=3))
    page.get_by_label("Nodes", exact=True).fill("60")
    page.wait_for_url("**size=60**")
    settle(page)
    page.get_by_role("button", name="Generate", exact=True).click()
    page.get_by_role("button", name="Compare it").click()
    expect(page.locator(".ag-row").last).to_contain_text("regular-60-seed-0")
    settle(page)
    table = pd.read_csv(download(page, page.get_by_role("button", name="CSV")))
    assert table[["Nodes", "Edges", "k"]].to_numpy().tolist() == [[34, 78, 3], [60, 90, 3]]
    assert table["Relaxation time τ"][0] == pytest.approx(7.5602, abs=1e-4)
    assert table["Regularity"][1] == "all of degree 3"
