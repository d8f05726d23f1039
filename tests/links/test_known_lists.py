"""Known links are a list, not a network: no score refuses the list or drops a link."""

import networkx as nx
import numpy as np
import pytest

from walkscope.links.known import overlap, read_known_links
from walkscope.links.predictor import Predictor
from walkscope.readers.read import from_networkx

STAR = from_networkx(nx.star_graph(["hub", "g1", "g2", "g3", "g4"])).network
PAIRS = [[1, 2], [1, 3], [2, 4], [3, 4]]
SCORES = [0.5, 0, -1.5, np.nan]


@pytest.mark.parametrize(
    "text",
    [
        "source,target,score\ng1,g2,0.5\ng1,g3,0\ng2,g4,-1.5\ng3,g4,\n",
        "g1\tg2\t0.5\ng3\tg1\t0\ng2\tg4\t-1.5\ng3\tg4\tNA\n",
        "protein1;protein2;weight;length\ng1;g2;0,5;\ng1;g2;0,25;-1\ng1;g3;0;\ng2;g4;-1,5;2\ng3;g4;-;\n",
        "TF,target,score\ng1,g2,0.5\ng2,g1,\ng1,g3,0\ng2,g4,-1.5\ng3,g4,unscored\n",
    ],
)
def test_blank_zero_and_negative_scores(text, tmp_path):
    (tmp_path / "known.csv").write_text(text)
    known = read_known_links(tmp_path / "known.csv", STAR)
    assert (known.pairs.tolist(), known.listed) == (PAIRS, 4)
    np.testing.assert_array_equal(known.confidence, SCORES)
    found = overlap(Predictor(STAR.binary), known, indices=["CN"])
    assert (found.known[0], found.confidence[0]) == pytest.approx((4, -1 / 3))


def test_scores_in_a_graph_file_and_in_a_matrix(tmp_path):
    graph = nx.Graph([("g1", "g2", {"weight": 0.5}), ("g1", "g3", {"weight": 0.0}), ("g2", "g4", {"weight": -1.5})])
    nx.to_pandas_adjacency(graph).to_csv(tmp_path / "known.csv")
    graph.add_edge("g3", "g4")
    nx.write_graphml(graph, tmp_path / "known.graphml")
    np.testing.assert_array_equal(read_known_links(tmp_path / "known.graphml", STAR).confidence, SCORES)
    assert read_known_links(tmp_path / "known.csv", STAR).confidence.tolist() == [0.5, -1.5]  # its zeros are no links
