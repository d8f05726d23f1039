import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from walkscope.errors import InputError
from walkscope.readers.matrices import read_matrix
from walkscope.readers.read import from_scipy

EXPECTED = [[0, 2, 0, 1], [2, 0, 0.5, 0], [0, 0.5, 0, 3], [1, 0, 3, 0]]
SAVED = {
    "bare": "0,2,0,1\n2,0,0.5,0\n0,0.5,0,3\n1,0,3,0\n",
    "labels": ",d,c,b,a\nd,0,2,0,1\nc,2,0,0.5,0\nb,0,0.5,0,3\na,1,0,3,0\n",
    "named corner": "gene,d,c,b,a\nd,0,2,0,1\nc,2,0,0.5,0\nb,0,0.5,0,3\na,1,0,3,0\n",
    "no corner": "d c b a\nd 0 2 0 1\nc 2 0 0.5 0\nb 0 0.5 0 3\na 1 0 3 0\n",
    "header only": "d,c,b,a\n0,2,0,1\n2,0,0.5,0\n0,0.5,0,3\n1,0,3,0\n",
    "row names only": "d,0,2,0,1\nc,2,0,0.5,0\nb,0,0.5,0,3\na,1,0,3,0\n",
    "numbered": ",0,1,2,3\n0,0,2,0,1\n1,2,0,0.5,0\n2,0,0.5,0,3\n3,1,0,3,0\n",
    "numbered header": "0,1,2,3\n0,2,0,1\n2,0,0.5,0\n0,0.5,0,3\n1,0,3,0\n",
    "R's names": '"","X1","X2","X3","X4"\n"1",0,2,0,1\n"2",2,0,0.5,0\n"3",0,0.5,0,3\n"4",1,0,3,0\n',
    "other column order": ",a,b,c,d\nd,1,0,2,0\nc,0,0.5,0,2\nb,3,0,0.5,0\na,0,3,0,1\n",
    "upper with zeros": "0,2,0,1\n0,0,0.5,0\n0,0,0,3\n0,0,0,0\n",
    "upper with blanks": ",d,c,b,a\nd,,2,0,1\nc,,,0.5,0\nb,,,,3\na,,,,\n",
    "upper without names": ",2,0,1\n,,0.5,0\n,,,3\n,,,\n",
    "upper with NA": "NA 2 0 1\nNA NA 0.5 0\nNA NA NA 3\nNA NA NA NA\n",
    "upper ragged": "0 2 0 1\n0 0.5 0\n0 3\n0\n",
    "lower ragged": "0\n2 0\n0 0.5 0\n1 0 3 0\n",
    "lower with blanks": "0,,,\n2,0,,\n0,0.5,0,\n1,0,3,0\n",
    "lower with names": "d\nc\t2\nb\t0\t0.5\na\t1\t0\t3\n",
    "lower with header": ",d,c,b,a\nd,,,,\nc,2,,,\nb,0,0.5,,\na,1,0,3,\n",
    "blank for zero": ",d,c,b,a\nd,,2,,1\nc,2,,0.5,\nb,,0.5,,3\na,1,,3,\n",
    "ones on the diagonal": "1,2,0,1\n2,1,0.5,0\n0,0.5,1,3\n1,0,3,1\n",
    "title and commas": "My matrix\n\n;d;c;b;a\nd;0;2;0;1\nc;2;0;0,5;0\nb;0;0,5;0;3\na;1;0;3;0\n",
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_every_spelling_is_the_same_network(read, text):
    network = read(text).network
    assert not network.directed
    assert network.adjacency.toarray().tolist() == EXPECTED
    if "d" in text:
        assert network.names.tolist() == list("dcba")


@pytest.mark.parametrize("labels", [True, False])
@pytest.mark.parametrize("size", [3, 5, 230])
def test_random_directed_matrices(read, size, labels):
    values = (np.random.default_rng(size).random((size, size)) < 0.3) * (1 - np.eye(size, dtype=int))
    values[0, 1], values[1, 0], values[2, 0] = 1, 0, 1
    network = read(pd.DataFrame(values).to_csv(index=labels, header=labels)).network
    assert network.directed
    assert np.array_equal(network.arcs.toarray(), values)


@pytest.mark.parametrize(("other", "directed"), [(0.31410001, False), (0.3142, False), (0.3152, True), (0, True)])
def test_asymmetry_beyond_rounding_means_direction(other, directed):
    assert from_scipy([[0, 0.3141, 1], [other, 0, 0], [1, 0, 0]]).network.directed is directed


def test_a_symmetric_matrix_read_as_directed_has_both_arcs(read):
    assert read(SAVED["bare"], directed=True).network.arcs.toarray().tolist() == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",a,b,c\na,0,1,1\nb,1,0\nc,1,0,0\n", "Row 3 .* short"),
        (",a,b,c\na,0,1,1\nb,1,0,NaN\nc,1,0,0\n", "Row 3 .* NaN"),
        (",a,b,c\na,0,1,1\nb,1,0,x\nc,1,0,0\n", 'Row 3 .*"x"'),
        (",a,b,c\na,0,#DIV/0!,1\nb,1,0,1\nc,1,1,0\n", 'Row 2 .*"#DIV/0!"'),
        (",a,b,c\na,0,1,1\nb,1,0,1\n", "2 rows and 3 columns"),
        (",a,b,c\nx,0,1,1\ny,1,0,1\nz,1,1,0\n", "name different things"),
        (",a,b,c\na,0,1,1\nb,1,0,1\nz,1,1,0\n", 'partly name different things, such as "c", "z"'),
        (",a,a,c\na,0,1,1\na,1,0,1\nc,1,1,0\n", 'two nodes named "a"'),
        ("0,0,0\n0,0,0\n0,0,0\n", "no edges"),
    ],
)
def test_faults(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_rectangular_matrix(write):
    matrix = read_matrix(write("Similarity\n;h1;h2;h3\ng1;0,5;NA;−1\ng2;1;2;\n"))
    assert (matrix.row_names.tolist(), matrix.column_names.tolist()) == (["g1", "g2"], ["h1", "h2", "h3"])
    np.testing.assert_array_equal(matrix.values, [[0.5, np.nan, -1], [1, 2, np.nan]])


def test_from_scipy_leaves_its_input_alone():
    matrix = sparse.csr_array(([0.0, 2, 2], ([0, 0, 1], [2, 1, 0])), shape=(3, 3))
    network = from_scipy(matrix, positions=[[0, 0], [1, 0], [0, 1]]).network
    assert (network.names.tolist(), network.n_edges, matrix.nnz) == (["0", "1", "2"], 1, 3)
    assert network.positions.tolist() == [[0, 0, 0], [1, 0, 0], [0, 1, 0]]


@pytest.mark.parametrize("matrix", [np.ones((2, 3)), np.ones(3), [[0, np.nan], [np.inf, 0]], [[0, 1j], [1j, 0]]])
def test_from_scipy_refuses(matrix):
    with pytest.raises(InputError):
        from_scipy(matrix)


def test_a_row_of_totals_is_refused_as_a_fault_of_the_matrix(read):
    with pytest.raises(InputError, match="4 rows and 3 columns"):
        read(",a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0\nTotal,1,3,2\n")
