import numpy as np
import pytest
from playwright.sync_api import expect

from precompute.actions.importing import Import
from precompute.jobs import queue
from tests.harness import drop, fact, settle, show
from walkscope.store.access import WHOLE_STORE

MARKUP = "<img src=x onerror=alert(1)>"


def press(page, name):
    page.locator("main").get_by_role("button", name=name, exact=True).click()


def confirm(page, name):
    press(page, name)
    page.locator("dialog").get_by_role("button", name=name).click()


def choose(page, label, option):
    page.locator("main").get_by_role("combobox", name=label, exact=True).or_(
        page.locator("main").get_by_role("textbox", name=label, exact=True)
    ).click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def current(page):
    return WHOLE_STORE.open(page.evaluate("window.walkscope.state.get('upload')"))


@pytest.mark.slow
def test_from_a_file_to_a_shaped_dataset(dashboard, page, tmp_path):
    rows = [
        f"g{node};g{(node + step) % 12};{weight};1" for node in range(12) for step, weight in ((1, "0,9"), (2, "0,2"))
    ]
    (edges := tmp_path / "ring.csv").write_text("\n".join(["from;to;effect;n", f"{MARKUP};g0;-0,8;1", *rows]))
    (empty := tmp_path / "empty.csv").write_text("source,target\n")
    (nodes := tmp_path / "info.tsv").write_text("#string_protein_id\tpreferred_name\tsize\ng0\tACT1\t375\nzz\tX\t1\n")

    show(page, dashboard.address("upload"))
    before = len(WHOLE_STORE.everything())
    drop(page, "Drop a network", empty)
    expect(page.locator(".toast")).to_contain_text("has a header but no edges")
    assert len(WHOLE_STORE.everything()) == before
    page.faults.clear()

    drop(page, "Drop a network", edges)
    expect(fact(page, "Edges")).to_have_text("25")
    expect(page.locator(".upload-rows")).to_contain_text(MARKUP)
    assert not page.locator("main img").count()
    choose(page, "Weight", "effect")
    expect(page.locator("main .notice-caution")).to_contain_text("1 negative weight")
    press(page, "Take absolute values")
    page.get_by_label("Minimum weight").fill("0.5")
    expect(fact(page, "Edges")).to_have_text("13")
    assert not current(page).is_read

    press(page, "Import")
    press(page, "Cancel")
    press(page, "Resume")
    expect(page.locator(".upload-steps").get_by_role("link", name="Walk")).to_be_visible()
    assert np.unique(current(page).network.weights).tolist() == [0.8, 0.9]

    drop(page, "Add a node table", nodes)
    expect(page.locator("main")).to_contain_text("info.tsv describes 1 node")
    page.get_by_label("Name", exact=True).fill("My ring")
    press(page, "Rename")
    expect(page.get_by_role("heading", name="My ring")).to_be_visible()

    page.get_by_role("link", name="Change the reading or the shape").click()
    expect(page.get_by_label("Minimum weight")).to_have_value("0.5")
    page.get_by_label("Minimum weight").fill("")
    expect(fact(page, "Edges")).to_have_text("25")
    press(page, "Apply and compute again")
    expect(page.locator(".card", has_text="Import report")).to_contain_text("Took the absolute value")
    expect(fact(page, "Edges")).to_have_text("25")
    network = current(page).network
    assert (network.n_nodes, network.n_edges, network.labels[network.index_of(["g0"])[0]]) == (13, 25, "ACT1")

    confirm(page, "Remove it")
    expect(page.locator("main")).to_contain_text("no attributes yet")
    assert current(page).network.labels is None

    confirm(page, "Delete")
    expect(page.locator(".dropzone", has_text="Drop a network")).to_be_visible()
    assert len(WHOLE_STORE.everything()) == before


