"""How well a matching preserves edges."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.edge_lists import edge_matrix
from walkscope.network import Network, component_labels


class Fate(IntEnum):
    """What a matching makes of an edge."""

    CONSERVED = 0
    SIGN_FLIPPED = 1
    """Conserved, but positive in one network and negative in the other."""
    LOST = 2
    """In G, and not between the partners in H."""
    GAINED = 3
    UNMATCHED = 4
    """With an end that has no partner."""

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")


@dataclass(frozen=True)
class Quality:
    pairs: int
    arbitrary_pairs: int
    total_cost: float
    """Σ (1 − similarity) over the pairs."""
    conserved_edges: int
    """With the sign-flipped ones."""
    sign_flipped_edges: int
    lost_edges: int
    gained_edges: int
    edge_correctness: float
    """The conserved share of the edges of the network with fewer nodes; of G, when they have equally many."""
    s3: float
    """Conserved edges over those of the smaller network plus those that only the other has among its matched nodes."""
    common_nodes: int
    """The size of the largest connected subgraph of conserved edges."""
    common_edges: int
    shared_names: int
    node_correctness: float | None
    """The share of the shared names that are matched with themselves."""


def edge_fates(own: Network, other: Network, matches: Array, absent: Fate) -> Array:
    """The `Fate` of each edge of one network. `matches` has its nodes first."""
    partners = np.full(own.n_nodes, -1)
    partners[matches[:, 0]] = matches[:, 1]
    images = partners[own.edges]
    found = pd.Index(_keys(other.edges, other.n_nodes)).get_indexer(pd.Index(_keys(images, other.n_nodes)))
    fates = np.where((images < 0).any(axis=1), Fate.UNMATCHED, absent).astype(np.int8)
    kept = found >= 0
    fates[kept] = np.where(signs_of(own)[kept] == signs_of(other)[found[kept]], Fate.CONSERVED, Fate.SIGN_FLIPPED)
    return fates


def _keys(edges: Array, n_nodes: int) -> Array:
    """One number per unordered pair; negative when an end is −1."""
    return np.sort(edges, axis=1).astype(np.int64) @ [n_nodes + 1, 1]


def signs_of(network: Network) -> Array:
    return np.ones(network.n_edges, dtype=np.int8) if network.signs is None else network.signs


def conserved_subgraphs(g: Network, fates: Array) -> Array:
    """Each node's connected subgraph of conserved edges, 0 being the one with most nodes; −1 without such an edge."""
    edges = g.edges[fates <= Fate.SIGN_FLIPPED]
    labels = component_labels(edge_matrix(g.n_nodes, edges))
    return np.where(np.bincount(labels)[labels] > 1, labels, -1)


def divides_by_g(g: Network, h: Network) -> bool:
    """Whether edge correctness is a share of G's edges, and not of H's."""
    return g.n_nodes <= h.n_nodes


def measure(g: Network, h: Network, matches: Array, similarities: Array, arbitrary: Array) -> Quality:
    """Edge correctness (Kuchaiev et al. 2010) and the symmetric substructure score S3 (Saraph and Milenković 2014)."""
    fates = edge_fates(g, h, matches, Fate.LOST)
    conserved = int((fates <= Fate.SIGN_FLIPPED).sum())
    lost = int((fates == Fate.LOST).sum())
    gained = int((edge_fates(h, g, matches[:, ::-1], Fate.GAINED) == Fate.GAINED).sum())
    smaller, only_in_other = (g.n_edges, gained) if divides_by_g(g, h) else (h.n_edges, lost)
    in_largest = conserved_subgraphs(g, fates) == 0
    shared = len(set(g.names) & set(h.names))
    return Quality(
        pairs=len(matches),
        arbitrary_pairs=int(arbitrary.sum()),
        total_cost=float((1 - similarities).sum()),
        conserved_edges=conserved,
        sign_flipped_edges=int((fates == Fate.SIGN_FLIPPED).sum()),
        lost_edges=lost,
        gained_edges=gained,
        edge_correctness=conserved / max(smaller, 1),
        s3=conserved / max(smaller + only_in_other, 1),
        common_nodes=int(in_largest.sum()),
        common_edges=int((in_largest[g.edges[:, 0]] & (fates <= Fate.SIGN_FLIPPED)).sum()),
        shared_names=shared,
        node_correctness=int((g.names[matches[:, 0]] == h.names[matches[:, 1]]).sum()) / shared if shared else None,
    )
