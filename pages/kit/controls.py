"""Controls whose values live in the URL. Call one with the visit to read it; `.control(visit)` draws it."""

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, Literal, TypeVar

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from pages.kit.visit import Visit
from walkscope.analysis.analysis import LARGEST_SEED
from walkscope.errors import InputError
from walkscope.readers.typed import typed_number, typed_whole

Value = TypeVar("Value")
MANY_OPTIONS = 8
ENCODINGS = {"utf-8": "UTF-8", "cp1252": "Windows (Western)", "utf-16": "UTF-16", "mac-roman": "Mac (Western)"}


@dataclass(frozen=True)
class Control(Generic[Value]):
    key: str
    label: str
    _: KW_ONLY
    hint: str | None = None

    def __call__(self, visit: Visit) -> Value:
        if (text := visit.get(self.key)) is not None and self.key != "tab":
            visit.chosen[self.key] = self.label
        try:
            return self._parse(text)
        except InputError:
            visit.chosen = {self.key: self.label}  # no other control is at fault
            raise

    def control(self, visit: Visit, **props: Any) -> Component:
        """`props` go to the Mantine component."""
        return self._draw(visit.get_for_control(self.key), props)

    def _parse(self, text: str | None) -> Value:
        raise NotImplementedError

    def _draw(self, text: str | None, props: dict[str, Any]) -> Component:
        raise NotImplementedError

    def _field(self, props: dict[str, Any], **own: Any) -> dict[str, Any]:
        shared = {"id": {"control": self.key}, "label": self.label, "description": self.hint, "size": "xs"}
        return shared | {"inputWrapperOrder": ["label", "input", "description", "error"]} | own | props

    def _typed_field(self, props: dict[str, Any], value: object, **own: Any) -> dict[str, Any]:
        """`mod` tells assets/controls.js which value came from the server."""
        return self._field(props, value=value, debounce=450, mod={"typed": self.key, "holds": value}, **own)

    def _labelled(self, component: Component) -> Component:
        parts = [html.Div(self.label, className="control-label"), component]
        attributes: dict[str, Any] = {"aria-label": self.label}
        return html.Div([*parts, self.hint and html.Div(self.hint, className="hint")], role="group", **attributes)


def _data(options: Mapping[str, str]) -> list[dict[str, str]]:
    return [{"value": value, "label": label} for value, label in options.items()]


@dataclass(frozen=True)
class Choice(Control[str]):
    options: Mapping[str, str]
    """The label of each value."""
    default: str | None = None
    """The first option, unless given."""
    look: Literal["menu", "segments", "tabs"] = "menu"

    def _parse(self, text: str | None) -> str:
        return text if text is not None and text in self.options else self.default or next(iter(self.options), "")

    def _draw(self, text: str | None, props: dict[str, Any]) -> Component:
        value, data, identity = self._parse(text), _data(self.options), {"control": self.key}
        if self.look == "tabs":
            tabs = dmc.TabsList([dmc.TabsTab(label, value=each) for each, label in self.options.items()])
            return dmc.Tabs(tabs, id=identity, value=value, className="tabs", **props)
        if self.look == "segments":
            return self._labelled(
                dmc.SegmentedControl(id=identity, value=value, data=data, size="xs", fullWidth=True, **props)
            )
        searchable = len(data) > MANY_OPTIONS
        return dmc.Select(**self._field(props, value=value, data=data, allowDeselect=False, searchable=searchable))


@dataclass(frozen=True)
class Choices(Control[list[str]]):
    """Several options, whose values hold no comma."""

    options: Mapping[str, str]
    default: tuple[str, ...] = ()

    def _parse(self, text: str | None) -> list[str]:
        return [
            each for each in dict.fromkeys(self.default if text is None else text.split(",")) if each in self.options
        ]

    def _draw(self, text: str | None, props: dict[str, Any]) -> Component:
        return dmc.MultiSelect(**self._field(props, value=self._parse(text), data=_data(self.options), searchable=True))


