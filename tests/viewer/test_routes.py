import json
import struct

import networkx as nx
import numpy as np
import pytest

from app import server
from pages.kit.visit import Visit
from pages.viewer.payload import scene_payload
from pages.walk.picture import picture
from precompute.adding import attach_file
from tests.harness import add_dataset
from tests.walks import exact_field
from walkscope.figures.scene import Scene
from walkscope.store import dataset as dataset_module
from walkscope.store.access import WHOLE_STORE


@pytest.fixture
def client():
    return server.test_client()


@pytest.fixture
def karate(monkeypatch):
    monkeypatch.setenv("WALKSCOPE_DEMOS", "0")
    return add_dataset(nx.karate_club_graph(), steps="spectrum,layout", public=True)


def packets(response):
    data = response.data
    while data:
        header, body = struct.unpack_from("<II", data)
        yield json.loads(data[8 : 8 + header]), np.frombuffer(data[8 + header : 8 + header + body], "<u2")
        data = data[8 + header + body :]


def frames(client, dataset, **query):
    return client.get("/data/walk/frames", query_string={"dataset": dataset.id, **query})


@pytest.mark.parametrize(
    ("query", "starts", "outlets"),
    [
        ({"start": "3,17"}, [3, 17], []),
        ({"from": "all"}, range(34), []),
        ({"start": "0", "outlets": "33,9"}, [0], [9, 33]),
    ],
)
def test_every_frame_is_the_exact_field(client, karate, query, starts, outlets):
    (plan, _), *streamed = packets(frames(client, karate, **query))
    assert [header["t"] for header, _ in streamed] == plan["times"]
    assert sum(header["opening"] for header, _ in streamed) == 1
    adjacency, floor = karate.network.adjacency, 1e-3 / 34
    for header, codes in streamed:
        exact = exact_field(adjacency, starts, header["t"], outlets)
        decoded = np.where(codes > 0, floor ** ((65535 - codes) / 65534), 0)
        np.testing.assert_allclose(decoded, exact, rtol=2e-4, atol=floor)
        distance = np.abs(exact - adjacency.sum(axis=1) / adjacency.sum()).sum() / 2
        assert header["measure"] == pytest.approx(1 - exact.sum() if outlets else distance, abs=1e-4)


def test_an_annotation_column_can_choose_starts_and_outlets(client, karate, tmp_path):
    (file := tmp_path / "roles.csv").write_text("id,role\n0,vein\n9,artery\n33,artery\n")
    attach_file(karate, "annotations", file, public=True)
    ((header, _),) = packets(frames(client, karate, start="is:role:vein", outlets="is:role:artery", times="6"))
    assert header["measure"] == pytest.approx(1 - exact_field(karate.network.adjacency, [0], 6, [9, 33]).sum())


def test_an_inlet_that_is_an_outlet_gets_a_notice_and_no_animation(karate):
    walk = picture.draw(Visit(WHOLE_STORE, {"dataset": karate.id, "start": "9", "outlets": "9,33"})).extra["walk"]
    assert walk["frames"] is None
    assert "no walker moves" in walk["notice"]


def test_frames_stay_within_the_byte_budget(client, karate, monkeypatch):
    monkeypatch.setenv("WALKSCOPE_FRAME_BYTES", str(2 * 34 * 7))
    assert sum(codes.nbytes for _, codes in packets(frames(client, karate, start="0"))) == 2 * 34 * 7


def test_a_walk_that_takes_too_long_is_stopped_with_a_message(client, karate, monkeypatch):
    monkeypatch.setenv("WALKSCOPE_STREAM_SECONDS", "1e-9")
    *_, (last, _) = packets(frames(client, karate, start="0", times="1000"))
    assert "was stopped" in last["error"]


@pytest.mark.parametrize("query", [{"start": "34"}, {"times": "-1"}, {"times": "1.5"}, {"times": "1" + "0" * 15}])
def test_a_walk_that_cannot_be_is_refused(client, karate, query):
    response = frames(client, karate, **query)
    assert response.status_code in (400, 413)
    assert response.json["error"].endswith(".")


def test_names_come_by_number(client, karate):
    assert client.get(f"/data/viewer/{karate.id}/names?nodes=33,2").json == ["33", "2"]
    assert client.get(f"/data/viewer/{karate.id}/names?nodes=34").status_code == 400


def test_a_private_dataset_has_no_routes_for_another_visitor(client, karate):
    paths = [f"/data/viewer/{karate.id}/{path}" for path in ("names?nodes=0", "search?text=1", "columns")]
    paths.append(f"/data/walk/frames?dataset={karate.id}")
    assert {client.get(path).status_code for path in paths} == {200}
    WHOLE_STORE.update(karate, public=False)
    assert {client.get(path).status_code for path in paths} == {404}


def test_the_address_of_the_geometry_holds_when_the_network_is_loaded_again(client, karate, monkeypatch):
    visit = Visit(WHOLE_STORE, {"dataset": karate.id})
    with server.test_request_context():
        address = scene_payload(visit, Scene(), karate)["urls"]["geometry"]
    monkeypatch.setattr(dataset_module, "_network", dataset_module._network.__wrapped__)  # as when two threads miss
    assert client.get(address).status_code == 200