@pytest.mark.slow
def test_questions_and_filters(dashboard, page, tmp_path):
    rows = ["a,b,2,40,8,vein", "a,b,3,55,6,artery", "b,é,1,20,4,vein", "é,d,4,35,4,capillary"]
    header = "source,target,weight,Length (µm),diameter,kind"
    (edges := tmp_path / "vessels.csv").write_text("\n".join([header, *rows]), "utf-8")
    (nodes := tmp_path / "nodes.csv").write_text("id,x,y\na,0,0\nb,1,0\né,1,1\nd,0,1\n", "cp1252")

    show(page, dashboard.address("upload"))
    drop(page, "Drop a network", edges)
    expect(page.locator("main .notice-caution")).to_contain_text("different weights, such as 2 and 3")
    press(page, "Add them up")
    expect(fact(page, "Weights as read")).to_have_text("1 to 5")
    expect(fact(page, "Lengths")).to_have_text("in µm")

    drop(page, "Drop a node table", nodes)
    press(page, "Windows (Western)")
    expect(fact(page, "Nodes")).to_have_text("4")
    choose(page, "Filter by a column", "kind")
    press(page, "vein")
    expect(fact(page, "Edges")).to_have_text("2")
    settle(page)
    press(page, "capillary")
    expect(page.get_by_label("Keep rows where")).to_have_value("kind = vein|capillary")
    expect(fact(page, "Edges")).to_have_text("3")

    page.get_by_text("Format, separator, first and last row").click()
    page.get_by_label("Last row").fill("4")
    page.get_by_label("Keep rows where").click()
    press(page, "Remove the filter")
    expect(fact(page, "Edges")).to_have_text("2")
    confirm(page, "Discard")


@pytest.mark.slow
def test_an_upload_belongs_to_its_browser(hosted, visitor):
    owner, stranger = visitor(), visitor()
    show(owner, hosted.address("upload"))
    owner.get_by_label("One edge on each line").fill("Hunter Hunted\nsecretA secretB\nsecretB secretC")
    press(owner, "Preview")
    press(owner, "It is a header")
    expect(fact(owner, "Edges")).to_have_text("2")
    dataset = current(owner)

    show(stranger, owner.url)
    expect(stranger.locator("main")).to_contain_text("There is no dataset")
    press(owner, "Import")
    expect(owner.locator(".upload-steps").get_by_role("link", name="Walk")).to_be_visible()

    show(stranger, hosted.address("upload"))
    assert dataset.name not in stranger.locator("body").inner_text()
    names = hosted.address(f"data/viewer/{dataset.id}/search", q="secret")
    assert (owner.request.get(names).status, stranger.request.get(names).status) == (200, 404)
    for command, arguments in [("delete", {}), ("rename", {"name": "Mine"}), ("start_import", {})]:
        body = {"state": {"upload": dataset.id}, "arguments": arguments}
        assert stranger.request.post(hosted.address(f"data/command/upload.{command}"), data=body).status == 404
    assert WHOLE_STORE.open(dataset.id).name == dataset.name

    confirm(owner, "Delete")
    expect(owner.locator(".toast")).to_contain_text("Deleted")


@pytest.mark.slow
def test_a_step_that_was_left_out_says_why_and_runs_when_asked(dashboard, page, tmp_path):
    rows = [f"g{node},g{(node + step) % 101}" for node in range(101) for step in range(1, 6)]
    (edges := tmp_path / "ring.csv").write_text("\n".join(["source,target", *rows]))
    show(page, dashboard.address("upload"))
    drop(page, "Drop a network", edges)
    press(page, "Import")
    expect(page.locator("main")).to_contain_text("Everything that runs unasked is computed", timeout=300_000)
    step = page.locator(".upload-step", has_text="Motifs against random networks")
    expect(step).to_have_attribute("title", "left out")

    page.get_by_text("Why some steps were left out").click()
    expect(page.get_by_text("It runs unasked up to 500 edges, and this network has 505.")).to_be_visible()
    press(page, "Compute")
    expect(step).to_have_attribute("title", "done", timeout=300_000)
    expect(page.locator("main")).to_contain_text("Everything is computed")


@pytest.mark.slow
def test_a_page_that_is_opened_before_the_file_is_read_fills_in_by_itself(dashboard, page, tmp_path):
    (edges := tmp_path / "pairs.csv").write_text("source,target\nab,cd\ncd,ef\nef,ab\nef,gh\n")
    dataset = WHOLE_STORE.create("still being read", files={"network": edges})
    with WHOLE_STORE.lock("manifests"):  # which keeps the import from storing the network
        queue.submit(WHOLE_STORE, Import(dataset=dataset.id))
        show(page, dashboard.address("modules", dataset=dataset.id, tab="candidates"), jobs=False)
        expect(page.locator("main")).to_contain_text("has not been imported yet")
    expect(page.locator(".dropzone", has_text="Drop a table of results")).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("has not been imported yet")
