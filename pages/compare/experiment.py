"""The experiment that the page is about: its cohort, the groups compared, and how specimens are measured."""

from typing import Any, cast

from dash import dcc

from pages.common.cohorts import group_sizes, tested_measures
from pages.common.walking import CELL_SPEED, REVERSIBLE, SPREADING, THICKNESS
from pages.kit.addresses import link
from pages.kit.controls import Choice, Number, Toggle
from pages.kit.page import Children
from pages.kit.parts import badge, expiry, note
from pages.kit.visit import Visit
from precompute.entry import catalogue
from walkscope.cohorts.analyses.differences import GroupDifferences
from walkscope.cohorts.analyses.measures import SpecimenMeasuresResult
from walkscope.cohorts.flows import Driving
from walkscope.cohorts.glossary import MEASURES
from walkscope.cohorts.shared_nodes import why_not_shared
from walkscope.cohorts.specimens import Specimens
from walkscope.cohorts.storage import specimens_of
from walkscope.readers.units import METRES
from walkscope.store.dataset import Dataset
from walkscope.walk.walker import MODELS, Walker

FIRST_COHORT = "narrowed-vessels"
ALL, WHOLE = "(all)", "(whole)"
MODEL = Choice("model", "Walk model", {name: MODELS[name] for name in REVERSIBLE})
RATES = {"crawl": CELL_SPEED, "diffusion": SPREADING}
DROP = Number("drop", "Pressure drop (mmHg)", Driving().pressure_drop, minimum=1e-9, maximum=1e9)


def cohort_key(visit: Visit) -> str:
    """By default the visitor's newest cohort, or else the simulated one."""
    if chosen := visit.get("cohort"):
        return chosen
    own = [each for each in visit.store.cohorts() if each.is_read and not each.manifest.catalogue]
    return next((each.id for each in reversed(own) if each.manifest.owner == visit.store.visitor), FIRST_COHORT)


def cohort(visit: Visit) -> Dataset:
    opened = visit.open(cohort_key(visit))
    if not opened.is_read:
        visit.watch(*visit.jobs)
    return opened


def specimens(visit: Visit) -> Specimens:
    return specimens_of(cohort(visit))


def could_share_nodes(visit: Visit) -> bool:
    found = specimens(visit)
    grouped = [each for each in found.usable if each.group]
    could_share = bool(grouped) and (found.is_dense or not why_not_shared(found, grouped))
    return could_share or any(outline.is_matrix for outline in found.readable.values())


def _first_group(found: Specimens) -> Choice:
    several = {ALL: "All groups"} if len(found.groups) > 2 else {}
    return Choice("first", "Compare", several | {group: group for group in found.groups})


def _second_group(found: Specimens, first: str) -> Choice:
    return Choice("second", "with", {group: group for group in reversed(found.groups) if group != first})


def _pairing(found: Specimens) -> Toggle | None:
    return Toggle("paired", "Paired", True) if any(each.pair for each in found.usable) else None


def _regions(found: Specimens) -> Choice:
    return Choice("by", "By region", {WHOLE: "Whole specimens"} | {name: name for name in found.regions})


def compared(visit: Visit) -> dict[str, Any]:
    """The parameters that every test shares."""
    found = specimens(visit)
    first, pairing = _first_group(found)(visit), _pairing(found)
    groups = () if first == ALL or len(found.groups) < 2 else (first, _second_group(found, first)(visit))
    return {"groups": groups, "paired": None if pairing is None or pairing(visit) else False}


def all_tests(visit: Visit) -> GroupDifferences:
    found = specimens(visit)
    model, by = MODEL(visit) if found.has_lengths else "steps", _regions(found)(visit)
    chosen: dict[str, Any] = {"model": model} | ({RATES[model].key: RATES[model](visit)} if model in RATES else {})
    driving = Driving(pressure_drop=DROP(visit), viscosity=THICKNESS(visit)) if found.has_flow_in_units else Driving()
    own: dict[str, Any] = {"walker": Walker(**chosen), "driving": driving, "by": None if by == WHOLE else by}
    return GroupDifferences(**compared(visit), **own).on(cohort(visit))


def measured(visit: Visit) -> SpecimenMeasuresResult:
    return cast(SpecimenMeasuresResult, visit.result(all_tests(visit).measures.on(cohort(visit))))


def tests(visit: Visit) -> GroupDifferences:
    """A measure that was chosen for another cohort, and that this one lacks, is passed over."""
    only = tested_measures(MEASURES)(visit) and tested_measures(measured(visit).names)(visit)
    return all_tests(visit).model_copy(update={"only": tuple(only)})


def measuring_controls(visit: Visit) -> list[Children]:
    found, controls = specimens(visit), []
    if found.has_lengths:
        controls.append(MODEL.control(visit))
        if rate := RATES.get(MODEL(visit)):
            label = rate.label if found.unit in METRES else f"{rate.key.capitalize()} (own units)"
            controls.append(rate.control(visit, label=label, description=None))
    if found.has_flow_in_units:
        controls += [DROP.control(visit), THICKNESS.control(visit)]
    return [*controls, _regions(found).control(visit)] if found.regions else controls


def group_controls(visit: Visit) -> list[Children]:
    found = specimens(visit)
    if len(found.groups) < 2:
        return []
    first, pairing = _first_group(found), _pairing(found)
    second = [] if first(visit) == ALL else [_second_group(found, first(visit)).control(visit)]
    return [first.control(visit), *second, *([pairing.control(visit, mt=26)] if pairing else [])]


def cohort_menu(visit: Visit) -> Children:
    stored = {each.manifest.catalogue or each.id: each for each in visit.store.cohorts()}
    names = {key: each.name for key, each in stored.items() if each.is_read}
    names |= {name: entry.title for name, entry in catalogue().items() if entry.specimens}
    key = cohort_key(visit)
    shown = next((name for name, each in stored.items() if key in (each.id, each.name)), key)
    return Choice("cohort", "Cohort", names).control(visit, value=shown if shown in names else None)


def about(visit: Visit) -> list[Children]:
    chosen = cohort(visit)
    editing = dcc.Link("Specimens and groups", href=link("/upload", upload=chosen.id), className="text-button")
    return [
        note(f"{group_sizes(chosen)}. {expiry(chosen)}"),
        badge("simulated") if chosen.manifest.simulated else None,
        editing if visit.store.can_change(chosen) else None,
    ]
