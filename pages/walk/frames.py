"""A walk's frames, streamed to the browser as they are computed. assets/viewer/walk/film.js reads them."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from flask import Response, request

from pages.server.errors import message_for
from pages.server.visitor import visit_for
from pages.viewer.packets import packet
from pages.viewer.routes import BINARY, routes
from pages.walk.asked import AskedWalk
from pages.walk.asked_flow import asked_for
from walkscope.arrays import Array
from walkscope.errors import InputError, LimitError
from walkscope.settings import settings
from walkscope.store.result import digest
from walkscope.walk.course import Moment, course
from walkscope.walk.field import log_times
from walkscope.walk.model import Start, WalkModel, checked_nodes

TOP_CODE = 65_535
FRAMES, FRAMES_IF_SMALL, SMALL_NODES = 60, 120, 50_000
WAYPOINTS = 24
# The page opens on the first frame in which the walkers have visibly spread, or begun to arrive.
OPENING_DISTANCE, OPENING_ARRIVED, OPENING_STEPS = 0.7, 0.25, 3


def floor_for(n_nodes: int) -> float:
    """The least probability that is told apart from 0. Smaller ones are of the size of the field's error."""
    return 1e-3 / n_nodes


def frame_count(n_nodes: int) -> int:
    affordable = settings().frame_bytes // (2 * n_nodes)
    if affordable < 2:
        raise LimitError("Two frames of this network are more than WALKSCOPE_FRAME_BYTES allows.")
    return min(affordable, FRAMES_IF_SMALL if n_nodes <= SMALL_NODES else FRAMES)


def encode(field: Array) -> Array:
    """0 below the floor; then codes evenly spaced in log p, up to p = 1. Neighbours differ by under 0.04%."""
    floor = floor_for(len(field))
    heights = np.log(np.clip(field, floor, 1).astype(np.float32)) / np.float32(np.log(floor))
    return (np.rint(TOP_CODE - (TOP_CODE - 1) * heights) * (field >= floor)).astype("<u2")


def film_key(asked: AskedWalk) -> str:
    """By which a chart knows that the frames in the browser are those of its own walk."""
    return digest(asked.frames_address)


def moments_at(
    walk: WalkModel, start: Start, times: Sequence[float] | Array, positions: Array | None = None
) -> Iterator[Moment]:
    """At rising times, or a LimitError once they have taken too long. The times are checked at the call."""
    route = wanted = walk.checked_times(times)
    if walk.in_steps and len(wanted) <= WAYPOINTS:
        # The clock can be read only between fields, so a few far times get others on the way to them.
        route = np.union1d(wanted, np.minimum(log_times(wanted[-1], WAYPOINTS), wanted[-1]))
    moments, seconds = course(walk, start, route, positions), settings().stream_seconds

    def within_time() -> Iterator[Moment]:
        spent = 0.0
        for t in route.tolist():
            if spent > seconds:
                raise LimitError(
                    f"The walk was stopped before t = {t:,}: it had taken the {seconds:g} s that are allowed."
                )
            began = time.monotonic()
            moment = next(moments)
            spent += time.monotonic() - began
            if t in wanted:
                yield moment

    return within_time()


@routes.route("/data/walk/frames", methods=["GET", "POST"])
def frames() -> Response:
    """The page's state keys name the walk. Without `times`, the first packet has the animation's own.

    With `follow`, a node's number, a packet has that node's probability in place of the field.
    """
    values = request.values
    asked = asked_for(visit_for(values.to_dict()))
    walk, start = asked.prepared(), asked.walk_start
    count = frame_count(walk.n_nodes)
    if "times" in values:
        times, first, positions = _parsed_times(values["times"], count), b"", None
    else:
        times, positions = walk.frame_times(start, count).tolist(), asked.displaced_from
        first = packet({"times": times})
    moments = moments_at(walk, start, times, positions)
    packets: Iterator[bytes]
    if "follow" in values:
        (node,) = checked_nodes(values.get("follow", -1, type=int), walk.n_nodes, "followed node")
        packets = (packet({"t": each.t, "p": float(each.field[node])}) for each in moments)
    else:
        packets = _frames(walk, moments, times[len(times) // 2], asked.units.length**2)
    return Response(_stream(first, packets), mimetype=BINARY, headers={"X-Accel-Buffering": "no"})


def _stream(first: bytes, packets: Iterator[bytes]) -> Iterator[bytes]:
    yield first
    try:
        yield from packets
    except Exception as error:  # the response has begun, so its status cannot say this
        yield packet({"error": message_for(error)})


def _frames(walk: WalkModel, moments: Iterator[Moment], middle: float, square_microns: float) -> Iterator[bytes]:
    has_opened, initial = False, None
    for moment in moments:
        t, field, progress = moment.t, moment.field, moment.progress
        initial = progress if initial is None else initial
        if progress is None or initial is None:
            has_moved = t >= middle
        elif walk.outlets is None:
            has_moved = progress <= OPENING_DISTANCE * initial + 1e-6
        else:
            has_moved = progress >= initial + OPENING_ARRIVED
        opening = not has_opened and has_moved and (t >= OPENING_STEPS if walk.in_steps else t > 0)
        has_opened |= opening
        header = {
            "t": t,
            "measure": progress,
            "displacement": moment.displacement and moment.displacement * square_microns,
            "low": float(field.min()),
            "high": float(field.max()),
            "opening": opening,
        }
        yield packet(header, encode(field))


def _parsed_times(text: str, most: int) -> list[float]:
    with suppress(ValueError):
        if len(parts := text.split(",")) <= most:
            return sorted(set(map(float, parts)))
    raise InputError(f"Ask for at most {most} times, each a number.")
