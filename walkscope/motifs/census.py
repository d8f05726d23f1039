"""Counts of the 13 motifs, as induced subgraphs.

Only triangles are visited. The open motifs follow from each node's degrees, less the paths that a triangle closes,
so a hub costs no more than its links.
"""

from dataclasses import dataclass
from functools import cache, partial, reduce
from itertools import combinations

import numpy as np

from walkscope.arrays import Array, Sparse
from walkscope.compiling import compiled, filled
from walkscope.errors import LimitError
from walkscope.motifs.shapes import IN, MUTUAL, NONE, OUT, TRIADS, kind_matrix, reorderings
from walkscope.parallel import spread
from walkscope.settings import settings

CODES = 64
"""A triple's code is the kinds of its pairs (0, 1), (0, 2) and (1, 2), as base-4 digits from the lowest."""
SHARED_LINKS, MOST_PARTS = 500_000, 4
"""From this many links, threads share the triangles. Each keeps totals of its own, which are whole numbers."""


@dataclass(frozen=True)
class LinkLists:
    """Each linked pair once, listed at its end of lower degree, which keeps every list short."""

    starts: Array
    heads: Array
    kinds: Array
    degrees: Array
    """(n, 4): each node's number of links of each kind."""

    @property
    def tails(self) -> Array:
        return np.repeat(np.arange(len(self.degrees), dtype=np.int32), np.diff(self.starts))

    @property
    def steps(self) -> int:
        """The work of visiting every triangle."""
        return int(np.diff(self.starts)[self.heads].sum()) + len(self.heads)


def arc_list(arcs: Sparse) -> Array:
    """The (m, 2) sources and targets of a matrix's non-zero entries, without loops."""
    ends = np.column_stack(arcs.nonzero()).astype(np.int32)
    return np.ascontiguousarray(ends[ends[:, 0] != ends[:, 1]])


def link_lists(arcs: Sparse) -> LinkLists:
    links = LinkLists(*_orient(arc_list(arcs), arcs.shape[0]))
    check_work(links.steps, "Counting the motifs of so dense a network", "Raise the threshold")
    return links


def check_work(steps: float, task: str, advice: str) -> None:
    limit = settings().motifs_max_work
    if steps > limit:
        raise LimitError(
            f"{task} takes {steps:.1e} steps, and the limit is {limit:.1e} (WALKSCOPE_MOTIFS_MAX_WORK). {advice}."
        )


def census(arcs: Sparse) -> dict[int, int]:
    """The number of node triples that form each motif, by mfinder id. The row of `arcs` is the source."""
    return {motif.id: int(count) for motif, count in zip(TRIADS, count_triads(link_lists(arcs)), strict=True)}


def census_of_list(ends: Array, n_nodes: int) -> Array:
    return count_triads(LinkLists(*_orient(ends, n_nodes)))


