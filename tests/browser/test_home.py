import pytest
from playwright.sync_api import expect

from tests.browser.viewing import click_node, drawn, legend, pixels, state
from tests.harness import settle, show


@pytest.mark.slow
def test_home_plays_a_walk_without_any_dataset_and_leads_to_ones_own_file(hosted, page):
    show(page, hosted.address())
    walk = page.locator(".welcome figure")
    expect(walk).to_contain_text("simulated")
    walk.get_by_label("Pause").click()
    drawn(page)
    assert "Chance of finding the cell" in legend(page) and "µm" in legend(page)
    paused = pixels(page)
    assert (paused.std(axis=2) > 20).mean() > 0.01, "some vessels are coloured"
    page.wait_for_timeout(300)
    assert (pixels(page) == paused).all()
    click_node(page, 100)
    assert state(page, "live") is None, "a click selects nothing here"
    walk.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_selector(".viewer:not([data-drawn])")
    walk.get_by_label("Pause").click()
    drawn(page)
    assert (pixels(page) != paused).any()

    page.emulate_media(reduced_motion="reduce")
    page.reload()
    expect(walk.get_by_role("button", name="Play", exact=True)).to_be_visible()
    page.locator(".kinds article", has_text="EEG").get_by_role("link", name="Open your file").click()
    settle(page)
    expect(page.locator(".guide")).to_contain_text("Drop one recording")
    expect(page.locator(".dropzone").first).to_be_visible()
