"""Flow through the segments, and the transit times of a tracer."""

from collections.abc import Sequence
from typing import Annotated, Any, Generic, Self, TypeVar

import numpy as np
import pandas as pd
from pydantic import Field, NonNegativeInt, PositiveFloat

from walkscope.analysis import Analysis, Caution, Context, Figures, Result, Seed, Value
from walkscope.arrays import Array
from walkscope.figures.palette import EMPHASIS, GREY
from walkscope.figures.scene import ColouredEdges, Links, Marks, Scene, Sizes, Values
from walkscope.network import Network
from walkscope.selection import SELECTS_NODES
from walkscope.walk.boundary import VISCOSITY, file_boundary
from walkscope.walk.figures import transit_histogram
from walkscope.walk.flow import Flow, solve_flow
from walkscope.walk.tracer import Tracer, Transit
from walkscope.walk.units import OWN, UnitField, Units, known_unit
from walkscope.walk.vessels import length_source
from walkscope.walk.walker import direction_cautions, size_cautions
from walkscope.wording import counted, some_of

Kind = TypeVar("Kind", bound="OfFlow[Any]")
QUICK_EDGES, MOST_VALUES, MOST_NAMED = 20_000, 200_000, 5
LOSES_FLOW = 0.5
"""A segment has lost flow when it keeps less than this share."""
QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
NO_FLOW = "No flow"
SUGGESTED = (
    "The inlets or outlets are suggestions, taken from the widest open ends. Every result depends on which ends "
    "really feed the network, and which drain it."
)


class OfFlow(Analysis[Value], Generic[Value]):
    """With a known unit of length, numbers are in mmHg, nl/min, cP, µm and seconds."""

    uses_node_table = True

    pressures: Annotated[dict[str, float], SELECTS_NODES] = Field(default={}, max_length=MOST_VALUES)
    """By the node's name. Without these and the inflows, the file's own values are used."""
    inflows: Annotated[dict[str, float], SELECTS_NODES] = Field(default={}, max_length=MOST_VALUES)
    viscosity: PositiveFloat = VISCOSITY
    radius: PositiveFloat | None = None
    """For every segment, in place of the file's."""
    blocked: list[NonNegativeInt] = Field(default=[], max_length=MOST_VALUES)
    """Rows of the table of edges."""
    unit: UnitField = None
    suggested: bool = False
    """Whether Walkscope chose some of the boundary nodes."""

    def resolved(self, context: Context) -> Self:
        return self.model_copy(
            update={"unit": self.unit or known_unit(context.network) or OWN, "blocked": sorted(set(self.blocked))}
        )

    def is_quick(self, context: Context) -> bool:
        return context.dataset.manifest.edges <= QUICK_EDGES

    @property
    def units(self) -> Units:
        return Units.of(self.unit)

    def asking(self, kind: type[Kind], **changes: Any) -> Kind:
        """Another analysis of this flow."""
        return kind(**{name: getattr(self, name) for name in OfFlow.model_fields} | changes)


class Perfusion(OfFlow[Flow]):
    """Its value is in the network's own lengths."""

    name = "perfusion"
    title = "Flow through the segments"

    def needs(self, context: Context) -> Sequence["Perfusion"]:
        return [self.asking(Perfusion, blocked=[])] if self.blocked else []

    def boundary(self, network: Network) -> tuple[dict[int, float], dict[int, float]]:
        if not (self.pressures or self.inflows) and (own := file_boundary(network)):
            return own.pressures, own.inflows
        pressures, inflows = (
            dict(zip(network.index_of(given).tolist(), given.values(), strict=True))
            for given in (self.pressures, self.inflows)
        )
        return pressures, inflows

    def run(self, context: Context) -> Flow:
        units, (pressures, inflows) = self.units, self.boundary(context.network)
        return solve_flow(
            context.network,
            pressures,
            {node: inflow / units.flow for node, inflow in inflows.items()},
            self.viscosity / units.viscosity,
            radius=self.radius and self.radius / units.length,
            blocked=self.blocked,
            progress=context.progress,
        )


