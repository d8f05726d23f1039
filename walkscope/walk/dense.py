"""A timed walk on a small network from all of its modes at once, which needs no compiled kernel."""

import numpy as np

from walkscope.arrays import Array
from walkscope.walk.medium import Medium


def dense_fields(medium: Medium, start: int, times: Array) -> Array:
    """p(t) = M^½ exp(−tH) M^-½ p(0), a row for each time, at a speed or a diffusivity of 1. It takes time n³."""
    conductances, roots = medium.conductances.toarray(), np.sqrt(medium.capacities)
    rates, modes = np.linalg.eigh((np.diag(conductances.sum(axis=1)) - conductances) / np.outer(roots, roots))
    return np.maximum((np.exp(-np.outer(times, rates)) * modes[start] / roots[start]) @ modes.T * roots, 0)
