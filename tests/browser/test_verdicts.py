import numpy as np
import pytest
from playwright.sync_api import expect

from calibration.graphs import modular_graph, network_of
from tests.harness import add_dataset, panel, set_state, settle, show
from walkscope.motifs.flow import estimate_flow
from walkscope.motifs.recording import Recording
from walkscope.store.access import WHOLE_STORE

pytestmark = pytest.mark.slow


def test_the_links_page_gives_its_verdicts(dashboard, page, walkscope):
    modular = add_dataset(network_of(modular_graph(0)), "modular")
    show(page, dashboard.address("links", dataset=modular.id, tab="evaluation"))
    expect(panel(page, "rewirings")).to_contain_text("Its links can be predicted")
    set_state(page, tab="lcp")
    expect(panel(page, "correlation")).to_contain_text("It is organised in local communities")

    walkscope("get", "modules-demo", "--only", "spectrum")
    show(page, dashboard.address("links", dataset="modules-demo", tab="ontology"))
    page.get_by_role("button", name="Test against rewirings").click()
    settle(page)
    expect(panel(page, "go_verdict")).to_contain_text("The Gene Ontology supports the predictions")


def test_a_recording_without_flow_opens_on_its_verdict(dashboard, page):
    reading = estimate_flow(
        Recording.from_array(np.random.default_rng(0).normal(size=(4, 4_000)), 128), "theta"
    ).reading()
    dataset = WHOLE_STORE.create("noise", network=reading.network, report=reading.report.model_dump(mode="json"))
    show(page, dashboard.address("motifs", dataset=dataset.id, tab="weights"))
    expect(page.locator("main")).to_contain_text("No flow is found")
