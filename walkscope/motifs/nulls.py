"""Random networks with the degrees of a given one, by switching the ends of links (Maslov and Sneppen 2002)."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from walkscope.arrays import Array, Sparse
from walkscope.compiling import compiled, filled
from walkscope.errors import InputError
from walkscope.motifs.census import arc_list, census_of_list, check_work, link_lists
from walkscope.motifs.instances import link_kinds
from walkscope.motifs.shapes import MUTUAL, OUT
from walkscope.parallel import spread
from walkscope.progress import Progress, silent

NULLS = {
    "mutual": "each node keeps its numbers of incoming, outgoing and mutual links",
    "degrees": "each node keeps its in-degree and out-degree only",
}
NETWORKS = 1_000
ATTEMPTS_PER_LINK = 100
_TABLE_NODES = 2_048
"""Up to this size a table of all pairs stays in the processor's cache; beyond it, links are hashed."""
_BATCH_ATTEMPTS = 10**7
_EMPTY = -1
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Switcher:
    """The links of a network, as one null model moves them."""

    links: Array
    """One-way links, then mutual pairs. A link is switched only with another of its own class."""
    n_one_way: int
    n_nodes: int
    keeps_mutual: bool

    @classmethod
    def of(cls, arcs: Sparse, null: str) -> "Switcher":
        if null not in NULLS:
            raise InputError(f"There is no null model {null!r}. Choose {' or '.join(map(repr, NULLS))}.")
        if null == "degrees":
            links = arc_list(arcs)
            return cls(links, len(links), arcs.shape[0], keeps_mutual=False)
        kinds = link_kinds(arcs)
        one_way, mutual = arc_list(kinds == OUT), arc_list(kinds == MUTUAL)
        links = np.concatenate([one_way, mutual[mutual[:, 0] < mutual[:, 1]]])
        return cls(links, len(one_way), arcs.shape[0], keeps_mutual=True)

    def shuffled(self, seed: int, attempts_per_link: int = ATTEMPTS_PER_LINK) -> Array:
        """The (m, 2) arcs of one random network."""
        links = self.links.copy()
        switch = _switch_in_table if self.n_nodes <= _TABLE_NODES else _switch_hashed
        switch(links, self.n_one_way, self.n_nodes, self.keeps_mutual, attempts_per_link * len(links), np.uint64(seed))
        return np.concatenate([links, links[self.n_one_way :, ::-1]])


