"""The reading options as controls. Each lives in the URL under the name of its field."""

from collections.abc import Mapping, Sequence
from typing import Any

from pages.kit.controls import ENCODINGS, Choice, Number, Text, Toggle, Whole
from pages.kit.page import Children
from pages.kit.parts import card, more, note, row, sets
from pages.kit.visit import Visit
from walkscope.readers.formats.registry import FORMATS
from walkscope.readers.options import NO_COLUMN, ReadOptions, answers_to
from walkscope.readers.preview import Preview
from walkscope.readers.units import UNITS

AUTOMATIC = "(automatic)"
FIELDS = ReadOptions.model_fields
MIN_WEIGHT: Number[float | None] = Number("min_weight", "Minimum weight", None, minimum=0, placeholder="none")
PERCENT: Number[float | None] = Number(
    "percent", "Top density (%)", None, minimum=0.0001, maximum=100, placeholder="all"
)
VOXEL: list[Number[float | None]] = [
    Number(f"voxel_{axis}", f"Voxel size {axis}", None, minimum=1e-12, step=0.1, placeholder="1") for axis in "xyz"
]
THRESHOLD: Number[float | None] = Number("grey_threshold", "Threshold", None, placeholder="choose one")
PRUNING = [
    Number(name, f"{FIELDS[name].title}, in radii", FIELDS[name].default, minimum=0, step=0.5, hint=hint)
    for name, hint in [
        ("spur_length", "Shorter ones are spurs: bumps on a vessel's wall. 0 keeps them all."),
        ("speck_length", "Shorter ones are specks: lumps that join nothing. 0 keeps them all."),
    ]
]
ROWS: list[Whole[int | None]] = [
    Whole(name, FIELDS[name].title or name, None, minimum=1) for name in ("header_row", "last_row")
]
NUMBERS: list[Number[Any] | Whole[Any]] = [MIN_WEIGHT, *VOXEL, *ROWS, THRESHOLD, *PRUNING]
WHERE = Text("where", "Keep rows where", placeholder="p < 0.05; type = vein|artery")
REPEATS = {"sum": "Add them up", "strongest": "Keep the strongest", "mean": "Take the mean", "count": "Count the rows"}
_OF_THE_TEXT = ("format", "encoding", "separator", "decimal", "header_row", "last_row")
_YES_OR_NO = {"true": "Yes", "false": "No"}


def options_of(visit: Visit) -> ReadOptions:
    given = {name: text for name in FIELDS if (text := visit.get(name)) and text != AUTOMATIC}
    percent = PERCENT(visit)
    numbers = {control.key: control(visit) for control in NUMBERS} | {"density": percent and percent / 100}
    return ReadOptions.model_validate(given | numbers)


def state_of(options: Mapping[str, Any]) -> dict[str, object]:
    """The URL state for a manifest's options."""
    state = {name: str(value).lower() if isinstance(value, bool) else value for name, value in options.items()}
    if density := state.pop("density", None):
        state[PERCENT.key] = f"{100 * density:.12g}"
    return state


def filter_card(visit: Visit, seen: Preview | None) -> Children:
    """The only shaping that a network from an image has."""
    return card("Shape", *_filter(visit, seen)) if seen and (seen.columns or WHERE(visit)) else None


def shaping_card(visit: Visit, seen: Preview | None, *, asks: bool = True) -> Children:
    negative = {AUTOMATIC: "Ask" if asks else "Automatic", "drop": "Drop", "absolute": "Absolute"}
    may_have_places = not (seen and seen.report) or "x" in seen.report.understood or not asks
    may_have_places |= any(visit.get_for_control(each.key) for each in VOXEL)
    return card(
        "Shape",
        *(_filter(visit, seen) if seen and (seen.columns or WHERE(visit)) else []),
        row(MIN_WEIGHT.control(visit), PERCENT.control(visit), fill=True),
        Choice("negative", "Negative weights", negative, look="segments").control(visit),
        _toggle(visit, "unweighted"),
        row(*(control.control(visit) for control in VOXEL), fill=True) if may_have_places else None,
        _toggle(visit, "contract_chains"),
    )


def _filter(visit: Visit, seen: Preview) -> list[Children]:
    """The conditions as text, and a menu that offers what a column holds."""
    menu = Choice(
        "filter_column", "Filter by a column", {AUTOMATIC: "Choose one"} | {name: name for name in seen.columns}
    )
    column, earlier = menu(visit), [each.strip() for each in WHERE(visit).split(";") if each.strip()]
    offers = []
    for condition in seen.columns.get(column, []):
        sign, _, value = condition.partition(" ")
        same = [each for each in earlier if each.startswith(f"{column} {sign} ")]
        either = same and sign == "=" and value not in same[0].partition(" = ")[2].split("|")
        others = [each for each in earlier if each not in same]
        where = "; ".join([*others, f"{same[0]}|{value}" if either else f"{column} {condition}"])
        offers.append(sets(value if sign == "=" else condition, "upload-offer", where=where))
    return [menu.control(visit), row(*offers) if offers else None, WHERE.control(visit)]


