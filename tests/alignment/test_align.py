from dataclasses import replace
from itertools import permutations
from math import log

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from walkscope import GraphObject
from walkscope.alignment.align import align
from walkscope.alignment.chance import compare_with_rewired, verdict_of, with_swapped_edges
from walkscope.alignment.costs import DEPENDENCIES, biological_costs
from walkscope.alignment.experiment import accuracy_table, changed, cluster_network, run_experiment, shuffled
from walkscope.alignment.inputs import Options, biological_values
from walkscope.alignment.microbiome import simulated_pair
from walkscope.errors import InputError, LimitError
from walkscope.generators.building import numbered_network
from walkscope.network import Network

MINAA, NAMES = Options(method="minaa"), Options(method="names")


def network(graph):
    graph = nx.convert_node_labels_to_integers(graph)
    return numbered_network(len(graph), np.array(graph.edges, dtype=int).reshape(-1, 2))


def lettered(names, edges):
    """Edges such as "ab -bc", where a minus marks a negative one."""
    ends = [[names.index(letter) for letter in edge[-2:]] for edge in edges.split()]
    signs = [-1 if edge[0] == "-" else 1 for edge in edges.split()]
    return Network(np.array(list(names), dtype=object), np.array(ends, dtype=np.int32), signs=np.int8(signs))


def disturbed(g, rate, seed):
    random = np.random.default_rng(seed)
    return shuffled(changed(g, rate, "rewire", random), random)


def mapping(alignment):
    return dict(zip(alignment.pairs.source, alignment.pairs.target, strict=True))


def test_topological_cost_by_hand():
    # The end of an edge has orbit 0 once. The middle of a path has orbit 0 twice, and orbit 2 once.
    weights = [1 - log(count) / log(73) for count in DEPENDENCIES]
    distance = (weights[0] * (log(3) - log(2)) / log(4) + weights[2] * log(2) / log(3)) / sum(weights)
    costs = align(lettered("abz", "ab"), lettered("cdey", "cd de"), Options(alpha=0.6)).topological_costs
    assert costs[0, 1] == pytest.approx(0.6 * distance + 0.4 * (2 - 1) / 2)
    assert (costs[2] == 1).all() and (costs[:, 3] == 1).all()


def test_biological_values_become_costs():
    assert biological_costs(np.array([[-2.0, 0, 6]])).tolist() == [[0, 0.25, 1]]
    assert biological_costs(np.array([[1.0, 2, 4]]), is_similarity=True).tolist() == [[0.75, 0.5, 0]]
    assert biological_costs(np.zeros((1, 2))).tolist() == [[0, 0]]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("method", ["minaa", "edges"])
def test_minaa_is_optimal_and_the_default_within_half_an_edge_of_its_optimum(method, seed):
    sizes = (6, 7) if seed % 2 else (7, 6)
    g, h = (network(nx.connected_watts_strogatz_graph(n, 4 - n % 2 * 2, 0.6, seed=seed)) for n in sizes)
    values = np.random.default_rng(seed).random(sizes)
    alignment = align(g, h, Options(method=method, beta=0.7), biological=values)
    costs = 0.7 * alignment.topological_costs + 0.3 * values / values.max()
    a, b = g.binary.toarray(), h.binary.toarray()
    reward = 0.7 * 0.25 / (1 + 0.3 * (g.n_edges + h.n_edges) / 13) if method == "edges" else 0

    def objective(rows, columns):
        return costs[rows, columns].sum() - reward * (a[np.ix_(rows, rows)] * b[np.ix_(columns, columns)]).sum() / 2

    orders = ((range(6), order) if seed % 2 else (order, range(6)) for order in permutations(range(7), 6))
    optimum = min(objective(*each) for each in orders)
    assert objective(*alignment.matches.T) == pytest.approx(optimum, abs=1e-5 + reward / 2)


@pytest.mark.parametrize(
    ("model", "least"),
    [
        (lambda seed: nx.planted_partition_graph(10, 20, 0.3, 0, seed=seed), 0.95),
        (lambda seed: nx.powerlaw_cluster_graph(200, 3, 0.4, seed=seed), 0.95),
        (lambda seed: nx.planted_partition_graph(13, 15, 0.145, 0, seed=seed), 0.4),
    ],
    ids=["clusters", "power law", "sparse clusters"],
)
@pytest.mark.parametrize("rate", [0.05, 0.1])
def test_the_default_recovers_a_rewired_copy(model, least, rate):
    pairs = [(g := network(model(seed)), disturbed(g, rate, seed)) for seed in range(4)]
    default, paper = ([align(*pair, way).quality.node_correctness for pair in pairs] for way in (Options(), MINAA))
    assert np.mean(default) >= least
    assert np.mean(default) > np.mean(paper) + 0.05


