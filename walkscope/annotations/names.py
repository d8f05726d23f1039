"""Find nodes by id, display name or alias, in any letter case."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from walkscope.annotations.headings import IDS, heading, holds_synonyms
from walkscope.arrays import Array
from walkscope.network import Network

_TAXON = re.compile(r"^\d+\.(?=[a-z])")
_ENSEMBL_VERSION = re.compile(r"(?<=\d{11})\.\d+$")
_SEPARATORS = (r"[\r\n\t]+", r";|,\s", r",", r"\s+")
"""From the safest to the boldest: "ADE5,7" and "Jon Snow" are names."""


@dataclass(frozen=True)
class Lookup:
    found: dict[str, list[int]]
    """Each name as typed, and its nodes. Several nodes may share a display name."""
    missing: list[str]
    aliases: list[str] = field(default_factory=list)
    """The names among `found` that are only a node's alias."""

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.found, *self.missing)

    @property
    def nodes(self) -> Array:
        return np.array(list(dict.fromkeys(node for nodes in self.found.values() for node in nodes)), dtype=np.int64)


class NodeFinder:
    """An exact spelling beats another case, and an id beats a display name.

    STRING's "4932." and the version of an Ensembl id are optional.
    """

    def __init__(self, network: Network) -> None:
        names = [network.names] if network.labels is None else [network.names, network.labels]
        self._tiers = [_Spellings(spell, each) for spell in (str, str.casefold, _bare) for each in names]
        self._attributes = network.attributes

    def find(self, name: str) -> tuple[int, list[int]]:
        """How loose the match is, from 0 for an exact id, and the nodes."""
        for looseness, spellings in enumerate(self._tiers):
            if name and (found := spellings.nodes(name)):
                return looseness, found
        return len(self._tiers), []

    def by_alias(self, name: str) -> list[int]:
        """The node with this alias or further id, if only one has it."""
        return [self._aliases[_bare(name)]] if _bare(name) in self._aliases else []

    def match(self, names: pd.Series, *, aliases: bool = False) -> pd.DataFrame:
        """Pairs of `row` (from the index) and `node`. Given rows for both "Dl" and "dl", the node dl takes its own."""
        hits = []
        for name in names.unique():
            looseness, nodes = self.find(name.strip())
            hits += [(name, node, looseness) for node in nodes or (self.by_alias(name.strip()) if aliases else [])]
        found = pd.DataFrame(hits, columns=["name", "node", "looseness"]).astype({"node": np.int64})
        found = found[found["looseness"] == found.groupby("node")["looseness"].transform("min")]
        return pd.DataFrame({"row": names.index, "name": names.to_numpy()}).merge(found, on="name")[["row", "node"]]

    def look_up(self, pasted: str) -> Lookup:
        """Names on separate lines, or between commas, semicolons or spaces."""
        pieces = dict(self._split(pasted, _SEPARATORS))
        return self._lookup(pieces)

    def look_up_each(self, names: Iterable[str]) -> Lookup:
        """Names that are apart already."""
        return self._lookup({name: self._nodes(name.strip()) for name in names})

    def _lookup(self, pieces: dict[str, list[int]]) -> Lookup:
        found = {name: nodes for name, nodes in pieces.items() if nodes}
        aliases = [name for name in found if not self.find(name.strip())[1] and self.by_alias(name.strip())]
        return Lookup(found, [name for name in pieces if name not in found], aliases)

    def _nodes(self, name: str) -> list[int]:
        return self.find(name)[1] or self.by_alias(name)

    @cached_property
    def _aliases(self) -> dict[str, int]:
        owners: dict[str, set[int]] = {}
        for column, cells in self._attributes.select_dtypes(exclude="number").items():
            if holds_synonyms(str(column)) or heading(str(column)) in IDS:
                for node, cell in enumerate(cells):
                    for alias in split_aliases(cell):
                        owners.setdefault(_bare(alias), set()).add(node)
        return {alias: nodes.pop() for alias, nodes in owners.items() if len(nodes) == 1}

    def _split(self, text: str, separators: tuple[str, ...]) -> list[tuple[str, list[int]]]:
        name = text.strip(" \r\n\t,;\"'")
        nodes = self.find(text.strip())[1] or self._nodes(name)
        if nodes or not separators:
            return [(name, nodes)] if name else []
        pieces = [piece for part in re.split(separators[0], text) for piece in self._split(part, separators[1:])]
        unknown_words = len(separators) == 1 and pieces and not any(found for _, found in pieces)
        return [(name, [])] if unknown_words else pieces


@lru_cache(maxsize=2)
def finder_of(network: Network) -> NodeFinder:
    """Making one takes about a second at 200,000 nodes."""
    return NodeFinder(network)


def split_aliases(cell: str) -> list[str]:
    return [alias for part in re.split(r"[|;]|,\s", cell) if (alias := part.strip())]


def _bare(name: str) -> str:
    folded = name.casefold()
    if "." not in folded:
        return folded
    if folded.endswith(".0") and folded[:-2].isdecimal():  # pandas writes an Entrez id so, beside a missing one
        return folded[:-2]
    return _ENSEMBL_VERSION.sub("", _TAXON.sub("", folded))


class _Spellings:
    """The nodes of each spelling, without a list for every node."""

    def __init__(self, spell: Callable[[str], str], names: Array) -> None:
        codes, distinct = pd.factorize(np.fromiter(map(spell, names), dtype=object))
        self._spell, self._codes = spell, dict(zip(distinct, range(len(distinct)), strict=True))
        self._nodes, self._starts = np.argsort(codes, kind="stable"), np.r_[0, np.bincount(codes).cumsum()]

    def nodes(self, name: str) -> list[int]:
        code = self._codes.get(self._spell(name))
        return [] if code is None else self._nodes[self._starts[code] : self._starts[code + 1]].tolist()