def reading_card(visit: Visit, seen: Preview) -> Children:
    def menu(name: str, options: Mapping[str, str] | Sequence[str], found: str | None = None) -> Children:
        return option_menu(visit, seen, name, options, found)

    kind, columns = seen.understood.get("format"), seen.edges.columns if seen.edges else []
    parts = {"member": seen.members, "sheet": seen.sheets, "variable": seen.variables}
    controls = [menu(name, offered) for name, offered in parts.items() if len(offered) > 1]
    if kind == "edges":
        controls.append(row(menu("source", columns), menu("target", columns), fill=True))
    if kind != "matrix" and (values := _optional(columns if kind == "edges" else columns[2:])):
        controls.append(row(menu("weight", values, "None"), menu("length", values, "Hops"), fill=True))
        controls.append(row(menu("radius", values, "None"), menu("diameter", values, "None"), fill=True))
    directions = {"false": "Undirected", "true": "Directed"}
    controls.append(
        menu("directed", directions, directions[str(seen.report.directed).lower()] if seen.report else None)
    )
    if (seen.report and seen.report.directed) or visit.get("swap_ends") == "true":
        controls.append(_toggle(visit, "swap_ends"))

    kinds = {"strengths": "Strengths", "distances": "Distances"}
    meaning = [
        row(menu("repeats", REPEATS), menu("weights_are", kinds, "Strengths"), fill=True),
        row(menu("unit", UNITS, "None"), menu("two_mode", _YES_OR_NO, "No"), fill=True),
    ]
    formats = {name: each.title for name, each in FORMATS.items()}
    text = [row(menu("format", formats), menu("encoding", ENCODINGS, "UTF-8"), fill=True)]
    if kind in ("edges", "matrix", None):
        text.append(
            row(*(menu(name, list(map(str, answers_to(name)))) for name in ("separator", "decimal")), fill=True)
        )
        text.append(row(*(control.control(visit) for control in ROWS), fill=True))
        controls.append(menu("header", _YES_OR_NO))
    for title, group, names in [
        ("Repeats, unit and kinds of node", meaning, ("repeats", "weights_are", "unit", "two_mode", "source")),
        ("Format, separator, first and last row", text, _OF_THE_TEXT),
    ]:
        is_needed = any(name == seen.problem_option or visit.get(name) for name in names)
        controls += group if is_needed else [more(title, *group)]
    return card("Reading", *controls)


def node_controls(visit: Visit, seen: Preview, *, from_table: bool) -> Children:
    columns = seen.nodes.columns if seen.nodes else []
    menus = [option_menu(visit, seen, name, _optional(columns), "None") for name in ("label", "x", "y", "z")]
    if not from_table:
        return [row(*menus, fill=True)]
    matching = [
        option_menu(visit, seen, "node_id", columns, "By order"),
        option_menu(visit, seen, "node_header", _YES_OR_NO),
        option_menu(visit, seen, "node_encoding", ENCODINGS, "UTF-8"),
        option_menu(visit, seen, "isolated_nodes", {"true": "Keep as nodes", "false": "Leave out"}),
    ]
    return [row(*menus, fill=True), row(*matching, fill=True), note("The other columns become node attributes.")]


def option_menu(
    visit: Visit, seen: Preview, name: str, options: Mapping[str, str] | Sequence[str], found: str | None = None
) -> Children:
    """Its first entry leaves the choice to the file, and shows what that gave."""
    labels = dict(options) if isinstance(options, Mapping) else {each: each for each in options}
    if understood := seen.understood.get(name):
        found = labels.get({"yes": "true", "no": "false"}.get(understood, understood), understood)
    chosen = visit.get(name)
    if chosen not in (None, "", AUTOMATIC):
        labels.setdefault(chosen, chosen)
        found = None
    first = {AUTOMATIC: f"{found} (auto)" if found and (seen.report or understood) else "Automatic"}
    wrong = {"error": True} if seen.problem_option == name else {}
    return Choice(name, FIELDS[name].title or name, first | labels).control(visit, searchable=False, **wrong)


def _toggle(visit: Visit, name: str) -> Children:
    return Toggle(name, FIELDS[name].title or name, hint=FIELDS[name].description).control(visit)


def _optional(columns: Sequence[str]) -> dict[str, str]:
    return {column: column for column in columns} | {NO_COLUMN: "None"} if columns else {}
