"""Files that are not plain: each is read right, asked about, or refused with its real cause."""

import datetime
import io

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

from graph_object import GraphObject
from precompute.cli import main
from tests.readers.test_dialects import described, workbook
from walkscope.errors import InputError, LimitError, WalkscopeWarning
from walkscope.readers.node_tables import add_node_table
from walkscope.readers.options import ChoiceError, ReadOptions

VISITS = "Salvia,3,0,1\nThymus,0,2,2\nLotus,1,1,0\nSedum,0,4,0\n"
DISTANCES = squareform(pdist([[0], [1], [9], [10]]))


def asked(read, *file, **options):
    with pytest.raises(ChoiceError) as question:
        read(*file, **options)
    return question.value.option


@pytest.mark.parametrize("diagonal", ["NaN", "NA", "", "-", "Inf", "1", "x", "n.a.", "#DIV/0!", "--", "*"])
def test_a_missing_diagonal_is_no_corner(read, diagonal):
    text = "*,0.5,0.2,0.1\n0.5,*,0.3,0.2\n0.2,0.3,*,0.9\n0.1,0.2,0.9,*\n".replace("*", diagonal)
    assert described(read(text).network) == "0-1:0.5 0-2:0.2 0-3:0.1 1-2:0.3 1-3:0.2 2-3:0.9"
    named = ",a,b,c,d\n" + "".join(f"{name},{row}\n" for name, row in zip("abcd", text.split(), strict=True))
    assert described(read(named).network) == "a-b:0.5 a-c:0.2 a-d:0.1 b-c:0.3 b-d:0.2 c-d:0.9"


@pytest.mark.parametrize("constant", range(4))
@pytest.mark.parametrize(("labels", "blank"), [(True, "NA"), (True, ""), (False, "nan")])
def test_a_gene_that_never_varies_is_named(read, constant, labels, blank):
    values = pd.DataFrame(np.random.default_rng(0).random((9, 4)), columns=list("abcd") if labels else None)
    values.iloc[:, constant] = 1
    reading = read(values.corr().abs().to_csv(index=labels, header=labels, na_rep=blank))
    assert reading.network.degrees.tolist() == [0 if node == constant else 2 for node in range(4)]
    assert f'Kept 1 node with no values: "{values.columns[constant]}".' in reading.report.notes


@pytest.mark.parametrize(
    "text",
    [
        ",Apis,Bombus,Osmia\n" + VISITS,
        "Plant,Apis,Bombus,Osmia\n" + VISITS.replace(",0", ","),
        "Apis Bombus Osmia\n" + VISITS.replace(",", " "),
        ",Apis,Bombus,Osmia\n" + VISITS + "Total,4,7,3\n",
        "plant,pollinator,visits\nSalvia,Apis,3\nSalvia,Osmia,1\nThymus,Bombus,2\nThymus,Osmia,2\nLotus,Apis,1\n"
        "Lotus,Bombus,1\nSedum,Bombus,4\n",
    ],
)
def test_two_kinds_of_node(read, text):
    network = read(text).network
    assert (network.n_nodes, network.n_edges, network.weights.sum(), network.directed) == (7, 7, 14, False)
    sides = network.attributes["side"].to_numpy()
    assert set(network.names[sides == sides[network.index_of(["Apis"])]]) == {"Apis", "Bombus", "Osmia"}


COUNTS = "3,0,1\n0,2,2\n1,1,0\n0,4,0\n"


@pytest.mark.parametrize(
    "text",
    [
        "Apis,Bombus,Osmia\n" + COUNTS,
        ",Apis,Bombus,Osmia\n" + "".join(f"{number},{row}\n" for number, row in enumerate(COUNTS.split(), 101)),
        "site,1,2,3\n" + VISITS,
        VISITS,
        COUNTS,
    ],
)
def test_a_two_mode_matrix_that_lacks_names_is_a_question(read, text):
    with pytest.raises(ChoiceError, match="two kinds of node"):
        read(text)
    network = read(text, two_mode=True).network
    assert (network.n_nodes, network.n_edges, network.weights.sum()) == (7, 7, 14)


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\nALB,3,0,1\nGFAP,0,2,2\nMYH6,1,1,0\nINS,0,4,0\n",
        ",Liver,Frontal cortex,Gut\nAlb,3,0,1\nGfap,0,2,2\nMyh6,1,1,0\nIns1,0,4,0\n",
        ",day 1,day 2,day 3\nAlb,2.5,0,1.5\nGfap,0,2,2\nMyh6,1,1,0\nIns1,0,4,0\n",
    ],
)
def test_sparse_expression_levels_under_a_blank_corner_are_a_question(read, text):
    assert asked(read, text) == "two_mode"
    assert read(text, two_mode=True).network.weights.sum() == 14


