import igraph
import networkx as nx
import numpy as np
import pytest

from walkscope.communities.dendrogram import dendrogram
from walkscope.communities.modularity import leiden, louvain, modularity
from walkscope.communities.partition import Partition
from walkscope.communities.walktrap import walktrap, walktrap_cost
from walkscope.errors import InputError, LimitError


def matrix(graph, weight=None):
    return nx.to_scipy_sparse_array(graph, weight=weight, dtype=float)


def groups(labels):
    return [set(np.flatnonzero(labels == label).tolist()) for label in range(labels.max() + 1)]


KARATE = nx.karate_club_graph()
METHODS = [lambda adjacency, **options: walktrap(adjacency, **options).labels(), louvain, leiden]


@pytest.mark.parametrize(("steps", "expected"), [(3, 0.4198), (4, 0.3532)])
def test_karate_modularity(steps, expected):
    labels = walktrap(matrix(KARATE), steps=steps).labels()
    assert modularity(matrix(KARATE), labels) == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("weight", [None, "weight"])
def test_every_cut_is_igraphs_and_has_the_stored_modularity(weight):
    hierarchy = walktrap(matrix(KARATE, weight))
    theirs = igraph.Graph.from_networkx(KARATE).community_walktrap(weights=weight)
    for count, stored in zip(hierarchy.counts, hierarchy.modularity, strict=True):
        ours = groups(hierarchy.labels(count))
        assert sorted(map(sorted, ours)) == sorted(theirs.as_clustering(int(count)))
        assert [len(each) for each in ours] == sorted(map(len, ours), reverse=True)
        assert nx.community.modularity(KARATE, ours, weight=weight) == pytest.approx(stored, abs=1e-9)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("isolated", [0, 2])
def test_a_square_beside_a_triangle(method, isolated):
    graph = nx.disjoint_union_all([nx.cycle_graph(3), nx.empty_graph(isolated), nx.cycle_graph(4)])
    assert method(matrix(graph)).tolist() == [1, 1, 1, *range(2, 2 + isolated), 0, 0, 0, 0]


@pytest.mark.parametrize("method", METHODS)
def test_labels_follow_the_names_even_through_ties(method):
    adjacency = matrix(nx.grid_2d_graph(9, 9))
    names = np.array([f"n{node}" for node in range(81)], dtype=object)
    shuffle = np.random.default_rng(0).permutation(81)
    shuffled = method(adjacency[shuffle][:, shuffle], names=names[shuffle])
    assert shuffled.tolist() == method(adjacency, names=names)[shuffle].tolist()


@pytest.mark.parametrize("method", METHODS)
def test_weights_decide_where_the_links_do_not(method):
    graph = nx.complete_graph(8)
    nx.set_edge_attributes(graph, {(a, b): 20 if a % 2 == b % 2 else 1 for a, b in graph.edges}, "weight")
    assert method(matrix(graph, "weight")).tolist() == [0, 1] * 4


@pytest.mark.parametrize("method", [louvain, leiden])
def test_seed_and_resolution(method):
    adjacency = matrix(nx.gnm_random_graph(200, 600, seed=0))
    labels = method(adjacency, seed=1)
    assert labels.tolist() == method(adjacency, seed=1).tolist() != method(adjacency, seed=2).tolist()
    assert method(adjacency, resolution=4).max() > labels.max()
    with pytest.raises(InputError, match="resolution"):
        method(adjacency, resolution=0)


def test_leiden_finds_the_known_optimum_of_karate():
    assert modularity(matrix(KARATE), leiden(matrix(KARATE))) == pytest.approx(0.4198, abs=5e-5)


def test_modularity_counts_unlabelled_nodes_alone():
    labels = np.random.default_rng(0).integers(-1, 4, 34)
    partition = groups(labels) + [{node} for node in np.flatnonzero(labels < 0)]
    assert modularity(matrix(KARATE, "weight"), labels) == pytest.approx(nx.community.modularity(KARATE, partition))


def test_dendrogram_of_three_cliques_and_a_separate_one():
    graph = nx.disjoint_union_all([nx.complete_graph(size) for size in (8, 7, 6, 5)])
    graph.add_edges_from([(0, 15), (1, 16), (2, 17), (3, 8)])
    tree = dendrogram(walktrap(matrix(graph)))
    x = np.argsort(tree.leaves)
    assert sorted(tree.leaves) == [0, 1, 2, 3]
    assert set(tree.x[0]) == {x[0], x[2]}
    assert set(tree.x[1]) == {(x[0] + x[2]) / 2, x[1]}
    assert [sorted(heights) for heights in tree.y.tolist()] == [[3, 3, 4, 4], [2, 2, 3, 4]]


def test_impossible_choices_are_explained():
    pieces = matrix(nx.disjoint_union(nx.cycle_graph(4), nx.cycle_graph(3)))
    with pytest.raises(InputError, match="2 separate pieces"):
        walktrap(pieces).labels(1)
    with pytest.raises(InputError, match="2 to 7 communities"):
        walktrap(pieces).labels(8)
    with pytest.raises(InputError, match="walk length"):
        walktrap(pieces, steps=0)
    with pytest.raises(InputError, match="no edges"):
        walktrap(matrix(nx.empty_graph(3)))


def test_hubs_make_the_memory_quadratic_and_past_the_limit_leiden_is_offered(monkeypatch):
    hubs, ring = matrix(nx.barabasi_albert_graph(8000, 3, seed=0)), matrix(nx.cycle_graph(8000))
    assert walktrap_cost(hubs).memory_bytes == pytest.approx(8 * 8000**2, rel=0.1)
    monkeypatch.setenv("WALKSCOPE_WALKTRAP_MAX_BYTES", "50MB")
    assert not walktrap_cost(ring).too_large
    with pytest.raises(LimitError, match="Leiden"):
        walktrap(hubs)


def test_the_methods_do_not_pass_single_nodes_off_as_groups():
    assert Partition(np.array([0, 0, 1, 1])).counted() == "2 communities"
    assert Partition(np.array([0, 0, 0, 1, 2, -1])).counted() == "3 communities, 2 of them of a single node"
