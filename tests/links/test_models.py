import math
from itertools import combinations, combinations_with_replacement

import networkx as nx
import numpy as np
import pytest

from tests.links.definitions import matrix, unlinked
from walkscope.links.predictor import Predictor

SMALL = nx.Graph([(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (3, 4), (4, 5)])


def dendrograms(leaves):
    """Every binary tree on the leaves, as the list of its inner nodes' two sides."""
    if len(leaves) == 1:
        yield []
    for size in range(len(leaves) - 1):
        for others in combinations(leaves[1:], size):
            left = (leaves[0], *others)
            right = tuple(leaf for leaf in leaves if leaf not in left)
            for below_left in dendrograms(left):
                for below_right in dendrograms(right):
                    yield [(left, right), *below_left, *below_right]


def partitions(nodes):
    if not nodes:
        yield []
        return
    for rest in partitions(nodes[1:]):
        yield [(nodes[0],), *rest]
        for block in rest:
            yield [(nodes[0], *each) if each == block else each for each in rest]


def exact_mean(structures, weigh, predict):
    total, mass = dict.fromkeys(unlinked(SMALL), 0.0), 0.0
    for structure in structures:
        cells = [{(min(x, y), max(x, y)) for x in a for y in b if x != y} for a, b in structure]
        counts = [(sum(SMALL.has_edge(*pair) for pair in cell), len(cell)) for cell in cells]
        weight = math.prod(weigh(*count) for count in counts)
        mass += weight
        for cell, count in zip(cells, counts, strict=True):
            for pair in cell & total.keys():
                total[pair] += weight * predict(*count)
    return np.array(list(total.values())) / mass


def exact_hrg():
    return exact_mean(
        dendrograms(tuple(range(6))), lambda e, r: (e / r) ** e * (1 - e / r) ** (r - e), lambda e, r: e / r
    )


def exact_sbm():
    structures = (list(combinations_with_replacement(blocks, 2)) for blocks in partitions(tuple(range(6))))
    return exact_mean(structures, lambda e, r: 1 / ((r + 1) * math.comb(r, e)), lambda e, r: (e + 1) / (r + 2))


@pytest.mark.parametrize(("index", "exact"), [("HRG", exact_hrg), ("SBM", exact_sbm)])
@pytest.mark.slow
def test_samplers_agree_with_enumeration_within_their_errors(index, exact):
    pairs, predictors = np.array(unlinked(SMALL)), [Predictor(matrix(SMALL), seed=seed) for seed in range(30)]
    misses = np.array([predictor.scores([index], pairs)[index] for predictor in predictors]) - exact()
    errors = np.array([predictor.errors(index, pairs) for predictor in predictors])
    assert np.abs(misses.mean(axis=0)).max() < 0.005
    assert misses.std() == pytest.approx(np.sqrt((errors**2).mean()), rel=0.3)


@pytest.mark.parametrize("index", ["HRG", "SBM"])
def test_samplers_find_the_holes_in_cliques(index):
    graph = nx.ring_of_cliques(3, 8)
    graph.remove_edges_from([(2, 3), (12, 13)])
    predictor = Predictor(matrix(graph), seed=5)
    assert sorted(predictor.top_links([index], top=2)[index].pairs.tolist()) == [[2, 3], [12, 13]]
    assert np.array_equal(predictor.model(index), Predictor(matrix(graph), seed=5).model(index))
    stored = Predictor(matrix(graph), models={index: predictor.model(index)})
    assert stored.top_partners(index, 13, top=1).scores == predictor.scores([index], np.array([[12, 13]]))[index]


@pytest.mark.parametrize("index", ["HRG", "SBM", "ISOMAP"])
@pytest.mark.parametrize("graph", [nx.empty_graph(1), nx.path_graph(2), nx.empty_graph(3), nx.path_graph(3)])
def test_models_take_tiny_networks(index, graph):
    assert set(map(tuple, Predictor(matrix(graph)).top_links([index])[index].pairs)) <= set(unlinked(graph))


def test_isomap_equals_scikit_learn_and_skips_other_components():
    from sklearn.manifold import Isomap

    graph = nx.powerlaw_cluster_graph(30, 2, 0.5, seed=1)
    hops = nx.floyd_warshall_numpy(graph, nodelist=range(30))
    points = Isomap(n_neighbors=29, n_components=2, metric="precomputed").fit_transform(hops)
    expected = sorted(np.linalg.norm(points[x] - points[y]) for x, y in unlinked(graph))
    ranking = Predictor(matrix(nx.disjoint_union(graph, nx.path_graph(3)))).top_links(["ISOMAP"], top=1000)["ISOMAP"]
    assert ranking.scores == pytest.approx(expected, abs=2e-6)


def test_isomap_keeps_a_cubes_symmetry():
    cube = nx.convert_node_labels_to_integers(nx.hypercube_graph(3))
    assert Predictor(matrix(cube)).top_links(["ISOMAP"])["ISOMAP"].ties.tolist() == [12] * 12 + [4] * 4
