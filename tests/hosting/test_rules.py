"""Who may do what, at the level of HTTP."""

import dataclasses
import errno
import json
import subprocess
import sys

import numpy as np
import pytest

from benchmarks.client import panel_request, values_under
from pages.kit.cache import cached
from pages.kit.page import COMMANDS, PANELS
from pages.server.visitor import Sessions
from precompute.action import Compute, Precompute
from precompute.jobs import queue
from precompute.pipeline import precompute
from precompute.serving import PERSONAL_KEY
from tests.harness import ROOT, add_dataset
from walkscope.analysis import Engine
from walkscope.centrality.analyses import PageRank
from walkscope.generators.classics import karate
from walkscope.store import disk
from walkscope.store.access import WHOLE_STORE, Store

SECRET = "unpublished"


def own_store(client):
    client.get("/")
    with client.session_transaction() as session:
        return Store(session["visitor"])


def command(client, name, state, **arguments):
    return client.post(f"/data/command/{name}", json={"state": state, "arguments": arguments})


@pytest.fixture
def owner(server):
    return server.test_client()


@pytest.fixture
def private(owner):
    names = np.array([f"{SECRET}{number}" for number in range(34)], dtype=object)
    store = own_store(owner)
    dataset = store.create(SECRET, network=dataclasses.replace(karate(), names=names))
    precompute(Engine(store), dataset)
    return dataset


def test_no_panel_command_or_route_gives_an_upload_to_another_visitor(server, owner, private, monkeypatch):
    monkeypatch.setenv("WALKSCOPE_VISITOR_REQUESTS_PER_MINUTE", "100000")
    other, public = server.test_client(), add_dataset(karate(), "public", public=True)
    everywhere = dict.fromkeys(["upload", "other", "versus", "datasets", "second", "with"], private.id)
    states = [everywhere | {"dataset": private.id}, everywhere | {"dataset": public.id}]
    before = private.manifest

    seen_by_owner = [
        owner.post("/_dash-update-component", json=panel_request(name, states[0]))
        for name in ("overview.nodes", "shell.picker")
    ]
    assert all(SECRET in response.text for response in seen_by_owner)
    for state in states:
        for name in PANELS:
            response = other.post("/_dash-update-component", json=panel_request(name, state))
            assert response.status_code == 200
            assert SECRET not in response.text, name
            assert "error of its own" not in response.text, name
        for name in COMMANDS:
            assert SECRET.encode() not in command(other, name, state).data, name
    assert command(other, "shell.download_table", states[0], panel="overview.nodes").status_code == 404
    assert command(other, "shell.start_job", {}, action=Precompute(dataset=private.id).describe()).status_code == 404

    routes = [rule for rule in server.url_map.iter_rules() if rule.arguments & {"dataset_id", "file_id"}]
    assert len(routes) >= 6
    for rule in routes:
        path = rule.build({name: 0 if name == "number" else private.id for name in rule.arguments})[1]
        assert other.open(path, method=max(rule.methods - {"HEAD", "OPTIONS"}), json={}).status_code in (400, 404), path
    assert WHOLE_STORE.open(private.id).manifest == before


def test_the_wsgi_entry_is_hosted_whatever_the_environment_says(server, monkeypatch):
    add_dataset(karate(), SECRET)
    monkeypatch.setenv(PERSONAL_KEY, "1")
    response = server.test_client().post("/_dash-update-component", json=panel_request("datasets.body", {}))
    assert "Karate club" in response.text
    assert SECRET not in response.text


