"""What is exported is what was on screen, and what was chosen."""

import re

import networkx as nx
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.harness import add_dataset, download, go_to, open_tab, panel, set_state, settle, show
from walkscope.generators.classics import karate

pytestmark = pytest.mark.slow
STEPS = "spectrum,layout,communities"


def saved(page):
    return download(page, page.get_by_role("button", name="Save", exact=True))


def saved_nodes(page):
    set_state(page, format="graphml")
    return pd.DataFrame.from_dict(dict(nx.read_graphml(saved(page)).nodes(data=True)), orient="index")


def test_after_k_2_6_and_2_the_export_holds_2_lists_it_and_lets_one_choose(hosted, page, visitor):
    dataset = add_dataset(karate(), "exported club", steps=STEPS, public=True)
    show(visitor(), hosted.address("communities", dataset=dataset.id, method="diffusion", k=2))  # another's result
    show(page, hosted.address("communities", dataset=dataset.id, method="diffusion", k=2))
    set_state(page, k=6, tab="measures")
    set_state(page, k=2, tab="map")
    go_to(page, "Overview")
    export = panel(page, "overview.export")
    expect(export.get_by_role("checkbox", name="Diffusion", checked=True)).to_have_text(["Diffusion communities (k=2)"])
    export.scroll_into_view_if_needed()
    report = re.sub("<script.*?</script>", "", saved(page).read_text(), flags=re.DOTALL)
    assert "(k=2)" in report and set(re.findall(r"\bk ?= ?(\d+)\b", report)) == {"2"}
    assert saved_nodes(page).filter(like="community").nunique().to_dict() == {"diffusion_community (k=2)": 2}

    export.get_by_text("Add others").click()
    export.get_by_role("checkbox", name="Diffusion communities (k=6)").click()
    settle(page)
    export.get_by_role("checkbox", name="Diffusion communities (k=2)").click()
    settle(page)
    assert saved_nodes(page).filter(like="community").nunique().to_dict() == {"diffusion_community (k=6)": 6}


def test_the_cut_just_made_and_the_last_outlets_are_exported_whole_or_for_a_selection(dashboard, page):
    graph = nx.relabel_nodes(nx.karate_club_graph(), "member {}".format)
    dataset = add_dataset(graph, "cut club", steps=STEPS)
    show(page, dashboard.address("communities", dataset=dataset.id))
    open_tab(page, "WalkTrap")
    for count in (3, 7, 3):
        set_state(page, cut=count)
    cut = pd.read_csv(download(page, page.get_by_role("button", name="Save this cut")), index_col="id")["community"]
    assert cut.nunique() == 3
    go_to(page, "Walk")
    for outlets in ("33", "5,33", "33"):
        set_state(page, outlets=outlets)

    go_to(page, "Overview")
    nodes = saved_nodes(page)
    assert nodes.filter(like="walktrap").squeeze().to_dict() == cut.to_dict()
    (times,) = nodes.filter(like="outlet")
    assert "member 33" in times and nodes[times].eq(0).sum() == 1

    set_state(page, selection="0,1,2,33")
    page.get_by_role("switch", name="Only the selected nodes").click()
    expect(panel(page, "overview.export")).to_contain_text("The 4 selected nodes")
    part = nx.read_graphml(saved(page))
    assert nx.utils.edges_equal(part.edges, graph.subgraph(f"member {n}" for n in (0, 1, 2, 33)).edges)
    assert dict(part.nodes(data=times)) == nodes.loc[list(part), times].to_dict()
