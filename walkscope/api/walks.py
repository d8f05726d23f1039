"""The walk."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from walkscope.api.base import Base, warn
from walkscope.api.walk_objects import FlowWalk, Start, Walk
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.settings import settings
from walkscope.walk.analyses.perfusion import Perfusion
from walkscope.walk.analyses.spectrum import Eigenpairs
from walkscope.walk.units import OWN
from walkscope.walk.walker import MODELS, Walker, size_cautions


class Walks(Base):
    def eigenpairs(self, k: int | None = None, *, seed: int = 0) -> tuple[Array, Array]:
        """The eigenpairs of S = D^-½ A D^-½ on the largest component, by falling magnitude.

        Parameters
        ----------
        k : int, optional
            How many. By default, as many as the dashboard keeps.
        seed : int

        Returns
        -------
        values : array of k
        vectors : n × k array
            The rows of nodes outside the largest component are zero.

        References
        ----------
        Song et al. (2023), PLOS Computational Biology, doi:10.1371/journal.pcbi.1011168.

        Examples
        --------
        >>> karate.eigenpairs(3)[0].round(4).tolist()
        [1.0, 0.8677, -0.7146]
        """
        is_among_usual = k is not None and k in range(1, settings().eigenpairs + 1)
        spectrum = self._value(Eigenpairs(k=None if is_among_usual else k, seed=seed))
        vectors = np.zeros((self.n_nodes, len(spectrum.values[:k])), dtype=spectrum.vectors.dtype)
        vectors[spectrum.nodes] = spectrum.vectors[:, :k]
        return spectrum.values[:k].copy(), vectors

    def relaxation_time(self) -> float:
        """τ = 1/(1 − λ₁): the steps in which a walk on the largest component forgets most of where it began.

        It ignores direction, as `eigenpairs` does; ``walk().relaxation_time()`` follows it.

        References
        ----------
        Song et al. (2023), PLOS Computational Biology, doi:10.1371/journal.pcbi.1011168.

        Examples
        --------
        >>> round(karate.relaxation_time(), 4)
        7.5602
        """
        return self._value(Eigenpairs()).relaxation_time

    def walk(
        self,
        model: str = "steps",
        *,
        direction: str | None = None,
        turning: float = 0,
        speed: float | None = None,
        diffusivity: float | None = None,
        pressures: Mapping[str, float] | None = None,
        inflows: Mapping[str, float] | None = None,
        viscosity: float | None = None,
        radius: float | None = None,
        blocked: Iterable[int] = (),
        unit: str | float | None = None,
    ) -> Walk | FlowWalk:
        """A walk on this network, by one of four models. Numbers are in the network's own units, unless `unit` is set.

        Parameters
        ----------
        model : {"steps", "crawl", "diffusion", "flow"}
            Steps go to a neighbour at each tick. A crawling cell takes ℓ/v to cross a segment. A diffusing molecule
            meets the conductance Dπr²/ℓ. A flow meets πr⁴/(8ηℓ), and carries a tracer.
        direction : {"along", "against", "ignore"}
            For steps on a directed network: by default along the arrows. A walker at a dead end stays there.
        turning : float
            For steps: an edge's weight is multiplied by exp(turning · cos θ), for a change of direction θ.
        speed : float
            For crawl; by default 13.
        diffusivity : float
            For diffusion; by default 1.
        pressures, inflows : dict
            For flow, by the node's name. An outflow is a negative inflow. Without either, those of the file are used.
        viscosity : float
            For flow; by default 3.
        radius : float
            For flow: one radius for every segment.
        blocked : list of int
            For flow: the rows of `edges` through which nothing passes.
        unit : str or float
            The network's unit of length, such as "µm", or its size in µm. With it all numbers are as on the pages: in
            µm, seconds, µm/min, µm²/s, mmHg, nl/min and cP.

        Returns
        -------
        Walk or FlowWalk

        Examples
        --------
        >>> edges = pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"], "length": [10, 30], "radius": [1, 1]})
        >>> tube = GraphObject.read(edges)
        >>> tube.walk("diffusion", diffusivity=2).time_to("c").round(6).tolist()
        [400.0, 375.0, 0.0]
        >>> tube.walk("flow", pressures={"a": 60, "c": 20}).pressures.round(6).tolist()
        [60.0, 50.0, 20.0]
        """
        of_walker = {"direction": direction, "turning": turning or None, "speed": speed, "diffusivity": diffusivity}
        rows = np.ravel(list(blocked)).tolist() or None
        of_flow = {
            "pressures": pressures,
            "inflows": inflows,
            "viscosity": viscosity,
            "radius": radius,
            "blocked": rows,
        }
        if model not in MODELS:
            raise InputError(f"There is no model {model!r}. Choose from: {', '.join(MODELS)}.")
        own, others = (of_flow, of_walker) if model == "flow" else (of_walker, of_flow)
        if unsuited := [name for name, value in others.items() if value is not None]:
            raise InputError(f"The model “{model}” has no {unsuited[0]}.")
        given: dict[str, Any] = {name: value for name, value in own.items() if value is not None}
        given["unit"] = OWN if unit is None else unit
        for caution in size_cautions(self._dataset, model):
            warn(caution.text)
        if model != "flow":
            given["model"] = model
            return Walk(self, Walker(**given).settled(self.network))
        for name in given.keys() & {"pressures", "inflows"}:
            values = dict(given[name])
            given[name] = dict(zip(self.network.names[self._index_of(values)], values.values(), strict=True))
        return FlowWalk(self, Perfusion(**given))

    def field(self, start: Start, t: int) -> Array:
        """p(·, t | start): the probability of finding the walker at each node after t steps, along any arrows.

        Parameters
        ----------
        start : str, list of str, dict or None
            One node, several with equal mass, the weight of each, or every node.
        t : int

        Examples
        --------
        >>> round(float(karate.field("0", 5)[33]), 4)
        0.0503
        """
        return self._steps.field(start, t)

    @cached_property
    def _steps(self) -> Walk:
        return Walk(self, Walker().settled(self.network))
