"""The Walk page's identity, and the controls that several of its panels read."""

from pages.common.walking import model_choice
from pages.kit.controls import Choice, Number, Toggle
from pages.kit.page import Page
from pages.kit.visit import Visit
from walkscope.walk.boundary import file_boundary
from walkscope.walk.units import DURATIONS
from walkscope.walk.vessels import has_lengths
from walkscope.walk.walker import MODELS

PAGE = Page(
    "/walk", "Walk", "Where a walker, a cell, a molecule or a tracer is likely to be, as time goes on.", order=40
)

SOURCE = Choice("from", "Walkers start from", {"chosen": "Chosen nodes", "all": "Every node"}, look="segments")
DURATION = Number[float | None](
    "step", "One step lasts", None, minimum=1e-9, maximum=1e9, step=0.01, placeholder="such as 0.77"
)
UNIT = Choice("unit", "Unit", {unit: unit for unit in DURATIONS}, "min")
FITTED = Toggle("fit", "Fit the colour bar to each frame", hint="Otherwise a colour means the same at every time.")


def model_control(visit: Visit) -> Choice:
    """A file that holds the boundary values of a flow opens on that."""
    return model_choice(list(MODELS), "flow" if file_boundary(visit.network) else "steps")


def step_seconds(visit: Visit) -> float | None:
    """A network with lengths has the models in real time instead."""
    duration = None if has_lengths(visit.network) else DURATION(visit)
    return duration and duration * DURATIONS[UNIT(visit)]
