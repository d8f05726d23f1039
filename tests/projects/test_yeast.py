import json

import networkx as nx
import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy.stats import hypergeom

from tests.browser.test_communities import click_point
from tests.browser.viewing import drawn
from tests.figures.reading import texts
from tests.harness import ROOT, drop, open_tab, panel, settle
from tests.projects.doing import press, printed, saved_figure, saved_table, switch

HITS = ROOT / "docs" / "projects" / "simulated-hits.csv"
TERM = "telomere organization"


def write_processes(mapping, path):
    """GO slim's processes as a GMT file. Returns the genes of each."""
    rows = pd.read_csv(mapping, sep="\t", header=None).dropna(subset=[5])
    rows = rows[(rows[3] == "P") & (rows[4] != "biological_process")]
    genes = rows.groupby(4)[0].agg(set)
    path.write_text("".join("\t".join([name, "GO slim", *sorted(own)]) + "\n" for name, own in genes.items()))
    return genes


@pytest.mark.slow
def test_from_hits_to_candidates_their_terms_and_a_subnetwork(page, picture, shared, tmp_path):
    network = shared / "yeast" / "string_v12_subset.txt"
    drop(page, "Drop a network", network, shared / "yeast" / "SGD_features.tab")
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("heading", name="Import report").wait_for()
    page.get_by_role("navigation").get_by_role("link", name="Modules").click()
    page.get_by_role("tab", name="Candidates").click()
    drop(page, "Drop a table of results", HITS)
    page.get_by_text("Not found in this network: POP1").wait_for()
    page.get_by_role("heading", name="The 12 hits and the best 20 candidates").wait_for()
    settle(page)
    page.mouse.move(0, 0)
    picture(page, "yeast-1-candidates")
    hits, candidates = (saved_table(page, name).set_index("Id") for name in ("own_hits", "ranking"))
    graph = nx.read_weighted_edgelist(network)
    scores = nx.pagerank(graph, 0.5, dict.fromkeys(hits.index, 1), tol=1e-14)
    assert candidates["Score"].to_dict() == pytest.approx({node: scores[node] for node in candidates.index}, abs=1e-6)
    by_name = candidates.set_index("Name")["q-value"]
    assert by_name[["YKU80", "RIF2", "RAD50", "SIR4"]].max() < 0.01, "known to work with the hits at telomeres"
    assert by_name["HHT1"] > 0.05, "a hub"
    click_point(page, "modules.close_up", 3, 0)
    best, est3 = candidates.index[0], hits.index[hits["Name"] == "EST3"][0]
    share = nx.pagerank(graph, 0.5, {est3: 1}, tol=1e-12)[best] / len(hits) / scores[best]
    expect(panel(page, "chosen_node")).to_contain_text(f"{share:.0%} from EST3")
    expect(panel(page, "close_up")).to_contain_text("Likeliest paths")

    genes = write_processes(shared / "yeast" / "go_slim_mapping.tab", tmp_path / "processes.gmt")
    open_tab(page, "Annotations")
    drop(page, "Add annotation files", tmp_path / "processes.gmt")
    panel(page, "attached").get_by_text("100 terms").wait_for()
    open_tab(page, "Enriched terms")
    switch(page, "Test", "Candidates")
    drawn(page)
    picture(page, "yeast-2-terms")
    terms = saved_table(page, "own_terms").set_index("Term")
    background = set.union(*genes) & set(graph) - set(hits.index)
    tested, with_term = background & set(candidates.index[candidates["q-value"] < 0.05]), background & genes[TERM]
    expected = hypergeom.sf(len(tested & with_term) - 1, len(background), len(with_term), len(tested))
    assert terms["p-value"][TERM] == pytest.approx(expected, abs=0, rel=1e-6) and terms["q-value"][TERM] < 1e-6

    open_tab(page, "Candidates")
    press(page, "Arrange and export this subnetwork")
    shown = pd.concat([hits, candidates.head(20)])
    assert set(shown["Name"]) <= set(texts(saved_figure(page, "SVG").read_text()))
    picture(printed(saved_figure(page, "PDF"))[2], "yeast-3-subnetwork")
    aspects = json.loads(saved_figure(page, "Cytoscape (CX2)").read_text())
    cx2 = {name: rows for aspect in aspects for name, rows in aspect.items()}
    nodes = pd.DataFrame([node["v"] for node in cx2["nodes"]], [node["id"] for node in cx2["nodes"]])
    edges = [nodes["identifier"][[edge["s"], edge["t"]]].tolist() for edge in cx2["edges"]]
    assert nx.utils.edges_equal(edges, graph.subgraph(shown.index).edges)
    nodes = nodes.set_index("identifier")
    assert nodes.filter(like="propagation q").squeeze().to_dict() == pytest.approx(shown["q-value"].to_dict())
    assert nodes["your log2FoldChange"].dropna().to_dict() == hits["log2FoldChange"].to_dict()
