"""Random walks on networks. Begin with `GraphObject`."""

import importlib
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from walkscope.api.cohort import Cohort
    from walkscope.api.graph import GraphObject
    from walkscope.errors import InputError, WalkscopeError, WalkscopeWarning
    from walkscope.verdict import Verdict

__version__ = "0.2.0"
__all__ = ["Cohort", "GraphObject", "InputError", "Verdict", "WalkscopeError", "WalkscopeWarning"]
_HOMES = {
    "Cohort": "api.cohort",
    "GraphObject": "api.graph",
    "InputError": "errors",
    "Verdict": "verdict",
    "WalkscopeError": "errors",
    "WalkscopeWarning": "errors",
}


def __getattr__(name: str) -> Any:
    """Public names are imported when they are first used, so that the command line starts at once."""
    if name not in _HOMES:
        raise AttributeError(f"module 'walkscope' has no attribute {name!r}")
    return getattr(importlib.import_module(f"walkscope.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


# Numba caches kernels beside the source, or else in the home folder. A service's account may write to neither.
if not (
    "NUMBA_CACHE_DIR" in os.environ or os.access(Path(__file__).parent, os.W_OK) or os.access(Path.home(), os.W_OK)
):
    os.environ["NUMBA_CACHE_DIR"] = str(importlib.import_module("walkscope.store.disk").folder("kernels"))
