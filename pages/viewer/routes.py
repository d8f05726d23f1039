"""The data that a viewer fetches for itself."""

from flask import Blueprint, Response, jsonify, request

from pages.kit.visit import Visit
from pages.server.visitor import current_store
from pages.viewer import nodes
from pages.viewer.packets import encode_colouring, geometry_packet
from pages.viewer.payload import geometry_key
from walkscope.annotations.analyses import annotated_network
from walkscope.errors import InputError, NotFoundError
from walkscope.network import Network
from walkscope.selection import node_attributes

routes = Blueprint("viewer", __name__)
BINARY = "application/octet-stream"


@routes.get("/data/viewer/<dataset_id>/geometry/<key>")
def geometry(dataset_id: str, key: str) -> Response:
    visit = Visit(current_store(), {"dataset": dataset_id})
    if key != geometry_key(visit, visit.dataset):
        raise NotFoundError("This network has changed since the page was opened. Reload the page.")
    content = geometry_packet(_network(dataset_id), visit.positions())
    return Response(content, mimetype=BINARY, headers={"Cache-Control": "private, max-age=86400, immutable"})


@routes.get("/data/viewer/<dataset_id>/names")
def names(dataset_id: str) -> Response:
    network = _network(dataset_id)
    numbers = request.args.get("nodes", "").split(",")
    if not all(text.isdecimal() and len(text) < 12 and int(text) < network.n_nodes for text in numbers):
        raise InputError(f"Nodes are numbered from 0 to {network.n_nodes - 1}.")
    return jsonify([network.display_names[int(text)] for text in numbers])


@routes.get("/data/viewer/<dataset_id>/search")
def search(dataset_id: str) -> Response:
    return jsonify(nodes.search(_network(dataset_id), request.args.get("text", "")))


@routes.get("/data/viewer/<dataset_id>/attributes/<int:number>")
def attribute(dataset_id: str, number: int) -> Response:
    attributes = list(node_attributes(_network(dataset_id)).items())
    if number >= len(attributes):
        raise NotFoundError("This network has no such attribute. Reload the page.")
    return jsonify(encode_colouring(nodes.attribute_colouring(*attributes[number])))


def _network(dataset_id: str) -> Network:
    store = current_store()
    return annotated_network(store, store.open(dataset_id))
