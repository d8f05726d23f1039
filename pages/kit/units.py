"""The unit of length that the user gives for a network whose file names none."""

from contextlib import suppress

from pages.kit.controls import Number
from pages.kit.visit import Visit
from walkscope.errors import WalkscopeError
from walkscope.store.dataset import Dataset
from walkscope.walk.units import known_unit

MICRONS = Number[float | None](
    "microns", "One unit of length, in µm", None, minimum=1e-6, maximum=1e12, placeholder="such as 1"
)


def typed_unit(visit: Visit, dataset: Dataset) -> float | None:
    """In µm. It was given for the picker's dataset, and holds for no other."""
    with suppress(WalkscopeError):  # the field says what is wrong with it
        if (typed := MICRONS(visit)) and dataset.id == visit.dataset.id and not known_unit(visit.network):
            return typed
    return None
