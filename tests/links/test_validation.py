import networkx as nx
import numpy as np
import pytest

from tests.links.definitions import EXACT, NO_EVIDENCE, all_scores, chance_of_listing, matrix, unlinked
from walkscope.annotations.terms import GO_BRANCHES, NodeTerms, Ontology, incidence
from walkscope.errors import InputError
from walkscope.links import validation
from walkscope.links.known import match_known_links, overlap, read_known_links
from walkscope.links.predictor import Predictor
from walkscope.links.similarity import WangSimilarity
from walkscope.links.validation import sparsify, validate, worst_case
from walkscope.network import Network

GRAPH = nx.planted_partition_graph(3, 10, 0.5, 0.08, seed=0)
SCORES = all_scores(GRAPH)


def similarity_of(is_a, part_of, node_terms):
    count = 1 + max(np.ravel(is_a + part_of), default=3)
    names, branches = np.arange(count).astype(str), np.full(count, GO_BRANCHES[2], dtype=object)
    ontology = Ontology(
        names, names, branches, *(np.array(edges, dtype=int).reshape(-1, 2) for edges in (is_a, part_of))
    )
    pairs = np.array([(node, term) for node, terms in enumerate(node_terms) for term in terms])
    return WangSimilarity(NodeTerms(ontology, incidence(pairs, (len(node_terms), count))))


def by_group(groups):
    """Nodes are similar exactly when they are in one group: sibling terms under the root have 0.44."""
    return similarity_of([(group + 1, 0) for group in set(groups)], [], [[group + 1] for group in groups])


def test_wang_similarity_by_hand():
    # Term 3 gives 1, 0.8 (to 1), 0.6 (to 2) and 0.64 (to the root, through 1); term 4 gives 1, 0.8 (to 2) and 0.64.
    wang = similarity_of([(1, 0), (2, 0), (3, 1), (4, 2)], [(3, 2)], [[3], [4], [1, 4], [], [0], [0]])
    three_four, three_one = (0.6 + 0.64 + 0.8 + 0.64) / (3.04 + 2.44), (0.8 + 0.64 + 1 + 0.8) / (3.04 + 1.8)
    pairs = np.array([(0, 1), (0, 2), (2, 0), (1, 1), (0, 3), (4, 5)])
    found = wang.by_branch(pairs)
    best_matches = (2 * three_one + three_four) / 3
    assert found[:, 2] == pytest.approx([three_four, best_matches, best_matches, 1, np.nan, np.nan], nan_ok=True)
    assert np.isnan(found[:, :2]).all()
    assert wang.similar(pairs).tolist() == [False, True, True, True, False, False]
    assert wang.annotated.tolist() == [True, True, True, False, False, False]


def test_similarity_needs_the_ontology():
    with pytest.raises(InputError, match="OBO"):
        similarity_of([], [], [[1], [2]])


