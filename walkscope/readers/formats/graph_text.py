"""The text formats of graph programs: GML, Pajek, SIF and JSON.

igraph and networkx forget which end of an undirected edge came first, which reading the file as directed needs.
"""

import html
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from walkscope.errors import InputError
from walkscope.readers.cells import as_text, texts
from walkscope.readers.draft import Draft, Record, draft_of_records, mark_sides, name_nodes_by, natural_order
from walkscope.readers.files import CHUNK, check_edge_count, open_text
from walkscope.readers.limits import check_size
from walkscope.readers.numbers import is_number
from walkscope.readers.options import ReadOptions
from walkscope.readers.vocabulary import plain
from walkscope.wording import quoted

_PAJEK_WORD = re.compile(r'"((?:[^"\\]|\\.)*)"|(\S+)')
_GML_TOKEN = re.compile(r'"([^"]*)"|(#[^\n]*)|([\[\]]|[^\s\[\]"]+)|(")')
_GEPHI_ID = re.compile(r'^([ \t]*(?:id|label|source|target) )([^"\[\]\n]*[^"\[\]\s])[ \t]*$', re.MULTILINE)
_PAJEK_OTHERS = ("*partition", "*vector", "*permutation", "*cluster", "*hierarchy")
_CX_NAMES = {"@id": "id", "s": "source", "t": "target", "n": "name", "r": "represents", "i": "interaction"}
_CHECK_EVERY = 10_000

Edge = tuple[str, str, dict[str, Any]]


def read_gml(path: Path, options: ReadOptions) -> Draft:
    """networkx reads the weight 1e-05 as 1 and refuses repeated edges and accents; igraph drops nested coordinates."""
    check_edge_count(path, rb"edge\s*\[")
    nodes: list[tuple[str, Record]] = []
    edges: list[Edge] = []
    directed, key = False, None
    blocks: list[tuple[str, dict[str, str]]] = [("", {})]
    with open_text(path, options.encoding) as text:
        content = text.read()
    if re.search(r'Creator "?Gephi', content[:200]):  # it puts no quotes around ids, even those with spaces
        content = _GEPHI_ID.sub(r'\1"\2"', content)
    for token in _GML_TOKEN.finditer(content):
        string, comment, word, open_quote = token.groups()
        if comment:
            continue
        if open_quote or (word == "]" and len(blocks) == 1) or (word == "[" and key is None):
            raise ValueError(f"unexpected {token[0]} on line {token.string.count(chr(10), 0, token.start()) + 1}")
        if word == "]":
            kind, values = blocks.pop()
            if kind == "node":
                nodes.append((values.pop("id", ""), values))
            elif kind == "edge":
                edges.append((values.pop("source", ""), values.pop("target", ""), values))
            elif kind == "graphics":
                blocks[-1][1].update({axis: values[axis] for axis in "xyz" if axis in values})
            elif kind == "graph":
                directed = values.get("directed") == "1"
            if len(nodes) % _CHECK_EVERY == 0:
                check_size(path.name, nodes=len(nodes))
        elif key is None:
            key = word
        elif word == "[":
            blocks.append((key.lower(), {}))
            key = None
        else:
            blocks[-1][1][key], key = word or html.unescape(string), None
    if len(blocks) > 1:
        raise ValueError(f"it ends inside {quoted(blocks[-1][0])}")
    directions = [values.pop("directed", "1" if directed else "0") == "1" for *_, values in edges]
    draft = draft_of_records(path.name, nodes, edges, np.array(directions, dtype=bool))
    name_nodes_by(draft, "name" if draft.nodes and "name" in draft.nodes.cells else "label")
    return draft


