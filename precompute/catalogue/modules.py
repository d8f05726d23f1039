"""Protein networks that come with annotations."""

from collections.abc import Sequence
from typing import Any

from precompute.entry import Entry
from precompute.sources import source
from walkscope.analysis import Analysis
from walkscope.annotations.analyses import ROLE, annotation_reading
from walkscope.annotations.demo import demo_network, write_demo_annotations
from walkscope.communities.analyses.measures import CommunitySummary
from walkscope.communities.analyses.walktrap import Walktrap
from walkscope.store.access import WHOLE_STORE
from walkscope.store.dataset import Dataset


def _study(dataset: Dataset) -> Sequence[Analysis[Any]]:
    unweighted = CommunitySummary(partition=Walktrap(weighted=False))
    return [annotation_reading(WHOLE_STORE, dataset), unweighted.on(dataset)]


ENTRIES = [
    Entry(
        "modules-demo",
        "Protein modules (simulated)",
        "Simulated proteins in planted modules, with simulated names, descriptions and terms.",
        "Simulated by Walkscope. No protein or annotation in it is real.",
        "Simulated networks",
        (566, 3342),
        simulated=True,
        first_start=6,
        build=lambda _: demo_network(),
        attachments=lambda _, folder: [(ROLE, path) for path in write_demo_annotations(folder)],
        extra_analyses=_study,
    ),
    Entry(
        "yeast",
        "Yeast proteins",
        "Confident STRING associations in yeast, with gene names, descriptions and GO slim terms.",
        "STRING v12, cut down by a student group (MATH3888, 2023); Saccharomyces Genome Database; "
        "Gene Ontology Consortium.",
        "Other real networks",
        (4395, 46846),
        downloads={
            "network": source("yeast/string_v12_subset.txt"),
            "nodes": source("yeast/SGD_features.tab"),
            "terms": source("yeast/go_slim_mapping.tab"),
            "ontology": source("yeast/goslim_yeast.obo"),
        },
        attachments=lambda files, _: [(ROLE, files["terms"]), (ROLE, files["ontology"])],
        extra_analyses=_study,
    ),
]
