"""The legend beneath a figure: a block for each thing that colour, size, width or shape stands for."""

from dataclasses import dataclass, replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Polygon
from matplotlib.ticker import LogLocator, MaxNLocator

from walkscope.figures.lettering import write
from walkscope.figures.marks import DASHES, EDGE_COLOUR, edge_width
from walkscope.figures.painting import FIRST, Entry, Painted, number_text, place_on
from walkscope.figures.panel import Panel
from walkscope.figures.paper import INK, text_width
from walkscope.figures.scene import Values

LINE, BAR_WIDTH, SWATCH, ENTRY_GAP, BLOCK_GAP, MARGIN = 10.5, 105, 13, 7, 14, 6
MOST_GROUPS = 40


@dataclass(frozen=True)
class Block:
    title: str
    entries: list[Entry]
    painted: Painted | None = None
    """With a colour bar."""


def blocks_of(panel: Panel) -> list[Block]:
    shot, scene, edges = panel.shot, panel.shot.scene, panel.shot.edges
    colours = iter(scene.overlay_colours())
    others = [Entry(each.title, "arrow" if each.arrows else "line", next(colours)) for each in scene.links]
    others += [Entry(each.title, "ring", next(colours)) for each in scene.marks]
    if edges and np.any(edges.negative) and not shot.shows_tubes:
        shapes = ("arrow", "blunt") if np.any(edges.arrows) else ("line", "dashes")
        others += [
            Entry(text, shape, EDGE_COLOUR) for text, shape in zip(("Positive", "Negative"), shapes, strict=True)
        ]
    others += [Entry("Highest in front")] if shot.view.peaks and shot.painted.bar else []
    others += [] if shot.shows_edges or scene.links else [Entry("Edges hidden")]

    is_covered = shot.shows_tubes and shot.painted_edges and scene.sizes is None
    blocks = [] if is_covered else [_colour_block(shot.painted, "dot", others)]
    if scene.sizes and (key := scene.sizes.key()):
        radii = panel.sized_radius(np.array(key)[:, 1])
        dots = [Entry(number_text(value), "dot", size=radius) for (value, _), radius in zip(key, radii, strict=True)]
        blocks.append(Block(scene.sizes.title, dots))
    if shot.painted_edges:
        blocks.append(_colour_block(shot.painted_edges, "line", others))
    if edges and edges.widths and not shot.shows_tubes and (key := edges.widths.key()):
        widths = edge_width(panel, edges, np.array(key)[:, 1])
        lines = [Entry(number_text(pair[0]), "line", EDGE_COLOUR, wide) for pair, wide in zip(key, widths, strict=True)]
        blocks.append(Block(edges.widths.title, lines))
    blocks.append(Block("", [entry for entry in others if entry.text]))
    return [block for block in blocks if block.entries or block.painted]


def _colour_block(painted: Painted, shape: str, others: list[Entry]) -> Block:
    groups = list(painted.groups.values())
    if len(groups) > MOST_GROUPS:
        groups[MOST_GROUPS - 1 :] = [Entry(f"and {len(groups) - MOST_GROUPS + 1:,} more")]
    own = [entry for entry in [*groups, *painted.entries] if entry.text not in {other.text for other in others}]
    entries = [replace(entry, shape=shape) if entry.shape == "dot" else entry for entry in own]
    return Block(painted.title, entries, painted if painted.bar else None)


def draw_legend(axes: Axes, blocks: list[Block], top: float, width: float) -> float:
    """Blocks stand side by side while they fit. Returns the legend's lower edge."""
    left, bottom, room = float(MARGIN), top, width - 2 * MARGIN
    for block in blocks:
        entries = [replace(entry, text=_brief(entry.text, room - SWATCH)) for entry in block.entries]
        widths = [_swatch_width(entry) + text_width(entry.text) + ENTRY_GAP for entry in entries]
        bar_width = min(room, BAR_WIDTH + 2 * ENTRY_GAP) if block.painted else 0
        title = _brief(block.title, room / 1.08)
        needed = min(room, max(bar_width + sum(widths), text_width(title, weight="bold")))
        if left > MARGIN and left + needed > width - MARGIN:
            left, top = MARGIN, bottom + 3
        if title:
            write(axes, left, top + LINE / 2, title, weight="bold")
        x, y = left + bar_width, top + LINE * (1.5 if title or left > MARGIN else 0.5)
        line = max([LINE, *(2 * entry.size + 1 for entry in entries if entry.size)])
        y += (line - LINE) / 2
        if block.painted:
            _draw_bar(axes, block.painted, left + 4, y, bar_width - 2 * ENTRY_GAP - 4)
            bottom = max(bottom, y + 1.4 * LINE)
        for entry, wide in zip(entries, widths, strict=True):
            if x > left and x + wide - ENTRY_GAP > left + needed:
                x, y = left, max(y + line, bottom + LINE / 2 if block.painted else 0)
            _draw_swatch(axes, entry, x, y)
            write(axes, x + _swatch_width(entry), y, entry.text)
            x += wide
        left, bottom = left + needed + BLOCK_GAP, max(bottom, y + line / 2)
    return bottom


