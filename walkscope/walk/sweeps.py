"""Compiled substitutions, for the factors of a Laplacian and for a flow that has no cycles."""

import numpy as np

from walkscope.arrays import Array
from walkscope.compiling import compiled


@compiled(fastmath=True)
def solve_blocks(sizes: Array, widths: Array, borders: Array, entries: Array, vector: Array) -> None:
    """Solve in place. A block is a row for each of its own nodes: L_oo⁻¹, and then −L_oo⁻¹ L_ob for its border b.

    Most rows are short, so four go through a loop together. Past a block's end, its last row stands in.
    """
    front = np.empty((sizes + widths).max())
    node = border = entry = 0
    for block in range(len(sizes)):
        size, width = sizes[block], widths[block]
        front[:width] = 0
        for row in range(0, size, 4):
            a, b, c, d = _four_rows(entry + size, row, size, size + width)
            p, q = vector[node + row], vector[node + row + 1] if row + 1 < size else 0.0
            r, s = vector[node + row + 2] if row + 2 < size else 0.0, vector[node + row + 3] if row + 3 < size else 0.0
            for place in range(np.uint64(width)):
                front[place] += (
                    p * entries[a + place] + q * entries[b + place] + r * entries[c + place] + s * entries[d + place]
                )
        for place in range(width):
            vector[borders[border + place]] += front[place]
        node, border, entry = node + size, border + width, entry + size * (size + width)

    for block in range(len(sizes) - 1, -1, -1):
        size, width = sizes[block], widths[block]
        node, border, entry = node - size, border - width, entry - size * (size + width)
        for place in range(size):
            front[place] = vector[node + place]
        for place in range(width):
            front[size + place] = vector[borders[border + place]]
        for row in range(0, size, 4):
            a, b, c, d = _four_rows(entry, row, size, size + width)
            p = q = r = s = 0.0
            for place in range(np.uint64(size + width)):
                p += entries[a + place] * front[place]
                q += entries[b + place] * front[place]
                r += entries[c + place] * front[place]
                s += entries[d + place] * front[place]
            for offset, total in enumerate((p, q, r, s)):
                vector[node + min(row + offset, size - 1)] = total


@compiled(inline="always")
def _four_rows(first: int, row: int, size: int, length: int) -> tuple[np.uint64, np.uint64, np.uint64, np.uint64]:
    """Where they begin. Unsigned places spare the check for a negative index, which would stop vectorising."""
    return (
        np.uint64(first + row * length),
        np.uint64(first + min(row + 1, size - 1) * length),
        np.uint64(first + min(row + 2, size - 1) * length),
        np.uint64(first + min(row + 3, size - 1) * length),
    )


@compiled
def rational_step(
    indptr: Array, indices: Array, inflows: Array, rates: Array, poles: Array, residues: Array, field: Array
) -> Array:
    """Re Σ residue · (pole − G)⁻¹ field, where G has −rates on its diagonal and the inflows from earlier rows below."""
    result = np.zeros(len(field))
    solved = np.empty((len(field), len(poles)), np.complex128)
    for row in range(len(field)):
        for term in range(len(poles)):
            total = field[row] + 0j
            for entry in range(indptr[row], indptr[row + 1]):
                total += inflows[entry] * solved[indices[entry], term]
            pivot = poles[term] + rates[row]
            solved[row, term] = total * pivot.conjugate() * (1 / (pivot.real**2 + pivot.imag**2))
            result[row] += (residues[term] * solved[row, term]).real
    return result
