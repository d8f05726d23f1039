"""What a walker makes of one specimen."""

import numpy as np

from walkscope.centrality.measures import centrality, search_times
from walkscope.cohorts.glossary import WalkName
from walkscope.communities.crossing import compute_crossing
from walkscope.communities.diffusion import labels_over_seeds
from walkscope.communities.measures import cheeger_mixing
from walkscope.communities.timed import timed_communities, timed_crossing
from walkscope.network import Network
from walkscope.walk.medium import medium_of, slowest_modes
from walkscope.walk.spectrum import DENSE_NODES, compute_spectrum
from walkscope.walk.timed import TimedWalk

EIGENPAIRS = 64


def walk_measures(network: Network, walk: WalkName, rate: float, k: int, seed: int) -> dict[str, float]:
    """On the largest piece. One k-means seed serves, since the test counts its chance among the specimens' own."""
    if walk == "steps":
        return _in_steps(network, k, seed)
    medium = medium_of(network, walk)
    modes = slowest_modes(medium, max(EIGENPAIRS, 2 * k))
    tau, search_time = modes.relaxation_time, np.nanmean(search_times(medium, seed=seed).values)
    found = {"relaxation_time": tau / rate, "search_time": search_time / rate}
    if len(modes.nodes) >= 2 * k:
        timed = TimedWalk(medium, prepared=TimedWalk(medium).prepare())
        labels = timed_communities(timed, modes, k, tau, names=network.names, seed=seed).labels
        found["mixing"] = cheeger_mixing(medium.conductances, labels).mean()
        found["heterogeneity"] = timed_crossing(timed, labels).heterogeneity().scaled_in
    return found


def _in_steps(network: Network, k: int, seed: int) -> dict[str, float]:
    """Communities are those of the lazy walk, which suits every specimen: the plain one splits a tree by parity."""
    all_cost_the_same = network.n_nodes <= DENSE_NODES
    spectrum = compute_spectrum(network.adjacency, network.n_nodes if all_cost_the_same else max(EIGENPAIRS, 2 * k))
    found = {"relaxation_time": spectrum.relaxation_time}
    found["search_time"] = float(np.nanmean(centrality(network, "gmfpt", seed=seed).values))
    if len(spectrum.nodes) >= 2 * k:
        (labels,) = labels_over_seeds(network.adjacency, spectrum, k, lazy=True, seeds=[seed], names=network.names)
        found["mixing"] = cheeger_mixing(network.adjacency, labels).mean()
        found["heterogeneity"] = compute_crossing(network.adjacency, spectrum, labels).heterogeneity().scaled_in
    return found
