"""What every model of a walk offers: its field at any time, from any start."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.walk.series import checked_times

Nodes: TypeAlias = int | Sequence[int] | Array | None
"""A node number, several, or None for every node."""
Start: TypeAlias = Nodes | Mapping[int, float]
"""Nodes with equal mass, or the weight of each."""

# Arrival times have an exponential tail, so an animation this many mean times long sees nearly all arrive.
MEAN_TIMES_SHOWN = 5


class WalkModel(ABC):
    """Walkers that spread from some nodes. Prepare one for each network and keep it: any thread may call it."""

    n_nodes: int
    in_steps = True
    """Whether time is a whole number of steps. Otherwise it is any number."""
    outlets: Array | None = None
    """The nodes at which walkers leave. A field holds those still on their way, so the rest have arrived."""
    has_limits = True
    """False where the long-run fields would take too long to find."""

    def field(self, start: Start, t: float) -> Array:
        """The probability of each node at time t."""
        return next(self.frames(start, [t]))

    def frames(self, start: Start, times: ArrayLike) -> Iterator[Array]:
        """The fields at rising times, each as soon as it is ready."""
        return self.evolve(start_field(start, self.n_nodes), self.checked_times(times))

    def checked_times(self, times: ArrayLike) -> Array:
        checked = checked_times(times) if self.in_steps else checked_durations(times)
        if (np.diff(checked) < 0).any():
            raise InputError("The times must be in rising order.")
        return checked

    def check_arrivals(self, start: Start) -> None:
        """For a walk with outlets: raises an InputError if no walker from this start can reach one."""
        if np.isinf(self.mean_times[start_nodes(start, self.n_nodes)]).all():
            raise InputError("These inlets reach no outlet: they lie in another piece of the network.")

    @abstractmethod
    def evolve(self, initial: Array, times: Array) -> Iterator[Array]:
        """As `frames`, from a field that sums to 1, at times that have been checked."""

    @abstractmethod
    def limits(self, start: Start) -> Array:
        """(2, n): the long-run fields of even and of odd steps. They differ only where the walkers alternate."""

    @abstractmethod
    def frame_times(self, start: Start, count: int = 60) -> Array:
        """Times for an animation: 0, and then evenly spaced in log t until the walk has settled."""

    @property
    @abstractmethod
    def mean_times(self) -> Array:
        """Each node's mean time to an outlet; inf where there is none to be sure of."""


def checked_nodes(nodes: Nodes, n_nodes: int, role: str) -> Array:
    """Distinct node numbers, rising."""
    chosen = np.arange(n_nodes) if nodes is None else np.ravel(nodes)
    if len(chosen) == 0:
        raise InputError(f"Choose at least one {role}.")
    if chosen.dtype.kind not in "iu" or chosen.min() < 0 or chosen.max() >= n_nodes:
        raise InputError(f"Each {role} must be a node of the network, numbered 0 to {n_nodes - 1}.")
    return np.flatnonzero(np.bincount(chosen.astype(np.intp)))


def checked_outlets(outlets: Nodes, n_nodes: int) -> Array:
    nodes = checked_nodes(outlets, n_nodes, "outlet")
    if len(nodes) == n_nodes:
        raise InputError("Every node is an outlet, so no walker moves. Choose fewer outlets.")
    return nodes


def start_field(start: Start, n_nodes: int) -> Array:
    """The field at t = 0, which sums to 1."""
    field = np.zeros(n_nodes)
    if isinstance(start, Mapping):
        checked_nodes(list(start), n_nodes, "start node")
        try:
            field[list(start)] = list(start.values())
        except (TypeError, ValueError):
            raise InputError("The start nodes' weights must be numbers.") from None
        if not np.isfinite(field).all() or field.min() < 0 or not field.any():
            raise InputError("The start nodes' weights must be 0 or more, and at least one must be above 0.")
    else:
        field[checked_nodes(start, n_nodes, "start node")] = 1
    return field / field.sum()


def start_nodes(start: Start, n_nodes: int) -> Array:
    return np.flatnonzero(start_field(start, n_nodes))


def checked_positive(value: object, what: str) -> float:
    if not isinstance(value, int | float | np.integer | np.floating) or not 0 < value < math.inf:
        raise InputError(f"The {what} must be a number above 0, not {value!r}.")
    return float(value)


def checked_durations(times: ArrayLike) -> Array:
    try:
        durations = np.atleast_1d(np.asarray(times, dtype=np.float64))
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"The time t must be a number, not {times!r}.") from None
    if (wrong := ~np.isfinite(durations) | (durations < 0)).any():
        raise InputError(f"The time t must be a finite number, 0 or more, not {durations[wrong][0]:g}.")
    return durations


def log_durations(first: float, last: float, count: int) -> Array:
    """0 and then times evenly spaced in log t, rounded to three digits; `count` at most."""
    return np.unique([0, *(float(f"{t:.3g}") for t in np.geomspace(min(first, last / 30), last, count - 1))])


def relaxations_to_mix(n_nodes: int) -> float:
    """After so many τ a walk from any node looks stationary: it starts about √n away, and closes by e in each."""
    return 2 + math.log(n_nodes) / 2
