"""A network with its results, as GraphML, GEXF or CSV tables. Each reads back as the same network."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO, Any, TypeAlias

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.network import Network
from walkscope.readers.draft import natural_order
from walkscope.readers.table import distinct_names
from walkscope.readers.vocabulary import AXES, EXPORTED_LENGTH, EXPORTED_ORDER, EXPORTED_SIGN, plain
from walkscope.writers.tables import write_csv

SUFFIXES = {"graphml": ".graphml", "gexf": ".gexf", "csv": ".zip"}
_RESERVED = {"id", "label", "name", plain(EXPORTED_ORDER), *(name for names in AXES.values() for name in names)}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPES = str.maketrans({char: f"&#{ord(char)};" for char in '&<>"\n\r\t'})
_XML_TYPES = {"f": "double", "i": "long", "u": "long", "b": "boolean"}

Engine: TypeAlias = Mapping[str, Array] | pd.DataFrame
"""Further columns, each with a value for every node."""


def node_frame(network: Network, results: Engine | None = None) -> pd.DataFrame:
    """Each node's id, label, any coordinates, attributes and results."""
    columns: dict[str, Any] = {"id": network.names, "label": network.display_names}
    if network.positions is not None:
        columns |= dict(zip("xyz", np.asarray(network.positions, dtype=np.float64).T, strict=True))
    further = [*({} if results is None else results).items(), *network.attributes.items()]
    names = distinct_names(f"node {name}" if plain(str(name)) in _RESERVED else str(name) for name, _ in further)
    return pd.DataFrame(columns | {name: np.asarray(values) for name, (_, values) in zip(names, further, strict=True)})


def edge_frame(network: Network) -> pd.DataFrame:
    """Each edge's ends and direction under Gephi's column names, and any weight, length and sign."""
    frame = pd.DataFrame({"source": network.names[network.edges[:, 0]], "target": network.names[network.edges[:, 1]]})
    frame["type"] = "Directed" if network.directed else "Undirected"
    return frame.assign(**_edge_values(network))


def write_network(
    network: Network,
    target: Path | IO[bytes],
    format: str,
    *,
    results: Engine | None = None,
    tables: Mapping[str, pd.DataFrame] | None = None,
) -> None:
    """`format` is graphml, gexf or csv. The last is a zip of edges.csv, nodes.csv and the further `tables`."""
    if format not in SUFFIXES:
        raise InputError(f"A network is exported as {', '.join(SUFFIXES)}, not as {format!r}.")
    if isinstance(target, Path):
        with target.open("wb") as file:
            return write_network(network, file, format, results=results, tables=tables)
    nodes = node_frame(network, results)
    if format == "csv":
        if (np.diff(natural_order(network.names)) < 0).any():
            nodes[EXPORTED_ORDER] = np.arange(len(nodes))
        return _write_archive(target, {**(tables or {}), "edges": edge_frame(network), "nodes": nodes})
    lines = _graphml(network, nodes) if format == "graphml" else _gexf(network, nodes)
    target.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
    return target.writelines(f"{line}\n".encode() for line in lines)


def _write_archive(target: IO[bytes], tables: Mapping[str, pd.DataFrame]) -> None:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, frame in tables.items():
            # Excel needs the byte-order mark to show accents.
            with io.TextIOWrapper(archive.open(f"{name}.csv", "w", force_zip64=True), "utf-8-sig", newline="") as text:
                write_csv(frame, text)


def _edge_values(network: Network) -> dict[str, Array]:
    weights = np.ones(network.n_edges) if network.weights is None and network.signs is not None else network.weights
    values = {"weight": weights, EXPORTED_LENGTH: network.lengths, EXPORTED_SIGN: network.signs}
    return {name: column for name, column in values.items() if column is not None}


def _graphml(network: Network, nodes: pd.DataFrame) -> Iterator[str]:
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    node_values, edge_values = {name: nodes[name] for name in nodes.columns[1:]}, _edge_values(network)
    for kind, columns in (("node", node_values), ("edge", edge_values)):
        for key, (name, values) in enumerate(columns.items()):
            yield f'<key id="{kind}{key}" for="{kind}" attr.name="{_escaped(name)}" attr.type="{_xml_type(values)}"/>'
    yield f'<graph edgedefault="{"directed" if network.directed else "undirected"}">'
    ids = list(map(_escaped, network.names))
    for node, data in zip(ids, _rows(node_values, len(ids), '<data key="node{}">{}</data>'), strict=True):
        yield f'<node id="{node}">{data}</node>'
    edge_data = _rows(edge_values, network.n_edges, '<data key="edge{}">{}</data>')
    for (source, target), data in zip(network.edges, edge_data, strict=True):
        yield f'<edge source="{ids[source]}" target="{ids[target]}">{data}</edge>'
    yield "</graph>\n</graphml>"


def _gexf(network: Network, nodes: pd.DataFrame) -> Iterator[str]:
    yield '<gexf xmlns="http://www.gexf.net/1.2draft" xmlns:viz="http://www.gexf.net/1.2draft/viz" version="1.2">'
    yield f'<graph mode="static" defaultedgetype="{"directed" if network.directed else "undirected"}">'
    node_values = {name: nodes[name] for name in nodes.columns if name not in ("id", "label", "x", "y", "z")}
    edge_values = _edge_values(network)
    weights = edge_values.pop("weight", None)
    for kind, columns in (("node", node_values), ("edge", edge_values)):
        declared = "".join(
            f'<attribute id="{key}" title="{_escaped(name)}" type="{_xml_type(values)}"/>'
            for key, (name, values) in enumerate(columns.items())
        )
        yield _wrapped(f'attributes class="{kind}"', declared)
    yield "<nodes>"
    ids, value = list(map(_escaped, network.names)), '<attvalue for="{}" value="{}"/>'
    for node, data in enumerate(_rows(node_values, len(ids), value)):
        place = ""
        if network.positions is not None:
            place = '<viz:position x="{}" y="{}" z="{}"/>'.format(*network.positions[node].tolist())
        label = _escaped(network.display_names[node])
        yield f'<node id="{ids[node]}" label="{label}">{_wrapped("attvalues", data)}{place}</node>'
    yield "</nodes>\n<edges>"
    for edge, data in enumerate(_rows(edge_values, network.n_edges, value)):
        source, target = network.edges[edge]
        weight = "" if weights is None else f' weight="{float(weights[edge])}"'
        ends = f'source="{ids[source]}" target="{ids[target]}"'
        yield f'<edge id="{edge}" {ends}{weight}>{_wrapped("attvalues", data)}</edge>'
    yield "</edges>\n</graph>\n</gexf>"


def _rows(columns: Mapping[str, Any], count: int, template: str) -> Iterator[str]:
    """For each row, the elements of its values; a missing value has none."""
    cells = [map(_xml_value, np.asarray(values).tolist()) for values in columns.values()]
    for _, *row in zip(range(count), *cells, strict=True):
        yield "".join(template.format(key, cell) for key, cell in enumerate(row) if cell)


def _xml_value(value: object) -> str:
    if isinstance(value, float):
        return "" if value - value != 0 else repr(value)  # NaN and infinity are spelled differently by every program
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else _escaped(str(value))


def _xml_type(values: Any) -> str:
    return _XML_TYPES.get(values.dtype.kind, "string")


def _wrapped(tag: str, content: str) -> str:
    return f"<{tag}>{content}</{tag.split()[0]}>" if content else ""


def _escaped(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text).translate(_ESCAPES)
