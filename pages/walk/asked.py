"""The random walk that an address asks for: its model, where the walkers start, and where they leave."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import ClassVar

import numpy as np

from pages.common.walking import chosen_walker
from pages.kit.addresses import link
from pages.kit.controls import Choice
from pages.kit.visit import Visit
from pages.walk.page import SOURCE, step_seconds
from walkscope.analysis import Analysis, Context
from walkscope.annotations.analyses import applied_files
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.figures.palette import EMPHASIS
from walkscope.figures.scene import Marks, Scene, Values
from walkscope.network import Network
from walkscope.readers.typed import typed_number
from walkscope.selection import names_attributes, selected_nodes, terms_of
from walkscope.store.dataset import Dataset
from walkscope.walk.analyses.walks import OutletTimes, RelaxationTime, built_walk, preparation
from walkscope.walk.model import Start, WalkModel
from walkscope.walk.units import DURATIONS, Units, readable_unit
from walkscope.walk.walker import Walker

CLICK_LABEL = "Clicking the picture chooses"
MOST_CANDIDATES = 20_000


@dataclass(frozen=True)
class AskedWalk:
    visit: Visit
    model: str

    keys: ClassVar[tuple[str, ...]] = (
        "start",
        "weights",
        "from",
        "outlets",
        "direction",
        "turning",
        "speed",
        "diffusivity",
        "microns",
    )
    """The state on which the frames depend."""
    title = "Probability of presence"

    @property
    def clicking(self) -> Choice:
        """assets/viewer/walk/choosing.js acts on it."""
        options = {"start": "Start", "add": "Add start", "outlet": "Outlets", "follow": "Follow"}
        return Choice("click", CLICK_LABEL, options, look="segments")

    @property
    def showing(self) -> Choice:
        return Choice("show", "Colour shows", {"field": "The walkers", "time": "Time to an outlet"}, look="segments")

    @property
    def is_animated(self) -> bool:
        return not self.outlets or self.showing(self.visit) == "field"

    @property
    def in_steps(self) -> bool:
        return self.model == "steps"

    @property
    def drains(self) -> bool:
        return bool(self.outlets)

    @cached_property
    def network(self) -> Network:
        return self.visit.named_network

    @cached_property
    def walker(self) -> Walker:
        return chosen_walker(self.visit, self.model, steered=True)

    @property
    def units(self) -> Units:
        return self.walker.units

    def selection(self, key: str) -> str:
        return ",".join(terms_of(self.visit.get(key) or ""))

    def nodes_of(self, selection: str) -> Array:
        return selected_nodes(selection, self.network, self.visit.positions())

    @cached_property
    def start(self) -> str:
        """Unless chosen, a node in the middle of the largest piece; along arrows, the one that most lead from."""
        if chosen := self.selection("start"):
            return chosen
        network = self.visit.network
        if self.in_steps and self.walker.direction in ("along", "against"):
            return str(np.bincount(network.edges[:, int(self.walker.direction == "against")]).argmax())
        inside = np.flatnonzero(network.components == 0)
        candidates = inside[:: 1 + len(inside) // MOST_CANDIDATES]
        positions = self.visit.positions()[candidates]
        return str(candidates[np.argmin(np.linalg.norm(positions - np.median(positions, axis=0), axis=1))])

    @property
    def outlets(self) -> str:
        return self.selection("outlets")

    @property
    def from_all(self) -> bool:
        return SOURCE(self.visit) == "all"

    @cached_property
    def start_nodes(self) -> Array:
        return np.arange(self.network.n_nodes) if self.from_all else self.nodes_of(self.start)

    @property
    def has_weights(self) -> bool:
        return not self.from_all and bool(self.visit.get("weights"))

    @property
    def walk_start(self) -> Start:
        """`weights` has a number for each start node, in the order of the nodes' numbers."""
        if not len(self.start_nodes):
            raise InputError("This choice holds no node. Click one for the walkers to start from.")
        if not self.has_weights:
            return self.start_nodes
        weights = [typed_number(text, "A start's weight") for text in (self.visit.get("weights") or "").split(",")]
        if len(weights) != len(self.start_nodes):
            raise InputError(f"There are {len(weights):,} weights for {len(self.start_nodes):,} start nodes.")
        return dict(zip(self.start_nodes.tolist(), weights, strict=True))

    @property
    def followed(self) -> int:
        """The node whose curve shows until another is selected."""
        chosen = self.nodes_of(self.start)
        return int(chosen[0]) if len(chosen) else 0

    @property
    def displaced_from(self) -> Array | None:
        """The coordinates by which a mean squared displacement is measured, where one is."""
        return None if self.in_steps or self.drains else self.visit.network.positions

    @property
    def frames_address(self) -> str:
        dataset, state = self.visit.dataset, {key: self.visit.get(key) for key in self.keys}
        return link("/data/walk/frames", dataset=dataset.id, graph=dataset.manifest.graph, model=self.model, **state)

    @property
    def relaxation(self) -> Analysis[float]:
        return self.walker.asking(RelaxationTime).on(self.visit.dataset)

    @property
    def relaxation_time(self) -> float | None:
        """Where it is known, and some walkers start in the largest piece, to which it belongs."""
        is_relevant = (self.visit.network.components[self.start_nodes] == 0).any()
        return self.visit.stored(self.relaxation) if is_relevant else None

    @property
    def outlet_times(self) -> Analysis[Array]:
        return self.walker.asking(OutletTimes, outlets=self.outlets).on(*self._datasets)

    @property
    def _datasets(self) -> tuple[Dataset, ...]:
        store, dataset = self.visit.store, self.visit.dataset
        return dataset, *(applied_files(store, dataset) if names_attributes(self.outlets) else ())

    def duration(self, time: float) -> str:
        seconds = step_seconds(self.visit) if self.in_steps else None
        return self.walker.duration(time) + (f" · {Units(1).duration(time * seconds)}" if seconds else "")

    def marks(self) -> list[Marks]:
        marks = [] if self.from_all else [Marks(self.start_nodes, "Inlets" if self.outlets else "Start", EMPHASIS[0])]
        return [*marks, Marks(self.nodes_of(self.outlets), "Outlets", EMPHASIS[2])] if self.outlets else marks

    def scene(self) -> Scene:
        """Without the animation's colours."""
        if self.is_animated:
            return Scene(marks=self.marks())
        seconds = step_seconds(self.visit) if self.in_steps else 1
        return Scene(time_colouring(self.visit.value(self.outlet_times), seconds), marks=self.marks())

    def ready(self) -> str:
        """Waits for all that the frames need, and gives a key that changes with it."""
        wanted = preparation(self.walker, self.outlets)
        analyses = [wanted.on(*self._datasets)] if wanted else []
        keys = [self.visit.result(each).key for each in [*analyses, *([self.outlet_times] if self.outlets else [])]]
        return " ".join([self.visit.dataset.manifest.node_table or "", *keys])

    def check(self) -> None:
        """Raises an InputError that says why no walker would move, if none would."""
        walk, start = self.prepared(), self.walk_start
        if walk.outlets is not None:
            if np.isin(self.start_nodes, walk.outlets).all():
                raise InputError("Every inlet is an outlet too, so no walker moves. Choose another start.")
            walk.check_arrivals(start)

    def prepared(self) -> WalkModel:
        key = self.ready()
        context = self.visit.engine.context(*self._datasets)
        return _walk(_Source(self.visit.network, key, context), self.walker, self.outlets)


def time_colouring(times: Array, seconds: float | None) -> Values:
    """`seconds` is the length of one unit of the times, or None for steps."""
    unit = "steps"
    if seconds:
        unit = readable_unit(seconds * float(np.median(np.r_[0, times[np.isfinite(times)]])))
        times = times * seconds / DURATIONS[unit]
    shown = Values(times, f"Mean time to an outlet ({unit})", missing="May never arrive")
    # The outlets' own zero would squeeze all other nodes into the top of the colour bar.
    return replace(shown, limits=shown.span(log=True))


@dataclass(frozen=True)
class _Source:
    """Equal for all visitors who have opened the same network and results."""

    network: Network
    key: str
    context: Context = field(compare=False)


@lru_cache(maxsize=5)
def _walk(source: _Source, walker: Walker, outlets: str) -> WalkModel:
    return built_walk(source.context, walker, outlets)
