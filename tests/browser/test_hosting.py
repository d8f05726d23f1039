"""The hosted dashboard, under a URL prefix, behind nginx, with two browsers."""

import re
import subprocess
import sys
import urllib.request

import psutil
import pytest
from playwright.sync_api import expect

from tests.harness import ROOT, Dashboard, add_dataset, drop, free_port, is_listening, program, settle, show, wait_until
from walkscope.generators.classics import karate
from walkscope.store.access import WHOLE_STORE

NGINX = """daemon off; master_process off; pid {folder}/pid; error_log {folder}/log; events {{}}
http {{ access_log off; {temporary} server {{ listen 127.0.0.1:{port}; {location} }} }}"""


def start_nginx(folder, port, upstream):
    """With the location block that the docs give."""
    (location,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs" / "hosting.md").read_text(), re.DOTALL)
    temporary = " ".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    location = location.replace("8050", str(upstream)).replace("/walkscope/", "/lab/")
    (folder / "nginx.conf").write_text(NGINX.format(folder=folder, port=port, location=location, temporary=temporary))
    nginx = subprocess.Popen([program("nginx"), "-e", folder / "log", "-c", folder / "nginx.conf"])
    wait_until(lambda: is_listening(port), "nginx")
    return nginx


@pytest.mark.slow
def test_an_upload_is_private_until_it_is_shared_and_again_once_revoked(hosted, visitor, tmp_path):
    port = free_port()
    front = f"http://127.0.0.1:{port}/lab/"
    (tmp_path / "unpublished.csv").write_text("source,target\na,b\nb,c\nc,a\nc,d\nd,e\n")
    nginx = start_nginx(tmp_path, port, hosted.port)
    try:
        owner, other = visitor(), visitor()
        show(owner, f"{front}upload")
        drop(owner, "network", tmp_path / "unpublished.csv")
        owner.get_by_role("button", name="Import", exact=True).click()
        expect(owner.locator("main")).to_contain_text("is computed. Open a page", timeout=300_000)
        (uploaded,) = [each for each in WHOLE_STORE.datasets() if each.name == "unpublished"]
        overview = f"{front}overview?dataset={uploaded.id}"

        show(other, overview)
        expect(other.locator("main")).to_contain_text("There is no dataset")
        show(owner, overview)
        expect(owner.locator("main")).to_contain_text("It will be deleted on")
        owner.get_by_role("button", name="Make a share link").click()
        share_link = owner.get_by_label("Share link").input_value()
        assert share_link.startswith(f"{front}share/")

        show(other, share_link)
        expect(other.locator(".viewer[data-drawn]")).to_be_visible()
        expect(other.locator("main")).to_contain_text("Shared with you for reading")
        expect(other.get_by_role("link", name="Manage")).to_have_count(0)

        owner.get_by_role("button", name="Revoke it").click()
        settle(owner)
        show(other, overview)
        expect(other.get_by_role("alert")).to_contain_text(["There is no dataset"])
        expect(other.get_by_role("alert")).to_have_count(1)
        other.get_by_role("link", name="Centralities").click()
        settle(other)
        assert uploaded.id not in other.url and "There is no dataset" not in other.locator("main").inner_text()

        assert other.goto(share_link).status == 404
        expect(other.get_by_role("alert")).to_have_text("This link has been revoked, or its dataset has been deleted.")
        other.faults[:] = [fault for fault in other.faults if "404" not in fault]
    finally:
        nginx.terminate()
        nginx.wait()


@pytest.mark.slow
def test_a_killed_server_takes_its_worker_along_and_an_open_page_recovers(data_folder, page):
    dataset = add_dataset(karate(), steps="layout,spectrum")
    command = [sys.executable, "app.py", "--port", "{port}"]
    first = Dashboard(data_folder, command=command)
    show(page, first.address("datasets"))
    family = psutil.Process(first.process.pid).children(recursive=True)
    first.process.kill()
    wait_until(
        lambda: not any(each.is_running() and each.status() != "zombie" for each in family), "the worker to stop"
    )

    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.get_by_role("link", name=dataset.name, exact=True).click()
    with Dashboard(data_folder, "--no-worker", command=command, port=first.port) as second:
        expect(page.locator("main")).to_contain_text("7.6 steps")
        show(page, second.address("overview", dataset="karate"))
        page.get_by_role("button", name="Build").first.click()
        expect(page.locator("main")).to_contain_text("No worker is running")
        page.get_by_role("button", name="Start one").first.click()
        expect(page.locator("main")).not_to_contain_text("No worker is running")
        page.goto("about:blank")
    assert second.process.returncode == 0
    page.faults[:] = [fault for fault in page.faults if not re.search("ERR_CONNECTION_|did not respond", fault)]


@pytest.mark.slow
def test_bare_gunicorn_builds_the_first_demo_by_itself(data_folder):
    command = [sys.executable, "-m", "gunicorn", "--no-control-socket", "--bind", "127.0.0.1:{port}", "app:server"]
    with Dashboard(data_folder, command=command, demos=1) as server:
        assert b"Walkscope" in urllib.request.urlopen(server.url).read()
        assert wait_until(WHOLE_STORE.datasets, "the first demo")[0].manifest.public
