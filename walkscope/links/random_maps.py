"""The LCP-correlation of Erdős-Rényi graphs G(n, p), over n and p (the paper's figure 6b)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.compiling import compiled
from walkscope.errors import InputError
from walkscope.links.lcp import lcp_correlation
from walkscope.links.paths import count_bits
from walkscope.links.repeats import check_repeats
from walkscope.parallel import spread
from walkscope.progress import Progress, silent
from walkscope.settings import settings

MAX_NODES, REPEATS = 200, 20
PROBABILITIES = tuple(percent / 100 for percent in range(1, 100, 2))


@dataclass(frozen=True)
class RandomMaps:
    nodes: Array
    probabilities: Array
    mean: Array
    """One row per probability and one column per size."""
    deviation: Array

    def table(self) -> pd.DataFrame:
        n, p = np.meshgrid(self.nodes, self.probabilities)
        columns = {"n": n, "p": p, "mean": self.mean, "standard_deviation": self.deviation}
        return pd.DataFrame({name: values.ravel() for name, values in columns.items()})


def erdos_renyi_maps(
    *,
    max_nodes: int = MAX_NODES,
    probabilities: Sequence[float] = PROBABILITIES,
    repeats: int = REPEATS,
    seed: int = 0,
    progress: Progress = silent,
) -> RandomMaps:
    """The mean and standard deviation at n = 10, 20, … `max_nodes`. The paper has 500 nodes and 100 repeats."""
    if not 10 <= max_nodes <= settings().max_matrix_nodes:
        raise InputError(f"The largest random network must have from 10 to {settings().max_matrix_nodes:,} nodes.")
    if not len(probabilities) or not all(0 <= p <= 1 for p in probabilities):
        raise InputError("Link probabilities must lie between 0 and 1.")
    sizes = range(10, max_nodes + 1, 10)
    cells = list(product(probabilities, sizes))
    check_repeats(repeats, seed, sum(10 * n**2 + (n * p) ** 3 * (2 + n / 64) / 20 for p, n in cells))
    order = np.random.default_rng(0).permutation(len(cells))  # dear and cheap cells mixed, so that progress is even
    found = np.empty((len(cells), repeats))
    found[order] = list(spread(partial(_correlations, repeats, seed), [cells[cell] for cell in order], progress))
    grid = found.reshape(len(probabilities), len(sizes), repeats)
    return RandomMaps(np.array(sizes), np.array(probabilities), grid.mean(axis=2), grid.std(axis=2, ddof=1))


def dense_lcp_correlation(linked: Array) -> float:
    """The LCP-correlation of the small network that the upper triangle of a boolean matrix describes."""
    return lcp_correlation(*_dense_communities(linked))


def _correlations(repeats: int, seed: int, cell: tuple[float, int]) -> list[float]:
    p, n = cell
    rng = np.random.default_rng([seed, n, round(p * 1e6)])
    return [dense_lcp_correlation(rng.random((n, n), dtype=np.float32) < p) for _ in range(repeats)]


@compiled
def _dense_communities(linked: Array) -> tuple[Array, Array]:
    """Each triangle is visited once, and the nodes linked to all three of its corners count for its three links."""
    n, words = len(linked), len(linked) // 64 + 1
    bits, later, n_later = np.zeros((n, words), np.int64), np.empty((n, n), np.int32), np.zeros(n, np.int64)
    for x in range(n):
        for y in range(x + 1, n):
            if linked[x, y]:
                bits[x, y >> 6] |= 1 << (y & 63)
                bits[y, x >> 6] |= 1 << (x & 63)
                later[x, n_later[x]] = y
                n_later[x] += 1
    twice_lcl, shared, thirds = np.zeros((n, n), np.int64), np.empty(words, np.int64), np.empty(n, np.int64)
    common, lcl = np.empty(n_later.sum(), np.int64), np.empty(n_later.sum(), np.int64)
    found = 0
    for x in range(n):
        for y in later[x, : n_later[x]]:
            common[found], n_thirds = 0, 0
            for word in range(words):
                shared[word] = bits[x, word] & bits[y, word]
                common[found] += count_bits(shared[word])
            for position in range(n_later[y]):
                thirds[n_thirds] = later[y, position]
                n_thirds += linked[x, later[y, position]]
            total = twice_lcl[x, y]
            for z in thirds[:n_thirds]:
                inside = 0
                for word in range(words):
                    inside += count_bits(shared[word] & bits[z, word])
                total += inside
                twice_lcl[x, z] += inside
                twice_lcl[y, z] += inside
            lcl[found] = total // 2
            found += common[found] > 0
    return common[:found], lcl[:found]
