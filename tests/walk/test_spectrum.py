import networkx as nx
import numpy as np
import pytest
from scipy.sparse import block_array, block_diag, csr_array

from walkscope.errors import ConvergenceError, InputError, LimitError
from walkscope.generators import voronoi
from walkscope.readers.read import read_network
from walkscope.walk import iteration
from walkscope.walk.operator import two_sides
from walkscope.walk.spectrum import DENSE_NODES, compute_spectrum

# Each is too large for the dense solver: (graph, orders of magnitude that its weights span).
HARD = {
    "bipartite mesh": (lambda: nx.grid_2d_graph(28, 30), 0),
    "expander": (lambda: nx.random_regular_graph(3, 840, seed=1), 0),
    "hubs": (lambda: nx.barabasi_albert_graph(840, 2, seed=1), 0),
    "tight communities": (lambda: nx.planted_partition_graph(7, 120, 0.3, 0.001, seed=1), 0),
    "tree": (lambda: nx.balanced_tree(2, 9), 0),
    "star, of rank 2": (lambda: nx.star_graph(840), 0),
    "hypercube": (lambda: nx.hypercube_graph(10), 0),
    "windmill, with ±1/2 hundreds of times": (lambda: nx.windmill_graph(420, 3), 0),
    "clique with a tail": (lambda: nx.lollipop_graph(40, 800), 0),
    "weighted mesh": (lambda: nx.grid_2d_graph(28, 30), 10),
    "weighted ring, crowded at both ends": (lambda: nx.cycle_graph(840), 7),
    "weighted hubs": (lambda: nx.barabasi_albert_graph(840, 2, seed=1), 12),
}


def symmetrised(adjacency):
    strengths = adjacency.sum(axis=1)
    return adjacency.toarray() / np.sqrt(np.outer(strengths, strengths))


@pytest.mark.parametrize("name", HARD)
def test_iteration_matches_lapack(matrix, name):
    graph, orders = HARD[name]
    adjacency = matrix(graph(), orders)
    assert adjacency.shape[0] > DENSE_NODES
    dense = symmetrised(adjacency)
    exact = np.linalg.eigvalsh(dense)
    magnitudes = np.sort(np.abs(exact))[::-1]
    for k in (1, 60):
        found = compute_spectrum(adjacency, k)
        vectors = found.vectors.astype(float)
        residuals = np.linalg.norm(dense @ vectors - vectors * found.values, axis=0)
        np.testing.assert_allclose(np.abs(found.values), magnitudes[:k], atol=1e-7)
        np.testing.assert_allclose(vectors.T @ vectors, np.eye(k), atol=1e-5)
        np.testing.assert_allclose(found.residuals, residuals, atol=3e-7)
        assert residuals.max() < 6e-6
        assert found.relaxation_time == pytest.approx(1 / (1 - exact[-2]), rel=1e-4)
        assert found.lambda_min == pytest.approx(exact[0], abs=1e-7)
        assert found.omitted == pytest.approx(magnitudes[k], abs=1e-7)


def test_long_chain_has_its_closed_form(matrix):
    size = 20_000
    found = compute_spectrum(matrix(nx.path_graph(size)), 20)
    gaps = 2 * np.sin(np.pi * np.arange(10) / (size - 1) / 2) ** 2
    np.testing.assert_allclose(1 - np.abs(found.values), gaps.repeat(2), rtol=1e-5)
    assert found.relaxation_time == pytest.approx(1 / gaps[1], rel=1e-6)
    assert found.lambda_min == -1


def test_relaxation_time_when_every_kept_pair_is_negative(matrix):
    """Parts of 12 nodes, each joined to all the others: −1/69 is repeated 69 times, and λ₁ is 0."""
    found = compute_spectrum(matrix(nx.complete_multipartite_graph(*[12] * 70)), 5)
    np.testing.assert_allclose(found.values[1:], -1 / 69, atol=1e-9)
    assert found.relaxation_time == pytest.approx(1)


def test_lowest_eigenvalue_when_every_kept_pair_is_positive(matrix):
    adjacency = matrix(nx.connected_caveman_graph(140, 6))
    found = compute_spectrum(adjacency, 10)
    assert found.values.min() > 0
    assert found.lambda_min == pytest.approx(np.linalg.eigvalsh(symmetrised(adjacency))[0], abs=1e-7)


@pytest.mark.parametrize("seed", range(12))
def test_two_sides_match_networkx(matrix, seed):
    graph = nx.random_labeled_tree(70, seed=seed)
    graph.add_edges_from(nx.gnm_random_graph(70, seed % 3, seed=seed).edges)
    sides = two_sides(matrix(graph))
    assert (sides is not None) == nx.is_bipartite(graph)
    assert sides is None or (sides[0] == 1 and all(sides[one] == -sides[other] for one, other in graph.edges))


