import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array

from walkscope.centrality import eigenvector
from walkscope.centrality.eigenvector import leading_eigenvector

GRAPHS = {
    "hubs": nx.barabasi_albert_graph(300, 2, seed=0),
    "tree": nx.random_labeled_tree(300, seed=0),
    "grid": nx.grid_2d_graph(6, 50),
    "star": nx.star_graph(150),
    "complete": nx.complete_graph(110),
    "ladder": nx.ladder_graph(150),
}
WAYS = {
    "lanczos": {},
    "shift-invert": {"THIN_STEPS": 2, "THIN_OPERATIONS_PER_ENTRY": 1e9, "INVERSE_STEPS": 6},
}


@pytest.mark.parametrize("name", GRAPHS)
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("spread", [0, 0.05])
def test_each_way_matches_the_dense_eigenvector(monkeypatch, name, way, spread):
    for constant, value in WAYS[way].items():
        monkeypatch.setattr(eigenvector, constant, value)
    adjacency = csr_array(nx.to_scipy_sparse_array(GRAPHS[name], dtype=float))
    adjacency.data = np.random.default_rng(0).lognormal(sigma=spread, size=adjacency.nnz)
    adjacency = adjacency + adjacency.T
    reports = []
    found = leading_eigenvector(adjacency, reports.append)
    np.testing.assert_allclose(found, np.abs(np.linalg.eigh(adjacency.toarray())[1][:, -1]), atol=1e-7)
    assert reports == sorted(reports)


def test_a_shift_below_the_largest_eigenvalue_is_noticed(monkeypatch):
    """A clique at the end of a long strip holds the eigenvector, and a few steps of Lanczos miss it."""
    monkeypatch.setattr(eigenvector, "THIN_STEPS", 1)
    adjacency = csr_array(nx.to_scipy_sparse_array(nx.lollipop_graph(4, 500), dtype=float))
    expected = np.abs(np.linalg.eigh(adjacency.toarray())[1][:, -1])
    np.testing.assert_allclose(leading_eigenvector(adjacency), expected, atol=1e-7)


@pytest.mark.parametrize("clique", [10, 20, 40])
def test_like_clusters_far_apart_are_equally_central(clique):
    found = leading_eigenvector(csr_array(nx.to_scipy_sparse_array(nx.barbell_graph(clique, 30), dtype=float)))
    np.testing.assert_allclose(found, found[::-1], atol=1e-7)
    assert found[0] == pytest.approx((2 * clique) ** -0.5, rel=0.01)
