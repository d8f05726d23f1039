from dataclasses import replace

import numpy as np
import pytest

from tests.annotations.conftest import GENES, gaf_line, network, term_names
from walkscope.annotations.names import NodeFinder
from walkscope.annotations.read import read_annotations
from walkscope.errors import InputError

OBO = """format-version: 1.2

[Term]
id: GO:0008150
name: biological_process
namespace: biological_process

[Term]
id: GO:0000001
name: repair
namespace: biological_process
alt_id: GO:0000009
is_a: GO:0008150 ! biological_process

[Term]
id: GO:0000002
name: end joining
namespace: biological_process
is_a: GO:0000001 {source="x"} ! repair
relationship: has_part GO:0000004

[Term]
id: GO:0000003
name: end trimming
namespace: biological_process
relationship: part_of GO:0000002 ! end joining

[Term]
id: GO:0000004
name: unused
namespace: biological_process

[Term]
id: GO:0000005
is_obsolete: true
replaced_by: GO:0000002

[Typedef]
id: part_of
name: part of
"""


@pytest.mark.parametrize("prefix", ["", "4932."])
def test_string_protein_info_with_and_without_the_taxon(read, prefix):
    info = (
        "#string_protein_id\tpreferred_name\tprotein_size\tannotation\n"
        '4932.YC3\tNA\t30\tBinds, "weakly"; to ends\n4932.YZ9\tZZZ9\t5\tAbsent\n4932.YA1\tEST1\t10\tTelomerase\n'
    )
    found = read({"4932.protein.info.txt.gz": info}, network(*(prefix + name for name in GENES.names)))
    assert found.labels.tolist() == ["EST1", prefix + "YB2", "NA"]
    assert found.table["annotation"].tolist() == ["Telomerase", "", 'Binds, "weakly"; to ends']
    np.testing.assert_array_equal(found.table["protein_size"], [10, np.nan, 30])
    assert found.terms is None
    assert "2 of the 3 nodes" in found.reports[0]


def test_a_network_may_mix_ids_and_gene_names(read):
    table = "ORF,gene name,description\nYA1,EST1,one\nYB2,,two\nYC3,TEL1,three\n"
    found = read({"genes.csv": table}, network("tel1", "YB2", "EST1"))
    assert found.table["description"].tolist() == ["three", "two", "one"]


def test_gaf_with_obo(read):
    gaf = "!gaf-version: 2.2\n" + "".join(
        [
            gaf_line("EST1", "GO:0000003", synonyms="OLD7|YA1"),
            gaf_line("YB2", "GO:0000009", qualifier="involved_in"),
            gaf_line("YB2", "GO:0000003", qualifier="NOT|involved_in"),
            gaf_line("OTHER", "GO:0000003", synonyms="YB2"),
            gaf_line("YC3", "GO:0008150", evidence="ND"),
        ]
    )
    found = read({"genes.txt": gaf, "go.txt.gz": OBO})
    terms, ontology = found.terms, found.terms.ontology
    assert term_names(terms, terms.direct) == [{"end trimming"}, {"repair"}, set()]
    above = {"repair", "biological_process"}
    assert term_names(terms, terms.inherited) == [{"end trimming", "end joining", *above}, above, set()]
    assert ontology.names[ontology.part_of].tolist() == [["end trimming", "end joining"]]
    assert ontology.names[ontology.is_a].tolist() == [["repair", "biological_process"], ["end joining", "repair"]]
    assert found.labels.tolist() == ["EST1", "YB2", "YC3"]
    assert found.table["description"].tolist() == ["about EST1", "about YB2", "about YC3"]


@pytest.mark.parametrize(
    "table",
    [
        "YA1\tGO:0000001\nYA1\tGO:0000005\nYC3\tGO:0000002\nYB2\tGO:0008150\n",
        "Gene,Gene Ontology (GO)\nya1,repair [GO:0000001]; end joining [GO:0000002]\nYB2,\nYC3,[GO:0000002]\n",
        "term;gene\nrepair;YA1\nend joining;YA1\nend joining;YC3\n",
        "YA1,repair\nYA1,end joining\nYC3,end joining\n",
        "Who,How,What\ngene,evidence,term\nYA1,IDA,repair\nYA1,IMP,end joining\nYB2,ND,repair\nYC3,IDA,end joining\n",
    ],
)
def test_gene_to_term_tables(read, table):
    terms = read({"go.obo": OBO, "terms.txt": table}).terms
    assert term_names(terms, terms.direct) == [{"repair", "end joining"}, set(), {"end joining"}]


