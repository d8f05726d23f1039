"""A breadth-first search for callers that make many, where SciPy's would check and copy the matrix each time."""

import numpy as np

from walkscope.arrays import Array
from walkscope.compiling import compiled, filled


@compiled
def hops_from(indptr: Array, indices: Array, start: int, stop: int, source: int) -> Array:
    """To the nodes from `start` to `stop`, which no edge leaves; −1 where there is no path. `start` counts as 0."""
    hops, queue = filled(np.empty(stop - start, np.int64), -1), np.empty(stop - start, np.int64)
    hops[source], queue[0], done, queued = 0, source, 0, 1
    while done < queued:
        node = queue[done]
        for entry in range(indptr[start + node], indptr[start + node + 1]):
            other = indices[entry] - start
            if hops[other] < 0:
                hops[other], queue[queued] = hops[node] + 1, other
                queued += 1
        done += 1
    return hops
