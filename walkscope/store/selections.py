"""Selections that a user has named and kept with a dataset. They hold names, and so outlast a new reading of it."""

import json

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.errors import InputError, LimitError
from walkscope.network import Network
from walkscope.store import disk
from walkscope.store.access import SELECTION, Store
from walkscope.store.dataset import Dataset

MOST_KEPT = 50


def keep_selection(store: Store, dataset: Dataset, name: str, nodes: Array) -> Dataset:
    kept = store.attachments(dataset, SELECTION)
    if any(each.name.split() == name.split() for each in kept):
        raise InputError(f"Another selection is named “{name.strip()}”. Choose another name, or delete that one.")
    if len(kept) >= MOST_KEPT:
        raise LimitError(f"A dataset keeps at most {MOST_KEPT} selections. Delete one first.")
    with disk.staging() as scratch:
        (path := scratch / "names.json").write_text(json.dumps(dataset.network.names[nodes].tolist()))
        return store.create_file(path, name, parent=dataset.id, role=SELECTION, nodes=len(nodes))


def kept_nodes(kept: Dataset, network: Network) -> Array:
    """Rising node numbers. Names that the network no longer has are left out."""
    names = json.loads(kept.file().read_text())
    return np.flatnonzero(pd.Index(network.names, dtype=object).isin(names))


def kept_columns(store: Store, dataset: Dataset) -> dict[str, Array]:
    """For the node table: whether each node is in each kept selection."""
    every = np.arange(dataset.manifest.nodes)
    kept = store.attachments(dataset, SELECTION)
    return {f"in {each.name}": np.isin(every, kept_nodes(each, dataset.network)) for each in kept}
