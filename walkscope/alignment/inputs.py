"""From what users have to what the alignment needs: two binary networks, and biological values in their order."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.dense import is_nearly_complete
from walkscope.errors import InputError, LimitError
from walkscope.network import Network
from walkscope.readers.options import ChoiceError
from walkscope.settings import settings
from walkscope.wording import listed, quoted, shape_text

Method: TypeAlias = Literal["edges", "minaa", "names"]
METHOD_TITLES: dict[str, str] = {
    "edges": "Signatures and conserved edges",
    "minaa": "Signatures alone (MiNAA)",
    "names": "Equal names",
}
LISTED = 20


@dataclass(frozen=True, kw_only=True)
class Options:
    method: Method = "edges"
    alpha: float = 1.0
    """The share of signatures in the topological cost; the rest is the difference in degree."""
    beta: float | None = None
    """The share of topology in the overall cost: by default 0.5 with a biological matrix. Without one it is 1."""
    is_similarity: bool | None = None
    """Whether high biological values mean alike. Unsaid, they are costs, and refused if they look like similarities."""
    threshold: float = 0.0
    """Pairs with this similarity or less are left out. At 0, the method "names" keeps them all."""
    min_weight: float | None = None
    """Keep, in both networks, the edges whose absolute weight is at least this."""
    density: float | None = None
    """Keep, in each network, the strongest edges up to this share of its node pairs, and any that tie with the last."""
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method not in get_args(Method):
            raise InputError(f"There is no method {self.method!r}. Choose one of: {', '.join(get_args(Method))}.")
        shares = {"Alpha": self.alpha, "Beta": self.beta, "The similarity threshold": self.threshold}
        for name, share in (shares | {"The density": self.density}).items():
            if share is not None and not 0 <= share <= 1:
                raise InputError(f"{name} must be from 0 to 1, not {share}.")
        if self.min_weight is not None and not 0 <= self.min_weight < np.inf:
            raise InputError(f"The least edge weight must be 0 or more, not {self.min_weight}. Signs are ignored.")
        if self.min_weight is not None and self.density is not None:
            raise InputError("Give either a least edge weight or a density, not both.")
        if self.seed < 0:
            raise InputError(f"The seed must be 0 or more, not {self.seed}.")

    def topology_share(self, has_biology: bool) -> float:
        return 1.0 if not has_biology else 0.5 if self.beta is None else self.beta


def check_size(*node_counts: int) -> None:
    if max(node_counts) > settings().align_max_nodes:
        raise LimitError(
            f"Alignment takes networks of up to {settings().align_max_nodes:,} nodes (WALKSCOPE_ALIGN_MAX_NODES), "
            f"and one of these has {max(node_counts):,}. Align a part of it, such as one community."
        )


def check_pair(g: Network, h: Network, options: Options) -> None:
    """The refusals that take no work."""
    check_size(g.n_nodes, h.n_nodes)
    has_threshold = options.min_weight is not None or options.density is not None
    if complete := [name for name, each in (("G", g), ("H", h)) if not has_threshold and is_nearly_complete(each.arcs)]:
        raise ChoiceError(
            f"Most pairs of nodes have a weight in {' and in '.join(complete)}, so all nodes would look alike. "
            "Choose one threshold for both networks: a least edge weight such as 0.3, or a top "
            "density, the share of all pairs to keep, such as 0.05.",
            "min_weight",
        )
    if options.method == "names" and set(g.names).isdisjoint(h.names):
        raise InputError(
            f"The networks share no node name: G has names such as {quoted(g.names[0])}, and H such as "
            f"{quoted(h.names[0])}. Choose a method that matches by structure."
        )


def binary_pair(g: Network, h: Network, options: Options) -> tuple[Network, Network]:
    """Both networks under one threshold rule: undirected and unweighted, with their names and signs."""
    check_pair(g, h, options)
    return _binary(g, "G", options), _binary(h, "H", options)


def _binary(network: Network, name: str, options: Options) -> Network:
    weights = np.ones(network.n_edges) if network.weights is None else network.weights
    ends = np.sort(network.edges, axis=1).astype(np.int64)
    strongest_first = np.argsort(-weights, kind="stable")
    keys = ends[strongest_first] @ [network.n_nodes, 1]
    kept = strongest_first[np.sort(np.unique(keys, return_index=True)[1])]  # of opposite arcs, the stronger
    least = options.min_weight or 0.0
    if options.density is not None and len(kept):
        count = min(len(kept), round(options.density * network.n_nodes * (network.n_nodes - 1) / 2))
        least = weights[kept[count - 1]] if count else np.inf
    kept = np.sort(kept[weights[kept] >= least])
    if network.n_edges and not len(kept):
        raise InputError(f"The threshold leaves no edge in {name}, whose largest weight is {weights.max():g}.")
    signs = None if network.signs is None else network.signs[kept]
    return Network(network.names, ends[kept].astype(np.int32), signs=signs)


def biological_values(table: pd.DataFrame | Array, g: Network, h: Network) -> Array:
    """One row per node of G and one column per node of H.

    A data frame is matched by its labels, in any letter case and either way round, and may hold more nodes. A bare
    array is taken in order.
    """
    if isinstance(table, pd.DataFrame) and not table.empty:
        table = _by_label(table.rename(index=str, columns=str), g, h)
    try:
        values = np.array(table, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError("The biological matrix must hold only numbers.") from error
    if values.shape != (g.n_nodes, h.n_nodes):
        raise InputError(
            f"The biological matrix is {shape_text(values.shape)}, but it needs {g.n_nodes:,} rows, one for "
            f"each node of G, and {h.n_nodes:,} columns, one for each node of H."
        )
    gaps = ~np.isfinite(values)
    if gaps.any():
        row, column = np.unravel_index(gaps.argmax(), gaps.shape)
        raise InputError(
            f"The biological matrix has no number for {gaps.sum():,} of the pairs. The first is {quoted(g.names[row])} "
            f"with {quoted(h.names[column])}."
        )
    return values


def _by_label(table: pd.DataFrame, g: Network, h: Network) -> pd.DataFrame:
    def absent(network: Network, labels: pd.Index) -> list[str]:
        return list(network.names[_places(network, labels) < 0])

    def misfit(way: pd.DataFrame) -> tuple[int, int]:
        """Two species' genes may differ in nothing but letter case, so exact names break a tie."""
        exact = way.index.isin(g.names).sum() + way.columns.isin(h.names).sum()
        return len(absent(g, way.index)) + len(absent(h, way.columns)), -exact

    for labels in (table.index, table.columns):
        if labels.has_duplicates:
            raise InputError(f"The biological matrix has the label {quoted(labels[labels.duplicated()][0])} twice.")
    turned = min(table, table.T, key=misfit)
    sides = ("row", "column") if turned is table else ("column", "row")
    faults = [
        f"It has no {side} for {len(missing):,} of {name}'s {network.n_nodes:,} nodes ({listed(missing, LISTED)}); "
        f"its {side}s are named like {quoted(labels[0])}."
        for side, name, network, labels in zip(sides, "GH", (g, h), (turned.index, turned.columns), strict=True)
        if (missing := absent(network, labels))
    ]
    if faults:
        shape = shape_text(table.shape)
        raise InputError(f"The biological matrix ({shape}) does not fit the networks. {' '.join(faults)}")
    return turned.iloc[_places(g, turned.index), _places(h, turned.columns)]


def _places(network: Network, labels: pd.Index) -> Array:
    """Each node's place among the labels, or −1. Letter case counts only where it tells two names or labels apart."""
    names = pd.Index(network.names)
    folded_names, folded_labels = names.str.casefold(), labels.str.casefold()
    unmistakable = np.flatnonzero(~folded_labels.duplicated(keep=False))
    loose = np.append(unmistakable, -1)[folded_labels[unmistakable].get_indexer(folded_names)]
    exact = labels.get_indexer(names)
    return np.where((exact >= 0) | folded_names.duplicated(keep=False), exact, loose)


def looks_reversed(costs: Array, g: Network, h: Network) -> bool:
    """Whether nearly every node is at its dearest with its namesake, as when similarities are read as costs."""
    _, rows, columns = np.intersect1d(g.names, h.names, assume_unique=True, return_indices=True)
    if not len(rows):
        return False
    own, others = costs[rows, columns], costs[rows]
    return bool(np.mean((own == others.max(axis=1)) & (own > np.median(others, axis=1))) > 0.9)
