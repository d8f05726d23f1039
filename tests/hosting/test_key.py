"""A dashboard for one person answers only those who have its key."""

import os
import re

import pytest

from precompute import serving
from precompute.serving import PERSONAL_KEY
from tests.harness import add_dataset
from walkscope.generators.classics import karate
from walkscope.store.access import WHOLE_STORE

KEY = "0123abcd"
FOLLOWED_LINK = {"Sec-Fetch-Dest": "document", "Sec-Fetch-Site": "cross-site"}


@pytest.fixture
def client(server, monkeypatch):
    monkeypatch.setitem(server.config, PERSONAL_KEY, KEY)
    return server.test_client()


@pytest.mark.parametrize("query", ["", "key=", "key=wrong", "key=é"])
def test_every_route_but_health_refuses_and_says_where_the_key_is(server, client, query):
    dataset = add_dataset(karate())
    examples = {"number": 0, "format": "png", "part": "film"}
    for rule in server.url_map.iter_rules():
        path = rule.build({name: examples.get(name, dataset.id) for name in rule.arguments})[1]
        for method in rule.methods - {"HEAD"}:
            body = {"state": {"upload": dataset.id}, "arguments": {}}
            response = client.open(path, method=method, json=body, query_string=query)
            assert response.status_code == (200 if path == "/health" else 401), path
            assert path == "/health" or ("printed in its terminal" in response.text and KEY not in response.text)
    assert client.post("/data/command/upload.delete", json=body, query_string=query).status_code == 401
    assert WHOLE_STORE.everything() == [dataset]


def test_a_browser_is_signed_in_and_loses_the_key_from_its_address(client):
    response = client.get(f"/walk?start=1,2&key={KEY}", headers=FOLLOWED_LINK)
    assert (response.status_code, response.location) == (303, "/walk?start=1,2")
    assert re.search("Max-Age=31536000; HttpOnly", response.headers["Set-Cookie"])
    assert client.get("/_dash-layout").status_code == 200


def test_a_script_needs_no_cookies(server, client):
    assert server.test_client(use_cookies=False).get(f"/data/jobs?key={KEY}").json == {}


def test_serve_prints_and_opens_one_lasting_key(server, data_folder, monkeypatch, capsys):
    opened = []
    monkeypatch.setattr(server, "config", server.config.copy())
    monkeypatch.setattr(serving, "_run_waitress", lambda server, listener: listener.close())
    monkeypatch.setattr(serving, "_can_open_browser", lambda: True)
    monkeypatch.setattr("webbrowser.open", opened.append)
    for _ in range(2):
        serving.serve("127.0.0.1", 0, hosted=False, with_worker=False, open_browser=True)
    key, page = (data_folder / "key").read_text(), data_folder / "open.html"
    assert len(key) == 64 and server.config[PERSONAL_KEY] == key
    assert capsys.readouterr().err.count(f"/?key={key}\n") == 2
    assert opened == [page.as_uri()] * 2 and f"/?key={key}" in page.read_text()
    assert os.name != "posix" or [each.stat().st_mode & 0o077 for each in (data_folder / "key", page)] == [0, 0]
