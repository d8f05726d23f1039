"""Each folder in formats/ was written by the version that introduced that format. Never write one again."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from graph_object import GraphObject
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
    assert GraphObject.open("triangle").report.rows_read == 3
    (stored,) = dataset.stored_results("spectrum")
    np.testing.assert_allclose(stored.load(dict)["values"], [1, -0.5, -0.5])
