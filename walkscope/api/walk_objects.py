"""What `GraphObject.walk` returns. Values of nodes follow `names`, and values of segments follow `edges`."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from walkscope.api.base import Base, warn
from walkscope.arrays import Array
from walkscope.centrality.analyses import analysis_for
from walkscope.communities.analyses.timed import diffusion_of
from walkscope.errors import InputError
from walkscope.selection import listing
from walkscope.walk import model
from walkscope.walk.analyses.perfusion import Perfusion, PerfusionResult, TransitTimes
from walkscope.walk.analyses.walks import OutletTimes, RelaxationTime, built_walk
from walkscope.walk.course import course
from walkscope.walk.tracer import Tracer
from walkscope.walk.walker import IGNORES_DIRECTION, Walker

Names: TypeAlias = str | Iterable[str]
Start: TypeAlias = Names | Mapping[str, float] | None


class _OnGraph:
    def __init__(self, graph: Base) -> None:
        self._graph = graph

    def _nodes(self, names: Names) -> Array:
        return self._graph._index_of(names if isinstance(names, Iterable) and not isinstance(names, str) else [names])

    def _start(self, start: Start) -> model.Start:
        if isinstance(start, Mapping | pd.Series):
            weights = dict(start.items())
            return dict(zip(self._nodes(weights).tolist(), weights.values(), strict=True))
        return None if start is None else self._nodes(start)


class Walk(_OnGraph):
    """Steps, a crawl or a diffusion on one network.

    Examples
    --------
    >>> karate.walk()
    <Walk: steps>
    """

    def __init__(self, graph: Base, walker: Walker) -> None:
        super().__init__(graph)
        self._walker = walker
        self._models: dict[str, model.WalkModel] = {}
        if walker.is_timed or walker.is_steered:
            self._model()  # so that what the network lacks is said at once
        if walker.is_timed and graph.directed:
            warn(IGNORES_DIRECTION.text)

    def __repr__(self) -> str:
        return f"<Walk: {self._walker.summary()}>"

    def field(self, start: Start, t: float, *, outlets: Names | None = None) -> Array:
        """p(·, t | start): the probability of finding the walker at each node, to an L1 error under 1e-4.

        Parameters
        ----------
        start : str, list of str, dict or None
            One node, several with equal mass, the weight of each, or every node.
        t : float
            A whole number, for steps.
        outlets : str or list of str, optional
            Walkers leave at these, so 1 less the field's sum is the share that has arrived.

        Examples
        --------
        >>> round(float(karate.walk().field({"0": 3, "33": 1}, 0)[0]), 2)
        0.75
        """
        return self._model("" if outlets is None else self._outlets(outlets)).field(self._start(start), t)

    def relaxation_time(self) -> float:
        """τ: the time in which a walk on the largest component forgets most of where it began.

        It is 1/(1 − Re λ₁) for steps, and 1/μ₁ for the slowest rate μ₁ in real time.

        Examples
        --------
        >>> round(karate.walk().relaxation_time(), 4)
        7.5602
        """
        return self._graph._value(self._walker.asking(RelaxationTime))

    def time_to(self, outlets: Names) -> Array:
        """Each node's mean time to first reach one of the outlets; inf where a walker may never reach one.

        Parameters
        ----------
        outlets : str or list of str

        Examples
        --------
        >>> GraphObject.from_networkx(nx.path_graph(4)).walk().time_to("3").round(6).tolist()
        [9.0, 8.0, 5.0, 0.0]
        """
        return self._graph._value(self._walker.asking(OutletTimes, outlets=self._outlets(outlets))).copy()

    def search_times(self) -> Array:
        """The GMFPT: the mean time in which a walker from the stationary field first finds each node.

        It is NaN outside the largest component. For steps it is that of the plain walk, without arrows or turning.

        Examples
        --------
        >>> round(float(karate.walk().search_times()[0]), 4)
        14.0443
        """
        return self._graph._value(analysis_for("gmfpt", walker=self._reversible()))["gmfpt"].values.copy()

    def communities(self, k: int | None = None, *, t: float | None = None, seed: int = 0) -> Array:
        """Diffusion communities of this walk: a label for each node, and −1 outside the largest component.

        Parameters
        ----------
        k : int, optional
        t : float, optional
            By default τ.
        seed : int

        Examples
        --------
        >>> GraphObject.from_networkx(nx.barbell_graph(3, 0)).walk().communities(2).tolist()
        [0, 0, 0, 1, 1, 1]
        """
        return self._graph._value(diffusion_of(self._reversible(), k=k, t=t, seed=seed)).labels.copy()

    def mean_squared_displacement(self, start: Start, times: ArrayLike) -> Array:
        """The mean square of the straight distance from a walker's start, as cell trackers measure it.

        Parameters
        ----------
        start : str, list of str, dict or None
        times : list of float
            Rising.

        Examples
        --------
        >>> pair = GraphObject.from_scipy(np.array([[0, 1], [1, 0]]), positions=[[0, 0], [3, 4]])
        >>> pair.walk("crawl").mean_squared_displacement("0", [0, 1000]).round(6).tolist()
        [0.0, 12.5]
        """
        walk, positions = self._model(), self._graph.network.positions
        if positions is None:
            raise InputError("A displacement needs the nodes' coordinates, and this network has none.")
        moments = course(walk, self._start(start), walk.checked_times(times), positions * self._walker.units.length)
        return np.array([moment.displacement for moment in moments])

    def _reversible(self) -> Walker:
        if self._walker.is_steered:
            raise InputError(f"This needs a walk that can be reversed, which {self._walker.summary()} cannot.")
        return self._walker

    def _outlets(self, outlets: Names) -> str:
        return listing(model.checked_outlets(self._nodes(outlets), self._graph.n_nodes))

    def _model(self, outlets: str = "") -> model.WalkModel:
        """The one without outlets is kept, and the latest with some."""
        if outlets not in self._models:
            walk = built_walk(self._graph._engine.context(self._graph._dataset), self._walker, outlets)
            self._models = {key: kept for key, kept in self._models.items() if not key} | {outlets: walk}
        return self._models[outlets]


class FlowWalk(_OnGraph):
    """A steady flow, and a tracer that it carries.

    Examples
    --------
    >>> tube = GraphObject.read(pd.DataFrame({"source": ["a"], "target": ["b"], "length": [100], "radius": [5]}))
    >>> blood = tube.walk("flow", pressures={"a": 16, "b": 15}, unit="µm")
    >>> blood
    <FlowWalk: 1 of 1 segments perfused>
    """

    def __init__(self, graph: Base, analysis: Perfusion) -> None:
        super().__init__(graph)
        result = graph.result(analysis)
        assert isinstance(result, PerfusionResult)
        self._result = result

    def __repr__(self) -> str:
        return f"<FlowWalk: {np.count_nonzero(self.flows):,} of {len(self.flows):,} segments perfused>"

    @property
    def pressures(self) -> Array:
        """At each node; NaN in a piece of the network that has no set pressure.

        Examples
        --------
        >>> blood.pressures.tolist()
        [16.0, 15.0]
        """
        return self._result.value.pressures.copy()

    @property
    def flows(self) -> Array:
        """Through each row of `edges`, from its source to its target. Exactly 0 where it is not perfused.

        Examples
        --------
        >>> blood.flows.round(3).tolist()
        [6.544]
        """
        return self._result.flows

    @property
    def speeds(self) -> Array:
        """The mean speed in each row of `edges`.

        Examples
        --------
        >>> blood.speeds.round().tolist()
        [1389.0]
        """
        return self._result.value.speeds * self._result.analysis.units.length

    @property
    def mean_transit_time(self) -> float:
        """From entering with the inflow to leaving. It is the perfused volume over the total inflow.

        Examples
        --------
        >>> round(blood.mean_transit_time, 3)
        0.072
        """
        return self._graph._value(self._result.analysis.asking(TransitTimes)).mean

    @property
    def transit_time_sd(self) -> float:
        """The standard deviation of the transit times, for a tracer that crosses each segment as a plug.

        Examples
        --------
        >>> round(blood.transit_time_sd, 6)
        0.0
        """
        return self._graph._value(self._result.analysis.asking(TransitTimes)).sd

    def field(self, start: Start, t: float) -> Array:
        """The share of a tracer that has last passed each node at time t. The rest has left the network.

        Parameters
        ----------
        start : str, list of str, dict or None
            Where it is injected; None is with the inflow.
        t : float

        Examples
        --------
        >>> blood.field(None, blood.mean_transit_time).round(4).tolist()
        [0.3679, 0.0]
        """
        return self._tracer.field(self._start(start), t)

    def time_to(self, outlets: Names | None = None) -> Array:
        """The mean time from each node, for the tracer that does reach one of the outlets; inf where none does.

        Parameters
        ----------
        outlets : str or list of str, optional
            By default, the time until it leaves the network.

        Examples
        --------
        >>> blood.time_to().round(3).tolist()
        [0.072, 0.0]
        """
        return self._tracer.mean_times.copy() if outlets is None else self._tracer.mean_times_to(self._nodes(outlets))

    def relaxation_time(self) -> float:
        """τ: the longest mean wait at a node, which sets how slowly the last of a tracer washes out.

        Examples
        --------
        >>> round(blood.relaxation_time(), 3)
        0.072
        """
        return self._tracer.relaxation_time

    @cached_property
    def _tracer(self) -> Tracer:
        return Tracer(self._graph.network.segments.ends, self._result.value)
