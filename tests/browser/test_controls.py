"""What is typed is what is used, and one cause gives one message."""

import networkx as nx
import pytest
from playwright.sync_api import expect

from precompute.action import Compute
from precompute.jobs import queue
from tests.harness import add_dataset, drop, fact, panel, settle, show
from walkscope.analysis import Engine
from walkscope.communities.analyses.diffusion import Diffusion
from walkscope.communities.analyses.measures import CommunitySummary
from walkscope.generators.classics import karate
from walkscope.store import disk
from walkscope.store.access import WHOLE_STORE
from walkscope.walk.analyses.spectrum import Eigenpairs

pytestmark = pytest.mark.slow
TYPE_AND_CLICK = """([input, text, label]) => {
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(input, text);
    input.dispatchEvent(new Event("input", { bubbles: true }));
    [...document.querySelectorAll("main button")].find((button) => button.textContent === label).click();
}"""


def type_and_click(page, field, text, button):
    """In one turn of the browser's loop, so that no pause comes between them on a slow machine."""
    expect(page.get_by_role("button", name=button, exact=True).first).to_be_visible()
    page.evaluate(TYPE_AND_CLICK, [page.get_by_label(field, exact=True).element_handle(), text, button])


def test_a_number_is_read_as_it_was_meant_and_a_click_does_not_overtake_it(dashboard, page, tmp_path):
    (edges := tmp_path / "typed.csv").write_text("source,target,weight\na,b,0.9\nb,c,0.6\nc,a,0.01\nc,d,0.0001\n")
    show(page, dashboard.address("upload"))
    drop(page, "Drop a network", edges)
    weight = page.get_by_label("Minimum weight")
    for text, kept in (("0,77", "1"), ("1e-3", "3")):
        weight.clear()
        weight.press_sequentially(text)
        expect(fact(page, "Edges")).to_have_text(kept)
        expect(weight).to_have_value(text)

    for text, button, kept in (("0,5", "Import", 2), ("0.005", "Apply and compute again", 3)):
        type_and_click(page, "Minimum weight", text, button)
        expect(page.locator(".card", has_text="Import report").locator("dd").nth(1)).to_have_text(str(kept))
        assert WHOLE_STORE.open("typed").network.n_edges == kept
        page.get_by_role("link", name="Change the reading or the shape").click()
        settle(page)


def test_a_refused_number_has_one_message_whose_button_mends_it(dashboard, page):
    dataset = add_dataset(karate(), steps="layout,spectrum")
    show(page, dashboard.address("communities", dataset=dataset.id, method="diffusion"))
    k, usual = page.get_by_label("Communities k"), fact(page, "Communities").inner_text()
    for text, message in (("2,5", "whole number"), ("500", "500")):
        k.fill(text)
        expect(page.get_by_role("alert")).to_contain_text([message])
        settle(page)
        expect(page.get_by_role("alert")).to_have_count(1)
        page.get_by_role("button", name="Reset “Communities k”").click()
        expect(fact(page, "Communities")).to_have_text(usual)
        expect(k).to_have_value("")

    k.fill("4")
    k.press("ArrowUp")
    page.locator("[data-typed=k] .stepper").first.click()
    expect(fact(page, "Communities")).to_have_text("6")


def test_compute_takes_what_was_just_typed_and_is_not_offered_for_what_a_job_will_give(dashboard, page):
    graph = nx.barabasi_albert_graph(3000, 2, seed=0)
    nx.set_node_attributes(graph, {node: (node % 50, node // 50) for node in graph}, "pos")
    dataset = add_dataset(graph, "forecast")
    compute = page.get_by_role("button", name="Compute", exact=True)
    with disk.lock(f"result-{Engine(WHOLE_STORE).locate(Eigenpairs().on(dataset)).key}"):  # holds the jobs
        show(page, dashboard.address("communities", dataset=dataset.id, method="diffusion", k=3))
        type_and_click(page, "Communities k", "7", "Compute")
        expect(panel(page, "shell.activity")).to_contain_text("1 job")
        (job,) = [each for each in queue.jobs_of(WHOLE_STORE) if dataset.id in each.datasets]
        assert job.action == Compute.of(Diffusion(k=7).on(dataset)).describe()
        queue.cancel(WHOLE_STORE, job.id)

        job = queue.submit(WHOLE_STORE, Compute.of(CommunitySummary(partition=Diffusion(k=7)).on(dataset)))
        page.reload()
        settle(page, jobs=False)
        expect(page.locator("main").get_by_role("progressbar")).to_have_count(1)
        expect(compute).to_have_count(0)
        queue.cancel(WHOLE_STORE, job.id)
        expect(compute.first).to_be_visible()
