"""The dashboard: one module or package per page, with shared parts in kit/, server/ and viewer/."""

import importlib
import sys
from types import ModuleType

MANTINE_COMPONENTS = (
    *("Button", "MantineProvider", "Menu", "MenuDropdown", "MenuItem", "MenuTarget", "MultiSelect", "NavLink"),
    *("SegmentedControl", "Select", "Switch", "Tabs", "TabsList", "TabsTab", "TextInput", "Textarea"),
)
"""Those that pages use. Importing all 190 would take a quarter of the server's start."""


class _MantineIndex(ModuleType):
    """Stands in for the module from which Mantine's package takes its components."""

    __all__ = list(MANTINE_COMPONENTS)  # noqa: RUF012 (the package appends to it)

    def __getattr__(self, name: str) -> type:
        if name not in MANTINE_COMPONENTS:
            raise AttributeError(name)
        return getattr(importlib.import_module(f"dash_mantine_components.{name}"), name)


_index = _MantineIndex("dash_mantine_components._imports_")
sys.modules.setdefault(_index.__name__, _index)
