"""Diffusion communities."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Self

from walkscope.analysis import Caution, Context, Figures, Seed
from walkscope.arrays import Array
from walkscope.communities.analyses.partition import Partitioning, PartitionResult, as_partition
from walkscope.communities.diffusion import LAZY_BELOW, DiffusionCommunities, diffusion_communities, resolve
from walkscope.communities.diffusion_space import projection_products
from walkscope.communities.figures.measures import diffusion_space
from walkscope.communities.partition import summarise
from walkscope.network import Network
from walkscope.walk.analyses.spectrum import SONG, Eigenpairs

QUICK_DISTANCES, QUICK_EDGES, QUICK_EDGE_VISITS = 50_000, 20_000, 1e8
ALTERNATES = "A walk on this network alternates between two sets of nodes, as on a chessboard."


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
        return manifest.nodes * k <= QUICK_DISTANCES and manifest.edges <= QUICK_EDGES and walking <= QUICK_EDGE_VISITS

    def run(self, context: Context) -> DiffusionCommunities:
        network, spectrum = context.network, context.get(Eigenpairs())
        return diffusion_communities(
            network.adjacency, spectrum, **self.model_dump(), names=network.names, progress=context.progress
        )

    def label(self) -> str:
        given = [f"{name} = {value:,}" for name, value in (("k", self.k), ("t", self.t)) if value]
        if self.lazy:
            given.append("lazy")
        if self.seed:
            given.append(f"seed {self.seed}")
        return ", ".join(["Diffusion", *given])


class DiffusionResult(PartitionResult[DiffusionCommunities]):
    analysis: Diffusion
    table_name = "communities"
    cites = (SONG,)

    @property
    def walk_alternates(self) -> bool:
        return self.context.get(Eigenpairs()).lambda_min < LAZY_BELOW

    def cautions(self) -> list[Caution]:
        found, partition, cautions = self.value, as_partition(self.value), []
        if partition.is_lopsided:
            text = (
                f"Diffusion communities put {(found.labels == 0).sum():,} of {(found.labels >= 0).sum():,} nodes in "
                "one: k-means spends the others on small, loosely attached groups."
            )
            cautions.append(Caution(text, "other-method", is_grave=True))
        if self.walk_alternates and not found.lazy:
            cautions.append(Caution(f"{ALTERNATES} The plain walk may split them by that alone.", "lazy-walk"))
        elif not partition.is_lopsided and _is_scattered(self.network, found):
            text = "Diffusion communities group nodes here whose walks end up alike, but that are hardly linked."
            cautions.append(Caution(text, "other-method" if found.lazy else "lazy-walk", is_grave=True))
        if partition.count < found.k:
            cautions.append(
                Caution(f"At this t the walk tells only {partition.count:,} groups apart, not {found.k:,}.")
            )
        return [*cautions, *super().cautions()]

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


@lru_cache(maxsize=8)
def _is_scattered(network: Network, found: DiffusionCommunities) -> bool:
    return summarise(network.adjacency, found.labels).is_scattered
