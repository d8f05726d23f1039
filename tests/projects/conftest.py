"""Each project is a page of docs/projects, done as a new user would: with no data, and only by the visible controls."""

import pytest

from tests.harness import Dashboard, go_to, new_page, show


@pytest.fixture
def page(browser, data_folder):
    """On the Upload page of a dashboard of its own."""
    with Dashboard(data_folder) as dashboard:
        show(page := new_page(browser), dashboard.address(), jobs=False)
        go_to(page, "Upload")
        yield page
        page.context.close()
    assert page.faults == []
    assert "Traceback" not in dashboard.log.read_text()
