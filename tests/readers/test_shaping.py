import networkx as nx
import numpy as np
import pytest

from walkscope.errors import InputError
from walkscope.readers.options import ChoiceError, ReadOptions
from walkscope.readers.read import from_networkx

SIGNED = "a,b,0.9\nb,c,-0.8\nc,d,0.3\na,d,0.3\na,c,0.1\n"


def test_negative_weights_need_a_choice(read, edges_of):
    with pytest.raises(ChoiceError, match=r"1 negative weight, down to -0\.8") as refusal:
        read(SIGNED)
    assert refusal.value.option == "negative"
    assert ("b", "c") not in edges_of(read(SIGNED, negative="drop"))
    absolute = read(SIGNED, negative="absolute")
    assert edges_of(absolute)["b", "c"] == 0.8
    assert absolute.network.weights[absolute.network.signs < 0].tolist() == [0.8]


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"min_weight": 0.3}, ["ab", "ad", "bc", "cd"]),
        ({"density": 1 / 3}, ["ab", "bc"]),
        ({"density": 0.5}, ["ab", "ad", "bc", "cd"]),
        ({"density": 0.5, "min_weight": 0.85}, ["ab"]),
        ({"min_weight": 0.5, "unweighted": True}, ["ab", "bc"]),
    ],
)
def test_thresholds(read, edges_of, options, kept):
    reading = read(SIGNED, negative="absolute", **options)
    assert sorted(map("".join, edges_of(reading))) == kept
    assert (reading.report.weak_edges_dropped, reading.network.n_nodes) == (5 - len(kept), 4)


def test_thresholds_that_cannot_work(read):
    with pytest.raises(InputError, match=r"the strongest is 0\.9"):
        read(SIGNED, negative="drop", min_weight=700)
    with pytest.raises(InputError, match="needs weights"):
        read("a,b\n", density=0.1)


def test_voxel_size_scales_contracted_lengths(read):
    nodes = "id,x,y,z\na,0,0,0\nb,3,0,1\nc,3,1,1\n"
    network = read("a,b,5\nb,c,2\n", nodes=nodes, voxel_z=4, contract_chains=True).network
    assert network.positions.tolist() == [[0, 0, 0], [3, 1, 4]]
    assert (network.names.tolist(), network.lengths.tolist(), network.weights.tolist()) == (["a", "c"], [6], [2])


def test_contracting_is_advised_without_coordinates_and_can_be_followed(read):
    star = "".join(f"{f'{arm}{n - 1}' if n else 'soma'},{arm}{n}\n" for arm in "abc" for n in range(10))
    (advice,) = read(star).report.advice
    assert (advice.option, advice.text[:16]) == ("contract_chains", "87% of the nodes")
    followed = read(star, **{advice.option: True})
    assert (followed.network.n_nodes, followed.network.lengths.tolist(), followed.report.advice) == (4, [10] * 3, [])


@pytest.mark.parametrize(
    "graph",
    [
        nx.cycle_graph(30),
        nx.compose(nx.cycle_graph(15), nx.cycle_graph(range(14, 30))),
        nx.Graph((end, str(e)) for e in nx.complete_graph(7).edges for end in e),
    ],
    ids=["a ring stays whole", "two loops leave no edge", "reactions of two reagents"],
)
def test_contracting_is_not_advised_where_it_is_of_no_use(graph):
    assert not from_networkx(graph).report.advice


@pytest.mark.parametrize("seed", range(8))
def test_contraction_keeps_distances_between_junctions(seed):
    graph = nx.gnm_random_graph(40, 42, seed=seed, directed=seed % 2 == 1)
    nx.add_cycle(graph, [40, 41, 42])
    lengths = np.random.default_rng(seed).uniform(1, 2, graph.number_of_edges())
    nx.set_edge_attributes(graph, dict(zip(graph.edges, lengths, strict=True)), "length")
    reading = from_networkx(graph, options=ReadOptions(length="length", contract_chains=True))
    network, kept = reading.network, reading.network.names.astype(int).tolist()
    assert len(kept) == 43 - reading.report.points_contracted < 43
    assert {40, 41, 42} | {node for node, degree in graph.degree if degree != 2} <= set(kept)
    short = nx.empty_graph(len(kept), type(graph))
    short.add_weighted_edges_from(zip(*network.edges.T, network.lengths, strict=True))
    expected = nx.floyd_warshall_numpy(graph, weight="length")[np.ix_(kept, kept)]
    np.testing.assert_allclose(nx.floyd_warshall_numpy(short), expected)


def test_advice_ends_once_it_is_taken(read):
    text = "".join(f"n{a},n{b},{a + b}\n" for a in range(20) for b in range(a))
    assert [advice.option for advice in read(text).report.advice] == ["density"]
    assert read(text, density=0.1).report.advice == []
