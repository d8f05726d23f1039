"""The Home page's studies and examples open on finished results, offline."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from benchmarks.client import panel_request, values_under
from pages.common.data_kinds import DATA_KINDS
from pages.common.studies import STUDIES, Stop, entry_address
from precompute.entry import demos

TOURS = {name: (study.entry, study.stops) for name, study in STUDIES.items()} | {
    f"example-{name}": (kind.example, [Stop(kind.example_page, "", kind.example_state)])
    for name, kind in DATA_KINDS.items()
}


@pytest.mark.parametrize(("entry", "stops"), TOURS.values(), ids=TOURS)
@pytest.mark.slow
def test_every_stop_shows_a_finished_result(entry, stops, walkscope, monkeypatch):
    from app import server

    monkeypatch.setenv("WALKSCOPE_DEMOS", "0")
    named = " ".join(str(value) for stop in stops for value in stop.state.values()).replace(",", " ").split()
    assert entry in demos()
    walkscope("get", *(name for name in demos() if name in (entry, *named)))

    client = server.test_client()
    for stop in stops:
        state = dict(parse_qsl(urlsplit(entry_address(entry, stop.path, **stop.state)).query))
        waiting = [f"{stop.path.strip('/')}.body"]
        while waiting:
            name = waiting.pop()
            answer = client.post("/_dash-update-component", json=panel_request(name, state)).json
            assert list(values_under("standIn", answer)) == [False], (name, str(answer)[:600])
            if name.endswith(".body") and "tab" in state:
                assert state["tab"] in values_under("value", answer)
            waiting += values_under("data-panel", answer)
