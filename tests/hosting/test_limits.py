"""What a visitor meets at a limit, and what a share link gives."""

import io
import subprocess
import sys
import time

import pytest

from benchmarks.client import panel_request, values_under
from pages.kit.page import PAGES, PANELS
from precompute.action import Compute
from precompute.actions.importing import AddNodeTable
from precompute.jobs import queue
from precompute.pipeline import precompute
from precompute.uploads import discard_abandoned
from tests.harness import ROOT
from tests.hosting.test_rules import command, own_store
from walkscope.analysis import Engine
from walkscope.errors import LimitError
from walkscope.generators.classics import karate
from walkscope.store import disk
from walkscope.store.access import WHOLE_STORE
from walkscope.walk.analyses.spectrum import Eigenpairs


@pytest.fixture
def client(server):
    return server.test_client()


@pytest.fixture
def dataset(client):
    return own_store(client).create("own", network=karate())


def upload(client, name="table.csv", content=b"id,size\nnobody,1\n"):
    return client.put(f"/data/upload?name={name}", data=content).json["id"]


def drawn(client, panel, **state):
    return client.post("/_dash-update-component", json=panel_request(panel, state))


def names():
    return [each.name for each in WHOLE_STORE.everything()]


def test_a_refused_command_takes_its_dropped_files_along_but_no_others(client, dataset):
    kept = own_store(client).attach(WHOLE_STORE.open(upload(client, "kept.csv")), dataset, "notes")
    for others in ([], [kept.id]):
        uploads = [upload(client), *others]
        assert command(client, "upload.add_table", {"upload": dataset.id}, uploads=uploads).status_code == 400
        assert names() == ["own", "kept.csv"]


def test_an_upload_goes_with_its_cancelled_job_or_when_abandoned(client, dataset, monkeypatch):
    store, awaited = own_store(client), upload(client, "awaited.csv")
    job = queue.submit(store, AddNodeTable(dataset=dataset.id, table=awaited))
    upload(client, "abandoned.csv")
    discard_abandoned()
    assert names() == ["own", "awaited.csv", "abandoned.csv"]
    monkeypatch.setattr("precompute.uploads.ABANDONED_SECONDS", 0)
    discard_abandoned()
    assert names() == ["own", "awaited.csv"]
    queue.cancel(store, job.id)
    assert names() == ["own"]


def test_two_uploads_at_once_cannot_pass_the_quota_together(client, monkeypatch):
    monkeypatch.setenv("WALKSCOPE_VISITOR_BYTES", "15kB")
    store = own_store(client)

    class Overtaken(io.BytesIO):
        def read(self, size):
            if not self.tell():
                store.receive("second", io.BytesIO(bytes(10_000)), 10_000)
            return super().read(size)

    with pytest.raises(LimitError, match="that a visitor may use"):
        store.receive("first", Overtaken(bytes(10_000)), 10_000)
    assert names() == ["second"]


def test_requests_are_counted_across_processes_and_refused_with_a_page(client, monkeypatch):
    visitor = own_store(client).visitor
    script = f"from pages.server.rates import limit_rate\nfor _ in range(5): limit_rate({visitor!r}, 9)"
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
    monkeypatch.setenv("WALKSCOPE_VISITOR_REQUESTS_PER_MINUTE", "5")
    page, data = client.get("/walk"), client.get("/data/jobs")
    assert (page.status_code, page.mimetype, page.headers["Retry-After"]) == (429, "text/html", "60")
    assert data.json["error"] in page.text
    later = time.time() + 61
    monkeypatch.setattr("time.time", lambda: later)
    assert client.get("/walk").status_code == 200


def test_a_preview_waits_for_a_slot(client, dataset, monkeypatch):
    monkeypatch.setenv("WALKSCOPE_VISITOR_JOBS", "1")
    monkeypatch.setattr("walkscope.readers.preview._QUICK_BYTES", 0)
    store = own_store(client)
    other = queue.submit(store, Compute.of(Eigenpairs().on(dataset)))
    large = store.create("large", files={"network": store.open(upload(client, content=b"a,b\n")).file()})

    refused = drawn(client, "upload.verdict", upload=large.id)
    assert "goes on by itself" in refused.text
    (watched,) = values_under("jobs", refused.json)
    assert client.get("/data/jobs?ids=slot").json["slot"]["revision"] == watched["slot"]
    queue.cancel(store, other.id)
    assert client.get("/data/jobs?ids=slot").json["slot"]["revision"] != watched["slot"]
    assert "Waiting in the queue" in drawn(client, "upload.verdict", upload=large.id).text


def stand_ins(client, page, dataset):
    """The panels of a page, as it opens, that are not drawn."""
    waiting, found = [f"{page}.body"], set()
    while waiting:
        answer = drawn(client, name := waiting.pop(), dataset=dataset.id).json
        waiting += values_under("data-panel", answer)
        found |= {name} if any(values_under("standIn", answer)) else set()
    return found


@pytest.mark.slow
def test_a_share_link_shows_what_the_owner_sees_and_stores_nothing(server, client, dataset):
    store, guest = own_store(client), server.test_client()
    precompute(Engine(store), dataset)
    guest.get(f"/share/{store.share(dataset)}")
    pages = [name for name, page in PAGES.items() if page.uses_dataset and f"{name}.body" in PANELS]
    stored = disk.bytes_in(dataset.path)
    for_guest = {page: stand_ins(guest, page, dataset) for page in pages}
    assert disk.bytes_in(dataset.path) == stored
    assert for_guest == {page: stand_ins(client, page, dataset) for page in pages}
    assert disk.bytes_in(dataset.path) > stored  # so the pages do open on results that the pipeline leaves out