def read_pajek(path: Path, options: ReadOptions) -> Draft:
    """igraph and networkx give one direction to a file with both arcs and edges, and networkx misreads lists."""
    vertices: dict[str, Record] = {}
    edges: list[Edge] = []
    directions: list[bool] = []
    relation: dict[str, str] = {}
    section, is_network, has_matrix, count, first_mode, matrix_row, notes = "", True, False, 0, 0, 0, []
    for number, line in _lines(path, options, comment="%"):
        words = [bare or text.replace('\\"', '"') for text, bare in _PAJEK_WORD.findall(line)]
        values = {"relation": words.pop(0)[:-1]} if words[1:] and words[0].endswith(":") else relation
        if line.startswith("*"):
            section, matrix_row = words[0].lower(), 0
            relation = {"relation": words[-1]} if words[1:] and words[1].startswith(":") else {}
            is_network = section in ("*network", "*matrix") or (is_network and section not in _PAJEK_OTHERS)
            if section in _PAJEK_OTHERS:
                notes.append(f"Did not read the project's {quoted(line[1:])}.")
            if count and is_network and section in ("*network", "*vertices"):
                notes.append("Only the first network of the project is read.")
                break
            if is_network and section == "*vertices":
                count, first_mode = int(words[1]), int(words[2]) if words[2:] else 0
                check_size(path.name, nodes=count)
        elif not is_network:
            continue
        elif section == "*vertices":
            point = words[2 : 2 + next((place for place, word in enumerate(words[2:5]) if not is_number(word)), 3)]
            vertices[words[0]] = dict(zip(("label", "x", "y", "z"), words[1:2] + point, strict=False))
        elif section in ("*edges", "*arcs") and words[1:]:
            weighted = words[2:] and (is_number(words[2]) or (len(words) == 3 and not words[2].startswith("[")))
            source, target = (word.lstrip("-") for word in words[:2])
            edges.append((source, target, values | ({"weight": words[2]} if weighted else {})))
        elif section in ("*edgeslist", "*arcslist"):
            edges += [(words[0].lstrip("-"), target.lstrip("-"), values) for target in words[1:]]
        elif section == "*matrix" and len(words) == count - first_mode:
            matrix_row += 1
            entries = enumerate(words, first_mode + 1)
            edges += [(str(matrix_row), str(to), relation | {"weight": word}) for to, word in entries if float(word)]
        else:
            raise InputError(f"Row {number} of {path.name} is not a Pajek vertex or edge: {quoted(line)}.")
        directions += ["arcs" in section or (section == "*matrix" and not first_mode)] * (len(edges) - len(directions))
        has_matrix = has_matrix or section == "*matrix"
        if number % _CHECK_EVERY == 0:
            check_size(path.name, edges=len(edges))
    numbered = count if all(key.isdecimal() and int(key) > 0 for key in vertices) else 0
    nodes: dict[str, Record] = {str(number): {} for number in range(1, numbered + 1)} | vertices
    if has_matrix and {(a, b, r.get("weight")) for a, b, r in edges} == {(b, a, r.get("weight")) for a, b, r in edges}:
        directions = [False] * len(edges)
    draft = draft_of_records(path.name, list(nodes.items()), edges, np.array(directions, dtype=bool))
    draft.notes += notes
    name_nodes_by(draft, "label")
    if first_mode:
        mark_sides(draft, np.arange(len(draft.names)) >= first_mode, ("first mode", "second mode"))
    return draft


def read_sif(path: Path, options: ReadOptions) -> Draft:
    """A node, a kind of interaction and its targets. Tabs separate them if there are any, and otherwise spaces."""
    with open_text(path, options.encoding) as text:
        separator = "\t" if "\t" in text.read(CHUNK) else None
    names: set[str] = set()
    edges: list[Edge] = []
    for number, line in _lines(path, options, comment="# "):
        source, *rest = line.split(separator)
        if len(rest) == 1 or not all(rest[1:]):
            raise InputError(f"Row {number} of {path.name} needs a node, an interaction and a target: {quoted(line)}.")
        if number % _CHECK_EVERY == 0 or len(rest) > _CHECK_EVERY:
            check_size(path.name, nodes=len(names), edges=len(edges) + len(rest) - 1)
        names.add(source := source.strip())
        for start in range(1, len(rest), _CHECK_EVERY):  # one line may hold the whole network
            names.update(map(str.strip, rest[start : start + _CHECK_EVERY]))
            if start > 1:
                check_size(path.name, nodes=len(names))
        values = {"interaction": rest[0].strip()} if rest else {}
        edges += [(source, target.strip(), values) for target in rest[1:]]
    unsorted = texts(names)
    draft = draft_of_records(path.name, [(name, {}) for name in unsorted[natural_order(unsorted)]], edges, False)
    draft.sortable = True
    return draft


