import io
import random

import numpy as np
import openpyxl
import pytest

from walkscope.errors import InputError
from walkscope.readers.tables import read_table

PATH = {("a", "b"): 0.5, ("b", "c"): 2, ("c", "d"): 1500.25}
SAVED = {
    "plain": "source,target,weight\na,b,0.5\nb,c,2\nc,d,1500.25\n",
    "no header": "a,b,0.5\nb,c,2\nc,d,1500.25",
    "spaces": "  a   b 0.5\nb c  2 \nc d 1500.25\n",
    "spaces and decimal commas": "a b 0,5\nb c 2,0\nc d 1500,25\n",
    "tabs and spaces": "a\tb\t0.5\nb c 2\nc\td\t1500.25\n",
    "pipes": "a|b|0.5\nb|c|2\nc|d|1500.25\n",
    "german excel": "\ufeffsep=;\r\nSOURCE;TARGET;WEIGHT\r\na;b;0,5\r\nb;c;2\r\nc;d;1.500,25\r\n;;\r\n",
    "quoted decimal commas": 'source,target,weight\na,b,"0,5"\nb,c,2\nc,d,"1500,25"\n',
    "thousands": 'source,target,weight\na,b,50%\nb,c,2e0\nc,d,"1,500.25"\n',
    "old mac": "Source,Target,Weight\ra,b,0.5\rb,c,2\rc,d,1500.25\r",
    "title": "Table S1, my edges\n\nsource,target,weight\na,b,0.5\n\nb,c,2\nc,d,1500.25\n",
    "padded title": "Table S1,,\n,,\nsource,target,weight\na,b,0.5\nb,c,2\nc,d,1500.25\n",
    "title without header": "Edges of my network\na,b,0.5\nb,c,2\nc,d,1500.25\n",
    "title of three words": "My three edges\nsource target weight\na b 0.5\nb c 2\nc d 1500.25\n",
    "title over spaces without header": "The edges of my own network\na b 0.5\nb c 2\nc d 1500.25\n",
    "comments": "# made by hand, today\na,b,0.5\n# one, two, three\nb,c,2\n#end\nc,d,1500.25\n",
    "commented header": "# weight from to\n0.5 a b\n2 b c\n1500.25 c d\n",
    "padded cells": "source, target, weight\n a , b , 0.5\nb, c, 2\nc,d ,1500.25\n",
    "trailing separators": "source,target,weight,\na,b,0.5,\nb,c,2,\nc,d,1500.25,\n",
    "left margin": ",source,target,weight\n,a,b,0.5\n,b,c,2\n,c,d,1500.25\n",
    "pandas index": ",source,target,weight\n0,a,b,0.5\n1,b,c,2\n2,c,d,1500.25\n",
    "pandas without names": "0,1,2\na,b,0.5\nb,c,2\nc,d,1500.25\n",
    "R write.table": '"from" "to" "weight"\n"1" "a" "b" 0.5\n"2" "b" "c" 2\n"3" "c" "d" 1500.25\n',
    "R write.csv": '"","V1","V2","score"\n"1","a","b",0.5\n"2","b","c",2\n"3","c","d",1500.25\n',
    "one edge id": "Id,Target,Source,Weight\n0,b,a,0.5\n0,c,b,2\n0,d,c,1500.25\n",
    "STRING": "protein1 protein2 fusion combined_score\na b 0 0.5\nb c 0 2\nc d 9 1500.25\n",
    "KONECT": "% sym posweighted\n% 3 4 4\na b 0.5 111\nb c 2 112\nc d 1500.25 113\n",
    "networkx": "a b {'weight': 0.5}\nb c {'colour': 'red', 'weight': 2}\nc d {'weight': 1500.25}\n",
    "Cytoscape": "SUID,interaction,name,weight\n7,pp,a (pp) b,0.5\n8,pp,b (pp) c,2\n9,pp,c (pp) d,1500.25\n",
    "joined files": "source,target,weight\na,b,0.5\nsource,target,weight\nb,c,2\nc,d,1500.25\n",
    "units and totals": "source,target,weight\n,,(mV)\na,b,0.5\nb,c,2\nc,d,1500.25\nTotal,,1502.75\n",
    "invisible spaces": "a,b\xa0,0.5\n\u200bb,c,2\nc,d,1500.25\n",
    "unknown names": "Hunter,Hunted,Score\na,b,0.5\nb,c,2\nc,d,1500.25\n",
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_as_people_save_it(read, edges_of, text):
    assert edges_of(read(text)) == PATH


@pytest.mark.parametrize("header", ["", "source,target\n"])
def test_names_that_look_like_numbers_or_gaps(read, header):
    names = ["NA", "null", "nan", "007", "7", "1e3", "45670945678"]
    edges = "".join(f"{a},{b}\n" for a, b in zip(names, names[1:] + names[:1], strict=True))
    table = "id,rank\n" + "".join(f"{name},{rank}\n" for rank, name in enumerate(names))
    network = read(header + edges, nodes=table).network
    assert (sorted(network.names), network.n_edges) == (sorted(names), 7)
    assert network.attributes["rank"][network.index_of(names)].tolist() == list(range(7))


def test_names_stay_whole(read):
    text = 'source,target\n#1,a#b\n"# two",Jon Snow\n"Smith, J","5"" disk"\nÅngström,O\'Hara\n'
    expected = {"#1", "a#b", "# two", "Jon Snow", "Smith, J", '5" disk', "Ångström", "O'Hara"}
    assert set(read(text).network.names) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a b 0.5", {("a", "b"): 0.5}),
        ("a,b", {("a", "b"): 1}),
        ("x,y\ny,z", {("x", "y"): 1, ("y", "z"): 1}),
        ("gene1,gene2\ngene3,gene4", {("gene1", "gene2"): 1, ("gene3", "gene4"): 1}),
        ("gene1,gene2\nTP53,MDM2", {("MDM2", "TP53"): 1}),
        ("0 1\n1 2", {("0", "1"): 1, ("1", "2"): 1}),
        ("1 2 1\n2 3 1\n3 1 2", {("1", "2"): 1, ("2", "3"): 1, ("1", "3"): 2}),
        ("0 1 2\n1 2 3\n2 0 4", {("0", "1"): 2, ("1", "2"): 3, ("0", "2"): 4}),
        ("a,b,1\nb,c,2", {("a", "b"): 1, ("b", "c"): 2}),
        ("1,2\n2,1", {("1", "2"): 1}),
        ("x,y,weight\na,b,2", {("a", "b"): 2}),
        ("Table 1 2\na b 3", {("a", "b"): 3}),
        ("1,2.0\n2,3.0", {("1", "2"): 1, ("2", "3"): 1}),
        ("a,Zoe\u0308\nb,Zoë", {("Zoë", "a"): 1, ("Zoë", "b"): 1}),
        ("a pp b\nb pd c", {("a", "b"): 1, ("b", "c"): 1}),
        ("Gene A,Gene B c\nGene B c,Gene D", {("Gene A", "Gene B c"): 1, ("Gene B c", "Gene D"): 1}),
        ("source,target,length\na,b,7", {("a", "b"): 1}),
        ("% bip unweighted\n1 1\n1 2", {("left 1", "right 1"): 1, ("left 1", "right 2"): 1}),
        ("% asym unweighted\n2 1", {("2", "1"): 1}),
    ],
)
def test_small_tables(read, edges_of, text, expected):
    assert edges_of(read(text)) == expected


