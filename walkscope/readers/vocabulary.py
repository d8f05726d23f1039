"""The column names that other programs and people use, in the form that `plain` gives them."""

import re
from functools import lru_cache

CAPTION = re.compile(r"supplementa\w+ |(?:table|figure) S?\d", re.IGNORECASE)
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_UNIT = re.compile(r"(?<=\w)\s*[(\[].*[)\]]\s*$")


@lru_cache(maxsize=2**16)
def plain(name: str) -> str:
    """A column name without case, punctuation or a unit: "Pos_X (µm)" is "posx"."""
    return _NOT_ALPHANUMERIC.sub("", _UNIT.sub("", name[:200])).lower()


_THINGS = (
    *("node", "ptid", "point", "vertex", "protein", "gene", "interactor", "id", "name", "item", "symbol", "orf"),
    *("genesymbol", "preferredname", "officialsymbolinteractor", "idinteractor", "species", "taxon", "otu"),
    *("region", "roi", "neuron", "cell", "end", "var", "prot", "partner", "locus", "parameter", "feature"),
)
_ROLE_FORMS = ("{}id", "{}node", "{}nodeid", "{}name", "{}gene", "{}genesymbol", "{}symbol", "{}species", "{}vertex")
Pairs = tuple[tuple[str, str], ...]


def forms_of(pairs: str, *further_forms: str) -> Pairs:
    """The column names for ends such as "source target, from to": source_id and target_id, and so on."""
    forms, words = ("{}", *_ROLE_FORMS, "node{}", *further_forms), [pair.split() for pair in pairs.split(",")]
    alike = [(form.format(one), form.format(other)) for one, other in words for form in forms]
    return (*alike, *((one, f"{other}gene") for one, other in words))


NUMBERED_ENDS = tuple(
    (f"{thing}{one}{tail}", f"{thing}{other}{tail}")
    for thing in _THINGS
    for one, other in ("12", "ab", ("one", "two"))
    for tail in ("", "id", "name")
)

WEIGHTS = ("weight", "combinedscore", "score", "weights", "edgeweight", "stringdbscore")
_IN_UNITS = ("", "nm", "um", "µm", "μm", "micron", "microns", "mm", "cm", "m", "km", "px", "pixels")


def _measures(*names: str) -> tuple[str, ...]:
    owners = ("", "edge", "segment", "branch", "vessel", "curved", "mean", "avg", "average")
    return tuple(owner + name + unit for name in names for owner in owners for unit in _IN_UNITS)


LENGTHS = ("walkscopelength", *_measures("length"))
RADII = (*_measures("radius"), "radii", "avgradiusavg", "radiusmean", "radiusavg")
DIAMETERS = _measures("diameter", "diam", "width")
_COEFFICIENTS = tuple(
    kind + word + tail
    for tail in ("", "value", "coef", "coefficient")
    for word in ("r", "rho", "cor", "corr", "correlation")
    for kind in ("", "pearson", "spearman", "kendall", "partial")
)
CORRELATIONS = (*_COEFFICIENTS, "pcc", "pcor", "bicor", "pearson", "spearman")
ROLE_NAMES = {
    "weight": (*WEIGHTS, "value", *CORRELATIONS),
    "length": LENGTHS,
    "radius": RADII + DIAMETERS,
}
DIRECTIONS = ("type", "directed", "isdirected", "direction", "edgetype")
EXPORTED_LAYOUT = "walkscope_layout"
EXPORTED_REPEATS, EXPORTED_SIGN, EXPORTED_ORDER = "walkscope_repeats", "walkscope_sign", "walkscope_order"
EXPORTED_LINE = "centre line "

TOTALS = ("total", "totals", "grandtotal", "sum")
NODE_IDS = ("id", "nodeid", "node", "vertexid", "vertex", "name", "nodename", "sharedname", "ptid", "pointid")
LABELS = ("label", "preferredname", "displayname", "genename", "symbol", "genesymbol", "name", "sharedname")
_AXIS_FORMS = (
    *("{}", "pos{}", "{}pos", "position{}", "{}position", "coord{}", "{}coord", "{}coordinate", "{}um", "{}mm"),
    *("node{}", "node{}pix", "centroid{}", "mni{}", "{}mni"),
)
AXES = {axis: tuple(form.format(axis) for form in _AXIS_FORMS) for axis in "xyz"}

_SEGMENT_ENDS = (
    "12",
    "01",
    "ab",
    *(pair.split() for pair in ("source target", "from to", "start end", "start stop", "node1 node2", "v1 v2")),
)
SEGMENT_AXES = tuple(
    tuple(tuple(form.format(axis=axis, end=end) for axis in "xyz") for end in ends)
    for ends in _SEGMENT_ENDS
    for form in ("{axis}{end}", "{end}{axis}", "{end}pos{axis}", "pos{axis}{end}")
) + tuple(  # skan numbers the axes of an image: any plane, the row, the column
    tuple(tuple(f"coord{end}{axis}" for axis in order) for end in ends)
    for ends in (("src", "dst"), "01")
    for order in ("210", "10")
)
"""For each habit, the x, y and z columns of a segment's first end, and those of its second."""

HEADER_WORDS = frozenset(
    {*WEIGHTS, *NODE_IDS, *LABELS, "source", "target", "from", "to", "bait", "prey", "tf", "regulator", "start", "end"}
    | {"type", "interaction", "length", "description", "annotation", "group", "class", "category", "community"}
    | {"gene", "protein", "orf", "term", "module", "cluster", "stringproteinid", "geneid", "proteinid"}
)
