"""What a walker makes of one specimen."""

import numpy as np

from walkscope.centrality.gmfpt import gmfpt
from walkscope.centrality.measures import centrality
from walkscope.cohorts.glossary import WalkName
from walkscope.communities.crossing import compute_crossing
from walkscope.communities.diffusion import labels_over_seeds
from walkscope.communities.measures import cheeger_mixing
from walkscope.network import Network
from walkscope.walk.medium import medium_of, slowest_modes
from walkscope.walk.spectrum import DENSE_NODES, compute_spectrum

EIGENPAIRS = 64


def walk_measures(network: Network, walk: WalkName, rate: float, k: int, seed: int) -> dict[str, float]:
    """On the largest piece. One k-means seed serves, since the test counts its chance among the specimens' own."""
    if walk == "steps":
        return _in_steps(network, k, seed)
    medium = medium_of(network, walk)
    modes = slowest_modes(medium, max(EIGENPAIRS, 2 * k))
    piece = medium.among(modes.nodes)
    search_time = gmfpt(piece.conductances, piece.capacities, seed=seed).values.mean()
    return {"relaxation_time": modes.relaxation_time / rate, "search_time": search_time / rate}


def _in_steps(network: Network, k: int, seed: int) -> dict[str, float]:
    """Communities are those of the lazy walk, which suits every specimen: the plain one splits a tree by parity."""
    all_cost_the_same = network.n_nodes <= DENSE_NODES
    spectrum = compute_spectrum(network.adjacency, network.n_nodes if all_cost_the_same else max(EIGENPAIRS, 2 * k))
    found = {"relaxation_time": spectrum.relaxation_time}
    found["search_time"] = np.nanmean(centrality(network, "gmfpt", seed=seed).values)
    if len(spectrum.nodes) >= 2 * k:
        (labels,) = labels_over_seeds(network.adjacency, spectrum, k, lazy=True, seeds=[seed], names=network.names)
        found["mixing"] = cheeger_mixing(network.adjacency, labels).mean()
        found["heterogeneity"] = compute_crossing(network.adjacency, spectrum, labels).heterogeneity().scaled_in
    return found