def test_names_that_differ_in_case_stay_apart_and_are_reported(read):
    report = read("TP53,ATM\nTp53,ATM\n").report
    assert report.nodes == 3
    assert report.notes == ['Kept 2 names that differ only in letter case as separate nodes, such as "TP53", "Tp53".']


def test_opposite_rows_merge_unless_directed(read, edges_of):
    reading = read("a,b\nb,a\n")
    assert edges_of(reading) == {("a", "b"): 1}
    assert "Merged 1 duplicate edge" in " ".join(reading.report.sentences())
    assert edges_of(read("a,b\nb,a\n", directed=True)) == {("a", "b"): 1, ("b", "a"): 1}
    assert edges_of(read("a,b\n", directed=True, swap_ends=True)) == {("b", "a"): 1}


def test_type_column_gives_direction(read, edges_of):
    text = "Source,Target,Type\nb,a,Directed\nb,c,Undirected\n"
    assert set(edges_of(read(text))) == {("b", "a"), ("b", "c"), ("c", "b")}
    assert set(edges_of(read(text, directed=False))) == {("a", "b"), ("b", "c")}


def test_report_accounts_for_every_row(read, edges_of):
    reading = read("a,b,2\nb,a,2\na,c,1\nc,a,3\nd,d,1\nb,c,0\n")
    assert edges_of(reading) == {("a", "b"): 2, ("a", "c"): 3}
    report = reading.report
    assert (report.rows_read, report.duplicates_merged, report.duplicates_differing) == (6, 2, 1)
    assert (report.loops_removed, report.zero_weights_dropped, report.isolated_nodes) == (1, 1, 1)


