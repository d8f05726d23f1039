"""Each folder in formats/ was written by the version that introduced that format. Never write one again."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from graph_object import GraphObject
from precompute.adding import add_network
from walkscope.readers.options import DEFAULTS
from walkscope.readers.read import read_network
from walkscope.store import dataset as datasets
from walkscope.store.access import WHOLE_STORE
from walkscope.store.dataset import FORMAT


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_frozen_store_opens_whole(version, data_folder):
    shutil.copytree(Path(__file__).with_name("formats") / str(version), data_folder)
    dataset = WHOLE_STORE.open("triangle")
    network = dataset.network

    assert network.names.tolist() == ["007", "NA", "é"]
    assert network.labels.tolist() == ["First", "Second", "Third"]
    assert network.attributes["size"].tolist() == [1.5, 2.5, 3.5]
    np.testing.assert_array_equal(network.adjacency.toarray(), [[0, 2, 2], [2, 0, 2], [2, 2, 0]])
    np.testing.assert_array_equal(network.positions, [[0, 0, 0], [1, 0, 0], [0, 1, 2]])
    assert dataset.file("network").read_text("utf-8").startswith("source,target,weight")
    assert GraphObject.open("triangle").report.rows_read == len(network.segments) == {1: 3, 2: 4}[version]
    (stored,) = dataset.stored_results("spectrum")
    np.testing.assert_allclose(stored.load(dict)["values"], [1, -0.5, -0.5])


def frozen(folder, name, data_folder):
    shutil.copytree(Path(__file__).with_name("formats") / folder, data_folder)
    return WHOLE_STORE.open(name)


def test_format_2_keeps_the_segments(data_folder):
    network = frozen("2", "triangle", data_folder).network
    segments = network.segments
    assert (segments.lengths.tolist(), segments.radii.tolist(), network.unit) == ([1, 2.5, 3, 1.5], [2, 3, 4, 1], "µm")
    assert segments.columns["kind"].tolist() == ["vein", "artery", "vein", "shunt"]


def test_format_1_gains_its_columns_and_keeps_its_network_and_results(data_folder):
    """Today this file would ask about its repeats, and its paths would add up lengths."""
    dataset = frozen("1-reread", "vessels", data_folder)
    for _ in ("read from the source", "then from the store"):
        network = dataset.network
        assert (network.weights.tolist(), network.lengths) == ([3, 2, 1, 1, 5], None)
        assert network.segments.lengths.tolist() == [1, 4, 1, 9, 1, 2]
        assert network.segments.columns["kind"].tolist()[:2] == ["vein", "shunt"]
        dataset.file("network").write_text("")
        datasets._with_recovered_table.cache_clear()

    relabelled = WHOLE_STORE.update(dataset, network=replace(network, labels=network.names[::-1]))
    assert relabelled.manifest.graph == dataset.manifest.graph
    assert {each.record["step"] for each in relabelled.stored_results()} >= {"spectrum", "path-centralities"}
    assert len(relabelled.network.segments) == 6


def test_format_1_keeps_a_network_that_is_now_read_otherwise(data_folder):
    regulators = frozen("1-reread", "regulators", data_folder)
    assert (regulators.network.directed, regulators.network.weights, regulators.network.n_edges) == (False, None, 3)
    assert regulators.network.segments.columns["importance"].tolist() == [31.5, 12, 3.3, 1.5]
    assert WHOLE_STORE.open("visits").network.names.tolist() == ["0", "1", "2", "3", "4"]

    path = regulators.file("network")
    assert add_network("regulators", read_network(path), path, None, DEFAULTS).manifest == regulators.manifest


def test_other_radii_outdate_results(data_folder):
    dataset = frozen("2", "triangle", data_folder)
    wider = replace(dataset.network.segments, radii=2 * dataset.network.segments.radii)
    changed = WHOLE_STORE.update(dataset, network=replace(dataset.network, table=wider))
    assert (list(changed.stored_results()), changed.network.segments.radii.tolist()) == ([], [4, 6, 8, 2])
