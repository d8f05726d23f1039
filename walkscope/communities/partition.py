"""A partition, whatever made it, and the table of its communities."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from walkscope.arrays import Array, Sparse
from walkscope.communities.measures import DegreeDraws, cheeger_mixing, community_sizes, degree_draws, mean_degrees
from walkscope.communities.modularity import modularity
from walkscope.network import Network

CHANCE_MODULARITY = 0.05


@dataclass(frozen=True, eq=False)
class Partition:
    labels: Array
    """Numbered by falling size; −1 is a node in no community."""
    names: list[str] | None = None
    """By default the community with label i is named i + 1."""

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def largest_share(self) -> float:
        return float((self.labels == 0).sum() / (self.labels >= 0).sum())

    @property
    def is_lopsided(self) -> bool:
        """Whether one community holds most nodes. Two communities are often unequal, so they get more room."""
        return self.largest_share > (2 / 3 if self.count > 2 else 0.9)

    def counted(self) -> str:
        """For a methods paragraph, in which a node on its own should not pass for a group."""
        single = int((community_sizes(self.labels) == 1).sum())
        return f"{self.count:,} communities" + (f", {single:,} of them of a single node" if single else "")

    def shown(self, labels: Array | None = None) -> Array:
        """The numbers or names by which people know these communities; by default all of them."""
        labels = np.arange(self.count) if labels is None else labels
        return labels + 1 if self.names is None else np.array(self.names, dtype=object)[labels]

    def name_of(self, label: int) -> str:
        return f"Community {label + 1}" if self.names is None else self.names[label]

    def shown_for(self, nodes: Array | slice = slice(None)) -> Array:
        """The community of these nodes, by default all; NaN, or an empty name, for a node in none."""
        labels = self.labels[nodes]
        shown = self.shown(labels)
        return shown if (labels >= 0).all() else np.where(labels < 0, np.nan if self.names is None else "", shown)


@dataclass(frozen=True, eq=False)
class Summary:
    sizes: Array
    mean_degrees: Array
    cheeger: Array
    modularity: float
    draws: DegreeDraws

    @property
    def mean_cheeger(self) -> float:
        """Over the communities that have one: an isolated node does not."""
        return float(pd.Series(self.cheeger).mean())

    @property
    def is_scattered(self) -> bool:
        """Whether the groups hold hardly more links than random ones would, or one of several nodes holds none."""
        return bool(self.modularity < CHANCE_MODULARITY or ((self.sizes > 1) & (self.cheeger > 1 - 1e-9))[1:].any())

    def table(self, partition: Partition) -> pd.DataFrame:
        columns = {"size": self.sizes, "mean_degree": self.mean_degrees, "cheeger_mixing": self.cheeger}
        return pd.DataFrame({"community": partition.shown(), **columns, "degree_z_score": self.draws.z_scores})


def summarise(adjacency: Sparse, labels: Array) -> Summary:
    return Summary(
        community_sizes(labels),
        mean_degrees(adjacency, labels),
        cheeger_mixing(adjacency, labels),
        modularity(adjacency, labels),
        degree_draws(adjacency, labels),
    )


def side_by_side(network: Network, partitions: Sequence[Array]) -> pd.DataFrame:
    """A row for each partition's labels. For modularity, a node in no community counts as one of its own."""
    rows = []
    for labels in partitions:
        sizes = community_sizes(labels)
        row = {"communities": len(sizes), "largest": sizes.max(), "median_size": np.median(sizes)}
        row["modularity"] = modularity(network.binary, labels)
        if network.weights is not None:
            row["weighted_modularity"] = modularity(network.adjacency, labels)
        rows.append(row | {"nodes_in_none": (labels < 0).sum()})
    return pd.DataFrame(rows)


def members_by_degree(binary: Sparse, names: Array, labels: Array, community: int) -> tuple[Array, Array]:
    """A community's nodes by falling number of neighbours within it, and those numbers. Equals go by name."""
    members = np.flatnonzero(labels == community)
    members = members[np.argsort(names[members])]
    rows = binary[members]
    inside = (rows @ (labels == community)).astype(np.int64)
    order = np.lexsort((-np.diff(rows.indptr), -inside))
    return members[order], inside[order]
