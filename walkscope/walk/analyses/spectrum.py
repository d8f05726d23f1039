"""The truncated eigenpairs of the walk, with its relaxation time."""

from typing import Self

import numpy as np
import pandas as pd
from pydantic import PositiveInt

from walkscope.analysis import Analysis, Caution, Context, Result, Seed
from walkscope.settings import settings
from walkscope.walk.spectrum import Spectrum, compute_spectrum
from walkscope.walk.walker import direction_cautions

QUICK_NODES = 500
SONG = (
    "Song S, Senoussi M, Escande P, Villoutreix P. Random walk informed community detection reveals heterogeneities "
    "in the lymph node conduits network. Preprint. Published under another title in PLOS Computational Biology (2023), "
    "doi:10.1371/journal.pcbi.1011168."
)


class Eigenpairs(Analysis[Spectrum]):
    name = "spectrum"
    title = "Eigenpairs"

    k: PositiveInt | None = None
    seed: Seed = 0

    def resolved(self, context: Context) -> Self:
        return self.model_copy(update={"k": min(self.k or settings().eigenpairs, context.dataset.manifest.nodes)})

    def is_quick(self, context: Context) -> bool:
        return context.dataset.manifest.nodes <= QUICK_NODES

    def run(self, context: Context) -> Spectrum:
        return compute_spectrum(context.network.adjacency, self.k, seed=self.seed, progress=context.progress)


class EigenpairsResult(Result[Spectrum]):
    analysis: Eigenpairs
    table_name = "spectrum"
    cites = (SONG,)

    def cautions(self) -> list[Caution]:
        return direction_cautions(self.network)

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "mode": np.arange(len(self.value.values)),
                "eigenvalue": self.value.values,
                "residual": self.value.residuals,
            }
        )

    def methods(self) -> str:
        weights = "with equal probability" if self.network.weights is None else "in proportion to the edge's weight"
        weights += ", whatever the direction of the edge" if self.network.directed else ""
        return (
            f"A random walker steps to a neighbour {weights}. On the largest component ({len(self.value.nodes):,} "
            f"nodes), the {len(self.value.values):,} eigenpairs of largest magnitude of the symmetrised transition "
            f"matrix were computed (seed {self.analysis.seed}; largest residual {self.value.residuals.max():.1e}). The "
            f"relaxation time, τ = 1/(1 − λ₁), is {self.value.relaxation_time:,.1f} steps."
        )
