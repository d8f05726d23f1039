"""A Laplacian's factors in dense blocks, and its inverse's diagonal by selected inversion (Takahashi et al. 1973).

Going up the tree, each block's nodes are eliminated, which links the later nodes beside them: its border. Coming down,
the inverse on a block follows from the inverse on its border alone. Of symmetric matrices only the upper triangle is
used; LAPACK sees it as the lower triangle of the transpose, and so works in place.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, lapack
from scipy.sparse import triu

from walkscope.arrays import Array, Sparse
from walkscope.compiling import compiled
from walkscope.errors import ConvergenceError
from walkscope.progress import Progress, portion, silent
from walkscope.walk.elimination_order import EliminationOrder


@dataclass(frozen=True, eq=False)
class Block:
    own: slice
    border: Array
    inverse: Array
    """L_oo⁻¹, for the block's own nodes o."""
    coupling: Array
    """L_oo⁻¹ L_ob, for the border b."""
    child_places: list[Array]
    """Where each child's border lies among o and b."""


def grounded_inverse(
    adjacency: Sparse, plan: EliminationOrder, vector: Array, progress: Progress = silent
) -> tuple[Array, Array]:
    """diag(G) and G @ vector, where G inverts the Laplacian of a connected network with one node tied to ground."""
    blocks = eliminate(adjacency, plan, None, portion(progress, 0, 0.45))
    solution = _solve(blocks, vector[plan.order])
    diagonal = _invert(blocks, len(vector), portion(progress, 0.45, 1))
    back = np.argsort(plan.order)
    return diagonal[back], solution[back]


def eliminate(adjacency: Sparse, plan: EliminationOrder, ground: Array | None, progress: Progress) -> list[Block]:
    """The factors of L + diag(ground), with nodes numbered by the order. Without `ground`, one node is tied to it."""
    upper = triu(adjacency[plan.order][:, plan.order], format="csr")
    leaks = np.zeros(len(plan.order)) if ground is None else ground[plan.order].astype(np.float64)
    blocks, stop = [], 0
    waiting: list[tuple[Array, Array]] = []
    rows = np.repeat(np.arange(upper.shape[0]), np.diff(upper.indptr))
    for size, child_count in zip(plan.sizes.tolist(), plan.children.tolist(), strict=True):
        start, stop = stop, stop + size
        entries = slice(upper.indptr[start], upper.indptr[stop])
        children = [waiting.pop() for _ in range(child_count)]
        columns = upper.indices[entries]
        front = np.unique(np.concatenate([np.arange(start, stop), columns, *(border for border, _ in children)]))
        width = len(front) - size
        own, across, rest = np.zeros((size, size)), np.zeros((size, width)), np.zeros((width, width))
        _subtract_links(rows[entries] - start, front.searchsorted(columns), upper.data[entries], own, across)
        places = [front.searchsorted(border) for border, _ in children]
        for place in places:
            _exchange(children.pop(0)[1], place, own, across, rest, True)
        _factorise(own, across, rest, leaks[start:stop], tie=ground is None and not width)
        leaks[front[size:]] -= leaks[start:stop] @ across
        blocks.append(Block(slice(start, stop), front[size:], own, across, places))
        waiting.append((front[size:], rest))
        if size + width > 500:
            progress(stop / len(plan.order))
    return blocks


def _factorise(own: Array, across: Array, rest: Array, leaks: Array, *, tie: bool) -> None:
    """Turn L_oo into its inverse, L_ob into L_oo⁻¹ L_ob, and L_bb into the Schur complement."""
    # A Laplacian's rows sum to zero. Taking the diagonal from that avoids the cancellation that weak links suffer.
    own.flat[:: len(own) + 1] = 0
    own.flat[:: len(own) + 1] = leaks - (own.sum(axis=0) + own.sum(axis=1) + across.sum(axis=1))
    if tie:
        ground = own.diagonal().argmax()
        own[ground, ground] = 2 * own[ground, ground] or 1
    factor, failed = lapack.dpotrf(own.T, lower=1, clean=0, overwrite_a=1)
    if failed:
        raise ConvergenceError("The edges' strengths span too many orders of magnitude. Drop the weakest edges.")
    if len(rest):
        blas.dtrsm(1, factor, across.T, side=1, lower=1, trans_a=1, overwrite_b=1)
        blas.dsyrk(-1, across.T, beta=1, c=rest.T, lower=1, overwrite_c=1)
        blas.dtrsm(1, factor, across.T, side=1, lower=1, overwrite_b=1)
    lapack.dpotri(factor, lower=1, overwrite_c=1)


def _solve(blocks: list[Block], vector: Array) -> Array:
    for block in blocks:
        vector[block.border] -= vector[block.own] @ block.coupling
    for block in reversed(blocks):
        from_own = blas.dsymv(1, block.inverse.T, vector[block.own], lower=1)
        vector[block.own] = from_own - block.coupling @ vector[block.border]
    return vector


def _invert(blocks: list[Block], nodes: int, progress: Progress) -> Array:
    """G_ob = −coupling G_bb, and G_oo = inverse − G_ob couplingᵀ. Empties `blocks` to free memory on the way."""
    diagonal, waiting = np.empty(nodes), [np.empty((0, 0))]
    while blocks:
        block, rest = blocks.pop(), waiting.pop()
        own, across = block.inverse, block.coupling
        if len(rest):
            across = np.ascontiguousarray(blas.dsymm(-1, rest.T, block.coupling.T, lower=1).T)
            blas.dgemm(-1, block.coupling.T, across.T, beta=1, c=own.T, trans_a=1, overwrite_c=1)
        diagonal[block.own] = own.diagonal()
        for place in reversed(block.child_places):
            waiting.append(np.zeros((len(place), len(place))))
            _exchange(waiting[-1], place, own, across, rest, False)
        if len(own) + len(rest) > 500:
            progress(1 - block.own.start / nodes)
    return diagonal


@compiled
def _subtract_links(rows: Array, columns: Array, weights: Array, own: Array, across: Array) -> None:
    for entry, column in enumerate(columns):
        if column < len(own):
            own[rows[entry], column] -= weights[entry]
        else:
            across[rows[entry], column - len(own)] -= weights[entry]


@compiled
def _exchange(child: Array, place: Array, own: Array, across: Array, rest: Array, upwards: bool) -> None:
    """Add a child's matrix into its parent's three parts, or fill it from them."""
    size = len(own)
    split = (place < size).sum()
    for i, row in enumerate(place):
        if row < size:
            _exchange_row(child[i, i:split], own[row], place[i:split], 0, upwards)
            _exchange_row(child[i, split:], across[row], place[split:], size, upwards)
        else:
            _exchange_row(child[i, i:], rest[row - size], place[i:], size, upwards)


@compiled(inline="always")
def _exchange_row(child: Array, parent: Array, place: Array, offset: int, upwards: bool) -> None:
    for j, column in enumerate(place):
        if upwards:
            parent[column - offset] += child[j]
        else:
            child[j] = parent[column - offset]