@pytest.mark.parametrize("graph", [nx.cycle_graph(30), nx.grid_2d_graph(9, 12), nx.balanced_tree(2, 5)], ids=str)
def test_an_exact_copy_conserves_every_edge(graph):
    g = network(graph)
    assert align(g, disturbed(g, 0, 1)).quality.s3 == 1


def test_a_part_is_found_in_the_whole_either_way_round():
    whole = network(nx.powerlaw_cluster_graph(150, 3, 0.4, seed=1))
    part = Network(whole.names[:110], whole.edges[(whole.edges < 110).all(axis=1)])
    forth, back = align(part, whole), align(whole, part)
    assert forth.quality.node_correctness > 0.95
    assert forth.quality.edge_correctness == back.quality.edge_correctness > 0.98
    assert mapping(back) == {target: source for source, target in mapping(forth).items()}


@pytest.mark.parametrize("options", [Options(), MINAA])
def test_neither_names_nor_order_help(options):
    star = network(nx.star_graph(60))
    same = align(star, star, options)
    assert same.quality.node_correctness < 0.2
    renamed = align(star, replace(star, names=star.names[::-1]), options)
    np.testing.assert_array_equal(same.matches, renamed.matches)


def test_quality_by_hand():
    g = lettered("abcdefx", "ab bc -ac cd ef dx")
    h = lettered("abcdefyz", "ab bc ac ef de ad yz ay")
    alignment = align(g, h, NAMES)
    quality = alignment.quality
    assert (quality.pairs, quality.conserved_edges, quality.sign_flipped_edges) == (6, 4, 1)
    assert (quality.lost_edges, quality.gained_edges, quality.common_nodes, quality.common_edges) == (1, 2, 3, 3)
    assert (quality.edge_correctness, quality.s3, quality.node_correctness) == (4 / 6, 4 / 8, 1)
    assert align(h, g, NAMES).quality.s3 == 4 / 8
    assert quality.total_cost == pytest.approx(np.trace(alignment.topological_costs[:6, :6]), abs=1e-5)
    assert alignment.details.set_index("source").subgraph.to_dict() == dict(a=1, b=1, c=1, d=0, e=2, f=2)  # noqa: C408
    assert {tuple(row) for row in alignment.edges.itertuples(index=False) if row.fate != "conserved"} == {
        ("a", "c", "a", "c", -1, 1, "sign-flipped"),
        ("c", "d", "c", "d", 1, 0, "lost"),
        ("d", "e", "d", "e", 0, 1, "gained"),
        ("a", "d", "a", "d", 0, 1, "gained"),
        ("d", "x", "d", "", 1, 0, "unmatched"),
        ("", "", "y", "z", 0, 1, "unmatched"),
        ("a", "", "a", "y", 0, 1, "unmatched"),
    }


def test_names_keeps_a_node_that_lost_all_its_edges():
    alignment = align(lettered("abc", "ab bc"), lettered("cba", "ab"), NAMES)
    assert mapping(alignment) == {"a": "a", "b": "b", "c": "c"}
    assert alignment.quality.lost_edges == 1
    with pytest.raises(InputError, match="share no node name"):
        align(lettered("ab", "ab"), lettered("cd", "cd"), NAMES)
    assert align(lettered("ab", "ab"), lettered("cd", "cd")).quality.node_correctness is None


@pytest.mark.parametrize("seed", range(4))
def test_arbitrary_pairs_are_those_that_a_symmetry_moves(seed):
    graph = nx.random_labeled_tree(14, seed=seed)
    symmetries = nx.isomorphism.GraphMatcher(graph, graph).isomorphisms_iter()
    moved = {str(node) for symmetry in symmetries for node, image in symmetry.items() if node != image}
    details = align(network(graph), disturbed(network(graph), 0, seed)).details
    assert set(details.source[details.arbitrary]) == moved


