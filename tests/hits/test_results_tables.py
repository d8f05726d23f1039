"""Tables of results in the shapes that DESeq2, edgeR and limma give them. The numbers are made up."""

import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control, fisher_exact

from tests.harness import add_dataset
from walkscope import GraphObject, InputError, WalkscopeWarning
from walkscope.store.access import WHOLE_STORE

pytestmark = pytest.mark.filterwarnings("ignore::walkscope.errors.WalkscopeWarning")
GRAPH = nx.relabel_nodes(nx.Graph(nx.karate_club_graph().edges), lambda node: f"G{node}")
GENES = ["G0", "G4", "G5", "G33", "ABSENT", "G6", *(f"G{number}" for number in range(10, 30))]
FOLD = [2.5, -1.5, 0.5, -3, 4, 6, *[0.1] * 20]
CORRECTED = [1e-8, 0.001, 0.01, 0.04, 0.002, np.nan, *[0.6] * 20]


def results(fold="log2FoldChange", raw="pvalue", corrected="padj"):
    return pd.DataFrame({"baseMean": 10.5, fold: FOLD, raw: np.divide(CORRECTED, 20), corrected: CORRECTED}, GENES)


WRITERS = {
    "deseq2.csv": lambda path: results().to_csv(path, na_rep="NA", quoting=2),
    "edger.tsv": lambda path: results("logFC", "PValue", "FDR").to_csv(path, sep="\t", index_label=False),
    "limma.txt": lambda path: results("logFC", "P.Value", "adj.P.Val").to_csv(
        path, sep=" ", na_rep="NA", index_label=False
    ),
    "german.csv": lambda path: results().to_csv(path, sep=";", decimal=","),
    "numbered.csv.gz": lambda path: results().reset_index(names="gene_symbol").to_csv(path),
    "sheet.xlsx": lambda path: results().to_excel(path),
}


@pytest.fixture(scope="module")
def g():
    return GraphObject.from_networkx(GRAPH)


def pagerank(weights):
    return pd.Series(nx.pagerank(GRAPH, 0.5, weights, tol=1e-14))


@pytest.mark.parametrize("name", WRITERS)
def test_each_program_gives_the_same_hits(g, name, tmp_path):
    WRITERS[name](tmp_path / name)
    with pytest.warns(WalkscopeWarning, match="Not found in this network: ABSENT."):
        found = g.propagate(tmp_path / name)
    np.testing.assert_allclose(found["score"], pagerank(dict.fromkeys(GENES[:4], 1))[found.index], atol=1e-12)
    assert found.loc["G4", "baseMean"] == 10.5 and np.isnan(found.loc["G1", "baseMean"])


@pytest.mark.parametrize(
    ("options", "weights"),
    [
        ({"change": "up"}, {"G0": 1, "G5": 1}),
        ({"change": "down", "weight": "log2FoldChange"}, {"G4": 1.5, "G33": 3}),
        ({"cut": "padj <= 0.001", "weight": "padj"}, {"G0": 8, "G4": 3}),
        ({"cut": "PADJ<0.02 and |log2FoldChange| > 1"}, {"G0": 1, "G4": 1}),
        ({"cut": "log2FoldChange >= 2,5"}, {"G0": 1, "G6": 1}),
        ({"cut": "up and down = Yes"}, {"G0": 1}),
    ],
)
def test_cuts_weights_and_directions(g, options, weights):
    found = g.propagate(results().assign(**{"up and down": ["yes"] + ["no"] * 25}), **options)
    np.testing.assert_allclose(found["score"], pagerank(weights)[found.index], atol=1e-12)


