"""From a cohort to one of its specimens, on the Walk page."""

from dash import html

from pages.common.cohorts import specimen_choice
from pages.compare import experiment
from pages.compare.shared import page
from pages.kit.addresses import link
from pages.kit.controls import Choice
from pages.kit.page import Children, Reply
from pages.kit.parts import card
from pages.kit.visit import Visit
from precompute.action import Precompute
from precompute.jobs import queue
from walkscope.cohorts.flows import flow_ends
from walkscope.cohorts.storage import specimen_dataset
from walkscope.selection import listing
from walkscope.walk.boundary import OUTLET_PRESSURE


def _specimen(visit: Visit) -> Choice:
    return specimen_choice(experiment.specimens(visit).usable)


@page.panel
def one_specimen(visit: Visit) -> Children:
    buttons = [open_specimen.button("Watch the walk", flow=False)]
    if experiment.specimens(visit).has_flow_in_units:
        buttons.append(open_specimen.button("See the flow", flow=True))
    return card(None, html.Div([_specimen(visit).control(visit), *buttons], className="cohort-specimen"))


@page.command
def open_specimen(visit: Visit, flow: bool) -> Reply:
    """With the settings that it was measured by, so that both pages give the same numbers."""
    specimens, tests = experiment.specimens(visit), experiment.all_tests(visit)
    specimen = next(each for each in specimens.usable if each.source == _specimen(visit)(visit))
    dataset = specimen_dataset(visit.store, experiment.cohort(visit), specimen)
    queue.submit(visit.store, Precompute(dataset=dataset.id))
    state = tests.walker.model_dump(include={"model", "speed", "diffusivity"}, exclude_none=True)
    if flow and tests.driving:
        inlets, outlets = map(listing, flow_ends(dataset.network, specimens.reach_border))
        state |= {"model": "flow", "inlets": inlets, "outlets": outlets, "viscosity": tests.driving.viscosity}
        state |= {"inlet-pressure": OUTLET_PRESSURE + tests.driving.pressure_drop, "outlet-pressure": OUTLET_PRESSURE}
    return Reply(goto=link("/walk", dataset=dataset.id, **state))
