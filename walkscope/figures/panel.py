"""One panel of a figure: how a shot falls on the paper, and how large its marks are. Measures are in points."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from walkscope.arrays import Array
from walkscope.figures.painting import FAINT
from walkscope.figures.paper import TYPE_POINTS
from walkscope.figures.scene import radius_factor
from walkscope.figures.view import Shot

MARGIN = 9
SMALLEST_RADIUS, LARGEST_RADIUS = 0.25, 6.5
NODE_EMS = 0.44


def extent(shot: Shot) -> tuple[Array, Array]:
    """The lower left and upper right corners of what is shown: the view's window, less the blank paper in it."""
    place = shot.placement
    body = shot.present & (np.linalg.norm(place.points, axis=1) <= place.reach)
    seen = shot.seen[body if body.any() else slice(None), :2]
    low, high = seen.min(axis=0), seen.max(axis=0)
    if place.em:
        low, high = np.minimum(low - 2 * place.em, -place.half_sides[:2]), np.maximum(high, place.half_sides[:2])
    elif shot.shows_tubes:
        widest = min(0.2, np.max(np.asarray(shot.network.segments.radii)) / place.radius)
        lines = shot.network.segments.centre_lines
        if lines is not None and shot.present.all() and body.all():
            seen = (lines.points - place.centre) / place.radius @ shot.axes[:2].T
        low, high = seen.min(axis=0) - widest, seen.max(axis=0) + widest
    spare = np.maximum(0.1 - (high - low), 0) / 2
    low, high = low - spare, high + spare
    if (window := shot.view.window) is None:
        return low, high
    inner_low, inner_high = np.maximum(low, window[:2]), np.minimum(high, window[2:])
    return (inner_low, inner_high) if (inner_low < inner_high).all() else (np.array(window[:2]), np.array(window[2:]))


