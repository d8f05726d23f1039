"""The form that makes one of the paper's models at another size."""

from dash import dcc

from pages.compare.datasets import chooser
from pages.compare.shared import page
from pages.kit.addresses import link
from pages.kit.controls import Choice, Whole, seed_control
from pages.kit.jobs import job_control
from pages.kit.page import Children
from pages.kit.parts import card, note, row, sets
from pages.kit.visit import Visit
from precompute.actions.generating import Generate
from precompute.entry import catalogue
from precompute.jobs import queue
from walkscope.generators.models import MODELS
from walkscope.wording import counted

MODEL = Choice("model", "Model", {key: title for key, (title, _) in MODELS.items()})
NODES = Whole("size", "Nodes", 5_000, step=1_000)
SEED = seed_control()


def layout() -> Children:
    return model_form()


@page.panel
def model_form(visit: Visit) -> Children:
    return card(
        "Generate a null model",
        note("It becomes a dataset, marked as simulated, that every page can show. One seed always gives one network."),
        row(MODEL.control(visit), NODES.control(visit), SEED.control(visit), fill=True),
        generation(),
    )


@page.panel
def generation(visit: Visit) -> Children:
    action = Generate(model=MODEL(visit), nodes=NODES(visit), seed=SEED(visit))
    made, job = action.existing(visit.store), queue.find(visit.store, action)
    if made is None or (job and job.state != "done"):
        return [note(catalogue()[action.model].description), job_control(visit, action, "Generate")]
    size = f"{counted(made.manifest.nodes, 'node')} and {counted(made.manifest.edges, 'edge')}"
    return [
        note(f"“{made.name}” is ready, with {size}."),
        row(
            sets("Compare it", tab="datasets", compared=",".join([*chooser(visit)(visit), made.id])),
            dcc.Link("Open it", href=link("/overview", dataset=made.id), className="text-button"),
        ),
    ]
