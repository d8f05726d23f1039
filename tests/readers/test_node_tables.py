import numpy as np
import pandas as pd
import pytest

from graph_object import GraphObject
from walkscope.errors import InputError
from walkscope.readers.node_tables import add_node_table

PATH = "a,b\nb,c\nc,d\n"


@pytest.mark.parametrize(
    "table",
    [
        "id,x,y,z\nd,3,0.5,1\nc,2,0,0\nb,1,0,0\na,0,0,0\n",
        "Positions\nZ (µm);Name;Pos_X;Pos_Y\n0;a;0;0\n0;b;1;0\n0;c;2;0\n1;d;3;0,5\n",
        "a 0 0 0\nb 1 0 0\nc 2 0 0\nd 3 0.5 1\n",
        ",x,y,z\na,0,0,0\nb,1,0,0\nc,2,0,0\nd,3,0.5,1\n",
        "```csv\nid,x,y,z\na,0,0,0\nb,1,0,0\nc,2,0,0\nd,3,0.5,1\n```\n",
    ],
)
def test_coordinates(read, table):
    assert read(PATH, nodes=table).network.positions.tolist() == [[0, 0, 0], [1, 0, 0], [2, 0, 0], [3, 0.5, 1]]


def test_a_node_that_the_table_lacks_is_placed_near_its_neighbours(read):
    reading = read(PATH + "d,e\ne,f\np,q\n", nodes="id,x,y\na,0,0\nc,100,0\nd,101,0\n")
    assert (reading.report.nodes_not_in_table, reading.report.nodes_without_coordinates) == (5, 5)
    positions = reading.network.positions
    np.testing.assert_allclose(positions[[1, 4, 5], :2], [[50, 0], [101, 0], [101, 0]], atol=0.5)
    assert len(np.unique(positions, axis=0)) == 8
    assert not positions[:, 2].any()


def test_rows_without_edges(read):
    own, reference = "id,kind\na,x\naa,y\n", "#string_protein_id\tpreferred_name\na\tACT1\naa\tCDC42\n"
    assert read(PATH, nodes=own).network.names.tolist() == ["a", "aa", "b", "c", "d"]
    assert read(PATH, nodes=own, isolated_nodes=False).network.n_nodes == 4
    assert read(PATH, nodes=reference).network.labels.tolist() == ["ACT1", "b", "c", "d"]
    assert read(PATH, nodes=reference, isolated_nodes=True).network.degrees.tolist() == [1, 0, 2, 2, 1]


@pytest.mark.parametrize(
    ("table", "names"),
    [
        ("x,y\n5,0\n6,0\n7,1\n", "012"),
        ("5 0 0\n6 0 0\n7 1 0\n", "012"),
        ("id,x,y\n2,7,1\n0,5,0\n1,6,0\n", "012"),
        ("id,x,y\n3,7,1\n1,5,0\n2,6,0\n", "123"),
        ("name,x,y\nr,5,0\nq,6,0\np,7,1\n", "rqp"),
    ],
)
def test_a_matrix_without_names(read, table, names):
    network = read("0,1,1\n1,0,0\n1,0,0\n", nodes=table).network
    assert (network.names.tolist(), network.positions[:, 0].tolist()) == (list(names), [5, 6, 7])


def test_rows_without_ids_follow_numbered_nodes(read):
    assert read("3,2\n2,1\n", nodes="x,y\n5,0\n6,0\n7,1\n").network.positions[:, 0].tolist() == [5, 6, 7]


def test_adding_a_table_keeps_nodes_and_edges(read, write):
    before = read(PATH, nodes="id,size\na,1\nb,2\n").network
    table = write("gene,symbol,code,level\nb,B1,007,NA\nzz,Z,1,1\nc,,12,2.5\nb,B2,0,0\n", "more.csv")
    reading = add_node_table(before, table)
    after = reading.network
    assert after.names is before.names
    assert after.edges is before.edges
    assert after.labels.tolist() == ["a", "B1", "c", "d"]
    assert after.attributes["code"].tolist() == ["", "007", "12", ""]
    np.testing.assert_array_equal(
        after.attributes[["size", "level"]].T, [[1, 2, np.nan, np.nan], [np.nan, np.nan, 2.5, np.nan]]
    )
    assert 'several rows for 1 node, such as "b"' in " ".join(reading.report.notes)


@pytest.mark.parametrize(
    ("table", "message"),
    [("id,x,y\np,0,0\n", 'No row .* names such as "a"'), ("id,x,y\na,0,0\nb,left,1\n", 'Row 3 .*"left"')],
)
def test_faults(read, table, message):
    with pytest.raises(InputError, match=message):
        read(PATH, nodes=table)


def test_a_wide_table_is_read_and_stored_in_few_files(write, data_folder):
    table = pd.DataFrame(np.random.default_rng(0).integers(9, size=(3, 1200)) / 2).add_prefix("g")
    table = table.assign(g3=["007", "7", ""], g4=["1" * 17, "2", "3"], g700=["x", "é", "z"], g9=[1, np.nan, 2])
    nodes = write(table.set_axis(pd.Index(list("abc"), name="id")).to_csv(), "nodes.csv")
    GraphObject.read(write("a,b\nb,c\n"), nodes=nodes).save("wide")
    pd.testing.assert_frame_equal(GraphObject.open("wide").network.attributes, table, check_dtype=False)
    assert len(list(data_folder.rglob("*.npy"))) < 20
