"""The tab of an experiment: its controls, and one view of its results."""

from collections.abc import Callable
from contextlib import suppress

from dash import html

from pages.common.cohorts import WHAT_TO_DROP, begin_cohort
from pages.compare import connections, experiment, measures
from pages.compare.shared import page
from pages.kit.controls import Choice
from pages.kit.page import Attachment, Children, Reply
from pages.kit.parts import card, more, stack
from pages.kit.tables import file_name
from pages.kit.visit import Awaited, Visit
from walkscope.cohorts import exporting
from walkscope.errors import InputError, WalkscopeError

VIEWS: dict[str, tuple[str, Callable[[], Children]]] = {
    "measures": ("Measures", measures.layout),
    "distributions": ("Distributions", measures.distributions),
    "edges": ("Edges", connections.edges_layout),
    "nodes": ("Nodes", connections.nodes_layout),
}


def layout() -> Children:
    return stack(experiment_controls(), experiment_view())


def _view(visit: Visit) -> Choice:
    """Specimens that could never share their nodes, as vessels cannot, are not offered those views."""
    could_share = experiment.could_share_nodes(visit)
    offered = {name: title for name, (title, _) in VIEWS.items() if could_share or name not in ("edges", "nodes")}
    return Choice("view", "Show", offered, look="segments")


@page.panel
def experiment_controls(visit: Visit) -> Children:
    controls, below = [experiment.cohort_menu(visit)], []
    with suppress(WalkscopeError):  # the view says what is wrong
        view = _view(visit)
        controls += experiment.group_controls(visit)
        controls += experiment.measuring_controls(visit) if view(visit) in ("measures", "distributions") else []
        below = [
            html.Div(view.control(visit), className="cohort-views"),
            *experiment.about(visit),
            save_report.button("Save the report"),
        ]
    if not below:
        visit.watch(*visit.jobs)
    starting = more("New cohort", new_cohort.dropzone("Drop your specimens here", WHAT_TO_DROP, multiple=True))
    return card(
        None, html.Div(controls, className="cohort-controls"), html.Div([*below, starting], className="cohort-about")
    )


@page.panel
def experiment_view(visit: Visit) -> Children:
    experiment.specimens(visit).design(**experiment.compared(visit))  # so that one message stands for all the panels
    return VIEWS[_view(visit)(visit)][1]()


@page.command
def new_cohort(visit: Visit, uploads: list[str]) -> Reply:
    return begin_cohort(visit, [visit.store.open(each) for each in uploads])


@page.command
def save_report(visit: Visit) -> Attachment:
    """With the choices on screen, and whichever tests of edges and nodes are computed or quick."""
    cohort, results = experiment.cohort(visit), []
    edges, nodes = connections.edge_choices(visit), connections.node_choices(visit)
    tests = experiment.all_tests(visit)
    with suppress(Awaited):
        tests = experiment.tests(visit)
    for analysis in exporting.experiment(visit.engine, cohort, tests, edges, nodes):
        with suppress(Awaited):
            results.append(visit.result(analysis))
    if not results:
        raise InputError("Nothing has been computed for this cohort yet.")
    return Attachment(
        file_name(cohort.name, "report", suffix=".html"), exporting.report_html(visit.engine, cohort, results)
    )
