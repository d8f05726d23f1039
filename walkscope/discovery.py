"""Analyses, catalogue entries and pages register themselves, so that adding one edits no list."""

import importlib
import importlib.util
import pkgutil
from functools import cache
from types import ModuleType


@cache
def modules_of(package: str) -> list[ModuleType]:
    found = pkgutil.iter_modules(importlib.import_module(package).__path__)
    return [importlib.import_module(f"{package}.{module.name}") for module in found]


@cache
def import_analyses() -> None:
    """Import each family's `analyses`, which is a module or a package of them."""
    for family in pkgutil.iter_modules(importlib.import_module("walkscope").__path__):
        name = f"walkscope.{family.name}.analyses"
        if family.ispkg and importlib.util.find_spec(name) and hasattr(importlib.import_module(name), "__path__"):
            modules_of(name)