def _brief(text: str, room: float) -> str:
    while len(text) > 1 and (width := text_width(text)) > room:
        text = text[: min(len(text) - 2, int(len(text) * room / width))] + "…"
    return text


def _swatch_width(entry: Entry) -> float:
    if entry.shape in ("dot", "faint", "ring"):
        return 2 * max(entry.size or 0, 2.6) + 2.5
    return SWATCH + 2 if entry.shape else 0


def _draw_swatch(axes: Axes, entry: Entry, left: float, y: float) -> None:
    colour, tip = entry.colour, left + SWATCH - 1
    if entry.shape in ("dot", "faint", "ring"):
        radius = entry.size or (1.3 if entry.shape == "faint" else 2.6)
        fill, rim = ("none", colour) if entry.shape == "ring" else (colour, "none")
        axes.add_patch(Circle((left + max(radius, 2.6), y), radius, facecolor=fill, edgecolor=rim, linewidth=0.9))
    elif entry.shape:
        dashes = DASHES if entry.shape in ("dashes", "blunt") else "-"
        end = tip - 3 * (entry.shape == "arrow")
        axes.plot([left, end], [y, y], color=colour, linewidth=entry.size or 1, ls=dashes, solid_capstyle="butt")
        if entry.shape == "arrow":
            axes.add_patch(Polygon([(tip, y), (tip - 4, y - 1.6), (tip - 4, y + 1.6)], facecolor=colour))
        elif entry.shape == "blunt":
            axes.plot([tip, tip], [y - 2, y + 2], color=colour, linewidth=1)


def _draw_bar(axes: Axes, painted: Painted, left: float, y: float, width: float) -> None:
    assert painted.bar is not None
    overhang = max([0, *(text_width(text, 6) / 2 - width * place - 4 for place, text in bar_ticks(painted.bar, width))])
    left, width = left + overhang, width - overhang
    shades = painted.palette[FIRST::2, :3]
    # Each step reaches to the bar's end, so that no seam shows between two of them.
    starts = left + width * np.arange(len(shades)) / len(shades)
    axes.hlines(np.full(len(shades), y), starts, left + width, colors=shades.tolist(), linewidth=5.5, gid="colour-bar")
    for place, text in bar_ticks(painted.bar, width):
        axes.plot([left + width * place] * 2, [y + 2.75, y + 4.5], color=INK, linewidth=0.4)
        write(axes, left + width * place, y + 9, text, size=6, ha="center")


def bar_ticks(bar: Values, width: float) -> list[tuple[float, str]]:
    """Round values that have room. An end that values pass beyond says so."""
    if (span := bar.span(log=bar.log)) is None:
        return []
    low, high = span
    known = np.asarray(bar.values)[np.isfinite(bar.values)]
    if bar.log and high / low >= 8:
        rounds = LogLocator(subs=(1,) if high / low > 99 else (1, 2, 5), numticks=20).tick_values(low, high)
    else:
        rounds = MaxNLocator(5, steps=[1, 2, 5, 10], integer=not (known % 1).any()).tick_values(low, high)
    digits = int(np.clip(3 + np.log10(max(abs(low), abs(high)) / (high - low)), 3, 7))
    wanted = [(1.0, f"≥ {number_text(high)}")] if (known > high + 1e-6 * abs(high)).any() else []
    if not bar.faint_below and ((known < low - 1e-6 * abs(low)) & (known > 0 if bar.log else True)).any():
        wanted.append((0.0, f"≤ {number_text(low)}"))
    values = np.where(np.abs(rounds) < 1e-9 * (high - low) * (not bar.log), 0, rounds)
    values = np.array(sorted(values, key=lambda value: value != 0))
    wanted += zip(place_on(bar, values).tolist(), (number_text(value, digits) for value in values), strict=True)
    ticks: list[tuple[float, str]] = []
    for place, text in wanted:
        gaps = (width * abs(place - at) - (text_width(text, 6) + text_width(other, 6)) / 2 for at, other in ticks)
        if -1e-6 <= place <= 1 + 1e-6 and all(gap > 2.5 for gap in gaps):
            ticks.append((place, text))
    return ticks
