"""Who walks, and how: the model of a random walk with its parameters, their defaults, and its words."""

from typing import Any, Literal, Self, TypeAlias, TypeVar

from pydantic import PositiveFloat

from walkscope.analysis import Caution, added
from walkscope.analysis.parameters import Parameters
from walkscope.errors import InputError
from walkscope.network import Network
from walkscope.store.dataset import Dataset
from walkscope.walk.medium import Medium, Motion, medium_of
from walkscope.walk.steered import Chain, chain_along, turning_chain
from walkscope.walk.units import OWN, UnitField, Units, known_unit, significant
from walkscope.walk.vessels import length_source

Direction: TypeAlias = Literal["along", "against", "ignore"]
Kind = TypeVar("Kind", bound="Walker")

MODELS = {"steps": "Steps", "crawl": "Crawl", "diffusion": "Diffusion", "flow": "Flow"}
DIRECTION: Direction = "along"
SPEED, DIFFUSIVITY = 13.0, 1.0
"""In µm/min, as for a T cell in a lymph node, and in µm²/s."""
OPTIONS = {"steps": ("direction", "turning"), "crawl": ("speed",), "diffusion": ("diffusivity",)}
SIZES = "sizes"
IGNORES_DIRECTION = Caution("This result ignores the direction of the edges.")


def direction_cautions(network: Network) -> list[Caution]:
    """For a result that lets every edge run both ways."""
    return [IGNORES_DIRECTION] if network.directed else []


def size_cautions(dataset: Dataset, model: str) -> list[Caution]:
    """What the reading found amiss with the lengths and radii, where this model uses them."""
    roles = {"steps": (), "crawl": ("length",)}.get(model, ("length", "radius", "diameter"))
    report = dataset.manifest.report
    faults = [report["size_faults"][role] for role in roles if role in report.get("size_faults", {})]
    if model == "crawl" and any(advice["option"] == "contract_chains" for advice in report.get("advice", ())):
        faults.append(
            "Most nodes are points along a chain, and a cell may turn back at each. If they come from a tracing, its "
            "times are far too long until the chains are contracted."
        )
    return [Caution(f"This model rests on the segments' sizes. {fault}", SIZES) for fault in faults]


class Walker(Parameters):
    """Analyses of a walk inherit these fields. The properties are those of a walker that has been `settled`."""

    model: Literal["steps", "crawl", "diffusion"] = added("steps")
    direction: Direction | None = added(None)
    turning: float = added(0.0)
    speed: PositiveFloat | None = added(None)
    diffusivity: PositiveFloat | None = added(None)
    unit: UnitField = added(None)

    def settled(self, network: Network) -> Self:
        """With its defaults filled in, and without what makes no difference on this network."""
        for name in ("direction", "turning", "speed", "diffusivity"):
            if getattr(self, name) and name not in OPTIONS[self.model]:
                raise InputError(f"The model “{self.model}” has no {name}.")
        update: dict[str, Any] = {"unit": self.unit or known_unit(network) or OWN}
        if self.model == "steps":
            update = {"direction": self.direction or DIRECTION if network.directed else None, "unit": None}
        elif self.model == "crawl":
            update["speed"] = self.speed or SPEED
        else:
            update["diffusivity"] = self.diffusivity or DIFFUSIVITY
        return self.model_copy(update=update)

    @property
    def walker(self) -> "Walker":
        """These fields alone."""
        return self.asking(Walker)

    def asking(self, kind: type[Kind], **parameters: Any) -> Kind:
        """An analysis of this walker."""
        return kind(**{name: getattr(self, name) for name in Walker.model_fields}, **parameters)

    @property
    def is_timed(self) -> bool:
        return self.model != "steps"

    @property
    def is_steered(self) -> bool:
        return bool(self.turning) or self.direction in ("along", "against")

    @property
    def motion(self) -> Motion:
        if self.model == "steps":
            raise InputError("This needs a walk in real time: crawl or diffusion.")
        return self.model

    @property
    def units(self) -> Units:
        return Units.of(self.unit)

    @property
    def rate(self) -> float:
        """The speed or the diffusivity, in the network's own lengths."""
        if self.speed:
            return self.speed / self.units.crawling_speed
        return self.diffusivity / self.units.length**2 if self.diffusivity else 1.0

    def medium(self, network: Network) -> Medium:
        return medium_of(network, self.motion)

    def chain(self, network: Network) -> Chain:
        arcs = network.adjacency if self.direction == "ignore" else network.arcs
        arcs = arcs.T.tocsr() if self.direction == "against" else arcs
        return turning_chain(network, arcs, self.turning) if self.turning else chain_along(arcs)

    def duration(self, time: float) -> str:
        return self.units.duration(time) if self.is_timed else f"{time:,.1f} steps"

    def time_title(self, title: str) -> str:
        return self.units.titled(title, "s") if self.is_timed else f"{title} (steps)"

    def time_column(self, name: str) -> str:
        return self.units.column(name, "s") if self.is_timed else name

    def summary(self) -> str:
        """A few words for a legend."""
        if self.speed:
            return f"crawl at {self.units.amount(self.speed, 'µm/min')}"
        if self.diffusivity:
            return f"diffusion at {self.units.amount(self.diffusivity, 'µm²/s')}"
        ways = {"along": " along the arrows", "against": " against the arrows", "ignore": " that ignore the arrows"}
        bias = f" with a turning bias of {significant(self.turning)}" if self.turning else ""
        return f"steps{ways.get(self.direction or '', '')}{bias}"

    def description(self, network: Network) -> str:
        """Sentences for a paper's methods."""
        if self.model == "steps":
            weights = "with equal probability" if network.weights is None else "in proportion to the edge's weight"
            text = f"The walker takes {self.summary()}, choosing an edge {weights}"
            text += ", times exp(κ cos θ) for the bias κ and a change of direction θ." if self.turning else "."
            return text + (" At a dead end it stays." if self.direction in ("along", "against") else "")
        if self.model == "crawl":
            choice = "at random" if network.segments.weights is None else "in proportion to its weight"
            text = (
                f"Cells {self.summary()}: at each node they pick a segment {choice}, and take its length over the "
                "speed to cross it. Waits are exponential with that mean, so mean times are exact, and the spread "
                "about them is that of such waits."
            )
        else:
            radii = " The network has no radii, so all count as equal." if network.segments.radii is None else ""
            text = (
                f"Molecules spread by {self.summary()}: a segment conducts Dπr²/ℓ, and a node holds half of the volume "
                f"of its segments.{radii}"
            )
        return f"{text} {length_source(network)} {self.units.sentence()}"
