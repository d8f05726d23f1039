"""The saved figures that the manual shows. `pytest --retake -k gallery` draws them."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from walkscope import GraphObject
from walkscope.alignment.microbiome import simulated_pair
from walkscope.figures.scene import ColouredEdges, Groups, Links, Marks, Scene, Values
from walkscope.generators.voronoi import conduit
from walkscope.images.phantoms import vessel_bed
from walkscope.motifs.oscillators import simulated_brain

DPI = 170


def vessels(path):
    g = GraphObject.read(vessel_bed(seed=1).save(path.with_name("bed.tif")))
    inlet, outlet = g.nodes.query("border == 'yes'").sort_values("x").index
    flows = pd.Series(np.abs(g.walk("flow", pressures={inlet: 60, outlet: 15}).flows))
    shares = (100 * flows / flows.max()).rename("Share of the inflow (%)")
    g.save_figure(path, edge_colour=shares, edge_log=True, edge_scale="plasma", width=120, dpi=DPI)


def walk(path):
    g = GraphObject(conduit(4000))
    start = int(np.linalg.norm(g.positions - np.median(g.positions, axis=0), axis=1).argmin())
    field = Values(
        g.field(g.names[start], 60), "Probability of presence, t = 60", True, limits=(1e-4, 1e-2), faint_below=True
    )
    g.save_figure(path, Scene(field, marks=[Marks(np.array([start]), "Start")]), width=120, dpi=DPI)


def link(path):
    graph = nx.les_miserables_graph()
    g, pair = GraphObject.from_networkx(graph), ["Gavroche", "Claquesous"]
    common = sorted(nx.common_neighbors(graph, *pair))
    number = g.network.index_of
    roles = np.select([np.isin(g.names, pair), np.isin(g.names, common)], [0, 1], -1)
    among = np.array([number(ends) for ends in graph.subgraph(common).edges])
    links = [Links(among, "Local community links", "#e69f00"), Links(number(pair)[None], "Predicted link", "#0072b2")]
    scene = Scene(Groups(roles, "", ["The pair", "Common neighbours"]), links=links)
    g.save_figure(path, scene, nodes=[*pair, *common], width="one-column", dpi=DPI)


def motifs(path):
    g = GraphObject.from_recordings(simulated_brain().recording, "alpha2")
    scene = Scene(Values(g.apex_ratio(78), "Apex ratio of motif 78"), show_edges=False)
    g.save_figure(path, scene, scale="reds", size="degree", along="z", names=5, width="one-column", dpi=DPI)


def alignment(path):
    pair = simulated_pair()
    before, after = GraphObject(pair.before), GraphObject(pair.after)
    edges = before.align(after, biological=pair.relatedness, is_similarity=True).edges
    edges = edges[(edges.g_source != "") & (edges.g_target != "")]
    signs = edges.h_sign.where(edges.h_sign != 0, edges.g_sign)
    fates = ["lost", "gained", "sign-flipped", "unmatched"]
    labels = pd.Index(fates).get_indexer(edges.fate)
    pairs = np.column_stack([before.network.index_of(edges.g_source), before.network.index_of(edges.g_target)])
    drawn = ColouredEdges(pairs, Groups(labels, "Edge", fates, "conserved"), negative=signs.to_numpy() < 0)
    before.save_figure(path, Scene(edges=drawn), dpi=DPI)


def telomerase(path):
    g, hits = GraphObject.open("yeast"), ["EST1", "EST2", "EST3", "TEL1"]
    communities = pd.Series(g.walktrap(weighted=False), g.network.display_names)
    scores = g.propagate(hits).score.reindex(g.names).set_axis(communities.index)
    shown = scores[communities == communities["EST1"]].nlargest(45).index
    marks = [Marks(np.flatnonzero(communities.index.isin(hits)), "Queried proteins")]
    scene = Scene(Values(scores.to_numpy(), "Propagation score", log=True, limits=(2e-3, 3e-2)), marks=marks)
    g.save_figure(path, scene, nodes=shown, size="degree", width=120, dpi=DPI)


@pytest.mark.parametrize("draw", [vessels, walk, link, motifs, alignment, telomerase])
def test_figure(draw, picture, tmp_path, walkscope, request, monkeypatch):
    if draw is telomerase:
        monkeypatch.setenv("WALKSCOPE_MIRROR", str(request.getfixturevalue("shared")))
        walkscope("get", "yeast")
    draw(path := tmp_path / "figure.png")
    picture(path, f"figure-{draw.__name__}")
