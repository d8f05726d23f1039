"""Alignment."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from walkscope.alignment.analyses import Align, Orbits
from walkscope.alignment.chance import JudgedAlignment
from walkscope.alignment.inputs import Method, Options
from walkscope.alignment.result import Alignment
from walkscope.analysis import Engine
from walkscope.api.base import Base, warn_of_cautions
from walkscope.arrays import Array
from walkscope.store.memory import MemoryDataset, MemoryStore, memory_table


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
        datasets = [self._dataset, other._dataset]
        if isinstance(biological, Path | str):
            datasets.append(MemoryDataset.of(Path(biological), "biological matrix"))
        elif biological is not None:
            datasets.append(memory_table(biological, "biological matrix"))
        analysis = Align(
            method=method,
            is_similarity=is_similarity,
            alpha=alpha,
            beta=beta,
            threshold=threshold,
            min_weight=min_weight,
            density=density,
            seed=seed,
        )
        store = MemoryStore()  # of its own, so that a loop over alignments does not keep all their costs
        result = Engine(store).result(analysis.on(*map(store.hold, datasets)))
        warn_of_cautions(result)
        return JudgedAlignment(**{each.name: getattr(result.value.alignment, each.name) for each in fields(Alignment)})
