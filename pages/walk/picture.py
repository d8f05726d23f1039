"""The Walk page's picture: the network with its starts and outlets, and what the browser needs to animate it."""

from contextlib import suppress
from typing import Any

from pages.kit.page import Attachment, Picture
from pages.kit.visit import Awaited, Visit
from pages.walk.asked_flow import AskedFlow, asked_for
from pages.walk.frames import SMALL_NODES, film_key, floor_for, frame_count, moments_at
from pages.walk.page import FITTED, PAGE, step_seconds
from walkscope.errors import InputError
from walkscope.figures.scene import Scene
from walkscope.settings import settings
from walkscope.walk.analyses.course import curves_table, field_table
from walkscope.writers.tables import to_csv

# The colour bar, in multiples of the even share 1/n. The few nodes above it in the first steps share its top colour.
BAR = (0.03, 100)


@PAGE.scene
def picture(visit: Visit) -> Picture:
    asked, n_nodes = asked_for(visit), visit.network.n_nodes
    visit.positions()
    walk: dict[str, Any] = {
        "frames": None,
        "notice": "",
        "model": asked.model,
        "clicks": list(asked.clicking.options),
        "chosen": {},
        "followed": 0,
        "title": asked.title,
        "floor": floor_for(n_nodes),
        "bar": [float(f"{min(1, times / n_nodes):.0e}") for times in BAR],
        "fitted": FITTED(visit),
        "inSteps": asked.in_steps,
        "stepSeconds": None,
        "mostSteps": settings().max_walk_steps,
    }
    with suppress(InputError):  # the field says what is wrong with it
        walk["stepSeconds"] = step_seconds(visit)

    # A choice that gives no walk still leaves the network on screen, so that a click can mend it.
    scene = Scene()
    try:
        walk["chosen"] = {"start": asked.start, "outlets": asked.outlets}
        if isinstance(asked, AskedFlow):
            walk["chosen"]["inlets"] = asked.ends[0]
        scene = Scene(marks=asked.marks())
        asked.ready()
        scene = asked.scene()
        if asked.is_animated:
            asked.check()
            walk |= {"frames": asked.frames_address, "key": film_key(asked), "followed": asked.followed}
            walk |= {"drains": asked.drains, "relaxation": asked.relaxation_time}
            walk["peaks"] = n_nodes > SMALL_NODES and not asked.from_all
    except Awaited:
        if not asked.drains:
            raise
        walk["notice"] = "Choose all the inlets and outlets, then press Compute beside the picture."
    except InputError as error:
        walk["notice"] = str(error)
    return Picture(scene, extra={"walk": walk})


@PAGE.command
def save_values(visit: Visit, t: float) -> Attachment:
    """The field as it was computed, without a frame's rounding."""
    asked = asked_for(visit)
    (moment,) = moments_at(asked.prepared(), asked.walk_start, [t])
    table = field_table(asked.network, moment.field)
    if asked.outlets and not isinstance(asked, AskedFlow):
        table = table.assign(**visit.result(asked.outlet_times).node_columns())
    when = f"walk-t{moment.t}" if asked.in_steps else f"{asked.model}-t{moment.t:g}s"
    return Attachment(f"{visit.dataset.name}-{when}.csv", to_csv(table))


@PAGE.command
def save_curves(visit: Visit) -> Attachment:
    asked = asked_for(visit)
    walk, start = asked.prepared(), asked.walk_start
    moments = moments_at(walk, start, walk.frame_times(start, frame_count(walk.n_nodes)), asked.displaced_from)
    return Attachment(
        f"{visit.dataset.name}-{asked.model}-curves.csv", to_csv(curves_table(walk, moments, asked.units))
    )
