"""The viewer's Export. The page's scene is made again here, and printed as the browser says that it is seen."""

import json
import struct
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, NonNegativeInt

from pages.kit.page import PANELS, Picture
from pages.kit.visit import Awaited
from pages.server.visitor import visit_for
from pages.viewer.payload import Shown, shown
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.figures.paper import INK, Paper, Printed
from walkscope.figures.placement import Placement
from walkscope.figures.saving import CYTOSCAPE, saved
from walkscope.figures.scene import Groups, Links, Marks, Scene, Values
from walkscope.figures.view import Depth, HiddenShare, NodeSize, Shot, View

MOST_FRAMES, TABLE_CODES = 8, 2**16
UNREADABLE = "The request for a figure cannot be read. Reload the page."
Measure = Annotated[float, Field(ge=-1e9, le=1e9)]
Text = Annotated[str, Field(max_length=300)]
Triple = tuple[Measure, Measure, Measure]


class Frame(BaseModel):
    """A moment of a walk. Its values come from the browser, which has them already."""

    title: Text
    span: tuple[FiniteFloat, FiniteFloat]
    caption: list[Text] = Field(max_length=4)


class Order(BaseModel):
    """What assets/viewer/export.js asks for."""

    panel: str
    state: dict[str, Any]
    format: str
    width: FiniteFloat
    dpi: FiniteFloat
    axes: tuple[Triple, Triple, Triple]
    window: tuple[Measure, Measure, Measure, Measure]
    zoom: float = Field(ge=0.001, le=1e4)
    slab: tuple[Measure, Measure, Measure, Measure]
    named: list[NonNegativeInt]
    moved: dict[int, tuple[Measure, Measure]]
    rings: list[NonNegativeInt]
    rings_title: Text
    clicked: NonNegativeInt | None
    log: bool
    edges: bool
    tubes: bool
    scale_bar: bool
    node_size: NodeSize
    depth: Depth
    hide: HiddenShare
    peaks: bool
    frames: list[Frame] = Field(max_length=MOST_FRAMES)


def frame_bytes(n_nodes: int, frames: int = MOST_FRAMES) -> int:
    """A table of float32 values, then for each frame every node's uint16 place in it."""
    return 4 * TABLE_CODES + 2 * n_nodes * frames if frames else 0


def ordered_figure(packet: bytes) -> Printed:
    try:
        (length,) = struct.unpack_from("<I", packet)
        header, body = json.loads(packet[8 : 8 + length]), packet[8 + length :]
    except (struct.error, ValueError):
        raise InputError(UNREADABLE) from None
    order = Order.model_validate(header)
    paper = None if order.format == CYTOSCAPE else Paper.of(order.format, order.width, order.dpi)
    seen, place = _drawn_again(order)
    network = seen.columns.network
    nodes = [*order.named, *order.rings, order.clicked or 0]
    if max(nodes) >= network.n_nodes or len(body) != frame_bytes(network.n_nodes, len(order.frames)):
        raise InputError(UNREADABLE)

    options = order.model_dump(include=set(View.__dataclass_fields__) - {"axes", "named"})
    view = View(
        axes=np.array(order.axes), named=np.array(order.named, dtype=int), micrometres=seen.micrometres, **options
    )
    scene = _with_selection(seen.focused, order, network.edges, network.directed)
    shots = [
        Shot(
            network, place, replace(scene, colouring=_frame_colouring(frame, values, order, seen)), view, frame.caption
        )
        for frame, values in zip(order.frames, _frame_values(body, network.n_nodes), strict=True)
    ]
    return saved(shots or [Shot(network, place, _with_log(scene, order.log), view)], paper, seen.columns)


def _drawn_again(order: Order) -> tuple[Shown, Placement]:
    if order.panel not in PANELS or PANELS[order.panel].kind != "scene":
        raise InputError(UNREADABLE)
    visit = visit_for(order.state)
    try:
        picture = Picture.of(PANELS[order.panel].draw(visit))
        dataset = picture.dataset or visit.dataset
        seen = shown(visit, picture.scene, dataset, picture.select)
        if seen.diagram:
            return seen, seen.diagram.moved(order.moved)
        return seen, Placement.at(seen.columns.network, visit.positions(dataset))
    except Awaited:
        raise InputError("This picture is still being computed. Save it once it shows.") from None


def _frame_values(body: bytes, n_nodes: int) -> Array:
    if not body:
        return np.zeros((0, n_nodes))
    table = np.frombuffer(body, "<f4", TABLE_CODES)
    return table[np.frombuffer(body, "<u2", offset=table.nbytes).reshape(-1, n_nodes)]


def _frame_colouring(frame: Frame, values: Array, order: Order, seen: Shown) -> Values:
    return Values(values, frame.title, order.log, limits=frame.span, scale=seen.style.scale, faint_below=True)


def _with_log(scene: Scene, log: bool) -> Scene:
    """The viewer's switch governs the nodes' colour bar, or else the edges'."""

    def switched(colouring: Values | Groups | None) -> Values | Groups | None:
        return replace(colouring, log=log) if isinstance(colouring, Values) else colouring

    if scene.colouring is None and scene.edges:
        return replace(scene, edges=replace(scene.edges, colouring=switched(scene.edges.colouring)))
    return replace(scene, colouring=switched(scene.colouring))


def _with_selection(scene: Scene, order: Order, edges: Array, directed: bool) -> Scene:
    colours = iter(scene.overlay_colours())
    links = [replace(each, colour=next(colours)) for each in scene.links]
    marks = [replace(each, colour=next(colours)) for each in scene.marks]
    if order.rings:
        marks.insert(0, Marks(np.array(order.rings), order.rings_title, INK))
    if order.clicked is not None:
        marks.append(Marks(np.array([order.clicked]), "", INK))
        if order.edges:
            links.insert(0, Links(edges[(edges == order.clicked).any(axis=1)], "", INK, directed))
    return replace(scene, links=links, marks=marks)
