"""The counts are those of the README beside the files."""

import csv
import io
import re

import numpy as np
import pytest

from walkscope.errors import InputError
from walkscope.readers.node_tables import add_node_table
from walkscope.readers.options import ReadOptions
from walkscope.readers.read import read_network

FILES = [
    ("spatial/vesselvio_edges.csv", "spatial/vesselvio_vertices.csv", {}, 3197, 3249, "placed"),
    ("spatial/vascular_1.paths.csv", None, {}, 17134, 17935, "placed"),
    ("spatial/vascular_1.paths.csv", None, {"source": "source", "target": "target"}, 1558, 2352, "placed"),
    ("spatial/vascular_1.paths.csv", None, {"contract_chains": True}, 1558, 2352, "placed"),
    ("spatial/Flow2Amira.am", None, {}, 388, 539, "placed"),
    ("spatial/BG001.CNG.swc", None, {}, 2810, 2809, "placed"),
    ("spatial/PowerGrid.gml", None, {}, 4941, 6594, ""),
    ("directed/celegans_data.mat", None, {}, 131, 764, "directed placed"),
    ("directed/C-elegans-frontal.txt", None, {}, 131, 687, ""),
    ("directed/C-elegans-frontal.txt", None, {"directed": True}, 131, 764, "directed"),
    ("directed/foodweb_data.mat", None, {}, 128, 2106, "directed"),
    ("directed/ecoli_transcription.txt", None, {"directed": True, "swap_ends": True}, 419, 519, "directed"),
    ("directed/macaque47.mat", None, {}, 47, 505, "directed"),
    ("yeast/string_v12_subset.txt", None, {}, 4395, 46846, "weighted"),
    ("yeast/krogan2006_extended.txt", None, {}, 3672, 14317, "weighted"),
    ("brain/Coactivation_matrix.mat", None, {}, 638, 18625, "weighted placed"),
    ("brain/Edge_AAL90_Weighted.edge", "brain/Node_AAL90.node", {"negative": "absolute"}, 90, 4005, "weighted placed"),
    ("microbiome/nonsmoker.csv", None, {}, 174, 109, ""),
    ("microbiome/smoker.csv", None, {}, 174, 154, ""),
    ("formats/asoiaf-all-edges.csv", "formats/asoiaf-all-nodes.csv", {}, 796, 2823, "weighted"),
    ("formats/LesMiserables.gexf", None, {}, 77, 254, "directed weighted placed"),
    ("formats/cytoscape_exptest.graphml", None, {}, 41, 118, "directed"),
    ("formats/mouse_visual.cortex_1.graphml", None, {}, 29, 44, "directed weighted"),
    ("formats/galFiltered.sif", None, {}, 330, 358, ""),
    ("formats/CA-GrQc.txt", None, {}, 5242, 14484, ""),
    ("formats/R_adjacency_matrix.csv", None, {}, 50, 745, "directed"),
    ("formats/string_interactions.tsv", None, {}, 101, 3561, "weighted"),
    ("formats/dolphins.net", None, {}, 62, 159, ""),
]


@pytest.mark.parametrize(("file", "nodes", "options", "n_nodes", "n_edges", "traits"), FILES)
def test_counts(shared, file, nodes, options, n_nodes, n_edges, traits):
    network = read_network(shared / file, nodes=nodes and shared / nodes, options=ReadOptions(**options)).network
    assert (network.n_nodes, network.n_edges) == (n_nodes, n_edges)
    found = {"directed": network.directed, "weighted": network.weights is not None}
    found["placed"] = network.positions is not None
    assert {trait for trait, present in found.items() if present} == set(traits.split())


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("formats/bio-celegans.mtx", "no size line"),
        ("microbiome/bio.csv", "similarities between two networks"),
        ("microbiome/minaa_nonsmoker_gdvs.csv", "not a network"),
        ("spatial/vesselvio_vertices.csv", "looks like a node table"),
        ("formats/asoiaf-all-nodes.csv", "looks like a node table"),
        ("brain/Edge_AAL90_Weighted.edge", "negative weights"),
        ("brain/eeglab_data.fdt", "a recording"),
    ],
)
def test_refusals(shared, file, message):
    with pytest.raises(InputError, match=message):
        read_network(shared / file)


