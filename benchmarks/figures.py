"""Saving `conduit` as a two-column figure at 300 dpi, coloured by a field, as the viewer's Export does.

The peer is the plainest picture that matplotlib can give of the same nodes: one scatter, with no depth order, legend or
edges, saved in the same format and size. The figure is timed as it opens, without edges, and with them.
"""

import io
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.harness import Measurement, timed
from walkscope import GraphObject
from walkscope.generators.voronoi import conduit

MOST_SECONDS, MOST_MEGABYTES = 10, 20


def run() -> list[Measurement]:
    return measured(GraphObject(conduit()))


def measured(g: GraphObject) -> list[Measurement]:
    positions = np.asarray(g.positions)
    values = np.sin(6 * positions[:, 0] / np.ptp(positions[:, 0]))

    def scatter() -> None:
        figure = Figure((183 / 25.4, 5))
        figure.add_axes((0, 0, 1, 1)).scatter(
            positions[:, 0], positions[:, 1], c=values, s=1, linewidths=0, rasterized=True
        )
        figure.savefig(io.BytesIO(), format="svg", dpi=300)

    found, seconds = [], {}
    with tempfile.TemporaryDirectory() as folder:
        for format, edges in (("svg", False), ("pdf", False), ("svg", True)):
            path = Path(folder) / f"conduit.{format}"
            taken = seconds[format, edges] = timed(partial(g.save_figure, path, values, edges=edges))[0]
            megabytes = path.stat().st_size / 1e6
            work = f"Save conduit as {format.upper()}{', with its edges' * edges}"
            target, met = (
                f"{MOST_SECONDS} s and {MOST_MEGABYTES} MB",
                taken <= MOST_SECONDS and megabytes <= MOST_MEGABYTES,
            )
            found.append(Measurement(work, f"{taken:.1f} s, {megabytes:.1f} MB", target, met))
    ratio = seconds["svg", False] / timed(scatter)[0]
    return [*found, Measurement("Save conduit as SVG, against a bare scatter", f"{ratio:.1f}×", "recorded", None)]
