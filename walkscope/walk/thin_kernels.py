"""The compiled loops that factorise a thin network and solve with its factors."""

import numpy as np

from walkscope.arrays import Array
from walkscope.compiling import compiled
from walkscope.walk.kernels import LANES, Triple, combine


@compiled
def peel_leaves(matrix: Triple) -> tuple[Array, Array]:
    """The nodes of hanging trees, each before the node that it hangs from, and every node's degree without them."""
    indptr, indices, _ = matrix
    size = len(indptr) - 1
    degrees, peeled, count = np.empty(size, np.int64), np.empty(size, np.int64), 0
    for node in range(size):
        degrees[node] = indptr[node + 1] - indptr[node]
        if degrees[node] < 2:
            peeled[count] = node
            count += 1
    for place in range(size):
        if place == count:
            break
        for entry in range(indptr[peeled[place]], indptr[peeled[place] + 1]):
            degrees[indices[entry]] -= 1
            if degrees[indices[entry]] == 1:
                peeled[count] = indices[entry]
                count += 1
    return peeled[:count], degrees


@compiled(error_model="numpy")
def factorise_rows(matrix: Triple, starts: Array, shift: complex, sign: float) -> tuple[Array, Array, Array]:
    """The columns and entries of U, in rows that begin at `starts`, and the pivots, of shift · I − sign · matrix.

    Each column of U solves a triangular system with the columns before it. Its entries lie on the paths that lead up
    the elimination tree from the node's neighbours, and a row's first entry names its parent.
    """
    indptr, indices, data = matrix
    size = len(starts) - 1
    kind = type(shift)
    entries, pivots, work = np.empty(starts[size], kind), np.empty(size, kind), np.empty(size, kind)
    columns, ends = np.empty(starts[size], np.int32), starts.copy()
    seen, stack = np.empty(size, np.int32), np.empty(size, np.int32)
    for column in range(size):
        seen[column], work[column], pivot, top = column, 0.0, shift, size
        for entry in range(indptr[column], indptr[column + 1]):
            node, length = np.int64(indices[entry]), 0
            if node == column:
                pivot -= sign * data[entry]
            elif node < column:
                work[node] = -sign * data[entry]
                while seen[node] != column:
                    seen[node], stack[length] = column, node
                    length += 1
                    node = columns[starts[node]] if ends[node] > starts[node] else np.int64(column)
                for place in range(length - 1, -1, -1):
                    top -= 1
                    stack[top] = stack[place]
        for place in range(top, size):
            row = stack[place]
            value, work[row] = work[row], 0.0
            for later in range(np.uint64(starts[row]), np.uint64(ends[row])):
                work[np.uint64(columns[later])] -= entries[later] * value
            columns[ends[row]], entries[ends[row]] = column, value / pivots[row]
            pivot -= value * entries[ends[row]]
            ends[row] += 1
        pivots[column] = pivot if pivot else 1e-16
    return columns, entries, pivots


@compiled(error_model="numpy")
def two_ended_terms(
    upper: Triple, other: Array, weights: Array, offset: float, terms: Array, first: int, stop: int
) -> None:
    """As `chebyshev_terms`, for the matrix U⁻¹ diag(weights[0]) U⁻ᵀ + V⁻¹ diag(weights[1]) V⁻ᵀ − offset · I.

    V has the `other` entries in the places of U's. The two solves run side by side, so neither waits for its last row.
    """
    indptr, indices, data = upper
    ring, size = terms.shape
    one = np.uint64(1)
    work = np.empty((size, 2))
    for m in range(first, stop):
        new, current, previous = terms[m % ring], terms[(m - 1) % ring], terms[max(m - 2, 0) % ring]
        a, b = (1.0, 0.0) if m == 1 else (2.0, -1.0)
        for row in range(np.uint64(size)):
            work[row, 0] = work[row, 1] = current[row]
        for row in range(np.uint64(size)):
            u, v = work[row, 0], work[row, 1]
            for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + one])):
                work[indices[entry], 0] -= data[entry] * u
                work[indices[entry], 1] -= other[entry] * v
        for done in range(np.uint64(size)):
            back = np.uint64(size) - one - done
            u, v = work[back, 0] * weights[0, back], work[back, 1] * weights[1, back]
            for entry in range(np.uint64(indptr[back]), np.uint64(indptr[back + one])):
                u -= data[entry] * work[indices[entry], 0]
                v -= other[entry] * work[indices[entry], 1]
            work[back, 0], work[back, 1] = u, v
            new[back] = a * (u + v - offset * current[back]) + b * previous[back]


@compiled
def inverse_step(
    lower: Triple, upper: Triple, weights: Array, a: float, b: float, c: float, panels: tuple[Array, Array, Array]
) -> None:
    """target = a · U⁻¹ diag(weights) U⁻ᵀ source + b · source + c · target, for the panels source, target and work.

    `lower` is Uᵀ. The rows of `upper` are in reverse order, so that both sweeps read their entries forwards.
    """
    source, target, work = panels
    indptr, indices, data = lower
    for row in range(len(work)):
        for lane in range(LANES):
            work[row, lane] = source[row, lane]
        combine(indices, data, indptr[row], indptr[row + 1], work, -1.0, work, row, 1.0)
    indptr, indices, data = upper
    for done in range(len(work)):
        back = np.uint64(len(work) - 1 - done)
        combine(indices, data, indptr[done], indptr[done + 1], work, -1.0, work, back, weights[back])
        for lane in range(LANES):
            target[back, lane] = a * work[back, lane] + b * source[back, lane] + c * target[back, lane]
