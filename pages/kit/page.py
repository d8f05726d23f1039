"""A page: a body of panels, each a function of the visit that the browser asks for again when its inputs change."""

import json
import secrets
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import dash_mantine_components as dmc
import pandas as pd
from dash import dcc, html
from dash.development.base_component import Component

from pages.kit.visit import DEFAULT_DATASET, Visit
from walkscope.arrays import Array
from walkscope.figures.scene import Scene
from walkscope.store.dataset import Dataset

Children: TypeAlias = Any
"""Anything that Dash can show: a component, text, None, or a list of those."""
RowNodes: TypeAlias = Callable[[Visit, pd.DataFrame], Array]
"""The numbers of the nodes that some rows of a table stand for."""

PAGES: dict[str, "Page"] = {}
PANELS: dict[str, "Panel"] = {}
COMMANDS: dict[str, "Command"] = {}


@dataclass(frozen=True)
class Picture:
    """A scene, for a viewer that does not simply show the picker's dataset."""

    scene: Scene
    dataset: Dataset | None = None
    select: str = "node"
    """The state key that holds this viewer's selected node."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    """More JSON for the viewer."""

    @classmethod
    def of(cls, drawn: "Scene | Picture") -> "Picture":
        return cls(drawn) if isinstance(drawn, Scene) else drawn


@dataclass(frozen=True)
class Reply:
    """What the browser does after a command. It always redraws the page's panels."""

    state: Mapping[str, object] = field(default_factory=dict)
    """Changes to the URL's state; None removes a key."""
    message: str = ""
    goto: str = ""
    """An address from `link`."""
    reload: bool = False
    """Redraw the page's body too."""


@dataclass(frozen=True)
class Attachment:
    """A file for the browser to save."""

    name: str
    content: bytes | str | Iterable[bytes]


@dataclass(frozen=True)
class Panel:
    """Call it, in a page's body or in another panel, to put it there."""

    page: "Page"
    name: str
    draw: Callable[[Visit], Any]
    kind: Literal["body", "panel", "scene", "table"] = "panel"
    title: str = ""
    select: str | None = None
    height: int = 360
    nodes: RowNodes | None = None
    asks_for_cache: bool = False

    @property
    def is_cached(self) -> bool:
        return self.asks_for_cache or self.kind in ("scene", "table")

    def __call__(self) -> Component:
        parts: list[Component] = [html.Div(className="viewer-mount")] if self.kind == "scene" else []
        parts.append(html.Div(id=self._id("content"), className="panel-content"))
        parts += [dcc.Store(id=self._id("request")), dcc.Store(id=self._id("reply"))]
        attributes: dict[str, Any] = {"data-panel": self.name, "data-placing": secrets.token_hex(4)}
        return html.Div(parts, className=f"panel panel-{self.kind}", **attributes)

    def _id(self, part: str) -> dict[str, str]:
        return {"part": part, "panel": self.name}


def text_button(label: Children, attributes: Mapping[str, Any]) -> Component:
    """A button that looks like a link. Its HTML attributes tell the page's scripts what it does."""
    return html.Button(label, className="text-button", type="button", **attributes)


@dataclass(frozen=True)
class Command:
    """Something that a button or a dropped file does. Its keyword arguments come from the browser."""

    page: "Page"
    name: str
    run: Callable[..., Reply | Attachment | None]

    def attributes(self, *, confirm: str | None = None, **arguments: Any) -> dict[str, Any]:
        """The HTML attributes that make an element run it when clicked."""
        attributes = {"data-command": self.name, "data-arguments": json.dumps(arguments)}
        return attributes | ({"data-confirm": confirm} if confirm else {})

    def button(
        self, label: str, *, confirm: str | None = None, primary: bool = False, size: str = "xs", **arguments: Any
    ) -> Component:
        look: dict[str, Any] = {"variant": "filled" if primary else "default", "size": size}
        return dmc.Button(label, **look, **self.attributes(confirm=confirm, **arguments))

    def text_button(self, label: str, *, confirm: str | None = None, **arguments: Any) -> Component:
        return text_button(label, self.attributes(confirm=confirm, **arguments))

    def dropzone(self, label: str, hint: str = "", *, multiple: bool = False, **arguments: Any) -> Component:
        """Streams files into the visitor's store, and then runs the command with `uploads`, the list of their ids."""
        attributes = {
            f"{key}-drop" if key == "data-command" else key: value
            for key, value in self.attributes(**arguments).items()
        }
        attributes["data-multiple"] = json.dumps(multiple)
        parts = [
            html.Span(label, className="dropzone-label"),
            html.Span(hint, className="hint"),
            html.Progress(max="1", value="0"),
        ]
        return html.Button(parts, className="dropzone", type="button", **attributes)


