"""The Walk page's controls: the model, and which nodes are starts and outlets."""

from collections.abc import Callable

from dash import html

from pages.common.walking import THICKNESS, walker_controls
from pages.kit.page import Children
from pages.kit.parts import card, more, note, row, sets, stack
from pages.kit.visit import Visit
from pages.walk.asked import AskedWalk
from pages.walk.asked_flow import AT_INLETS, AT_OUTLETS, INFLOW, RADIUS, SINGLE, AskedFlow, asked_for
from pages.walk.asked_restart import AskedRestart
from pages.walk.page import DURATION, PAGE, SOURCE, UNIT, model_control
from walkscope.errors import InputError
from walkscope.selection import describe_term, listed_nodes, terms_of
from walkscope.walk.vessels import has_lengths
from walkscope.wording import counted

MOST_LISTED = 6
QUESTIONS = {
    "steps": "Where is a walker after t hops?",
    "crawl": "Where is a cell that crawls along the segments?",
    "diffusion": "How far has a molecule spread?",
    "flow": "Where does an injected tracer go, and how long does it take?",
}
HINTS = {
    "start": "Click or search a node to start from it.",
    "add": "Adds a start, as Shift-click does, or removes it.",
    "inlet": "Flow enters at an inlet. Click again to undo.",
    "outlet": "Walkers leave at an outlet. Click again to undo.",
    "follow": "Charts a node's probability over time.",
    "block": "Click a segment to block it, or to open it again.",
}


@PAGE.panel
def model(visit: Visit) -> Children:
    choice = model_control(visit)
    chosen = choice(visit)
    controls = walker_controls(visit, chosen, steered=True)
    if not has_lengths(visit.network):
        controls += [row(DURATION.control(visit), UNIT.control(visit), fill=True)] if chosen == "steps" else []
    elif chosen == "flow":
        controls += [RADIUS.control(visit)] if visit.network.segments.radii is None else []
        controls.append(
            more("Pressures, inflows and viscosity", driving(), SINGLE.control(visit), THICKNESS.control(visit))
        )
    return card(None, choice.control(visit), html.Div(QUESTIONS[chosen], className="hint"), *controls)


@PAGE.panel
def walkers(visit: Visit) -> Children:
    asked = asked_for(visit)
    first = asked.showing if isinstance(asked, AskedFlow) else SOURCE
    return card(None, first.control(visit), asked.clicking.control(visit), chosen())


@PAGE.panel
def chosen(visit: Visit) -> Children:
    asked = asked_for(visit)
    lines: list[Children] = [html.Div(HINTS[asked.clicking(visit)], className="hint")]
    try:
        lines += _flow_choices(asked) if isinstance(asked, AskedFlow) else _walk_choices(asked)
    except InputError:  # the picture says what is wrong
        keys = ("start", "weights", "inlets", "outlets", "blocked")
        lines += [sets("Start again", "text-button", **dict.fromkeys(keys))] if any(map(visit.get, keys)) else []
    return html.Div(lines, className="walk-chosen")


def _walk_choices(asked: AskedWalk) -> list[Children]:
    lines = [] if asked.from_all else [_nodes(asked, "Inlets" if asked.outlets else "Start", "start", asked.start)]
    if asked.has_weights:
        lines.append(row(note("The starts have unequal weights."), sets("Make them equal", weights=None)))
    if isinstance(asked, AskedRestart):
        text = f"At each step, {100 * asked.restart:g}% of the walkers go back to the start."
        lines.append(row(note(text), sets("Let them walk on", restart=None, t=None)))
    if asked.outlets:
        lines += [_nodes(asked, "Outlets", "outlets", asked.outlets), asked.showing.control(asked.visit)]
    return lines


def _flow_choices(asked: AskedFlow) -> list[Children]:
    lines = [_nodes(asked, "Inlets", "inlets", asked.ends[0]), _nodes(asked, "Outlets", "outlets", asked.ends[1])]
    if asked.start and asked.is_animated:
        lines.append(_nodes(asked, "Injection", "start", asked.start))
    names, ends = asked.network.display_names, asked.network.segments.ends

    def segment(term: str) -> str:
        rows = listed_nodes(term, len(ends))
        return " – ".join(names[ends[rows[0]]]) if len(rows) == 1 else counted(len(rows), "segment")

    if blocked := asked.selection("blocked"):
        lines.append(
            _listed(asked.visit, "Blocked", "blocked", blocked, segment, counted(len(asked.blocked), "segment"))
        )
    return lines


def _nodes(asked: AskedWalk, label: str, key: str, selection: str) -> Children:
    total = counted(len(asked.nodes_of(selection)), "node")
    return _listed(asked.visit, label, key, selection, lambda term: describe_term(term, asked.network), total)


def _listed(visit: Visit, label: str, key: str, selection: str, describe: Callable[[str], str], total: str) -> Children:
    terms, is_chosen, chips = terms_of(selection), bool(visit.get(key)), []
    for term in terms[:MOST_LISTED]:
        others = {key: ",".join(each for each in terms if each != term) or None}
        text = html.Span(describe(term), className=None if is_chosen else "walk-chip")
        chips.append(sets([text, "×"], "walk-chip", **others) if is_chosen else text)
    is_all_listed = len(terms) <= MOST_LISTED and (":" not in selection or (len(terms) == 1 and "set:" in selection))
    return row(
        html.Span(label, className="control-label"),
        *chips,
        None if is_all_listed else html.Span(total, className="hint"),
        sets("Clear", "text-button", **{key: None}) if is_chosen and len(terms) > 1 else None,
    )


@PAGE.panel
def driving(visit: Visit) -> Children:
    if AskedFlow(visit, "flow").uses_file_values:
        values = [note("Those of the file are used, as mmHg and nl/min, until you choose other inlets or outlets.")]
    else:
        values = [row(AT_INLETS.control(visit), AT_OUTLETS.control(visit), fill=True), INFLOW.control(visit)]
    return stack(*values)
