"""Steps that are steered by arrows or by a turning bias. Their matrix is not symmetric, so they are taken one by one.

The walker has a state: its node, or with a turning bias the edge by which it came.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import block_array, csr_array, diags_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.sparse.linalg import ArpackNoConvergence, eigs

from walkscope.arrays import Array, Sparse
from walkscope.errors import InputError, LimitError
from walkscope.network import Network, component_labels
from walkscope.walk.field import log_times
from walkscope.walk.model import Nodes, Start, WalkModel, checked_outlets, start_field
from walkscope.walk.operator import strengths
from walkscope.walk.solver import summed_powers

MOST_TURNS, MOST_BIAS = 50_000_000, 50
DENSE_STATES, MOST_ENTRIES_FOR_LIMITS = 600, 300_000
# A leg is a multiple of every period up to 8, so that walkers who circle are also seen to repeat themselves.
LEG, SKIPPING_ERROR = 840, 1e-6
# Work is counted in entries of the matrix, of which a step's overhead is worth this many.
STEP_OVERHEAD, PROBE_WORK, ANIMATION_WORK, MOST_WORK = 5_000, 3e8, 5e9, 2e11


@dataclass(frozen=True, eq=False)
class Chain:
    """The first states are the nodes, in which walkers start."""

    steps: Sparse
    """From the row's state to the column's. Rows sum to 1."""
    node_of: Array


def chain_along(arcs: Sparse) -> Chain:
    """T = D_out⁻¹A. A walker at a dead end stays there."""
    return Chain(_row_shares(arcs), np.arange(arcs.shape[0]))


def turning_chain(network: Network, arcs: Sparse, bias: float) -> Chain:
    """After the first step, an edge is taken in proportion to w · exp(bias · cos θ), for a change of direction θ."""
    if network.positions is None:
        raise InputError("A turning bias needs the nodes' coordinates, and this network has none.")
    if not abs(bias) <= MOST_BIAS:
        raise InputError(f"The turning bias must be a number from −{MOST_BIAS} to {MOST_BIAS}, not {bias!r}.")
    n_nodes, degrees, heads = network.n_nodes, np.diff(arcs.indptr), arcs.indices
    tails, choices = np.repeat(np.arange(n_nodes), degrees), degrees[heads]
    if choices.sum() > MOST_TURNS:
        raise LimitError(f"A turning bias takes at most {MOST_TURNS:,} pairs of edges that meet at a node.")
    ways = network.positions[heads] - network.positions[tails]
    lengths = np.linalg.norm(ways, axis=1)
    if not lengths.all():
        first, second = network.names[[tails[lengths.argmin()], heads[lengths.argmin()]]]
        raise InputError(
            f"{first} and {second} have the same coordinates, so their edge has no direction to turn from."
        )
    ways /= lengths[:, None]

    came = np.repeat(np.arange(arcs.nnz), choices)
    goes = np.arange(len(came)) + np.repeat(arcs.indptr[heads] - np.cumsum(choices) + choices, choices)
    weights = arcs.data[goes] * np.exp(bias * np.einsum("ij,ij->i", ways[came], ways[goes]))
    rows, columns = np.r_[tails, n_nodes + came], n_nodes + np.r_[np.arange(arcs.nnz), goes]
    matrix = csr_array((np.r_[arcs.data, weights], (rows, columns)), shape=(n_nodes + arcs.nnz,) * 2)
    return Chain(_row_shares(matrix), np.r_[np.arange(n_nodes), heads])


class SteeredWalk(WalkModel):
    def __init__(self, chain: Chain, outlets: Nodes = None, mean_times: Array | None = None) -> None:
        self.n_nodes, self._chain = int(chain.node_of.max()) + 1, chain
        self.outlets = None if outlets is None else checked_outlets(outlets, self.n_nodes)
        self._at_outlet = np.isin(chain.node_of, [] if self.outlets is None else self.outlets)
        # Walkers stay at an outlet, where the field no longer counts them.
        self._steps = _row_shares(diags_array(1.0 * ~self._at_outlet) @ chain.steps)
        self._forwards, self._step_work = self._steps.T.tocsr(), self._steps.nnz + STEP_OVERHEAD
        self._mean_times, self.has_limits = mean_times, self._steps.nnz <= MOST_ENTRIES_FOR_LIMITS

    def evolve(self, initial: Array, times: Array) -> Iterator[Array]:
        return map(self._on_nodes, self._states_at(self._in_states(initial), times))

    def limits(self, start: Start) -> Array:
        """Walkers end in the closed classes of the chain whose states also note whether t is even or odd."""
        both, classes, is_closed, shares = self._long_run
        mass, passing = np.pad(self._start_states(start), (0, len(classes) // 2)), np.flatnonzero(~is_closed)
        visits = summed_powers(both[passing][:, passing].T.tocsr(), mass[passing])
        mass = (mass + visits @ both[passing]) * is_closed
        limits = 2 * np.bincount(classes, mass)[classes] * shares
        return np.array([self._on_nodes(states) for states in limits.reshape(2, -1)])

    def check_arrivals(self, start: Start) -> None:
        if not self._start_states(start)[self._can_arrive].any():
            raise InputError("These inlets reach no outlet: no path leads from them to one.")

    def frame_times(self, start: Start, count: int = 60) -> Array:
        """Until the field, averaged over its last steps, has settled; on a large network, as far as is affordable."""
        states = self._start_states(start)
        if self.outlets is not None:
            self.check_arrivals(start)
        limits = self.limits(start) if self.outlets is None and self.has_limits else None
        last, steps, mean = int(ANIMATION_WORK / self._step_work), 2, np.zeros(self.n_nodes)
        while 2 * steps * self._step_work < PROBE_WORK:
            total = np.zeros(len(states))
            for _ in range(steps):
                total += (states := self._forwards @ states)
            goal, mean = mean if limits is None else limits.mean(axis=0), self._on_nodes(total / steps)
            left = mean - goal if self.outlets is None else states[self._can_arrive & ~self._at_outlet]
            if np.abs(left).sum() < 0.01:
                last = 2 * steps - 2
                break
            steps *= 2
        flickers = np.abs(self._on_nodes(self._forwards @ states - states)).sum() > 0.2
        # A few steps along arrows are all worth seeing, even if they alternate.
        return log_times(max(4, last), count, even=bool(flickers and last > count))

    @property
    def mean_times(self) -> Array:
        """h = 1 + Th. It is infinite wherever a walker may end up in a place from which no outlet can be reached."""
        if self._mean_times is None:
            sure = ~self._leading_to(~self._can_arrive)
            moving = np.flatnonzero(sure & ~self._at_outlet)
            times = np.where(sure, 0, np.inf)
            times[moving] = summed_powers(self._steps[moving][:, moving], np.ones(len(moving)))
            self._mean_times = times[: self.n_nodes]
        return self._mean_times

    def relaxation_time(self) -> float:
        """τ = 1/(1 − Re λ) of the largest piece, for the eigenvalue other than 1 that has the largest real part."""
        inside = np.flatnonzero(component_labels(self._steps) == 0)
        steps = self._steps[inside][:, inside]
        classes, is_closed = _classes(steps)
        members = np.split(np.argsort(classes, kind="stable"), np.cumsum(np.bincount(classes))[:-1])
        parts = [_real_parts(steps[each][:, each])[int(is_closed[each[0]])] for each in members if len(each) > 1]
        return 1 / (1 - max(parts, default=0.0))

    @cached_property
    def _can_arrive(self) -> Array:
        return self._leading_to(self._at_outlet)

    def _leading_to(self, states: Array) -> Array:
        if not states.any():
            return states
        return np.isfinite(dijkstra(self._forwards, indices=np.flatnonzero(states), unweighted=True, min_only=True))

    def _in_states(self, field: Array) -> Array:
        return np.pad(field, (0, len(self._at_outlet) - self.n_nodes))

    def _start_states(self, start: Start) -> Array:
        return self._in_states(start_field(start, self.n_nodes))

    def _on_nodes(self, states: Array) -> Array:
        return np.bincount(self._chain.node_of, states * ~self._at_outlet, self.n_nodes)

    def _states_at(self, states: Array, times: Array) -> Iterator[Array]:
        now = 0
        for t in times.tolist():
            if len(states) <= DENSE_STATES and t - now > 10 * LEG:
                states, now = _by_squaring(self._steps.toarray(), states, t - now), t
            begun = now
            while now < t:
                before, steps = states, min(t - now, LEG)
                for _ in range(steps):
                    states = self._forwards @ states
                now += steps
                # No later leg changes the field by more than this one did.
                if np.abs(states - before).sum() * ((t - now) // LEG) < SKIPPING_ERROR:
                    now = t - (t - now) % LEG
                elif t * self._step_work > MOST_WORK and (now - begun) * self._step_work > ANIMATION_WORK:
                    raise LimitError(
                        "A walk along arrows or with a turning bias is taken step by step, so on this network t can be "
                        f"at most {int(MOST_WORK / self._step_work):,}."
                    )
            yield states

    @cached_property
    def _long_run(self) -> tuple[Sparse, Array, Array, Array]:
        both = block_array([[None, self._steps], [self._steps, None]], format="csr")
        classes, is_closed = _classes(both)
        # A state's weight is the mean number of visits to it between two visits to its class's busiest state.
        ranked = np.flatnonzero(is_closed)[np.argsort(-strengths(both.T)[is_closed], kind="stable")]
        weights = np.zeros(len(classes))
        weights[ranked[np.unique(classes[ranked], return_index=True)[1]]] = 1
        others = np.flatnonzero(is_closed & (weights == 0))
        weights[others] = summed_powers(both[others][:, others].T.tocsr(), (weights @ both)[others])
        return both, classes, is_closed, weights / np.maximum(np.bincount(classes, weights), 1e-300)[classes]


def _row_shares(matrix: Sparse) -> Sparse:
    looped = matrix + diags_array(1.0 * (strengths(matrix) == 0))
    shares = csr_array(diags_array(1 / strengths(looped)) @ looped)
    shares.eliminate_zeros()
    return shares


def _classes(steps: Sparse) -> tuple[Array, Array]:
    """For each state, its class of states that all reach one another, and whether no step leaves that class."""
    classes = connected_components(steps, connection="strong")[1]
    sources, targets = classes[np.array(steps.nonzero())]
    return classes, ~np.isin(classes, sources[sources != targets])


def _real_parts(steps: Sparse) -> Array:
    """The largest real parts among the eigenvalues, falling."""
    if steps.shape[0] <= DENSE_STATES:
        values = np.linalg.eigvals(steps.toarray())
    else:
        start = np.random.default_rng(0).random(steps.shape[0])
        try:
            values = eigs(steps, 3, which="LR", v0=start, ncv=40, tol=1e-10, maxiter=300, return_eigenvectors=False)
        except ArpackNoConvergence:  # they crowd near 1, as on a long thin network
            values = eigs(steps.tocsc(), 6, sigma=1 + 1e-9, v0=start, return_eigenvectors=False)
    return np.sort(values.real)[::-1]


def _by_squaring(steps: Array, states: Array, t: int) -> Array:
    while t:
        states = states @ steps if t % 2 else states
        steps, t = steps @ steps, t // 2
        steps /= steps.sum(axis=1, keepdims=True)
    return states
