"""The studies of the Home page: each a few finished views, with a sentence on what to see in them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pages.kit.addresses import link
from precompute.entry import find_entry


@dataclass(frozen=True)
class Stop:
    path: str
    text: str
    state: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Study:
    name: str
    question: str
    summary: str
    paper: str
    entry: str
    """A catalogue entry that needs no download."""
    stops: Sequence[Stop]
    real_entry: str | None = None
    """The download of which `entry` is a simulated twin."""

    def address(self, stop: int) -> str:
        return entry_address(self.entry, self.stops[stop].path, study=self.name, stop=stop, **self.stops[stop].state)


def entry_address(entry: str, path: str, /, **state: object) -> str:
    return link(path, **{"cohort" if find_entry(entry).specimens else "dataset": entry, **state})


_PROTEINS = {"names": "simTEL1, simTEL2, simTEL3"}
_STUDIES = [
    Study(
        "walk",
        "Where does a walker go?",
        "Watch a walk spread through a 3D mesh, find the regions that hold it, and ask if the mesh is uniform.",
        "After Song et al., on the lymph node.",
        "conduit-small",
        [
            Stop("/walk", "Press play. Colour is the chance of finding the walker. Click a node to start from there."),
            Stop("/communities", "Nodes from which walks go alike form a community. In a mesh, they are compact."),
            Stop(
                "/communities",
                "Colour shows how easily a walker enters each community. Even in a uniform mesh, the rim is harder.",
                {"tab": "measures"},
            ),
            Stop(
                "/compare",
                "The measures mean most beside other networks: a square city, and a long one with two centres.",
                {"compared": "conduit-small,hcn,pcn", "k": 4},
            ),
        ],
    ),
    Study(
        "flow",
        "Where does the blood go?",
        "See pressure and flow in a bed of microvessels, time a tracer through it, and block a vessel.",
        "Poiseuille flow in a mesentery.",
        "mesentery-demo",
        [
            Stop("/walk", "Colour is the flow in each vessel, and arrows point downstream.", {"model": "flow"}),
            Stop(
                "/walk",
                "Press play. A tracer enters with the blood, and most of it is through long before the last.",
                {"model": "flow", "show": "field"},
            ),
            Stop(
                "/walk",
                "An arteriole is blocked: blue vessels lose flow, and red ones gain it. Click others to block them.",
                {"model": "flow", "blocked": "522"},
            ),
            Stop(
                "/walk",
                "Without flow, a protein would take many hours to spread as far, by diffusion.",
                {"model": "diffusion", "diffusivity": 100},
            ),
        ],
        real_entry="mesentery",
    ),
    Study(
        "modules",
        "Which module holds my proteins?",
        "Find the community around a few proteins, and test whether their annotations gather in it.",
        "After a WalkTrap study of yeast telomerase.",
        "modules-demo",
        [
            Stop("/modules", "Three proteins of interest fall in one WalkTrap community.", _PROTEINS),
            Stop(
                "/modules",
                "The word “telomer” is far commoner in their community than in the whole network.",
                {**_PROTEINS, "tab": "keyword", "word": "telomer"},
            ),
            Stop("/modules", "Enrichment asks the same of every term at once.", {**_PROTEINS, "tab": "terms"}),
            Stop(
                "/modules",
                "A walk from the three ranks the other proteins. Click one to see why.",
                {**_PROTEINS, "tab": "candidates"},
            ),
        ],
    ),
    Study(
        "links",
        "Which links are missing?",
        "Rank the unlinked pairs, see why each is proposed, and check the ranking against chance.",
        "After Cannistraci et al., on link prediction.",
        "les-miserables",
        [
            Stop("/links", "These pairs are not linked, yet share neighbours. Click a row to see which."),
            Stop("/links", "To judge an index, real links are hidden and predicted again.", {"tab": "evaluation"}),
            Stop("/links", "Prediction works best where common neighbours link to one another.", {"tab": "lcp"}),
        ],
    ),
    Study(
        "motifs",
        "How does information flow?",
        "Follow the flow between brain regions in two rhythms, and see where its motifs cluster.",
        "After Märtens et al., on MEG recordings.",
        "oscillators-theta",
        [
            Stop("/motifs", "Each three-node pattern is counted, and set against networks with the same degrees."),
            Stop("/motifs", "The apex ratio shows which regions sit at the centre of the motif.", {"tab": "apex"}),
            Stop(
                "/motifs",
                "Clusters keep the motif's instances whole. They differ between the two bands.",
                {"tab": "clusters", "versus": "oscillators-alpha2"},
            ),
        ],
    ),
    Study(
        "alignment",
        "What changed between two networks?",
        "Match the taxa of two microbial networks, and see which associations are kept, lost or reversed.",
        "After Nelson et al., on MiNAA.",
        "microbiome-b",
        [
            Stop("/alignment", "Each taxon is matched with the one that sits most alike in the other network."),
            Stop("/alignment", "The heatmap shows how clear each match was.", {"tab": "similarity"}),
            Stop("/alignment", "Rewired networks show how much would be conserved by chance.", {"tab": "quality"}),
        ],
    ),
    Study(
        "groups",
        "Did the treatment change the network?",
        "Compare eight beds of narrowed vessels with eight controls, with each specimen as one dot.",
        "With permutation tests, and false discovery rates after Benjamini and Hochberg.",
        "narrowed-vessels",
        [
            Stop(
                "/compare",
                "Each dot is one specimen. The narrowed vessels are thinner, and only what depends on radius differs.",
                {"tab": "cohort", "measure": "mean_radius"},
            ),
            Stop(
                "/compare",
                "Flow goes with the fourth power of the radius, so it falls to about a quarter.",
                {"tab": "cohort", "measure": "flow"},
            ),
            Stop(
                "/compare",
                "A walk in steps sees only the wiring, which narrowing leaves alone.",
                {"tab": "cohort", "measure": "relaxation_time"},
            ),
            Stop(
                "/compare",
                "A curve for each specimen: the whole range of radii has moved, and the lengths have not.",
                {"tab": "cohort", "view": "distributions"},
            ),
        ],
    ),
]
STUDIES = {study.name: study for study in _STUDIES}
