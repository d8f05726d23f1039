"""A scene as the browser's viewer takes it, in the style that the address asks for."""

from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qsl

import numpy as np

from pages.kit.addresses import link
from pages.kit.units import typed_unit
from pages.kit.visit import Visit
from pages.viewer.packets import encode_diagram, encode_scene
from walkscope.annotations.analyses import applied_files
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.figures.columns import DatasetColumns
from walkscope.figures.palette import SCALES
from walkscope.figures.placement import MOST_FLAT, Placement, diagram_nodes
from walkscope.figures.scene import Scene
from walkscope.figures.style import Style, checked, styled
from walkscope.layout.analyses import Layout
from walkscope.store.dataset import Dataset
from walkscope.store.result import digest

OWN_SELECT_KEY = "node"


@dataclass(frozen=True)
class Shown:
    """What a viewer shows, and so what its export does."""

    columns: DatasetColumns
    scene: Scene
    style: Style
    alone: Array | None
    diagram: Placement | None
    problem: str
    micrometres: float | None

    @property
    def focused(self) -> Scene:
        if self.alone is None:
            return self.scene
        return replace(self.scene, focus=np.isin(np.arange(self.columns.network.n_nodes), self.alone))


def shown(visit: Visit, scene: Scene, dataset: Dataset, select: str) -> Shown:
    """A style that cannot be used leaves the page's own picture, and says why."""
    columns, is_own = DatasetColumns(visit.store, dataset), select == OWN_SELECT_KEY
    alone = visit.selection.nodes if is_own and visit.get("alone") and visit.selection else None
    choices = dict(parse_qsl(visit.get("style" if is_own else f"{select}-style") or ""))
    style, problem, nodes = Style(), "", diagram_nodes(columns.network, None, alone)
    try:
        style = checked(Style, choices)
        nodes = diagram_nodes(columns.network, style.layout, alone)
        scene = styled(scene, style, columns.network, columns)
    except InputError as error:
        style, problem, scene = Style(), str(error), styled(scene, Style(), columns.network, columns)
    diagram = None if nodes is None else Placement.diagram(columns.network, nodes)
    return Shown(columns, scene, style, alone, diagram, problem, typed_unit(visit, dataset))


def scene_payload(visit: Visit, scene: Scene, dataset: Dataset, select: str = OWN_SELECT_KEY) -> dict[str, Any]:
    """The geometry is not in it: the browser fetches that once, and keeps it under its key."""
    urls = {name: link(f"/data/viewer/{dataset.id}/{name}") for name in ("names", "search", "columns", "figure")}
    key = geometry_key(visit, dataset)
    urls |= {name: link(f"/data/viewer/{dataset.id}/{name}/{key}") for name in ("geometry", "tubes")}
    seen = shown(visit, scene, dataset, select)
    style, network = seen.style, seen.columns.network
    own = scene.colouring or (scene.edges and scene.edges.colouring)
    return encode_scene(seen.scene) | {
        "urls": urls,
        "name": dataset.name,
        "selectKey": select,
        "ownTitle": own and own.title,
        "diagram": seen.diagram and encode_diagram(network, seen.diagram),
        "canBeFlat": (network.n_nodes if seen.alone is None else len(seen.alone)) <= MOST_FLAT,
        "isRecoloured": bool(style.colour),
        "frameBar": {"stops": SCALES.get(style.scale or ""), "low": style.low, "high": style.high},
        "problem": seen.problem,
        "micrometres": seen.micrometres,
    }


def geometry_key(visit: Visit, dataset: Dataset) -> str:
    """Changes with the positions, names and attributes. Waits for the layout, if the network needs one."""
    manifest, layout = dataset.manifest, None
    if not manifest.has_positions:
        visit.positions(dataset)
        layout = visit.engine.locate(Layout().on(dataset)).key
    annotations = [each.id for each in applied_files(visit.store, dataset)]
    return digest([manifest.graph, manifest.node_table, layout, annotations])
