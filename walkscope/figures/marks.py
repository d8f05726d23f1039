"""A panel's nodes, edges, tubes, links and rings, drawn with matplotlib from the back to the front."""

from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from walkscope.arrays import Array
from walkscope.figures.layers import Layers
from walkscope.figures.painting import FAINT, FAINT_COLOUR, FIRST, rgb
from walkscope.figures.panel import Panel, smooth_step
from walkscope.figures.scene import ColouredEdges, width_factor
from walkscope.figures.tube_marks import draw_tubes

MOST_OUTLINED, DEPTH_SLICES = 3_000, 16
EDGE_COLOUR, DASHES = "#5c6878", (0, (3, 2))
LIGHT = np.array([-0.35, 0.45, 0.82])


def edge_width(panel: Panel, edges: ColouredEdges, levels: Array | None = None) -> Array:
    pairs = edges.pairs[panel.shot.present[edges.pairs].all(axis=1)]
    width, _ = panel.line_style(pairs, 1.3 if edges.widths else 1 if edges.colouring else 0.6)
    if levels is None:
        levels = np.full(len(edges.pairs), 0.5) if edges.widths is None else edges.widths.levels()
    return width * width_factor(levels)


class Marks:
    def __init__(self, axes: Axes, panel: Panel) -> None:
        self.panel, self.shot, self.layers = panel, panel.shot, Layers(axes, panel)
        painted = self.shot.painted
        self.is_solid = painted.codes != FAINT
        self.depths = self.shot.seen[:, 2]
        if self.shot.view.peaks and painted.bar:
            self.depths = 6 * painted.palette[painted.codes, 3] + 0.002 * self.depths
        # Among many nodes, edges must pass in front of the far ones. Among few, they would only cross them out.
        is_deep = self.shot.network.n_nodes > MOST_OUTLINED and not self.shot.placement.is_flat
        self.cuts = np.quantile(self.depths, np.linspace(0, 1, DEPTH_SLICES + 1)[1:-1]) if is_deep else np.zeros(0)

    def draw(self) -> None:
        shot = self.shot
        if shot.shows_tubes:
            draw_tubes(self.layers, self.panel)
        elif shot.edges:
            self._styled_edges(shot.edges)
        elif shot.shows_edges:
            self._plain_edges()
        if not shot.shows_tubes or shot.scene.sizes is not None:
            self._nodes()
        self._overlays()
        self.layers.lay_down()

    def _nodes(self) -> None:
        shot, panel = self.shot, self.panel
        drawn = shot.present & panel.holds(panel.spots, panel.radii)
        faint = np.flatnonzero(drawn & ~self.is_solid)
        self.layers.discs(
            -1, faint, panel.radii[faint], facecolors=[(*rgb(FAINT_COLOUR), panel.faint_opacity)], linewidths=0
        )
        nodes = np.flatnonzero(drawn & self.is_solid)
        nodes = nodes[np.argsort(self.depths[nodes], kind="stable")]
        colours = shot.painted.colours[nodes]
        if not (shot.placement.is_flat or shot.painted.bar):  # a dense network is lit as one body
            bulk = shot.in_focus.mean() * np.clip(0.15 * np.log10(shot.network.n_nodes / 2000), 0, 0.3)
            colours = (colours * (1 + bulk * (shot.seen[nodes] @ LIGHT - 0.7))[:, None]).clip(0, 1)
        fills, rims = (panel.hazed(shade * colours, shot.seen[nodes]) for shade in (1, 0.6))
        rim_width = min(0.45, 0.2 * panel.typical_radius) * (panel.typical_radius > 0.7)
        for order, part in self._slices(self.depths[nodes]):
            look = {"facecolors": fills[part], "edgecolors": rims[part] if rim_width else "none"}
            self.layers.discs(
                order + 0.5, nodes[part], panel.radii[nodes[part]], linewidths=rim_width, gid="nodes", **look
            )

    def _plain_edges(self) -> None:
        shot, panel = self.shot, self.panel
        pairs = shot.network.edges[self._drawn(shot.network.edges)]
        is_large = shot.network.n_nodes > 300 and not shot.is_diagram
        solid = self.is_solid[pairs].all(axis=1)
        widest = float(np.clip(0.8 * panel.typical_radius, 0.4, 2)) if is_large else 0.6
        width, opacity = panel.line_style(pairs[solid], widest)
        # In a mesh the edges are the network's body, and take the colours of their nodes.
        codes = shot.painted.codes[pairs]
        is_tinted = is_large & (codes.min(axis=1) >= FIRST) & (bool(shot.painted.bar) | (codes[:, 0] == codes[:, 1]))
        tints = shot.painted.palette[codes.sum(axis=1) // 2, :3]
        colours = rgb(EDGE_COLOUR) + 0.8 * is_tinted[:, None] * (tints - rgb(EDGE_COLOUR))
        opacity *= (1 if is_large else 0.7) * (0.6 if shot.scene.links else 1)
        self._edges(pairs, solid, colours, opacity, np.full(len(pairs), width), shot.network.directed, False)

    def _styled_edges(self, edges: ColouredEdges) -> None:
        rows, painted = self._drawn(edges.pairs), self.shot.painted_edges
        pairs = np.asarray(edges.pairs)[rows]
        solid = self.is_solid[pairs].all(axis=1) & (painted.codes[rows] != FAINT if painted else True)
        colours = painted.colours[rows] if painted else np.tile(rgb(EDGE_COLOUR), (len(rows), 1))
        opacity = 1 if painted else 0.7 * self.panel.line_style(pairs, 0.6)[1]
        arrows, negative = (np.broadcast_to(each, len(edges.pairs))[rows] for each in (edges.arrows, edges.negative))
        self._edges(pairs, solid, colours, opacity, edge_width(self.panel, edges)[rows], arrows, negative)

    def _edges(
        self, pairs: Array, solid: Array, colours: Array, opacity: float, widths: Array, arrows: Any, negative: Any
    ) -> None:
        shot, panel = self.shot, self.panel
        faint_width, faint_opacity = panel.line_style(pairs, 0.4)
        faint_opacity = min(0.55 * faint_opacity**1.5, panel.faint_opacity)
        self.layers.strokes(-2, panel.spots[pairs[~solid]], [(*rgb(FAINT_COLOUR), faint_opacity)], faint_width)
        farthest = np.linalg.norm(shot.seen[pairs], axis=2).max(axis=1, initial=0) / shot.placement.reach
        opacities = opacity * (1 - 0.85 * smooth_step(1, 1.3, farthest))
        colours = np.column_stack([panel.hazed(colours, shot.seen[pairs].mean(axis=1)), opacities])
        depths = self.depths[pairs].min(axis=1)
        rows = np.flatnonzero(solid)[np.lexsort((widths[solid], depths[solid]))]
        arrows, negative = (np.broadcast_to(each, len(pairs)) for each in (arrows, negative))
        for order, part in self._slices(depths[rows]):
            own = rows[part]
            self._lines(order, pairs[own], colours[own], widths[own], arrows[own], negative[own])

    def _lines(self, order: float, pairs: Array, colours: Array, widths: Array, arrows: Array, negative: Array) -> None:
        """An arrow stops at its node's rim. One that is too short has no head."""
        ends, radii = self.panel.spots[pairs], self.panel.radii[pairs[:, 1]] * (not self.shot.shows_tubes)
        spans = np.maximum(np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1), 1e-9)
        along = (ends[:, 1] - ends[:, 0]) / spans[:, None]
        heads = np.clip(0.9 * self.panel.typical_radius, 1.6, 4.5) + 2 * widths
        arrows = arrows & (spans > radii + 1.5 * heads)
        tips = ends[:, 1] - (radii + 0.4 + 1.5 * negative)[:, None] * along
        backs = tips - np.where(negative, np.maximum(0.8, widths), heads)[:, None] * along
        sides = along[:, ::-1] * [1, -1] * (np.where(negative, 0.55, 0.36) * heads)[:, None]
        blunt = sides * negative[:, None]
        ends[arrows, 1] = backs[arrows]
        self.layers.strokes(order, ends[~negative], colours[~negative], widths[~negative], gid="edges")
        for width in np.unique(rounded := np.round(widths[negative], 1).clip(0.1)):
            own = np.flatnonzero(negative)[rounded == width]
            self.layers.strokes(order, ends[own], colours[own], width, linestyles=[DASHES], gid="negative-edges")
        if arrows.any():
            corners = np.stack([backs + sides, tips + blunt, tips - blunt, backs - sides], axis=1)[arrows]
            fills = colours[arrows] ** [1, 1, 1, 0.5]
            self.layers.heads(order, corners, facecolors=fills, linewidths=0)

    def _overlays(self) -> None:
        shot, panel, colours = self.shot, self.panel, iter(self.shot.scene.overlay_colours())
        for links in shot.scene.links:
            pairs = np.reshape(links.pairs, (-1, 2)).astype(int)
            pairs = pairs[self._drawn(pairs)]
            width, opacity = panel.line_style(pairs, 2.4 if shot.edges and len(pairs) < 100 else 1.2)
            width, opacity = (width, max(opacity, 0.8 * shot.is_diagram)) if links.title else (0.6 * width, 0.55)
            ones = np.ones(len(pairs), dtype=bool)
            shades = np.tile([*rgb(next(colours)), opacity], (len(pairs), 1))
            self._lines(len(self.cuts) + 0.3, pairs, shades, width * ones, ones & links.arrows, ~ones)
        for marks in shot.scene.marks:
            nodes = np.asarray(marks.nodes, dtype=int)
            nodes = nodes[shot.present[nodes]]
            gap = 0.5 if len(nodes) > 200 else min(1.4, 0.2 * panel.type_points)
            radii = panel.radii[nodes]
            for colour, width in (("white", 1.1 * gap), (next(colours), 0.7 * gap)):
                look = {"facecolors": "none", "edgecolors": colour, "linewidths": width}
                self.layers.discs(DEPTH_SLICES + 1, nodes, radii + gap, gid="rings", **look)

    def _drawn(self, pairs: Array) -> Array:
        """The rows of the pairs that can show on the panel."""
        panel, pairs = self.panel, np.asarray(pairs)
        ends = panel.spots[pairs] - panel.corner
        crosses = ((ends.max(axis=1) >= 0) & (ends.min(axis=1) <= panel.size)).all(axis=1)
        return np.flatnonzero(self.shot.present[pairs].all(axis=1) & crosses)

    def _slices(self, rising: Array) -> list[tuple[int, slice]]:
        bounds = pairwise([0, *np.searchsorted(rising, self.cuts), len(rising)])
        return [(order, slice(start, stop)) for order, (start, stop) in enumerate(bounds) if stop > start]
