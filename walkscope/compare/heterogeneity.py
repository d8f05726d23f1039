"""Is a spatial network heterogeneous, and where? It is judged against even meshes inside its own outline."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
import scipy

from walkscope.arrays import Array
from walkscope.compare.junctions import Junctions
from walkscope.compare.regions import DEGREE, DEGREE_MARGIN, EDGE_MARGIN, FEWEST_PATCHES, Patches, Region, patch_count
from walkscope.generators.outline import Outline
from walkscope.monte_carlo import LEVEL, draw_until_clear, p_text, p_value
from walkscope.network import Network
from walkscope.progress import Progress, silent
from walkscope.verdict import Verdict

QUESTION = "Is the network heterogeneous?"
NULL = "even meshes inside its own outline, with its density and mean degree"


@dataclass(frozen=True)
class UnevenRegion:
    measure: str
    ratio: float
    """The measure in the region, over that in the rest."""
    z: float
    p: float
    """The chance that an even mesh has so strong a region anywhere."""

    def __str__(self) -> str:
        return f"{self.measure} {_change(self.ratio)}"


@dataclass(frozen=True, eq=False)
class Evenness:
    verdict: Verdict
    """Its effect is the z of the strongest region."""
    regions: list[UnevenRegion]
    """The strongest first."""
    labels: Array
    """Each node's place in `regions`, or −1."""

    def table(self, positions: Array | None) -> pd.DataFrame:
        """One row for each region, numbered from 1, with its middle."""
        rows = []
        for label, region in enumerate(self.regions):
            assert positions is not None
            inside = positions[self.labels == label]
            rows.append((label + 1, len(inside), *vars(region).values(), *inside.mean(axis=0)))
        return pd.DataFrame(rows, columns=["region", "nodes", "measure", "ratio", "z_score", "p", "x", "y", "z"])


@dataclass(frozen=True, eq=False)
class EvenMeshes:
    """The null of one specimen."""

    junctions: Junctions
    outline: Outline

    @classmethod
    def like(cls, network: Network) -> "EvenMeshes | str":
        """Or else why its heterogeneity cannot be judged."""
        junctions = _measurable(network)
        return junctions if isinstance(junctions, str) else cls(junctions, Outline.of(junctions.points))

    def draw(self, seed: int) -> Network:
        """With the specimen's weights, in random order."""
        mesh = self.outline.even_mesh(len(self.junctions.nodes), self.junctions.mean_degree, seed=seed)
        if self.junctions.weights is None:
            return mesh
        return replace(mesh, weights=np.random.default_rng(seed).choice(self.junctions.weights, mesh.n_edges))


def _measurable(network: Network) -> Junctions | str:
    """The network's junctions, or why its heterogeneity cannot be judged."""
    if network.positions is None:
        return "it has no coordinates, so its outline is not known, and an outline alone can make a network look uneven"
    junctions = Junctions.of(network)
    if junctions is None or patch_count(junctions) < FEWEST_PATCHES:
        needed = f", and it takes {FEWEST_PATCHES * junctions.patch_nodes:,}" if junctions else ""
        count = f"{len(junctions.nodes):,} nodes that can be measured" if junctions else "too few junctions"
        return f"it is too small to have regions. It has {count}{needed}"
    if not junctions.is_mesh:
        return "its edges do not join nodes that lie near each other, so it is no mesh in these coordinates"
    return junctions


def judge_heterogeneity(network: Network, *, seed: int = 0, progress: Progress = silent) -> Evenness:
    """Scan for the region that differs most from the rest, and rank its z among those of even meshes.

    The specimen's region must also differ by a margin, which the meshes' regions need not.
    """
    return judge_against(network, EvenMeshes.like(network), seed=seed, progress=progress)


def judge_against(network: Network, meshes: EvenMeshes | str, *, seed: int, progress: Progress) -> Evenness:
    labels = np.full(network.n_nodes, -1, dtype=np.int32)
    if isinstance(meshes, str):
        sentence = f"Its heterogeneity cannot be judged: {meshes}."
        return Evenness(Verdict(QUESTION, None, None, NULL, None, sentence), [], labels)
    junctions = meshes.junctions
    patches = Patches.of(junctions, patch_count(junctions))
    strongest = patches.strongest(beyond_margins=True)
    z = strongest.z if strongest else 0.0
    draw = partial(_strongest_z, meshes, patch_count(junctions))
    chance = draw_until_clear(draw, z, seed=seed, progress=progress)
    p = p_value(z, chance)

    found = list(patches.while_strong(lambda each: p_value(each, chance) <= LEVEL))
    if found:
        assert network.positions is not None
        of_patch = np.full(patch_count(junctions), -1)
        for label, region in enumerate(found):
            of_patch[region.patches] = label
        nearest = scipy.spatial.KDTree(network.positions[junctions.nodes]).query(network.positions)[1]
        labels[:] = of_patch[patches.labels[nearest]]
        labels[junctions.nodes] = of_patch[patches.labels]
    regions = [UnevenRegion(each.measure, each.ratio, each.z, p_value(each.z, chance)) for each in found]
    sentence = _sentence(strongest, patch_count(junctions), p, chance)
    return Evenness(Verdict(QUESTION, p <= LEVEL, z, NULL, p, sentence), regions, labels)


def regional_variation(network: Network) -> float:
    """The SD of the mean degree over 16 equal regions, as a share of the whole's, with the surface allowed for.

    It is a cheap measure of heterogeneity by which to compare specimens. NaN where heterogeneity cannot be judged.
    """
    junctions = _measurable(network)
    return np.nan if isinstance(junctions, str) else float(Patches.of(junctions, FEWEST_PATCHES).values[DEGREE].std())


def _strongest_z(meshes: EvenMeshes, count: int, seed: int) -> float:
    """A mesh that cannot be measured counts against the specimen."""
    junctions = Junctions.of(meshes.draw(seed))
    if junctions is None or len(junctions.links) < count:
        return np.inf
    region = Patches.of(junctions, count).strongest()
    return region.z if region else 0.0


def _sentence(region: Region | None, patches: int, p: float, chance: Array) -> str:
    if region is None:
        return (
            f"It is not heterogeneous: beside {NULL}, no region stands out, and none differs from the rest by "
            f"{DEGREE_MARGIN - 1:.0%} in mean degree, or by {EDGE_MARGIN - 1:.0%} in its edges ({p_text(p)})."
        )
    share = len(region.patches) / patches
    found = f"a region with {share:.0%} of its nodes, the {region.measure} is {_change(region.ratio)}"
    grounds = f"z = {region.z:.1f}, against up to {chance.max():.1f} in {len(chance)} {NULL}; {p_text(p)}"
    if p <= LEVEL:
        return f"It is heterogeneous: in {found} than in the rest ({grounds})."
    return f"It is not clearly heterogeneous: in {found} than in the rest, but chance gives as much ({grounds})."


def _change(ratio: float) -> str:
    return f"{abs(ratio - 1):.0%} {'higher' if ratio > 1 else 'lower'}"
