"""Choosing a model of the walk, on the pages that can follow one."""

from collections.abc import Sequence
from typing import Any

from dash import dcc

from pages.kit.addresses import link
from pages.kit.controls import Choice, Number
from pages.kit.page import Children
from pages.kit.parts import note, notice, row, sets
from pages.kit.units import MICRONS
from pages.kit.visit import Visit
from walkscope.errors import InputError
from walkscope.walk.boundary import VISCOSITY
from walkscope.walk.steered import MOST_BIAS
from walkscope.walk.units import known_unit
from walkscope.walk.vessels import has_lengths, segment_lengths
from walkscope.walk.walker import DIFFUSIVITY, DIRECTION, MODELS, SPEED, Walker, size_cautions

REVERSIBLE = ("steps", "crawl", "diffusion")
CELL_SPEED = Number("speed", "Speed (µm/min)", SPEED, minimum=1e-9, maximum=1e12, hint="A T cell crawls at about 13.")
SPREADING = Number(
    "diffusivity",
    "Diffusivity (µm²/s)",
    DIFFUSIVITY,
    minimum=1e-9,
    maximum=1e12,
    hint="A protein in water has about 100.",
)
THICKNESS = Number("viscosity", "Viscosity (cP)", VISCOSITY, minimum=1e-6, maximum=1e9, step=0.1)
ARROWS = Choice(
    "direction", "Arrows", {"along": "Follow", "against": "Go against", "ignore": "Ignore"}, DIRECTION, look="segments"
)
TURNING = Number(
    "turning",
    "Turning bias",
    0.0,
    minimum=-MOST_BIAS,
    maximum=MOST_BIAS,
    step=0.5,
    hint="Above 0 the walker tends to go straight on.",
)


def model_choice(models: Sequence[str] = REVERSIBLE, default: str = "steps") -> Choice:
    return Choice("model", "Model", {name: MODELS[name] for name in models}, default, look="segments")


def length_unit(visit: Visit) -> float:
    """In µm. What the network lacks for a model in real time is said first."""
    if not has_lengths(visit.network):
        segment_lengths(visit.network)
    if (unit := known_unit(visit.network) or MICRONS(visit)) is None:
        raise InputError("The file does not say what unit its lengths are in. Give it under Model.")
    return unit


def chosen_walker(visit: Visit, model: str, *, steered: bool = False) -> Walker:
    """Without `steered`, steps are the plain ones that ignore arrows."""
    given: dict[str, Any] = {"direction": "ignore"}
    if model == "crawl":
        given = {"model": model, "unit": length_unit(visit), "speed": CELL_SPEED(visit)}
    elif model == "diffusion":
        given = {"model": model, "unit": length_unit(visit), "diffusivity": SPREADING(visit)}
    elif steered:
        given = {"direction": ARROWS(visit), "turning": 0 if visit.network.positions is None else TURNING(visit)}
    return Walker(**given).settled(visit.network)


def walker_controls(visit: Visit, model: str, *, steered: bool = False) -> list[Children]:
    """They read no number, so that they stay when one is impossible."""
    network = visit.network
    if model == "steps":
        arrows = ARROWS.control(visit) if network.directed else None
        return [arrows, None if network.positions is None else TURNING.control(visit)] if steered else []
    reread = None
    if visit.dataset.manifest.files:
        reread = dcc.Link(
            "Check how the file is read", link("/upload", upload=visit.dataset.id), className="text-button"
        )
    faults: list[Children] = [notice(f"{each.text} ", reread) for each in size_cautions(visit.dataset, model)]
    if not has_lengths(network):
        return [*(faults or [reread]), sets("Use steps, which need no lengths", model="steps")]
    own = {"crawl": [CELL_SPEED], "diffusion": [SPREADING]}.get(model, [])
    return [*faults, *_unit_question(visit), *(control.control(visit) for control in own)]


def _unit_question(visit: Visit) -> list[Children]:
    if known_unit(visit.network):
        return []
    usual = [sets(name, microns=size) for name, size in (("nm", 0.001), ("µm", 1), ("mm", 1000))]
    return [MICRONS.control(visit), row(note("Lengths are in"), *usual)]