def read_json(path: Path, options: ReadOptions) -> Draft:
    """Node-link JSON (networkx, D3, Gephi), Cytoscape JSON and CX. Numbers stay as written, since they may be names."""
    check_edge_count(path, rb'"(?:target|t)"\s*:')
    with open_text(path, options.encoding) as text:
        document = json.load(text, parse_int=str, parse_float=str, parse_constant=str)
    top = document if isinstance(document, dict) else {"elements": document}
    cytoscape, content = "elements" in top, top.get("elements", top)
    if isinstance(content, list) and any(isinstance(part, dict) and "nodes" in part for part in content):
        content = _cx(content)
    elif isinstance(content, list):
        records = [_flat(element) for element in content]
        content = {"edges": [r for r in records if "source" in r], "nodes": [r for r in records if "source" not in r]}
    links = content.get("edges", content.get("links"))
    if not isinstance(links, list):
        raise InputError(f'{path.name} is not a network: its JSON has no list of "edges" or "links".')
    nodes, records = [_flat(node) for node in content.get("nodes", [])], [_flat(link) for link in links]
    key = next((key for key in ("id", "key", "name", "label") if any(key in node for node in nodes)), "id")
    ends = [[r.pop(a, r.pop(b, None)) for a, b in (("source", "from"), ("target", "to"))] for r in records]
    ends = [[as_text(end.get(key) if isinstance(end, dict) else end) for end in pair] for pair in ends]
    ids = [as_text(node.pop(key, place)) for place, node in enumerate(nodes)]
    by_place, named = {str(place): node for place, node in enumerate(ids)}, {end for pair in ends for end in pair}
    if named <= by_place.keys() and not named <= set(ids):  # as D3 once had it
        ends = [[by_place[end] for end in pair] for pair in ends]
    directed = top.get("directed") is True or plain(top.get("options", {}).get("type", "")) in ("directed", "mixed")
    directions = np.array([not r.pop("undirected", False) and directed for r in records], dtype=bool)
    edges = [(source, target, record) for (source, target), record in zip(ends, records, strict=True)]
    draft = draft_of_records(path.name, list(zip(ids, nodes, strict=True)), edges, directions)
    if cytoscape and all(map(str.isdecimal, draft.names)):
        name_nodes_by(draft, "name")
    return draft


def _cx(fragments: list[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    """CX2 declares short names and defaults for attributes. CX lists attributes apart from their nodes and edges."""

    def aspect(name: str) -> list[Any]:
        return [element for fragment in fragments for element in fragment.get(name, [])]

    content = {}
    for kind in ("node", "edge"):
        declared = {k: v for each in aspect("attributeDeclarations") for k, v in each.get(f"{kind}s", {}).items()}
        titles = {about["a"]: name for name, about in declared.items() if "a" in about}
        defaults = {name: about["v"] for name, about in declared.items() if "v" in about}
        by_id = {}
        for element in aspect(f"{kind}s"):
            own = {_CX_NAMES.get(key, key): value for key, value in element.items() if key != "v"}
            by_id[own["id"]] = defaults | {titles.get(key, key): v for key, v in element.get("v", {}).items()} | own
        for attribute in aspect(f"{kind}Attributes"):
            by_id[attribute["po"]].setdefault(attribute["n"], attribute["v"])
        content[f"{kind}s"] = list(by_id.values())
    return content


def _flat(element: Any) -> dict[str, Any]:
    """An element's values on one level: Cytoscape nests them in "data" and "position", Gephi in "attributes"."""
    if isinstance(element, list):
        return dict(zip(("source", "target", "weight"), element, strict=False))
    record = dict(element) if isinstance(element, dict) else {"id": element}
    for key in ("data", "attributes", "position", "pos"):
        if isinstance(record.get(key), dict):
            record = record.pop(key) | record
        elif key in ("position", "pos") and isinstance(record.get(key), list):
            record |= dict(zip("xyz", record.pop(key), strict=False))
    return record


def _lines(path: Path, options: ReadOptions, comment: str) -> Iterator[tuple[int, str]]:
    with open_text(path, options.encoding) as text:
        for number, line in enumerate(text, 1):
            if (line := line.strip()) and not line.startswith(comment):
                yield number, line
