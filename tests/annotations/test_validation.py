import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control, fisher_exact

from walkscope.annotations.demo import demo_network, write_demo_annotations
from walkscope.annotations.names import NodeFinder
from walkscope.annotations.read import read_annotations
from walkscope.annotations.terms import GO_BRANCHES
from walkscope.annotations.validation import enrichment_verdict, keyword_validation, mentions, term_enrichment
from walkscope.communities.comparison import compare, labels_from_column
from walkscope.communities.walktrap import walktrap
from walkscope.errors import InputError
from walkscope.readers.read import read_network


@pytest.fixture
def demo(tmp_path):
    network = demo_network()
    return network, read_annotations(write_demo_annotations(tmp_path), network)


def test_a_keyword_by_hand():
    texts = pd.DataFrame({"about": ["Telomerase", "subTELOMERic", "a.b", "", "end", "axb"], "size": np.arange(6.0)})
    assert mentions(texts, "a.b").tolist() == [False, False, True, False, False, False]
    table = keyword_validation(mentions(texts, "telomer, end"), np.array([0, 0, 0, 1, -1, 1]))
    row = table.iloc[0]
    assert (row["share_of_community"], row["share_of_network"], row["share_captured"]) == (2 / 3, 1 / 2, 2 / 3)
    assert table["p_value"].tolist() == pytest.approx([(3 * 3 + 1) / 20, 1])
    with pytest.raises(InputError, match="Type a word"):
        mentions(texts, " , ")
    with pytest.raises(InputError, match="no descriptions"):
        mentions(texts[["size"]], "1")


def test_enrichment_against_fishers_test(demo):
    network, annotations = demo
    labels = walktrap(network.adjacency).labels()
    labels[labels == 3] = -1
    ontology = annotations.terms.ontology
    has = pd.DataFrame(annotations.terms.inherited.toarray(), columns=ontology.names).drop(columns=list(GO_BRANCHES))
    has = has[has.any(axis=1)]
    table = term_enrichment(annotations.terms, labels)
    assert len(has) < network.n_nodes
    members = {community: labels[has.index] == community for community in set(labels) - {-1}}
    every_p = pd.Series(
        {
            (community, name): fisher_exact(
                np.bincount(2 * ~inside + ~has[name], minlength=4).reshape(2, 2), "greater"
            ).pvalue
            for community, inside in members.items()
            for name in has
        }
    )
    every_q = pd.Series(false_discovery_control(every_p), every_p.index)
    for community, inside in members.items():
        p_values, q_values = every_p[community], every_q[community]
        rows = table[table["community"] == community]
        assert set(rows["name"]) == set(has.columns[has[inside].any()])
        np.testing.assert_allclose(rows["p_value"], p_values[rows["name"]], rtol=1e-8)
        np.testing.assert_allclose(rows["q_value"], q_values[rows["name"]], rtol=1e-8)
        np.testing.assert_allclose(rows["fold"], (has[inside].mean() / has.mean())[rows["name"]])


def test_shuffled_communities_have_no_enriched_terms(demo):
    network, annotations = demo
    labels, rng = walktrap(network.adjacency).labels(), np.random.default_rng(0)
    assert enrichment_verdict(term_enrichment(annotations.terms, labels)).answer
    shuffled = [enrichment_verdict(term_enrichment(annotations.terms, rng.permutation(labels))) for _ in range(40)]
    assert sum(verdict.answer for verdict in shuffled) <= 4


def test_walktrap_finds_the_demos_planted_modules(demo):
    network, annotations = demo
    planted, _ = labels_from_column(annotations.table["planted module"])
    assert compare(walktrap(network.adjacency).labels(), planted).ari > 0.95
    assert annotations.table["annotation"].str.startswith("Simulated").all()


@pytest.mark.parametrize(
    ("reading", "count", "largest", "modularity", "hits"),
    [("binary", 333, 774, 0.5803, 27), ("adjacency", 339, 688, 0.5984, 30)],
)
def test_the_telomerase_community(shared, reading, count, largest, modularity, hits):
    network = read_network(shared / "yeast/string_v12_subset.txt").network
    network = read_annotations([shared / "yeast/SGD_features.tab"], network).applied_to(network)
    hierarchy = walktrap(getattr(network, reading), names=network.names)
    labels = hierarchy.labels()
    assert (labels.max() + 1, (labels == 0).sum()) == (count, largest)
    assert hierarchy.modularity.max() == pytest.approx(modularity, abs=5e-5)
    lookup = NodeFinder(network).look_up("est1 EST2 EST3 TEL1 POP1")
    [community] = set(labels[lookup.nodes])
    has_word = mentions(network.attributes[["description"]], "telomer")
    row = keyword_validation(has_word, labels).iloc[community]
    assert (lookup.missing, row["size"], row["with_word"], has_word.sum()) == (["POP1"], 171, hits, 174)
