"""What surrounds every page: navigation, the dataset picker, the jobs under way and the theme switch."""

import math
import time
from contextlib import suppress
from typing import Any

import dash
import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from pages.common.data_kinds import DATA_KINDS
from pages.common.studies import STUDIES
from pages.kit.addresses import link
from pages.kit.controls import Choice
from pages.kit.jobs import job_progress
from pages.kit.page import PAGES, PANELS, SHELL, Children, Page
from pages.kit.parts import badge, expiry, note, sets, stack
from pages.kit.selection_bar import selection_bar
from pages.kit.visit import Visit
from pages.server.manual import help_address, help_for
from walkscope.compiling import FIRST_USE
from walkscope.errors import WalkscopeError
from walkscope.figures.theme import FONT
from walkscope.wording import counted

GROUP_FROM_PAGE = {"datasets": "Data", "walk": "Walks", "links": "Wiring", "compare": "Side by side"}
"""The title of each group in the navigation, by its first page."""
GREYS = ["#d5d9df", "#b4bac3", "#9199a4", "#69717d", "#3a4049", "#2e333b", "#24282e", "#1b1e23", "#14161a", "#0e1013"]
SLATES = ["#eef3f9", "#dce5f0", "#b7c9e0", "#8fabd0", "#6e91c2", "#5881b9", "#3f6aa6", "#35598c", "#2f4f7c", "#24436f"]
THEME = {
    "fontFamily": FONT,
    "colors": {"dark": GREYS, "slate": SLATES},
    "primaryColor": "slate",
    "primaryShade": {"light": 7, "dark": 6},
    "defaultRadius": "md",
    "respectReducedMotion": True,
}


@SHELL.panel
def picker(visit: Visit) -> Children:
    if not PAGES.get(visit.get("page") or "", SHELL).shows_dataset(visit):
        return None
    visit.watch(*visit.jobs)
    names = {dataset.id: dataset.name for dataset in visit.store.datasets() if dataset.is_read}
    chosen, facts = "", []
    with suppress(WalkscopeError):
        chosen, manifest = visit.dataset.id, visit.dataset.manifest
        size = f"{counted(manifest.nodes, 'node')} · {counted(manifest.edges, 'arc' if manifest.directed else 'edge')}"
        facts = [
            badge("simulated") if manifest.simulated else None,
            manifest.expires
            and html.Span(badge(f"kept for {_days_left(manifest.expires)}"), title=expiry(visit.dataset)),
            dcc.Link(size, href=link("/overview", dataset=chosen), className="hint"),
        ]
    props: dict[str, Any] = {"aria-label": "Dataset", "label": None, "placeholder": "Choose a dataset", "size": "sm"}
    menu = Choice("dataset", "Dataset", names).control(visit, value=chosen or None, **props)
    return html.Div([*facts, menu], className="picker")


def _days_left(expires: float) -> str:
    return counted(math.ceil((expires - time.time()) / 86_400), "day")


@SHELL.panel
def activity(visit: Visit) -> Children:
    visit.watch(*visit.jobs)
    if not visit.jobs:
        return None
    listed = [stack(html.Strong(job.label), job_progress(visit, job)) for job in visit.jobs]
    summary = html.Summary([html.Span(className="spinner"), counted(len(listed), "job")])
    return html.Details([summary, html.Div(listed, className="card")], className="activity")


@SHELL.panel
def heading(visit: Visit) -> Children:
    page = PAGES.get(visit.get("page") or "", SHELL)
    return [html.H1(page.title), html.P(page.summary, title=page.summary)]


@SHELL.panel
def help_button(visit: Visit) -> Children:
    return html.A("Help", href=help_for(visit), className="help-button opens-help")


@SHELL.panel
def guide(visit: Visit) -> Children:
    """Leads on from the Home page: through a study, or to the user's own file."""
    if kind := DATA_KINDS.get(visit.get("bring") or ""):
        more = html.A("How it goes on", href=help_address(kind.help), className="button opens-help")
        return html.Div([html.Strong(kind.title), html.P(kind.what_to_drop), more], className="guide")
    study = STUDIES.get(visit.get("study") or "")
    stop = visit.index("stop", len(study.stops)) if study else None
    if study is None or stop is None:
        return None
    is_last = stop + 1 == len(study.stops)
    label, address = ("Try your own file", link("/upload")) if is_last else ("Next", study.address(stop + 1))
    parts: list[Children] = [html.Strong(f"{stop + 1} of {len(study.stops)}"), html.P(study.stops[stop].text)]
    parts += [sets("Close", study=None, stop=None), dcc.Link(label, href=address, className="button button-filled")]
    return html.Div(parts, className="guide")


def _navigation_link(page: Page) -> Component:
    icon = html.Span(className="icon", style={"maskImage": f"url({link(f'assets/icons/{page.name}.svg')})"})
    return dmc.NavLink(
        label=[icon, page.title if page.path != "/" else "Home"],
        href=link(page.path),
        active="exact",
        className="rail-link",
    )


def _navigation() -> list[Component]:
    groups: dict[str, list[Component]] = {"": []}
    for page in sorted((page for page in PAGES.values() if page.order is not None), key=lambda page: page.order or 0):
        title = GROUP_FROM_PAGE.get(page.name) or list(groups)[-1]
        groups.setdefault(title, []).append(_navigation_link(page))
    return [
        html.Section([html.H2(title) if title else None, *links], className="rail-group")
        for title, links in groups.items()
    ]


def layout() -> Component:
    switch: dict[str, Any] = {"aria-label": "Switch between light and dark", "data-switch-theme": ""}
    header = [html.Div(heading(), className="heading"), activity(), picker(), help_button()]
    header.append(html.Button(html.Span(className="icon icon-theme"), className="icon-button", type="button", **switch))
    rail: dict[str, Any] = {"aria-label": "Pages"}
    shell = [
        html.Nav(_navigation(), className="rail", **rail),
        html.Header(header, className="top"),
        html.Main([selection_bar(), guide(), dash.page_container]),
        html.P(FIRST_USE, className="first-use notice notice-info"),
    ]
    return dmc.MantineProvider(html.Div(shell, className="shell"), id="theme", theme=THEME, defaultColorScheme="auto")


def register_pages() -> None:
    for page in PAGES.values():
        if body := PANELS.get(f"{page.name}.body"):
            dash.register_page(
                page.name, path=page.path, title=f"{page.title} · Walkscope", layout=_ignoring_query(body)
            )
    lost = html.Div(
        [html.H2("There is no such page"), note(dcc.Link("Go to the start", href=link("/")))], className="placeholder"
    )
    dash.register_page("not_found_404", path="/404", title="Walkscope", layout=lost)


def _ignoring_query(body: Any) -> Any:
    return lambda **query: body()