def test_precision_curves_are_expectations_over_tie_orders():
    result = validate(matrix(GRAPH), by_group([node // 10 for node in range(30)]), indices=EXACT, top=20)
    right = {(x, y): x // 10 == y // 10 for x, y in unlinked(GRAPH)}
    assert result.chance == pytest.approx(np.mean(list(right.values())))
    assert not result.aup_error.any()
    for name, curve, aup in zip(result.indices, result.curves, result.aup, strict=True):
        listings = [chance_of_listing(name, SCORES[name], top) for top in range(1, 21)]
        expected = [np.average(list(right.values()), weights=list(listing.values())) for listing in listings]
        assert curve == pytest.approx(expected), name
        assert aup == pytest.approx((sum(expected) - (expected[0] + expected[-1]) / 2) / 19)


def test_a_huge_tie_is_sampled_and_says_its_error():
    result = validate(
        matrix(nx.cycle_graph(600)), by_group([node // 150 for node in range(600)]), indices=["PA", "CAR"]
    )
    exact = 4 * (150 * 149 / 2 - 149) / (600 * 599 / 2 - 600)
    assert result.aup_error == pytest.approx(np.sqrt(exact * (1 - exact) / np.array([2100, 20_000])), rel=0.1)
    assert (np.abs(result.aup - exact) < 3 * result.aup_error).all()


def test_sparsification_keeps_the_network_in_one_piece(monkeypatch):
    given = []

    def spy(binary, **options):
        given.append(nx.Graph(binary))
        return Predictor(binary, **options)

    monkeypatch.setattr(validation, "Predictor", spy)
    wang, links = by_group([node // 10 for node in range(30)]), GRAPH.number_of_edges()
    result = sparsify(matrix(GRAPH), wang, indices=["PA", "RA"], top=10, repeats=3)
    assert all(map(nx.is_connected, given))
    assert {each.number_of_edges() for each in given} == {links - round(level * links) for level in result.levels}
    assert result.levels[-1] <= 1 - 29 / links < result.levels[-1] + 0.1
    assert result.aup[0] == pytest.approx(validate(matrix(GRAPH), wang, indices=["PA", "RA"], top=10).aup)
    assert result.vup == pytest.approx(np.trapezoid(result.aup, result.levels, axis=0) / result.levels[-1])
    assert result.vup[1] > result.vup[0]
    with pytest.raises(InputError, match="nearly a tree"):
        sparsify(matrix(nx.path_graph(30)), wang)


def test_worst_case():
    table = worst_case({"a": {"CN": 0.9, "CAR": 0.8, "L3": 1}, "b": {"CN": 0.5, "CAR": 0.85}})
    assert table.to_numpy().tolist() == [["CAR", 0.8, "a"], ["CN", 0.5, "b"]]


NETWORK = Network(np.array([f"Gene{node}" for node in range(30)], dtype=object), np.array(GRAPH.edges))


@pytest.mark.parametrize("top", [10, 100])
def test_overlap_with_known_links(top):
    rng = np.random.default_rng(0)
    confidence = {pair: rng.random() for pair in unlinked(GRAPH) if rng.random() < 0.3}
    names = np.array([*(f"4932.GENE{node}" for node in range(30)), "stranger"], dtype=object)
    edges = np.array([*confidence, *list(GRAPH.edges)[:5], (0, 30)])[:, ::-1]
    known = match_known_links(NETWORK, Network(names, edges, weights=np.array([*confidence.values(), *[9] * 6])))
    assert (len(known.pairs), known.in_network, known.unmatched) == (len(confidence), 5, 1)
    assert known.coverage == pytest.approx(5 / GRAPH.number_of_edges())
    table = overlap(Predictor(NETWORK.binary), known, indices=EXACT, top=top).table().set_index("index")
    for name in EXACT:
        offered = {pair: score for pair, score in SCORES[name].items() if score != NO_EVIDENCE.get(name, 0)}
        chances = chance_of_listing(name, offered, top)
        weights = [chances.get(pair, 0) for pair in confidence]
        mean = np.average(list(confidence.values()), weights=weights) if any(weights) else np.nan
        found = table.loc[name, ["predicted", "known", "confidence"]].tolist()
        assert found == pytest.approx([min(top, len(offered)), sum(weights), mean], nan_ok=True), name


def test_the_networks_own_links_prove_nothing():
    known = match_known_links(NETWORK, NETWORK)
    assert known.coverage == 1
    assert not overlap(Predictor(NETWORK.binary), known).known.any()


def test_a_list_of_other_names_is_refused_with_examples():
    with pytest.raises(InputError, match=r"'P1', 'P2'.*'Gene0'"):
        match_known_links(NETWORK, Network(np.array(["P1", "P2"], dtype=object), np.array([[0, 1]])))


@pytest.mark.parametrize("row", ["gene{0}\tgene{1}\t9.A{0}\t9.A{1}", "A{0}\tA{1}\t4932.Gene{0}\t4932.Gene{1}"])
def test_a_string_export_matches_by_names_or_by_ids(row, tmp_path):
    x, y = unlinked(GRAPH)[0]
    lines = [row.format(*ends) + "\t0.1\t0.75" for ends in [(x, y), (y, x)]]
    path = tmp_path / "string_interactions.tsv"
    path.write_text("\n".join(["#node1\tnode2\tnode1_string_id\tnode2_string_id\thomology\tcombined_score", *lines]))
    known = read_known_links(path, NETWORK)
    assert (known.pairs.tolist(), known.confidence.tolist()) == ([[x, y]], [0.75])


def test_a_first_row_that_could_be_a_header_is_read_as_a_link(tmp_path):
    names = np.array(["alpha", "beta", "g1", "g2", "g3"], dtype=object)
    (tmp_path / "known.csv").write_text("alpha,beta\ng1,g2\ng2,g3\n")
    known = read_known_links(tmp_path / "known.csv", Network(names, np.int32([[0, 2]])))
    assert known.pairs.tolist() == [[0, 1], [2, 3], [3, 4]]
