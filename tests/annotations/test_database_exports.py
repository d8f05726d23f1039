"""Annotation files in the shapes that databases give them. Their genes and terms are made up."""

import numpy as np
import pytest

from tests.annotations.conftest import gaf_line, network, term_names
from walkscope.annotations.names import NodeFinder
from walkscope.annotations.read import read_annotations
from walkscope.errors import InputError
from walkscope.readers.read import read_network

HUMAN = network("TP53", "MDM2", "ATM")


def tabbed(*rows):
    return "".join("\t".join(row.split(" | ")) + "\n" for row in rows)


def direct(found):
    return term_names(found.terms, found.terms.direct)


def branches(found):
    return dict(zip(found.terms.ontology.names, found.terms.ontology.branches, strict=True))


@pytest.mark.parametrize("with_symbols", [True, False])
def test_a_synonym_never_gives_a_gene_another_genes_term(read, with_symbols):
    gaf = gaf_line("AAA1", "GO:0000001", synonyms="YAA001W") + gaf_line("BBB1", "GO:0000002", synonyms="YAA002W|AAA1")
    gaf += gaf_line("NEW1", "GO:0000003", synonyms="YAA003W") + gaf_line("FAR1", "GO:0000004", synonyms="BBB1|YAA004W")
    gaf += gaf_line("FAR2", "GO:0000005", synonyms="YAA004W")
    info = {"info.txt": tabbed("#string_protein_id | preferred_name", "4932.YAA001W | AAA1", "4932.YAA002W | BBB1")}
    nodes = network(*(f"4932.YAA00{number}W" for number in range(1, 5)))
    found = read((info if with_symbols else {}) | {"genes.gaf": gaf}, nodes)
    assert direct(found) == [{"GO:0000001"}, {"GO:0000002"}, {"GO:0000003"}, set()]


def test_synonyms_that_name_two_nodes_go_to_the_one_whose_id_it_is(read):
    names = {"names.csv": "id,symbol\nYA1,OLD1\nYB2,BBB1\n"}
    found = read(names | {"genes.gaf": gaf_line("NEW2", "GO:0000002", synonyms="OLD1|YB2")})
    assert direct(found) == [set(), {"GO:0000002"}, set()]


@pytest.mark.slow
def test_a_gaf_of_all_yeast_gives_each_gene_its_own_term(shared, tmp_path):
    rows = [line.split("\t") for line in (shared / "yeast/SGD_features.tab").read_text().splitlines()]
    genes = [row for row in rows if row[1] == "ORF"]
    terms = {row[3]: f"GO:{1_000_000 + number}" for number, row in enumerate(genes)}
    lines = [gaf_line(row[4] or row[3], terms[row[3]], synonyms=f"{row[3]}|{row[5]}") for row in genes]
    (tmp_path / "sgd.gaf").write_text("".join(lines))
    yeast = read_network(shared / "yeast/string_v12_subset.txt", nodes=shared / "yeast/SGD_features.tab").network
    for nodes in (yeast, network(*yeast.names)):
        found = direct(read_annotations([tmp_path / "sgd.gaf"], nodes))
        assert all(own <= {terms.get(name)} for name, own in zip(yeast.names, found, strict=True))
        assert sum(map(len, found)) >= 0.995 * len(set(yeast.names) & set(terms))


def test_gene2go(read):
    table = tabbed(
        "#tax_id | GeneID | GO_ID | Evidence | Qualifier | GO_term | PubMed | Category",
        "9606 | 7157 | GO:0006915 | IDA | involved_in | apoptosis | 1 | Process",
        "9606 | 4193 | GO:0006915 | IDA | NOT involved_in | apoptosis | 2 | Process",
        "9606 | 472 | GO:0005634 | IDA | located_in | nucleus | - | Component",
        "9606 | 99 | GO:0006281 | IDA | involved_in | DNA repair | 3 | Process",
    )
    found = read({"gene2go": table}, network("7157", "4193", "472", "9606", "1", "2", "3"))
    assert direct(found) == [{"apoptosis"}, set(), {"nucleus"}, *[set()] * 4]
    assert branches(found) == {"apoptosis": "biological_process", "nucleus": "cellular_component"}


@pytest.mark.parametrize(
    ("header", "yes", "no"),
    [
        ("gene,go_id,qualifier\n", "enables", "not enables"),
        ("SYMBOL,GO TERM,QUALIFIER\n", "involved_in", "NOT|involved_in"),
        ("gene,term,negated\n", "FALSE", "TRUE"),
        ("gene,term,GO term evidence code\n", "IDA", "ND"),
        ("", "contributes_to", "NOT|contributes_to"),
        ("", "", "NOT"),
    ],
)
def test_negated_rows_never_count(read, header, yes, no):
    table = f"{header}TP53,GO:0000001,{yes}\nMDM2,GO:0000001,{no}\nATM,GO:0000002,{yes}\nATM,GO:0000001,{no}\n"
    assert direct(read({"terms.csv": table}, HUMAN)) == [{"GO:0000001"}, set(), {"GO:0000002"}]