class PerfusionResult(Result[Flow]):
    analysis: Perfusion
    table_name = "perfusion"

    @property
    def flows(self) -> Array:
        return self.value.flows * self.analysis.units.flow

    @property
    def change(self) -> Array:
        """Each segment's flow as a share of what it was without the blocks, less 1. NaN where it had none."""
        (unblocked,) = self.analysis.needs(self.context)
        before = np.abs(self.context.get(unblocked).flows)
        return np.divide(np.abs(self.value.flows), before, out=np.full(len(before), np.nan), where=before > 0) - 1

    @property
    def losing(self) -> Array:
        """The segments that lose most of their flow, besides the blocked ones."""
        return np.setdiff1d(np.flatnonzero(self.change < LOSES_FLOW - 1), self.analysis.blocked)

    def colourings(self) -> dict[str, Values]:
        """What can be drawn on the segments."""
        units, flow, none = self.analysis.units, self.value, np.where(self.value.flows == 0, np.nan, 1)
        pressures = flow.pressures[self.network.segments.ends].mean(axis=1)
        shown = {
            "flow": Values(none * np.abs(self.flows), units.titled("Flow", "nl/min"), log=True, missing=NO_FLOW),
            "speed": Values(
                none * flow.speeds * units.length, units.titled("Speed", "µm/s"), log=True, missing=NO_FLOW
            ),
            "pressure": Values(pressures, units.titled("Pressure", "mmHg")),
        }
        if self.analysis.blocked:
            shown["change"] = Values(
                100 * self.change, "Change in flow (%)", diverging=True, limits=(-100, 100), missing=NO_FLOW
            )
        return shown

    def scene(self, colouring: Values | None) -> Scene:
        """Each perfused segment points downstream, and is as wide as its radius suggests."""
        flow, segments = self.value, self.network.segments
        pairs = np.where(flow.flows[:, None] < 0, segments.ends[:, ::-1], segments.ends)
        is_blocked = np.isin(np.arange(len(pairs)), self.analysis.blocked)
        has_radii = segments.radii is not None and not self.analysis.radius
        widths = Sizes(np.asarray(segments.radii), "Radius") if has_radii else None
        edges = None if colouring is None else ColouredEdges(pairs, colouring, arrows=flow.flows != 0, widths=widths)
        is_marked = (flow.flows == 0) & ~is_blocked & (colouring is None or colouring.missing != NO_FLOW)
        lines = [Links(pairs[is_marked], NO_FLOW, GREY), Links(pairs[is_blocked], "Blocked", EMPHASIS[2])]
        ends = [
            Marks(np.flatnonzero(flow.inflows > 0), "Inlets", EMPHASIS[0]),
            Marks(np.flatnonzero(flow.inflows < 0), "Outlets", EMPHASIS[2]),
        ]
        return Scene(
            edges=edges,
            links=[each for each in lines if len(each.pairs)],
            marks=[each for each in ends if len(each.nodes)],
        )

    def cautions(self) -> list[Caution]:
        cautions = [Caution(SUGGESTED, "boundary")] if self.analysis.suggested else []
        if names := some_of(self.network.names[self.value.stranded].tolist(), MOST_NAMED):
            text = f"Nothing flows at {names}: no open path leads from there to an inlet or outlet that would drive it."
            cautions.append(Caution(text))
        return [*cautions, *size_cautions(self.dataset, "flow"), *direction_cautions(self.network)]

    def edge_columns(self) -> dict[str, Array]:
        return {each.title: each.values for each in self.colourings().values()}

    def node_columns(self) -> dict[str, Array]:
        return {self.analysis.units.column("pressure", "mmHg"): self.value.pressures}

    def table(self) -> pd.DataFrame:
        """A row for each segment. Flow is positive from its source to its target."""
        units, flow, ends = self.analysis.units, self.value, self.network.segments.ends
        columns = {
            "source": self.network.names[ends[:, 0]],
            "target": self.network.names[ends[:, 1]],
            units.column("flow", "nl/min"): self.flows,
            units.column("speed", "µm/s"): flow.speeds * units.length,
            units.column("source_pressure", "mmHg"): flow.pressures[ends[:, 0]],
            units.column("target_pressure", "mmHg"): flow.pressures[ends[:, 1]],
        }
        return pd.DataFrame(columns | ({"change_in_flow_percent": 100 * self.change} if self.analysis.blocked else {}))

    def figures(self) -> Figures:
        return {each.title: self.scene(each) for name, each in self.colourings().items() if name != "speed"}

    def methods(self) -> str:
        analysis, units, flow = self.analysis, self.analysis.units, self.value
        pressures, inflows = analysis.boundary(self.network)
        origin = "as given" if analysis.pressures or analysis.inflows else "as in the file"
        set_values = [
            f"{what} at {counted(len(given), 'node')} ({_extent(list(given.values()), units, unit)})"
            for what, given, unit in (("pressures", pressures, "mmHg"), ("inflows", inflows, "nl/min"))
            if given
        ]
        radius = f" Every radius was set to {units.amount(analysis.radius, 'µm')}." if analysis.radius else ""
        blocked = f" Flow was blocked in {counted(len(analysis.blocked), 'segment')}." if analysis.blocked else ""
        return (
            f"Steady flow was computed by Poiseuille's law, with one viscosity of "
            f"{units.amount(analysis.viscosity, 'cP')}, and with {' and '.join(set_values)}, {origin}."
            f"{radius}{blocked} "
            f"{length_source(self.network)} {units.sentence()} The total inflow is "
            f"{units.amount(flow.total * units.flow, 'nl/min')}, and {np.count_nonzero(flow.flows == 0):,} of "
            f"{len(flow.flows):,} segments carry no flow."
        )


