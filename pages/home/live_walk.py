"""The walk that Home opens on. It needs no dataset, job or kernel, so it plays during the very first start.

assets/viewer/walk/live.js shows it.
"""

from functools import cache

import numpy as np
from flask import Response

from pages.kit.addresses import link
from pages.viewer.packets import encode_scene, geometry_packet, packet, tubes_packet
from pages.viewer.routes import BINARY, routes
from walkscope.figures.placement import Placement
from walkscope.figures.scene import Scene, Values
from walkscope.generators.microcirculation import ARTERIOLE, microcirculation
from walkscope.walk.dense import dense_fields
from walkscope.walk.medium import medium_of
from walkscope.walk.walker import SPEED

MINUTES = np.geomspace(10, 2400, 48)
BAR = (3e-5, 1e-2)


def address(part: str) -> str:
    return link(f"/data/live-walk/{part}")


@routes.get("/data/live-walk/<any(geometry, tubes, film):part>")
def live_walk(part: str) -> Response:
    return Response(_packets()[part], mimetype=BINARY)


@cache
def _packets() -> dict[str, bytes]:
    network = microcirculation()
    assert network.positions is not None
    fields = dense_fields(medium_of(network, "crawl"), ARTERIOLE, SPEED * MINUTES)
    scene = encode_scene(Scene(Values(fields[0], "Chance of finding the cell", log=True, limits=BAR)))
    urls = {part: address(part) for part in ("geometry", "tubes")}
    film = {"scene": scene | {"urls": urls, "selectKey": "live"}, "seconds": (60 * MINUTES).tolist()}
    return {
        "geometry": geometry_packet(network, network.positions),
        "tubes": tubes_packet(network, Placement.at(network, network.positions)),
        "film": packet(film, fields.astype("<f4")),
    }
