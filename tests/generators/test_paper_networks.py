import networkx as nx
import numpy as np
import pytest
from scipy.spatial import Voronoi, distance

from walkscope.errors import InputError, LimitError
from walkscope.generators import voronoi
from walkscope.generators.city import hcn, pcn
from walkscope.generators.classics import karate, les_miserables
from walkscope.generators.random_graphs import erdos_renyi, geometric, regular
from walkscope.generators.voronoi import conduit, hvor, pvor

GENERATORS = [hvor, pvor, conduit, hcn, pcn, geometric, erdos_renyi, regular]


@pytest.mark.parametrize("generate", GENERATORS)
@pytest.mark.parametrize("nodes", [10, 58, 600])
def test_any_size_gives_a_simple_connected_network(generate, nodes):
    network = generate(nodes, seed=1)
    graph = nx.Graph(network.edges.tolist())
    assert nx.is_connected(graph)
    assert nx.number_of_selfloops(graph) == 0
    assert (len(graph), graph.number_of_edges()) == (network.n_nodes, network.n_edges)
    assert network.n_nodes == nodes or (generate is geometric and network.n_nodes < nodes)
    assert network.positions is None or np.isfinite(network.positions).all()


@pytest.mark.parametrize("generate", GENERATORS)
def test_the_seed_decides_the_network(generate):
    first, again, other = (generate(200, seed=seed).edges.tolist() for seed in (3, 3, 4))
    assert first == again != other


@pytest.mark.parametrize("generate", GENERATORS)
def test_impossible_sizes_are_refused(generate):
    with pytest.raises(InputError, match="at least 10"):
        generate(2)
    with pytest.raises(LimitError, match="at most"):
        generate(10**9)


def test_the_mesh_is_scipys_voronoi_diagram():
    points = np.random.default_rng(0).normal(size=(80, 3))
    positions, edges = voronoi.voronoi_mesh(points)
    diagram = Voronoi(points)
    same = distance.cdist(positions, diagram.vertices).argmin(axis=1)
    np.testing.assert_allclose(positions, diagram.vertices[same], rtol=1e-6, atol=1e-8)
    sides = {frozenset(side) for face in diagram.ridge_vertices for side in zip(face, np.roll(face, 1), strict=True)}
    assert {frozenset(edge) for edge in same[edges].tolist()} == {side for side in sides if -1 not in side}


@pytest.mark.parametrize(("generate", "nodes", "edges"), [(hvor, 197_123, 393_527), (pvor, 193_391, 386_734)])
def test_voronoi_meshes_have_the_published_size(generate, nodes, edges):
    network = generate()
    assert (network.n_nodes, network.n_edges) == pytest.approx((nodes, edges), rel=0.01)
    assert np.mean(network.degrees == 4) > 0.99


def test_the_conduit_mesh_has_the_lymph_nodes_degrees():
    degrees = conduit(4000).degrees
    assert degrees.mean() == pytest.approx(2.8)
    assert np.mean(degrees == 3) == pytest.approx(0.72, abs=0.05)


@pytest.mark.parametrize("generate", [hcn, pcn])
def test_cities_are_planar_with_the_published_degrees(generate):
    network = generate()
    assert (network.n_nodes, network.n_edges) == (2050, 3073)
    assert np.bincount(network.degrees).tolist() == [0, 0, 4, 2046]
    assert nx.is_planar(nx.Graph(network.edges.tolist()))
    spans = np.diff(network.positions[network.edges], axis=1)[:, 0]
    assert (np.count_nonzero(spans, axis=1) == 1).all()


def test_the_polar_city_has_two_poles_and_the_homogeneous_none():
    def shares(network):
        x = network.positions[:, 0]
        return np.histogram(x, bins=8)[0] / len(x)

    assert shares(hcn()) == pytest.approx(1 / 8, abs=0.03)
    polar = shares(pcn())
    assert min(polar[3], polar[6]) > 2 * max(polar[0], polar[4])


def test_the_geometric_network_links_exactly_the_close_pairs():
    network = geometric(300)
    close = distance.squareform(distance.pdist(network.positions) < 2.1)
    np.testing.assert_array_equal(network.binary.toarray(), close)


def test_random_networks_have_the_published_density():
    assert geometric().n_edges == pytest.approx(479_786, rel=0.06)
    assert erdos_renyi().n_edges == pytest.approx(42_009, rel=0.02)
    assert regular().degrees.tolist() == [3] * 2050


def test_the_classics_are_networkxs():
    np.testing.assert_array_equal(karate().adjacency.toarray(), nx.to_numpy_array(nx.karate_club_graph(), weight=None))
    novel = les_miserables()
    expected = nx.to_numpy_array(nx.les_miserables_graph(), nodelist=list(novel.names))
    np.testing.assert_array_equal(novel.adjacency.toarray(), expected)