def count_triads(links: LinkLists) -> Array:
    """The counts in the order of `TRIADS`."""
    triangles, _ = tally_triangles(links, np.zeros((CODES, 3, 0), dtype=np.int64))
    counts = triangles @ _triangle_effects()
    paths = links.degrees.T @ links.degrees
    np.fill_diagonal(paths, (paths.diagonal() - links.degrees.sum(axis=0)) // 2)
    for place, motif in enumerate(TRIADS):
        if motif.is_open:
            counts[place] += paths[motif.kinds[:2]]
    return counts


def tally_triangles(links: LinkLists, credit: Array) -> tuple[Array, Array]:
    """Count triangles by code, and add `credit[code, i]` to the total of each triangle's i-th link."""
    tally = partial(_tally_triangles, links.starts, links.heads, links.kinds, credit)
    if len(links.heads) < SHARED_LINKS:
        return tally(1, 0)
    parts = min(settings().threads, MOST_PARTS)
    triangles, totals = zip(*spread(partial(tally, parts), range(parts)), strict=True)
    return reduce(np.add, triangles), reduce(np.add, totals)


def decode(code: int) -> Array:
    return kind_matrix((code % 4, code // 4 % 4, code // 16))


@cache
def triad_places() -> Array:
    """For each code, the place of its motif in `TRIADS`, or −1 when the triple is not connected."""
    places = np.full(CODES, -1)
    for place, motif in enumerate(TRIADS):
        for matrix in reorderings(motif.matrix):
            places[matrix[0, 1] + 4 * matrix[0, 2] + 16 * matrix[1, 2]] = place
    return places


@cache
def _triangle_effects() -> Array:
    """A triangle adds one to its own motif, and takes one from each of the three paths that it closes."""
    effects = np.zeros((CODES, len(TRIADS)), dtype=np.int64)
    for code in range(CODES):
        kinds = [code % 4, code // 4 % 4 * 4, code // 16 * 16]
        if NONE not in kinds:
            effects[code, triad_places()[code]] += 1
            for two in combinations(kinds, 2):
                effects[code, triad_places()[sum(two)]] -= 1
    return effects


@compiled
def _orient(ends: Array, n_nodes: int) -> tuple[Array, Array, Array, Array]:
    rank = np.empty(n_nodes, np.int64)
    for node in range(n_nodes):
        rank[node] = node
    for source, target in ends:
        rank[source] += n_nodes
        rank[target] += n_nodes
    starts = filled(np.empty(n_nodes + 1, np.int64), 0)
    for source, target in ends:
        starts[source if rank[source] < rank[target] else target] += 1
    for node in range(n_nodes):
        starts[node + 1] += starts[node]
    heads, kinds = np.empty(len(ends), dtype=np.int32), np.empty(len(ends), dtype=np.uint8)
    for source, target in ends:
        tail, head, kind = (source, target, OUT) if rank[source] < rank[target] else (target, source, IN)
        starts[tail] -= 1
        heads[starts[tail]], kinds[starts[tail]] = head, kind

    # Merge the two arcs of each mutual pair, in place.
    degrees, slot_of, kept = filled(np.empty((n_nodes, 4), np.int64), 0), filled(np.empty(n_nodes, np.int64), -1), 0
    for node in range(n_nodes):
        first = kept
        for slot in range(starts[node], starts[node + 1]):
            head = heads[slot]
            if slot_of[head] >= first:
                kinds[slot_of[head]] = MUTUAL
            else:
                heads[kept], kinds[kept], slot_of[head] = head, kinds[slot], kept
                kept += 1
        starts[node] = first
        for slot in range(first, kept):
            kind = kinds[slot]
            degrees[node, kind] += 1
            degrees[heads[slot], MUTUAL if kind == MUTUAL else MUTUAL - kind] += 1
    starts[n_nodes] = kept
    return starts, heads[:kept], kinds[:kept], degrees


@compiled
def _tally_triangles(
    starts: Array, heads: Array, kinds: Array, credit: Array, parts: int, part: int
) -> tuple[Array, Array]:
    triangles = filled(np.empty(CODES, np.int64), 0)
    totals = filled(np.empty((len(heads), credit.shape[2]), np.int64), 0)
    slot_of = filled(np.empty(len(starts), np.int64), -1)
    for node in range(part, len(starts) - 1, parts):
        first = starts[node]
        for slot in range(first, starts[node + 1]):
            slot_of[heads[slot]] = slot
        for near in range(first, starts[node + 1]):
            for across in range(starts[heads[near]], starts[heads[near] + 1]):
                far = slot_of[heads[across]]
                if far >= first:
                    code = kinds[near] + 4 * kinds[far] + 16 * kinds[across]
                    triangles[code] += 1
                    for column in range(credit.shape[2]):
                        totals[near, column] += credit[code, 0, column]
                        totals[far, column] += credit[code, 1, column]
                        totals[across, column] += credit[code, 2, column]
    return triangles, totals
