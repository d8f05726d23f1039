"""The data that a viewer fetches for itself, and its exports."""

from urllib.parse import quote

from flask import Blueprint, Response, jsonify, request
from PIL import UnidentifiedImageError

from pages.kit.visit import Visit
from pages.server.visitor import current_store
from pages.viewer import nodes
from pages.viewer.packets import geometry_packet, tubes_packet
from pages.viewer.payload import geometry_key
from pages.viewer.printing import frame_bytes, ordered_figure
from walkscope.annotations.analyses import annotated_network
from walkscope.errors import InputError, NotFoundError
from walkscope.figures import paper
from walkscope.figures.columns import DatasetColumns
from walkscope.figures.placement import Placement
from walkscope.figures.theme import template
from walkscope.figures.tubes import has_tubes
from walkscope.network import Network
from walkscope.settings import settings

routes = Blueprint("viewer", __name__)
BINARY = "application/octet-stream"
LASTING = {"Cache-Control": "private, max-age=86400, immutable"}


@routes.get("/data/viewer/<dataset_id>/geometry/<key>")
def geometry(dataset_id: str, key: str) -> Response:
    content = geometry_packet(_network(dataset_id), _unchanged(dataset_id, key).positions())
    return Response(content, mimetype=BINARY, headers=LASTING)


@routes.get("/data/viewer/<dataset_id>/tubes/<key>")
def tubes(dataset_id: str, key: str) -> Response:
    visit = _unchanged(dataset_id, key)
    if not has_tubes(visit.network, place := Placement.at(visit.network, visit.positions())):
        raise NotFoundError("This network has no radii to draw tubes by.")
    return Response(tubes_packet(visit.network, place), mimetype=BINARY, headers=LASTING)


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


@routes.get("/data/viewer/<dataset_id>/columns")
def columns(dataset_id: str) -> Response:
    store = current_store()
    return jsonify(DatasetColumns(store, store.open(dataset_id)).offered())


@routes.post("/data/viewer/<dataset_id>/figure")
def figure(dataset_id: str) -> Response:
    frames = frame_bytes(current_store().open(dataset_id).manifest.nodes)
    request.max_content_length = settings().max_request_bytes + frames
    printed = ordered_figure(request.get_data())
    return Response(printed.content, mimetype=BINARY, headers={"Walkscope-Caution": quote(" ".join(printed.cautions))})


@routes.get("/data/paper")
def paper_sizes() -> Response:
    """For the form that exports, and for charts, which the browser draws itself."""
    chart = template()
    chart["layout"]["font"] |= {"family": ", ".join([*paper.FONTS, "sans-serif"]), "color": paper.INK}
    return jsonify(
        presets=[[name.replace("-", " ").capitalize(), width] for name, width in paper.WIDTHS.items()],
        width=paper.WIDTHS[paper.DEFAULT_WIDTH],
        dpi=paper.DEFAULT_DPI,
        widthLimits=paper.WIDTH_LIMITS,
        dpiLimits=paper.DPI_LIMITS,
        mostPixels=paper.MOST_PIXELS_ACROSS,
        pixelsPerMillimetre=paper.POINTS_PER_MM * chart["layout"]["font"]["size"] / paper.TYPE_POINTS,
        template=chart,
    )


@routes.post("/data/paper/<any(pdf, png, tiff):format>")
def reprint(format: str) -> Response:
    sheet = paper.Paper.of(format, *(request.args.get(name, 0.0, type=float) for name in ("width", "dpi")))
    if format == "pdf":
        from pages.viewer.chart_pdf import chart_pdf  # matplotlib is slow to import

        return Response(chart_pdf(request.get_data(), sheet), mimetype=BINARY)
    try:
        return Response(sheet.reprint(request.get_data()), mimetype=BINARY)
    except UnidentifiedImageError:
        raise InputError("The browser could not draw this chart. Choose a lower resolution.") from None


def _unchanged(dataset_id: str, key: str) -> Visit:
    visit = Visit(current_store(), {"dataset": dataset_id})
    if key != geometry_key(visit, visit.dataset):
        raise NotFoundError("This network has changed since the page was opened. Reload the page.")
    return visit


def _network(dataset_id: str) -> Network:
    store = current_store()
    return annotated_network(store, store.open(dataset_id))
