"""A colouring as a code for each node or edge, and a palette, by the rules of assets/viewer/colouring.js."""

from dataclasses import dataclass, field

import numpy as np

from walkscope.arrays import Array
from walkscope.figures.palette import DISTINCT_GROUPS, GREY, PLAIN, group_colour
from walkscope.figures.scene import Groups, Values, has_place
from walkscope.wording import power_of_ten

FAINT, NO_VALUE, FIRST, STEPS = 0, 1, 2, 253
FAINT_COLOUR = "#a9b2bf"


@dataclass(frozen=True)
class Entry:
    """A line of the legend."""

    text: str
    shape: str = ""
    colour: str = GREY
    size: float | None = None


@dataclass(frozen=True, eq=False)
class Painted:
    codes: Array
    palette: Array
    """Red, green, blue and prominence for each code, from 0 to 1."""
    title: str = ""
    bar: Values | None = None
    groups: dict[int, Entry] = field(default_factory=dict)
    """By label."""
    entries: list[Entry] = field(default_factory=list)

    @property
    def colours(self) -> Array:
        return self.palette[self.codes, :3]


def rgb(colour: str) -> Array:
    return np.frombuffer(bytes.fromhex(colour[1:]), dtype=np.uint8) / 255


def as_hex(colour: Array) -> str:
    return "#" + np.rint(255 * colour[:3]).astype(np.uint8).tobytes().hex()


def number_text(value: float, digits: int = 3) -> str:
    size, sign = abs(value), "−" * bool(value < 0)
    if 10**digits <= size < 1e7:
        return f"{sign}{size:,.0f}"
    if size == 0 or 1e-3 <= size < 1e7:
        return sign + np.format_float_positional(size, digits, fractional=False, trim="-")
    mantissa, exponent = f"{size:.{digits - 1}e}".split("e")
    factor = "" if float(mantissa) == 1 else f"{float(mantissa):g}×"
    return f"{sign}{factor}{power_of_ten(int(exponent))}"


def place_on(bar: Values, values: Array) -> Array:
    """From 0 at the low end of the colour bar to 1 at its high end."""
    low, high = bar.span(log=bar.log) or (1, 2)
    with np.errstate(all="ignore"):
        return np.log(values / low) / np.log(high / low) if bar.log else (values - low) / (high - low)


def value_at(bar: Values, places: Array) -> Array:
    low, high = bar.span(log=bar.log) or (1, 2)
    return low * (high / low) ** places if bar.log else low + (high - low) * places


def paint(colouring: Values | Groups | None, shown: Array, *, hide: float = 0, plain: str = PLAIN) -> Painted:
    """What is not `shown` is faint, and so is the share `hide` of the colour bar, from its low end."""
    palette = np.zeros((256, 4))
    palette[FAINT, :3], palette[NO_VALUE, :3] = rgb(FAINT_COLOUR), rgb(GREY)
    colouring = colouring.plainest() if isinstance(colouring, Values) else colouring
    if colouring is None:
        palette[FIRST] = *rgb(plain), 0.5
        return Painted(np.where(shown, FIRST, FAINT), palette)
    if isinstance(colouring, Values):
        return _on_bar(colouring, shown, palette, hide)
    labels = np.asarray(colouring.labels, dtype=int)
    present = np.unique(labels[shown & (labels >= 0)]).tolist()
    groups = {label: Entry(colouring.name_of(label), "dot", group_colour(label)) for label in present}
    for label, entry in groups.items():
        palette[FIRST + label % DISTINCT_GROUPS] = *rgb(entry.colour), 0.5
    codes = np.where(labels < 0, NO_VALUE, FIRST + labels % DISTINCT_GROUPS) * shown
    entries = [Entry(colouring.ungrouped, "dot")] if NO_VALUE in codes else []
    return Painted(codes, palette, colouring.title, groups=groups, entries=entries)


def _on_bar(bar: Values, shown: Array, palette: Array, hide: float) -> Painted:
    steps, stops = np.linspace(0, 1, STEPS + 1), np.array([rgb(stop) for stop in bar.stops])
    for part in range(3):
        palette[FIRST:, part] = np.interp(steps, np.linspace(0, 1, len(stops)), stops[:, part])
    palette[FIRST:, 3] = np.abs(2 * steps - 1) if bar.diverging else steps

    values = np.asarray(bar.values, dtype=np.float64)
    placed = has_place(values, log=bar.log)
    levels = np.nan_to_num(place_on(bar, values)).clip(0, 1)
    codes = np.where(placed, FIRST + np.floor(levels * STEPS + 0.5).astype(int), FAINT if hide else NO_VALUE)
    codes[(np.abs(2 * levels - 1) if bar.diverging else levels) < hide] = FAINT
    if bar.faint_below:
        codes[~(values > 0) | (values < 0.999 * value_at(bar, np.zeros(1)))] = FAINT
    codes *= shown

    entries = [Entry(bar.missing_title, "dot")] if NO_VALUE in codes else []
    if hide or (bar.faint_below and FAINT in codes):
        edges = value_at(bar, np.array([hide, 0.5 - hide / 2, 0.5 + hide / 2]))
        below, first, last = (number_text(edge, 2) for edge in edges)
        text = f"{first} to {last}" if bar.diverging else "Zero" if below == "0" else f"Below {below}"
        entries.append(Entry(text, "faint", FAINT_COLOUR))
    return Painted(codes, palette, bar.title, bar, entries=entries)
