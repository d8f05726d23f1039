"""Coordinates for a network that has none."""

from walkscope.analysis import Analysis, Context, Engine, Result, Seed
from walkscope.arrays import Array
from walkscope.layout.forces import compute_layout
from walkscope.store.dataset import Dataset

QUICK_NODES = 200


class Layout(Analysis[Array]):
    name = "layout"
    title = "Layout"

    seed: Seed = 0

    def is_quick(self, context: Context) -> bool:
        return context.dataset.manifest.nodes <= QUICK_NODES

    def run(self, context: Context) -> Array:
        return compute_layout(context.network.adjacency, seed=self.seed, progress=context.progress)


class LayoutResult(Result[Array]):
    analysis: Layout

    def methods(self) -> str:
        return (
            "The network has no coordinates, so it is drawn in a force-directed 3D layout, started from pivot "
            f"multidimensional scaling of its hop distances (seed {self.analysis.seed}). Positions enter no measure."
        )


def positions_of(engine: Engine, dataset: Dataset) -> Array:
    """The network's own coordinates, or else its layout, which is computed if need be."""
    own = dataset.network.positions
    return engine.result(Layout().on(dataset)).value if own is None else own
