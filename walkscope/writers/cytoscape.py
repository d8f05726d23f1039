"""A picture of a network as CX2, which Cytoscape and NDEx open with its layout, its columns and its style.

Colours and sizes are mappings from columns, so that they can still be changed there.
"""

import json
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.figures.painting import FAINT, FIRST, STEPS, Painted, as_hex, value_at
from walkscope.figures.palette import GREY
from walkscope.figures.placement import TYPE_PIXELS
from walkscope.figures.scene import Groups, Sizes, Values, radius_factor, width_factor
from walkscope.figures.view import Shot

NODE_PIXELS, EDGE_PIXELS = 13, 2
SIZE_STOPS, COLOUR_STOPS = 9, 24
_TYPES = {"f": "double", "i": "long", "u": "long", "b": "boolean"}
_BENEATH = {"HORIZONTAL_ALIGN": "center", "VERTICAL_ALIGN": "top", "HORIZONTAL_ANCHOR": "center"}
_BENEATH |= {"VERTICAL_ANCHOR": "bottom", "JUSTIFICATION": "center"}


class _Table:
    """The columns of nodes or of edges, and the mappings from them."""

    def __init__(self, columns: Mapping[str, Array]) -> None:
        self.columns: dict[str, Array] = {}
        self.mappings: dict[str, Any] = {}
        for name, values in columns.items():
            self.add(name, values)

    def add(self, name: str, values: Array) -> str:
        """Cytoscape takes names that differ only in case for one, and keeps some for itself."""
        name = name or "value"
        while name.lower() in {"id", "suid", "selected", *map(str.lower, self.columns)}:
            if name in self.columns and pd.Series(values).equals(pd.Series(self.columns[name])):
                return name
            name += " (Walkscope)"
        self.columns[name] = values
        return name

    def map(self, visual: str, kind: str, name: str, values: Array, pairs: list[dict[str, Any]] | None = None) -> None:
        definition = {"attribute": self.add(name, values), "type": _type(values)}
        self.mappings[visual] = {"type": kind, "definition": definition | ({} if pairs is None else {"map": pairs})}

    def map_colours(self, visual: str, colouring: Values | Groups | None, painted: Painted | None) -> None:
        colouring = colouring.plainest() if isinstance(colouring, Values) else colouring
        if painted and isinstance(colouring, Values):
            steps = np.linspace(0, STEPS, COLOUR_STOPS).round().astype(int)
            shades = [as_hex(shade) for shade in painted.palette[FIRST + steps]]
            values = np.asarray(colouring.values)
            self.map(visual, "CONTINUOUS", colouring.title, values, _ranges(value_at(colouring, steps / STEPS), shades))
        elif painted and isinstance(colouring, Groups):
            texts = np.array([colouring.name_of(label) for label in colouring.labels.tolist()], dtype=object)
            pairs = [{"v": entry.text, "vp": entry.colour} for entry in painted.groups.values()]
            self.map(visual, "DISCRETE", colouring.title, texts, pairs)

    def map_sizes(self, visuals: list[str], sizes: Sizes | None, pixels: Callable[[Array], Array]) -> None:
        if sizes and (key := sizes.key()):
            stops = key[0][0] + (key[-1][0] - key[0][0]) * np.linspace(0, 1, SIZE_STOPS) ** 2
            pairs = _ranges(stops, pixels(sizes.levels(stops)).tolist())
            for visual in visuals:
                self.map(visual, "CONTINUOUS", sizes.title, np.abs(sizes.values), pairs)

    def declared(self) -> dict[str, Any]:
        return {name: {"d": _type(values)} for name, values in self.columns.items()}

    def records(self, rows: Array) -> list[dict[str, Any]]:
        cells = zip(*(values[rows].tolist() for values in self.columns.values()), strict=True)
        return [{name: cell for name, cell in zip(self.columns, row, strict=True) if _has_value(cell)} for row in cells]