def test_row_order_changes_nothing(read):
    rows = [f"n{number},n{number * 7 % 31},{number + 1}\n" for number in range(31)]
    first = read("".join(rows)).network
    random.Random(0).shuffle(rows)
    second = read("".join(rows)).network
    assert first.names.tolist() == second.names.tolist() == [f"n{number}" for number in range(31)]
    assert np.array_equal(first.edges, second.edges)
    assert np.array_equal(first.weights, second.weights)


LONG = "source,target,weight\n" + "".join(f"n{number},n{number + 1},1\n" for number in range(300))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("\n# nothing\n\n", "is empty"),
        ("source,target\n", "no edges"),
        ("a,a\n", "no edges left. Removed 1 loop"),
        ("apple\npear\n", "needs two ends"),
        ("source,target\na,b\n\nc,\n", 'Row 4 .* no node in "target".*"c"'),
        ("a,\nb,c\nc,d\n", "Row 1 .* no node"),
        ("a\nb,c\nc,d\n", "Row 1 .* no node"),
        ("a b 1\nb c\nc d 2\n", 'Row 2 .* no number: the row reads "b, c"'),
        ("a b\nb c 1\nc d 2\n", "Row 1 .* no number"),
        ("source,target,weight\na,b,1\nb,c,heavy\n", 'Row 3 .*"heavy", which is not a number'),
        ("a,b,heavy\nb,c,1\nc,d,2\n", 'Row 1 .*"heavy"'),
        ("a,b,1\nb,c,NaN\n", 'Row 2 .*"NaN"'),
        ("a,b,NaN\n", 'Row 1 .*"NaN"'),
        ("a,b,1\nb,c,inf\n", 'Row 2 .*"inf"'),
        ("a,b,1\nb,c,1_0\n", 'Row 2 .*"1_0"'),
        ("source;target;weight\na;b;1,234\n", "1.234 or 1234.*decimal mark"),
        ("source,target,weight\na,b,0,5\nb,c,0,7\n", "Row 2 .* 4 cells"),
        ("source,target,weight\n1,2,0,5\n2,3,0,7\n", "Row 2 .* 4 cells"),
        (LONG + "x,y,1,2\n", "Row 302 .* 4 cells"),
        (LONG + "x,y,?\n", 'Row 302 .*"\\?"'),
        ('source,target\na,"b\nc,d\ne,f"\n', "Row 2 .* several lines"),
        ('source,target\na,"b\nc,d\n', "Row 2 .* several lines"),
        ("YAL001C,YBR123C,high\nYAL007C,YDL014W,1\n", 'Row 1 .*"high"'),
        ("a b 1\nc d x\ne f y\n", 'Row 2 .*"x"'),
        ("Dear Sir\nthis is a letter\nabout nothing much\n", "running text"),
        ("the quick brown fox\n", "several words"),
        ("name,age,city\nAnn,31,Paris\nBob,45,Rome\n", "table of measurements"),
        ("time,signal\n0.1,3.4\n0.2,3.9\n", "not a network"),
        ("a,b\né,c\n".encode("cp1252"), "not UTF-8 text.*its encoding"),
        (b"\x00\x01\x02\x03", "not text"),
        (b"%PDF-1.7\n", "PDF"),
        ("<!DOCTYPE html><html>", "web page"),
    ],
    ids=lambda value: repr(value[-24:]),
)
def test_faults_name_their_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_long_name_far_down_stays_whole(read):
    names = ["é" * 40 + "a", "é" * 40 + "b", "1" * 30, "n1000000000002", "n1000000000001"]
    network = read(LONG + "".join(f"n0,{name},1\n" for name in names)).network
    assert network.degrees[network.index_of(names)].tolist() == [1] * 5


def test_a_table_of_many_chunks(read, monkeypatch):
    monkeypatch.setattr("walkscope.readers.grids.CHUNK", 4096)
    rows = [f"né{node},né{node + 1},{node + 1}\n" for node in range(5000)]
    assert read("".join(rows)).network.weights.tolist() == list(range(1, 5001))
    with pytest.raises(InputError, match=r"Row 7001 "):
        read("".join([*rows, *["# a remark\n"] * 2000, "a,b,?\n"]))


