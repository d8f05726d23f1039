import base64
import zlib

import numpy as np
import pandas as pd
import pytest

from pages.viewer.nodes import search
from walkscope.errors import InputError
from walkscope.figures.style import column_colouring
from walkscope.network import Network
from walkscope.selection import describe_term, listed_nodes, listing, selected_nodes

POSITIONS = np.array([[0, 0, 0], [1, 0, 0], [2, 0, 5], [3, 1, 5]], dtype=float)
NETWORK = Network(
    np.array(["YAL1", "Straße", "AL", "ALP"], dtype=object),
    np.array([[0, 1], [1, 2], [2, 3]], dtype=np.int32),
    positions=POSITIONS,
    labels=np.array(["TEL1", "Straße", "AL", "ALP"], dtype=object),
    attributes=pd.DataFrame({"kind: a,b": ["vein", "50%, a:b", "", "50%, a:b"], "radius": [1, np.nan, 3, 4]}),
)


@pytest.mark.parametrize(
    ("selection", "nodes"),
    [
        ("3, 0,3", [0, 3]),
        ("", []),
        ("is:kind%3A%20a%2Cb:50%25%2C%20a%3Ab", [1, 3]),
        ("range:radius::3", [0, 2]),
        ("range:Number%20of%20neighbours:1:1,1", [0, 1, 3]),
        ("range:z%20coordinate:5:", [2, 3]),
        ("box:1:1:0:0.5:2.5:0:0:-1:-1:1", [1]),
    ],
)
def test_a_selection_names_its_nodes(selection, nodes):
    assert selected_nodes(selection, NETWORK, POSITIONS).tolist() == nodes


@pytest.mark.parametrize("selection", ["4", "-1", "YAL1", "is:no:x", "range:radius:a:", "box:1:2", "9" * 5000])
def test_a_wrong_selection_is_refused(selection):
    with pytest.raises(InputError):
        selected_nodes(selection, NETWORK, POSITIONS)


@pytest.mark.parametrize("share", [0, 1e-5, 0.003, 0.5, 1])
def test_any_set_of_200_000_nodes_is_a_text_that_an_address_holds(share):
    nodes = np.flatnonzero(np.random.default_rng(1).random(200_000) < share)
    text = listing(nodes[::-1])
    assert len(text) < 34_000 and text.isascii() and not set(text) & set("+/=&#")
    assert listed_nodes(text, 200_000).tolist() == nodes.tolist()


def test_a_set_is_bits_from_the_lowest_and_one_that_is_cut_or_too_large_is_refused():
    def term(bits):
        return "set:" + base64.urlsafe_b64encode(zlib.compress(bits)).decode().rstrip("=")

    assert selected_nodes(term(bytes([0b1010])) + ",0", NETWORK, POSITIONS).tolist() == [0, 1, 3]
    for wrong in (term(bytes([0b10000])), term(bytes([1]))[:-3], term(bytes([1]) + bytes(10**7)), "set:é", "set:"):
        with pytest.raises(InputError, match="names no nodes"):
            listed_nodes(wrong, 4)


def test_terms_are_described_in_words():
    terms = ["0", "is:kind%3A%20a%2Cb:vein", "range:radius:1:2.5"]
    assert [describe_term(term, NETWORK) for term in terms] == ["TEL1", "kind: a,b is vein", "radius from 1 up to 2.5"]


def test_search_puts_whole_names_before_beginnings_and_parts():
    assert search(NETWORK, "al") == [(2, "AL"), (3, "ALP"), (0, "TEL1 (YAL1)")]
    assert search(NETWORK, "tel") == [(0, "TEL1 (YAL1)")]
    assert search(NETWORK, "STRASSE") == [(1, "Straße")]
    assert search(NETWORK, ".*") == search(NETWORK, "") == []


def test_a_text_attribute_becomes_groups_with_the_commonest_first():
    groups = column_colouring("kind", NETWORK.attributes["kind: a,b"].to_numpy())
    assert (groups.labels.tolist(), groups.names) == ([1, 0, -1, 0], ["50%, a:b", "vein"])
