import networkx as nx
import pytest
from playwright.sync_api import expect

from precompute.action import Compute
from precompute.jobs import queue
from tests.harness import Dashboard, add_dataset, panel, show
from walkscope.analysis import Engine
from walkscope.compiling import FIRST_USE
from walkscope.figures.analyses import Thumbnail
from walkscope.store import disk
from walkscope.store.access import WHOLE_STORE


@pytest.mark.slow
def test_a_job_that_compiles_says_why_it_is_slower(data_folder, page, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "kernels"))
    picture = Thumbnail().on(add_dataset(nx.karate_club_graph()))
    holding_the_job = disk.lock(f"result-{Engine(WHOLE_STORE).locate(picture).key}")  # after the layout that it needs
    with Dashboard(data_folder) as server, holding_the_job:
        queue.submit(WHOLE_STORE, Compute.of(picture))
        show(page, server.address(), jobs=False)
        panel(page, "shell.activity").get_by_text("1 job").click()
        expect(panel(page, "shell.activity").get_by_text(FIRST_USE)).to_be_visible()
        page.goto("about:blank")


@pytest.mark.slow
def test_a_page_says_so_while_its_server_compiles_for_a_panel(dashboard, page):
    show(page, dashboard.address())
    notice = page.locator(".first-use")
    page.route("**/data/jobs*", lambda route: route.fulfill(json={"compiling": True}))
    expect(page.locator("body.is-compiling")).to_be_attached()
    expect(notice).to_be_hidden()
    page.route("**/_dash-update-component", lambda route: None)  # left unanswered
    page.evaluate("walkscope.refresh(() => true)")
    expect(notice).to_be_visible()
    expect(notice).to_have_text(FIRST_USE)
    page.unroute("**/_dash-update-component")
    expect(notice).to_be_hidden()
