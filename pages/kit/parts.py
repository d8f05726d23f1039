"""Layouts and small pieces of text that give every page one look. Their styles are in assets/pages.css."""

import json
import math
import time
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from dash import html
from dash.development.base_component import Component

from pages.kit.page import Children
from walkscope.analysis import Result
from walkscope.network import Network
from walkscope.store.dataset import Dataset
from walkscope.walk.walker import IGNORES_DIRECTION, SIZES
from walkscope.wording import counted, power_of_ten


def workspace(picture: Children, side: Sequence[Children], below: Sequence[Children] = ()) -> Component:
    """The usual page: a large picture, cards of controls beside it, and charts and tables two by two below."""
    top = html.Div(
        [html.Div(picture, className="stage"), html.Aside(list(side), className="side")], className="workspace"
    )
    return html.Div([top, grid(*below) if below else None], className="stack")


def grid(*items: Children, columns: Literal[2, 3] = 2) -> Component:
    return html.Div(list(items), className=f"grid grid-{columns}")


def wide(item: Children) -> Component:
    """An item that takes a whole row of a grid."""
    return html.Div(item, className="wide stack")


def stack(*items: Children) -> Component:
    return html.Div(list(items), className="stack")


def row(*items: Children, fill: bool = False) -> Component:
    """Side by side, wrapping. With `fill` the items share the width equally, as controls should."""
    return html.Div(list(items), className="row row-fill" if fill else "row")


def card(title: str | None, *content: Children, tools: Children = None) -> Component:
    heading = html.Header([html.H2(title), html.Div(tools, className="row")]) if title else None
    return html.Section([heading, *content], className="card")


def more(title: str, *content: Children) -> Component:
    """Content that stays folded until it is wanted."""
    return html.Details([html.Summary(title), stack(*content)], className="more")


def note(*text: Children) -> Component:
    """How to read something."""
    return html.P(list(text), className="note")


def notice(*text: Children, kind: Literal["info", "caution", "error"] = "caution") -> Component:
    """Something that the reader should not miss."""
    return html.Div(list(text), className=f"notice notice-{kind}", role="alert" if kind == "error" else "note")


def cautions(result: Result[Any], remedies: Mapping[str | None, Children] | None = None) -> list[Children]:
    """A notice for each of a result's cautions, with the control that `remedies` has for it."""
    # Pages say those two in `reading`, and beside the choice of a model.
    shown = [each for each in result.cautions() if each != IGNORES_DIRECTION and each.remedy != SIZES]
    return [notice(f"{each.text} ", (remedies or {}).get(each.remedy)) for each in shown]


def cause_notice(cause: str, *remedies: Children, kind: Literal["info", "caution", "error"] = "error") -> Component:
    """Why panels cannot be drawn, with the controls that mend it. A page shows it once, however many it stops."""
    shown = notice(cause, row(*remedies) if remedies else None, kind=kind)
    setattr(shown, "data-cause", cause)
    return shown


def badge(text: str, kind: Literal["plain", "good", "caution", "error"] = "plain") -> Component:
    return html.Span(text, className=f"badge badge-{kind}")


def facts(values: Mapping[str, Children]) -> Component:
    """Labelled figures."""
    shown = {
        label: number(value) if isinstance(value, int | float) or hasattr(value, "dtype") else value
        for label, value in values.items()
    }
    return html.Dl([html.Div([html.Dt(label), html.Dd(value)]) for label, value in shown.items()], className="facts")


def sets(content: Children, className: str = "text-button", /, **state: object) -> Component:
    """A button that changes the URL's state; None removes a key."""
    attributes: dict[str, Any] = {"data-sets": json.dumps(state)}
    return html.Button(content, className=className, type="button", **attributes)


def number(value: Any, digits: int = 4) -> str:
    """A number as people write it."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if float(value).is_integer() and abs(value) < 1e15:
        return f"{int(value):,}".replace("-", "−")
    text = f"{value:,.1f}" if 1e3 <= abs(value) < 1e9 else f"{value:.{digits}g}"
    mantissa, _, exponent = text.partition("e")
    return mantissa.replace("-", "−") + (exponent and "×" + power_of_ten(int(exponent)))


def reading(
    network: Network, *, weights: bool | None = True, direction: bool = False, largest_component: bool = False
) -> Component:
    """Says which reading of the network a page shows. `weights` is None where another note says how edges count."""
    sentences = ["Edge weights are used as strengths." if weights else "Edge weights are ignored."]
    if network.weights is None:
        sentences = ["All edges count equally."]
    if weights is None:
        sentences = []
    if network.signs is not None and (network.signs < 0).any():
        sentences.append("Negative links count like positive ones.")
    if network.directed:
        sentences.append("It follows the arrows." if direction else "Direction is ignored.")
    if largest_component and (outside := int((network.components > 0).sum())):
        sentences.append(f"The largest component is analysed; it leaves out {counted(outside, 'node')}.")
    return note(" ".join(sentences))


def expiry(dataset: Dataset) -> str:
    if dataset.manifest.expires is None:
        return ""
    return time.strftime("It will be deleted on %d %B %Y at %H:%M UTC.", time.gmtime(dataset.manifest.expires))


def form(*content: Children) -> Component:
    """Its `field`s go to the command of its button as arguments, and never into the URL."""
    attributes: dict[str, Any] = {"data-form": ""}
    return html.Div(list(content), className="stack", **attributes)


def field(name: str, text_input: Component) -> Component:
    attributes: dict[str, Any] = {"data-field": name}
    return html.Div(text_input, **attributes)
