import networkx as nx
import numpy as np
import pytest

from walkscope.alignment.expected_edges import ExpectedEdges


@pytest.mark.parametrize("sizes", [(1, 1), (3, 5), (8, 8), (13, 30)])
def test_they_are_the_product_of_the_three_matrices(sizes):
    g, h = (nx.to_scipy_sparse_array(nx.gnp_random_graph(n, 0.3, seed=n), dtype=np.float32) for n in sizes)
    expected_edges, random = ExpectedEdges(g, h), np.random.default_rng(0)
    for soft in random.random((2, *sizes), dtype=np.float32):
        np.testing.assert_allclose(expected_edges(soft), g.toarray() @ soft @ h.toarray(), rtol=1e-5)