@pytest.mark.parametrize(
    "table",
    [
        "YA1\tEST1\tS000000001\tP\trepair\tGO:0000001\tORF\nYA1\tEST1\tS000000001\tC\tnucleus\tGO:0005634\tORF\n"
        "YB2\t\tS000000002\tP\tother\t\tORF\nYC3\t\tS000000003\tP\tbiological_process\tGO:0008150\tORF\n",
        "#string_protein_id\tcategory\tterm\tdescription\n"
        "4932.YA1\tBiological Process (Gene Ontology)\tGO:0000001\trepair\n"
        "4932.YA1\tCellular Component (Gene Ontology)\tGO:0005634\tnucleus\n",
    ],
)
def test_tables_name_their_terms_and_branches_without_an_ontology(read, table):
    terms = read({"terms.tab": table}).terms
    assert term_names(terms, terms.direct) == [{"repair", "nucleus"}, set(), set()]
    assert terms.ontology.branches.tolist() == ["biological_process", "cellular_component"]


def test_a_later_file_may_use_an_earlier_files_display_names(read):
    found = read(
        {"names.csv": "id,symbol\nYA1,EST1\nYB2,EST2\n", "a.csv": "EST2,x\nEST1,y\n", "b.csv": "YC3,1\nYA1,2\n"}
    )
    attributes = found.applied_to(GENES).attributes
    assert attributes["column 2 (a.csv)"].tolist() == ["y", "x", ""]
    np.testing.assert_array_equal(attributes["column 2 (b.csv)"], [2, np.nan, 1])


def test_a_label_that_nodes_share_is_a_group(read):
    found = read({"groups.csv": "node,label\nYA1,left\nYB2,left\nYC3,right\n"})
    assert found.labels is None
    assert found.table["label"].tolist() == ["left", "left", "right"]


def test_names_that_differ_only_in_case_keep_their_own_rows(read):
    found = read({"fly.csv": "gene,description\nDl,Delta\ndl,dorsal\nN,Notch\n"}, network("dl", "n"))
    assert found.table["description"].tolist() == ["dorsal", "Notch"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("human.csv", "id,size\nENSP1,1\nENSP2,2\n", r'"ENSP1", "ENSP2".* "0", "1", "2"'),
        ("list.txt", "0\n1\n", "one column"),
        ("go.obo", "format-version: 1.2\n", "no terms"),
        ("short.gaf", "!comment\nDB\t1\n", "Line 2 of short.gaf"),
        ("blank.gaf", "!comment\n", "no annotations"),
    ],
)
def test_unusable_files_are_explained(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read({name: text}, network("0", "1", "2"))


def test_pasted_names():
    labels = np.array(["EST1", "ADE5,7", "Jon Snow", "TWIN", "TWIN", "YA1"], dtype=object)
    finder = NodeFinder(replace(network("YA1", "YB2", "YC3", "YD4", "4932.YE5", "YF6"), labels=labels))
    lookup = finder.look_up(' est1, ade5,7; POP1\r\njon snow\tArya Stark\n\nye5 NOPE,"twin",YA1,')
    assert lookup.found == {"est1": [0], "ade5,7": [1], "jon snow": [2], "ye5": [4], "twin": [3, 4], "YA1": [0]}
    assert lookup.missing == ["POP1", "Arya Stark", "NOPE"]
    assert lookup.nodes.tolist() == [0, 1, 2, 4, 3]


def test_the_pombase_sample(shared):
    found = read_annotations([shared / "yeast/truncated-pombase.gaf"], network("spac977.10", "alp14", "absent"))
    assert found.labels.tolist() == ["nhe1", "alp14", "absent"]
    assert "GO:1990578" in term_names(found.terms, found.terms.direct)[0]
