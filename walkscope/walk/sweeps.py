"""Compiled substitutions, for the factors of a Laplacian and for a flow that has no cycles."""

import numpy as np
from numba import njit

from walkscope.arrays import Array


@njit(cache=True, nogil=True, fastmath=True)
def solve_blocks(sizes: Array, widths: Array, borders: Array, entries: Array, vector: Array) -> None:
    """Solve in place. A block is a row for each of its own nodes: L_oo⁻¹, and then −L_oo⁻¹ L_ob for its border b."""
    front = np.empty((sizes + widths).max())
    node = border = entry = 0
    for block in range(len(sizes)):
        size, width = sizes[block], widths[block]
        front[:width] = 0
        for row in range(size):
            value, coupling = vector[node + row], entries[entry + size : entry + size + width]
            if value:
                for place in range(len(coupling)):
                    front[place] += value * coupling[place]
            entry += size + width
        for place in range(width):
            vector[borders[border + place]] += front[place]
        node, border = node + size, border + width

    for block in range(len(sizes) - 1, -1, -1):
        size, width = sizes[block], widths[block]
        node, border, entry = node - size, border - width, entry - size * (size + width)
        for place in range(size):
            front[place] = vector[node + place]
        for place in range(width):
            front[size + place] = vector[borders[border + place]]
        for row in range(size):
            weights, total = entries[entry + row * (size + width) : entry + (row + 1) * (size + width)], 0.0
            for place in range(len(weights)):
                total += weights[place] * front[place]
            vector[node + row] = total


@njit(cache=True, nogil=True)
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
