"""Align two networks: match each node of the smaller with its own node of the larger."""

from dataclasses import replace

import numpy as np
import pandas as pd

from walkscope.alignment.costs import biological_costs, edge_reward, overall_costs, topological_costs
from walkscope.alignment.inputs import Options, binary_pair, biological_values, looks_reversed
from walkscope.alignment.matching import assign, assign_with_edges
from walkscope.alignment.orbits import orbit_counts
from walkscope.alignment.result import Alignment
from walkscope.alignment.ties import interchangeable
from walkscope.arrays import Array
from walkscope.network import Network
from walkscope.progress import Progress, portion, silent
from walkscope.readers.options import ChoiceError

DEFAULTS = Options()


def align(
    g: Network,
    h: Network,
    options: Options = DEFAULTS,
    *,
    biological: pd.DataFrame | Array | None = None,
    progress: Progress = silent,
) -> Alignment:
    """Match the nodes of G and H, either of which may be the larger.

    The method "minaa" finds the least total of the overall costs O (Nelson, Aghdam and Solís-Lemus 2024). The
    default, "edges", seeks the least ΣO − `edge_reward` × conserved edges. "names" matches equal names.
    """
    g, h = binary_pair(g, h, options)
    biology = None
    if biological is not None:
        biology = biological_costs(biological_values(biological, g, h), is_similarity=bool(options.is_similarity))
        if options.is_similarity is None and looks_reversed(biology, g, h):
            raise ChoiceError(
                "The biological matrix is highest between nodes of the same name, so it seems to hold similarities, "
                "not costs. Say which it holds.",
                "is_similarity",
            )
    options = replace(options, beta=options.topology_share(biology is not None))
    orbits_g = orbit_counts(g.binary, progress=portion(progress, 0, 0.05))
    return align_prepared(g, orbits_g, h, biology, options, portion(progress, 0.05, 1))


def align_prepared(
    g: Network, orbits_g: Array, h: Network, biology: Array | None, options: Options, progress: Progress = silent
) -> Alignment:
    """Align binary networks, given G's signatures and the biological costs."""
    orbits_h = orbit_counts(h.binary, progress=portion(progress, 0, 0.05))
    topology = topological_costs(orbits_g, orbits_h, alpha=options.alpha)
    beta = options.topology_share(biology is not None)
    costs = overall_costs(topology, biology, beta=beta)
    progress(0.1)

    if options.method == "names":
        partners = pd.Index(h.names).get_indexer(pd.Index(g.names))
        matches = np.column_stack([np.arange(g.n_nodes), partners])[partners >= 0]
        arbitrary = np.zeros(len(matches), dtype=bool)
    else:
        reward = edge_reward(g, h, beta=beta) if options.method == "edges" else 0.0
        matches = _match(g, h, costs, reward, options.seed, portion(progress, 0.1, 1))
        arbitrary = interchangeable(g.binary if reward else None, orbits_g, costs, matches)
        arbitrary |= interchangeable(h.binary if reward else None, orbits_h, costs.T, matches[:, ::-1])

    similarities = np.round(1 - costs[tuple(matches.T)].astype(float), 6)  # float32 holds no more
    kept = np.argsort(-similarities, kind="stable")
    if options.method != "names" or options.threshold:
        kept = kept[similarities[kept] > options.threshold]
    progress(1.0)
    return Alignment(
        g, h, options, orbits_g, orbits_h, topology, biology, matches[kept], similarities[kept], arbitrary[kept]
    )


def _match(g: Network, h: Network, costs: Array, reward: float, seed: int, progress: Progress) -> Array:
    """(k, 2) node numbers, in the order of G. Nodes are shuffled, or ties would favour those in the same position."""
    if g.n_nodes > h.n_nodes:
        matches = _match(h, g, costs.T, reward, seed, progress)[:, ::-1]
        return matches[np.argsort(matches[:, 0])]
    random = np.random.default_rng([seed, g.n_nodes, g.n_edges])  # not the stream that shuffled a simulated pair
    rows, columns = random.permutation(g.n_nodes), random.permutation(h.n_nodes)
    costs = np.ascontiguousarray(costs[np.ix_(rows, columns)])
    if reward < 1e-7 or not (g.n_edges and h.n_edges):  # a smaller reward is lost in the costs' rounding
        partners = assign(costs)
    else:
        shuffled = g.binary[rows][:, rows], h.binary[columns][:, columns]
        partners = assign_with_edges(*shuffled, costs, reward=reward, random=random, progress=progress)
    return np.column_stack([rows, columns[partners]])[np.argsort(rows)]
