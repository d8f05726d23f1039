"""Motif clusters, of one dataset or of two side by side."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from dash import html

from pages.kit.charts import chart
from pages.kit.controls import Choice, Whole
from pages.kit.page import Children, Picture
from pages.kit.parts import card, facts, note, notice, number, row, workspace
from pages.kit.visit import Visit
from pages.motifs import choices
from pages.motifs.choices import page
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.figures.scene import Scene
from walkscope.motifs.analyses.motifs import Census
from walkscope.motifs.analyses.places import Clusters
from walkscope.motifs.clustering import MOST_CLUSTERS, MotifClusters, matched_labels
from walkscope.motifs.figures.motifs import clusters_scene, glyph, group_names, sweep_curves
from walkscope.motifs.shapes import MOTIFS, find_motif
from walkscope.store.dataset import Dataset

K = Whole("k", "Clusters", 2, minimum=2, maximum=MOST_CLUSTERS)
ALONE = "none"
TINY_SHARE = 0.02


def layout(visit: Visit) -> Children:
    pictures = [clusters_picture(), other_picture()] if _is_compared(visit) else clusters_picture()
    side = [choices.cautions(), cluster_controls(), cluster_summary()]
    return workspace(pictures, side, [sweep(), cluster_table()])


def _is_compared(visit: Visit) -> bool:
    return (visit.get("versus") or ALONE) != ALONE


def _other(visit: Visit) -> Dataset:
    return visit.open(visit.get("versus") or ALONE)


def _motif(visit: Visit) -> int:
    visit.value(Census())
    return choices.resolved(visit, Clusters(motif=choices.chosen_motif(visit, MOTIFS))).shape.id


def _step(visit: Visit) -> Clusters:
    return Clusters(motif=_motif(visit), k=K(visit), **choices.scope(visit))


def _other_step(visit: Visit) -> Clusters:
    """Its weights have a scale of their own, so it keeps its own thresholds."""
    analysis = _step(visit)
    return Clusters(
        motif=analysis.motif, k=analysis.k, combined=analysis.combined if visit.dataset.manifest.weighted else None
    )


def _rows_in_other(visit: Visit) -> Array:
    """Each node's number in the other dataset, by name, or −1."""
    return pd.Index(_other(visit).network.names).get_indexer(pd.Index(visit.network.names))


def _other_clusters(visit: Visit) -> MotifClusters:
    """Numbered so that clusters with the same nodes have the same colour."""
    own = visit.value(_step(visit))
    try:
        other = visit.value(_other_step(visit).on(_other(visit)))
    except InputError as error:
        raise InputError(f"{_other(visit).name}: {error}") from error
    rows, labels = _rows_in_other(visit), other.labels.copy()
    numbers = matched_labels(labels[rows[rows >= 0]], own.labels[rows >= 0], other.k)
    labels[other.order] = numbers[labels[other.order]]
    return replace(other, labels=labels, conductances=other.conductances[np.argsort(numbers)])


def _shown(visit: Visit) -> list[tuple[Dataset, Clusters, MotifClusters]]:
    shown = [(visit.dataset, _step(visit), visit.value(_step(visit)))]
    return [*shown, (_other(visit), _other_step(visit), _other_clusters(visit))] if _is_compared(visit) else shown


@page.scene
def clusters_picture(visit: Visit) -> Scene:
    title = visit.dataset.name if _is_compared(visit) else f"Clusters of motif {_motif(visit)}"
    return clusters_scene(visit.value(_step(visit)), title, show_edges=not choices.is_dense(visit))


@page.scene
def other_picture(visit: Visit) -> Picture:
    other = _other(visit)
    scene = clusters_scene(_other_clusters(visit), other.name, show_edges=not choices.is_dense(visit, other))
    return Picture(scene, other, "node" if np.array_equal(other.network.names, visit.network.names) else "other-node")


