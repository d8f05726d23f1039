"""Alignment."""

from pathlib import Path
from typing import Any

from walkscope.alignment.align import align
from walkscope.alignment.analyses import Orbits, alignment_cautions
from walkscope.alignment.chance import JudgedAlignment
from walkscope.alignment.files import read_biological
from walkscope.alignment.inputs import Method, Options
from walkscope.api.base import Base, warn
from walkscope.arrays import Array


class Aligning(Base):
    def orbit_counts(self, *, threshold: float | None = None) -> Array:
        """Each node's signature: how often it stands in each of the 73 places of the graphlets of 2 to 5 nodes.

        Parameters
        ----------
        threshold : float, optional
            The weight that an edge must exceed. By default `threshold`.

        References
        ----------
        Nelson, Aghdam and Solís-Lemus (2024), MiNAA: Microbiome Network Alignment Algorithm.

        Examples
        --------
        >>> karate.orbit_counts()[0, [0, 3]].tolist()  # its degree, and its triangles
        [16, 18]
        """
        return self._value(Orbits(threshold=threshold)).copy()

    def align(
        self,
        other: Base,
        *,
        method: Method = Options.method,
        biological: Any = None,
        is_similarity: bool | None = Options.is_similarity,
        alpha: float = Options.alpha,
        beta: float | None = Options.beta,
        threshold: float = Options.threshold,
        min_weight: float | None = Options.min_weight,
        density: float | None = Options.density,
        seed: int = 0,
    ) -> JudgedAlignment:
        """Match each node to the node of another network that plays the same part.

        Parameters
        ----------
        other : GraphObject
        method : {"edges", "minaa", "names"}
            By signatures and conserved edges, by signatures alone, or by equal names.
        biological : path, DataFrame or array, optional
            A cost or a similarity for each pair, with this network's nodes as the rows.
        is_similarity : bool, optional
            Whether its high values mean alike. Unsaid, they are costs, and refused if they look like similarities.
        alpha : float
            The share of signatures in the topological cost; the rest is the difference in degree.
        beta : float, optional
            The share of topology in the overall cost: 0.5 with a biological matrix.
        threshold : float
            Pairs of this similarity or less are left out.
        min_weight : float, optional
            Keep, in both networks, the edges of at least this absolute weight.
        density : float, optional
            Keep, in each network, the strongest edges up to this share of its pairs.
        seed : int

        Returns
        -------
        Alignment
            Its ``pairs``, ``details`` and ``edges`` are data frames. Its ``verdict`` says whether it beats
            rewired copies that keep their modules, and is computed when first read.

        References
        ----------
        Nelson, Aghdam and Solís-Lemus (2024), MiNAA: Microbiome Network Alignment Algorithm.

        Examples
        --------
        >>> karate.align(karate).pairs.set_index("source").loc["0", "target"]
        '0'
        """
        if isinstance(biological, Path | str):
            biological = read_biological(biological, self.network, other.network)
        options = Options(
            method=method,
            is_similarity=is_similarity,
            alpha=alpha,
            beta=beta,
            threshold=threshold,
            min_weight=min_weight,
            density=density,
            seed=seed,
        )
        alignment = JudgedAlignment(**vars(align(self.network, other.network, options, biological=biological)))
        for caution in alignment_cautions(alignment, self.network, other.network):
            warn(caution.text)
        return alignment
