"""Second thoughts on the Upload page."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.test_upload import current, press
from tests.harness import drop, fact, settle, show
from walkscope.store.access import WHOLE_STORE

pytestmark = pytest.mark.slow


def test_a_node_table_changes_only_when_the_change_is_applied(dashboard, page, tmp_path):
    (edges := tmp_path / "square.csv").write_text("source,target,weight\na,b,1\nb,c,2\nc,d,3\nd,a,4\n")
    (nodes := tmp_path / "nodes.csv").write_text("id,x,y\na,0,0\nb,0,1\nc,1,1\nd,1,0\n")
    (other := tmp_path / "other.csv").write_text("id,x,y,z\na,0,0,1\nb,0,1,2\nc,1,1,3\nd,1,0,4\n")
    show(page, dashboard.address("upload"))
    drop(page, "Drop a network", edges, nodes)
    press(page, "Import")
    files = len(WHOLE_STORE.everything())

    def replace_the_table():
        page.get_by_role("link", name="Change the reading or the shape").click()
        expect(page.locator("main")).to_contain_text("First rows of nodes.csv")
        press(page, "Remove it")
        expect(fact(page, "Coordinates")).to_have_text("from a layout")
        drop(page, "Drop a node table", other)
        expect(fact(page, "Coordinates")).to_have_text("3D")

    expect(fact(page, "Coordinates").and_(page.locator('[data-panel="upload.report"] *'))).to_have_text("2D")
    replace_the_table()
    press(page, "Keep it as it was")
    expect(fact(page, "Coordinates")).to_have_text("2D")
    assert len(WHOLE_STORE.everything()) == files

    replace_the_table()
    press(page, "Apply and compute again")
    expect(page.locator(".card", has_text="Import report")).to_contain_text("3D")
    assert current(page).network.positions[:, 2].tolist() == [1, 2, 3, 4]
    assert (current(page).manifest.files["nodes"], len(WHOLE_STORE.everything())) == ("other.csv", files)


def test_a_wrong_guess_of_recording_or_network_is_turned_round(dashboard, page, tmp_path):
    counts = np.random.default_rng(0).integers(-500, 500, (600, 4))  # whole numbers, as an amplifier gives them
    np.savetxt(path := tmp_path / "counts.csv", counts, fmt="%d", delimiter=",", header="Fz,Cz,Pz,Oz", comments="")
    show(page, dashboard.address("upload"))
    before = len(WHOLE_STORE.everything())
    drop(page, "Drop a network", path)
    press(page, "It is a recording")
    page.get_by_label("Sampling rate (Hz)").fill("100")
    expect(fact(page, "Length")).to_have_text("6 s")

    page.get_by_role("link", name="Upload", exact=True).click()
    settle(page)
    page.locator(".recording-files > div", has_text="counts.csv").get_by_role("button", name="Use").click()
    press(page, "It is a network")
    expect(page.locator("main")).to_contain_text("First rows of counts.csv")
    assert len(WHOLE_STORE.everything()) == before + 1