def null_counts(
    arcs: Sparse,
    *,
    null: str = "mutual",
    networks: int = NETWORKS,
    attempts_per_link: int = ATTEMPTS_PER_LINK,
    seed: int = 0,
    progress: Progress = silent,
) -> Array:
    """The census of each of `networks` random networks, one per row, in the order of `TRIADS`."""
    if networks < 1 or attempts_per_link < 1:
        raise InputError("The numbers of random networks and of attempts per link must be at least 1.")
    switcher = Switcher.of(arcs, null)
    work = attempts_per_link * len(switcher.links) + link_lists(arcs).steps + arcs.shape[0]
    check_null_work(networks * work)
    seeds = np.random.SeedSequence(seed).generate_state(networks, np.uint64)
    batches = np.array_split(seeds, min(networks, 1 + networks * work // _BATCH_ATTEMPTS))
    return np.concatenate(list(spread(partial(_count_batch, switcher, attempts_per_link), batches, progress)))


def check_null_work(steps: float) -> None:
    check_work(steps, "Making these random networks", "Ask for fewer of them, or raise the threshold")


def _count_batch(switcher: Switcher, attempts_per_link: int, seeds: Array) -> Array:
    return np.array([census_of_list(switcher.shuffled(seed, attempts_per_link), switcher.n_nodes) for seed in seeds])


@compiled
def _propose(state: np.uint64, n_one_way: int, n_links: int) -> tuple[int, int, int]:
    """Two links of one class, and which end of the second is its source: a mutual pair has no direction."""
    bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)  # SplitMix64
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    one = (int(np.int64(bits >> np.uint64(32))) * n_links) >> 32
    low = int(np.int64(bits & np.uint64(0xFFFFFFFF)))
    mutual = int(one >= n_one_way)
    other = mutual * n_one_way + ((low * (n_one_way + mutual * (n_links - 2 * n_one_way))) >> 32)
    return one, other, mutual & low


@compiled
def _key(source: int, target: int, n_nodes: int, either_way: bool) -> np.uint64:
    if either_way:
        return np.uint64(min(source, target) * n_nodes + max(source, target))
    return np.uint64(source * n_nodes + target)


@compiled
def _switch_in_table(
    links: Array, n_one_way: int, n_nodes: int, either_way: bool, attempts: int, state: np.uint64
) -> None:
    """Turn a→b, c→d into a→d, c→b unless that makes a loop or meets a link. A refusal counts as an attempt."""
    taken = filled(np.empty(n_nodes * n_nodes, np.uint8), 0)
    taken[:: n_nodes + 1] = 1
    for a, b in links:
        taken[_key(a, b, n_nodes, either_way)] = 1
    for _ in range(attempts):
        state += _GOLDEN
        one, other, turn = _propose(state, n_one_way, len(links))
        a, b = links[np.uint64(one), 0], links[np.uint64(one), 1]
        c, d = links[np.uint64(other), np.uint64(turn)], links[np.uint64(other), np.uint64(1 - turn)]
        ad, cb = _key(a, d, n_nodes, either_way), _key(c, b, n_nodes, either_way)
        if taken[ad] | taken[cb] == 0:
            taken[_key(a, b, n_nodes, either_way)] = taken[_key(c, d, n_nodes, either_way)] = 0
            taken[ad] = taken[cb] = 1
            links[one, 1], links[other, 1 - turn] = d, b


@compiled
def _home(table: Array, key: int) -> int:
    return int(np.int64((np.uint64(key) * _GOLDEN) >> np.uint64(32))) & (len(table) - 1)


@compiled
def _slot(table: Array, key: int) -> int:
    slot = _home(table, key)
    while table[slot] != _EMPTY and table[slot] != key:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@compiled
def _replace(table: Array, old: int, new: int) -> None:
    """Linear probing: later keys move back into the gap, so that the table never fills with dead slots."""
    mask = len(table) - 1
    gap = _slot(table, old)
    slot = (gap + 1) & mask
    while table[slot] != _EMPTY:
        if (slot - _home(table, table[slot])) & mask >= (slot - gap) & mask:
            table[gap], gap = table[slot], slot
        slot = (slot + 1) & mask
    table[gap] = _EMPTY
    table[_slot(table, new)] = new


@compiled
def _switch_hashed(
    links: Array, n_one_way: int, n_nodes: int, either_way: bool, attempts: int, state: np.uint64
) -> None:
    """The same switches as `_switch_in_table`, in memory that grows with the links."""
    size = 4
    while size < 3 * len(links):
        size *= 2
    table = filled(np.empty(size, np.int64), _EMPTY)
    for a, b in links:
        key = int(np.int64(_key(a, b, n_nodes, either_way)))
        table[_slot(table, key)] = key
    for _ in range(attempts):
        state += _GOLDEN
        one, other, turn = _propose(state, n_one_way, len(links))
        a, b, c, d = links[one, 0], links[one, 1], links[other, turn], links[other, 1 - turn]
        ad, cb = int(np.int64(_key(a, d, n_nodes, either_way))), int(np.int64(_key(c, b, n_nodes, either_way)))
        if a != d and c != b and table[_slot(table, ad)] == _EMPTY and table[_slot(table, cb)] == _EMPTY:
            _replace(table, int(np.int64(_key(a, b, n_nodes, either_way))), ad)
            _replace(table, int(np.int64(_key(c, d, n_nodes, either_way))), cb)
            links[one, 1], links[other, 1 - turn] = d, b