def test_snap_report(shared):
    report = read_network(shared / "formats/CA-GrQc.txt").report
    assert (report.rows_read, report.loops_removed, report.duplicates_merged) == (28980, 12, 14484)


@pytest.mark.parametrize(
    ("file", "options", "option"),
    [
        ("yeast/string_v12_subset.txt", {}, "min_weight"),
        ("brain/Edge_AAL90_Weighted.edge", {"negative": "drop"}, "density"),
        ("spatial/vascular_1.paths.csv", {}, "contract_chains"),
        ("spatial/vascular_1.paths.csv", {}, "voxel_z"),
    ],
)
def test_advice(shared, file, options, option):
    assert option in [
        advice.option for advice in read_network(shared / file, options=ReadOptions(**options)).report.advice
    ]


def test_sgd_features_name_the_genes(shared):
    before = read_network(shared / "yeast/krogan2006_extended.txt").network
    after = add_node_table(before, shared / "yeast/SGD_features.tab").network
    assert np.array_equal(after.names, before.names)
    assert np.array_equal(after.edges, before.edges)
    node = after.index_of(["YAL001C"])[0]
    assert after.labels[node] == "TFC3"
    assert "RNA polymerase III" in after.attributes["description"][node]
    together = read_network(shared / "yeast/krogan2006_extended.txt", nodes=shared / "yeast/SGD_features.tab").network
    assert np.array_equal(together.labels, after.labels)


TABLES = {
    "spatial/vesselvio_edges.csv": ";",
    "spatial/vascular_1.paths.csv": ",",
    "spatial/BG001.CNG.swc": " ",
    "directed/C-elegans-frontal.txt": " ",
    "directed/ecoli_transcription.txt": " ",
    "yeast/string_v12_subset.txt": " ",
    "yeast/krogan2006_extended.txt": "\t",
    "brain/Edge_AAL90_Weighted.edge": "\t",
    "microbiome/smoker.csv": ",",
    "formats/asoiaf-all-edges.csv": ",",
    "formats/CA-GrQc.txt": "\t",
    "formats/R_adjacency_matrix.csv": ",",
    "formats/string_interactions.tsv": "\t",
}


def saved_again(rows, separator=",", line_end="\n"):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=line_end).writerows(rows)
    return text.getvalue()


def with_decimal_commas(rows):
    return [
        [cell.replace(".", ",") if re.fullmatch(r"-?\d+\.\d+(e.*)?", cell) else cell for cell in row] for row in rows
    ]


HABITS = {
    "semicolons and decimal commas": lambda rows: saved_again(with_decimal_commas(rows), ";", "\r\n"),
    "tabs, decimal commas and CR": lambda rows: saved_again(with_decimal_commas(rows), "\t", "\r"),
    "capitals and blank rows": lambda rows: saved_again(rows, line_end="\n\n").upper(),
    "padded title": lambda rows: saved_again([["Table 1"] + [""] * (len(rows[-1]) - 1), [""] * len(rows[-1]), *rows]),
    "title over spaces": lambda rows: "Supplementary table 2\n" + saved_again(rows, " "),
    "title with a comma": lambda rows: "Our network, as of 2024\n\n" + saved_again(rows),
}


@pytest.mark.parametrize("file", TABLES)
def test_as_people_save_them(shared, read, file):
    options = {"negative": "absolute"}
    original = read_network(shared / file, options=ReadOptions(**options)).network
    lines = (shared / file).read_text().splitlines()
    rows = [next(csv.reader([line.strip()], delimiter=TABLES[file])) for line in lines if not line.startswith("# ")]
    rows = [row[0].split() if len(row) == 1 else row for row in rows if row]
    habits = list(HABITS.items())
    for habit, save in habits if len(rows) < 10_000 else habits[::2]:
        network = read(save(rows), file.split("/")[1], **options).network
        assert (network.n_nodes, network.n_edges) == (original.n_nodes, original.n_edges), habit
        assert network.arcs.sum() == pytest.approx(original.arcs.sum()), habit
        np.testing.assert_array_equal(network.positions, original.positions, err_msg=habit)