def test_uniprot(read):
    table = tabbed(
        "Entry | Gene Names | Gene Ontology (biological process) | Gene Ontology (molecular function)",
        "P1 | TP53 P53 | apoptosis [GO:0006915]; repair, of DNA [GO:0006281] | DNA binding [GO:0003677]",
        "P2 | HDM2 MDM2 |  | ligase [GO:0016874]",
        "P3 | ATR FRP1; ATM TEL1 | repair, of DNA [GO:0006281] | ",
        "P4 | OTHER TP53 | growth [GO:0040007] | ",
    )
    found = read({"uniprot.tsv": table}, HUMAN)
    assert direct(found) == [{"apoptosis", "repair, of DNA", "DNA binding"}, {"ligase"}, {"repair, of DNA"}]
    assert (branches(found)["ligase"], branches(found)["apoptosis"]) == ("molecular_function", "biological_process")
    by_entry = read({"uniprot.tsv": table}, network("P2", "P1"))
    assert by_entry.labels.tolist() == ["HDM2", "TP53"]


@pytest.mark.parametrize(
    "header",
    [
        "Gene stable ID | Gene name | GO term accession | GO term name | GO domain",
        "ensembl_gene_id | external_gene_name | go_id | name_1006 | namespace_1003",
    ],
)
def test_biomart(read, header):
    table = tabbed(
        header,
        "ENSG1 | TP53 | GO:0006915 | apoptosis | biological_process",
        "ENSG1 | TP53 | GO:0003677 | DNA binding | molecular_function",
        "ENSG2 | MDM2 |  |  | ",
        "ENSG3 | ATM | GO:0008150 | biological_process | biological_process",
    )
    for nodes in (HUMAN, network("ENSG1", "ENSG2", "ENSG3")):
        found = read({"mart_export.txt": table}, nodes)
        assert direct(found) == [{"apoptosis", "DNA binding"}, set(), set()]
        assert found.applied_to(nodes).display_names.tolist() == ["TP53", "MDM2", "ATM"]
        assert NodeFinder(found.applied_to(nodes)).look_up("ensg2").nodes.tolist() == [1]


@pytest.mark.parametrize(
    "table",
    [
        "gs_cat,gs_subcat,gs_name,gene_symbol\nC2,CP,DEATH,TP53\nC2,CP,DEATH,MDM2\nC2,CP,REPAIR,TP53\n",
        "gene_symbol,ncbi_gene,gs_id,gs_name,gs_collection,gs_exact_source\nTP53,7157,M1,DEATH,C5,GO:0000001\n"
        "MDM2,4193,M1,DEATH,C5,GO:0000001\nTP53,7157,M2,REPAIR,C5,GO:0000002\n",
    ],
)
def test_msigdb_tables(read, table):
    assert direct(read({"msigdbr.csv": table}, HUMAN)) == [{"DEATH", "REPAIR"}, {"DEATH"}, set()]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("sets.gmt", "DEATH\tna\tTP53\tMDM2\nREPAIR\tna\tATM\tCHEK2\tTP53\n"),
        ("sets.gmt.gz", "DEATH\thttps://x.org/a\tTP53\tMDM2\t\t\r\n\r\nREPAIR\tof DNA\tATM\tCHEK2\tTP53\tATM\r\n"),
        ("profiler.gmt", "GO:0000001\tDEATH\tTP53\tMDM2\nREAC:R-HSA-1\tREPAIR\tATM\tTP53\n"),
        ("library.txt", "DEATH\t\tTP53,1.0\tMDM2,1.0\t\nREPAIR\t\tATM,1.0\tCHEK2,1.0\tTP53,1.0\t\n"),
        ("named.gmt", "DEATH (GO:0000001)\t\tTP53\tMDM2\nREPAIR (GO:0000002)\t\tATM\tTP53\n"),
    ],
)
def test_gene_sets(read, name, text):
    found = read({name: text}, HUMAN)
    assert direct(found) == [{"DEATH", "REPAIR"}, {"DEATH"}, {"REPAIR"}]
    assert found.labels is None and found.table.empty


@pytest.mark.parametrize(("text", "message"), [("DEATH,na,TP53\n", "Line 1 of a.gmt"), ("DEATH\tna\n", "no genes")])
def test_what_is_no_gmt_is_explained(read, text, message):
    with pytest.raises(InputError, match=message):
        read({"a.gmt": text}, HUMAN)


def test_only_unambiguous_aliases_find_a_node(read):
    table = "symbol,synonyms,Ensembl id\nTP53,P53|BOTH|CHEK2,ENSG00000141510\nMDM2,BOTH|ATM,\nATM,TEL1|FAR,\n"
    found = read({"genes.csv": table + "CHEK2,FAR,\n"}, HUMAN)
    lookup = NodeFinder(found.applied_to(HUMAN)).look_up("p53 both chek2 far ATM ENSG00000141510.17")
    assert lookup.found == {"p53": [0], "ATM": [2], "ENSG00000141510.17": [0]}
    assert (lookup.missing, lookup.aliases) == (["both", "chek2", "far"], ["p53", "ENSG00000141510.17"])
    np.testing.assert_array_equal(lookup.nodes, [0, 2])