@dataclass(frozen=True, eq=False)
class Panel:
    """y runs down the page."""

    shot: Shot
    corner: Array
    size: Array
    scale: float
    middle: Array
    area: float

    @classmethod
    def fitted(cls, shot: Shot, corner: Array, width: float, most_height: float) -> "Panel":
        low, high = extent(shot)
        margin = min(MARGIN if len(shot.named) == 0 or shot.is_diagram else 2 * MARGIN, 0.06 * width)
        scale = float(((np.array([width, most_height]) - 2 * margin) / (high - low)).min())
        if shot.placement.em:
            scale = min(scale, 3 * TYPE_POINTS / shot.placement.em)  # a few nodes need not fill the page
        size = np.array([width, scale * (high - low)[1] + 2 * margin])
        whole = np.ptp(np.quantile(shot.seen[:: 1 + len(shot.seen) // 20_000, :2], [0.01, 0.99], axis=0), axis=0)
        area = np.pi / 4 * np.maximum(whole, 0.5).prod() * (scale / shot.view.zoom) ** 2
        return cls(shot, corner, size, scale, (low + high) / 2, float(area))

    def on_paper(self, seen: Array) -> Array:
        return self.corner + self.size / 2 + (seen[..., :2] - self.middle) * [self.scale, -self.scale]

    @cached_property
    def frame(self) -> tuple[Array, Array]:
        """The corners of the part that is drawn on. What lay beyond the screen's edge stays out."""
        first, last = self.corner, self.corner + self.size
        if self.shot.view.window is None:
            return first, last
        left, bottom, right, top = self.shot.view.window
        corners = self.on_paper(np.array([[left, top], [right, bottom]]))
        return np.maximum(first, corners[0]), np.minimum(last, corners[1])

    def holds(self, spots: Array, spare: float | Array = 0) -> Array:
        first, last = self.frame
        return ((last - first)[:, None] / 2 + spare >= np.abs(spots - (first + last) / 2).T).all(axis=0)

    @cached_property
    def spots(self) -> Array:
        return self.on_paper(self.shot.seen)

    @property
    def type_points(self) -> float:
        em = self.shot.placement.em
        return min(TYPE_POINTS, em * self.scale) if em else TYPE_POINTS

    @cached_property
    def typical_radius(self) -> float:
        shot, count = self.shot, self.shot.network.n_nodes
        if shot.placement.em:
            return shot.view.node_size * min(LARGEST_RADIUS, NODE_EMS * shot.placement.em * self.scale)
        enlarged = self._radius_among(np.sqrt(count * max(1, shot.in_focus.sum())), min(1, shot.view.zoom))
        steps_back = shot.is_of_edges and shot.scene.sizes is None
        return max(enlarged, self._radius_among(count, shot.view.zoom)) * (0.3 if steps_back else 1)

    @property
    def faint_radius(self) -> float:
        if self.shot.is_diagram:
            return 0.55 * self.typical_radius
        return max(SMALLEST_RADIUS, 0.55 * self._radius_among(self.shot.network.n_nodes, self.shot.view.zoom))

    @property
    def faint_opacity(self) -> float:
        if self.shot.is_diagram:
            return 0.6
        count = self.shot.network.n_nodes
        cover = count * np.pi * self.faint_radius**2 / (self.area * max(self.shot.view.zoom**2, 0.1))
        return float(np.clip(0.3 / cover, 0.03, np.clip(5 * count**-0.3, 0.12, 0.6)))

    def sized_radius(self, levels: Array) -> Array:
        return self.typical_radius * radius_factor(levels)

    @cached_property
    def radii(self) -> Array:
        painted, sizes = self.shot.painted, self.shot.scene.sizes
        prominent = self.typical_radius * (0.68 + 0.72 * painted.palette[painted.codes, 3])
        radii = prominent if sizes is None else self.sized_radius(sizes.levels())
        return np.where(painted.codes == FAINT, self.faint_radius, radii)

    def line_style(self, pairs: Array, widest: float) -> tuple[float, float]:
        """The width and opacity of lines, which grow thinner and paler as they cover more of the picture."""
        stride, zoom = 1 + len(pairs) // 20_000, self.shot.view.zoom
        lengths = np.linalg.norm(np.subtract(*self.shot.placement.points[pairs[::stride].T]), axis=1)
        area = self.size.prod() if self.shot.is_diagram else self.area * max(zoom, 0.3) * zoom
        cover = max(1e-9, stride * np.minimum(lengths, 2).sum() * self.scale / area)
        width = float(np.clip(0.3 / cover, min(0.3, widest), widest))
        ink = 0.16 if self.shot.is_diagram else 0.42  # names must read over a diagram's edges
        return width, float(np.clip(ink / (cover * width) ** 0.9, 0.04, 0.9))

    def hazed(self, colours: Array, seen: Array) -> Array:
        """Far things fade towards the paper, and so do outliers."""
        shot = self.shot
        if shot.is_diagram:
            return colours
        fog = 0.2 if shot.painted.bar or shot.painted_edges or shot.in_focus.mean() < 0.3 else 0.33
        fog = 0 if shot.placement.is_flat or shot.view.peaks else fog * shot.view.depth * (1 + 0.5 * shot.shows_tubes)
        stray = 0.5 * smooth_step(1, 1.15, np.linalg.norm(seen, axis=1) / shot.placement.reach)
        haze = np.maximum(min(fog, 0.9) * (1 - smooth_step(-0.9, 0.7, seen[:, 2])), stray)[:, None]
        return colours + haze * (1 - colours)

    def _radius_among(self, count: float, zoom: float) -> float:
        share = min(0.029 * (max(count, 34) / 34) ** -0.2, 0.42 / np.sqrt(count) if self.shot.placement.is_flat else 1)
        radius = share * np.sqrt(self.area / np.pi) * zoom**0.6
        return self.shot.view.node_size * float(np.clip(radius, SMALLEST_RADIUS, LARGEST_RADIUS))


def smooth_step(low: float, high: float, values: Array) -> Array:
    share = np.clip((values - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)
