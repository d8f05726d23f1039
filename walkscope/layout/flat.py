"""A flat layout in which no node or name overlaps another, for networks small enough to be read as a diagram.

In each piece, distances follow numbers of steps (stress majorisation, from classical scaling). Every node then claims a
box for itself and the name beneath it, and overlapping boxes are pushed apart. The pieces are set in rows.
All measures are in heights of the names' type, so the picture holds at any size.
"""

import unicodedata
from collections.abc import Sequence

import numpy as np
import scipy
from scipy.sparse.csgraph import shortest_path

from walkscope.arrays import Array, Sparse
from walkscope.layout.shaping import drawn_in, principal_axes
from walkscope.network import component_labels

LONGEST_NAME = 40
WIDEST_NODE, BOX_HEIGHT, NAME_GAP, PIECE_GAP = 1.6, 2.9, 0.6, 0.8
ASPECT = 1.45
ROOM_PER_BOX = 2.3
STRESS_ROUNDS, PARTING_ROUNDS = 120, 300


def short_name(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"


def name_boxes(names: Sequence[str]) -> Array:
    """(n, 2) widths and heights, each with room for a node and its name in any common sans-serif type."""
    widths = [max(WIDEST_NODE, sum(map(_letter_width, short_name(name)))) + NAME_GAP for name in names]
    return np.column_stack([widths, np.full(len(widths), BOX_HEIGHT)])


def flat_layout(adjacency: Sparse, names: Sequence[str]) -> Array:
    """(n, 2) positions round the origin. The same network always gives the same ones."""
    boxes, pieces = name_boxes(names), component_labels(adjacency)
    points = np.zeros((len(boxes), 2))
    members = [np.flatnonzero(pieces == piece) for piece in range(pieces.max() + 1)]
    for nodes in members:
        if len(nodes) > 1:
            points[nodes] = _parted(_by_steps(adjacency[nodes][:, nodes]), boxes[nodes])
        points[nodes] -= (points[nodes] - boxes[nodes] / 2).min(axis=0)
    sizes = np.array([(points[nodes] + boxes[nodes] / 2).max(axis=0) + PIECE_GAP for nodes in members])
    points = (points + _packed(sizes)[pieces]) * [1, -1]
    return points - (points.min(axis=0) + points.max(axis=0)) / 2


def _letter_width(letter: str) -> float:
    if letter in "mwMW@%…" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    if letter in "ijlI.,:;'|! ":
        return 0.32
    return 0.45 if letter in "frt-()" else 0.76 if letter.isupper() or letter in "&<>+=#" else 0.64


def _by_steps(adjacency: Sparse) -> Array:
    steps = shortest_path(adjacency, unweighted=True)
    centred = steps**2 - (steps**2).mean(axis=0)
    spreads, axes = np.linalg.eigh(centred.mean(axis=1, keepdims=True) - centred)
    points = axes[:, :-3:-1] * np.sqrt(np.abs(spreads[:-3:-1]) / 2)
    points += np.random.default_rng(0).normal(scale=0.05, size=points.shape)  # parts nodes with the same neighbours
    pull = np.divide(1, steps**2, out=np.zeros_like(steps), where=steps > 0)
    inverse = np.linalg.inv(np.diag(pull.sum(axis=1)) - pull + 1 / len(pull))
    for _ in range(STRESS_ROUNDS):
        push = pull * steps / np.maximum(scipy.spatial.distance.cdist(points, points), 1e-9)
        points = inverse @ (push.sum(axis=1)[:, None] * points - push @ points)
    return drawn_in(principal_axes(points), 0.8)


def _parted(points: Array, boxes: Array) -> Array:
    """Scaled to leave each box some room, then pushed apart along the lines between the nodes."""
    spans = np.ptp(points, axis=0)
    points = points * [np.clip(ASPECT * spans[1] / spans[0], 1, ASPECT), 1]
    spans = np.ptp(points, axis=0)
    area = max(spans[0] * spans[1], spans.max() ** 2 / len(points))
    points = points * np.sqrt(ROOM_PER_BOX * boxes.prod(axis=1).sum() / area)
    one, other = np.triu_indices(len(points), 1)
    wide = (boxes[one, 0] + boxes[other, 0]) / 2

    def clearances() -> Array:
        x, y = points.T
        return np.maximum(np.abs(x[one] - x[other]) / wide, np.abs(y[one] - y[other]) / BOX_HEIGHT).clip(1e-6)

    for number in range(PARTING_ROUNDS):
        clear = clearances()
        if not len(close := np.flatnonzero(clear < 1)):
            break
        moves = (points[one[close]] - points[other[close]]) * (0.35 * (1.08 / clear[close] - 1))[:, None]
        np.add.at(points, one[close], moves)
        np.subtract.at(points, other[close], moves)
        if number > PARTING_ROUNDS / 3:
            points *= 1.002
    return points / min(1, clearances().min())


def _packed(sizes: Array) -> Array:
    """The top left corner of each piece, at the width of row that lets the whole be shown largest."""
    least = sizes[:, 0].max()
    most = max(1.6 * least, 1.4 * np.sqrt(ASPECT * sizes.prod(axis=1).sum()))
    trials = [_dropped(sizes, width) for width in np.linspace(least, most, 8)]
    return min(trials, key=lambda corners: ((corners + sizes).max(axis=0) / [ASPECT, 1]).max())


def _dropped(sizes: Array, width: float) -> Array:
    """Each piece in turn takes the highest free place, and the leftmost of those."""
    filled, corners = np.zeros(int(np.ceil(width))), np.zeros_like(sizes)
    for piece, (wide, high) in enumerate(sizes):
        columns = int(np.ceil(wide))
        tops = np.lib.stride_tricks.sliding_window_view(filled, columns).max(axis=1)
        left = int(tops.argmin())
        corners[piece] = left, tops[left]
        filled[left : left + columns] = tops[left] + high
    return corners
