"""The picture on a dataset's card."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from walkscope.analysis import Analysis, Context
from walkscope.arrays import Array
from walkscope.communities.analyses.diffusion import Diffusion
from walkscope.figures.paper import POINTS_PER_MM, Paper
from walkscope.figures.placement import Placement
from walkscope.figures.scene import Groups, Scene
from walkscope.figures.view import Shot, View
from walkscope.layout.analyses import Layout
from walkscope.network import subnetwork

QUICK_NODES = 500_000
MOST_NODES, MOST_EDGES = 40_000, 50_000
PAPER, HEIGHT_POINTS = Paper("png", 260.1 / POINTS_PER_MM, 144), 150.1
"""520 × 300 pixels."""


class Thumbnail(Analysis[Array]):
    """Its value is the bytes of a PNG."""

    name = "thumbnail"
    title = "Picture"
    uses_node_table = True

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        layout: list[Analysis[Any]] = [] if context.dataset.manifest.has_positions else [Layout()]
        return [*layout, Diffusion()] if context.has(Diffusion()) else layout

    def is_quick(self, context: Context) -> bool:
        return context.dataset.manifest.nodes <= QUICK_NODES

    def run(self, context: Context) -> Array:
        from walkscope.figures.printing import print_marks

        network = context.network
        place = Placement.at(network, context.get(Layout()) if network.positions is None else network.positions)
        labels = context.get(Diffusion()).labels if context.has(Diffusion()) else np.zeros(network.n_nodes, dtype=int)
        if network.n_nodes > MOST_NODES:
            kept = np.sort(np.random.default_rng(0).choice(network.n_nodes, MOST_NODES, replace=False))
            network, labels = subnetwork(network, kept), labels[kept]
            place = replace(place, points=place.points[kept], is_anatomy=False)
        view = View(named=np.zeros(0, dtype=int), edges=network.n_edges <= MOST_EDGES, node_size=1.3, depth=0)
        shot = Shot(network, place, Scene(Groups(labels, "")), view)
        return np.frombuffer(print_marks(shot, PAPER, HEIGHT_POINTS), dtype=np.uint8)