@page.panel
def cluster_controls(visit: Visit) -> Children:
    motif = find_motif(_motif(visit))
    picture = html.Img(src=glyph(motif, directed=visit.dataset.manifest.directed), alt=motif.title)
    picker = choices.motif_choice(visit, MOTIFS).control(visit, value=str(motif.id))
    others = {each.id: each.name for each in visit.store.datasets() if each.is_read and each.id != visit.dataset.id}
    named = visit.store.named(visit.get("versus") or ALONE)
    versus = Choice("versus", "Beside", {ALONE: "Nothing", **others}, named.id if named else ALONE)
    return card(
        "Motif clusters",
        html.Div([picture, picker], className="motif-picker"),
        html.Div(row(K.control(visit), versus.control(visit), fill=True), className="motif-pair"),
        *choices.scope_controls(visit, "All, summed"),
    )


@page.panel
def cluster_summary(visit: Visit) -> Children:
    shown = _shown(visit)
    conductance = "Conductance" if K(visit) == 2 else "Highest conductance"
    instances = "Instances, summed" if _step(visit).combined else "Instances"
    figures = {
        conductance: " and ".join(number(found.conductances.max()) for _, _, found in shown),
        instances: " and ".join(number(found.instances) for _, _, found in shown),
    }
    sentences = ["Conductance is the share of a cluster's motif weight that is cut, so 0 is a perfect split."]
    if len(shown) > 1:
        figures["Agreement"], remark = _agreement(visit, shown[0][2].labels, shown[1][2].labels)
        sentences.append(remark)
    remarks = []
    for dataset, analysis, found in shown:
        whose = f"{dataset.name}: " if len(shown) > 1 else ""
        if links := choices.links_sentence(dataset, choices.resolved(visit, analysis, dataset).thresholds):
            sentences.append(whose + links)
        remarks += [notice(whose + remark) for remark in _doubts(found)]
    return card("Result", html.Div(facts(figures), className="motif-facts"), *remarks, note(" ".join(sentences)))


def _doubts(found: MotifClusters) -> Iterator[str]:
    smallest = np.bincount(found.labels[found.order]).min()
    if smallest < TINY_SHARE * len(found.order):
        yield f"One cluster has only {smallest:,} of {len(found.order):,} nodes: it is a loosely attached end."
    if not found.converged:
        yield "The eigenvectors are approximate, so a slightly better split may exist."


def _agreement(visit: Visit, own: Array, other: Array) -> tuple[str, str]:
    from sklearn.metrics import adjusted_rand_score

    rows = _rows_in_other(visit)
    both = (rows >= 0) & (own >= 0) & (other[rows] >= 0)
    if both.sum() < 2:
        return "undefined", "The two have no clustered nodes with the same names."
    index = adjusted_rand_score(own[both], other[rows[both]])
    return number(round(index, 3)), f"Agreement is the adjusted Rand index of {both.sum():,} shared nodes; 0 is chance."


@page.cached_panel
def sweep(visit: Visit) -> Children:
    shown = _shown(visit)
    text = "Nodes are ordered by the second eigenvector, and the best cut in two is at the dot."
    if shown[0][2].k > 2:
        text += f" The {shown[0][2].k} clusters shown come from k-means on the first {shown[0][2].k} eigenvectors."
    figure = sweep_curves({dataset.name: found for dataset, _, found in shown})
    return chart(visit, "Conductance along the sweep", figure, explanation=text)


@page.table("Nodes by cluster", select="node", height=340)
def cluster_table(visit: Visit) -> pd.DataFrame:
    own = visit.value(_step(visit))
    table = pd.DataFrame(
        {"Node": visit.named_network.display_names, "Group": _groups(own), "Instances": own.participation}
    )
    if _is_compared(visit):
        rows = _rows_in_other(visit)
        table[f"In {_other(visit).name}"] = np.where(rows >= 0, _groups(_other_clusters(visit))[rows], "")
    return table


def _groups(found: MotifClusters) -> Array:
    pieces = (f"Separate piece {piece + 1}" for piece in range(found.labels.max() + 1 - found.k))
    return np.array([*group_names(found)[: found.k], *pieces, "In no instance"], dtype=object)[found.labels]
