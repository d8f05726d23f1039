"""The measures by name, on a network that may be in pieces."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from walkscope.arrays import Array, Sparse
from walkscope.centrality.paths.measures import path_centralities
from walkscope.centrality.result import Centrality
from walkscope.errors import InputError
from walkscope.network import Network
from walkscope.progress import Progress, silent
from walkscope.walk.medium import Medium

PATH_MEASURES = ("betweenness", "closeness", "remoteness")
MEASURES = {
    "degree": "Degree",
    "in-degree": "In-degree",
    "out-degree": "Out-degree",
    "betweenness": "Betweenness",
    "closeness": "Closeness",
    "remoteness": "Maximal remoteness",
    "eigenvector": "Eigenvector",
    "pagerank": "PageRank",
    "gmfpt": "GMFPT",
}
DEGREES = ("degree", "in-degree", "out-degree")
FOLLOW_ARROWS = ("in-degree", "out-degree", "pagerank")
DAMPING = 0.85
LOW_IS_CENTRAL = ("remoteness", "gmfpt")


def centrality(
    network: Network, name: str, *, exact: bool = False, seed: int = 0, progress: Progress = silent
) -> Centrality:
    """One measure, not rescaled. `exact` asks for exact values at any size.

    Degree counts neighbours; in- and out-degree and PageRank alone follow the arrows.
    Shortest paths count hops, or the network's lengths, within each component. Eigenvector
    centrality and GMFPT use the weights on the largest component, and are NaN elsewhere.
    """
    from walkscope.centrality.eigenvector import leading_eigenvector
    from walkscope.centrality.gmfpt import gmfpt

    check_measure(name)
    if name == "degree":
        return Centrality(network.degrees.astype(np.float64))
    if name in DEGREES:
        arcs = network.arcs if name == "out-degree" else network.arcs.T.tocsr()
        return Centrality(np.diff(arcs.indptr).astype(np.float64))
    if name == "pagerank":
        import igraph

        graph = igraph.Graph(network.n_nodes, network.edges, directed=network.directed)
        weights = None if network.weights is None else network.weights.tolist()
        return Centrality(np.array(graph.pagerank(damping=DAMPING, weights=weights)))
    if name == "eigenvector":
        return _on_largest_component(network, lambda adjacency: Centrality(leading_eigenvector(adjacency, progress)))
    if name == "gmfpt":
        return _on_largest_component(
            network, lambda adjacency: gmfpt(adjacency, exact=exact, seed=seed, progress=progress)
        )
    lengths = network.length_matrix
    return path_centralities(network.adjacency, lengths=lengths, exact=exact, seed=seed, progress=progress)[name]


def check_measure(name: str) -> None:
    if name not in MEASURES:
        raise InputError(f"There is no centrality named {name!r}. Choose from: {', '.join(MEASURES)}.")


def measures_of(network: Network) -> dict[str, str]:
    """Those that differ on this network, with their titles."""
    return {name: title for name, title in MEASURES.items() if network.directed or name not in DEGREES[1:]}


def search_times(medium: Medium, *, exact: bool = False, seed: int = 0, progress: Progress = silent) -> Centrality:
    """The GMFPT of a walk in real time, at a speed or a diffusivity of 1; NaN outside the largest component."""
    from walkscope.centrality.gmfpt import gmfpt

    part = medium.among(np.flatnonzero(medium.pieces == 0))
    return _padded(
        gmfpt(part.conductances, part.capacities, exact=exact, seed=seed, progress=progress), medium.pieces == 0
    )


def min_max(values: Array) -> Array:
    """(c − min) / (max − min), as in the paper. A measure that is the same everywhere becomes 0."""
    low = np.nanmin(values)
    return values * 0.0 if is_uniform(values) else (values - low) / (np.nanmax(values) - low)


def ranks(network: Network, name: str, values: Array) -> Array:
    """1 for the most central node; equal values share a rank. NaN stays NaN.

    A node of a small component is near all that it can reach, so for remoteness the largest component comes first.
    """
    from scipy.stats import rankdata

    order = values if name in LOW_IS_CENTRAL else -values
    if name == "remoteness":
        order = order + network.components * (values.max() + 1)
    mantissas, exponents = np.frexp(order)
    return rankdata(np.ldexp(mantissas.round(10), exponents), method="min", nan_policy="omit")


def is_uniform(values: Array) -> bool:
    """Whether all nodes have one value, but for rounding."""
    return bool(np.nanmax(values) - np.nanmin(values) <= 1e-9 * np.nanmax(np.abs(values)))


def _on_largest_component(network: Network, measure: Callable[[Sparse], Centrality]) -> Centrality:
    if not network.n_edges:
        raise InputError("This network has no edges, so nothing can walk on it.")
    inside = network.components == 0
    return _padded(measure(network.adjacency if inside.all() else network.adjacency[inside][:, inside]), inside)


def _padded(found: Centrality, inside: Array) -> Centrality:
    def padded(values: Array) -> Array:
        whole = np.full(len(inside), np.nan)
        whole[inside] = values
        return whole

    errors = None if found.standard_errors is None else padded(found.standard_errors)
    return replace(found, values=padded(found.values), standard_errors=errors)
