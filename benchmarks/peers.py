"""The network and the baseline that several benchmarks share. Each is made once in a run."""

from functools import cache

import numpy as np
from scipy.sparse import diags_array
from scipy.sparse.linalg import eigsh

from benchmarks.harness import timed
from walkscope.arrays import Array, Sparse
from walkscope.generators import voronoi
from walkscope.network import Network

PAIRS = 100


@cache
def hvor() -> Network:
    return voronoi.hvor()


def symmetrised(adjacency: Sparse) -> Sparse:
    scale = diags_array(adjacency.sum(axis=1) ** -0.5)
    return (scale @ adjacency @ scale).tocsr()


@cache
def eigsh_baseline() -> tuple[float, Array]:
    return timed_eigsh(hvor().adjacency)


def timed_eigsh(adjacency: Sparse) -> tuple[float, Array]:
    """The seconds that `eigsh(S, k=100)` takes, and its eigenvalues by falling magnitude."""
    matrix = symmetrised(adjacency)
    seconds, (values, _) = timed(lambda: eigsh(matrix, k=PAIRS))
    return seconds, values[np.argsort(-np.abs(values))]
