"""The walk."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from walkscope.api.base import Base
from walkscope.arrays import Array
from walkscope.settings import settings
from walkscope.walk.analyses.spectrum import Eigenpairs
from walkscope.walk.field import Walk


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

        References
        ----------
        Song et al. (2023), PLOS Computational Biology, doi:10.1371/journal.pcbi.1011168.

        Examples
        --------
        >>> round(karate.relaxation_time(), 4)
        7.5602
        """
        return self._value(Eigenpairs()).relaxation_time

    def field(self, start: str | Iterable[str] | None, t: int) -> Array:
        """p(·, t | start): the probability of finding the walker at each node after t steps.

        Parameters
        ----------
        start : str, list of str, or None
            One node, several with equal mass, or every node.
        t : int

        Examples
        --------
        >>> round(float(karate.field("0", 5)[33]), 4)
        0.0503
        """
        names = start if isinstance(start, Iterable) and not isinstance(start, str) else [str(start)]
        return self._walk.field(None if start is None else self._index_of(names), t)

    @cached_property
    def _walk(self) -> Walk:
        eigenpairs = self._placed(Eigenpairs())
        return Walk(self.network.adjacency, self._engine.get(eigenpairs) if self._engine.has(eigenpairs) else None)
