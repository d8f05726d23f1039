"""Centralities."""

from walkscope.api.base import Base
from walkscope.arrays import Array
from walkscope.centrality.analyses import analysis_for
from walkscope.centrality.measures import DEGREES, centrality
from walkscope.centrality.result import Centrality


class Centralities(Base):
    def centrality(self, name: str, *, exact: bool = False, seed: int = 0, hops: bool = False) -> Array:
        """How central each node is, by one measure; not rescaled.

        On a large network it may be an estimate. A warning then gives its error, as does `centrality_with_error`.

        Parameters
        ----------
        name : str
            "degree", "betweenness", "closeness", "remoteness", "eigenvector" or "gmfpt", which ignore direction; or
            "in-degree", "out-degree" or "pagerank", which follow it. Remoteness is the distance to the farthest node.
            GMFPT is the mean number of steps in which a walker from anywhere first finds the node.
        exact : bool
            Ask for exact values at any size.
        seed : int
        hops : bool
            Shortest paths count edges, as in the paper. By default they add up lengths, if the network has any.

        References
        ----------
        Song et al. (2023), PLOS Computational Biology, doi:10.1371/journal.pcbi.1011168.

        Examples
        --------
        >>> karate.centrality("gmfpt")[[0, 11, 33]].round(4).tolist()
        [14.0443, 168.0443, 12.4273]
        """
        return self.centrality_with_error(name, exact=exact, seed=seed, hops=hops).values.copy()

    def centrality_with_error(self, name: str, *, exact: bool = False, seed: int = 0, hops: bool = False) -> Centrality:
        """`centrality`, with the error of an estimate.

        Parameters
        ----------
        name : str
        exact : bool
        seed : int
        hops : bool

        Returns
        -------
        Centrality
            Its ``values``, and ``accuracy`` and ``standard_errors``, which are None when the values are exact.

        Examples
        --------
        >>> print(karate.centrality_with_error("closeness").accuracy)
        None
        """
        name = str(name).replace("_", "-")
        if name in DEGREES:
            return centrality(self.network, name)
        exact = exact or self._engine.has(self._placed(analysis_for(name, exact=True, hops=hops)))
        return self._value(analysis_for(name, exact=exact, seed=seed, hops=hops))[name]
