"""Imports are most of the wait for a new process. The slowest are put off, and done ahead where a process is idle."""

import gc
import importlib
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

PUT_OFF = (
    "numba",
    "scipy.special",
    "scipy.fft",
    "scipy.spatial",
    "scipy.optimize",
    "scipy.interpolate",
    "scipy.ndimage",
    "igraph",
)
"""Libraries that most analyses need, and that no module imports until it calls them."""
_ONE_THREAD = threading.Lock()


def import_put_off(until: Callable[[], bool] = lambda: False) -> None:
    """One thread at a time, since two that enter SciPy's parts from different ends can deadlock."""
    with _ONE_THREAD:
        for name in PUT_OFF:
            if not until():
                importlib.import_module(name)


@contextmanager
def long_lived() -> Iterator[None]:
    """For importing and compiling, which leave little garbage. Looking for it would take a sixth of their time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.unfreeze()  # which leaves all in the oldest generation, where it is seldom searched
        gc.enable()
