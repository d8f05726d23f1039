"""The Home page's studies open on finished results, offline."""

import pytest

from benchmarks.client import panel_request, values_under
from pages.common.studies import STUDIES
from precompute.entry import demos


@pytest.mark.parametrize("study", STUDIES.values(), ids=STUDIES)
@pytest.mark.slow
def test_every_stop_shows_a_finished_result(study, walkscope, monkeypatch):
    from app import server

    monkeypatch.setenv("WALKSCOPE_DEMOS", "0")
    named = " ".join(str(value) for stop in study.stops for value in stop.state.values()).replace(",", " ").split()
    assert study.entry in demos()
    walkscope("get", *(name for name in demos() if name in (study.entry, *named)))

    client = server.test_client()
    for stop in study.stops:
        state = {"dataset": study.entry} | {key: str(value) for key, value in stop.state.items()}
        waiting = [f"{stop.path.strip('/')}.body"]
        while waiting:
            name = waiting.pop()
            answer = client.post("/_dash-update-component", json=panel_request(name, state)).json
            assert list(values_under("standIn", answer)) == [False], (name, str(answer)[:600])
            if name.endswith(".body") and "tab" in state:
                assert state["tab"] in values_under("value", answer)
            waiting += values_under("data-panel", answer)
