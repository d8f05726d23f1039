"""Tubes on paper: shaded strokes along the centre lines, from the farthest to the nearest."""

import numpy as np
import scipy

from walkscope.arrays import Array
from walkscope.figures.layers import MOST_VECTOR_MARKS, Layers
from walkscope.figures.painting import FAINT, FAINT_COLOUR, FIRST, rgb
from walkscope.figures.panel import Panel
from walkscope.figures.tubes import tubes_of
from walkscope.figures.view import Shot

MOST_SHADED_PIECES, WANTED_PIECES = 60_000, 20_000
USUAL_COATS, MOST_COATS, SPARE_STROKES = 4, 8, 0.9 * MOST_VECTOR_MARKS
"""Few tubes are drawn large, so they get as many coats as still leave them vectors."""


def draw_tubes(layers: Layers, panel: Panel) -> None:
    """Each piece is several strokes, narrower and brighter, and each coat lies a little nearer than the last."""
    shot = panel.shot
    tubes = tubes_of(shot.network, shot.placement)
    first = np.flatnonzero(np.diff(tubes.owners) == 0)
    lengths = np.linalg.norm(tubes.points[first + 1] - tubes.points[first], axis=1)
    step = max(lengths.sum() / WANTED_PIECES, 0.02 / shot.view.zoom)
    parts = np.ceil(lengths / step).clip(1, 50).astype(int)
    first, place = first.repeat(parts), np.arange(parts.sum()) - (np.cumsum(parts) - parts).repeat(parts)
    cuts = (place[:, None] + [0, 1]) / parts.repeat(parts)[:, None]
    points = tubes.points[first, None] + cuts[..., None] * (tubes.points[first + 1] - tubes.points[first])[:, None]
    shares = tubes.shares[first] + cuts.mean(axis=1) * (tubes.shares[first + 1] - tubes.shares[first])
    seen, widths = points @ shot.axes.T, np.maximum(2 * panel.scale * tubes.radii[first], 0.35)
    colours, solid = _colours(shot, tubes.owners[first], shares)
    ends, middles = panel.on_paper(seen), seen.mean(axis=1)
    drawn = shot.in_slab(points.mean(axis=1)) & panel.holds(ends.mean(axis=1), widths + step * panel.scale)

    faint, rows = drawn & ~solid, np.flatnonzero(drawn & solid)
    pale = panel.hazed(np.tile(0.45 * rgb(FAINT_COLOUR) + 0.55, (faint.sum(), 1)), middles[faint])
    layers.strokes(-2, ends[faint], pale, widths[faint], capstyle="round")
    count = int(np.clip(SPARE_STROKES // max(len(rows), 1), USUAL_COATS, MOST_COATS))
    coats = _coats(count if len(rows) <= MOST_SHADED_PIECES else 2)
    lift = np.maximum(np.quantile(np.ptp(seen[..., 2], axis=1), 0.95), 1.8 * tubes.radii[first[rows]] / len(coats))
    depths = np.concatenate([middles[rows, 2] + lift * number for number in range(len(coats))])
    shades = [panel.hazed(colours[rows] * bright * (1 - white) + white, middles[rows]) for _, bright, white in coats]
    shifts = [(0.17 * (1 - share) * widths[rows])[:, None, None] for share, _, _ in coats]
    order = np.argsort(depths, kind="stable")
    strokes = np.concatenate([ends[rows] - shift for shift in shifts])[order]
    thickness = np.concatenate([share * widths[rows] for share, _, _ in coats])[order]
    layers.strokes(0, strokes, np.concatenate(shades)[order], thickness, capstyle="round", gid="tubes")
    _draw_heads(layers, tubes.owners[first][rows], shares[rows], ends[rows], widths[rows], middles[rows, 2])


def _coats(count: int) -> list[tuple[float, float, float]]:
    """From the rim inwards: the share of the tube's width, its brightness, and how much white it reflects."""
    turns = np.arange(count) / (count - 0.5) * np.pi / 2
    return [(np.cos(turn), min(0.55 + 0.55 * np.sin(turn), 1), 0.25 * np.sin(turn) ** 16) for turn in turns]


def _colours(shot: Shot, owners: Array, shares: Array) -> tuple[Array, Array]:
    """Along a tube, a value runs from that of one node to that of the other. A group changes half way."""
    one, other = shot.painted.codes[shot.network.segments.ends[owners]].T
    codes = np.where(shares < 0.5, one, other)
    if shot.painted_edges and len(shot.painted_edges.codes) == len(shot.network.segments):
        own = shot.painted_edges.codes[owners]
        return shot.painted_edges.palette[own, :3], (own != FAINT) & (codes != FAINT)
    if shot.painted.bar:
        codes = np.where(np.minimum(one, other) >= FIRST, np.rint(one + shares * (other - one)).astype(int), codes)
    return shot.painted.palette[codes, :3], codes != FAINT


def _draw_heads(layers: Layers, owners: Array, shares: Array, ends: Array, widths: Array, depths: Array) -> None:
    """A head in the middle of each tube that has a direction, if it is long enough and no other covers it there."""
    shot = layers.panel.shot
    segments = shot.network.segments
    edges = shot.edges if shot.edges and len(shot.edges.pairs) == len(segments) else None
    pairs, arrows = (edges.pairs, edges.arrows) if edges else (segments.ends, shot.network.directed)
    if not np.any(arrows) or not len(owners):
        return
    by_middle = np.argsort(np.abs(shares - 0.5), kind="stable")
    rows, pieces = np.unique(owners[by_middle], return_index=True)
    pieces = by_middle[pieces]
    heads = np.clip(0.9 * widths[pieces], 2.2, 6)
    spans = np.linalg.norm(np.subtract(*layers.panel.spots[pairs[rows].T]), axis=1)
    along = (ends[pieces, 1] - ends[pieces, 0]) * np.where(pairs[rows, :1] == segments.ends[rows, :1], 1, -1)
    along *= (heads / 2 / np.maximum(np.linalg.norm(along, axis=1), 1e-9))[:, None]
    middles, sides = ends[pieces].mean(axis=1), 0.7 * along[:, ::-1] * [1, -1]
    corners = np.stack([middles + along, middles - along + sides, middles - along - sides], axis=1)
    wanted = np.broadcast_to(arrows, len(pairs))[rows] & (spans > 5 * heads)
    reaches = (widths + np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)) / 2
    for piece, near in enumerate(scipy.spatial.KDTree(middles).query_ball_point(ends.mean(axis=1), reaches)):
        for head in near:
            wanted[head] &= owners[piece] == rows[head] or depths[piece] <= depths[pieces[head]]
    corners = corners[wanted]
    look = {"facecolors": "#22262c", "edgecolors": "white", "linewidths": 0.15}
    layers.heads(0.2, corners, **look)