class TransitTimes(OfFlow[Transit]):
    name = "transit-times"
    title = "Transit times"

    seed: Seed = 0

    def needs(self, context: Context) -> Sequence[Perfusion]:
        return [self.asking(Perfusion)]

    def run(self, context: Context) -> Transit:
        flow = context.get(self.asking(Perfusion))
        return Tracer(context.network.segments.ends, flow).transit(seed=self.seed)


class TransitTimesResult(Result[Transit]):
    analysis: TransitTimes
    table_name = "transit-times"

    def table(self) -> pd.DataFrame:
        """The mean and the standard deviation are exact. A percentile has the 95% interval of its sampling."""
        transit, shares = self.value, np.array(QUANTILES)
        margins = 1.96 * np.sqrt(shares * (1 - shares) / len(transit.samples))
        columns = {
            self.analysis.units.column(name, "s"): [
                transit.mean,
                transit.sd,
                *np.quantile(transit.samples, shares + side * margins),
            ]
            for name, side in (("time", 0), ("low", -1), ("high", 1))
        }
        return pd.DataFrame(
            {"measure": ["mean", "sd", *(f"percentile {100 * share:g}" for share in shares)], **columns}
        )

    def figures(self) -> Figures:
        return {"Transit times": transit_histogram(self.value, self.analysis.units)}

    def methods(self) -> str:
        units, transit = self.analysis.units, self.value
        return (
            "A tracer entered with the inflow, left each node in proportion to the outflows, and crossed each segment "
            f"as a plug. Its transit time has a mean of {units.duration(transit.mean)} and a standard deviation of "
            f"{units.duration(transit.sd)}, both exact. The distribution is that of {len(transit.samples):,} simulated "
            f"particles (seed {self.analysis.seed})."
        )


def _extent(values: list[float], units: Units, unit: str) -> str:
    low, high = units.amount(min(values), unit), units.amount(max(values), unit)
    return low if low == high else f"{low} to {high}"
