"""Every panel of the pages that follow a model, on awkward networks and without a browser."""

import networkx as nx
import numpy as np
import pytest

import app  # noqa: F401 (it registers the pages)
from pages.kit.page import PANELS
from pages.kit.visit import Visit
from pages.walk.asked_flow import asked_for
from pages.walk.frames import moments_at
from pages.walk.picture import picture
from tests.harness import add_dataset
from tests.walk.vessels import awkward, tubes
from walkscope.errors import InputError
from walkscope.figures.network import scene_figure
from walkscope.figures.scene import ColouredEdges, Groups, Scene, Values
from walkscope.store.access import WHOLE_STORE

NETWORKS = {
    "awkward": lambda: awkward(0),
    "directed": lambda: awkward(1, directed=True),
    "one segment": lambda: tubes([(0, 1)], 1, 1),
    "no lengths": lambda: nx.path_graph(4),
    "coincident": lambda: tubes([(0, 1), (1, 2)], positions=np.zeros((3, 3))),
}
STATES = [
    {"model": model, "microns": "2", **state}
    for model in ("steps", "crawl", "flow")
    for state in (
        {"from": "all", "turning": "1"},
        {"start": "0,1", "weights": "2,1", "outlets": "1", "inlets": "0", "show": "field"},
        {"outlets": "1", "show": "time", "blocked": "0"},
        {"start": "99", "inlets": "0", "outlets": "0", "values": "?", "speed": "-1"},
    )
] + [{"model": "diffusion"}, {"model": "flow", "microns": "1", "blocked": "0,1", "radius": "2", "selection": "0,1,2"}]


def visit_of(dataset, state):
    return Visit(WHOLE_STORE, {"dataset": dataset.id, **state})


@pytest.mark.parametrize(
    "name", ["awkward", *(pytest.param(name, marks=pytest.mark.slow) for name in list(NETWORKS)[1:])]
)
def test_the_walk_page_shows_a_walk_or_says_why_not(name):
    dataset = add_dataset(NETWORKS[name]())
    for state in STATES:
        for panel in PANELS.values():
            if panel.page.name == "walk" and panel.kind in ("body", "panel") and panel is not picture:
                panel.draw(visit_of(dataset, state))
        drawn = picture.draw(visit_of(dataset, state))
        walk, scene = drawn.extra["walk"], drawn.scene
        assert bool(walk["notice"]) != bool(walk["frames"] or scene.colouring or scene.edges), state
        if walk["frames"]:
            asked = asked_for(visit_of(dataset, state))
            model, start = asked.prepared(), asked.walk_start
            for moment in moments_at(model, start, model.frame_times(start, 8), asked.displaced_from):
                assert 0 <= moment.field.sum() < 1 + 1e-6, state


def test_the_address_gives_weights_and_a_direction():
    dataset = add_dataset(nx.DiGraph([("a", "b"), ("b", "c")]))
    asked = asked_for(visit_of(dataset, {"start": "1,2", "weights": "3,1", "direction": "against"}))
    assert asked.prepared().field(asked.walk_start, 1).tolist() == [0.75, 0.25, 0]
    with pytest.raises(InputError, match="3 weights for 2"):
        asked_for(visit_of(dataset, {"start": "1,2", "weights": "3,1,1"})).check()


@pytest.mark.parametrize("page", ["communities", "centralities"])
def test_the_other_pages_follow_a_crawl(page):
    dataset = add_dataset(awkward(0))
    state = {"model": "crawl", "microns": "1", "method": "diffusion", "measure": "gmfpt"}
    names = {"communities": ["overview", "heterogeneity", "entering"], "centralities": ["about", "distribution"]}[page]
    text = " ".join(str(PANELS[f"{page}.{name}"].draw(visit_of(dataset, state))) for name in names)
    assert "Cells crawl at 13 µm/min" in text
    assert "steps" not in text


def test_a_figure_colours_each_segment():
    network = awkward(0)
    ends, lengths = network.segments.ends, network.segments.lengths
    figure = scene_figure(network, network.positions, Scene(edges=ColouredEdges(ends, Values(lengths, "Length"))))
    (line,) = [trace for trace in figure.data if trace.line.colorbar.title.text == "Length"]
    np.testing.assert_allclose(line.line.color[::3], lengths)
    np.testing.assert_allclose(line.x[1::3], network.positions[ends[:, 1], 0], rtol=1e-6)
    groups = Groups((lengths > 1).astype(int), "Kind", ["short", "long"])
    figure = scene_figure(network, network.positions, Scene(edges=ColouredEdges(ends, groups)))
    assert [len(trace.x) // 3 for trace in figure.data if trace.name == "long"] == [(lengths > 1).sum()]
