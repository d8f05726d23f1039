"""A set of nodes as a text that fits in a URL: terms joined by commas, each of which adds nodes.

    17                          the node with this number
    set:BITS                    any set of nodes: a bit for each, lowest first, in zlib and then URL-safe base64
    is:NAME:VALUE               the nodes whose attribute NAME has this text
    range:NAME:LOW:HIGH         the nodes whose attribute NAME lies in this range; an empty end is open
    box:X:Y:Z:LOW:HIGH:…        the nodes with LOW ≤ (X, Y, Z) · position ≤ HIGH, for each such five numbers

Names and values are percent-encoded.
"""

import base64
import zlib
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import unquote

import numpy as np
import pandas as pd
from pydantic import Field

from walkscope.arrays import Array, is_numeric
from walkscope.errors import InputError
from walkscope.network import Network

MOST_TERMS, MOST_RULES = 500, 20
MOST_LISTED = 12
NEIGHBOURS = "Number of neighbours"

SELECTS_NODES = "selects nodes"
"""Marks a parameter that is changed click by click, so that exports keep only the last result."""
SelectionText = Annotated[str, Field(max_length=1_000_000), SELECTS_NODES]
"""An analysis's parameter that is a selection. Exports give its nodes by name."""


@dataclass(frozen=True, eq=False)
class Selection:
    nodes: Array
    """Rising node numbers."""
    name: str = ""

    def __len__(self) -> int:
        return len(self.nodes)

    @property
    def text(self) -> str:
        return listing(self.nodes)


def listing(nodes: Array) -> str:
    """The text that selects exactly these nodes. It takes at most about a character for every six of the network."""
    counts = np.bincount(np.asarray(nodes, dtype=np.int64))
    if np.count_nonzero(counts) <= MOST_LISTED:
        return ",".join(map(str, np.flatnonzero(counts)))
    bits = np.packbits(counts, bitorder="little")
    return "set:" + base64.urlsafe_b64encode(zlib.compress(bits.tobytes())).decode().rstrip("=")


def listed_nodes(text: str, n_nodes: int) -> Array:
    """The rising node numbers of a text from `listing`. Unlike rules, it needs no network."""
    found = [_listed_by(term, n_nodes) for term in terms_of(text)]
    return np.flatnonzero(np.bincount(np.concatenate([np.empty(0, dtype=np.int64), *found])))


def with_neighbours(network: Network, nodes: Array) -> Array:
    return np.flatnonzero(np.bincount(np.r_[nodes, network.adjacency[nodes].indices]))


def in_range(column: Array, low: float | None, high: float | None) -> Array:
    """The nodes whose value lies between the ends, which are included. None leaves an end open."""
    return np.flatnonzero(
        ((-np.inf if low is None else low) <= column) & (column <= (np.inf if high is None else high))
    )


def range_in_words(attribute: str, low: float | None, high: float | None) -> str:
    if low is not None and low == high:
        return f"{attribute} is {low:g}"
    ends = [f"{word} {end:g}" for word, end in (("from", low), ("up to", high)) if end is not None]
    return " ".join([attribute, *(ends or ["known"])])


def node_attributes(network: Network) -> dict[str, Array]:
    """The network's own node columns, and those that any network has."""
    columns = {str(name): column.to_numpy() for name, column in network.attributes.items()}
    columns.setdefault(NEIGHBOURS, network.degrees)
    if network.positions is not None:
        for axis, name in enumerate("xyz"):
            columns.setdefault(f"{name} coordinate", network.positions[:, axis])
    return columns


def terms_of(selection: str) -> list[str]:
    terms = list(dict.fromkeys(filter(None, map(str.strip, selection.split(",")))))
    if len(terms) > MOST_TERMS or sum(":" in term for term in terms) > MOST_RULES:
        raise InputError(f"A selection holds at most {MOST_TERMS} single nodes, and {MOST_RULES} sets or rules.")
    return terms


def names_attributes(selection: str) -> bool:
    return any(term.startswith(("is:", "range:")) for term in terms_of(selection))


def selected_nodes(selection: str, network: Network, positions: Array) -> Array:
    """Rising node numbers."""
    chosen = np.zeros(network.n_nodes, dtype=bool)
    for term in terms_of(selection):
        chosen[_nodes_of(term, network, positions)] = True
    return np.flatnonzero(chosen)


def describe_term(term: str, network: Network) -> str:
    """For a term that `selected_nodes` accepts."""
    match [unquote(part) for part in term.split(":")]:
        case ["is", attribute, value]:
            return f"{attribute} is {value}"
        case ["range", attribute, low, high]:
            return range_in_words(attribute, float(low) if low else None, float(high) if high else None)
        case ["set", _]:
            nodes = _listed_by(term, network.n_nodes)
            return network.display_names[nodes[0]] if len(nodes) == 1 else f"{len(nodes):,} nodes"
        case ["box", *_]:
            return "a box"
    return network.display_names[int(term)]


def _nodes_of(term: str, network: Network, positions: Array) -> Array:
    match [unquote(part) for part in term.split(":")]:
        case ["is", attribute, value]:
            return np.flatnonzero(pd.Series(_column(network, attribute)).eq(value))
        case ["range", attribute, low, high] if is_numeric(column := _column(network, attribute)):
            return in_range(column, *_numbers([low or "-inf", high or "inf"]))
        case ["box", *parts] if len(parts) in (5, 10, 15):
            bands = _numbers(parts).reshape(-1, 5)
            along = positions @ bands[:, :3].T
            return np.flatnonzero(((bands[:, 3] <= along) & (along <= bands[:, 4])).all(axis=1))
    return _listed_by(term, network.n_nodes)


def _listed_by(term: str, n_nodes: int) -> Array:
    nodes = np.array([int(term)]) if term.isdecimal() and len(term) < 12 else _unpacked(term, n_nodes)
    if not len(nodes) or nodes[-1] >= n_nodes:
        raise InputError(f"“{term[:40]}” names no nodes of this network, which are numbered 0 to {n_nodes - 1}.")
    return nodes


def _unpacked(term: str, n_nodes: int) -> Array:
    """Empty unless the term is a whole set. A longer one than the network could have is not unpacked."""
    inflater, bits = zlib.decompressobj(), b""
    if term.startswith("set:"):
        with suppress(ValueError, zlib.error):
            bits = inflater.decompress(base64.urlsafe_b64decode(term.removeprefix("set:") + "=="), n_nodes // 8 + 2)
    return np.flatnonzero(np.unpackbits(np.frombuffer(bits if inflater.eof else b"", np.uint8), bitorder="little"))


def _column(network: Network, attribute: str) -> Array:
    columns = node_attributes(network)
    if attribute not in columns:
        raise InputError(f"This network has no attribute “{attribute[:40]}”.")
    return columns[attribute]


def _numbers(texts: list[str]) -> Array:
    try:
        return np.array(texts, dtype=float)
    except ValueError:
        raise InputError(f"“{':'.join(texts)[:40]}” in the selection should be numbers.") from None