def test_two_columns_of_numbers_are_edges_also_between_two_kinds(read):
    assert described(read("1 1\n1 2\n2 2\n", two_mode=True).network) == "left 1-right 1 left 1-right 2 left 2-right 2"


@pytest.mark.parametrize(("yes", "no"), [("1.00E+00", "0.00E+00"), ("T", "F"), ("Yes", ""), ('"1,0"', '"0,0"')])
def test_a_direction_in_any_spelling(read, yes, no):
    assert described(read(f"source,target,is_directed\na,b,{yes}\nb,c,{no}\n").network) == "a>b b>c c>b"


@pytest.mark.parametrize("column", ["is_directed,WAHR,FALSCH", "directed,1,2", "Type,Directed,Mixed"])
def test_a_direction_that_is_unclear_is_a_question(read, column):
    text = "source,target,{}\na,b,{}\nb,c,{}\n".format(*column.split(","))
    assert asked(read, text) == "directed"
    assert described(read(text, directed=True).network) == "a>b b>c"


def test_a_matrix_and_a_node_table_may_spell_an_accent_differently(read):
    network = read(",Zoe\u0308,b\nZoe\u0308,0,2\nb,2,0\n", nodes="id,size\nZoë,7\nb,8\n").network
    assert network.attributes["size"].tolist() == [7, 8]


def test_two_kinds_of_node_that_are_only_numbered(read):
    assert described(read("host,parasite\n1,1\n1,2\n").network) == "host 1-parasite 1 host 1-parasite 2"
    np.save(content := io.BytesIO(), [[1, 0, 2], [0, 3, 0]])
    assert asked(read, content.getvalue(), "a.npy") == "two_mode"
    expected = "column 1-row 1:1 column 2-row 2:3 column 3-row 1:2"
    assert described(read(content.getvalue(), "a.npy", two_mode=True).network) == expected
    assert described(read("1,0,2\n0,3,0\n", two_mode=True, format="matrix").network) == expected


def expression(genes, samples, **columns):
    values = pd.DataFrame(np.random.default_rng(0).gamma(2, size=(genes, samples)).round(2)).add_prefix("liver ")
    return pd.concat([pd.DataFrame({"": [f"G{gene}x" for gene in range(genes)]} | columns), values], axis=1)


@pytest.mark.parametrize(
    "text",
    [
        "# Constructed from biom file\n#OTU ID\tS1\tS2\tS3\nOTU1\t10\t0\t3\nOTU2\t2\t7\t0\nOTU3\t0\t4\t8\n",
        "gene,liver,brain,skin\n" + VISITS,
        "gene_id,gene_name,WT,KO\nENSG01,TP53,10.5,3.2\nENSG02,ATM,1.5,2.2\n",
        "Geneid,Chr,Start,End,Strand,Length,a.bam,b.bam\nG1,chr1,100,900,+,800,5,7\nG2,chr1,1000,1900,-,900,0,3\n",
        ",AAACCTGAGAAACCAT-1,AAACGGGTCAGTTAGC-1\nTP53,0,3\nATM,5,0\nMYC,1,0\n",
        ",Soil A,Soil B,Soil C\nk__Bacteria;p__Firmicutes,0,0,3\nk__Archaea;p__Euryarchaeota,0,5,0\n",
        "gene,sample,value\nTP53,s1,1.5\nTP53,s2,2.5\nATM,s1,3\n",
        expression(1, 2000).to_csv(index=False),
        expression(30, 2000).to_csv(index=False),
        expression(30, 8, symbol=[f"s{gene}" for gene in range(30)]).to_csv(index=False),
        expression(30, 8).to_csv(index=False, header=False),
        expression(30, 8).iloc[:, 1:].to_csv(index=False),
    ],
    ids=range(12),
)
def test_a_table_of_samples_is_no_network(read, text):
    with pytest.raises(InputError, match="table of samples, from which a network must be inferred"):
        read(text)


