"""Units of length, as columns and files name them."""

import re

METRES = {"nm": 1e-9, "µm": 1e-6, "mm": 1e-3, "cm": 1e-2, "m": 1.0, "km": 1e3}
UNITS = (*METRES, "px")
_SPELLINGS = {unit: unit for unit in UNITS} | {
    **dict.fromkeys(("um", "μm", "micron", "microns", "micrometer", "micrometre"), "µm"),
    **dict.fromkeys(("pixel", "pixels", "voxel", "voxels"), "px"),
}


def unit_in(title: str) -> str | None:
    """The unit at the end of a title, such as "Length (µm)" or "radius_um"."""
    return _SPELLINGS.get(["", *re.findall(r"[^\W_]+", title.lower())][-1])


def unit_named(name: str) -> str:
    if (unit := _SPELLINGS.get(name.strip().lower())) is None:
        raise ValueError(f"the unit must be one of {', '.join(UNITS)} (um stands for µm)")
    return unit


def conversion(unit: str | None, wanted: str | None) -> float:
    """The factor from one unit to another, or 1 where either is unknown."""
    return METRES[unit] / METRES[wanted] if unit in METRES and wanted in METRES else 1.0
