"""The Compare page's choices, without a browser."""

import networkx as nx

from pages.compare.datasets import compared
from pages.kit.visit import Visit
from tests.harness import add_dataset
from walkscope.store.access import WHOLE_STORE


def opens_with(dataset):
    return [each.name for each in compared(Visit(WHOLE_STORE, {"dataset": dataset.id}))]


def add_stand_in(entry):
    return add_dataset(nx.path_graph(3), entry, catalogue=entry)


def test_a_dataset_is_first_set_beside_the_built_models_nearest_in_size():
    small, large = add_dataset(nx.path_graph(5_000), "small"), add_dataset(nx.path_graph(50_000), "large")
    assert opens_with(small) == ["small"]

    hcn, _, _ = map(add_stand_in, ("hcn", "pcn", "hvor"))
    assert opens_with(hcn) == ["hcn", "pcn"]
    assert opens_with(large) == ["large", "hcn", "pcn"]

    add_stand_in("pvor")
    assert opens_with(large) == ["large", "hvor", "pvor"]
    assert opens_with(small) == ["small", "hcn", "pcn"]