@pytest.mark.parametrize("matrix", [DISTANCES, np.tril(DISTANCES), np.where(np.eye(4), np.nan, DISTANCES)])
def test_distances_are_a_question(read, matrix):
    text = pd.DataFrame(matrix, list("abcd"), list("abcd")).to_csv()
    assert asked(read, text) == "weights_are"
    assert read(text, weights_are="strengths").network.weights.tolist() == [1, 9, 10, 8, 9, 1]
    nearest = read(text, weights_are="distances", density=1 / 3).network
    assert (nearest.edges.tolist(), nearest.lengths.tolist()) == ([[0, 1], [2, 3]], [1, 1])


def test_repeats_are_a_question_only_where_the_answer_matters(read):
    text = "source,target,weight\na,b,2\na,b,3\nb,c,1\n"
    assert asked(read, text) == asked(read, text, directed=True) == "repeats"
    assert "Added up the weights of 1 edge listed more than once." in read(text, repeats="sum").report.changes()
    assert read(text, unweighted=True).network.n_edges == 2
    assert described(read("a,b,2\nb,a,2\na,b,2\nb,c,1\n").network) == "a-b:2 b-c:1"


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("Number,Entrez A,Entrez B\n1,7157,4193\n2,7157,472\n3,472,11200\n", "source"),
        (",Apis,Bombus,Osmia\n" + VISITS.replace("3", "#DIV/0!"), "source"),
        ("TP53\t10\nATM\t3\nMYC\t77\n", "source"),
        ("Gene,Description,S1,S2,S3\nA,alpha,1,2,3\nB,beta,4,5,6\n", "source"),
        (",5,2,1,7\n5,,3,2,0\n2,3,,9,0\n1,2,9,,0\n7,0,0,0,\n", "header"),
    ],
)
def test_numbers_are_not_taken_for_nodes_on_a_guess(read, text, option):
    assert asked(read, text) == option


def test_numbered_ends_under_unknown_names(read):
    assert described(read("i,j,w\n1,2,0.5\n2,3,2\n").network) == "1-2:0.5 2-3:2"
    assert asked(read, "i,j,flow\n1,2,0.5\n2,3,2\n") == "source"
    assert described(read("i,j,flow\n1,2,0.5\n2,3,2\n", weight="flow").network) == "1-2:0.5 2-3:2"


def test_samples_may_be_the_nodes(read):
    assert described(read("sample_x,sample_y,weight\na,b,0.5\nb,c,2\n").network) == "a-b:0.5 b-c:2"


def test_three_columns_of_words(read):
    assert described(read("a,activates,b\nb,inhibits,c\n").network) == "a-b b-c"
    assert described(read("study,one,other\nX,a,b\nY,b,c\n", header=True).network) == "a-b b-c"
    assert (
        asked(read, "a,activates,b\na,inhibits,c\na,activates,d\n") == asked(read, "1,binds,2\n2,binds,3\n") == "source"
    )


def test_r_s_round_numbers_are_the_same_node(read):
    network = read('"from","to"\n99999,100000\n1e+05,2e+05\n', nodes="id,size\n1e+05,7\n200000,8\n").network
    assert dict(zip(network.names[1:], network.attributes["size"][1:], strict=True)) == {"100000": 7, "200000": 8}
    with pytest.raises(InputError, match="shortened long ids"):
        read("pre,post\n7.20576E+17,7.20577E+17\n")


def test_names_that_a_spreadsheet_turned_into_dates(read, write):
    rows = [["source", "target"], ["TP53", datetime.datetime(2024, 9, 2)], [datetime.datetime(2024, 3, 1), "TP53"]]
    for file in [
        (workbook(Edges=rows), "a.xlsx"),
        ("source,target\nTP53,2-Sep\nMar-01,TP53\n", "a.csv"),
        ("source,target\nTP53,45537\n45352,MYC\nATM,MYC\n", "a.csv"),
    ]:
        with pytest.warns(WalkscopeWarning, match="turned 2 names into dates"):
            GraphObject.read(write(*file))
    assert read("source,target\nTP53,SEPT2\nMARCH1,HLA-A\n").report.advice == []


