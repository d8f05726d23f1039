import re

import pytest
from playwright.sync_api import expect

from tests.harness import go_to, open_tab, show


@pytest.mark.slow
@pytest.mark.parametrize("server", ["dashboard", "hosted"])
def test_help_opens_beside_the_page_and_its_links_and_pictures_work(server, page, request):
    show(page, request.getfixturevalue(server).address("upload"))
    manual, button = page.frame_locator(".help-drawer iframe"), page.get_by_role("link", name="Help", exact=True)
    button.click()
    expect(manual.locator("h1")).to_have_text("How do I get my data in?")
    manual.get_by_role("link", name="an image of vessels").click()
    expect(manual.locator("h1")).to_contain_text("an image of vessels")
    assert manual.locator("img").first.evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 500
    page.keyboard.press("Escape")
    expect(page.locator(".help-drawer")).to_have_count(0)

    go_to(page, "Compare")
    open_tab(page, "Generate a model")
    expect(button).to_have_attribute("href", re.compile("evenness"))
    button.click()
    expect(manual.locator("h1")).to_have_text("Is my network the same everywhere?")
    page.get_by_label("Close the help").click()
    expect(button).to_be_focused()
