"""The compiled loops of `solves` and `probes`. Panels are those of `walkscope.walk.kernels`."""

import numpy as np

from walkscope.arrays import Array
from walkscope.compiling import compiled, filled
from walkscope.walk.kernels import LANES, Triple


@compiled(fastmath=True, error_model="numpy")
def descend(solution: Array, residual: Array, direction: Array, product: Array, norms: Array, goal: float) -> None:
    """A step of conjugate gradients in each lane whose squared residual, in `norms`, is above the goal.

    `product` holds matrix @ direction, and ends as a copy of the new direction.
    """
    sums, steps = filled(np.empty(LANES), 0), filled(np.empty(LANES, solution.dtype), 0)
    for row in range(len(solution)):
        for lane in range(LANES):
            sums[lane] += direction[row, lane] * product[row, lane]
    for lane in range(LANES):
        steps[lane], sums[lane] = norms[lane] / sums[lane] if norms[lane] > goal else 0.0, 0.0
    for row in range(len(solution)):
        for lane in range(LANES):
            solution[row, lane] += steps[lane] * direction[row, lane]
        for lane in range(LANES):
            residual[row, lane] -= steps[lane] * product[row, lane]
        for lane in range(LANES):
            sums[lane] += residual[row, lane] * residual[row, lane]
    for lane in range(LANES):
        steps[lane], norms[lane] = sums[lane] / norms[lane] if sums[lane] > goal else 0.0, sums[lane]
    for row in range(len(solution)):
        for lane in range(LANES):
            direction[row, lane] = residual[row, lane] + steps[lane] * direction[row, lane]
        for lane in range(LANES):
            product[row, lane] = direction[row, lane]


@compiled(fastmath=True)
def add_currents(walk: Triple, roots: Array, signs: Array, sources: Array) -> None:
    """Send √weight along each edge, in the direction that its signs give: a bit for each lane."""
    indptr, indices, data = walk
    edge = 0
    for row in range(len(sources)):
        for entry in range(indptr[row], indptr[row + 1]):
            other = indices[entry]
            if other > row:
                current, bits = np.sqrt(data[entry] * roots[row] * roots[other]), signs[edge]
                for lane in range(LANES):
                    sources[row, lane] += current if bits >> lane & 1 else -current
                for lane in range(LANES):
                    sources[other, lane] -= current if bits >> lane & 1 else -current
                edge += 1


@compiled(fastmath=True)
def count_returns(walk: Triple, nodes: Array, returns: Array) -> int:
    """Put (Sᵗ)ₓₓ in returns[x, t] for these nodes, for an even number of times t. Gives the entries that it read."""
    indptr, indices, data = walk
    size, work = len(indptr) - 1, np.int64(0)
    field, is_reached = filled(np.empty(size), 0), filled(np.empty(size, np.bool_), False)
    reached, values = np.empty(size + 1, np.uint32), filled(np.empty(size), 0)
    for number in range(len(nodes)):
        reached[0], field[nodes[number]], is_reached[nodes[number]], count = nodes[number], 1.0, True, 1
        for time in range(0, returns.shape[1], 2):
            even = odd = 0.0
            for place in range(count):
                node, total = reached[place], 0.0
                for entry in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                    total += data[entry] * field[indices[entry]]
                even, odd, values[place] = even + field[node] ** 2, odd + field[node] * total, field[node]
                work += np.int64(indptr[node + 1]) - np.int64(indptr[node])
            returns[number, time], returns[number, time + 1] = even, odd
            for place in range(count):
                field[reached[place]] = 0.0
            for place in range(count if time + 2 < returns.shape[1] else 0):
                node = reached[place]
                for entry in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                    other = indices[entry]
                    field[other] += data[entry] * values[place]
                    reached[count] = other
                    count += not is_reached[other]
                    is_reached[other] = True
        for place in range(count):
            is_reached[reached[place]] = False
    return int(work)
