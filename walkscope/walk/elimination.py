"""A Laplacian's factors in dense blocks, and its inverse's diagonal by selected inversion (Takahashi et al. 1973).

Going up the tree, each block's nodes are eliminated, which links the later nodes beside them: its border. Coming down,
the inverse on a block follows from the inverse on its border alone. Both work in place, in one array of known size.
"""

from collections.abc import Iterator
from contextlib import nullcontext
from functools import cache

import numpy as np
from scipy.linalg import lapack
from threadpoolctl import ThreadpoolController

from walkscope.arrays import Array, Sparse
from walkscope.errors import ConvergenceError
from walkscope.progress import Progress, portion, silent
from walkscope.walk.blas import routines
from walkscope.walk.elimination_kernels import Layout, eliminate_blocks, invert_blocks
from walkscope.walk.elimination_order import EliminationOrder, wide_pattern
from walkscope.walk.operator import permuted
from walkscope.walk.sweeps import solve_blocks

TOO_UNEVEN = "The edges' strengths span too many orders of magnitude. Drop the weakest edges."
LARGE_WORK = 5e7
"""From here a block gains by BLAS's threads."""
WORK_BETWEEN_REPORTS, WORK_PER_BLOCK = 2e9, 5e5
_thread_pools = cache(ThreadpoolController)


def grounded_inverse(
    adjacency: Sparse, plan: EliminationOrder, vector: Array, progress: Progress = silent
) -> tuple[Array, Array]:
    """diag(G) and G @ vector, where G inverts the Laplacian of a connected network with one node tied to ground."""
    entries = eliminate(adjacency, plan, _tie(adjacency, plan.order[-plan.sizes[-1] :]), portion(progress, 0, 0.4))
    solution, layout = vector[plan.order], _layout(plan)
    solve_blocks(plan.sizes, plan.widths, plan.borders, entries, solution)
    for first, stop in _runs(plan, portion(progress, 0.4, 1), downwards=True):
        invert_blocks(routines(), layout, entries, first, stop)
    back = np.argsort(plan.order)
    blocks = layout.owners[back]
    places = layout.entry_starts[blocks] + (back - layout.nodes[blocks]) * (plan.sizes + plan.widths + 1)[blocks]
    return entries[places], solution[back]


def dense_grounded_inverse(adjacency: Sparse, vector: Array) -> tuple[Array, Array]:
    """The same from one dense matrix, which needs no kernel to be compiled."""
    laplacian = adjacency.toarray().T
    np.negative(laplacian, out=laplacian)
    np.fill_diagonal(laplacian, _tie(adjacency, np.arange(len(vector))) - laplacian.sum(axis=0))
    factor, failed = lapack.dpotrf(laplacian, lower=1, overwrite_a=1)
    if failed:
        raise ConvergenceError(TOO_UNEVEN)
    inverse, _ = lapack.dtrtri(factor, lower=1, overwrite_c=1)
    return np.einsum("ij,ij->j", inverse, inverse), (inverse @ vector) @ inverse


def eliminate(adjacency: Sparse, plan: EliminationOrder, ground: Array, progress: Progress) -> Array:
    """The factors of L + diag(ground), as `solve_blocks` takes them."""
    ordered = permuted(adjacency, plan.order)
    links = *wide_pattern(ordered), ordered.data.astype(np.float64)
    layout, leaks, entries = _layout(plan), ground[plan.order].astype(np.float64), np.zeros(plan.entries.sum())
    for first, stop in _runs(plan, progress, downwards=False):
        if not eliminate_blocks(routines(), layout, links, leaks, entries, first, stop):
            raise ConvergenceError(TOO_UNEVEN)
    return entries


def _tie(adjacency: Sparse, among: Array) -> Array:
    """A ground at the strongest of these nodes."""
    strengths, ground = adjacency.sum(axis=1), np.zeros(adjacency.shape[0])
    strongest = among[strengths[among].argmax()]
    ground[strongest] = strengths[strongest] or 1
    return ground


def _layout(plan: EliminationOrder) -> Layout:
    nodes, borders, entries = (np.r_[0, np.cumsum(counts)] for counts in (plan.sizes, plan.widths, plan.entries))
    return Layout(nodes, borders, entries, plan.borders, np.repeat(np.arange(len(plan.sizes)), plan.sizes))


def _runs(plan: EliminationOrder, progress: Progress, *, downwards: bool) -> Iterator[tuple[int, int]]:
    """Runs of blocks, with progress between them. During a run of small blocks, BLAS has one thread."""
    done, is_large = np.cumsum(plan.work + WORK_PER_BLOCK), plan.work > LARGE_WORK
    breaks = np.flatnonzero(np.diff(is_large) | (np.diff(done // WORK_BETWEEN_REPORTS) > 0)) + 1
    runs = list(zip([0, *breaks.tolist()], [*breaks.tolist(), len(done)], strict=True))
    shares = np.r_[0, done / done[-1]]
    for first, stop in reversed(runs) if downwards else runs:
        with nullcontext() if is_large[first] else _thread_pools().limit(limits=1, user_api="blas"):
            yield first, stop
        progress(1 - shares[first] if downwards else shares[stop])