@dataclass(frozen=True)
class _Numeric(Control[Value]):
    """A text field that the server reads, since a browser's number field drops the characters that it does not know."""

    default: Value
    """What an empty field means; None shows `placeholder`."""
    minimum: float | None = None
    maximum: float | None = None
    step: float = 1
    placeholder: str = "automatic"

    def _read(self, text: str) -> Any:
        return typed_number(text, self.label)

    def _parse(self, text: str | None) -> Value:
        if not (text := (text or "").strip()):
            return self.default
        # Not clamped: a number that was silently changed would be published as the one typed.
        number = self._read(text)
        if self.minimum is not None and number < self.minimum:
            raise InputError(f"{self.label} cannot be {text[:40]}: the least is {self.minimum:,.12g}.")
        if self.maximum is not None and number > self.maximum:
            raise InputError(f"{self.label} cannot be {text[:40]}: the most is {self.maximum:,.12g}.")
        return number

    def _draw(self, text: str | None, props: dict[str, Any]) -> Component:
        usual = "" if self.default is None else f"{self.default:.12g}"
        arrows = [html.Span(className="stepper", **_attribute("steps", way)) for way in (1, -1)]
        field = self._typed_field(
            props, text or usual, placeholder=usual or self.placeholder, rightSection=arrows, rightSectionWidth=20
        )
        field["mod"]["range"] = json.dumps({"least": self.minimum, "most": self.maximum, "step": self.step})
        return dmc.TextInput(autoComplete="off", **field)


class Number(_Numeric[Value]):
    """Number("tau", "Threshold", 0.5) reads a float; with the default None, a float or None."""


class Whole(_Numeric[Value]):
    """Whole("k", "Communities", 4) reads an int; with the default None, an int or None."""

    def _read(self, text: str) -> int:
        return typed_whole(text, self.label)


def seed_control(key: str = "seed") -> Whole[int]:
    return Whole(key, "Seed", 0, minimum=0, maximum=LARGEST_SEED)


def _attribute(name: str, value: object) -> dict[str, Any]:
    return {f"data-{name}": str(value)}


@dataclass(frozen=True)
class Toggle(Control[bool]):
    default: bool = False

    def _parse(self, text: str | None) -> bool:
        return self.default if text is None else text == "true"

    def _draw(self, text: str | None, props: dict[str, Any]) -> Component:
        own = {"checked": self._parse(text), "label": self.label, "description": self.hint, "size": "xs"}
        return dmc.Switch(id={"toggle": self.key}, **own | props)


@dataclass(frozen=True)
class Text(Control[str]):
    default: str = ""
    placeholder: str = ""
    rows: int = 1

    def _parse(self, text: str | None) -> str:
        return self.default if text is None else text

    def _draw(self, text: str | None, props: dict[str, Any]) -> Component:
        field = self._typed_field(props, self._parse(text), placeholder=self.placeholder)
        return (
            dmc.Textarea(autosize=True, minRows=self.rows, maxRows=10, **field)
            if self.rows > 1
            else dmc.TextInput(**field)
        )


def tabbed(
    visit: Visit,
    tabs: Mapping[str, tuple[str, Callable[[], Any]]],
    rare: Collection[str] = (),
    first: str | None = None,
) -> list[Any]:
    """A page's body as tabs, from each one's title and layout. The `rare` ones are behind one, until they are open."""
    titles = {name: title for name, (title, _) in tabs.items()}
    chosen = Choice("tab", "View", titles, first)(visit)
    listed = {name: title for name, title in titles.items() if name not in rare or name == chosen}
    strip = Choice("tab", "View", listed, first, look="tabs").control(visit)
    if rare:
        items = [dmc.MenuItem(titles[name], **_attribute("sets", json.dumps({"tab": name}))) for name in rare]
        opener = dmc.MenuTarget(html.Button("More ▾", className="more-tabs", type="button"))
        strip = html.Div(
            [strip, dmc.Menu([opener, dmc.MenuDropdown(items)], position="bottom-start")], className="tab-row"
        )
    return [strip, tabs[chosen][1]()]
