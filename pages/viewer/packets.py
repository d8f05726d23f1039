"""What the viewer is sent: scenes as JSON with arrays in base64, and large arrays as binary packets."""

import base64
import json
import struct
from typing import Any

import numpy as np

from walkscope.arrays import Array
from walkscope.figures import palette
from walkscope.figures.placement import Placement
from walkscope.figures.scene import ColouredEdges, Groups, Scene, Sizes, Values
from walkscope.figures.tubes import has_tubes, tubes_of
from walkscope.layout.flat import LONGEST_NAME
from walkscope.network import Network
from walkscope.store.result import digest

NAMES_SENT_AT_ONCE = 5_000


def packet(header: dict[str, Any], *arrays: Array) -> bytes:
    """Two little-endian uint32 lengths, then the header as JSON, then the arrays' bytes."""
    text = json.dumps(header, allow_nan=False).encode()
    lengths = struct.pack("<II", len(text), sum(array.nbytes for array in arrays))
    return b"".join([lengths, text, *(array.tobytes() for array in arrays)])


def geometry_packet(network: Network, positions: Array) -> bytes:
    """Positions are centred and scaled before they become float32, which would blur large coordinates."""
    place = Placement.at(network, positions)
    header = {
        "nodes": network.n_nodes,
        "directed": network.directed,
        "flat": place.is_flat,
        "centre": place.centre.tolist(),
        "radius": place.radius,
        "halfSides": place.half_sides.tolist(),
        "reach": place.reach,
        "isAnatomy": place.is_anatomy,
        "hasTubes": has_tubes(network, place),
        "unit": network.unit,
        "names": network.display_names.tolist() if network.n_nodes <= NAMES_SENT_AT_ONCE else None,
    }
    return packet(header, place.points.astype("<f4"), network.edges.astype("<u4"))


def tubes_packet(network: Network, place: Placement) -> bytes:
    """Each point's place and radius, then its segment and its share of the way along it; then the segments' ends."""
    tubes = tubes_of(network, place)
    points, owners = np.column_stack([tubes.points, tubes.radii]), np.column_stack([tubes.owners, tubes.shares])
    arrays = points.astype("<f4"), owners.astype("<f4"), network.segments.ends.astype("<u4")
    return packet({"points": len(points)}, *arrays)


def encode_diagram(network: Network, diagram: Placement) -> dict[str, Any]:
    assert diagram.nodes is not None
    places = diagram.points[diagram.nodes, :2].round(5).tolist()
    return {
        "key": digest([diagram.nodes.tolist(), network.n_edges])[:6],
        "nodes": diagram.nodes.tolist(),
        "names": network.display_names[diagram.nodes].tolist(),
        "places": places,
        "halfSides": diagram.half_sides.tolist(),
        "em": diagram.em,
        "longestName": LONGEST_NAME,
    }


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
        "sizes": scene.sizes and {"levels": _base64(np.rint(255 * scene.sizes.levels()), "u1"), **_key(scene.sizes)},
        "showEdges": scene.show_edges,
        "palette": {
            "grey": palette.GREY,
            "plain": palette.PLAIN,
            "vessel": palette.VESSEL,
            "sequential": palette.SEQUENTIAL,
            "sequentialOnDark": palette.SEQUENTIAL_ON_DARK,
            "scales": list(palette.SCALES),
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
    placed = colouring.values[colouring.values > 0] if colouring.log else colouring.values
    return {
        "kind": "values",
        "title": colouring.title,
        "values": _base64(colouring.values, "<f4"),
        "log": colouring.log,
        "whole": not (colouring.values > np.floor(colouring.values)).any(),
        "capped": bool(colouring.limits and (colouring.values > colouring.limits[1]).any()),
        "floored": bool(colouring.limits and (placed < colouring.limits[0]).any()),
        "stops": None if colouring.stops == palette.SEQUENTIAL else colouring.stops,
        "missing": colouring.missing,
        "diverging": colouring.diverging,
        "linearSpan": colouring.span(log=False),
        "logSpan": None if colouring.diverging and not colouring.log else colouring.span(log=True),
    }


def _encode_edges(edges: ColouredEdges) -> dict[str, Any]:
    """A pair's shape is one byte: the level of its width up to 63, 64 more if negative, and 128 more with an arrow."""
    levels = np.full(len(edges.pairs), 0.5) if edges.widths is None else edges.widths.levels()
    return {
        "pairs": _base64(edges.pairs, "<u4"),
        "colouring": edges.colouring and encode_colouring(edges.colouring),
        "shapes": _base64(
            np.rint(63 * levels) + 64 * np.asarray(edges.negative) + 128 * np.asarray(edges.arrows), "u1"
        ),
        "widths": edges.widths and _key(edges.widths),
        "isSigned": bool(np.any(edges.negative)),
        "hasArrows": bool(np.any(edges.arrows)),
    }


def _key(sizes: Sizes) -> dict[str, Any]:
    return {"title": sizes.title, "key": sizes.key()}


def _base64(array: Array, dtype: str) -> str:
    """In the URL-safe alphabet, since Dash writes each "/" as six characters."""
    return base64.urlsafe_b64encode(np.asarray(array, dtype=dtype).tobytes()).decode()