def test_corrections(read, edges_of):
    assert edges_of(read("a;b;1,234\n", decimal="comma")) == {("a", "b"): 1.234}
    assert edges_of(read("a;b;1,234\n", decimal="point")) == {("a", "b"): 1234}
    assert edges_of(read("é,b\n".encode("utf-16"), encoding="utf-16")) == {("b", "é"): 1}
    assert edges_of(read("Hunter,Hunted\nfox,hare\n", header=True)) == {("fox", "hare"): 1}
    assert edges_of(read("a,1 b,2\n", separator="space")) == {("a,1", "b,2"): 1}
    assert edges_of(read("a,b,NaN\n", unweighted=True)) == {("a", "b"): 1}
    reading = read("9,a,4,b,3\n9,b,5,c,2\n", source="2", target="4", weight="5", length="3")
    assert edges_of(reading) == {("a", "b"): 3, ("b", "c"): 2}
    assert reading.network.lengths.tolist() == [4, 5]
    with pytest.raises(InputError, match=r'no column "size".*"source", "target"'):
        read("source,target\na,b\n", weight="size")


GENES = "\nTP53,MDM2\nTP53,ATM\n"


@pytest.mark.parametrize("first", ["bait,prey", "gene_a,gene_b", "Protein One,Protein Two", "Partner 1,Partner 2"])
def test_known_words_over_names_are_a_header(read, first):
    assert read(first + GENES).network.names.tolist() == ["ATM", "MDM2", "TP53"]


@pytest.mark.parametrize("first", ["Hunter,Hunted", "QUERY,ARRAY", "Hit,Hit", "Strain1,Strain2", "A,B"])
def test_a_first_row_that_may_be_either_needs_a_choice(read, first):
    with pytest.raises(InputError, match=f'Row 1 .*"{first.replace(",", ", ")}".*a header or an edge'):
        read(first + GENES)
    assert read(first + GENES, header=True).report.rows_read == 2
    assert read(first + GENES, header=False).report.rows_read == 3


@pytest.mark.parametrize(
    "text",
    [
        "CHEK2,ATR" + GENES,
        "Kinase,ATM" + GENES,
        "NA,null" + GENES,
        "<b>,=1+1" + GENES,
        "a,b\nc,d\ne,f",
        "fox,hare,eats\nowl,vole,eats\nowl,rat,eats",
        "fox,hare,2\nowl,vole,1\nowl,rat,1",
    ],
)
def test_a_first_row_that_is_plainly_an_edge(read, text):
    assert read(text).network.n_edges == 3


def test_segments_without_ids_meet_at_equal_coordinates(read):
    network = read("x1,y1,z1,x2,y2,z2\n0,0,0,1,0,0\n1.0,0,0,1,2,5\n").network
    assert network.positions.tolist() == [[0, 0, 0], [1, 0, 0], [1, 2, 5]]
    assert network.edges.tolist() == [[0, 1], [1, 2]]


def test_workbook_with_edges_and_nodes(read, edges_of):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    sheets = {
        "Nodes": [["id", "label"], [7, "seven"], ["007", "agent"]],
        "Edges": [["My edges"], [], [None, "source", "target", "weight"], [None, 7.0, "007", 0.25]],
    }
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    reading = read(content.getvalue(), "book.xlsx")
    assert edges_of(reading) == {("007", "7"): 0.25}
    assert reading.network.labels.tolist() == ["seven", "agent"]
    with pytest.raises(InputError, match='no sheet "Other"'):
        read(content.getvalue(), "book.xlsx", sheet="Other")


def test_stray_quotes_between_tabs_swallow_nothing(write):
    table = read_table(write('a\t"open\nb\t"x" and y\nc\t"whole ""one"""\nd\t3\' end"\n'))
    assert table.text("column 2").tolist() == ['"open', '"x" and y', 'whole "one"', "3' end\""]


def test_a_long_column_of_few_numbers(read):
    rows = "".join(f"n{node},n{node + 1},{node % 3 + 0.5}\n" for node in range(6000))
    assert read(rows).network.weights.tolist() == [0.5, 1.5, 2.5] * 2000
    with pytest.raises(InputError, match=r'Row 6001 .*"high"'):
        read(rows + "a,b,high\n")
