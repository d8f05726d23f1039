"""Draws the figures of docs/figures.md. The last needs `walkscope get yeast`.

Run `python docs/figures/remake.py`, or name some of them: `python docs/figures/remake.py vessels walk`.
"""

import sys
import tempfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from PIL import Image

from walkscope import GraphObject
from walkscope.alignment.microbiome import simulated_pair
from walkscope.figures.scene import ColouredEdges, Groups, Links, Marks, Scene, Values
from walkscope.generators.voronoi import conduit
from walkscope.images.phantoms import vessel_bed
from walkscope.motifs.oscillators import simulated_brain

DPI = 170


def vessels(path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        vessel_bed(seed=1).save(mask := Path(folder) / "bed.tif")
        g = GraphObject.read(mask)
    inlet, outlet = g.nodes.query("border == 'yes'").sort_values("x").index
    flows = pd.Series(np.abs(g.walk("flow", pressures={inlet: 60, outlet: 15}).flows))
    shares = (100 * flows / flows.max()).rename("Share of the inflow (%)")
    g.save_figure(path, edge_colour=shares, edge_log=True, edge_scale="plasma", width=120, dpi=DPI)


def walk(path: Path) -> None:
    g = GraphObject(conduit(4000))
    start = int(np.linalg.norm(g.positions - np.median(g.positions, axis=0), axis=1).argmin())
    field = Values(
        g.field(g.names[start], 60), "Probability of presence, t = 60", True, limits=(1e-4, 1e-2), faint_below=True
    )
    g.save_figure(path, Scene(field, marks=[Marks(np.array([start]), "Start")]), width=120, dpi=DPI)


def link(path: Path) -> None:
    graph = nx.les_miserables_graph()
    g, pair = GraphObject.from_networkx(graph), ["Gavroche", "Claquesous"]
    common = sorted(nx.common_neighbors(graph, *pair))
    number = g.network.index_of
    roles = np.select([np.isin(g.names, pair), np.isin(g.names, common)], [0, 1], -1)
    among = np.array([number(ends) for ends in graph.subgraph(common).edges])
    links = [Links(among, "Local community links", "#e69f00"), Links(number(pair)[None], "Predicted link", "#0072b2")]
    scene = Scene(Groups(roles, "", ["The pair", "Common neighbours"]), links=links)
    g.save_figure(path, scene, nodes=[*pair, *common], width="one-column", dpi=DPI)


def motifs(path: Path) -> None:
    g = GraphObject.from_recordings(simulated_brain().recording, "alpha2")
    scene = Scene(Values(g.apex_ratio(78), "Apex ratio of motif 78"), show_edges=False)
    g.save_figure(path, scene, scale="reds", size="degree", along="z", names=5, width="one-column", dpi=DPI)


def alignment(path: Path) -> None:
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


def telomerase(path: Path) -> None:
    g, hits = GraphObject.open("yeast"), ["EST1", "EST2", "EST3", "TEL1"]
    communities = pd.Series(g.walktrap(weighted=False), g.network.display_names)
    scores = g.propagate(hits).score.reindex(g.names).set_axis(communities.index)
    shown = scores[communities == communities["EST1"]].nlargest(45).index
    marks = [Marks(np.flatnonzero(communities.index.isin(hits)), "Queried proteins")]
    scene = Scene(Values(scores.to_numpy(), "Propagation score", log=True, limits=(2e-3, 3e-2)), marks=marks)
    g.save_figure(path, scene, nodes=shown, size="degree", width=120, dpi=DPI)


if __name__ == "__main__":
    for draw in (vessels, walk, link, motifs, alignment, telomerase):
        if draw.__name__ in sys.argv[1:] or not sys.argv[1:]:
            draw(path := Path(__file__).with_name(f"{draw.__name__}.png"))
            Image.open(path).save(path.with_suffix(".webp"), quality=82)  # keeps the docs small
            path.unlink()