def test_karate(matrix):
    adjacency = matrix(nx.karate_club_graph())
    found = compute_spectrum(adjacency)
    assert found.relaxation_time == pytest.approx(7.5602, abs=1e-4)
    assert (found.values[0], found.omitted) == (1, 0)
    np.testing.assert_allclose(found.vectors[:, 0] ** 2, adjacency.sum(axis=1) / 156, rtol=1e-6)
    np.testing.assert_allclose((found.vectors * found.values) @ found.vectors.T, symmetrised(adjacency), atol=1e-6)


def test_two_nodes(matrix):
    found = compute_spectrum(matrix(nx.path_graph(2)))
    assert (found.values.tolist(), found.relaxation_time, found.lambda_min) == ([1, -1], 0.5, -1)


def test_only_the_largest_component_counts(matrix):
    pieces = [matrix(nx.path_graph(3)), csr_array((1, 1)), matrix(nx.cycle_graph(9))]
    found = compute_spectrum(block_diag(pieces, format="csr"))
    assert found.nodes.tolist() == list(range(4, 13))
    assert found.relaxation_time == pytest.approx(1 / (1 - np.cos(2 * np.pi / 9)))


def test_a_mesh_of_many_tiles_gives_one_result_on_any_number_of_threads(monkeypatch):
    adjacency = voronoi.hvor(12_000).adjacency
    results, fractions = [], []
    for threads in "13":
        monkeypatch.setenv("WALKSCOPE_THREADS", threads)
        results.append(compute_spectrum(adjacency, 40, seed=5, progress=fractions.append))
    np.testing.assert_array_equal(results[0].vectors, results[1].vectors)
    scaled = results[0].vectors / np.sqrt(adjacency.sum(axis=1))[:, None]
    stepped = adjacency @ scaled / np.sqrt(adjacency.sum(axis=1))[:, None]
    assert np.linalg.norm(stepped - results[0].vectors * results[0].values, axis=0).max() < 6e-6
    assert 0 < fractions[0] < fractions[-1] == 1


@pytest.mark.parametrize(
    ("edges", "nodes", "relaxation_time", "lambda_min"),
    [
        ("vesselvio_edges.csv", "vesselvio_vertices.csv", 5_951.2, -0.999514),
        ("vascular_1.paths.csv", None, 9_279.9, None),
        ("PowerGrid.gml", None, 3_689.8, None),
    ],
)
def test_real_networks(shared, edges, nodes, relaxation_time, lambda_min):
    folder = shared / "spatial"
    network = read_network(folder / edges, nodes=nodes and folder / nodes).network
    found = compute_spectrum(network.binary, 16)
    assert found.relaxation_time == pytest.approx(relaxation_time, abs=0.06)
    assert lambda_min is None or found.lambda_min == pytest.approx(lambda_min, abs=1e-6)


def test_says_when_it_cannot_converge(matrix, monkeypatch):
    with pytest.raises(ConvergenceError, match="weakest edges"):
        compute_spectrum(matrix(nx.grid_2d_graph(28, 30), 200), 8)
    with pytest.raises(ConvergenceError, match="relaxation time"):
        compute_spectrum(matrix(nx.path_graph(40), 60))
    monkeypatch.setattr(iteration, "MOST_ROUNDS", 1)
    with pytest.raises(ConvergenceError, match="worst residual"):
        compute_spectrum(matrix(nx.grid_2d_graph(28, 30)), 60)


def test_refusals(matrix, monkeypatch):
    chain = matrix(nx.path_graph(5_000))
    for k in (0, -3, 2.5):
        with pytest.raises(InputError, match="whole number"):
            compute_spectrum(chain, k)
    with pytest.raises(InputError, match="no edges"):
        compute_spectrum(csr_array((4, 4)))
    monkeypatch.setenv("WALKSCOPE_MAX_SPECTRUM_BYTES", "1000000")
    with pytest.raises(LimitError, match="Ask for fewer"):
        compute_spectrum(chain)


def test_a_star_with_uneven_weights_gets_true_eigenvectors_of_zero():
    """Its filters shrink some of the block to nothing, and the random vectors in their place are no eigenvectors."""
    rng = np.random.default_rng(0)
    for _ in range(6):
        spokes = csr_array(rng.lognormal(0, 3, (1, 1_100)))
        found = compute_spectrum(block_array([[None, spokes], [spokes.T, None]], format="csr"), 20)
        assert np.abs(found.values[2:]).max() < 1e-6
        assert found.residuals.max() < 6e-6
        np.testing.assert_allclose(found.vectors.T @ found.vectors, np.eye(20), atol=1e-5)
