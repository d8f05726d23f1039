import networkx as nx
import numpy as np
import pytest

from calibration.graphs import network_of
from walkscope.errors import InputError
from walkscope.generators.classics import karate, les_miserables
from walkscope.generators.nulls import NULL_MODELS, matched_null
from walkscope.generators.voronoi import hvor

GRAPHS = {
    "tree": nx.random_labeled_tree(150, seed=0),
    "star": nx.star_graph(30),
    "ring": nx.cycle_graph(40),
    "hubs": nx.barabasi_albert_graph(200, 5, seed=0),
    "complete": nx.complete_graph(12),
}


@pytest.mark.filterwarnings("ignore:Cannot shuffle graph")
@pytest.mark.parametrize("model", NULL_MODELS)
@pytest.mark.parametrize("name", GRAPHS)
def test_nulls_match_and_stay_connected(model, name):
    graph = GRAPHS[name]
    for seed in range(3):
        null = nx.Graph(matched_null(network_of(graph), model, seed=seed).edges.tolist())
        assert (len(null), null.number_of_edges()) == (len(graph), graph.number_of_edges())
        assert nx.is_connected(null)
        assert nx.number_of_selfloops(null) == 0


def test_rewiring_keeps_each_degree_and_few_edges():
    mesh = hvor(500)
    first, again, other = (matched_null(mesh, "rewired", seed=seed) for seed in (0, 0, 1))
    np.testing.assert_array_equal(first.degrees, mesh.degrees)
    assert (first.binary * mesh.binary).nnz < 0.05 * mesh.binary.nnz
    assert first.edges.tolist() == again.edges.tolist() != other.edges.tolist()


@pytest.mark.parametrize("model", NULL_MODELS)
def test_nulls_take_the_weights_and_ignore_small_pieces(model):
    assert sorted(matched_null(les_miserables(), model).weights) == sorted(les_miserables().weights)
    null = matched_null(network_of(nx.disjoint_union(nx.path_graph(3), nx.wheel_graph(20))), model)
    assert (null.n_nodes, null.n_edges) == (20, 38)


def test_what_cannot_be_matched_is_refused():
    with pytest.raises(InputError, match="at least 10 connected nodes"):
        matched_null(network_of(nx.path_graph(2)), "voronoi")
    with pytest.raises(InputError, match="Choose from"):
        matched_null(karate(), "lattice")
    with pytest.raises(InputError, match="mean degree between"):
        hvor(100, mean_degree=1.5)
