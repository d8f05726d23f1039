"""The units in which a walk speaks: a laboratory's where the network's unit of length is known, else its own."""

import math
from dataclasses import dataclass
from typing import Annotated, Any, Final, Literal, TypeAlias

from pydantic import BeforeValidator, PositiveFloat

from walkscope.network import Network
from walkscope.readers.units import METRES, conversion

MMHG_SECONDS_PER_CENTIPOISE = 1e-3 / 133.322387415
CUBIC_MICROMETRES_PER_NANOLITRE = 1e6
DURATIONS = {"ms": 1e-3, "s": 1.0, "min": 60.0, "h": 3_600.0, "days": 86_400.0}
OWN: Final = "own"


def _in_micrometres(unit: Any) -> Any:
    name = "µm" if unit in ("um", "μm") else unit
    return round(conversion(name, "µm"), 9) if isinstance(name, str) and name in METRES else unit


UnitField: TypeAlias = Annotated[PositiveFloat | Literal["own"] | None, BeforeValidator(_in_micrometres)]
"""The network's unit of length, by name or in µm. None takes the network's word; "own" converts nothing."""


def known_unit(network: Network) -> float | None:
    """In µm."""
    return _in_micrometres(network.unit) if network.unit in METRES else None


@dataclass(frozen=True)
class Units:
    """Each factor takes a number from the network's own units to those that are named. Times need none."""

    micrometres: float | None

    @classmethod
    def of(cls, unit: float | str | None) -> "Units":
        return cls(unit if isinstance(unit, float) else None)

    @property
    def length(self) -> float:
        return self.micrometres or 1.0

    @property
    def crawling_speed(self) -> float:
        return 60 * self.micrometres if self.micrometres else 1.0

    @property
    def flow(self) -> float:
        return 60 * self.micrometres**3 / CUBIC_MICROMETRES_PER_NANOLITRE if self.micrometres else 1.0

    @property
    def viscosity(self) -> float:
        return 1 / MMHG_SECONDS_PER_CENTIPOISE if self.micrometres else 1.0

    def titled(self, title: str, unit: str) -> str:
        return f"{title} ({unit})" if self.micrometres else title

    def column(self, name: str, unit: str) -> str:
        """Such as "flow_nl_per_min"."""
        plain = unit.replace("µ", "u").replace("²", "2").replace("/", "_per_")
        return f"{name}_{plain}" if self.micrometres else name

    def amount(self, value: float, unit: str) -> str:
        return f"{significant(value)} {unit}" if self.micrometres else significant(value)

    def duration(self, time: float) -> str:
        if not self.micrometres or not math.isfinite(time):
            return significant(time)
        unit = readable_unit(time)
        return f"{significant(time / DURATIONS[unit])} {unit}"

    def sentence(self) -> str:
        if not self.micrometres:
            return "All numbers are in the network's own units."
        return "Lengths are in µm." if self.micrometres == 1 else f"One unit of length is {self.micrometres:g} µm."


def readable_unit(seconds: float) -> str:
    """The largest of which there are a few. assets/viewer/walk/clock.js has the same rule."""
    least = {"days": 3, "h": 2, "min": 2, "s": 1}
    return next((unit for unit, count in least.items() if seconds >= count * DURATIONS[unit]), "ms" if seconds else "s")


def significant(value: float) -> str:
    size = abs(value)
    return ("−" if value < 0 else "") + (f"{size:,.0f}" if 1e4 <= size < 1e12 else f"{size:,.4g}")
