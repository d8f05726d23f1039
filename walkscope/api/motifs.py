"""Motifs. They ignore weights, and count the edges above a threshold."""

from dataclasses import astuple
from typing import Any, Literal

import pandas as pd

from walkscope.api.base import Base
from walkscope.arrays import Array
from walkscope.motifs.analyses.motifs import Census, Overexpression
from walkscope.motifs.analyses.places import ApexRatios, Clusters
from walkscope.motifs.analyses.thresholds import Weights
from walkscope.motifs.nulls import NETWORKS
from walkscope.motifs.thresholds import Interval

Thresholds = float | tuple[float, float] | Interval | None


class Motifs(Base):
    @property
    def threshold(self) -> float:
        """The weight that an edge must exceed, by default, to count in links, motifs and orbits.

        It is 0, for every edge, unless the network is nearly complete or comes from recordings.

        Examples
        --------
        >>> karate.threshold
        0.0
        """
        return self._engine.resolve(self._placed(Census())).threshold or 0.0

    def motif_thresholds(self) -> Interval:
        """From the 30th percentile of the weights to the highest threshold that leaves the network in one piece.

        References
        ----------
        Märtens et al. (2017), Applied Network Science 2: 25.

        Examples
        --------
        >>> GraphObject.from_networkx(nx.karate_club_graph()).motif_thresholds().high < 2
        True
        """
        return self._value(Weights()).interval

    def motif_counts(self, *, threshold: float | None = None) -> dict[int, int]:
        """The number of induced three-node subgraphs of each kind, by mfinder id.

        Parameters
        ----------
        threshold : float, optional
            The weight that an edge must exceed. By default `threshold`. A network without weights keeps every edge.

        References
        ----------
        Milo et al. (2002), Science 298: 824–827.

        Examples
        --------
        >>> karate.motif_counts()[238]  # triangles
        45
        """
        table = self._value(Census(threshold=threshold))
        return dict(zip(table["motif"].tolist(), table["count"].tolist(), strict=True))

    def motif_significance(
        self,
        *,
        threshold: float | None = None,
        null: Literal["mutual", "degrees"] = "mutual",
        networks: int = NETWORKS,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Each motif's count against those of randomly switched networks.

        Parameters
        ----------
        threshold : float, optional
            The weight that an edge must exceed. By default `threshold`.
        null : {"mutual", "degrees"}
            Whether each node keeps its mutual links too, or only its in- and out-degree.
        networks : int
            How many random networks.
        seed : int

        Returns
        -------
        DataFrame
            A row for each motif, with its count, z, p, and whether it is overexpressed.

        References
        ----------
        Milo et al. (2002), Science 298: 824–827.

        Examples
        --------
        >>> cliques = GraphObject.from_networkx(nx.ring_of_cliques(6, 4))
        >>> cliques.motif_significance(networks=100).query("overexpressed")["motif"].tolist()
        [238]
        """
        return self._value(Overexpression(threshold=threshold, null=null, networks=networks, seed=seed)).copy()

    def apex_ratio(self, motif: int | None = None, *, thresholds: Thresholds = None) -> Array:
        """For each node, the share of its instances of an open motif in which it is the middle.

        Parameters
        ----------
        motif : int, optional
            An mfinder id. By default 78; in a network without it, the commonest open motif.
        thresholds : float or (float, float), optional
            One threshold, or an interval to average over. By default `motif_thresholds` where a threshold is needed.

        References
        ----------
        Märtens et al. (2017), Applied Network Science 2: 25.

        Examples
        --------
        >>> GraphObject.from_networkx(nx.path_graph(3)).apex_ratio(78).tolist()
        [0.0, 1.0, 0.0]
        """
        return self._value(ApexRatios(motif=motif, **_scope(thresholds))).ratios.copy()

    def motif_clusters(
        self, motif: int | str | None = None, *, thresholds: Thresholds = None, k: int = 2, seed: int = 0
    ) -> Array:
        """Groups of nodes that cut few instances of a motif.

        Parameters
        ----------
        motif : int or str, optional
            An mfinder id or a name. By default 78; in a network without it, the feed-forward loop or the commonest.
        thresholds : float or (float, float), optional
            One threshold, or an interval to sum over. By default `motif_thresholds` where a threshold is needed.
        k : int
            How many clusters.
        seed : int

        Returns
        -------
        array
            A label per node; −1 outside the motif's largest component.

        References
        ----------
        Benson, Gleich and Leskovec (2016), Science 353: 163–166.

        Examples
        --------
        >>> GraphObject.from_networkx(nx.barbell_graph(4, 0)).motif_clusters(78).max().item()
        1
        """
        asked: dict[str, Any] = {"motif": motif, **_scope(thresholds)}
        return self._value(Clusters(k=k, seed=seed, **asked)).labels.copy()


def _scope(thresholds: Thresholds) -> dict[str, Any]:
    if isinstance(thresholds, Interval | tuple | list):
        low, high = astuple(thresholds) if isinstance(thresholds, Interval) else thresholds
        return {"combined": True, "low": low, "high": high}
    return {"threshold": thresholds}
