"""GraphML and GEXF, streamed through defusedxml.

networkx expands entities, ignores default weights, overwrites a repeated edge that has the same id and refuses mixed
directions. igraph has no GEXF reader, refuses Cytoscape's GraphML and ignores an edge's own direction. Both forget
which end of an undirected edge came first, which reading the file as directed needs.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from walkscope.errors import InputError
from walkscope.readers.draft import Draft, Record, draft_of_records, name_nodes_by
from walkscope.readers.limits import check_size
from walkscope.readers.options import ReadOptions

_NUMBERED = re.compile(r"n?\d+")


class _Collector:
    """The nodes and edges so far, with the declared names and defaults of their attributes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.nodes: list[tuple[str, Record]] = []
        self.edges: list[tuple[str, str, Record]] = []
        self.directions: list[bool] = []
        self.titles: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        self.defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        self.graph: dict[str, str] = {}

    def elements(self, *wanted: str) -> Iterator[tuple[str, Element]]:
        """Each wanted element when it is complete. It is emptied afterwards, so that the tree stays small."""
        depth = graphs = 0
        try:
            with self.path.open("rb") as file:
                for event, element in iterparse(file, events=("start", "end")):
                    depth += 1 if event == "start" else -1
                    tag = _tag(element)
                    if event == "start" and tag == "graph" and depth == 2:
                        self.graph, graphs = dict(element.attrib), graphs + 1
                    if graphs > 1 or tag == "hyperedge":
                        raise InputError(f"{self.path.name} has several graphs, or hyperedges. Save one plain graph.")
                    if event == "end" and tag in wanted:
                        yield tag, element
                        element.clear()
        except DefusedXmlException as error:
            raise InputError(f"{self.path.name} declares XML entities, which are never expanded.") from error

    def declare(self, kind: str, element: Element, title: str | None) -> None:
        key = element.get("id", "")
        self.titles[kind][key] = title = title or key
        for child in element:
            if _tag(child) == "default":
                self.defaults[kind][title] = child.text or ""

    def add(self, kind: str, element: Element, values: dict[str, str], own: dict[str, str], directed: bool) -> None:
        record = self.defaults[kind] | {self.titles[kind].get(key, key): value for key, value in values.items()} | own
        if kind == "node":
            self.nodes.append((element.get("id", ""), record))
        else:
            self.edges.append((element.get("source", ""), element.get("target", ""), record))
            self.directions.append(directed)
        if (len(self.nodes) + len(self.edges)) % 1000 == 0:
            check_size(self.path.name, nodes=len(self.nodes), edges=len(self.edges))

    def draft(self) -> Draft:
        return draft_of_records(self.path.name, self.nodes, self.edges, np.array(self.directions, dtype=bool))


def read_graphml(path: Path, options: ReadOptions) -> Draft:
    found = _Collector(path)
    for tag, element in found.elements("key", "node", "edge"):
        if tag == "key":
            for kind in ("node", "edge"):
                if element.get("for", "all") in (kind, "all"):
                    found.declare(kind, element, element.get("attr.name"))
            continue
        data = [child for child in element if _tag(child) == "data"]
        values = {child.get("key", ""): child.text or "" for child in data if not len(child)}
        by_default = "true" if found.graph.get("edgedefault") == "directed" else "false"
        drawn = _yed_drawing(data) if tag == "node" else {}
        found.add(tag, element, values, drawn, element.get("directed", by_default) in ("true", "1"))
    draft = found.draft()
    if all(map(_NUMBERED.fullmatch, draft.names)):  # as igraph and Cytoscape write them
        name_nodes_by(draft, "name")
        if "SUID" in draft.edges.cells and options.directed is None and np.any(draft.directed):
            draft.directed = False
            draft.notes.append("Cytoscape marks every network as directed, so this one is read as undirected.")
    return draft


def read_gexf(path: Path, options: ReadOptions) -> Draft:
    found = _Collector(path)
    for tag, element in found.elements("attributes", "node", "edge"):
        if tag == "attributes":
            for attribute in element:
                found.declare("edge" if element.get("class") == "edge" else "node", attribute, attribute.get("title"))
            continue
        own: dict[str, str] = {key: element.attrib[key] for key in ("label", "weight") if key in element.attrib}
        values = {}
        for child in element:
            if _tag(child) == "attvalues":
                values = {value.get("for") or value.get("id", ""): value.get("value", "") for value in child}
            elif _tag(child) == "position":
                own |= {axis: child.get(axis, "0") for axis in "xyz"}
        direction = element.get("type") or found.graph.get("defaultedgetype")
        found.add(tag, element, values, own, direction == "directed")
    return found.draft()


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _yed_drawing(data: list[Element]) -> dict[str, str]:
    """yEd keeps a node's label and place in its drawing."""
    values: dict[str, str] = {}
    for part in (part for child in data if len(child) for part in child.iter()):
        if _tag(part) == "Geometry":
            values |= {axis: part.get(axis, "") for axis in "xy"}
        elif _tag(part) == "NodeLabel" and (part.text or "").strip():
            values.setdefault("label", (part.text or "").strip())
    return values
