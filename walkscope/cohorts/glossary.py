"""Every measure of a specimen: its title, its meaning and its unit."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from walkscope.motifs.shapes import TRIADS
from walkscope.walk.walker import Walker

WalkName: TypeAlias = Literal["steps", "crawl", "diffusion"]
_POWERS = {1: "", 2: "²", 3: "³"}


@dataclass(frozen=True)
class Measure:
    title: str
    meaning: str
    power: int = 0
    """Of the unit of length."""
    per_space: bool = False
    """Whether it is divided by the area or the volume that the specimen fills."""
    is_time: bool = False
    scaled_by: str = ""
    """What a flow or its time must be multiplied by, where it is solved for values of 1."""
    driven_unit: str = ""
    """Its unit otherwise."""
    needs: Literal["", "weights", "tubes", "radii", "arrows", "no arrows"] = ""
    follows: tuple[str, ...] = ("size", "density")
    """What would change it in networks that are otherwise alike."""


MEASURES = {
    "nodes": Measure("Nodes", "The number of nodes.", follows=()),
    "edges": Measure("Edges", "The number of edges.", follows=("size",)),
    "mean_degree": Measure("Mean degree", "The mean number of a node's neighbours.", follows=("size",)),
    "density": Measure("Density", "The share of the pairs of nodes that are linked.", follows=("size",)),
    "mean_weight": Measure("Mean weight", "The mean strength of an edge.", follows=("density",), needs="weights"),
    "pieces": Measure("Pieces", "The parts that no edge joins, lone nodes included."),
    "loops": Measure("Loops", "How many edges could be cut before another piece comes loose."),
    "clustering": Measure("Clustering", "The share of a node's pairs of neighbours that are linked, over all nodes."),
    "modularity": Measure("Modularity", "How well the network divides into communities, by Leiden's method."),
    "total_length": Measure("Total length", "The summed length of the segments.", 1, needs="tubes"),
    "volume": Measure("Volume", "The summed volume of the segments, as tubes.", 3, needs="radii"),
    "mean_radius": Measure(
        "Mean radius", "The segments' radius, each counting by its length.", 1, follows=(), needs="radii"
    ),
    "tortuosity": Measure(
        "Tortuosity", "Length over straight distance, from junction to junction.", follows=(), needs="tubes"
    ),
    "branch_points": Measure("Branch points", "The nodes at which three or more segments meet.", needs="tubes"),
    "end_points": Measure("End points", "The nodes with one segment.", needs="tubes"),
    "length_density": Measure(
        "Length density", "Total length over the space filled.", 1, True, follows=(), needs="tubes"
    ),
    "volume_density": Measure("Volume density", "Volume over the space filled.", 3, True, follows=(), needs="radii"),
    "branch_density": Measure(
        "Branch point density", "Branch points over the space filled.", 0, True, follows=(), needs="tubes"
    ),
    "end_density": Measure(
        "End point density", "End points over the space filled.", 0, True, follows=(), needs="tubes"
    ),
    "flow": Measure(
        "Flow",
        "What flows from end to end of the specimen.",
        3,
        scaled_by="pressure / viscosity",
        driven_unit="nl/min",
        needs="radii",
    ),
    "transit_time": Measure(
        "Transit time",
        "The mean time that flow takes to cross.",
        scaled_by="viscosity / pressure",
        driven_unit="s",
        needs="radii",
    ),
    "relaxation_time": Measure("Relaxation time τ", "The time in which a walker forgets its start.", is_time=True),
    "mixing": Measure("Mixing", "The share of a diffusion community's links that leave it (Cheeger mixing)."),
    "heterogeneity": Measure("Heterogeneity", "How much communities differ in how easily a walker enters them."),
    "regional_variation": Measure(
        "Regional variation",
        "How much the mean degree varies from place to place, whatever the outline.",
        needs="tubes",
    ),
    "search_time": Measure("Mean search time", "The mean time until a walker first reaches a node.", is_time=True),
    "triangles": Measure("Triangles", "The triples of nodes that are all linked.", needs="no arrows"),
    "open_paths": Measure("Open paths", "The triples of nodes that have two links.", needs="no arrows"),
    **{
        f"motif_{motif.id}": Measure(
            f"Motif {motif.id}, {motif.name}", "Its share of the connected triples of nodes.", needs="arrows"
        )
        for motif in TRIADS
    },
    "local_community_links": Measure(
        "Local-community links", "The links among an edge's common neighbours, on average."
    ),
    "lcp_correlation": Measure(
        "LCP-correlation", "Whether edges with more common neighbours have more links among those."
    ),
}
DISTRIBUTIONS = {
    "radius": Measure("Radius", "Of each segment.", 1),
    "length": Measure("Length", "Of each segment.", 1),
    "weight": Measure("Weight", "Of each edge."),
    "degree": Measure("Degree", "Each node's number of neighbours."),
}


def length_power(measure: Measure, walk: WalkName, dimensions: int) -> int:
    """A crawl's times grow as its lengths, and those of diffusion as their squares."""
    return (
        {"steps": 0, "crawl": 1, "diffusion": 2}[walk]
        if measure.is_time
        else measure.power - dimensions * measure.per_space
    )


def unit_of(measure: Measure, unit: str, walker: Walker, dimensions: int, *, is_driven: bool) -> str:
    if measure.is_time:
        return "steps" if not walker.is_timed else "s" if walker.units.micrometres else ""
    if measure.scaled_by and is_driven:
        return measure.driven_unit
    if measure.scaled_by:
        return f"{unit + _POWERS[measure.power] if unit and measure.power else ''} × {measure.scaled_by}".strip()
    if not unit:
        return ""
    above = unit + _POWERS[measure.power] if measure.power else ""
    return f"{above} per {unit}{_POWERS[dimensions]}".strip() if measure.per_space else above