@dataclass(frozen=True, eq=False)
class Page:
    path: str
    title: str
    summary: str
    """One sentence on what the page shows."""
    order: int | None
    """Its place in the navigation; None leaves it out."""
    default_dataset: str = DEFAULT_DATASET
    uses_dataset: bool = True
    """Whether the picker applies to it. The browser then remembers its settings for each dataset."""
    has_own_datasets: bool = False
    """Whether its datasets are among its settings, which the browser then remembers as one."""
    is_beside_datasets: Callable[[Visit], bool] | None = None
    """Whether the view in this visit is one that the picker has no say in."""
    settings_beside_datasets: tuple[str, ...] = ()
    """The keys of that view's settings, which stay when another dataset is picked."""

    def shows_dataset(self, visit: Visit) -> bool:
        return self.uses_dataset and not (self.is_beside_datasets and self.is_beside_datasets(visit))

    def __post_init__(self) -> None:
        PAGES[self.name] = self

    @property
    def name(self) -> str:
        return self.path.strip("/") or "home"

    def body(self, draw: Callable[[Visit], Children]) -> Panel:
        """The page's layout."""
        return self._add(Panel(self, f"{self.name}.body", draw, "body"))

    def panel(self, draw: Callable[[Visit], Children]) -> Panel:
        return self._add(Panel(self, self._name_for(draw), draw))

    def cached_panel(self, draw: Callable[[Visit], Children]) -> Panel:
        """One that is slow to draw, such as a chart. It may depend on nothing but the state and the store."""
        return self._add(Panel(self, self._name_for(draw), draw, asks_for_cache=True))

    def scene(self, draw: Callable[[Visit], Scene | Picture]) -> Panel:
        """A 3D view of the network."""
        return self._add(Panel(self, self._name_for(draw), draw, "scene"))

    def table(
        self, title: str, *, select: str | None = None, height: int = 360, nodes: RowNodes | None = None
    ) -> Callable[[Callable[[Visit], pd.DataFrame]], Panel]:
        """A table that sorts, filters and downloads. A click puts the row's index in the state key `select`.

        With `nodes`, or where `select` is "node", its rows can be made the selection.
        """
        nodes = (lambda visit, rows: rows.index.to_numpy()) if select == "node" else nodes
        return lambda draw: self._add(Panel(self, self._name_for(draw), draw, "table", title, select, height, nodes))

    def command(self, run: Callable[..., Reply | Attachment | None]) -> Command:
        command = Command(self, self._name_for(run), run)
        if COMMANDS.setdefault(command.name, command) is not command:
            raise TypeError(f"Two commands are named {command.name}")
        return command

    def _name_for(self, function: Callable[..., Any]) -> str:
        return f"{self.name}.{function.__name__}"

    def _add(self, panel: Panel) -> Panel:
        if PANELS.setdefault(panel.name, panel) is not panel:
            raise TypeError(f"Two panels are named {panel.name}")
        return panel


def remembering() -> dict[str, dict[str, object]]:
    """By page, what the settings that the browser remembers belong to. assets/0-memory.js reads it."""
    remembered = [page for page in PAGES.values() if page.uses_dataset or page.has_own_datasets]
    return {
        page.name: {"scope": "dataset" if page.uses_dataset else "page", "lasting": page.settings_beside_datasets}
        for page in remembered
    }


SHELL = Page("/shell", "", "", order=None)
"""Holds the panels and commands that every page shares. It has no body, and so no address."""