def test_a_gene_with_several_probes_takes_its_best_and_an_infinite_change_the_largest(g):
    table = pd.DataFrame({"ID": list("abcd"), "Gene.symbol": ["G0", "G0", "G0", "G4"], "logFC": [9, 1, 2, np.inf]})
    found = g.propagate(table.assign(FDR=[0.9, 0.02, 0.01, 0.03]), weight="logFC")
    np.testing.assert_allclose(found["score"], pagerank({"G0": 2, "G4": 9})[found.index], atol=1e-12)
    assert found.loc["G0", "ID"] == "c"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cut": "padj < 1e-30"}, "No row.*padj < 1e-30"),
        ({"cut": "FDR < 0.05"}, 'no column “FDR”.*"padj"'),
        ({"cut": "significant"}, "not a cut"),
        ({"cut": "padj < small"}, "“small” is not one"),
        ({"cut": "padj < 1,000"}, "may mean 1.000 or 1000"),
        ({"cut": "log2FoldChange = 4"}, 'None of the hits.*"ABSENT"'),
    ],
)
def test_unusable_cuts_are_explained(g, options, message):
    with pytest.raises(InputError, match=message):
        g.propagate(results(), **options)


def test_a_header_out_of_line_is_refused(g):
    with pytest.raises(InputError, match="out of line"):
        g.propagate(results().reset_index().set_axis(["padj", "a", "b", "c", "d"], axis=1))
    with pytest.raises(InputError, match="should hold p-values, but runs from -3 to 6"):
        g.propagate(results(fold="padj", corrected="other"))


def test_entrez_ids_that_pandas_wrote_as_decimals():
    g = GraphObject.from_networkx(nx.path_graph([7157, 4193, 472]))
    found = g.propagate(pd.DataFrame({"entrez": [472, np.nan, 4193], "FDR": [0.01, 0.01, 0.5]}))
    assert found.index.tolist() == ["472", "4193", "7157"]


def test_enrichment_against_the_measured_genes(tmp_path):
    sets = {"FIRST": {f"G{number}" for number in range(10)}, "ODD": {f"G{number}" for number in range(1, 34, 2)}}
    sets["LAST"] = {f"G{number}" for number in range(12, 32, 2)}
    (tmp_path / "sets.gmt").write_text("".join("\t".join([name, "na", *genes]) + "\n" for name, genes in sets.items()))
    nx.to_pandas_edgelist(GRAPH).to_csv(tmp_path / "edges.csv", index=False)
    g, hits = GraphObject.read(tmp_path / "edges.csv", annotations=[tmp_path / "sets.gmt"]), set(GENES[:4])
    annotated = set.union(*sets.values())
    measured = annotated & set(GENES) - {"G6"}
    for found, among in [
        (g.enrich(hits), annotated),
        (g.enrich(results()), measured),
        (g.enrich(hits, measured), measured),
        (g.enrich(results(), measured=False), annotated),
        (g.enrich(results()[:5]), annotated),
    ]:
        counts = [[[len(side & each), len(side - each)] for side in (hits, among - hits)] for each in sets.values()]
        p = pd.Series([fisher_exact(each, "greater").pvalue for each in counts], sets)
        np.testing.assert_allclose(found["p"], p[found["term"]])
        np.testing.assert_allclose(found["q"], pd.Series(false_discovery_control(p), sets)[found["term"]])
        assert dict(zip(found["term"], found["genes"], strict=True)) == {"FIRST": "G0, G4, G5", "ODD": "G33, G5"}


def test_the_command_python_and_the_report_agree(walkscope, tmp_path):
    dataset = add_dataset(GRAPH)
    results().to_csv(path := tmp_path / "deseq2.csv")
    g = GraphObject.open(dataset.id)
    for arguments, expected in [
        (["hits=G0,g4", "restart=0.3"], g.propagate(["G0", "G4"], 0.3)),
        (["--hits", path, "change=up"], g.propagate(path, change="up")),
        (["--hits", path, "change=up"], g.propagate(path, change="up")),
    ]:
        exported = pd.read_csv(io.StringIO(walkscope("export", dataset.id, "candidates", *arguments)), index_col="name")
        np.testing.assert_allclose(exported[expected.columns], expected.loc[exported.index], rtol=1e-9)
        assert exported["hit"].tolist() == [False] * 32 + [True] * 2 and exported["rank"].iloc[0] == 1
    assert len(WHOLE_STORE.attachments(dataset, "hits")) == 1
    walkscope("export", dataset.id, "hit-verdicts", "--hits", path)
    report = walkscope("export", dataset.id, "report")
    assert "the 2 hits in deseq2.csv with padj &lt; 0.05 and a change upwards" in report
    assert "closer together than chance" in report and "the 24 measured nodes" in report
