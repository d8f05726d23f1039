"""The LCP decomposition, linked to the 3D view, and the LCP-correlation beside the other datasets'."""

import numpy as np
import pandas as pd
from dash import html

from pages.kit.charts import chart
from pages.kit.page import Children
from pages.kit.parts import card, facts, note, notice, reading, sets, workspace
from pages.kit.verdicts import verdicts_or_offer
from pages.kit.visit import Visit
from pages.links.shared import REWIRE, chosen_threshold, linked, node_names, over_links, page, result_for
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.figures.scene import Links, Scene, Values
from walkscope.links.analyses.paradigm import LocalCommunities, Paradigm
from walkscope.links.analyses.verdicts import Organised
from walkscope.links.explanation import explain_pair
from walkscope.links.figures.local_communities import MAX_POINTS, correlation_bars, decomposition_plot, pair_scene
from walkscope.links.lcp import LCP_ABOVE, NON_LCP_BELOW, lcp_reading
from walkscope.links.local_communities import QUESTION
from walkscope.wording import counted

MAX_LINKS = 20_000
OFFER = "Hubs alone give a high LCP-correlation. This sets the network beside rewirings that keep each node's degree."
CLASSES = (
    f"The paper calls a network LCP above {LCP_ABOVE}, and non-LCP below {NON_LCP_BELOW}, without a null. Random "
    "networks with hubs are LCP too."
)


def layout() -> Children:
    content = workspace(community_picture(), [correlation(), decomposition()], [community_links(), other_datasets()])
    return html.Div(content, className="wide-side")


def _paradigm(visit: Visit) -> Paradigm:
    return result_for(
        visit, LocalCommunities(threshold=chosen_threshold(visit)).on(visit.dataset), ["CAR"], predicts=False
    )


def _links_at_point(visit: Visit, paradigm: Paradigm) -> Array | None:
    point = visit.index("point", len(paradigm.points))
    return None if point is None else np.flatnonzero(paradigm.point_of_link == point)


def _chosen_link(visit: Visit, paradigm: Paradigm) -> int | None:
    """The link chosen in the table, unless another point was chosen since; or a point's only link."""
    link, rows = visit.index("link", len(paradigm.point_of_link)), _links_at_point(visit, paradigm)
    if rows is None or link in rows:
        return link
    return int(rows[0]) if len(rows) == 1 else None


@page.scene
def community_picture(visit: Visit) -> Scene:
    try:
        return over_links(visit, _scene(visit, _paradigm(visit)))
    except InputError:
        return Scene()


def _scene(visit: Visit, paradigm: Paradigm) -> Scene:
    network, links = linked(visit), paradigm.decomposition.links
    if (link := _chosen_link(visit, paradigm)) is not None:
        x, y = links[link].tolist()
        return pair_scene(network.n_nodes, x, y, explain_pair(network.binary, x, y), title="Chosen link")
    colouring = Values(paradigm.largest, "Most common neighbours of a link") if len(links) else None
    if (rows := _links_at_point(visit, paradigm)) is None:
        return Scene(colouring)
    focus = np.zeros(network.n_nodes, dtype=bool)
    focus[links[rows]] = True
    return Scene(
        colouring, focus, [Links(links[rows[:MAX_LINKS]], f"{counted(len(rows), 'link')} at the chosen point")]
    )


@page.panel
def correlation(visit: Visit) -> Children:
    paradigm = _paradigm(visit)
    organised = Organised(threshold=chosen_threshold(visit)).on(visit.dataset)
    parts: list[Children] = [*verdicts_or_offer(visit, organised, OFFER, REWIRE)]
    if paradigm.why_undefined:
        parts.append(notice(paradigm.why_undefined, " The correlation is undefined, and counts as 0."))
    else:
        figures = {
            "LCP-correlation": f"{paradigm.correlation:.3f}",
            "The paper's class": lcp_reading(paradigm.correlation),
        }
        parts += [facts(figures), note(CLASSES)]
    return card(QUESTION, *parts, reading(visit.network, weights=False))


@page.cached_panel
def decomposition(visit: Visit) -> Children:
    try:
        paradigm = _paradigm(visit)
    except InputError:
        return None
    if not len(paradigm.points):
        return None
    link, point, marked = _chosen_link(visit, paradigm), visit.index("point", len(paradigm.points)), None
    text = "Each point stands for the links with that local community; larger points hold more. Click one to see them."
    point = point if link is None else int(paradigm.point_of_link[link])
    if point is not None:
        marked = paradigm.points[[point]]
    elif visit.node is not None:
        own = (paradigm.decomposition.links == visit.node).any(axis=1)
        marked = paradigm.points[np.unique(paradigm.point_of_link[own])]
        text += f" Rings mark the links of {node_names(visit)[visit.node]}."
    if len(paradigm.points) > MAX_POINTS:
        text += f" An even sample of {MAX_POINTS:,} of the {len(paradigm.points):,} points is drawn."
    clear = sets("Clear the choice", point=None, link=None) if point is not None else None
    figure = decomposition_plot(paradigm.points, paradigm.counts, marked)
    return chart(
        visit, "LCP decomposition", figure, explanation=html.Span([text, " ", clear]), select="point", height=340
    )


def _ends(visit: Visit, rows: pd.DataFrame) -> Array:
    return _paradigm(visit).decomposition.links[rows.index].ravel()


@page.table("Links and their local communities", select="link", nodes=_ends)
def community_links(visit: Visit) -> pd.DataFrame:
    paradigm = _paradigm(visit)
    found, names, rows = paradigm.decomposition, node_names(visit), _links_at_point(visit, paradigm)
    rows = np.arange(len(found.links)) if rows is None else rows
    x, y = found.links[rows].T
    table = pd.DataFrame(
        {"Node": names[x], "Partner": names[y], "Common neighbours": found.common[rows], "LCL": found.lcl[rows]},
        index=rows,
    )
    which = "at the chosen point" if len(rows) < len(found.links) else "that lie in a triangle"
    table.attrs["note"] = (
        f"The links {which}. LCL counts the links among the common neighbours. Click a row to see them."
    )
    table.attrs["empty"] = "No link lies in a triangle."
    return table


@page.cached_panel
def other_datasets(visit: Visit) -> Children:
    own = visit.dataset
    analyses = [LocalCommunities().on(each) for each in visit.store.datasets() if each.is_read and each.id != own.id]
    values = {
        analysis.datasets[0].name: visit.engine.get(analysis).correlation
        for analysis in analyses
        if visit.engine.has(analysis)
    }
    if not values:
        return card("Beside the other datasets", note("No other dataset has an LCP-correlation yet."))
    figure = correlation_bars(values | {own.name: _paradigm(visit).correlation}, own.name)
    text = "A network whose correlation is undefined counts as 0."
    return chart(visit, "Beside the other datasets", figure, explanation=text, height=max(300, 90 + 22 * len(values)))
