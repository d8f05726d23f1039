"""A scene as the browser's viewer takes it."""

from typing import Any

from pages.kit.addresses import link
from pages.kit.visit import Visit
from pages.viewer.packets import encode_scene
from walkscope.annotations.analyses import applied_files
from walkscope.figures.scene import Scene
from walkscope.layout.analyses import Layout
from walkscope.store.dataset import Dataset
from walkscope.store.result import digest


def scene_payload(visit: Visit, scene: Scene, dataset: Dataset) -> dict[str, Any]:
    """The geometry is not in it: the browser fetches that once, and keeps it under its key."""
    urls = {name: link(f"/data/viewer/{dataset.id}/{name}") for name in ("names", "search", "attributes")}
    urls["geometry"] = link(f"/data/viewer/{dataset.id}/geometry/{geometry_key(visit, dataset)}")
    return encode_scene(scene) | {"urls": urls, "name": dataset.name}


def geometry_key(visit: Visit, dataset: Dataset) -> str:
    """Changes with the positions, names and attributes. Waits for the layout, if the network needs one."""
    manifest, layout = dataset.manifest, None
    if not manifest.has_positions:
        visit.positions(dataset)
        layout = visit.engine.locate(Layout().on(dataset)).key
    annotations = [each.id for each in applied_files(visit.store, dataset)]
    return digest([manifest.graph, manifest.node_table, layout, annotations])