def test_biology_settles_twins_and_isolated_nodes_unless_it_ties():
    g = lettered("habcxyz", "ha hb hc")
    families = np.array([0, 1, 2, 2, 3, 4, 4])
    alignment = align(g, g, Options(is_similarity=True), biological=families[:, None] == families)
    details = alignment.details.set_index("source")
    assert set(details.index[details.arbitrary]) == set("bcyz")
    assert details.note.to_dict() == {"h": "", "a": ""} | dict.fromkeys("bc", "interchangeable") | dict.fromkeys(
        "xyz", "isolated"
    )


def test_a_biological_matrix_is_used_and_matched_by_label():
    g, h = lettered("abcd", "ab bc cd ad"), lettered("wxyzq", "wx xy yz wz")
    wanted = {"a": "y", "b": "x", "c": "w", "d": "z"}
    table = pd.DataFrame({column: {row: float(wanted.get(row) != column) for row in "dceba"} for column in "qzwyx"})
    for given in (table, table.T):
        alignment = align(g, h, biological=given)
        assert alignment.beta == 0.5
        assert mapping(alignment) == wanted
    assert mapping(align(g, h, Options(is_similarity=True, beta=0), biological=1 - table)) == wanted


def test_letter_case_counts_only_where_it_tells_labels_apart():
    values = np.arange(9.0).reshape(3, 3)
    lower, upper = lettered("abc", "ab"), lettered("ABC", "AB")
    table = pd.DataFrame(values, list("abc"), list("ABC"))
    np.testing.assert_array_equal(biological_values(table.iloc[::-1], lower, lower), values)
    np.testing.assert_array_equal(biological_values(table.T, lower, upper), values)
    for labels, names in (("aAc", "abc"), ("abc", "aAc")):
        with pytest.raises(InputError, match="no row for 1 of"):
            biological_values(
                pd.DataFrame(values, list(labels), list("xyz")), lettered(names, "ac"), lettered("xyz", "xy")
            )


def test_similarities_are_not_read_as_costs_unasked():
    g = lettered("abcd", "ab bc cd")
    with pytest.raises(InputError, match="seems to hold similarities"):
        align(g, g, biological=np.eye(4))
    assert align(g, g, Options(is_similarity=False), biological=np.eye(4)).biology_looks_reversed
    assert mapping(align(g, g, biological=1 - np.eye(4)[::-1])) == dict(zip("abcd", "dcba", strict=True))


def test_edges_conserved_by_chance_do_not_outvote_biology():
    g, h = (network(nx.gnp_random_graph(100, 0.3, seed=seed)) for seed in (1, 2))
    values = np.maximum(np.eye(100), 0.6 * np.random.default_rng(0).random((100, 100)))
    assert align(g, h, Options(is_similarity=True), biological=values).quality.node_correctness == 1


def test_the_threshold_leaves_out_pairs_at_or_below_it():
    g = lettered("abz", "ab")
    options = Options(beta=0.85, is_similarity=True)
    assert align(g, g, options, biological=np.eye(3)).pairs.similarity.tolist() == [1, 1, 0.15]
    assert len(align(g, g, replace(options, threshold=0.15), biological=np.eye(3)).pairs) == 2
    nothing = align(g, g, Options(threshold=1))
    assert nothing.details.empty and nothing.quality.s3 == 0 and set(nothing.edges.fate) == {"unmatched"}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pd.DataFrame(1.0, list("ab"), list("xyz")), r'no row for 1 of G.s 3 nodes \("c"\)'),
        (pd.DataFrame(1.0, list("abc"), list("xvw")), r'no column for 2 of H.s 3 nodes \("y", "z"\)'),
        (pd.DataFrame(1.0, list("abcc"), list("xyz")), '"c" twice'),
        (pd.DataFrame([[1, 1, 1], [1, 1, None], [1, 1, 1]], list("abc"), list("xyz")), '"b" with "z"'),
        (pd.DataFrame("high", list("abc"), list("xyz")), "only numbers"),
        (np.ones((2, 3)), "is 2 × 3, but it needs 3 rows"),
    ],
)
def test_a_biological_matrix_that_does_not_fit_says_what_is_missing(table, message):
    with pytest.raises(InputError, match=message):
        align(lettered("abc", "ab bc"), lettered("xyz", "xy"), biological=table)


