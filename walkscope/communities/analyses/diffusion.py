"""Diffusion communities."""

from collections.abc import Sequence
from typing import Self

from walkscope.analysis import Context, Figures, Seed
from walkscope.arrays import Array
from walkscope.communities.analyses.partition import Partitioning, PartitionResult, as_partition
from walkscope.communities.diffusion import DiffusionCommunities, diffusion_communities, resolve
from walkscope.communities.diffusion_space import projection_products
from walkscope.communities.figures.measures import diffusion_space
from walkscope.walk.analyses.spectrum import SONG, Eigenpairs


class Diffusion(Partitioning[DiffusionCommunities]):
    name = "communities"
    title = "Diffusion communities"

    k: int | None = None
    t: int | None = None
    lazy: bool | None = None
    seed: Seed = 0

    def resolved(self, context: Context) -> Self:
        k, t, lazy = resolve(context.get(Eigenpairs()), self.k, self.t, self.lazy)
        return self.model_copy(update={"k": k, "t": t, "lazy": lazy})

    def needs(self, context: Context) -> Sequence[Eigenpairs]:
        return [Eigenpairs()]

    def is_quick(self, context: Context) -> bool:
        manifest, spectrum = context.dataset.manifest, context.get(Eigenpairs())
        k, t, lazy = resolve(spectrum, self.k, self.t, self.lazy)
        walking = manifest.edges * projection_products(spectrum, t, lazy)
        return manifest.nodes * k <= 50_000 and manifest.edges <= 20_000 and walking <= 1e8

    def run(self, context: Context) -> DiffusionCommunities:
        network, spectrum = context.network, context.get(Eigenpairs())
        return diffusion_communities(
            network.adjacency, spectrum, **self.model_dump(), names=network.names, progress=context.progress
        )

    def label(self) -> str:
        given = [f"{name} = {value:,}" for name, value in (("k", self.k), ("t", self.t)) if value]
        return ", ".join(["Diffusion", *given, *["lazy"] * bool(self.lazy), *[f"seed {self.seed}"] * bool(self.seed)])


class DiffusionResult(PartitionResult[DiffusionCommunities]):
    analysis: Diffusion
    table_name = "communities"
    cites = (SONG,)

    def node_columns(self) -> dict[str, Array]:
        return {"diffusion_community": as_partition(self.value).shown_for()}

    def figures(self) -> Figures:
        space = diffusion_space(self.value.coordinates, self.value.labels, self.network.display_names)
        return super().figures() | {"The communities along the three widest axes of diffusion space": space}

    def methods(self) -> str:
        walk = "the lazy walk, with each mode weighted by ((1 + λ)/2)^2t," if self.value.lazy else "the walk"
        source = "a random projection of the exact walk" if self.value.projected else "the stored eigenpairs"
        return (
            f"The largest component was divided into diffusion communities by k-means (k = {self.value.k}, seed "
            f"{self.analysis.seed}) on the diffusion coordinates of {walk} at t = {self.value.t:,} steps, taken from "
            f"{source}. A community's Cheeger mixing is its cut over the smaller of its own volume and that of the "
            "rest."
        )