GENES = [["TP53", "MDM2", 0.9], ["TP53", "ATM", 0.8], [], ["ATM", "CHEK2", 0.7]]
HEADER = ["Gene A", "Gene B", "Score"]
AROUND = {
    "title of two cells": ([["p53 screen", "March 2026"], [], HEADER[:2], *(row[:2] for row in GENES)], {}),
    "footnotes": ([HEADER, *GENES, [], ["* Scores from three replicates"], ["Both strains were grown at 30 C"]], {}),
    "footnote with a comma": ([HEADER, *GENES, ["Note: three replicates", " each of two plates"]], {}),
    "footnote beside a margin": ([["", *row] for row in [HEADER, *GENES, ["* Scores from three replicates"]]], {}),
    "row numbers": (
        [["Screen"], [], ["No.", "Query", "Hit", "Score"], *([n, *row] for n, row in enumerate(filter(None, GENES)))],
        {},
    ),
    "by hand": (
        [["ATM", "TP53", "x", "y"], ["a", "b"], ["Hunter", "Hunted"], *(row[:2] for row in GENES), ["n", "3", "!"]],
        {"header_row": 3, "last_row": 7},
    ),
}


@pytest.mark.parametrize("as_workbook", [False, True])
@pytest.mark.parametrize(("rows", "options"), AROUND.values(), ids=AROUND)
def test_what_people_write_around_a_table(read, edges_of, rows, options, as_workbook):
    text = "".join(",".join(map(str, row)) + "\n" for row in rows)
    reading = read(*((workbook(Sheet=rows), "a.xlsx") if as_workbook else (text,)), **options)
    assert set(edges_of(reading)) == {("MDM2", "TP53"), ("ATM", "TP53"), ("ATM", "CHEK2")}
    assert options or any(note.startswith("Skipped") for note in reading.report.notes)


def test_each_file_has_its_own_encoding(read, write):
    edges, nodes = "source,target\nApis,Bruyère\n", "id,group\nApis,bee\nBruyère,plant\n"
    with pytest.raises(ChoiceError, match=r"nodes\.csv is not UTF-8") as question:
        read(edges, nodes=nodes.encode("cp1252"))
    assert question.value.option == "node_encoding"
    later = add_node_table(read(edges).network, write(nodes.encode("cp1252")), options=ReadOptions(encoding="cp1252"))
    for reading in (
        read(edges, nodes=nodes.encode("cp1252"), node_encoding="cp1252"),
        read(edges.encode("cp1252"), nodes=nodes, encoding="cp1252"),
        later,
    ):
        assert reading.network.attributes["group"].tolist() == ["bee", "plant"]


def test_edges_that_name_none_of_the_declared_nodes(read):
    with pytest.raises(InputError, match=r'those are "a", "b", and the edges name "7", "8"'):
        read('{"nodes":[{"id":"a"},{"id":"b"}],"links":[{"source":7,"target":8}]}', "a.json")


def test_one_long_line_is_refused_before_its_edges_are_made(read, monkeypatch):
    monkeypatch.setenv("WALKSCOPE_MAX_NODES", "1000")
    monkeypatch.setattr("walkscope.readers.formats.graph_text.draft_of_records", None)
    with pytest.raises(LimitError, match="1,000 nodes"):
        read("a pp " + " ".join(map(str, range(50_000))), "a.sif")


@pytest.mark.parametrize(
    ("text", "flags", "keywords"),
    [
        (
            "a,b,2\na,b,3\n",
            "--repeats sum or --repeats strongest or --repeats mean or --repeats count",
            "repeats='sum'",
        ),
        ("a,b,-2\nb,c,3\n", "--negative drop or --negative absolute", "negative='drop' or"),
        ("Hit,Hit\nTP53,MDM2\nTP53,ATM\n", "--header or --no-header", "header=True or header=False"),
        ("time,signal\n0.1,3.4\n0.2,3.9\n", "--source, --target", "the keyword source"),
    ],
)
def test_a_question_names_its_flag_or_its_keyword(write, text, flags, keywords):
    with pytest.raises(SystemExit, match=f"Use {flags}"):
        main(["add", str(write(text))])
    with pytest.raises(InputError, match=f"Use {keywords}"):
        GraphObject.read(write(text))


def test_the_command_takes_several_conditions(write):
    path = write("source,target,p,kind\na,b,0.01,x\nb,c,0.5,x\nc,d,0.01,y\n")
    with pytest.raises(SystemExit, match="0"):
        main(["add", str(path), "--where", "p<0.05", "--where", "kind=x", "--only", "spectrum"])
    assert GraphObject.open("network").edges.to_numpy().tolist() == [["a", "b", 0.01, "x"]]