def test_complete_weighted_networks_need_one_threshold():
    complete = replace(network(nx.complete_graph(6)), weights=np.arange(1.0, 16))
    doubled = replace(complete, weights=2 * complete.weights)
    with pytest.raises(InputError, match=r"in G and in H.*threshold"):
        align(complete, doubled)
    by_weight, by_density = (align(complete, doubled, rule) for rule in (Options(min_weight=12), Options(density=0.2)))
    assert (by_weight.g.n_edges, by_weight.h.n_edges) == (4, 10)
    assert by_density.g.edges.tolist() == by_density.h.edges.tolist() == complete.edges[-3:].tolist()
    with pytest.raises(InputError, match="no edge in G, whose largest weight is 15"):
        align(complete, doubled, Options(min_weight=16))


def test_opposite_arcs_are_one_edge_with_the_stronger_sign():
    arcs = replace(lettered("abc", "ab -ba bc"), directed=True, weights=np.array([1.0, 2, 1]))
    quality = align(arcs, lettered("abc", "ab bc"), NAMES).quality
    assert (quality.conserved_edges, quality.sign_flipped_edges, quality.s3) == (2, 1, 1)


@pytest.mark.parametrize(
    "wrong",
    [{"alpha": 1.5}, {"beta": -1}, {"threshold": np.nan}, {"method": "graal"}, {"min_weight": 1, "density": 0.1}],
)
def test_wrong_options_are_refused(wrong):
    with pytest.raises(InputError):
        Options(**wrong)


def test_a_pair_past_the_limit_is_refused_before_any_work():
    reports = []
    with pytest.raises(LimitError, match="up to 8,000 nodes"):
        align(lettered("ab", "ab"), network(nx.path_graph(8_001)), progress=reports.append)
    assert not reports


def test_rewired_copies_keep_each_nodes_links_into_each_module():
    g, modules = network(nx.planted_partition_graph(4, 15, 0.4, 0.1, seed=1)), np.arange(60) // 15
    copy = with_swapped_edges(g, modules, 0)
    np.testing.assert_array_equal(copy.binary @ np.eye(4)[modules], g.binary @ np.eye(4)[modules])
    assert (copy.binary * g.binary).nnz < 0.6 * g.binary.nnz


@pytest.mark.slow
def test_the_verdict_tells_a_relative_from_a_stranger_with_such_modules(monkeypatch):
    g, stranger = (network(nx.planted_partition_graph(6, 10, 0.4, 0.01, seed=seed)) for seed in (0, 1))
    related = GraphObject(g).align(GraphObject(disturbed(g, 0.05, 0)))
    assert related.verdict.answer is True
    assert f"{related.quality.conserved_edges} edges are conserved" in related.verdict.sentence
    assert GraphObject(g).align(GraphObject(stranger)).verdict.answer is False
    monkeypatch.setenv("WALKSCOPE_THREADS", "1")
    assert verdict_of(compare_with_rewired(related)) == related.verdict


def test_the_two_kinds_of_change():
    random = np.random.default_rng(0)
    g = cluster_network(60, 4, random)
    assert g.n_edges == 120 and (g.edges[:, 0] // 15 == g.edges[:, 1] // 15).all()
    for change, added in (("rewire", 12), ("flip", 165)):
        difference = (changed(g, 0.1, change, random).binary - g.binary).data
        assert ((difference < 0).sum() / 2, (difference > 0).sum() / 2) == (12, added)


def test_the_experiment_finds_the_diagonal_only_after_small_changes():
    cells = run_experiment(sizes=[30], repeats=4)
    accuracy = accuracy_table(cells).set_index(["method", "changed"]).node_correctness
    assert accuracy["edges", 0.05] > 0.9 > accuracy["minaa", 0.1]
    assert accuracy["edges", 0.9] < 0.2 > accuracy["minaa", 0.9]
    assert np.trace(cells[0].mean_matrix) > 0.9 * cells[0].mean_matrix.sum()
    with pytest.raises(LimitError):
        run_experiment(sizes=[1_001])


def test_the_simulated_pair_is_recovered_without_its_names():
    pair = simulated_pair()
    alignment = align(pair.before, pair.after, Options(is_similarity=True), biological=pair.relatedness)
    assert alignment.quality.node_correctness > 0.95
    assert set(alignment.edges.fate) == {"conserved", "sign-flipped", "lost", "gained", "unmatched"}
