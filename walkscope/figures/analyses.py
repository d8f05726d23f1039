"""The picture on a dataset's card."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from walkscope.analysis import Analysis, Context
from walkscope.arrays import Array
from walkscope.communities.analyses.diffusion import Diffusion
from walkscope.layout.analyses import Layout

QUICK_NODES = 500_000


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
        from walkscope.figures.thumbnail import thumbnail

        network = context.network
        positions = context.get(Layout()) if network.positions is None else network.positions
        labels = context.get(Diffusion()).labels if context.has(Diffusion()) else np.zeros(network.n_nodes, dtype=int)
        return np.frombuffer(thumbnail(network, positions, labels), dtype=np.uint8)
