"""The steps of docs/tutorial.md, the numbers that it quotes, and its pictures."""

import re

import pytest
from playwright.sync_api import expect

from precompute.jobs.record import active_jobs
from tests.browser.viewing import await_state, drawn, search
from tests.harness import ROOT, download, drop, fact, go_to, panel, show, wait_until

TUTORIAL = ROOT / "docs" / "tutorial.md"


@pytest.mark.slow
def test_tutorial(dashboard, page, picture, tmp_path):
    text = " ".join(TUTORIAL.read_text().split())
    main = page.locator("main")

    page.emulate_media(reduced_motion="reduce")
    show(page, dashboard.address())
    drawn(page)
    picture(page, "tutorial-home")
    page.locator(".kinds article", has_text="vessels").get_by_role("link", name="Open your file").click()
    sample = page.locator(".card", has_text="With a node table")
    files = [
        download(page, sample.get_by_role("button", name=label, exact=True)).rename(tmp_path / f"simulated-{name}.csv")
        for label, name in (("Download", "vessels"), ("Download its node table", "vessels-nodes"))
    ]
    drop(page, "Drop a network", *files)
    expect(fact(page, "Lengths")).to_have_text("in µm")
    picture(page, "tutorial-check")
    main.get_by_role("button", name="Import", exact=True).click()
    expect(main).to_contain_text("Import report")
    wait_until(lambda: not active_jobs(), "the analyses")

    go_to(page, "Overview")
    drawn(page)
    counts = (fact(page, label).inner_text() for label in ("Nodes", "Edges", "Components"))
    assert "{} nodes and {} edges, in {} piece".format(*counts) in text
    picture(page, "tutorial-overview")

    go_to(page, "Walk")
    page.get_by_text("Crawl", exact=True).click()
    drawn(page)
    search(page, "p0")
    await_state(page, "start", r"\d")
    drawn(page)
    page.get_by_label("Time and its unit").fill("6 h")
    page.keyboard.press("Enter")
    await_state(page, "t", "^21600$")
    drawn(page)
    assert f"is {fact(page, 'Relaxation time τ').inner_text()}" in text
    picture(page, "tutorial-crawl")

    page.get_by_label("Export", exact=True).click()
    options = page.get_by_label("Export options")
    options.get_by_label("File type").select_option(label="PNG")
    options.get_by_label("Fits").select_option(label="One column")
    picture(download(page, page.get_by_text("Save figure")), "tutorial-figure")

    go_to(page, "Overview")
    report = download(page, panel(page, "overview.export").get_by_role("button", name="Save", exact=True))
    page.goto(report.rename(tmp_path / "report.html").as_uri())
    page.faults.clear()  # the address of the file itself
    for quoted in re.findall(r"^> (.+)$", TUTORIAL.read_text(), re.MULTILINE):
        for part in quoted.split("…"):
            expect(page.locator("#methods")).to_contain_text(part)
