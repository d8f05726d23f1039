"""What the viewer is sent: scenes as JSON with arrays in base64, and large arrays as binary packets."""

import base64
import json
import struct
from typing import Any

import numpy as np

from walkscope.arrays import Array
from walkscope.figures import palette
from walkscope.figures.framing import bounds, is_flat
from walkscope.figures.scene import ColouredEdges, Groups, Scene, Values
from walkscope.network import Network
from walkscope.selection import node_attributes

NAMES_SENT_AT_ONCE = 5_000


def packet(header: dict[str, Any], *arrays: Array) -> bytes:
    """Two little-endian uint32 lengths, then the header as JSON, then the arrays' bytes."""
    text = json.dumps(header, allow_nan=False).encode()
    lengths = struct.pack("<II", len(text), sum(array.nbytes for array in arrays))
    return b"".join([lengths, text, *(array.tobytes() for array in arrays)])


def geometry_packet(network: Network, positions: Array) -> bytes:
    """Positions are centred and scaled before they become float32, which would blur large coordinates."""
    low, high = bounds(positions)
    centre, radius = (low + high) / 2, float((high - low).max() / 2) or 1.0
    scaled = np.clip((positions - centre) / radius, -1e4, 1e4).astype("<f4")
    distances = np.linalg.norm(scaled, axis=1)
    has_outliers = (positions < low).any() or (positions > high).any()
    header = {
        "nodes": network.n_nodes,
        "directed": network.directed,
        "flat": is_flat(positions),
        "centre": centre.tolist(),
        "radius": radius,
        "halfSides": ((high - low) / 2 / radius).tolist(),
        "reach": float(min(1.08 * np.quantile(distances, 0.94), 3**0.5) if has_outliers else distances.max()) + 1e-3,
        "attributes": list(node_attributes(network)),
        "names": network.display_names.tolist() if network.n_nodes <= NAMES_SENT_AT_ONCE else None,
    }
    return packet(header, scaled, network.edges.astype("<u4"))


def encode_scene(scene: Scene) -> dict[str, Any]:
    colours = iter(scene.overlay_colours())
    return {
        "colouring": scene.colouring and encode_colouring(scene.colouring),
        "focus": None if scene.focus is None else _base64(np.packbits(scene.focus, bitorder="little"), "u1"),
        "links": [
            {
                "pairs": _base64(links.pairs, "<u4"),
                "title": links.title,
                "colour": next(colours),
                "arrows": links.arrows,
            }
            for links in scene.links
        ],
        "marks": [
            {"nodes": _base64(marks.nodes, "<u4"), "title": marks.title, "colour": next(colours)}
            for marks in scene.marks
        ],
        "colouredEdges": scene.edges and _encode_edges(scene.edges),
        "showEdges": scene.show_edges,
        "palette": {
            "grey": palette.GREY,
            "sequential": palette.SEQUENTIAL,
            "sequentialOnDark": palette.SEQUENTIAL_ON_DARK,
            "diverging": palette.DIVERGING,
            "groups": palette.group_colours(palette.DISTINCT_GROUPS),
        },
    }


def encode_colouring(colouring: Values | Groups) -> dict[str, Any]:
    colouring = colouring.plainest() if isinstance(colouring, Values) else colouring
    if isinstance(colouring, Groups):
        return {
            "kind": "groups",
            "title": colouring.title,
            "labels": _base64(colouring.labels, "<i4"),
            "names": None if colouring.names is None else [str(name) for name in colouring.names],
            "ungrouped": colouring.ungrouped,
        }
    return {
        "kind": "values",
        "title": colouring.title,
        "values": _base64(colouring.values, "<f4"),
        "log": colouring.log,
        "whole": not (colouring.values > np.floor(colouring.values)).any(),
        "capped": bool(colouring.limits and (colouring.values > colouring.limits[1]).any()),
        "missing": colouring.missing,
        "diverging": colouring.diverging,
        "linearSpan": colouring.span(log=False),
        "logSpan": None if colouring.diverging and not colouring.log else colouring.span(log=True),
    }


def _encode_edges(edges: ColouredEdges) -> dict[str, Any]:
    """A pair's shape is one byte: its width from 0 to 127, on a log scale, and 128 more if it has an arrow."""
    widths = np.zeros(len(edges.pairs)) if edges.widths is None else np.log(edges.widths)
    levels = 127 * (widths - widths.min()) / np.ptp(widths) if widths.size and np.ptp(widths) else widths * 0 + 50
    return {
        "pairs": _base64(edges.pairs, "<u4"),
        "colouring": encode_colouring(edges.colouring),
        "shapes": _base64(np.rint(levels) + 128 * np.asarray(edges.arrows), "u1"),
    }


def _base64(array: Array, dtype: str) -> str:
    """In the URL-safe alphabet, since Dash writes each "/" as six characters."""
    return base64.urlsafe_b64encode(np.asarray(array, dtype=dtype).tobytes()).decode()
