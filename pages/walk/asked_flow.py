"""The flow that an address asks for: its inlets and outlets with their values, and the segments that are blocked."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from pages.common.walking import THICKNESS, length_unit
from pages.kit.controls import Choice, Number, Text
from pages.kit.visit import Visit
from pages.walk.asked import CLICK_LABEL, AskedWalk, time_colouring
from pages.walk.asked_restart import AskedRestart, restarts
from pages.walk.page import model_control
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.figures.palette import EMPHASIS
from walkscope.figures.scene import Marks, Scene
from walkscope.network import Network
from walkscope.readers.typed import typed_number
from walkscope.selection import listed_nodes, listing
from walkscope.walk.analyses.perfusion import Perfusion, PerfusionResult
from walkscope.walk.boundary import INLET_PRESSURE, OUTLET_PRESSURE, file_boundary, suggested_ends
from walkscope.walk.flow import Flow
from walkscope.walk.model import Start
from walkscope.walk.tracer import Tracer
from walkscope.walk.units import Units
from walkscope.walk.vessels import segment_radii

RADIUS = Number[float | None](
    "radius", "Radius of all segments (µm)", None, minimum=1e-6, maximum=1e9, placeholder="needed"
)
AT_INLETS = Number("inlet-pressure", "At the inlets (mmHg)", INLET_PRESSURE)
AT_OUTLETS = Number("outlet-pressure", "At the outlets (mmHg)", OUTLET_PRESSURE)
INFLOW = Number[float | None]("inflow", "Or into each inlet (nl/min)", None, minimum=1e-12, placeholder="by pressure")
SINGLE = Text(
    "values",
    "Values of single nodes",
    placeholder="17: 45 mmHg\n52: -3 nl/min",
    rows=3,
    hint="One on each line. A negative flow leaves.",
)
_LINE = re.compile(r"(.+?)\s*[:=]\s*([^\s:=]+?)\s*(mmHg|nl/min)", re.IGNORECASE)


@dataclass(frozen=True)
class AskedFlow(AskedWalk):
    keys = (
        "start",
        "inlets",
        "outlets",
        "blocked",
        "microns",
        *(each.key for each in (THICKNESS, RADIUS, AT_INLETS, AT_OUTLETS, INFLOW, SINGLE)),
    )
    title = "Share of the tracer"

    @property
    def clicking(self) -> Choice:
        last = {"start": "Injection", "follow": "Follow"} if self.is_animated else {}
        first = {"block": "Blocks"} if self.showing(self.visit) not in ("field", "time") else {}
        return Choice("click", CLICK_LABEL, last | first | {"inlet": "Inlets", "outlet": "Outlets"}, look="segments")

    @property
    def showing(self) -> Choice:
        change = {"change": "Change in flow by the blocks"} if self.visit.get("blocked") else {}
        options = {"flow": "Flow", "speed": "Speed", "pressure": "Pressure", "field": "The tracer's passage"}
        return Choice("show", "Colour shows", change | options | {"time": "Time to an outlet"})

    @property
    def is_animated(self) -> bool:
        return self.showing(self.visit) == "field"

    @property
    def drains(self) -> bool:
        return True

    @property
    def from_all(self) -> bool:
        return False

    @property
    def units(self) -> Units:
        return Units(float(length_unit(self.visit)))

    @property
    def uses_file_values(self) -> bool:
        return not (self.selection("inlets") or self.selection("outlets")) and bool(file_boundary(self.visit.network))

    @cached_property
    def ends(self) -> tuple[str, str]:
        """The inlets and the outlets. A side that is not chosen is the file's, or else suggested."""
        inlets, outlets, network = self.selection("inlets"), self.selection("outlets"), self.visit.network
        if inlets and outlets:
            return inlets, outlets
        own = file_boundary(network)
        first, second = (own.inlets, own.outlets) if own else suggested_ends(network)
        chosen = self.nodes_of(inlets or outlets)
        return inlets or listing(np.setdiff1d(first, chosen)), outlets or listing(np.setdiff1d(second, chosen))

    @property
    def outlets(self) -> str:
        return self.ends[1]

    @cached_property
    def start(self) -> str:
        """Where the tracer is injected; unless chosen, it enters with the flow."""
        return self.selection("start")

    @property
    def walk_start(self) -> Start:
        return self.start_nodes if self.start else None

    @property
    def followed(self) -> int:
        """Unless a start is chosen, the last node before the busiest outlet: the tracer does not wait at an outlet."""
        flow, ends = self.result.value, self.visit.network.segments.ends
        last = ends[np.argmax(np.abs(flow.flows) * (ends == flow.inflows.argmin()).any(axis=1))]
        return super().followed if self.start else int(last[flow.pressures[last].argmax()])

    @property
    def blocked(self) -> Array:
        """Rows of the segments, written as a selection of nodes is."""
        return listed_nodes(self.selection("blocked"), len(self.visit.network.segments))

    @cached_property
    def analysis(self) -> Perfusion:
        visit, network = self.visit, self.visit.network
        unit, radius = length_unit(visit), RADIUS(visit) if network.segments.radii is None else None
        segment_radii(network, radius)
        pressures, inflows = self._boundary_values()
        is_suggested = not (self.selection("inlets") and self.selection("outlets")) and not file_boundary(network)
        return Perfusion(
            pressures=pressures,
            inflows=inflows,
            viscosity=THICKNESS(visit),
            radius=radius,
            blocked=self.blocked.tolist(),
            unit=unit,
            suggested=is_suggested,
        ).on(visit.dataset)

    def _boundary_values(self) -> tuple[dict[str, float], dict[str, float]]:
        visit, names = self.visit, self.visit.network.names
        lines = [line.strip() for line in SINGLE(visit).splitlines() if line.strip()]
        if not self.uses_file_values:
            inlets, outlets = (names[self.nodes_of(side)].tolist() for side in self.ends)
            if both := sorted(set(inlets) & set(outlets)):
                raise InputError(f"{both[0]} is both an inlet and an outlet. Take it out of one of them.")
            pressures, inflow = dict.fromkeys(outlets, AT_OUTLETS(visit)), INFLOW(visit)
            inflows = dict.fromkeys(inlets, inflow) if inflow else {}
            pressures |= {} if inflow else dict.fromkeys(inlets, AT_INLETS(visit))
        elif lines:
            own = Perfusion().boundary(visit.network)
            pressures, inflows = ({names[node]: value for node, value in each.items()} for each in own)
        else:
            return {}, {}
        for line in lines:
            if not (found := _LINE.fullmatch(line)):
                raise InputError(f"“{line[:40]}” should be a node's name, a colon, a number, and mmHg or nl/min.")
            into, other = (pressures, inflows) if found[3].lower() == "mmhg" else (inflows, pressures)
            into[found[1]] = typed_number(found[2], f"The value at {found[1][:40]}")
            other.pop(found[1], None)
        return pressures, inflows

    @cached_property
    def result(self) -> PerfusionResult:
        result = self.visit.result(self.analysis)
        assert isinstance(result, PerfusionResult)
        return result

    @property
    def relaxation_time(self) -> None:
        return None

    def duration(self, time: float) -> str:
        return self.units.duration(time)

    def marks(self) -> list[Marks]:
        inlets, outlets = map(self.nodes_of, self.ends)
        return [Marks(inlets, "Inlets", EMPHASIS[0]), Marks(outlets, "Outlets", EMPHASIS[2])]

    def scene(self) -> Scene:
        shown = self.showing(self.visit)
        scene = self.result.scene(self.result.colourings().get(shown))
        if shown == "time":
            return replace(scene, colouring=time_colouring(self.prepared().mean_times, 1))
        if shown == "field" and self.start:
            return replace(scene, marks=[*scene.marks, Marks(self.start_nodes, "Injection", EMPHASIS[1])])
        return scene

    def ready(self) -> str:
        return self.result.key

    def prepared(self) -> Tracer:
        return _tracer(self.visit.network, self.result.value)

    def check(self) -> None:
        self.prepared().check_arrivals(self.walk_start)


def asked_for(visit: Visit) -> AskedWalk:
    model = model_control(visit)(visit)
    if model == "flow":
        return AskedFlow(visit, model)
    return (AskedRestart if restarts(visit, model) else AskedWalk)(visit, model)


@lru_cache(maxsize=2)
def _tracer(network: Network, flow: Flow) -> Tracer:
    return Tracer(network.segments.ends, flow)
