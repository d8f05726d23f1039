"""Small simulated files that show what the readers expect."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from walkscope.generators.microcirculation import microcirculation
from walkscope.writers.tables import to_csv


@dataclass(frozen=True)
class Sample:
    title: str
    description: str
    files: Callable[[], dict[str, str]]
    """The text of each file, by its name. The network comes first."""


def _interactions() -> dict[str, str]:
    rng = np.random.default_rng(0)
    first, second = np.triu_indices(48, 1)
    together = first // 12 == second // 12
    linked = rng.random(len(first)) < np.where(together, 0.45, 0.02)
    weights = np.where(together, rng.uniform(0.5, 1, len(first)), rng.uniform(0.1, 0.5, len(first))).round(2)
    names = np.array([f"gene{number + 1}" for number in range(48)])
    edges = pd.DataFrame({"source": names[first], "target": names[second], "weight": weights})
    return {"simulated-interactions.csv": to_csv(edges[linked])}


@cache
def _vessels() -> dict[str, str]:
    network = microcirculation()
    segments, names = network.segments, np.char.add("p", network.names.astype(str))
    edges = pd.DataFrame(names[segments.ends], columns=["source", "target"])
    edges = edges.assign(length_um=segments.lengths, radius_um=segments.radii)
    nodes = pd.DataFrame(network.positions, pd.Index(names, name="id"), ["x", "y", "z"]).reset_index()
    return {"simulated-vessels.csv": to_csv(edges.round(1)), "simulated-vessels-nodes.csv": to_csv(nodes.round(1))}


def _correlations() -> dict[str, str]:
    rng = np.random.default_rng(0)
    signals = np.repeat(rng.normal(size=(3, 60)), 10, axis=0) + rng.normal(size=(30, 60))
    names = [f"r{number + 1}" for number in range(30)]
    return {"simulated-correlations.csv": pd.DataFrame(np.corrcoef(signals).round(2), names, names).to_csv()}


SAMPLES = {
    "edges": Sample("Edge table", "A row for each edge: its two ends, and any weight.", _interactions),
    "spatial": Sample("With a node table", "A second file gives coordinates, display names or attributes.", _vessels),
    "matrix": Sample("Adjacency matrix", "A row and a column for each node. Names are optional.", _correlations),
}
