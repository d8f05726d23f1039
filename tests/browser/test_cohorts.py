import zipfile

import numpy as np
import pandas as pd
import pytest
import tifffile
from playwright.sync_api import expect

from tests.cohorts.samples import brains, write_graphs
from tests.harness import add_dataset, download, drop, panel, pick, set_state, settle, show
from walkscope import Cohort
from walkscope.generators.voronoi import conduit
from walkscope.images.phantoms import vessel_tree

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::walkscope.errors.WalkscopeWarning")]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def cell(page, row, column):
    return panel(page, "specimen_sheet").locator(f'[row-index="{row}"] [col-id="{column}"]')


def test_dropped_files_become_a_tested_experiment(dashboard, page, tmp_path):
    names = [f"{group}_{number}.csv" for group in ("ko", "wt") for number in range(1, 5)]
    paths = write_graphs(tmp_path, [*names, "wt_5.csv"], lambda place: 20 + place + 10 * (place < 4))
    paths[-1].write_bytes(b"%PDF-1.4")
    show(page, dashboard.address("upload"))
    drop(page, "Drop a network", *paths)
    state = panel(page, "cohort_state")
    expect(state).to_contain_text("4 ko · 4 wt")
    expect(state).to_contain_text('"wt_5" is left out')
    expect(panel(page, "first_rows")).to_contain_text("First rows of ko_1.csv")

    for group, said in [
        ("<b>odd", '"<b>odd" has only one specimen'),
        ("", "no p can be below 0.057"),
        ("ko", "4 against 4"),
    ]:
        cell(page, 0, "group").click()
        cell(page, 0, "group").locator("input").fill(group)
        page.get_by_role("heading", name="Specimens").click()
        expect(state).to_contain_text(said)
    set_state(page, directed="true")
    press(page, "Read them all this way")
    press(page, "Compare the groups")
    expect(panel(page, "finding")).to_contain_text("all 70 relabellings")
    expect(panel(page, "one_measure").locator(".scatterlayer .point")).to_have_count(8)
    panel(page, "differences").get_by_text("Edges", exact=True).click()
    expect(panel(page, "one_measure")).to_contain_text("ko − wt, is 12")

    saved = pd.read_csv(download(page, panel(page, "differences").get_by_role("button", name="CSV")))
    expected = Cohort.read(paths, directed=True).compare().sort_values("p", kind="stable")
    np.testing.assert_allclose(saved[["Difference", "p", "q"]], expected[["difference", "p", "q"]])
    assert "directed = True" in download(page, page.get_by_role("button", name="Save the report")).read_text()

    show(page, dashboard.address("datasets"))
    expect(page.locator(".tile", has_text="4 ko · 4 wt").locator("img")).to_have_count(1)


def test_a_visitors_stack_shows_its_edges_and_can_be_shared(hosted, visitor, tmp_path):
    stack, groups = brains()
    np.save(tmp_path / "brains.npy", stack.transpose(1, 2, 0))
    show(page := visitor(), hosted.address("compare"))
    page.get_by_text("New cohort").click()
    drop(page, "Drop your specimens", tmp_path / "brains.npy")
    expect(panel(page, "cohort_state")).to_contain_text("Give each specimen its group")
    page.get_by_text("Paste groups").click()
    page.get_by_label("A line for each specimen").fill("\n".join(groups))
    press(page, "Use them")
    press(page, "Make a share link")
    link = page.get_by_label("Share link").input_value()
    press(page, "Compare the groups")
    set_state(page, view="edges", t_above=5)
    expect(panel(page, "edge_finding")).to_contain_text("A connected set of 4 edges on 5 nodes is stronger in control")
    expect(panel(page, "edge_picture").get_by_role("img", name="Set 1, p = 0.0011")).to_be_visible()
    set_state(page, top=20)
    press(page, "Make them datasets")
    expect(panel(page, "mean_network_links").get_by_role("link")).to_have_count(2)
    set_state(page, view="nodes")
    expect(panel(page, "node_finding")).to_contain_text("differ in 0")

    show(guest := visitor(), link)
    expect(panel(guest, "finding")).to_contain_text("all 924 relabellings")
    expect(guest.get_by_role("link", name="Specimens and groups")).to_have_count(0)
    show(stranger := visitor(), guest.url)
    expect(stranger.locator("main")).to_contain_text("It may have been removed, or be private")


def test_existing_datasets_make_a_cohort(dashboard, page):
    names = ["sham 1", "sham 2", "stroke 1", "stroke 2"]
    ids = [add_dataset(conduit(30, seed=seed), name).id for seed, name in enumerate(names)]
    show(page, dashboard.address("compare", compared=",".join(ids[:3])))
    press(page, "Make a cohort of these, to test groups")
    expect(panel(page, "cohort_state")).to_contain_text("2 sham · 1 stroke")
    page.get_by_text("Add existing datasets").click()
    set_state(page, joining=ids[3], joining_group="stroke")
    press(page, "Add them")
    expect(panel(page, "cohort_state")).to_contain_text("2 sham · 2 stroke")


def test_a_zip_of_networks_may_be_one_network_after_all(dashboard, page, tmp_path):
    with zipfile.ZipFile(tmp_path / "three.zip", "w") as archive:
        for path in write_graphs(tmp_path, ["a.csv", "b.csv", "c.csv"]):
            archive.write(path, path.name)
    show(page, dashboard.address("upload"))
    drop(page, "Drop a network", tmp_path / "three.zip")
    expect(panel(page, "cohort_state")).to_contain_text("3 specimens")
    press(page, "Choose one network")
    expect(panel(page, "verdict")).to_contain_text("holds several files")


def test_dropped_masks_are_given_their_voxel_size_once(dashboard, page, tmp_path):
    paths = [tmp_path / f"{group}_{number}.tif" for group in ("control", "narrowed") for number in (1, 2)]
    for path in paths:
        tifffile.imwrite(path, vessel_tree().mask((2, 2, 2)).astype(np.uint8), compression="zlib")
    show(page, dashboard.address("upload"))
    drop(page, "Drop a network", *paths)
    expect(page.locator("main")).to_contain_text("does not say how large its voxels are")
    set_state(page, voxel_x="2", voxel_y="2", voxel_z="2")
    press(page, "Read them all this way")
    expect(panel(page, "cohort_state")).to_contain_text("2 control · 2 narrowed")
    expect(page.locator("main")).not_to_contain_text("does not say how large its voxels are")
    pick(page, "Look at one specimen", "narrowed_2")
    expect(page.get_by_label("Look at one specimen").first).to_have_value("narrowed_2")