def cx2_bytes(shot: Shot, name: str, node_columns: Mapping[str, Array], edge_columns: Mapping[str, Array]) -> bytes:
    network, scene, ends = shot.network, shot.scene, shot.network.segments.ends
    styled = scene.edges if scene.edges and len(scene.edges.pairs) == len(ends) else None
    pairs, arrows = (styled.pairs, styled.arrows) if styled else (ends, network.directed)
    nodes, rows = np.flatnonzero(shot.present), np.flatnonzero(shot.present[pairs].all(axis=1))

    of_nodes = _Table({"name": network.display_names, "identifier": network.names})
    for title, values in node_columns.items():
        of_nodes.add(title, values)
    is_named = np.isin(np.arange(network.n_nodes), shot.named)
    labels = network.display_names if is_named[nodes].all() else np.where(is_named, network.display_names, "")
    of_nodes.map("NODE_LABEL", "PASSTHROUGH", "name" if is_named[nodes].all() else "shown name", labels)
    of_nodes.map_colours("NODE_BACKGROUND_COLOR", scene.colouring, shot.painted)
    of_nodes.map_sizes(["NODE_WIDTH", "NODE_HEIGHT"], scene.sizes, lambda levels: NODE_PIXELS * radius_factor(levels))

    negative = np.broadcast_to(styled.negative if styled else False, len(pairs))
    kinds = np.char.add(np.where(negative, "negative", "edge"), np.where(arrows, ", directed", "")).astype(object)
    of_edges = _Table({"drawn as": kinds, **edge_columns})
    heads = [{"v": "edge, directed", "vp": "triangle"}, {"v": "negative, directed", "vp": "tee"}]
    of_edges.map("EDGE_TARGET_ARROW_SHAPE", "DISCRETE", "drawn as", kinds, heads)
    dashes = [{"v": kind, "vp": "dashed"} for kind in ("negative", "negative, directed")]
    of_edges.map("EDGE_LINE_STYLE", "DISCRETE", "drawn as", kinds, dashes)
    if styled:
        for visual in ("EDGE_LINE_COLOR", "EDGE_TARGET_ARROW_COLOR"):
            of_edges.map_colours(visual, styled.colouring, shot.painted_edges)
        of_edges.map_sizes(["EDGE_WIDTH"], styled.widths, lambda levels: EDGE_PIXELS * width_factor(levels))

    spots = shot.seen[nodes, :2] * [1, -1] * shot.placement.pixels
    placed = zip(nodes.tolist(), spots.tolist(), of_nodes.records(nodes), strict=True)
    joined = zip(rows.tolist(), pairs[rows].tolist(), of_edges.records(rows), strict=True)
    aspects: dict[str, list[Any]] = {
        "attributeDeclarations": [
            {"networkAttributes": {"name": {"d": "string"}}, "nodes": of_nodes.declared(), "edges": of_edges.declared()}
        ],
        "networkAttributes": [{"name": name}],
        "nodes": [{"id": node, "x": x, "y": y, "v": values} for node, (x, y), values in placed],
        "edges": [{"id": row, "s": source, "t": target, "v": values} for row, (source, target), values in joined],
        "visualProperties": [
            {"default": _defaults(shot), "nodeMapping": of_nodes.mappings, "edgeMapping": of_edges.mappings}
        ],
        "visualEditorProperties": [{"properties": {"nodeSizeLocked": False}}],
    }
    aspects |= _overlays(shot, aspects["edges"], len(pairs))
    aspects = {title: elements for title, elements in aspects.items() if elements}
    counts = [{"name": title, "elementCount": len(elements)} for title, elements in aspects.items()]
    parts = [{title: elements} for title, elements in aspects.items()]
    document = [{"CXVersion": "2.0", "hasFragments": False}, {"metaData": counts}, *parts]
    return json.dumps([*document, {"status": [{"error": "", "success": True}]}], allow_nan=False).encode()


def _overlays(shot: Shot, edges: list[Any], first_id: int) -> dict[str, list[Any]]:
    """Rings and faintness are set node by node. Bold links are added to the `edges`."""
    colours = iter(shot.scene.overlay_colours())
    of_edges: list[dict[str, Any]] = []
    faint = np.flatnonzero(shot.present & (shot.painted.codes == FAINT)).tolist()
    of_nodes: dict[int, dict[str, Any]] = {node: {"NODE_BACKGROUND_OPACITY": 0.2} for node in faint}
    for links in shot.scene.links:
        look = {"EDGE_LINE_COLOR": next(colours), "EDGE_WIDTH": 2 * EDGE_PIXELS}
        look["EDGE_TARGET_ARROW_SHAPE"] = "triangle" if links.arrows else "none"
        pairs = np.reshape(links.pairs, (-1, 2)).astype(int)
        for source, target in pairs[shot.present[pairs].all(axis=1)].tolist():
            number = first_id + len(of_edges)
            edges.append({"id": number, "s": source, "t": target, "v": {"drawn as": links.title}})
            of_edges.append({"id": number, "v": look})
    for marks in shot.scene.marks:
        ring = {"NODE_BORDER_COLOR": next(colours), "NODE_BORDER_WIDTH": 3}
        of_nodes |= {node: of_nodes.get(node, {}) | ring for node in map(int, marks.nodes) if shot.present[node]}
    return {"nodeBypasses": [{"id": node, "v": look} for node, look in of_nodes.items()], "edgeBypasses": of_edges}


def _defaults(shot: Shot) -> dict[str, Any]:
    node = {
        "NODE_SHAPE": "ellipse",
        "NODE_WIDTH": NODE_PIXELS,
        "NODE_HEIGHT": NODE_PIXELS,
        "NODE_BACKGROUND_COLOR": GREY if shot.scene.colouring else as_hex(shot.painted.palette[FIRST]),
        "NODE_BORDER_WIDTH": 0,
        "NODE_LABEL_FONT_SIZE": TYPE_PIXELS,
        "NODE_LABEL_POSITION": {**_BENEATH, "MARGIN_X": 0, "MARGIN_Y": 0},
    }
    edge = {"EDGE_LINE_COLOR": GREY, "EDGE_TARGET_ARROW_COLOR": GREY, "EDGE_WIDTH": EDGE_PIXELS}
    return {"network": {"NETWORK_BACKGROUND_COLOR": "#ffffff"}, "node": node, "edge": edge}


def _ranges(stops: Array, looks: list[Any]) -> list[dict[str, Any]]:
    """From each stop to the next, and beyond the two ends."""
    lows = [{}, *({"min": stop, "minVPValue": look} for stop, look in zip(stops.tolist(), looks, strict=True))]
    highs = [*({"max": stop, "maxVPValue": look} for stop, look in zip(stops.tolist(), looks, strict=True)), {}]
    return [low | high | {"includeMin": bool(low), "includeMax": False} for low, high in zip(lows, highs, strict=True)]


def _type(values: Array) -> str:
    return _TYPES.get(values.dtype.kind, "string")


def _has_value(cell: Any) -> bool:
    return bool(np.isfinite(cell)) if isinstance(cell, float) else cell not in (None, "")
