"""The motif matrix of the bi-fan: two unlinked sources, each with a one-way link to the same two unlinked targets."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from walkscope.arrays import Array
from walkscope.compiling import compiled
from walkscope.errors import LimitError
from walkscope.motifs.census import LinkLists
from walkscope.motifs.matrix import MotifMatrix, on_links
from walkscope.motifs.shapes import BIFAN, IN, OUT
from walkscope.settings import settings


def bifan_matrix(links: LinkLists) -> MotifMatrix:
    """Group the instances into fans: a pair of nodes with all the targets, or all the sources, that they share.

    An instance is found from its node of highest degree (Chiba and Nishizeki 1985), so hubs cost little.
    """
    n_nodes = len(links.degrees)
    kinds = on_links(links, links.kinds, np.where(links.kinds == OUT, IN, np.where(links.kinds == IN, OUT, -1)))
    graph = (kinds.indptr.astype(np.int64), kinds.indices.astype(np.int32), kinds.data.astype(np.int8))
    rank = links.degrees.sum(axis=1) * n_nodes + np.arange(n_nodes)
    limit = settings().motifs_max_fan_links

    def collect(capacity: int) -> tuple[int, Array, Array, Array, Array]:
        return _fans(*graph, links.starts, links.heads, rank, capacity, limit)

    size = collect(0)[0]
    if size > limit:
        raise LimitError(
            f"The bi-fans of this network have more than {limit:,} links (WALKSCOPE_MOTIFS_MAX_FAN_LINKS). "
            "Raise the threshold, or choose a motif of three nodes."
        )
    _, fans, members, partners, closed = collect(size)
    pairs, starts = fans[:, :2], np.append(fans[:, 2], np.int32(size))
    shape = (len(pairs), n_nodes)
    member = csr_array((np.ones(size), members, starts), shape=shape)
    weighted = csr_array((partners, members, starts), shape=shape)
    holder = csr_array((np.ones(pairs.size), pairs.ravel(), np.arange(0, pairs.size + 1, 2)), shape=shape)
    used = holder.T @ weighted
    used = (used + used.T).tocsr()
    between = csr_array((weighted.sum(axis=1) / 2, tuple(pairs.T)), shape=(n_nodes, n_nodes))
    near = used + between + between.T - on_links(links, closed, closed) - diags_array(member.sum(axis=0))
    return MotifMatrix(BIFAN, used, near.tocsr(), member, member / 2)


@compiled
def _fans(
    starts: Array,
    heads: Array,
    kinds: Array,
    link_starts: Array,
    link_heads: Array,
    rank: Array,
    capacity: int,
    limit: int,
) -> tuple[int, Array, Array, Array, Array]:
    """Each fan's pair and first slot; its members; how many other members each is not linked to; and, per link, the
    fans that hold both of its ends. With a capacity of 0 the members are only counted.
    """
    n_nodes = len(rank)
    fans = np.empty((capacity // 2, 3), dtype=np.int32)
    members, partners = np.empty(capacity, dtype=np.int32), np.empty(capacity)
    closed = np.zeros(len(link_heads))
    shared, cursor, slot_of = np.zeros(n_nodes, np.int64), np.zeros(n_nodes, np.int64), np.full(n_nodes, -1)
    beside, mates = np.full(n_nodes, -1), np.empty(n_nodes, np.int64)
    size = n_fans = 0
    for top in range(n_nodes):
        for slot in range(starts[top], starts[top + 1]):
            beside[heads[slot]] = top
        for kind in (OUT, IN):
            n_mates, first_fan = 0, n_fans
            for filling in range(2 if capacity else 1):
                for slot in range(starts[top], starts[top + 1]):
                    member = heads[slot]
                    if kinds[slot] != kind or rank[member] > rank[top]:
                        continue
                    for back in range(starts[member], starts[member + 1]):
                        mate = heads[back]
                        if kinds[back] != OUT + IN - kind or rank[mate] >= rank[top] or beside[mate] == top:
                            continue
                        if not filling:
                            if shared[mate] == 0:
                                mates[n_mates] = mate
                                n_mates += 1
                            shared[mate] += 1
                        elif shared[mate] > 1:
                            members[cursor[mate]] = member
                            cursor[mate] += 1
                for mate in mates[: 0 if filling else n_mates]:
                    if shared[mate] > 1:
                        if capacity:
                            fans[n_fans, 0], fans[n_fans, 1], fans[n_fans, 2] = top, mate, size
                            cursor[mate] = size
                            n_fans += 1
                        size += shared[mate]
            for _, mate, first in fans[first_fan:n_fans]:
                for slot in range(first, cursor[mate]):
                    slot_of[members[slot]], partners[slot] = slot, shared[mate] - 1
                for slot in range(first, cursor[mate]):
                    for link in range(link_starts[members[slot]], link_starts[members[slot] + 1]):
                        if slot_of[link_heads[link]] >= first:
                            partners[slot] -= 1
                            partners[slot_of[link_heads[link]]] -= 1
                            closed[link] += 1
            for mate in mates[:n_mates]:
                shared[mate] = 0
        if size > limit:
            break
    return size, fans[:n_fans], members, partners, closed
