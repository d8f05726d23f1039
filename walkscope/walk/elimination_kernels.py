"""The compiled steps of `elimination`, each for a run of blocks.

A block holds a row for each of its own nodes o, over those nodes and then its border b. BLAS sees the rows as columns,
and so the upper triangle as the lower. A matrix on a border lies in the blocks that own the border's nodes, and is
taken from there or added to them a strip of rows at a time.
"""

from typing import NamedTuple

import numpy as np

from walkscope.arrays import Array
from walkscope.compiling import compiled, filled
from walkscope.walk.blas import LEFT, LOWER, NOT_UNIT, PLAIN, RIGHT, TRANSPOSED, Routines, call

STRIP = 256


class Layout(NamedTuple):
    """Where each block begins among the nodes, the borders and the entries. A last number ends the last block."""

    nodes: Array
    border_starts: Array
    entry_starts: Array
    borders: Array
    owners: Array
    """Each node's block."""


@compiled
def eliminate_blocks(
    blas: Routines, layout: Layout, links: tuple[Array, ...], leaks: Array, entries: Array, first: int, stop: int
) -> bool:
    """Turn each block's rows into L_oo⁻¹ and −L_oo⁻¹ L_ob, and link its border. False if rounding defeats that."""
    indptr, indices, weights = links
    columns, failed = np.empty(len(leaks), np.int64), filled(np.empty(1, np.int64), 0)
    strip, places = _scratch(layout, first, stop)
    for block in range(first, stop):
        start, size, border, rows = _block(layout, entries, block)
        width, step = len(border), size + len(border)
        for column in range(step):
            columns[start + column if column < size else np.int64(border[column - size])] = column
        for row in range(size):
            for entry in range(indptr[start + row], indptr[start + row + 1]):
                if indices[entry] > start + row:
                    rows[row * step + columns[indices[entry]]] -= weights[entry]
            # A Laplacian's rows sum to zero. Taking the diagonal from that spares weak links a cancellation.
            total = leaks[start + row]
            for column in range(row):
                total -= rows[column * step + row]
            for column in range(row + 1, step):
                total -= rows[row * step + column]
            rows[row * step + row] = total

        call(blas.dpotrf, (LOWER, size, rows, step, failed))
        if failed[0]:
            return False
        across = rows[size:]
        call(blas.dtrsm, (RIGHT, LOWER, TRANSPOSED, NOT_UNIT, width, size, 1.0, rows, step, across, step))
        for top in range(0, width, STRIP):
            length = width - top
            count = min(STRIP, length)
            near, far, beside = across[top:], across[top + count :], strip[count:]
            call(blas.dsyrk, (LOWER, PLAIN, count, size, -1.0, near, step, 0.0, strip, length))
            shape = (PLAIN, TRANSPOSED, length - count, count, size)
            call(blas.dgemm, (*shape, -1.0, far, step, near, step, 0.0, beside, length))
            _exchange(layout, entries, border[top:], strip, places, True)
        call(blas.dtrsm, (RIGHT, LOWER, PLAIN, NOT_UNIT, width, size, -1.0, rows, step, across, step))
        call(blas.dpotri, (LOWER, size, rows, step, failed))

        for row in range(size):
            for column in range(row):
                rows[row * step + column] = rows[column * step + row]
            if leaks[start + row]:
                for column in range(width):
                    leaks[border[column]] += leaks[start + row] * across[row * step + column]
    return True


@compiled
def invert_blocks(blas: Routines, layout: Layout, entries: Array, first: int, stop: int) -> None:
    """Turn the rows into those of the inverse G. With C = −L_oo⁻¹ L_ob, G_ob = C G_bb and G_oo = L_oo⁻¹ + G_ob Cᵀ."""
    strip, places = _scratch(layout, first, stop)
    for block in range(stop - 1, first - 1, -1):
        _, size, border, rows = _block(layout, entries, block)
        width, step = len(border), size + len(border)
        if not width:
            continue
        across, product = rows[size:], filled(np.empty(size * width), 0)
        for top in range(0, width, STRIP):
            length = width - top
            count = min(STRIP, length)
            near, far, beside = across[top:], across[top + count :], strip[count:]
            to_near, to_far = product[top:], product[top + count :]
            _exchange(layout, entries, border[top:], strip, places, False)
            call(blas.dsymm, (LEFT, LOWER, count, size, 1.0, strip, length, near, step, 1.0, to_near, width))
            shape = (PLAIN, PLAIN, length - count, size, count)
            call(blas.dgemm, (*shape, 1.0, beside, length, near, step, 1.0, to_far, width))
            shape = (TRANSPOSED, PLAIN, count, size, length - count)
            call(blas.dgemm, (*shape, 1.0, beside, length, far, step, 1.0, to_near, width))
        call(blas.dgemm, (TRANSPOSED, PLAIN, size, size, width, 1.0, across, step, product, width, 1.0, rows, step))
        for row in range(size):
            for column in range(width):
                across[row * step + column] = product[row * width + column]


@compiled
def _block(layout: Layout, entries: Array, block: int) -> tuple[int, int, Array, Array]:
    """Its first node, its size, its border and its rows."""
    border = layout.borders[layout.border_starts[block] : layout.border_starts[block + 1]]
    start = layout.nodes[block]
    return start, layout.nodes[block + 1] - start, border, entries[layout.entry_starts[block] :]


@compiled
def _scratch(layout: Layout, first: int, stop: int) -> tuple[Array, Array]:
    widest = 0
    for block in range(first, stop):
        widest = max(widest, layout.border_starts[block + 1] - layout.border_starts[block])
    return np.empty(STRIP * widest), np.empty(widest, np.uint32)


@compiled
def _exchange(layout: Layout, entries: Array, border: Array, strip: Array, places: Array, adds: bool) -> None:
    """Add the first rows of a matrix on the border to the blocks that own them, or fill those rows from the blocks."""
    length = len(border)
    start, size, theirs, rows = 0, 0, border, entries
    for row in range(min(STRIP, length)):
        if border[row] >= start + size:
            start, size, theirs, rows = _block(layout, entries, layout.owners[border[row]])
            low = 0
            for column in range(row, length):
                node = border[column]
                if node < start + size:
                    places[column] = node - start
                    continue
                high = low if theirs[low] == node else len(theirs)
                while low < high:
                    middle = (low + high) // 2
                    low, high = (middle + 1, high) if theirs[middle] < node else (low, middle)
                places[column] = size + low
                low += 1
        # Unsigned places spare the check for a negative index.
        there, here = np.uint64((border[row] - start) * (size + len(theirs))), np.uint64(row * length)
        for place in range(np.uint64(row), np.uint64(length)):
            if adds:
                rows[there + places[place]] += strip[here + place]
            else:
                strip[here + place] = rows[there + places[place]]
