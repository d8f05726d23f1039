"""The Walk page's picture: the network with its starts and outlets, and what the browser needs to animate it."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from pages.kit.addresses import link
from pages.kit.page import Attachment, Picture
from pages.kit.visit import Visit
from pages.walk.frames import SMALL_NODES, fields_at, floor_for
from pages.walk.page import DURATION, FITTED, PAGE, SHOW, UNIT, step_seconds
from pages.walk.plan import Plan
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.figures.palette import EMPHASIS
from walkscope.figures.scene import Marks, Scene, Values
from walkscope.settings import settings
from walkscope.walk.analyses.outlets import TITLE
from walkscope.writers.tables import to_csv

# The colour bar, in multiples of the even share 1/n. The few nodes above it in the first steps share its top colour.
BAR = (0.03, 100)


@PAGE.scene
def picture(visit: Visit) -> Picture:
    plan, n_nodes = Plan(visit), visit.network.n_nodes
    is_connected = len(plan.spectrum.nodes) == n_nodes
    visit.positions()
    walk: dict[str, Any] = {
        "frames": None,
        "notice": "",
        "start": "",
        "followed": 0,
        "title": "Probability of presence",
        "floor": floor_for(n_nodes),
        "bar": [float(f"{min(1, times / n_nodes):.0e}") for times in BAR],
        "fitted": FITTED(visit),
        "stepSeconds": None,
        "mostSteps": settings().max_walk_steps,
    }
    with suppress(InputError):  # the field says what is wrong with it
        walk["stepSeconds"] = step_seconds(visit)

    # A choice that gives no walk still leaves the network on screen, so that a click can mend it.
    colouring, marks = None, []
    try:
        walk |= {"start": plan.start, "followed": plan.first_followed, "drains": bool(plan.outlets)}
        walk["peaks"] = n_nodes > SMALL_NODES and not plan.from_all
        if is_connected or np.isin(plan.start_nodes, plan.spectrum.nodes).any():
            walk["relaxation"] = plan.spectrum.relaxation_time
        if not plan.from_all:
            marks.append(Marks(plan.start_nodes, "Inlets" if plan.outlets else "Start", EMPHASIS[0]))
        if plan.outlets:
            marks.append(Marks(plan.outlet_nodes, "Outlets", EMPHASIS[2]))
        mean_times = visit.stored(plan.outlet_times) if plan.outlets else None
        if plan.outlets and mean_times is None:
            walk["notice"] = "Choose all the outlets, then compute their drainage beside the picture."
        elif mean_times is not None and SHOW(visit) == "time":
            colouring = _mean_time_colouring(visit, mean_times, timed=bool(walk["stepSeconds"]))
        elif not len(plan.start_nodes):
            walk["notice"] = "This choice holds no node. Click one for the walkers to start from."
        elif mean_times is not None and np.isinf(mean_times[plan.start_nodes]).all():
            walk["notice"] = "These inlets reach no outlet: they lie in another piece of the network."
        elif mean_times is not None and not mean_times[plan.start_nodes].any():
            walk["notice"] = "Every inlet is an outlet too, so no walker moves. Choose another start."
        else:
            start = {"from": "all"} if plan.from_all else {"start": plan.start}
            named = {"dataset": visit.dataset.id, "graph": visit.dataset.manifest.graph, "outlets": plan.outlets}
            walk["frames"] = link("/data/walk/frames", **named, **start)
    except InputError as error:
        walk["notice"] = str(error)
    return Picture(Scene(colouring, marks=marks), extra={"walk": walk})


def _mean_time_colouring(visit: Visit, mean_times: Array, *, timed: bool) -> Values:
    """The outlets' own zero would squeeze all other nodes into the top of the colour bar."""
    values, title = mean_times, TITLE
    if timed:
        values, title = mean_times * DURATION(visit), f"Mean time to an outlet ({UNIT(visit)})"
    return Values(values, title, limits=Values(values, title).span(log=True))


@PAGE.command
def save_values(visit: Visit, t: int) -> Attachment:
    """The field as it was computed, without a frame's rounding."""
    plan = Plan(visit)
    ((_, field),) = fields_at(plan.prepared(), plan.start_nodes, [t])
    table = pd.DataFrame({"node": visit.network.names, "probability": field})
    if (labels := plan.network.labels) is not None:
        table.insert(1, "label", labels)
    if plan.outlets:
        table["mean_steps_to_outlet"] = visit.value(plan.outlet_times)
    return Attachment(f"{visit.dataset.name}-walk-t{t}.csv", to_csv(table))
