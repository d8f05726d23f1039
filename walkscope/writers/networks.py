"""A network with its results, as GraphML, GEXF or CSV tables. Each reads back as the same network."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any, TypeAlias

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.network import Network
from walkscope.readers.draft import natural_order
from walkscope.readers.table import distinct_names
from walkscope.readers.vocabulary import (
    AXES,
    EXPORTED_LINE,
    EXPORTED_ORDER,
    EXPORTED_REPEATS,
    EXPORTED_SIGN,
    ROLE_NAMES,
    plain,
)
from walkscope.segments import Segments
from walkscope.writers.tables import write_csv

SUFFIXES = {"graphml": ".graphml", "gexf": ".gexf", "csv": ".zip"}
_RESERVED = {"id", "label", "name", plain(EXPORTED_ORDER), *(name for names in AXES.values() for name in names)}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPES = str.maketrans({char: f"&#{ord(char)};" for char in '&<>"\n\r\t'})
_XML_TYPES = {"f": "double", "i": "long", "u": "long", "b": "boolean"}

NodeColumns: TypeAlias = Mapping[str, Array] | pd.DataFrame
"""Further columns, each with a value for every node."""


def node_frame(network: Network, results: NodeColumns | None = None) -> pd.DataFrame:
    """Each node's id, label, any coordinates, attributes and results."""
    columns: dict[str, Any] = {"id": network.names, "label": network.display_names}
    if network.positions is not None:
        columns |= dict(zip("xyz", np.asarray(network.positions, dtype=np.float64).T, strict=True))
    further = [*({} if results is None else results).items(), *network.attributes.items()]
    names = distinct_names(f"node {name}" if plain(str(name)) in _RESERVED else str(name) for name, _ in further)
    return pd.DataFrame(columns | {name: np.asarray(values) for name, (_, values) in zip(names, further, strict=True)})


def segment_frame(network: Network) -> pd.DataFrame:
    """A row for each segment: source, target, any weight, length, radius and sign, and the file's other columns."""
    segments = network.segments
    own = dict(zip(("source", "target"), network.names[segments.ends.T], strict=True))
    own |= _present(weight=segments.weights, length=segments.lengths, radius=segments.radii, sign=segments.signs)
    return pd.DataFrame(own | _other_columns(segments, lambda name: name in {*own, "weight", "length", "radius"}))


def edge_frame(network: Network) -> pd.DataFrame:
    """The segments under Gephi's column names, with all that it takes to read them back."""
    source, target = network.names[network.segments.ends.T]
    direction = "Directed" if network.directed else "Undirected"
    return pd.DataFrame({"source": source, "target": target, "type": direction} | edge_values(network))


def edge_values(network: Network) -> dict[str, Array]:
    """What an export says of each segment. A column that would be mistaken for a missing role is renamed."""
    segments, count = network.segments, len(network.segments)
    weights = np.ones(count) if segments.weights is None and segments.signs is not None else segments.weights
    values = _present(weight=weights, length=segments.lengths, radius=segments.radii)
    taken = {"source", "target", "type", "unit", *values}
    taken.update(name for role, names in ROLE_NAMES.items() if role not in values for name in names)
    values |= _other_columns(segments, lambda name: plain(name) in taken)
    repeats = segments.repeats if weights is not None and count > network.n_edges else None
    for name, constant in _present(unit=network.unit, **{EXPORTED_REPEATS: repeats}).items():
        values[name] = np.full(count, constant, dtype=object)
    if lines := segments.centre_lines:
        for name, along in (dict(zip("xyz", lines.points.T, strict=True)) | lines.columns).items():
            cells = (" ".join(map(repr, part.tolist())) for part in np.split(along, lines.offsets[1:-1]))
            values[EXPORTED_LINE + name] = np.fromiter(cells, dtype=object)[:count]
    return values | _present(**{EXPORTED_SIGN: segments.signs})


def _present(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _other_columns(segments: Segments, is_taken: Callable[[str], bool]) -> dict[str, Array]:
    names = distinct_names(f"file {name}" if is_taken(name) else name for name in segments.columns)
    return {name: column.to_numpy() for name, (_, column) in zip(names, segments.columns.items(), strict=True)}


def write_network(
    network: Network,
    target: Path | IO[bytes],
    format: str,
    *,
    results: NodeColumns | None = None,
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


def _graphml(network: Network, nodes: pd.DataFrame) -> Iterator[str]:
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    node_values, values = {name: nodes[name] for name in nodes.columns[1:]}, edge_values(network)
    for kind, columns in (("node", node_values), ("edge", values)):
        for key, (name, cells) in enumerate(columns.items()):
            yield f'<key id="{kind}{key}" for="{kind}" attr.name="{_escaped(name)}" attr.type="{_xml_type(cells)}"/>'
    yield f'<graph edgedefault="{"directed" if network.directed else "undirected"}">'
    ids = list(map(_escaped, network.names))
    for node, data in zip(ids, _rows(node_values, len(ids), '<data key="node{}">{}</data>'), strict=True):
        yield f'<node id="{node}">{data}</node>'
    edge_data = _rows(values, len(network.segments), '<data key="edge{}">{}</data>')
    for (source, target), data in zip(network.segments.ends, edge_data, strict=True):
        yield f'<edge source="{ids[source]}" target="{ids[target]}">{data}</edge>'
    yield "</graph>\n</graphml>"


def _gexf(network: Network, nodes: pd.DataFrame) -> Iterator[str]:
    yield '<gexf xmlns="http://www.gexf.net/1.2draft" xmlns:viz="http://www.gexf.net/1.2draft/viz" version="1.2">'
    yield f'<graph mode="static" defaultedgetype="{"directed" if network.directed else "undirected"}">'
    node_values = {name: nodes[name] for name in nodes.columns if name not in ("id", "label", "x", "y", "z")}
    values = edge_values(network)
    weights = values.pop("weight", None)
    for kind, columns in (("node", node_values), ("edge", values)):
        declared = "".join(
            f'<attribute id="{key}" title="{_escaped(name)}" type="{_xml_type(cells)}"/>'
            for key, (name, cells) in enumerate(columns.items())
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
    for edge, data in enumerate(_rows(values, len(network.segments), value)):
        source, target = network.segments.ends[edge]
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