def test_importing_the_app_starts_and_writes_nothing(data_folder):
    script = "import app, psutil, threading; print(len(psutil.Process().children()), threading.active_count())"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "0 1\n"
    assert not data_folder.exists()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "[::1]:8050"}, 200),
        ({"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Origin": "http://localhost:9999"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_another_web_page_cannot_use_the_one_person_dashboard(server, monkeypatch, headers, status):
    monkeypatch.setitem(server.config, PERSONAL_KEY, "k")
    assert server.test_client().put("/data/upload?name=a.csv&key=k", data=b"a b", headers=headers).status_code == status
    assert len(WHOLE_STORE.everything()) == (status == 200)


def test_the_lab_password_guards_everything_but_health(server, monkeypatch):
    monkeypatch.setenv("WALKSCOPE_PASSWORD", "öpen sesame")
    client = server.test_client()
    assert [client.get(path).status_code for path in ("/", "/_dash-layout", "/data/jobs", "/health")] == [
        401,
        401,
        401,
        200,
    ]
    assert "not the password" in client.post("/walk", data={"password": "guess"}).text
    assert client.post("/walk?t=3", data={"password": "öpen sesame"}).location == "/walk?t=3"
    assert client.get("/_dash-layout").status_code == 200
    monkeypatch.setenv("WALKSCOPE_PASSWORD", "changed")
    assert client.get("/_dash-layout").status_code == 401


def test_one_visitor_is_slowed_and_the_others_are_not(server, owner, monkeypatch):
    other = server.test_client()
    own_store(owner), own_store(other)
    monkeypatch.setenv("WALKSCOPE_VISITOR_REQUESTS_PER_MINUTE", "3")
    assert [owner.get("/data/jobs").status_code for _ in range(4)] == [200, 200, 200, 429]
    assert other.get("/data/jobs").status_code == 200


def test_visitors_have_the_lower_limits(server, owner, monkeypatch):
    monkeypatch.setenv("WALKSCOPE_HOSTED_FILE_BYTES", "1kB")
    refused = owner.put("/data/upload?name=big.csv", data=bytes(2000))
    assert (refused.status_code, refused.json["error"]) == (413, "“big.csv” is larger than the limit of 1.0 KB.")
    assert owner.post("/_dash-update-component", json={"padding": "x" * 9_000_000}).status_code == 413
    monkeypatch.setitem(server.config, PERSONAL_KEY, "k")
    assert owner.put("/data/upload?name=big.csv&key=k", data=bytes(2000)).status_code == 200


def test_responses_are_compressed_private_and_keep_to_this_host(owner, private):
    request = panel_request("overview.picture", {"dataset": private.id})
    answer = owner.post("/_dash-update-component", json=request)
    assert answer.headers["Cache-Control"] == "private, no-store"
    assert answer.headers["Content-Security-Policy"].startswith("default-src 'self'")
    reply = next(each["data"] for each in answer.json["response"].values() if "data" in each)
    assert owner.get(reply["scene"]["urls"]["geometry"]).headers["Cache-Control"].startswith("private, max-age")
    assert owner.get("/", headers={"Accept-Encoding": "gzip"}).headers["Content-Encoding"] == "gzip"
    assert owner.get("/data/no-such-route").status_code == 404
    assert json.loads(owner.get("/health").text) == {"status": "ok", "worker": False}


def test_the_file_cache_is_bounded_in_bytes(server, monkeypatch):
    monkeypatch.setenv("WALKSCOPE_CACHE_BYTES", "35kB")
    with server.app_context():
        for number in range(10):
            cached([], number, lambda: bytes(10_000))
        assert cached([], 9, lambda: pytest.fail("the newest entry was dropped")) == bytes(10_000)
    assert 0 < disk.bytes_in(disk.folder("cache")) <= 35_000


def test_the_cache_can_be_redis(server, redis_url, monkeypatch):
    monkeypatch.setenv("WALKSCOPE_REDIS_URL", redis_url)
    with server.app_context():
        assert [cached([], "key", lambda value=value: value) for value in (1, 2)] == [1, 1]
    assert disk.bytes_in(disk.folder("cache")) == 0
    assert server.test_client().get("/data/jobs").status_code == 200


def test_a_cached_panel_follows_changes_and_rights(server, owner, private, monkeypatch):
    monkeypatch.setitem(PANELS, "overview.about", dataclasses.replace(PANELS["overview.about"], asks_for_cache=True))
    store, reader = own_store(owner), server.test_client()
    reader.get(f"/share/{store.share(private)}")

    def about(client):
        return client.post(
            "/_dash-update-component", json=panel_request("overview.about", {"dataset": private.id})
        ).text

    assert all("Manage" in about(owner) for _ in range(2))
    with monkeypatch.context() as undrawable:
        undrawable.setattr("pages.kit.answers.draw_panel", None)
        assert "Manage" in about(owner)
    assert SECRET in about(reader) and "Manage" not in about(reader)
    store.update(private, name="renamed", share=None)
    assert "renamed" in about(owner)
    assert "There is no dataset" in about(reader)


def test_a_panel_that_does_without_a_result_is_kept_until_a_job_may_bring_it(owner, monkeypatch):
    private = own_store(owner).create(SECRET, network=karate())
    wanted, drawings = PageRank().on(private), []

    def draw(visit):
        drawings.append(visit.stored(wanted))

    panel = dataclasses.replace(PANELS["overview.about"], draw=draw, asks_for_cache=True)
    monkeypatch.setitem(PANELS, "overview.about", panel)
    monkeypatch.setattr(PageRank, "is_quick", lambda *_: False)

    def watched_jobs():
        answer = owner.post("/_dash-update-component", json=panel_request("overview.about", {"dataset": private.id}))
        return list(next(values_under("jobs", answer.json)))

    assert watched_jobs() == watched_jobs() == []
    assert drawings == [None]
    job = queue.submit(own_store(owner), Compute.of(wanted))
    assert watched_jobs() == [job.id]
    queue.cancel(own_store(owner), job.id)
    Engine(WHOLE_STORE).result(wanted)
    assert watched_jobs() == []
    assert "pagerank" in drawings[-1]


def test_a_first_start_on_a_full_disk_serves_and_stores_its_secret_later(server, owner, data_folder, monkeypatch):
    def no_space(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(server, "session_interface", Sessions())
    monkeypatch.setattr(server, "secret_key", None)
    with monkeypatch.context() as full:
        full.setattr("os.fsync", no_space)
        assert owner.get("/").status_code == 200
    assert not (data_folder / "secret").exists()
    owner.get("/")
    assert server.secret_key == (data_folder / "secret").read_text()
