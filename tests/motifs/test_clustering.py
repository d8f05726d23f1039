import tracemalloc

import networkx as nx
import numpy as np
import pytest
from motifcluster.motifadjacency import build_motif_adjacency_matrix
from scipy.sparse import block_diag, csr_array, csr_matrix
from sklearn.metrics import adjusted_rand_score

from walkscope import GraphObject
from walkscope.errors import InputError, LimitError
from walkscope.motifs import clustering
from walkscope.motifs.adjacency import aggregated_matrix, motif_matrix
from walkscope.motifs.analyses.places import Clusters
from walkscope.motifs.clustering import motif_clusters
from walkscope.motifs.shapes import MOTIFS, TRIADS
from walkscope.motifs.thresholds import Interval, paper_interval
from walkscope.network import component_labels


def planted(groups, size, inside, between):
    graph = nx.planted_partition_graph(groups, size, inside, between, seed=0, directed=True)
    return nx.to_scipy_sparse_array(graph, nodelist=range(groups * size), dtype=float)


@pytest.mark.parametrize("density", [0.15, 0.35])
def test_w_equals_brute_force(random_arcs, brute_force, density):
    arcs = random_arcs(20, density, seed=4, mutual=0.15)
    sets = {size: brute_force(arcs, size) for size in (3, 4)}
    assert len(sets[4](204))
    for motif in MOTIFS:
        instances, expected = sets[motif.size](motif.id), np.zeros((20, 20))
        for nodes in instances:
            expected[np.ix_(nodes, nodes)] += 1 - np.eye(motif.size)
        matrix = motif_matrix(arcs, motif.id)
        np.testing.assert_array_equal(matrix.toarray(), expected)
        np.testing.assert_array_equal(matrix.to_earlier(), np.tril(expected).sum(axis=1))
        np.testing.assert_array_equal(component_labels(matrix.links), component_labels(csr_array(expected)))
        assert matrix.instances == len(instances)


def test_w_equals_motifcluster_under_bensons_names(random_arcs):
    arcs = random_arcs(30, 0.25, seed=5)
    for motif in TRIADS:
        expected = build_motif_adjacency_matrix(csr_matrix(arcs), motif.benson, "struc", "unweighted", "dense")
        np.testing.assert_allclose(motif_matrix(arcs, motif.id).toarray(), expected.toarray())


@pytest.mark.parametrize("decimals", [1, 9])
def test_the_aggregate_equals_the_plain_sum(decimals):
    weights = csr_array(np.random.default_rng(1).random((13, 13)).round(decimals) * (1 - np.eye(13)))
    interval = Interval(0.4, 0.7)
    thresholds = {each for each in weights.data if 0.4 <= each <= 0.7}
    for motif in MOTIFS:
        expected = sum(motif_matrix(weights > each, motif.id).toarray() for each in thresholds)
        assert expected.any()
        np.testing.assert_array_equal(aggregated_matrix(weights, motif.id, interval).toarray(), expected)


@pytest.mark.parametrize("motif", [12, 74, 38, "bi-fan"])
def test_the_sweep_finds_two_planted_groups(motif):
    arcs = planted(2, 40, 0.4, 0.02)
    found, graph = motif_clusters(arcs, motif), nx.Graph(motif_matrix(arcs, motif).toarray())
    assert adjusted_rand_score(found.labels, np.arange(80) // 40) == 1
    expected = [nx.conductance(graph, found.order[:size].tolist(), weight="weight") for size in range(1, 80, 4)]
    np.testing.assert_allclose(found.sweep[::4], expected)
    np.testing.assert_allclose(found.conductances, found.sweep.min())


@pytest.mark.parametrize("k", [2, 4])
def test_the_iterative_solver_agrees_with_the_dense_one(monkeypatch, k):
    arcs = planted(4, 30, 0.3, 0.01)
    dense = motif_clusters(arcs, 12, k=k)
    monkeypatch.setattr(clustering, "_DENSE_NODES", 0)
    iterative = motif_clusters(arcs, 12, k=k)
    assert iterative.converged
    np.testing.assert_array_equal(iterative.labels, dense.labels)
    np.testing.assert_allclose(iterative.sweep.min(), dense.sweep.min())
    assert k == 2 or adjusted_rand_score(dense.labels, np.arange(120) // 30) == 1
    monkeypatch.setattr(clustering, "_ITERATIONS", 2)
    assert not motif_clusters(arcs, 12, k=k).converged


def test_other_pieces_and_nodes_in_no_instance_have_their_own_groups():
    pieces = [nx.complete_graph(3), nx.path_graph(2), nx.barbell_graph(4, 0)]
    pieces[2].add_edge(2, 4)
    arcs = block_diag([nx.to_scipy_sparse_array(piece) for piece in pieces], format="csr")
    assert motif_clusters(arcs, 238).labels.tolist() == [2, 2, 2, -1, -1, 0, 0, 0, 0, 1, 1, 1, 1]


def test_a_nearly_complete_matrix_is_aggregated_by_default():
    sides = np.arange(30) // 15
    weights = np.random.default_rng(0).random((30, 30)) + 0.4 * (sides[:, None] == sides)
    weights = csr_array(weights * (1 - np.eye(30)))
    found = GraphObject.from_scipy(weights).result(Clusters(motif=238)).value
    assert found.instances == aggregated_matrix(weights, 238, paper_interval(weights)).instances
    assert adjusted_rand_score(found.labels, sides) == 1


@pytest.mark.parametrize(("motif", "instances"), [(6, 2), ("bi-fan", 1)])
def test_memory_follows_the_links_not_the_instances(motif, instances):
    targets = np.tile(np.arange(2, 10_002), 2)
    arcs = csr_array((np.ones(20_000), (np.repeat([0, 1], 10_000), targets)), shape=(10_002, 10_002))
    motif_clusters(arcs[:10, :10], motif)
    tracemalloc.start()
    found = motif_clusters(arcs, motif)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.instances == instances * 10_000 * 9_999 // 2
    assert peak < 30e6


def test_what_cannot_be_clustered_is_named(monkeypatch, random_arcs):
    path = nx.to_scipy_sparse_array(nx.path_graph(3))
    for motif, title in ((38, r"motif 38 \(feed-forward loop\)"), ("bi-fan", "bi-fan")):
        with pytest.raises(InputError, match=f"no instance of.*{title}"):
            motif_clusters(path, motif)
    with pytest.raises(InputError, match="only 3 nodes"):
        motif_clusters(path, 78, k=4)
    monkeypatch.setenv("WALKSCOPE_MOTIFS_MAX_THRESHOLD_NODES", "2")
    with pytest.raises(LimitError, match="one threshold"):
        motif_clusters(path, 78, thresholds=Interval(0, 1))
    monkeypatch.setenv("WALKSCOPE_MOTIFS_MAX_FAN_LINKS", "10")
    with pytest.raises(LimitError, match="bi-fans"):
        motif_clusters(random_arcs(30, 0.2, seed=0), "bi-fan")


def test_florida_bay(directed):
    found = motif_clusters(directed["florida"], "M6")
    assert (found.instances, len(found.order), np.count_nonzero(found.labels == 2)) == (91, 50, 12)
    assert found.sweep.min() == pytest.approx(0.12, abs=5e-5)


def test_the_bifan_cluster_of_c_elegans(directed):
    found = motif_clusters(directed["celegans"], "bi-fan")
    assert (found.instances, np.count_nonzero(found.labels == 1)) == (541, 20)
    assert found.sweep.min() == pytest.approx(0.2637, abs=5e-5)
