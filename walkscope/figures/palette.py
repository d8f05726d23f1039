"""The colours that stand for data, the same in the browser's viewer and in Plotly."""

from functools import cache

import numpy as np

from walkscope.arrays import Array

GREY = "#a3a9b0"
"""No value, or no group."""

SEQUENTIAL = (
    "#440154", "#482878", "#3e4989", "#31688e", "#26828e", "#1f9e89", "#35b779", "#6ece58", "#b5de2b", "#fde725",
)  # fmt: skip
"""Viridis (van der Walt and Smith), from low to high."""

SEQUENTIAL_ON_DARK = ("#6b4fa8", "#5565b4", "#3d7aab", "#298c9b", *SEQUENTIAL[5:])
"""The same with its low end lightened, which would vanish on a dark page."""

DIVERGING = ("#313695", "#4575b4", "#74add1", "#abd9e9", "#f3efc8", "#fdc374", "#f46d43", "#d73027", "#a50026")
"""Blue through straw to red, after ColorBrewer's RdYlBu. The middle is neither the page's white nor GREY."""

SCALES = {
    "viridis": SEQUENTIAL,
    "plasma": ("#0d0887", "#4c02a1", "#7e03a8", "#aa2395", "#cc4778", "#e66c5c", "#f89540", "#fdc527", "#f0f921"),
    "blues": ("#c6dbef", "#9ecae1", "#6baed6", "#4292c6", "#2171b5", "#08519c", "#08306b"),
    "reds": ("#fcbba1", "#fc9272", "#fb6a4a", "#ef3b2c", "#cb181d", "#a50f15", "#67000d"),
    "blue-red": DIVERGING,
}
"""What a user may choose. Plasma is van der Walt and Smith's; blues and reds are ColorBrewer's, less their palest."""

PLAIN, VESSEL = "#6f93b8", "#c9574d"
"""Nodes, and tubes, that show no value."""

EMPHASIS = ("#e8590c", "#1c7ed6", "#c2449c", "#0ca678")
"""For links and marks drawn over a network, in this order."""

_FIRST_GROUPS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#e3d534")  # after Okabe and Ito
DISTINCT_GROUPS = 128

# Machado, Oliveira and Fernandes (2009), on linear RGB: full colour vision, protanopia and deuteranopia.
_VISIONS = np.array(
    [
        np.eye(3),
        [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
        [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.011820, 0.042940, 0.968881]],
    ]
)
# Ottosson's Oklab, in which distance follows perceived difference.
_CONES = np.array([[0.412221, 0.536333, 0.051446], [0.211903, 0.680700, 0.107397], [0.088302, 0.281719, 0.629979]])
_OKLAB = np.array([[0.210454, 0.793618, -0.004072], [1.977998, -2.428592, 0.450594], [0.025904, 0.782772, -0.808676]])


def group_colour(label: int) -> str:
    """The colour of one group; GREY for label −1."""
    colours = _FIRST_GROUPS if label < len(_FIRST_GROUPS) else _palette()  # which takes a while to work out
    return GREY if label < 0 else colours[label % DISTINCT_GROUPS]


def group_colours(count: int) -> list[str]:
    """The colours of the groups 0 … count − 1. They repeat after 128."""
    return [group_colour(label) for label in range(count)]


@cache
def _palette() -> list[str]:
    """Each further colour is the one farthest from all before it, for whoever sees the least difference.

    This is the rule of Glasbey et al. (2007), among colours that are not grey and show on both white and near black.
    """
    levels = np.arange(0, 256, 15)
    candidates = np.stack(np.meshgrid(levels, levels, levels), axis=-1).reshape(-1, 3)
    seen = _as_seen(candidates)
    lightness, chroma = seen[0, :, 0], np.hypot(seen[0, :, 1], seen[0, :, 2])
    usable = (lightness > 0.46) & (lightness < 0.86) & (chroma > 0.07) & (chroma < 0.17)
    candidates, seen = candidates[usable], seen[:, usable]

    def distance_to(colour: str) -> Array:
        other = _as_seen(np.frombuffer(bytes.fromhex(colour[1:]), dtype=np.uint8)[None])
        distances = np.linalg.norm(seen - other, axis=2)
        return distances.min(axis=0) + 0.25 * distances[0]

    colours = list(_FIRST_GROUPS)
    nearest = np.min([distance_to(colour) for colour in [GREY, *colours]], axis=0)
    while len(colours) < DISTINCT_GROUPS:
        colours.append("#{:02x}{:02x}{:02x}".format(*candidates[np.argmax(nearest)]))
        nearest = np.minimum(nearest, distance_to(colours[-1]))
    return colours


def _as_seen(rgb: Array) -> Array:
    """Oklab coordinates of 8-bit sRGB colours for each kind of vision: (vision, colour, 3)."""
    share = rgb / 255
    linear = np.where(share <= 0.04045, share / 12.92, ((share + 0.055) / 1.055) ** 2.4)
    return np.cbrt(np.clip(linear @ _VISIONS.transpose(0, 2, 1), 0, 1) @ _CONES.T) @ _OKLAB.T
